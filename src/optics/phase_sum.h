/* Adds up the light that many spheres scatter, by angle and channel, into a phase table.
 *
 * An entry of the table is the mean of the phase function under that entry's tent, not its value
 * at a point. So a peak that is narrower than a step keeps its energy. */
#ifndef TY_OPTICS_PHASE_SUM_H
#define TY_OPTICS_PHASE_SUM_H

#include "optics/mie.h"
#include "optics/phase_table.h"

/* The largest size parameter that may be added. */
#define TY_PHASE_SUM_MOST_X 14000.0

/* The tables that all spheres share. It is immutable. */
typedef struct ty_phase_sum ty_phase_sum;

/* For size parameters up to `most_x`. */
const ty_phase_sum *ty_phase_sum_begin(ty_arena *arena, double most_x);

/* Adds a sphere that scatters `power` in each channel to a tally, which starts at zero. */
void ty_phase_sum_add(const ty_phase_sum *sum, ty_arena *scratch, const ty_mie_series *series,
                      const double power[3], ty_phase_power *tally);

/* Roughly the nanoseconds that adding a sphere takes. */
double ty_phase_sum_cost(double x);

/* Colours outside the gamut lose their negative channels. */
void ty_phase_sum_finish(const ty_phase_sum *sum, const ty_phase_power *tally,
                         ty_phase_table *table);

#endif

/* Probes a density of no special form for the size of its features.
 *
 * A panel's error estimate sees only what its nodes touch. Each probe follows the density's bounds
 * down to the roughest spot on a line through the container, and notes the sizes at which a panel
 * there is wrong, and at which it is wrong without knowing it. For noise, even steps are then
 * shortened until the picture seen along those lines hardly depends on where they start. */
#ifndef TY_MEDIUM_STEP_SIZE_ESTIMATE_H
#define TY_MEDIUM_STEP_SIZE_ESTIMATE_H

#include "base/pool.h"
#include "medium/medium.h"

enum { TY_MOST_PROBES = 32 };

/* Sets the medium's `panel` and `steps`, and how its empty parts are skipped. */
void ty_grain_probe(ty_worker *worker, ty_medium *medium, const ty_sampling_context *sampling,
                    int probes);

/* Whether a stretch with these bounds on its density is as good as empty, or as good as even. */
static inline bool ty_grain_is_empty(const ty_medium *medium, ty_range bounds, double length,
                                     double tolerance)
{
    return ty_range_peak(bounds) * medium->strength * length <= tolerance / 50;
}

static inline bool ty_grain_is_even(const ty_medium *medium, ty_range bounds, double length,
                                    double tolerance)
{
    return ty_range_width(bounds) * medium->strength * length <= tolerance;
}

#endif

/* Probes a density of no special form for the size of its features.
 *
 * A panel's error estimate sees only what its nodes touch. Each probe follows the density's bounds
 * down to the roughest spot on a line through the container, and notes the sizes at which a panel
 * there is wrong, and at which it is wrong without knowing it. For noise, midpoint steps are then
 * shortened until the picture seen along those lines hardly depends on where they start. */
#ifndef TY_MEDIUM_STEP_SIZE_ESTIMATE_H
#define TY_MEDIUM_STEP_SIZE_ESTIMATE_H

#include "base/pool.h"
#include "medium/medium.h"

enum { TY_MOST_PROBES = 32 };

ty_step_size ty_step_size_estimate(ty_worker *worker, const ty_medium *medium,
                                   const ty_sampling_context *sampling, int probes);

#endif

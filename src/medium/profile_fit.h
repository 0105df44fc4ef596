/* Fits a piecewise linear profile to a density that depends on one coordinate. */
#ifndef TY_MEDIUM_PROFILE_FIT_H
#define TY_MEDIUM_PROFILE_FIT_H

#include "base/pool.h"
#include "medium/density_profile.h"

/* Returns NULL if the density is neither planar nor radial, or has too much detail to tabulate. */
const ty_density_profile *ty_density_profile_make(ty_worker *worker, const ty_medium *medium,
                                                  const ty_sampling_context *sampling);

#endif

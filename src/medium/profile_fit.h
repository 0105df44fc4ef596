/* Fits a piecewise linear profile to a density that depends on one coordinate. */
#ifndef TY_MEDIUM_PROFILE_FIT_H
#define TY_MEDIUM_PROFILE_FIT_H

#include "base/pool.h"
#include "medium/density_profile.h"

/* Returns NULL if the density is neither planar nor radial, or has too much detail to tabulate. */
ty_density_profile *ty_density_profile_make(ty_worker *worker, const ty_medium *medium,
                                            const ty_sampling_context *sampling);

/* Gives concentric shells the same layers, as few as suit all of them. A panel ends at the layers
 * of every medium on its ray, so each shell's own would cut it short. */
void ty_density_profiles_share_layers(ty_arena *arena, const ty_medium *const *shells, size_t count,
                                      const ty_sampling_context *sampling);

#endif

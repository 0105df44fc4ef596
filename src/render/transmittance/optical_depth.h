/* The optical depth towards a light. It is a sum over media, each by the cheapest method that suits
 * it: a closed form, a density profile, or a deep shadow map. */
#ifndef TY_RENDER_TRANSMITTANCE_OPTICAL_DEPTH_H
#define TY_RENDER_TRANSMITTANCE_OPTICAL_DEPTH_H

#include "base/simd.h"
#include "render/scene/segment.h"
#include "render/transmittance/deep_shadow_map.h"
#include "render/transmittance/occluding_media.h"

/* For each channel: the optical depth, and the part of it that is in forward peaks; see
 * delta_scaling.h. */
typedef struct ty_optical_depths {
    ty_float8 tau[3], forward_peak[3];
} ty_optical_depths;

/* Adds the depths at the samples. Returns false if nothing was in the way. */
bool TY_KERNEL(ty_optical_depth)(ty_transmittance_thread *thread,
                                 const ty_occluding_media *occluders,
                                 const ty_shadow_samples *samples, ty_optical_depths *depths);

/* Stores the part of `tau` that is read from the shadow maps of high-frequency containers. */
void TY_KERNEL(ty_fine_optical_depth)(ty_transmittance_thread *thread,
                                      const ty_occluding_media *occluders,
                                      const ty_shadow_samples *samples, ty_vec8 *tau);

/* Built for each instruction set. */
typedef struct ty_transmittance_kernels {
    __typeof__(TY_KERNEL(ty_optical_depth)) *at_nodes;
    ty_rgb (*at_point)(ty_transmittance_thread *thread, const ty_occluding_media *occluders,
                       ty_vec3 point, const ty_footprint *footprint);
} ty_transmittance_kernels;

TY_DECLARE_KERNELS(ty_transmittance_kernels, ty_transmittance_kernels);

#endif

/* Looks up deep shadow maps (Lokovic and Veach 2000): the column density between a point and a
 * light, for media that have no closed form.
 *
 * A map is a quadtree of pages, built on demand. A page that is too coarse is replaced by four,
 * down to the footprint at the point. A lookup depends on the point alone, never on which pages
 * were built before or whether they were kept. */
#ifndef TY_RENDER_TRANSMITTANCE_DEEP_SHADOW_MAP_H
#define TY_RENDER_TRANSMITTANCE_DEEP_SHADOW_MAP_H

#include "base/simd.h"
#include "render/transmittance/state.h"

/* The points at which a light's optical depth is wanted. */
typedef struct ty_shadow_samples {
    const ty_nodes *nodes;
    unsigned wanted; /* A bit for each node. The others may get any finite value. */
    ty_range along;  /* The part of the view ray that the nodes sample. */
    const ty_footprint *footprint;
    bool skips_fine_shadows; /* Those of ty_fine_optical_depth() are left out. */
} ty_shadow_samples;

/* Adds each channel's column density, for the points whose bit is set in `wanted`. */
void TY_KERNEL(ty_deep_shadow_map_add)(ty_transmittance_thread *thread, const ty_medium *medium,
                                       const ty_light_point *light_point,
                                       const ty_shadow_samples *samples, ty_float8 columns[3]);

#endif

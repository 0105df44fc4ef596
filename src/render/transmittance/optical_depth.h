/* The second pass: optical depth towards a bulb. It is a sum over media, and each takes the
 * cheapest way that suits it: a chord, a table, or a light grid. */
#ifndef TY_RENDER_TRANSMITTANCE_OPTICAL_DEPTH_H
#define TY_RENDER_TRANSMITTANCE_OPTICAL_DEPTH_H

#include "base/simd.h"
#include "render/transmittance/occluding_media.h"

/* For each channel. The last two are those of lobe.h, and change only where something diffuses. */
typedef struct ty_optical_depths {
    ty_float8 tau[3], peak[3], drift[3];
} ty_optical_depths;

/* Adds the depths at a panel's nodes. Nodes without their bit in `wanted` may get any finite value.
 * Returns false if nothing was in the way. */
bool TY_KERNEL(ty_depth_of_panel)(ty_media_cursor *cursor, const ty_occluding_media *occluders,
                                  ty_range panel, const ty_nodes *nodes, unsigned wanted,
                                  ty_optical_depths *depths);

ty_light_transmittance TY_KERNEL(ty_transmittance_to_point)(ty_media_cursor *cursor,
                                                            const ty_occluding_media *occluders,
                                                            ty_vec3 point);

#endif

/* Takes one walk by sphere steps through a thick, uniform volume. */
#ifndef TY_RENDER_WALK_DIFFUSION_H
#define TY_RENDER_WALK_DIFFUSION_H

#include "render/walk/wavefront.h"

/* From a collision that would have turned it by the mean cosine `g`. Returns whether the walk has
 * moved. It has then been given a new direction. */
bool ty_walk_diffuse(ty_wavefront *front, size_t packet, unsigned lane, const ty_volume *volume,
                     float g);

#endif

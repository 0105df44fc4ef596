/* The light of photons in media. Their ways are painted into nested grids about the camera, each of
 * which holds how much light passes a cell and its mean direction. */
#ifndef TY_RENDER_INDIRECT_BEAM_GRID_H
#define TY_RENDER_INDIRECT_BEAM_GRID_H

#include "render/indirect/murk.h"
#include "render/indirect/projection_map.h"

/* A straight piece of a photon's way. Its power changes by the same factor over each unit of
 * length. */
typedef struct ty_photon_beam {
    ty_ray ray;
    float length, width;
    ty_rgb powers[2]; /* At its two ends. */
} ty_photon_beam;

typedef struct ty_beam_grid ty_beam_grid;

/* Returns NULL if there are no streaks. */
const ty_beam_grid *ty_beam_grid_paint(ty_arena *arena, ty_pool *pool,
                                       const ty_photon_beam *streaks, size_t count,
                                       const ty_spacing *spacing);

ty_rgb ty_beam_grid_radiance(const ty_beam_grid *self, ty_media_cursor *cursor,
                             const ty_segment *segment);

#endif

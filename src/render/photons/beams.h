/* The light of photons in media. Their ways are painted into nested grids about the camera, each of
 * which holds how much light passes a cell and its mean direction. */
#ifndef TY_RENDER_PHOTONS_BEAMS_H
#define TY_RENDER_PHOTONS_BEAMS_H

#include "render/photons/aim.h"
#include "render/photons/murk.h"

/* A straight piece of a photon's way. Its power changes by the same factor over each unit of
 * length. */
typedef struct ty_streak {
    ty_ray ray;
    float length, width;
    ty_rgb powers[2]; /* At its two ends. */
} ty_streak;

typedef struct ty_beams ty_beams;

/* Returns NULL if there are no streaks. */
const ty_beams *ty_beams_paint(ty_arena *arena, ty_pool *pool, const ty_streak *streaks,
                               size_t count, const ty_spacing *spacing);

ty_rgb ty_beams_glow(const ty_beams *self, ty_media_cursor *cursor, const ty_segment *segment);

#endif

/* One thread's means of looking at the scene while ambient light is being found. */
#ifndef TY_RENDER_DIFFUSE_SCOUT_H
#define TY_RENDER_DIFFUSE_SCOUT_H

#include "render/media/ambience.h"
#include "render/media/state.h"
#include "render/trace.h"

typedef struct ty_scout {
    ty_media_cursor *cursor;
    ty_tracer *tracer;
    ty_arena *arena; /* Lasts until the blocks in hand are solved. */
} ty_scout;

ty_scout ty_scout_create(ty_media *media, ty_worker *worker);

/* The distance to the first opaque surface within `reach`, or INFINITY. */
double ty_scout_wall(const ty_scout *scout, const ty_ray *ray, double reach);

/* A few rays cannot weigh a small, brilliant thing, so no surface counts as brighter than this. */
static inline float ty_scout_limit(const ty_scout *scout)
{
    return 8 * fmaxf(scout->cursor->media->brightness, 1);
}

/* The radiance that comes from where a ray points, through the media that are solved. The last lane
 * is the grey of the part that is media's glow. */
ty_tone ty_scout_radiance(const ty_scout *scout, const ty_ray *ray, ty_rng *rng);

#endif

/* The media integrator, as the rest of the renderer sees it. */
#ifndef TY_RENDER_MARCH_MARCHER_H
#define TY_RENDER_MARCH_MARCHER_H

#include "base/pool.h"
#include "base/stats.h"
#include "render/scene/segment.h"

struct ty_render_scene;

/* Prepared media, shared by all threads. */
typedef struct ty_media ty_media;

/* One thread's working state. */
typedef struct ty_media_cursor ty_media_cursor;

/* Resolves the scene's media and warns of those that look mistaken. Returns NULL if there are none
 * to render. The rest of the scene must be ready. */
ty_media *ty_media_prepare(ty_arena *arena, const struct ty_render_scene *scene, ty_pool *pool);

/* The cursor lives in the worker's persistent arena. */
ty_media_cursor *ty_media_cursor_create(ty_media *media, ty_worker *worker);

ty_segment_radiance ty_media_gather(ty_media_cursor *cursor, const ty_segment *segment);

/* For a light that is given by its index in the scene. */
ty_light_transmittance ty_media_transmittance(ty_media_cursor *cursor, size_t light, ty_vec3 point);

/* Adds the times and counts of one thread's passes to the table. */
void ty_media_report(const ty_media_cursor *cursor, ty_stats *stats);

#endif

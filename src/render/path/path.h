/* The path tracer, as the rest of the renderer sees it. Each answer is a random estimate whose mean
 * is exact. It takes containers and media from the resolve pass, and no table or tolerance. */
#ifndef TY_RENDER_PATH_PATH_H
#define TY_RENDER_PATH_PATH_H

#include "render/surface/ray_state.h"

/* The media, prepared for tracing. Shared by all threads. */
typedef struct ty_path_scene ty_path_scene;

/* One thread's working state. */
typedef struct ty_paths ty_paths;

const ty_path_scene *ty_paths_prepare(ty_arena *arena, const ty_media *media);

/* It lives in the worker's persistent arena. */
ty_paths *ty_paths_create(const ty_path_scene *shared, ty_worker *worker);

/* Spends the scene's samples on one pixel. The others are called by the tracer meanwhile, and each
 * spends the tracer's `path_count`. */
ty_rgba ty_paths_pixel(ty_tracer *tracer, int x, int y);

/* Spends them on the next ray alone, which is at (x, y) in the picture. */
void ty_paths_begin_ray(ty_tracer *tracer, double x, double y);

/* As ty_media_gather(). */
ty_segment_radiance ty_paths_gather(ty_tracer *tracer, const ty_segment *segment,
                                    const ty_interior_stack *inside);

/* As ty_media_transmittance(). */
ty_rgb ty_paths_transmittance(ty_tracer *tracer, size_t light, ty_vec3 point);

/* What the surface that the tracer has just shaded shows of the glow of diffusing media. */
ty_rgba ty_paths_diffuse(ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit);

/* Adds one thread's counts to the table. */
void ty_paths_report(const ty_paths *paths, ty_stats *stats);

#endif

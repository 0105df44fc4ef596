/* What media and shafts may ask of surfaces. */
#ifndef TY_RENDER_SURFACE_TRACER_H
#define TY_RENDER_SURFACE_TRACER_H

#include "render/march/marcher.h"
#include "render/scene/render_scene.h"

/* One thread's working state. It answers one call at a time, so code that a tracer calls, such as
 * ty_media_gather(), makes another for itself. */
typedef struct ty_tracer ty_tracer;

/* The tracer grows in `arena`, which must belong to its thread. */
ty_tracer *ty_tracer_create(ty_arena *arena, const ty_render_scene *scene);

/* A segment's path is below this. */
enum { TY_PATH_LIMIT = 32 };

/* Follows the pinhole ray at (x, y) and its offspring, without lights or media. Stores the segments
 * that ty_media_gather() would get with a path other than 0, and returns how many were stored. */
size_t ty_trace_visibility_pass(ty_tracer *tracer, double x, double y, ty_segment *segments,
                                size_t capacity);

/* The part of a light's light that comes along one beam to a point on no surface. It accounts for
 * surfaces, the fading of their interiors, `projected_through` and fog, and not for media. */
ty_rgb ty_tracer_shadow(ty_tracer *tracer, const ty_light *light, ty_vec3 point,
                        const ty_light_sample *beam);

/* What one surface of the scene's world passes to a shadow ray, without its interior's fading. */
ty_rgb ty_hit_passes(const ty_hit *hit, const ty_ray *ray);

/* Whether a leaf of the scene's world passes the same to every shadow ray; if so, `passed` gets it.
 */
bool ty_leaf_passes_evenly(const ty_solid *leaf, ty_rgb *passed);

#endif

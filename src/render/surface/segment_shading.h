/* What one segment of a ray adds to its sample, in whatever order the rays are followed. */
#ifndef TY_RENDER_SURFACE_SEGMENT_SHADING_H
#define TY_RENDER_SURFACE_SEGMENT_SHADING_H

#include "render/surface/tracer.h"

/* On the recursion of reflected and refracted rays. */
enum { TY_LEVEL_LIMIT = 1024 };

/* Front-to-back compositing: the radiance so far, and the throughput for what lies behind. */
typedef struct ty_composite {
    ty_rgba radiance, throughput;
} ty_composite;

static inline bool ty_is_worth_following(const ty_tracer *tracer, const ty_ray_state *state)
{
    float weight =
        fabsf(state->weight) * ty_minf(state->throughput * tracer->scene->max_radiance, 1);
    return weight >= tracer->settings->adc_bailout && state->level < TY_LEVEL_LIMIT &&
           (tracer->mode != TY_TRACE_VISIBILITY || state->path != 0) &&
           (tracer->mode != TY_TRACE_MEDIA || ty_is_camera_ray(state));
}

static inline void ty_cast_set(ty_cast *cast, const ty_tracer *tracer, const ty_ray_state *state)
{
    cast->ray = state->ray;
    cast->along = (ty_range){0, state->level == 1 ? tracer->scene->camera.reach - state->travelled
                                                  : INFINITY};
    cast->hidden = state->hidden;
}

/* Adds the fog, rainbows and media up to the hit, or to infinity if `hit` is NULL. */
void ty_cross_segment(ty_tracer *tracer, ty_composite *sum, ty_ray_state *state, const ty_hit *hit);

/* Adds those, and the surface or sky that ends the segment. The surface leaves its secondary rays
 * on the tracer's stack. */
void ty_shade_segment(ty_tracer *tracer, ty_composite *sum, ty_ray_state *state,
                      const ty_segment_end *end);

#endif

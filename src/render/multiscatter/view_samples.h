/* Finds the points, in media and on surfaces, that samples of the picture show. Walks start from
 * these. */
#ifndef TY_RENDER_MULTISCATTER_VIEW_SAMPLES_H
#define TY_RENDER_MULTISCATTER_VIEW_SAMPLES_H

#include "render/walk/walker.h"

#define ty_view_sampler_create TY_KERNEL(ty_view_sampler_create)
#define ty_view_samples_find TY_KERNEL(ty_view_samples_find)

/* A part of a camera ray or of its secondary rays. A diffuse surface counts as one of no length
 * along its normal. */
typedef struct ty_view_segment {
    ty_segment segment;
    const ty_interior_stack *inside;
    bool is_surface;
    int parent;            /* The segment that leads to it; -1 for none. */
    int first_comb;        /* Private; -1 for none. */
    ty_rgba transmittance; /* From the eye to its end. */
} ty_view_segment;

typedef struct ty_view_sample {
    ty_rgba weight; /* The part of the light scattered there that reaches the pixel. */
    const ty_view_segment *on;
    const ty_walk_medium *medium; /* NULL on a surface. */
    double distance;
    float footprint;
} ty_view_sample;

static inline double ty_view_sample_depth(const ty_view_sample *sample)
{
    return sample->on->segment.travelled + sample->distance;
}

/* The pinhole ray at a place in the picture. */
typedef struct ty_view_ray {
    double x, y;
    float offset; /* From 0 to 1; it shifts the samples along each segment. */
    /* Found: its samples in the sampler's list, and the sum of their weights' norms. */
    size_t first, end;
    float total;
    bool is_bent; /* It has been reflected or refracted. */
} ty_view_ray;

/* It belongs to one thread. */
typedef struct ty_view_sampler {
    ty_stream *stream;
    TY_LIST(ty_view_sample) samples;
    struct ty_view_work *work;
} ty_view_sampler;

ty_view_sampler *ty_view_sampler_create(ty_stream *stream);

/* Replaces the samples by those of these rays. */
void ty_view_samples_find(ty_view_sampler *sampler, ty_view_ray *rays, size_t count);

#endif

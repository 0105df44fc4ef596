/* Finds the points, in media and on surfaces, that one sample of the picture shows. Walks start
 * from these. */
#ifndef TY_RENDER_MULTISCATTER_VIEW_SAMPLES_H
#define TY_RENDER_MULTISCATTER_VIEW_SAMPLES_H

#include "render/walk/walk.h"

typedef struct ty_view_sample {
    ty_walk_start start; /* With no seed or turn yet. */
    ty_rgba weight;      /* The part of the light scattered there that reaches the pixel. */
    double depth;        /* The length of the way from the eye. */
    bool is_reflected;
} ty_view_sample;

/* It belongs to one thread. */
typedef struct ty_view_sampler {
    ty_walker *walker;
    ty_tracer *tracer;
    ty_rng rng;
    ty_interior_stack **spare; /* Where the interiors of the samples begin in the walker's pool. */
    TY_LIST(ty_view_sample) samples;
} ty_view_sampler;

ty_view_sampler *ty_view_sampler_create(ty_arena *arena, ty_walker *walker);

/* Replaces the samples by those of the pinhole ray at (x, y), and of its secondary rays. Returns
 * the sum of their weights' norms. */
float ty_view_sampler_trace(ty_view_sampler *sampler, double x, double y, uint64_t seed);

#endif

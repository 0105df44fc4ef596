/* Random shapes for property tests. Each lies within about two units of the origin. */
#ifndef TY_TESTS_GEOMETRY_SAMPLES_H
#define TY_TESTS_GEOMETRY_SAMPLES_H

#include "base/random.h"
#include "geometry/solid.h"

typedef struct sampler {
    ty_arena *arena;
    ty_rng rng;
    bool simple; /* Only primitives that have an outline. */
} sampler;

/* Uniform in a cube about the origin. */
ty_vec3 sample_point(sampler *s, double reach);

/* A tree of at most `depth` operations, transformed, and sometimes inverse or clipped. */
const ty_shape *sample_shape(sampler *s, int depth);

/* A box less some convex holes, with many faces flush. */
const ty_shape *sample_building(sampler *s);

const ty_shape *sample_terrain(sampler *s, double water_level);

/* A closed mesh of radius 1, whose vertices lie on the axes. */
const ty_shape *make_octahedron(ty_arena *arena, ty_vec3 inside_vector);

const ty_shape *keep_shape(ty_arena *arena, ty_shape shape);
const ty_shape *move_shape(ty_arena *arena, const ty_shape *shape, ty_transform transform);
const ty_shape *pair_shapes(ty_arena *arena, ty_shape_kind kind, ty_shape first, ty_shape second);

/* Compiles shapes with every leaf opaque. */
const ty_solid *compile_opaque(ty_arena *arena, const ty_shape *const *shapes, size_t count);

#endif

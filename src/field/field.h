/* Fields: patterns, pigments, densities and functions, compiled to a flat tape of instructions.
 *
 * A field is immutable, so any thread may evaluate it. No evaluation allocates. */
#ifndef TY_FIELD_FIELD_H
#define TY_FIELD_FIELD_H

#include "base/simd.h"
#include "field/expression.h"
#include "field/pattern.h"

typedef struct ty_field ty_field;

typedef struct ty_field_settings {
    int noise_generator; /* 1 to 3. */
    int number_of_waves;
    ty_simd simd;
} ty_field_settings;

/* Holds the settings, and what fields share. It belongs to the thread that owns its arena, in which
 * the fields live too; that arena must not be rewound past any of them while it is in use. */
typedef struct ty_compiler ty_compiler;

ty_compiler *ty_compiler_create(ty_arena *arena, ty_field_settings settings);

/* In each of these, `placement` carries the description into the space of the points that the field
 * is given; NULL is the identity. */

/* Five channels: those of a ty_color. */
const ty_field *ty_field_of_pigment(ty_compiler *compiler, const ty_pigment *pigment,
                                    const ty_transform *placement);

/* At a distance from the eye, the picture is width + spread * distance across. */
typedef struct ty_view_width {
    ty_vec3 eye;
    double width, spread;
} ty_view_width;

/* All that makes the density of a medium. */
typedef struct ty_density {
    const ty_pigment *const *factors;
    size_t count;
    const ty_transform *placement; /* Of the factors. */

    /* Functions and grids do not wrap, grids interpolate about the centres of their voxels, and no
     * factor is negative. */
    bool physical;

    const struct ty_edge_fade *edge_fade; /* One more factor, or NULL. */
    ty_view_width view;                   /* For the pattern view_width. */
} ty_density;

/* The product of the factors (1 if there are none). One channel if red, green and blue are provably
 * equal, or else three. NaN becomes 0. */
const ty_field *ty_field_of_medium(ty_compiler *compiler, const ty_density *density);

/* One channel: a function of x, y and z, as it is. */
const ty_field *ty_field_of_function(ty_compiler *compiler, const ty_function *function,
                                     const ty_transform *placement);

/* What a patterned texture needs, in four channels: the value to look up in its map, then the
 * warped point at which the entries are evaluated. The value of a material_map is the number of the
 * texture, to be taken modulo their count; that of `average` is 0. */
const ty_field *ty_field_of_selector(ty_compiler *compiler, const ty_pattern *pattern,
                                     const ty_transform *placement);

enum { TY_MOST_CHANNELS = 5 };

int ty_field_channels(const ty_field *field);

/* A place on a surface. With only `point` set, it is a place on none. */
typedef struct ty_eval_point {
    ty_vec3 point;             /* In the field's space. */
    ty_vec3 normal, direction; /* Of the surface and the ray: unit vectors in world space. */
    ty_vec3 world;             /* The point in world space. */
    double u, v;
} ty_eval_point;

/* Whether the field reads an evaluation point's u and v. */
bool ty_field_reads_uv(const ty_field *field);

/* Whether it reads view_width, and so may have finer detail near the eye. */
bool ty_field_reads_view(const ty_field *field);

/* One point, in double precision throughout. Writes each channel. */
void ty_field_exact(const ty_field *field, const ty_eval_point *at, double *channels);

/* The same, faster: noise is in single precision, and right to about 1e-6. A pattern that gives no
 * number is noted in the thread's error context. */
void ty_field_sample(const ty_field *field, const ty_eval_point *at, double *channels);

/* ty_field_sample() of a pigment. */
ty_color ty_field_color(const ty_field *field, const ty_eval_point *at);

/* The first channel of ty_field_exact(), on no surface. */
double ty_field_value(const ty_field *field, ty_vec3 point);

enum { TY_BATCH_STEP = 8 };

/* Points on no surface. `count` is any multiple of TY_BATCH_STEP; the arrays need no alignment.
 * Noise is fastest where each TY_BATCH_STEP points lie close together. */
typedef struct ty_points {
    const double *x, *y, *z;
    size_t count;
    bool independent; /* That speed is given up, so that no point changes another's last bit. */
} ty_points;

/* Repeats the last of `count` points, of which there is at least one, until they make a batch. */
static inline ty_points ty_points_padded(double *x, double *y, double *z, size_t count)
{
    for (; count % TY_BATCH_STEP != 0; count++)
        x[count] = x[count - 1], y[count] = y[count - 1], z[count] = z[count - 1];
    return (ty_points){x, y, z, .count = count};
}

/* Writes `count` values to the array of each channel. Every instruction set gives the same bits. */
void ty_field_batch(const ty_field *field, const ty_points *points, float *const *channels);

/* Whether a batch is a faster way to ty_field_sample() on any surface: the field has noise, reads
 * nothing but its point, and always gives a number. */
bool ty_field_suits_batches(const ty_field *field);

/* Bounds each channel over a box, which may be infinite, on no surface. NaN results are left out.
 */
void ty_field_bound(const ty_field *field, ty_box box, ty_range *channels);

/* The same over a finite stretch of a ray. Tighter than over the box around it, since the ray is
 * carried through the field's transforms. */
void ty_field_bound_ray(const ty_field *field, const ty_ray *ray, ty_range stretch,
                        ty_range *channels);

/* Bounds over a box that hold wherever the field's noise, cells and grids might lie. */
void ty_field_envelope(const ty_field *field, ty_box box, ty_range *channels);

typedef enum ty_symmetry {
    TY_FIELD_CONSTANT,
    TY_FIELD_PLANAR, /* A function of axis . p alone. */
    TY_FIELD_RADIAL, /* A function of the length of frame.inverse applied to p alone. */
    TY_FIELD_GENERAL
} ty_symmetry;

typedef struct ty_analysis {
    ty_symmetry symmetry;
    double value[TY_MOST_CHANNELS]; /* If constant. */
    ty_vec3 axis;                   /* If planar; a unit vector. */
    ty_transform frame;             /* If radial. Of unit volume: spheres get a pure translation. */
    double grain; /* The size of the finest lattice cell or voxel that is read; else INFINITY. */
    double noise_grain; /* The size of the finest cell of noise; else INFINITY. */
    double cost;        /* Rough nanoseconds for each point of a batch. */
} ty_analysis;

ty_analysis ty_field_analyse(const ty_field *field);

/* Whether any function pattern that the field reads at the point is outside [0, 1], and so wraps.
 * If so, `value` gets the function's value. */
bool ty_field_wraps(const ty_field *field, ty_vec3 point, double *value);

/* Whether a pattern that the field reads at the point is NaN or infinite, as after a division by 0.
 */
bool ty_field_is_undefined(const ty_field *field, ty_vec3 point);

/* The most that a region of the field's object patterns has. */
int ty_field_object_depth(const ty_field *field);

/* A compiled `normal`. */
typedef struct ty_bump ty_bump;

const ty_bump *ty_bump_compile(ty_compiler *compiler, const ty_normal *normal);
bool ty_bump_reads_uv(const ty_bump *bump);

/* Returns `at->normal`, perturbed: a unit vector in world space. `at->point` is in the
 * space that the normal was written in. `frame` (NULL for the identity) is all the transforms from
 * that space to the world, and serves only to turn normals. */
ty_vec3 ty_bump_perturb(const ty_bump *bump, const ty_eval_point *at, const ty_transform *frame);

#endif

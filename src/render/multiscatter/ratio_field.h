/* The ratio of the light that walks find to a noise-free model of it, over the picture and in
 * depth.
 *
 * It is fitted from coarse to fine, as a sum of B-splines (Lee, Wolberg and Shin 1997). At each
 * scale a correction is kept only as far as it stands out from the noise about it (Wiener's
 * filter). So the field is smooth where the walks are few, and has all detail once they are many.
 */
#ifndef TY_RENDER_MULTISCATTER_RATIO_FIELD_H
#define TY_RENDER_MULTISCATTER_RATIO_FIELD_H

#include "base/arena.h"
#include "base/rgba.h"
#include "render/march/radiance_source.h"

/* What the walks of one cell of the picture have found, by channel. Each lane is a knot in depth.
 */
typedef struct ty_ratio_sums {
    ty_float8 found[3], model[3];
    ty_float8 found_squares[3], products[3], model_squares[3];
    ty_float8 nearness; /* The model of all channels, over the depth from the eye. */
} ty_ratio_sums;

/* `knot` is fractional. */
TY_INLINE void ty_ratio_sums_add(ty_ratio_sums *sums, float knot, float depth, ty_rgba found,
                                 ty_rgba model)
{
    ty_float8 weights = ty_float8_max(1 - ty_float8_abs((ty_float8){0, 1, 2, 3, 4, 5, 6, 7} - knot),
                                      ty_float8_all(0));
    sums->nearness += weights * ((model[0] + model[1] + model[2]) / depth);
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++) {
        ty_float8 own = weights * found[c], expected = weights * model[c];
        sums->found[c] += own;
        sums->model[c] += expected;
        sums->found_squares[c] += own * found[c];
        sums->products[c] += own * model[c];
        sums->model_squares[c] += expected * model[c];
    }
}

typedef struct ty_ratio {
    ty_depth_profile value;
    ty_float8 variance; /* Of its relative error. */
} ty_ratio;

typedef struct ty_ratio_field {
    int width, height;
    ty_ratio_sums **rows; /* Each is NULL until a walk adds to it. */
    float prior;          /* The ratio that is expected; 0 if the model has no scale of its own. */
    float roughness;      /* It is expected to vary by at least this part at every scale. */
    float noise_weight;   /* The filter takes the noise's variance for this many times itself. */
    ty_ratio *ratios;     /* By cell; NULL until fitted, or if there were no walks. */
} ty_ratio_field;

/* A row that is still missing is made in the arena. Threads may share a row, but not a cell. */
static inline ty_ratio_sums *ty_ratio_sums_at(ty_ratio_field *field, int x, int y, ty_arena *arena)
{
    ty_ratio_sums *row = __atomic_load_n(&field->rows[y], __ATOMIC_ACQUIRE);
    if (row)
        return row + x;
    ty_ratio_sums *made = TY_NEW_ARRAY(arena, ty_ratio_sums, (size_t)field->width);
    bool is_first = __atomic_compare_exchange_n(&field->rows[y], &row, made, false,
                                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return (is_first ? made : row) + x;
}

static inline bool ty_ratio_field_is_empty(const ty_ratio_field *field)
{
    for (int y = 0; y < field->height; y++)
        if (field->rows[y])
            return false;
    return true;
}

/* Sums over one cell's walks, in the mean over the channels. */
typedef struct ty_ratio_misfit {
    float light;   /* As fitted. */
    float squares; /* Of the walks' differences from that. */
    float error;   /* The standard error of `light`. */
} ty_ratio_misfit;

/* Built for each instruction set. */
typedef struct ty_ratio_kernels {
    /* Replaces the `ratios`, for which there must be room. A rough fit leaves out the finest
     * scales, which take most of the time. */
    void (*fit)(const ty_ratio_field *field, bool is_rough, ty_arena *scratch);

    ty_ratio_misfit (*misfit)(const ty_ratio_field *field, int x, int y);

    /* Interpolates at a place in cells, whose centres lie at half-integers. */
    void (*at)(const ty_ratio_field *field, double x, double y, ty_depth_profile *ratios);
} ty_ratio_kernels;

TY_DECLARE_KERNELS(ty_ratio_kernels, ty_ratio_kernels);

#endif

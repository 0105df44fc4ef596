/* The integral of a radial density from any point outwards, over radius and angle. One table
 * serves every light. */
#ifndef TY_MEDIUM_TRANSMITTANCE_LUT_H
#define TY_MEDIUM_TRANSMITTANCE_LUT_H

#include "medium/density_profile.h"
#include "medium/ray_interval.h"

/* Spreads [0, 1] over `cells` steps, half of them below about `bend` if that is small. */
typedef struct ty_lut_axis {
    int cells;
    float bend;
} ty_lut_axis;

typedef struct ty_transmittance_lut {
    ty_matrix to_ball;  /* From the world to where the outer radius is 1, the unit of all below. */
    double inner;       /* The density is taken to be 0 outside the two radii. */
    ty_lut_axis height; /* Rows: from the inner radius to the outer. */
    ty_lut_axis cosine; /* Columns: from level to straight up. */
    const float *values[3]; /* For each of the medium's channels. */
} ty_transmittance_lut;

/* Rising lines. One that starts below the inner radius counts from where it reaches that. */
typedef struct ty_lut_rays {
    float above[TY_LANES]; /* The square of the radius at the start, less that of the inner one. */
    float rise[TY_LANES];  /* The square of the distance past the closest approach to the centre. */
    float factor[TY_LANES];
} ty_lut_rays;

/* Refines the table until it meets the tolerance. Returns NULL if none of a sensible size does. */
const ty_transmittance_lut *ty_transmittance_lut_make(ty_worker *worker, const ty_medium *medium,
                                                      const ty_density_profile *profile,
                                                      const ty_sampling_context *sampling);

/* A little short of the last step, so that a step above always exists. */
TY_INLINE ty_float8 ty_lut_coordinate(ty_lut_axis axis, ty_float8 x)
{
    x = ty_float8_clamp(x, 0, 1);
    return x / (x + axis.bend) * ((1 + axis.bend) * (float)axis.cells * 0.999999f);
}

/* The first `count` floats of an array, and 0 in the other lanes. */
TY_INLINE ty_float8 ty_lut_lanes(const float *values, int count)
{
    return count == 1 ? (ty_float8){values[0]} : *(const ty_float8 *)values;
}

/* Adds the integral along each line, times its factor. */
TY_INLINE void ty_transmittance_lut_add(const ty_transmittance_lut *table, int channels,
                                        const ty_lut_rays *lines, ty_float8 columns[3], int count)
{
    ty_float8 factor = ty_lut_lanes(lines->factor, count);
    if (!ty_float8_nonzero(factor))
        return;
    float inner = (float)table->inner;
    ty_float8 above = ty_float8_clamp(ty_lut_lanes(lines->above, count), 1e-30f, 1),
              square = above + inner * inner;
    ty_float8 down = ty_lut_coordinate(
        table->height, above / ((ty_float8_sqrt(square) + inner) * (float)(1 - table->inner)));
    ty_float8 across =
        ty_lut_coordinate(table->cosine, ty_float8_sqrt(ty_lut_lanes(lines->rise, count) / square));
    ty_int32x8 row = ty_float8_split(&down), column = ty_float8_split(&across);

    int stride = table->cosine.cells + 1;
    for (int c = 0; c < channels; c++) {
        ty_float8 upper = ty_float8_between(table->values[c], row * stride + column, across, count);
        ty_float8 lower =
            ty_float8_between(table->values[c] + stride, row * stride + column, across, count);
        columns[c] += factor * (upper + (lower - upper) * down);
    }
}

#endif

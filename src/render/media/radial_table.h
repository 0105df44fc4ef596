/* The integral of a radial density from any point outwards, over radius and angle. One table
 * serves every light. */
#ifndef TY_RENDER_MEDIA_RADIAL_TABLE_H
#define TY_RENDER_MEDIA_RADIAL_TABLE_H

#include "render/media/chord.h"
#include "render/media/profile.h"

/* Spreads [0, 1] over `cells` steps, half of them below about `bend` if that is small. */
typedef struct ty_table_axis {
    int cells;
    float bend;
} ty_table_axis;

typedef struct ty_radial_table {
    ty_matrix to_ball; /* From the world to where the outer radius is 1, the unit of all below. */
    double inner;      /* The density is taken to be 0 outside the two radii. */
    ty_table_axis height;   /* Rows: from the inner radius to the outer. */
    ty_table_axis cosine;   /* Columns: from level to straight up. */
    const float *values[3]; /* For each of the volume's channels. */
} ty_radial_table;

/* Rising lines. One that starts below the inner radius counts from where it reaches that. */
typedef struct ty_table_lines {
    float above[TY_OCTET]; /* The square of the radius at the start, less that of the inner one. */
    float rise[TY_OCTET];  /* The square of the distance past the closest approach to the centre. */
    float factor[TY_OCTET];
} ty_table_lines;

/* Refines the table until it meets the tolerance. Returns NULL if none of a sensible size does. */
const ty_radial_table *ty_radial_table_make(ty_worker *worker, const ty_volume *volume,
                                            const ty_profile *profile, const ty_setting *setting);

/* A little short of the last step, so that a step above always exists. */
TY_INLINE ty_octet ty_table_step(ty_table_axis axis, ty_octet x)
{
    x = ty_octet_clamp(x, 0, 1);
    return x / (x + axis.bend) * ((1 + axis.bend) * (float)axis.cells * 0.999999f);
}

/* The first `count` floats of an array, and 0 in the other lanes. */
TY_INLINE ty_octet ty_table_lanes(const float *values, int count)
{
    return count == 1 ? (ty_octet){values[0]} : *(const ty_octet *)values;
}

/* Adds the integral along each line, times its factor. */
TY_INLINE void ty_radial_table_add(const ty_radial_table *table, int channels,
                                   const ty_table_lines *lines, ty_octet columns[3], int count)
{
    ty_octet factor = ty_table_lanes(lines->factor, count);
    if (!ty_octet_nonzero(factor))
        return;
    float inner = (float)table->inner;
    ty_octet above = ty_octet_clamp(ty_table_lanes(lines->above, count), 1e-30f, 1),
             square = above + inner * inner;
    ty_octet down = ty_table_step(
        table->height, above / ((ty_octet_sqrt(square) + inner) * (float)(1 - table->inner)));
    ty_octet across =
        ty_table_step(table->cosine, ty_octet_sqrt(ty_table_lanes(lines->rise, count) / square));
    ty_octet_bits row = ty_octet_split(&down), column = ty_octet_split(&across);

    int stride = table->cosine.cells + 1;
    for (int c = 0; c < channels; c++) {
        ty_octet upper = ty_octet_between(table->values[c], row * stride + column, across, count);
        ty_octet lower =
            ty_octet_between(table->values[c] + stride, row * stride + column, across, count);
        columns[c] += factor * (upper + (lower - upper) * down);
    }
}

#endif

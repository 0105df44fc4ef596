/* The integral of a radial density from any point outwards, over radius and angle. One table
 * serves every light. Lengths are in the profile's own frame. */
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
    ty_range radii;         /* The density is taken to be 0 outside them. */
    ty_table_axis height;   /* Rows: from the inner radius to the outer. */
    ty_table_axis cosine;   /* Columns: from level to straight up. */
    const float *values[3]; /* For each of the volume's channels. */
} ty_radial_table;

/* Refines the table until it meets the tolerance. Returns NULL if none of a sensible size does. */
const ty_radial_table *ty_radial_table_make(ty_worker *worker, const ty_volume *volume,
                                            const ty_profile *profile, const ty_setting *setting);

/* A little short of the last step, so that a step above always exists. */
TY_INLINE float ty_table_step(ty_table_axis axis, float x)
{
    return x * (1 + axis.bend) / (x + axis.bend) * ((float)axis.cells * 0.999999f);
}

/* Adds `factor` times the integral from `past` onwards, along lines that pass the centre at a
 * distance whose square is `miss`. `past` counts from the closest approach; its sign is ignored. */
TY_INLINE void ty_radial_table_add(const ty_radial_table *table, int channels, const double *miss,
                                   const double *past, const float *factor, ty_octet columns[3],
                                   int count)
{
    float down[TY_OCTET], across[TY_OCTET];
    int at[TY_OCTET], stride = table->cosine.cells + 1;
    double inner = table->radii.low, per_height = 1 / ty_range_width(table->radii);
    TY_EACH_RAY (i, count) {
        double rise = ty_max(past[i] * past[i], inner * inner - miss[i]);
        double radius = sqrt(miss[i] + rise);
        down[i] = (float)ty_clamp((radius - inner) * per_height, 0, 1);
        across[i] = (float)ty_min(rise / (miss[i] + rise), 1);
    }
    TY_EACH_RAY (i, count) {
        float row = ty_table_step(table->height, down[i]);
        float column = ty_table_step(table->cosine, sqrtf(across[i]));
        at[i] = (int)row * stride + (int)column;
        down[i] = row - (float)(int)row;
        across[i] = column - (float)(int)column;
    }
    for (int c = 0; c < channels; c++) {
        const float *values = table->values[c];
        float *sums = (float *)&columns[c];
        TY_EACH_RAY (i, count) {
            float a = values[at[i]], b = values[at[i] + stride];
            a += (values[at[i] + 1] - a) * across[i];
            b += (values[at[i] + stride + 1] - b) * across[i];
            sums[i] += factor[i] * (a + (b - a) * down[i]);
        }
    }
}

#endif

/* The transmittance lookup table of a radial density (Bruneton and Neyret 2008). It holds the
 * column density from a point outwards, by radius and zenith cosine, so one table serves every
 * light. */
#ifndef TY_MEDIUM_TRANSMITTANCE_LUT_H
#define TY_MEDIUM_TRANSMITTANCE_LUT_H

#include "base/pool.h"
#include "medium/density_profile.h"
#include "medium/ray_interval.h"

/* A non-linear map from [0, 1] to `cells` steps. If `knee` is small, about half of the steps lie
 * below it. */
typedef struct ty_lut_axis {
    int cells;
    float knee;
} ty_lut_axis;

enum { TY_LUT_CHANNELS = 8 };

typedef struct ty_transmittance_lut {
    ty_matrix to_unit_sphere; /* Scales the outer radius to 1, the unit of all lengths below. */
    double inner;             /* The inner radius. The density is 0 outside the shell. */
    ty_lut_axis height;       /* Rows: from the inner radius to the outer. */
    ty_lut_axis cosine;       /* Columns: from the horizontal to the zenith. */
    int channels;
    const float *values[TY_LUT_CHANNELS]; /* For each channel of each of its media. */
} ty_transmittance_lut;

/* Outward rays to look up, each starting at radius r with zenith cosine mu. One that starts below
 * the inner radius counts from where it reaches that radius. */
typedef struct ty_lut_rays {
    float rho_squared[TY_LANES];  /* r^2 - inner^2 */
    float r_mu_squared[TY_LANES]; /* (r mu)^2 */
    float weight[TY_LANES];
} ty_lut_rays;

/* Refines the table until it meets the tolerance. Returns NULL if it would grow too large. */
const ty_transmittance_lut *ty_transmittance_lut_make(ty_worker *worker, const ty_medium *medium,
                                                      const ty_density_profile *profile,
                                                      const ty_sampling_context *sampling);

/* One table for spherical media that fill the same container, and have tables of their own with
 * at most TY_LUT_CHANNELS in all. It finds a ray's place once for all of them. May be NULL. */
const ty_transmittance_lut *ty_transmittance_lut_combine(ty_arena *arena, ty_pool *pool,
                                                         const ty_medium *const *media,
                                                         size_t count,
                                                         const ty_sampling_context *sampling);

/* The inner and outer radii of a spherical table. */
ty_range ty_transmittance_lut_radii(const ty_transmittance_lut *table);

/* Maps [0, 1] to steps. The result stays just below the last step, so that interpolation always has
 * a next entry. */
TY_INLINE ty_float8 ty_lut_coordinate(ty_lut_axis axis, ty_float8 x)
{
    x = ty_float8_clamp(x, 0, 1);
    return x / (x + axis.knee) * ((1 + axis.knee) * (float)axis.cells * 0.999999f);
}

/* The inverse of that. */
static inline double ty_lut_value(ty_lut_axis axis, double step)
{
    double x = step / axis.cells;
    return x * axis.knee / (1 + axis.knee - x);
}

/* The first `count` floats of an array, and 0 in the other lanes. */
TY_INLINE ty_float8 ty_lut_lanes(const float *values, int count)
{
    return count == 1 ? (ty_float8){values[0]} : *(const ty_float8 *)values;
}

/* Adds the column density along each ray, times its weight. */
TY_INLINE void ty_transmittance_lut_add(const ty_transmittance_lut *table,
                                        const ty_lut_rays *lookups, ty_float8 *columns, int count)
{
    ty_float8 weight = ty_lut_lanes(lookups->weight, count);
    if (!ty_float8_nonzero(weight))
        return;
    float inner = (float)table->inner;
    ty_float8 rho_squared = ty_float8_clamp(ty_lut_lanes(lookups->rho_squared, count), 1e-30f, 1),
              square = rho_squared + inner * inner;
    ty_float8 down =
        ty_lut_coordinate(table->height, rho_squared / ((ty_float8_sqrt(square) + inner) *
                                                        (float)(1 - table->inner)));
    ty_float8 across = ty_lut_coordinate(
        table->cosine, ty_float8_sqrt(ty_lut_lanes(lookups->r_mu_squared, count) / square));
    ty_int32x8 row = ty_float8_split(&down), column = ty_float8_split(&across);

    int stride = table->cosine.cells + 1;
    for (int c = 0; c < table->channels; c++) {
        ty_float8 upper = ty_float8_between(table->values[c], row * stride + column, across, count);
        ty_float8 lower =
            ty_float8_between(table->values[c] + stride, row * stride + column, across, count);
        columns[c] += weight * (upper + (lower - upper) * down);
    }
}

#endif

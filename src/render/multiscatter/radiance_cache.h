/* The radiance cache: all the light that reaches a point in a medium, except direct light.
 * multiscatter.h fills it before the picture is begun, and this file reads it.
 *
 * Radiance is kept as first-order spherical harmonics: that which travels along d is mean + flow .
 * d. So `mean` is the fluence, and `flow` three times the flux, each over 4 pi. */
#ifndef TY_RENDER_MULTISCATTER_RADIANCE_CACHE_H
#define TY_RENDER_MULTISCATTER_RADIANCE_CACHE_H

#include "base/rgba.h"
#include "base/simd.h"
#include "render/march/state.h"
#include "render/multiscatter/grid_mapping.h"
#include "render/scene/light.h"

typedef struct ty_sh1 {
    ty_rgba mean, flow[3];
} ty_sh1;

/* Values are at the cells' centres, with y varying fastest, then x, then z. */
typedef struct ty_radiance_grid {
    ty_box box;
    int size[3];
    ty_vec3 per_cell;

    /* It has full weight inside this box, and fades to a coarser grid over `1 / per_fade`. */
    ty_box core;
    double per_fade;

    /* Flow is in world space. Values are premultiplied by an interpolation weight, kept in the
     * mean's last lane, so that the empty cells beside a cloud do not leak light into its edge. */
    ty_sh1 *cells;
} ty_radiance_grid;

enum { TY_LUT_ROWS = 24, TY_LUT_COLUMNS = 96 };

/* The flow is up * (the zenith) + sunward * (the direction to the sun). */
typedef struct ty_multiscatter_texel {
    ty_rgba mean, up, sunward;
} ty_multiscatter_texel;

typedef struct ty_lut_sun {
    const ty_light *light;
    ty_rgba color;
} ty_lut_sun;

/* The table for an atmosphere (Hillaire 2020). Rows are uniform in the square root of the height,
 * and columns in ty_sun_cosine_warp() of the sun's zenith cosine. */
typedef struct ty_multiscatter_lut {
    ty_vec3 centre;
    double ground, thickness;
    float first_column, per_column;
    TY_LIST(ty_lut_sun) suns;
    ty_multiscatter_texel sunlit[TY_LUT_ROWS][TY_LUT_COLUMNS]; /* Lit by a white sun. */
    ty_multiscatter_texel sunless[TY_LUT_ROWS]; /* Lit by the background and by emission. */
} ty_multiscatter_lut;

/* Columns are densest within about this cosine of the horizon. */
#define TY_SUN_COSINE_BEND 0.25f

TY_INLINE ty_float8 ty_sun_cosine_warp(ty_float8 cosine)
{
    return cosine / (ty_float8_abs(cosine) + TY_SUN_COSINE_BEND);
}

/* Once solved, it has either a table or grids. */
typedef struct ty_radiance_cache {
    ty_radiance_source source; /* First, so that a pointer to it is one to the cache. */
    const ty_multiscatter_lut *lut;
    ty_grid_mapping mapping;
    TY_LIST(ty_radiance_grid) grids; /* Coarsest first. The first one serves beyond its box too. */
} ty_radiance_cache;

/* The `lookup` of a cache's source, built for each instruction set. */
typedef struct ty_radiance_cache_kernels {
    __typeof__(((ty_radiance_source *)NULL)->lookup) lookup;
} ty_radiance_cache_kernels;

TY_DECLARE_KERNELS(ty_radiance_cache_kernels, ty_radiance_cache_kernels);

/* The source of a cache that is still to be solved. */
static inline ty_radiance_source ty_radiance_cache_source(ty_simd simd)
{
    const ty_radiance_cache_kernels *kernels = TY_PICK_KERNELS(ty_radiance_cache_kernels, simd);
    return (ty_radiance_source){.lookup = kernels->lookup};
}

/* The cache that lights a medium, or NULL. */
static inline const ty_radiance_cache *ty_radiance_cache_of(const ty_marcher *marcher,
                                                            const ty_medium *medium)
{
    return (const ty_radiance_cache *)marcher->radiance_sources[medium->number];
}

static inline bool ty_needs_radiance_cache(const ty_marcher *marcher, const ty_medium *medium)
{
    return medium->orders == TY_ORDERS_ALL && medium->scatters &&
           !ty_radiance_cache_of(marcher, medium);
}

#endif

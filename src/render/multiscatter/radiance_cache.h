/* Ambient light: all that reaches a point of a medium, but for the lights' own beams. It is found
 * before the picture is begun (see render/diffuse), and only read here.
 *
 * It is kept to first order in direction: the radiance that travels along d is mean + flow . d. */
#ifndef TY_RENDER_MULTISCATTER_RADIANCE_CACHE_H
#define TY_RENDER_MULTISCATTER_RADIANCE_CACHE_H

#include "base/rgba.h"
#include "base/simd.h"
#include "render/multiscatter/grid_mapping.h"
#include "render/scene/light.h"

typedef struct ty_sh1 {
    ty_rgba mean, flow[3];
} ty_sh1;

/* Values stand at the centres of its cells, with y running fastest, then x, then z. */
typedef struct ty_radiance_grid {
    ty_box box;
    int size[3];
    ty_vec3 per_cell;

    /* It counts in full within this box, and gives way to a coarser grid over `1 / per_fade`. */
    ty_box core;
    double per_fade;

    /* Flow is along the world's axes. All is multiplied by a weight for interpolation, which is the
     * mean's last lane: the light in a cloud's skin is not that of the clear air beside it. */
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

/* A planet's air. Rows are even in the square root of the height, and columns in
 * ty_sun_cosine_warp() of the sun's zenith cosine. */
typedef struct ty_multiscatter_lut {
    ty_vec3 centre;
    double ground, thickness;
    float first_column, per_column;
    TY_LIST(ty_lut_sun) suns;
    ty_multiscatter_texel sunlit[TY_LUT_ROWS][TY_LUT_COLUMNS]; /* By a white sun. */
    ty_multiscatter_texel steady[TY_LUT_ROWS]; /* By the background, and by its own glow. */
} ty_multiscatter_lut;

/* Columns crowd within about this cosine of sunset. */
#define TY_SUN_COSINE_BEND 0.25f

TY_INLINE ty_float8 ty_sun_cosine_warp(ty_float8 cosine)
{
    return cosine / (ty_float8_abs(cosine) + TY_SUN_COSINE_BEND);
}

/* One of the two is set, once it has been solved. */
typedef struct ty_radiance_cache {
    const ty_multiscatter_lut *air;
    ty_grid_mapping mapping;
    TY_LIST(ty_radiance_grid) grids; /* Coarsest first. The first one serves beyond its box too. */
} ty_radiance_cache;

static inline bool ty_radiance_cache_is_solved(const ty_radiance_cache *radiance_cache)
{
    return radiance_cache->air || radiance_cache->grids.count > 0;
}

/* At a panel's nodes: the mean, and the flow towards the start of the ray. */
typedef struct ty_cached_radiance {
    ty_float8 mean[3], flow[3];
} ty_cached_radiance;

/* `direction` is the ray's. Nodes without their bit in `wanted` may be given 0. */
void TY_KERNEL(ty_radiance_cache_read)(const ty_radiance_cache *radiance_cache,
                                       const ty_nodes *nodes, unsigned wanted, ty_vec3 direction,
                                       ty_cached_radiance *found);

#endif

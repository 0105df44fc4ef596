#include "render/multiscatter/radiance_cache.h"

/* The two halves of a ty_sh1, which fill a vector register each. */
typedef union blend {
    ty_float8 halves[2];
    ty_sh1 moments;
} blend;

TY_INLINE void add_node(ty_cached_radiance *found, int node, ty_rgba mean, ty_rgba flow)
{
    for (int c = 0; c < 3; c++) {
        found->mean[c][node] += mean[c];
        found->flow[c][node] += flow[c];
    }
}

TY_INLINE ty_multiscatter_texel lerp_texel(const ty_multiscatter_texel *a,
                                           const ty_multiscatter_texel *b, float part)
{
    return (ty_multiscatter_texel){a->mean + (b->mean - a->mean) * part,
                                   a->up + (b->up - a->up) * part,
                                   a->sunward + (b->sunward - a->sunward) * part};
}

/* The positions of a panel's nodes in the table. */
typedef struct lut_coords {
    ty_float8 zenith[3];
    ty_float8 view_cosine; /* The zenith cosine of the ray. */
    ty_int32x8 row;
    ty_float8 above; /* The fraction of the way to the next row. */
} lut_coords;

TY_INLINE ty_float8 zenith_cosine(const lut_coords *at, ty_vec3 direction)
{
    return at->zenith[0] * (float)direction.x + at->zenith[1] * (float)direction.y +
           at->zenith[2] * (float)direction.z;
}

TY_INLINE void find_lut_coords(lut_coords *at, const ty_multiscatter_lut *lut,
                               const ty_nodes *nodes, ty_vec3 direction)
{
    float *zenith = (float *)at->zenith, *above = (float *)&at->above;
    double per_thickness = 1 / lut->thickness;
    TY_EACH_RAY (i, TY_LANES) {
        double x = nodes->x[i] - lut->centre.x, y = nodes->y[i] - lut->centre.y,
               z = nodes->z[i] - lut->centre.z;
        double radius = sqrt(x * x + y * y + z * z + 1e-200), scale = 1 / radius;
        zenith[i] = (float)(x * scale);
        zenith[TY_LANES + i] = (float)(y * scale);
        zenith[2 * TY_LANES + i] = (float)(z * scale);
        above[i] = (float)((radius - lut->ground) * per_thickness);
    }
    at->above = ty_float8_sqrt(ty_float8_clamp(at->above, 0, 0.99999f)) * (TY_LUT_ROWS - 1);
    at->row = ty_float8_split(&at->above);
    at->view_cosine = zenith_cosine(at, direction);
}

TY_INLINE void add_sun(ty_cached_radiance *found, const ty_multiscatter_lut *lut,
                       const lut_coords *at, ty_rgba color, ty_vec3 towards, float facing)
{
    ty_float8 across = (ty_sun_cosine_warp(zenith_cosine(at, towards)) - lut->first_column);
    across = ty_float8_clamp(across * lut->per_column, 0, TY_LUT_COLUMNS - 1.001f);
    ty_int32x8 column = ty_float8_split(&across);
    for (int i = 0; i < TY_LANES; i++) {
        const ty_multiscatter_texel *low = &lut->sunlit[at->row[i]][column[i]],
                                    *high = &lut->sunlit[at->row[i] + 1][column[i]];
        ty_multiscatter_texel below = lerp_texel(low, low + 1, across[i]),
                              above = lerp_texel(high, high + 1, across[i]);
        ty_multiscatter_texel cell = lerp_texel(&below, &above, at->above[i]);
        add_node(found, i, color * cell.mean,
                 -color * (cell.up * at->view_cosine[i] + cell.sunward * facing));
    }
}

static void read_lut(const ty_multiscatter_lut *lut, const ty_nodes *nodes, ty_vec3 direction,
                     ty_cached_radiance *found)
{
    lut_coords at;
    find_lut_coords(&at, lut, nodes, direction);
    for (const ty_lut_sun *sun = lut->suns.items; sun < TY_END(lut->suns); sun++) {
        ty_vec3 towards = ty_light_sample_at(sun->light, ty_nodes_get(nodes, 0)).direction;
        add_sun(found, lut, &at, sun->color, towards, (float)ty_dot(towards, direction));
    }
    for (int i = 0; i < TY_LANES && !ty_rgba_is_black(lut->sunless[TY_LUT_ROWS - 1].mean); i++) {
        const ty_multiscatter_texel *low = &lut->sunless[at.row[i]];
        ty_multiscatter_texel cell = lerp_texel(low, low + 1, at.above[i]);
        add_node(found, i, cell.mean, -cell.up * at.view_cosine[i]);
    }
}

/* Adds `share` times the trilinear interpolation of a grid. */
TY_INLINE void add_grid(blend *sum, const ty_radiance_grid *grid, ty_vec3 coords, float share)
{
    int at[3];
    float part[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        double x = ty_clamp((coords.at[i] - grid->box.low.at[i]) * grid->per_cell.at[i] - 0.5, 0,
                            grid->size[i] - 1.0001);
        at[i] = (int)x;
        part[i] = (float)(x - at[i]);
    }
    ptrdiff_t column = grid->size[1], plane = column * grid->size[0];
    const ty_sh1 *first = grid->cells + at[2] * plane + at[0] * column + at[1];
    ty_float8 low = {0}, high = {0};
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        const ty_float8 *pair = (const ty_float8 *)(first + k / 2 * plane + k % 2 * column);
        float weight = (k % 2 ? part[0] : 1 - part[0]) * (k / 2 ? part[2] : 1 - part[2]);
        float upper = weight * part[1], lower = weight - upper;
        low += pair[0] * lower + pair[2] * upper;
        high += pair[1] * lower + pair[3] * upper;
    }
    share /= low[TY_TRANSPARENCY];
    sum->halves[0] += low * share;
    sum->halves[1] += high * share;
}

/* A grid's weight at a point. It is negative beyond the fade. */
TY_INLINE float fade_weight(const ty_radiance_grid *grid, ty_vec3 coords)
{
    double beyond = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        beyond = ty_max(beyond, ty_max(grid->core.low.at[i] - coords.at[i],
                                       coords.at[i] - grid->core.high.at[i]));
    return (float)(1 - beyond * grid->per_fade);
}

static void read_grids(const ty_radiance_cache *radiance_cache, const ty_nodes *nodes,
                       unsigned wanted, ty_vec3 direction, ty_cached_radiance *found)
{
    ty_nodes mapped;
    ty_grid_mapping_from_world_all(&radiance_cache->mapping, nodes, &mapped, TY_LANES);
    float x = (float)-direction.x, y = (float)-direction.y, z = (float)-direction.z;
    for (; wanted != 0; wanted &= wanted - 1) {
        int node = __builtin_ctz(wanted);
        ty_vec3 coords = ty_nodes_get(&mapped, node);
        blend sum = {0};
        float left = 1;
        for (size_t level = radiance_cache->grids.count; level-- > 0 && left > 0;) {
            const ty_radiance_grid *grid = &radiance_cache->grids.items[level];
            float share = level > 0 ? left * fade_weight(grid, coords) : left;
            if (share > 0) {
                add_grid(&sum, grid, coords, share);
                left -= share;
            }
        }
        const ty_rgba *flow = sum.moments.flow;
        add_node(found, node, sum.moments.mean, flow[0] * x + flow[1] * y + flow[2] * z);
    }
}

static void lookup(const ty_radiance_source *source, const ty_nodes *nodes, unsigned wanted,
                   ty_vec3 direction, ty_cached_radiance *found)
{
    const ty_radiance_cache *radiance_cache = (const ty_radiance_cache *)source;
    *found = (ty_cached_radiance){0};
    if (radiance_cache->lut)
        read_lut(radiance_cache->lut, nodes, direction, found);
    else
        read_grids(radiance_cache, nodes, wanted, direction, found);
}

const ty_radiance_cache_kernels TY_KERNEL(ty_radiance_cache_kernels) = {.lookup = lookup};

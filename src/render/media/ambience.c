#include "render/media/ambience.h"

/* The two halves of a ty_moments, which fill a vector register each. */
typedef union blend {
    ty_octet halves[2];
    ty_moments moments;
} blend;

TY_INLINE void add_node(ty_ambient *found, int node, ty_tone mean, ty_tone flow)
{
    for (int c = 0; c < 3; c++) {
        found->mean[c][node] += mean[c];
        found->flow[c][node] += flow[c];
    }
}

TY_INLINE ty_air_cell between(const ty_air_cell *a, const ty_air_cell *b, float part)
{
    return (ty_air_cell){a->mean + (b->mean - a->mean) * part, a->up + (b->up - a->up) * part,
                         a->sunward + (b->sunward - a->sunward) * part};
}

/* A panel's nodes in a planet's air. */
typedef struct aloft {
    ty_octet zenith[3];
    ty_octet rise; /* The zenith cosine of the ray. */
    ty_octet_bits row;
    ty_octet above; /* The part of the way to the next row. */
} aloft;

TY_INLINE ty_octet zenith_cosine(const aloft *at, ty_vec3 direction)
{
    return at->zenith[0] * (float)direction.x + at->zenith[1] * (float)direction.y +
           at->zenith[2] * (float)direction.z;
}

TY_INLINE void place_aloft(aloft *at, const ty_air *air, const ty_nodes *nodes, ty_vec3 direction)
{
    float *zenith = (float *)at->zenith, *above = (float *)&at->above;
    double per_thickness = 1 / air->thickness;
    TY_EACH_RAY (i, TY_OCTET) {
        double x = nodes->x[i] - air->centre.x, y = nodes->y[i] - air->centre.y,
               z = nodes->z[i] - air->centre.z;
        double radius = sqrt(x * x + y * y + z * z + 1e-200), scale = 1 / radius;
        zenith[i] = (float)(x * scale);
        zenith[TY_OCTET + i] = (float)(y * scale);
        zenith[2 * TY_OCTET + i] = (float)(z * scale);
        above[i] = (float)((radius - air->ground) * per_thickness);
    }
    at->above = ty_octet_sqrt(ty_octet_clamp(at->above, 0, 0.99999f)) * (TY_AIR_ROWS - 1);
    at->row = ty_octet_split(&at->above);
    at->rise = zenith_cosine(at, direction);
}

TY_INLINE void add_sun(ty_ambient *found, const ty_air *air, const aloft *at, ty_tone color,
                       ty_vec3 towards, float facing)
{
    ty_octet across = (ty_air_squeeze(zenith_cosine(at, towards)) - air->first_column);
    across = ty_octet_clamp(across * air->per_column, 0, TY_AIR_COLUMNS - 1.001f);
    ty_octet_bits column = ty_octet_split(&across);
    for (int i = 0; i < TY_OCTET; i++) {
        const ty_air_cell *low = &air->sunlit[at->row[i]][column[i]],
                          *high = &air->sunlit[at->row[i] + 1][column[i]];
        ty_air_cell below = between(low, low + 1, across[i]),
                    above = between(high, high + 1, across[i]);
        ty_air_cell cell = between(&below, &above, at->above[i]);
        add_node(found, i, color * cell.mean,
                 -color * (cell.up * at->rise[i] + cell.sunward * facing));
    }
}

static void read_air(const ty_air *air, const ty_nodes *nodes, ty_vec3 direction, ty_ambient *found)
{
    aloft at;
    place_aloft(&at, air, nodes, direction);
    for (const ty_air_sun *sun = air->suns.items; sun < TY_END(air->suns); sun++) {
        ty_vec3 towards = ty_lamp_beam(sun->lamp, ty_nodes_get(nodes, 0)).direction;
        add_sun(found, air, &at, sun->color, towards, (float)ty_dot(towards, direction));
    }
    for (int i = 0; i < TY_OCTET && !ty_tone_is_black(air->steady[TY_AIR_ROWS - 1].mean); i++) {
        const ty_air_cell *low = &air->steady[at.row[i]];
        ty_air_cell cell = between(low, low + 1, at.above[i]);
        add_node(found, i, cell.mean, -cell.up * at.rise[i]);
    }
}

/* Adds `share` of a grid's values at a place. */
TY_INLINE void add_grid(blend *sum, const ty_ambient_grid *grid, ty_vec3 place, float share)
{
    int at[3];
    float part[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        double x = ty_clamp((place.at[i] - grid->box.low.at[i]) * grid->per_cell.at[i] - 0.5, 0,
                            grid->size[i] - 1.0001);
        at[i] = (int)x;
        part[i] = (float)(x - at[i]);
    }
    ptrdiff_t column = grid->size[1], plane = column * grid->size[0];
    const ty_moments *first = grid->cells + at[2] * plane + at[0] * column + at[1];
    ty_octet low = {0}, high = {0};
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        const ty_octet *pair = (const ty_octet *)(first + k / 2 * plane + k % 2 * column);
        float weight = (k % 2 ? part[0] : 1 - part[0]) * (k / 2 ? part[2] : 1 - part[2]);
        float upper = weight * part[1], lower = weight - upper;
        low += pair[0] * lower + pair[2] * upper;
        high += pair[1] * lower + pair[3] * upper;
    }
    share /= low[TY_TONE_CLEAR];
    sum->halves[0] += low * share;
    sum->halves[1] += high * share;
}

/* How much a grid counts at a place, before it is limited to [0, 1]. */
TY_INLINE float claim(const ty_ambient_grid *grid, ty_vec3 place)
{
    double beyond = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        beyond = ty_max(beyond, ty_max(grid->core.low.at[i] - place.at[i],
                                       place.at[i] - grid->core.high.at[i]));
    return (float)(1 - beyond * grid->per_fade);
}

static void read_grids(const ty_ambience *ambience, const ty_nodes *nodes, unsigned wanted,
                       ty_vec3 direction, ty_ambient *found)
{
    ty_nodes places;
    ty_chart_locate_all(&ambience->chart, nodes, &places, TY_OCTET);
    float x = (float)-direction.x, y = (float)-direction.y, z = (float)-direction.z;
    for (; wanted != 0; wanted &= wanted - 1) {
        int node = __builtin_ctz(wanted);
        ty_vec3 place = ty_nodes_get(&places, node);
        blend sum = {0};
        float left = 1;
        for (size_t level = ambience->grids.count; level-- > 0 && left > 0;) {
            const ty_ambient_grid *grid = &ambience->grids.items[level];
            float share = level > 0 ? left * claim(grid, place) : left;
            if (share > 0) {
                add_grid(&sum, grid, place, share);
                left -= share;
            }
        }
        const ty_tone *flow = sum.moments.flow;
        add_node(found, node, sum.moments.mean, flow[0] * x + flow[1] * y + flow[2] * z);
    }
}

void TY_KERNEL(ty_ambience_read)(const ty_ambience *ambience, const ty_nodes *nodes,
                                 unsigned wanted, ty_vec3 direction, ty_ambient *found)
{
    *found = (ty_ambient){0};
    if (ambience->air)
        read_air(ambience->air, nodes, direction, found);
    else
        read_grids(ambience, nodes, wanted, direction, found);
}

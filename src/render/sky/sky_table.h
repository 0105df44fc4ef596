/* A quantity of a planet's air under one sun: a function of the height, the sun's zenith angle, and
 * the direction of view. Directions are by elevation, and by azimuth from the sun. */
#ifndef TY_RENDER_SKY_SKY_TABLE_H
#define TY_RENDER_SKY_SKY_TABLE_H

#include "base/pool.h"
#include "base/rgba_pair.h"
#include "render/volumes/air.h"

/* The nodes are evenly spaced in x / (|x| + bend), so they are closest about x = 0. */
typedef struct ty_sky_axis {
    int count;
    float bend, first, per_node;
} ty_sky_axis;

/* Its first node is at `low`, and its last at `high`. */
ty_sky_axis ty_sky_axis_over(ty_range range, float bend, int count);

/* The x at a node, or between nodes. */
float ty_sky_axis_value(const ty_sky_axis *axis, float node);

/* The fractional node of an x, which stays short of the last. */
static inline float ty_sky_axis_node(const ty_sky_axis *axis, float x)
{
    float node = (x / (fabsf(x) + axis->bend) - axis->first) * axis->per_node;
    return (float)ty_clamp(node, 0, axis->count - 1.0001);
}

/* ty_sky_axis_node() in each lane. */
TY_INLINE ty_float8 ty_sky_axis_nodes(const ty_sky_axis *axis, ty_float8 x)
{
    return ty_float8_clamp((x / (ty_float8_abs(x) + axis->bend) - axis->first) * axis->per_node, 0,
                           (float)axis->count - 1.0001f);
}

/* Levels are the boundaries of the layers, from the ground up. Along the other axes, x is: the
 * sun's zenith cosine less `dusk`; the tangent of half the elevation; the sine of half the azimuth.
 */
typedef struct ty_sky_layout {
    ty_air_layers layers;
    float dusk;
    ty_sky_axis suns, elevations, azimuths;
} ty_sky_layout;

static inline size_t ty_sky_directions(const ty_sky_layout *layout)
{
    return (size_t)layout->elevations.count * (size_t)layout->azimuths.count;
}

/* The pairs of a level and a sun. */
static inline size_t ty_sky_sites(const ty_sky_layout *layout)
{
    return (size_t)(layout->layers.count + 1) * (size_t)layout->suns.count;
}

/* Values are by level, sun, elevation and azimuth. Light falls steeply through twilight, so each
 * site's values are stored over a scale, of which the fourth root is interpolated. */
typedef struct ty_sky_table {
    ty_sky_layout layout;
    ty_rgba *values, *roots;
} ty_sky_table;

ty_sky_table ty_sky_table_create(ty_arena *arena, ty_pool *pool, const ty_sky_layout *layout);

/* Stores all the directions of one site. */
void ty_sky_table_store(const ty_sky_table *table, size_t site, const ty_rgba *values);

/* It has twice as many directions along each axis. */
ty_sky_table ty_sky_table_create_finer(ty_arena *arena, ty_pool *pool, const ty_sky_layout *layout);

/* Fills a site of such a table, on cubic curves through the values of the coarser one. */
void ty_sky_table_refine(const ty_sky_table *fine, const ty_sky_table *table, size_t site);

/* Fractional nodes. */
typedef struct ty_sky_place {
    float level, sun, elevation, azimuth;
} ty_sky_place;

static inline float ty_sky_level(const ty_sky_layout *layout, double radius)
{
    int number = ty_air_layer_at(&layout->layers, radius);
    const ty_air_layer *layer = &layout->layers.items[number];
    double part = (radius - layer->bottom) / (layer->top - layer->bottom);
    return (float)(number + ty_clamp(part, 0, 0.9999));
}

/* For a zenith cosine. */
static inline float ty_sky_elevation(const ty_sky_layout *layout, float mu)
{
    return ty_sky_axis_node(&layout->elevations, mu / (1 + sqrtf((float)ty_max(1 - mu * mu, 0))));
}

/* Blends two colours that follow each other with the two that are `stride` farther on. */
TY_INLINE ty_float8 ty_sky_blend(const ty_rgba *at, size_t stride, float part)
{
    ty_float8 first = ty_rgba_pair_load(at);
    return first + (ty_rgba_pair_load(at + stride) - first) * part;
}

/* Interpolates from a site and a direction, by a part of the way to the next along each axis. */
TY_INLINE ty_rgba ty_sky_table_at(const ty_sky_table *table, size_t site, size_t direction,
                                  ty_sky_place parts)
{
    const ty_sky_layout *layout = &table->layout;
    float up = parts.level, later = parts.sun, down = parts.elevation, across = parts.azimuth;
    size_t suns = (size_t)layout->suns.count, row = (size_t)layout->azimuths.count,
           directions = ty_sky_directions(layout);

    const ty_rgba *first = table->values + site * directions + direction;
    ty_float8 levels[2];
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++, first += suns * directions) {
        ty_float8 earlier = ty_sky_blend(first, row, down);
        levels[i] = earlier + (ty_sky_blend(first + directions, row, down) - earlier) * later;
    }
    ty_rgba root = ty_rgba_pair_lerp(ty_sky_blend(table->roots + site, suns, up), later);
    return ty_rgba_pair_lerp(levels[0] + (levels[1] - levels[0]) * up, across) * (root * root) *
           (root * root);
}

#endif

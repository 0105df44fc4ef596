/* A quantity of a planet's air under one sun: a function of the height, the sun's zenith angle, and
 * the direction of view. Directions are by elevation, and by azimuth from the sun. */
#ifndef TY_RENDER_SKY_SKY_TABLE_H
#define TY_RENDER_SKY_SKY_TABLE_H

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

ty_sky_table ty_sky_table_create(ty_arena *arena, const ty_sky_layout *layout);

/* Stores all the directions of one site. */
void ty_sky_table_store(const ty_sky_table *table, size_t site, const ty_rgba *values);

/* A copy with twice as many directions along each axis, on cubic curves through these. */
ty_sky_table ty_sky_table_refined(ty_arena *arena, const ty_sky_table *table);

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

/* Sets the place's sun and azimuth from the sun's direction: its part that is upwards, and its
 * level part along the view. */
static inline void ty_sky_place_sun(const ty_sky_layout *layout, ty_sky_place *place, float up,
                                    float ahead)
{
    float cosine = ahead / sqrtf((float)ty_max(1 - up * up, 1e-12));
    place->sun = ty_sky_axis_node(&layout->suns, up - layout->dusk);
    place->azimuth = ty_sky_axis_node(&layout->azimuths, sqrtf((float)ty_max(1 - cosine, 0) / 2));
}

static inline ty_rgba ty_sky_bilinear(const ty_rgba *at, size_t stride, float down, float across)
{
    return ty_rgba_lerp(ty_rgba_lerp(at[0], at[1], across),
                        ty_rgba_lerp(at[stride], at[stride + 1], across), down);
}

static inline ty_rgba ty_sky_table_at(const ty_sky_table *table, ty_sky_place place)
{
    const ty_sky_layout *layout = &table->layout;
    size_t level = (size_t)(int)place.level, sun = (size_t)(int)place.sun;
    size_t elevation = (size_t)(int)place.elevation, azimuth = (size_t)(int)place.azimuth;
    float up = place.level - (float)(int)level, later = place.sun - (float)(int)sun;
    float down = place.elevation - (float)(int)elevation,
          across = place.azimuth - (float)(int)azimuth;
    size_t suns = (size_t)layout->suns.count, row = (size_t)layout->azimuths.count;
    size_t site = level * suns + sun, directions = ty_sky_directions(layout);
    const ty_rgba *first = table->values + site * directions + elevation * row + azimuth;
    ty_rgba corners[4];
    for (size_t i = 0; i < 4; i++)
        corners[i] =
            ty_sky_bilinear(first + (i / 2 * suns + i % 2) * directions, row, down, across);
    ty_rgba root = ty_sky_bilinear(table->roots + site, suns, up, later);
    return ty_sky_bilinear(corners, 2, up, later) * (root * root) * (root * root);
}

#endif

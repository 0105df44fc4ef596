/* A planet's air, as concentric layers within which nothing varies. */
#ifndef TY_RENDER_VOLUMES_AIR_H
#define TY_RENDER_VOLUMES_AIR_H

#include "base/pool.h"
#include "medium/atmosphere.h"
#include "render/volumes/walk_medium.h"

typedef struct ty_air_layer {
    double bottom, top;     /* Radii. The lowest layer goes on down to the centre. */
    float base, per_height; /* The bottom's height over the ground, and one over the thickness. */
    const ty_constituent *shells;
    ty_rgba sigma_t;
    float rate; /* Of tentative collisions. */
} ty_air_layer;

typedef struct ty_air_layers {
    ty_vec3 centre;
    ty_range radii; /* From the ground to the top. */
    size_t shell_count;
    const ty_air_layer *items;
    int count;
} ty_air_layers;

typedef TY_LIST(const ty_walk_medium *) ty_walk_media;

/* The layers are thinnest where the air changes fastest. */
ty_air_layers ty_air_layers_make(ty_arena *arena, const ty_atmosphere *atmosphere,
                                 ty_walk_media shells, int count);

/* The layer that holds a radius, or is nearest to it. */
static inline int ty_air_layer_at(const ty_air_layers *layers, double radius)
{
    int low = 0;
    for (int span = layers->count; span > 1; span -= span / 2)
        low += layers->items[low + span / 2].bottom <= radius ? span / 2 : 0;
    return low;
}

/* A ray on its way through the layers. */
typedef struct ty_air_ray {
    double closest; /* The distance at which it is nearest to the centre. */
    double miss;    /* The square of its radius there. */
    int layer;      /* Their count, once it has left them. */
    bool descends;  /* It leaves this layer through the bottom. */
    double until;
} ty_air_ray;

/* The part of a ray, from 0 on, that is within a sphere; low > high if there is none. */
static inline ty_range ty_ball_clip(ty_vec3 centre, double radius, const ty_ray *ray)
{
    ty_vec3 offset = ty_sub(centre, ray->origin);
    double closest = ty_dot(offset, ray->direction);
    ty_vec3 aside = ty_step(offset, ray->direction, -closest);
    double square = radius * radius - ty_dot(aside, aside);
    if (!(square > 0))
        return (ty_range){INFINITY, -INFINITY};
    return (ty_range){ty_max(closest - sqrt(square), 0), closest + sqrt(square)};
}

/* The ray must be within the air at t. */
ty_air_ray ty_air_ray_start(const ty_air_layers *layers, const ty_ray *ray, double t);

/* Moves on to the layer that begins at `until`. */
void ty_air_ray_next(const ty_air_layers *layers, ty_air_ray *ray);

enum { TY_AIR_ROWS = 48, TY_AIR_COLUMNS = 64 };

typedef struct ty_air {
    ty_air_layers layers;
    const ty_rgba *depths; /* The optical depth to space, by height and by angle to the horizon. */
    float most_rate;       /* Of any layer. */
    float zenith_depth;    /* The sum of the layers' rates from the ground straight up. */
} ty_air;

const ty_air *ty_air_make(ty_arena *arena, ty_pool *pool, const ty_atmosphere *atmosphere,
                          ty_walk_media shells);

/* The cosine of the horizon's zenith angle, at a radius. */
static inline double ty_air_horizon(const ty_air *air, double radius)
{
    double ratio = air->layers.radii.low / radius;
    return -sqrt(ty_max(1 - ratio * ratio, 0));
}

/* The depths' rows are even in the square root of the height. */
TY_INLINE ty_float8 ty_air_rows(const ty_air *air, ty_float8 height)
{
    ty_float8 part = height * (float)(1 / ty_range_width(air->layers.radii));
    return ty_float8_sqrt(ty_float8_clamp(part, 0, 0.99999f)) * (TY_AIR_ROWS - 1);
}

static inline float ty_air_row(const ty_air *air, double radius)
{
    return ty_air_rows(air, ty_float8_all((float)(radius - air->layers.radii.low)))[0];
}

/* Their columns are even in the square root of the zenith cosine above the horizon's. */
TY_INLINE ty_float8 ty_air_columns(ty_float8 mu, ty_float8 horizon)
{
    return ty_float8_sqrt(ty_float8_clamp((mu - horizon) / (1 - horizon), 0, 0.99999f)) *
           (TY_AIR_COLUMNS - 1);
}

/* Interpolates in the depths. */
static inline ty_rgba ty_air_depth_at(const ty_air *air, float row, float column)
{
    const ty_rgba *at = air->depths + (int)row * TY_AIR_COLUMNS + (int)column;
    float across = column - (float)(int)column;
    return ty_rgba_lerp(ty_rgba_lerp(at[0], at[1], across),
                        ty_rgba_lerp(at[TY_AIR_COLUMNS], at[TY_AIR_COLUMNS + 1], across),
                        row - (float)(int)row);
}

/* From a radius within the air to space, at the zenith cosine `mu`. A ray below the horizon counts
 * as grazing it. */
ty_rgba ty_air_depth_to_space(const ty_air *air, double radius, double mu);

/* The optical depth along a part of a ray that lies within the air. */
ty_rgba ty_air_depth_along(const ty_air_layers *layers, const ty_ray *ray, ty_range along);

#endif

/* All of a scene's media, in the forms that random walks cross quickly. */
#ifndef TY_RENDER_WALK_VOLUMES_H
#define TY_RENDER_WALK_VOLUMES_H

#include "medium/media.h"
#include "render/scene/render_scene.h"
#include "render/walk/air.h"
#include "render/walk/voxel_grid.h"

typedef enum ty_volume_kind {
    TY_VOLUME_UNIFORM, /* A constant medium in its container. */
    TY_VOLUME_VOXELS,  /* Any other medium, baked. */
    TY_VOLUME_AIR      /* All the shells of an atmosphere. */
} ty_volume_kind;

typedef struct ty_volume {
    ty_volume_kind kind;
    const ty_container *container; /* For air, that of its first shell. */
    const ty_walk_medium *medium;  /* NULL for air. */
    const ty_voxel_grid *grid;
    const ty_air *air;
    const ty_atmosphere *atmosphere;
    ty_walk_media shells;

    const struct ty_glow *glow;           /* NULL if it emits nothing. */
    const struct ty_obstacles *obstacles; /* For sphere_step.h; NULL if it takes no such steps. */

    /* For voxel_cursor.h. Where the density is above the least, the air is too thin to turn a walk,
     * and only absorbs. */
    bool allows_cursor;
    float least_cursor_density;
    ty_rgba air_absorption;
    const ty_light *cached_lights[TY_CACHED_LIGHTS]; /* Distant ones; NULL for none. */
} ty_volume;

/* A medium that glows, as seen from afar. */
typedef struct ty_glow {
    ty_vec3 centre;
    double radius;
    double intensity; /* Grey, and with nothing absorbed. */
    const ty_walk_medium *medium;
} ty_glow;

/* The directions in which a glow lies. */
typedef struct ty_glow_cone {
    ty_vec3 axis;
    double width; /* 1 - cos of its half angle. */
} ty_glow_cone;

/* From within the glow, that is all of them. */
static inline ty_glow_cone ty_glow_cone_from(const ty_glow *glow, ty_vec3 point)
{
    ty_vec3 offset = ty_sub(glow->centre, point);
    double sine_squared = glow->radius * glow->radius / ty_dot(offset, offset);
    if (!(sine_squared < 1))
        return (ty_glow_cone){ty_vec(0, 1, 0), 2};
    return (ty_glow_cone){ty_unit(offset),
                          ty_max(sine_squared / (1 + sqrt(1 - sine_squared)), 1e-10)};
}

/* It is immutable, and shared by all threads. */
typedef struct ty_volumes {
    const ty_render_scene *scene;
    const ty_media *media;
    TY_LIST(ty_volume) list;
    const ty_volume **by_medium;      /* By the media's numbers; NULL for one that holds nothing. */
    const ty_walk_medium *walk_media; /* By the same numbers. */
    ty_bvh bvh;
    size_t voxels;
    TY_LIST(ty_glow) glows;
    const ty_phase_sampler *sharpest; /* Of the media that scatter more than once; or NULL. */
} ty_volumes;

const ty_volumes *ty_volumes_bake(ty_arena *arena, const ty_render_scene *scene,
                                  const ty_media *media, ty_pool *pool);

#endif

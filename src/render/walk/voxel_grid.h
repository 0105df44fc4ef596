/* A density baked into nested boxes of voxels, which are finest where the picture shows it largest.
 * Walks cross them exactly, with no null collisions, so a small change in the density moves a walk
 * only a little. */
#ifndef TY_RENDER_WALK_VOXEL_GRID_H
#define TY_RENDER_WALK_VOXEL_GRID_H

#include "base/rgba.h"
#include "medium/medium.h"

/* The space in which the boxes stand. If it is curved, y is the height above a sphere, so that the
 * boxes follow a layer about a planet. */
typedef struct ty_voxel_frame {
    bool curved;
    ty_vec3 centre, axes[3]; /* Only if it is curved. */
    double radius;
} ty_voxel_frame;

static inline ty_vec3 ty_voxel_frame_point(const ty_voxel_frame *frame, ty_vec3 point)
{
    if (!frame->curved)
        return point;
    ty_vec3 offset = ty_sub(point, frame->centre);
    return ty_vec(ty_dot(offset, frame->axes[0]), ty_length(offset) - frame->radius,
                  ty_dot(offset, frame->axes[2]));
}

/* The tangent to a ray of the world, at its origin. */
static inline ty_ray ty_voxel_frame_ray(const ty_voxel_frame *frame, const ty_ray *ray)
{
    if (!frame->curved)
        return *ray;
    ty_vec3 place = ty_voxel_frame_point(frame, ray->origin);
    double rise =
        ty_dot(ty_sub(ray->origin, frame->centre), ray->direction) / (place.y + frame->radius);
    return (ty_ray){place, ty_vec(ty_dot(ray->direction, frame->axes[0]), rise,
                                  ty_dot(ray->direction, frame->axes[2]))};
}

/* The point of the world at a place in the frame. */
ty_vec3 ty_voxel_frame_world(const ty_voxel_frame *frame, ty_vec3 place);

enum { TY_CACHED_LIGHTS = 2 };

/* Voxels are stored with y varying fastest, then x, then z. */
typedef struct ty_voxel_level {
    ty_box box;
    int size[3]; /* Each is even. */
    ty_vec3 cell, per_cell;
    double straight; /* A ray is as good as straight in the frame over this length. */

    /* The density's greatest channel. A value of -n is empty, as is all within n voxels of it. */
    float *values;
    ty_rgb *tints; /* Each channel's part of that; NULL if the density is grey. */

    /* For voxel_cursor.h. The first is NULL if no voxel is. */
    bool *obstructed;
    _Atomic uint64_t *light_caches[TY_CACHED_LIGHTS];
} ty_voxel_level;

static inline size_t ty_voxel_count(const int size[3])
{
    return (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
}

static inline size_t ty_voxel_index(const int size[3], int x, int y, int z)
{
    return ((size_t)z * (size_t)size[0] + (size_t)x) * (size_t)size[1] + (size_t)y;
}

typedef struct ty_voxel_grid {
    const ty_medium *medium;
    ty_voxel_frame frame;
    ty_box extent; /* The last level's box, which holds all of the density. */

    /* The finest first. Each box holds those before it. */
    TY_LIST(ty_voxel_level) levels;
} ty_voxel_grid;

/* The finest level that holds a place in the frame, or else the last. */
static inline const ty_voxel_level *ty_voxel_level_at(const ty_voxel_grid *grid, ty_vec3 place)
{
    const ty_voxel_level *level = grid->levels.items, *last = level + grid->levels.count - 1;
    while (level < last && !(place.x > level->box.low.x && place.x < level->box.high.x &&
                             place.z > level->box.low.z && place.z < level->box.high.z &&
                             place.y >= level->box.low.y && place.y <= level->box.high.y))
        level++;
    return level;
}

#endif

/* A density baked into nested boxes of voxels, which are finest where the picture shows it largest.
 */
#ifndef TY_RENDER_VOLUMES_VOXEL_GRID_H
#define TY_RENDER_VOLUMES_VOXEL_GRID_H

#include <string.h>

#include "base/rgba.h"
#include "medium/medium.h"

/* The space in which the boxes stand. If it is curved, y is the height above a sphere, so that the
 * boxes follow a layer about a planet. Its origin is near the eye, so that floats can hold its
 * places. */
typedef struct ty_voxel_frame {
    bool curved;
    ty_vec3 centre; /* Of the sphere; or else the origin. */
    /* Only if it is curved. `ground` is the y below which all is opaque, and may be that of the
     * centre. */
    ty_vec3 axes[3];
    double radius, ground;
} ty_voxel_frame;

static inline ty_vec3 ty_voxel_frame_point(const ty_voxel_frame *frame, ty_vec3 point)
{
    ty_vec3 offset = ty_sub(point, frame->centre);
    if (!frame->curved)
        return offset;
    return ty_vec(ty_dot(offset, frame->axes[0]), ty_length(offset) - frame->radius,
                  ty_dot(offset, frame->axes[2]));
}

/* The tangent to a ray of the world, at its origin. */
static inline ty_ray ty_voxel_frame_ray(const ty_voxel_frame *frame, const ty_ray *ray)
{
    ty_vec3 place = ty_voxel_frame_point(frame, ray->origin);
    if (!frame->curved)
        return (ty_ray){place, ray->direction};
    double rise =
        ty_dot(ty_sub(ray->origin, frame->centre), ray->direction) / (place.y + frame->radius);
    return (ty_ray){place, ty_vec(ty_dot(ray->direction, frame->axes[0]), rise,
                                  ty_dot(ray->direction, frame->axes[2]))};
}

/* The point of the world at a place in the frame. */
ty_vec3 ty_voxel_frame_world(const ty_voxel_frame *frame, ty_vec3 place);

/* Eight directions of the world, along the frame's axes. */
TY_INLINE ty_vec8 ty_voxel_frame_turn(const ty_voxel_frame *frame, ty_vec8 vectors)
{
    if (!frame->curved)
        return vectors;
    return (ty_vec8){{ty_vec8_dot(vectors, ty_vec8_vector(frame->axes[0])),
                      ty_vec8_dot(vectors, ty_vec8_vector(frame->axes[1])),
                      ty_vec8_dot(vectors, ty_vec8_vector(frame->axes[2]))}};
}

/* Eight points of the world, along those axes from the frame's origin. They are not yet bent. */
TY_INLINE ty_vec8 ty_voxel_frame_offsets(const ty_voxel_frame *frame, const ty_nodes *points)
{
    return ty_voxel_frame_turn(
        frame, ty_nodes_from(points, ty_step(frame->centre, frame->axes[1], frame->radius)));
}

/* For a curved frame: the square of their distance from its centre, less that of its radius. */
TY_INLINE ty_float8 ty_voxel_frame_excess(const ty_voxel_frame *frame, ty_vec8 offsets)
{
    return ty_vec8_dot(offsets, offsets) + offsets.at[1] * (float)(2 * frame->radius);
}

/* Their places in the frame. */
TY_INLINE ty_vec8 ty_voxel_frame_bend(const ty_voxel_frame *frame, ty_vec8 offsets)
{
    if (frame->curved) {
        float radius = (float)frame->radius;
        ty_float8 excess = ty_voxel_frame_excess(frame, offsets);
        offsets.at[1] = excess / (ty_float8_sqrt(excess + radius * radius) + radius);
    }
    return offsets;
}

/* The tangents in the frame to rays from those offsets, whose directions are along its axes. */
TY_INLINE ty_vec8 ty_voxel_frame_tangent(const ty_voxel_frame *frame, ty_vec8 offsets,
                                         ty_vec8 directions)
{
    float radius = (float)frame->radius;
    if (frame->curved)
        directions.at[1] = (ty_vec8_dot(offsets, directions) + directions.at[1] * radius) /
                           ty_float8_sqrt(ty_voxel_frame_excess(frame, offsets) + radius * radius);
    return directions;
}

TY_INLINE ty_int32x8 ty_box_holds(const ty_box *box, ty_vec8 places)
{
    ty_vec8 past_low = ty_vec8_sub(places, ty_vec8_vector(box->low)),
            to_high = ty_vec8_sub(ty_vec8_vector(box->high), places);
    return ty_float8_min(ty_vec8_least(past_low), ty_vec8_least(to_high)) >= 0;
}

/* The upper half of a float. A value of -n is empty, as is all within n voxels of it. */
typedef uint16_t ty_voxel;

static inline ty_voxel ty_voxel_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (ty_voxel)((bits + 0x8000) >> 16);
}

static inline float ty_voxel_value(ty_voxel voxel)
{
    uint32_t bits = (uint32_t)voxel << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Eight loads are faster than a processor's own gather. */
TY_INLINE ty_float8 ty_voxels_gather(const ty_voxel *voxels, ty_int32x8 at)
{
    typedef uint16_t halves __attribute__((vector_size(16)));
    halves found = {voxels[at[0]], voxels[at[1]], voxels[at[2]], voxels[at[3]],
                    voxels[at[4]], voxels[at[5]], voxels[at[6]], voxels[at[7]]};
    return (ty_float8)(__builtin_convertvector(found, ty_int32x8) << 16);
}

/* Voxels are stored in cubic bricks, so that a ray in any direction reads few cache lines. Among
 * the bricks, and within each, y varies fastest, then x, then z. */
enum { TY_VOXEL_BRICK = 4, TY_BRICK_VOXELS = TY_VOXEL_BRICK * TY_VOXEL_BRICK * TY_VOXEL_BRICK };
typedef struct ty_voxel_level {
    ty_box box;
    int size[3];   /* Each is even. */
    int bricks[3]; /* The last along an axis may be half used. */
    ty_vec3 cell, per_cell;
    float width;    /* The size that its voxels were meant to have. */
    float straight; /* A ray is as good as straight in the frame over this length. */
    size_t first;   /* The index of its first voxel in the grid. */
} ty_voxel_level;

static inline size_t ty_voxel_count(const int size[3])
{
    return (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
}

/* In a plain array of that order. */
static inline size_t ty_voxel_index(const int size[3], int x, int y, int z)
{
    return ((size_t)z * (size_t)size[0] + (size_t)x) * (size_t)size[1] + (size_t)y;
}

/* A voxel's index in the grid is that of its column plus that of its y. */
static inline size_t ty_voxel_column(const ty_voxel_level *level, int x, int z)
{
    size_t across = (size_t)x, deep = (size_t)z;
    size_t brick = ty_voxel_index(level->bricks, (int)(across / TY_VOXEL_BRICK), 0,
                                  (int)(deep / TY_VOXEL_BRICK));
    return level->first + brick * TY_BRICK_VOXELS +
           (deep % TY_VOXEL_BRICK * TY_VOXEL_BRICK + across % TY_VOXEL_BRICK) * TY_VOXEL_BRICK;
}

static inline size_t ty_voxel_in_column(int y)
{
    return (size_t)y / TY_VOXEL_BRICK * TY_BRICK_VOXELS + (size_t)y % TY_VOXEL_BRICK;
}

typedef struct ty_voxel_grid {
    const ty_medium *medium;
    ty_voxel_frame frame;
    ty_box extent;     /* The last level's box, which holds all of the density. */
    double pixels;     /* About a voxel's width in pixels, where the levels follow the distance. */
    float whole_width; /* That of the first level which has this box. */

    /* Walks may read it coarsely. That holds only for noise, in which the errors of coarse voxels
     * cancel, and only if it gives no light of its own. */
    bool may_coarsen;

    /* The finest first. Each box holds those before it. */
    TY_LIST(ty_voxel_level) levels;
    /* The density's greatest channel in all levels. If it is not grey, its three channels follow.
     * The first of those is above 0 wherever any is. */
    ty_voxel *voxels;
    size_t count; /* In one channel. */
} ty_voxel_grid;

/* How many times `count` voxels it holds. */
static inline size_t ty_voxel_arrays(const ty_voxel_grid *grid)
{
    return grid->medium->channels > 1 ? 4 : 1;
}

static inline float ty_voxel_at(const ty_voxel_grid *grid, const ty_voxel_level *level, int x,
                                int y, int z)
{
    return ty_voxel_value(grid->voxels[ty_voxel_column(level, x, z) + ty_voxel_in_column(y)]);
}

static inline const ty_voxel *ty_voxel_channel(const ty_voxel_grid *grid, int channel)
{
    return grid->voxels + (grid->medium->channels > 1 ? (size_t)(channel + 1) * grid->count : 0);
}

#endif

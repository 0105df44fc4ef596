/* Steps along a straight line through one level's voxels (Amanatides and Woo 1987). Vectors hold x,
 * y and z in voxels, and lengths are those of the world. */
#ifndef TY_RENDER_WALK_VOXEL_STEPS_H
#define TY_RENDER_WALK_VOXEL_STEPS_H

#include "render/walk/voxel_grid.h"

typedef int32_t ty_int32x4 __attribute__((vector_size(16)));

typedef struct ty_voxel_steps {
    ty_rgba origin, direction, inverse;
    ty_int32x4 strides;
    ty_rgba next; /* The length at which it next crosses a face across each axis. */
    float leaves; /* The least of those. */
    int index, last_index;
} ty_voxel_steps;

static inline ty_rgba ty_floats_of(ty_vec3 vector)
{
    return (ty_rgba){(float)vector.x, (float)vector.y, (float)vector.z, 0};
}

static inline float ty_least_of_three(ty_rgba lanes)
{
    float least = lanes[0] < lanes[1] ? lanes[0] : lanes[1];
    return least < lanes[2] ? least : lanes[2];
}

/* Finds the voxel at a length along the line, or else the nearest. */
TY_INLINE void ty_voxel_steps_enter(ty_voxel_steps *own, const ty_voxel_level *level, float length)
{
    const int *size = level->size;
    ty_int32x4 last = {size[0] - 1, size[1] - 1, size[2] - 1, 0};
    ty_int32x4 cell = __builtin_convertvector(own->origin + own->direction * length, ty_int32x4);
    cell &= cell > 0;
    cell += (last - cell) & (cell > last);
    ty_rgba face = __builtin_convertvector(cell - (own->inverse > 0), ty_rgba);
    own->next = (face - own->origin) * own->inverse;
    own->index = (cell[2] * size[0] + cell[0]) * size[1] + cell[1];
    float leaves = ty_least_of_three(own->next);
    own->leaves = leaves > length ? leaves : length;
}

TY_INLINE ty_voxel_steps ty_voxel_steps_start(const ty_voxel_level *level, ty_rgba origin,
                                              ty_rgba direction)
{
    const float tiny = 1e-30f; /* It keeps the inverse finite along an axis. */
    ty_voxel_steps own;
    own.origin = origin;
    own.direction = direction + tiny;
    own.inverse = 1 / own.direction;
    ty_int32x4 strides = {level->size[1], 1, level->size[0] * level->size[1]},
               backwards = own.inverse < 0;
    own.strides = (strides ^ backwards) - backwards;
    own.last_index = strides[2] * level->size[2] - 1;
    ty_voxel_steps_enter(&own, level, 0);
    return own;
}

/* The length at which the line leaves the level's box. */
TY_INLINE float ty_voxel_steps_exit(const ty_voxel_steps *own, const ty_voxel_level *level)
{
    ty_rgba size = {(float)level->size[0], (float)level->size[1], (float)level->size[2]};
    ty_rgba far = (ty_rgba)((ty_int32x4)size & (own->inverse > 0));
    return ty_least_of_three((far - own->origin) * own->inverse);
}

/* Crosses the nearest face. Rounding may cross one too many at the side of the box, so the index is
 * kept within the level. */
TY_INLINE void ty_voxel_steps_next(ty_voxel_steps *own)
{
    ty_int32x4 crossed = own->next <= own->leaves, moves = own->strides & crossed;
    int index = own->index + moves[0] + moves[1] + moves[2];
    own->index = (unsigned)index <= (unsigned)own->last_index ? index : own->index;
    own->next += (ty_rgba)((ty_int32x4)ty_rgba_abs(own->inverse) & crossed);
    own->leaves = ty_least_of_three(own->next);
}

/* A leap over fewer voxels than this takes longer than stepping through them. */
#define TY_SHORTEST_LEAP 2.f

#endif

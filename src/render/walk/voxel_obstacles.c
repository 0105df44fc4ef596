#include "render/walk/voxel_obstacles.h"

#include <string.h>

#include "render/walk/flight.h"

/* Lines are cast along each axis through every other voxel. What they meet marks all the voxels
 * that are within this many of it. */
enum { REACH = 2 };

/* No line is followed through more surfaces than this; the rest of it is marked. */
enum { MOST_HITS = 64 };

typedef struct task {
    const ty_volumes *volumes;
    const ty_volume *volume;
    ty_voxel_level *level;
} task;

typedef struct marker {
    task own;
    ty_worker *worker;
    ty_flight flight;
    int axis;
} marker;

/* `at` is in voxels, and `length` along the marker's axis. */
static void mark(const marker *m, ty_vec3 at, double length)
{
    ty_voxel_level *level = m->own.level;
    if (!level->obstructed)
        level->obstructed = TY_NEW_ARRAY(&m->worker->persistent, bool, ty_voxel_count(level->size));
    int first[3], end[3];
    for (int i = 0; i < 3; i++) {
        first[i] = (int)ty_clamp(at.at[i] - REACH, 0, level->size[i] - 1);
        end[i] =
            (int)ty_clamp(ceil(at.at[i] + (i == m->axis ? length : 0) + REACH), 1, level->size[i]);
    }
    for (int z = first[2]; z < end[2]; z++)
        for (int x = first[0]; x < end[0]; x++)
            memset(level->obstructed + ty_voxel_index(level->size, x, first[1], z), true,
                   (size_t)(end[1] - first[1]));
}

static ty_vec3 moved(ty_vec3 at, int axis, double length)
{
    at.at[axis] += length;
    return at;
}

static ty_vec3 world_of(const marker *m, ty_vec3 at)
{
    const ty_voxel_level *level = m->own.level;
    return ty_voxel_frame_world(&m->own.volume->grid->frame,
                                ty_add(level->box.low, ty_mul(at, level->cell)));
}

/* The piece must be as good as straight in the world. */
static void cast_piece(marker *m, ty_vec3 at, double voxels)
{
    ty_vec3 start = world_of(m, at), run = ty_sub(world_of(m, moved(at, m->axis, voxels)), start);
    double length = ty_length(run), scale = voxels / length;
    ty_cast cast = {
        {start, ty_unit(run)}, {0, length}, TY_OBJECT_NO_RADIOSITY | TY_OBJECT_LOOKS_LIKE};
    ty_hit hit;
    for (int i = 1; i <= MOST_HITS &&
                    ty_solid_nearest(m->own.volumes->scene->world, &m->flight.probe, &cast, &hit);
         i++) {
        mark(m, moved(at, m->axis, hit.distance * scale),
             i < MOST_HITS ? 0 : (length - hit.distance) * scale);
        cast.along.low = hit.distance;
    }
    if (m->axis != 1)
        return;
    m->flight.ray = cast.ray;
    ty_flight_begin(&m->flight, length, cast.hidden);
    for (const ty_passage *own = m->flight.passages.items; own < TY_END(m->flight.passages); own++)
        if (own->volume != m->own.volume && own->volume->kind != TY_VOLUME_AIR)
            mark(m, moved(at, m->axis, own->along.low * scale), ty_range_width(own->along) * scale);
}

static void mark_level(void *context, size_t number, ty_worker *worker)
{
    task own = ((const task *)context)[number];
    marker m = {own, worker, .flight = ty_flight_create(&worker->scratch, own.volumes)};
    const int *size = own.level->size;
    for (; m.axis < 3; m.axis++) {
        int across = (m.axis + 1) % 3, down = (m.axis + 2) % 3;
        double straight = 2 * own.level->straight * own.level->per_cell.at[m.axis];
        int piece = (int)ty_clamp(m.axis == 1 ? INFINITY : straight, 1, size[m.axis]);
        for (int i = 1; i < size[across]; i += 2) {
            ty_check_cancel(&worker->errors);
            for (int j = 1; j < size[down]; j += 2)
                for (int k = 0; k < size[m.axis]; k += piece)
                    cast_piece(&m,
                               moved(moved(moved(ty_vec(0, 0, 0), across, i), down, j), m.axis, k),
                               ty_min(piece, size[m.axis] - k));
        }
    }
}

void ty_voxel_obstacles_mark(const ty_volumes *volumes, ty_pool *pool)
{
    ty_arena *arena = &pool->workers->persistent;
    TY_LIST(task) tasks = {0};
    for (const ty_volume *own = volumes->list.items; own < TY_END(volumes->list); own++)
        for (size_t i = 0; own->allows_cursor && i < own->grid->levels.count; i++)
            TY_PUSH(arena, tasks) = (task){volumes, own, &own->grid->levels.items[i]};
    ty_pool_run(pool, tasks.count, mark_level, tasks.items);
}

#include "render/walk/voxel_bake.h"

/* The distance to the nearest density is counted in blocks of 2 by 2 by 2 voxels, up to this. */
enum { FARTHEST_BLOCK = 255 };

/* One plane of a level, at a z. */
typedef struct slice {
    const ty_voxel_grid *grid;
    ty_voxel_level *level;
    int z;
} slice;

typedef TY_LIST(slice) slices;

/* Room for one column of voxels. */
typedef struct column {
    double *x, *y, *z;
    double *faces; /* The distances along the column at which voxels begin. */
    float *channels[3];
    ty_probe probe;
} column;

/* The part of each voxel's height that is in the container multiplies its density. */
static void store_column(const slice *own, column *room, const ty_spans *spans, size_t first)
{
    const ty_voxel_level *level = own->level;
    const ty_medium *medium = own->grid->medium;
    for (int y = 0; y < level->size[1]; y++) {
        ty_range voxel = {room->faces[y], room->faces[y + 1]};
        double inside = 0;
        for (size_t i = 0; i < spans->count; i++)
            inside += ty_max(ty_range_width(ty_range_overlap(spans->items[i], voxel)), 0);
        ty_rgb density;
        for (int c = 0; c < 3; c++)
            density.at[c] = (float)ty_clamp(room->channels[c % medium->channels][y], 0, 1e20);
        float peak = ty_rgb_peak(density);
        if (!(inside > 0 && peak > medium->negligible))
            continue;
        level->values[first + (size_t)y] = peak * (float)(inside / ty_range_width(voxel));
        if (level->tints)
            level->tints[first + (size_t)y] = ty_rgb_scale(density, 1 / peak);
    }
}

/* A column is straight in the world, even in a curved frame. */
static void bake_column(const slice *own, column *room, int x)
{
    const ty_voxel_level *level = own->level;
    const ty_voxel_frame *frame = &own->grid->frame;
    int count = level->size[1];
    ty_vec3 foot = ty_add(level->box.low, ty_mul(level->cell, ty_vec(x + 0.5, 0, own->z + 0.5)));
    ty_ray line = {ty_voxel_frame_world(frame, foot),
                   frame->curved ? frame->axes[1] : ty_vec(0, 1, 0)};
    for (int y = 0; y < count; y++) {
        foot.y += level->cell.y;
        room->faces[y + 1] =
            ty_dot(ty_sub(ty_voxel_frame_world(frame, foot), line.origin), line.direction);
        ty_vec3 centre = ty_ray_at(&line, (room->faces[y] + room->faces[y + 1]) / 2);
        room->x[y] = centre.x, room->y[y] = centre.y, room->z[y] = centre.z;
    }
    const ty_medium *medium = own->grid->medium;
    const ty_spans *spans = ty_container_spans(medium->container, &room->probe, &line,
                                               (ty_range){0, room->faces[count]});
    if (spans->count == 0)
        return;
    ty_points points = ty_points_padded(room->x, room->y, room->z, (size_t)count);
    ty_field_batch(medium->field, &points, room->channels);
    store_column(own, room, spans, ty_voxel_index(level->size, x, 0, own->z));
}

static void bake_slice(void *context, size_t number, ty_worker *worker)
{
    const slice *own = &((const slice *)context)[number];
    ty_arena *scratch = &worker->scratch;
    size_t count = (size_t)own->level->size[1] + TY_BATCH_STEP;
    column room = {TY_NEW_ARRAY(scratch, double, count), TY_NEW_ARRAY(scratch, double, count),
                   TY_NEW_ARRAY(scratch, double, count), TY_NEW_ARRAY(scratch, double, count),
                   .probe.arena = scratch};
    for (int c = 0; c < 3; c++)
        room.channels[c] = TY_NEW_ARRAY(scratch, float, count);
    for (int x = 0; x < own->level->size[0]; x++) {
        ty_check_cancel(&worker->errors);
        bake_column(own, &room, x);
    }
}

/* One pass of the chessboard distance transform (Rosenfeld and Pfaltz 1966), forwards or backwards,
 * over blocks that have a border of one all round. */
static void spread_distances(uint8_t *blocks, const int size[3], int sign)
{
    ptrdiff_t before[13], count = (ptrdiff_t)ty_voxel_count(size);
    for (int i = 0; i < 13; i++)
        before[i] =
            sign * (((ptrdiff_t)(i / 9 - 1) * size[0] + i / 3 % 3 - 1) * size[1] + i % 3 - 1);
    ptrdiff_t border = -sign * before[0];
    for (ptrdiff_t k = border; k < count - border; k++) {
        uint8_t *own = blocks + (sign > 0 ? k : count - 1 - k);
        int least = *own - 1;
        for (int i = 0; i < 13 && *own > 0; i++)
            least = own[before[i]] < least ? own[before[i]] : least;
        *own = (uint8_t)(least + 1);
    }
}

static void mark_empty_space(void *context, size_t number, ty_worker *worker)
{
    const ty_voxel_level *level = ((ty_voxel_level *const *)context)[number];
    const int *size = level->size, padded[] = {size[0] / 2 + 2, size[1] / 2 + 2, size[2] / 2 + 2};
    uint8_t *blocks = TY_NEW_ARRAY(&worker->scratch, uint8_t, ty_voxel_count(padded));
    for (size_t i = 0; i < ty_voxel_count(padded); i++)
        blocks[i] = FARTHEST_BLOCK;
    for (int pass = 0; pass < 2; pass++) {
        float *value = level->values;
        for (int z = 0; z < size[2]; z++)
            for (int x = 0; x < size[0]; x++) {
                uint8_t *row = blocks + ty_voxel_index(padded, x / 2 + 1, 1, z / 2 + 1);
                for (int y = 0; y < size[1]; y++, value++) {
                    uint8_t *block = row + y / 2;
                    if (*value > 0)
                        *block = 0;
                    else if (pass == 1 && *block > 0)
                        *value = 2 - 2 * (float)*block;
                }
            }
        for (int sign = 1; sign >= -1 && pass == 0; sign -= 2)
            spread_distances(blocks, padded, sign);
    }
}

size_t ty_voxel_grids_bake(ty_arena *arena, ty_pool *pool, ty_voxel_grids grids)
{
    slices all = {0};
    TY_LIST(ty_voxel_level *) levels = {0};
    size_t voxels = 0;
    for (size_t i = 0; i < grids.count; i++) {
        ty_voxel_grid *grid = grids.items[i];
        for (ty_voxel_level *level = grid->levels.items; level < TY_END(grid->levels); level++) {
            size_t count = ty_voxel_count(level->size);
            level->values = TY_NEW_ARRAY(arena, float, count);
            level->tints = grid->medium->channels > 1 ? TY_NEW_ARRAY(arena, ty_rgb, count) : NULL;
            for (int z = 0; z < level->size[2]; z++)
                TY_PUSH(arena, all) = (slice){grid, level, z};
            TY_PUSH(arena, levels) = level;
            voxels += count;
        }
    }
    ty_pool_run(pool, all.count, bake_slice, all.items);
    ty_pool_run(pool, levels.count, mark_empty_space, levels.items);
    return voxels;
}

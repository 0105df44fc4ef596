#include "render/volumes/voxel_bake.h"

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

static size_t arrays_of(const ty_voxel_grid *grid)
{
    return grid->medium->channels > 1 ? 4 : 1;
}

/* The part of a voxel's height that is in the container. */
static float part_inside(const ty_spans *spans, ty_range voxel)
{
    if (spans->items->low <= voxel.low && spans->items->high >= voxel.high)
        return 1;
    double inside = 0;
    for (size_t i = 0; i < spans->count; i++)
        inside += ty_max(ty_range_width(ty_range_overlap(spans->items[i], voxel)), 0);
    return (float)(inside / ty_range_width(voxel));
}

static void store_column(const slice *own, column *room, const ty_spans *spans, ty_voxel *voxels)
{
    const float faintest = 1e-20f, densest = 1e20f;
    const ty_medium *medium = own->grid->medium;
    int channels = medium->channels;
    for (int y = 0; y < own->level->size[1]; y++) {
        float peak = room->channels[0][y];
        for (int c = 1; c < channels; c++)
            peak = ty_maxf(room->channels[c][y], peak);
        if (!(peak > medium->negligible))
            continue;
        float inside = part_inside(spans, (ty_range){room->faces[y], room->faces[y + 1]});
        ty_voxel *voxel = voxels + ty_voxel_in_column(y);
        *voxel = ty_voxel_of((float)ty_min(peak, densest) * inside);
        for (int c = 0; c < channels && channels > 1; c++)
            voxel[(size_t)(c + 1) * own->grid->count] = ty_voxel_of(
                (float)ty_clamp(room->channels[c][y], c == 0 ? faintest : 0, densest) * inside);
    }
}

/* Sets the faces and centres of a column, which is straight in the world even in a curved frame.
 * Returns the ray along it. */
static ty_ray place_column(const slice *own, column *room, int x)
{
    const ty_voxel_level *level = own->level;
    const ty_voxel_frame *frame = &own->grid->frame;
    ty_vec3 foot = ty_add(level->box.low, ty_mul(level->cell, ty_vec(x + 0.5, 0, own->z + 0.5)));
    ty_ray line = {ty_voxel_frame_world(frame, foot),
                   frame->curved ? frame->axes[1] : ty_vec(0, 1, 0)};
    double height = level->cell.y, radius = frame->radius + foot.y,
           aside = foot.x * foot.x + foot.z * foot.z;
    double start = sqrt(ty_max(radius * radius - aside, 0));
    for (int y = 1; y <= level->size[1]; y++) {
        double top = radius + y * height;
        room->faces[y] = frame->curved ? sqrt(ty_max(top * top - aside, 0)) - start : y * height;
        ty_vec3 centre = ty_ray_at(&line, (room->faces[y - 1] + room->faces[y]) / 2);
        room->x[y - 1] = centre.x, room->y[y - 1] = centre.y, room->z[y - 1] = centre.z;
    }
    return line;
}

static bool any_filled(const ty_medium *medium, const column *room, int count)
{
    bool filled = false;
    for (int c = 0; c < medium->channels; c++)
        for (int y = 0; y < count; y++)
            filled |= room->channels[c][y] > medium->negligible;
    return filled;
}

static void bake_column(const slice *own, column *room, int x)
{
    const ty_voxel_level *level = own->level;
    const ty_medium *medium = own->grid->medium;
    int count = level->size[1];
    ty_ray line = place_column(own, room, x);
    ty_points points = ty_points_padded(room->x, room->y, room->z, (size_t)count);
    ty_field_batch(medium->field, &points, room->channels);
    if (!any_filled(medium, room, count))
        return;
    const ty_spans *spans = ty_container_spans(medium->container, &room->probe, &line,
                                               (ty_range){0, room->faces[count]});
    if (spans->count > 0)
        store_column(own, room, spans, own->grid->voxels + ty_voxel_column(level, x, own->z));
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

/* Lowers each block to one more than its neighbour at an offset. */
static void reach_from(uint8_t *restrict blocks, const uint8_t *restrict neighbours, size_t count)
{
    TY_VECTORISE
    for (size_t i = 0; i < count; i++)
        blocks[i] = neighbours[i] < blocks[i] ? (uint8_t)(neighbours[i] + 1) : blocks[i];
}

/* One pass of the chessboard distance transform (Rosenfeld and Pfaltz 1966), forwards or backwards,
 * over blocks that have a border of one all round. */
static void spread_distances(uint8_t *blocks, const int size[3], int sign)
{
    ptrdiff_t row = size[1], plane = row * size[0];
    for (int k = 1; k < size[2] - 1; k++) {
        uint8_t *first = blocks + (sign > 0 ? k : size[2] - 1 - k) * plane;
        for (int i = 0; i < 9; i++)
            reach_from(first + row + 1, first - sign * plane + i / 3 * row + i % 3,
                       (size_t)(plane - 2 * row - 2));
        for (int j = 1; j < size[0] - 1; j++) {
            uint8_t *own =
                first + (sign > 0 ? j : size[0] - 1 - j) * row + (sign > 0 ? 1 : row - 2);
            int last = FARTHEST_BLOCK;
            for (int y = 1; y < row - 1; y++, own += sign) {
                const uint8_t *beside = own - sign * row;
                last = beside[-1] < last ? beside[-1] : last;
                last = beside[0] < last ? beside[0] : last;
                last = beside[1] < last ? beside[1] : last;
                last = *own = (uint8_t)(last < *own ? last + 1 : *own);
            }
        }
    }
}

static uint8_t *find_filled_blocks(ty_arena *scratch, const slice *own, const int padded[3])
{
    const int *size = own->level->size;
    uint8_t *blocks = TY_NEW_ARRAY(scratch, uint8_t, ty_voxel_count(padded));
    memset(blocks, FARTHEST_BLOCK, ty_voxel_count(padded));
    for (int z = 0; z < size[2]; z++)
        for (int x = 0; x < size[0]; x++) {
            uint8_t *row = blocks + ty_voxel_index(padded, x / 2 + 1, 1, z / 2 + 1);
            const ty_voxel *stack = own->grid->voxels + ty_voxel_column(own->level, x, z);
            for (int y = 0; y < size[1] / 2; y++) {
                const ty_voxel *voxel = stack + ty_voxel_in_column(2 * y);
                row[y] &= (uint8_t) - ((voxel[0] | voxel[1]) == 0);
            }
        }
    return blocks;
}

static void store_distances(const slice *own, ty_voxel *voxels, const uint8_t *blocks,
                            const int padded[3])
{
    const int *size = own->level->size;
    for (int z = 0; z < size[2]; z++)
        for (int x = 0; x < size[0]; x++) {
            const uint8_t *row = blocks + ty_voxel_index(padded, x / 2 + 1, 1, z / 2 + 1);
            ty_voxel *stack = voxels + ty_voxel_column(own->level, x, z);
            for (int y = 0; y < size[1] / 2; y++) {
                ty_voxel *voxel = stack + ty_voxel_in_column(2 * y);
                ty_voxel empty = row[y] > 1 ? ty_voxel_of((float)(2 - 2 * row[y])) : 0;
                voxel[0] |= empty, voxel[1] |= empty;
            }
        }
}

/* The slice stands for its whole level. */
static void mark_empty_space(void *context, size_t number, ty_worker *worker)
{
    const slice *own = &((const slice *)context)[number];
    const ty_voxel_grid *grid = own->grid;
    const int *size = own->level->size,
              padded[] = {size[0] / 2 + 2, size[1] / 2 + 2, size[2] / 2 + 2};
    uint8_t *blocks = find_filled_blocks(&worker->scratch, own, padded);
    spread_distances(blocks, padded, 1);
    spread_distances(blocks, padded, -1);
    for (size_t i = 0; i < arrays_of(grid); i++)
        store_distances(own, grid->voxels + i * grid->count, blocks, padded);
}

size_t ty_voxel_grids_bake(ty_arena *arena, ty_pool *pool, ty_voxel_grids grids,
                           ty_prepass *prepass)
{
    slices all = {0}, levels = {0};
    size_t voxels = 0;
    for (size_t i = 0; i < grids.count; i++) {
        ty_voxel_grid *grid = grids.items[i];
        for (ty_voxel_level *level = grid->levels.items; level < TY_END(grid->levels); level++) {
            level->first = grid->count;
            grid->count += ty_voxel_count(level->bricks) * TY_BRICK_VOXELS;
            voxels += ty_voxel_count(level->size);
            for (int z = 0; z < level->size[2]; z++)
                TY_PUSH(arena, all) = (slice){grid, level, z};
            TY_PUSH(arena, levels) = (slice){grid, level, 0};
        }
        grid->voxels = ty_pool_alloc(pool, arena, arrays_of(grid) * grid->count / TY_BRICK_VOXELS,
                                     sizeof(ty_voxel[TY_BRICK_VOXELS]));
    }
    if (!ty_prepass_is_loaded(prepass)) {
        ty_pool_run(pool, all.count, bake_slice, all.items);
        ty_pool_run(pool, levels.count, mark_empty_space, levels.items);
    }
    for (size_t i = 0; i < grids.count; i++)
        ty_prepass_exchange(prepass, grids.items[i]->voxels,
                            arrays_of(grids.items[i]) * grids.items[i]->count * sizeof(ty_voxel));
    return voxels;
}

#include "render/volumes/voxel_bake.h"

#include "render/volumes/voxel_distance.h"

/* A task bakes up to so many stacks of bricks, side by side along x. */
enum { MOST_STACKS = 8 };

/* The columns of those stacks, from (x, z) on. Their voxels lie together in memory. */
typedef struct patch {
    const ty_voxel_grid *grid;
    const ty_voxel_level *level;
    int x, z, stacks;
} patch;

typedef struct baker {
    ty_arena *arena;
    ty_pool *pool;
    ty_prepass *prepass;
    ty_voxel_grids grids;
    TY_LIST(patch) patches;
} baker;

/* Room for one column of voxels. */
typedef struct column {
    double *x, *y, *z;
    double *faces; /* The distances along the column at which voxels begin. */
    float *channels[3];
    ty_probe probe;
} column;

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

static void store_column(const patch *own, column *room, const ty_spans *spans, ty_voxel *voxels)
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
static ty_ray place_column(const patch *own, column *room, int x, int z)
{
    const ty_voxel_level *level = own->level;
    const ty_voxel_frame *frame = &own->grid->frame;
    ty_vec3 foot = ty_add(level->box.low, ty_mul(level->cell, ty_vec(x + 0.5, 0, z + 0.5)));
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

static void bake_column(const patch *own, column *room, int x, int z)
{
    const ty_voxel_level *level = own->level;
    const ty_medium *medium = own->grid->medium;
    int count = level->size[1];
    ty_ray line = place_column(own, room, x, z);
    ty_points points = ty_points_padded(room->x, room->y, room->z, (size_t)count);
    ty_field_batch(medium->field, &points, room->channels);
    if (!any_filled(medium, room, count))
        return;
    const ty_spans *spans = ty_container_spans(medium->container, &room->probe, &line,
                                               (ty_range){0, room->faces[count]});
    if (spans->count > 0)
        store_column(own, room, spans, own->grid->voxels + ty_voxel_column(level, x, z));
}

static void bake_patch(void *context, size_t number, ty_worker *worker)
{
    const patch *own = &((const baker *)context)->patches.items[number];
    const int *size = own->level->size;
    ty_arena *scratch = &worker->scratch;
    size_t count = (size_t)size[1] + TY_BATCH_STEP;
    column room = {TY_NEW_ARRAY(scratch, double, count), TY_NEW_ARRAY(scratch, double, count),
                   TY_NEW_ARRAY(scratch, double, count), TY_NEW_ARRAY(scratch, double, count),
                   .probe.arena = scratch};
    for (int c = 0; c < 3; c++)
        room.channels[c] = TY_NEW_ARRAY(scratch, float, count);
    for (int z = own->z; z < own->z + TY_VOXEL_BRICK && z < size[2]; z++)
        for (int x = own->x; x < own->x + own->stacks * TY_VOXEL_BRICK && x < size[0]; x++) {
            ty_check_cancel(&worker->errors);
            bake_column(own, &room, x, z);
        }
}

static void exchange_patch(void *context, size_t number, ty_worker *worker, ty_archive *archive)
{
    (void)worker;
    const patch *own = &((const baker *)context)->patches.items[number];
    ty_voxel *first = own->grid->voxels + ty_voxel_column(own->level, own->x, own->z);
    size_t count = ty_voxel_index(own->level->bricks, own->stacks, 0, 0) * TY_BRICK_VOXELS;
    for (size_t i = 0; i < ty_voxel_arrays(own->grid); i++)
        ty_archive_exchange(archive, first + i * own->grid->count, count * sizeof(ty_voxel));
}

static void add_patches(baker *b, const ty_voxel_grid *grid, const ty_voxel_level *level)
{
    for (int z = 0; z < level->bricks[2]; z++)
        for (int x = 0; x < level->bricks[0]; x += MOST_STACKS)
            TY_PUSH(b->arena, b->patches) =
                (patch){grid, level, x * TY_VOXEL_BRICK, z * TY_VOXEL_BRICK,
                        (int)ty_min(level->bricks[0] - x, MOST_STACKS)};
}

static void bake_grids(void *context)
{
    baker *b = context;
    ty_prepass_share(b->prepass, b->pool,
                     (ty_prepass_tasks){b->patches.count, bake_patch, exchange_patch, b});
    ty_voxel_grids_mark_empty_space(b->arena, b->pool, b->grids);
}

static void exchange_grids(void *context, ty_archive *archive)
{
    const baker *b = context;
    for (size_t i = 0; i < b->grids.count; i++) {
        const ty_voxel_grid *grid = b->grids.items[i];
        ty_archive_exchange(archive, grid->voxels,
                            ty_voxel_arrays(grid) * grid->count * sizeof(ty_voxel));
    }
}

size_t ty_voxel_grids_bake(ty_arena *arena, ty_pool *pool, ty_voxel_grids grids,
                           ty_prepass *prepass)
{
    baker b = {arena, pool, prepass, .grids = grids};
    size_t voxels = 0;
    for (size_t i = 0; i < grids.count; i++) {
        ty_voxel_grid *grid = grids.items[i];
        for (ty_voxel_level *level = grid->levels.items; level < TY_END(grid->levels); level++) {
            level->first = grid->count;
            grid->count += ty_voxel_count(level->bricks) * TY_BRICK_VOXELS;
            voxels += ty_voxel_count(level->size);
            add_patches(&b, grid, level);
        }
        grid->voxels =
            ty_pool_alloc(pool, arena, ty_voxel_arrays(grid) * grid->count / TY_BRICK_VOXELS,
                          sizeof(ty_voxel[TY_BRICK_VOXELS]));
    }
    if (voxels > 0)
        ty_prepass_solve_together(prepass, (ty_prepass_stage){bake_grids, exchange_grids, &b});
    return voxels;
}

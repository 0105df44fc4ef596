#include "render/multiscatter/diffuse_solver.h"

#include "render/multiscatter/diffuse_sources.h"

/* A line of sight is followed in a few steps of a cell and then in steps of two, up to so many in
 * each level, or until it is this faint. The cell that it ends in stands for all that lies behind.
 */
enum { SHORT_SIGHT_STEPS = 4, MOST_SIGHT_STEPS = 14 };
static const float faintest_sight = 0.02f;

/* A cell that is this many voxels from any density is never read. */
static const float far_voxels = 4;

typedef struct solver {
    ty_arena *work;
    ty_pool *pool;
    const ty_walk_scene *shared;
    ty_walker **walkers;
    ty_diffuse_grid *grids;
    size_t count;                       /* Of the grids. */
    TY_LIST(ty_diffuse_level *) levels; /* Of all the grids. */
    TY_LIST(ty_diffuse_slice) slices;
    size_t thread_share; /* A grid with more voxels is solved by all threads together. */
} solver;

static void fill_slice(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_diffuse_sources_find(ty_walker_of(s->walkers, s->shared, worker)->stream,
                            &s->slices.items[number]);
}

/* A level, and the next coarser one, which gives its first guess and the light that flows in. */
typedef struct refinement {
    const ty_diffuse_level *level, *coarser;
    ty_box extent;
} refinement;

static void start_plane(void *context, size_t plane, ty_worker *worker)
{
    (void)worker;
    const refinement *own = context;
    const ty_diffuse_level *level = own->level, *coarser = own->coarser;
    const int *size = level->lattice.size, z = (int)plane;
    for (int x = 0; x < size[0]; x++)
        for (int y = 0; y < size[1]; y += TY_LANES) {
            ty_vec8 places = ty_vec8_vector(ty_diffuse_cell_centre(level, x, y, z));
            places.at[1] += (ty_float8){0, 1, 2, 3, 4, 5, 6, 7} * (float)level->lattice.cell.y;
            ty_float8 values =
                ty_float8_keep(ty_box_holds(&own->extent, places),
                               ty_diffuse_level_read(coarser, coarser->lattice.radiance, places));
            for (int i = 0; i < TY_LANES && y + i < size[1]; i++)
                level->lattice.radiance[ty_voxel_index(size, x, y + i, z)] = values[i];
        }
}

static void solve_grid(const ty_diffuse_grid *grid, ty_arena *scratch, ty_pool *pool)
{
    const ty_voxel_grid *voxels = grid->volume->grid;
    const ty_diffuse_level *end = grid->levels + voxels->levels.count;
    size_t most = 0;
    for (const ty_diffuse_level *own = grid->levels; own < end; own++)
        most = (size_t)ty_max((double)ty_voxel_count(own->lattice.size), (double)most);
    ty_arena_mark mark = scratch->top;
    const ty_lattice_room *room = ty_lattice_room_create(scratch, pool, most);
    for (size_t i = voxels->levels.count; i-- > 0;) {
        const ty_diffuse_level *own = &grid->levels[i];
        if (own + 1 < end)
            ty_pool_run_or_loop(pool, (size_t)own->lattice.size[2], start_plane,
                                &(refinement){own, own + 1, voxels->extent});
        ty_lattice_solve(&own->lattice, room, scratch);
    }
    ty_arena_rewind(scratch, mark);
}

static void solve_small_grid(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    if (s->grids[number].volume->grid->count <= s->thread_share)
        solve_grid(&s->grids[number], &worker->scratch, NULL);
}

/* Leaves in `source` all that each cell sends, for each unit of length. */
static void total_slice(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    const ty_diffuse_slice *own = &((const solver *)context)->slices.items[number];
    const ty_transport_lattice *lattice = &own->level->lattice;
    const float *turned = own->level->values[TY_DIFFUSE_TO_EYE];
    size_t end = ty_voxel_index(lattice->size, 0, 0, own->z + 1);
    TY_VECTORISE
    for (size_t i = ty_voxel_index(lattice->size, 0, 0, own->z); i < end; i++)
        lattice->source[i] =
            (turned[i] + lattice->albedo * lattice->radiance[i]) * lattice->sigma_t[i];
}

/* Eight of a slice's cells. */
typedef struct cell_packet {
    int count;
    size_t indices[TY_LANES];
    ty_vec8 places; /* In the frame. */
    ty_nodes centres;
} cell_packet;

/* Eight lines of sight, in the frame. */
typedef struct sight_lines {
    ty_vec8 places, directions;
    ty_float8 radiance, transmittance;
} sight_lines;

/* ty_mean_transmittance() to 3%, from the first terms of the exponential's series. */
TY_INLINE ty_float8 rough_mean_transmittance(ty_float8 depth)
{
    return 1 / (depth + 1 / (1 + depth * (0.5f + depth * (1 / 6.f))));
}

/* Those that are still in the medium when they leave the level, or have taken its steps, keep their
 * transmittance for the next. */
static void follow_in_level(const ty_diffuse_level *level, sight_lines *lines, bool is_first)
{
    const ty_transport_lattice *lattice = &level->lattice;
    ty_vec8 per_cell = ty_vec8_vector(ty_scale(level->voxels->per_cell, 0.5));
    ty_float8 step = 1 / ty_vec8_peak(ty_vec8_mul(lines->directions, per_cell)),
              last = ty_float8_all(1);
    for (int i = 0; i < MOST_SIGHT_STEPS; i++) {
        step *= i == SHORT_SIGHT_STEPS ? 2.f : 1.f;
        ty_float8 length = step * (is_first && i == 0 ? 0.75f : 1);
        ty_vec8 middle = ty_vec8_step(lines->places, lines->directions, length - step / 2);
        ty_int32x8 going =
            (lines->transmittance > faintest_sight) & ty_box_holds(&level->whole, middle);
        if (!ty_mask_bits(going))
            break;
        ty_lattice_places at = ty_diffuse_level_places(level, middle);
        ty_float8 sigma_t =
            ty_float8_keep(going, ty_lattice_interpolate(lattice->size, lattice->sigma_t, &at));
        last = ty_float8_pick(going, sigma_t, last);
        lines->places =
            ty_vec8_step(lines->places, lines->directions, ty_float8_keep(going, length));
        if (i >= 2)
            lines->transmittance =
                ty_float8_keep((last > 0) | (lines->transmittance < 1), lines->transmittance);
        if (!ty_float8_nonzero(sigma_t))
            continue;
        ty_float8 seen = ty_float8_keep(
            going, lines->transmittance * (length * rough_mean_transmittance(sigma_t * length)));
        ty_int32x8 ends = (sigma_t > 0) & (lines->transmittance - seen * sigma_t < faintest_sight);
        seen = ty_float8_pick(ends, lines->transmittance / sigma_t, seen);
        lines->radiance += seen * ty_lattice_interpolate(lattice->size, lattice->source, &at);
        lines->transmittance -= seen * sigma_t;
    }
    lines->transmittance = ty_float8_keep(last > 0, lines->transmittance);
}

/* The radiance that comes back along directions in the frame, from the middles of cells. */
static ty_float8 radiance_along(const ty_diffuse_slice *slice, const cell_packet *from,
                                ty_vec8 directions)
{
    const ty_diffuse_level *end = slice->grid->levels + slice->grid->volume->grid->levels.count;
    sight_lines lines = {from->places, directions,
                         .transmittance =
                             ty_float8_keep(ty_mask_of((1u << from->count) - 1), ty_float8_all(1))};
    for (const ty_diffuse_level *level = slice->level;
         level < end && ty_mask_bits(lines.transmittance > faintest_sight); level++)
        follow_in_level(level, &lines, level == slice->level);
    return lines.radiance;
}

/* The part g of the scattering passes on the radiance from straight ahead, and the rest is that of
 * all directions. */
static void view_cells(const solver *s, const ty_diffuse_slice *own, cell_packet *packet)
{
    const ty_voxel_frame *frame = &own->grid->volume->grid->frame;
    float g = own->grid->volume->medium->g;
    ty_vec8 sight = ty_voxel_frame_turn(
        frame, ty_sight_directions(&s->shared->streams->scene->camera, &packet->centres));
    ty_float8 ahead = {0};
    if (g > 0)
        ahead = radiance_along(
            own, packet,
            ty_voxel_frame_tangent(frame, ty_voxel_frame_offsets(frame, &packet->centres), sight));
    for (int i = 0; i < packet->count; i++)
        own->level->values[TY_DIFFUSE_TO_EYE][packet->indices[i]] =
            (1 - g) * own->level->lattice.radiance[packet->indices[i]] + g * ahead[i];
    packet->count = 0;
}

static void view_slice(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    const solver *s = context;
    const ty_diffuse_slice *own = &s->slices.items[number];
    const ty_voxel_grid *grid = own->grid->volume->grid;
    const ty_voxel_level *voxels = own->level->voxels;
    const int *size = own->level->lattice.size;
    cell_packet packet = {0};
    for (int x = 1; x < size[0] - 1; x++)
        for (int y = 1; y < size[1] - 1; y++) {
            if (ty_voxel_at(grid, voxels, 2 * x - 1, 2 * y - 1, 2 * own->z - 1) <= -far_voxels)
                continue;
            ty_vec3 place = ty_diffuse_cell_centre(own->level, x, y, own->z);
            ty_vec8_set_vector(&packet.places, (unsigned)packet.count, place);
            ty_nodes_set(&packet.centres, packet.count, ty_voxel_frame_world(&grid->frame, place));
            packet.indices[packet.count++] = ty_voxel_index(size, x, y, own->z);
            if (packet.count == TY_LANES)
                view_cells(s, own, &packet);
        }
    view_cells(s, own, &packet);
}

/* The border repeats its neighbours, so that a medium which fills its box does not darken there. */
static void fill_border(const ty_diffuse_level *level, float *values)
{
    const int *size = level->lattice.size;
    for (int z = 0; z < size[2]; z++)
        for (int x = 0; x < size[0]; x++) {
            float *own = values + ty_voxel_index(size, x, 0, z);
            const float *inner = values + ty_voxel_index(size, (int)ty_clamp(x, 1, size[0] - 2), 0,
                                                         (int)ty_clamp(z, 1, size[2] - 2));
            for (int y = 1; y < size[1] - 1 && own != inner; y++)
                own[y] = inner[y];
            own[0] = own[1];
            own[size[1] - 1] = own[size[1] - 2];
        }
}

static ty_diffuse_level level_for(ty_arena *arena, ty_pool *pool, const ty_volume *volume,
                                  const ty_voxel_level *voxels)
{
    ty_diffuse_level level = {voxels, .lattice.cell = ty_scale(voxels->cell, 2),
                              .whole = voxels->box};
    ty_transport_lattice *lattice = &level.lattice;
    for (int i = 0; i < 3; i++) {
        lattice->size[i] = voxels->size[i] / 2 + 2;
        if (voxels->box.low.at[i] <= volume->grid->extent.low.at[i])
            level.whole.low.at[i] = -INFINITY;
        if (voxels->box.high.at[i] >= volume->grid->extent.high.at[i])
            level.whole.high.at[i] = INFINITY;
    }
    size_t count = ty_voxel_count(lattice->size);
    lattice->albedo = ty_rgba_grey(volume->medium->multiple) * (1 - volume->medium->g) /
                      ty_rgba_grey(ty_walk_medium_transport(volume->medium));
    for (int i = 0; i < TY_DIFFUSE_QUANTITIES; i++)
        level.values[i] = TY_POOL_ARRAY(pool, arena, float, count);
    lattice->radiance = level.values[TY_DIFFUSE_RADIANCE];
    return level;
}

static void exchange_plane(ty_archive *archive, const ty_diffuse_slice *own, float *values)
{
    size_t count = ty_voxel_index(own->level->lattice.size, 0, 0, 1);
    ty_archive_exchange(archive, values + (size_t)own->z * count, count * sizeof(float));
}

static void exchange_view(void *context, size_t number, ty_worker *worker, ty_archive *archive)
{
    (void)worker;
    const ty_diffuse_slice *own = &((const solver *)context)->slices.items[number];
    exchange_plane(archive, own, own->level->values[TY_DIFFUSE_TO_EYE]);
}

static void exchange_sources(void *context, size_t number, ty_worker *worker, ty_archive *archive)
{
    const ty_diffuse_slice *own = &((const solver *)context)->slices.items[number];
    exchange_plane(archive, own, own->level->lattice.sigma_t);
    exchange_plane(archive, own, own->level->lattice.source);
    exchange_view(context, number, worker, archive);
}

static void exchange_quantity(const solver *s, ty_diffuse_quantity quantity, ty_archive *archive)
{
    for (size_t i = 0; i < s->levels.count; i++)
        ty_archive_exchange(archive, s->levels.items[i]->values[quantity],
                            ty_voxel_count(s->levels.items[i]->lattice.size) * sizeof(float));
}

static void exchange_radiance(void *context, ty_archive *archive)
{
    exchange_quantity(context, TY_DIFFUSE_RADIANCE, archive);
}

static void exchange_values(void *context, ty_archive *archive)
{
    for (ty_diffuse_quantity quantity = 0; quantity < TY_DIFFUSE_QUANTITIES; quantity++)
        exchange_quantity(context, quantity, archive);
}

static void find_radiance(void *context)
{
    solver *s = context;
    ty_pool_run(s->pool, s->count, solve_small_grid, s);
    for (const ty_diffuse_grid *grid = s->grids; grid < s->grids + s->count; grid++)
        if (grid->volume->grid->count > s->thread_share)
            solve_grid(grid, s->work, s->pool);
}

static void find_values(void *context)
{
    solver *s = context;
    ty_prepass *prepass = s->shared->streams->scene->options.prepass;
    for (size_t i = 0; i < s->levels.count; i++) {
        ty_transport_lattice *lattice = &s->levels.items[i]->lattice;
        lattice->sigma_t = TY_POOL_ARRAY(s->pool, s->work, float, ty_voxel_count(lattice->size));
        lattice->source = TY_POOL_ARRAY(s->pool, s->work, float, ty_voxel_count(lattice->size));
    }
    ty_prepass_share(prepass, s->pool,
                     (ty_prepass_tasks){s->slices.count, fill_slice, exchange_sources, s});
    ty_prepass_solve_alone(prepass, (ty_prepass_stage){find_radiance, exchange_radiance, s});
    ty_pool_run(s->pool, s->slices.count, total_slice, s);
    ty_prepass_share(prepass, s->pool,
                     (ty_prepass_tasks){s->slices.count, view_slice, exchange_view, s});
    for (size_t level = 0; level < s->levels.count; level++)
        for (int i = 0; i < TY_DIFFUSE_QUANTITIES; i++)
            fill_border(s->levels.items[level], s->levels.items[level]->values[i]);
}

static void solve(ty_arena *arena, ty_pool *pool, const ty_walk_scene *shared, ty_walker **walkers,
                  ty_diffuse_grid *grids, size_t count)
{
    solver s = {ty_arena_nest(arena), pool, shared, walkers, grids, .count = count};
    for (ty_diffuse_grid *grid = grids; grid < grids + count; grid++) {
        const ty_voxel_grid *voxels = grid->volume->grid;
        s.thread_share += voxels->count / pool->size + 1;
        grid->levels = TY_NEW_ARRAY(arena, ty_diffuse_level, voxels->levels.count);
        for (size_t i = 0; i < voxels->levels.count; i++) {
            grid->levels[i] = level_for(arena, pool, grid->volume, &voxels->levels.items[i]);
            TY_PUSH(s.work, s.levels) = &grid->levels[i];
            for (int z = 1; z < grid->levels[i].lattice.size[2] - 1; z++)
                TY_PUSH(s.work, s.slices) = (ty_diffuse_slice){grid, &grid->levels[i], z};
        }
    }
    if (count > 0)
        ty_prepass_solve_together(shared->streams->scene->options.prepass,
                                  (ty_prepass_stage){find_values, exchange_values, &s});
    ty_arena_free(s.work);
}

const ty_diffuse_kernels TY_KERNEL(ty_diffuse_kernels) = {solve};

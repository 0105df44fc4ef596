#include "render/multiscatter/boundary_condition.h"

#include "render/multiscatter/cascade.h"

/* Along each axis of a face there is one probe for every `cells_per_probe` cells, up to
 * `few_probes`. On a planet there is at least one for every `probe_angle` radians, up to
 * `most_probes`. */
static const double cells_per_probe = 14, few_probes = 3, most_probes = 16, probe_angle = 0.04;

/* An ordinate is sampled by ORDINATE_RAYS rays at this angle from it, or by one in a small grid. */
static const double ordinate_spread = 0.3;
enum { ORDINATE_RAYS = 4, SMALL_GRID = 2000 };

static int axis_of(int face, int side)
{
    return (face / 2 + 1 + side) % 3;
}

void ty_boundary_conditions_create(ty_solver_grid *grid, ty_arena *work)
{
    const int *size = grid->cache_grid->size;
    double radius = grid->domain->radiance_cache.mapping.radius;
    for (int face = 0; face < 6; face++) {
        ty_boundary_condition *boundary = &grid->boundaries[face];
        if (ty_grid_face_is_interior(grid->cache_grid, face) &&
            grid->domain->radiance_cache.grids.count > 0) {
            boundary->by_cell = TY_NEW_ARRAY(work, ty_rgba, grid->count / (size_t)size[face / 2]);
            continue;
        }
        for (int side = 0; side < 2; side++) {
            int axis = axis_of(face, side);
            double angle =
                radius > 0 && face / 2 == 1 ? size[axis] * grid->cell.at[axis] / radius : 0;
            boundary->probes[side] =
                (int)ty_max(ty_clamp(size[axis] / cells_per_probe, 1, few_probes),
                            ty_min(angle / probe_angle, most_probes));
        }
        boundary->by_probe =
            ty_arena_alloc(work, (size_t)boundary->probes[0] * (size_t)boundary->probes[1],
                           sizeof *boundary->by_probe);
    }
}

static size_t cell_on_face(const ty_solver_grid *grid, int face, const int at[3])
{
    return (size_t)at[axis_of(face, 0)] * (size_t)grid->cache_grid->size[axis_of(face, 1)] +
           (size_t)at[axis_of(face, 1)];
}

/* The mean radiance that the coarser grids send inwards. Forward-scattered light is subtracted,
 * because this grid samples that from the lights itself. */
static ty_rgba coarse_radiance(const ty_solver_grid *grid, const ty_media *media, int face,
                               const int at[3])
{
    const ty_radiance_cache *radiance_cache = &grid->domain->radiance_cache;
    ty_vec3 cells = ty_vec(at[0] + 0.5, at[1] + 0.5, at[2] + 0.5);
    cells.at[face / 2] += face % 2 - 0.5;
    ty_vec3 coords = ty_solver_grid_coords(grid, cells);
    ty_vec3 out = ty_scale(ty_grid_mapping_frame(&radiance_cache->mapping, coords).axes[face / 2],
                           face % 2 ? 1 : -1);
    ty_nodes nodes;
    ty_cached_radiance cached;
    ty_rule_place(&media->sampling.midpoint,
                  &(ty_ray){ty_grid_mapping_to_world(&radiance_cache->mapping, coords), out},
                  (ty_range){0, 0}, &nodes);
    radiance_cache->source.lookup(&radiance_cache->source, &nodes, 1, out, &cached);

    const ty_sh1 *forward = &grid->cache_grid->cells[ty_solver_grid_index(grid, at)];
    ty_rgb radiance;
    for (int c = 0; c < 3; c++) {
        float flow = cached.flow[c][0];
        for (int i = 0; i < 3; i++)
            flow += forward->flow[i][c] * (float)out.at[i];
        radiance.at[c] = fmaxf(cached.mean[c][0] - forward->mean[c] + flow * (2 / 3.f), 0);
    }
    return ty_rgba_with_grey(radiance);
}

static void fill_cells(ty_solver_grid *grid, const ty_media *media, int face)
{
    const int *size = grid->cache_grid->size;
    int at[3], first = axis_of(face, 0), second = axis_of(face, 1);
    at[face / 2] = face % 2 ? size[face / 2] - 1 : 0;
    for (at[first] = 0; at[first] < size[first]; at[first]++)
        for (at[second] = 0; at[second] < size[second]; at[second]++)
            grid->boundaries[face].by_cell[cell_on_face(grid, face, at)] =
                coarse_radiance(grid, media, face, at);
}

/* The mean radiance over a ring of directions about the ray's. */
static ty_rgba ring_radiance(const ty_solver_thread *thread, ty_ray ray, int rays, ty_rng *rng)
{
    ty_vec3 axis = ray.direction, across = ty_perpendicular(axis), along = ty_cross(axis, across);
    double turn = ty_rng_unit(rng);
    ty_rgba sum = {0};
    for (int i = 0; i < rays; i++) {
        double angle = 2 * M_PI * (turn + (double)i / rays),
               spread = rays > 1 ? ordinate_spread : 0;
        ray.direction = ty_unit(
            ty_step(ty_step(axis, across, spread * cos(angle)), along, spread * sin(angle)));
        sum += ty_solver_thread_radiance(thread, &ray, rng);
    }
    return sum / (float)rays;
}

static void fill_probe(ty_solver_grid *grid, const ty_solver_thread *thread, int face, int number)
{
    const ty_boundary_condition *boundary = &grid->boundaries[face];
    const ty_grid_mapping *mapping = &grid->domain->radiance_cache.mapping;
    const int *size = grid->cache_grid->size,
              at[2] = {number / boundary->probes[1], number % boundary->probes[1]};
    ty_vec3 cells;
    cells.at[face / 2] = face % 2 ? size[face / 2] : 0;
    for (int side = 0; side < 2; side++)
        cells.at[axis_of(face, side)] =
            (at[side] + 0.5) * size[axis_of(face, side)] / boundary->probes[side];
    ty_vec3 coords = ty_solver_grid_coords(grid, cells);
    ty_basis frame = ty_grid_mapping_frame(mapping, coords);
    ty_rng rng = ty_rng_seed((uint64_t)number * 6 + (uint64_t)face);
    bool few = grid->count < SMALL_GRID ||
               boundary->probes[0] * boundary->probes[1] > 4 * few_probes * few_probes;
    for (int ordinate = 0; ordinate < TY_ORDINATES; ordinate++) {
        int octant = ordinate / 3;
        if ((octant >> face / 2 & 1) != face % 2)
            continue;
        ty_vec3 back;
        for (int i = 0; i < 3; i++)
            back.at[i] = (i == ordinate % 3 ? TY_ORDINATE_MAJOR : TY_ORDINATE_MINOR) *
                         (octant >> i & 1 ? 1 : -1);
        ty_ray ray = {ty_grid_mapping_to_world(mapping, coords),
                      ty_unit(ty_basis_direction(&frame, back))};
        boundary->by_probe[number][ordinate] =
            ring_radiance(thread, ray, few ? 1 : ORDINATE_RAYS, &rng);
    }
}

void ty_boundary_condition_fill(ty_solver_grid *grid, const ty_solver_thread *thread, int face)
{
    const ty_boundary_condition *boundary = &grid->boundaries[face];
    if (boundary->by_cell)
        fill_cells(grid, thread->march_thread->marcher->media, face);
    for (int number = 0; number < boundary->probes[0] * boundary->probes[1]; number++)
        fill_probe(grid, thread, face, number);
}

void ty_boundary_condition_read(const ty_solver_grid *grid, int face, const int at[3], int octant,
                                ty_rgba radiance[3])
{
    const ty_boundary_condition *boundary = &grid->boundaries[face];
    if (boundary->by_cell) {
        radiance[0] = radiance[1] = radiance[2] = boundary->by_cell[cell_on_face(grid, face, at)];
        return;
    }
    int low[2], high[2];
    float part[2];
    for (int side = 0; side < 2; side++) {
        int axis = axis_of(face, side), count = boundary->probes[side];
        double x =
            ty_clamp((at[axis] + 0.5) * count / grid->cache_grid->size[axis] - 0.5, 0, count - 1);
        low[side] = (int)x;
        high[side] = low[side] + (x > low[side]);
        part[side] = (float)(x - low[side]);
    }
    ty_rgba(*first)[TY_ORDINATES] = boundary->by_probe + low[0] * boundary->probes[1],
    (*second)[TY_ORDINATES] = boundary->by_probe + high[0] * boundary->probes[1];
    for (int i = 0, k = 3 * octant; i < 3; i++, k++) {
        ty_rgba near = first[low[1]][k] + (first[high[1]][k] - first[low[1]][k]) * part[1];
        ty_rgba far = second[low[1]][k] + (second[high[1]][k] - second[low[1]][k]) * part[1];
        radiance[i] = near + (far - near) * part[0];
    }
}

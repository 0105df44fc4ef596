#include "render/multiscatter/boundary_condition.h"

#include "render/march/panel.h"
#include "render/multiscatter/cascade.h"

/* There is a probe for so many cells, up to a few; but for each such angle of a planet. */
static const double cells_for_probe = 14, few_probes = 3, most_probes = 16, probe_angle = 0.04;

/* An ordinate stands for the directions within about this angle, which so many rays share. */
static const double ordinate_spread = 0.3;
enum { ORDINATE_RAYS = 4, SMALL_BLOCK = 2000 };

static int axis_of(int face, int side)
{
    return (face / 2 + 1 + side) % 3;
}

void ty_boundary_conditions_create(ty_solver_grid *block, ty_arena *work)
{
    const int *size = block->grid->size;
    double radius = block->domain->radiance_cache.mapping.radius;
    for (int face = 0; face < 6; face++) {
        ty_boundary_condition *inlet = &block->inlets[face];
        if (ty_grid_cuts(block->grid, face) && block->domain->radiance_cache.grids.count > 0) {
            inlet->by_cell = TY_NEW_ARRAY(work, ty_rgba, block->count / (size_t)size[face / 2]);
            continue;
        }
        for (int side = 0; side < 2; side++) {
            int axis = axis_of(face, side);
            double angle =
                radius > 0 && face / 2 == 1 ? size[axis] * block->cell.at[axis] / radius : 0;
            inlet->probes[side] = (int)ty_max(ty_clamp(size[axis] / cells_for_probe, 1, few_probes),
                                              ty_min(angle / probe_angle, most_probes));
        }
        inlet->by_probe = ty_arena_alloc(work, (size_t)inlet->probes[0] * (size_t)inlet->probes[1],
                                         sizeof *inlet->by_probe);
    }
}

static size_t cell_on_face(const ty_solver_grid *block, int face, const int at[3])
{
    return (size_t)at[axis_of(face, 0)] * (size_t)block->grid->size[axis_of(face, 1)] +
           (size_t)at[axis_of(face, 1)];
}

/* The mean radiance that the coarser grids send inwards, less the drifted light, which the block
 * has from the lights themselves. */
static ty_rgba inherit(const ty_solver_grid *block, const ty_media *media, int face,
                       const int at[3])
{
    const ty_radiance_cache *radiance_cache = &block->domain->radiance_cache;
    ty_vec3 cells = ty_vec(at[0] + 0.5, at[1] + 0.5, at[2] + 0.5);
    cells.at[face / 2] += face % 2 - 0.5;
    ty_vec3 place = ty_solver_grid_place(block, cells);
    ty_vec3 out = ty_scale(ty_grid_mapping_frame(&radiance_cache->mapping, place).axes[face / 2],
                           face % 2 ? 1 : -1);
    ty_nodes nodes;
    ty_cached_radiance ambient;
    ty_rule_place(&media->even,
                  &(ty_ray){ty_grid_mapping_point(&radiance_cache->mapping, place), out},
                  (ty_range){0, 0}, &nodes);
    media->kernels->ambient(radiance_cache, &nodes, 1, out, &ambient);

    const ty_sh1 *drifted = &block->grid->cells[ty_solver_grid_index(block, at)];
    ty_rgb radiance;
    for (int c = 0; c < 3; c++) {
        float flow = ambient.flow[c][0];
        for (int i = 0; i < 3; i++)
            flow += drifted->flow[i][c] * (float)out.at[i];
        radiance.at[c] = fmaxf(ambient.mean[c][0] - drifted->mean[c] + flow * (2 / 3.f), 0);
    }
    return ty_rgba_with_grey(radiance);
}

static void fill_cells(ty_solver_grid *block, const ty_media *media, int face)
{
    const int *size = block->grid->size;
    int at[3], first = axis_of(face, 0), second = axis_of(face, 1);
    at[face / 2] = face % 2 ? size[face / 2] - 1 : 0;
    for (at[first] = 0; at[first] < size[first]; at[first]++)
        for (at[second] = 0; at[second] < size[second]; at[second]++)
            block->inlets[face].by_cell[cell_on_face(block, face, at)] =
                inherit(block, media, face, at);
}

/* The mean over a ring of directions about one. */
static ty_rgba look_about(const ty_solver_thread *scout, ty_ray ray, int rays, ty_rng *rng)
{
    ty_vec3 axis = ray.direction, across = ty_perpendicular(axis), along = ty_cross(axis, across);
    double turn = ty_rng_unit(rng);
    ty_rgba sum = {0};
    for (int i = 0; i < rays; i++) {
        double angle = 2 * M_PI * (turn + (double)i / rays),
               spread = rays > 1 ? ordinate_spread : 0;
        ray.direction = ty_unit(
            ty_step(ty_step(axis, across, spread * cos(angle)), along, spread * sin(angle)));
        sum += ty_solver_thread_radiance(scout, &ray, rng);
    }
    return sum / (float)rays;
}

static void fill_probe(ty_solver_grid *block, const ty_solver_thread *scout, int face, int number)
{
    const ty_boundary_condition *inlet = &block->inlets[face];
    const ty_grid_mapping *mapping = &block->domain->radiance_cache.mapping;
    const int *size = block->grid->size,
              at[2] = {number / inlet->probes[1], number % inlet->probes[1]};
    ty_vec3 cells;
    cells.at[face / 2] = face % 2 ? size[face / 2] : 0;
    for (int side = 0; side < 2; side++)
        cells.at[axis_of(face, side)] =
            (at[side] + 0.5) * size[axis_of(face, side)] / inlet->probes[side];
    ty_vec3 place = ty_solver_grid_place(block, cells);
    ty_basis frame = ty_grid_mapping_frame(mapping, place);
    ty_rng rng = ty_rng_seed((uint64_t)number * 6 + (uint64_t)face);
    bool few = block->count < SMALL_BLOCK ||
               inlet->probes[0] * inlet->probes[1] > 4 * few_probes * few_probes;
    for (int ordinate = 0; ordinate < TY_ORDINATES; ordinate++) {
        int octant = ordinate / 3;
        if ((octant >> face / 2 & 1) != face % 2)
            continue;
        ty_vec3 back;
        for (int i = 0; i < 3; i++)
            back.at[i] = (i == ordinate % 3 ? TY_ORDINATE_MAJOR : TY_ORDINATE_MINOR) *
                         (octant >> i & 1 ? 1 : -1);
        ty_ray ray = {ty_grid_mapping_point(mapping, place),
                      ty_unit(ty_basis_direction(&frame, back))};
        inlet->by_probe[number][ordinate] = look_about(scout, ray, few ? 1 : ORDINATE_RAYS, &rng);
    }
}

void ty_boundary_condition_fill(ty_solver_grid *block, const ty_solver_thread *scout, int face)
{
    const ty_boundary_condition *inlet = &block->inlets[face];
    if (inlet->by_cell)
        fill_cells(block, scout->cursor->media, face);
    for (int number = 0; number < inlet->probes[0] * inlet->probes[1]; number++)
        fill_probe(block, scout, face, number);
}

void ty_boundary_condition_read(const ty_solver_grid *block, int face, const int at[3], int octant,
                                ty_rgba radiance[3])
{
    const ty_boundary_condition *inlet = &block->inlets[face];
    if (inlet->by_cell) {
        radiance[0] = radiance[1] = radiance[2] = inlet->by_cell[cell_on_face(block, face, at)];
        return;
    }
    int low[2], high[2];
    float part[2];
    for (int side = 0; side < 2; side++) {
        int axis = axis_of(face, side), count = inlet->probes[side];
        double x = ty_clamp((at[axis] + 0.5) * count / block->grid->size[axis] - 0.5, 0, count - 1);
        low[side] = (int)x;
        high[side] = low[side] + (x > low[side]);
        part[side] = (float)(x - low[side]);
    }
    ty_rgba(*first)[TY_ORDINATES] = inlet->by_probe + low[0] * inlet->probes[1],
    (*second)[TY_ORDINATES] = inlet->by_probe + high[0] * inlet->probes[1];
    for (int i = 0, k = 3 * octant; i < 3; i++, k++) {
        ty_rgba near = first[low[1]][k] + (first[high[1]][k] - first[low[1]][k]) * part[1];
        ty_rgba far = second[low[1]][k] + (second[high[1]][k] - second[low[1]][k]) * part[1];
        radiance[i] = near + (far - near) * part[0];
    }
}

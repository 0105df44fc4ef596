#include "medium/bounds_tree.h"

#include <float.h>
#include <string.h>

/* A ray is taken to run this many times a layer's thickness in it, or less if it is sharply curved.
 */
static const double grazing = 6;

/* From this level on, an infinite bound is unlikely to become finite. */
enum { GUESSING_LEVEL = 12 };

static const double cells_across = (double)((int64_t)1 << TY_BOUNDS_LEVELS);

typedef struct node {
    float low, high;
    struct node *children; /* NULL until it is bounded; itself if it is a leaf. */
} node;

/* A tree, and the path to the cell that was last asked for. */
typedef struct ty_bounds_tree {
    node root;
    node *path[TY_BOUNDS_LEVELS + 1];
    int64_t at[3];
    int level;
} tree;

/* The children of a node that is to be split when a ray first asks for them. */
static const node not_yet_split;

static void place_octree(ty_bounds_grid *grid, ty_box bounds)
{
    grid->unit = ty_magnitude(ty_box_size(bounds)) / cells_across;
    grid->line.origin = bounds.low;
    for (int i = 0; i < 3; i++)
        grid->to_cells.row[i].at[i] = 1 / grid->unit;
    grid->to_cells.offset = ty_scale(bounds.low, -1 / grid->unit);
}

static void place_slabs(ty_bounds_grid *grid, ty_box bounds, ty_vec3 axis)
{
    ty_box heights = ty_matrix_box(&(ty_matrix){.row = {axis}}, bounds);
    grid->unit = ty_box_size(heights).x / cells_across;
    grid->line = (ty_ray){ty_scale(axis, heights.low.x), ty_scale(axis, grid->unit)};
    grid->to_cells.row[0] = ty_scale(axis, 1 / grid->unit);
    grid->to_cells.offset.x = -heights.low.x / grid->unit;
}

static void place_shells(ty_bounds_grid *grid, ty_box bounds, const ty_transform *frame)
{
    ty_box local = ty_matrix_box(&frame->inverse, bounds);
    grid->unit = sqrt(3) * ty_max(ty_magnitude(local.low), ty_magnitude(local.high)) / cells_across;
    grid->line = ty_matrix_ray(&frame->forward, &(ty_ray){.direction = ty_vec(grid->unit, 0, 0)});
    for (int i = 0; i < 3; i++)
        grid->to_cells.row[i] = ty_scale(frame->inverse.row[i], 1 / grid->unit);
    grid->to_cells.offset = ty_scale(frame->inverse.offset, 1 / grid->unit);
}

ty_bounds_grid ty_bounds_grid_make(const ty_medium *medium, const ty_sampling_context *sampling,
                                   ty_bounds_refinement *splits)
{
    ty_bounds_grid grid = {medium, sampling, splits, .symmetry = TY_FIELD_CONSTANT};
    if (!medium->field)
        return grid;
    ty_analysis analysis = ty_field_analyse(medium->field);
    ty_box bounds = ty_box_overlap(medium->container->bounds, ty_sampling_bounds(sampling));
    grid.symmetry = analysis.symmetry;
    if (analysis.symmetry == TY_FIELD_PLANAR)
        place_slabs(&grid, bounds, analysis.axis);
    else if (analysis.symmetry == TY_FIELD_RADIAL)
        place_shells(&grid, bounds, &analysis.frame);
    else
        place_octree(&grid, bounds);
    return grid;
}

ty_local_ray ty_bounds_grid_ray(const ty_bounds_grid *grid, const ty_ray *ray)
{
    ty_ray moved = ty_matrix_ray(&grid->to_cells, ray);
    ty_local_ray local = {.origin = moved.origin, .direction = moved.direction};
    if (grid->symmetry == TY_FIELD_RADIAL) {
        local.direction.x = ty_length(moved.direction);
        local.inverse_direction.x = 1 / local.direction.x;
        local.origin.x = ty_dot(moved.origin, moved.direction) * local.inverse_direction.x;
        ty_vec3 closest = ty_ray_at(&moved, -local.origin.x * local.inverse_direction.x);
        local.miss = ty_dot(closest, closest);
        return local;
    }
    for (int i = 0; i < 3; i++)
        local.inverse_direction.at[i] = 1 / moved.direction.at[i];
    return local;
}

static int64_t side_at(int level)
{
    return (int64_t)1 << (TY_BOUNDS_LEVELS - level);
}

static ty_bounds_cell bound_cube(const ty_bounds_grid *grid, const int64_t at[3], int64_t side,
                                 ty_range *channels)
{
    ty_bounds_cell cell = {.crossing = (double)side * grid->unit};
    for (int i = 0; i < 3; i++) {
        cell.box.low.at[i] = grid->line.origin.at[i] + (double)(at[i] & -side) * grid->unit;
        cell.box.high.at[i] = cell.box.low.at[i] + cell.crossing;
    }
    ty_box inside = ty_box_overlap(cell.box, grid->medium->container->bounds);
    cell.box = ty_box_is_empty(inside) ? cell.box : inside;
    ty_field_bound(grid->medium->field, cell.box, channels);
    return cell;
}

static ty_bounds_cell bound_layer(const ty_bounds_grid *grid, int64_t at, int64_t side,
                                  ty_range *channels)
{
    ty_range span = {(double)(at & -side), (double)((at & -side) + side)};
    double flatness =
        grid->symmetry == TY_FIELD_RADIAL ? 2 * sqrt(span.high / (double)side) : grazing;
    ty_field_bound_ray(grid->medium->field, &grid->line, span, channels);
    return (ty_bounds_cell){.crossing = (double)side * grid->unit * ty_min(flatness, grazing)};
}

static ty_range guess_finite(ty_range bounds)
{
    double low = isfinite(bounds.low) ? bounds.low : ty_min(bounds.high - 1, 0);
    return (ty_range){low, isfinite(bounds.high) ? bounds.high : 2 * fabs(low) + 1};
}

/* Bounds the cell at the end of the tree's path. */
static void bound_node(const ty_bounds_grid *grid, const tree *own, node *leaf)
{
    const double largest = 1e20; /* Leaves room in a float for the coefficients. */
    ty_range channels[TY_MOST_CHANNELS];
    ty_bounds_cell cell = grid->symmetry == TY_FIELD_GENERAL
                              ? bound_cube(grid, own->at, side_at(own->level), channels)
                              : bound_layer(grid, own->at[0], side_at(own->level), channels);
    cell.bounds = channels[0];
    for (int c = 1; c < grid->medium->channels; c++)
        cell.bounds = ty_range_join(cell.bounds, channels[c]);
    if (grid->needs_finite_bounds && own->level >= GUESSING_LEVEL)
        cell.bounds = guess_finite(cell.bounds);
    leaf->low = (float)ty_clamp(cell.bounds.low, -largest, largest);
    leaf->high = (float)ty_clamp(cell.bounds.high, -largest, largest);
    for (int c = 0; c < grid->medium->channels; c++)
        cell.spread =
            ty_max(cell.spread, ty_min(ty_range_width(channels[c]), leaf->high - leaf->low));
    leaf->children = grid->splits(grid, &cell) ? (node *)&not_yet_split : leaf;
}

static void split_node(ty_bounds_cache *cache, const ty_bounds_grid *grid, node *parent)
{
    size_t count = grid->symmetry == TY_FIELD_GENERAL ? 8 : 2;
    parent->children = TY_NEW_ARRAY(cache->arena, node, count);
    cache->bytes += count * sizeof *parent;
}

ty_bounds_cache ty_bounds_cache_create(ty_arena *arena, size_t medium_count, size_t budget)
{
    return (ty_bounds_cache){.arena = ty_arena_nest(arena),
                             .trees = TY_NEW_ARRAY(arena, tree *, medium_count),
                             .tree_count = medium_count,
                             .budget = budget};
}

static tree *tree_of(ty_bounds_cache *cache, const ty_bounds_grid *grid)
{
    if (cache->bytes > cache->budget) {
        ty_arena_rewind(cache->arena, (ty_arena_mark){0});
        memset(cache->trees, 0, cache->tree_count * sizeof(tree *));
        cache->bytes = 0;
    }
    tree **own = &cache->trees[grid->medium->number];
    if (!*own) {
        *own = TY_NEW(cache->arena, tree);
        (*own)->path[0] = &(*own)->root;
    }
    return *own;
}

typedef struct search {
    ty_bounds_cache *cache;
    const ty_bounds_grid *grid;
    tree *tree;
    int deepest;
} search;

/* Climbs from the last cell to the one that also holds the new place, and descends from there. */
static inline const node *find_cell(const search *s, int64_t x, int64_t y, int64_t z)
{
    tree *own = s->tree;
    uint64_t moved = (uint64_t)((x ^ own->at[0]) | (y ^ own->at[1]) | (z ^ own->at[2]));
    int level = __builtin_clzll(moved << 1 | 1) - (63 - TY_BOUNDS_LEVELS);
    level = level < own->level ? level : own->level;
    level = level < s->deepest ? level : s->deepest;
    own->at[0] = x, own->at[1] = y, own->at[2] = z;
    for (node *cell = own->path[level];; own->path[level] = cell) {
        own->level = level;
        if (!cell->children) {
            bound_node(s->grid, own, cell);
            s->cache->cells_bounded++;
        }
        if (cell->children == cell || level == s->deepest)
            return cell;
        if (cell->children == &not_yet_split)
            split_node(s->cache, s->grid, cell);
        int bit = TY_BOUNDS_LEVELS - ++level;
        cell = &cell->children[(x >> bit & 1) | (y >> bit & 1) << 1 | (z >> bit & 1) << 2];
    }
}

/* The cell of the last level that a coordinate is about to be in. */
static inline int64_t cell_ahead(double coordinate, double heading)
{
    return (int64_t)ty_clamp(coordinate + copysign(0.25, heading), 0, cells_across - 1);
}

static inline int64_t cell_on_axis(const ty_local_ray *ray, int axis, double t)
{
    double heading = ray->direction.at[axis];
    return cell_ahead(ray->origin.at[axis] + heading * t, heading);
}

/* The outermost cells go on without end. */
static inline double exit_on_axis(const ty_local_ray *ray, int axis, const tree *own)
{
    double heading = ray->direction.at[axis];
    int64_t side = side_at(own->level), edge = (own->at[axis] & -side) + (heading > 0 ? side : 0);
    double exit = ((double)edge - ray->origin.at[axis]) * ray->inverse_direction.at[axis];
    return heading == 0 || (edge & (side_at(0) - 1)) == 0 ? INFINITY : exit;
}

static ty_majorant_segment cross_cube(const search *s, const ty_local_ray *ray, double t)
{
    const node *cell =
        find_cell(s, cell_on_axis(ray, 0, t), cell_on_axis(ray, 1, t), cell_on_axis(ray, 2, t));
    double until = INFINITY;
    for (int i = 0; i < 3; i++)
        until = ty_min(exit_on_axis(ray, i, s->tree), until);
    return (ty_majorant_segment){until, cell->low, cell->high};
}

static ty_majorant_segment cross_slab(const search *s, const ty_local_ray *ray, double t)
{
    const node *cell = find_cell(s, cell_on_axis(ray, 0, t), 0, 0);
    return (ty_majorant_segment){exit_on_axis(ray, 0, s->tree), cell->low, cell->high};
}

static ty_majorant_segment cross_shell(const search *s, const ty_local_ray *ray, double t)
{
    double past = ray->origin.x + ray->direction.x * t;
    int64_t at = cell_ahead(sqrt(ray->miss + past * past), past + 1);
    const node *cell = find_cell(s, at, 0, 0);
    int64_t side = side_at(s->tree->level);
    double bottom = (double)(at & -side), top = bottom + (double)side;
    double exit = past < 0 && bottom * bottom > ray->miss ? -sqrt(bottom * bottom - ray->miss)
                  : top < cells_across                    ? sqrt(ty_max(top * top - ray->miss, 0))
                                                          : INFINITY;
    return (ty_majorant_segment){(exit - ray->origin.x) * ray->inverse_direction.x, cell->low,
                                 cell->high};
}

ty_majorant_segment ty_bounds_segment(ty_bounds_cache *cache, const ty_bounds_grid *grid,
                                      const ty_local_ray *ray, double t, int deepest)
{
    if (grid->symmetry == TY_FIELD_CONSTANT)
        return (ty_majorant_segment){INFINITY, 1, 1};
    search s = {cache, grid, tree_of(cache, grid), deepest};
    ty_majorant_segment segment = grid->symmetry == TY_FIELD_GENERAL  ? cross_cube(&s, ray, t)
                                  : grid->symmetry == TY_FIELD_PLANAR ? cross_slab(&s, ray, t)
                                                                      : cross_shell(&s, ray, t);
    segment.until = ty_max(segment.until, t + 4 * DBL_EPSILON * fabs(t) + grid->unit / 8);
    return segment;
}

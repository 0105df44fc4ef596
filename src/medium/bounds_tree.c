#include "medium/bounds_tree.h"

#include <float.h>
#include <string.h>

/* A cell is split while its bounds leave more than this optical depth in doubt. */
static const double most_doubt = 0.7;

/* One that the camera sees under a smaller angle than this may leave more. */
static const double least_angle = 1.0 / 128, most_far_doubt = 16;

/* Rays are taken to run this many times a layer's thickness in it, or less if it is sharply curved.
 */
static const double grazing = 6;

enum {
    HOPELESS_LEVEL = 12, /* From here on an infinite bound is replaced by a guess. */
    FOREST_BYTES = 96 << 20,
};

static const double cells_across = (double)((int64_t)1 << TY_BOUNDS_LEVELS);

static void plot_space(ty_bounds_grid *plot, ty_box bounds)
{
    plot->unit = ty_magnitude(ty_box_size(bounds)) / cells_across;
    plot->line.origin = bounds.low;
    for (int i = 0; i < 3; i++)
        plot->to_cells.row[i].at[i] = 1 / plot->unit;
    plot->to_cells.offset = ty_scale(bounds.low, -1 / plot->unit);
}

static void plot_heights(ty_bounds_grid *plot, ty_box bounds, ty_vec3 axis)
{
    ty_box heights = ty_matrix_box(&(ty_matrix){.row = {axis}}, bounds);
    plot->unit = ty_box_size(heights).x / cells_across;
    plot->line = (ty_ray){ty_scale(axis, heights.low.x), ty_scale(axis, plot->unit)};
    plot->to_cells.row[0] = ty_scale(axis, 1 / plot->unit);
    plot->to_cells.offset.x = -heights.low.x / plot->unit;
}

static void plot_radii(ty_bounds_grid *plot, ty_box bounds, const ty_transform *frame)
{
    ty_box local = ty_matrix_box(&frame->inverse, bounds);
    plot->unit = sqrt(3) * ty_max(ty_magnitude(local.low), ty_magnitude(local.high)) / cells_across;
    plot->line = ty_matrix_ray(&frame->forward, &(ty_ray){.direction = ty_vec(plot->unit, 0, 0)});
    for (int i = 0; i < 3; i++)
        plot->to_cells.row[i] = ty_scale(frame->inverse.row[i], 1 / plot->unit);
    plot->to_cells.offset = ty_scale(frame->inverse.offset, 1 / plot->unit);
}

ty_bounds_grid ty_bounds_grid_make(const ty_medium *medium, const ty_sampling_context *sampling)
{
    ty_bounds_grid plot = {.medium = medium, .symmetry = TY_FIELD_CONSTANT, .eye = sampling->eye};
    if (!medium->field)
        return plot;
    ty_analysis analysis = ty_field_analyse(medium->field);
    ty_box bounds = ty_box_overlap(medium->container->bounds, ty_sampling_bounds(sampling));
    plot.symmetry = analysis.symmetry;
    plot.sigma = fmaxf(fmaxf(ty_rgb_peak(medium->sigma_t), ty_rgb_peak(medium->sigma_s)),
                       ty_rgb_peak(medium->emission));
    if (analysis.symmetry == TY_FIELD_PLANAR)
        plot_heights(&plot, bounds, analysis.axis);
    else if (analysis.symmetry == TY_FIELD_RADIAL)
        plot_radii(&plot, bounds, &analysis.frame);
    else
        plot_space(&plot, bounds);
    return plot;
}

ty_local_ray ty_bounds_grid_course(const ty_bounds_grid *plot, const ty_ray *ray)
{
    ty_ray local = ty_matrix_ray(&plot->to_cells, ray);
    ty_local_ray course = {.origin = local.origin, .direction = local.direction};
    if (plot->symmetry == TY_FIELD_RADIAL) {
        course.direction.x = ty_length(local.direction);
        course.slowness.x = 1 / course.direction.x;
        course.origin.x = ty_dot(local.origin, local.direction) * course.slowness.x;
        ty_vec3 closest = ty_ray_at(&local, -course.origin.x * course.slowness.x);
        course.miss = ty_dot(closest, closest);
        return course;
    }
    for (int i = 0; i < 3; i++)
        course.slowness.at[i] = 1 / local.direction.at[i];
    return course;
}

static int64_t side_at(int level)
{
    return (int64_t)1 << (TY_BOUNDS_LEVELS - level);
}

/* A cell that is being examined. */
typedef struct cell {
    ty_range bounds[TY_MOST_CHANNELS];
    double crossing; /* The length of a ray through it. */
    bool far;
} cell;

static void examine_cube(const ty_bounds_grid *plot, const int64_t at[3], int64_t side, cell *found)
{
    ty_box box;
    found->crossing = (double)side * plot->unit;
    for (int i = 0; i < 3; i++) {
        box.low.at[i] = plot->line.origin.at[i] + (double)(at[i] & -side) * plot->unit;
        box.high.at[i] = box.low.at[i] + found->crossing;
    }
    found->far = found->crossing < least_angle * ty_length(ty_sub(ty_box_centre(box), plot->eye));
    ty_box inside = ty_box_overlap(box, plot->medium->container->bounds);
    ty_field_bound(plot->medium->field, ty_box_is_empty(inside) ? box : inside, found->bounds);
}

static void examine_layer(const ty_bounds_grid *plot, int64_t at, int64_t side, cell *found)
{
    ty_range span = {(double)(at & -side), (double)((at & -side) + side)};
    double flatness =
        plot->symmetry == TY_FIELD_RADIAL ? 2 * sqrt(span.high / (double)side) : grazing;
    found->crossing = (double)side * plot->unit * ty_min(flatness, grazing);
    ty_field_bound_ray(plot->medium->field, &plot->line, span, found->bounds);
}

static ty_range guessed(ty_range bounds)
{
    double low = isfinite(bounds.low) ? bounds.low : ty_min(bounds.high - 1, 0);
    return (ty_range){low, isfinite(bounds.high) ? bounds.high : 2 * fabs(low) + 1};
}

static void examine(ty_bounds_cache *forest, const ty_bounds_grid *plot, const ty_bound_tree *tree,
                    ty_bound_node *node)
{
    const double largest = 1e20; /* Leaves room in a float for the coefficients. */
    cell found = {0};
    if (plot->symmetry == TY_FIELD_GENERAL)
        examine_cube(plot, tree->at, side_at(tree->level), &found);
    else
        examine_layer(plot, tree->at[0], side_at(tree->level), &found);
    ty_range bounds = found.bounds[0];
    for (int c = 1; c < plot->medium->channels; c++)
        bounds = ty_range_join(bounds, found.bounds[c]);
    if (tree->level >= HOPELESS_LEVEL)
        bounds = guessed(bounds);
    node->low = (float)ty_clamp(bounds.low, -largest, largest);
    node->high = (float)ty_clamp(bounds.high, -largest, largest);

    double spread = 0;
    for (int c = 0; c < plot->medium->channels; c++)
        spread = ty_max(spread, ty_min(ty_range_width(found.bounds[c]), node->high - node->low));
    double doubt = spread * plot->sigma * found.crossing;
    node->children = node;
    forest->examined++;
    if (doubt > (found.far ? most_far_doubt : most_doubt) && tree->level < TY_BOUNDS_LEVELS) {
        size_t count = plot->symmetry == TY_FIELD_GENERAL ? 8 : 2;
        node->children = TY_NEW_ARRAY(forest->arena, ty_bound_node, count);
        forest->bytes += count * sizeof *node;
    }
}

ty_bounds_cache ty_bounds_cache_create(ty_arena *arena, size_t medium_count)
{
    return (ty_bounds_cache){.arena = ty_arena_nest(arena),
                             .trees = TY_NEW_ARRAY(arena, ty_bound_tree *, medium_count),
                             .tree_count = medium_count};
}

static ty_bound_tree *tree_of(ty_bounds_cache *forest, const ty_bounds_grid *plot)
{
    if (forest->bytes > FOREST_BYTES) {
        ty_arena_rewind(forest->arena, (ty_arena_mark){0});
        memset(forest->trees, 0, forest->tree_count * sizeof *forest->trees);
        forest->bytes = 0;
    }
    ty_bound_tree **tree = &forest->trees[plot->medium->number];
    if (!*tree) {
        *tree = TY_NEW(forest->arena, ty_bound_tree);
        (*tree)->trail[0] = &(*tree)->root;
    }
    return *tree;
}

/* Climbs from the last leaf to the cell that also holds the new place, and descends from there. */
static inline const ty_bound_node *find_leaf(ty_bounds_cache *forest, const ty_bounds_grid *plot,
                                             ty_bound_tree *tree, int64_t x, int64_t y, int64_t z)
{
    uint64_t moved = (uint64_t)((x ^ tree->at[0]) | (y ^ tree->at[1]) | (z ^ tree->at[2]));
    int shared = __builtin_clzll(moved << 1 | 1) - (63 - TY_BOUNDS_LEVELS);
    int level = shared < tree->level ? shared : tree->level;
    tree->at[0] = x, tree->at[1] = y, tree->at[2] = z;
    for (ty_bound_node *node = tree->trail[level];; tree->trail[level] = node) {
        tree->level = level;
        if (!node->children)
            examine(forest, plot, tree, node);
        if (node->children == node)
            return node;
        int bit = TY_BOUNDS_LEVELS - ++level;
        node = &node->children[(x >> bit & 1) | (y >> bit & 1) << 1 | (z >> bit & 1) << 2];
    }
}

/* The least cell that a coordinate is about to be in. */
static inline int64_t cell_ahead(double coordinate, double heading)
{
    return (int64_t)ty_clamp(coordinate + copysign(0.25, heading), 0, cells_across - 1);
}

static inline int64_t cell_on_axis(const ty_local_ray *course, int axis, double t)
{
    double heading = course->direction.at[axis];
    return cell_ahead(course->origin.at[axis] + heading * t, heading);
}

/* The outermost cells go on without end. */
static inline double exit_on_axis(const ty_local_ray *course, int axis, int64_t at, int64_t side)
{
    double heading = course->direction.at[axis];
    int64_t edge = (at & -side) + (heading > 0 ? side : 0);
    double exit = ((double)edge - course->origin.at[axis]) * course->slowness.at[axis];
    return heading == 0 || (edge & (side_at(0) - 1)) == 0 ? INFINITY : exit;
}

static ty_majorant_segment cube_leg(ty_bounds_cache *forest, const ty_bounds_grid *plot,
                                    const ty_local_ray *course, double t)
{
    ty_bound_tree *tree = tree_of(forest, plot);
    const ty_bound_node *leaf = find_leaf(forest, plot, tree, cell_on_axis(course, 0, t),
                                          cell_on_axis(course, 1, t), cell_on_axis(course, 2, t));
    double until = INFINITY;
    for (int i = 0; i < 3; i++)
        until = ty_min(exit_on_axis(course, i, tree->at[i], side_at(tree->level)), until);
    return (ty_majorant_segment){until, leaf->low, leaf->high};
}

static ty_majorant_segment slab_leg(ty_bounds_cache *forest, const ty_bounds_grid *plot,
                                    const ty_local_ray *course, double t)
{
    ty_bound_tree *tree = tree_of(forest, plot);
    const ty_bound_node *leaf = find_leaf(forest, plot, tree, cell_on_axis(course, 0, t), 0, 0);
    return (ty_majorant_segment){exit_on_axis(course, 0, tree->at[0], side_at(tree->level)),
                                 leaf->low, leaf->high};
}

static ty_majorant_segment shell_leg(ty_bounds_cache *forest, const ty_bounds_grid *plot,
                                     const ty_local_ray *course, double t)
{
    ty_bound_tree *tree = tree_of(forest, plot);
    double past = course->origin.x + course->direction.x * t;
    int64_t at = cell_ahead(sqrt(course->miss + past * past), past + 1);
    const ty_bound_node *leaf = find_leaf(forest, plot, tree, at, 0, 0);
    int64_t side = side_at(tree->level);
    double bottom = (double)(at & -side), top = bottom + (double)side;
    double exit = past < 0 && bottom * bottom > course->miss ? -sqrt(bottom * bottom - course->miss)
                  : top < cells_across ? sqrt(ty_max(top * top - course->miss, 0))
                                       : INFINITY;
    return (ty_majorant_segment){(exit - course->origin.x) * course->slowness.x, leaf->low,
                                 leaf->high};
}

ty_majorant_segment ty_bounds_cache_leg(ty_bounds_cache *forest, const ty_bounds_grid *plot,
                                        const ty_local_ray *course, double t)
{
    ty_majorant_segment leg = {INFINITY, 1, 1};
    switch (plot->symmetry) {
    case TY_FIELD_CONSTANT: return leg;
    case TY_FIELD_PLANAR: leg = slab_leg(forest, plot, course, t); break;
    case TY_FIELD_RADIAL: leg = shell_leg(forest, plot, course, t); break;
    case TY_FIELD_GENERAL: leg = cube_leg(forest, plot, course, t); break;
    }
    leg.until = ty_max(leg.until, t + 4 * DBL_EPSILON * t + plot->unit / 8);
    return leg;
}

#include "render/multiscatter/cascade.h"

/* The budget of cells at the default tolerance, for a visible grid and for one of the
 * surroundings. */
static const double view_cells = 160e3, surround_cells = 12e3;

/* A cell need be no smaller than `cell_pixels`, in a picture at least `least_pixels` across. */
static const double cell_pixels = 6, least_pixels = 640;

/* Nor need its reduced optical depth be under `cell_depth`, provided that `across_grid` cells span
 * the visible region and `across_surfaces` cells span the mean distance to surfaces. */
static const double cell_depth = 0.1, across_grid = 28, across_surfaces = 12;

/* A grid's short axis is still divided into layers of about this optical depth. */
static const double layer_depth = 0.25, fewest_layers = 4, most_layers = 12;

/* A grid extends this fraction of its size beyond what is visible. The outer half of that fades. */
static const double margin = 0.12;

/* A grid is added only if its cells are at most this fraction of the previous grid's in size. */
static const double max_cell_ratio = 0.7;

typedef struct planner {
    ty_arena *arena;
    ty_ms_domain *domain;
    double fineness; /* 1 at the default tolerance. */
    double pixel;    /* The cell size for a pixel of size 1. */
    double share;
    double last_cell;
} planner;

static double layers_in(const planner *p, double side)
{
    return ceil(ty_clamp(side * p->domain->max_sigma_t * p->fineness / layer_depth, fewest_layers,
                         most_layers * p->fineness));
}

static double cells_along(const planner *p, double side, double cell)
{
    return ty_max(ceil(side / cell), ty_min(layers_in(p, side), ceil(cbrt(view_cells * p->share))));
}

/* The smallest power of the cube root of 2 that is at least `cell` and meets the budget. Quantising
 * the size keeps the cells in place while the camera moves. */
static double affordable_cell(const planner *p, ty_box box, double cell, double budget)
{
    ty_vec3 size = ty_box_size(box);
    budget *= pow(p->fineness, 2);
    for (double step = ceil(3 * log2(ty_max(cell, ty_magnitude(size) / budget)));; step++) {
        cell = exp2(step / 3);
        double count = cells_along(p, size.x, cell) * cells_along(p, size.y, cell) *
                       cells_along(p, size.z, cell);
        if (count <= budget || cell >= ty_magnitude(size))
            return cell;
    }
}

/* Where the grid ends at the domain's edge it gets one more empty cell, so that it includes a
 * floor. */
static void lay_out_axis(const planner *p, ty_radiance_grid *grid, int axis, double cell,
                         double fade)
{
    ty_range whole = {p->domain->bounds.low.at[axis], p->domain->bounds.high.at[axis]};
    ty_range span = {grid->box.low.at[axis], grid->box.high.at[axis]};
    bool from_start = span.low <= whole.low, to_end = span.high >= whole.high;
    double count = cells_along(p, ty_range_width(span), cell);
    if ((from_start && to_end) || count > ceil(ty_range_width(span) / cell))
        cell = ty_range_width(span) / count;
    else
        span = (ty_range){floor(span.low / cell) * cell, ceil(span.high / cell) * cell};
    span = (ty_range){span.low - from_start * cell, span.high + to_end * cell};
    grid->box.low.at[axis] = span.low;
    grid->box.high.at[axis] = span.high;
    grid->size[axis] = (int)round(ty_range_width(span) / cell);
    grid->per_cell.at[axis] = 1 / cell;
    grid->core.low.at[axis] = from_start ? -INFINITY : span.low + fade;
    grid->core.high.at[axis] = to_end ? INFINITY : span.high - fade;
}

static void add_grid(planner *p, ty_box box, double cell)
{
    double fade = margin / 2 * ty_magnitude(ty_box_size(box));
    ty_radiance_grid grid = {.box = box, .per_fade = 1 / fade};
    for (int axis = 0; axis < 3; axis++)
        lay_out_axis(p, &grid, axis, cell, fade);
    TY_PUSH(p->arena, p->domain->radiance_cache.grids) = grid;
    p->last_cell = cell;
}

/* Widens a box within the domain. A side that would stop just short of the domain's edge snaps to
 * it. */
static ty_box widen(const planner *p, ty_box box, double reach)
{
    const ty_box *whole = &p->domain->bounds;
    for (int i = 0; i < 3; i++) {
        double low = box.low.at[i] - reach, high = box.high.at[i] + reach;
        box.low.at[i] = low - reach / 2 < whole->low.at[i] ? whole->low.at[i] : low;
        box.high.at[i] = high + reach / 2 > whole->high.at[i] ? whole->high.at[i] : high;
    }
    return box;
}

static void add_surround(planner *p, ty_box box, double least_cell)
{
    double cell = affordable_cell(p, box, least_cell, surround_cells * ty_min(4 * p->share, 1));
    if (cell <= max_cell_ratio * p->last_cell)
        add_grid(p, box, cell);
}

/* The bounds of what is seen with a pixel size of about 2^octave or less. */
static ty_box visible_box(const ty_ms_domain *domain, int octave)
{
    ty_box box = ty_box_nothing();
    for (size_t i = 0; i < domain->regions.count; i++)
        if (domain->regions.items[i].octave <= octave)
            box = ty_box_join(box, domain->regions.items[i].box);
    return ty_box_overlap(box, domain->bounds);
}

/* The cell size below which the cache would gain no useful detail. */
static double finest_cell(const planner *p, ty_box visible)
{
    const ty_ms_domain *domain = p->domain;
    double cell =
        ty_min(cell_depth / domain->max_sigma_t, ty_magnitude(ty_box_size(visible)) / across_grid);
    if (domain->surface_hits > 0)
        cell = ty_min(cell, exp(domain->log_distance_sum / domain->surface_hits) / across_surfaces);
    return cell / p->fineness;
}

static void add_visible_grids(planner *p, ty_range octaves)
{
    ty_box all = visible_box(p->domain, (int)octaves.high);
    double length = ty_max(ty_magnitude(ty_box_size(all)), ldexp(p->pixel, (int)octaves.high));
    double finest = finest_cell(p, all),
           coarse = 2 * ty_max(finest, ldexp(p->pixel, (int)octaves.high));
    double influence = ty_max(length, ty_min(1 / p->domain->max_sigma_t, 100 * length));
    add_surround(p, widen(p, all, 12 * influence), coarse);
    add_surround(p, widen(p, all, 2 * influence), coarse);
    for (int octave = (int)octaves.high; octave >= octaves.low; octave--) {
        ty_box visible = visible_box(p->domain, octave);
        double cell = ty_max(finest, ldexp(p->pixel, octave));
        if (ty_box_is_empty(visible))
            continue;
        ty_box box =
            widen(p, visible, ty_max(margin * ty_magnitude(ty_box_size(visible)), 5 * cell));
        cell = affordable_cell(p, box, cell, view_cells * p->share);
        if (cell <= max_cell_ratio * p->last_cell)
            add_grid(p, box, cell);
    }
}

void ty_cascade_plan(ty_arena *arena, const ty_marcher *marcher, ty_ms_domain *domain, double share)
{
    const ty_render_options *options = &marcher->scene->options;
    double fineness = ty_clamp(cbrt(TY_DEFAULT_TOLERANCE / options->tolerance), 0.4, 2);
    double across = ty_max(options->width, options->height);
    planner p = {arena,    domain,
                 fineness, cell_pixels * ty_min(across / least_pixels, 1) / fineness,
                 share,    INFINITY};
    ty_range octaves = {INFINITY, -INFINITY};
    for (size_t i = 0; i < domain->regions.count; i++)
        octaves = ty_range_join(
            octaves, (ty_range){domain->regions.items[i].octave, domain->regions.items[i].octave});
    if (domain->regions.count > 0 && !ty_box_is_empty(visible_box(domain, (int)octaves.high))) {
        add_visible_grids(&p, octaves);
    } else {
        ty_vec3 centre = ty_grid_mapping_to_world(&domain->radiance_cache.mapping,
                                                  ty_box_centre(domain->bounds));
        add_surround(&p, domain->bounds,
                     ty_min(2 * p.pixel * ty_camera_pixel_size(&marcher->scene->camera, centre),
                            ty_magnitude(ty_box_size(domain->bounds)) / fewest_layers));
    }
    domain->planned_grids = domain->radiance_cache.grids.count;
    domain->radiance_cache.grids.count = 0;
}

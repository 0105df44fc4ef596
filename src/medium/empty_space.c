#include "medium/empty_space.h"

#include "medium/density_cache.h"

/* Bounding a cell costs as much as about a hundred samples. So a cell pays if it is some steps
 * long and some samples wide. One that is very many steps long pays even for a single ray. */
static const double fewest_steps = 8, fewest_across = 12, most_steps = 128;

/* An edge step may be this many footprints long, if a chord still takes this many of them. */
static const double edge_footprints = 3, steps_per_chord = 4;

/* The search stops after this many batches, in case something else ends the ray first. */
enum { MOST_BATCHES = 128 };

/* Whether the density fills the centres of all eight children of a cube. */
static bool seems_full(const ty_medium *medium, ty_box box)
{
    ty_nodes nodes;
    ty_float8 values[3];
    for (int i = 0; i < TY_LANES; i++) {
        ty_vec3 place = ty_vec(i & 1 ? 0.75 : 0.25, i & 2 ? 0.75 : 0.25, i & 4 ? 0.75 : 0.25);
        ty_nodes_set(&nodes, i, ty_add(box.low, ty_mul(place, ty_box_size(box))));
    }
    ty_medium_density(medium, &nodes, values);
    return ty_medium_filled(medium, values) == (1u << TY_LANES) - 1;
}

bool ty_empty_space_splits(const ty_bounds_grid *grid, const ty_bounds_cell *cell)
{
    const ty_medium *medium = grid->medium;
    if (ty_medium_is_empty(medium, cell->bounds))
        return false;
    bool full = cell->bounds.low > medium->negligible;
    if (cell->crossing > most_steps * medium->step.suggested / TY_LANES)
        return !full ||
               !ty_medium_is_uniform(medium, cell->bounds, cell->crossing, grid->sampling->tolerance);
    return !full && !(grid->symmetry == TY_FIELD_GENERAL && seems_full(medium, cell->box));
}

int ty_empty_space_level(const ty_medium *medium, double across, double along)
{
    return ty_bounds_level(medium->grid, ty_clamp(fewest_across * across, fewest_steps * along,
                                                  most_steps * along));
}

double ty_edge_step(const ty_step_size *size, double footprint)
{
    if (!size->high_frequency)
        return size->suggested / TY_LANES;
    return ty_max(size->edge_step, ty_min(edge_footprints * footprint, size->filled_chord / steps_per_chord));
}

typedef struct search {
    const ty_medium_ray *ray;
    const ty_medium *medium;
    const ty_local_ray *in_grid;
    double t, end;
    double cell_end; /* Of the cell at t, if that may hold something. */
    double step;
    int level;
} search;

static void choose_step(search *s)
{
    const ty_medium_ray *ray = s->ray;
    double width =
        ty_footprint_width(&ray->footprint, &ray->thread->media->sampling, &ray->ray, s->t);
    s->step = ty_edge_step(&s->medium->step, width);
    double half_step = s->medium->step.suggested / TY_LANES / 2;
    s->level = ty_empty_space_level(s->medium, width, ty_max(s->step, half_step));
}

/* Takes up to eight steps through cells that may hold something, and stores their midpoints. */
static int take_steps(search *s, double places[TY_LANES])
{
    int count = 0;
    choose_step(s);
    while (count < TY_LANES && s->t < s->end) {
        if (s->t >= s->cell_end) {
            ty_majorant_segment cell = ty_bounds_segment(&s->ray->thread->bounds, s->medium->grid,
                                                         s->in_grid, s->t, s->level);
            s->cell_end = cell.until;
            if (ty_majorant_segment_peak(&cell) <= s->medium->negligible) {
                s->t = cell.until;
                continue;
            }
        }
        double next = ty_min(ty_max(s->t + s->step, s->t * (1 + 1e-12)), s->end);
        places[count++] = (s->t + next) / 2;
        s->t = next;
    }
    return count;
}

/* The index of the first of the places that is in the density, or else their count. */
static int first_filled(const search *s, double places[TY_LANES], int count)
{
    const ty_ray *ray = &s->ray->ray;
    ty_nodes nodes;
    ty_float8 values[3];
    for (int i = count; i < TY_LANES; i++)
        places[i] = places[count - 1];
    TY_VECTORISE
    for (int i = 0; i < TY_LANES; i++) {
        nodes.x[i] = ray->origin.x + ray->direction.x * places[i];
        nodes.y[i] = ray->origin.y + ray->direction.y * places[i];
        nodes.z[i] = ray->origin.z + ray->direction.z * places[i];
    }
    ty_medium_sample(s->ray->thread, s->medium, &nodes, values);
    return __builtin_ctz(ty_medium_filled(s->medium, values) | 1u << count);
}

/* The density begins within a step before `filled`. Where it has a sharp edge, starting each ray's
 * panels just there gives them all the same error, which would otherwise show as contour lines. */
static double find_boundary(const search *s, double filled)
{
    if (ty_has_soft_edge(&s->medium->step) && s->step <= s->medium->step.edge_step)
        return filled - s->step / 2;
    double places[TY_LANES], part = s->step / TY_LANES;
    for (int i = 0; i < TY_LANES; i++)
        places[i] = filled - (TY_LANES - 0.5 - i) * part;
    return filled - (TY_LANES - first_filled(s, places, TY_LANES)) * part;
}

ty_empty_space ty_empty_space_skip(const ty_medium_ray *ray, const ty_medium *medium,
                                   const ty_local_ray *in_grid, ty_range along)
{
    search s = {ray, medium, in_grid, along.low, along.high, .cell_end = along.low};
    for (int batch = 0; batch < MOST_BATCHES && s.t < s.end; batch++) {
        double places[TY_LANES];
        int count = take_steps(&s, places), first = count > 0 ? first_filled(&s, places, count) : 0;
        if (first < count)
            return (ty_empty_space){ty_max(find_boundary(&s, places[first]), along.low), true};
    }
    return (ty_empty_space){ty_min(s.t, s.end), false};
}

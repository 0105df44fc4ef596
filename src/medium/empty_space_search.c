/* The search of empty_space.h, built once for each instruction set. */
#include "medium/density_cache.h"
#include "medium/empty_space.h"
#include "medium/step_length.h"

/* The search stops after this many batches, in case something else ends the ray first. */
enum { MOST_BATCHES = 64 };

/* A density takes hardly longer for this many points than for eight. */
enum { MOST_PLACES = 2 * TY_LANES };

/* A step through the density cache costs about so many times less than a sample of the density. So
 * where there is a cache, cells must be that much longer to be worth bounding. */
static const double cache_speedup = 6;

typedef struct search {
    const ty_medium_ray *ray;
    const ty_medium *medium;
    const ty_local_ray *in_grid;
    double t, end;
    double cell_end; /* Of the cell at t, if that may hold something. */

    /* These follow the footprint, and are chosen again beyond `chosen_until`. */
    double step, chosen_until;
    int level;
} search;

static void choose_step(search *s)
{
    const ty_medium_ray *ray = s->ray;
    const ty_step_size *size = &s->medium->step;
    double width =
        ty_footprint_width(&ray->footprint, &ray->thread->media->sampling, &ray->ray, s->t);
    s->step = ty_max(ty_min(ty_edge_step(size, width), (s->end - s->t) / TY_LANES), 1e-12 * s->t);
    s->chosen_until = s->t + ty_max(s->t / 8, TY_LANES * size->suggested);

    /* Bounds on noise are too loose for cells much smaller than its panels to be empty. */
    double least = size->high_frequency ? size->suggested / TY_LANES / 2 : 0;
    const ty_density_cache *cache = s->medium->density_cache;
    if (cache && ty_density_cache_covers(cache, ray->thread->media, ty_ray_at(&ray->ray, s->t)))
        least = ty_max(least, cache_speedup * cache->cell);
    s->level = ty_empty_space_level(s->medium, width, ty_max(s->step, least));
}

/* Takes up to `most` steps through cells that may hold something, and stores their midpoints. */
static int take_steps(search *s, double *places, int most)
{
    int count = 0;
    if (s->t >= s->chosen_until)
        choose_step(s);
    double t = s->t, step = s->step;
    while (count < most && t < s->end) {
        if (t >= s->cell_end) {
            ty_majorant_segment cell = ty_bounds_segment(&s->ray->thread->bounds, s->medium->grid,
                                                         s->in_grid, t, s->level);
            s->cell_end = ty_min(cell.until, s->end);
            t = ty_majorant_segment_peak(&cell) <= s->medium->negligible ? s->cell_end : t;
        }
        for (; count < most && t < s->cell_end; t += step)
            places[count++] = t + ty_min(step, s->end - t) / 2;
    }
    s->t = t;
    return count;
}

/* Whether the steps of a panel resolve the edge of the density as well as those of the search. */
static bool is_soft(const search *s)
{
    return ty_has_soft_edge(&s->medium->step) && s->step <= s->medium->step.edge_step;
}

/* The index of the first of the places that is in the density, or else their count. */
static int first_in_field(const search *s, const double *places, int count)
{
    const ty_ray *ray = &s->ray->ray;
    double x[MOST_PLACES], y[MOST_PLACES], z[MOST_PLACES];
    ty_float8 values[3][MOST_PLACES / TY_LANES];
    size_t padded = ((size_t)count + TY_LANES - 1) / TY_LANES * TY_LANES;
    for (size_t i = 0; i < padded; i += TY_LANES) {
        ty_double8 t = *(const ty_double8 *)&places[i];
        *(ty_double8 *)&x[i] = ray->origin.x + ray->direction.x * t;
        *(ty_double8 *)&y[i] = ray->origin.y + ray->direction.y * t;
        *(ty_double8 *)&z[i] = ray->origin.z + ray->direction.z * t;
    }
    ty_field_batch(s->medium->field, &(ty_points){x, y, z, .count = padded},
                   (float *[]){(float *)values[0], (float *)values[1], (float *)values[2]});
    s->ray->thread->counts.densities += padded;
    uint64_t filled = (uint64_t)1 << count;
    size_t next = s->medium->channels > 1;
    for (size_t i = 0; i < padded / TY_LANES; i++)
        filled |= (uint64_t)ty_medium_filled(
                      s->medium, (ty_float8[]){values[0][i], values[next][i], values[2 * next][i]})
                  << i * TY_LANES;

    return __builtin_ctzll(filled);
}

/* The same for those that may be in it. With a cache, there are eight at most. That is not valid at
 * the edge of the density, and a soft edge is left to the next panel. */
static int first_filled(const search *s, double *places, int count)
{
    for (int i = count; i % TY_LANES != 0; i++)
        places[i] = places[count - 1];
    if (!s->medium->density_cache)
        return first_in_field(s, places, count);
    ty_nodes nodes;
    ty_float8 values[3] = {0};
    ty_nodes_along(&nodes, &s->ray->ray, *(const ty_double8 *)places);
    int known =
        ty_density_cache_read(s->ray->thread, s->medium, &nodes, is_soft(s) ? 1 : TY_LANES, values);
    return known == 0
               ? first_in_field(s, places, count)
               : __builtin_ctz(ty_medium_filled(s->medium, values) | 1u << known | 1u << count);
}

/* The density begins within a step before `filled`. Where it has a sharp edge, starting each ray's
 * panels just there gives them all the same error, which would otherwise show as contour lines. */
static double find_boundary(const search *s, double filled)
{
    if (is_soft(s))
        return filled - s->step / 2;
    double places[TY_LANES], part = s->step / TY_LANES;
    for (int i = 0; i < TY_LANES; i++)
        places[i] = filled - (TY_LANES - 0.5 - i) * part;
    return filled - (TY_LANES - first_filled(s, places, TY_LANES)) * part;
}

static ty_empty_space find_empty_space(const ty_medium_ray *ray, const ty_medium *medium,
                                       const ty_local_ray *in_grid, ty_range along)
{
    search s = {ray,
                medium,
                in_grid,
                along.low,
                along.high,
                .cell_end = along.low,
                .chosen_until = along.low};
    for (int batch = 0; batch < MOST_BATCHES && s.t < s.end; batch++) {
        double places[MOST_PLACES];
        int count = take_steps(&s, places, medium->density_cache ? TY_LANES : MOST_PLACES);
        int first = count > 0 ? first_filled(&s, places, count) : 0;

        if (first < count)
            return (ty_empty_space){ty_max(find_boundary(&s, places[first]), along.low), true};
    }
    return (ty_empty_space){ty_min(s.t, s.end), false};
}

const ty_empty_space_kernels TY_KERNEL(ty_empty_space_kernels) = {.find = find_empty_space};

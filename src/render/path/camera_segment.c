#include "render/path/camera_segment.h"

#include "render/path/piecewise_segment.h"
#include "render/path/track.h"
#include "render/path/walk.h"
#include "render/scene/analytic_fog.h"

/* The part of the paths that is shared out by bulk, with diffusing media and without. */
static const double diffusing_by_bulk = 0.5, plain_by_bulk = 0.1;

/* Light that has scattered once shows the finest detail, so it gets more care than the rest. */
enum { FIRST_BEAMS = 4 };
static const ty_ray_budget first_effort = {0.002f, 2};

typedef struct sight {
    ty_paths *paths;
    const ty_segment *segment;
    const ty_interior_stack *inside;
    const ty_light_set *lights;
    ty_scatterer *scatterers;
} sight;

/* The glow from a unit of length at a distance. */
static ty_rgba radiance_at(const sight *self, const ty_piecewise_segment *stretch, double t,
                           const ty_sample_vector *draw)
{
    ty_paths *paths = self->paths;
    ty_vertex vertex = {{ty_ray_at(&self->segment->ray, t), self->segment->ray.direction},
                        self->scatterers,
                        0,
                        self->lights};
    ty_rgba seen = ty_piecewise_segment_seen(paths, stretch, &self->segment->ray, t),
            radiance = {0};
    if (paths->scene->graph->analytic_fogs.count > 0) {
        ty_segment_radiance haze = ty_analytic_fog_radiance(paths->scene->graph, self->segment, t);
        seen *= ty_rgba_of(&haze.transmittance);
    }
    float scale = 0;
    for (size_t i = 0; i < stretch->count; i++) {
        const ty_segment_medium *presence = &stretch->presences[i];
        const ty_path_medium *matter = presence->matter;
        if (ty_rgba_is_black(matter->emission) && ty_rgba_is_black(matter->sigma_s))
            continue;
        ty_rgba amount =
            seen * ty_majorant_segment_density(paths, matter, &presence->leg, vertex.ray.origin);
        ty_scatterer scatterer = {matter, amount * matter->sigma_s};
        radiance += amount * matter->emission;
        scale += ty_rgba_peak(scatterer.weight);
        if (!ty_rgba_is_black(scatterer.weight))
            self->scatterers[vertex.count++] = scatterer;
    }
    if (vertex.count == 0)
        return radiance;
    ty_ray_budget effort = {first_effort.least * scale, first_effort.probes};
    ty_direct_lighting lights =
        ty_direct_lighting_sample(paths, &vertex, draw, FIRST_BEAMS, effort);
    return radiance + lights.light +
           ty_walk_from_vertex(paths, &vertex, self->inside, lights.chosen, draw);
}

static ty_rgba mean_radiance(const sight *self, const ty_piecewise_segments *stretches, int count)
{
    double lit = 0, bulk = 0;
    for (size_t i = 0; i < stretches->list.count; i++) {
        lit += stretches->list.items[i].lit;
        bulk += stretches->list.items[i].bulk;
    }
    double by_bulk = lit == 0 ? 1 : stretches->diffusing ? diffusing_by_bulk : plain_by_bulk;
    double per_lit = lit == 0 ? 0 : count * (1 - by_bulk) / lit, per_bulk = count * by_bulk / bulk;

    ty_sample_vector draw = ty_sample_vector_random(self->paths->rng);
    double mark = ty_rng_unit(self->paths->rng);
    ty_accumulator sum = {0};
    for (size_t i = 0; i < stretches->list.count; i++) {
        const ty_piecewise_segment *stretch = &stretches->list.items[i];
        double starts = stretch->lit * per_lit + stretch->bulk * per_bulk;
        double spacing = ty_range_width(stretch->along) / starts;
        while (mark < starts) {
            ty_rgba radiance =
                radiance_at(self, stretch, stretch->along.low + mark * spacing, &draw);
            ty_accumulator_add(&sum, radiance * (float)spacing);
            ty_sample_vector_advance(&draw);
            mark += 1;
        }
        mark -= starts;
    }
    self->paths->counts.paths += (size_t)count;
    return ty_accumulator_mean(&sum, 1);
}

ty_segment_radiance ty_paths_integrate(ty_paths *paths, const ty_segment *segment,
                                       const ty_interior_stack *inside, int path_count)
{
    ty_arena_mark mark = paths->scratch->top;
    ty_piecewise_segments stretches = ty_piecewise_segments_find(paths, segment, path_count);
    ty_segment_radiance integral = {stretches.haze, ty_rgba_rgb(stretches.transmittance)};
    if (stretches.list.count > 0) {
        sight self = {paths, segment, inside, &paths->scene->light_sets[segment->lights],
                      TY_NEW_ARRAY(paths->scratch, ty_scatterer, stretches.most_presences)};
        integral.radiance = ty_rgb_add(integral.radiance,
                                       ty_rgba_rgb(mean_radiance(&self, &stretches, path_count)));
    }
    ty_arena_rewind(paths->scratch, mark);
    return integral;
}

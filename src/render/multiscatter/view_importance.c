#include "render/multiscatter/view_importance.h"

#include "render/multiscatter/reduced_coefficients.h"

enum { RAYS_ACROSS = 28, SEGMENTS = 4, MOST_PANELS = 160 };

/* Little light escapes from beyond this reduced optical depth. */
static const double max_tau = 6;

/* Panels grow by this factor, so that an unbounded medium is crossed in few of them. */
static const double growth = 1.12;

static void add_visible_point(ty_arena *arena, ty_ms_domain *domain, const ty_camera *camera,
                              ty_vec3 point)
{
    int octave = ilogb(ty_camera_pixel_size(camera, point));
    ty_vec3 coords = ty_grid_mapping_from_world(&domain->radiance_cache.mapping, point);
    size_t i = 0;
    while (i < domain->regions.count && domain->regions.items[i].octave != octave)
        i++;
    if (i == domain->regions.count)
        TY_PUSH(arena, domain->regions) = (ty_lod_region){octave, ty_box_nothing()};
    domain->regions.items[i].box =
        ty_box_join(domain->regions.items[i].box, (ty_box){coords, coords});
}

static void sample_interval(ty_arena *arena, const ty_marcher *marcher, const ty_ray *ray,
                            const ty_medium_interval *interval)
{
    const ty_medium *medium = interval->medium;
    ty_ms_domain *domain = ty_ms_domain_of(marcher, medium);
    double sigma_t = ty_rgba_peak(ty_reduced_coefficients_of(medium).sigma_t), tau = 0;
    double length =
        ty_min(ty_min(ty_range_width(interval->along) / 2, 2 * medium->step.panel), 2 / sigma_t);
    length = ty_max(length, ty_range_width(interval->along) * pow(growth, -MOST_PANELS));
    for (double t = interval->along.low; t < interval->along.high && tau < max_tau;) {
        ty_range panel = {t, ty_min(t + length, interval->along.high)};
        ty_nodes nodes;
        ty_float8 values[3];
        ty_rule_place(&marcher->media->sampling.midpoint, ray, panel, &nodes);
        ty_medium_density(medium, &nodes, values);
        for (int i = 0; i < TY_LANES && tau < max_tau; i++) {
            double own = sigma_t * fmaxf(values[0][i], fmaxf(values[1][i], values[2][i]));
            if (!(own * (panel.high - interval->along.low) >
                  marcher->media->sampling.tolerance / 4))
                continue;
            add_visible_point(arena, domain, &marcher->scene->camera, ty_nodes_get(&nodes, i));
            domain->max_sigma_t = ty_max(domain->max_sigma_t, own);
            tau += own * ty_range_width(panel) / TY_LANES;
        }
        t = ty_max(panel.high, nextafter(t, INFINITY));
        length *= growth;
    }
}

static void sample_segment(ty_arena *arena, ty_march_thread *march_thread,
                           const ty_segment *segment)
{
    const ty_medium_intervals *intervals =
        ty_media_along(march_thread->media_thread, &segment->ray, segment->length, segment->hidden);
    for (size_t i = 0; i < intervals->count; i++) {
        ty_ms_domain *domain = ty_ms_domain_of(march_thread->marcher, intervals->items[i].medium);
        if (!domain)
            continue;
        sample_interval(arena, march_thread->marcher, &segment->ray, &intervals->items[i]);
        if (intervals->items[i].along.high == segment->length) {
            domain->log_distance_sum += log(segment->length);
            domain->surface_hits++;
        }
    }
}

void ty_view_importance_find(ty_arena *arena, const ty_solver_thread *thread)
{
    const ty_render_options *options = &thread->tracer->scene->options;
    for (int row = 0; row <= RAYS_ACROSS; row++)
        for (int column = 0; column <= RAYS_ACROSS; column++) {
            ty_segment segments[SEGMENTS];
            size_t count = ty_trace_visibility_pass(
                thread->tracer, (double)options->width * column / RAYS_ACROSS,
                (double)options->height * row / RAYS_ACROSS, segments, SEGMENTS);
            for (size_t i = 0; i < count; i++)
                sample_segment(arena, thread->march_thread, &segments[i]);
        }
}

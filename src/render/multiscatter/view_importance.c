#include "render/multiscatter/view_importance.h"

#include "medium/iterator.h"
#include "render/multiscatter/reduced_coefficients.h"

enum { RAYS_ACROSS = 28, SEGMENTS = 4, MOST_PANELS = 160 };

/* Light from deeper than this, as diffusion counts it, hardly finds its way out. */
static const double felt_depth = 6;

/* Each panel is this much longer than the last, so that an endless medium is crossed. */
static const double growth = 1.12;

static void note(ty_arena *arena, ty_ms_domain *domain, const ty_camera *camera, ty_vec3 point)
{
    int octave = ilogb(ty_camera_pixel_size(camera, point));
    ty_vec3 place = ty_grid_mapping_locate(&domain->radiance_cache.mapping, point);
    size_t i = 0;
    while (i < domain->bands.count && domain->bands.items[i].octave != octave)
        i++;
    if (i == domain->bands.count)
        TY_PUSH(arena, domain->bands) = (ty_lod_region){octave, ty_box_nothing()};
    domain->bands.items[i].box = ty_box_join(domain->bands.items[i].box, (ty_box){place, place});
}

static void follow(ty_arena *arena, const ty_media *media, const ty_ray *ray,
                   const ty_medium_iterator *iterator)
{
    const ty_medium *medium = iterator->medium;
    ty_ms_domain *domain = ty_ms_domain_of(medium);
    double sigma = ty_rgba_peak(ty_reduced_coefficients_of(medium).sigma), depth = 0;
    double length =
        ty_min(ty_min(ty_range_width(iterator->along) / 2, 2 * medium->panel), 2 / sigma);
    length = ty_max(length, ty_range_width(iterator->along) * pow(growth, -MOST_PANELS));
    for (double t = iterator->along.low; t < iterator->along.high && depth < felt_depth;) {
        ty_range panel = {t, ty_min(t + length, iterator->along.high)};
        ty_nodes nodes;
        ty_float8 values[3];
        ty_rule_place(&media->even, ray, panel, &nodes);
        ty_medium_sample(medium, &nodes, values);
        for (int i = 0; i < TY_LANES && depth < felt_depth; i++) {
            double own = sigma * fmaxf(values[0][i], fmaxf(values[1][i], values[2][i]));
            if (!(own * (panel.high - iterator->along.low) > media->sampling.tolerance / 4))
                continue;
            note(arena, domain, &media->scene->camera, ty_nodes_get(&nodes, i));
            domain->densest = ty_max(domain->densest, own);
            depth += own * ty_range_width(panel) / TY_LANES;
        }
        t = ty_max(panel.high, nextafter(t, INFINITY));
        length *= growth;
    }
}

static void look_along(ty_arena *arena, ty_media_cursor *cursor, const ty_segment *segment)
{
    ty_arena_mark mark = cursor->scratch->top;
    ty_medium_iterators iterators = ty_medium_iterators_find(
        cursor, segment, ty_min(segment->length, cursor->media->sampling.horizon));
    for (size_t i = 0; i < iterators.count; i++) {
        ty_ms_domain *domain = ty_ms_domain_of(iterators.items[i]->medium);
        if (!domain)
            continue;
        follow(arena, cursor->media, &segment->ray, iterators.items[i]);
        if (iterators.items[i]->along.high == segment->length) {
            domain->log_range += log(segment->length);
            domain->surfaces++;
        }
    }
    ty_arena_rewind(cursor->scratch, mark);
}

void ty_ms_domains_sight(ty_arena *arena, const ty_solver_thread *scout)
{
    const ty_render_options *options = &scout->tracer->scene->options;
    scout->cursor->probing = false;
    for (int row = 0; row <= RAYS_ACROSS; row++)
        for (int column = 0; column <= RAYS_ACROSS; column++) {
            ty_segment segments[SEGMENTS];
            size_t count = ty_trace_visibility_pass(
                scout->tracer, (double)options->width * column / RAYS_ACROSS,
                (double)options->height * row / RAYS_ACROSS, segments, SEGMENTS);
            for (size_t i = 0; i < count; i++)
                look_along(arena, scout->cursor, &segments[i]);
        }
    scout->cursor->probing = true;
}

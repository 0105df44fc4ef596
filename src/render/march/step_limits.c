#include "render/march/step_limits.h"

/* Among aggregated media, the shortest step is this many times the query's. */
static const double aggregated_step = 2.5;

/* A ray sees about this many optical depths into a medium. */
static const double visible_depth = 2;

static double shortest_panel(const ty_march_state *march, double t)
{
    const ty_medium_ray *ray = &march->ray;
    if (march->query->shortest_step == 0)
        return 0;
    return TY_LANES * march->query->shortest_step *
           ty_footprint_width(&ray->footprint, &ray->thread->media->sampling, &ray->ray, t);
}

bool ty_aggregated_is_fine(const ty_march_state *march, const ty_medium_iterator *iterator)
{
    const ty_step_size *step = &iterator->medium->step;
    return step->high_frequency ||
           step->suggested < aggregated_step * shortest_panel(march, iterator->along.low);
}

/* The longest panel that a medium allows where it is not empty. */
static double own_panel(const ty_march_state *march, const ty_active_medium *own, double t)
{
    const ty_medium_iterator *iterator = &own->iterator;
    if (own->is_faint)
        return INFINITY;
    if (iterator->medium->container->aggregated)
        return ty_max(iterator->segment.panel, aggregated_step * shortest_panel(march, t));
    return iterator->segment.panel;
}

static void add_medium(ty_step_limits *limits, const ty_march_state *march,
                       const ty_active_medium *own, double t)
{
    const ty_medium *medium = own->iterator.medium;
    const ty_medium_segment *segment = &own->iterator.segment;
    if (!own->is_projected)
        limits->stop = ty_min(limits->stop, own->iterator.along.high);
    if (segment->ends_panel && !own->is_faint)
        limits->stop = ty_min(limits->stop, segment->end);
    if (segment->empty && !own->is_faint)
        return;
    double panel = own_panel(march, own, t);
    if (segment->high_frequency && isfinite(panel)) {
        limits->midpoint = ty_min(limits->midpoint, panel);
        limits->shortest =
            ty_max(limits->shortest, medium->container->aggregated ? ty_min(limits->midpoint, panel)
                                                                   : shortest_panel(march, t));
    } else {
        limits->longest = ty_min(limits->longest, panel);
        if (medium->grid && isfinite(panel))
            limits->visible_length = ty_max(limits->visible_length,
                                            ty_min(ty_range_width(own->iterator.along),
                                                   visible_depth / ty_rgb_peak(medium->sigma_t)));
    }
    limits->covered = ty_max(limits->covered, own->iterator.along.high);
    limits->varies |= medium->field || own->radiance_source || own->is_projected;
    limits->has_grid |= medium->field && !medium->profile;
    limits->scatters |= medium->scatters && own->gives_light;
}

static ty_active_medium *begin_next(ty_active_media *active, ty_active_media *waiting)
{
    waiting->count--;
    return active->items[active->count++] = *waiting->items++;
}

/* A panel that has begun takes in the projected media that start within it. Any other ends it. */
static void add_waiting(ty_step_limits *limits, ty_march_state *march, ty_active_media *waiting,
                        double t)
{
    while (waiting->count > 0) {
        const ty_active_medium *next = waiting->items[0];
        double start = next->iterator.along.low;
        double longest = ty_min(limits->longest, limits->midpoint);
        double reach = ty_min(ty_min(limits->stop, limits->covered),
                              t + ty_min(longest, own_panel(march, next, t)));
        if (next->is_projected && start < reach) {
            add_medium(limits, march, begin_next(&march->active, waiting), t);
            continue;
        }
        if (!next->is_projected || start < t + longest || limits->covered == t)
            limits->stop = ty_min(limits->stop, start);
        else
            limits->covered = ty_min(limits->covered, start);
        return;
    }
}

void ty_step_limits_of_media(ty_step_limits *limits, ty_march_state *march,
                             ty_active_media *waiting, ty_range rest)
{
    ty_active_media *active = &march->active;
    double t = rest.low;
    while (waiting->count > 0 && waiting->items[0]->iterator.along.low <= t)
        begin_next(active, waiting);
    *limits = (ty_step_limits){rest.high, .covered = t, .longest = INFINITY, .midpoint = INFINITY};
    size_t kept = 0;
    for (size_t i = 0; i < active->count; i++) {
        ty_active_medium *own = active->items[i];
        if (own->iterator.along.high <= t)
            continue;
        if (own->iterator.segment.end <= t && !own->is_faint)
            ty_medium_next(&own->iterator, &march->ray, t);
        add_medium(limits, march, own, t);
        active->items[kept++] = own;
    }
    active->count = kept;
    add_waiting(limits, march, waiting, t);
}

static bool add_beams(ty_step_limits *limits, const ty_march_state *march, double t)
{
    const ty_beam_source *beams = march->query->beams;
    double until, panel = TY_LANES * beams->step(beams, &march->ray.ray, t, &until);
    limits->stop = ty_min(limits->stop, until);
    if (isinf(panel))
        return false;
    limits->longest = ty_min(limits->longest, panel);
    limits->shortest = limits->midpoint = ty_min(limits->midpoint, panel);
    return true;
}

bool ty_step_limits_add_lights(ty_step_limits *limits, const ty_march_state *march, double t)
{
    bool lit = march->query->beams && add_beams(limits, march, t);
    for (size_t i = 0; i < march->lights.count && limits->scatters; i++) {
        const ty_light_segment *light = &march->lights.items[i];
        if (t < light->lit.low) {
            limits->stop = ty_min(limits->stop, light->lit.low);
        } else if (t < light->lit.high) {
            limits->stop = ty_min(limits->stop, light->lit.high);
            limits->longest = ty_min(limits->longest, ty_light_segment_panel(light, t));
            lit = true;
        }
    }
    return lit;
}

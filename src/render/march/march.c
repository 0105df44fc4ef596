#include "render/march/march.h"

#include "render/march/panel.h"
#include "render/scene/analytic_fog.h"

/* One panel's error estimate may be this many tolerances. Errors in smooth media show as bands and
 * edges; those under a noisy shadow are lost in its dapples. Even steps have their length from
 * probing, and are split only where that proves far too long. */
static const double plain_budget = 0.4, dappled_budget = 1, even_budget = 2;

/* In a regular pattern the errors of panels add up, so where they are more than a few, each gets
 * less. Past `patience` each gets more again, so that every ray ends. */
static const double few_panels = 2, most_sharing = 100, patience = 2000;

/* Even steps that are hardly seen grow to this many times their length. */
static const double most_lengthening = 3;

/* A ray through smooth media sums many dapples, so it reads their light grid this much coarser. */
static const double dappled_blur = 3;

/* Nothing is known of media beyond this many times a segment's length. */
static const double look_beyond = 1.25;

/* Reading the clock costs enough that only one ray in so many is timed. */
enum { TIMED_RAYS = 31 };

typedef struct walker {
    ty_march march;
    double tolerance;
    ty_medium_iterators waiting; /* Those that have not begun. */
    double t, end;
    double stride;           /* The length that the last error estimate suggests. */
    ty_range scattering;     /* Where anything does. */
    double scatter_strength; /* The most light that a unit of length scatters. */
    float max_radiance;      /* The brightest that anything farther on can be. */
    bool has_lightings, high_frequency;
    size_t panels;
    double last_seen; /* Where the last panel that held anything ended. */
    double slack;     /* How far its end could move unnoticed. */
} walker;

/* What the active passages and the lights allow of the next panel. */
typedef struct outlook {
    double stop; /* It must end here at the latest. */
    double longest;
    double seen;    /* The most of any of its passages. */
    double steps;   /* The length of eight even steps through its noise. */
    double covered; /* Nothing that has begun goes on beyond this. */
    bool varies, scatters, noisy;
} outlook;

static void overview(walker *w)
{
    w->scattering = (ty_range){INFINITY, 0};
    const ty_render_scene *scene = w->march.cursor->media->scene;
    w->max_radiance =
        isinf(w->march.segment->length) ? scene->sky_max_radiance : scene->max_radiance;
    for (size_t i = 0; i < w->waiting.count; i++) {
        const ty_medium_iterator *iterator = w->waiting.items[i];
        const ty_medium *medium = iterator->medium;
        w->max_radiance = fmaxf(w->max_radiance, ty_medium_max_radiance(medium));
        w->high_frequency |= medium->field && !medium->profile;
        if (medium->scatters) {
            w->scattering = ty_range_join(w->scattering, iterator->along);
            w->scatter_strength = ty_max(w->scatter_strength, ty_rgb_peak(medium->source));
        }
    }
}

static ty_medium_iterator *admit(walker *w)
{
    ty_medium_iterator *iterator = *w->waiting.items++;
    w->waiting.count--;
    w->march.active.items[w->march.active.count++] = iterator;
    return iterator;
}

static void heed(outlook *ahead, const ty_medium_iterator *iterator)
{
    if (!iterator->soft)
        ahead->stop = ty_min(ahead->stop, iterator->along.high);
    if (iterator->ends_panel)
        ahead->stop = ty_min(ahead->stop, iterator->until);
    if (iterator->empty)
        return;
    if (iterator->medium->noisy && isfinite(iterator->panel)) {
        ahead->noisy = true;
        ahead->steps = ty_min(ahead->steps, iterator->medium->steps);
    } else {
        ahead->longest = ty_min(ahead->longest, iterator->panel);
        ahead->seen = ty_max(ahead->seen, iterator->seen);
    }
    ahead->covered = ty_max(ahead->covered, iterator->along.high);
    ahead->varies |= iterator->medium->field || iterator->medium->radiance_cache;
    ahead->scatters |= iterator->medium->scatters;
}

static outlook look_at_iterators(walker *w)
{
    ty_medium_iterators *active = &w->march.active;
    while (w->waiting.count > 0 && w->waiting.items[0]->along.low <= w->t)
        admit(w);
    outlook ahead = {.stop = w->end, .longest = INFINITY, .steps = INFINITY, .covered = w->t};
    size_t kept = 0;
    for (size_t i = 0; i < active->count; i++) {
        ty_medium_iterator *iterator = active->items[i];
        if (iterator->along.high <= w->t)
            continue;
        ty_medium_iterator_advance(iterator, w->march.cursor, w->march.segment, w->t, w->tolerance);
        heed(&ahead, iterator);
        active->items[kept++] = iterator;
    }
    active->count = kept;

    /* A panel that has begun takes in the soft passages that start within it. */
    while (w->waiting.count > 0) {
        const ty_medium_iterator *next = w->waiting.items[0];
        double reach =
            ty_min(ty_min(ahead.stop, ahead.covered), w->t + ty_min(ahead.longest, next->panel));
        if (!next->soft || next->along.low >= reach) {
            if (!next->soft || next->along.low < w->t + ahead.longest || ahead.covered == w->t)
                ahead.stop = ty_min(ahead.stop, next->along.low);
            else
                ahead.covered = ty_min(ahead.covered, next->along.low);
            break;
        }
        heed(&ahead, admit(w));
    }
    return ahead;
}

/* The least extinction that constant media surely give all of a stretch. */
static double murk_over(const ty_march *march, ty_range along)
{
    ty_rgb sigma = ty_rgb_all(0);
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_medium_iterator *iterator = march->active.items[i];
        if (!iterator->medium->field && iterator->along.low <= along.low &&
            iterator->along.high >= along.high)
            sigma = ty_rgb_add(sigma, iterator->medium->sigma_t);
    }
    return ty_max(ty_min(sigma.r, ty_min(sigma.g, sigma.b)), 0);
}

void ty_march_find_lightings(ty_march *march, ty_range along, double strength, float max_radiance,
                             double tolerance)
{
    ty_visibility_query query = {
        .ray = march->segment->ray, .along = along, .min_sigma_t = murk_over(march, along)};
    query.along.high =
        ty_min(along.high, along.low + log(8 * max_radiance / tolerance) / query.min_sigma_t);
    query.precision = ty_min(tolerance / strength, ty_range_width(query.along) / 16);
    march->light_segments = ty_light_segments_find(march->cursor, march->segment, query);
}

/* Returns whether any light shines on the start of the panel. */
static bool look_at_lights(walker *w, outlook *ahead)
{
    if (!w->has_lightings)
        ty_march_find_lightings(&w->march, (ty_range){w->t, ty_min(w->scattering.high, w->end)},
                                w->scatter_strength, w->max_radiance, w->tolerance);
    w->has_lightings = true;
    bool lit = false;
    for (size_t i = 0; i < w->march.light_segments.count; i++) {
        const ty_light_segment *lighting = &w->march.light_segments.items[i];
        if (w->t < lighting->lit.low) {
            ahead->stop = ty_min(ahead->stop, lighting->lit.low);
        } else if (w->t < lighting->lit.high) {
            ahead->stop = ty_min(ahead->stop, lighting->lit.high);
            ahead->longest = ty_min(ahead->longest, ty_light_segment_panel(lighting, w->t));
            lit = true;
        }
    }
    return lit;
}

/* Makes `integral` that of the march, which has crossed a stretch. */
static void advance(ty_march *march, ty_range along, ty_segment_radiance integral)
{
    const ty_scene *graph = march->cursor->media->scene->graph;
    if (ty_analytic_fog_applies(graph, march->sight))
        integral.radiance =
            ty_analytic_fog_over(graph, march->segment, along, &march->integral, &integral);
    march->integral = integral;
}

/* Constant media that no light lights are integrated exactly. */
static void cross_exactly(walker *w, double stop)
{
    ty_rgb sigma = ty_rgb_all(0), emission = ty_rgb_all(0);
    for (size_t i = 0; i < w->march.active.count; i++) {
        const ty_medium_iterator *iterator = w->march.active.items[i];
        if (!iterator->empty) {
            sigma = ty_rgb_add(sigma, iterator->medium->sigma_t);
            emission = ty_rgb_add(emission, iterator->medium->emission);
        }
    }
    ty_segment_radiance integral = w->march.integral;
    for (int c = 0; c < 3; c++) {
        float stopped = -expm1f((float)ty_min(-sigma.at[c] * (stop - w->t), 40));
        float length = sigma.at[c] != 0 ? stopped / sigma.at[c] : (float)(stop - w->t);
        integral.radiance.at[c] += integral.transmittance.at[c] * emission.at[c] * length;
        integral.transmittance.at[c] *= 1 - stopped;
    }
    double rate =
        (ty_rgb_peak(sigma) + 4 * ty_rgb_peak(emission)) * ty_rgb_peak(integral.transmittance);
    advance(&w->march, (ty_range){w->t, stop}, integral);
    w->slack = w->tolerance / rate;
    w->t = w->last_seen = stop;
}

/* Gauss panels share out the room evenly. Even steps keep their length to the last, so that their
 * error changes gently from ray to ray, and lengthen as less of them is seen. */
static double choose_length(const walker *w, const outlook *ahead, double room)
{
    double length = ty_min(ahead->longest, w->stride);
    if (!ahead->noisy)
        return room <= 1.1 * length ? room : room < 2 * length ? room / 2 : length;
    double hidden = w->march.sight == TY_RAY_CAMERA
                        ? 1 / sqrtf(sqrtf(ty_rgb_peak(w->march.integral.transmittance)))
                        : INFINITY;
    return ty_min(ty_min(length, ahead->steps * ty_min(hidden, most_lengthening)), room);
}

static float choose_budget(walker *w, const outlook *ahead, double length)
{
    double late = (double)w->panels++ / patience;
    double budget = ahead->noisy                    ? even_budget
                    : w->march.light_segments.noisy ? dappled_budget
                                                    : plain_budget;
    return (float)(budget * w->tolerance * (1 + late * late) /
                   ty_clamp(ahead->seen / length / few_panels, 1, most_sharing));
}

static void try_panel(walker *w, const outlook *ahead)
{
    ty_media_cursor *cursor = w->march.cursor;
    double stop = ty_min(ahead->stop, ahead->covered), room = stop - w->t;
    double shortest = 1e-12 * (w->t + ty_magnitude(w->march.segment->ray.origin));
    double length = ty_max(choose_length(w, ahead, room), ty_min(shortest, room));
    ty_range along = {w->t, length == room ? stop : w->t + length};
    if (w->march.sight == TY_RAY_CAMERA)
        cursor->blur = ahead->noisy || !w->march.light_segments.noisy ? 1 : dappled_blur;
    w->march.rule = ahead->noisy ? &cursor->media->even : &cursor->media->gauss;
    w->march.budget = length > 2 * shortest ? choose_budget(w, ahead, length) : INFINITY;

    ty_panel panel = cursor->media->kernels->integrate(&w->march, along);
    double change = 0.8 / sqrtf(sqrtf(panel.excess));
    if (panel.excess > 1) {
        w->stride = length * ty_clamp(change, 0.2, 0.5);
        cursor->counts.rejected++;
        return;
    }
    bool easy = change > (ahead->noisy ? 1 : 1.5);
    w->stride =
        easy ? ty_max(w->stride, length * ty_clamp(change, 2, 4)) : length * ty_max(change, 1);
    w->t = w->last_seen = along.high;
    w->slack = ty_min(w->tolerance / panel.rate, ahead->varies ? length / 4 : INFINITY);
    if (!isfinite(ty_rgb_grey(panel.integral.radiance) + ty_rgb_grey(panel.integral.transmittance)))
        return;
    advance(&w->march, along, panel.integral);
    w->march.peak = ty_rgb_add(w->march.peak, panel.peak);
}

bool ty_segment_radiance_is_opaque(const ty_segment_radiance *integral, float max_radiance,
                                   double tolerance)
{
    for (int c = 0; c < 3; c++)
        if (!ty_is_unnoticed(integral->transmittance.at[c] * max_radiance,
                             fminf(integral->radiance.at[c], 1), (float)tolerance / 2))
            return false;
    return true;
}

static ty_range walk(walker *w)
{
    while (w->t < w->end) {
        ty_check_cancel(&w->march.cursor->worker->errors);
        outlook ahead = look_at_iterators(w);
        if (ahead.covered == w->t) {
            w->t = ahead.stop;
            continue;
        }
        bool lit = ahead.scatters && look_at_lights(w, &ahead);
        if (lit || ahead.varies)
            try_panel(w, &ahead);
        else
            cross_exactly(w, ahead.stop);
        if (ty_segment_radiance_is_opaque(&w->march.integral, w->max_radiance, w->tolerance)) {
            /* It may hide the sky, and yet not the sun that a neighbouring ray meets. */
            bool hides_all = w->max_radiance >= w->march.cursor->media->scene->max_radiance;
            w->march.integral.transmittance = ty_rgb_all(0);
            return (ty_range){hides_all ? w->t : INFINITY, INFINITY};
        }
    }
    ty_range lengths = {w->last_seen - w->slack,
                        w->last_seen < w->end ? INFINITY : w->end + w->slack};
    for (size_t i = 0; i < w->march.active.count; i++)
        if (w->march.active.items[i]->empty)
            lengths.high = ty_min(lengths.high, w->march.active.items[i]->until);
    if (w->waiting.count > 0)
        lengths.high = ty_min(lengths.high, w->waiting.items[0]->along.low);
    double length = w->march.segment->length;
    if (isinf(length))
        return (ty_range){ty_max(lengths.low, w->last_seen / look_beyond), INFINITY};
    return ty_range_overlap(lengths, (ty_range){w->last_seen / look_beyond, length * look_beyond});
}

/* The passage with a peak that is nearest to the far end of the segment, or NULL. */
static const ty_medium_iterator *last_peaked(ty_medium_iterators iterators, double end)
{
    const ty_medium_iterator *last = NULL;
    for (size_t i = 0; i < iterators.count; i++) {
        const ty_medium_iterator *iterator = iterators.items[i];
        if (iterator->medium->delta.peak_share > 0 && iterator->along.low < end &&
            (!last || ty_min(iterator->along.high, end) >= ty_min(last->along.high, end)))
            last = iterator;
    }
    return last;
}

/* Light that peaks have nudged shows the sky as it is, but no longer the surface behind: it shows
 * the ambient light there. So fog hides things as its full extinction says. */
static void blur_surface(walker *w, const ty_medium_iterator *last)
{
    const ty_ray *ray = &w->march.segment->ray;
    ty_nodes nodes;
    ty_cached_radiance ambient;
    double t = ty_min(last->along.high, w->end);
    ty_rule_place(&w->march.cursor->media->even, ray, (ty_range){t, t}, &nodes);
    w->march.cursor->media->kernels->ambient(last->medium->radiance_cache, &nodes, 1,
                                             ray->direction, &ambient);
    ty_segment_radiance *integral = &w->march.integral;
    for (int c = 0; c < 3; c++) {
        float nudged = integral->transmittance.at[c] * -expm1f(-w->march.peak.at[c]);
        integral->radiance.at[c] += nudged * fmaxf(ambient.mean[c][0] + ambient.flow[c][0], 0);
        integral->transmittance.at[c] -= nudged;
    }
}

static ty_range walk_timed(walker *w)
{
    ty_media_counts *counts = &w->march.cursor->counts;
    double start = ty_stats_clock() - counts->page_seconds;
    ty_range lengths = walk(w);
    counts->gather_seconds += TIMED_RAYS * (ty_stats_clock() - counts->page_seconds - start);
    return lengths;
}

ty_gathered ty_gather(ty_media_cursor *cursor, const ty_segment *segment)
{
    const ty_sampling_context *sampling = &cursor->media->sampling;
    ty_arena_mark mark = cursor->scratch->top;
    ty_ray_type sight = cursor->probing ? TY_RAY_INDIRECT : segment->sight;
    walker w = {
        .march = {.cursor = cursor,
                  .segment = segment,
                  .sight = sight,
                  .integral.transmittance = ty_rgb_all(1)},
        .tolerance = sight == TY_RAY_CAMERA
                         ? sampling->tolerance / ty_clamp(sqrtf(segment->weight), 0.1, 1)
                         : sampling->tolerance * TY_INDIRECT_SLACK,
        .waiting = ty_medium_iterators_find(
            cursor, segment, ty_min(segment->length * look_beyond, sampling->horizon)),
        .end = ty_min(segment->length, sampling->horizon),
        .stride = INFINITY,
    };
    if (w.waiting.count == 0)
        return (ty_gathered){w.march.integral, {0, segment->length * look_beyond}, false};
    w.march.active.items = TY_NEW_ARRAY(cursor->scratch, ty_medium_iterator *, w.waiting.count);
    overview(&w);
    const ty_medium_iterators all = w.waiting;
    cursor->blur = sight == TY_RAY_CAMERA ? 1 : TY_INDIRECT_BLUR;
    ty_range lengths = ++cursor->counts.gathered % TIMED_RAYS == 0 ? walk_timed(&w) : walk(&w);
    cursor->blur = 1;
    if (sight == TY_RAY_CAMERA && isfinite(segment->length) && ty_rgb_peak(w.march.peak) > 0 &&
        ty_rgb_peak(w.march.integral.transmittance) > 0)
        blur_surface(&w, last_peaked(all, w.end));
    ty_arena_rewind(cursor->scratch, mark);
    cursor->counts.panels += w.panels;
    return (ty_gathered){w.march.integral, lengths,
                         w.high_frequency || w.march.light_segments.high_frequency};
}

ty_light_transmittance ty_gather_transmittance(ty_media_cursor *cursor, size_t light, ty_vec3 point)
{
    const ty_media *media = cursor->media;
    const ty_media_light *media_light = &media->media_lights[light];
    ty_arena_mark mark = cursor->scratch->top;
    float weight = 1 / (float)media_light->light_point_count;
    ty_light_transmittance mean = {0};
    for (size_t i = 0; i < media_light->light_point_count; i++) {
        ty_occluding_media occluders =
            ty_occluding_media_of_point(cursor, &media_light->light_points[i], point);
        ty_light_transmittance share =
            occluders.list.count > 0 ? media->kernels->transmittance(cursor, &occluders, point)
                                     : (ty_light_transmittance){.direct = ty_rgb_all(1)};
        mean.direct = ty_rgb_step(mean.direct, share.direct, weight);
        mean.forward = ty_rgb_step(mean.forward, share.forward, weight);
    }
    ty_arena_rewind(cursor->scratch, mark);
    cursor->counts.points++;
    return mean;
}

#include "render/march/march.h"

#include "render/march/layer_tally.h"
#include "render/march/pixel_error.h"
#include "render/march/step_limits.h"
#include "render/scene/fog_along.h"
#include "render/scene/media.h"

/* One panel's error estimate may be this many tolerances. Errors in smooth media show as bands and
 * edges, while those under a high-frequency shadow are lost in its detail. Midpoint panels have a
 * measured length, and are split only where that proves far too long. */
static const double smooth_budget = 0.4, shadowed_budget = 1, midpoint_budget = 2;

/* In a regular pattern the errors of panels add up, so where they are more than a few, each gets
 * less. Past `many_panels` each gets more again, so that every ray ends. */
static const double few_panels = 2, most_sharing = 100, many_panels = 2000;

/* Midpoint panels that are hardly seen grow to this many times their length. */
static const double most_lengthening = 3;

/* A ray through smooth media sums many details of a shadow, so it reads that this much coarser. */
static const double summed_shadow_blur = 3;

/* Nothing is known of media beyond this many times a segment's length. */
static const double look_beyond = 1.25;

/* Reading the clock costs enough that only one ray in so many is timed. */
enum { TIMED_RAYS = 31 };

typedef struct stepper {
    ty_march_state march;
    const ty_march_query *query;
    ty_active_media all, waiting; /* The second are those that have not begun. */
    double t, end;
    double stride;      /* The length that the last error estimate suggests. */
    float max_radiance; /* The brightest that anything farther on can be. */
    size_t panels;

    /* The lights are found when something first scatters. */
    ty_light_set lights;
    bool has_lights;

    bool in_fog;
    ty_fog_walk fog;
    double last_filled; /* Where the last panel that held anything ended. */
    double slack;       /* How far that end could move unnoticed. */
} stepper;

/* The least extinction that constant media surely give all of a part of the ray. */
static double least_sigma_t(const ty_active_media *active, ty_range along)
{
    ty_rgb sum = ty_rgb_all(0);
    for (size_t i = 0; i < active->count; i++) {
        const ty_medium_iterator *own = &active->items[i]->iterator;
        if (!own->medium->field && own->along.low <= along.low && own->along.high >= along.high)
            sum = ty_rgb_add(sum, own->medium->sigma_t);
    }
    return ty_max(ty_min(sum.r, ty_min(sum.g, sum.b)), 0);
}

static void find_lights(stepper *s)
{
    double end = s->t, source = 0, tolerance = s->query->tolerance;
    for (size_t i = 0; i < s->all.count; i++) {
        const ty_medium_iterator *own = &s->all.items[i]->iterator;
        if (own->medium->scatters) {
            end = ty_max(end, ty_min(own->along.high, s->end));
            source = ty_max(source, ty_rgb_peak(own->medium->typical_source));
        }
    }
    ty_visibility_query query = {.ray = s->march.ray.ray, .along = {s->t, end}};
    query.min_sigma_t = least_sigma_t(&s->march.active, query.along);
    query.along.high = ty_min(end, s->t + log(8 * s->max_radiance / tolerance) / query.min_sigma_t);
    query.precision = ty_min(tolerance / source, ty_range_width(query.along) / 16);
    s->march.lights = ty_light_segments_find(s->march.thread, s->lights, query);
    s->has_lights = true;
}

/* Constant media that no light shines on are integrated exactly. */
static void cross_exactly(stepper *s, double stop)
{
    ty_rgb sigma_t = ty_rgb_all(0), emission = ty_rgb_all(0);
    for (size_t i = 0; i < s->march.active.count; i++) {
        const ty_active_medium *own = s->march.active.items[i];
        if (own->iterator.segment.empty)
            continue;
        sigma_t = ty_rgb_add(sigma_t, own->iterator.medium->sigma_t);
        emission = ty_rgb_step(emission, own->iterator.medium->emission, own->gives_light);
    }
    ty_segment_radiance *sum = &s->march.integral;
    ty_rgb seen;
    for (int c = 0; c < 3; c++) {
        float taken = -expm1f((float)ty_min(-sigma_t.at[c] * (stop - s->t), 40));
        float length = sigma_t.at[c] != 0 ? taken / sigma_t.at[c] : (float)(stop - s->t);
        sum->radiance.at[c] += sum->transmittance.at[c] * emission.at[c] * length;
        seen.at[c] = sum->transmittance.at[c] * length;
        sum->transmittance.at[c] *= 1 - taken;
    }
    if (s->query->tallies)
        ty_tally_constant(&s->march, (ty_range){s->t, stop}, sigma_t, seen);
    double rate =
        (ty_rgb_peak(sigma_t) + 4 * ty_rgb_peak(emission)) * ty_rgb_peak(sum->transmittance);
    s->slack = s->query->tolerance / rate;
    s->t = s->last_filled = stop;
}

/* Gauss panels share out the room evenly. Midpoint panels keep their length to the last, so that
 * their error changes gently from ray to ray, and lengthen as less of them is seen. */
static double choose_length(const stepper *s, const ty_step_limits *limits, double room)
{
    double length = ty_min(limits->longest, s->stride);
    if (isinf(limits->midpoint))
        return room <= 1.1 * length ? room : room < 2 * length ? room / 2 : length;
    double hidden = s->query->type == TY_RAY_CAMERA
                        ? 1 / sqrtf(sqrtf(ty_rgb_peak(s->march.integral.transmittance)))
                        : INFINITY;
    length = ty_min(length, limits->midpoint * ty_min(hidden, most_lengthening));
    return ty_min(ty_max(length, limits->shortest), room);
}

/* That takes smooth media, whose light follows from the shadow's transmittance alone. */
static bool integrates_shadows_apart(const stepper *s, const ty_step_limits *limits)
{
    const ty_march_state *march = &s->march;
    return march->lights.high_frequency_shadow && !march->lights.has_area &&
           !march->rule->midpoint && !limits->has_grid &&
           march->thread->marcher->media->faintest_octave == 1;
}

static float choose_budget(const stepper *s, const ty_step_limits *limits, double length)
{
    double late = (double)s->panels / many_panels;
    double budget = s->march.rule->midpoint ? midpoint_budget
                    : s->march.lights.high_frequency_shadow && s->march.shadow_budget == 0
                        ? shadowed_budget
                        : smooth_budget;
    return (float)(budget * s->query->tolerance * (1 + late * late) /
                   ty_clamp(limits->visible_length / length / few_panels, 1, most_sharing));
}

/* Sets the rule, footprint and budget of the next panel, and returns where it lies. */
static ty_range plan_panel(stepper *s, const ty_step_limits *limits)
{
    ty_march_state *march = &s->march;
    const ty_sampling_context *sampling = &march->ray.thread->media->sampling;
    double stop = ty_min(limits->stop, limits->covered), room = stop - s->t;
    double tiny = 1e-12 * (s->t + ty_magnitude(march->ray.ray.origin));
    double length = ty_max(choose_length(s, limits, room), ty_min(tiny, room));
    if (s->in_fog)
        length = ty_fog_walk_limit(&s->fog, s->t, length);
    march->rule = isinf(limits->midpoint) ? &sampling->gauss : &sampling->midpoint;
    march->shadow_footprint = s->query->shadow_footprint;
    if (!march->rule->midpoint && march->lights.high_frequency_shadow)
        march->shadow_footprint.scale = ty_max(march->shadow_footprint.scale, summed_shadow_blur);
    march->shadow_budget =
        integrates_shadows_apart(s, limits) ? (float)(shadowed_budget * s->query->tolerance) : 0;
    bool may_split = length > ty_max(2 * tiny, limits->shortest);
    march->budget = may_split ? choose_budget(s, limits, length) : INFINITY;
    return (ty_range){s->t, length == room ? stop : s->t + length};
}

/* Each node's light is seen through the fog before it, and shows that fog instead of what it takes
 * from behind. The caller puts the fog of the whole segment behind the result. */
static void add_fog(stepper *s, const ty_fog_nodes *fog, ty_panel_nodes *nodes, ty_panel *panel)
{
    for (int c = 0; c < 3; c++) {
        nodes->added[c] *= fog->transmittance[c];
        if (!s->query->beams)
            nodes->added[c] += nodes->taken[c] * fog->radiance[c];
        panel->integral.radiance.at[c] =
            s->march.integral.radiance.at[c] + ty_float8_sum(nodes->added[c]);
    }
}

static void record_froxels(const stepper *s, ty_range along, const ty_panel_nodes *nodes)
{
    const ty_march_state *march = &s->march;
    ty_froxel_batch *batch = &TY_PUSH(&march->thread->worker->persistent, *s->query->column);
    batch->along = along;
    batch->rule = march->rule;
    for (int c = 0; c < 3; c++) {
        batch->radiance[c] = march->integral.radiance.at[c] + ty_running_sum(nodes->added[c]);
        batch->transmittance[c] =
            march->integral.transmittance.at[c] - ty_running_sum(nodes->taken[c]);
    }
}

static void accept_panel(stepper *s, ty_range along, ty_panel *panel, ty_panel_nodes *nodes)
{
    ty_march_state *march = &s->march;
    for (size_t i = 0; i < march->active.count; i++) {
        ty_active_medium *own = march->active.items[i];
        if (!own->iterator.segment.empty && !own->is_faint)
            own->iterator.in_empty_space = own->filled >> TY_LANES / 2 == 0;
    }
    if (!isfinite(ty_rgb_grey(panel->integral.radiance) +
                  ty_rgb_grey(panel->integral.transmittance)))
        return;
    ty_fog_nodes fog;
    if (s->in_fog) {
        ty_fog_walk_nodes(&s->fog, along, march->rule->places, &fog);
        add_fog(s, &fog, nodes, panel);
    }
    if (panel->layers != 0)
        ty_tally_panel(march, along, panel, s->in_fog ? &fog : NULL);
    if (s->query->column)
        record_froxels(s, along, nodes);
    march->integral = panel->integral;
}

/* The error of a panel is taken to grow as the fourth power of its length. */
static void try_panel(stepper *s, const ty_step_limits *limits)
{
    ty_march_thread *thread = s->march.thread;
    ty_range along = plan_panel(s, limits);
    ty_panel_nodes nodes;
    ty_panel panel = thread->marcher->kernels->integrate(
        &s->march, along, s->in_fog || s->query->column || s->query->tallies ? &nodes : NULL);
    s->panels++;
    double length = ty_range_width(along), change = 0.8 / sqrtf(sqrtf(panel.error_ratio));
    if (panel.error_ratio > 1) {
        s->stride = length * ty_clamp(change, 0.2, 0.5);
        thread->counts.rejected++;
        return;
    }
    bool easy = change > (s->march.rule->midpoint ? 1 : 1.5);
    s->stride =
        easy ? ty_max(s->stride, length * ty_clamp(change, 2, 4)) : length * ty_max(change, 1);
    s->t = s->last_filled = along.high;
    s->slack = ty_min(s->query->tolerance / panel.rate, limits->varies ? length / 4 : INFINITY);
    accept_panel(s, along, &panel, &nodes);
}

/* Whether nothing farther on could show. */
static bool is_opaque(const stepper *s)
{
    const ty_segment_radiance *sum = &s->march.integral;
    for (int c = 0; c < 3; c++)
        if (!ty_is_unnoticed(sum->transmittance.at[c] * s->max_radiance,
                             ty_minf(sum->radiance.at[c], 1), (float)s->query->tolerance / 2))
            return false;
    return true;
}

/* The lengths of segment for which a march that has reached its end would hold. */
static ty_range valid_lengths(const stepper *s)
{
    ty_range lengths = {s->last_filled - s->slack,
                        s->last_filled < s->end ? INFINITY : s->end + s->slack};
    for (size_t i = 0; i < s->march.active.count; i++) {
        const ty_medium_segment *segment = &s->march.active.items[i]->iterator.segment;
        lengths.high = ty_min(lengths.high, segment->empty ? segment->end : INFINITY);
    }
    if (s->waiting.count > 0)
        lengths.high = ty_min(lengths.high, s->waiting.items[0]->iterator.along.low);
    return ty_range_overlap(
        lengths, (ty_range){s->last_filled / look_beyond, s->query->segment->length * look_beyond});
}

/* Returns the lengths for which the result holds. */
static ty_range step_through(stepper *s)
{
    while (s->t < s->end) {
        ty_check_cancel(&s->march.thread->worker->errors);
        ty_step_limits limits;
        ty_step_limits_of_media(&limits, &s->march, &s->waiting, (ty_range){s->t, s->end});
        if (limits.covered == s->t) {
            s->t = limits.stop;
            continue;
        }
        if (limits.scatters && !s->has_lights)
            find_lights(s);
        bool lit = ty_step_limits_add_lights(&limits, &s->march, s->t);
        if (lit || limits.varies || s->in_fog || s->query->column)
            try_panel(s, &limits);
        else
            cross_exactly(s, limits.stop);
        if (is_opaque(s)) {
            /* It may hide the sky, and yet not the sun that a neighbouring ray meets. */
            bool hides_all = s->max_radiance >= s->march.thread->marcher->scene->max_radiance;
            if (s->query->tallies)
                ty_tally_close(&s->march);
            s->march.integral.transmittance = ty_rgb_all(0);
            return (ty_range){hides_all ? s->t : INFINITY, INFINITY};
        }
    }
    return valid_lengths(s);
}

static ty_range step_through_timed(stepper *s)
{
    ty_march_thread *thread = s->march.thread;
    const double *shadow_seconds = &thread->transmittance->counts.page_seconds;
    double start = ty_stats_clock() - *shadow_seconds;
    ty_range lengths = step_through(s);
    thread->counts.seconds += TIMED_RAYS * (ty_stats_clock() - *shadow_seconds - start);
    return lengths;
}

/* Returns whether the media on the ray may have detail that its neighbours do not share. */
static bool survey_media(stepper *s)
{
    const ty_render_scene *scene = s->march.thread->marcher->scene;
    bool high_frequency = false;
    s->max_radiance =
        isinf(s->query->segment->length) ? scene->sky_max_radiance : scene->max_radiance;
    for (size_t i = 0; i < s->all.count; i++) {
        const ty_medium_iterator *own = &s->all.items[i]->iterator;
        s->max_radiance = ty_maxf(ty_medium_max_radiance(own->medium), s->max_radiance);
        high_frequency |= own->medium->container->aggregated ? ty_aggregated_is_fine(&s->march, own)
                                                             : own->medium->grid != NULL;
    }
    return high_frequency;
}

ty_march_result ty_march(ty_march_thread *thread, const ty_march_query *query)
{
    const ty_segment *segment = query->segment;
    const ty_render_scene *scene = thread->marcher->scene;
    const ty_medium_intervals *intervals = ty_media_along(
        thread->media_thread, &segment->ray, segment->length * look_beyond, segment->hidden);
    const ty_segment_radiance clear = {.transmittance = ty_rgb_all(1)};
    if (query->column)
        query->column->count = 0;
    if (intervals->count == 0)
        return (ty_march_result){clear, .lengths = {0, segment->length * look_beyond}};

    ty_arena_mark mark = thread->scratch->top;
    stepper s = {
        .march = {thread,
                  query,
                  {thread->media_thread, segment->ray, query->footprint, query->tolerance},
                  .integral = clear},
        .query = query,
        .end = ty_min(segment->length, thread->marcher->media->sampling.max_distance),
        .stride = INFINITY,
        .lights = ty_lights_on_media(thread->scratch, scene, intervals, segment->lights),
        .in_fog = query->in_fog && ty_scene_has_fog(scene->graph),
        .fog = ty_fog_walk_start(scene->graph, segment),
    };
    s.all = s.waiting = ty_active_media_make(thread, query, &s.march.ray, intervals);
    s.march.active.items = TY_NEW_ARRAY(thread->scratch, ty_active_medium *, s.all.count);
    if (query->tallies)
        s.march.layer_nodes =
            TY_NEW_ARRAY(thread->scratch, ty_panel_nodes, thread->marcher->tally_count);
    bool high_frequency = survey_media(&s);
    ty_range lengths =
        ++thread->counts.marched % TIMED_RAYS == 0 ? step_through_timed(&s) : step_through(&s);
    thread->counts.panels += s.panels;
    ty_arena_rewind(thread->scratch, mark);
    return (ty_march_result){s.march.integral, lengths,
                             high_frequency || s.march.lights.high_frequency};
}

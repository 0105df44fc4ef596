#include "render/march/panel.h"

#include "medium/density_cache.h"
#include "render/march/mixture.h"

/* The optical depth before the first node beyond which a panel cannot see its own front. */
static const float blind_depth = 0.25f;

/* The part of its light that an even step gets wrong, for each square of its optical depth. */
static const float thick_step_error = 0.02f;

/* A panel sees so many features of a noisy shadow; its own error estimate judges those. */
static const double dapples_seen = 6;

/* A noisy shadow that covers all of a panel is made of whole clouds, and few gaps between them are
 * as narrow as its finest feature. */
static const double overcast_risk = 0.1;

/* A chink between clouds may be of any width, and shows where the sun is nearly in line. So where
 * every node is deeper in a noisy shadow than `dark_depth`, this part of the light is in doubt. */
static const float chink = 0.004f, dark_depth = 2;

/* All that is per unit of length is multiplied by the panel's length here. An octet that is named
 * a colour holds red, green and blue in its first three lanes. */
typedef struct work {
    const ty_march *march;
    const ty_rule *rule;
    ty_range along;
    ty_nodes nodes;
    ty_float8 sigma[3];  /* Extinction. */
    ty_float8 seen[3];   /* Transmittance from the panel's start. */
    ty_float8 added[3];  /* What each node adds to the glow, its weight included. */
    ty_float8 shape[3];  /* The source with shafts smeared out: what the error is judged by. */
    ty_float8 last;      /* A colour: the source at the last node, were nothing to shade it. */
    ty_float8 risk;      /* A colour: the light that shadows too fine for the nodes could change. */
    unsigned scattering; /* A bit for each node at which something scatters. */

    /* The rest is set only in a scene where something diffuses. */
    bool multiple_scattering;
    ty_float8 peak[3];
    ty_float8 eye_peak; /* The peaks' depth in green, from the start of the ray. */
} work;

TY_INLINE ty_float8 color_of(ty_rgb rgb)
{
    return (ty_float8){rgb.r, rgb.g, rgb.b};
}

TY_INLINE ty_rgb rgb_of(ty_float8 color)
{
    return ty_rgb_of(color[0], color[1], color[2]);
}

TY_INLINE ty_float8 sums(const ty_float8 samples[3], ty_float8 weights)
{
    return ty_float8_sums(samples[0] * weights, samples[1] * weights, samples[2] * weights,
                          ty_float8_all(0));
}

TY_INLINE ty_float8 blend(const ty_float8 samples[3], ty_float8 color)
{
    return samples[0] * color[0] + samples[1] * color[1] + samples[2] * color[2];
}

TY_INLINE ty_float8 lane_of(const ty_float8 samples[3], int lane)
{
    return (ty_float8){samples[0][lane], samples[1][lane], samples[2][lane]};
}

static void sample_iterator(work *w, ty_medium_iterator *iterator)
{
    const ty_medium *medium = iterator->medium;
    double length = ty_range_width(w->along);
    ty_float8 scale = ty_float8_all((float)length);
    if (iterator->soft) {
        float from = (float)((iterator->along.low - w->along.low) / length);
        float to = (float)((iterator->along.high - w->along.low) / length);
        scale = ty_float8_pick((w->rule->places > from) & (w->rule->places < to), scale,
                               ty_float8_all(0));
    }
    ty_density_read(w->march->cursor, medium, &w->nodes, iterator->density);
    ty_float8 any = {0};
    for (int c = 0; c < 3; c++) {
        ty_float8 density = iterator->density[c] * scale;
        iterator->density[c] = density;
        w->sigma[c] += density * medium->sigma_t.at[c];
        w->shape[c] += density * medium->emission.at[c];
        any += ty_float8_abs(density);
    }
    for (int c = 0; c < 3 && medium->delta.peak_share > 0; c++)
        w->peak[c] += iterator->density[c] * medium->delta.peak.at[c];
    iterator->filled = ty_float8_nonzero(any);
    iterator->scattering = medium->scatters ? iterator->filled : 0;
    w->scattering |= iterator->scattering;
}

/* The part of the panel that one shadow could take up between the nodes: a feature of it, or all of
 * one that is too short for them to sample. */
static float unresolved_part(const work *w, const ty_occluding_media *occluders)
{
    double length = ty_range_width(w->along), hidden = 0;
    for (const ty_occluding_medium *occluder = occluders->list.items;
         occluder < TY_END(occluders->list); occluder++) {
        if ((occluder->container->noisy ? dapples_seen : 2) * occluder->feature >= length)
            continue;
        double shaded = ty_range_width(ty_range_overlap(occluder->along, w->along));
        double missed = 2 * shaded < length ? ty_max(occluder->feature, shaded) : occluder->feature;
        if (occluder->container->noisy && shaded == length)
            missed *= overcast_risk;
        hidden = ty_max(hidden, ty_min(shaded, missed / 2) * occluder->container->opacity);
    }
    return (float)(hidden / length);
}

/* Where the depth falls steeply towards an end of the panel, light may reach a skin that is thinner
 * than the gap to the outermost node. Returns how much more gets there than to that node. */
static ty_float8 skin_light(const work *w, const ty_float8 depth[3])
{
    const ty_float8 places = w->rule->places;
    float reach = places[0] / (places[1] - places[0]);
    ty_float8 outer = {depth[0][0], depth[1][0], depth[2][0], 0,
                       depth[0][7], depth[1][7], depth[2][7]};
    ty_float8 inner = {depth[0][1], depth[1][1], depth[2][1], 0,
                       depth[0][6], depth[1][6], depth[2][6]};
    ty_float8 fall = (inner - outer) * reach;
    if (!ty_float8_nonzero(ty_float8_max(fall - 1, ty_float8_all(0))) ||
        (w->scattering & 0xc3) != 0xc3)
        return ty_float8_all(0);
    ty_float8 more =
        ty_float8_exp(ty_float8_min(fall - outer, ty_float8_all(0))) - ty_float8_exp(-outer);
    return (more + (ty_float8){more[4], more[5], more[6]}) * places[0];
}

static float chink_part(const work *w, const ty_optical_depths *depths)
{
    bool dark = !ty_float8_nonzero(ty_float8_max(dark_depth - depths->tau[0], ty_float8_all(0)));
    return dark && !w->rule->even && w->march->light_segments.noisy ? chink : 0;
}

TY_INLINE void clear_depths(const work *w, ty_optical_depths *depths)
{
    for (int c = 0; c < 3; c++)
        depths->tau[c] = ty_float8_all(0);
    for (int c = 0; c < 3 && w->multiple_scattering; c++)
        depths->peak[c] = depths->drift[c] = ty_float8_all(0);
}

/* What media do to a light's light on its way to the nodes: means over its bulbs. */
typedef struct shade {
    ty_float8 passed[3];
    ty_float8 doubt;          /* A colour: the part of the light that is in doubt. */
    ty_optical_depths depths; /* Set only in a scene where something diffuses. */
} shade;

static void find_shade(const work *w, const ty_light_segment *lighting, shade *found)
{
    size_t light_points = lighting->media_light->light_point_count;
    float share = 1 / (float)light_points;
    for (size_t i = 0; i < light_points; i++) {
        ty_optical_depths depths;
        clear_depths(w, &depths);
        bool blocked = TY_KERNEL(ty_depth_of_panel)(w->march->cursor, &lighting->occluders[i],
                                                    w->along, &w->nodes, w->scattering, &depths);
        for (int c = 0; c < 3; c++)
            found->passed[c] +=
                share * (blocked ? ty_float8_exp(-depths.tau[c]) : ty_float8_all(1));
        if (blocked)
            found->doubt += share * (unresolved_part(w, &lighting->occluders[i]) +
                                     chink_part(w, &depths) + skin_light(w, depths.tau));
        for (int c = 0; c < 3 && w->multiple_scattering; c++) {
            found->depths.tau[c] += share * depths.tau[c];
            found->depths.peak[c] += share * depths.peak[c];
        }
    }
}

/* Adds a light's light, shaded by media, where its shafts are. */
TY_INLINE void add_shafts(work *w, const ty_float8 source[3], const ty_float8 weights[3], float lit)
{
    for (int c = 0; c < 3; c++) {
        ty_float8 seen = source[c] * w->seen[c];
        w->added[c] += seen * weights[c];
        w->shape[c] += seen * sqrtf(lit);
    }
}

static void add_light(work *w, const ty_light_segment *lighting)
{
    if (lighting->lit.low >= w->along.high || lighting->lit.high <= w->along.low)
        return;
    const ty_media *media = w->march->cursor->media;
    ty_float8 weights[3], strength[3], source[3];
    float lit = ty_light_segment_weigh(lighting, w->rule, w->along, weights);
    shade cast;
    cast.passed[0] = cast.passed[1] = cast.passed[2] = cast.doubt = ty_float8_all(0);
    clear_depths(w, &cast.depths);
    if (lit != 0)
        find_shade(w, lighting, &cast);

    ty_light_falloff shine =
        ty_light_falloff_along(lighting, &w->march->segment->ray, w->along, w->rule->places);
    ty_light_falloff_color(media->scene->graph, lighting, &shine, &w->nodes, strength);
    ty_incident_light light = {shine.cosine, w->eye_peak,
                               w->multiple_scattering ? &cast.depths : NULL, w->march->sight};
    ty_mixture_scatter(w->march, ty_source_of_beam, &light, strength, source);
    w->last += ty_float8_abs(lane_of(source, TY_LANES - 1));
    if (lit == 0)
        return;
    if (ty_float8_nonzero(cast.doubt)) {
        ty_float8 unshaded[3] = {source[0] * w->seen[0], source[1] * w->seen[1],
                                 source[2] * w->seen[2]};
        w->risk += lit * cast.doubt * ty_float8_abs(sums(unshaded, w->rule->weights));
    }
    for (int c = 0; c < 3; c++)
        source[c] *= cast.passed[c];
    add_shafts(w, source, weights, lit);
    if (media->sampling.faintest_octave < 1) {
        ty_mixture_scatter(w->march, ty_source_of_octaves, &light, strength, source);
        add_shafts(w, source, weights, lit);
    }
}

/* Returns false if there is nothing at any node. */
static bool sample(work *w)
{
    const ty_march *march = w->march;
    ty_rule_place(w->rule, &march->segment->ray, w->along, &w->nodes);
    for (int c = 0; c < 3; c++)
        w->sigma[c] = w->shape[c] = w->peak[c] = ty_float8_all(0);
    w->scattering = 0;
    for (size_t i = 0; i < march->active.count; i++)
        if (!march->active.items[i]->empty)
            sample_iterator(w, march->active.items[i]);
    ty_float8 any = {0};
    for (int c = 0; c < 3; c++)
        any += ty_float8_abs(w->sigma[c]) + ty_float8_abs(w->shape[c]);
    return w->scattering || ty_float8_nonzero(any);
}

/* For an even step it is the mean over the step, in closed form. */
static void find_seen(work *w)
{
    for (int c = 0; c < 3; c++) {
        ty_float8 depth = ty_rule_running(w->rule, w->sigma[c]);
        if (!w->rule->even) {
            w->seen[c] = ty_float8_exp(-depth);
            continue;
        }
        ty_float8 step = w->sigma[c] / TY_LANES;
        ty_float8 mean = ty_float8_pick(ty_float8_abs(step) > 0.02f,
                                        (1 - ty_float8_exp(-step)) / step, 1 - step / 2);
        w->seen[c] = ty_float8_exp(step / 2 - depth) * mean;
    }
}

/* A colour: the part of the light that steps too thick to follow its changes may get wrong. */
static ty_float8 coarseness(const work *w, const ty_float8 stopping[3])
{
    if (!w->rule->even) {
        ty_float8 front = lane_of(w->sigma, 0) * w->rule->places[0];
        return ty_float8_pick(front > blind_depth, ty_float8_all(8), ty_float8_all(0));
    }
    ty_float8 errors[3];
    for (int c = 0; c < 3; c++)
        errors[c] = ty_float8_abs(stopping[c]) * w->sigma[c] * w->sigma[c];
    return sums(errors, w->rule->weights) * (thick_step_error / (TY_LANES * TY_LANES));
}

static void light(work *w)
{
    w->eye_peak = ty_float8_all(w->march->peak.g);
    if (w->multiple_scattering) {
        w->eye_peak += ty_rule_running(w->rule, w->peak[1]);
        ty_cached_radiance ambient;
        ty_mixture_add_ambient(w->march, &w->nodes, w->shape, &ambient);
    }
    w->last = ty_float8_abs(lane_of(w->shape, TY_LANES - 1));
    w->risk = ty_float8_all(0);
    for (int c = 0; c < 3; c++) {
        w->shape[c] *= w->seen[c];
        w->added[c] = w->shape[c] * w->rule->weights;
    }
    for (size_t i = 0; i < w->march->light_segments.count && w->scattering; i++)
        add_light(w, &w->march->light_segments.items[i]);
}

/* The light that the panel stops is known in closed form, as 1 - exp(-depth). The glow is scaled by
 * that over its own quadrature, which makes it exact at any length wherever the source follows the
 * extinction, and leaves only the rest of the source, and the depth, to be in error. */
static ty_panel integrate(const ty_march *march, ty_range along)
{
    work w;
    w.march = march;
    w.rule = march->rule;
    w.along = along;
    w.multiple_scattering = march->cursor->media->multiple_scattering;
    if (!sample(&w))
        return (ty_panel){.integral = march->integral};

    ty_float8 radiance = color_of(march->integral.radiance),
              through = color_of(march->integral.transmittance);
    ty_float8 depth = sums(w.sigma, w.rule->weights), half = ty_float8_exp(-0.5f * depth);
    ty_float8 shown = through / ty_float8_max(radiance * march->cursor->media->sampling.per_knee,
                                              ty_float8_all(1));
    ty_float8 tau = shown * ty_sensitivity(radiance + through) / 3;
    find_seen(&w);
    ty_float8 stopping[3] = {w.sigma[0] * w.seen[0], w.sigma[1] * w.seen[1],
                             w.sigma[2] * w.seen[2]};
    float coarse = ty_float8_sum(coarseness(&w, stopping) * tau);
    float excess = (coarse + ty_rule_error(w.rule, blend(w.sigma, tau * half))) / march->budget;
    if (excess > 1)
        return (ty_panel){.excess = excess};

    light(&w);
    ty_float8 stopped = sums(stopping, w.rule->weights), added = sums(w.added, ty_float8_all(1));
    ty_int32x8 thick = (depth > 0.02f) & (stopped > 0.01f);
    added *= ty_float8_pick(thick, (1 - half * half) / stopped, ty_float8_all(1));
    ty_float8 follows =
        ty_float8_pick(thick, sums(w.shape, w.rule->weights) / stopped, ty_float8_all(0));

    ty_float8 adding = shown * ty_sensitivity(radiance + 2 * through * added) / 3;
    ty_float8 unlike = blend(w.shape, adding) - blend(stopping, adding * follows);
    float rest = march->light_segments.noisy ? ty_rule_dappled_doubt(w.rule, unlike)
                                             : ty_rule_error(w.rule, unlike);
    float deep = ty_rule_error(
        w.rule, blend(w.sigma, ty_float8_max(tau, adding * ty_float8_abs(follows)) * half));
    float rate = ty_float8_sum(
        (w.last * adding + ty_float8_abs(lane_of(w.sigma, TY_LANES - 1)) * tau) * half * half);
    return (ty_panel){{rgb_of(radiance + through * added), rgb_of(through * half * half)},
                      w.multiple_scattering ? rgb_of(sums(w.peak, w.rule->weights)) : ty_rgb_all(0),
                      (sqrtf(rest * rest + deep * deep) + ty_float8_sum(w.risk * adding)) /
                          march->budget,
                      rate / (float)ty_range_width(along)};
}

const ty_media_kernels TY_KERNEL(ty_media_kernels) = {
    .integrate = integrate,
    .depth = TY_KERNEL(ty_depth_of_panel),
    .transmittance = TY_KERNEL(ty_transmittance_to_point),
    .ambient = TY_KERNEL(ty_radiance_cache_read)};

#include "render/march/panel.h"

#include "render/march/fine_shadow.h"
#include "render/march/halo_source.h"
#include "render/march/light_falloff.h"
#include "render/march/mixture.h"
#include "render/march/panel_media.h"
#include "render/march/pixel_error.h"

/* A Gauss panel with more optical depth than this before its first node cannot see its own front.
 */
static const float blind_depth = 0.25f;

/* The part of its light that a midpoint step gets wrong, for each square of its optical depth. */
static const float thick_step_error = 0.02f;

/* All that is per unit of length is multiplied by the panel's length here. A ty_float8 that is
 * called a colour holds red, green and blue in its first three lanes. */
typedef struct work {
    const ty_march_state *march;
    const ty_rule *rule;
    bool multiple_scattering; /* Whether the scene has any. */
    ty_panel_media media;
    ty_float8 transmittance[3]; /* From the panel's start. */
    ty_float8 added[3];         /* What each node adds to the radiance, its weight included. */
    ty_float8 integrand[3]; /* With surfaces' shadows smoothed out: the error is judged by it. */
    ty_float8 last;         /* A colour: the source at the last node, were nothing to shade it. */
    ty_float8 unresolved;   /* A colour: light that shadows too fine for the nodes could change. */
} work;

TY_INLINE ty_float8 color_of(ty_rgb rgb)
{
    return (ty_float8){rgb.r, rgb.g, rgb.b};
}

TY_INLINE ty_rgb rgb_of(ty_float8 color)
{
    return ty_rgb_of(color[0], color[1], color[2]);
}

/* A colour: each channel's weighted sum over the nodes. */
TY_INLINE ty_float8 sums(const ty_float8 samples[3], ty_float8 weights)
{
    return ty_float8_sums(samples[0] * weights, samples[1] * weights, samples[2] * weights,
                          ty_float8_all(0));
}

/* At each node, the weighted sum of the channels. */
TY_INLINE ty_float8 blend(const ty_float8 samples[3], ty_float8 color)
{
    return samples[0] * color[0] + samples[1] * color[1] + samples[2] * color[2];
}

TY_INLINE ty_float8 color_at(const ty_float8 samples[3], int node)
{
    return (ty_float8){samples[0][node], samples[1][node], samples[2][node]};
}

/* Where the optical depth falls steeply towards an end of the panel, light may reach a boundary
 * layer that is thinner than the gap to the outermost node. Returns a colour: how much more gets
 * there than to that node. */
static ty_float8 boundary_layer_light(const work *w, const ty_float8 tau[3])
{
    const unsigned outer_pairs = 0xc3;
    const ty_float8 places = w->rule->places;
    float reach = places[0] / (places[1] - places[0]);
    ty_float8 outer = {tau[0][0], tau[1][0], tau[2][0], 0, tau[0][7], tau[1][7], tau[2][7]};
    ty_float8 inner = {tau[0][1], tau[1][1], tau[2][1], 0, tau[0][6], tau[1][6], tau[2][6]};
    ty_float8 fall = (inner - outer) * reach;
    if (!ty_mask_bits(fall > 1) || (w->media.scattering & outer_pairs) != outer_pairs)
        return ty_float8_all(0);
    ty_float8 more =
        ty_float8_exp(ty_float8_min(fall - outer, ty_float8_all(0))) - ty_float8_exp(-outer);
    return (more + (ty_float8){more[4], more[5], more[6]}) * places[0];
}

/* The part of the light that shadows could change between the nodes. */
static float unresolved_part(const work *w, const ty_occluding_media *occluders,
                             const ty_optical_depths *depths)
{
    float part = ty_unresolved_part(occluders, w->media.along, false);
    if (w->march->shadow_budget > 0 || !w->march->lights.high_frequency_shadow)
        return part;
    bool is_dark = !w->rule->midpoint && !ty_mask_bits(depths->tau[0] < TY_DARK_DEPTH);
    return ty_maxf(part, ty_unresolved_part(occluders, w->media.along, true)) +
           (is_dark ? TY_SHADOW_GAP : 0);
}

TY_INLINE void clear_depths(const work *w, ty_optical_depths *depths)
{
    for (int c = 0; c < 3; c++)
        depths->tau[c] = ty_float8_all(0);
    for (int c = 0; c < 3 && w->multiple_scattering; c++)
        depths->forward_peak[c] = ty_float8_all(0);
}

/* What media do to a light on its way to the nodes: means over its points. */
typedef struct shadow {
    ty_float8 transmittance[3];
    ty_float8 unresolved;     /* A colour: the part of the light that may be wrong. */
    ty_optical_depths depths; /* Set only with multiple scattering. */
} shadow;

static void find_shadow(const work *w, const ty_light_segment *light, shadow *found)
{
    ty_shadow_samples samples = {&w->media.nodes, w->media.scattering, w->media.along,
                                 &w->march->shadow_footprint, w->march->shadow_budget > 0};
    size_t count = light->media_light->point_count;
    float share = 1 / (float)count;
    for (size_t i = 0; i < count; i++) {
        ty_optical_depths depths;
        clear_depths(w, &depths);
        bool occluded = TY_KERNEL(ty_optical_depth)(w->march->thread->transmittance,
                                                    &light->occluders[i], &samples, &depths);
        for (int c = 0; c < 3; c++)
            found->transmittance[c] +=
                share * (occluded ? ty_float8_exp(-depths.tau[c]) : ty_float8_all(1));
        if (occluded)
            found->unresolved += share * (unresolved_part(w, &light->occluders[i], &depths) +
                                          boundary_layer_light(w, depths.tau));
        for (int c = 0; c < 3 && w->multiple_scattering; c++) {
            found->depths.tau[c] += share * depths.tau[c];
            found->depths.forward_peak[c] += share * depths.forward_peak[c];
        }
    }
}

/* Adds a source where surfaces leave it lit: with those weights, on the part `lit` of the panel. */
TY_INLINE void add_lit(work *w, const ty_float8 source[3], const ty_float8 weights[3], float lit)
{
    for (int c = 0; c < 3; c++) {
        ty_float8 seen = source[c] * w->transmittance[c];
        w->added[c] += seen * weights[c];
        w->integrand[c] += seen * sqrtf(lit);
    }
}

/* Folds the fine shadows into the weights. Returns the part of the panel that is then lit. */
static float weigh_fine_shadows(const work *w, const ty_light_segment *light,
                                const ty_float8 source[3], ty_float8 weights[3])
{
    const ty_segment_radiance *sum = &w->march->integral;
    ty_float8 radiance =
        color_of(sum->radiance) + color_of(sum->transmittance) * sums(w->added, ty_float8_all(1));
    ty_fine_shadow_query query = {w->march, light, w->media.along,
                                  .radiance = {radiance[0], radiance[1], radiance[2]}};
    for (int c = 0; c < 3; c++)
        query.unshaded.at[c] = source[c] * w->transmittance[c] * sum->transmittance.at[c];
    ty_fine_shadow_weigh(&query, weights);
    return ty_float8_sum(ty_float8_abs(weights[1]));
}

static void add_light(work *w, const ty_light_segment *light)
{
    const ty_march_state *march = w->march;
    const ty_marcher *marcher = march->thread->marcher;
    ty_range along = w->media.along;
    if (light->lit.low >= along.high || light->lit.high <= along.low)
        return;
    ty_float8 weights[3], color[3], source[3];
    float lit = ty_light_segment_weigh(light, w->rule, along, weights);
    shadow cast;
    cast.transmittance[0] = cast.transmittance[1] = cast.transmittance[2] = cast.unresolved =
        ty_float8_all(0);
    clear_depths(w, &cast.depths);
    if (lit != 0)
        find_shadow(w, light, &cast);
    ty_light_falloff falloff =
        ty_light_falloff_along(light, &march->ray.ray, along, w->rule->places);
    ty_light_falloff_color(marcher->scene->graph, light, &falloff, &w->media.nodes, color);
    ty_incident_light incident = {light->media_light->light, falloff.cosine, &cast.depths};
    if (marcher->media->halo_width > 0 && march->query->type == TY_RAY_CAMERA)
        ty_mixture_scatter_halos(march, &incident, along, color, source);
    else
        ty_mixture_scatter(march, ty_source_of_light, &incident, color, source);
    w->last += ty_float8_abs(color_at(source, TY_LANES - 1));
    if (lit == 0)
        return;
    if (ty_float8_nonzero(cast.unresolved)) {
        ty_float8 unshaded[3] = {source[0] * w->transmittance[0], source[1] * w->transmittance[1],
                                 source[2] * w->transmittance[2]};
        w->unresolved += lit * cast.unresolved * ty_float8_abs(sums(unshaded, w->rule->weights));
    }
    for (int c = 0; c < 3; c++)
        source[c] *= cast.transmittance[c];
    if (march->shadow_budget > 0 && light->occluders->high_frequency)
        lit = weigh_fine_shadows(w, light, source, weights);
    else if (w->multiple_scattering)
        ty_mixture_add_forward(march, along, &incident, color, source);
    add_lit(w, source, weights, lit);
    if (marcher->media->faintest_octave < 1) {
        ty_mixture_scatter(march, ty_source_of_octaves, &incident, color, source);
        add_lit(w, source, weights, lit);
    }
}

/* For a midpoint step it is the mean over the step, in closed form, which conserves energy at any
 * thickness (Hillaire 2015). */
static void find_transmittance(work *w)
{
    for (int c = 0; c < 3; c++) {
        ty_float8 tau = ty_rule_running(w->rule, w->media.sigma_t[c]);
        if (!w->rule->midpoint) {
            w->transmittance[c] = ty_float8_exp(-tau);
            continue;
        }
        ty_float8 step = w->media.sigma_t[c] / TY_LANES;
        w->transmittance[c] = ty_float8_exp(step / 2 - tau) * ty_mean_transmittance(step);
    }
}

/* A colour: the part of the light that may be wrong because the nodes are optically too far apart.
 */
static ty_float8 thickness_error(const work *w, const ty_float8 taking[3])
{
    const ty_float8 *sigma_t = w->media.sigma_t;
    if (!w->rule->midpoint) {
        ty_float8 front = color_at(sigma_t, 0) * w->rule->places[0];
        return ty_float8_pick(front > blind_depth, ty_float8_all(8), ty_float8_all(0));
    }
    ty_float8 errors[3];
    for (int c = 0; c < 3; c++)
        errors[c] = ty_float8_abs(taking[c]) * sigma_t[c] * sigma_t[c];
    return sums(errors, w->rule->weights) * (thick_step_error / (TY_LANES * TY_LANES));
}

TY_INLINE void add_sources(work *w)
{
    const ty_march_state *march = w->march;
    ty_float8 *source = w->media.emission;
    if (w->multiple_scattering)
        ty_mixture_add_cached(march, &w->media.nodes, w->media.along, source);
    if (march->query->beams && w->media.scattering)
        ty_mixture_add_beams(march, &w->media.nodes, source);
    w->last = ty_float8_abs(color_at(source, TY_LANES - 1));
    w->unresolved = ty_float8_all(0);
    for (int c = 0; c < 3; c++) {
        w->integrand[c] = source[c] * w->transmittance[c];
        w->added[c] = w->integrand[c] * w->rule->weights;
    }
    for (size_t i = 0; i < march->lights.count && w->media.scattering; i++)
        add_light(w, &march->lights.items[i]);
}

/* `scale` is a colour. */
TY_INLINE void store_nodes(const work *w, const ty_float8 taking[3], ty_float8 scale,
                           ty_panel_nodes *nodes)
{
    for (int c = 0; c < 3; c++) {
        nodes->added[c] = w->added[c] * scale[c];
        nodes->taken[c] = taking[c] * w->rule->weights * scale[c];
    }
}

/* The layer of the medium that began last, which is mostly a cloud in air, and the dearest. */
static int innermost_layer(const ty_march_state *march, uint64_t layers)
{
    size_t i = march->active.count - 1;
    while (!(layers >> march->active.items[i]->iterator.medium->layer & 1))
        i--;
    return (int)march->active.items[i]->iterator.medium->layer;
}

/* Shares the nodes out among the march's `layer_nodes`, and returns which it has set. One layer
 * needs no lighting of its own, since it has what the others leave. */
__attribute__((noinline)) static uint64_t split_nodes(work *w, const ty_panel_nodes *all,
                                                      const ty_float8 *scale)
{
    const ty_march_state *march = w->march;
    uint64_t layers = ty_panel_layers(march);
    if (layers == 0)
        return 0;
    int last = innermost_layer(march, layers);
    ty_panel_nodes *rest = &march->layer_nodes[last];
    *rest = *all;
    for (uint64_t left = layers & ~((uint64_t)1 << last); left != 0; left &= left - 1) {
        int layer = __builtin_ctzll(left);
        ty_panel_keep_layer(&w->media, march, (unsigned)layer);
        add_sources(w);
        ty_float8 taking[3];
        for (int c = 0; c < 3; c++)
            taking[c] = w->media.sigma_t[c] * w->transmittance[c];
        ty_panel_nodes *own = &march->layer_nodes[layer];
        store_nodes(w, taking, *scale, own);
        for (int c = 0; c < 3; c++) {
            rest->added[c] -= own->added[c];
            rest->taken[c] -= own->taken[c];
        }
    }
    return layers;
}

/* The light that the panel takes is known in closed form, as 1 - exp(-tau). The radiance is scaled
 * by that over its own quadrature, as with a control variate. It is then exact at any length
 * wherever the source follows the extinction, and only the rest of the source, and tau, can be in
 * error. */
static ty_panel integrate(const ty_march_state *march, ty_range along, ty_panel_nodes *nodes)
{
    const ty_media *media = march->thread->marcher->media;
    work w;
    w.march = march;
    w.rule = march->rule;
    w.multiple_scattering = media->multiple_scattering;
    if (!ty_panel_sample(&w.media, march, along)) {
        if (nodes)
            *nodes = (ty_panel_nodes){0};
        return (ty_panel){.integral = march->integral};
    }

    /* The colours `..._weight` are what a unit of error in each counts for in the pixel. */
    const ty_float8 *sigma_t = w.media.sigma_t;
    ty_float8 radiance = color_of(march->integral.radiance);
    ty_float8 before = color_of(march->integral.transmittance);
    ty_float8 tau = sums(sigma_t, w.rule->weights), halfway = ty_float8_exp(-0.5f * tau);
    ty_float8 shown =
        before / ty_float8_max(radiance * media->sampling.inverse_knee, ty_float8_all(1));
    ty_float8 tau_weight = shown * ty_sensitivity(radiance + before) / 3;
    find_transmittance(&w);
    ty_float8 taking[3] = {sigma_t[0] * w.transmittance[0], sigma_t[1] * w.transmittance[1],
                           sigma_t[2] * w.transmittance[2]};
    float error =
        ty_float8_sum((thickness_error(&w, taking) + sqrtf(w.media.square_error)) * tau_weight) +
        ty_rule_error(w.rule, blend(sigma_t, tau_weight * halfway));
    if (error > march->budget)
        return (ty_panel){.error_ratio = error / march->budget};

    add_sources(&w);
    ty_float8 taken = sums(taking, w.rule->weights), ones = ty_float8_all(1);
    ty_int32x8 thick = (tau > 0.02f) & (taken > 0.01f);
    ty_float8 correction = ty_float8_pick(thick, (1 - halfway * halfway) / taken, ones);
    ty_float8 added = sums(w.added, ones) * correction;
    ty_float8 scale = before * correction;
    if (nodes)
        store_nodes(&w, taking, scale, nodes);

    ty_float8 follows =
        ty_float8_pick(thick, sums(w.integrand, w.rule->weights) / taken, ty_float8_all(0));
    ty_float8 added_weight = shown * ty_sensitivity(radiance + 2 * before * added) / 3;
    ty_float8 rest = blend(w.integrand, added_weight) - blend(taking, added_weight * follows);
    float rest_error = march->lights.high_frequency_shadow && march->shadow_budget == 0
                           ? ty_rule_cautious_error(w.rule, rest)
                           : ty_rule_error(w.rule, rest);
    ty_float8 either_weight = ty_float8_max(tau_weight, added_weight * ty_float8_abs(follows));
    float tau_error = ty_rule_error(w.rule, blend(sigma_t, either_weight * halfway));
    error = sqrtf(rest_error * rest_error + tau_error * tau_error) +
            ty_float8_sum(w.unresolved * added_weight);

    ty_float8 last_sigma_t = ty_float8_abs(color_at(sigma_t, TY_LANES - 1));
    float rate =
        ty_float8_sum((w.last * added_weight + last_sigma_t * tau_weight) * halfway * halfway);
    ty_panel panel = {error / march->budget,
                      {rgb_of(radiance + before * added), rgb_of(before * halfway * halfway)},
                      .rate = rate / (float)ty_range_width(along)};
    if (nodes && march->layer_nodes && panel.error_ratio <= 1)
        panel.layers = split_nodes(&w, nodes, &scale);
    return panel;
}

const ty_panel_kernels TY_KERNEL(ty_panel_kernels) = {.integrate = integrate};

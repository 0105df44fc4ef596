#include "render/media/panel.h"

#include "render/media/bake.h"
#include "render/media/mixture.h"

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
    ty_octet sigma[3];   /* Extinction. */
    ty_octet seen[3];    /* Transmittance from the panel's start. */
    ty_octet added[3];   /* What each node adds to the glow, its weight included. */
    ty_octet shape[3];   /* The source with shafts smeared out: what the error is judged by. */
    ty_octet last;       /* A colour: the source at the last node, were nothing to shade it. */
    ty_octet risk;       /* A colour: the light that shadows too fine for the nodes could change. */
    unsigned scattering; /* A bit for each node at which something scatters. */

    /* The rest is set only in a scene where something diffuses. */
    bool diffuses;
    ty_octet peak[3];
    ty_octet eye_peak; /* The peaks' depth in green, from the start of the ray. */
} work;

TY_INLINE ty_octet color_of(ty_rgb rgb)
{
    return (ty_octet){rgb.r, rgb.g, rgb.b};
}

TY_INLINE ty_rgb rgb_of(ty_octet color)
{
    return ty_rgb_of(color[0], color[1], color[2]);
}

TY_INLINE ty_octet sums(const ty_octet samples[3], ty_octet weights)
{
    return ty_octet_sums(samples[0] * weights, samples[1] * weights, samples[2] * weights,
                         ty_octet_all(0));
}

TY_INLINE ty_octet blend(const ty_octet samples[3], ty_octet color)
{
    return samples[0] * color[0] + samples[1] * color[1] + samples[2] * color[2];
}

TY_INLINE ty_octet lane_of(const ty_octet samples[3], int lane)
{
    return (ty_octet){samples[0][lane], samples[1][lane], samples[2][lane]};
}

static void sample_passage(work *w, ty_passage *passage)
{
    const ty_volume *volume = passage->volume;
    double length = ty_range_width(w->along);
    ty_octet scale = ty_octet_all((float)length);
    if (passage->soft) {
        float from = (float)((passage->along.low - w->along.low) / length);
        float to = (float)((passage->along.high - w->along.low) / length);
        scale = ty_octet_pick((w->rule->places > from) & (w->rule->places < to), scale,
                              ty_octet_all(0));
    }
    ty_density_read(w->march->cursor, volume, &w->nodes, passage->density);
    ty_octet any = {0};
    for (int c = 0; c < 3; c++) {
        ty_octet density = passage->density[c] * scale;
        passage->density[c] = density;
        w->sigma[c] += density * volume->sigma_t.at[c];
        w->shape[c] += density * volume->emission.at[c];
        any += ty_octet_abs(density);
    }
    for (int c = 0; c < 3 && volume->lobes.peak_share > 0; c++)
        w->peak[c] += passage->density[c] * volume->lobes.peak.at[c];
    passage->filled = ty_octet_nonzero(any);
    passage->scattering = volume->scatters ? passage->filled : 0;
    w->scattering |= passage->scattering;
}

/* The part of the panel that one shadow could take up between the nodes: a feature of it, or all of
 * one that is too short for them to sample. */
static float unresolved_part(const work *w, const ty_blockers *blockers)
{
    double length = ty_range_width(w->along), hidden = 0;
    for (const ty_blocker *blocker = blockers->list.items; blocker < TY_END(blockers->list);
         blocker++) {
        if ((blocker->vessel->noisy ? dapples_seen : 2) * blocker->feature >= length)
            continue;
        double shaded = ty_range_width(ty_range_overlap(blocker->along, w->along));
        double missed = 2 * shaded < length ? ty_max(blocker->feature, shaded) : blocker->feature;
        if (blocker->vessel->noisy && shaded == length)
            missed *= overcast_risk;
        hidden = ty_max(hidden, ty_min(shaded, missed / 2) * blocker->vessel->opacity);
    }
    return (float)(hidden / length);
}

/* Where the depth falls steeply towards an end of the panel, light may reach a skin that is thinner
 * than the gap to the outermost node. Returns how much more gets there than to that node. */
static ty_octet skin_light(const work *w, const ty_octet depth[3])
{
    const ty_octet places = w->rule->places;
    float reach = places[0] / (places[1] - places[0]);
    ty_octet outer = {depth[0][0], depth[1][0], depth[2][0], 0,
                      depth[0][7], depth[1][7], depth[2][7]};
    ty_octet inner = {depth[0][1], depth[1][1], depth[2][1], 0,
                      depth[0][6], depth[1][6], depth[2][6]};
    ty_octet fall = (inner - outer) * reach;
    if (!ty_octet_nonzero(ty_octet_max(fall - 1, ty_octet_all(0))) ||
        (w->scattering & 0xc3) != 0xc3)
        return ty_octet_all(0);
    ty_octet more =
        ty_octet_exp(ty_octet_min(fall - outer, ty_octet_all(0))) - ty_octet_exp(-outer);
    return (more + (ty_octet){more[4], more[5], more[6]}) * places[0];
}

static float chink_part(const work *w, const ty_depths *depths)
{
    bool dark = !ty_octet_nonzero(ty_octet_max(dark_depth - depths->dimming[0], ty_octet_all(0)));
    return dark && !w->rule->even && w->march->lightings.noisy ? chink : 0;
}

TY_INLINE void clear_depths(const work *w, ty_depths *depths)
{
    for (int c = 0; c < 3; c++)
        depths->dimming[c] = ty_octet_all(0);
    for (int c = 0; c < 3 && w->diffuses; c++)
        depths->peak[c] = depths->drift[c] = ty_octet_all(0);
}

/* What media do to a lamp's light on its way to the nodes: means over its bulbs. */
typedef struct shade {
    ty_octet passed[3];
    ty_octet doubt;   /* A colour: the part of the light that is in doubt. */
    ty_depths depths; /* Set only in a scene where something diffuses. */
} shade;

static void find_shade(const work *w, const ty_lighting *lighting, shade *found)
{
    size_t bulbs = lighting->fixture->bulb_count;
    float share = 1 / (float)bulbs;
    for (size_t i = 0; i < bulbs; i++) {
        ty_depths depths;
        clear_depths(w, &depths);
        bool blocked = TY_KERNEL(ty_depth_of_panel)(w->march->cursor, &lighting->blockers[i],
                                                    w->along, &w->nodes, w->scattering, &depths);
        for (int c = 0; c < 3; c++)
            found->passed[c] +=
                share * (blocked ? ty_octet_exp(-depths.dimming[c]) : ty_octet_all(1));
        if (blocked)
            found->doubt += share * (unresolved_part(w, &lighting->blockers[i]) +
                                     chink_part(w, &depths) + skin_light(w, depths.dimming));
        for (int c = 0; c < 3 && w->diffuses; c++) {
            found->depths.dimming[c] += share * depths.dimming[c];
            found->depths.peak[c] += share * depths.peak[c];
        }
    }
}

/* Adds a lamp's light, shaded by media, where its shafts are. */
TY_INLINE void add_shafts(work *w, const ty_octet source[3], const ty_octet weights[3], float lit)
{
    for (int c = 0; c < 3; c++) {
        ty_octet seen = source[c] * w->seen[c];
        w->added[c] += seen * weights[c];
        w->shape[c] += seen * sqrtf(lit);
    }
}

static void add_lamp(work *w, const ty_lighting *lighting)
{
    if (lighting->lit.low >= w->along.high || lighting->lit.high <= w->along.low)
        return;
    const ty_media *media = w->march->cursor->media;
    ty_octet weights[3], strength[3], source[3];
    float lit = ty_lighting_weigh(lighting, w->rule, w->along, weights);
    shade cast;
    cast.passed[0] = cast.passed[1] = cast.passed[2] = cast.doubt = ty_octet_all(0);
    clear_depths(w, &cast.depths);
    if (lit != 0)
        find_shade(w, lighting, &cast);

    ty_shine shine = ty_shine_along(lighting, &w->march->segment->ray, w->along, w->rule->places);
    ty_shine_color(media->stage->scene, lighting, &shine, &w->nodes, strength);
    ty_incidence light = {shine.cosine, w->eye_peak, w->diffuses ? &cast.depths : NULL,
                          w->march->sight};
    ty_mixture_scatter(w->march, ty_source_of_beam, &light, strength, source);
    w->last += ty_octet_abs(lane_of(source, TY_OCTET - 1));
    if (lit == 0)
        return;
    if (ty_octet_nonzero(cast.doubt)) {
        ty_octet unshaded[3] = {source[0] * w->seen[0], source[1] * w->seen[1],
                                source[2] * w->seen[2]};
        w->risk += lit * cast.doubt * ty_octet_abs(sums(unshaded, w->rule->weights));
    }
    for (int c = 0; c < 3; c++)
        source[c] *= cast.passed[c];
    add_shafts(w, source, weights, lit);
    if (media->setting.faintest_octave < 1) {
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
        w->sigma[c] = w->shape[c] = w->peak[c] = ty_octet_all(0);
    w->scattering = 0;
    for (size_t i = 0; i < march->active.count; i++)
        if (!march->active.items[i]->empty)
            sample_passage(w, march->active.items[i]);
    ty_octet any = {0};
    for (int c = 0; c < 3; c++)
        any += ty_octet_abs(w->sigma[c]) + ty_octet_abs(w->shape[c]);
    return w->scattering || ty_octet_nonzero(any);
}

/* For an even step it is the mean over the step, in closed form. */
static void find_seen(work *w)
{
    for (int c = 0; c < 3; c++) {
        ty_octet depth = ty_rule_running(w->rule, w->sigma[c]);
        if (!w->rule->even) {
            w->seen[c] = ty_octet_exp(-depth);
            continue;
        }
        ty_octet step = w->sigma[c] / TY_OCTET;
        ty_octet mean = ty_octet_pick(ty_octet_abs(step) > 0.02f, (1 - ty_octet_exp(-step)) / step,
                                      1 - step / 2);
        w->seen[c] = ty_octet_exp(step / 2 - depth) * mean;
    }
}

/* A colour: the part of the light that steps too thick to follow its changes may get wrong. */
static ty_octet coarseness(const work *w, const ty_octet stopping[3])
{
    if (!w->rule->even) {
        ty_octet front = lane_of(w->sigma, 0) * w->rule->places[0];
        return ty_octet_pick(front > blind_depth, ty_octet_all(8), ty_octet_all(0));
    }
    ty_octet errors[3];
    for (int c = 0; c < 3; c++)
        errors[c] = ty_octet_abs(stopping[c]) * w->sigma[c] * w->sigma[c];
    return sums(errors, w->rule->weights) * (thick_step_error / (TY_OCTET * TY_OCTET));
}

static void light(work *w)
{
    w->eye_peak = ty_octet_all(w->march->peak.g);
    if (w->diffuses) {
        w->eye_peak += ty_rule_running(w->rule, w->peak[1]);
        ty_ambient ambient;
        ty_mixture_add_ambient(w->march, &w->nodes, w->shape, &ambient);
    }
    w->last = ty_octet_abs(lane_of(w->shape, TY_OCTET - 1));
    w->risk = ty_octet_all(0);
    for (int c = 0; c < 3; c++) {
        w->shape[c] *= w->seen[c];
        w->added[c] = w->shape[c] * w->rule->weights;
    }
    for (size_t i = 0; i < w->march->lightings.count && w->scattering; i++)
        add_lamp(w, &w->march->lightings.items[i]);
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
    w.diffuses = march->cursor->media->diffuses;
    if (!sample(&w))
        return (ty_panel){.veil = march->veil};

    ty_octet glow = color_of(march->veil.glow), through = color_of(march->veil.transmittance);
    ty_octet depth = sums(w.sigma, w.rule->weights), half = ty_octet_exp(-0.5f * depth);
    ty_octet shown =
        through / ty_octet_max(glow * march->cursor->media->setting.per_knee, ty_octet_all(1));
    ty_octet dimming = shown * ty_sensitivity(glow + through) / 3;
    find_seen(&w);
    ty_octet stopping[3] = {w.sigma[0] * w.seen[0], w.sigma[1] * w.seen[1], w.sigma[2] * w.seen[2]};
    float coarse = ty_octet_sum(coarseness(&w, stopping) * dimming);
    float excess = (coarse + ty_rule_doubt(w.rule, blend(w.sigma, dimming * half))) / march->budget;
    if (excess > 1)
        return (ty_panel){.excess = excess};

    light(&w);
    ty_octet stopped = sums(stopping, w.rule->weights), added = sums(w.added, ty_octet_all(1));
    ty_octet_bits thick = (depth > 0.02f) & (stopped > 0.01f);
    added *= ty_octet_pick(thick, (1 - half * half) / stopped, ty_octet_all(1));
    ty_octet follows =
        ty_octet_pick(thick, sums(w.shape, w.rule->weights) / stopped, ty_octet_all(0));

    ty_octet adding = shown * ty_sensitivity(glow + 2 * through * added) / 3;
    ty_octet unlike = blend(w.shape, adding) - blend(stopping, adding * follows);
    float rest = march->lightings.noisy ? ty_rule_dappled_doubt(w.rule, unlike)
                                        : ty_rule_doubt(w.rule, unlike);
    float deep = ty_rule_doubt(
        w.rule, blend(w.sigma, ty_octet_max(dimming, adding * ty_octet_abs(follows)) * half));
    float rate = ty_octet_sum(
        (w.last * adding + ty_octet_abs(lane_of(w.sigma, TY_OCTET - 1)) * dimming) * half * half);
    return (ty_panel){{rgb_of(glow + through * added), rgb_of(through * half * half)},
                      w.diffuses ? rgb_of(sums(w.peak, w.rule->weights)) : ty_rgb_all(0),
                      (sqrtf(rest * rest + deep * deep) + ty_octet_sum(w.risk * adding)) /
                          march->budget,
                      rate / (float)ty_range_width(along)};
}

const ty_media_kernels TY_KERNEL(ty_media_kernels) = {
    .integrate = integrate,
    .depth = TY_KERNEL(ty_depth_of_panel),
    .transmittance = TY_KERNEL(ty_transmittance_to_point),
    .ambient = TY_KERNEL(ty_ambience_read)};

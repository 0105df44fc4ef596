#include "render/media/panel.h"

#include "render/atmosphere.h"
#include "render/media/bake.h"
#include "render/media/depth.h"
#include "render/media/shine.h"

/* The optical depth before the first node beyond which a panel cannot see its own front. */
static const float blind_depth = 0.25f;

/* The part of its light that an even step gets wrong, for each square of its optical depth. */
static const float thick_step_error = 0.02f;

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
    ty_media_cursor *cursor = w->march->cursor;
    if (volume->bake && ty_bake_sample(cursor, volume, &w->nodes, passage->density)) {
        cursor->counts.baked += TY_OCTET;
    } else {
        ty_volume_sample(volume, &w->nodes, passage->density);
        cursor->counts.densities += volume->field ? TY_OCTET : 0;
    }
    ty_octet any = {0};
    for (int c = 0; c < 3; c++) {
        ty_octet density = passage->density[c] * scale;
        passage->density[c] = density;
        w->sigma[c] += density * volume->sigma_t.at[c];
        w->shape[c] += density * volume->emission.at[c];
        any += ty_octet_abs(density);
    }
    w->scattering |= volume->scatters ? ty_octet_nonzero(any) : 0;
}

/* Each node's weight within the shafts. Returns about the part of the panel that is lit. */
static float weigh_shafts(const work *w, const ty_lighting *lighting, ty_octet weights[3])
{
    double scale = 1 / ty_range_width(w->along);
    float lit = 0;
    weights[0] = weights[1] = weights[2] = ty_octet_all(0);
    for (const ty_shaft *shaft = lighting->shafts; shaft < lighting->shafts + lighting->shaft_count;
         shaft++) {
        ty_range part = ty_range_overlap(shaft->along, w->along);
        if (part.low >= part.high)
            continue;
        float from = (float)((part.low - w->along.low) * scale),
              to = (float)((part.high - w->along.low) * scale);
        ty_octet share = to - from >= 1 ? w->rule->weights : ty_rule_part(w->rule, from, to);
        for (int c = 0; c < 3; c++)
            weights[c] += share * shaft->passed.at[c];
        lit += (to - from) * ty_rgb_peak(shaft->passed);
    }
    return lit;
}

/* What the lamp would add at each node if nothing shaded it. */
static void scatter(const work *w, const ty_lighting *lighting, ty_octet source[3])
{
    ty_shine shine = ty_shine_along(lighting, &w->march->segment->ray, w->along, w->rule->places);
    source[0] = source[1] = source[2] = ty_octet_all(0);
    for (size_t i = 0; i < w->march->active.count; i++) {
        const ty_passage *passage = w->march->active.items[i];
        if (passage->empty || !passage->volume->scatters)
            continue;
        const ty_volume *volume = passage->volume;
        ty_octet phase[3];
        ty_phase_at(&volume->phase, shine.cosine, phase);
        for (int c = 0; c < 3; c++)
            source[c] +=
                passage->density[c] * (phase[c] * (volume->sigma_s.at[c] * volume->lamp_gain));
    }
    for (int c = 0; c < 3; c++)
        source[c] *= shine.strength * lighting->fixture->lamp->light.color.at[c];
}

/* The part of the panel that one shadow could take up between the nodes. */
static float unresolved_part(const work *w, const ty_blockers *blockers)
{
    double length = ty_range_width(w->along), hidden = 0;
    for (const ty_blocker *blocker = blockers->list.items;
         blocker < blockers->list.items + blockers->list.count; blocker++) {
        if (2 * blocker->feature >= length)
            continue;
        double shaded = ty_range_width(ty_range_overlap(blocker->along, w->along));
        hidden = ty_max(hidden, ty_min(shaded, blocker->feature / 2) * blocker->vessel->opacity);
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

/* Dims the source by the media before the lamp's bulbs, and returns the part of it that is in
 * doubt. */
static ty_octet dim(const work *w, const ty_lighting *lighting, ty_octet source[3])
{
    size_t bulbs = lighting->fixture->bulb_count;
    ty_octet passed[3] = {{0}}, doubt = {0};
    for (size_t i = 0; i < bulbs; i++) {
        ty_octet depth[3] = {{0}};
        bool blocked = TY_KERNEL(ty_depth_of_panel)(w->march->cursor, &lighting->blockers[i],
                                                    w->along, &w->nodes, w->scattering, depth);
        for (int c = 0; c < 3; c++)
            passed[c] += blocked ? ty_octet_exp(-depth[c]) : ty_octet_all(1);
        if (blocked)
            doubt += unresolved_part(w, &lighting->blockers[i]) + skin_light(w, depth);
    }
    float share = 1 / (float)bulbs;
    for (int c = 0; c < 3; c++)
        source[c] *= passed[c] * share;
    return doubt * share;
}

static void dim_by_fog(const work *w, const ty_lamp *lamp, ty_octet source[3])
{
    for (int i = 0; i < TY_OCTET; i++) {
        ty_vec3 point = ty_nodes_get(&w->nodes, i);
        ty_beam beam = ty_lamp_beam(lamp, point);
        ty_veil fog = ty_fog_veil(w->march->cursor->media->stage->scene,
                                  &(ty_ray){point, beam.direction}, ty_max(beam.distance, 0));
        for (int c = 0; c < 3; c++)
            source[c][i] *= fog.transmittance.at[c];
    }
}

static void add_lamp(work *w, const ty_lighting *lighting)
{
    if (lighting->lit.low >= w->along.high || lighting->lit.high <= w->along.low)
        return;
    ty_octet weights[3], source[3];
    float lit = weigh_shafts(w, lighting, weights);
    scatter(w, lighting, source);
    w->last += ty_octet_abs(lane_of(source, TY_OCTET - 1));
    if (lit == 0)
        return;
    for (int c = 0; c < 3; c++)
        source[c] *= w->seen[c];
    if (w->march->cursor->media->stage->scene->fogs.count > 0 &&
        lighting->fixture->bulbs->attenuated)
        dim_by_fog(w, lighting->fixture->lamp, source);
    ty_octet unshaded[3] = {source[0], source[1], source[2]};
    ty_octet doubt = dim(w, lighting, source);
    if (ty_octet_nonzero(doubt))
        w->risk += lit * doubt * ty_octet_abs(sums(unshaded, w->rule->weights));
    for (int c = 0; c < 3; c++) {
        w->added[c] += source[c] * weights[c];
        w->shape[c] += source[c] * sqrtf(lit);
    }
}

/* Returns false if there is nothing at any node. */
static bool sample(work *w)
{
    const ty_march *march = w->march;
    ty_rule_place(w->rule, &march->segment->ray, w->along, &w->nodes);
    for (int c = 0; c < 3; c++)
        w->sigma[c] = w->shape[c] = ty_octet_all(0);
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
    if (!sample(&w))
        return (ty_panel){.veil = march->veil};

    ty_octet glow = color_of(march->veil.glow), through = color_of(march->veil.transmittance);
    ty_octet depth = sums(w.sigma, w.rule->weights), half = ty_octet_exp(-0.5f * depth);
    ty_octet dimming = through * ty_sensitivity(glow + through) / 3;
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

    ty_octet adding = through * ty_sensitivity(glow + 2 * through * added) / 3;
    float rest = ty_rule_doubt(w.rule, blend(w.shape, adding) - blend(stopping, adding * follows));
    float deep = ty_rule_doubt(
        w.rule, blend(w.sigma, ty_octet_max(dimming, adding * ty_octet_abs(follows)) * half));
    float rate = ty_octet_sum(
        (w.last * adding + ty_octet_abs(lane_of(w.sigma, TY_OCTET - 1)) * dimming) * half * half);
    return (ty_panel){{rgb_of(glow + through * added), rgb_of(through * half * half)},
                      (sqrtf(rest * rest + deep * deep) + ty_octet_sum(w.risk * adding)) /
                          march->budget,
                      rate / (float)ty_range_width(along)};
}

const ty_media_kernels TY_KERNEL(ty_media_kernels) = {
    .integrate = integrate, .transmittance = TY_KERNEL(ty_transmittance_to_point)};

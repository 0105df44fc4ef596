#include "render/march/froxel_batch.h"

#include "medium/density_cache.h"
#include "render/march/mixture.h"
#include "render/scene/analytic_fog.h"

/* The optical depth of a slab in plain sight; those that are hardly seen may be thicker. */
static const float thickest = 3;

/* The error in a slab's density that shortens it, in tolerances. */
static const float roughest = 0.5f;

/* The sum of each lane and those before it. */
TY_INLINE ty_float8 running_sum(ty_float8 a)
{
    a += (ty_float8){0, a[0], a[1], a[2], 0, a[4], a[5], a[6]};
    a += (ty_float8){0, 0, a[0], a[1], 0, 0, a[4], a[5]};
    return a + (ty_float8){0, 0, 0, 0, a[3], a[3], a[3], a[3]};
}

TY_INLINE void place_nodes(const ty_ray *ray, ty_range along, ty_float8 places, ty_nodes *nodes)
{
    ty_vec3 start = ty_ray_at(ray, along.low),
            run = ty_scale(ray->direction, ty_range_width(along));
    TY_VECTORISE
    for (int i = 0; i < TY_LANES; i++) {
        nodes->x[i] = start.x + run.x * places[i];
        nodes->y[i] = start.y + run.y * places[i];
        nodes->z[i] = start.z + run.z * places[i];
    }
}

static bool sees_radiance(const ty_march *march, const ty_medium *medium)
{
    return march->sight != TY_RAY_SKY_PROBE || medium->orders != TY_ORDERS_ONE;
}

static void read_density(const ty_march *march, ty_medium_iterator *iterator, ty_range along)
{
    const ty_medium *medium = iterator->medium;
    ty_nodes nodes;
    if (medium->field)
        ty_rule_place(march->rule, &march->segment->ray, along, &nodes);
    ty_density_read(march->cursor, medium, &nodes, iterator->density);
}

/* Shares even samples out among the cells, which reach from `from` to `to` of them all. */
TY_INLINE ty_float8 share_out(ty_float8 samples, ty_float8 from, ty_float8 to)
{
    float sums[TY_LANES + 2] = {0};
    *(ty_float8 *)&sums[1] = running_sum(samples) / TY_LANES;
    from = ty_float8_clamp(from * TY_LANES, 0, TY_LANES);
    to = ty_float8_clamp(to * TY_LANES, 0, TY_LANES);
    ty_int32x8 first = ty_float8_split(&from), last = ty_float8_split(&to);
    return ty_float8_between(sums, last, to, TY_LANES) -
           ty_float8_between(sums, first, from, TY_LANES);
}

/* Leaves in the passage the integral of its density over each cell. One that is shorter than the
 * slab, which then has even cells, is sampled along its own length, so none can slip through. */
static void resample_iterator(const ty_march *march, ty_medium_iterator *iterator,
                              ty_froxel_cells *cells, ty_float8 ends)
{
    const ty_medium *medium = iterator->medium;
    ty_range part = ty_range_overlap(iterator->along, cells->along);
    ty_float8 *density = iterator->density, widths = march->rule->weights;
    if (!(part.low < part.high)) {
        density[0] = density[1] = density[2] = ty_float8_all(0);
        iterator->filled = iterator->scattering = 0;
        return;
    }
    read_density(march, iterator, part);
    double scale = 1 / ty_range_width(cells->along);
    float length = (float)ty_range_width(part),
          start = (float)((part.low - cells->along.low) * scale),
          share = (float)ty_max(length * scale, 1e-6);
    ty_float8 from = ty_float8_clamp(ends - widths, start, start + share),
              to = ty_float8_clamp(ends, start, start + share);
    for (int c = 0; c < medium->channels; c++)
        density[c] = length * (share > 0.999f  ? density[c] * widths
                               : medium->field ? share_out(density[c], (from - start) / share,
                                                           (to - start) / share)
                                               : (to - from) / share);
    if (medium->channels == 1)
        density[1] = density[2] = density[0];
    ty_int32x8 holds = (density[0] != 0) | (density[1] != 0) | (density[2] != 0);
    cells->from = ty_float8_pick(holds, ty_float8_min(cells->from, from), cells->from);
    cells->to = ty_float8_pick(holds, ty_float8_max(cells->to, to), cells->to);
    iterator->filled = ty_float8_nonzero(ty_float8_pick(holds, widths, ty_float8_all(0)));
    iterator->scattering = medium->scatters && sees_radiance(march, medium) ? iterator->filled : 0;
    cells->scattering |= iterator->scattering;
}

/* The part of the slab before it grows too thick in any channel. */
static float thin_part(const ty_march *march, const ty_froxel_cells *cells)
{
    ty_float8 part = ty_float8_all(1);
    for (int c = 0; c < 3; c++) {
        ty_float8 depth = ty_float8_abs(cells->depth[c]) + 1e-20f;
        float limit = thickest / sqrtf(march->integral.transmittance.at[c] + 1e-30f);
        part = ty_float8_min(part, (limit - running_sum(depth)) / depth + 1);
    }
    float fit = ty_float8_sum(ty_float8_clamp(part, 0, 1) * march->rule->weights);
    return fit > 0 ? fit
                   : thickest * march->rule->weights[0] /
                         fmaxf(cells->depth[0][0], fmaxf(cells->depth[1][0], cells->depth[2][0]));
}

static void resample(const ty_march *march, ty_froxel_cells *cells)
{
    const ty_float8 widths = march->rule->weights, ends = running_sum(widths);
    *cells = (ty_froxel_cells){.along = cells->along, .from = ends, .to = ends - widths};
    ty_float8 effect = {0}, scattered = {0};
    for (size_t i = 0; i < march->active.count; i++) {
        ty_medium_iterator *iterator = march->active.items[i];
        const ty_medium *medium = iterator->medium;
        resample_iterator(march, iterator, cells, ends);
        ty_rgb emission = sees_radiance(march, medium) ? medium->emission : ty_rgb_all(0);
        ty_float8 most = {0};
        for (int c = 0; c < 3; c++) {
            cells->depth[c] += iterator->density[c] * medium->sigma_t.at[c];
            cells->emitted[c] += iterator->density[c] * emission.at[c];
            cells->peak[c] += iterator->density[c] * medium->delta.peak.at[c];
            most = ty_float8_max(most, ty_float8_abs(iterator->density[c]));
        }
        effect += most * (float)medium->strength;
        scattered += most * (medium->scatters ? (float)medium->strength : 0);
    }
    float seen = ty_rgb_peak(march->integral.transmittance);
    cells->scattered = seen * ty_float8_sum(scattered);
    cells->rate =
        effect[TY_LANES - 1] / (widths[TY_LANES - 1] * (float)ty_range_width(cells->along));
    cells->fit = 1;
    if (march->rule->even)
        return;
    float roughness =
        seen * ty_rule_error(march->rule, effect / widths) / (roughest * march->budget);
    cells->fit = fminf(thin_part(march, cells), fmaxf(1 / sqrtf(sqrtf(roughness)), 0.2f));
}

/* An even cell is lit where its light most likely scatters: the thicker, the nearer its front. */
static ty_float8 lit_places(const ty_rule *rule, const ty_froxel_cells *cells)
{
    if (!rule->even)
        return rule->places;
    ty_float8 depth = ty_float8_abs(cells->depth[0] + cells->depth[1] + cells->depth[2]) / 3;
    return cells->from +
           (cells->to - cells->from) / ty_float8_sqrt(4 + depth * (1 + 0.75f * depth));
}

/* The part of a light's light that surfaces let through to what each cell holds. */
static bool cover_with_shafts(const ty_froxel_cells *cells, const ty_light_segment *lighting,
                              ty_float8 passed[3])
{
    double scale = 1 / ty_range_width(cells->along);
    ty_float8 per_width = 1 / ty_float8_max(cells->to - cells->from, ty_float8_all(1e-9f));
    bool lit = false;
    for (const ty_lit_interval *shaft = lighting->shafts;
         shaft < lighting->shafts + lighting->shaft_count; shaft++) {
        ty_range part = ty_range_overlap(shaft->along, cells->along);
        if (part.low >= part.high)
            continue;
        float from = (float)((part.low - cells->along.low) * scale),
              to = (float)((part.high - cells->along.low) * scale);
        ty_float8 share =
            (ty_float8_clamp(cells->to, from, to) - ty_float8_clamp(cells->from, from, to)) *
            per_width;
        for (int c = 0; c < 3; c++)
            passed[c] += share * shaft->passed.at[c];
        lit = true;
    }
    return lit;
}

/* Where the cells are lit, and what they send. */
typedef struct lit_cells {
    const ty_froxel_cells *cells;
    ty_float8 places;
    ty_nodes nodes;
    ty_float8 sent[3];
    ty_float8 eye_peak; /* The peaks' depth in green, from the start of the ray. */
    ty_cached_radiance ambient;
} lit_cells;

/* `passed` is the part of the bulb's light that surfaces let through. */
static void add_light_point(const ty_march *march, lit_cells *lit,
                            const ty_occluding_media *occluders, ty_float8 cosine,
                            const ty_float8 passed[3])
{
    const ty_media *media = march->cursor->media;
    ty_optical_depths depths = {0};
    TY_KERNEL(ty_depth_of_panel)
    (march->cursor, occluders, lit->cells->along, &lit->nodes, lit->cells->scattering, &depths);
    ty_incident_light light = {cosine, lit->eye_peak, media->multiple_scattering ? &depths : NULL,
                               march->sight};
    ty_float8 source[3];
    ty_mixture_scatter(march, ty_source_of_beam, &light, passed, source);
    for (int c = 0; c < 3; c++)
        lit->sent[c] += source[c] * ty_float8_exp(-depths.tau[c]);
    if (media->sampling.faintest_octave == 1)
        return;
    ty_mixture_scatter(march, ty_source_of_octaves, &light, passed, source);
    for (int c = 0; c < 3; c++)
        lit->sent[c] += source[c];
}

static void add_light(const ty_march *march, lit_cells *lit, const ty_light_segment *lighting)
{
    ty_float8 passed[3] = {{0}}, color[3];
    if (!cover_with_shafts(lit->cells, lighting, passed))
        return;
    size_t light_points = lighting->media_light->light_point_count;
    ty_light_falloff shine =
        ty_light_falloff_along(lighting, &march->segment->ray, lit->cells->along, lit->places);
    ty_light_falloff_color(march->cursor->media->scene->graph, lighting, &shine, &lit->nodes,
                           color);
    for (int c = 0; c < 3; c++)
        passed[c] *= color[c] / (float)light_points;
    for (size_t i = 0; i < light_points; i++)
        add_light_point(march, lit, &lighting->occluders[i], shine.cosine, passed);
}

static void light(const ty_march *march, lit_cells *lit)
{
    const ty_froxel_cells *cells = lit->cells;
    lit->places = lit_places(march->rule, cells);
    lit->eye_peak = march->peak.g + running_sum(cells->peak[1]) - cells->peak[1] / 2;
    lit->ambient = (ty_cached_radiance){0};
    place_nodes(&march->segment->ray, cells->along, lit->places, &lit->nodes);
    if (march->cursor->media->multiple_scattering)
        ty_mixture_add_ambient(march, &lit->nodes, lit->sent, &lit->ambient);
    for (size_t i = 0; i < march->light_segments.count; i++)
        add_light(march, lit, &march->light_segments.items[i]);
}

/* A surface is not seen by the light that peaks have nudged, which shows the ambient light in the
 * last cell that nudged it instead. */
static void blur_surfaces(ty_march *march, const lit_cells *lit, ty_froxel_batch *slab)
{
    for (int c = 0; c < 3; c++) {
        ty_float8 depth = march->peak.at[c] + running_sum(lit->cells->peak[c]), blur = {0};
        for (int i = 0; i < TY_LANES; i++) {
            if (lit->cells->scattering >> i & 1 && lit->cells->peak[c][i] > 0)
                march->nudged.at[c] = fmaxf(lit->ambient.mean[c][i] + lit->ambient.flow[c][i], 0);
            blur[i] = march->nudged.at[c];
        }
        ty_float8 nudged = slab->through[c] * (1 - ty_float8_exp(-depth));
        slab->radiance[c] += nudged * blur;
        slab->through[c] -= nudged;
        march->peak.at[c] = depth[TY_LANES - 1];
    }
}

static void cover_with_haze(const ty_march *march, ty_froxel_batch *slab)
{
    ty_segment_radiance before = march->integral;
    ty_rgb radiance = before.radiance;
    ty_range along = {slab->along.low, slab->along.low};
    for (int i = 0; i < TY_LANES; i++) {
        ty_segment_radiance after = ty_froxel_batch_integral(slab, i);
        along = (ty_range){along.high,
                           along.high + slab->rule->weights[i] * ty_range_width(slab->along)};
        ty_rgb hazed = ty_analytic_fog_over(march->cursor->media->scene->graph, march->segment,
                                            along, &before, &after);
        radiance = ty_rgb_add(radiance, ty_rgb_sub(hazed, before.radiance));
        for (int c = 0; c < 3; c++)
            slab->radiance[c][i] = radiance.at[c];
        before = after;
    }
}

/* Within a cell the source is integrated against the transmittance in closed form, which conserves
 * energy at any thickness (Hillaire, "Physically Based and Unified Volumetric Rendering in
 * Frostbite", 2015). */
static void gather(ty_march *march, const ty_froxel_cells *cells, ty_froxel_batch *slab)
{
    lit_cells lit;
    lit.cells = cells;
    for (int c = 0; c < 3; c++)
        lit.sent[c] = cells->emitted[c];
    if (cells->scattering)
        light(march, &lit);
    slab->along = cells->along;
    slab->rule = march->rule;
    for (int c = 0; c < 3; c++) {
        ty_float8 depth = cells->depth[c], far = running_sum(depth);
        float first = march->integral.transmittance.at[c];
        ty_float8 after = first * ty_float8_exp(-far);
        ty_float8 before = {first,    after[0], after[1], after[2],
                            after[3], after[4], after[5], after[6]};
        slab->through[c] = after;
        ty_float8 seen = ty_float8_pick(ty_float8_abs(depth) > 0.02f, (before - after) / depth,
                                        before * (1 - depth / 2));
        slab->radiance[c] = march->integral.radiance.at[c] + running_sum(lit.sent[c] * seen);
    }
    if (ty_analytic_fog_applies(march->cursor->media->scene->graph, march->sight))
        cover_with_haze(march, slab);
    march->integral = ty_froxel_batch_integral(slab, TY_LANES - 1);
    if (march->cursor->media->multiple_scattering && march->sight == TY_RAY_CAMERA &&
        isfinite(march->segment->length))
        blur_surfaces(march, &lit, slab);
    else
        march->peak.g += ty_float8_sum(cells->peak[1]);
}

const ty_froxel_kernels TY_KERNEL(ty_froxel_kernels) = {.resample = resample, .gather = gather};

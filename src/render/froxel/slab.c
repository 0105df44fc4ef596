#include "render/froxel/slab.h"

#include "render/haze.h"
#include "render/media/bake.h"
#include "render/media/mixture.h"

/* The optical depth of a slab in plain sight; those that are hardly seen may be thicker. */
static const float thickest = 3;

/* The error in a slab's density that shortens it, in tolerances. */
static const float roughest = 0.5f;

/* The sum of each lane and those before it. */
TY_INLINE ty_octet running_sum(ty_octet a)
{
    a += (ty_octet){0, a[0], a[1], a[2], 0, a[4], a[5], a[6]};
    a += (ty_octet){0, 0, a[0], a[1], 0, 0, a[4], a[5]};
    return a + (ty_octet){0, 0, 0, 0, a[3], a[3], a[3], a[3]};
}

TY_INLINE void place_nodes(const ty_ray *ray, ty_range along, ty_octet places, ty_nodes *nodes)
{
    ty_vec3 start = ty_ray_at(ray, along.low),
            run = ty_scale(ray->direction, ty_range_width(along));
    TY_VECTORISE
    for (int i = 0; i < TY_OCTET; i++) {
        nodes->x[i] = start.x + run.x * places[i];
        nodes->y[i] = start.y + run.y * places[i];
        nodes->z[i] = start.z + run.z * places[i];
    }
}

static bool sees_glow(const ty_march *march, const ty_volume *volume)
{
    return march->sight != TY_SIGHT_SKYLIGHT || volume->orders != TY_ORDERS_ONE;
}

static void read_density(const ty_march *march, ty_passage *passage, ty_range along)
{
    const ty_volume *volume = passage->volume;
    ty_nodes nodes;
    if (volume->field)
        ty_rule_place(march->rule, &march->segment->ray, along, &nodes);
    ty_density_read(march->cursor, volume, &nodes, passage->density);
}

/* Shares even samples out among the cells, which reach from `from` to `to` of them all. */
TY_INLINE ty_octet share_out(ty_octet samples, ty_octet from, ty_octet to)
{
    float sums[TY_OCTET + 2] = {0};
    *(ty_octet *)&sums[1] = running_sum(samples) / TY_OCTET;
    from = ty_octet_clamp(from * TY_OCTET, 0, TY_OCTET);
    to = ty_octet_clamp(to * TY_OCTET, 0, TY_OCTET);
    ty_octet_bits first = ty_octet_split(&from), last = ty_octet_split(&to);
    return ty_octet_between(sums, last, to, TY_OCTET) -
           ty_octet_between(sums, first, from, TY_OCTET);
}

/* Leaves in the passage the integral of its density over each cell. One that is shorter than the
 * slab, which then has even cells, is sampled along its own length, so none can slip through. */
static void resample_passage(const ty_march *march, ty_passage *passage, ty_cells *cells,
                             ty_octet ends)
{
    const ty_volume *volume = passage->volume;
    ty_range part = ty_range_overlap(passage->along, cells->along);
    ty_octet *density = passage->density, widths = march->rule->weights;
    if (!(part.low < part.high)) {
        density[0] = density[1] = density[2] = ty_octet_all(0);
        passage->filled = passage->scattering = 0;
        return;
    }
    read_density(march, passage, part);
    double scale = 1 / ty_range_width(cells->along);
    float length = (float)ty_range_width(part),
          start = (float)((part.low - cells->along.low) * scale),
          share = (float)ty_max(length * scale, 1e-6);
    ty_octet from = ty_octet_clamp(ends - widths, start, start + share),
             to = ty_octet_clamp(ends, start, start + share);
    for (int c = 0; c < volume->channels; c++)
        density[c] = length * (share > 0.999f  ? density[c] * widths
                               : volume->field ? share_out(density[c], (from - start) / share,
                                                           (to - start) / share)
                                               : (to - from) / share);
    if (volume->channels == 1)
        density[1] = density[2] = density[0];
    ty_octet_bits holds = (density[0] != 0) | (density[1] != 0) | (density[2] != 0);
    cells->from = ty_octet_pick(holds, ty_octet_min(cells->from, from), cells->from);
    cells->to = ty_octet_pick(holds, ty_octet_max(cells->to, to), cells->to);
    passage->filled = ty_octet_nonzero(ty_octet_pick(holds, widths, ty_octet_all(0)));
    passage->scattering = volume->scatters && sees_glow(march, volume) ? passage->filled : 0;
    cells->scattering |= passage->scattering;
}

/* The part of the slab before it grows too thick in any channel. */
static float thin_part(const ty_march *march, const ty_cells *cells)
{
    ty_octet part = ty_octet_all(1);
    for (int c = 0; c < 3; c++) {
        ty_octet depth = ty_octet_abs(cells->depth[c]) + 1e-20f;
        float limit = thickest / sqrtf(march->veil.transmittance.at[c] + 1e-30f);
        part = ty_octet_min(part, (limit - running_sum(depth)) / depth + 1);
    }
    float fit = ty_octet_sum(ty_octet_clamp(part, 0, 1) * march->rule->weights);
    return fit > 0 ? fit
                   : thickest * march->rule->weights[0] /
                         fmaxf(cells->depth[0][0], fmaxf(cells->depth[1][0], cells->depth[2][0]));
}

static void resample(const ty_march *march, ty_cells *cells)
{
    const ty_octet widths = march->rule->weights, ends = running_sum(widths);
    *cells = (ty_cells){.along = cells->along, .from = ends, .to = ends - widths};
    ty_octet effect = {0}, scattered = {0};
    for (size_t i = 0; i < march->active.count; i++) {
        ty_passage *passage = march->active.items[i];
        const ty_volume *volume = passage->volume;
        resample_passage(march, passage, cells, ends);
        ty_rgb emission = sees_glow(march, volume) ? volume->emission : ty_rgb_all(0);
        ty_octet most = {0};
        for (int c = 0; c < 3; c++) {
            cells->depth[c] += passage->density[c] * volume->sigma_t.at[c];
            cells->emitted[c] += passage->density[c] * emission.at[c];
            cells->peak[c] += passage->density[c] * volume->lobes.peak.at[c];
            most = ty_octet_max(most, ty_octet_abs(passage->density[c]));
        }
        effect += most * (float)volume->strength;
        scattered += most * (volume->scatters ? (float)volume->strength : 0);
    }
    float seen = ty_rgb_peak(march->veil.transmittance);
    cells->scattered = seen * ty_octet_sum(scattered);
    cells->rate =
        effect[TY_OCTET - 1] / (widths[TY_OCTET - 1] * (float)ty_range_width(cells->along));
    cells->fit = 1;
    if (march->rule->even)
        return;
    float roughness =
        seen * ty_rule_doubt(march->rule, effect / widths) / (roughest * march->budget);
    cells->fit = fminf(thin_part(march, cells), fmaxf(1 / sqrtf(sqrtf(roughness)), 0.2f));
}

/* An even cell is lit where its light most likely scatters: the thicker, the nearer its front. */
static ty_octet lit_places(const ty_rule *rule, const ty_cells *cells)
{
    if (!rule->even)
        return rule->places;
    ty_octet depth = ty_octet_abs(cells->depth[0] + cells->depth[1] + cells->depth[2]) / 3;
    return cells->from + (cells->to - cells->from) / ty_octet_sqrt(4 + depth * (1 + 0.75f * depth));
}

/* The part of a lamp's light that surfaces let through to what each cell holds. */
static bool cover_with_shafts(const ty_cells *cells, const ty_lighting *lighting,
                              ty_octet passed[3])
{
    double scale = 1 / ty_range_width(cells->along);
    ty_octet per_width = 1 / ty_octet_max(cells->to - cells->from, ty_octet_all(1e-9f));
    bool lit = false;
    for (const ty_shaft *shaft = lighting->shafts; shaft < lighting->shafts + lighting->shaft_count;
         shaft++) {
        ty_range part = ty_range_overlap(shaft->along, cells->along);
        if (part.low >= part.high)
            continue;
        float from = (float)((part.low - cells->along.low) * scale),
              to = (float)((part.high - cells->along.low) * scale);
        ty_octet share =
            (ty_octet_clamp(cells->to, from, to) - ty_octet_clamp(cells->from, from, to)) *
            per_width;
        for (int c = 0; c < 3; c++)
            passed[c] += share * shaft->passed.at[c];
        lit = true;
    }
    return lit;
}

/* Where the cells are lit, and what they send. */
typedef struct lit_cells {
    const ty_cells *cells;
    ty_octet places;
    ty_nodes nodes;
    ty_octet sent[3];
    ty_octet eye_peak; /* The peaks' depth in green, from the start of the ray. */
    ty_ambient ambient;
} lit_cells;

/* `passed` is the part of the bulb's light that surfaces let through. */
static void add_bulb(const ty_march *march, lit_cells *lit, const ty_blockers *blockers,
                     ty_octet cosine, const ty_octet passed[3])
{
    const ty_media *media = march->cursor->media;
    ty_depths depths = {0};
    TY_KERNEL(ty_depth_of_panel)
    (march->cursor, blockers, lit->cells->along, &lit->nodes, lit->cells->scattering, &depths);
    ty_incidence light = {cosine, lit->eye_peak, media->diffuses ? &depths : NULL, march->sight};
    ty_octet source[3];
    ty_mixture_scatter(march, ty_source_of_beam, &light, passed, source);
    for (int c = 0; c < 3; c++)
        lit->sent[c] += source[c] * ty_octet_exp(-depths.dimming[c]);
    if (media->setting.faintest_octave == 1)
        return;
    ty_mixture_scatter(march, ty_source_of_octaves, &light, passed, source);
    for (int c = 0; c < 3; c++)
        lit->sent[c] += source[c];
}

static void add_lamp(const ty_march *march, lit_cells *lit, const ty_lighting *lighting)
{
    ty_octet passed[3] = {{0}}, color[3];
    if (!cover_with_shafts(lit->cells, lighting, passed))
        return;
    size_t bulbs = lighting->fixture->bulb_count;
    ty_shine shine = ty_shine_along(lighting, &march->segment->ray, lit->cells->along, lit->places);
    ty_shine_color(march->cursor->media->stage->scene, lighting, &shine, &lit->nodes, color);
    for (int c = 0; c < 3; c++)
        passed[c] *= color[c] / (float)bulbs;
    for (size_t i = 0; i < bulbs; i++)
        add_bulb(march, lit, &lighting->blockers[i], shine.cosine, passed);
}

static void light(const ty_march *march, lit_cells *lit)
{
    const ty_cells *cells = lit->cells;
    lit->places = lit_places(march->rule, cells);
    lit->eye_peak = march->peak.g + running_sum(cells->peak[1]) - cells->peak[1] / 2;
    lit->ambient = (ty_ambient){0};
    place_nodes(&march->segment->ray, cells->along, lit->places, &lit->nodes);
    if (march->cursor->media->diffuses)
        ty_mixture_add_ambient(march, &lit->nodes, lit->sent, &lit->ambient);
    for (size_t i = 0; i < march->lightings.count; i++)
        add_lamp(march, lit, &march->lightings.items[i]);
}

/* A surface is not seen by the light that peaks have nudged, which shows the ambient light in the
 * last cell that nudged it instead. */
static void blur_surfaces(ty_march *march, const lit_cells *lit, ty_slab *slab)
{
    for (int c = 0; c < 3; c++) {
        ty_octet depth = march->peak.at[c] + running_sum(lit->cells->peak[c]), blur = {0};
        for (int i = 0; i < TY_OCTET; i++) {
            if (lit->cells->scattering >> i & 1 && lit->cells->peak[c][i] > 0)
                march->nudged.at[c] = fmaxf(lit->ambient.mean[c][i] + lit->ambient.flow[c][i], 0);
            blur[i] = march->nudged.at[c];
        }
        ty_octet nudged = slab->through[c] * (1 - ty_octet_exp(-depth));
        slab->glow[c] += nudged * blur;
        slab->through[c] -= nudged;
        march->peak.at[c] = depth[TY_OCTET - 1];
    }
}

static void cover_with_haze(const ty_march *march, ty_slab *slab)
{
    ty_veil before = march->veil;
    ty_rgb glow = before.glow;
    ty_range along = {slab->along.low, slab->along.low};
    for (int i = 0; i < TY_OCTET; i++) {
        ty_veil after = ty_slab_veil(slab, i);
        along = (ty_range){along.high,
                           along.high + slab->rule->weights[i] * ty_range_width(slab->along)};
        ty_rgb hazed = ty_haze_over(march->cursor->media->stage->scene, march->segment, along,
                                    &before, &after);
        glow = ty_rgb_add(glow, ty_rgb_sub(hazed, before.glow));
        for (int c = 0; c < 3; c++)
            slab->glow[c][i] = glow.at[c];
        before = after;
    }
}

/* Within a cell the source is integrated against the transmittance in closed form, which conserves
 * energy at any thickness (Hillaire, "Physically Based and Unified Volumetric Rendering in
 * Frostbite", 2015). */
static void gather(ty_march *march, const ty_cells *cells, ty_slab *slab)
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
        ty_octet depth = cells->depth[c], far = running_sum(depth);
        float first = march->veil.transmittance.at[c];
        ty_octet after = first * ty_octet_exp(-far);
        ty_octet before = {first,    after[0], after[1], after[2],
                           after[3], after[4], after[5], after[6]};
        slab->through[c] = after;
        ty_octet seen = ty_octet_pick(ty_octet_abs(depth) > 0.02f, (before - after) / depth,
                                      before * (1 - depth / 2));
        slab->glow[c] = march->veil.glow.at[c] + running_sum(lit.sent[c] * seen);
    }
    if (ty_haze_veils(march->cursor->media->stage->scene, march->sight))
        cover_with_haze(march, slab);
    march->veil = ty_slab_veil(slab, TY_OCTET - 1);
    if (march->cursor->media->diffuses && march->sight == TY_SIGHT_DIRECT &&
        isfinite(march->segment->length))
        blur_surfaces(march, &lit, slab);
    else
        march->peak.g += ty_octet_sum(cells->peak[1]);
}

const ty_froxel_kernels TY_KERNEL(ty_froxel_kernels) = {.resample = resample, .gather = gather};

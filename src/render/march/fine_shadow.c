#include "render/march/fine_shadow.h"

#include "render/march/pixel_error.h"
#include "render/transmittance/optical_depth.h"

/* A stretch has seven steps between eight samples, so that halving it needs one more vector. */
enum { STEPS = TY_LANES - 1, MOST_STRETCHES = 128, MOST_HALVINGS = 12 };

/* The samples are taken to be independent. Each then has this deviation for a unit of the second
 * differences about it, which is 1 / sqrt(6). */
static const float deviation_per_bend = 0.41f;

static const ty_float8 lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

/* A part of the panel, which runs from 0 to 1. */
typedef struct stretch {
    float from, step;
    ty_vec8 passed;
} stretch;

typedef struct integration {
    const ty_fine_shadow_query *query;
    ty_float8 starts, ends; /* Of the part of the panel that each node stands for. */
    ty_float8 importance;   /* What each unit of that counts for, in budgets. */
    bool is_all_lit;        /* By surfaces. */

    /* The integrals of the transmittance times the powers of 2x - 1, each still to be summed over
     * its lanes. A grey transmittance has only the first channel's. */
    bool is_grey;
    ty_float8 moments[3][TY_LANES];
} integration;

TY_INLINE ty_range range_of(const integration *all, float from, float to)
{
    ty_range along = all->query->along;
    return (ty_range){ty_lerp(along.low, along.high, from), ty_lerp(along.low, along.high, to)};
}

TY_INLINE ty_vec8 sample(const integration *all, ty_float8 places, unsigned wanted)
{
    const ty_march_state *march = all->query->march;
    ty_range along = all->query->along;
    ty_double8 distances = along.low + TY_WIDEN(places) * ty_range_width(along);
    ty_nodes nodes;
    ty_nodes_along(&nodes, &march->ray.ray, distances);
    ty_vec8 tau;
    TY_KERNEL(ty_fine_optical_depth)
    (march->thread->transmittance, all->query->light->occluders,
     &(ty_shadow_samples){
         &nodes, wanted, {distances[0], distances[STEPS]}, .footprint = &march->shadow_footprint},
     &tau);
    return all->query->light->occluders->is_fine_shadow_tinted
               ? ty_vec8_transmittance(tau)
               : ty_vec8_grey(ty_float8_exp(-tau.at[0]));
}

TY_INLINE ty_float8 next_lanes(ty_float8 a)
{
    return (ty_float8){a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[7]};
}

static bool needs_halving(const integration *all, const stretch *own)
{
    float to = own->from + STEPS * own->step;
    ty_float8 overlaps = ty_float8_max(ty_float8_min(all->ends, ty_float8_all(to)) -
                                           ty_float8_max(all->starts, ty_float8_all(own->from)),
                                       ty_float8_all(0));
    ty_float8 passed = ty_vec8_most(own->passed), slopes = next_lanes(passed) - passed;
    ty_float8 bends = ty_float8_keep(lane_numbers < STEPS - 1, next_lanes(slopes) - slopes);
    ty_float8 sums = ty_float8_sums(bends * bends, overlaps * all->importance, ty_float8_all(0),
                                    ty_float8_all(0));
    float error =
        deviation_per_bend / STEPS * sqrtf(sums[0]) +
        ty_unresolved_part(all->query->light->occluders, range_of(all, own->from, to), true);
    error += ty_mask_bits(passed > expf(-TY_DARK_DEPTH)) ? 0 : TY_SHADOW_GAP;
    return error * sums[1] > 1;
}

/* The length of each step that surfaces leave lit, times their transmittance. */
TY_INLINE ty_vec8 lit_steps(const integration *all, const stretch *own)
{
    const ty_light_segment *light = all->query->light;
    ty_float8 step = ty_float8_keep(lane_numbers < STEPS, ty_float8_all(own->step)),
              starts = own->from + lane_numbers * own->step;
    if (all->is_all_lit)
        return ty_vec8_grey(step);
    ty_range along = all->query->along;
    double scale = 1 / ty_range_width(along);
    ty_vec8 sum = {0};
    for (const ty_lit_interval *lit = light->intervals;
         lit < light->intervals + light->interval_count; lit++) {
        ty_float8 low = (float)((lit->along.low - along.low) * scale) - starts,
                  high = (float)((lit->along.high - along.low) * scale) - starts;
        ty_float8 length = ty_float8_max(
            ty_float8_min(high, step) - ty_float8_max(low, ty_float8_all(0)), ty_float8_all(0));
        sum = ty_vec8_step(sum, ty_vec8_color(ty_rgba_of(&lit->transmittance)), length);
    }
    return sum;
}

/* Each step is sampled at the two nodes of Gauss's rule, since one stretch may be all there is. */
static void add_moments(integration *all, const stretch *own)
{
    const float offset = 0.2113249f;
    ty_vec8 lengths = lit_steps(all, own);
    ty_float8 first = 2 * (own->from + (lane_numbers + offset) * own->step) - 1,
              second = first + (2 - 4 * offset) * own->step;
    for (int c = 0; c < (all->is_grey ? 1 : 3); c++) {
        ty_float8 passed = own->passed.at[c], slopes = (next_lanes(passed) - passed),
                  halves = lengths.at[c] / 2;
        ty_float8 early = (passed + slopes * offset) * halves,
                  late = (passed + slopes * (1 - offset)) * halves;
#pragma GCC unroll 8
        for (int power = 0; power < TY_LANES; power++, early *= first, late *= second)
            all->moments[c][power] += early + late;
    }
}

/* Interleaves the samples of a stretch with those between them. */
static void halve(const integration *all, const stretch *whole, stretch halves[2])
{
    float step = whole->step / 2;
    ty_vec8 between = sample(
        all,
        whole->from + step + ty_float8_min(lane_numbers, ty_float8_all(STEPS - 1)) * whole->step,
        (1u << STEPS) - 1);
    halves[0].from = whole->from, halves[1].from = whole->from + STEPS * step;
    halves[0].step = halves[1].step = step;
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++) {
        ty_float8 a = whole->passed.at[c], b = between.at[c];
        halves[0].passed.at[c] = (ty_float8){a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]};
        halves[1].passed.at[c] = (ty_float8){b[3], a[4], b[4], a[5], b[5], a[6], b[6], a[7]};
    }
}

/* All stretches of one length are halved together, so that their reads overlap. */
static void integrate(integration *all, const stretch *whole)
{
    stretch lists[2][MOST_STRETCHES];
    size_t count = 1;
    lists[0][0] = *whole;
    for (int halvings = 0; count > 0; halvings++) {
        stretch *list = lists[halvings % 2];
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (halvings < MOST_HALVINGS && kept < MOST_STRETCHES / 2 &&
                needs_halving(all, &list[i]))
                list[kept++] = list[i];
            else
                add_moments(all, &list[i]);
        for (size_t i = 0; i < kept; i++)
            halve(all, &list[i], &lists[1 - halvings % 2][2 * i]);
        count = 2 * kept;
    }
}

/* The first samples tell how dark the ray will be, and so how much an error in it shows. */
static void find_importance(integration *all, const stretch *whole)
{
    const ty_fine_shadow_query *query = all->query;
    const ty_march_state *march = query->march;
    ty_vec8 light =
        ty_vec8_scale(ty_vec8_mul(query->unshaded, whole->passed), march->rule->weights);
    ty_float8 before = {query->radiance[0], query->radiance[1], query->radiance[2]};
    ty_float8 shown = ty_sensitivity(before + 2 * ty_float8_sums(light.at[0], light.at[1],
                                                                 light.at[2], ty_float8_all(0))) /
                      (ty_float8_max(before * march->thread->marcher->media->sampling.inverse_knee,
                                     ty_float8_all(1)) *
                       (3 * march->shadow_budget));
    all->importance = ty_vec8_dot(ty_vec8_abs(query->unshaded),
                                  ty_vec8_color((ty_rgba){shown[0], shown[1], shown[2]}));
    all->ends = ty_running_sum(march->rule->weights);
    all->starts = all->ends - march->rule->weights;
}

static void look_at_surfaces(integration *all)
{
    const ty_light_segment *light = all->query->light;
    const ty_lit_interval *first = light->intervals;
    all->is_grey = !light->occluders->is_fine_shadow_tinted;
    for (const ty_lit_interval *lit = first; lit < first + light->interval_count; lit++)
        all->is_grey &= lit->transmittance.r == lit->transmittance.g &&
                        lit->transmittance.g == lit->transmittance.b;
    all->is_all_lit = light->interval_count == 1 && all->is_grey && first->transmittance.r == 1 &&
                      first->along.low <= all->query->along.low &&
                      first->along.high >= all->query->along.high;
}

/* A node's weight is the integral of the transmittance times its Lagrange polynomial. */
void ty_fine_shadow_weigh(const ty_fine_shadow_query *query, ty_float8 weights[3])
{
    integration all;
    all.query = query;
    look_at_surfaces(&all);
    int channels = all.is_grey ? 1 : 3;
    for (int c = 0; c < channels; c++)
        for (int power = 0; power < TY_LANES; power++)
            all.moments[c][power] = ty_float8_all(0);
    stretch whole = {0, 1.f / STEPS, sample(&all, lane_numbers / STEPS, (1u << TY_LANES) - 1)};
    find_importance(&all, &whole);
    integrate(&all, &whole);
    const ty_float8 *partial = query->march->rule->partial;
    for (int c = 0; c < channels; c++) {
        const ty_float8 *moments = all.moments[c];
        ty_float8 low =
            ty_float8_sums(moments[0], moments[1], moments[2], moments[3]) * (2 * lane_numbers + 2);
        ty_float8 high = ty_float8_sums(moments[4], moments[5], moments[6], moments[7]) *
                         (2 * lane_numbers + 10);
        weights[c] = ty_float8_all(0);
#pragma GCC unroll 4
        for (int power = 0; power < TY_LANES / 2; power++)
            weights[c] += partial[power] * low[power] + partial[TY_LANES / 2 + power] * high[power];
    }
    if (all.is_grey)
        weights[1] = weights[2] = weights[0];
}

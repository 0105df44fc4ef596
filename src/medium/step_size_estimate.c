#include "medium/step_size_estimate.h"

#include <stdlib.h>

#include "base/random.h"

enum {
    MOST_HALVINGS = 64,
    PARTS = 4,
    ATTEMPTS = 4,
    SEEN_PANELS = 16,
    STEP_ROUNDS = 5,
    TRIES = 32,
    HUNTS = 128,
    VAST_PANELS = 32,
    VAST_MEDIUM = 500 /* In panels. */
};

/* A panel is rough where its error is this many tolerances; error control then splits it. */
static const double rough_error = 24;

/* The RMS error of even steps, in tolerances, on the rays that meet a noisy medium. */
static const double step_budget = 1.2;

/* Probes see no shadows, which have detail of their own, so even steps stay this far under a panel.
 */
static const double longest_steps = 0.7;

/* What is roughest in a cloud is its surface. Where a search finds that, and the medium is so vast
 * that the picture mostly shows less than its steps resolve, panels may be this much longer. */
static const double searched_gain = 2;

/* Skipping is worth trying if it gets past this part of a medium. */
static const double least_part = 0.25;

typedef struct prober {
    const ty_medium *medium;
    const ty_sampling_context *sampling;
    ty_probe probe;
    ty_rng rng;
    ty_box bounds;
} prober;

/* A line through the container, and the least lengths at which its panels were rough and blind. */
typedef struct finding {
    ty_ray ray;
    ty_range chord;
    double rough, blind;
    double spot; /* The roughest place on it. */
    bool met;    /* Whether there is anything on it. */
} finding;

typedef struct estimate {
    double mean, doubt, spread;
    double densest; /* A place on the line. */
} estimate;

static double box_spread(const ty_medium *medium, ty_box box)
{
    ty_range bounds[TY_MOST_CHANNELS];
    ty_field_bound(medium->field, box, bounds);
    double spread = 0;
    for (int c = 0; c < medium->channels; c++)
        spread += ty_range_width(bounds[c]);
    return spread;
}

/* Halves the bounds towards where the density may vary, so as to find a wisp in a vast container.
 * Where both halves are alike, it takes either at random or the one nearer to the camera. */
static ty_vec3 find_spot(prober *p, bool near_eye)
{
    ty_box box = p->bounds;
    for (int halvings = 0; halvings < 3 * MOST_HALVINGS; halvings++) {
        ty_vec3 size = ty_box_size(box);
        int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        ty_box low = box, high = box;
        low.high.at[axis] = high.low.at[axis] = ty_box_centre(box).at[axis];
        double below = box_spread(p->medium, low), above = box_spread(p->medium, high);
        if (ty_grain_is_even(p->medium, (ty_range){0, ty_max(below, above)}, size.at[axis],
                             p->sampling->tolerance))
            break;
        bool toss =
            near_eye ? p->sampling->eye.at[axis] < low.high.at[axis] : ty_rng_unit(&p->rng) < 0.5;
        box = below > 4 * above || (toss && above <= 4 * below) ? low : high;
    }
    return ty_rng_point(&p->rng, box);
}

static bool aim(prober *p, finding *found, ty_vec3 spot)
{
    *found =
        (finding){.ray = {spot, ty_rng_direction(&p->rng)}, .rough = INFINITY, .blind = INFINITY};
    ty_range along = ty_box_clip(&p->bounds, &found->ray, (ty_range){-INFINITY, INFINITY});
    if (!(along.low < along.high))
        return false;
    const ty_spans *spans = ty_container_spans(p->medium->container, &p->probe, &found->ray, along);
    if (spans->count == 0)
        return false;
    found->chord = spans->items[(size_t)(ty_rng_unit(&p->rng) * (double)spans->count)];
    return true;
}

static estimate estimate_panel(const prober *p, const ty_ray *ray, ty_range panel)
{
    const ty_rule *rule = p->sampling->rule;
    ty_nodes nodes;
    ty_float8 values[3];
    ty_rule_place(rule, ray, panel, &nodes);
    ty_medium_sample(p->medium, &nodes, values);
    ty_float8 grey = (values[0] + values[1] + values[2]) / 3;
    float mean = ty_rule_mean(rule, grey);
    int densest = 0;
    for (int i = 1; i < TY_LANES; i++)
        densest = grey[i] > grey[densest] ? i : densest;
    return (estimate){mean, ty_rule_error(rule, grey),
                      ty_rule_mean(rule, ty_float8_abs(grey - mean)),
                      ty_lerp(panel.low, panel.high, rule->places[densest])};
}

/* Compares a window's panel with those of its parts, and notes how it fared. */
static void judge(const prober *p, finding *found, ty_range window, estimate parts[PARTS])
{
    double width = ty_range_width(window), mean = 0;
    for (int i = 0; i < PARTS; i++) {
        double low = window.low + width * i / PARTS;
        parts[i] = estimate_panel(p, &found->ray, (ty_range){low, low + width / PARTS});
        mean += parts[i].mean / PARTS;
    }
    estimate whole = estimate_panel(p, &found->ray, window);
    /* The errors of all the panels that can be seen along the chord add up. */
    double seen = ty_clamp(1 / fabs(mean * ty_rgb_peak(p->medium->sigma_t)), width,
                           ty_range_width(found->chord));
    double scale = p->medium->strength * (p->medium->noisy ? width : sqrt(width * seen)) /
                   p->sampling->tolerance;
    double error = fabs(whole.mean - mean) * scale;
    if (ty_max(error, whole.doubt * scale) > rough_error)
        found->rough = width;
    if (error > rough_error / 4 && error > 30 * whole.doubt * scale)
        found->blind = width;
}

/* Goes towards what varies most. A lone cloud that one window's nodes met by luck is not let go
 * when those of the next miss it. */
static void descend(const prober *p, finding *found)
{
    ty_range window = found->chord;
    double witness = NAN;
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        estimate parts[PARTS];
        judge(p, found, window, parts);
        found->spot = ty_range_middle(window);
        double middle = ty_range_middle(window), interest[2], seen = 0;
        ty_range halves[2] = {{window.low, middle}, {middle, window.high}}, joined = {0, 0};
        for (size_t i = 0; i < 2; i++) {
            const estimate *a = &parts[2 * i], *b = a + 1;
            double spread = ty_range_width(ty_medium_bound(p->medium, &found->ray, halves[i]));
            interest[i] = spread + 4 * (a->spread + b->spread + fabs(a->mean - b->mean));
            seen += a->mean + b->mean;
            joined.high = ty_max(joined.high, spread);
        }
        if (ty_grain_is_even(p->medium, joined, middle - window.low, p->sampling->tolerance))
            break;
        size_t half = seen == 0 && !isnan(witness) ? witness > middle
                      : interest[0] == interest[1] ? middle < 0
                                                   : interest[1] > interest[0];
        const estimate *fuller =
            &parts[2 * half + (parts[2 * half + 1].mean > parts[2 * half].mean)];
        found->met |= seen != 0;
        if (seen != 0)
            witness = fuller->mean > 0 ? fuller->densest : NAN;
        window = halves[half];
    }
}

static int compare_lengths(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of the finite lengths; INFINITY if there are none. */
static double quantile(double *lengths, size_t count, double part)
{
    qsort(lengths, count, sizeof *lengths, compare_lengths);
    while (count > 0 && isinf(lengths[count - 1]))
        count--;
    return count > 0 ? lengths[(size_t)(part * (double)(count - 1))] : INFINITY;
}

/* The part of the probes' chords that bounds could skip, so many panels at a time. */
static double skipped_part(prober *p, const finding *findings, size_t count, double panels)
{
    double length = panels * p->medium->panel, tolerance = p->sampling->tolerance, skipped = 0;
    for (size_t i = 0; i < count; i++) {
        const finding *found = &findings[i];
        if (ty_range_width(found->chord) <= length)
            continue;
        double low = ty_rng_between(&p->rng, found->chord.low, found->chord.high - length);
        ty_range bounds = ty_medium_bound(p->medium, &found->ray, (ty_range){low, low + length});
        skipped += ty_grain_is_even(p->medium, bounds, length, tolerance);
    }
    return count > 0 ? skipped / (double)count : 1;
}

/* The square roots of what a black and a white backdrop show, through even steps about the spot. */
static ty_float8 look_through(const prober *p, const finding *found, double length, double phase)
{
    const ty_medium *medium = p->medium;
    double reach = SEEN_PANELS * medium->panel / 2;
    ty_range window =
        ty_range_overlap(found->chord, (ty_range){found->spot - reach, found->spot + reach});
    ty_rgb radiance = ty_rgb_all(0), through = ty_rgb_all(1);
    ty_range panel = {window.low, window.low + length * phase};
    for (; panel.low < window.high && ty_rgb_peak(through) > 0.02f;
         panel = (ty_range){panel.high, panel.high + length}) {
        ty_nodes nodes;
        ty_float8 values[3];
        ty_range part = ty_range_overlap(panel, window);
        ty_rule_place(p->sampling->even, &found->ray, part, &nodes);
        ty_medium_sample(medium, &nodes, values);
        for (int c = 0; c < 3; c++) {
            float column = ty_rule_mean(p->sampling->even, values[c]) * (float)ty_range_width(part);
            float depth = fabsf(column * medium->sigma_t.at[c]) + 1e-9f, stopped = -expm1f(-depth);
            radiance.at[c] += through.at[c] * medium->source.at[c] * column * stopped / depth;
            through.at[c] *= 1 - stopped;
        }
    }
    ty_rgb white = ty_rgb_add(radiance, through);
    return ty_float8_sqrt(
        ty_float8_clamp((ty_float8){radiance.r, radiance.g, radiance.b, white.r, white.g, white.b} +
                            p->sampling->darkest,
                        0, 1));
}

/* The RMS error over the probes that meet anything: half a step's shift turns it round. */
static double step_error(const prober *p, const finding *findings, size_t count, double length)
{
    double sum = 0, met = 0;
    for (const finding *found = findings; found < findings + count; found++) {
        ty_float8 error = (look_through(p, found, length, 1) -
                           look_through(p, found, length, 1 - 0.5 / TY_LANES)) /
                          2;
        sum += ty_float8_sum(error * error) / 6;
        met += ty_float8_nonzero(error) != 0;
    }
    return met > 0 ? sqrt(sum / met) : 0;
}

/* The error falls about as the step to the power 1.5. */
static double find_steps(const prober *p, const finding *findings, size_t count)
{
    double longest = longest_steps * p->medium->panel, length = longest,
           target = step_budget * p->sampling->tolerance;
    for (int round = 0; round < STEP_ROUNDS; round++) {
        double error = step_error(p, findings, count, length);
        double change = ty_clamp(pow(target / error, 1 / 1.5), 0.5, 2);
        length = ty_min(length * change, longest);
        if (change > 0.5 && (round > 0 || change >= 1))
            break;
    }
    return length;
}

/* Eight of the medium's even steps, somewhere on a probe's chord. */
static void place_steps(prober *p, const finding *found, ty_nodes *nodes)
{
    double low = ty_rng_between(&p->rng, found->chord.low, found->chord.high - p->medium->steps);
    ty_rule_place(p->sampling->even, &found->ray, (ty_range){low, low + p->medium->steps}, nodes);
}

static double clear_part(prober *p, const finding *findings, size_t count)
{
    double clear = 0;
    for (size_t i = 0; i < count * TRIES; i++) {
        ty_nodes nodes;
        ty_float8 values[3];
        place_steps(p, &findings[i / TRIES], &nodes);
        ty_medium_sample(p->medium, &nodes, values);
        clear += !ty_float8_nonzero(values[0] + values[1] + values[2]);
    }
    return count > 0 ? clear / (double)(count * TRIES) : 0;
}

/* The most that the margin changes in a unit of length, where it is not above 0. */
static double steepest_margin(prober *p, const finding *findings, size_t count)
{
    double most = 0;
    for (size_t i = 0; i < count * TRIES; i++) {
        ty_nodes nodes;
        float values[TY_LANES];
        place_steps(p, &findings[i / TRIES], &nodes);
        ty_field_batch(p->medium->margin, &(ty_points){nodes.x, nodes.y, nodes.z, TY_LANES},
                       (float *[]){values});
        for (int k = 1; k < TY_LANES; k++)
            most = ty_max(fabsf(fminf(values[k], 0) - fminf(values[k - 1], 0)), most);
    }
    return most * TY_LANES / p->medium->steps;
}

/* A search pays where it is cheaper than the panels that it saves: by a margin, or since those
 * would have haze to light. Bounds do better in a container that is vast and mostly empty. */
static void probe_clearings(prober *p, ty_medium *medium, const finding *findings, size_t count)
{
    medium->sparse = medium->noisy && isfinite(medium->steps) &&
                     (medium->margin || p->sampling->has_haze) &&
                     clear_part(p, findings, count) >= least_part &&
                     skipped_part(p, findings, count, VAST_PANELS) <
                         (medium->margin ? 1 - least_part : least_part);
    double slope = medium->sparse && medium->margin ? steepest_margin(p, findings, count) : 0;
    medium->per_margin = slope > 0 ? 1 / slope : 0;
    medium->bounds_pay &= medium->per_margin == 0;
}

static ty_vec3 spot_for(prober *p, int attempt)
{
    return find_spot(p, !ty_box_is_finite(p->medium->container->bounds) && attempt % 2 == 0);
}

/* Turns a line about a spot until it meets something. */
static bool hunt(prober *p, finding *found, ty_vec3 spot)
{
    for (int i = 0; i < HUNTS; i++)
        if (aim(p, found, spot) && estimate_panel(p, &found->ray, found->chord).mean != 0)
            return true;
    return false;
}

/* Fills `findings` with lines taken at random, and returns their number. */
static size_t probe_at_random(prober *p, finding *findings, size_t most)
{
    size_t count = 0;
    for (int attempt = 0; attempt < ATTEMPTS * (int)most && count < most; attempt++)
        if (aim(p, &findings[count], spot_for(p, attempt)))
            descend(p, &findings[count++]);
    return count;
}

/* Among scattered clouds most such lines meet nothing, so more are added until half as many have.
 * Returns the new count. */
static size_t probe_clouds(prober *p, finding *findings, size_t count)
{
    size_t met = 0, wanted = count / 2;
    for (size_t i = 0; i < count; i++)
        met += findings[i].met;
    for (int attempt = 0; attempt < ATTEMPTS * (int)wanted && met < wanted; attempt++)
        if (hunt(p, &findings[count], spot_for(p, attempt))) {
            descend(p, &findings[count++]);
            met++;
        }
    return count;
}

void ty_grain_probe(ty_worker *worker, ty_medium *medium, const ty_sampling_context *sampling,
                    int probes)
{
    prober p = {medium,
                sampling,
                {.arena = &worker->scratch},
                ty_rng_seed(1),
                ty_box_overlap(medium->container->bounds, ty_sampling_bounds(sampling))};
    finding findings[2 * TY_MOST_PROBES];
    double rough[2 * TY_MOST_PROBES], blind[2 * TY_MOST_PROBES], chords[2 * TY_MOST_PROBES];
    size_t fair = probe_at_random(&p, findings, (size_t)probes);
    size_t count = medium->noisy ? probe_clouds(&p, findings, fair) : fair;
    for (size_t i = 0; i < count; i++) {
        chords[i] = ty_range_width(findings[i].chord);
        rough[i] = findings[i].rough;
        blind[i] = findings[i].blind;
    }
    medium->thickness = quantile(chords, count, 0.5);

    /* Nothing is known of panels longer than the chords, and a thin shell has few long ones. */
    double longest = ty_min(ty_length(ty_box_size(p.bounds)) / 3, quantile(chords, count, 1));
    medium->panel =
        ty_min(ty_min(quantile(rough, count, 0.5), quantile(blind, count, 0.25)), longest);
    medium->bounds_pay = skipped_part(&p, findings, fair, 4) >= least_part;
    medium->steps = medium->noisy ? find_steps(&p, findings, count) : medium->panel;
    probe_clearings(&p, medium, findings, fair);
    if (medium->per_margin > 0 && ty_length(ty_box_size(p.bounds)) > VAST_MEDIUM * medium->panel) {
        medium->panel = ty_min(searched_gain * medium->panel, longest);
        medium->steps = find_steps(&p, findings, count);
    }
}

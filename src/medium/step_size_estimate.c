#include "medium/step_size_estimate.h"

#include <stdlib.h>

#include "base/random.h"

enum {
    MOST_HALVINGS = 64,
    PARTS = 4,
    ATTEMPTS = 4,
    SEEN_PANELS = 16,
    STEP_ROUNDS = 5,
    MOST_TURNS = 128,
    MOST_RUN_PANELS = 64
};

/* A panel is rough where its error is this many tolerances; error control then splits it. */
static const double rough_error = 24;

/* The RMS error of the midpoint rule, in tolerances, on the rays that meet the density. */
static const double step_budget = 1.2;

/* Probes see no shadows, which have detail of their own, so midpoint panels are at most this part
 * of the one that resolves the density.
 */
static const double longest_steps = 0.7;

/* Few panels are rough in a thin sheet, but its shadow has detail of about its own thickness. So
 * shadow maps take a panel of at most this many of its usual chords. */
static const double thickest_panel = 3;

/* In a rough panel, the error estimate is at least this part of the mean deviation of the samples.
 */
static const double least_roughness = 0.01;

/* A ray through an irregular density crosses this many cells of noise, or this many voxels. */
static const double fewest_noise_cells = 2, fewest_voxels = 64;

/* What lies between two edge steps may change a pixel by this many tolerances. In noise it is a
 * wisp, which few rays meet. Otherwise it is a corner, and missing it leaves a long, hard edge. */
static const double wisp_error = 24, corner_error = 0.25;

/* The most edge steps that a suggested step of the Gauss rule is divided into. */
static const double most_corner_steps = 32;

enum { GAUSS, MIDPOINT, RULES };

typedef struct estimator {
    const ty_medium *medium;
    const ty_sampling_context *sampling;
    ty_probe probe;
    ty_rng rng;
    ty_box bounds;
    double panel; /* Once it is known. */
} estimator;

/* A line through the container, and the least lengths at which its panels were rough, and at which
 * they had an error that their own estimate did not detect. */
typedef struct probe_line {
    ty_ray ray;
    ty_range chord;
    double rough[RULES], undetected[RULES];
    double spot;    /* The roughest place on it. */
    bool is_filled; /* Whether there is anything on it. */
} probe_line;

typedef struct estimate {
    double mean, error, spread;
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
static ty_vec3 find_spot(estimator *p, bool near_eye)
{
    ty_box box = p->bounds;
    for (int halvings = 0; halvings < 3 * MOST_HALVINGS; halvings++) {
        ty_vec3 size = ty_box_size(box);
        int axis = ty_box_longest_axis(box);
        ty_box low = box, high = box;
        low.high.at[axis] = high.low.at[axis] = ty_box_centre(box).at[axis];
        double below = box_spread(p->medium, low), above = box_spread(p->medium, high);
        if (ty_medium_is_uniform(p->medium, (ty_range){0, ty_max(below, above)}, size.at[axis],
                                 p->sampling->tolerance))
            break;
        bool toss =
            near_eye ? p->sampling->eye.at[axis] < low.high.at[axis] : ty_rng_unit(&p->rng) < 0.5;
        box = below > 4 * above || (toss && above <= 4 * below) ? low : high;
    }
    return ty_rng_point(&p->rng, box);
}

static bool choose_line(estimator *p, probe_line *line, ty_vec3 spot)
{
    *line = (probe_line){.ray = {spot, ty_rng_direction(&p->rng)},
                         .rough = {INFINITY, INFINITY},
                         .undetected = {INFINITY, INFINITY}};
    ty_range along = ty_box_clip(&p->bounds, &line->ray, (ty_range){-INFINITY, INFINITY});
    if (!(along.low < along.high))
        return false;
    const ty_spans *spans = ty_container_spans(p->medium->container, &p->probe, &line->ray, along);
    if (spans->count == 0)
        return false;
    line->chord = spans->items[(size_t)(ty_rng_unit(&p->rng) * (double)spans->count)];
    return true;
}

static estimate estimate_panel(const estimator *p, const ty_ray *ray, ty_range panel)
{
    const ty_rule *rule = &p->sampling->gauss;
    ty_nodes nodes;
    ty_float8 values[3];
    ty_rule_place(rule, ray, panel, &nodes);
    ty_medium_density(p->medium, &nodes, values);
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
static void test_window(const estimator *p, probe_line *line, ty_range window,
                        estimate parts[PARTS])
{
    double width = ty_range_width(window), mean = 0;
    for (int i = 0; i < PARTS; i++) {
        double low = window.low + width * i / PARTS;
        parts[i] = estimate_panel(p, &line->ray, (ty_range){low, low + width / PARTS});
        mean += parts[i].mean / PARTS;
    }
    estimate whole = estimate_panel(p, &line->ray, window);
    /* The errors of all the panels that can be seen along the chord add up. */
    double seen = ty_clamp(1 / fabs(mean * ty_rgb_peak(p->medium->delta.sigma_t)), width,
                           ty_range_width(line->chord));
    for (int rule = 0; rule < RULES; rule++) {
        double scale = p->medium->error_scale * (rule == MIDPOINT ? width : sqrt(width * seen)) /
                       p->sampling->tolerance;
        double error = fabs(whole.mean - mean) * scale;
        if (ty_max(error, whole.error * scale) > rough_error)
            line->rough[rule] = width;
        if (error > rough_error / 4 && error > 30 * whole.error * scale)
            line->undetected[rule] = width;
    }
}

/* Goes towards what varies most. A lone cloud that one window's nodes met by luck is not let go
 * when those of the next miss it. */
static void descend(const estimator *p, probe_line *line)
{
    ty_range window = line->chord;
    double last_density = NAN;
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        estimate parts[PARTS];
        test_window(p, line, window, parts);
        line->spot = ty_range_middle(window);
        double middle = ty_range_middle(window), interest[2], seen = 0;
        ty_range halves[2] = {{window.low, middle}, {middle, window.high}}, joined = {0, 0};
        for (size_t i = 0; i < 2; i++) {
            const estimate *a = &parts[2 * i], *b = a + 1;
            double spread = ty_range_width(ty_medium_bound(p->medium, &line->ray, halves[i]));
            interest[i] = spread + 4 * (a->spread + b->spread + fabs(a->mean - b->mean));
            seen += a->mean + b->mean;
            joined.high = ty_max(joined.high, spread);
        }
        if (ty_medium_is_uniform(p->medium, joined, middle - window.low, p->sampling->tolerance))
            break;
        size_t half = seen == 0 && !isnan(last_density) ? last_density > middle
                      : interest[0] == interest[1]      ? middle < 0
                                                        : interest[1] > interest[0];
        const estimate *fuller =
            &parts[2 * half + (parts[2 * half + 1].mean > parts[2 * half].mean)];
        line->is_filled |= seen != 0;
        if (seen != 0)
            last_density = fuller->mean > 0 ? fuller->densest : NAN;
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

/* The part of a probe's chord that is examined about its spot. */
static ty_range window_about(const estimator *p, const probe_line *line)
{
    double reach = SEEN_PANELS * p->panel / 2;
    return ty_range_overlap(line->chord, (ty_range){line->spot - reach, line->spot + reach});
}

/* The square roots of what a black and a white backdrop show, by the midpoint rule about the spot.
 */
static ty_float8 look_through(const estimator *p, const probe_line *line, double length,
                              double phase)
{
    const ty_medium *medium = p->medium;
    ty_range window = window_about(p, line);
    ty_rgb radiance = ty_rgb_all(0), transmittance = ty_rgb_all(1);
    ty_range panel = {window.low, window.low + length * phase};
    for (; panel.low < window.high && ty_rgb_peak(transmittance) > 0.02f;
         panel = (ty_range){panel.high, panel.high + length}) {
        ty_nodes nodes;
        ty_float8 values[3];
        ty_range part = ty_range_overlap(panel, window);
        ty_rule_place(&p->sampling->midpoint, &line->ray, part, &nodes);
        ty_medium_density(medium, &nodes, values);
        for (int c = 0; c < 3; c++) {
            float column =
                ty_rule_mean(&p->sampling->midpoint, values[c]) * (float)ty_range_width(part);
            float depth = fabsf(column * medium->delta.sigma_t.at[c]) + 1e-9f,
                  stopped = -expm1f(-depth);
            radiance.at[c] +=
                transmittance.at[c] * medium->typical_source.at[c] * column * stopped / depth;
            transmittance.at[c] *= 1 - stopped;
        }
    }
    ty_rgb white = ty_rgb_add(radiance, transmittance);
    return ty_float8_sqrt(
        ty_float8_clamp((ty_float8){radiance.r, radiance.g, radiance.b, white.r, white.g, white.b} +
                            p->sampling->darkest,
                        0, 1));
}

/* The RMS error over the probes that meet anything: half a step's shift turns it round. */
static double step_error(const estimator *p, const probe_line *lines, size_t count, double length)
{
    double sum = 0, filled = 0;
    for (const probe_line *line = lines; line < lines + count; line++) {
        ty_float8 error =
            (look_through(p, line, length, 1) - look_through(p, line, length, 1 - 0.5 / TY_LANES)) /
            2;
        sum += ty_float8_sum(error * error) / 6;
        filled += ty_float8_nonzero(error) != 0;
    }
    return filled > 0 ? sqrt(sum / filled) : 0;
}

/* The error falls about as the step to the power 1.5. */
static double find_steps(const estimator *p, const probe_line *lines, size_t count)
{
    double longest = longest_steps * p->panel, length = longest,
           target = step_budget * p->sampling->tolerance;
    for (int round = 0; round < STEP_ROUNDS; round++) {
        double error = step_error(p, lines, count, length);
        double change = ty_clamp(pow(target / error, 1 / 1.5), 0.5, 2);
        length = ty_min(length * change, longest);
        if (change > 0.5 && (round > 0 || change >= 1))
            break;
    }
    return length;
}

/* Whether the errors of a ray's midpoint steps would cancel. In a regular pattern or a few voxels
 * they add up, or show as moire. */
static bool is_irregular(const ty_medium *medium, double chord)
{
    ty_analysis analysis = ty_field_analyse(medium->field);
    return chord > fewest_noise_cells * analysis.noise_grain ||
           chord > fewest_voxels * analysis.grain;
}

/* Whether the density that can be seen is still rough in panels a quarter as long. If so, it gains
 * nothing from the Gauss rule's high order. */
static bool is_rough(const estimator *p, const probe_line *lines, size_t count)
{
    double length = p->panel / PARTS, sigma = ty_rgb_peak(p->medium->delta.sigma_t);
    double error = 0, spread = 0;
    for (const probe_line *line = lines; line < lines + count; line++) {
        ty_range window = window_about(p, line);
        double tau = 0;
        for (int i = 1; i < ty_range_width(window) / length; i++) {
            double end = window.low + i * length;
            estimate panel = estimate_panel(p, &line->ray, (ty_range){end - length, end});
            error += panel.error * exp(-tau);
            spread += ty_max(panel.spread, 1e-3 * fabs(panel.mean)) * exp(-tau);
            tau = fabs(panel.mean) > p->medium->negligible ? tau + fabs(panel.mean) * sigma * length
                                                           : 0;
        }
    }
    return error > least_roughness * spread;
}

/* What the suggested steps show of the runs of density about the probes' spots. */
typedef struct runs {
    double longest;   /* On the last probe. */
    double entries;   /* Into the density, */
    double first_sum; /* and the sum of the column densities of their first steps. */
} runs;

static void add_runs(const estimator *p, const probe_line *line, double panel, runs *all)
{
    ty_range window = window_about(p, line);
    double step = panel / TY_LANES, run = 0;
    bool was_empty = false;
    all->longest = 0;
    for (int k = 1; k < ty_min(ty_range_width(window) / panel, MOST_RUN_PANELS); k++) {
        ty_nodes nodes;
        ty_float8 values[3];
        double end = window.low + k * panel;
        ty_rule_place(&p->sampling->midpoint, &line->ray, (ty_range){end - panel, end}, &nodes);
        ty_medium_density(p->medium, &nodes, values);
        unsigned filled = ty_medium_filled(p->medium, values);
        for (int i = 0; i < TY_LANES; i++) {
            bool is_filled = filled >> i & 1;
            if (is_filled && was_empty) {
                all->entries++;
                all->first_sum += fabsf(values[0][i] + values[1][i] + values[2][i]) / 3 * step;
            }
            run = is_filled ? run + step : 0;
            all->longest = ty_max(all->longest, run);
            was_empty = !is_filled;
        }
    }
}

/* Sets the `edge_step` and the `filled_chord`, from the suggested panel. The density rises from its
 * boundary about linearly, so a wisp that a step can miss holds as much as that step squared. It
 * shows by single scattering, which delta scaling does not lessen. */
static void measure_runs(const estimator *p, const probe_line *lines, size_t count,
                         ty_step_size *size)
{
    double chords[2 * TY_MOST_PROBES];
    runs all = {0};
    for (size_t i = 0; i < count; i++) {
        add_runs(p, &lines[i], size->suggested, &all);
        chords[i] = all.longest > 0 ? all.longest : INFINITY;
    }
    size->filled_chord = quantile(chords, count, 0.5);
    double unscaled =
        ty_max(ty_rgb_peak(p->medium->sigma_t) / ty_rgb_peak(p->medium->delta.sigma_t), 1);
    double first_step = p->medium->error_scale * unscaled * all.first_sum / ty_max(all.entries, 1);
    double allowed = (size->high_frequency ? wisp_error : corner_error) * p->sampling->tolerance;
    double most = size->high_frequency ? TY_EDGE_SAMPLES : most_corner_steps;
    size->edge_step = size->suggested / TY_LANES / ty_clamp(sqrt(first_step / allowed), 1, most);
}

static bool fills_walls(const estimator *p, const probe_line *lines, size_t count, double panel)
{
    size_t filled = 0;
    for (const probe_line *line = lines; line < lines + count; line++) {
        ty_range first = {line->chord.low, ty_min(line->chord.low + panel, line->chord.high)};
        filled += fabs(estimate_panel(p, &line->ray, first).mean) > p->medium->negligible;
    }
    return 4 * filled > 3 * count;
}

static ty_vec3 spot_for(estimator *p, int attempt)
{
    return find_spot(p, !ty_box_is_finite(p->medium->container->bounds) && attempt % 2 == 0);
}

/* Turns a line about a spot until it meets something. */
static bool find_filled_line(estimator *p, probe_line *line, ty_vec3 spot)
{
    for (int i = 0; i < MOST_TURNS; i++)
        if (choose_line(p, line, spot) && estimate_panel(p, &line->ray, line->chord).mean != 0)
            return true;
    return false;
}

/* Fills `lines` with lines taken at random, and returns their number. */
static size_t probe_at_random(estimator *p, probe_line *lines, size_t most)
{
    size_t count = 0;
    for (int attempt = 0; attempt < ATTEMPTS * (int)most && count < most; attempt++)
        if (choose_line(p, &lines[count], spot_for(p, attempt)))
            descend(p, &lines[count++]);
    return count;
}

/* Among scattered clouds most such lines meet nothing, so more are added until half as many have.
 * Returns the new count. */
static size_t probe_clouds(estimator *p, probe_line *lines, size_t count)
{
    size_t filled = 0, wanted = count / 2;
    for (size_t i = 0; i < count; i++)
        filled += lines[i].is_filled;
    for (int attempt = 0; attempt < ATTEMPTS * (int)wanted && filled < wanted; attempt++)
        if (find_filled_line(p, &lines[count], spot_for(p, attempt))) {
            descend(p, &lines[count++]);
            filled++;
        }
    return count;
}

/* The longest panel that most probes found neither rough nor wrong without knowing it. */
static double resolving_panel(const probe_line *lines, size_t count, int rule)
{
    double rough[2 * TY_MOST_PROBES], undetected[2 * TY_MOST_PROBES];
    for (size_t i = 0; i < count; i++) {
        rough[i] = lines[i].rough[rule];
        undetected[i] = lines[i].undetected[rule];
    }
    return ty_min(quantile(rough, count, 0.5), quantile(undetected, count, 0.25));
}

/* Probes of a density that has drifted a little give quite another length. Shadow maps take their
 * cells from it, so it is rounded to an octave of the grain, which keeps their rays in place. */
static double steady_panel(const ty_medium *medium, double panel)
{
    double grain = ty_field_analyse(medium->field).grain;
    return grain > 0 ? grain * exp2(round(log2(panel / grain))) : panel;
}

ty_step_size ty_step_size_estimate(ty_worker *worker, const ty_medium *medium,
                                   const ty_sampling_context *sampling, int probes)
{
    estimator p = {medium,
                   sampling,
                   {.arena = &worker->scratch},
                   ty_rng_seed(1),
                   .bounds =
                       ty_box_overlap(medium->container->bounds, ty_sampling_bounds(sampling))};
    probe_line lines[2 * TY_MOST_PROBES];
    size_t count = probe_clouds(&p, lines, probe_at_random(&p, lines, (size_t)probes));
    double chords[2 * TY_MOST_PROBES];
    for (size_t i = 0; i < count; i++)
        chords[i] = ty_range_width(lines[i].chord);
    ty_step_size size = {.finer_near_eye = ty_field_reads_view(medium->field),
                         .thickness = quantile(chords, count, 0.5)};

    /* Nothing is known of panels longer than the chords, and a thin shell has few long ones. */
    double longest = ty_min(ty_length(ty_box_size(p.bounds)) / 3, quantile(chords, count, 1));
    p.panel = ty_min(resolving_panel(lines, count, MIDPOINT), longest);
    size.high_frequency = is_irregular(medium, size.thickness) && is_rough(&p, lines, count);
    size.panel = size.high_frequency
                     ? steady_panel(medium, ty_min(p.panel, thickest_panel * size.thickness))
                     : ty_min(resolving_panel(lines, count, GAUSS), longest);
    size.suggested = size.high_frequency ? find_steps(&p, lines, count) : size.panel;
    measure_runs(&p, lines, count, &size);
    size.fills_walls = size.high_frequency && fills_walls(&p, lines, count, size.suggested / 2);
    return size;
}

/* The kernels of ratio_field.h, built once for each instruction set. */
#include "render/multiscatter/ratio_field.h"

#include <stdlib.h>
#include <string.h>

#include "base/vec8.h"
#include "base/vector.h"

/* Corrections count as signal where their mean square is above the noise's by this many standard
 * deviations. */
static const float significance = 1.5f;

/* The variance of the signal at one scale is expected to be the first of these times that at the
 * next coarser, and is taken to be no more than the second. */
static const float usual_decay = 0.5f, most_growth = 2;

/* Scales with no more nodes than this are not held to the coarser ones. */
static const int free_nodes = 16;

/* The prior counts as this many walks. */
static const float prior_walks = 32;

/* One correction changes a ratio by at most these parts of it. */
static const float least_change = -0.9f, most_change = 3;

/* Each scale is corrected this many times, which sharpens what its splines have blurred. */
enum { PASSES = 3 };

/* A correction is repeated while it takes up more than the first of these parts of a residual. A
 * scale with less than the second is quiet, and two quiet scales end the fit, unless they have no
 * more nodes than `few_nodes`. */
static const float repeated_gain = 0.3f, quiet_gain = 0.05f;
static const int few_nodes = 256;

enum { MOST_SCALES = 32 };

/* Cells of the picture at one scale. */
typedef struct scale {
    int width, height;
    ty_ratio_sums **rows; /* NULL where no walk has been. */
    ty_ratio *ratios;
} scale;

/* What is left to fit about a node. The last two are sums over the channels. */
typedef struct residual {
    ty_float8 error[3], light[3];
    ty_float8 error_squares, light_squares;
} residual;

/* Variances of the relative change at a node: of its noise, and of the signal that it had at first.
 */
typedef struct variances {
    ty_float8 noise, signal;
} variances;

/* The splines of one scale. */
typedef struct nodes {
    int width, height;
    residual *residuals;
    ty_vec8 *trios, *spare; /* Three quantities that are smoothed together. */
    ty_float8 *noise;
    variances *first;
    ty_ratio *changes;
    float least_signal, noise_weight;
    const struct nodes *coarser; /* NULL for the first. */
} nodes;

TY_INLINE void add_sums(ty_ratio_sums *sums, const ty_ratio_sums *more)
{
    for (int c = 0; c < 3; c++) {
        sums->found[c] += more->found[c];
        sums->model[c] += more->model[c];
        sums->found_squares[c] += more->found_squares[c];
        sums->products[c] += more->products[c];
        sums->model_squares[c] += more->model_squares[c];
    }
}

TY_INLINE residual residual_of(const ty_ratio_sums *sums, const ty_ratio *ratio)
{
    residual own = {0};
    for (int c = 0; c < 3; c++) {
        ty_float8 value = ratio->value.knots[c], squares = value * value * sums->model_squares[c];
        own.light[c] = value * sums->model[c];
        own.error[c] = sums->found[c] - own.light[c];
        own.error_squares += sums->found_squares[c] - 2 * value * sums->products[c] + squares;
        own.light_squares += squares;
    }
    own.error_squares = ty_float8_max(own.error_squares, ty_float8_all(0));
    return own;
}

/* The two nodes on one axis between which a cell lies, when they are twice as far apart. */
typedef struct parents {
    int nodes[2];
    float weights[2];
} parents;

TY_INLINE parents parents_of(int cell, int cells, int node_count)
{
    if (cells == node_count)
        return (parents){{cell, cell}, {1, 0}};
    int other = cell / 2 + (cell % 2 ? 1 : -1);
    if (other < 0 || other >= node_count)
        return (parents){{cell / 2, cell / 2}, {1, 0}};
    return (parents){{cell / 2, other}, {0.75f, 0.25f}};
}

/* Interpolates from a grid that is as fine as another, or half as fine, at a cell of that other. */
TY_INLINE ty_ratio prolonged(const ty_ratio *coarse, int width, parents across, parents down)
{
    ty_ratio sum = {0};
    for (int i = 0; i < 4; i++) {
        const ty_ratio *own = &coarse[down.nodes[i / 2] * width + across.nodes[i % 2]];
        float weight = down.weights[i / 2] * across.weights[i % 2];
        for (int c = 0; c < 3; c++)
            sum.value.knots[c] += own->value.knots[c] * weight;
        sum.variance += own->variance * weight;
    }
    return sum;
}

TY_INLINE void add_residual(residual *sum, const residual *own, float weight)
{
    for (int c = 0; c < 3; c++) {
        sum->error[c] += own->error[c] * weight;
        sum->light[c] += own->light[c] * weight;
    }
    sum->error_squares += own->error_squares * (weight * weight);
    sum->light_squares += own->light_squares * (weight * weight);
}

static void restrict_residuals(const scale *cells, const nodes *n)
{
    memset(n->residuals, 0, (size_t)n->width * (size_t)n->height * sizeof *n->residuals);
    for (int y = 0; y < cells->height; y++) {
        parents down = parents_of(y, cells->height, n->height);
        for (int x = 0; x < cells->width && cells->rows[y]; x++) {
            residual own = residual_of(&cells->rows[y][x], &cells->ratios[y * cells->width + x]);
            if (!ty_float8_nonzero(own.error_squares + own.light_squares))
                continue;
            parents across = parents_of(x, cells->width, n->width);
            for (int i = 0; i < 4; i++)
                add_residual(&n->residuals[down.nodes[i / 2] * n->width + across.nodes[i % 2]],
                             &own, down.weights[i / 2] * across.weights[i % 2]);
        }
    }
}

/* Gives every lane the sum over all depths. */
TY_INLINE void pool_depths(residual *own)
{
    for (int c = 0; c < 3; c++) {
        own->error[c] = ty_float8_all(ty_float8_sum(own->error[c]));
        own->light[c] = ty_float8_all(ty_float8_sum(own->light[c]));
    }
    own->error_squares = ty_float8_all(ty_float8_sum(own->error_squares));
    own->light_squares = ty_float8_all(ty_float8_sum(own->light_squares));
}

/* The tent's mean about the trio at `from`, which is number `own` of `count` on its line. */
TY_INLINE ty_vec8 tent_mean(const ty_vec8 *from, int stride, int own, int count)
{
    ty_vec8 sum = {0};
    for (int k = -2; k <= 2; k++)
        if (own + k >= 0 && own + k < count)
            sum = ty_vec8_step(sum, from[k * stride], ty_float8_all((float)(3 - abs(k)) / 9));
    return sum;
}

/* Takes the mean of the trios over 5 by 5 nodes, weighted by a tent. */
static void smooth_trios(const nodes *n)
{
    for (int y = 0, i = 0; y < n->height; y++)
        for (int x = 0; x < n->width; x++, i++)
            n->spare[i] = tent_mean(n->trios + i, 1, x, n->width);
    for (int y = 0, i = 0; y < n->height; y++)
        for (int x = 0; x < n->width; x++, i++)
            n->trios[i] = tent_mean(n->spare + i, n->width, y, n->height);
}

TY_INLINE ty_float8 quotient(ty_float8 above, ty_float8 below)
{
    return ty_float8_pick(below > 1e-30f, ty_float8_clamp(above / below, -1e12f, 1e12f),
                          ty_float8_all(0));
}

TY_INLINE ty_float8 square_norm(const ty_float8 channels[3])
{
    return channels[0] * channels[0] + channels[1] * channels[1] + channels[2] * channels[2];
}

/* Finds each node's noise. A node that has missed the rare, bright walks would take its noise and
 * its light for too little, so neither counts as less than that of the nodes about it. */
static void find_noise(const nodes *n)
{
    int count = n->width * n->height;
    for (int i = 0; i < count; i++) {
        const residual *own = &n->residuals[i];
        n->trios[i] = (ty_vec8){
            {own->error_squares, own->light_squares, ty_float8_sqrt(square_norm(own->light))}};
    }
    smooth_trios(n);
    for (int i = 0; i < count; i++) {
        residual *own = &n->residuals[i];
        const ty_float8 *about = n->trios[i].at;
        ty_float8 raise = ty_float8_max(quotient(about[2], ty_float8_sqrt(square_norm(own->light))),
                                        ty_float8_all(1));
        for (int c = 0; c < 3; c++)
            own->light[c] *= raise;
        ty_float8 squares =
            about[0] * ty_float8_max(quotient(own->light_squares, about[1]), ty_float8_all(1));
        n->noise[i] = quotient(ty_float8_max(squares, own->error_squares), square_norm(own->light));
    }
}

/* Leaves in the trios the variance of the signal: what the errors about a node have beyond their
 * noise. Nodes with less noise say more of it. The bound on the noise is that of chi-squared, by
 * Laurent and Massart (2000). */
static void find_signal(const nodes *n)
{
    const float precise = 1e-5f; /* No node counts as having less noise. */
    int count = n->width * n->height;
    for (int i = 0; i < count; i++) {
        ty_float8 light = square_norm(n->residuals[i].light), noise = n->noise[i] + precise;
        ty_float8 weight = ty_float8_pick(light > 1e-30f, precise / noise, ty_float8_all(0));
        ty_float8 square = quotient(square_norm(n->residuals[i].error), light);
        n->trios[i] = (ty_vec8){{weight * square / noise, weight, weight / noise}};
    }
    smooth_trios(n);
    for (int i = 0; i < count; i++) {
        ty_float8 *about = n->trios[i].at, own = precise / (n->noise[i] + precise);
        ty_float8 share =
            ty_float8_min(quotient(ty_float8_max(own, about[1]) / 9, about[1]), ty_float8_all(1));
        ty_float8 bound =
            1 + significance * ty_float8_sqrt(2 * share) + significance * significance / 2 * share;
        about[0] = ty_float8_max(quotient(about[0] - bound * about[1], about[2]), ty_float8_all(0));
    }
}

TY_INLINE variances of_parent(const nodes *n, int node)
{
    const nodes *coarser = n->coarser;
    if (!coarser)
        return (variances){ty_float8_all(INFINITY), .signal = ty_float8_all(0)};
    parents across = parents_of(node % n->width, n->width, coarser->width),
            down = parents_of(node / n->width, n->height, coarser->height);
    variances sum = {0};
    for (int i = 0; i < 4; i++) {
        const variances *own =
            &coarser->first[down.nodes[i / 2] * coarser->width + across.nodes[i % 2]];
        sum.noise += own->noise * (down.weights[i / 2] * across.weights[i % 2]);
        sum.signal += own->signal * (down.weights[i / 2] * across.weights[i % 2]);
    }
    return sum;
}

/* Returns the greatest gain. The first two passes also find what error is left: the noise that is
 * let in, and the signal that is kept out. */
static float find_changes(const nodes *n, int pass)
{
    ty_float8 greatest = {0};
    for (int i = 0; i < n->width * n->height; i++) {
        variances parent = of_parent(n, i);
        ty_float8 noise = n->noise[i],
                  limit = most_growth * parent.signal + ty_float8_min(parent.noise, noise);
        ty_float8 signal = n->coarser && n->width * n->height > free_nodes
                               ? ty_float8_min(n->trios[i].at[0], limit)
                               : n->trios[i].at[0];
        ty_float8 gain = quotient(signal, signal + n->noise_weight * noise);
        greatest = ty_float8_max(greatest, gain);
        for (int c = 0; c < 3; c++)
            n->changes[i].value.knots[c] =
                ty_float8_clamp(gain * quotient(n->residuals[i].error[c], n->residuals[i].light[c]),
                                least_change, most_change);
        n->changes[i].variance = ty_float8_all(0);
        if (pass == 0) {
            n->first[i] = (variances){noise, signal};
        } else if (pass == 1) {
            ty_float8 expected =
                ty_float8_max(n->first[i].signal + signal,
                              ty_float8_min(usual_decay * parent.signal, 4 * n->first[i].noise));
            ty_float8 feared = ty_float8_max(expected, ty_float8_all(n->least_signal));
            n->changes[i].variance =
                quotient(feared * n->first[i].noise, feared + n->first[i].noise);
            n->first[i].signal = expected;
        }
    }
    float most = 0;
    for (int lane = 0; lane < TY_LANES; lane++)
        most = ty_maxf(greatest[lane], most);
    return most;
}

static void apply_changes(const scale *cells, const nodes *n)
{
    for (int y = 0; y < cells->height; y++)
        for (int x = 0; x < cells->width; x++) {
            ty_ratio *own = &cells->ratios[y * cells->width + x];
            ty_ratio change = prolonged(n->changes, n->width, parents_of(x, cells->width, n->width),
                                        parents_of(y, cells->height, n->height));
            for (int c = 0; c < 3; c++)
                own->value.knots[c] *= 1 + change.value.knots[c];
            own->variance += change.variance;
        }
}

/* Corrects all depths together, which has the least noise, and then each by itself; and does so
 * again while that changes much. Returns whether there was any signal. */
static bool correct(const scale *cells, const nodes *n)
{
    float first = 0, gain = 0;
    for (int pass = 0; pass < 2 * PASSES; pass++) {
        restrict_residuals(cells, n);
        for (int i = 0; i < n->width * n->height && pass % 2 == 0; i++)
            pool_depths(&n->residuals[i]);
        find_noise(n);
        find_signal(n);
        gain = ty_maxf(pass % 2 ? gain : 0, find_changes(n, pass));
        apply_changes(cells, n);
        first = pass == 1 ? gain : first;
        if (pass % 2 == 1 && gain < repeated_gain)
            break;
    }
    return first > quiet_gain;
}

static scale coarser_scale(ty_arena *scratch, const scale *fine)
{
    scale coarse = {(fine->width + 1) / 2, .height = (fine->height + 1) / 2};
    coarse.rows = TY_NEW_ARRAY(scratch, ty_ratio_sums *, (size_t)coarse.height);
    coarse.ratios = TY_NEW_ARRAY(scratch, ty_ratio, (size_t)coarse.width * (size_t)coarse.height);
    for (int y = 0; y < fine->height; y++) {
        ty_ratio_sums **row = &coarse.rows[y / 2];
        if (fine->rows[y] && !*row)
            *row = TY_NEW_ARRAY(scratch, ty_ratio_sums, (size_t)coarse.width);
        for (int x = 0; x < fine->width && fine->rows[y]; x++)
            add_sums(*row + x / 2, &fine->rows[y][x]);
    }
    return coarse;
}

static void fit_mean(const scale *whole, float prior)
{
    const ty_ratio_sums *sums = whole->rows[0];
    for (int c = 0; c < 3; c++) {
        float model = ty_float8_sum(sums->model[c]);
        float more = prior > 0 && model > 0
                         ? prior_walks * ty_float8_sum(sums->model_squares[c]) / model
                         : 0;
        float found = ty_float8_sum(sums->found[c]) + more * prior;
        whole->ratios->value.knots[c] =
            ty_float8_all(model > 1e-30f ? ty_maxf(found, 0) / (model + more) : prior);
    }
    residual own = residual_of(sums, whole->ratios);
    pool_depths(&own);
    whole->ratios->variance = quotient(own.error_squares, square_norm(own.light));
}

static const nodes *nodes_for(ty_arena *scratch, const ty_ratio_field *field, const scale *spacing,
                              const nodes *coarser)
{
    size_t count = (size_t)spacing->width * (size_t)spacing->height;
    nodes n = {spacing->width,
               spacing->height,
               TY_NEW_ARRAY(scratch, residual, count),
               TY_NEW_ARRAY(scratch, ty_vec8, count),
               TY_NEW_ARRAY(scratch, ty_vec8, count),
               TY_NEW_ARRAY(scratch, ty_float8, count),
               TY_NEW_ARRAY(scratch, variances, count),
               TY_NEW_ARRAY(scratch, ty_ratio, count),
               field->roughness * field->roughness,
               field->noise_weight,
               coarser};
    return TY_CLONE(scratch, &n);
}

static void leave_unresolved(const scale *cells, float signal)
{
    for (int i = 0; i < cells->width * cells->height; i++)
        cells->ratios[i].variance += signal;
}

static void fit(const ty_ratio_field *field, bool is_rough, ty_arena *scratch)
{
    scale scales[MOST_SCALES] = {{field->width, field->height, field->rows, field->ratios}};

    scale *own = scales;
    for (; own->width * own->height > 1; own++)
        own[1] = coarser_scale(scratch, own);
    fit_mean(own, field->prior);
    const nodes *n = NULL;
    int quiet = 0;
    float least_signal = field->roughness * field->roughness;
    for (; own > scales; own--) {
        scale *cells = own - 1;
        for (int y = 0; y < cells->height; y++)
            for (int x = 0; x < cells->width; x++)
                cells->ratios[y * cells->width + x] =
                    prolonged(own->ratios, own->width, parents_of(x, cells->width, own->width),
                              parents_of(y, cells->height, own->height));
        if (!(is_rough && cells <= scales + 1) &&
            (quiet < 2 || own->width * own->height <= few_nodes))
            quiet = correct(cells, n = nodes_for(scratch, field, own, n)) ? 0 : quiet + 1;
        else
            leave_unresolved(cells, least_signal);
    }
    if (quiet == 0 && !is_rough)
        correct(scales, nodes_for(scratch, field, scales, n));
    else
        leave_unresolved(scales, least_signal);
}

static ty_ratio_misfit misfit_of(const ty_ratio_field *field, int x, int y)
{
    if (!field->rows[y])
        return (ty_ratio_misfit){0};
    const ty_ratio *ratio = &field->ratios[y * field->width + x];
    residual own = residual_of(&field->rows[y][x], ratio);
    ty_float8 light = (own.light[0] + own.light[1] + own.light[2]) / 3;
    ty_float8 sums = ty_float8_sums(light, own.error_squares / 3,
                                    light * ty_float8_sqrt(ratio->variance), ty_float8_all(0));
    return (ty_ratio_misfit){sums[0], sums[1], sums[2]};
}

static parents neighbours_of(double place, int count)
{
    place = ty_clamp(place - 0.5, 0, count - 1);
    int first = (int)place;
    float part = (float)(place - first);
    return (parents){{first, part > 0 ? first + 1 : first}, {1 - part, part}};
}

static void interpolate(const ty_ratio_field *field, double x, double y, ty_depth_profile *ratios)
{
    ty_float8 prior = ty_float8_all(field->prior);
    *ratios = field->ratios ? prolonged(field->ratios, field->width, neighbours_of(x, field->width),
                                        neighbours_of(y, field->height))
                                  .value
                            : (ty_depth_profile){{prior, prior, prior}};
}

const ty_ratio_kernels TY_KERNEL(ty_ratio_kernels) = {fit, misfit_of, interpolate};

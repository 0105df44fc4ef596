#include "optics/phase_sum.h"

#include <string.h>

#include "optics/fourier.h"
#include "optics/phase_table.h"

/* Up to this size the series is summed at each of the nodes below. Larger spheres have more fringes
 * than the table has steps, and one Fourier transform gives them all. */
#define MOST_SUMMED_X 700.0

enum {
    ENTRIES = TY_PHASE_ENTRIES,

    /* The nodes of a quadrature over the forward half; the backward half mirrors them. Steps near
     * the axis, where corona and glory lie, have Gauss's four, and the rest their middle. */
    AXIAL_STEPS = 32,
    GAUSS_NODES = 4,
    AXIAL_NODES = AXIAL_STEPS * GAUSS_NODES,
    NODES = AXIAL_NODES + TY_PHASE_STEPS / 2 - AXIAL_STEPS,

    ORDERS_AT_ONCE = 4,

    LEAST_TRANSFORM = 8 * TY_PHASE_STEPS,
    MOST_TRANSFORM = 16 * TY_PHASE_STEPS,
};

typedef struct node {
    double position; /* In steps of the table. */
    double mu;
    double share; /* Of the whole sphere of directions. */
} node;

/* (pi + tau) and (pi - tau), over n (n + 1): a row for each order from 1, at the first nodes. */
typedef struct basis {
    int nodes;
    float *plus, *minus;
} basis;

typedef enum side { AHEAD, BEHIND } side;

struct ty_phase_sum {
    node nodes[NODES];
    basis whole;

    /* For large spheres. */
    basis axial;
    const double complex *roots;
    double *positions; /* Of evenly spaced angles, from 0 to pi in MOST_TRANSFORM / 2 steps. */
};

/* Inverts ty_phase_place(), which is (1 + sin(angle / 2) - cos(angle / 2)) / 2. */
static node node_at(double position, double width)
{
    double d = 2 * position / TY_PHASE_STEPS - 1, root = sqrt(2 - d * d);
    return (node){position, -d * root, 2 * (1 - d * d) / root * width / TY_PHASE_STEPS};
}

static void place_nodes(node *nodes)
{
    static const double gauss[GAUSS_NODES][2] = {{0.069431844203, 0.173927422569},
                                                 {0.330009478208, 0.326072577431},
                                                 {0.669990521792, 0.326072577431},
                                                 {0.930568155797, 0.173927422569}};
    for (int step = 0; step < AXIAL_STEPS; step++)
        for (int i = 0; i < GAUSS_NODES; i++)
            *nodes++ = node_at(step + gauss[i][0], gauss[i][1]);
    for (int step = AXIAL_STEPS; step < TY_PHASE_STEPS / 2; step++)
        *nodes++ = node_at(step + 0.5, 1);
}

static basis basis_of(ty_arena *arena, const node *nodes, int count, double most_x)
{
    int terms = ty_mie_terms(most_x);
    size_t size = (size_t)(terms + ORDERS_AT_ONCE) * (size_t)count;
    basis b = {count, TY_NEW_ARRAY(arena, float, size), TY_NEW_ARRAY(arena, float, size)};
    ty_mie_angular functions[NODES];
    for (int i = 0; i < count; i++)
        functions[i] = ty_mie_angular_begin(nodes[i].mu);
    for (int n = 1, at = 0; n <= terms; n++)
        for (ty_mie_angular *f = functions; f < functions + count; f++, at++) {
            ty_mie_angular_step(f);
            b.plus[at] = (float)((f->pi + f->tau) / (n * (n + 1)));
            b.minus[at] = (float)((f->pi - f->tau) / (n * (n + 1)));
        }
    return b;
}

static void prepare_transforms(ty_arena *arena, ty_phase_sum *sum)
{
    sum->roots = ty_fourier_roots(arena, MOST_TRANSFORM);
    sum->positions = TY_NEW_ARRAY(arena, double, MOST_TRANSFORM / 2 + 1);
    for (int i = 0; i <= MOST_TRANSFORM / 2; i++) {
        double half_angle = M_PI * i / MOST_TRANSFORM;
        sum->positions[i] = (1 + sin(half_angle) - cos(half_angle)) / 2 * TY_PHASE_STEPS;
    }
}

const ty_phase_sum *ty_phase_sum_begin(ty_arena *arena, double most_x)
{
    ty_phase_sum *sum = TY_NEW(arena, ty_phase_sum);
    place_nodes(sum->nodes);
    sum->whole = basis_of(arena, sum->nodes, NODES, fmin(most_x, MOST_SUMMED_X));
    if (most_x > MOST_SUMMED_X) {
        sum->axial = basis_of(arena, sum->nodes, AXIAL_NODES, fmin(most_x, TY_PHASE_SUM_MOST_X));
        prepare_transforms(arena, sum);
    }
    return sum;
}

/* Adds some rows of a basis, each times a complex number, to the two parts of an amplitude. The
 * count is a multiple of 4. */
static void accumulate(float amplitude[restrict 2][NODES], const float *restrict rows, int stride,
                       int count, const float complex factors[restrict ORDERS_AT_ONCE])
{
    typedef float quartet __attribute__((vector_size(16), aligned(4), may_alias));
    for (int i = 0; i < count; i += 4) {
        quartet real = *(quartet *)&amplitude[0][i], imaginary = *(quartet *)&amplitude[1][i];
#pragma GCC unroll 4
        for (int k = 0; k < ORDERS_AT_ONCE; k++) {
            quartet values = *(const quartet *)&rows[k * stride + i];
            real += crealf(factors[k]) * values;
            imaginary += cimagf(factors[k]) * values;
        }
        *(quartet *)&amplitude[0][i] = real, *(quartet *)&amplitude[1][i] = imaginary;
    }
}

/* Sums S1 + S2 and S1 - S2 at `count` nodes. At the mirrored angle the two basis functions change
 * places, and those of even order their sign. */
static void spread_by_sums(const node *nodes, int count, const basis *b, side where,
                           const ty_mie_series *series, double entries[ENTRIES])
{
    /* The scale keeps the faintest spheres within the range of floats. */
    double scale = fmax(1, 1 / (cabs(series->a[1]) + cabs(series->b[1]) + 1e-30));
    const float *plus = where == AHEAD ? b->plus : b->minus;
    const float *minus = where == AHEAD ? b->minus : b->plus;
    float sum[2][NODES] = {0}, difference[2][NODES] = {0};
    for (int first = 1; first <= series->terms; first += ORDERS_AT_ONCE) {
        float complex sums[ORDERS_AT_ONCE] = {0}, differences[ORDERS_AT_ONCE] = {0};
        for (int n = first; n < first + ORDERS_AT_ONCE && n <= series->terms; n++) {
            double weight = (2 * n + 1) * (where == BEHIND && n % 2 == 0 ? -scale : scale);
            sums[n - first] = (float complex)((series->a[n] + series->b[n]) * weight);
            differences[n - first] = (float complex)((series->a[n] - series->b[n]) * weight);
        }
        accumulate(sum, plus + (first - 1) * b->nodes, b->nodes, count, sums);
        accumulate(difference, minus + (first - 1) * b->nodes, b->nodes, count, differences);
    }

    for (int i = 0; i < count; i++) {
        double intensity = 0;
        for (int part = 0; part < 2; part++)
            intensity += (double)sum[part][i] * sum[part][i] +
                         (double)difference[part][i] * difference[part][i];
        ty_phase_deposit(entries,
                         where == AHEAD ? nodes[i].position : TY_PHASE_STEPS - nodes[i].position,
                         intensity * nodes[i].share / (scale * scale));
    }
}

static int transform_size(double x)
{
    return ty_mie_terms(x) + 2 * TY_PHASE_STEPS <= LEAST_TRANSFORM ? LEAST_TRANSFORM
                                                                   : MOST_TRANSFORM;
}

/* Away from the axis, pi_n is small beside tau_n, which tends to a cosine of (n + 1/2) angle over
 * the root of the sine. The power in a cone of directions is then the power spectrum of
 * sqrt(n + 1/2) times the coefficients, at the angle and at its negative. What this leaves out are
 * fringes of about a step or less. */
static void spread_by_transform(const ty_phase_sum *sum, ty_arena *scratch,
                                const double complex *coefficients, const ty_mie_series *series,
                                double entries[ENTRIES])
{
    int count = transform_size(series->x), stride = MOST_TRANSFORM / count;
    double complex *waves = TY_NEW_ARRAY(scratch, double complex, (size_t)count);
    for (int n = 1; n <= series->terms; n++)
        waves[n] = coefficients[n] * sqrt(n + 0.5);
    ty_fourier_transform(waves, count, sum->roots);
    for (int k = 0; k < count; k++)
        ty_phase_deposit(entries, sum->positions[(k <= count / 2 ? k : count - k) * stride],
                         ty_complex_square(waves[k]) * 4 / count);
}

/* Straight behind lies a Fresnel zone, some 1 / sqrt(x) wide, in which the transform fails. */
static int summed_steps(double x)
{
    return (int)fmin(AXIAL_STEPS, AXIAL_STEPS * sqrt(MOST_SUMMED_X / x) + 2);
}

static void spread_large(const ty_phase_sum *sum, ty_arena *scratch, const ty_mie_series *series,
                         double entries[ENTRIES])
{
    int steps = summed_steps(series->x);
    double behind[ENTRIES] = {0};
    spread_by_transform(sum, scratch, series->a, series, entries);
    spread_by_transform(sum, scratch, series->b, series, entries);
    spread_by_sums(sum->nodes, steps * GAUSS_NODES, &sum->axial, BEHIND, series, behind);
    for (int i = ENTRIES - steps; i < ENTRIES; i++)
        entries[i] = behind[i];
}

static double total_of(const double entries[ENTRIES])
{
    double total = 0;
    for (int i = 0; i < ENTRIES; i++)
        total += entries[i];
    return total;
}

void ty_phase_sum_add(const ty_phase_sum *sum, ty_arena *scratch, const ty_mie_series *series,
                      const double power[3], ty_phase_power *tally)
{
    double entries[ENTRIES] = {0};
    if (series->x <= MOST_SUMMED_X) {
        spread_by_sums(sum->nodes, NODES, &sum->whole, AHEAD, series, entries);
        spread_by_sums(sum->nodes, NODES, &sum->whole, BEHIND, series, entries);
    } else {
        spread_large(sum, scratch, series, entries);
    }
    double total = total_of(entries);
    for (int c = 0; c < 3 && total > 0; c++) {
        double scale = power[c] / total;
        TY_VECTORISE
        for (int i = 0; i < ENTRIES; i++)
            tally->entries[c][i] += scale * entries[i];
    }
}

double ty_phase_sum_cost(double x)
{
    return x <= MOST_SUMMED_X ? 12000 + 700.0 * ty_mie_terms(x)
                              : 50.0 * transform_size(x) + 3 * summed_steps(x) * x;
}

void ty_phase_sum_finish(const ty_phase_sum *sum, const ty_phase_power *tally,
                         ty_phase_table *table)
{
    double shares[ENTRIES] = {0};
    for (int i = 0; i < NODES; i++) {
        ty_phase_deposit(shares, sum->nodes[i].position, sum->nodes[i].share);
        ty_phase_deposit(shares, TY_PHASE_STEPS - sum->nodes[i].position, sum->nodes[i].share);
    }
    ty_phase_table_of_power(tally, shares, table);
}

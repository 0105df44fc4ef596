/* A sphere's efficiencies depend on its radius and the wavelength only through their ratio x and
 * the index. So the spectrum is cut into bands of one index each, and each band's range of x into
 * cells. One sphere is solved for each cell, and stands for every pair of radius and wavelength in
 * it; their share of the light has a closed form. */
#include "optics/particles.h"

#include "base/pool.h"
#include "optics/phase_sum.h"
#include "optics/spectrum.h"

/* The nanoseconds of work to aim for. Resonances make every sphere's fringes differ, and it takes
 * many to smooth them out. */
#define BUDGET 3e8

/* The work is cut into as many parts as there may be bands, whatever the number of threads. */
enum { PARTS = 20, DISPERSIVE_BANDS = PARTS, LEAST_SPHERES = 400, MOST_SPHERES = 4000 };

const ty_refractive_index ty_water = {TY_WATER};

const char *ty_radius_fault(double radius)
{
    return radius >= 1e-9 && radius <= 1e-2 ? NULL : "the radius must be from 1e-9 to 0.01 metres";
}

const char *ty_spread_fault(double spread)
{
    return spread >= 0 && spread <= 1 ? NULL : "the spread must be from 0 to 1";
}

const char *ty_index_fault(double n, double k)
{
    if (!(n >= 0.01 && n <= 10 && k >= 0 && k <= 10))
        return "the ior must have n from 0.01 to 10 and k from 0 to 10";
    return hypot(n - 1, k) >= 1e-6 ? NULL : "the ior must differ from 1, which is that of the air";
}

bool ty_particles_equal(const ty_particles *a, const ty_particles *b)
{
    const ty_refractive_index *s = &a->index, *t = &b->index;
    return a->radius == b->radius && a->spread == b->spread && s->n == t->n && s->k == t->k &&
           s->dispersion == t->dispersion && s->k_slope == t->k_slope && s->k_curve == t->k_curve;
}

/* Sums over some of the spheres. */
typedef struct tally {
    double extinction[3], scattering[3], moment[3]; /* Efficiencies; the last is times g. */
    ty_phase_power power;
} tally;

typedef struct solver {
    const ty_particles *particles;
    ty_spectral_weight weights[TY_WAVELENGTHS];
    double log_x[TY_WAVELENGTHS]; /* Of the radius that halves the particles' area. */
    int bands, cells;             /* The cells are those of each band. */
    const ty_phase_sum *phase;
    ty_pool *pool;
    tally *tallies; /* By part. */
} solver;

/* The wavelengths from `first` up to `end`. Its cells are even steps of a logistic distribution of
 * ln x, which is dense where the light is and still reaches far into the tails. */
typedef struct band {
    int first, end;
    double complex m;
    double centre, scale;
} band;

static double complex index_at(const ty_refractive_index *index, double nanometres)
{
    double s = 550 / nanometres, log_s = log(s);
    return index->n + index->dispersion * (s * s - 1) +
           I * index->k * exp((index->k_slope + index->k_curve * log_s) * log_s);
}

static band band_of(const solver *s, int number, int count)
{
    int first = TY_WAVELENGTHS * number / count, end = TY_WAVELENGTHS * (number + 1) / count;
    double high = s->log_x[first], low = s->log_x[end - 1];
    return (band){first, end,
                  index_at(&s->particles->index, TY_SHORTEST_NM + (first + end - 1) / 2.0),
                  (low + high) / 2, hypot(0.85 * s->particles->spread, (high - low) / 6)};
}

/* `part` runs from 0 to 1 over the band's cells. */
static double log_x_at(const band *b, double part)
{
    return b->centre + b->scale * log(part / (1 - part));
}

/* Stores the light of a band that meets spheres with ln x below a bound. */
static void light_below(const solver *s, const band *b, double log_x, double light[3])
{
    light[0] = light[1] = light[2] = 0;
    for (int i = b->first; i < b->end; i++) {
        double part = erfc((s->log_x[i] - log_x) / (M_SQRT2 * s->particles->spread)) / 2;
        for (int c = 0; c < 3; c++)
            light[c] += part * s->weights[i].rgb[c];
    }
}

/* Beyond the largest size only absorption still changes by what a table can show. A smaller sphere
 * stands in, darkened to absorb as much; its size varies, so that fringes still average out. */
static ty_mie_series solve_bounded(ty_arena *scratch, double x, double complex m)
{
    const double opaque_k = 20 / TY_PHASE_SUM_MOST_X;
    if (x <= TY_PHASE_SUM_MOST_X)
        return ty_mie_solve(scratch, fmax(x, TY_MIE_LEAST_X), m);
    double smaller = TY_PHASE_SUM_MOST_X - fmod(x, TY_PHASE_SUM_MOST_X / 8), k = cimag(m);
    return ty_mie_solve(scratch, smaller, creal(m) + I * fmax(k, fmin(k * x / smaller, opaque_k)));
}

static void add_sphere(const solver *s, ty_arena *scratch, double x, double complex m,
                       const double light[3], tally *sums)
{
    ty_check_cancel(scratch->errors);
    ty_arena_mark mark = scratch->top;
    ty_mie_series series = solve_bounded(scratch, x, m);
    ty_mie_efficiencies q = ty_mie_efficiencies_of(&series);
    double scattered[3];
    for (int c = 0; c < 3; c++) {
        scattered[c] = light[c] * q.scattering;
        sums->extinction[c] += light[c] * q.extinction;
        sums->scattering[c] += scattered[c];
        sums->moment[c] += scattered[c] * q.g;
    }
    ty_phase_sum_add(s->phase, scratch, &series, scattered, &sums->power);
    ty_arena_rewind(scratch, mark);
}

/* A part is a band, or some of the cells of the only one. */
static void add_cells(void *context, size_t part, ty_worker *worker)
{
    const solver *s = context;
    int pieces = PARTS / s->bands, piece = (int)part % pieces, first = s->cells * piece / pieces;
    band b = band_of(s, (int)part / pieces, s->bands);
    double before[3];
    light_below(s, &b, log_x_at(&b, (double)first / s->cells), before);
    for (int cell = first; cell < s->cells * (piece + 1) / pieces; cell++) {
        double after[3], light[3];
        light_below(s, &b, log_x_at(&b, (cell + 1.0) / s->cells), after);
        for (int c = 0; c < 3; c++) {
            light[c] = after[c] - before[c];
            before[c] = after[c];
        }
        if (light[0] != 0 || light[1] != 0 || light[2] != 0)
            add_sphere(s, &worker->scratch, exp(log_x_at(&b, (cell + 0.5) / s->cells)), b.m, light,
                       &s->tallies[part]);
    }
}

/* For spheres of one size. */
static void add_wavelengths(void *context, size_t part, ty_worker *worker)
{
    const solver *s = context;
    for (int i = (int)part; i < TY_WAVELENGTHS; i += PARTS)
        add_sphere(s, &worker->scratch, exp(s->log_x[i]),
                   index_at(&s->particles->index, TY_SHORTEST_NM + i), s->weights[i].rgb,
                   &s->tallies[part]);
}

/* As many spheres as the budget allows. */
static int count_spheres(const solver *s)
{
    enum { PROBES = 32 };
    band whole = band_of(s, 0, 1);
    double cost = 0;
    for (int i = 0; i < PROBES; i++) {
        double x = fmin(exp(log_x_at(&whole, (i + 0.5) / PROBES)), TY_PHASE_SUM_MOST_X);
        cost += (ty_phase_sum_cost(x) + (25 + 12 * cabs(whole.m)) * x) / PROBES;
    }
    return (int)fmin(fmax(BUDGET / cost, LEAST_SPHERES), MOST_SPHERES);
}

/* Returns the largest size parameter. */
static double lay_out_cells(solver *s)
{
    const ty_refractive_index *index = &s->particles->index;
    bool constant = !index->dispersion && !index->k_slope && !index->k_curve;
    s->bands = constant ? 1 : DISPERSIVE_BANDS;
    s->cells = count_spheres(s) / s->bands;
    band bluest = band_of(s, 0, s->bands);
    return exp(log_x_at(&bluest, 1 - 0.25 / s->cells));
}

static void add_tally(tally *sums, const tally *more)
{
    for (int c = 0; c < 3; c++) {
        sums->extinction[c] += more->extinction[c];
        sums->scattering[c] += more->scattering[c];
        sums->moment[c] += more->moment[c];
        for (int i = 0; i < TY_PHASE_ENTRIES; i++)
            sums->power.entries[c][i] += more->power.entries[c][i];
    }
}

/* Leaves the sums of all parts in the first. */
static void add_parts(void *context)
{
    solver *s = context;
    ty_pool_run(s->pool, PARTS, s->cells > 0 ? add_cells : add_wavelengths, s);
    for (int part = 1; part < PARTS; part++)
        add_tally(s->tallies, &s->tallies[part]);
}

void ty_particles_solve(ty_arena *scratch, size_t threads, const ty_particles *particles,
                        ty_particle_optics *optics)
{
    ty_arena_mark mark = scratch->top;
    solver s = {particles, .tallies = TY_NEW_ARRAY(scratch, tally, PARTS)};
    double radius = particles->radius, variance = particles->spread * particles->spread;
    ty_spectrum_weights(s.weights);
    for (int i = 0; i < TY_WAVELENGTHS; i++)
        s.log_x[i] = log(2e9 * M_PI * radius / (TY_SHORTEST_NM + i)) + 2 * variance;
    s.phase = ty_phase_sum_begin(scratch, variance > 0 ? lay_out_cells(&s) : exp(s.log_x[0]));
    s.pool = ty_pool_create(scratch, threads);
    ty_pool_use(s.pool, add_parts, &s);

    const tally *sums = s.tallies;
    double mean_area = M_PI * radius * radius * exp(2 * variance);
    for (int c = 0; c < 3; c++) {
        optics->scattering[c] = mean_area * fmax(sums->scattering[c], 0);
        optics->extinction[c] = fmax(mean_area * sums->extinction[c], optics->scattering[c]);
    }
    optics->g = ty_luminance(sums->moment) / ty_luminance(sums->scattering);
    ty_phase_sum_finish(s.phase, &sums->power, &optics->phase);
    ty_arena_rewind(scratch, mark);
}

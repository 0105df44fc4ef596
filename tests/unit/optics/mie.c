/* Lorenz-Mie theory, against published tables and against plain sums. */
#include "../unit.h"

#include "optics/phase_sum.h"
#include "optics/presets.h"
#include "optics/spectrum.h"

/* Wiscombe's MIEV0 test cases; the sphere of Bohren and Huffman's appendix A; and its absorbing
 * variant from the tests of miepython. */
static const struct {
    double x, n, k;
    ty_mie_efficiencies q;
} spheres[] = {
    {0.099, 0.75, 0, {7.417859e-06, 7.417859e-06, 0.0014482332}},
    {0.101, 0.75, 0, {8.033542e-06, 8.033542e-06, 0.0015074297}},
    {1000, 0.75, 0, {1.997908, 1.997908, 0.84494431}},
    {1, 1.33, 1e-05, {0.09395198, 0.0939233, 0.18451737}},
    {100, 1.33, 1e-05, {2.101321, 2.096594, 0.86895889}},
    {0.055, 1.5, 1, {0.101491, 1.131687e-05, 0.000491173}},
    {1, 1.5, 1, {2.336321, 0.6634538, 0.19213636}},
    {100, 1.5, 1, {2.097502, 1.283697, 0.85025205}},
    {10000, 1.5, 1, {2.004368, 1.236574, 0.84631005}},
    {1, 10, 10, {2.532993, 2.049405, -0.11066436}},
    {10000, 10, 10, {2.005914, 1.795393, 0.54819407}},
    {5.2128197, 1.55, 0, {3.10543, 3.10543, 0.63314}},
    {5.2128197, 1.55, 0.1, {2.8616519, 1.6642491, 0.80128973}},
};

/* |S1|^2 and |S2|^2 every 30 degrees, from the amplitudes of the MIEV0 cases. */
static const struct {
    double x, n, k, intensities[7][2];
} patterns[] = {
    {1,
     1.5,
     1,
     {{0.3774458, 0.3774458},
      {0.3550625, 0.2713636},
      {0.299674, 0.08460864},
      {0.2361905, 0.005135013},
      {0.1847063, 0.04570008},
      {0.1534755, 0.1141333},
      {0.1432506, 0.1432506}}},
    {100,
     1.5,
     1,
     {{2.758305e+07, 2.758305e+07},
      {1999.898, 417.3927},
      {1072.895, 139.5766},
      {735.7963, 213.2096},
      {551.2685, 325.5132},
      {458.9838, 403.8959},
      {431.0535, 431.0535}}},
    {1,
     10,
     10,
     {{0.5756693, 0.5756693},
      {0.5910741, 0.3978852},
      {0.642935, 0.1242989},
      {0.7200355, 0.1242409},
      {0.7855335, 0.3988465},
      {0.8188088, 0.7024356},
      {0.8272491, 0.8272491}}},
};

/* The particle table of the author of the Meep engine, who asks for attribution. */
static const struct {
    const char *name;
    double scattering[3], extinction[3], g;
} published[] = {
    {"CONTINENTAL_HAZE_SMALL",
     {1.0372e-16, 2.1698e-16, 4.9835e-16},
     {1.0391e-16, 2.1718e-16, 4.9879e-16},
     0.0669},
    {"CONTINENTAL_HAZE_MEDIUM",
     {5.4566e-13, 6.8622e-13, 8.2870e-13},
     {5.4571e-13, 6.8627e-13, 8.2882e-13},
     0.7220},
    {"CONTINENTAL_HAZE_LARGE",
     {3.0366e-12, 2.1645e-12, 1.3935e-12},
     {3.0371e-12, 2.1649e-12, 1.3945e-12},
     0.6137},
    {"MARITIME_HAZE_SMALL",
     {5.5914e-17, 1.1568e-16, 2.6210e-16},
     {5.5916e-17, 1.1568e-16, 2.6210e-16},
     0.0627},
    {"MARITIME_HAZE_MEDIUM",
     {2.7133e-13, 4.0042e-13, 5.5420e-13},
     {2.7133e-13, 4.0042e-13, 5.5420e-13},
     0.7557},
    {"MARITIME_HAZE_LARGE",
     {3.0887e-12, 3.1506e-12, 2.6754e-12},
     {3.0887e-12, 3.1506e-12, 2.6754e-12},
     0.8201},
    {"FOG_DROPLET_SMALL",
     {6.6872e-12, 5.4309e-12, 7.5572e-12},
     {6.6872e-12, 5.4309e-12, 7.5572e-12},
     0.6629},
    {"FOG_DROPLET_MEDIUM",
     {1.7036e-10, 1.6665e-10, 1.6466e-10},
     {1.7037e-10, 1.6665e-10, 1.6466e-10},
     0.8526},
    {"CLOUD_DROPLET_LARGE",
     {6.5316e-10, 6.5618e-10, 6.5250e-10},
     {6.5316e-10, 6.5618e-10, 6.5250e-10},
     0.8608},
    {"SMOKE_PARTICLE_SMALL",
     {2.5095e-13, 3.2818e-13, 4.7184e-13},
     {2.5245e-13, 3.3073e-13, 4.7766e-13},
     0.6415},
    {"SMOKE_PARTICLE_MEDIUM",
     {2.2186e-12, 1.8611e-12, 1.2018e-12},
     {2.2347e-12, 1.8850e-12, 1.2530e-12},
     0.6809},
    {"SMOKE_PARTICLE_LARGE",
     {9.7154e-12, 6.5695e-12, 6.5951e-12},
     {9.9745e-12, 6.9384e-12, 7.2417e-12},
     0.7389},
    {"SOOT_PARTICLE_SMALL",
     {4.9471e-18, 1.1426e-17, 3.3950e-17},
     {4.9470e-16, 6.4148e-16, 9.4380e-16},
     0.0180},
    {"SOOT_AGGREGATE_MEDIUM",
     {1.6353e-14, 2.6526e-14, 3.7046e-14},
     {5.6515e-14, 7.3827e-14, 8.8339e-14},
     0.3167},
    {"SOOT_AGGREGATE_LARGE",
     {1.6064e-13, 1.6543e-13, 1.6710e-13},
     {3.6165e-13, 3.6212e-13, 3.5518e-13},
     0.6913},
    {"FINE_DUST_SMALL",
     {2.6570e-12, 3.6997e-12, 4.5472e-12},
     {2.8819e-12, 4.1008e-12, 5.1659e-12},
     0.6389},
    {"COARSE_DUST_MEDIUM",
     {3.5472e-11, 3.3430e-11, 3.2075e-11},
     {4.2442e-11, 4.3597e-11, 4.3350e-11},
     0.8408},
    {"COARSE_DUST_LARGE",
     {3.1816e-10, 2.9407e-10, 2.6643e-10},
     {3.7355e-10, 3.7144e-10, 3.6814e-10},
     0.8525},
    {"POLLEN_PARTICLE_MEDIUM",
     {6.3652e-10, 6.2648e-10, 5.8719e-10},
     {6.5919e-10, 6.5700e-10, 6.5127e-10},
     0.8108},
    {"POLLEN_PARTICLE_LARGE",
     {1.3961e-09, 1.3740e-09, 1.2750e-09},
     {1.4563e-09, 1.4596e-09, 1.4523e-09},
     0.8188},
};

#define assert_ratio(actual, expected, tolerance) assert_within((actual) / (expected), 1, tolerance)

static void efficiencies_are_the_published_ones(void **state)
{
    for (size_t i = 0; i < TY_COUNT(spheres); i++) {
        ty_mie_series series = ty_mie_solve(*state, spheres[i].x, spheres[i].n + I * spheres[i].k);
        ty_mie_efficiencies q = ty_mie_efficiencies_of(&series);
        assert_ratio(q.extinction, spheres[i].q.extinction, 1e-5);
        assert_ratio(q.scattering, spheres[i].q.scattering, 1e-5);
        assert_within(q.g, spheres[i].q.g, 1e-5);
    }
}

static void intensities_are_the_published_ones(void **state)
{
    for (size_t i = 0; i < TY_COUNT(patterns); i++) {
        ty_mie_series series =
            ty_mie_solve(*state, patterns[i].x, patterns[i].n + I * patterns[i].k);
        for (int angle = 0; angle < 7; angle++) {
            double intensities[2];
            ty_mie_intensities(&series, cos(angle * M_PI / 6), intensities);
            for (int s = 0; s < 2; s++)
                assert_ratio(intensities[s], patterns[i].intensities[angle][s], 1e-5);
        }
    }
}

static double phase_at(const ty_phase_table *table, int channel, double mu)
{
    ty_float8 values[3];
    ty_phase_at(&(ty_phase){.kind = TY_PHASE_TABULATED, .table = table}, ty_float8_all((float)mu),
                values);
    return values[channel][0];
}

static double phase_at_degrees(const ty_phase_table *table, int channel, double degrees)
{
    return phase_at(table, channel, cos(degrees * M_PI / 180));
}

/* The part of the light that goes between two angles, as the renderer reads the table. Near the
 * axis the samples are the cosines that a float can hold. */
static double light_between(const ty_phase_table *table, int channel, double from, double to)
{
    double light = 0, mu = (float)cos(from * M_PI / 180), value = phase_at(table, channel, mu);
    int steps = (int)fmax(1000, (to - from) * 50);
    for (int i = 1; i <= steps; i++) {
        double next_mu = (float)cos((from + (to - from) * i / steps) * M_PI / 180);
        double next_value = phase_at(table, channel, next_mu);
        double sine = sqrt(1 - mu * mu), next_sine = sqrt(1 - next_mu * next_mu);
        double centroid = (sine + 2 * next_sine + 1e-30) / (3 * (sine + next_sine) + 1e-30);
        light += (value + (next_value - value) * centroid) * (mu - next_mu) / 2;
        mu = next_mu;
        value = next_value;
    }
    return light;
}

static void assert_is_phase_function(const ty_phase_table *table)
{
    for (int c = 0; c < 3; c++) {
        assert_within(light_between(table, c, 0, 1) + light_between(table, c, 1, 180), 1, 1e-4);
        for (int i = 0; i <= TY_PHASE_STEPS; i++)
            assert_true(table->values[c][i] >= 0);
    }
}

static void presets_are_the_published_ones(void **state)
{
    (void)state;
    for (size_t i = 0; i < TY_COUNT(published); i++) {
        const ty_particle_optics *optics =
            ty_preset_optics_of(&ty_preset_find(published[i].name)->particles);
        for (int c = 0; c < 3; c++) {
            assert_ratio(optics->scattering[c], published[i].scattering[c], 0.015);
            assert_ratio(optics->extinction[c], published[i].extinction[c], 0.015);
        }
        assert_within(optics->g, published[i].g, 0.008);
        assert_is_phase_function(&optics->phase);
    }
}

/* The sums in floats, and the Fourier transform, against the series at single angles. Fringes
 * that are finer than a step are blurred across the edges. */
static void tables_hold_the_light_of_the_series(void **state)
{
    static const double edges[] = {0, 3, 10, 40, 80, 120, 134, 138, 142, 170, 177, 180};
    static const double sizes[] = {0.01, 5, 100, 690, 710};
    for (size_t s = 0; s < TY_COUNT(sizes); s++) {
        double x = sizes[s];
        ty_mie_series series = ty_mie_solve(*state, x, 1.33 + 1e-5 * I);
        const ty_phase_sum *sum = ty_phase_sum_begin(*state, x);
        ty_phase_power power = {0};
        ty_phase_table table;
        ty_phase_sum_add(sum, *state, &series, (double[]){1, 2, 3}, &power);
        ty_phase_sum_finish(sum, &power, &table);
        double total = 2 * x * x * ty_mie_efficiencies_of(&series).scattering;
        for (size_t e = 0; e + 1 < TY_COUNT(edges); e++) {
            int steps = (int)((edges[e + 1] - edges[e]) * (e == 0 ? 100 : 20));
            double step = (edges[e + 1] - edges[e]) * M_PI / 180 / steps, light = 0;
            for (int i = 0; i < steps; i++) {
                double angle = edges[e] * M_PI / 180 + (i + 0.5) * step, intensities[2];
                ty_mie_intensities(&series, cos(angle), intensities);
                light += 2 * (intensities[0] + intensities[1]) * sin(angle) * step / total;
            }
            assert_ratio(light_between(&table, 1, edges[e], edges[e + 1]), light,
                         x < 10 ? 0.001 : 0.02);
        }
    }
}

/* Bands and cells against a plain sum over radii and wavelengths. */
static void a_spread_is_the_sum_of_its_sizes(void **state)
{
    static const ty_particles cases[] = {{2e-8, 0.6, {.n = 1.5}},
                                         {3e-7, 0.3, {.n = 1.55, .dispersion = 0.1, .k = 0.05}}};
    ty_arena *arena = *state;
    ty_spectral_weight weights[TY_WAVELENGTHS];
    ty_spectrum_weights(weights);
    for (const ty_particles *p = cases; p < cases + TY_COUNT(cases); p++) {
        double extinction[3] = {0}, scattering[3] = {0}, side[3] = {0};
        for (int i = 0; i < TY_WAVELENGTHS; i++)
            for (int step = -25; step <= 40; step++) {
                double z = step / 5.0, nm = TY_SHORTEST_NM + i, intensities[2];
                double radius = p->radius * exp(p->spread * z), x = 2e9 * M_PI * radius / nm;
                double area = M_PI * radius * radius * exp(-z * z / 2) / sqrt(2 * M_PI) / 5;
                double n = p->index.n + p->index.dispersion * (550 * 550 / (nm * nm) - 1);
                ty_arena_mark mark = arena->top;
                ty_mie_series series = ty_mie_solve(arena, x, n + I * p->index.k);
                ty_mie_efficiencies q = ty_mie_efficiencies_of(&series);
                ty_mie_intensities(&series, 0.5, intensities);
                ty_arena_rewind(arena, mark);
                for (int c = 0; c < 3; c++) {
                    double weight = weights[i].rgb[c] * area;
                    extinction[c] += weight * q.extinction;
                    scattering[c] += weight * q.scattering;
                    side[c] += weight * 2 * (intensities[0] + intensities[1]) / (x * x);
                }
            }
        ty_particle_optics optics;
        ty_particles_solve(arena, 0, p, &optics);
        for (int c = 0; c < 3; c++) {
            assert_ratio(optics.extinction[c], extinction[c], 0.003);
            assert_ratio(optics.scattering[c], scattering[c], 0.003);
            assert_ratio(phase_at(&optics.phase, c, 0.5), side[c] / scattering[c], 0.003);
        }
    }
}

static double brightest_angle(const ty_phase_table *table, int channel, double from, double to)
{
    double best = from;
    for (int i = 0; i <= 1000; i++) {
        double angle = from + (to - from) * i / 1000;
        if (phase_at_degrees(table, channel, angle) > phase_at_degrees(table, channel, best))
            best = angle;
    }
    return best;
}

static void droplets_make_a_fogbow_a_glory_and_a_corona(void **state)
{
    ty_particle_optics optics;
    ty_particles_solve(*state, 0, &(ty_particles){1e-5, 0.05, ty_water}, &optics);
    const ty_phase_table *table = &optics.phase;
    assert_is_phase_function(table);
    assert_within(brightest_angle(table, 1, 110, 170), 142, 1.5);
    assert_true(phase_at_degrees(table, 1, 142) > 5 * phase_at_degrees(table, 1, 115));

    /* Red rings lie outside blue ones. The corona's first is at x sin(angle) = 5.14. */
    assert_true(brightest_angle(table, 0, 176, 178.6) <
                brightest_angle(table, 2, 176, 178.6) - 0.3);
    assert_within(brightest_angle(table, 0, 2.4, 4), asin(5.14 * 0.61 / (20 * M_PI)) * 180 / M_PI,
                  0.25);
}

/* Their diffraction peak is far narrower than a step, and holds half of the light. */
static void raindrops_keep_their_energy_and_make_a_rainbow(void **state)
{
    ty_particle_optics optics;
    ty_particles_solve(*state, 0, &(ty_particles){1e-3, 0.3, ty_water}, &optics);
    assert_is_phase_function(&optics.phase);
    assert_ratio(optics.extinction[1], 2 * M_PI * 1e-6 * exp(2 * 0.3 * 0.3), 0.005);
    assert_within(light_between(&optics.phase, 1, 0, 0.5), 0.5, 0.01);

    /* Descartes' ray is turned by 137.9 degrees at n = 1.333, and by 138.8 at 1.339. */
    assert_within(brightest_angle(&optics.phase, 0, 132, 145), 138.0, 0.25);
    assert_within(brightest_angle(&optics.phase, 2, 132, 145), 139.0, 0.25);
}

static void the_corners_of_the_limits_are_solved(void **state)
{
    static const ty_particles corners[] = {{1e-9, 0, {.n = 1.00001}},
                                           {1e-9, 1, {.n = 0.01, .k = 1.41}},
                                           {1e-7, 1e-9, {.n = 10, .k = 10}}};
    for (size_t i = 0; i < TY_COUNT(corners); i++) {
        ty_particle_optics optics;
        ty_particles_solve(*state, 0, &corners[i], &optics);
        assert_is_phase_function(&optics.phase);
        assert_true(fabs(optics.g) < 1 && optics.scattering[1] > 0);
        assert_true(optics.scattering[1] <= optics.extinction[1] && isfinite(optics.extinction[1]));
    }
}

static void any_number_of_threads_gives_the_same_bits(void **state)
{
    static ty_particle_optics alone, shared;
    const ty_particles droplets = {3e-6, 0.3, ty_water};
    ty_particles_solve(*state, 1, &droplets, &alone);
    ty_particles_solve(*state, 7, &droplets, &shared);
    assert_memory_equal(&alone, &shared, sizeof alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(efficiencies_are_the_published_ones),
        ARENA_TEST(intensities_are_the_published_ones),
        cmocka_unit_test(presets_are_the_published_ones),
        ARENA_TEST(tables_hold_the_light_of_the_series),
        ARENA_TEST(a_spread_is_the_sum_of_its_sizes),
        ARENA_TEST(droplets_make_a_fogbow_a_glory_and_a_corona),
        ARENA_TEST(raindrops_keep_their_energy_and_make_a_rainbow),
        ARENA_TEST(the_corners_of_the_limits_are_solved),
        ARENA_TEST(any_number_of_threads_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

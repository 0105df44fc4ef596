#include "optics/mie.h"

#include <math.h>

static double complex inverse(double complex z)
{
    return conj(z) * (1 / ty_complex_square(z));
}

int ty_mie_terms(double x)
{
    return (int)(x + 4.05 * cbrt(x) + 2);
}

/* Stores D_n(z) for n from 1 to `terms`. Only the downward recurrence is stable; it starts far
 * enough above |z| to forget its first value. */
static void log_derivatives(double complex z, int terms, double complex *values)
{
    double size = cabs(z);
    double complex d = 0, over_z = inverse(z);
    for (int n = (int)fmax(terms, size + 8 * cbrt(size)) + 16; n > 0; n--) {
        if (n <= terms)
            values[n] = d;
        d = n * over_z - inverse(d + n * over_z);
    }
}

/* Equation 4.88, from the Riccati-Bessel function xi of this order and the last. */
static double complex coefficient(double complex factor, double complex xi, double complex last_xi)
{
    return ty_complex_product(factor * creal(xi) - creal(last_xi),
                              inverse(ty_complex_product(factor, xi) - last_xi));
}

ty_mie_series ty_mie_solve(ty_arena *arena, double x, double complex m)
{
    ty_mie_series series = {.x = x, .terms = ty_mie_terms(x)};
    series.a = TY_NEW_ARRAY(arena, double complex, (size_t)series.terms + 1);
    series.b = TY_NEW_ARRAY(arena, double complex, (size_t)series.terms + 1);
    log_derivatives(m * x, series.terms, series.a);

    double complex over_m = inverse(m), last_xi = cos(x) + I * sin(x), xi = -I * last_xi;
    for (int n = 1; n <= series.terms; n++) {
        double complex d = series.a[n], next_xi = (2 * n - 1) / x * xi - last_xi;
        last_xi = xi;
        xi = next_xi;
        series.a[n] = coefficient(ty_complex_product(d, over_m) + n / x, xi, last_xi);
        series.b[n] = coefficient(ty_complex_product(d, m) + n / x, xi, last_xi);
    }
    return series;
}

static double dot(double complex a, double complex b)
{
    return creal(a) * creal(b) + cimag(a) * cimag(b);
}

ty_mie_efficiencies ty_mie_efficiencies_of(const ty_mie_series *series)
{
    const double complex *a = series->a, *b = series->b;
    double extinction = 0, scattering = 0, moment = 0;
    for (int i = 1; i <= series->terms; i++) {
        double n = i;
        extinction += (2 * n + 1) * creal(a[i] + b[i]);
        scattering += (2 * n + 1) * (ty_complex_square(a[i]) + ty_complex_square(b[i]));
        moment += (n - 1 / n) * (dot(a[i - 1], a[i]) + dot(b[i - 1], b[i])) +
                  (2 * n + 1) / (n * (n + 1)) * dot(a[i], b[i]);
    }
    double scale = 2 / (series->x * series->x);
    return (ty_mie_efficiencies){extinction * scale, scattering * scale,
                                 scattering > 0 ? 2 * moment / scattering : 0};
}

void ty_mie_intensities(const ty_mie_series *series, double mu, double intensities[2])
{
    double complex s1 = 0, s2 = 0;
    ty_mie_angular f = ty_mie_angular_begin(mu);
    for (int n = 1; n <= series->terms; n++) {
        double weight = (2.0 * n + 1) / (n * (n + 1.0));
        ty_mie_angular_step(&f);
        s1 += weight * (series->a[n] * f.pi + series->b[n] * f.tau);
        s2 += weight * (series->a[n] * f.tau + series->b[n] * f.pi);
    }
    intensities[0] = ty_complex_square(s1);
    intensities[1] = ty_complex_square(s2);
}

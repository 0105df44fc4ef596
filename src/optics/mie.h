/* Lorenz-Mie theory: how one uniform sphere scatters light of one wavelength.
 * The notation is that of Bohren and Huffman (1983), chapter 4. */
#ifndef TY_OPTICS_MIE_H
#define TY_OPTICS_MIE_H

#include <complex.h>

#include "base/arena.h"

#define TY_MIE_LEAST_X 1e-5
#define TY_MIE_MOST_X 1e5

/* The coefficients of the scattered wave. Both arrays run from 1 to `terms`. */
typedef struct ty_mie_series {
    double x;
    int terms;
    double complex *a, *b;
} ty_mie_series;

/* Cross sections over that of the sphere's outline, and the mean cosine of the scattering angle. */
typedef struct ty_mie_efficiencies {
    double extinction, scattering, g;
} ty_mie_efficiencies;

int ty_mie_terms(double x);

/* `x` is the circumference in wavelengths, and `m` the relative index of refraction n + ik. */
ty_mie_series ty_mie_solve(ty_arena *arena, double x, double complex m);

ty_mie_efficiencies ty_mie_efficiencies_of(const ty_mie_series *series);

/* Stores |S1|^2 and |S2|^2, for light polarised across and along the plane of scattering. `mu` is
 * the cosine of the scattering angle. */
void ty_mie_intensities(const ty_mie_series *series, double mu, double intensities[2]);

/* The angular functions of order n at one angle. */
typedef struct ty_mie_angular {
    int n;
    double mu, pi, tau, next_pi;
} ty_mie_angular;

/* Order 0. */
static inline ty_mie_angular ty_mie_angular_begin(double mu)
{
    return (ty_mie_angular){.mu = mu, .next_pi = 1};
}

static inline void ty_mie_angular_step(ty_mie_angular *f)
{
    double n = ++f->n, last_pi = f->pi;
    f->pi = f->next_pi;
    f->tau = n * f->mu * f->pi - (n + 1) * last_pi;
    f->next_pi = ((2 * n + 1) * f->mu * f->pi - (n + 1) * last_pi) / n;
}

static inline double ty_complex_square(double complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

/* The operator guards against infinities, which makes it several times slower. */
static inline double complex ty_complex_product(double complex a, double complex b)
{
    return __builtin_complex(creal(a) * creal(b) - cimag(a) * cimag(b),
                             creal(a) * cimag(b) + cimag(a) * creal(b));
}

#endif

/* The optics of a cloud of spheres in daylight: Lorenz-Mie theory, summed over their sizes and
 * over the spectrum. */
#ifndef TY_OPTICS_PARTICLES_H
#define TY_OPTICS_PARTICLES_H

#include "base/arena.h"
#include "optics/phase.h"

/* An index of refraction. With s = 550 nm / wavelength and L = ln s, it is
 * n + dispersion (s^2 - 1) + i k exp(k_slope L + k_curve L^2). */
typedef struct ty_refractive_index {
    double n, dispersion, k, k_slope, k_curve;
} ty_refractive_index;

/* Cauchy's formula through 1.343 at 405 nm and 1.333 at 589 nm; k is that of the fog presets. */
#define TY_WATER 1.3343, 0.0103, 2.76e-9, -8.31, 17.19
extern const ty_refractive_index ty_water;

typedef struct ty_particles {
    double radius; /* The median, in metres. */
    double spread; /* The standard deviation of its logarithm. */
    ty_refractive_index index;
} ty_particles;

typedef struct ty_particle_optics {
    double extinction[3], scattering[3]; /* Of the mean particle, in square metres. */
    double g;                            /* The mean cosine, in luminance. */
    ty_phase_table phase;
} ty_particle_optics;

/* Each returns NULL if the value is within the solver's limits, and otherwise says what is. */
const char *ty_radius_fault(double radius);
const char *ty_spread_fault(double spread);
const char *ty_index_fault(double n, double k);

bool ty_particles_equal(const ty_particles *a, const ty_particles *b);

/* Takes a few tenths of a CPU second (raindrops more), and up to 20 MiB of `scratch`, which it
 * gives back. `threads` is the size of a pool, and changes no bit.
 */
void ty_particles_solve(ty_arena *scratch, size_t threads, const ty_particles *particles,
                        ty_particle_optics *optics);

#endif

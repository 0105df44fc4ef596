/* The fast Fourier transform. */
#ifndef TY_OPTICS_FOURIER_H
#define TY_OPTICS_FOURIER_H

#include <complex.h>

#include "base/arena.h"

/* What transforms of up to `most` values need. All counts are powers of two. */
const double complex *ty_fourier_roots(ty_arena *arena, int most);

/* Replaces values[k] by the sum over n of values[n] exp(2 pi i n k / count). */
void ty_fourier_transform(double complex *values, int count, const double complex *roots);

#endif

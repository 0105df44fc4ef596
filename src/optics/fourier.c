#include "optics/fourier.h"

#include <math.h>

#include "optics/mie.h"

/* The roots for butterflies that span `half` values start at index `half`. */
const double complex *ty_fourier_roots(ty_arena *arena, int most)
{
    double complex *roots = TY_NEW_ARRAY(arena, double complex, (size_t)most);
    for (int half = 1; half < most; half *= 2)
        for (int i = 0; i < half; i++)
            roots[half + i] = cexp(I * (M_PI * i / half));
    return roots;
}

static void reverse_bits(double complex *values, int count)
{
    for (int i = 1, mirror = 0; i < count; i++) {
        int bit = count / 2;
        for (; mirror & bit; bit /= 2)
            mirror ^= bit;
        mirror |= bit;
        if (i < mirror) {
            double complex value = values[i];
            values[i] = values[mirror];
            values[mirror] = value;
        }
    }
}

void ty_fourier_transform(double complex *values, int count, const double complex *roots)
{
    reverse_bits(values, count);
    for (int half = 1; half < count; half *= 2)
        for (double complex *low = values; low < values + count; low += 2 * half)
            for (int i = 0; i < half; i++) {
                double complex turned = ty_complex_product(low[half + i], roots[half + i]);
                low[half + i] = low[i] - turned;
                low[i] += turned;
            }
}

/* Sums of noise at rising frequencies. */
#ifndef TY_FIELD_NOISE_OCTAVES_H
#define TY_FIELD_NOISE_OCTAVES_H

#include <stdbool.h>
#include <stddef.h>

#include "base/box.h"
#include "field/noise/lattice.h"

/* What is summed, of the noise N in [0, 1] or of the vector noise. */
typedef enum ty_noise_style {
    TY_NOISE_PLAIN,
    TY_NOISE_TURBULENCE,
    TY_NOISE_WRINKLES,
    TY_NOISE_GRANITE,
    TY_NOISE_VECTOR
} ty_noise_style;

enum { TY_OCTAVE_ROOM = 16 }; /* TY_MOST_OCTAVES, rounded up to whole vectors. */

/* Each term is min(|gain L + bias|, high) if `folded`, or else gain L + bias limited to its range,
 * where L is the blend of the lattice's linear functions. */
typedef struct ty_noise_term {
    double gain, bias;
    ty_range first, later; /* The range of the first octave's term, and of the others'. */
    bool folded;
} ty_noise_term;

/* It has no padding, so equal sums have equal bytes. */
typedef struct ty_octaves {
    const ty_lattice *lattice;
    ty_noise_style style;
    int generator; /* 1 to 3; 0 if it is given with each evaluation. */
    size_t count;
    double scales[TY_OCTAVE_ROOM], weights[TY_OCTAVE_ROOM]; /* Zero past the count. */
} ty_octaves;

ty_octaves ty_octaves_of(ty_noise_style style, int generator, int count, double lambda,
                         double omega);

static inline ty_noise_term ty_noise_term_of(ty_noise_style style, int generator)
{
    static const double gains[] = {1, 0.48985582, 0.5 * 1.59};
    static const double biases[] = {0.5, 1.05242 * 0.48985582, 0.5 * 0.985};
    double gain = gains[generator - 1], bias = biases[generator - 1];
    if (style == TY_NOISE_GRANITE) {
        double stretch = generator == 1 ? 1 : 2;
        return (ty_noise_term){stretch * gain, stretch * (bias - 0.5), {0, 0.5}, {0, 0.5}, true};
    }
    if (style == TY_NOISE_PLAIN || generator == 1)
        return (ty_noise_term){gain, bias, {0, 1}, {0, 1}, false};
    ty_range later = style == TY_NOISE_TURBULENCE ? (ty_range){-0.5, 1.5} : (ty_range){0, 1};
    return (ty_noise_term){2 * gain, 2 * bias - 0.5, {0, 1}, later, false};
}

/* In double precision. A coordinate that is not finite counts as some finite one. */
double ty_octaves_scalar(const ty_octaves *octaves, ty_vec3 point, int generator);
void ty_octaves_vector(const ty_octaves *octaves, ty_vec3 point, double sum[3]);

/* One range, or three for vector noise. They hold the single-precision results too. */
void ty_octaves_bound(const ty_octaves *octaves, const ty_box *box, ty_range *ranges);

#endif

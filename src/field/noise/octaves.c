#include "field/noise/octaves.h"

#include "field/noise.h"

/* A point's cell, and on each axis its offset from the two sides and their weights. */
typedef struct lattice_point {
    unsigned cell[3];
    double offset[3][2], weight[3][2];
} lattice_point;

static lattice_point locate(ty_vec3 point)
{
    lattice_point at;
    for (int i = 0; i < 3; i++) {
        double whole = floor(point.at[i]), t = ty_clamp(point.at[i] - whole, 0, 1);
        at.cell[i] = ty_lattice_index(whole);
        at.offset[i][0] = t;
        at.offset[i][1] = t - 1;
        at.weight[i][1] = t * t * (3 - 2 * t);
        at.weight[i][0] = 1 - at.weight[i][1];
    }
    return at;
}

/* Blends the first `count` of the three functions of the nodes around a point. */
static inline ty_vec3 blend(const ty_lattice *lattice, ty_vec3 point, size_t count)
{
    lattice_point at = locate(point);
    ty_vec3 sum = {0};
#pragma GCC unroll 8
    for (unsigned corner = 0; corner < 8; corner++) {
        unsigned x = corner >> 2, y = corner >> 1 & 1, z = corner & 1;
        unsigned hash =
            ty_lattice_hash(lattice, at.cell[0] + TY_LATTICE_SHIFT + x,
                            at.cell[1] + TY_LATTICE_SHIFT + y, at.cell[2] + TY_LATTICE_SHIFT + z);
        double weight = at.weight[0][x] * at.weight[1][y] * at.weight[2][z];
        for (size_t i = 0; i < count; i++) {
            const double *row = &ty_lattice_numbers[hash % TY_LATTICE_SLOTS + 4 * i];
            sum.at[i] += weight * (row[0] * 0.5 + row[1] * at.offset[0][x] +
                                   row[2] * at.offset[1][y] + row[3] * at.offset[2][z]);
        }
    }
    return sum;
}

static double blend_perlin(const ty_lattice *lattice, ty_vec3 point)
{
    lattice_point at =
        locate(ty_add(point, ty_vec(TY_PERLIN_SHIFT, TY_PERLIN_SHIFT, TY_PERLIN_SHIFT)));
    double sum = 0;
#pragma GCC unroll 8
    for (unsigned corner = 0; corner < 8; corner++) {
        unsigned x = corner >> 2, y = corner >> 1 & 1, z = corner & 1;
        unsigned hash = ty_perlin_hash(lattice, at.cell[0] + x, at.cell[1] + y, at.cell[2] + z);
        ty_vec3 offset = ty_vec(at.offset[0][x], at.offset[1][y], at.offset[2][z]);
        sum += at.weight[0][x] * at.weight[1][y] * at.weight[2][z] *
               ty_dot(lattice->perlin_gradients[hash], offset);
    }
    return sum;
}

ty_octaves ty_octaves_of(ty_noise_style style, int generator, int count, double lambda,
                         double omega)
{
    ty_octaves octaves = {.lattice = ty_lattice_get(),
                          .style = style,
                          .generator = generator,
                          .count = (size_t)ty_clamp(count, 1, TY_MOST_OCTAVES),
                          .scales = {1},
                          .weights = {1}};
    for (size_t k = 1; k < octaves.count; k++) {
        octaves.scales[k] = octaves.scales[k - 1] * lambda;
        octaves.weights[k] = octaves.weights[k - 1] * omega;
    }
    return octaves;
}

double ty_octaves_scalar(const ty_octaves *octaves, ty_vec3 point, int generator)
{
    ty_noise_term term = ty_noise_term_of(octaves->style, generator);
    double sum = 0;
    for (size_t k = 0; k < octaves->count; k++) {
        ty_vec3 at = ty_scale(point, octaves->scales[k]);
        double value =
            generator == 3 ? blend_perlin(octaves->lattice, at) : blend(octaves->lattice, at, 1).x;
        value = term.gain * value + term.bias;
        ty_range range = k == 0 ? term.first : term.later;
        sum += octaves->weights[k] *
               ty_clamp(term.folded ? fabs(value) : value, range.low, range.high);
    }
    return sum;
}

void ty_octaves_vector(const ty_octaves *octaves, ty_vec3 point, double sum[3])
{
    sum[0] = sum[1] = sum[2] = 0;
    for (size_t k = 0; k < octaves->count; k++) {
        ty_vec3 value = blend(octaves->lattice, ty_scale(point, octaves->scales[k]), 3);
        for (int i = 0; i < 3; i++)
            sum[i] += octaves->weights[k] * value.at[i];
    }
}

double ty_turbulence_scalar(const ty_turbulence *turbulence, ty_vec3 point, int generator)
{
    ty_octaves octaves = ty_octaves_of(TY_NOISE_TURBULENCE, generator, turbulence->octaves,
                                       turbulence->lambda, turbulence->omega);
    return ty_octaves_scalar(&octaves, point, generator);
}

ty_vec3 ty_turbulence_vector(const ty_turbulence *turbulence, ty_vec3 point)
{
    ty_octaves octaves = ty_octaves_of(TY_NOISE_VECTOR, 0, turbulence->octaves, turbulence->lambda,
                                       turbulence->omega);
    ty_vec3 sum;
    ty_octaves_vector(&octaves, point, sum.at);
    return sum;
}

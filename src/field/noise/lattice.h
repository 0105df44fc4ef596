/* The fixed tables behind POV-Ray's noise and cell patterns. */
#ifndef TY_FIELD_NOISE_LATTICE_H
#define TY_FIELD_NOISE_LATTICE_H

#include <stdint.h>

#include "base/vector.h"

enum {
    TY_LATTICE_PERIOD = 4096,
    TY_LATTICE_SLOTS = 256,
    TY_LATTICE_NUMBERS = TY_LATTICE_SLOTS + 11,
    TY_PERLIN_PERIOD = 2048
};

/* What is added to each coordinate: by generators 1 and 2 and vector noise, and by generator 3. */
#define TY_LATTICE_SHIFT 10000
#define TY_PERLIN_SHIFT 10000000.023157213

/* Slot m has three linear functions. Each takes four numbers, from m, m + 4 and m + 8: twice the
 * value at the node, and the gradient. */
extern const double ty_lattice_numbers[TY_LATTICE_NUMBERS];

typedef struct ty_lattice {
    /* Each slot's functions as (value, x, y, z) three times, and as (f, g, h, 0) four times. */
    _Alignas(64) float rows[TY_LATTICE_SLOTS][16];
    float columns[TY_LATTICE_SLOTS][16];
    float perlin_rows[TY_PERLIN_PERIOD][4]; /* (0, x, y, z) */
    uint16_t permutation[TY_LATTICE_PERIOD];
    uint16_t row_starts[TY_LATTICE_PERIOD]; /* For each entry of it, in bytes from `rows`. */
    uint16_t perlin_order[2 * TY_PERLIN_PERIOD + 1]; /* Repeated, so that sums need no wrapping. */
    ty_vec3 perlin_gradients[TY_PERLIN_PERIOD];
    double randoms[TY_LATTICE_PERIOD + 2]; /* In [0, 1), indexed by a hash. */
} ty_lattice;

/* Filled on first use, by whichever thread comes first. */
const ty_lattice *ty_lattice_get(void);

/* Advances POV-Ray's congruential generator, and returns 15 bits. */
static inline unsigned ty_lattice_draw(uint32_t *state)
{
    *state = 1812433253u * *state + 12345;
    return *state >> 16 & 0x7fff;
}

/* A whole number as a cell's index, modulo the period; 0 if it is too large to have one. */
static inline unsigned ty_lattice_index(double whole)
{
    return fabs(whole) < 0x1p62 ? (unsigned)((uint64_t)(int64_t)whole % TY_LATTICE_PERIOD) : 0;
}

static inline unsigned ty_lattice_hash(const ty_lattice *lattice, unsigned i, unsigned j,
                                       unsigned k)
{
    const uint16_t *next = lattice->permutation;
    return next[next[next[i % TY_LATTICE_PERIOD] ^ j % TY_LATTICE_PERIOD] ^ k % TY_LATTICE_PERIOD];
}

static inline unsigned ty_perlin_hash(const ty_lattice *lattice, unsigned i, unsigned j, unsigned k)
{
    const uint16_t *next = lattice->perlin_order;
    return (next[next[i % TY_PERLIN_PERIOD] + j % TY_PERLIN_PERIOD] + k) % TY_PERLIN_PERIOD;
}

/* Three numbers in [0, 1) that belong to a cell. */
static inline ty_vec3 ty_lattice_random(const ty_lattice *lattice, unsigned i, unsigned j,
                                        unsigned k)
{
    const double *randoms = &lattice->randoms[ty_lattice_hash(lattice, i, j, k)];
    return ty_vec(randoms[0], randoms[1], randoms[2]);
}

#endif

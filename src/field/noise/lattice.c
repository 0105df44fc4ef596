#include "field/noise/lattice.h"

#include <pthread.h>

#include "base/arena.h"

static ty_lattice lattice;

static void exchange(uint16_t *entries, unsigned a, unsigned b)
{
    uint16_t kept = entries[a];
    entries[a] = entries[b];
    entries[b] = kept;
}

static void fill_permutation(void)
{
    for (unsigned i = 0; i < TY_LATTICE_PERIOD; i++)
        lattice.permutation[i] = (uint16_t)i;
    uint32_t state = 0;
    for (unsigned i = TY_LATTICE_PERIOD; i-- > 0;)
        exchange(lattice.permutation, i, ty_lattice_draw(&state) % TY_LATTICE_PERIOD);
    for (unsigned i = 0; i < TY_LATTICE_PERIOD; i++)
        lattice.row_starts[i] = lattice.permutation[i] % TY_LATTICE_SLOTS * sizeof *lattice.rows;
}

static void fill_slots(void)
{
    for (int slot = 0; slot < TY_LATTICE_SLOTS; slot++)
        for (int i = 0; i < 12; i++)
            lattice.rows[slot][i] = lattice.columns[slot][i % 4 * 4 + i / 4] =
                (float)(ty_lattice_numbers[slot + i] * (i % 4 == 0 ? 0.5 : 1));
}

static ty_vec3 draw_gradient(uint32_t *state)
{
    for (;;) {
        ty_vec3 gradient;
        for (int i = 0; i < 3; i++)
            gradient.at[i] = (ty_lattice_draw(state) % 4096 - 2048.0) / 2048;
        double square = ty_dot(gradient, gradient);
        if (square <= 1 && square >= 1e-5)
            return ty_unit(gradient);
    }
}

static void fill_perlin(void)
{
    uint32_t state = 1;
    for (unsigned i = 0; i < TY_PERLIN_PERIOD; i++) {
        lattice.perlin_gradients[i] = draw_gradient(&state);
        for (int axis = 0; axis < 3; axis++)
            lattice.perlin_rows[i][1 + axis] = (float)lattice.perlin_gradients[i].at[axis];
        lattice.perlin_order[i] = (uint16_t)i;
    }
    /* The shuffle starts one past the end, so 0 occurs twice. */
    for (unsigned i = TY_PERLIN_PERIOD; i > 0; i -= 2)
        exchange(lattice.perlin_order, i, ty_lattice_draw(&state) % TY_PERLIN_PERIOD);
    for (unsigned i = TY_PERLIN_PERIOD; i < TY_COUNT(lattice.perlin_order); i++)
        lattice.perlin_order[i] = lattice.perlin_order[i - TY_PERLIN_PERIOD];
}

/* MT19937 of Matsumoto and Nishimura (1998), with its standard seed. */
static void fill_randoms(void)
{
    enum { DEGREE = 624, MIDDLE = 397 };
    uint32_t state[DEGREE] = {5489};
    for (uint32_t i = 1; i < DEGREE; i++)
        state[i] = 1812433253u * (state[i - 1] ^ state[i - 1] >> 30) + i;
    for (size_t n = 0; n < TY_COUNT(lattice.randoms); n++) {
        uint32_t y = (state[n % DEGREE] & 0x80000000u) | (state[(n + 1) % DEGREE] & 0x7fffffffu);
        y = state[n % DEGREE] = state[(n + MIDDLE) % DEGREE] ^ y >> 1 ^ (y & 1 ? 0x9908b0dfu : 0);
        y ^= y >> 11;
        y ^= y << 7 & 0x9d2c5680u;
        y ^= y << 15 & 0xefc60000u;
        lattice.randoms[n] = (y ^ y >> 18) * 0x1p-32;
    }
}

static void fill(void)
{
    fill_permutation();
    fill_slots();
    fill_perlin();
    fill_randoms();
}

const ty_lattice *ty_lattice_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill);
    return &lattice;
}

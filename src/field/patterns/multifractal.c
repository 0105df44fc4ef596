/* The internal functions that are made of noise. */
#include "field/patterns/emit.h"
#include "field/patterns/internal.h"

ty_ssa_value ty_emit_scene_noise(ty_compiler *c, ty_triple p, const ty_ssa_value *k)
{
    (void)k;
    return ty_emit_noise(c, TY_NOISE_PLAIN, NULL, 0, p);
}

/* The generator is truncated and taken modulo 4, and 0 acts as 1. */
ty_ssa_value ty_emit_chosen_noise(ty_compiler *c, ty_triple p, const ty_ssa_value *k)
{
    ty_ssa_value generator =
        line(c, fraction(c, line(c, unary(c, TY_OP_TRUNCATE, k[0]), 0.25, 0)), 4, 0);
    ty_ssa_value noise = ty_emit_noise(c, TY_NOISE_PLAIN, NULL, 1, p);
    for (int other = 2; other <= 3; other++)
        noise = choose(c, line(c, generator, 1, 0.5 - other), noise,
                       ty_emit_noise(c, TY_NOISE_PLAIN, NULL, other, p));
    return noise;
}

/* A sum of octaves, whose number is the third parameter. */
typedef struct fractal {
    ty_triple p;
    const ty_ssa_value *k;
    ty_ssa_value lambda;
} fractal;

enum { OCTAVES = 2, OFFSET = 3, GENERATOR = 5 };

static ty_ssa_value octave_noise(ty_compiler *c, const fractal *f, ty_ssa_value octave)
{
    ty_triple p = scaled(c, f->p, binary(c, TY_OP_POW, f->lambda, octave));
    return ty_emit_chosen_noise(c, p, &f->k[GENERATOR]);
}

/* lambda ^ (-octave H) */
static ty_ssa_value octave_weight(ty_compiler *c, const fractal *f, ty_ssa_value octave)
{
    return binary(c, TY_OP_POW, f->lambda, line(c, times(c, octave, f->k[0]), -1, 0));
}

/* Runs the octaves from `first` that are below their number, and returns the carried values. */
static ty_tape_loop run_octaves(ty_compiler *c, const fractal *f, double first, ty_tape_loop loop)
{
    loop.first = number(c, first);
    loop.last = line(c, unary(c, TY_OP_CEIL, f->k[OCTAVES]), 1, -1);
    loop.context = f;
    loop.count = 2;
    ty_emit_loop(c, &loop);
    return loop;
}

/* Carries the sum, and the gate that each ridge leaves for the next. */
static void add_ridge(ty_compiler *c, const void *context, ty_ssa_value octave,
                      ty_ssa_value *carried)
{
    const fractal *f = context;
    ty_ssa_value ridge =
        minus(c, f->k[OFFSET], absolute(c, line(c, octave_noise(c, f, octave), 2, -1)));
    ty_ssa_value signal = times(c, unary(c, TY_OP_SQUARE, ridge), carried[1]);
    carried[0] = plus(c, carried[0], times(c, signal, octave_weight(c, f, octave)));
    carried[1] = ty_emit_saturate(c, times(c, signal, f->k[4]));
}

ty_ssa_value ty_emit_ridged_mf(ty_compiler *c, ty_triple p, const ty_ssa_value *k)
{
    fractal f = {p, k, k[1]};
    ty_tape_loop loop = {.body = add_ridge, .carried = {number(c, 0), number(c, 1)}};
    add_ridge(c, &f, number(c, 0), loop.carried);
    return run_octaves(c, &f, 1, loop).carried[0];
}

static ty_ssa_value hetero_term(ty_compiler *c, const fractal *f, ty_ssa_value octave)
{
    ty_ssa_value signal = plus(c, line(c, octave_noise(c, f, octave), 2, -1), f->k[OFFSET]);
    return times(c, signal, octave_weight(c, f, octave));
}

static void add_hetero(ty_compiler *c, const void *context, ty_ssa_value octave,
                       ty_ssa_value *carried)
{
    const fractal *f = context;
    ty_ssa_value exponent = binary(c, TY_OP_MAX, unary(c, TY_OP_FLOOR, f->k[4]), number(c, 0));
    ty_ssa_value gate = binary(c, TY_OP_POW, carried[0], exponent);
    carried[0] = plus(c, carried[0], times(c, hetero_term(c, f, octave), gate));
}

ty_ssa_value ty_emit_hetero_mf(ty_compiler *c, ty_triple p, const ty_ssa_value *k)
{
    fractal f = {p, k, k[1]};
    ty_tape_loop loop = {.body = add_hetero, .carried = {hetero_term(c, &f, number(c, 0))}};
    ty_ssa_value sum = run_octaves(c, &f, 1, loop).carried[0];
    ty_ssa_value rest =
        times(c, fraction(c, k[OCTAVES]), hetero_term(c, &f, unary(c, TY_OP_CEIL, k[OCTAVES])));
    return times(c, sum, line(c, rest, 1, 1));
}

/* The farther of 0 and 1 from a number. */
static ty_ssa_value farther_end(ty_compiler *c, ty_ssa_value a)
{
    return binary(c, TY_OP_MAX, a, line(c, a, -1, 1));
}

/* Carries the sum, and the sum of the weights. */
static void add_crease(ty_compiler *c, const void *context, ty_ssa_value octave,
                       ty_ssa_value *carried)
{
    const fractal *f = context;
    ty_ssa_value omega = f->k[1], ridge = f->k[4];
    ty_ssa_value weight = times(c, binary(c, TY_OP_POW, omega, octave),
                                ty_emit_saturate(c, minus(c, f->k[OCTAVES], octave)));
    ty_ssa_value crease = absolute(c, minus(c, octave_noise(c, f, octave), ridge));
    crease = minus(c, over(c, crease, farther_end(c, ridge)), f->k[OFFSET]);
    carried[0] = plus(c, carried[0], times(c, weight, crease));
    carried[1] = plus(c, carried[1], weight);
}

ty_ssa_value ty_emit_ridge(ty_compiler *c, ty_triple p, const ty_ssa_value *k)
{
    fractal f = {p, (ty_ssa_value[]){k[0], k[2], k[1], k[3], k[4], k[5]}, k[0]};
    ty_tape_loop loop = {.body = add_crease, .carried = {number(c, 0), number(c, 0)}};
    loop = run_octaves(c, &f, 0, loop);
    return over(c, loop.carried[0], times(c, loop.carried[1], farther_end(c, k[OFFSET])));
}

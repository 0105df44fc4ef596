/* The functions that functions.inc declares with `internal(number)`. */
#include "field/patterns/emit.h"

static ty_value f_r(ty_compiler *c, ty_triple p, const ty_value *k)
{
    (void)k;
    return length(c, p);
}

static ty_value f_th(ty_compiler *c, ty_triple p, const ty_value *k)
{
    (void)k;
    return binary(c, TY_OP_ATAN2, p.x, p.z);
}

static ty_value f_ph(ty_compiler *c, ty_triple p, const ty_value *k)
{
    (void)k;
    return binary(c, TY_OP_ATAN2, hypotenuse(c, p.x, p.z), p.y);
}

static ty_value f_sphere(ty_compiler *c, ty_triple p, const ty_value *k)
{
    return minus(c, length(c, p), k[0]);
}

static ty_value f_torus(ty_compiler *c, ty_triple p, const ty_value *k)
{
    return minus(c, hypotenuse(c, minus(c, hypotenuse(c, p.x, p.z), k[0]), p.y), k[1]);
}

static ty_value f_ellipsoid(ty_compiler *c, ty_triple p, const ty_value *k)
{
    return length(c, triple(times(c, p.x, k[0]), times(c, p.y, k[1]), times(c, p.z, k[2])));
}

static ty_value f_rounded_box(ty_compiler *c, ty_triple p, const ty_value *k)
{
    for (int i = 0; i < 3; i++)
        p.at[i] = binary(c, TY_OP_MAX, minus(c, absolute(c, p.at[i]), minus(c, k[1 + i], k[0])),
                         number(c, 0));
    return minus(c, length(c, p), line(c, k[0], 1, 1e-6));
}

/* |base| ^ (above / below) */
static ty_value raised(ty_compiler *c, ty_value base, ty_value above, ty_value below)
{
    return binary(c, TY_OP_POW, absolute(c, base), over(c, above, below));
}

static ty_value f_superellipsoid(ty_compiler *c, ty_triple p, const ty_value *k)
{
    ty_value two = number(c, 2);
    ty_value ring = plus(c, raised(c, p.x, two, k[0]), raised(c, p.y, two, k[0]));
    ty_value sum = plus(c, raised(c, ring, k[0], k[1]), raised(c, p.z, two, k[1]));
    return line(c, raised(c, sum, k[1], two), -1, 1);
}

static ty_value f_noise3d(ty_compiler *c, ty_triple p, const ty_value *k)
{
    (void)k;
    return ty_emit_noise(c, TY_NOISE_PLAIN, NULL, 0, p);
}

/* The generator is truncated and taken modulo 4, and 0 acts as 1. */
static ty_value f_noise_generator(ty_compiler *c, ty_triple p, const ty_value *k)
{
    ty_value generator =
        line(c, fraction(c, line(c, unary(c, TY_OP_TRUNCATE, k[0]), 0.25, 0)), 4, 0);
    ty_value noise = ty_emit_noise(c, TY_NOISE_PLAIN, NULL, 1, p);
    for (int other = 2; other <= 3; other++)
        noise = choose(c, line(c, generator, 1, 0.5 - other), noise,
                       ty_emit_noise(c, TY_NOISE_PLAIN, NULL, other, p));
    return noise;
}

/* A sum of octaves, whose number is the third parameter. */
typedef struct fractal {
    ty_triple p;
    const ty_value *k;
    ty_value lambda;
} fractal;

enum { OCTAVES = 2, OFFSET = 3, GENERATOR = 5 };

static ty_value octave_noise(ty_compiler *c, const fractal *f, ty_value octave)
{
    ty_triple p = scaled(c, f->p, binary(c, TY_OP_POW, f->lambda, octave));
    return f_noise_generator(c, p, &f->k[GENERATOR]);
}

/* lambda ^ (-octave H) */
static ty_value octave_weight(ty_compiler *c, const fractal *f, ty_value octave)
{
    return binary(c, TY_OP_POW, f->lambda, line(c, times(c, octave, f->k[0]), -1, 0));
}

/* Runs the octaves from `first` that are below their number, and returns the carried values. */
static ty_loop run_octaves(ty_compiler *c, const fractal *f, double first, ty_loop loop)
{
    loop.first = number(c, first);
    loop.last = line(c, unary(c, TY_OP_CEIL, f->k[OCTAVES]), 1, -1);
    loop.context = f;
    loop.count = 2;
    ty_emit_loop(c, &loop);
    return loop;
}

/* Carries the sum, and the gate that each ridge leaves for the next. */
static void add_ridge(ty_compiler *c, const void *context, ty_value octave, ty_value *carried)
{
    const fractal *f = context;
    ty_value ridge =
        minus(c, f->k[OFFSET], absolute(c, line(c, octave_noise(c, f, octave), 2, -1)));
    ty_value signal = times(c, unary(c, TY_OP_SQUARE, ridge), carried[1]);
    carried[0] = plus(c, carried[0], times(c, signal, octave_weight(c, f, octave)));
    carried[1] = ty_emit_saturate(c, times(c, signal, f->k[4]));
}

static ty_value f_ridged_mf(ty_compiler *c, ty_triple p, const ty_value *k)
{
    fractal f = {p, k, k[1]};
    ty_loop loop = {.body = add_ridge, .carried = {number(c, 0), number(c, 1)}};
    add_ridge(c, &f, number(c, 0), loop.carried);
    return run_octaves(c, &f, 1, loop).carried[0];
}

static ty_value hetero_term(ty_compiler *c, const fractal *f, ty_value octave)
{
    ty_value signal = plus(c, line(c, octave_noise(c, f, octave), 2, -1), f->k[OFFSET]);
    return times(c, signal, octave_weight(c, f, octave));
}

static void add_hetero(ty_compiler *c, const void *context, ty_value octave, ty_value *carried)
{
    const fractal *f = context;
    ty_value exponent = binary(c, TY_OP_MAX, unary(c, TY_OP_FLOOR, f->k[4]), number(c, 0));
    ty_value gate = binary(c, TY_OP_POW, carried[0], exponent);
    carried[0] = plus(c, carried[0], times(c, hetero_term(c, f, octave), gate));
}

static ty_value f_hetero_mf(ty_compiler *c, ty_triple p, const ty_value *k)
{
    fractal f = {p, k, k[1]};
    ty_loop loop = {.body = add_hetero, .carried = {hetero_term(c, &f, number(c, 0))}};
    ty_value sum = run_octaves(c, &f, 1, loop).carried[0];
    ty_value rest =
        times(c, fraction(c, k[OCTAVES]), hetero_term(c, &f, unary(c, TY_OP_CEIL, k[OCTAVES])));
    return times(c, sum, line(c, rest, 1, 1));
}

/* The farther of 0 and 1 from a number. */
static ty_value farther_end(ty_compiler *c, ty_value a)
{
    return binary(c, TY_OP_MAX, a, line(c, a, -1, 1));
}

/* Carries the sum, and the sum of the weights. */
static void add_crease(ty_compiler *c, const void *context, ty_value octave, ty_value *carried)
{
    const fractal *f = context;
    ty_value omega = f->k[1], ridge = f->k[4];
    ty_value weight = times(c, binary(c, TY_OP_POW, omega, octave),
                            ty_emit_saturate(c, minus(c, f->k[OCTAVES], octave)));
    ty_value crease = absolute(c, minus(c, octave_noise(c, f, octave), ridge));
    crease = minus(c, over(c, crease, farther_end(c, ridge)), f->k[OFFSET]);
    carried[0] = plus(c, carried[0], times(c, weight, crease));
    carried[1] = plus(c, carried[1], weight);
}

static ty_value f_ridge(ty_compiler *c, ty_triple p, const ty_value *k)
{
    fractal f = {p, (ty_value[]){k[0], k[2], k[1], k[3], k[4], k[5]}, k[0]};
    ty_loop loop = {.body = add_crease, .carried = {number(c, 0), number(c, 0)}};
    loop = run_octaves(c, &f, 0, loop);
    return over(c, loop.carried[0], times(c, loop.carried[1], farther_end(c, k[OFFSET])));
}

static const ty_internal internals[] = {
    [0] = {"f_algbr_cyl1", 5, NULL},
    [1] = {"f_algbr_cyl2", 5, NULL},
    [2] = {"f_algbr_cyl3", 5, NULL},
    [3] = {"f_algbr_cyl4", 5, NULL},
    [4] = {"f_bicorn", 2, NULL},
    [5] = {"f_bifolia", 2, NULL},
    [6] = {"f_blob", 5, NULL},
    [7] = {"f_blob2", 4, NULL},
    [8] = {"f_boy_surface", 2, NULL},
    [9] = {"f_comma", 1, NULL},
    [10] = {"f_cross_ellipsoids", 4, NULL},
    [11] = {"f_crossed_trough", 1, NULL},
    [12] = {"f_cubic_saddle", 1, NULL},
    [13] = {"f_cushion", 1, NULL},
    [14] = {"f_devils_curve", 1, NULL},
    [15] = {"f_devils_curve_2d", 6, NULL},
    [16] = {"f_dupin_cyclid", 6, NULL},
    [17] = {"f_ellipsoid", 3, f_ellipsoid},
    [18] = {"f_enneper", 1, NULL},
    [19] = {"f_flange_cover", 4, NULL},
    [20] = {"f_folium_surface", 3, NULL},
    [21] = {"f_folium_surface_2d", 6, NULL},
    [22] = {"f_glob", 1, NULL},
    [23] = {"f_heart", 1, NULL},
    [24] = {"f_helical_torus", 10, NULL},
    [25] = {"f_helix1", 7, NULL},
    [26] = {"f_helix2", 7, NULL},
    [27] = {"f_hex_x", 1, NULL},
    [28] = {"f_hex_y", 1, NULL},
    [29] = {"f_hetero_mf", 6, f_hetero_mf},
    [30] = {"f_hunt_surface", 1, NULL},
    [31] = {"f_hyperbolic_torus", 3, NULL},
    [32] = {"f_isect_ellipsoids", 4, NULL},
    [33] = {"f_kampyle_of_eudoxus", 3, NULL},
    [34] = {"f_kampyle_of_eudoxus_2d", 6, NULL},
    [35] = {"f_klein_bottle", 1, NULL},
    [36] = {"f_kummer_surface_v1", 1, NULL},
    [37] = {"f_kummer_surface_v2", 4, NULL},
    [38] = {"f_lemniscate_of_gerono", 1, NULL},
    [39] = {"f_lemniscate_of_gerono_2d", 6, NULL},
    [40] = {"f_mesh1", 5, NULL},
    [41] = {"f_mitre", 1, NULL},
    [42] = {"f_nodal_cubic", 1, NULL},
    [43] = {"f_odd", 1, NULL},
    [44] = {"f_ovals_of_cassini", 4, NULL},
    [45] = {"f_paraboloid", 1, NULL},
    [46] = {"f_parabolic_torus", 3, NULL},
    [47] = {"f_ph", 0, f_ph},
    [48] = {"f_pillow", 1, NULL},
    [49] = {"f_piriform", 1, NULL},
    [50] = {"f_piriform_2d", 7, NULL},
    [51] = {"f_poly4", 5, NULL},
    [52] = {"f_polytubes", 6, NULL},
    [53] = {"f_quantum", 1, NULL},
    [54] = {"f_quartic_paraboloid", 1, NULL},
    [55] = {"f_quartic_saddle", 1, NULL},
    [56] = {"f_quartic_cylinder", 3, NULL},
    [57] = {"f_r", 0, f_r},
    [58] = {"f_ridge", 6, f_ridge},
    [59] = {"f_ridged_mf", 6, f_ridged_mf},
    [60] = {"f_rounded_box", 4, f_rounded_box},
    [61] = {"f_sphere", 1, f_sphere},
    [62] = {"f_spikes", 5, NULL},
    [63] = {"f_spikes_2d", 4, NULL},
    [64] = {"f_spiral", 6, NULL},
    [65] = {"f_steiners_roman", 1, NULL},
    [66] = {"f_strophoid", 4, NULL},
    [67] = {"f_strophoid_2d", 7, NULL},
    [68] = {"f_superellipsoid", 2, f_superellipsoid},
    [69] = {"f_th", 0, f_th},
    [70] = {"f_torus", 2, f_torus},
    [71] = {"f_torus2", 3, NULL},
    [72] = {"f_torus_gumdrop", 1, NULL},
    [73] = {"f_umbrella", 1, NULL},
    [74] = {"f_witch_of_agnesi", 6, NULL},
    [75] = {"f_witch_of_agnesi_2d", 6, NULL},
    [76] = {"f_noise3d", 0, f_noise3d},
    [78] = {"f_noise_generator", 1, f_noise_generator},
};

const ty_internal *ty_internal_find(ty_trap *trap, int number)
{
    if (number < 0 || number >= (int)TY_COUNT(internals) || !internals[number].name)
        ty_fail(trap, TY_NOWHERE, "there is no internal function number %d", number);
    return &internals[number];
}

void ty_internal_refuse(ty_trap *trap, int number)
{
    ty_fail(trap, TY_NOWHERE, "Tyndall does not support the function %s, internal(%d)",
            ty_internal_find(trap, number)->name, number);
}

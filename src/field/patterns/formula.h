/* Shorthand for writing formulas as values. Only for sources that emit them. */
#ifndef TY_FIELD_PATTERNS_FORMULA_H
#define TY_FIELD_PATTERNS_FORMULA_H

#include "field/arithmetic.h"
#include "field/tape/builder.h"

typedef union ty_triple {
    struct {
        ty_ssa_value x, y, z;
    };
    ty_ssa_value at[3];
} ty_triple;

static inline ty_triple triple(ty_ssa_value x, ty_ssa_value y, ty_ssa_value z)
{
    return (ty_triple){.x = x, .y = y, .z = z};
}

static inline ty_ssa_value number(ty_compiler *c, double value)
{
    return ty_emit_constant(c, value);
}

static inline ty_ssa_value unary(ty_compiler *c, ty_op op, ty_ssa_value a)
{
    return ty_emit_op(c, op, a, 0, 0);
}

static inline ty_ssa_value binary(ty_compiler *c, ty_op op, ty_ssa_value a, ty_ssa_value b)
{
    return ty_emit_op(c, op, a, b, 0);
}

/* factor a + offset */
static inline ty_ssa_value line(ty_compiler *c, ty_ssa_value a, double factor, double offset)
{
    return ty_emit_affine(c, &a, &factor, 1, offset);
}

/* a + factor b */
static inline ty_ssa_value plus_times(ty_compiler *c, ty_ssa_value a, double factor, ty_ssa_value b)
{
    return ty_emit_affine(c, (ty_ssa_value[]){a, b}, (double[]){1, factor}, 2, 0);
}

static inline ty_ssa_value plus(ty_compiler *c, ty_ssa_value a, ty_ssa_value b)
{
    return plus_times(c, a, 1, b);
}

static inline ty_ssa_value minus(ty_compiler *c, ty_ssa_value a, ty_ssa_value b)
{
    return plus_times(c, a, -1, b);
}

static inline ty_ssa_value times(ty_compiler *c, ty_ssa_value a, ty_ssa_value b)
{
    return binary(c, TY_OP_MULTIPLY, a, b);
}

static inline ty_ssa_value over(ty_compiler *c, ty_ssa_value a, ty_ssa_value b)
{
    return binary(c, TY_OP_DIVIDE, a, b);
}

static inline ty_ssa_value power(ty_compiler *c, ty_ssa_value a, double exponent)
{
    return binary(c, TY_OP_POW, a, number(c, exponent));
}

static inline ty_ssa_value absolute(ty_compiler *c, ty_ssa_value a)
{
    return unary(c, TY_OP_ABS, a);
}

static inline ty_ssa_value lesser(ty_compiler *c, ty_ssa_value a, ty_ssa_value b)
{
    return binary(c, TY_OP_MIN, a, b);
}

static inline ty_ssa_value greater(ty_compiler *c, ty_ssa_value a, ty_ssa_value b)
{
    return binary(c, TY_OP_MAX, a, b);
}

static inline ty_ssa_value positive_part(ty_compiler *c, ty_ssa_value a)
{
    return ty_known_bounds(c, a).low >= 0 ? a : greater(c, a, number(c, 0));
}

static inline ty_ssa_value fraction(ty_compiler *c, ty_ssa_value a)
{
    return unary(c, TY_OP_FRACTION, a);
}

/* `below` where the test is negative, and `otherwise` elsewhere. */
static inline ty_ssa_value choose(ty_compiler *c, ty_ssa_value test, ty_ssa_value below,
                                  ty_ssa_value otherwise)
{
    return ty_emit_op(c, TY_OP_SELECT, test, below, otherwise);
}

/* The sine of an angle in turns. */
static inline ty_ssa_value sine(ty_compiler *c, ty_ssa_value turns)
{
    return unary(c, TY_OP_SIN, line(c, turns, 2 * TY_PI, 0));
}

/* 0 at whole numbers, and 1 halfway between them. */
static inline ty_ssa_value triangle(ty_compiler *c, ty_ssa_value a)
{
    return line(c, absolute(c, line(c, fraction(c, a), 2, -1)), -1, 1);
}

/* 1 for an odd whole number, and 0 for an even one. */
static inline ty_ssa_value parity(ty_compiler *c, ty_ssa_value whole)
{
    return line(c, fraction(c, line(c, whole, 0.5, 0)), 2, 0);
}

static inline ty_ssa_value dot(ty_compiler *c, ty_triple p, ty_vec3 direction)
{
    return ty_emit_affine(c, p.at, direction.at, 3, 0);
}

static inline ty_ssa_value inner(ty_compiler *c, ty_triple a, ty_triple b)
{
    return plus(c, plus(c, times(c, a.x, b.x), times(c, a.y, b.y)), times(c, a.z, b.z));
}

static inline ty_ssa_value length(ty_compiler *c, ty_triple p)
{
    return ty_emit(c, (ty_instruction){.code = TY_DO_LENGTH, .operands = 3, .in = {p.x, p.y, p.z}});
}

static inline ty_ssa_value hypotenuse(ty_compiler *c, ty_ssa_value a, ty_ssa_value b)
{
    return length(c, triple(a, b, number(c, 0)));
}

/* The angle from the `x` axis towards the `y` axis, in turns from -0.5 to 0.5. */
static inline ty_ssa_value turns(ty_compiler *c, ty_ssa_value y, ty_ssa_value x)
{
    return line(c, binary(c, TY_OP_ATAN2, y, x), 1 / (2 * TY_PI), 0);
}

static inline ty_triple moved(ty_compiler *c, ty_triple p, ty_vec3 by)
{
    for (int i = 0; i < 3; i++)
        p.at[i] = line(c, p.at[i], 1, by.at[i]);
    return p;
}

static inline ty_triple scaled(ty_compiler *c, ty_triple p, ty_ssa_value factor)
{
    for (int i = 0; i < 3; i++)
        p.at[i] = times(c, p.at[i], factor);
    return p;
}

static inline ty_triple mapped(ty_compiler *c, ty_triple p, const ty_matrix *m)
{
    ty_triple image;
    for (int i = 0; i < 3; i++)
        image.at[i] = ty_emit_affine(c, p.at, m->row[i].at, 3, m->offset.at[i]);
    return image;
}

/* Of the first three channels of a colour. */
static inline ty_ssa_value grey(ty_compiler *c, const ty_ssa_value *channels)
{
    return ty_emit_affine(c, channels, (double[]){0.297, 0.589, 0.114}, 3, 0);
}

static inline ty_ssa_value surface_input(ty_compiler *c, int input)
{
    return ty_emit(c, (ty_instruction){.code = TY_DO_SURFACE, .k = {input}});
}

static inline ty_triple surface_vector(ty_compiler *c, int input)
{
    return triple(surface_input(c, input), surface_input(c, input + 1),
                  surface_input(c, input + 2));
}

/* `data` must last as long as the field. */
static inline void call(ty_compiler *c, const ty_procedure *procedure, const void *data,
                        ty_triple p, ty_ssa_value *results)
{
    ty_instruction step = {.code = TY_DO_PROCEDURE,
                           .operands = 3,
                           .results = (uint16_t)procedure->results,
                           .in = {p.x, p.y, p.z},
                           .data = data,
                           .procedure = procedure};
    ty_emit_results(c, &step, results);
}

#endif

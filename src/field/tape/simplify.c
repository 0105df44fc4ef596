/* Algebra applied as values are emitted. Above all, chains of affine maps become one. */
#include "field/tape/builder.h"

enum { MOST_TERMS = 9, MOST_MULTIPLIED_POWER = 16 };

typedef struct linear {
    int count;
    ty_ssa_value terms[MOST_TERMS]; /* Rising. */
    double factors[MOST_TERMS], offset;
} linear;

static void add_term(const ty_compiler *c, linear *sum, ty_ssa_value term, double factor)
{
    if (factor == 0)
        return;
    if (ty_is_constant(c, term)) {
        sum->offset += factor * ty_constant_of(c, term);
        return;
    }
    int at = 0;
    while (at < sum->count && sum->terms[at] < term)
        at++;
    if (at < sum->count && sum->terms[at] == term) {
        sum->factors[at] += factor;
        return;
    }
    for (int i = sum->count++; i > at; i--) {
        sum->terms[i] = sum->terms[i - 1];
        sum->factors[i] = sum->factors[i - 1];
    }
    sum->terms[at] = term;
    sum->factors[at] = factor;
}

/* Replaces each term that is itself affine by its own terms. */
static linear expanded(const ty_compiler *c, const linear *sum)
{
    linear result = {.offset = sum->offset};
    for (int i = 0; i < sum->count; i++) {
        const ty_instruction *inner = ty_step_of(c, sum->terms[i]);
        if (inner->code != TY_DO_AFFINE) {
            add_term(c, &result, sum->terms[i], sum->factors[i]);
            continue;
        }
        result.offset += sum->factors[i] * inner->k[3];
        for (int j = 0; j < inner->operands; j++)
            add_term(c, &result, inner->in[j], sum->factors[i] * inner->k[j]);
    }
    return result;
}

ty_ssa_value ty_emit_affine(ty_compiler *c, const ty_ssa_value *terms, const double *factors,
                            int count, double offset)
{
    linear sum = {.offset = offset};
    for (int i = 0; i < count; i++)
        add_term(c, &sum, terms[i], factors[i]);
    linear flat = expanded(c, &sum);
    const linear *best = flat.count <= 3 ? &flat : &sum;
    ty_instruction step = {.code = TY_DO_AFFINE, .k[3] = best->offset};
    for (int i = 0; i < best->count; i++)
        if (best->factors[i] != 0) {
            step.in[step.operands] = best->terms[i];
            step.k[step.operands++] = best->factors[i];
        }
    if (step.operands == 0)
        return ty_emit_constant(c, best->offset);
    return step.operands == 1 && step.k[0] == 1 && step.k[3] == 0 ? step.in[0] : ty_emit(c, step);
}

static ty_ssa_value plain(ty_compiler *c, ty_op op, ty_ssa_value a, ty_ssa_value b,
                          ty_ssa_value third)
{
    int count = ty_op_operands(op);
    return ty_emit(c, (ty_instruction){.code = (ty_code)op,
                                       .operands = (uint16_t)count,
                                       .in = {a, count > 1 ? b : 0, count > 2 ? third : 0}});
}

static bool is_finite_constant(const ty_compiler *c, ty_ssa_value value)
{
    return isfinite(ty_constant_of(c, value));
}

static ty_ssa_value sum(ty_compiler *c, ty_ssa_value a, ty_ssa_value b, double sign)
{
    if ((ty_is_constant(c, a) && !is_finite_constant(c, a)) ||
        (ty_is_constant(c, b) && !is_finite_constant(c, b)))
        return plain(c, sign > 0 ? TY_OP_ADD : TY_OP_SUBTRACT, a, b, 0);
    return ty_emit_affine(c, (ty_ssa_value[]){a, b}, (double[]){1, sign}, 2, 0);
}

static ty_ssa_value product(ty_compiler *c, ty_ssa_value a, ty_ssa_value b)
{
    if (is_finite_constant(c, a) || is_finite_constant(c, b)) {
        ty_ssa_value factor = is_finite_constant(c, a) ? a : b, term = factor == a ? b : a;
        return ty_emit_affine(c, &term, (double[]){ty_constant_of(c, factor)}, 1, 0);
    }
    return a == b ? plain(c, TY_OP_SQUARE, a, 0, 0)
                  : plain(c, TY_OP_MULTIPLY, a < b ? a : b, a < b ? b : a, 0);
}

static ty_ssa_value quotient(ty_compiler *c, ty_ssa_value a, ty_ssa_value b)
{
    double divisor = ty_constant_of(c, b), inverse = 1 / divisor;
    /* Otherwise a ratio that should be exactly 1 could come out beside it. */
    bool invertible = isfinite(inverse) && inverse * divisor <= 1;
    return invertible ? ty_emit_affine(c, &a, &inverse, 1, 0) : plain(c, TY_OP_DIVIDE, a, b, 0);
}

/* The root of a sum of two or three squares is a length. */
static ty_ssa_value root(ty_compiler *c, ty_ssa_value a)
{
    ty_instruction inner = *ty_step_of(c, a), length = {.code = TY_DO_LENGTH, .operands = 3};
    if (inner.code != TY_DO_AFFINE || inner.operands < 2 || inner.k[3] != 0)
        return plain(c, TY_OP_SQRT, a, 0, 0);
    for (int i = 0; i < 3; i++) {
        const ty_instruction *term = ty_step_of(c, inner.in[i]);
        if (i < inner.operands && (inner.k[i] != 1 || term->code != TY_DO_SQUARE))
            return plain(c, TY_OP_SQRT, a, 0, 0);
        length.in[i] = i < inner.operands ? term->in[0] : ty_emit_constant(c, 0);
    }
    return ty_emit(c, length);
}

static ty_ssa_value power(ty_compiler *c, ty_ssa_value base, ty_ssa_value exponent)
{
    double halves = 2 * ty_constant_of(c, exponent);
    if (halves != floor(halves) || fabs(halves) > 2 * MOST_MULTIPLIED_POWER)
        return plain(c, TY_OP_POW, base, exponent, 0);
    unsigned bits = (unsigned)fabs(halves);
    ty_ssa_value one = ty_emit_constant(c, 1), result = bits & 1 ? root(c, base) : one;
    for (bits /= 2; bits > 0; bits /= 2) {
        result = bits & 1 ? product(c, result, base) : result;
        base = bits > 1 ? product(c, base, base) : base;
    }
    return halves < 0 ? plain(c, TY_OP_DIVIDE, one, result, 0) : result;
}

static bool is_within(const ty_compiler *c, ty_ssa_value value, double low, double high)
{
    ty_bounds known = ty_known_bounds(c, value);
    return known.low >= low && known.high <= high && !known.nan;
}

static ty_ssa_value selection(ty_compiler *c, ty_ssa_value test, ty_ssa_value below,
                              ty_ssa_value above)
{
    ty_bounds known = ty_known_bounds(c, test);
    if (known.low >= 0 || below == above)
        return above;
    return known.high < 0 && !known.nan ? below : plain(c, TY_OP_SELECT, test, below, above);
}

/* If one operand is the constant, sets `other` to the other. */
static bool has_operand(const ty_compiler *c, const ty_ssa_value operands[2], double constant,
                        ty_ssa_value *other)
{
    bool is_first = ty_constant_of(c, operands[0]) == constant;
    *other = operands[is_first];
    return is_first || ty_constant_of(c, operands[1]) == constant;
}

/* A minimum with 1 and a maximum with 0, in either order, are one instruction. */
static ty_ssa_value extremum(ty_compiler *c, ty_op op, ty_ssa_value a, ty_ssa_value b)
{
    bool is_min = op == TY_OP_MIN;
    ty_ssa_value inner, value;
    bool saturates = has_operand(c, (ty_ssa_value[]){a, b}, is_min, &inner) &&
                     ty_step_of(c, inner)->code == (is_min ? TY_DO_MAX : TY_DO_MIN) &&
                     has_operand(c, ty_step_of(c, inner)->in, !is_min, &value) &&
                     !ty_known_bounds(c, value).nan;
    return saturates ? ty_emit_saturate(c, value) : plain(c, op, a, b, 0);
}

ty_ssa_value ty_emit_op(ty_compiler *c, ty_op op, ty_ssa_value a, ty_ssa_value b,
                        ty_ssa_value third)
{
    if (op == TY_OP_SELECT)
        return selection(c, a, b, third);
    if (c->literal || (ty_is_constant(c, a) && (ty_op_operands(op) == 1 || ty_is_constant(c, b))))
        return plain(c, op, a, b, third);
    switch (op) {
    case TY_OP_ADD: return sum(c, a, b, 1);
    case TY_OP_SUBTRACT: return sum(c, a, b, -1);
    case TY_OP_NEGATE: return ty_emit_affine(c, &a, (double[]){-1}, 1, 0);
    case TY_OP_MULTIPLY: return product(c, a, b);
    case TY_OP_DIVIDE: return quotient(c, a, b);
    case TY_OP_MIN:
    case TY_OP_MAX: return extremum(c, op, a, b);
    case TY_OP_POW: return power(c, a, b);
    case TY_OP_SQRT: return root(c, a);
    case TY_OP_ABS: return is_within(c, a, 0, INFINITY) ? a : plain(c, op, a, 0, 0);
    default: return plain(c, op, a, b, third);
    }
}

ty_ssa_value ty_emit_saturate(ty_compiler *c, ty_ssa_value a)
{
    return is_within(c, a, 0, 1)
               ? a
               : ty_emit(c, (ty_instruction){.code = TY_DO_SATURATE, .operands = 1, .in = {a}});
}

ty_ssa_value ty_emit_defined(ty_compiler *c, ty_ssa_value a)
{
    return ty_known_bounds(c, a).nan
               ? ty_emit(c, (ty_instruction){.code = TY_DO_DEFINED, .operands = 1, .in = {a}})
               : a;
}

ty_ssa_value ty_emit_mix(ty_compiler *c, ty_ssa_value a, ty_ssa_value b, ty_ssa_value t)
{
    if (a == b || is_within(c, t, -INFINITY, 0))
        return a;
    if (is_within(c, t, 1, INFINITY))
        return b;
    return ty_emit(c, (ty_instruction){.code = TY_DO_MIX, .operands = 3, .in = {a, b, t}});
}

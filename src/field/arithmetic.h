/* What each operation means, on one number. */
#ifndef TY_FIELD_ARITHMETIC_H
#define TY_FIELD_ARITHMETIC_H

#include "base/vector.h"
#include "field/operation.h"

/* POV-Ray nudges a point by this much, in a pattern's own space, before it rounds to a cell. */
#define TY_PATTERN_NUDGE 1e-10

/* Frequency and phase wrap at this, so that an exact 1 stays 1. */
#define TY_WRAP_PERIOD 1.00001

static inline double ty_fraction(double value)
{
    return value - floor(value);
}

/* Inlined, so that a constant `op` leaves only its own case. */
__attribute__((always_inline)) static inline double ty_arithmetic(ty_op op, double a, double b,
                                                                  double c)
{
    switch (op) {
    case TY_OP_ADD: return a + b;
    case TY_OP_SUBTRACT: return a - b;
    case TY_OP_MULTIPLY: return a * b;
    case TY_OP_DIVIDE: return a / b;
    case TY_OP_MOD: return fmod(a, b);
    case TY_OP_POW: return pow(a, b);
    case TY_OP_ATAN2: return atan2(a, b);
    case TY_OP_MIN: return ty_min(a, b);
    case TY_OP_MAX: return ty_max(b, a);
    case TY_OP_LESS: return a < b;
    case TY_OP_LESS_EQUAL: return a <= b;
    case TY_OP_EQUAL: return a == b;
    case TY_OP_NOT_EQUAL: return a != b;
    case TY_OP_AND: return a != 0 && b != 0;
    case TY_OP_OR: return a != 0 || b != 0;
    case TY_OP_SELECT: return a < 0 ? b : c;
    case TY_OP_NEGATE: return -a;
    case TY_OP_ABS: return fabs(a);
    case TY_OP_SQUARE: return a * a;
    case TY_OP_SQRT: return sqrt(a);
    case TY_OP_FLOOR: return floor(a);
    case TY_OP_CEIL: return ceil(a);
    case TY_OP_TRUNCATE: return trunc(a);
    case TY_OP_FRACTION: return ty_fraction(a);
    case TY_OP_SINGLE: return (float)a;
    case TY_OP_EXP: return exp(a);
    case TY_OP_LN: return log(a);
    case TY_OP_LOG: return log10(a);
    case TY_OP_SIN: return sin(a);
    case TY_OP_COS: return cos(a);
    case TY_OP_TAN: return tan(a);
    case TY_OP_ASIN: return asin(a);
    case TY_OP_ACOS: return acos(a);
    case TY_OP_ATAN: return atan(a);
    case TY_OP_SINH: return sinh(a);
    case TY_OP_COSH: return cosh(a);
    case TY_OP_TANH: return tanh(a);
    case TY_OP_ASINH: return asinh(a);
    case TY_OP_ACOSH: return acosh(a);
    case TY_OP_ATANH: return atanh(a);
    case TY_OP_COUNT: break;
    }
    return NAN;
}

#endif

/* The operations on numbers that user functions and compiled fields share. */
#ifndef TY_FIELD_OPERATION_H
#define TY_FIELD_OPERATION_H

/* X(name, operands, rough cost in nanoseconds for each point of a batch). Truth is 1 or 0, and is
 * tested exactly. SELECT is `a < 0 ? b : c`; MOD has the sign of `a`; LOG is to the base 10.
 * If either operand is NaN, MIN gives `b` and MAX gives `a`, as in POV-Ray. */
#define TY_ARITHMETIC(X)  \
    X(ADD, 2, 0.3)        \
    X(SUBTRACT, 2, 0.3)   \
    X(MULTIPLY, 2, 0.3)   \
    X(DIVIDE, 2, 0.5)     \
    X(MOD, 2, 1)          \
    X(POW, 2, 8)          \
    X(ATAN2, 2, 6)        \
    X(MIN, 2, 0.3)        \
    X(MAX, 2, 0.3)        \
    X(LESS, 2, 0.3)       \
    X(LESS_EQUAL, 2, 0.3) \
    X(EQUAL, 2, 0.3)      \
    X(NOT_EQUAL, 2, 0.3)  \
    X(AND, 2, 0.3)        \
    X(OR, 2, 0.3)         \
    X(SELECT, 3, 0.3)     \
    X(NEGATE, 1, 0.3)     \
    X(ABS, 1, 0.3)        \
    X(SQUARE, 1, 0.3)     \
    X(SQRT, 1, 0.7)       \
    X(FLOOR, 1, 0.3)      \
    X(CEIL, 1, 0.3)       \
    X(TRUNCATE, 1, 0.3)   \
    X(FRACTION, 1, 0.3)   \
    X(SINGLE, 1, 0.3)     \
    X(EXP, 1, 1.5)        \
    X(LN, 1, 3)           \
    X(LOG, 1, 3)          \
    X(SIN, 1, 3)          \
    X(COS, 1, 3)          \
    X(TAN, 1, 4)          \
    X(ASIN, 1, 4)         \
    X(ACOS, 1, 4)         \
    X(ATAN, 1, 4)         \
    X(SINH, 1, 15)        \
    X(COSH, 1, 15)        \
    X(TANH, 1, 15)        \
    X(ASINH, 1, 20)       \
    X(ACOSH, 1, 20)       \
    X(ATANH, 1, 20)

#define TY_OP_ENUMERATOR(name, operands, cost) TY_OP_##name,
typedef enum ty_op { TY_ARITHMETIC(TY_OP_ENUMERATOR) TY_OP_COUNT } ty_op;

int ty_op_operands(ty_op op);

/* Operands beyond the operation's own are ignored. The results are IEEE's: nothing fails. */
double ty_op_value(ty_op op, double a, double b, double c);

#endif

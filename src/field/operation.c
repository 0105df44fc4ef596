#include "field/operation.h"

#include "field/arithmetic.h"

int ty_op_operands(ty_op op)
{
#define OPERANDS(name, operands, cost) operands,
    static const int counts[] = {TY_ARITHMETIC(OPERANDS)};
    return counts[op];
}

double ty_op_value(ty_op op, double a, double b, double c)
{
    return ty_arithmetic(op, a, b, c);
}

#include "geometry/shapes/curve.h"

/* Rows are powers, and columns points. The cubic is Catmull and Rom's. */
static const struct {
    int span;
    double divisor, weights[4][4];
} bases[] = {
    [TY_CURVE_LINEAR] = {2, 1, {{1, 0}, {-1, 1}}},
    [TY_CURVE_QUADRATIC] = {3, 2, {{0, 2, 0}, {-1, 0, 1}, {1, -2, 1}}},
    [TY_CURVE_CUBIC] = {4, 2, {{0, 2, 0, 0}, {-1, 0, 1, 0}, {2, -5, 4, -1}, {-1, 3, -3, 1}}},
    [TY_CURVE_BEZIER] = {4, 1, {{1, 0, 0, 0}, {-3, 3, 0, 0}, {3, -6, 3, 0}, {-1, 3, -3, 1}}},
    [TY_CURVE_B_SPLINE] = {4, 6, {{1, 4, 1, 0}, {-3, 0, 3, 0}, {3, -6, 3, 0}, {-1, 3, -3, 1}}},
};

int ty_curve_span(ty_curve_kind kind)
{
    return bases[kind].span;
}

void ty_curve_piece(ty_curve_kind kind, const double *first, size_t stride, double cubic[4])
{
    for (int power = 0; power < 4; power++) {
        cubic[power] = 0;
        for (int i = 0; i < bases[kind].span; i++)
            cubic[power] += bases[kind].weights[power][i] *
                            *(const double *)((const char *)first + (size_t)i * stride);
        cubic[power] /= bases[kind].divisor;
    }
}

void ty_curve_check(ty_error_context *errors, const char *shape, ty_curve_kind kind, size_t count)
{
    if (count < (size_t)bases[kind].span)
        ty_fail(errors, TY_NOWHERE, "this kind of %s needs at least %d points", shape,
                bases[kind].span);
    if (kind == TY_CURVE_BEZIER && count % 4 != 0)
        ty_fail(errors, TY_NOWHERE, "a bezier_spline %s needs 4 points for each piece, and has %zu",
                shape, count);
}

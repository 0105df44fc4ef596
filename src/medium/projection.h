/* Projects a function that was sampled on a part of a panel, and is 0 on the rest, onto the panel's
 * own nodes. The panel's rule then gives the right integral of it times any smooth function, though
 * no node may lie in the part. */
#ifndef TY_MEDIUM_PROJECTION_H
#define TY_MEDIUM_PROJECTION_H

#include "medium/quadrature.h"

/* The eight steps of the part are shared out among those of the panel that they overlap. */
TY_INLINE ty_float8 ty_project_onto_steps(ty_float8 samples, float from, float to)
{
    float sums[TY_LANES + 2] = {0}, width = ty_maxf(to - from, 1e-7f);
    *(ty_float8 *)&sums[1] = ty_running_sum(samples) * width;
    ty_float8 edges = (ty_float8){0, 1, 2, 3, 4, 5, 6, 7} - from * TY_LANES;
    ty_float8 start = ty_float8_clamp(edges / width, 0, TY_LANES);
    ty_float8 end = ty_float8_clamp((edges + 1) / width, 0, TY_LANES);
    ty_int32x8 first = ty_float8_split(&start), last = ty_float8_split(&end);
    return ty_float8_between(sums, last, end, TY_LANES) -
           ty_float8_between(sums, first, start, TY_LANES);
}

/* The polynomial that has the same first eight Legendre moments. */
TY_INLINE ty_float8 ty_project_onto_gauss(const ty_rule *gauss, const ty_rule *sampled_by,
                                          ty_float8 samples, float from, float to)
{
    ty_float8 x = 2 * (from + (to - from) * sampled_by->places) - 1, terms[TY_LANES];
    terms[0] = samples * sampled_by->weights * (to - from);
    terms[1] = terms[0] * x;
#pragma GCC unroll 6
    for (int n = 2; n < TY_LANES; n++)
        terms[n] = (2 - 1.f / (float)n) * x * terms[n - 1] - (1 - 1.f / (float)n) * terms[n - 2];
    ty_float8 low = ty_float8_sums(terms[0], terms[1], terms[2], terms[3]);
    ty_float8 high = ty_float8_sums(terms[4], terms[5], terms[6], terms[7]), sum = {0};
#pragma GCC unroll 4
    for (int n = 0; n < TY_LANES / 2; n++)
        sum += low[n] * gauss->modes[n] + high[n] * gauss->modes[TY_LANES / 2 + n];
    return sum / gauss->weights;
}

/* The part runs from `from` to `to` of [0, 1]. A midpoint panel takes midpoint samples only. */
TY_INLINE ty_float8 ty_project(const ty_rule *onto, const ty_rule *sampled_by, ty_float8 samples,
                               float from, float to)
{
    return onto->midpoint ? ty_project_onto_steps(samples, from, to)
                          : ty_project_onto_gauss(onto, sampled_by, samples, from, to);
}

#endif

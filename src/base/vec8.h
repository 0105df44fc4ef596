/* Eight vectors or colours at once, with a ty_float8 for each component. */
#ifndef TY_BASE_VEC8_H
#define TY_BASE_VEC8_H

#include "base/float8.h"
#include "base/rgba.h"
#include "base/vector.h"

typedef struct ty_vec8 {
    ty_float8 at[3];
} ty_vec8;

TY_INLINE ty_vec8 ty_vec8_grey(ty_float8 level)
{
    return (ty_vec8){{level, level, level}};
}

TY_INLINE ty_vec8 ty_vec8_color(ty_rgba color)
{
    return (ty_vec8){{ty_float8_all(color[0]), ty_float8_all(color[1]), ty_float8_all(color[2])}};
}

TY_INLINE ty_vec8 ty_vec8_of_colors(const ty_rgba colors[TY_LANES])
{
    ty_vec8 all;
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++)
        all.at[c] = (ty_float8){colors[0][c], colors[1][c], colors[2][c], colors[3][c],
                                colors[4][c], colors[5][c], colors[6][c], colors[7][c]};
    return all;
}

/* The sum of the four lanes of each. */
TY_INLINE ty_float8 ty_rgba_totals(const ty_rgba quads[TY_LANES])
{
#ifdef __AVX2__
    return _mm256_hadd_ps(
        _mm256_hadd_ps(_mm256_set_m128(quads[4], quads[0]), _mm256_set_m128(quads[5], quads[1])),
        _mm256_hadd_ps(_mm256_set_m128(quads[6], quads[2]), _mm256_set_m128(quads[7], quads[3])));
#else
    ty_float8 totals;
    for (int i = 0; i < TY_LANES; i++)
        totals[i] = (quads[i][0] + quads[i][1]) + (quads[i][2] + quads[i][3]);
    return totals;
#endif
}

/* The inverse of ty_vec8_of_colors(), with a fourth lane for each colour. */
TY_INLINE void ty_vec8_store_colors(ty_vec8 a, ty_float8 fourth, ty_rgba colors[TY_LANES])
{
#ifdef __AVX2__
    __m256 low[] = {_mm256_unpacklo_ps(a.at[0], a.at[1]), _mm256_unpacklo_ps(a.at[2], fourth)};
    __m256 high[] = {_mm256_unpackhi_ps(a.at[0], a.at[1]), _mm256_unpackhi_ps(a.at[2], fourth)};
    __m256 pairs[] = {
        _mm256_shuffle_ps(low[0], low[1], 0x44), _mm256_shuffle_ps(low[0], low[1], 0xee),
        _mm256_shuffle_ps(high[0], high[1], 0x44), _mm256_shuffle_ps(high[0], high[1], 0xee)};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        colors[i] = _mm256_castps256_ps128(pairs[i]),
        colors[i + 4] = _mm256_extractf128_ps(pairs[i], 1);
#else
    for (int i = 0; i < TY_LANES; i++)
        colors[i] = (ty_rgba){a.at[0][i], a.at[1][i], a.at[2][i], fourth[i]};
#endif
}

TY_INLINE ty_vec8 ty_vec8_vector(ty_vec3 vector)
{
    return (ty_vec8){{ty_float8_all((float)vector.at[0]), ty_float8_all((float)vector.at[1]),
                      ty_float8_all((float)vector.at[2])}};
}

TY_INLINE ty_rgba ty_vec8_color_at(const ty_vec8 *a, unsigned lane)
{
    return (ty_rgba){a->at[0][lane], a->at[1][lane], a->at[2][lane]};
}

TY_INLINE ty_vec3 ty_vec8_vector_at(const ty_vec8 *a, unsigned lane)
{
    return ty_vec(a->at[0][lane], a->at[1][lane], a->at[2][lane]);
}

TY_INLINE void ty_vec8_set_color(ty_vec8 *a, unsigned lane, ty_rgba color)
{
    a->at[0][lane] = color[0], a->at[1][lane] = color[1], a->at[2][lane] = color[2];
}

TY_INLINE void ty_vec8_set_vector(ty_vec8 *a, unsigned lane, ty_vec3 vector)
{
    ty_vec8_set_color(a, lane, (ty_rgba){(float)vector.x, (float)vector.y, (float)vector.z});
}

TY_INLINE ty_vec8 ty_vec8_add(ty_vec8 a, ty_vec8 b)
{
    return (ty_vec8){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

TY_INLINE ty_vec8 ty_vec8_sub(ty_vec8 a, ty_vec8 b)
{
    return (ty_vec8){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

TY_INLINE ty_vec8 ty_vec8_mul(ty_vec8 a, ty_vec8 b)
{
    return (ty_vec8){{a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2]}};
}

TY_INLINE ty_vec8 ty_vec8_scale(ty_vec8 a, ty_float8 factor)
{
    return (ty_vec8){{a.at[0] * factor, a.at[1] * factor, a.at[2] * factor}};
}

TY_INLINE ty_vec8 ty_vec8_step(ty_vec8 a, ty_vec8 b, ty_float8 factor)
{
    return (ty_vec8){
        {a.at[0] + b.at[0] * factor, a.at[1] + b.at[1] * factor, a.at[2] + b.at[2] * factor}};
}

TY_INLINE ty_vec8 ty_vec8_pick(ty_int32x8 mask, ty_vec8 a, ty_vec8 b)
{
    return (ty_vec8){{ty_float8_pick(mask, a.at[0], b.at[0]),
                      ty_float8_pick(mask, a.at[1], b.at[1]),
                      ty_float8_pick(mask, a.at[2], b.at[2])}};
}

TY_INLINE ty_vec8 ty_vec8_keep(ty_int32x8 mask, ty_vec8 a)
{
    return (ty_vec8){{ty_float8_keep(mask, a.at[0]), ty_float8_keep(mask, a.at[1]),
                      ty_float8_keep(mask, a.at[2])}};
}

TY_INLINE ty_vec8 ty_vec8_abs(ty_vec8 a)
{
    return (ty_vec8){{ty_float8_abs(a.at[0]), ty_float8_abs(a.at[1]), ty_float8_abs(a.at[2])}};
}

TY_INLINE ty_float8 ty_vec8_dot(ty_vec8 a, ty_vec8 b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

TY_INLINE ty_float8 ty_vec8_least(ty_vec8 a)
{
    return ty_float8_min(ty_float8_min(a.at[0], a.at[1]), a.at[2]);
}

TY_INLINE ty_float8 ty_vec8_most(ty_vec8 a)
{
    return ty_float8_max(ty_float8_max(a.at[0], a.at[1]), a.at[2]);
}

/* The greatest magnitude of a component. */
TY_INLINE ty_float8 ty_vec8_peak(ty_vec8 a)
{
    return ty_vec8_most(ty_vec8_abs(a));
}

/* The sum of the components' magnitudes. */
TY_INLINE ty_float8 ty_vec8_norm(ty_vec8 a)
{
    a = ty_vec8_abs(a);
    return a.at[0] + a.at[1] + a.at[2];
}

/* ty_rgb_grey() in each lane. */
TY_INLINE ty_float8 ty_vec8_luminance(ty_vec8 color)
{
    return ty_vec8_dot(
        color, ty_vec8_color((ty_rgba){ty_rgba_grey((ty_rgba){1}), ty_rgba_grey((ty_rgba){0, 1}),
                                       ty_rgba_grey((ty_rgba){0, 0, 1})}));
}

/* The mean transmittance over an even slab of an optical depth. */
TY_INLINE ty_float8 ty_mean_transmittance(ty_float8 depth)
{
    return ty_float8_pick(ty_float8_abs(depth) > 0.02f, (1 - ty_float8_exp(-depth)) / depth,
                          1 - depth / 2);
}

/* The transmittance of optical depths, by Beer's law. */
TY_INLINE ty_vec8 ty_vec8_transmittance(ty_vec8 depth)
{
    return (ty_vec8){
        {ty_float8_exp(-depth.at[0]), ty_float8_exp(-depth.at[1]), ty_float8_exp(-depth.at[2])}};
}

/* ty_direction_about() in each lane. */
TY_INLINE ty_vec8 ty_vec8_about(ty_vec8 axis, ty_float8 mu, ty_float8 turn)
{
    ty_float8 x = 2 * turn - 1, xx = x * x;
    ty_float8 tangent = x * (0.7853982f + xx * (0.1626176f + xx * (0.0342492f + xx * 0.0177351f)));
    ty_float8 tt = tangent * tangent, half_sine = 2 * tangent, half_cosine = 1 - tt;
    ty_float8 scale = ty_float8_sqrt(ty_float8_max((1 - mu) * (1 + mu), ty_float8_all(0))) /
                      ((1 + tt) * (1 + tt));
    ty_float8 sign = ty_float8_pick(axis.at[2] < 0, ty_float8_all(-1), ty_float8_all(1));
    ty_float8 a = -1 / (sign + axis.at[2]), b = axis.at[0] * axis.at[1] * a;
    ty_vec8 first = {{1 + sign * axis.at[0] * axis.at[0] * a, sign * b, -sign * axis.at[0]}};
    ty_vec8 second = {{b, sign + axis.at[1] * axis.at[1] * a, -axis.at[1]}};
    ty_vec8 result = ty_vec8_step(ty_vec8_scale(axis, mu), first,
                                  scale * (half_cosine * half_cosine - half_sine * half_sine));
    result = ty_vec8_step(result, second, scale * 2 * half_sine * half_cosine);
    return ty_vec8_scale(result, (3 - ty_vec8_dot(result, result)) / 2);
}

#endif

/* Eight floats at once, for kernels whose unit of work is eight samples whatever the width of the
 * registers. Work in double precision is written as plain loops under TY_VECTORISE instead. */
#ifndef TY_BASE_OCTET_H
#define TY_BASE_OCTET_H

#include <math.h>
#include <stdint.h>

#include "base/inline.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { TY_OCTET = 8 };

typedef float ty_octet __attribute__((vector_size(32), aligned(4)));
typedef int32_t ty_octet_bits __attribute__((vector_size(32)));

/* Promises that the passes of the next loop are independent. */
#define TY_VECTORISE _Pragma("omp simd")

TY_INLINE ty_octet ty_octet_all(float value)
{
    return (ty_octet){value, value, value, value, value, value, value, value};
}

/* `a` where a comparison gave true, and `b` elsewhere. */
TY_INLINE ty_octet ty_octet_pick(ty_octet_bits mask, ty_octet a, ty_octet b)
{
    return (ty_octet)((mask & (ty_octet_bits)a) | (~mask & (ty_octet_bits)b));
}

TY_INLINE ty_octet ty_octet_abs(ty_octet a)
{
    return (ty_octet)((ty_octet_bits)a & INT32_MAX);
}

/* Like ty_min() and ty_max(), these give `b` where either is NaN. */
TY_INLINE ty_octet ty_octet_min(ty_octet a, ty_octet b)
{
#ifdef __AVX2__
    return _mm256_min_ps(a, b);
#else
    TY_VECTORISE
    for (int i = 0; i < TY_OCTET; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
#endif
}

TY_INLINE ty_octet ty_octet_max(ty_octet a, ty_octet b)
{
#ifdef __AVX2__
    return _mm256_max_ps(a, b);
#else
    return -ty_octet_min(-a, -b);
#endif
}

TY_INLINE ty_octet ty_octet_clamp(ty_octet a, float low, float high)
{
    return ty_octet_min(ty_octet_max(a, ty_octet_all(low)), ty_octet_all(high));
}

TY_INLINE ty_octet ty_octet_sqrt(ty_octet a)
{
#ifdef __AVX2__
    return _mm256_sqrt_ps(a);
#else
    TY_VECTORISE
    for (int i = 0; i < TY_OCTET; i++)
        a[i] = sqrtf(a[i]);
    return a;
#endif
}

TY_INLINE float ty_octet_sum(ty_octet a)
{
    typedef float quartet __attribute__((vector_size(16)));
    quartet half = (quartet){a[0], a[1], a[2], a[3]} + (quartet){a[4], a[5], a[6], a[7]};
    half += (quartet){half[2], half[3], half[0], half[1]};
    return half[0] + half[1];
}

/* The sums of four octets in the first four lanes, and 0 in the rest. */
TY_INLINE ty_octet ty_octet_sums(ty_octet a, ty_octet b, ty_octet c, ty_octet d)
{
#ifdef __AVX2__
    __m256 halves = _mm256_hadd_ps(_mm256_hadd_ps(a, b), _mm256_hadd_ps(c, d));
    return _mm256_zextps128_ps256(_mm256_castps256_ps128(halves) +
                                  _mm256_extractf128_ps(halves, 1));
#else
    const ty_octet *all[] = {&a, &b, &c, &d};
    ty_octet sums = {0};
    for (int i = 0; i < 4; i++) {
        ty_octet v = *all[i]; /* Added in the same order as above. */
        sums[i] = ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]));
    }
    return sums;
#endif
}

/* A bit for each lane that is not 0. */
TY_INLINE unsigned ty_octet_nonzero(ty_octet a)
{
#ifdef __AVX2__
    return (unsigned)_mm256_movemask_ps((ty_octet)(a != 0));
#else
    unsigned bits = 0;
    for (int i = 0; i < TY_OCTET; i++)
        bits |= (unsigned)(a[i] != 0) << i;
    return bits;
#endif
}

/* Of numbers that are not negative: returns the whole parts, and leaves the fractions. */
TY_INLINE ty_octet_bits ty_octet_split(ty_octet *a)
{
    ty_octet_bits whole = __builtin_convertvector(*a, ty_octet_bits);
    *a -= __builtin_convertvector(whole, ty_octet);
    return whole;
}

/* Interpolates from values[at] to values[at + 1] in the first `count` lanes, which is 1 or 8. */
TY_INLINE ty_octet ty_octet_between(const float *values, ty_octet_bits at, ty_octet part, int count)
{
    ty_octet first = {values[at[0]]}, second = {values[at[0] + 1]};
#ifdef __AVX2__
    if (count > 1) {
        __m128 pairs[TY_OCTET / 2];
#pragma GCC unroll 4
        for (int i = 0; i < TY_OCTET; i += 2)
            pairs[i / 2] = _mm_loadh_pi(_mm_castsi128_ps(_mm_loadu_si64(values + at[i])),
                                        (const __m64 *)(values + at[i + 1]));
        __m256 low = _mm256_set_m128(pairs[2], pairs[0]),
               high = _mm256_set_m128(pairs[3], pairs[1]);
        first = _mm256_shuffle_ps(low, high, 0x88);
        second = _mm256_shuffle_ps(low, high, 0xdd);
    }
#else
    for (int i = 1; i < count; i++) {
        first[i] = values[at[i]];
        second[i] = values[at[i] + 1];
    }
#endif
    return first + (second - first) * part;
}

/* Right to 4e-6. The argument is limited to [-60, 40], so that products stay normal numbers. */
TY_INLINE ty_octet ty_octet_exp(ty_octet x)
{
    const float rounder = 0x1.8p23f; /* Adding it leaves the nearest integer in the low bits. */
    ty_octet power = ty_octet_clamp(x, -60, 40) * 1.44269504f;
    ty_octet whole = power + rounder, f = (power - (whole - rounder)) * 0.693147181f;
    ty_octet series = 1 + f * (1 + f * (0.5f + f * (1 / 6.f + f * (1 / 24.f + f * (1 / 120.f)))));
    return series * (ty_octet)((((ty_octet_bits)whole + 127) & 0xff) << 23);
}

/* Of positive numbers; right to 2e-6. */
TY_INLINE ty_octet ty_octet_log(ty_octet x)
{
    const int32_t root_half = 0x3f3504f3, mantissa = 0x7fffff;
    ty_octet_bits shifted = (ty_octet_bits)x - root_half;
    ty_octet near_one = (ty_octet)((shifted & mantissa) + root_half);
    ty_octet s = (near_one - 1) / (near_one + 1), s2 = s * s;
    ty_octet exponent = __builtin_convertvector(shifted >> 23, ty_octet);
    return exponent * 0.693147181f + s * (2 + s2 * (2 / 3.f + s2 * (2 / 5.f + s2 * (2 / 7.f))));
}

/* A base below 1e-30 counts as that. */
TY_INLINE ty_octet ty_octet_pow(ty_octet base, float exponent)
{
    return ty_octet_exp(ty_octet_log(ty_octet_max(base, ty_octet_all(1e-30f))) * exponent);
}

#endif

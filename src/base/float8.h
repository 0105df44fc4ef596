/* Eight floats at once, for kernels whose unit of work is eight samples whatever the width of the
 * registers. Work in double precision is written as plain loops under TY_VECTORISE instead. */
#ifndef TY_BASE_FLOAT8_H
#define TY_BASE_FLOAT8_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/inline.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { TY_LANES = 8 };

typedef float ty_float8 __attribute__((vector_size(32), aligned(4)));
typedef int32_t ty_int32x8 __attribute__((vector_size(32), aligned(4)));

/* Promises that the passes of the next loop are independent. */
#define TY_VECTORISE _Pragma("omp simd")

/* Loops over the numbers of the bits that are set. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `lane` is declared here. */
#define TY_EACH_LANE(lane, bits)                                            \
    for (unsigned lane##s_left = (bits), lane = 0;                          \
         lane##s_left && (lane = (unsigned)__builtin_ctz(lane##s_left), 1); \
         lane##s_left &= lane##s_left - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* With narrower registers, GCC would store eight floats and stall in loading them as vectors. */
TY_INLINE ty_float8 ty_float8_all(float value)
{
#ifdef __AVX2__
    return (ty_float8){value, value, value, value, value, value, value, value};
#else
    union {
        float __attribute__((vector_size(16))) halves[2];
        ty_float8 all;
    } both = {{{value, value, value, value}, {value, value, value, value}}};
    return both.all;
#endif
}

/* `a` where a comparison gave true, and `b` elsewhere. */
TY_INLINE ty_float8 ty_float8_pick(ty_int32x8 mask, ty_float8 a, ty_float8 b)
{
    return (ty_float8)((mask & (ty_int32x8)a) | (~mask & (ty_int32x8)b));
}

/* A bit for each lane in which a comparison holds. */
TY_INLINE unsigned ty_mask_bits(ty_int32x8 mask)
{
#ifdef __AVX2__
    return (unsigned)_mm256_movemask_ps((ty_float8)mask);
#else
    unsigned bits = 0;
    for (int i = 0; i < TY_LANES; i++)
        bits |= (unsigned)(mask[i] != 0) << i;
    return bits;
#endif
}

/* The inverse of that. */
TY_INLINE ty_int32x8 ty_mask_of(unsigned bits)
{
    return ((ty_int32x8){1, 2, 4, 8, 16, 32, 64, 128} & (int32_t)bits) != 0;
}

/* `a` where a comparison gave true, and 0 elsewhere. */
TY_INLINE ty_float8 ty_float8_keep(ty_int32x8 mask, ty_float8 a)
{
    return (ty_float8)(mask & (ty_int32x8)a);
}

TY_INLINE ty_int32x8 ty_int32x8_all(int32_t value)
{
    return (ty_int32x8){0} + value;
}

TY_INLINE ty_int32x8 ty_int32x8_pick(ty_int32x8 mask, ty_int32x8 a, ty_int32x8 b)
{
    return (mask & a) | (~mask & b);
}

TY_INLINE ty_float8 ty_float8_of_ints(ty_int32x8 a)
{
    return __builtin_convertvector(a, ty_float8);
}

/* Rounds towards 0. */
TY_INLINE ty_int32x8 ty_float8_truncate(ty_float8 a)
{
    return __builtin_convertvector(a, ty_int32x8);
}

/* Arithmetic on these is fast with any instruction set, but comparisons are not. */
typedef double ty_double8 __attribute__((vector_size(64), aligned(8)));

/* Left to itself, GCC converts each half apart. */
#ifdef __AVX512F__
#define TY_WIDEN(floats) ((ty_double8)_mm512_cvtps_pd(floats))
#define TY_NARROW(doubles) ((ty_float8)_mm512_cvtpd_ps(doubles))
#else
#define TY_WIDEN(floats) __builtin_convertvector(floats, ty_double8)
#define TY_NARROW(doubles) __builtin_convertvector(doubles, ty_float8)
#endif

/* Eight doubles less another, rounded after the subtraction. */
TY_INLINE ty_float8 ty_float8_offsets(const double *values, double origin)
{
    return TY_NARROW(*(const ty_double8 *)values - origin);
}

/* Adds to eight doubles. */
TY_INLINE void ty_float8_add_to(double *values, ty_float8 a)
{
    *(ty_double8 *)values += TY_WIDEN(a);
}

TY_INLINE ty_float8 ty_float8_gather(const float *values, ty_int32x8 at)
{
    return (ty_float8){values[at[0]], values[at[1]], values[at[2]], values[at[3]],
                       values[at[4]], values[at[5]], values[at[6]], values[at[7]]};
}

/* The permutation that brings the lanes whose bits are set to the front, in order. */
TY_INLINE ty_int32x8 ty_lanes_to_front(unsigned bits)
{
#ifdef __AVX512VL__
    return (ty_int32x8)_mm256_maskz_compress_epi32((__mmask8)bits,
                                                   (__m256i)(ty_int32x8){0, 1, 2, 3, 4, 5, 6, 7});
#else
    /* Each digit is the number of a lane. */
    static const uint16_t halves[] = {0,   0,    0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                      0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    uint32_t digits = halves[bits & 15] | (halves[bits >> 4] + 0x4444u)
                                              << 4 * __builtin_popcount(bits & 15);
    return ty_int32x8_all((int32_t)digits) >> (ty_int32x8){0, 4, 8, 12, 16, 20, 24, 28} & 7;
#endif
}

TY_INLINE ty_float8 ty_float8_abs(ty_float8 a)
{
    return (ty_float8)((ty_int32x8)a & INT32_MAX);
}

/* Like ty_min() and ty_max(), these give `b` where either is NaN. */
TY_INLINE ty_float8 ty_float8_min(ty_float8 a, ty_float8 b)
{
#ifdef __AVX2__
    return _mm256_min_ps(a, b);
#else
    TY_VECTORISE
    for (int i = 0; i < TY_LANES; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
#endif
}

TY_INLINE ty_float8 ty_float8_max(ty_float8 a, ty_float8 b)
{
#ifdef __AVX2__
    return _mm256_max_ps(a, b);
#else
    return -ty_float8_min(-a, -b);
#endif
}

TY_INLINE ty_float8 ty_float8_clamp(ty_float8 a, float low, float high)
{
    return ty_float8_min(ty_float8_max(a, ty_float8_all(low)), ty_float8_all(high));
}

TY_INLINE ty_float8 ty_float8_sqrt(ty_float8 a)
{
#ifdef __AVX2__
    return _mm256_sqrt_ps(a);
#else
    TY_VECTORISE
    for (int i = 0; i < TY_LANES; i++)
        a[i] = sqrtf(a[i]);
    return a;
#endif
}

TY_INLINE float ty_float8_sum(ty_float8 a)
{
    typedef float quartet __attribute__((vector_size(16)));
    quartet half = (quartet){a[0], a[1], a[2], a[3]} + (quartet){a[4], a[5], a[6], a[7]};
    half += (quartet){half[2], half[3], half[0], half[1]};
    return half[0] + half[1];
}

/* No lane may be NaN. */
TY_INLINE float ty_float8_least(ty_float8 a)
{
    a = ty_float8_min(a, (ty_float8){a[4], a[5], a[6], a[7], a[0], a[1], a[2], a[3]});
    a = ty_float8_min(a, (ty_float8){a[2], a[3], a[0], a[1], a[6], a[7], a[4], a[5]});
    return a[0] < a[1] ? a[0] : a[1];
}

TY_INLINE int32_t ty_int32x8_least(ty_int32x8 a)
{
#ifdef __AVX2__
    __m128i half =
        _mm_min_epi32(_mm256_castsi256_si128((__m256i)a), _mm256_extracti128_si256((__m256i)a, 1));
    half = _mm_min_epi32(half, _mm_shuffle_epi32(half, 0x4e));
    return _mm_cvtsi128_si32(_mm_min_epi32(half, _mm_shuffle_epi32(half, 0xb1)));
#else
    int32_t least = a[0];
    for (int i = 1; i < TY_LANES; i++)
        least = a[i] < least ? a[i] : least;
    return least;
#endif
}

/* The sums of four vectors in the first four lanes, and 0 in the rest. */
TY_INLINE ty_float8 ty_float8_sums(ty_float8 a, ty_float8 b, ty_float8 c, ty_float8 d)
{
#ifdef __AVX2__
    __m256 halves = _mm256_hadd_ps(_mm256_hadd_ps(a, b), _mm256_hadd_ps(c, d));
    return _mm256_zextps128_ps256(_mm256_castps256_ps128(halves) +
                                  _mm256_extractf128_ps(halves, 1));
#else
    const ty_float8 *all[] = {&a, &b, &c, &d};
    ty_float8 sums = {0};
    for (int i = 0; i < 4; i++) {
        ty_float8 v = *all[i]; /* Added in the same order as above. */
        sums[i] = ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]));
    }
    return sums;
#endif
}

/* A bit for each lane that is not 0. */
TY_INLINE unsigned ty_float8_nonzero(ty_float8 a)
{
    return ty_mask_bits(a != 0);
}

/* Of numbers that are not negative: returns the whole parts, and leaves the fractions. */
TY_INLINE ty_int32x8 ty_float8_split(ty_float8 *a)
{
    ty_int32x8 whole = ty_float8_truncate(*a);
    *a -= ty_float8_of_ints(whole);
    return whole;
}

/* Lane i of the result is lane at[i] of `a`. */
TY_INLINE ty_float8 ty_float8_permute(ty_float8 a, ty_int32x8 at)
{
#ifdef __AVX2__
    return _mm256_permutevar8x32_ps(a, (__m256i)at);
#else
    ty_float8 result;
    for (int i = 0; i < TY_LANES; i++)
        result[i] = a[at[i] & (TY_LANES - 1)];
    return result;
#endif
}

/* Stores the lanes whose bits are set, over any eight things of 32 bits. */
TY_INLINE void ty_float8_store_lanes(void *to, ty_float8 a, unsigned lanes)
{
#ifdef __AVX512VL__
    _mm256_mask_storeu_ps(to, (__mmask8)lanes, a);
#else
    ty_float8 old;
    memcpy(&old, to, sizeof old);
    old = ty_float8_pick(ty_mask_of(lanes), a, old);
    memcpy(to, &old, sizeof old);
#endif
}

/* In some lanes of eight doubles, lane i becomes from[at[i]]. */
TY_INLINE void ty_double8_take(double *values, const double *from, ty_int32x8 at, unsigned lanes)
{
#ifdef __AVX512F__
    _mm512_mask_storeu_pd(
        values, (__mmask8)lanes,
        _mm512_permutexvar_pd(_mm512_cvtepi32_epi64((__m256i)at), _mm512_loadu_pd(from)));
#else
    TY_EACH_LANE (i, lanes)
        values[i] = from[at[i]];
#endif
}

/* Interpolates from values[at] to values[at + 1] in the first `count` lanes, which is 1 or 8. */
TY_INLINE ty_float8 ty_float8_between(const float *values, ty_int32x8 at, ty_float8 part, int count)
{
    ty_float8 first = {values[at[0]]}, second = {values[at[0] + 1]};
#ifdef __AVX2__
    if (count > 1) {
        __m128 pairs[TY_LANES / 2];
#pragma GCC unroll 4
        for (int i = 0; i < TY_LANES; i += 2)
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
TY_INLINE ty_float8 ty_float8_exp(ty_float8 x)
{
    const float rounder = 0x1.8p23f; /* Adding it leaves the nearest integer in the low bits. */
    ty_float8 power = ty_float8_clamp(x, -60, 40) * 1.44269504f;
    ty_float8 whole = power + rounder, f = power - (whole - rounder), square = f * f;
    ty_float8 series =
        (1 + f * 0.693147181f) + square * ((0.240226507f + f * 0.0555041087f) +
                                           square * (0.00961812911f + f * 0.00133335581f));

    return series * (ty_float8)((((ty_int32x8)whole + 127) & 0xff) << 23);
}

/* Of positive numbers; right to 2e-6. */
TY_INLINE ty_float8 ty_float8_log(ty_float8 x)
{
    const int32_t root_half = 0x3f3504f3, mantissa = 0x7fffff;
    ty_int32x8 shifted = (ty_int32x8)x - root_half;
    ty_float8 near_one = (ty_float8)((shifted & mantissa) + root_half);
    ty_float8 s = (near_one - 1) / (near_one + 1), s2 = s * s;
    ty_float8 exponent = __builtin_convertvector(shifted >> 23, ty_float8);
    return exponent * 0.693147181f +
           s * ((2 + s2 * (2 / 3.f)) + s2 * s2 * (2 / 5.f + s2 * (2 / 7.f)));
}

/* A base below 1e-30 counts as that. */
TY_INLINE ty_float8 ty_float8_pow(ty_float8 base, float exponent)
{
    return ty_float8_exp(ty_float8_log(ty_float8_max(base, ty_float8_all(1e-30f))) * exponent);
}

#endif

/* Vectors as wide as the instruction set that a kernel is built for; see base/simd.h.
 *
 * They are GCC vector types, so the usual operators work on them, and a comparison gives a mask.
 * Only this header uses intrinsics. Each has a portable form, so the logic for any width can be
 * built and tested on any processor. */
#ifndef TY_BASE_LANES_H
#define TY_BASE_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/inline.h"

#if defined(TY_TARGET_AVX512)
#define TY_DOUBLES 8
#elif defined(TY_TARGET_AVX2)
#define TY_DOUBLES 4
#else
#define TY_DOUBLES 2
#endif

/* Never more than 8, the least length of a batch. */
#define TY_FLOATS (TY_DOUBLES == 2 ? 4 : 8)

#if TY_DOUBLES == 8 && defined(__AVX512F__)
#include <immintrin.h>
#define TY_X86(operation) _mm512_##operation##_pd
#elif TY_DOUBLES == 4 && defined(__AVX2__)
#include <immintrin.h>
#define TY_X86(operation) _mm256_##operation##_pd
#elif TY_DOUBLES == 2 && defined(__SSE2__)
#include <emmintrin.h>
#define TY_X86(operation) _mm_##operation##_pd
#elif TY_DOUBLES == 2 && defined(__aarch64__)
#include <arm_neon.h>
#define TY_NEON
#endif

#define TY_VECTOR(type, lanes) __attribute__((vector_size((lanes) * sizeof(type)))) type

typedef TY_VECTOR(double, TY_DOUBLES) ty_doubles;
typedef TY_VECTOR(int64_t, TY_DOUBLES) ty_longs;
typedef TY_VECTOR(float, TY_FLOATS) ty_floats;
typedef TY_VECTOR(int32_t, TY_FLOATS) ty_ints;
typedef TY_VECTOR(float, 4) ty_quad;
typedef TY_VECTOR(int32_t, 4) ty_int_quad;

/* Before a loop of up to eight passes, so that its arrays of vectors stay in registers. */
#define TY_UNROLLED _Pragma("GCC unroll 8")

/* Picks lanes by number from two vectors of floats, as if they were one. */
#ifdef __clang__
#define TY_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define TY_SHUFFLE(a, b, ...) \
    __builtin_shuffle(a, b, (TY_VECTOR(int32_t, sizeof(a) / 4)){__VA_ARGS__})
#endif

TY_INLINE ty_doubles ty_doubles_all(double value)
{
    return value - (ty_doubles){0};
}

TY_INLINE ty_floats ty_floats_all(float value)
{
    return value - (ty_floats){0};
}

/* `a` where the mask is set, and `b` elsewhere. */
TY_INLINE ty_doubles ty_doubles_select(ty_longs mask, ty_doubles a, ty_doubles b)
{
#if TY_DOUBLES == 4 && defined(TY_X86)
    return _mm256_blendv_pd(b, a, (ty_doubles)mask);
#else
    return (ty_doubles)((mask & (ty_longs)a) | (~mask & (ty_longs)b));
#endif
}

/* `a` where the mask is set, and zero elsewhere. */
TY_INLINE ty_doubles ty_doubles_keep(ty_longs mask, ty_doubles a)
{
    return (ty_doubles)(mask & (ty_longs)a);
}

/* A bit for each lane in which a comparison holds. */
TY_INLINE unsigned ty_longs_bits(ty_longs mask)
{
#if TY_DOUBLES == 8 && defined(TY_X86)
    return _mm512_movepi64_mask((__m512i)mask);
#elif defined(TY_X86)
    return (unsigned)TY_X86(movemask)((ty_doubles)mask);
#else
    unsigned bits = 0;
    for (int i = 0; i < TY_DOUBLES; i++)
        bits |= (unsigned)(mask[i] != 0) << i;
    return bits;
#endif
}

TY_INLINE bool ty_longs_any(ty_longs mask)
{
    return ty_longs_bits(mask) != 0;
}

/* A bit for each lane in which a comparison holds. */
TY_INLINE unsigned ty_ints_bits(ty_ints mask)
{
#if TY_FLOATS == 8 && defined(__AVX2__)
    return (unsigned)_mm256_movemask_ps((ty_floats)mask);
#elif TY_FLOATS == 4 && defined(TY_X86)
    return (unsigned)_mm_movemask_ps((ty_floats)mask);
#else
    unsigned bits = 0;
    for (int i = 0; i < TY_FLOATS; i++)
        bits |= (unsigned)(mask[i] != 0) << i;
    return bits;
#endif
}

TY_INLINE bool ty_ints_any(ty_ints mask)
{
    return ty_ints_bits(mask) != 0;
}

/* Like ty_min() and ty_max(), they give `b` if either is NaN. */
TY_INLINE ty_doubles ty_doubles_min(ty_doubles a, ty_doubles b)
{
#ifdef TY_X86
    return TY_X86(min)(a, b);
#else
    return ty_doubles_select(a < b, a, b);
#endif
}

TY_INLINE ty_doubles ty_doubles_max(ty_doubles a, ty_doubles b)
{
#ifdef TY_X86
    return TY_X86(max)(a, b);
#else
    return ty_doubles_select(a > b, a, b);
#endif
}

TY_INLINE ty_doubles ty_doubles_clamp(ty_doubles a, double low, double high)
{
    return ty_doubles_min(ty_doubles_max(a, ty_doubles_all(low)), ty_doubles_all(high));
}

TY_INLINE ty_doubles ty_doubles_abs(ty_doubles a)
{
    return (ty_doubles)((ty_longs)a & INT64_MAX);
}

/* The magnitude of `size`, which must not be negative, with the sign of `sign`. */
TY_INLINE ty_doubles ty_doubles_signed(ty_doubles size, ty_doubles sign)
{
    return (ty_doubles)((ty_longs)size | ((ty_longs)sign & INT64_MIN));
}

TY_INLINE ty_doubles ty_doubles_sqrt(ty_doubles a)
{
#if defined(TY_X86)
    return TY_X86(sqrt)(a);
#elif defined(TY_NEON)
    return vsqrtq_f64(a);
#else
    for (int i = 0; i < TY_DOUBLES; i++)
        a[i] = sqrt(a[i]);
    return a;
#endif
}

TY_INLINE ty_doubles ty_doubles_floor(ty_doubles a)
{
#if TY_DOUBLES > 2 && defined(TY_X86)
    return TY_X86(floor)(a);
#elif defined(TY_NEON)
    return vrndmq_f64(a);
#else
    ty_doubles size = ty_doubles_abs(a), nearest = ty_doubles_signed(size + 0x1p52 - 0x1p52, a);
    nearest -= ty_doubles_keep(nearest > a, ty_doubles_all(1));
    return ty_doubles_select(size < 0x1p52, nearest, a);
#endif
}

TY_INLINE ty_doubles ty_doubles_truncate(ty_doubles a)
{
    return ty_doubles_signed(ty_doubles_floor(ty_doubles_abs(a)), a);
}

/* These three convert TY_FLOATS lanes, which fill one or two vectors of doubles. */
TY_INLINE ty_floats ty_floats_narrow(const ty_doubles *from)
{
#if TY_DOUBLES == 8 && defined(TY_X86)
    return _mm512_cvtpd_ps(*from);
#elif TY_DOUBLES == 4 && defined(TY_X86)
    return _mm256_set_m128(_mm256_cvtpd_ps(from[1]), _mm256_cvtpd_ps(from[0]));
#else
    TY_VECTOR(double, TY_FLOATS) wide;
    memcpy(&wide, from, sizeof wide);
    return __builtin_convertvector(wide, ty_floats);
#endif
}

TY_INLINE void ty_floats_widen(ty_floats from, ty_doubles *to)
{
#if TY_DOUBLES == 8 && defined(TY_X86)
    *to = _mm512_cvtps_pd(from);
#elif TY_DOUBLES == 4 && defined(TY_X86)
    to[0] = _mm256_cvtps_pd(_mm256_castps256_ps128(from));
    to[1] = _mm256_cvtps_pd(_mm256_extractf128_ps(from, 1));
#else
    typedef TY_VECTOR(double, TY_FLOATS) doubles;
    doubles wide = __builtin_convertvector(from, doubles);
    memcpy(to, &wide, sizeof wide);
#endif
}

#if TY_FLOATS == 8
#define TY_EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#define TY_ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15
#define TY_LOW_PAIRS 0, 8, 1, 9, 2, 10, 3, 11
#define TY_HIGH_PAIRS 4, 12, 5, 13, 6, 14, 7, 15
#else
#define TY_EVEN_LANES 0, 2, 4, 6
#define TY_ODD_LANES 1, 3, 5, 7
#define TY_LOW_PAIRS 0, 4, 1, 5
#define TY_HIGH_PAIRS 2, 6, 3, 7
#endif

/* The lowest 32 bits of each double. */
TY_INLINE ty_ints ty_ints_low_bits(const ty_doubles *from)
{
#if TY_DOUBLES == 8 && defined(TY_X86)
    return (ty_ints)_mm512_cvtepi64_epi32((__m512i)*from);
#elif TY_DOUBLES == TY_FLOATS
    return __builtin_convertvector((ty_longs)*from, ty_ints);
#elif __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    return (ty_ints)TY_SHUFFLE((ty_floats)from[0], (ty_floats)from[1], TY_EVEN_LANES);
#else
    return (ty_ints)TY_SHUFFLE((ty_floats)from[0], (ty_floats)from[1], TY_ODD_LANES);
#endif
}

TY_INLINE ty_quad ty_quad_all(float value)
{
    return value - (ty_quad){0};
}

TY_INLINE ty_quad ty_quad_load(const float *from)
{
    ty_quad quad;
    memcpy(&quad, from, sizeof quad);
    return quad;
}

/* From TY_FLOATS / 4 quads. */
TY_INLINE ty_floats ty_floats_join(const ty_quad *quads)
{
#if TY_FLOATS == 8 && defined(__AVX2__)
    return _mm256_set_m128(quads[1], quads[0]);
#else
    ty_floats joined;
    memcpy(&joined, quads, sizeof joined);
    return joined;
#endif
}

/* A bit for each lane in which `a` is less than `b`. */
TY_INLINE unsigned ty_quad_less(ty_quad a, ty_quad b)
{
#ifdef TY_X86
    return (unsigned)_mm_movemask_ps(_mm_cmplt_ps(a, b));
#else
    unsigned bits = 0;
    for (int i = 0; i < 4; i++)
        bits |= (unsigned)(a[i] < b[i]) << i;
    return bits;
#endif
}

/* Neither may be NaN. */
TY_INLINE ty_quad ty_quad_min(ty_quad a, ty_quad b)
{
#if defined(TY_X86)
    return _mm_min_ps(a, b);
#elif defined(TY_NEON)
    return vminq_f32(a, b);
#else
    for (int i = 0; i < 4; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
#endif
}

TY_INLINE ty_quad ty_quad_max(ty_quad a, ty_quad b)
{
#ifdef TY_X86
    return _mm_max_ps(a, b);
#else
    return -ty_quad_min(-a, -b);
#endif
}

#endif

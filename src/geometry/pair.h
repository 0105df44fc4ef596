/* Two doubles side by side, which every 64-bit processor handles in one instruction. */
#ifndef TY_GEOMETRY_PAIR_H
#define TY_GEOMETRY_PAIR_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef double ty_pair __attribute__((vector_size(16)));

/* What comparing two pairs gives: all ones where it holds. */
typedef int64_t ty_pair_mask __attribute__((vector_size(16)));

static inline ty_pair ty_pair_all(double value)
{
    return (ty_pair){value, value};
}

static inline ty_pair ty_pair_load(const void *address)
{
    ty_pair pair;
    memcpy(&pair, address, sizeof pair);
    return pair;
}

/* Both give `b` where either is NaN. */
static inline ty_pair ty_pair_min(ty_pair a, ty_pair b)
{
#ifdef __SSE2__
    return _mm_min_pd(a, b);
#else
    return (ty_pair){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
#endif
}

static inline ty_pair ty_pair_max(ty_pair a, ty_pair b)
{
#ifdef __SSE2__
    return _mm_max_pd(a, b);
#else
    return (ty_pair){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
#endif
}

static inline unsigned ty_pair_bits(ty_pair_mask mask)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_pd((__m128d)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2);
#endif
}

#endif

/* Instruction sets, chosen at run time.
 *
 * A file listed in `kernel_sources` is built once for each set, with one of TY_TARGET_NONE,
 * TY_TARGET_AVX2, TY_TARGET_AVX512 or TY_TARGET_NEON defined. It exports a table of functions
 * named with TY_KERNEL(); ordinary code declares every build with TY_DECLARE_KERNELS() and picks
 * one with TY_PICK_KERNELS(). */
#ifndef TY_BASE_SIMD_H
#define TY_BASE_SIMD_H

#include <stdbool.h>

typedef enum ty_simd {
    TY_SIMD_NONE,
    TY_SIMD_AVX2,
    TY_SIMD_AVX512,
    TY_SIMD_NEON,
    TY_SIMD_COUNT
} ty_simd;

/* Whether this build and this processor both have the set. */
bool ty_simd_available(ty_simd simd);
ty_simd ty_simd_best(void);
const char *ty_simd_name(ty_simd simd);

#if defined(TY_TARGET_AVX512)
#define TY_KERNEL(name) name##_avx512
#elif defined(TY_TARGET_AVX2)
#define TY_KERNEL(name) name##_avx2
#elif defined(TY_TARGET_NEON)
#define TY_KERNEL(name) name##_neon
#else
#define TY_KERNEL(name) name##_none
#endif

#define TY_DECLARE_KERNELS(type, name) \
    extern const type name##_none, name##_avx2, name##_avx512, name##_neon

#if defined(__x86_64__)
#define TY_PICK_KERNELS(name, simd)            \
    ((simd) == TY_SIMD_AVX512 ? &name##_avx512 \
     : (simd) == TY_SIMD_AVX2 ? &name##_avx2   \
                              : &name##_none)
#elif defined(__aarch64__)
#define TY_PICK_KERNELS(name, simd) ((simd) == TY_SIMD_NEON ? &name##_neon : &name##_none)
#else
#define TY_PICK_KERNELS(name, simd) ((void)(simd), &name##_none)
#endif

#endif

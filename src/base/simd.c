#include "base/simd.h"

bool ty_simd_available(ty_simd simd)
{
#if defined(__x86_64__)
    if (simd == TY_SIMD_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (simd == TY_SIMD_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    if (simd == TY_SIMD_NEON)
        return true;
#endif
    return simd == TY_SIMD_NONE;
}

ty_simd ty_simd_best(void)
{
    ty_simd simd = TY_SIMD_COUNT - 1;
    while (!ty_simd_available(simd))
        simd--;
    return simd;
}

const char *ty_simd_name(ty_simd simd)
{
    static const char *const names[TY_SIMD_COUNT] = {
        [TY_SIMD_NONE] = "none",
        [TY_SIMD_AVX2] = "avx2",
        [TY_SIMD_AVX512] = "avx512",
        [TY_SIMD_NEON] = "neon",
    };
    return names[simd];
}

/* Build the primitives for each instruction set and each type of stored row. */
#include "simd.h"
#include "simd_operations.h"

#define GATHERED 7 /* Sums held in registers: all of a 100-float row, with AVX-512. */
#define SPAN (LANES == 16 ? 2 : 1) /* AVX-512 has twice the registers. */
#define INLINE static ALWAYS_INLINE TARGET
#define NAME(name) JOIN(JOIN(ISA, name), STORED_BITS)
#define BUILD(isa) {#isa, &isa##_primitives_32, &isa##_primitives_16}

/* Spread evenly, so that the lanes of one vector do not all round the same way. */
static const uint32_t LANE_NOISE[16] = {
    0, 4096, 2048, 6144, 1024, 5120, 3072, 7168, 512, 4608, 2560, 6656, 1536, 5632, 3584, 7680,
};

#if defined(IS_X86)
#define ISA avx512
#define STORED_BITS 32
#include "simd_primitives.h"
#define STORED_BITS 16
#include "simd_primitives.h"
#undef ISA

#define ISA avx2
#define STORED_BITS 32
#include "simd_primitives.h"
#define STORED_BITS 16
#include "simd_primitives.h"
#undef ISA
#endif

#if defined(IS_X86) || defined(IS_ARM)
#define ISA baseline
#define STORED_BITS 32
#include "simd_primitives.h"
#define STORED_BITS 16
#include "simd_primitives.h"
#undef ISA
#endif

#define ISA plain
#define STORED_BITS 32
#include "simd_primitives.h"
#define STORED_BITS 16
#include "simd_primitives.h"
#undef ISA

#if defined(IS_X86) && defined(_WIN32)
#include <intrin.h>

/* Whether the processor has these bits of CPUID leaf 7, and Windows saves these registers. */
static TARGETING("xsave") int has_features(int features, unsigned registers)
{
    const int fma_osxsave_avx_f16c = 1 << 12 | 1 << 27 | 1 << 28 | 1 << 29;
    int leaf[4];
    __cpuid(leaf, 1);
    if ((leaf[2] & fma_osxsave_avx_f16c) != fma_osxsave_avx_f16c) return 0;
    __cpuidex(leaf, 7, 0);
    return (leaf[1] & features) == features && (_xgetbv(0) & registers) == registers;
}
#define HAS_AVX512 has_features(1 << 16, 0xe6)
#define HAS_AVX2 has_features(1 << 5, 0x06)
#else /* Every processor with AVX2 has F16C. */
#define HAS_AVX512 __builtin_cpu_supports("avx512f")
#define HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#endif

/* Write the builds that this processor can run, best first, and return their number. */
static int supported_builds(Build *builds)
{
    int count = 0;
#if defined(IS_X86)
    if (HAS_AVX512) builds[count++] = (Build)BUILD(avx512);
    if (HAS_AVX2) builds[count++] = (Build)BUILD(avx2);
#endif
#if defined(IS_X86) || defined(IS_ARM)
    builds[count++] = (Build)BUILD(baseline);
#endif
    builds[count++] = (Build)BUILD(plain);
    return count;
}

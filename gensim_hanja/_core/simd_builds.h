/* Build the primitives once for each instruction set. */
#include <math.h>

#include "simd.h"

#define GATHERED 7 /* Sums held in registers: all of a 100-float row, with AVX-512. */

#define JOIN_(name, suffix) name##_##suffix
#define JOIN(name, suffix) JOIN_(name, suffix)
#define QUOTE_(name) #name
#define QUOTE(name) QUOTE_(name)

#if defined(__GNUC__) && defined(__x86_64__)
#define HAS_X86_BUILDS
#define ISA avx512
#define LANES 16
#define TARGET __attribute__((target("avx512f,fma,prfchw")))
#include "simd_primitives.h"

#define ISA avx2
#define LANES 8
#define TARGET __attribute__((target("avx2,fma,prfchw")))
#include "simd_primitives.h"
#endif

#if defined(__GNUC__) /* SSE2 or NEON. */
#define ISA baseline
#define LANES 4
#define TARGET
#include "simd_primitives.h"
#endif

#define ISA plain /* Standard C, for compilers without vector extensions. */
#define LANES 1
#define TARGET
#include "simd_primitives.h"

/* Write the builds that this processor can run, best first, and return their number. */
static int supported_builds(const Primitives **builds)
{
    int count = 0;
#if defined(HAS_X86_BUILDS)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f")) builds[count++] = &primitives_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        builds[count++] = &primitives_avx2;
#endif
#if defined(__GNUC__)
    builds[count++] = &primitives_baseline;
#endif
    builds[count++] = &primitives_plain;
    return count;
}

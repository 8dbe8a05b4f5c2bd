/* The vector primitives under the training loop, built once for each instruction set.
 *
 * Every row starts on a 64-byte boundary and is `width` floats long, a multiple of 16.
 */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define TILE_INPUTS 16
#define TILE_OUTPUTS 6 /* With two inputs, 12 sums: they fit 16 registers. */
#define TILE_PITCH 8   /* Floats from one input's scores to the next one's. */

/* Rows to fetch, ready for writing, while the arithmetic runs. */
typedef struct {
    float **rows;
    ptrdiff_t count;
} Upcoming;

typedef struct {
    const char *name;
    void (*add_scaled)(float *sum, const float *row, float factor, ptrdiff_t width);
    void (*add_product)(float *sum, const float *a, const float *b, float factor, ptrdiff_t width);
    void (*gather)(float *sum, float *const *rows, const float *factors, ptrdiff_t count,
                   ptrdiff_t width);
    void (*scatter)(const float *change, float *const *rows, const float *factors, ptrdiff_t count,
                    ptrdiff_t width);
    void (*exchange)(float *shared, float *copy, float *base, ptrdiff_t width);
    void (*predict)(float *const *inputs, int input_count, float *const *outputs,
                    float *probabilities, const Upcoming *upcoming, ptrdiff_t width);
    void (*update)(float *const *inputs, int input_count, float *const *outputs,
                   const float *steps, const Upcoming *upcoming, ptrdiff_t width);
} Primitives;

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

/* The operations in which the primitives are written, on each instruction set.
 *
 * `min` and `max` keep a NaN in their second argument. `pair_sums` adds the neighbouring lanes of
 * its first vector, then those of its second. `store_halves` rounds towards zero.
 */
#pragma once
#include <stdint.h>

#include "compilers.h"

#define BEYOND_HALF 0x1fff /* The bits of a float32 that a float16 lacks. */
/* Where the processor cannot convert: a float16's fields, moved into a float32's, give it
 * this many times too small. */
#define HALF_SCALE 0x1p112f
#define HALF_FIELDS ((int32_t)0x8fffe000)
#define HALF_INFINITY 65536.0f

#if defined(IS_X86)
#include <immintrin.h>

#define avx512_lanes 16
#define avx512_target TARGETING("avx512f,fma")
#define avx512_floats __m512
#define avx512_ints __m512i
#define avx512_load _mm512_loadu_ps
#define avx512_store _mm512_storeu_ps
#define avx512_splat _mm512_set1_ps
#define avx512_add _mm512_add_ps
#define avx512_sub _mm512_sub_ps
#define avx512_mul _mm512_mul_ps
#define avx512_div _mm512_div_ps
#define avx512_fma _mm512_fmadd_ps
#define avx512_min _mm512_min_ps
#define avx512_max _mm512_max_ps
#define avx512_load_ints _mm512_loadu_si512
#define avx512_splat_int _mm512_set1_epi32
#define avx512_add_ints _mm512_add_epi32
#define avx512_and_ints _mm512_and_si512
#define avx512_shift_left _mm512_slli_epi32
#define avx512_to_floats _mm512_cvtepi32_ps
#define avx512_bits _mm512_castps_si512
#define avx512_of_bits _mm512_castsi512_ps
#define avx512_load_halves(at) _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)(at)))
#define avx512_store_halves(at, x) \
    _mm256_storeu_si256((__m256i *)(at), _mm512_cvtps_ph(x, _MM_FROUND_TO_ZERO))

static ALWAYS_INLINE avx512_target __m512 avx512_pair_sums(__m512 a, __m512 b)
{
    __m512i even = _mm512_set_epi32(30, 28, 26, 24, 22, 20, 18, 16, 14, 12, 10, 8, 6, 4, 2, 0);
    __m512i odd = _mm512_add_epi32(even, _mm512_set1_epi32(1));
    return _mm512_add_ps(_mm512_permutex2var_ps(a, even, b), _mm512_permutex2var_ps(a, odd, b));
}

#define avx2_lanes 8
#define avx2_target TARGETING("avx2,fma,f16c")
#define avx2_floats __m256
#define avx2_ints __m256i
#define avx2_load _mm256_loadu_ps
#define avx2_store _mm256_storeu_ps
#define avx2_splat _mm256_set1_ps
#define avx2_add _mm256_add_ps
#define avx2_sub _mm256_sub_ps
#define avx2_mul _mm256_mul_ps
#define avx2_div _mm256_div_ps
#define avx2_fma _mm256_fmadd_ps
#define avx2_min _mm256_min_ps
#define avx2_max _mm256_max_ps
#define avx2_load_ints(at) _mm256_loadu_si256((const __m256i *)(at))
#define avx2_splat_int _mm256_set1_epi32
#define avx2_add_ints _mm256_add_epi32
#define avx2_and_ints _mm256_and_si256
#define avx2_shift_left _mm256_slli_epi32
#define avx2_to_floats _mm256_cvtepi32_ps
#define avx2_bits _mm256_castps_si256
#define avx2_of_bits _mm256_castsi256_ps
#define avx2_load_halves(at) _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(at)))
#define avx2_store_halves(at, x) \
    _mm_storeu_si128((__m128i *)(at), _mm256_cvtps_ph(x, _MM_FROUND_TO_ZERO))
#define avx2_pair_sums(a, b) \
    _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(_mm256_hadd_ps(a, b)), 0xd8))

#define baseline_lanes 4 /* SSE2. */
#define baseline_target
#define baseline_floats __m128
#define baseline_ints __m128i
#define baseline_load _mm_loadu_ps
#define baseline_store _mm_storeu_ps
#define baseline_splat _mm_set1_ps
#define baseline_add _mm_add_ps
#define baseline_sub _mm_sub_ps
#define baseline_mul _mm_mul_ps
#define baseline_div _mm_div_ps
#define baseline_fma(a, b, c) _mm_add_ps(_mm_mul_ps(a, b), c)
#define baseline_min _mm_min_ps
#define baseline_max _mm_max_ps
#define baseline_load_ints(at) _mm_loadu_si128((const __m128i *)(at))
#define baseline_splat_int _mm_set1_epi32
#define baseline_add_ints _mm_add_epi32
#define baseline_and_ints _mm_and_si128
#define baseline_shift_left _mm_slli_epi32
#define baseline_to_floats _mm_cvtepi32_ps
#define baseline_bits _mm_castps_si128
#define baseline_of_bits _mm_castsi128_ps
#define baseline_pair_sums(a, b) _mm_add_ps(_mm_shuffle_ps(a, b, 0x88), _mm_shuffle_ps(a, b, 0xdd))

static ALWAYS_INLINE __m128 baseline_load_halves(const uint16_t *at)
{
    __m128i high = _mm_unpacklo_epi16(_mm_setzero_si128(), _mm_loadl_epi64((const __m128i *)at));
    __m128i fields = _mm_and_si128(_mm_srai_epi32(high, 3), _mm_set1_epi32(HALF_FIELDS));
    return _mm_mul_ps(_mm_castsi128_ps(fields), _mm_set1_ps(HALF_SCALE));
}

static ALWAYS_INLINE void baseline_store_halves(uint16_t *at, __m128 x)
{
    __m128 sign = _mm_and_ps(x, _mm_set1_ps(-0.0f));
    __m128 size = _mm_and_ps(x, _mm_castsi128_ps(_mm_set1_epi32(INT32_MAX - BEYOND_HALF)));
    size = _mm_mul_ps(_mm_min_ps(size, _mm_set1_ps(HALF_INFINITY)), _mm_set1_ps(1 / HALF_SCALE));
    __m128i high = _mm_or_si128(_mm_castps_si128(sign), _mm_slli_epi32(_mm_castps_si128(size), 3));
    high = _mm_srai_epi32(high, 16);
    _mm_storel_epi64((__m128i *)at, _mm_packs_epi32(high, high));
}

#elif defined(IS_ARM)
#include <arm_neon.h>

#define baseline_lanes 4 /* NEON. */
#define baseline_target
#define baseline_floats float32x4_t
#define baseline_ints int32x4_t
#define baseline_load vld1q_f32
#define baseline_store vst1q_f32
#define baseline_splat vdupq_n_f32
#define baseline_add vaddq_f32
#define baseline_sub vsubq_f32
#define baseline_mul vmulq_f32
#define baseline_div vdivq_f32
#define baseline_fma(a, b, c) vfmaq_f32(c, a, b)
#define baseline_min vminq_f32
#define baseline_max vmaxq_f32
#define baseline_load_ints(at) vld1q_s32((const int32_t *)(at))
#define baseline_splat_int vdupq_n_s32
#define baseline_add_ints vaddq_s32
#define baseline_and_ints vandq_s32
#define baseline_shift_left vshlq_n_s32
#define baseline_to_floats vcvtq_f32_s32
#define baseline_bits vreinterpretq_s32_f32
#define baseline_of_bits vreinterpretq_f32_s32
#define baseline_pair_sums vpaddq_f32
#define baseline_load_halves(at) vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(at)))

static ALWAYS_INLINE void baseline_store_halves(uint16_t *at, float32x4_t x)
{
    int32x4_t cut = vandq_s32(vreinterpretq_s32_f32(x), vdupq_n_s32(~BEYOND_HALF));
    vst1_u16(at, vreinterpret_u16_f16(vcvt_f16_f32(vreinterpretq_f32_s32(cut))));
}
#endif

#define plain_lanes 1 /* Standard C, for any other processor. */
#define plain_target
#define plain_floats float
#define plain_ints uint32_t
#define plain_load(at) (*(at))
#define plain_store(at, x) (*(at) = (x))
#define plain_splat(x) (x)
#define plain_add(a, b) ((a) + (b))
#define plain_sub(a, b) ((a) - (b))
#define plain_mul(a, b) ((a) * (b))
#define plain_div(a, b) ((a) / (b))
#define plain_fma(a, b, c) ((a) * (b) + (c))
#define plain_min(a, b) ((a) < (b) ? (a) : (b))
#define plain_max(a, b) ((a) > (b) ? (a) : (b))
#define plain_load_ints plain_load
#define plain_splat_int(x) ((uint32_t)(x))
#define plain_add_ints plain_add
#define plain_and_ints(a, b) ((a) & (b))
#define plain_shift_left(a, bits) ((a) << (bits))
#define plain_to_floats(a) ((float)(int32_t)(a))
#define plain_bits(x) (((Number){.value = (x)}).word)
#define plain_of_bits(a) (((Number){.word = (a)}).value)
#define plain_pair_sums plain_add

typedef union {
    float value;
    uint32_t word;
} Number;

static ALWAYS_INLINE float plain_load_halves(const uint16_t *at)
{
    return plain_of_bits((uint32_t)(int16_t)*at << 13 & HALF_FIELDS) * HALF_SCALE;
}

static ALWAYS_INLINE void plain_store_halves(uint16_t *at, float x)
{
    float size = plain_of_bits(plain_bits(x) & (INT32_MAX - BEYOND_HALF));
    size = plain_min(size, HALF_INFINITY) * (1 / HALF_SCALE);
    *at = (uint16_t)((plain_bits(x) >> 16 & 0x8000) | plain_bits(size) >> 13);
}

/* The operations of the instruction set that ISA names. */
#define PASTE(first, second) first##_##second
#define JOIN(first, second) PASTE(first, second)
#define LANES JOIN(ISA, lanes)
#define TARGET JOIN(ISA, target)
#define Floats JOIN(ISA, floats)
#define Ints JOIN(ISA, ints)
#define LOAD JOIN(ISA, load)
#define STORE JOIN(ISA, store)
#define SPLAT JOIN(ISA, splat)
#define ADD JOIN(ISA, add)
#define SUB JOIN(ISA, sub)
#define MUL JOIN(ISA, mul)
#define DIV JOIN(ISA, div)
#define FMA JOIN(ISA, fma)
#define LESSER JOIN(ISA, min)
#define GREATER JOIN(ISA, max)
#define PAIR_SUMS JOIN(ISA, pair_sums)
#define LOAD_INTS JOIN(ISA, load_ints)
#define SPLAT_INT JOIN(ISA, splat_int)
#define ADD_INTS JOIN(ISA, add_ints)
#define AND_INTS JOIN(ISA, and_ints)
#define SHIFT_LEFT JOIN(ISA, shift_left)
#define TO_FLOATS JOIN(ISA, to_floats)
#define BITS JOIN(ISA, bits)
#define OF_BITS JOIN(ISA, of_bits)
#define LOAD_HALVES JOIN(ISA, load_halves)
#define STORE_HALVES JOIN(ISA, store_halves)

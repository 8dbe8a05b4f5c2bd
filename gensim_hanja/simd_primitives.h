/* One build of the primitives: simd.h sets ISA, LANES and TARGET, and includes this file. */

#define NAME(name) JOIN(name, ISA)
#define vec NAME(vector)
#define ivec NAME(integers)
#define AT(row, offset) (*(vec *)((row) + (offset)))

#if LANES == 1
typedef float vec;
#define UNROLL
#define FETCH(upcoming, first, last, offset) ((void)(first), (void)(last))

static vec NAME(sigmoid)(vec x) { return 1.0f / (1.0f + expf(-x)); }
static void NAME(reduce)(vec *sums) { (void)sums; }
#else
typedef float vec __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t ivec __attribute__((vector_size(4 * LANES)));
#define UNROLL _Pragma("GCC unroll 16")

/* Each pass over the width fetches its share of the upcoming rows, a line at a time. */
#define FETCH(upcoming, first, last, offset)                     \
    if ((offset) % 16 == 0)                                      \
        for (ptrdiff_t row = (first); row < (last); row++)       \
            __builtin_prefetch((upcoming)->rows[row] + (offset), 1, 3)

#if LANES == 4
#define EVERY_OTHER(n) n, n + 2, n + 4, n + 6
#elif LANES == 8
#define EVERY_OTHER(n) n, n + 2, n + 4, n + 6, n + 8, n + 10, n + 12, n + 14
#else
#define EVERY_OTHER(n) n, n + 2, n + 4, n + 6, n + 8, n + 10, n + 12, n + 14, \
    n + 16, n + 18, n + 20, n + 22, n + 24, n + 26, n + 28, n + 30
#endif
#if defined(__clang__)
#define PICK(a, b, n) __builtin_shufflevector(a, b, EVERY_OTHER(n))
#else
#define PICK(a, b, n) __builtin_shuffle(a, b, (ivec){EVERY_OTHER(n)})
#endif

/* Add up each of 16 vectors, leaving the 16 totals in order at the front. */
static inline TARGET __attribute__((always_inline)) void NAME(reduce)(vec *sums)
{
#define HALVE(count)                                 \
    UNROLL for (int i = 0; i < (count); i++)         \
        sums[i] = PICK(sums[2 * i], sums[2 * i + 1], 0) + PICK(sums[2 * i], sums[2 * i + 1], 1)
    HALVE(8);
    HALVE(4);
    if (LANES >= 8) { HALVE(2); }
    if (LANES >= 16) { HALVE(1); }
#undef HALVE
}

/* 1 / (1 + 2^t), with 2^t split into a whole power and a series. NaN stays NaN. */
static inline TARGET __attribute__((always_inline)) vec NAME(sigmoid)(vec x)
{
    const vec zero = {0}, limit = zero + 40.0f;
    vec t = x * -1.44269504f;
    ivec high = t > limit, low = t < -limit;
    t = (vec)(((ivec)t & ~(high | low)) | ((ivec)limit & high) | ((ivec)-limit & low));
    vec shifted = t + 12583039.0f; /* 1.5 * 2^23 + 127: rounds t into an exponent field. */
    vec f = (t - (shifted - 12583039.0f)) * 0.69314718f;
    vec series =
        1.0f + f * (1.0f + f * (0.5f + f * (0.16666667f + f * (0.04166667f + f * 0.00833333f))));
    return 1.0f / (1.0f + series * (vec)(((ivec)shifted & 255) << 23));
}
#endif

static TARGET void NAME(add_scaled)(float *sum, const float *row, float factor, ptrdiff_t width)
{
    for (ptrdiff_t d = 0; d < width; d += LANES) AT(sum, d) += factor * AT(row, d);
}

/* sum += factor * a * b, entry by entry. */
static TARGET void NAME(add_product)(float *sum, const float *a, const float *b, float factor,
                                     ptrdiff_t width)
{
    for (ptrdiff_t d = 0; d < width; d += LANES) AT(sum, d) += factor * AT(a, d) * AT(b, d);
}

/* sum += each row times its factor. */
static TARGET void NAME(gather)(float *sum, float *const *rows, const float *factors,
                                ptrdiff_t count, ptrdiff_t width)
{
    for (; count >= 4; count -= 4, rows += 4, factors += 4) {
        const float *const row[4] = {rows[0], rows[1], rows[2], rows[3]};
        const float factor[4] = {factors[0], factors[1], factors[2], factors[3]};
        for (ptrdiff_t d = 0; d < width; d += LANES) {
            vec total = AT(sum, d);
            UNROLL for (int j = 0; j < 4; j++) total += factor[j] * AT(row[j], d);
            AT(sum, d) = total;
        }
    }
    for (ptrdiff_t k = 0; k < count; k++) NAME(add_scaled)(sum, rows[k], factors[k], width);
}

/* Each row += change times its factor. */
static TARGET void NAME(scatter)(const float *change, float *const *rows, const float *factors,
                                 ptrdiff_t count, ptrdiff_t width)
{
    for (; count >= 4; count -= 4, rows += 4, factors += 4) {
        float *const row[4] = {rows[0], rows[1], rows[2], rows[3]};
        const float factor[4] = {factors[0], factors[1], factors[2], factors[3]};
        for (ptrdiff_t d = 0; d < width; d += LANES) {
            const vec part = AT(change, d);
            UNROLL for (int j = 0; j < 4; j++) AT(row[j], d) += factor[j] * part;
        }
    }
    for (ptrdiff_t k = 0; k < count; k++) NAME(add_scaled)(rows[k], change, factors[k], width);
}

/* Add what a thread's copy has learnt since `base` to the shared row, and refresh both. */
static TARGET void NAME(exchange)(float *shared, float *copy, float *base, ptrdiff_t width)
{
    for (ptrdiff_t d = 0; d < width; d += LANES) {
        const vec merged = AT(shared, d) + (AT(copy, d) - AT(base, d));
        AT(shared, d) = merged;
        AT(copy, d) = merged;
        AT(base, d) = merged;
    }
}

/* probabilities[i * TILE_PITCH + j] = sigmoid(inputs[i] . outputs[j]). */
static TARGET void NAME(predict)(float *const *inputs, int input_count, float *const *outputs,
                                 float *probabilities, const Upcoming *upcoming, ptrdiff_t width)
{
    const ptrdiff_t share = upcoming->count / ((input_count + 1) / 2) + 1;
    for (int i = 0; i < input_count; i += 2) {
        const float *first = inputs[i], *second = inputs[i + 1 < input_count ? i + 1 : i];
        const ptrdiff_t from = i / 2 * share;
        const ptrdiff_t to = from + share < upcoming->count ? from + share : upcoming->count;
        vec sums[2 * TILE_PITCH];
        UNROLL for (int j = 0; j < 2 * TILE_PITCH; j++) sums[j] = (vec){0};
        for (ptrdiff_t d = 0; d < width; d += LANES) {
            vec a = AT(first, d), b = AT(second, d);
            UNROLL for (int j = 0; j < TILE_OUTPUTS; j++) {
                vec output = AT(outputs[j], d);
                sums[j] += a * output;
                sums[TILE_PITCH + j] += b * output;
            }
            FETCH(upcoming, from, to, d);
        }
        NAME(reduce)(sums);
        UNROLL for (int j = 0; j < 2 * TILE_PITCH / LANES; j++)
            AT(probabilities, i * TILE_PITCH + j * LANES) = NAME(sigmoid)(sums[j]);
    }
}

/* inputs += steps . outputs, and outputs += steps' . inputs, both from the old values. */
static TARGET void NAME(update)(float *const *inputs, int input_count, float *const *outputs,
                                const float *steps, const Upcoming *upcoming, ptrdiff_t width)
{
    const ptrdiff_t to = upcoming->count;
    float *targets[TILE_OUTPUTS];
    UNROLL for (int j = 0; j < TILE_OUTPUTS; j++) targets[j] = outputs[j];
    for (ptrdiff_t d = 0; d < width; d += LANES) {
        vec before[TILE_OUTPUTS], change[TILE_OUTPUTS];
        UNROLL for (int j = 0; j < TILE_OUTPUTS; j++) {
            before[j] = AT(targets[j], d);
            change[j] = (vec){0};
        }
        for (int i = 0; i < input_count; i++) {
            const vec input = AT(inputs[i], d);
            vec moved = input;
            UNROLL for (int j = 0; j < TILE_OUTPUTS; j++) {
                moved += steps[i * TILE_PITCH + j] * before[j];
                change[j] += steps[i * TILE_PITCH + j] * input;
            }
            AT(inputs[i], d) = moved;
        }
        /* Read again: a row may be drawn twice in one tile. */
        UNROLL for (int j = 0; j < TILE_OUTPUTS; j++) AT(targets[j], d) += change[j];
        FETCH(upcoming, 0, to, d);
    }
}

static const Primitives NAME(primitives) = {
    QUOTE(ISA), NAME(add_scaled), NAME(add_product), NAME(gather),
    NAME(scatter), NAME(exchange), NAME(predict), NAME(update),
};

#undef AT
#undef EVERY_OTHER
#undef FETCH
#undef ISA
#undef ivec
#undef LANES
#undef NAME
#undef PICK
#undef TARGET
#undef UNROLL
#undef vec

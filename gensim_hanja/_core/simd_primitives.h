/* One build of the primitives: simd_builds.h sets ISA, LANES and TARGET, and includes this file. */

#define NAME(name) JOIN(name, ISA)
#define vec NAME(vector)
#define ivec NAME(integers)
#define loose NAME(unaligned)
#define AT(row, offset) (*(vec *)((row) + (offset)))
#define LOOSE(row, offset) (*(loose *)((row) + (offset)))

#if LANES >= 8 /* GCC would load the value again for each use. */
#define IN_REGISTER(value) __asm__("" : "+v"(value))
#else
#define IN_REGISTER(value)
#endif

#define SPAN (LANES == 16 ? 2 : 1) /* AVX-512 has twice the registers. */

#if LANES == 1
typedef float vec, loose;
typedef int32_t ivec;
#define AS_FLOATS(integers) ((float)(integers))
#define UNROLL
#define INLINE static inline
#define FETCH(address, nearness) ((void)(address))

static vec NAME(sigmoid)(vec x) { return 1.0f / (1.0f + expf(-x)); }
static void NAME(reduce)(vec *sums) { (void)sums; }
#else
typedef float vec __attribute__((vector_size(4 * LANES), may_alias));
typedef float loose __attribute__((vector_size(4 * LANES), may_alias, aligned(4)));
typedef int32_t ivec __attribute__((vector_size(4 * LANES), may_alias));
#define AS_FLOATS(integers) __builtin_convertvector(integers, vec)
#define UNROLL _Pragma("GCC unroll 16")
#define INLINE static inline TARGET __attribute__((always_inline))
#define FETCH(address, nearness) __builtin_prefetch(address, 0, nearness) /* 3 is L1, 2 is L2. */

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
INLINE void NAME(reduce)(vec *sums)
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
INLINE vec NAME(sigmoid)(vec x)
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

static TARGET void NAME(copy_twice)(float *first, float *second, const float *row, ptrdiff_t width)
{
    for (ptrdiff_t d = 0; d < width; d += LANES) AT(first, d) = AT(second, d) = AT(row, d);
}

/* result = start + (now - before). */
static TARGET void NAME(add_change)(float *result, const float *start, const float *now,
                                    const float *before, ptrdiff_t width)
{
    for (ptrdiff_t d = 0; d < width; d += LANES)
        AT(result, d) = AT(start, d) + (AT(now, d) - AT(before, d));
}

/* bag = factor * the sum of each row times its weights, entry by entry. */
static TARGET void NAME(weigh)(float *bag, float *const *rows, float *const *weights,
                               ptrdiff_t count, float factor, ptrdiff_t width)
{
    for (ptrdiff_t d = 0; d < width; d += LANES) {
        vec total = {0};
        for (ptrdiff_t k = 0; k < count; k++) total += AT(rows[k], d) * AT(weights[k], d);
        AT(bag, d) = factor * total;
    }
}

/* Hand the bag's change back: first to the weights, at `rate`, then through them to the rows. */
static TARGET void NAME(unweigh)(const float *change, float *const *rows, float *const *weights,
                                 ptrdiff_t count, float rate, float factor, ptrdiff_t width)
{
    for (ptrdiff_t d = 0; d < width; d += LANES) {
        const vec to_weights = rate * AT(change, d), to_rows = factor * AT(change, d);
        for (ptrdiff_t k = 0; k < count; k++) {
            const vec row = AT(rows[k], d), weight = AT(weights[k], d) + to_weights * row;
            AT(weights[k], d) = weight;
            AT(rows[k], d) = row + to_rows * weight;
        }
    }
}

/* sum = each row times its factor, added up. */
static TARGET void NAME(gather)(float *sum, float *const *rows, const float *factors,
                                ptrdiff_t count, ptrdiff_t size)
{
    if (size < LANES) {
        for (ptrdiff_t d = 0; d < size; d++) {
            sum[d] = 0;
            for (ptrdiff_t k = 0; k < count; k++) sum[d] += factors[k] * rows[k][d];
        }
        return;
    }
    for (ptrdiff_t d = 0; d < size; d += GATHERED * LANES) {
        ptrdiff_t at[GATHERED]; /* Vectors that would pass the end overlap the last whole one. */
        vec totals[GATHERED];
        UNROLL for (int j = 0; j < GATHERED; j++) {
            at[j] = d + (j + 1) * LANES < size ? d + j * LANES : size - LANES;
            totals[j] = (vec){0};
        }
        for (ptrdiff_t k = 0; k < count; k++)
            UNROLL for (int j = 0; j < GATHERED; j++)
                totals[j] += factors[k] * LOOSE(rows[k], at[j]);
        UNROLL for (int j = 0; j < GATHERED; j++) LOOSE(sum, at[j]) = totals[j];
    }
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
    for (ptrdiff_t k = 0; k < count; k++) {
        float *const row = rows[k];
        const float factor = factors[k];
        for (ptrdiff_t d = 0; d < width; d += LANES) AT(row, d) += factor * AT(change, d);
    }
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

INLINE void NAME(predict_pairs)(int pairs, float *const *inputs, ptrdiff_t input_count,
                                float *const *outputs, float *probabilities, ptrdiff_t width)
{
    const float *rows[2 * SPAN];
    vec sums[2 * SPAN * TILE_PITCH];
    UNROLL for (int i = 0; i < 2 * pairs; i++) {
        rows[i] = inputs[i < input_count ? i : 0];
        UNROLL for (int j = 0; j < TILE_PITCH; j++) sums[i * TILE_PITCH + j] = (vec){0};
    }
    for (ptrdiff_t d = 0; d < width; d += LANES) {
        vec parts[2 * SPAN];
        UNROLL for (int i = 0; i < 2 * pairs; i++) parts[i] = AT(rows[i], d);
        UNROLL for (int j = 0; j < TILE_OUTPUTS; j++) {
            vec output = AT(outputs[j], d);
            IN_REGISTER(output);
            UNROLL for (int i = 0; i < 2 * pairs; i++)
                sums[i * TILE_PITCH + j] += parts[i] * output;
        }
    }
    UNROLL for (int at = 0; at < 2 * pairs * TILE_PITCH; at += 2 * TILE_PITCH) {
        NAME(reduce)(sums + at);
        UNROLL for (int j = 0; j < 2 * TILE_PITCH / LANES; j++)
            AT(probabilities, at + j * LANES) = NAME(sigmoid)(sums[at + j]);
    }
}

/* probabilities[i * TILE_PITCH + j] = sigmoid(inputs[i] . outputs[j]). */
static TARGET void NAME(predict)(float *const *inputs, ptrdiff_t input_count, float *const *outputs,
                                 float *probabilities, ptrdiff_t width)
{
    for (ptrdiff_t left = input_count; left > 0; left -= 2 * SPAN) {
        if (SPAN > 1 && left > 2)
            NAME(predict_pairs)(SPAN, inputs, left, outputs, probabilities, width);
        else
            NAME(predict_pairs)(1, inputs, left, outputs, probabilities, width);
        inputs += 2 * SPAN, probabilities += 2 * SPAN * TILE_PITCH;
    }
}

/* `update` on `span` vectors of each row, from `d` on. */
INLINE void NAME(update_span)(int span, ptrdiff_t d, float *const *inputs, ptrdiff_t input_count,
                              float *const *outputs, const float *steps, Upcoming upcoming)
{
    vec before[TILE_OUTPUTS][SPAN], change[TILE_OUTPUTS][SPAN];
    if (d % 16 == 0)
        for (ptrdiff_t k = 0; k < upcoming.count; k++)
            UNROLL for (int s = 0; s < span; s++) FETCH(upcoming.rows[k] + d + s * LANES, 2);
    UNROLL for (int j = 0; j < TILE_OUTPUTS; j++)
        UNROLL for (int s = 0; s < span; s++) {
            before[j][s] = AT(outputs[j], d + s * LANES);
            change[j][s] = (vec){0};
        }
    for (ptrdiff_t i = 0; i < input_count; i++, steps += TILE_PITCH) {
        float *const row = inputs[i] + d;
        vec input[SPAN], moved[SPAN];
        UNROLL for (int s = 0; s < span; s++) moved[s] = input[s] = AT(row, s * LANES);
        UNROLL for (int j = 0; j < TILE_OUTPUTS; j++)
            UNROLL for (int s = 0; s < span; s++) {
                moved[s] += steps[j] * before[j][s];
                change[j][s] += steps[j] * input[s];
            }
        UNROLL for (int s = 0; s < span; s++) AT(row, s * LANES) = moved[s];
    }
    /* Read again: a row may be drawn twice in one tile. */
    UNROLL for (int j = 0; j < TILE_OUTPUTS; j++)
        UNROLL for (int s = 0; s < span; s++) AT(outputs[j], d + s * LANES) += change[j][s];
}

/* inputs += steps . outputs, and outputs += steps' . inputs, both from the old values. */
static TARGET void NAME(update)(float *const *inputs, ptrdiff_t input_count, float *const *outputs,
                                const float *steps, Upcoming upcoming, ptrdiff_t width)
{
    float *targets[TILE_OUTPUTS];
    ptrdiff_t d = 0;
    UNROLL for (int j = 0; j < TILE_OUTPUTS; j++) targets[j] = outputs[j];
    for (; d + SPAN * LANES <= width; d += SPAN * LANES)
        NAME(update_span)(SPAN, d, inputs, input_count, targets, steps, upcoming);
    if (SPAN > 1 && d < width)
        NAME(update_span)(1, d, inputs, input_count, targets, steps, upcoming);
}

/* The product of `query` with each word's bytes. A block holds `quads` lines, and a line four
 * bytes of each of its words. A byte is read where it stands, so the top one is signed, and
 * `query` must carry the factor that undoes its place. */
static TARGET void NAME(scan)(const uint32_t *codes, ptrdiff_t blocks, ptrdiff_t quads,
                              const float *query, float *products)
{
    for (; blocks; blocks--, codes += quads * SCAN_WORDS, products += SCAN_WORDS)
        for (int lane = 0; lane < SCAN_WORDS; lane += LANES) {
            vec sums[4];
            UNROLL for (int j = 0; j < 4; j++) sums[j] = (vec){0};
            for (ptrdiff_t quad = 0; quad < quads; quad++) {
                const ivec bytes = *(const ivec *)(codes + quad * SCAN_WORDS + lane);
                UNROLL for (int j = 0; j < 4; j++)
                    sums[j] += query[4 * quad + j] * AS_FLOATS(bytes & (int32_t)(255u << 8 * j));
                FETCH(codes + (quad + 64) * SCAN_WORDS, 3);
            }
            LOOSE(products, lane) = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        }
}

static const Primitives NAME(primitives) = {
    QUOTE(ISA), NAME(copy_twice), NAME(add_change), NAME(weigh), NAME(unweigh), NAME(gather),
    NAME(scatter), NAME(exchange), NAME(predict), NAME(update), NAME(scan),
};

#undef AS_FLOATS
#undef AT
#undef EVERY_OTHER
#undef FETCH
#undef INLINE
#undef IN_REGISTER
#undef ISA
#undef ivec
#undef LANES
#undef LOOSE
#undef loose
#undef NAME
#undef PICK
#undef SPAN
#undef TARGET
#undef UNROLL
#undef vec

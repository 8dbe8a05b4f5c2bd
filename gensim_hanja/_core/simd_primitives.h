/* One build of the primitives: simd_builds.h sets ISA and STORED_BITS, and includes this file. */

#if STORED_BITS == 32
#define GET(row, at) LOAD((const float *)(row) + (at))
#define PUT(row, at, x, noise) ((void)(noise), STORE((float *)(row) + (at), x))
#define GET_ONE(row, at) ((const float *)(row))[at]
#else
/* A step is often less than the gap between two float16s. Noise in the bits that are cut off
 * rounds it up or down at random, so that it is right on average. */
#define GET(row, at) LOAD_HALVES((const uint16_t *)(row) + (at))
#define PUT(row, at, x, noise) \
    STORE_HALVES((uint16_t *)(row) + (at), OF_BITS(ADD_INTS(BITS(x), noise)))
#define GET_ONE(row, at) plain_load_halves((const uint16_t *)(row) + (at))
#endif

#if LANES >= 8 /* GCC would load the value again for each use. */
#define IN_REGISTER KEEP_IN_REGISTER
#else
#define IN_REGISTER(value)
#endif

/* Memory delivers a line in about a dozen cycles, so each loop asks for them at that pace. */
#define START_FETCHING size_t taken = context->taken, added = context->added
#define FETCH_LINES(count)                                       \
    UNROLL for (int line = 0; line < (count); line++) {          \
        prefetch_to_write(context->lines[taken % QUEUED_LINES]); \
        taken += taken < added;                                  \
    }
#define STOP_FETCHING context->taken = taken

INLINE Ints NAME(noise)(Context *context)
{
    context->dice += 0x9e3779b9;
    Ints noise = ADD_INTS(SPLAT_INT((int32_t)(context->dice >> 19)), LOAD_INTS(LANE_NOISE));
    return AND_INTS(noise, SPLAT_INT(BEYOND_HALF));
}

/* 1 / (1 + 2^t), with 2^t split into a whole power and a series. NaN stays NaN. */
INLINE Floats NAME(sigmoid)(Floats x)
{
    static const float terms[] = {0.04166667f, 0.16666667f, 0.5f, 1.0f, 1.0f};
    const Floats rounder = SPLAT(12583039.0f); /* 1.5 * 2^23 + 127: gives an exponent field. */
    Floats t = MUL(x, SPLAT(-1.44269504f));
    t = LESSER(SPLAT(40.0f), t);
    t = GREATER(SPLAT(-40.0f), t);
    Floats shifted = ADD(t, rounder), series = SPLAT(0.00833333f);
    Floats fraction = MUL(SUB(t, SUB(shifted, rounder)), SPLAT(0.69314718f));
    UNROLL for (int k = 0; k < 5; k++) series = FMA(series, fraction, SPLAT(terms[k]));
    Floats power = OF_BITS(SHIFT_LEFT(AND_INTS(BITS(shifted), SPLAT_INT(255)), 23));
    return DIV(SPLAT(1.0f), FMA(series, power, SPLAT(1.0f)));
}

/* From 16 products, each still spread over the lanes of a vector, to probabilities and steps. */
INLINE void NAME(score)(Floats *sums, const Outputs *outputs, float *probabilities, float *steps)
{
#define HALVE(count) \
    UNROLL for (int i = 0; i < (count); i++) sums[i] = PAIR_SUMS(sums[2 * i], sums[2 * i + 1])
    if (LANES >= 4) { HALVE(8); HALVE(4); }
    if (LANES >= 8) { HALVE(2); }
    if (LANES >= 16) { HALVE(1); }
#undef HALVE
    UNROLL for (int j = 0; j < 16; j += LANES) {
        const Floats chances = NAME(sigmoid)(sums[j / LANES]);
        STORE(probabilities + j, chances);
        STORE(steps + j, MUL(SUB(LOAD(outputs->labels + j), chances), LOAD(outputs->rates + j)));
    }
}

static TARGET void NAME(copy_twice)(float *first, float *second, const void *row, ptrdiff_t width)
{
    for (ptrdiff_t d = 0; d < width; d += LANES) {
        const Floats part = GET(row, d);
        STORE(first + d, part);
        STORE(second + d, part);
    }
}

/* result = start + (now - before). */
static TARGET void NAME(add_change)(void *result, const void *start, const float *now,
                                    const float *before, Context *context, ptrdiff_t width)
{
    const Ints noise = NAME(noise)(context);
    for (ptrdiff_t d = 0; d < width; d += LANES)
        PUT(result, d, ADD(GET(start, d), SUB(LOAD(now + d), LOAD(before + d))), noise);
}

/* bag = factor * the sum of each row times its weights, entry by entry. */
static TARGET void NAME(weigh)(float *bag, float *const *rows, float *const *weights,
                               ptrdiff_t count, float factor, Context *context, ptrdiff_t width)
{
    START_FETCHING;
    for (ptrdiff_t d = 0; d < width; d += GATHERED * LANES) {
        const ptrdiff_t left = (width - d) / LANES;
        Floats totals[GATHERED];
        UNROLL for (int j = 0; j < GATHERED; j++) totals[j] = SPLAT(0.0f);
        for (ptrdiff_t k = 0; k < count; k++) {
            const float *row = rows[k] + d, *weight = weights[k] + d;
            FETCH_LINES(1);
            UNROLL for (int j = 0; j < GATHERED; j++)
                if (j < left)
                    totals[j] = FMA(LOAD(row + j * LANES), LOAD(weight + j * LANES), totals[j]);
        }
        UNROLL for (int j = 0; j < GATHERED; j++)
            if (j < left) STORE(bag + d + j * LANES, MUL(SPLAT(factor), totals[j]));
    }
    STOP_FETCHING;
}

/* Hand the bag's change back: first to the weights, at `rate`, then through them to the rows. */
static TARGET void NAME(unweigh)(const float *change, float *const *rows, float *const *weights,
                                 ptrdiff_t count, float rate, float factor, Context *context,
                                 ptrdiff_t width)
{
    START_FETCHING;
    for (ptrdiff_t d = 0; d < width; d += GATHERED * LANES) {
        const ptrdiff_t left = (width - d) / LANES;
        Floats to_weights[GATHERED], to_rows[GATHERED];
        UNROLL for (int j = 0; j < GATHERED; j++) {
            const Floats part = LOAD(change + d + (j < left ? j * LANES : 0));
            to_weights[j] = MUL(SPLAT(rate), part);
            to_rows[j] = MUL(SPLAT(factor), part);
        }
        for (ptrdiff_t k = 0; k < count; k++) {
            float *row = rows[k] + d, *weight = weights[k] + d;
            FETCH_LINES(SPAN);
            UNROLL for (int j = 0; j < GATHERED; j++)
                if (j < left) {
                    const Floats old = LOAD(row + j * LANES);
                    const Floats learnt = FMA(to_weights[j], old, LOAD(weight + j * LANES));
                    STORE(weight + j * LANES, learnt);
                    STORE(row + j * LANES, FMA(to_rows[j], learnt, old));
                }
        }
    }
    STOP_FETCHING;
}

/* sum = each row times its factor, added up. */
static TARGET void NAME(gather)(float *sum, void *const *rows, const float *factors,
                                ptrdiff_t count, ptrdiff_t size)
{
    if (size < LANES) {
        for (ptrdiff_t d = 0; d < size; d++) {
            sum[d] = 0;
            for (ptrdiff_t k = 0; k < count; k++) sum[d] += factors[k] * GET_ONE(rows[k], d);
        }
        return;
    }
    for (ptrdiff_t d = 0; d < size; d += GATHERED * LANES) {
        ptrdiff_t at[GATHERED]; /* Vectors that would pass the end overlap the last whole one. */
        Floats totals[GATHERED];
        UNROLL for (int j = 0; j < GATHERED; j++) {
            at[j] = d + (j + 1) * LANES < size ? d + j * LANES : size - LANES;
            totals[j] = SPLAT(0.0f);
        }
        for (ptrdiff_t k = 0; k < count; k++)
            UNROLL for (int j = 0; j < GATHERED; j++)
                totals[j] = FMA(SPLAT(factors[k]), GET(rows[k], at[j]), totals[j]);
        UNROLL for (int j = 0; j < GATHERED; j++) STORE(sum + at[j], totals[j]);
    }
}

/* Each row += change times its factor. */
static TARGET void NAME(scatter)(const float *change, void *const *rows, const float *factors,
                                 ptrdiff_t count, Context *context, ptrdiff_t width)
{
    const Ints noise = NAME(noise)(context);
    START_FETCHING;
    for (ptrdiff_t d = 0; d < width; d += GATHERED * LANES) {
        const ptrdiff_t left = (width - d) / LANES;
        Floats parts[GATHERED];
        UNROLL for (int j = 0; j < GATHERED; j++)
            parts[j] = LOAD(change + d + (j < left ? j * LANES : 0));
        for (ptrdiff_t k = 0; k < count; k++) {
            void *const row = rows[k];
            const Floats factor = SPLAT(factors[k]);
            FETCH_LINES(1);
            UNROLL for (int j = 0; j < GATHERED; j++)
                if (j < left)
                    PUT(row, d + j * LANES, FMA(factor, parts[j], GET(row, d + j * LANES)), noise);
        }
    }
    STOP_FETCHING;
}

/* Add what a thread's copy has learnt since `base` to the shared row, and refresh both. */
static TARGET void NAME(exchange)(void *shared, void *copy, void *base, Context *context,
                                  ptrdiff_t width)
{
    const Ints noise = NAME(noise)(context);
    for (ptrdiff_t d = 0; d < width; d += LANES) {
        const Floats merged = ADD(GET(shared, d), SUB(GET(copy, d), GET(base, d)));
        PUT(shared, d, merged, noise);
        PUT(copy, d, merged, noise);
        PUT(base, d, merged, noise);
    }
}

INLINE void NAME(predict)(int pairs, float *const *inputs, ptrdiff_t input_count,
                          const Outputs *outputs, float *probabilities, float *steps,
                          Context *context, ptrdiff_t width)
{
    const float *rows[2 * SPAN];
    Floats sums[2 * SPAN * TILE_PITCH];
    START_FETCHING;
    UNROLL for (int i = 0; i < 2 * pairs; i++) {
        rows[i] = inputs[i < input_count ? i : 0];
        UNROLL for (int j = 0; j < TILE_PITCH; j++) sums[i * TILE_PITCH + j] = SPLAT(0.0f);
    }
    for (ptrdiff_t d = 0; d < width; d += LANES) {
        Floats parts[2 * SPAN];
        FETCH_LINES(1);
        UNROLL for (int i = 0; i < 2 * pairs; i++) parts[i] = LOAD(rows[i] + d);
        UNROLL for (int j = 0; j < TILE_OUTPUTS; j++) {
            Floats output = GET(outputs->rows[j], d);
            IN_REGISTER(output);
            UNROLL for (int i = 0; i < 2 * pairs; i++)
                sums[i * TILE_PITCH + j] = FMA(parts[i], output, sums[i * TILE_PITCH + j]);
        }
    }
    STOP_FETCHING;
    UNROLL for (int at = 0; at < 2 * pairs * TILE_PITCH; at += 2 * TILE_PITCH)
        NAME(score)(sums + at, outputs, probabilities + at, steps + at);
}

/* On `span` vectors of each row, from `d` on: inputs += steps . outputs, and
 * outputs += steps' . inputs, both from the old values. */
INLINE void NAME(update)(int span, ptrdiff_t d, float *const *inputs, ptrdiff_t input_count,
                         void *const *outputs, const float *steps, Ints noise, Context *context)
{
    Floats before[TILE_OUTPUTS][SPAN], change[TILE_OUTPUTS][SPAN];
    START_FETCHING;
    UNROLL for (int j = 0; j < TILE_OUTPUTS; j++)
        UNROLL for (int s = 0; s < span; s++) {
            before[j][s] = GET(outputs[j], d + s * LANES);
            change[j][s] = SPLAT(0.0f);
        }
    for (ptrdiff_t i = 0; i < input_count; i++, steps += TILE_PITCH) {
        float *const row = inputs[i] + d;
        Floats input[SPAN], moved[SPAN];
        FETCH_LINES(span);
        UNROLL for (int s = 0; s < span; s++) moved[s] = input[s] = LOAD(row + s * LANES);
        UNROLL for (int j = 0; j < TILE_OUTPUTS; j++)
            UNROLL for (int s = 0; s < span; s++) {
                moved[s] = FMA(SPLAT(steps[j]), before[j][s], moved[s]);
                change[j][s] = FMA(SPLAT(steps[j]), input[s], change[j][s]);
            }
        UNROLL for (int s = 0; s < span; s++) STORE(row + s * LANES, moved[s]);
    }
    STOP_FETCHING;
    /* Read again: a row may be drawn twice in one tile. */
    UNROLL for (int j = 0; j < TILE_OUTPUTS; j++)
        UNROLL for (int s = 0; s < span; s++)
            PUT(outputs[j], d + s * LANES, ADD(GET(outputs[j], d + s * LANES), change[j][s]), noise);
}

/* Train inputs and TILE_OUTPUTS outputs against each other. The outputs' labels and rates repeat
 * at TILE_PITCH. probabilities[i * TILE_PITCH + j] = sigmoid(input i . output j), before it. */
static TARGET void NAME(train_tile)(float *const *inputs, ptrdiff_t input_count,
                                    const Outputs *outputs, float *probabilities, Context *context,
                                    ptrdiff_t width)
{
    const Ints noise = NAME(noise)(context);
    float steps[TILE_INPUTS * TILE_PITCH];
    void *rows[TILE_OUTPUTS];
    ptrdiff_t d = 0;
    for (ptrdiff_t i = 0; i < input_count; i += 2 * SPAN) {
        const ptrdiff_t left = input_count - i, at = i * TILE_PITCH;
        if (SPAN > 1 && left > 2)
            NAME(predict)(SPAN, inputs + i, left, outputs, probabilities + at, steps + at, context,
                          width);
        else
            NAME(predict)(1, inputs + i, left, outputs, probabilities + at, steps + at, context,
                          width);
    }
    UNROLL for (int j = 0; j < TILE_OUTPUTS; j++) rows[j] = outputs->rows[j];
    for (; d + SPAN * LANES <= width; d += SPAN * LANES)
        NAME(update)(SPAN, d, inputs, input_count, rows, steps, noise, context);
    if (SPAN > 1 && d < width) NAME(update)(1, d, inputs, input_count, rows, steps, noise, context);
}

INLINE void NAME(train_bag_on)(int count, const float *bag, float *change, const Outputs *outputs,
                               float *probabilities, Context *context, ptrdiff_t width)
{
    const Ints noise = NAME(noise)(context);
    Floats sums[16];
    float steps[16];
    START_FETCHING;
    UNROLL for (int j = 0; j < 16; j++) sums[j] = SPLAT(0.0f);
    for (ptrdiff_t d = 0; d < width; d += LANES) {
        const Floats part = LOAD(bag + d);
        FETCH_LINES(count / 6);
        UNROLL for (int j = 0; j < count; j++) sums[j] = FMA(part, GET(outputs->rows[j], d), sums[j]);
    }
    NAME(score)(sums, outputs, probabilities, steps);
    for (ptrdiff_t d = 0; d < width; d += LANES) {
        const Floats part = LOAD(bag + d);
        Floats moved[2] = {LOAD(change + d), SPLAT(0.0f)}; /* Two chains halve the wait. */
        FETCH_LINES(count / 3);
        UNROLL for (int j = 0; j < count; j++) {
            void *const row = outputs->rows[j];
            const Floats output = GET(row, d);
            moved[j % 2] = FMA(SPLAT(steps[j]), output, moved[j % 2]);
            PUT(row, d, FMA(SPLAT(steps[j]), part, output), noise);
        }
        STORE(change + d, ADD(moved[0], moved[1]));
    }
    STOP_FETCHING;
}

/* Train BAG_OUTPUTS outputs on one input, whose own step is added to `change`. */
static TARGET void NAME(train_bag)(const float *bag, float *change, const Outputs *outputs,
                                   float *probabilities, Context *context, ptrdiff_t width)
{
    if (outputs->count > BAG_OUTPUTS / 2)
        NAME(train_bag_on)(BAG_OUTPUTS, bag, change, outputs, probabilities, context, width);
    else
        NAME(train_bag_on)(BAG_OUTPUTS / 2, bag, change, outputs, probabilities, context, width);
}

/* The product of `query` with each word's bytes. A block holds `quads` lines, and a line four
 * bytes of each of its words. A byte is read where it stands, so the top one is signed, and
 * `query` must carry the factor that undoes its place. */
static TARGET void NAME(scan)(const uint32_t *codes, ptrdiff_t blocks, ptrdiff_t quads,
                              const float *query, float *products)
{
    for (; blocks; blocks--, codes += quads * SCAN_WORDS, products += SCAN_WORDS)
        for (int lane = 0; lane < SCAN_WORDS; lane += LANES) {
            Floats sums[4];
            UNROLL for (int j = 0; j < 4; j++) sums[j] = SPLAT(0.0f);
            for (ptrdiff_t quad = 0; quad < quads; quad++) {
                const Ints bytes = LOAD_INTS(codes + quad * SCAN_WORDS + lane);
                UNROLL for (int j = 0; j < 4; j++) {
                    const Ints byte = AND_INTS(bytes, SPLAT_INT((int32_t)(255u << 8 * j)));
                    sums[j] = FMA(SPLAT(query[4 * quad + j]), TO_FLOATS(byte), sums[j]);
                }
                prefetch(codes + (quad + 64) * SCAN_WORDS);
            }
            STORE(products + lane, ADD(ADD(sums[0], sums[1]), ADD(sums[2], sums[3])));
        }
}

/* The product of `query` with each row of `width` codes, whose fields count from their middle.
 * `query` has `pitch` numbers a field, zeros past `width`, with the factor that undoes the field's
 * place. Each row is read up to a whole vector, so beyond its end. */
static TARGET void NAME(scan_packed)(const uint32_t *codes, ptrdiff_t rows, ptrdiff_t width,
                                     int bits, const float *query, ptrdiff_t pitch, float *products)
{
    const int fields = 32 / bits;
    Ints masks[32 / 3], middles[32 / 3];
    for (int field = 0; field < fields; field++) {
        masks[field] = SPLAT_INT((int32_t)(((1u << bits) - 1) << field * bits));
        middles[field] = SPLAT_INT((int32_t)(0u - (1u << (bits - 1) << field * bits)));
    }
    for (; rows; rows--, codes += width, products++) {
        Floats total = SPLAT(0.0f);
        float lanes[LANES];
        for (ptrdiff_t d = 0; d < width; d += LANES) {
            const Ints levels = LOAD_INTS(codes + d);
            Floats sum = SPLAT(0.0f);
            prefetch(codes + d + 1024);
            for (int field = 0; field < fields; field++) {
                const Ints level = ADD_INTS(AND_INTS(levels, masks[field]), middles[field]);
                sum = FMA(LOAD(query + field * pitch + d), TO_FLOATS(level), sum);
            }
            total = ADD(total, sum);
        }
        UNROLL for (int left = LANES; left > 1; left /= 2) total = PAIR_SUMS(total, total);
        STORE(lanes, total);
        *products = lanes[0];
    }
}

static const Primitives NAME(primitives) = {
    NAME(copy_twice), NAME(add_change), NAME(weigh),      NAME(unweigh),   NAME(gather),
    NAME(scatter),    NAME(exchange),   NAME(train_tile), NAME(train_bag), NAME(scan),
    NAME(scan_packed),
};

#undef GET
#undef GET_ONE
#undef IN_REGISTER
#undef PUT
#undef STORED_BITS

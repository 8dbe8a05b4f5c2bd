/* The vector primitives under training and queries; simd_builds.h builds them.
 *
 * A row of `width` numbers, a multiple of 16, is aligned. One of `size` numbers may be of any
 * length, anywhere. A `float` row is working memory. A `void` row is a stored one, of float32 or
 * float16: each has its own set of primitives.
 */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define TILE_INPUTS 16
#define TILE_OUTPUTS 6 /* With two inputs, 12 sums: they fit 16 registers. */
#define TILE_PITCH 8   /* Floats from one input's scores to the next one's. */
#define BAG_OUTPUTS 12 /* With one input. */
#define SCAN_WORDS 16  /* Words whose codes lie side by side. */
#define QUEUED_LINES 2048

/* What the calls of one thread hand on to each other. */
typedef struct {
    const char *lines[QUEUED_LINES]; /* Cache lines to fetch while the arithmetic runs. */
    size_t added, taken;
    uint32_t dice; /* For rounding. */
} Context;

/* The rows that inputs learn to score, and how. Past `count` they are zeros, at a rate of 0. */
typedef struct {
    float labels[16], rates[16];
    void *rows[BAG_OUTPUTS];
    int count;
} Outputs;

typedef struct {
    void (*copy_twice)(float *first, float *second, const void *row, ptrdiff_t width);
    void (*add_change)(void *result, const void *start, const float *now, const float *before,
                       Context *context, ptrdiff_t width);
    void (*weigh)(float *bag, float *const *rows, float *const *weights, ptrdiff_t count,
                  float factor, Context *context, ptrdiff_t width);
    void (*unweigh)(const float *change, float *const *rows, float *const *weights, ptrdiff_t count,
                    float rate, float factor, Context *context, ptrdiff_t width);
    void (*gather)(float *sum, void *const *rows, const float *factors, ptrdiff_t count,
                   ptrdiff_t size);
    void (*scatter)(const float *change, void *const *rows, const float *factors, ptrdiff_t count,
                    Context *context, ptrdiff_t width);
    void (*exchange)(void *shared, void *copy, void *base, Context *context, ptrdiff_t width);
    void (*train_tile)(float *const *inputs, ptrdiff_t input_count, const Outputs *outputs,
                       float *probabilities, Context *context, ptrdiff_t width);
    void (*train_bag)(const float *bag, float *change, const Outputs *outputs, float *probabilities,
                      Context *context, ptrdiff_t width);
    void (*scan)(const uint32_t *codes, ptrdiff_t blocks, ptrdiff_t quads, const float *query,
                 float *products);
    void (*scan_packed)(const uint32_t *codes, ptrdiff_t rows, ptrdiff_t width, int bits,
                        const float *query, ptrdiff_t pitch, float *products);
} Primitives;

typedef struct {
    const char *name;
    const Primitives *of_floats, *of_halves;
} Build;

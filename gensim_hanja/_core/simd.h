/* The vector primitives under training and queries; simd_builds.h builds them.
 *
 * A row of `width` floats, a multiple of 16, starts on a 64-byte boundary. One of `size` floats
 * may be of any length, anywhere.
 */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define TILE_INPUTS 16
#define TILE_OUTPUTS 6 /* With two inputs, 12 sums: they fit 16 registers. */
#define TILE_PITCH 8   /* Floats from one input's scores to the next one's. */
#define SCAN_WORDS 16  /* Words whose codes lie side by side. */

/* Rows to fetch while the arithmetic runs. */
typedef struct {
    float **rows;
    ptrdiff_t count;
} Upcoming;

typedef struct {
    const char *name;
    void (*copy_twice)(float *first, float *second, const float *row, ptrdiff_t width);
    void (*add_change)(float *result, const float *start, const float *now, const float *before,
                       ptrdiff_t width);
    void (*weigh)(float *bag, float *const *rows, float *const *weights, ptrdiff_t count,
                  float factor, ptrdiff_t width);
    void (*unweigh)(const float *change, float *const *rows, float *const *weights, ptrdiff_t count,
                    float rate, float factor, ptrdiff_t width);
    void (*gather)(float *sum, float *const *rows, const float *factors, ptrdiff_t count,
                   ptrdiff_t size);
    void (*scatter)(const float *change, float *const *rows, const float *factors, ptrdiff_t count,
                    ptrdiff_t width);
    void (*exchange)(float *shared, float *copy, float *base, ptrdiff_t width);
    void (*predict)(float *const *inputs, ptrdiff_t input_count, float *const *outputs,
                    float *probabilities, ptrdiff_t width);
    void (*update)(float *const *inputs, ptrdiff_t input_count, float *const *outputs,
                   const float *steps, Upcoming upcoming, ptrdiff_t width);
    void (*scan)(const uint32_t *codes, ptrdiff_t blocks, ptrdiff_t quads, const float *query,
                 float *products);
} Primitives;

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU's inner loops for ops/resample.h, as a table that dsp.h describes. */

#ifndef CARVE_DSP_RESAMPLE_DSP_H
#define CARVE_DSP_RESAMPLE_DSP_H

#include "carve/ops/filters.h"

enum {
    CARVE_MAX_TILE_LINES = 16,
    CARVE_MAX_TILE_LENGTH = 256, /* pixels of a line of the result */
    /* The bytes of a tile's scratch memory for each pixel in a line of its source. */
    CARVE_TILE_SCRATCH = CARVE_MAX_TILE_LINES * sizeof(CarvePixel) * sizeof(int16_t),
    /* With more bits, a sample and its filtered value do not fit blend_rows()'s signed lanes. */
    CARVE_MAX_BLENDED_BITS = 14,
};

/* A CarveFootprint for each pixel along a tile. */
typedef struct CarveFootprints {
    int32_t first[CARVE_MAX_TILE_LENGTH], slope[CARVE_MAX_TILE_LENGTH];
    int32_t filter[CARVE_MAX_TILE_LENGTH], n_taps[CARVE_MAX_TILE_LENGTH];
} CarveFootprints;

/* A stretch of CarveResampleDsp.n_lines neighbouring lines of one interval. A pixel has 1, 2 or 4
 * bytes. */
typedef struct CarveTile {
    /* Along the lines, the length of `src` is even and at least carve_tile_step(), and that of
     * `dst` is a multiple of this. */
    CarvePlane src, dst;
    CarveSpan sources; /* as footprints() gave them; outside `src`, its ends repeat */
    int n_before;      /* how many of them lie before `src` */
    bool vertical;
    int lines_ahead; /* a horizontal tile prefetches the one this many lines below it */
    CarveDepth depth;
    const CarveFootprints *footprints;
    const int32_t *blends;  /* each line's position in the interval; they never fall */
    const int16_t *filters; /* these two are the same filters */
    const uint32_t *curves;
    void *scratch; /* it starts at a cache line */
} CarveTile;

typedef struct CarveResampleDsp {
    int n_lines; /* of a tile */

    /* As carve_source_at(), for `n` positions. */
    void (*edges)(int32_t *edges, const CarveResampleArgs *args, int row, const int32_t *positions,
                  int n);

    /* Sets the footprints of `n` pixels, from the sources of their edges in two neighbouring rows
     * of the mesh. Returns the source samples that filter() may read for them. Both ends are even.
     */
    CarveSpan (*footprints)(CarveFootprints *footprints, const int32_t *before,
                            const int32_t *after, int n);

    void (*filter)(const CarveTile *tile);

    /* Makes the weighted sum of `n_taps` rows of `n` samples. `n_taps` is even. */
    void (*blend_rows)(uint8_t *out, const uint8_t *const *rows, const int16_t *weights, int n_taps,
                       int n, CarveDepth depth);
} CarveResampleDsp;

/* Returns how many pixels of a line the kernels move at a time. That is a power of two. */
CARVE_INLINE int carve_tile_step(int n_lines, int pixel_size, bool vertical)
{
    return vertical ? 4 : carve_max(n_lines * 4 / pixel_size, 4);
}

void carve_resample_dsp_init(CarveResampleDsp *dsp);
void carve_resample_dsp_init_avx2(CarveResampleDsp *dsp);
void carve_resample_dsp_init_avx512(CarveResampleDsp *dsp);

#endif

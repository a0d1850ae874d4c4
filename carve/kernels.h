/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU's inner loops. kernels.c and wide_kernels.c have each in plain C; x86/ has faster twins.
 */

#ifndef CARVE_KERNELS_H
#define CARVE_KERNELS_H

#include "carve/columns.h"
#include "carve/stencils.h"

enum {
    /* Rows between two stored rows of costs. All that one cell depends on across a band is
     * 2 * 15 + 1 cells wide, which fits one 512-bit register. */
    CARVE_BAND = 15,
    /* The most columns in one call of descend(): 256 lanes, less a band's reach on each side. */
    CARVE_TILE = 256 - 2 * CARVE_BAND,
    /* Kernels may read this many cells beyond either end of a row of energies or costs. */
    CARVE_OVERREAD = 64,

    CARVE_MAX_ENERGY = 4095,
    /* The most that a seam gains in one band. It must fit 16 bits. */
    CARVE_MAX_GAIN = CARVE_BAND * CARVE_MAX_ENERGY,
    /* No seam passes these: an energy just outside each end of a row, and all costs outside. */
    CARVE_ENERGY_WALL = UINT16_MAX,
    CARVE_COST_WALL = 1 << 30,

    CARVE_TAP_GROUP = 8, /* taps, and lines of results, are padded to a multiple of this */
    CARVE_BLOCK = 8,     /* pixels a side, of a block whose motion is found */
};

/* From descend(), when 16 bits were not enough. */
#define CARVE_SPAN_SATURATED ((CarveSpan){-1, -1})
/* Empty, and neutral when joined to another span. */
#define CARVE_SPAN_NONE ((CarveSpan){2 * CARVE_MAX_SIDE, -CARVE_MAX_SIDE})

/* Each pointer is to column 0. */
typedef struct CarveBand {
    const int32_t *above;    /* the costs of the row above the band */
    uint16_t *const *energy; /* the band's CARVE_BAND rows */
    int32_t *cost;           /* the costs of its last row */
} CarveBand;

/* The four neighbours of each pixel in a run. */
typedef struct CarveNeighbours {
    const CarvePixel *left, *right, *above, *below;
} CarveNeighbours;

/* A CarveReach for each output sample. */
typedef struct CarveReaches {
    int32_t *first, *slope, *filter, *n_taps;
} CarveReaches;

/* What each output sample of one line reads. */
typedef struct CarveTaps {
    int32_t *first_tap, *first_weight;
    const int32_t *n_taps;
    const int16_t *filters;
} CarveTaps;

typedef struct CarveKernels {
    const char *name;

    void (*energy)(uint16_t *energy, const CarveNeighbours *pixels, int n, uint32_t colour);

    /* The DP through one band: sets band->cost over `span`, and returns the part that changed.
     * Lanes hold 16-bit costs, counted from the least cost that the span can reach above it. A
     * saturating sum is min(true cost, 65535), so every result below 65535 is exact. If one is not,
     * this returns CARVE_SPAN_SATURATED, and the span's costs are undefined. */
    CarveSpan (*descend)(const CarveBand *band, CarveSpan span);

    /* Follows the seam up through a band from column `x` of its last row, by redoing the triangle
     * of costs above that cell. path[0] gets its column in the row above the band, and so on down
     * to path[CARVE_BAND - 1]. Lanes count from the cell's cost less CARVE_MAX_GAIN: nothing in the
     * triangle is cheaper than that, and what saturates is dearer than the seam. */
    void (*climb)(int16_t *path, const CarveBand *band, int x);

    /* The leftmost least of `n` costs. */
    int (*cheapest)(const int32_t *cost, int n);

    /* Removes living column seam[y] from each of `rows`, leaving `width`, and sets flanks[y]. */
    void (*strike)(CarveFlanks *flanks, const CarveColumns *columns, const int16_t *seam,
                   CarveSpan rows, int width);

    /* Copies the `n` living pixels of a row together. `dst` may be `src`. */
    void (*gather)(CarvePixel *dst, const CarvePixel *src, const uint64_t *alive, int n);

    /* As carve_transpose(). */
    void (*transpose)(CarvePlane dst, CarvePlane src, CarveSpan rows);

    void (*stencils[CARVE_N_STENCILS])(const CarveStencilArgs *args, CarveSpan rows);
    /* carve_search_cell(), for a row. */
    void (*search_row)(int32_t *costs, const int32_t *above, const uint32_t *tolls, int n,
                       int reward);
    /* One row. `scratch` has four sums for each pixel of a row of each plane, and for one more. */
    void (*shrink)(const CarveShrink *shrink, int y, uint16_t *scratch);

    /* From the edges before and after a band. Returns the most taps that a sample has. */
    int (*reach)(const CarveReaches *reaches, const int32_t *before, const int32_t *after, int n);

    /* Sets the taps of the line at `blend` within a band. */
    void (*aim)(const CarveTaps *taps, const CarveReaches *reaches, int blend, int n);
    /* Between a row and a line for each of its channels. lines[1] is NULL if it has one. */
    void (*unpack)(int16_t *const lines[2], const uint8_t *row, int n, CarveDepth depth);
    void (*pack)(uint8_t *row, int16_t *const lines[2], int n, CarveDepth depth);
    /* The results are rounded but not clipped. */
    void (*filter_line)(int16_t *out, const int16_t *line, const CarveTaps *taps, int n);
    /* For four-byte pixels. Writes no more than `n`. */
    void (*filter_pixels)(uint8_t *out, const uint8_t *line, const CarveTaps *taps, int n);
    /* The weighted sum of rows of `n` samples. */
    void (*blend_rows)(uint8_t *out, const uint8_t *const *rows, const int16_t *weights, int n_taps,
                       int n, CarveDepth depth);

    /* The sums of absolute differences between a block and each of `n` others. */
    void (*compare)(int *differences, const uint8_t *block, const uint8_t *const *others, int n,
                    ptrdiff_t stride);
} CarveKernels;

/* Fills the table with the best that the CPU has, up to `limit`, and returns that level. */
CarveSimd carve_kernels_init(CarveKernels *kernels, CarveSimd limit);

void carve_wide_kernels_init(CarveKernels *kernels);
void carve_wide_kernels_init_avx2(CarveKernels *kernels);
void carve_kernels_init_avx2(CarveKernels *kernels);
void carve_kernels_init_avx512(CarveKernels *kernels);

#endif

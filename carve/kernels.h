/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU's inner loops. kernels.c has each in plain C; x86/ has faster twins. */

#ifndef CARVE_KERNELS_H
#define CARVE_KERNELS_H

#include "carve/columns.h"
#include "carve/common.h"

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
} CarveKernels;

/* Fills the table with the best that the CPU has, up to `limit`, and returns that level. */
CarveSimd carve_kernels_init(CarveKernels *kernels, CarveSimd limit);

void carve_kernels_init_avx2(CarveKernels *kernels);
void carve_kernels_init_avx512(CarveKernels *kernels);

#endif

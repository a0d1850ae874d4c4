/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The CPU's inner loops, as tables of function pointers. Each family is first filled with plain C,
 * and each instruction set in x86/ then overwrites what it has a faster twin for. All twins give
 * the same bytes.
 */

#ifndef CARVE_DSP_DSP_H
#define CARVE_DSP_DSP_H

#include "carve/dsp/column_bitmap.h"
#include "carve/dsp/resample_dsp.h"
#include "carve/ops/op_table.h"

enum {
    /* Rows in a band: the DP stores only the last row of costs in each. One cost depends on
     * 2 * 15 + 1 costs above its band, which fit one 512-bit register. */
    CARVE_BAND = 15,
    /* The most columns in one call of accumulate(): 256 lanes, less 15 on each side. */
    CARVE_TILE = 256 - 2 * CARVE_BAND,
    /* Kernels may read this many entries beyond either end of a row of energies or costs. */
    CARVE_OVERREAD = 64,

    CARVE_MAX_ENERGY = 4095,
    /* The most that a seam's cost grows in one band. It must fit 16 bits. */
    CARVE_MAX_GAIN = CARVE_BAND * CARVE_MAX_ENERGY,
    /* No seam passes these: an energy just outside each end of a row, and all costs outside. */
    CARVE_ENERGY_WALL = UINT16_MAX,
    CARVE_COST_WALL = 1 << 30,
    /* The energy of a pixel that is to be removed. It takes a reward off a seam's cost. */
    CARVE_ENERGY_OBJECT = CARVE_ENERGY_WALL - 1,
    /* Within a band, a cost that a wall has blocked goes on gaining energies and losing rewards. A
     * seam's rewards are at most half a wall, so it stays above this, and true costs stay below. */
    CARVE_COST_BLOCKED = CARVE_COST_WALL / 4,

    CARVE_BLOCK = 8, /* pixels a side, of a block whose motion is estimated */
};

/* What accumulate() returns when 16 bits were not enough. */
#define CARVE_SPAN_SATURATED ((CarveSpan){-1, -1})
/* An empty span, which is neutral when joined to another. */
#define CARVE_SPAN_NONE ((CarveSpan){2 * CARVE_MAX_SIDE, -CARVE_MAX_SIDE})

/* What the DP's rows hold. */
typedef enum CarveEntryKind {
    CARVE_ENTRY_ENERGY,     /* 16 bits */
    CARVE_ENTRY_PIXEL_COST, /* 32 bits, as in ops/pixel_cost.h */
    CARVE_N_ENTRY_KINDS,
} CarveEntryKind;

/* Each pointer is to column 0. */
typedef struct CarveBand {
    const int32_t *above; /* the costs of the row above the band */
    void *const *rows;    /* the band's CARVE_BAND rows of entries */
    int32_t *cost;        /* the costs of its last row */
    int reward;           /* for each entry of the object; if it is 0, there may be none */
} CarveBand;

CARVE_INLINE const uint16_t *carve_band_energies(const CarveBand *band, int y)
{
    return band->rows[y];
}

CARVE_INLINE const uint32_t *carve_band_pixel_costs(const CarveBand *band, int y)
{
    return band->rows[y];
}

/* The four neighbours of each pixel in a run. */
typedef struct CarveNeighbours {
    const CarvePixel *left, *right, *above, *below;
} CarveNeighbours;

typedef struct CarveSeamDsp {
    /* Sets the dual-gradient energy of `n` pixels. `colour` has the bits that are not alpha. */
    void (*energy)(uint16_t *energy, const CarveNeighbours *pixels, int n, uint32_t colour);

    /* The DP through one band: sets band->cost over `span`, and returns the part that changed.
     * Lanes hold 16-bit costs, counted from the least cost that the span can reach above it. A
     * saturating sum is min(true cost, 65535), so every result below 65535 is exact. If one is not,
     * this returns CARVE_SPAN_SATURATED, and the span's costs are undefined. */
    CarveSpan (*accumulate)(const CarveBand *band, CarveSpan span);

    /* Follows the seam up through a band from column `x` of its last row, by redoing the triangle
     * of costs above that entry. path[0] gets its column in the row above the band, and so on down
     * to path[CARVE_BAND - 1]. Lanes count from the entry's cost less CARVE_MAX_GAIN: nothing in
     * the triangle is cheaper than that, and what saturates costs more than the seam. */
    void (*backtrack)(int16_t *path, const CarveBand *band, int x);

    /* Those two take only energies, with no walls but the outer ones and no object. These do the
     * same in 32-bit lanes, for any entries of each kind. A cost that no seam can reach is set to
     * CARVE_COST_WALL, and backtracking may not start from one. */
    CarveSpan (*accumulate_32[CARVE_N_ENTRY_KINDS])(const CarveBand *band, CarveSpan span);
    void (*backtrack_32[CARVE_N_ENTRY_KINDS])(int16_t *path, const CarveBand *band, int x);

    /* Returns the index of the least of `n` costs, and the first among equals. */
    int (*argmin)(const int32_t *cost, int n);

    /* Takes column seam[y], counted among those that are left, out of each of the bitmap's `rows`.
     * That leaves `width` columns. Sets neighbours[y]. */
    void (*remove_column)(CarveSeamNeighbours *neighbours, const CarveColumnBitmap *columns,
                          const int16_t *seam, CarveSpan rows, int width);

    /* Copies together the `n` pixels of a row whose bits are set. `dst` may be `src`. */
    void (*gather)(CarvePixel *dst, const CarvePixel *src, const uint64_t *alive, int n);
} CarveSeamDsp;

typedef struct CarveImageDsp {
    /* As carve_transpose(). */
    void (*transpose)(CarvePlane dst, CarvePlane src, CarveSpan rows);

    /* Each runs a pixel op over some rows of args->dst. */
    void (*ops[CARVE_N_OPS])(const CarveOpArgs *args, CarveSpan rows);

    /* Makes row `y`. `scratch` has room for four sums for each pixel in a row of the source and of
     * the result, and for one pixel more. */
    void (*downscale)(const CarveDownscaleArgs *args, int y, uint16_t *scratch);

    /* Sets the sums of absolute differences (SAD) between a block and each of `n` others. */
    void (*sad)(int *differences, const uint8_t *block, const uint8_t *const *others, int n,
                ptrdiff_t stride);
} CarveImageDsp;

typedef struct CarveDsp {
    const char *name; /* of the instruction set */
    CarveSimd level;
    CarveSeamDsp seam;
    CarveImageDsp image;
    CarveResampleDsp resample;
} CarveDsp;

/* Fills the tables with the best that the CPU has, up to `limit`, and returns that level. */
CarveSimd carve_dsp_init(CarveDsp *dsp, CarveSimd limit);

/* The steps of carve_dsp_init(). */
void carve_seam_dsp_init(CarveDsp *dsp);
void carve_seam_dsp_init_avx2(CarveDsp *dsp);
void carve_seam_dsp_init_avx512(CarveDsp *dsp);
void carve_image_dsp_init(CarveDsp *dsp);
void carve_image_dsp_init_avx2(CarveDsp *dsp);
void carve_image_dsp_init_avx512(CarveDsp *dsp);
void carve_carver_dsp_init(CarveDsp *dsp); /* these two come after the image family's */
void carve_carver_dsp_init_avx2(CarveDsp *dsp);

#endif

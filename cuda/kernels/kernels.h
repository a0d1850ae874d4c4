/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the host and the kernels agree on. */

#ifndef CARVE_CUDA_KERNELS_KERNELS_H
#define CARVE_CUDA_KERNELS_KERNELS_H

#include "carve/ops/general_dp.h"
#include "carve/ops/op_table.h"
#include "carve/ops/resample.h"

enum {
    CARVE_WARP_SIZE = 32,
    /* Rows in a band: only the last row of packed costs in each is stored. The triangle above one
     * entry then fits a warp. */
    CARVE_CUDA_BAND = 16,
    /* Rows of energies and columns are whole 16-byte chunks of this many entries. */
    CARVE_CUDA_CHUNK = 8,

    /* Kernels with a thread for each pixel run in blocks of CARVE_WARP_SIZE x CARVE_PIXEL_ROWS. */
    CARVE_PIXEL_ROWS = 8,
    CARVE_PIXEL_THREADS = CARVE_WARP_SIZE * CARVE_PIXEL_ROWS,

    /* The DP is bound by latency and runs on one warp for each of a multiprocessor's schedulers.
     * The block's other warps are there for the removal. */
    CARVE_SEAM_THREADS = 512,
    CARVE_DP_WARPS = 4,
    CARVE_LANE_ENTRIES = 4, /* the columns that one lane holds in the DP */
    /* The two spans are the columns that a warp has left after a band, and that a block has left
     * after a round, which is CARVE_ROUND_BANDS bands. */
    CARVE_WARP_SPAN = CARVE_WARP_SIZE * CARVE_LANE_ENTRIES - 2 * CARVE_CUDA_BAND,
    CARVE_ROUND_BANDS = 8,
    CARVE_BLOCK_SPAN =
        CARVE_DP_WARPS * CARVE_WARP_SPAN - 2 * (CARVE_ROUND_BANDS - 1) * CARVE_CUDA_BAND,
};

/* The argument of the fast path's kernels. Each kernel takes one struct, whose pointers are all to
 * device memory. */
typedef struct CarveCudaPass {
    CarvePlane src, dst;
    uint32_t colour; /* the bits of a pixel that are not alpha */

    /* Planes of n_bands * CARVE_CUDA_BAND rows, of which the first `lead` lie above the frame and
     * have no energy, so that all bands are whole. */
    int n_bands, lead, stride; /* the stride is in entries */
    uint16_t *energy;
    uint16_t *column; /* the column in `src` of each entry's pixel */

    /* The packed costs, in n_bands + 1 rows: the one above the first band, and the last of each. */
    uint32_t *packed;
    int *seam;        /* the latest seam's column in each row */
    uint32_t *beside; /* in each row, the two pixels on either side of it */

    int width, n_seams; /* for carve_seams: the entries in a row, and how many to remove */

    int32_t *places; /* the CarvePlaces of the axis that is carved */
    bool is_first_pass;
} CarveCudaPass;

/* How far the general DP has come, which lets one launch go on from another. */
typedef struct CarveDpProgress {
    int32_t width, is_over;
} CarveDpProgress;

typedef struct CarveCudaGeneralDp {
    CarveGeneralDp dp; /* its costs are those of each band's last row */
    CarvePlane turns;  /* a byte for each entry, from carve_general_step() */
    CarveDpProgress *progress;
} CarveCudaGeneralDp;

typedef struct CarveCudaOp {
    CarveOp op;
    CarveOpArgs args;
} CarveCudaOp;

/* X(name, threads in a block) */
#define CARVE_CUDA_KERNELS(X)                                                                      \
    X(carve_energy, CARVE_PIXEL_THREADS)                                                           \
    X(carve_seams, CARVE_SEAM_THREADS)                                                             \
    X(carve_general_seams, CARVE_SEAM_THREADS)                                                     \
    X(carve_move_places, CARVE_PIXEL_THREADS)                                                      \
    X(carve_gather, CARVE_PIXEL_THREADS)                                                           \
    X(carve_insert, CARVE_PIXEL_THREADS)                                                           \
    X(carve_copy_bytes, CARVE_PIXEL_THREADS)                                                       \
    X(carve_transpose_tiles, CARVE_PIXEL_THREADS)                                                  \
    X(carve_downscale, CARVE_PIXEL_THREADS)                                                        \
    X(carve_op, CARVE_PIXEL_THREADS)                                                               \
    X(carve_resample_pixels, CARVE_PIXEL_THREADS)

#endif

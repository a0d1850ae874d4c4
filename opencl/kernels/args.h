/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the host and the kernels agree on. OpenCL 1.2 has no addresses that the host could put in a
 * struct. So every kernel takes CARVE_CL_PLANES buffers, and then a CarveClArgs, which says where
 * in each its plane lies. */

#ifndef CARVE_OPENCL_KERNELS_ARGS_H
#define CARVE_OPENCL_KERNELS_ARGS_H

#include "carve/ops/general_dp.h"
#include "carve/ops/op_table.h"
#include "carve/ops/resample.h"

enum {
    CARVE_CL_PLANES = 1 + CARVE_MAX_PLANES,
    CARVE_CL_PARAM_WORDS = 11,

    /* The rows of a band of the DP, which one launch does. The host chooses a power of two between
     * these that suits the local memory, and defines CARVE_CL_BAND as that. */
    CARVE_CL_LEAST_BAND = 16,
    CARVE_CL_MOST_BAND = 128,
    /* A work-group stores the columns of SPAN bands' heights, and starts with those of TILE. */
    CARVE_CL_SPAN_BANDS = 2,
    CARVE_CL_TILE_BANDS = CARVE_CL_SPAN_BANDS + 2,
    CARVE_CL_TILE_BYTES = 2 * (4 + 2), /* for a column: two rows of a cost and an origin */
};

typedef struct __attribute__((aligned(8))) CarveClPlane {
    int64_t offset;
    int32_t stride, width, height, pixel_size;
} CarveClPlane;

typedef union CarveClParams {
    /* Compilers may pass a union as one of its members, without that member's padding. They take
     * this one, which has none, as long as no other is larger. */
    int64_t words[CARVE_CL_PARAM_WORDS];
    CarveOpParams op; /* The planes are `dst`, and then the sources. */
    struct {          /* The planes are `dst` and `src`. */
        int n_channels;
        CarveDepth depth;
    } downscale;
    CarveResampleParams resample; /* The planes are `dst`, `src`, the mesh and the filters. */
    struct {                      /* The planes are the places, and the columns that are kept. */
        int length, new_length;
        CarveFlag is_first_pass;
    } places;
    /* The planes are the working image, its pixel costs, its columns, a byte for the turn of each
     * entry, and the rest of the scratch memory. */
    struct {
        CarveGeneralDpParams params;
        int width; /* the entries in a row, before this seam */
        int band;
    } dp;
} CarveClParams;

typedef struct CarveClArgs {
    CarveClPlane planes[CARVE_CL_PLANES];
    CarveClParams params;
} CarveClArgs;

/* Where the parts of the DP's scratch memory start, in bytes. The first is an int32_t with the
 * width that is left. A launch that finds another than it expects does nothing, and so the seams
 * can stop without the host's knowing. */
typedef struct CarveClScratch {
    int seam;     /* as in CarveGeneralDp */
    int costs;    /* likewise, for the last row of each band */
    int verdicts; /* an int32_t for each band: whether it finds that the seam is to be removed */
    int origins;  /* a uint16_t beside each of those costs: its seam's column above the band */
    int end;
} CarveClScratch;

CARVE_INLINE CarveClScratch carve_cl_scratch(CarveSize size)
{
    const int most_bands = carve_div_up(size.height, CARVE_CL_LEAST_BAND);
    CarveClScratch s;

    s.seam = 4;
    s.costs = s.seam + 4 * size.height;
    s.verdicts = s.costs + 4 * (most_bands + 1) * (size.width + 2);
    s.origins = s.verdicts + 4 * most_bands;
    s.end = s.origins + 2 * most_bands * size.width;
    return s;
}

/* X(name). Besides these, each pixel op is a kernel. */
#define CARVE_CL_KERNELS(X)                                                                        \
    X(downscale)                                                                                   \
    X(resample) X(move_places) X(start_seams) X(accumulate) X(trace) X(close_rows) X(update_costs)

#endif

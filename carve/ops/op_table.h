/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The list of all pixel ops. Every back end builds its loops or kernels from it. */

#ifndef CARVE_OPS_OP_TABLE_H
#define CARVE_OPS_OP_TABLE_H

#include "carve/ops/blur.h"
#include "carve/ops/colour.h"
#include "carve/ops/diffusion.h"
#include "carve/ops/downscale.h"
#include "carve/ops/gmm.h"
#include "carve/ops/interleave.h"
#include "carve/ops/line_filter.h"
#include "carve/ops/remap.h"

/* X(name, how many columns at each side of `dst` need `near_edge`) */
/* clang-format off */
#define CARVE_OPS(X) \
    X(luma, 0) X(colour_from_rgb, 0) X(colour_from_ycbcr, 0) X(colour_from_grey, 0) X(fill, 0) \
    X(probe, 0) X(diffuse, 4) \
    X(gmm_start, 0) X(gmm_update, 0) \
    X(line_source, CARVE_LINE_MARGIN) X(line_along, 0) X(line_across, 0) \
    X(dual_gradient, 1) X(simple, 1) X(sobel, 1) X(forward, 1) \
    X(working_colours, 0) X(working_bias, 0) X(protect, 0) X(transpose, 0) X(stretch, 0) \
    X(first_sources, 0) X(first_columns, 0) X(next_working, 0) X(next_sources, 0) \
    X(remap, 0) X(sources_to_mesh, 0) \
    X(blur_columns, 0) X(blur_rows, CARVE_BLUR_BORDER + CARVE_BLUR_RADIUS) X(blur_widen, 0) \
    X(blur_heighten, 0) \
    X(deinterleave, 0) X(interleave_422, 1) X(interleave_words, 0)
/* clang-format on */

#define CARVE_OP_ID(name, edge) CARVE_OP_##name,
typedef enum CarveOp {
    CARVE_OPS(CARVE_OP_ID) CARVE_N_OPS
} CarveOp;
#undef CARVE_OP_ID

/* Returns the op that makes pixel costs with an energy. */
static inline CarveOp carve_energy_op(CarveEnergy energy)
{
    switch (energy) {
    case CARVE_ENERGY_SIMPLE:
        return CARVE_OP_simple;
    case CARVE_ENERGY_SOBEL:
        return CARVE_OP_sobel;
    case CARVE_ENERGY_FORWARD:
        return CARVE_OP_forward;
    default:
        return CARVE_OP_dual_gradient;
    }
}

#endif

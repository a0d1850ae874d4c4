/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Per-pixel work, defined in integers for every back end. */

#ifndef CARVE_STENCILS_H
#define CARVE_STENCILS_H

#include "carve/shrink.h"
#include "carve/stencils/colours.h"
#include "carve/stencils/diffusion.h"
#include "carve/stencils/guide.h"
#include "carve/stencils/lines.h"
#include "carve/stencils/mixture.h"

/* X(name, the columns at each side that are near the edge). The energies are in CarveEnergy's
 * order. */
/* clang-format off */
#define CARVE_STENCILS(X) \
    X(luma, 0) X(rgb_cells, 0) X(ycbcr_cells, 0) X(grey_cells, 0) \
    X(diffuse, 4) \
    X(start_mixture, 0) X(mixture, 0) \
    X(line_source, 16) X(line_along, 0) X(line_across, 0) \
    X(dual_gradient, 1) X(simple, 1) X(sobel, 1) X(forward, 1) \
    X(guide_colours, 0) X(guide_marks, 0) X(protect, 0) X(turn, 0) X(spread, 0) \
    X(first_origins, 0) X(first_columns, 0) X(next_guide, 0) X(next_origins, 0) \
    X(remap, 0) X(knots, 0)
/* clang-format on */

#define CARVE_STENCIL_ID(name, reach) CARVE_STENCIL_##name,
typedef enum CarveStencil {
    CARVE_STENCILS(CARVE_STENCIL_ID) CARVE_N_STENCILS
} CarveStencil;
#undef CARVE_STENCIL_ID

#endif

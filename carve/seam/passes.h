/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The order of work in seam carving: first the width; then the height, as the width of the
 * transposed frame; and for each, as many passes as it takes. The CPU's and each GPU's fast paths,
 * and the general carver, differ only in how they do a step.
 */

#ifndef CARVE_SEAM_PASSES_H
#define CARVE_SEAM_PASSES_H

#include "carve/ops/seam_pass.h"

/* Describes one pass. Lengths are in pixels along the rows, which for the vertical axis are those
 * of the transposed frame. */
typedef struct CarveSeamPass {
    CarveAxis axis;
    int length, new_length;
    int n_kept;          /* columns of each row that are to stay clear of seams */
    bool is_first;       /* it is the first pass on this axis */
    bool removes_object; /* seams stop as soon as one misses what is marked for removal */
} CarveSeamPass;

typedef struct CarveSeamSteps {
    void (*transpose)(void *self);
    /* Returns the length that it has reached. That may fall short of pass->new_length. */
    int (*run_pass)(void *self, const CarveSeamPass *pass);
    /* Follows the last pass on an axis. It may be NULL. */
    void (*end_axis)(void *self, CarveAxis axis);
} CarveSeamSteps;

/* Takes a frame from one size to another. An object is removed on `removal_axis`, unless that is
 * CARVE_N_AXES. If there is a vertical pass, the frame is left transposed. */
void carve_run_passes(const CarveSeamSteps *steps, void *self, CarveSize in, CarveSize out,
                      CarveAxis removal_axis);

/* Returns the size of the largest plane that the passes on an axis work on, transposed for the
 * vertical axis. It is empty for a height that does not change. */
CarveSize carve_largest_plane(CarveSize in, CarveSize out, CarveAxis axis);

/* Returns the most pixels that any plane has on the way from `in` to `out`. */
size_t carve_largest_area(CarveSize in, CarveSize out);

#endif

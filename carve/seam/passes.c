/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/seam/passes.h"

static void run_axis(const CarveSeamSteps *steps, void *self, CarveSeamPass pass, int target)
{
    if (pass.removes_object) {
        pass.new_length = pass.n_kept = 1;
        pass.length = steps->run_pass(self, &pass);
        pass.is_first = pass.removes_object = false;
    }
    while (pass.length != target) {
        pass.new_length = carve_pass_length(pass.length, target);
        pass.n_kept = carve_pass_kept(pass.length, target);

        /* Narrowing that falls short has run out of seams. Widening makes room for new ones. */
        const int reached = steps->run_pass(self, &pass);
        if (reached <= pass.length)
            break;
        pass.length = reached;
        pass.is_first = false;
    }
}

void carve_run_passes(const CarveSeamSteps *steps, void *self, CarveSize in, CarveSize out,
                      CarveAxis removal_axis)
{
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const CarveSeamPass first = {.axis = axis,
                                     .length = carve_length(in, axis),
                                     .is_first = true,
                                     .removes_object = axis == removal_axis};

        if (first.length == carve_length(out, axis) && !first.removes_object)
            continue;
        if (axis == CARVE_AXIS_Y)
            steps->transpose(self);
        run_axis(steps, self, first, carve_length(out, axis));
        if (steps->end_axis)
            steps->end_axis(self, axis);
    }
}

CarveSize carve_largest_plane(CarveSize in, CarveSize out, CarveAxis axis)
{
    const int length = carve_max(carve_length(in, axis), carve_length(out, axis));

    if (axis == CARVE_AXIS_X)
        return (CarveSize){length, in.height};
    return (CarveSize){length, out.height == in.height ? 0 : out.width};
}

size_t carve_largest_area(CarveSize in, CarveSize out)
{
    return carve_max(carve_area(carve_largest_plane(in, out, CARVE_AXIS_X)),
                     carve_area(carve_largest_plane(in, out, CARVE_AXIS_Y)));
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels in which each work-item makes one pixel, by a definition in carve/ops. Rows are
 * rounded up to whole work-groups. */

#include "opencl/kernels/kernel.cl"

#define OP_KERNEL(name, edge)                                                                      \
    KERNEL(name)                                                                                   \
    {                                                                                              \
        const CarveOpArgs op = {                                                                   \
            PLANE(0), {PLANE(1), PLANE(2), PLANE(3), PLANE(4)}, args.params.op};                   \
        if (pixel_x() < op.dst.width)                                                              \
            carve_op_##name(&op, pixel_x(), pixel_y(), true);                                      \
    }
CARVE_OPS(OP_KERNEL)

KERNEL(downscale)
{
    const CarveDownscaleArgs downscale = {PLANE(1), PLANE(0), args.params.downscale.n_channels,
                                          args.params.downscale.depth};
    if (pixel_x() < downscale.dst.width)
        carve_downscale_pixel(&downscale, pixel_x(), pixel_y());
}

KERNEL(resample)
{
    const CarveResampleArgs resample = {PLANE(1), PLANE(0), (__global const int32_t *)PLANE(2).data,
                                        (__global const int16_t *)PLANE(3).data,
                                        args.params.resample};
    if (pixel_x() < resample.dst.width)
        carve_resample_pixel(&resample, pixel_x(), pixel_y());
}

/* Takes each place of one axis of the map through a pass. */
KERNEL(move_places)
{
    const CarvePlane kept = PLANE(1);
    const int length = args.params.places.length;

    if (pixel_x() > CARVE_KNOTS)
        return;

    __global uint32_t *place = carve_pixels(PLANE(0), pixel_y()) + pixel_x();
    *place = carve_place_after_pass(
        args.params.places.is_first_pass ? carve_uniform_place(pixel_x(), length) : (int)*place,
        carve_words(kept, carve_map_line(pixel_y(), kept.height)), kept.width,
        args.params.places.new_length > length);
}

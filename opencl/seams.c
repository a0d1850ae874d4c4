/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "opencl/seams.h"

enum {
    /* How many seams an object takes is not known in advance. After the last, launches do nothing,
     * but still take time. So the host asks after this many whether there is more to remove. */
    SEAMS_BETWEEN_QUESTIONS = 64,
};

static CarveClCall describe(const CarveGeneralDpCall *call)
{
    const CarveSize size = carve_device_size(call->working);
    CarveDeviceArena scratch = call->scratch;
    const CarveDevicePlane turns = carve_take_device_plane(&scratch, size, 1),
                           rest = carve_take_device_plane(&scratch, (CarveSize){1, 1},
                                                          sizeof(int32_t));

    return (CarveClCall){{call->working, call->pixel_costs, call->columns, turns, rest},
                         {.dp = {call->params, size.width}}};
}

size_t carve_cl_seams_scratch(CarveSize size)
{
    return carve_arena_size(carve_area(size)) + carve_cl_scratch(size).end;
}

/* Queues the seams that narrow the frame to `min_width`, and updates the width in `call`. */
static void queue_seams(CarveClDevice *device, CarveClCall *call, int min_width)
{
    CarveClGpu *gpu = device->gpu;
    const int height = call->planes[0].height, n_bands = carve_div_up(height, gpu->context->band),
              span = CARVE_CL_SPAN_BANDS * gpu->context->band;

    if (call->params.dp.width == call->planes[0].width)
        carve_cl_launch_groups(device, CARVE_CL_start_seams, call, 1);
    for (; call->params.dp.width > min_width && !*gpu->host->interrupted; call->params.dp.width--) {
        for (call->params.dp.band = 0; call->params.dp.band < n_bands; call->params.dp.band++)
            carve_cl_launch_groups(device, CARVE_CL_accumulate, call,
                                   carve_div_up(call->params.dp.width, span));
        carve_cl_launch_groups(device, CARVE_CL_trace, call, n_bands);
        carve_cl_launch_groups(device, CARVE_CL_close_rows, call, height);
        carve_cl_launch(device, CARVE_CL_update_costs, call, (CarveSize){4 * height, 1});
        if (!CARVE_CL(&gpu->api, clFlush, device->queue))
            return;
    }
}

void carve_cl_queue_seams(CarveClDevice *device, const CarveGeneralDpCall *call)
{
    CarveClCall launch = describe(call);
    queue_seams(device, &launch, call->params.min_width);
}

int carve_cl_general_dp(CarveDevice *device, const CarveGeneralDpCall *call)
{
    CarveClDevice *cl = (CarveClDevice *)device;
    const int min_width = call->params.min_width;
    const int step = call->params.removes_object ? SEAMS_BETWEEN_QUESTIONS : CARVE_MAX_SIDE;
    CarveClCall launch = describe(call);
    int32_t width = call->working.width;
    const CarveMirror width_left = {{(uint8_t *)&width, sizeof width, 1, 1, sizeof width},
                                    launch.planes[4]};

    while (width > min_width && width == launch.params.dp.width) {
        queue_seams(cl, &launch, carve_max(width - step, min_width));
        if (!carve_fetch(device, width_left) || *cl->gpu->host->interrupted)
            return call->working.width;
    }
    return width;
}

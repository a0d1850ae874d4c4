/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The wide work of steady mode and of guided carving, which a back end does: shrinking, ops,
 * guided seams and resampling.
 *
 * Small planes lie in one shared block. A back end may work on a copy of it, so the host pushes
 * what it has written there, and pulls what it wants to read. Calls go between begin() and end(),
 * and after a failure they do nothing.
 */

#ifndef CARVE_BACKEND_DEVICE_H
#define CARVE_BACKEND_DEVICE_H

#include "carve/ops/general_dp.h"
#include "carve/ops/op_table.h"

typedef struct CarveDevicePlan {
    int n_slots; /* frames that are held */
    size_t shared_bytes;
    CarveSize between; /* of the image between two passes of resampling; may be empty */
} CarveDevicePlan;

typedef struct CarveDevice CarveDevice;

typedef struct CarveDeviceOps {
    /* For the context's configuration. Sets `shared` and `between`. The block keeps its contents if
     * its size stays, and is otherwise new, which `is_fresh` says. */
    CarveStatus (*prepare)(CarveDevice *device, const CarveDevicePlan *plan);

    CarveStatus (*begin)(CarveDevice *device);
    CarveStatus (*end)(CarveDevice *device);

    /* Gives the frame as the back end will read it, until the slot is used again. */
    CarveImage (*hold)(CarveDevice *device, int slot, const CarveImage *frame);
    /* Gives the image to resample into, which deliver() then makes `frame`. */
    CarveImage (*target)(CarveDevice *device, const CarveImage *frame);
    void (*deliver)(CarveDevice *device, const CarveImage *frame);

    /* Sets `room` to a block of the back end's own memory, and `host_room` to one on the host. It
     * may be called once after each prepare(), which frees them. */
    bool (*reserve)(CarveDevice *device, size_t bytes, size_t host_bytes);
    /* Between a plane in each of those. */
    bool (*transfer)(CarveDevice *device, CarvePlane dst, CarvePlane src);

    void (*push)(CarveDevice *device, const void *shared, size_t bytes);
    bool (*pull)(CarveDevice *device, void *shared, size_t bytes);

    void (*shrink)(CarveDevice *device, const CarveDownscaleArgs *shrink);
    void (*op)(CarveDevice *device, CarveOp op, const CarveOpArgs *args);
    void (*resample)(CarveDevice *device, const CarveResampleArgs *warp);

    /* Leaves the width that it reached in search->progress. */
    bool (*search)(CarveDevice *device, const CarveGeneralDp *search);
} CarveDeviceOps;

struct CarveDevice {
    const CarveDeviceOps *ops;
    uint8_t *shared, *room, *host_room;
    CarveMemory room_memory;
    bool is_fresh;
    CarveImage between;
};

static inline bool carve_pull_plane(CarveDevice *device, CarvePlane plane)
{
    return device->ops->pull(device, plane.data, plane.stride * plane.height);
}

static inline void carve_run_op(CarveDevice *device, CarveOp op, CarvePlane dst, CarvePlane src)
{
    device->ops->op(device, op, &(CarveOpArgs){.dst = dst, .src = {src}});
}

/* Goes back and forth between two planes, and returns the one that has the result. `src` may be one
 * of them. */
static inline CarvePlane carve_diffuse(CarveDevice *device, CarvePlane src,
                                       const CarvePlane planes[2], int n_steps)
{
    for (int i = 0; i < n_steps; i++) {
        const CarvePlane dst = planes[src.data == planes[0].data];
        CarveOpArgs args = {.dst = dst, .src = {src}, .values = {src.pixel_size}};
        args.dst.width = args.src[0].width = src.width * src.pixel_size;
        device->ops->op(device, CARVE_OP_diffuse, &args);
        src = dst;
    }
    return src;
}

#endif

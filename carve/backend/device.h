/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A device does the work on pixels for analysis, rendering and general seam carving. Each back end
 * has one.
 *
 * Work is queued between begin() and end(), and runs in order. After a failure the calls do
 * nothing, and end() reports it. The host never touches a device's memory: it uploads and
 * downloads. That holds on the CPU too, except for the caller's frames, so most forgotten transfers
 * show without a GPU.
 */

#ifndef CARVE_BACKEND_DEVICE_H
#define CARVE_BACKEND_DEVICE_H

#include "carve/backend/buffer.h"
#include "carve/base/log.h"
#include "carve/base/thread_pool.h"
#include "carve/ops/general_dp.h"
#include "carve/ops/op_table.h"
#include "carve/ops/resample.h"

enum {
    CARVE_MAX_RESAMPLED = 2 * CARVE_MAX_PLANES, /* the fields of a frame */
};

/* The memory of a device that cannot take a caller's frames where they are, and has no wrap(). */
#define CARVE_MEMORY_NONE ((CarveMemory)-1)

/* These are CarveOpArgs, CarveDownscaleArgs and CarveResampleArgs, with the device's own planes. */
typedef struct CarveOpCall {
    CarveDevicePlane dst, src[CARVE_MAX_PLANES];
    CarveOpParams params;
} CarveOpCall;

typedef struct CarveDownscaleCall {
    CarveDevicePlane src, dst;
    int n_channels;
    CarveDepth depth;
} CarveDownscaleCall;

typedef struct CarveResampleCall {
    CarveDevicePlane src, dst, mesh, filters;
    CarveResampleParams params;
} CarveResampleCall;

/* The first three planes are as in CarveGeneralDp. */
typedef struct CarveGeneralDpCall {
    CarveDevicePlane working, pixel_costs, columns;
    CarveDeviceArena scratch; /* of general_dp_scratch() bytes */
    CarveGeneralDpParams params;
} CarveGeneralDpCall;

typedef struct CarveDevice CarveDevice;

typedef struct CarveDeviceOps {
    /* Readies the device for the back end's configuration. It comes before any begin(), and may be
     * repeated. */
    CarveStatus (*prepare)(CarveDevice *device);

    /* These two may be called at any time. A new buffer is not cleared. */
    CarveStatus (*alloc)(CarveDevice *device, size_t bytes, CarveBuffer **buffer);
    void (*free)(CarveDevice *device, CarveBuffer *buffer);

    CarveStatus (*begin)(CarveDevice *device);
    CarveStatus (*end)(CarveDevice *device);

    /* Lends the device a caller's plane that lies in its own kind of memory, without a copy. */
    CarveDevicePlane (*wrap)(CarveDevice *device, CarvePlane plane);

    /* The host's plane may be any memory. It may change again as soon as upload() returns, but
     * holds a download only after wait(). */
    void (*upload)(CarveDevice *device, CarveMirror plane);
    void (*download)(CarveDevice *device, CarveMirror plane);
    /* Finishes all queued work, and returns whether none has failed. */
    bool (*wait)(CarveDevice *device);

    void (*run_op)(CarveDevice *device, CarveOp op, const CarveOpCall *call);
    void (*downscale)(CarveDevice *device, const CarveDownscaleCall *call);
    /* Makes up to CARVE_MAX_RESAMPLED planes, none of which another of them reads. */
    void (*resample)(CarveDevice *device, const CarveResampleCall *calls, int n_calls);

    /* Removes seams from call->columns, and returns how many columns are left in each row. If it
     * fails or is interrupted, it returns the full width. */
    int (*general_dp)(CarveDevice *device, const CarveGeneralDpCall *call);
    /* The bytes that it needs for a plane of this size, or for any smaller one. */
    size_t (*general_dp_scratch)(CarveSize size);
} CarveDeviceOps;

struct CarveDevice {
    const CarveDeviceOps *ops;
    CarveMemory memory; /* the kind that wrap() takes */
    CarveLog *log;
    const CarveConfig *config; /* the back end's */
    CarveThreadPool *pool;     /* the back end's threads on the host, which also take jobs */
    const void *context;       /* to which its buffers belong; NULL if that is the process */
    /* The same device for tasks on any number of threads, which need no begin() or end(), and may
     * call only run_op(), upload(), download() and wait(). It is NULL if there is no such thing. */
    CarveDevice *for_tasks;
    uint64_t largest_buffer; /* bytes; 0 if alloc() has no such limit */
};

/* Whether either device can use and free the other's buffers. */
static inline bool carve_can_share_buffers(const CarveDevice *a, const CarveDevice *b)
{
    return a->ops == b->ops && a->context == b->context;
}

/* Downloads a plane, and waits for it. */
static inline bool carve_fetch(CarveDevice *device, CarveMirror plane)
{
    device->ops->download(device, plane);
    return device->ops->wait(device);
}

/* For an op that has no parameters, and one source at most. */
static inline void carve_run_op(CarveDevice *device, CarveOp op, CarveDevicePlane dst,
                                CarveDevicePlane src)
{
    device->ops->run_op(device, op, &(CarveOpCall){.dst = dst, .src = {src}});
}

/* Runs steps of diffusion back and forth between two planes, and returns the one that holds the
 * result. `src` may be one of them, and is returned if there are no steps. */
static inline CarveDevicePlane carve_diffuse(CarveDevice *device, CarveDevicePlane src,
                                             const CarveDevicePlane planes[2], int n_steps)
{
    for (int i = 0; i < n_steps; i++) {
        const CarveDevicePlane dst = planes[carve_same_start(src, planes[0])];
        CarveOpCall call = {dst, {src}, {.diffuse = {src.pixel_size}}};

        /* The op works on single bytes. */
        call.dst.width = call.src[0].width = src.width * src.pixel_size;
        call.dst.pixel_size = call.src[0].pixel_size = 1;
        device->ops->run_op(device, CARVE_OP_diffuse, &call);
        src = dst;
    }
    return src;
}

#endif

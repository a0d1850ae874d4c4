/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a back end provides: a device, and its own fast path for exact mode. A new back end fills
 * one CarveBackendOps, and is a row in backends.c. */

#ifndef CARVE_BACKEND_BACKEND_H
#define CARVE_BACKEND_BACKEND_H

#include <stdatomic.h>

#include "carve/backend/device.h"
#include "carve/dsp/dsp.h"

/* What the engine lends a back end, for as long as that is open. */
typedef struct CarveHost {
    CarveParams params;
    const CarveDsp *dsp;
    CarveLog *log;
    const atomic_bool *interrupted; /* while it is set, long work on the CPU should stop */
    CarveFrameMemory frames;        /* its size is 0 if the caller has not said where they are */
} CarveHost;

/* Whether an input may lie in a kind of memory. */
static inline bool carve_inputs_may_be(const CarveHost *host, CarveMemory memory)
{
    return !host->frames.size || host->frames.in == memory;
}

static inline bool carve_results_may_be(const CarveHost *host, CarveMemory memory)
{
    return !host->frames.size || host->frames.out == memory;
}

/* Exact mode with the default energy and no steering. Each frame in flight has a
 * numbered slot, which is started, and then finished, skipped or abandoned. */
typedef struct CarveFastPathOps {
    /* Readies at least one slot, and says how many. */
    CarveStatus (*configure)(void *self, int *n_slots);
    CarveStatus (*start)(void *self, int slot, const CarveImage *input);
    /* Waits for the frame and writes it, unless it was interrupted. Points `places` to one
     * CarvePlaces for each axis, of which those that change in length are set. */
    CarveStatus (*finish)(void *self, int slot, const CarveImage *output, CarvePlaces **places);
    /* Returns when no slot reads its input any more. The host's `interrupted` is set. */
    void (*abandon)(void *self);
    /* Returns when the slot reads its input no more, and writes nothing. */
    CarveStatus (*skip)(void *self, int slot);
} CarveFastPathOps;

typedef enum CarveWorkKind {
    CARVE_WORK_WARP,    /* the whole input is resampled, as in steady mode */
    CARVE_WORK_WINDOW,  /* only a part of it is, as in reframe mode */
    CARVE_WORK_SEAMS,   /* the fast path */
    CARVE_WORK_STEERED, /* the general carver, which takes one frame at a time */
} CarveWorkKind;

/* What one frame asks of a back end. */
typedef struct CarveWork {
    CarveWorkKind kind;
    double megabytes_in, megabytes_out;
    /* The rest is set only if there are seams. Rows and entries are the DP's, over all seams. */
    const CarveConfig *config;
    double n_seams, n_rows, n_entries;
} CarveWork;

typedef struct CarveBackendOps {
    /* As carve_list_devices(). It is NULL if there are no GPUs to choose from. */
    int (*list_devices)(int *ids, int max);
    /* Whether the machine has a GPU of this kind and its driver, usable or not. It may be NULL. */
    bool (*is_present)(void);

    /* On failure, this leaves nothing to close. */
    CarveStatus (*open)(void **self, const CarveHost *host);
    /* Every buffer of its device has been freed. */
    void (*close)(void *self);
    const char *(*describe)(const void *self);
    /* The milliseconds that a frame is likely to take from host memory to host memory, from
     * constants alone. Without this, the back end is taken whenever it works. */
    double (*estimate)(const void *self, const CarveWork *work);

    /* Frees the memory of the last configuration, but not the device's buffers. Forgets any
     * failure, and copies `config` as the one that the device and the fast path are for. */
    CarveStatus (*reset)(void *self, const CarveConfig *config);

    CarveDevice *(*device)(void *self);
    CarveFastPathOps fast_path;

    /* As carve_await_stream(). It is NULL if the back end has no streams. */
    CarveStatus (*await_stream)(void *self, void *stream);
} CarveBackendOps;

/* How many slots of `bytes` each the fast path should have, if `useful` of them would help speed.
 */
static inline int carve_count_slots(const CarveConfig *config, int useful, size_t bytes)
{
    const size_t budget = 1 << 30; /* bytes, for all frames that are held only for speed */
    const int wanted = carve_min(useful, carve_max((int)(budget / bytes), 1));

    return config->max_frame_delay < 0 ? wanted
                                       : carve_min(wanted - 1, config->max_frame_delay) + 1;
}

extern const CarveBackendOps carve_cpu_backend, carve_cuda_backend, carve_opencl_backend;

#endif

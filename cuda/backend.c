/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA back end: a GPU, its device, and a stream for each frame of the fast path. Any thread
 * may call, so the context is made current around each call. After a fault, every frame fails with
 * its cause until the next configuration. */

#include <math.h>
#include <stdlib.h>

#include "cuda/device.h"
#include "cuda/exact_frame.h"

enum {
    /* The driver's default number of hardware queues. More streams would wait on each other. */
    MAX_STREAMS = 8,
};

/* The cost model, fitted to the H200 of docs/cuda.md. A card with fewer multiprocessors or a slower
 * clock is taken to be slower in proportion, and none to be faster. */
#define MEASURED_MULTIPROCESSORS 132.0
#define MEASURED_KILOHERTZ 1980e3
#define COPY_MS 0.055     /* for a megabyte to or from the host */
#define ANALYSIS_MS 1.3   /* for a frame of any size, with the waits for the GPU */
#define RESAMPLE_MS 0.016 /* for a megabyte of input, on the whole card */
#define ROW_MS 68e-6      /* for a row of the DP, which waits for the one above */
#define LEAST_ROWS 128    /* a seam takes as long as this many, the rows of a block's round */
#define ENTRY_MS 7e-9     /* for an entry of the DP, when the whole card is busy */
#define STEERED_SLOWDOWN 3.2

typedef struct Cuda {
    CarveCudaGpu gpu;
    CarveCudaDevice device;
    CarveCudaFrame slots[MAX_STREAMS];
    int n_slots;
} Cuda;

static void free_slots(Cuda *cuda)
{
    while (cuda->n_slots > 0)
        carve_cuda_frame_clear(&cuda->slots[--cuda->n_slots]);
}

static void free_memory(Cuda *cuda)
{
    if ((cuda->n_slots || cuda->device.stream.stream) && carve_cuda_enter(&cuda->gpu)) {
        free_slots(cuda);
        carve_cuda_device_clear(&cuda->device);
        carve_cuda_leave(&cuda->gpu);
    }
}

static void cuda_close(void *self)
{
    Cuda *cuda = self;

    free_memory(cuda);
    carve_cuda_gpu_close(&cuda->gpu);
    free(cuda);
}

static CarveStatus cuda_open(void **self, const CarveHost *host)
{
    Cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return carve_fail(host->log, CARVE_ERROR_MEMORY, "Out of memory.");

    const CarveStatus status = carve_cuda_gpu_open(&cuda->gpu, host);
    if (status != CARVE_OK) {
        cuda_close(cuda);
        return status;
    }
    carve_cuda_device_init(&cuda->device, &cuda->gpu);
    *self = cuda;
    return CARVE_OK;
}

static const char *cuda_describe(const void *self)
{
    return ((const Cuda *)self)->gpu.description;
}

static int count_frames_that_fill(const CarveCudaGpu *gpu, const CarveConfig *config)
{
    return gpu->n_resident / carve_cuda_pass_blocks(gpu, config->in);
}

/* It is useful to have as many frames as fill the GPU, and one more that is being copied. */
static int count_slots(const CarveCudaGpu *gpu, const CarveConfig *config)
{
    return carve_count_slots(config,
                             carve_min(count_frames_that_fill(gpu, config) + 1, MAX_STREAMS),
                             carve_cuda_frame_memory(config));
}

/* Seams are bound by latency, until there are enough frames in flight to keep the card busy. */
static double estimate_seams(const CarveCudaGpu *gpu, const CarveWork *work, double narrowness)
{
    const double latency = fmax(work->n_rows, work->n_seams * LEAST_ROWS) * ROW_MS;
    const double busy = work->n_entries * ENTRY_MS * narrowness;

    if (work->kind == CARVE_WORK_STEERED)
        return STEERED_SLOWDOWN * fmax(latency, busy);
    return fmax(latency / carve_min(count_slots(gpu, work->config),
                                    count_frames_that_fill(gpu, work->config)),
                busy);
}

static double cuda_estimate(const void *self, const CarveWork *work)
{
    const CarveCudaGpu *gpu = &((const Cuda *)self)->gpu;
    const double narrowness = fmax(MEASURED_MULTIPROCESSORS / gpu->n_resident, 1);
    const double slowness = gpu->kilohertz > 0 ? fmax(MEASURED_KILOHERTZ / gpu->kilohertz, 1) : 1;
    const double copies = (work->megabytes_in + work->megabytes_out) * COPY_MS;

    if (work->config)
        return copies + slowness * estimate_seams(gpu, work, narrowness);
    return copies + ANALYSIS_MS + slowness * narrowness * work->megabytes_in * RESAMPLE_MS;
}

static CarveStatus cuda_reset(void *self, const CarveConfig *config)
{
    Cuda *cuda = self;

    cuda->gpu.driver.status = CARVE_OK;
    cuda->gpu.config = *config;
    free_memory(cuda);
    return cuda->gpu.driver.status;
}

static CarveDevice *cuda_device(void *self)
{
    return &((Cuda *)self)->device.base;
}

static CarveStatus cuda_configure(void *self, int *n_slots)
{
    Cuda *cuda = self;
    CarveCudaGpu *gpu = &cuda->gpu;
    const size_t bytes = carve_cuda_frame_memory(&gpu->config);
    const int wanted = count_slots(gpu, &gpu->config);

    if (!carve_cuda_enter(gpu))
        return gpu->driver.status;
    while (cuda->n_slots < wanted && gpu->driver.status == CARVE_OK)
        carve_cuda_frame_init(&cuda->slots[cuda->n_slots++], gpu);

    /* Fewer slots will do, as long as there is one. */
    if (gpu->driver.status == CARVE_ERROR_MEMORY && cuda->n_slots) {
        carve_cuda_frame_clear(&cuda->slots[--cuda->n_slots]);
        gpu->driver.status = CARVE_OK;
        if (!cuda->n_slots)
            carve_cuda_fail_for_memory(gpu, bytes);
    }
    if (gpu->driver.status != CARVE_OK)
        free_slots(cuda);
    *n_slots = cuda->n_slots;
    return carve_cuda_leave(gpu);
}

static CarveStatus cuda_start(void *self, int slot, const CarveImage *input)
{
    Cuda *cuda = self;

    if (cuda->gpu.driver.status != CARVE_OK || !carve_cuda_enter(&cuda->gpu))
        return cuda->gpu.driver.status;
    carve_cuda_frame_start(&cuda->slots[slot], input, cuda->n_slots);
    return carve_cuda_leave(&cuda->gpu);
}

static CarveStatus cuda_finish(void *self, int slot, const CarveImage *output, CarvePlaces **places)
{
    Cuda *cuda = self;

    if (cuda->gpu.driver.status != CARVE_OK || !carve_cuda_enter(&cuda->gpu))
        return cuda->gpu.driver.status;
    carve_cuda_frame_finish(&cuda->slots[slot], output);
    *places = cuda->slots[slot].pinned_places;
    return carve_cuda_leave(&cuda->gpu);
}

static CarveStatus cuda_skip(void *self, int slot)
{
    Cuda *cuda = self;

    if (cuda->gpu.driver.status != CARVE_OK || !carve_cuda_enter(&cuda->gpu))
        return cuda->gpu.driver.status;
    carve_cuda_wait(&cuda->slots[slot].stream);
    return carve_cuda_leave(&cuda->gpu);
}

/* Queued work cannot be taken back, and its copies use buffers that the next frames will need. */
static void cuda_abandon(void *self)
{
    Cuda *cuda = self;
    CarveCudaDriver *driver = &cuda->gpu.driver;

    if (!carve_cuda_enter(&cuda->gpu))
        return;
    for (int i = 0; i < cuda->n_slots; i++)
        carve_cuda_check(driver, "cuStreamSynchronize",
                         driver->cuStreamSynchronize(cuda->slots[i].stream.stream));
    carve_cuda_leave(&cuda->gpu);
}

/* Which stream will take a frame is not known yet, so all of them wait. That holds up nothing that
 * they have been given before. */
static CarveStatus cuda_await_stream(void *self, void *other)
{
    Cuda *cuda = self;

    if (cuda->gpu.driver.status != CARVE_OK || !carve_cuda_enter(&cuda->gpu))
        return cuda->gpu.driver.status;

    CarveCudaStream *stream = carve_cuda_device_stream(&cuda->device);
    CARVE_CU(&cuda->gpu.driver, cuEventRecord, stream->done, other);
    carve_cuda_await(stream, stream->done);
    for (int i = 0; i < cuda->n_slots; i++)
        carve_cuda_await(&cuda->slots[i].stream, stream->done);
    return carve_cuda_leave(&cuda->gpu);
}

const CarveBackendOps carve_cuda_backend = {
    .list_devices = carve_cuda_list_gpus,
    .is_present = carve_cuda_is_present,
    .open = cuda_open,
    .close = cuda_close,
    .describe = cuda_describe,
    .estimate = cuda_estimate,
    .reset = cuda_reset,
    .device = cuda_device,
    .fast_path = {cuda_configure, cuda_start, cuda_finish, cuda_abandon, cuda_skip},
    .await_stream = cuda_await_stream,
};

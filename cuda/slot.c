/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/slot.h"

#include "carve/copy.h"
#include "carve/format.h"

enum {
    /* A launch ends after about this many cells of DP, a small part of the seconds that a display's
     * watchdog allows. A narrower row takes as long as one of SLOWEST_WIDTH. */
    CELLS_PER_LAUNCH = 1 << 30,
    SLOWEST_WIDTH = 2048,
    ROWS_PER_BLOCK = 128, /* for closing rows, where the DP alone would ask for fewer blocks */
};

static const CarveConfig *config_of(const CarveCudaSlot *slot)
{
    return &slot->device->driver.context->config;
}

static CarveCudaPass pass_geometry(CarveSize size)
{
    const int n_bands = carve_div_up(size.height, CARVE_CUDA_BAND);
    return (CarveCudaPass){.n_bands = n_bands,
                           .lead = n_bands * CARVE_CUDA_BAND - size.height,
                           .stride = carve_round_up(size.width, CARVE_CUDA_CHUNK)};
}

static size_t pass_bytes(CarveCudaBuffer buffer, CarveSize size, int pixel_size)
{
    const CarveCudaPass pass = pass_geometry(size);
    const size_t n_rows = (size_t)pass.n_bands * CARVE_CUDA_BAND;

    switch (buffer) {
    case CARVE_CUDA_ENERGY:
    case CARVE_CUDA_COLUMN:
        return n_rows * pass.stride * sizeof *pass.energy;
    case CARVE_CUDA_KEYS:
        return (size_t)(pass.n_bands + 1) * pass.stride * sizeof *pass.keys;
    case CARVE_CUDA_SEAM:
        return n_rows * sizeof *pass.seam;
    case CARVE_CUDA_BESIDE:
        return n_rows * 4 * sizeof *pass.beside;
    default:
        return (size_t)size.width * size.height * pixel_size;
    }
}

/* Enough for both directions. */
static size_t buffer_bytes(CarveCudaBuffer buffer, const CarveConfig *config)
{
    const int pixel_size = carve_format_info(config->format)->pixel_size;
    const size_t across = pass_bytes(buffer, config->in, pixel_size);
    const size_t down =
        pass_bytes(buffer, (CarveSize){config->in.height, config->out.width}, pixel_size);
    return config->out.height < config->in.height && down > across ? down : across;
}

size_t carve_cuda_slot_memory(const CarveConfig *config)
{
    size_t total = 0;
    for (CarveCudaBuffer buffer = 0; buffer < CARVE_CUDA_N_BUFFERS; buffer++)
        total += buffer_bytes(buffer, config);
    return total;
}

int carve_cuda_slot_blocks(const CarveCudaDevice *device, CarveSize size)
{
    const int useful =
        carve_max(carve_div_up(size.width, CARVE_BLOCK_SPAN), size.height / ROWS_PER_BLOCK);
    return carve_clamp(device->n_resident, 1, useful);
}

/* A call that fails may have written anything, so a handle is kept only if it succeeds. */
void carve_cuda_slot_init(CarveCudaSlot *slot, CarveCudaDevice *device)
{
    CarveCudaDriver *driver = &device->driver;
    CUstream stream;
    CUevent event;
    CUdeviceptr address;
    void *pinned;

    *slot = (CarveCudaSlot){.device = device};
    if (CARVE_CU(driver, cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING))
        slot->stream = stream;
    /* Waiting on a stream would spin, unless whoever made the context chose otherwise. */
    if (CARVE_CU(driver, cuEventCreate, &event, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING))
        slot->done = event;
    for (CarveCudaBuffer buffer = 0; buffer < CARVE_CUDA_N_BUFFERS; buffer++)
        if (CARVE_CU(driver, cuMemAlloc, &address, buffer_bytes(buffer, config_of(slot))))
            slot->buffers[buffer] = (void *)(uintptr_t)address;
    if (CARVE_CU(driver, cuMemAllocHost, &pinned,
                 buffer_bytes(CARVE_CUDA_FRAME_A, config_of(slot))))
        slot->pinned = pinned;
}

void carve_cuda_slot_clear(CarveCudaSlot *slot)
{
    const CarveCudaDriver *driver = &slot->device->driver;

    if (slot->stream) {
        driver->cuStreamSynchronize(slot->stream);
        driver->cuStreamDestroy(slot->stream);
    }
    if (slot->done)
        driver->cuEventDestroy(slot->done);
    for (CarveCudaBuffer buffer = 0; buffer < CARVE_CUDA_N_BUFFERS; buffer++)
        if (slot->buffers[buffer])
            driver->cuMemFree((uintptr_t)slot->buffers[buffer]);
    if (slot->pinned)
        driver->cuMemFreeHost(slot->pinned);
}

static CarvePlane packed(void *data, CarveMemory memory, int width, int height, int pixel_size)
{
    return (CarvePlane){data, (ptrdiff_t)width * pixel_size, width, height, pixel_size, memory};
}

static CarvePlane pinned_like(const CarveCudaSlot *slot, CarvePlane plane)
{
    return packed(slot->pinned, CARVE_MEMORY_HOST, plane.width, plane.height, plane.pixel_size);
}

/* A plane in the frame buffer that `plane` is not in. */
static CarvePlane other_frame(const CarveCudaSlot *slot, CarvePlane plane, int width, int height)
{
    const bool in_a = plane.data == slot->buffers[CARVE_CUDA_FRAME_A];
    return packed(slot->buffers[in_a ? CARVE_CUDA_FRAME_B : CARVE_CUDA_FRAME_A], CARVE_MEMORY_CUDA,
                  width, height, plane.pixel_size);
}

static CarvePlane queue_copy(CarveCudaSlot *slot, CarvePlane dst, CarvePlane src)
{
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType =
            src.memory == CARVE_MEMORY_HOST ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .srcHost = src.data,
        .srcDevice = (uintptr_t)src.data,
        .srcPitch = src.stride,
        .dstMemoryType =
            dst.memory == CARVE_MEMORY_HOST ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .dstHost = dst.data,
        .dstDevice = (uintptr_t)dst.data,
        .dstPitch = dst.stride,
        .WidthInBytes = (size_t)src.width * src.pixel_size,
        .Height = src.height,
    };
    CARVE_CU(&slot->device->driver, cuMemcpy2DAsync, &copy, slot->stream);
    return dst;
}

/* Covers `size` with blocks that each take CARVE_WARP columns of `rows` rows. */
static void launch_over(CarveCudaSlot *slot, CUfunction kernel, CarveCudaPass *pass, CarveSize size,
                        int rows)
{
    CARVE_CU(&slot->device->driver, cuLaunchKernel, kernel, carve_div_up(size.width, CARVE_WARP),
             carve_div_up(size.height, rows), 1, CARVE_WARP, CARVE_PIXEL_ROWS, 1, 0, slot->stream,
             (void *[]){pass}, NULL);
}

static CarvePlane queue_transpose(CarveCudaSlot *slot, CarvePlane src)
{
    CarveCudaPass pass = {.src = src, .dst = other_frame(slot, src, src.height, src.width)};
    launch_over(slot, slot->device->carve_transpose_tiles, &pass,
                (CarveSize){src.height, src.width}, CARVE_WARP);
    return pass.dst;
}

static CarvePlane queue_narrow(CarveCudaSlot *slot, CarvePlane src, int width)
{
    CarveCudaDevice *device = slot->device;
    const CarveSize size = {src.width, src.height};
    const int seams_per_launch =
        CELLS_PER_LAUNCH / carve_max(src.width, SLOWEST_WIDTH) / src.height;
    CarveCudaPass pass = pass_geometry(size);

    pass.src = src;
    pass.dst = other_frame(slot, src, width, src.height);
    pass.colour = carve_format_info(config_of(slot)->format)->colour.mask;
    pass.energy = slot->buffers[CARVE_CUDA_ENERGY];
    pass.column = slot->buffers[CARVE_CUDA_COLUMN];
    pass.keys = slot->buffers[CARVE_CUDA_KEYS];
    pass.seam = slot->buffers[CARVE_CUDA_SEAM];
    pass.beside = slot->buffers[CARVE_CUDA_BESIDE];

    launch_over(slot, device->carve_energy, &pass, (CarveSize){pass.stride, pass.lead + src.height},
                CARVE_PIXEL_ROWS);
    for (pass.width = src.width; pass.width > width; pass.width -= pass.n_seams) {
        pass.n_seams = carve_min(pass.width - width, seams_per_launch);
        CARVE_CU(&device->driver, cuLaunchCooperativeKernel, device->carve_seams,
                 carve_cuda_slot_blocks(device, size), 1, 1, CARVE_SEAM_THREADS, 1, 1, 0,
                 slot->stream, (void *[]){&pass});
    }
    launch_over(slot, device->carve_gather, &pass, (CarveSize){width, src.height},
                CARVE_PIXEL_ROWS);
    return pass.dst;
}

void carve_cuda_slot_start(CarveCudaSlot *slot, CarvePlane input)
{
    const CarveSize out = config_of(slot)->out;
    CarvePlane plane = input;

    /* A frame from the host most likely goes back there, and that copy can overlap other work. */
    slot->downloaded = input.memory == CARVE_MEMORY_HOST;
    if (input.memory == CARVE_MEMORY_HOST) {
        plane = pinned_like(slot, input);
        carve_copy(plane, input, (CarveSpan){0, input.height});
    }
    plane = queue_copy(slot, other_frame(slot, plane, plane.width, plane.height), plane);
    if (out.width < input.width)
        plane = queue_narrow(slot, plane, out.width);
    if (out.height < input.height)
        plane = queue_transpose(slot, queue_narrow(slot, queue_transpose(slot, plane), out.height));
    if (slot->downloaded)
        queue_copy(slot, pinned_like(slot, plane), plane);
    slot->result = plane;
}

void carve_cuda_slot_finish(CarveCudaSlot *slot, CarvePlane output)
{
    CarveCudaDriver *driver = &slot->device->driver;
    const bool to_host = output.memory == CARVE_MEMORY_HOST;

    if (!to_host || !slot->downloaded)
        queue_copy(slot, to_host ? pinned_like(slot, output) : output, slot->result);
    CARVE_CU(driver, cuEventRecord, slot->done, slot->stream);
    if (CARVE_CU(driver, cuEventSynchronize, slot->done) && to_host)
        carve_copy(output, pinned_like(slot, output), (CarveSpan){0, output.height});
}

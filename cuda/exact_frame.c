/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/exact_frame.h"

#include "carve/ops/seam_pass.h"

static const CarveConfig *config_of(const CarveCudaFrame *slot)
{
    return &slot->stream.gpu->driver.context->config;
}

static size_t frame_bytes(const CarveConfig *config)
{
    return carve_largest_area(config) * carve_format_info(config->format)->planes[0].n_channels;
}

/* Enough for both directions. */
static size_t pass_bytes(const CarveConfig *config)
{
    CarveArena across = {0}, down = {0};

    carve_cuda_pass_layout(&across, carve_largest_across(config));
    carve_cuda_pass_layout(&down, carve_largest_down(config));
    return across.used > down.used ? across.used : down.used;
}

size_t carve_cuda_frame_memory(const CarveConfig *config)
{
    return 2 * frame_bytes(config) + pass_bytes(config) + 2 * sizeof(CarvePlaces);
}

void carve_cuda_frame_init(CarveCudaFrame *slot, CarveCudaGpu *gpu)
{
    const CarveConfig *config = &gpu->driver.context->config;

    *slot = (CarveCudaFrame){0};
    carve_cuda_stream_open(&slot->stream, gpu);
    for (int i = 0; i < 2; i++)
        slot->frames[i] = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, frame_bytes(config));
    slot->planes = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, pass_bytes(config));
    slot->places = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, 2 * sizeof *slot->places);
    slot->pinned_places = carve_cuda_alloc(gpu, CARVE_MEMORY_HOST, 2 * sizeof *slot->places);
    slot->pinned = carve_cuda_alloc(gpu, CARVE_MEMORY_HOST, frame_bytes(config));
}

void carve_cuda_frame_clear(CarveCudaFrame *slot)
{
    CarveCudaGpu *gpu = slot->stream.gpu;

    carve_cuda_stream_close(&slot->stream);
    for (int i = 0; i < 2; i++)
        carve_cuda_free(gpu, CARVE_MEMORY_CUDA, slot->frames[i]);
    carve_cuda_free(gpu, CARVE_MEMORY_CUDA, slot->planes);
    carve_cuda_free(gpu, CARVE_MEMORY_CUDA, slot->places);
    carve_cuda_free(gpu, CARVE_MEMORY_HOST, slot->pinned_places);
    carve_cuda_free(gpu, CARVE_MEMORY_HOST, slot->pinned);
}

static CarvePlane packed(void *data, CarveMemory memory, int width, int height, int pixel_size)
{
    return (CarvePlane){data, (ptrdiff_t)width * pixel_size, width, height, pixel_size, memory};
}

static CarvePlane pinned_like(const CarveCudaFrame *slot, CarvePlane plane)
{
    return packed(slot->pinned, CARVE_MEMORY_HOST, plane.width, plane.height, plane.pixel_size);
}

/* A plane in the frame buffer that `plane` is not in. */
static CarvePlane other_frame(const CarveCudaFrame *slot, CarvePlane plane, int width, int height)
{
    return packed(slot->frames[plane.data == slot->frames[0]], CARVE_MEMORY_CUDA, width, height,
                  plane.pixel_size);
}

static CarvePlane queue_transpose(CarveCudaFrame *slot, CarvePlane src)
{
    const CarveCudaPass pass = {.src = src, .dst = other_frame(slot, src, src.height, src.width)};
    const int n_tiles_down = carve_div_up(src.width, CARVE_WARP_SIZE);

    carve_cuda_launch(&slot->stream, slot->stream.gpu->carve_transpose_tiles, &pass,
                      (CarveSize){src.height, n_tiles_down * CARVE_PIXEL_ROWS});
    return pass.dst;
}

static CarvePlane queue_rounds(CarveCudaFrame *slot, CarvePlane plane, int target, int side)
{
    const int first_width = plane.width;
    const CarveCudaGpu *gpu = slot->stream.gpu;

    while (plane.width != target) {
        CarveCudaPass pass =
            carve_cuda_pass_layout(&(CarveArena){.block = slot->planes}, carve_plane_size(plane));

        pass.src = plane;
        pass.dst = other_frame(slot, plane, carve_pass_length(plane.width, target), plane.height);
        pass.colour = carve_colour_mask(config_of(slot)->format);
        carve_cuda_find_seams(&slot->stream, &pass, carve_pass_kept(plane.width, target));
        carve_cuda_launch(&slot->stream,
                          target < plane.width ? gpu->carve_gather : gpu->carve_insert, &pass,
                          carve_plane_size(pass.dst));
        pass.places = (int32_t *)slot->places[side];
        pass.is_first_pass = plane.width == first_width;
        carve_cuda_launch(&slot->stream, gpu->carve_follow, &pass,
                          (CarveSize){CARVE_KNOTS + 1, CARVE_MAP_ROWS});
        plane = pass.dst;
    }
    if (first_width != target)
        carve_cuda_copy(
            &slot->stream,
            packed(slot->pinned_places[side], CARVE_MEMORY_HOST, sizeof(CarvePlaces), 1, 1),
            packed(slot->places[side], CARVE_MEMORY_CUDA, sizeof(CarvePlaces), 1, 1));
    return plane;
}

void carve_cuda_frame_start(CarveCudaFrame *slot, CarvePlane input)
{
    const CarveSize out = config_of(slot)->out;
    CarvePlane plane = input;

    /* A frame from the host most likely goes back there, and that copy can overlap other work. */
    slot->downloaded = input.memory == CARVE_MEMORY_HOST;
    if (input.memory == CARVE_MEMORY_HOST) {
        plane = pinned_like(slot, input);
        carve_cuda_stage(slot->stream.gpu, plane, input);
    }
    plane =
        carve_cuda_copy(&slot->stream, other_frame(slot, plane, plane.width, plane.height), plane);
    plane = queue_rounds(slot, plane, out.width, 0);
    if (out.height != input.height)
        plane =
            queue_transpose(slot, queue_rounds(slot, queue_transpose(slot, plane), out.height, 1));
    if (slot->downloaded)
        carve_cuda_copy(&slot->stream, pinned_like(slot, plane), plane);
    slot->result = plane;
}

void carve_cuda_frame_finish(CarveCudaFrame *slot, CarvePlane output)
{
    const bool to_host = output.memory == CARVE_MEMORY_HOST;

    if (!to_host || !slot->downloaded)
        carve_cuda_copy(&slot->stream, to_host ? pinned_like(slot, output) : output, slot->result);
    if (!carve_cuda_wait(&slot->stream))
        return;
    if (to_host)
        carve_cuda_stage(slot->stream.gpu, output, pinned_like(slot, output));
    carve_report_places(slot->stream.gpu->driver.context, slot->pinned_places);
}

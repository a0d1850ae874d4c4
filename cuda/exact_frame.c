/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/exact_frame.h"

#include "carve/seam/passes.h"

static size_t image_bytes(const CarveConfig *config)
{
    return carve_largest_area(config->in, config->out) *
           carve_format_info(config->format)->planes[0].n_channels;
}

/* Returns the bytes that are enough for a pass on either axis. */
static size_t pass_bytes(const CarveConfig *config)
{
    size_t most = 0;

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        CarveArena arena = {0};
        carve_cuda_pass_reserve(&arena, carve_largest_plane(config->in, config->out, axis));
        most = arena.used > most ? arena.used : most;
    }
    return most;
}

size_t carve_cuda_frame_memory(const CarveConfig *config)
{
    return 2 * image_bytes(config) + pass_bytes(config) + CARVE_N_AXES * sizeof(CarvePlaces);
}

void carve_cuda_frame_init(CarveCudaFrame *f, CarveCudaGpu *gpu)
{
    *f = (CarveCudaFrame){0};
    carve_cuda_stream_open(&f->stream, gpu);
    for (int i = 0; i < 2; i++)
        f->images[i] = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, image_bytes(&gpu->config));
    f->pass_planes = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, pass_bytes(&gpu->config));
    f->places = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, CARVE_N_AXES * sizeof *f->places);
    f->pinned_places = carve_cuda_alloc(gpu, CARVE_MEMORY_HOST, CARVE_N_AXES * sizeof *f->places);
    f->pinned = carve_cuda_alloc(gpu, CARVE_MEMORY_HOST, image_bytes(&gpu->config));
}

void carve_cuda_frame_clear(CarveCudaFrame *f)
{
    CarveCudaGpu *gpu = f->stream.gpu;

    carve_cuda_stream_close(&f->stream);
    for (int i = 0; i < 2; i++)
        carve_cuda_free(gpu, CARVE_MEMORY_CUDA, f->images[i]);
    carve_cuda_free(gpu, CARVE_MEMORY_CUDA, f->pass_planes);
    carve_cuda_free(gpu, CARVE_MEMORY_CUDA, f->places);
    carve_cuda_free(gpu, CARVE_MEMORY_HOST, f->pinned_places);
    carve_cuda_free(gpu, CARVE_MEMORY_HOST, f->pinned);
}

static CarvePlane packed(void *data, CarveMemory memory, CarveSize size, int pixel_size)
{
    CarvePlane plane = carve_take_plane(&(CarveArena){.block = data}, size, pixel_size);

    plane.memory = memory;
    return plane;
}

static CarvePlane pinned_like(const CarveCudaFrame *f, CarvePlane plane)
{
    return packed(f->pinned, CARVE_MEMORY_HOST, carve_plane_size(plane), plane.pixel_size);
}

/* Returns a plane in whichever of the two images does not hold the picture. */
static CarvePlane spare_plane(const CarveCudaFrame *f, CarveSize size)
{
    return packed(f->images[f->plane.data == f->images[0]], CARVE_MEMORY_CUDA, size,
                  f->plane.pixel_size);
}

static void transpose(void *self)
{
    CarveCudaFrame *f = self;
    const CarveCudaPass args = {
        .src = f->plane, .dst = spare_plane(f, carve_transposed(carve_plane_size(f->plane)))};
    const int n_tiles_down = carve_div_up(args.dst.height, CARVE_WARP_SIZE);

    carve_cuda_launch(&f->stream, f->stream.gpu->carve_transpose_tiles, &args,
                      (CarveSize){args.dst.width, n_tiles_down * CARVE_PIXEL_ROWS});
    f->plane = args.dst;
}

static int run_pass(void *self, const CarveSeamPass *pass)
{
    CarveCudaFrame *f = self;
    const CarveCudaGpu *gpu = f->stream.gpu;
    CarveCudaPass args =
        carve_cuda_pass_reserve(&(CarveArena){.block = f->pass_planes}, carve_plane_size(f->plane));

    args.src = f->plane;
    args.dst = spare_plane(f, (CarveSize){pass->new_length, f->plane.height});
    args.colour = carve_colour_mask(gpu->config.format);
    args.places = (int32_t *)f->places[pass->axis];
    args.is_first_pass = pass->is_first;
    carve_cuda_find_seams(&f->stream, &args, pass->n_kept, f->n_in_flight);
    carve_cuda_launch(&f->stream,
                      pass->new_length < pass->length ? gpu->carve_gather : gpu->carve_insert,
                      &args, carve_plane_size(args.dst));
    carve_cuda_launch(&f->stream, gpu->carve_move_places, &args,
                      (CarveSize){CARVE_KNOTS + 1, CARVE_MAP_ROWS});
    f->plane = args.dst;
    return pass->new_length;
}

static void end_axis(void *self, CarveAxis axis)
{
    CarveCudaFrame *f = self;
    const CarveSize bytes = {sizeof(CarvePlaces), 1};

    carve_cuda_copy(&f->stream, packed(f->pinned_places[axis], CARVE_MEMORY_HOST, bytes, 1),
                    packed(f->places[axis], CARVE_MEMORY_CUDA, bytes, 1));
    if (axis == CARVE_AXIS_Y)
        transpose(f);
}

void carve_cuda_frame_start(CarveCudaFrame *f, CarvePlane input, int n_in_flight)
{
    static const CarveSeamSteps steps = {transpose, run_pass, end_axis};
    const CarveCudaGpu *gpu = f->stream.gpu;

    f->n_in_flight = n_in_flight;
    f->plane = input;
    if (input.memory == CARVE_MEMORY_HOST) {
        f->plane = pinned_like(f, input);
        carve_cuda_copy_on_host(gpu, f->plane, input);
    }
    f->plane = carve_cuda_copy(&f->stream, spare_plane(f, gpu->config.in), f->plane);
    carve_run_passes(&steps, f, gpu->config.in, gpu->config.out, CARVE_N_AXES);

    /* A frame from the host most likely goes back there, and that copy can overlap other work. */
    f->is_downloaded = input.memory == CARVE_MEMORY_HOST;
    if (f->is_downloaded)
        carve_cuda_copy(&f->stream, pinned_like(f, f->plane), f->plane);
}

void carve_cuda_frame_finish(CarveCudaFrame *f, CarvePlane output)
{
    const bool to_host = output.memory == CARVE_MEMORY_HOST;

    if (!to_host || !f->is_downloaded)
        carve_cuda_copy(&f->stream, to_host ? pinned_like(f, output) : output, f->plane);
    if (carve_cuda_wait(&f->stream) && to_host)
        carve_cuda_copy_on_host(f->stream.gpu, output, pinned_like(f, output));
}

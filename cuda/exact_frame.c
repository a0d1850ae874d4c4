/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/exact_frame.h"

#include "carve/backend/staging.h"
#include "carve/seam/passes.h"

static size_t image_bytes(const CarveConfig *config)
{
    return carve_largest_area(config->in, config->out) *
           (carve_is_remapped(config->format)
                ? sizeof(CarvePixel)
                : (size_t)carve_format_info(config->format)->planes[0].n_channels);
}

static size_t pinned_bytes(const CarveConfig *config)
{
    return carve_is_remapped(config->format) ? carve_remapper_picture_bytes(config)
                                             : image_bytes(config);
}

static size_t remapper_bytes(const CarveConfig *config)
{
    CarveArena arena = {0};

    if (carve_is_remapped(config->format))
        carve_remapper_reserve(&(CarveRemapper){0}, &arena, CARVE_MEMORY_CUDA, config, NULL, NULL);
    return arena.used;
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
    return 2 * image_bytes(config) + pass_bytes(config) + remapper_bytes(config) +
           CARVE_N_AXES * sizeof(CarvePlaces);
}

static void run_op(void *self, CarveOp op, const CarveOpArgs *args)
{
    CarveCudaStream *stream = &((CarveCudaFrame *)self)->stream;

    carve_cuda_launch(stream, stream->gpu->carve_op, &(CarveCudaOp){op, *args},
                      carve_plane_size(args->dst));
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
    if (carve_inputs_may_be(gpu->host, CARVE_MEMORY_HOST) ||
        carve_results_may_be(gpu->host, CARVE_MEMORY_HOST))
        f->pinned = carve_cuda_alloc(gpu, CARVE_MEMORY_HOST, pinned_bytes(&gpu->config));
    if (!carve_is_remapped(gpu->config.format))
        return;
    f->remapper_block = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, remapper_bytes(&gpu->config));
    carve_remapper_reserve(&f->remapper, &(CarveArena){.block = f->remapper_block},
                           CARVE_MEMORY_CUDA, &gpu->config, run_op, f);
}

void carve_cuda_frame_clear(CarveCudaFrame *f)
{
    CarveCudaGpu *gpu = f->stream.gpu;

    carve_cuda_stream_close(&f->stream);
    for (int i = 0; i < 2; i++)
        carve_cuda_free(gpu, CARVE_MEMORY_CUDA, f->images[i]);
    carve_cuda_free(gpu, CARVE_MEMORY_CUDA, f->pass_planes);
    carve_cuda_free(gpu, CARVE_MEMORY_CUDA, f->remapper_block);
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

static CarveImage pinned_frame(const CarveCudaFrame *f, CarveSize size)
{
    return carve_take_frame(&(CarveArena){.block = f->pinned}, f->stream.gpu->config.format, size);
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

static void move_sources(CarveCudaFrame *f, const CarveCudaPass *p)
{
    CarveOpArgs args = carve_remapper_next_sources(&f->remapper, carve_plane_size(p->src),
                                                   p->dst.width, p->is_first_pass);

    args.src[1] = (CarvePlane){(uint8_t *)(p->column + p->lead * p->stride),
                               p->stride * (ptrdiff_t)sizeof *p->column,
                               p->width,
                               p->src.height,
                               sizeof *p->column,
                               CARVE_MEMORY_CUDA};
    run_op(f, CARVE_OP_next_sources, &args);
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
    if (carve_is_remapped(gpu->config.format))
        move_sources(f, &args);
    f->plane = args.dst;
    return pass->new_length;
}

static void download_places(CarveCudaFrame *f, CarveAxis axis)
{
    const CarveSize bytes = {sizeof(CarvePlaces), 1};

    carve_cuda_copy(&f->stream, packed(f->pinned_places[axis], CARVE_MEMORY_HOST, bytes, 1),
                    packed(f->places[axis], CARVE_MEMORY_CUDA, bytes, 1));
}

static void end_packed_axis(void *self, CarveAxis axis)
{
    download_places(self, axis);
    if (axis == CARVE_AXIS_Y)
        transpose(self);
}

static void end_remapped_axis(void *self, CarveAxis axis)
{
    CarveCudaFrame *f = self;

    download_places(f, axis);
    carve_remapper_end_axis(&f->remapper, axis);
}

static void copy_frame(CarveCudaFrame *f, const CarveImage *dst, const CarveImage *src)
{
    for (int i = 0; i < dst->n_planes; i++)
        carve_cuda_copy(&f->stream, dst->planes[i], src->planes[i]);
}

static void copy_frame_on_host(const CarveCudaGpu *gpu, const CarveImage *dst,
                               const CarveImage *src)
{
    for (int i = 0; i < dst->n_planes; i++)
        carve_copy_on_host(gpu->copiers, dst->planes[i], src->planes[i]);
}

static void carve_packed_rgb(CarveCudaFrame *f, CarvePlane input)
{
    static const CarveSeamSteps steps = {transpose, run_pass, end_packed_axis};
    const CarveConfig *config = &f->stream.gpu->config;

    f->plane = input;
    f->plane = carve_cuda_copy(&f->stream, spare_plane(f, config->in), input);
    carve_run_passes(&steps, f, config->in, config->out, CARVE_N_AXES);
    f->result = (CarveImage){{f->plane}, 1};
}

static void carve_remapped(CarveCudaFrame *f, const CarveImage *input)
{
    static const CarveSeamSteps steps = {transpose, run_pass, end_remapped_axis};
    const CarveConfig *config = &f->stream.gpu->config;
    const CarveImage copy = carve_remapper_input_room(&f->remapper);

    copy_frame(f, &copy, input);
    f->plane = packed(f->images[0], CARVE_MEMORY_CUDA, config->in, sizeof(CarvePixel));
    carve_remapper_start(&f->remapper, &copy, f->plane);
    carve_run_passes(&steps, f, config->in, config->out, CARVE_N_AXES);
    carve_remapper_finish(&f->remapper);
    f->result = f->remapper.picture;
}

void carve_cuda_frame_start(CarveCudaFrame *f, const CarveImage *input, int n_in_flight)
{
    const CarveCudaGpu *gpu = f->stream.gpu;
    const CarveImage pinned_input = pinned_frame(f, gpu->config.in),
                     pinned_result = pinned_frame(f, gpu->config.out);
    const bool from_host = input->planes[0].memory == CARVE_MEMORY_HOST;

    f->n_in_flight = n_in_flight;
    if (from_host) {
        copy_frame_on_host(gpu, &pinned_input, input);
        input = &pinned_input;
    }
    if (carve_is_remapped(gpu->config.format))
        carve_remapped(f, input);
    else
        carve_packed_rgb(f, input->planes[0]);

    /* Queued now, the download overlaps other work. Unless the caller has said otherwise, a frame
     * most likely goes back to where it came from. */
    f->is_downloaded =
        gpu->host->frames.size ? gpu->host->frames.out == CARVE_MEMORY_HOST : from_host;
    if (f->is_downloaded)
        copy_frame(f, &pinned_result, &f->result);
}

void carve_cuda_frame_finish(CarveCudaFrame *f, const CarveImage *output)
{
    const CarveImage pinned = pinned_frame(f, f->stream.gpu->config.out);
    const bool to_host = output->planes[0].memory == CARVE_MEMORY_HOST;

    if (!to_host || !f->is_downloaded)
        copy_frame(f, to_host ? &pinned : output, &f->result);
    if (carve_cuda_wait(&f->stream) && to_host)
        copy_frame_on_host(f->stream.gpu, output, &pinned);
}

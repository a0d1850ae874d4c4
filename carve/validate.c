/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/validate.h"

#include "carve/base/sized.h"

#define REFUSE(...) carve_fail(log, CARVE_ERROR_USAGE, __VA_ARGS__)

CarveStatus carve_validate_params(CarveLog *log, const CarveParams *params)
{
    if (!params)
        return REFUSE("There are no parameters.");
    if ((unsigned)params->mode >= CARVE_N_MODES)
        return REFUSE("There is no mode %d.", params->mode);
    if (params->n_threads < 0 || params->n_threads > CARVE_MAX_THREADS)
        return REFUSE("There can be 0 to %d threads, not %d.", CARVE_MAX_THREADS,
                      params->n_threads);
    if (params->cuda_device < 0)
        return REFUSE("cuda_device cannot be %d.", params->cuda_device);
    if ((unsigned)params->max_simd > CARVE_SIMD_AVX512)
        return REFUSE("There is no SIMD level %d.", params->max_simd);
    return CARVE_OK;
}

CarveStatus carve_validate_frame_memory(const CarveHost *host, const CarveFrameMemory *memory)
{
    CarveLog *log = host->log;
    const CarveBackend backend = host->params.backend;

    if (!memory || memory->size < CARVE_SIZE_THROUGH(CarveFrameMemory, cuda_context))
        return REFUSE("The frames' memory is missing, or its size is not set.");
    if ((unsigned)memory->in > CARVE_MEMORY_CUDA || (unsigned)memory->out > CARVE_MEMORY_CUDA)
        return REFUSE("Frames can be in host memory or in CUDA memory.");
    if ((memory->in == CARVE_MEMORY_CUDA || memory->out == CARVE_MEMORY_CUDA) &&
        backend != CARVE_BACKEND_AUTO && backend != CARVE_BACKEND_CUDA)
        return REFUSE("Frames in CUDA memory need the CUDA back end.");
    return CARVE_OK;
}

static CarveStatus check_sizes(CarveLog *log, CarveSize in, CarveSize out)
{
    if (in.width < 1 || in.height < 1 || out.width < 1 || out.height < 1)
        return carve_fail(log, CARVE_ERROR_SIZE,
                          "Cannot carve %dx%d to %dx%d: a frame cannot be empty.", in.width,
                          in.height, out.width, out.height);

    const CarveSize large = carve_max(in.width, in.height) > CARVE_MAX_SIDE ? in : out;
    if (carve_max(large.width, large.height) > CARVE_MAX_SIDE)
        return carve_fail(log, CARVE_ERROR_SIZE,
                          "A %dx%d frame is too large: the limit is %d pixels a side.", large.width,
                          large.height, CARVE_MAX_SIDE);
    return CARVE_OK;
}

CarveStatus carve_validate_config(CarveLog *log, const CarveConfig *config)
{
    if (!config)
        return REFUSE("There is no configuration.");
    if (!carve_format_info(config->format))
        return REFUSE("There is no format %d.", config->format);
    if ((unsigned)config->view >= CARVE_N_VIEWS)
        return REFUSE("There is no view %d.", config->view);
    if (config->max_frame_delay < -1)
        return REFUSE("The frame delay cannot be %d.", config->max_frame_delay);
    if (config->frame_duration < 0 || config->lookahead < -1)
        return REFUSE("A frame's duration and the look-ahead cannot be negative.");
    if (!isfinite(config->pixel_stretch) || config->pixel_stretch < 0)
        return REFUSE("Pixels cannot be stretched by %g.", config->pixel_stretch);
    return check_sizes(log, config->in, config->out);
}

CarveStatus carve_validate_mask(CarveLog *log, CarveMaskKind kind, const CarveMask *mask)
{
    if ((unsigned)kind >= CARVE_N_MASKS)
        return REFUSE("There is no kind of mask %d.", kind);
    if (mask &&
        (!mask->data || (mask->stride < mask->size.width && -mask->stride < mask->size.width)))
        return REFUSE("The mask has no pixels, or its stride cannot hold a row.");
    return mask ? check_sizes(log, mask->size, mask->size) : CARVE_OK;
}

CarveStatus carve_validate_detection(CarveLog *log, const CarveDetection *detection)
{
    if (!detection || detection->size < CARVE_SIZE_THROUGH(CarveDetection, score))
        return REFUSE("The detection is missing, or its size is not set.");
    if ((unsigned)detection->kind >= CARVE_N_CLASSES)
        return REFUSE("There is no class %d.", detection->kind);
    if (!(detection->score >= 0 && detection->score <= 1))
        return REFUSE("A detection's score can be 0 to 1, not %g.", detection->score);
    return CARVE_OK;
}

static CarveStatus check_plane(const CarveStream *stream, CarvePlane plane)
{
    CarveLog *log = stream->host.log;
    const int row_size = plane.width * plane.pixel_size;
    const int sample_size = carve_format_info(stream->config.format)->depth.bytes;

    if (!plane.data)
        return REFUSE("The frame has no pixels.");
    if (plane.memory != CARVE_MEMORY_HOST &&
        (plane.memory != stream->ops->device(stream->backend)->memory ||
         plane.memory == CARVE_MEMORY_NONE || plane.stride < 0))
        return REFUSE("Device memory needs the CUDA back end and a positive stride.");
    if (plane.stride < row_size && plane.stride > -row_size)
        return REFUSE("A stride of %td bytes cannot hold a row of %d.", plane.stride, row_size);
    if ((uintptr_t)plane.data % sample_size || plane.stride % sample_size)
        return REFUSE("Rows of 16-bit samples must start at even addresses.");
    return CARVE_OK;
}

static CarveStatus check_frame(const CarveStream *stream, const CarveFrame *frame, CarveSize size,
                               bool is_in_place)
{
    CarveLog *log = stream->host.log;

    if (!is_in_place)
        return REFUSE("The frame is not in the memory that carve_set_frame_memory() named.");
    if (frame->n_regions < 0 || frame->n_regions > CARVE_MAX_REGIONS ||
        (frame->n_regions && !frame->regions))
        return REFUSE("A frame can have 0 to %d regions, which must be there.", CARVE_MAX_REGIONS);

    const CarveImage image = carve_frame_image(frame, stream->config.format, size);
    CarveStatus status = CARVE_OK;
    for (int i = 0; i < image.n_planes && status == CARVE_OK; i++)
        status = check_plane(stream, image.planes[i]);
    return status;
}

CarveStatus carve_validate_input(const CarveStream *stream, const CarveFrame *frame)
{
    return check_frame(stream, frame, stream->config.in,
                       carve_inputs_may_be(&stream->host, frame->memory));
}

CarveStatus carve_validate_result(const CarveStream *stream, const CarveFrame *frame)
{
    return check_frame(stream, frame, stream->config.out,
                       carve_results_may_be(&stream->host, frame->memory));
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/device.h"

#include "carve/backend/addresses.h"

void carve_cuda_device_clear(CarveCudaDevice *cuda)
{
    carve_cuda_stream_close(&cuda->stream);
    carve_cuda_free(cuda->stream.gpu, CARVE_MEMORY_HOST, cuda->staging.arena.block);
    cuda->staging.arena.block = NULL;
    carve_staging_finish(&cuda->staging, &cuda->base, false);
}

CarveCudaStream *carve_cuda_device_stream(CarveCudaDevice *cuda)
{
    if (!cuda->stream.stream)
        carve_cuda_stream_open(&cuda->stream, cuda->stream.gpu);
    return &cuda->stream;
}

static CarveStatus cuda_prepare(CarveDevice *device)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    CarveCudaGpu *gpu = cuda->stream.gpu;
    const size_t bytes = carve_staging_bytes(&gpu->config);

    if (cuda->staging.arena.block || gpu->driver.status != CARVE_OK || !carve_cuda_enter(gpu))
        return gpu->driver.status;
    carve_cuda_device_stream(cuda);
    cuda->staging.arena.block = carve_cuda_alloc(gpu, CARVE_MEMORY_HOST, bytes);
    if (gpu->driver.status == CARVE_ERROR_MEMORY)
        carve_cuda_fail_for_memory(gpu, bytes);
    if (gpu->driver.status != CARVE_OK)
        carve_cuda_device_clear(cuda);
    return carve_cuda_leave(gpu);
}

static CarveStatus cuda_alloc(CarveDevice *device, size_t bytes, CarveBuffer **buffer)
{
    CarveCudaGpu *gpu = ((CarveCudaDevice *)device)->stream.gpu;

    if (gpu->driver.status != CARVE_OK || !carve_cuda_enter(gpu))
        return gpu->driver.status;
    *buffer = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, bytes);
    if (gpu->driver.status == CARVE_ERROR_MEMORY)
        carve_cuda_fail_for_memory(gpu, bytes);
    return carve_cuda_leave(gpu);
}

static void cuda_free(CarveDevice *device, CarveBuffer *buffer)
{
    const CarveCudaStream *stream = &((CarveCudaDevice *)device)->stream;

    if (!carve_cuda_enter(stream->gpu))
        return;
    if (stream->stream)
        stream->gpu->driver.cuStreamSynchronize(stream->stream);
    carve_cuda_free(stream->gpu, CARVE_MEMORY_CUDA, buffer);
    carve_cuda_leave(stream->gpu);
}

static CarveStatus cuda_begin(CarveDevice *device)
{
    CarveCudaGpu *gpu = ((CarveCudaDevice *)device)->stream.gpu;

    if (gpu->driver.status == CARVE_OK)
        carve_cuda_enter(gpu);
    return gpu->driver.status;
}

static CarveStatus cuda_end(CarveDevice *device)
{
    return carve_cuda_leave(((CarveCudaDevice *)device)->stream.gpu);
}

static bool cuda_wait(CarveDevice *device)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    return carve_staging_finish(&cuda->staging, device, carve_cuda_wait(&cuda->stream));
}

static void queue_copy(CarveDevice *device, CarveMirror staged, bool is_upload)
{
    const CarvePlane there = carve_resolve_plane(device, staged.device);

    carve_cuda_copy(&((CarveCudaDevice *)device)->stream, is_upload ? there : staged.host,
                    is_upload ? staged.host : there);
}

static void cuda_upload(CarveDevice *device, CarveMirror plane)
{
    carve_staging_transfer(&((CarveCudaDevice *)device)->staging, device, plane, true);
}

static void cuda_download(CarveDevice *device, CarveMirror plane)
{
    carve_staging_transfer(&((CarveCudaDevice *)device)->staging, device, plane, false);
}

static void cuda_downscale(CarveDevice *device, const CarveDownscaleCall *call)
{
    CarveCudaStream *stream = &((CarveCudaDevice *)device)->stream;
    const CarveDownscaleArgs args = carve_resolve_downscale(device, call);

    carve_cuda_launch(stream, stream->gpu->carve_downscale, &args, carve_device_size(call->dst));
}

static void cuda_run_op(CarveDevice *device, CarveOp op, const CarveOpCall *call)
{
    CarveCudaStream *stream = &((CarveCudaDevice *)device)->stream;

    carve_cuda_launch(stream, stream->gpu->carve_op,
                      &(CarveCudaOp){op, carve_resolve_op(device, call)},
                      carve_device_size(call->dst));
}

static void resample_plane(CarveDevice *device, const CarveResampleCall *call)
{
    CarveCudaStream *stream = &((CarveCudaDevice *)device)->stream;
    const CarveResampleArgs args = carve_resolve_resample(device, call);

    carve_cuda_launch(stream, stream->gpu->carve_resample_pixels, &args,
                      carve_device_size(call->dst));
}

static void cuda_resample(CarveDevice *device, const CarveResampleCall *calls, int n_calls)
{
    for (int i = 0; i < n_calls; i++)
        resample_plane(device, &calls[i]);
}

static void reserve_general_dp(CarveCudaGeneralDp *s, CarveArena *scratch, CarveSize size)
{
    const int n_bands = carve_div_up(size.height, CARVE_CUDA_BAND);

    s->dp.costs = carve_arena_take(scratch, n_bands + 1, (size.width + 2) * sizeof *s->dp.costs);
    s->dp.seam = carve_arena_take(scratch, size.height, sizeof *s->dp.seam);
    s->turns = carve_take_plane(scratch, size, 1);
    s->progress = carve_arena_take(scratch, 1, sizeof *s->progress);
}

static size_t cuda_general_dp_scratch(CarveSize size)
{
    CarveArena scratch = {0};

    reserve_general_dp(&(CarveCudaGeneralDp){0}, &scratch, size);
    return scratch.used;
}

static int cuda_general_dp(CarveDevice *device, const CarveGeneralDpCall *call)
{
    CarveArena scratch;
    CarveCudaGeneralDp s = {carve_resolve_general_dp(device, call, &scratch)};
    CarveDpProgress progress = {call->working.width, false};

    reserve_general_dp(&s, &scratch, carve_device_size(call->working));
    const CarveMirror mirror = {
        carve_bytes_plane(&progress, sizeof progress),
        carve_wrap_address(device, carve_bytes_plane(s.progress, sizeof progress))};
    cuda_upload(device, mirror);
    carve_cuda_general_dp(&((CarveCudaDevice *)device)->stream, s);
    return carve_fetch(device, mirror) ? progress.width : call->working.width;
}

void carve_cuda_device_init(CarveCudaDevice *cuda, CarveCudaGpu *gpu)
{
    static const CarveDeviceOps ops = {
        .prepare = cuda_prepare,
        .alloc = cuda_alloc,
        .free = cuda_free,
        .begin = cuda_begin,
        .end = cuda_end,
        .wrap = carve_wrap_address,
        .upload = cuda_upload,
        .download = cuda_download,
        .wait = cuda_wait,
        .run_op = cuda_run_op,
        .downscale = cuda_downscale,
        .resample = cuda_resample,
        .general_dp = cuda_general_dp,
        .general_dp_scratch = cuda_general_dp_scratch,
    };

    *cuda = (CarveCudaDevice){.base = {&ops, CARVE_MEMORY_CUDA, gpu->driver.log, &gpu->config,
                                       gpu->copiers, gpu->context},
                              .stream.gpu = gpu,
                              .staging.queue_copy = queue_copy};
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "opencl/gpu.h"

#include "carve/backend/staging.h"

enum {
    /* Work-items in a group, where the device allows that many. Pixels need only fill the widest
     * SIMD unit. The DP takes as many as a span has columns. */
    PIXEL_GROUP = 64,
};

_Static_assert(sizeof(CarveClParams) == sizeof(int64_t[CARVE_CL_PARAM_WORDS]),
               "the words cover all");

#define OP_NAME(name, edge) "kernel_" #name,
#define NAME(name) "kernel_" #name,
static const char *const names[CARVE_CL_N_KERNELS] = {CARVE_OPS(OP_NAME) CARVE_CL_KERNELS(NAME)};

static void make_kernel(CarveClGpu *gpu, CarveClKernel id)
{
    const CarveClContext *context = gpu->context;
    const bool cooperates =
        id == CARVE_CL_accumulate || id == CARVE_CL_trace || id == CARVE_CL_close_rows;
    size_t size = cooperates ? CARVE_CL_SPAN_BANDS * context->band : PIXEL_GROUP, limit = 1;

    gpu->kernels[id].handle = CARVE_CL_NEW(&gpu->api, clCreateKernel, context->program, names[id]);
    CARVE_CL(&gpu->api, clGetKernelWorkGroupInfo, gpu->kernels[id].handle, context->device,
             CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    size = size < limit ? size : limit;
    gpu->kernels[id].group_size =
        (int)(size < context->widest_group ? size : context->widest_group);
}

CarveStatus carve_cl_gpu_open(CarveClGpu *gpu, const CarveHost *host)
{
    *gpu = (CarveClGpu){.host = host};
    carve_cl_api_load(&gpu->api, host->log);
    gpu->context = carve_cl_context_get(&gpu->api, host->params.cuda_device - 1);
    for (CarveClKernel id = 0; id < CARVE_CL_N_KERNELS && gpu->api.status == CARVE_OK; id++)
        make_kernel(gpu, id);
    if (gpu->api.status != CARVE_OK)
        return gpu->api.status;

    gpu->copiers =
        carve_pool_new(carve_min(carve_count_threads(host->params.n_threads), CARVE_MAX_COPIERS));
    return gpu->copiers ? CARVE_OK : carve_fail(host->log, CARVE_ERROR_MEMORY, "Out of memory.");
}

void carve_cl_gpu_close(CarveClGpu *gpu)
{
    carve_pool_free(gpu->copiers);
    for (CarveClKernel id = 0; id < CARVE_CL_N_KERNELS; id++)
        if (gpu->kernels[id].handle)
            gpu->api.clReleaseKernel(gpu->kernels[id].handle);
    carve_cl_context_release(&gpu->api, gpu->context);
}

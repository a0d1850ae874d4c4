/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/gpu.h"

#include <stdio.h>

#include "carve/base/plane_copy.h"
#include "cuda/fatbin.h"

enum {
    OLDEST_CAPABILITY = 75, /* of the fatbin's architectures */
    MAX_COPIERS = 8,
};

void carve_cuda_stage(const CarveCudaGpu *gpu, CarvePlane dst, CarvePlane src)
{
    carve_copy_in_parts(carve_pool_parallel_for(gpu->copiers, 0), dst, src);
}

bool carve_cuda_enter(CarveCudaGpu *gpu)
{
    CarveCudaDriver *driver = &gpu->driver;
    return carve_cuda_check(driver, "cuCtxPushCurrent", driver->cuCtxPushCurrent(gpu->context));
}

CarveStatus carve_cuda_leave(CarveCudaGpu *gpu)
{
    CarveCudaDriver *driver = &gpu->driver;
    CUcontext popped;
    carve_cuda_check(driver, "cuCtxPopCurrent", driver->cuCtxPopCurrent(&popped));
    return driver->status;
}

static int attribute(CarveCudaGpu *gpu, CUdevice_attribute which)
{
    int value = 0;
    CARVE_CU(&gpu->driver, cuDeviceGetAttribute, &value, which, gpu->device);
    return value;
}

static void check_abilities(CarveCudaGpu *gpu)
{
    CarveCudaDriver *driver = &gpu->driver;
    const int major = attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    const int minor = attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    const bool cooperates = attribute(gpu, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH);
    char name[128];

    if (!CARVE_CU(driver, cuDeviceGetName, name, sizeof name, gpu->device))
        return;
    snprintf(gpu->description, sizeof gpu->description, "CUDA (%s)", name);
    if (10 * major + minor < OLDEST_CAPABILITY)
        driver->status =
            carve_fail(driver->context, CARVE_ERROR_DEVICE,
                       "The %s is too old: it has compute capability %d.%d, and %.1f is needed.",
                       name, major, minor, OLDEST_CAPABILITY / 10.0);
    else if (!cooperates)
        driver->status = carve_fail(driver->context, CARVE_ERROR_DEVICE,
                                    "The %s cannot launch cooperative dsp.", name);
}

/* Of the device asked for, or else of the first that will do. */
static void retain_primary_context(CarveCudaGpu *gpu, int wanted)
{
    CarveCudaDriver *driver = &gpu->driver;
    int count = 0;

    if (!CARVE_CU(driver, cuDeviceGetCount, &count))
        return;
    driver->status =
        carve_fail(driver->context, CARVE_ERROR_DEVICE,
                   "There is no CUDA device %d: the driver finds %d.", carve_max(wanted, 0), count);
    for (int i = 0; i < count && !gpu->retained; i++) {
        if (wanted >= 0 && i != wanted)
            continue;
        driver->status = CARVE_OK;
        CARVE_CU(driver, cuDeviceGet, &gpu->device, i);
        check_abilities(gpu);
        gpu->retained = CARVE_CU(driver, cuDevicePrimaryCtxRetain, &gpu->context, gpu->device);
    }
}

static void load_kernels(CarveCudaGpu *gpu)
{
    CarveCudaDriver *driver = &gpu->driver;
    CUmodule module = NULL;

    if (CARVE_CU(driver, cuModuleLoadData, &module, carve_cuda_fatbin))
        gpu->module = module;
#define FIND(name, threads) CARVE_CU(driver, cuModuleGetFunction, &gpu->name, module, #name);
    CARVE_CUDA_KERNELS(FIND)
#undef FIND
    gpu->n_resident = attribute(gpu, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
}

CarveStatus carve_cuda_gpu_open(CarveCudaGpu *gpu, CarveContext *context)
{
    CarveCudaDriver *driver = &gpu->driver;

    *gpu = (CarveCudaGpu){.context = context->params.cuda_context};
    carve_cuda_driver_load(driver, context);
    if (!gpu->context)
        retain_primary_context(gpu, context->params.cuda_device - 1);
    if (driver->status != CARVE_OK || !carve_cuda_enter(gpu))
        return driver->status;

    if (!gpu->retained && CARVE_CU(driver, cuCtxGetDevice, &gpu->device))
        check_abilities(gpu);
    load_kernels(gpu);
    gpu->copiers =
        carve_pool_new(carve_min(carve_count_threads(context->params.n_threads), MAX_COPIERS));
    if (!gpu->copiers)
        driver->status = carve_fail(context, CARVE_ERROR_MEMORY, "Out of memory.");
    return carve_cuda_leave(gpu);
}

void carve_cuda_gpu_close(CarveCudaGpu *gpu)
{
    carve_pool_free(gpu->copiers);
    if (gpu->module && carve_cuda_enter(gpu)) {
        gpu->driver.cuModuleUnload(gpu->module);
        carve_cuda_leave(gpu);
    }
    if (gpu->retained)
        gpu->driver.cuDevicePrimaryCtxRelease(gpu->device);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/gpu.h"

#include <stdio.h>

#include "carve/backend/staging.h"
#include "cuda/fatbin.h"

void carve_cuda_fail_for_memory(CarveCudaGpu *gpu, size_t bytes)
{
    gpu->driver.status =
        carve_fail_for_memory(gpu->driver.log, "CUDA memory", gpu->config.in, bytes);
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

/* The build defines CARVE_CUDA_OLDEST as the fatbin's lowest compute capability, times ten. */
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
    if (10 * major + minor < CARVE_CUDA_OLDEST)
        driver->status =
            carve_fail(driver->log, CARVE_ERROR_DEVICE,
                       "The %s is too old: it has compute capability %d.%d, and %.1f is needed.",
                       name, major, minor, CARVE_CUDA_OLDEST / 10.0);
    else if (!cooperates)
        driver->status = carve_fail(driver->log, CARVE_ERROR_DEVICE,
                                    "The %s cannot launch cooperative kernels.", name);
}

/* Selects a GPU, and returns whether it is usable. */
static bool try_device(CarveCudaGpu *gpu, int id)
{
    gpu->driver.status = CARVE_OK;
    CARVE_CU(&gpu->driver, cuDeviceGet, &gpu->device, id);
    check_abilities(gpu);
    return gpu->driver.status == CARVE_OK;
}

int carve_cuda_list_gpus(int *ids, int max)
{
    CarveLog log = {0};
    CarveCudaGpu gpu = {0};
    int count = 0, n = 0;

    carve_cuda_driver_load(&gpu.driver, &log);
    if (!CARVE_CU(&gpu.driver, cuDeviceGetCount, &count))
        return 0;
    for (int id = 0; id < count && n < max; id++)
        if (try_device(&gpu, id))
            ids[n++] = id;
    return n;
}

/* Takes GPU number `wanted` or, if that is negative, the first that is usable. */
static void retain_primary_context(CarveCudaGpu *gpu, int wanted)
{
    CarveCudaDriver *driver = &gpu->driver;
    int count = 0;

    if (!CARVE_CU(driver, cuDeviceGetCount, &count))
        return;
    driver->status =
        carve_fail(driver->log, CARVE_ERROR_DEVICE,
                   "There is no CUDA device %d: the driver finds %d.", carve_max(wanted, 0), count);
    for (int id = 0; id < count && !gpu->retained; id++)
        if ((wanted < 0 || id == wanted) && try_device(gpu, id))
            gpu->retained = CARVE_CU(driver, cuDevicePrimaryCtxRetain, &gpu->context, gpu->device);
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
    gpu->kilohertz = attribute(gpu, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
}

CarveStatus carve_cuda_gpu_open(CarveCudaGpu *gpu, const CarveHost *host)
{
    CarveCudaDriver *driver = &gpu->driver;

    *gpu = (CarveCudaGpu){.host = host, .context = host->params.cuda_context};
    carve_cuda_driver_load(driver, host->log);
    if (!gpu->context)
        retain_primary_context(gpu, host->params.cuda_device - 1);
    if (driver->status != CARVE_OK || !carve_cuda_enter(gpu))
        return driver->status;

    if (!gpu->retained && CARVE_CU(driver, cuCtxGetDevice, &gpu->device))
        check_abilities(gpu);
    load_kernels(gpu);
    if (carve_cuda_leave(gpu) != CARVE_OK)
        return driver->status;

    gpu->copiers =
        carve_pool_new(carve_min(carve_count_threads(host->params.n_threads), CARVE_MAX_COPIERS));
    return gpu->copiers ? CARVE_OK : carve_fail(host->log, CARVE_ERROR_MEMORY, "Out of memory.");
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

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/device.h"

#include <stdio.h>

#include "carve/copy.h"
#include "cuda/fatbin.h"

enum {
    OLDEST_CAPABILITY = 75, /* of the fatbin's architectures */
    MAX_COPIERS = 8,
};

void carve_cuda_stage(const CarveCudaDevice *device, CarvePlane dst, CarvePlane src)
{
    carve_copy_in_parts(carve_team_loop(device->copiers, 0), dst, src);
}

bool carve_cuda_enter(CarveCudaDevice *device)
{
    CarveCudaDriver *driver = &device->driver;
    return carve_cuda_check(driver, "cuCtxPushCurrent", driver->cuCtxPushCurrent(device->context));
}

CarveStatus carve_cuda_leave(CarveCudaDevice *device)
{
    CarveCudaDriver *driver = &device->driver;
    CUcontext popped;
    carve_cuda_check(driver, "cuCtxPopCurrent", driver->cuCtxPopCurrent(&popped));
    return driver->status;
}

static int attribute(CarveCudaDevice *device, CUdevice_attribute which)
{
    int value = 0;
    CARVE_CU(&device->driver, cuDeviceGetAttribute, &value, which, device->device);
    return value;
}

static void check_abilities(CarveCudaDevice *device)
{
    CarveCudaDriver *driver = &device->driver;
    const int major = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    const int minor = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    const bool cooperates = attribute(device, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH);
    char name[128];

    if (!CARVE_CU(driver, cuDeviceGetName, name, sizeof name, device->device))
        return;
    snprintf(device->description, sizeof device->description, "CUDA (%s)", name);
    if (10 * major + minor < OLDEST_CAPABILITY)
        driver->status =
            carve_fail(driver->context, CARVE_ERROR_DEVICE,
                       "The %s is too old: it has compute capability %d.%d, and %.1f is needed.",
                       name, major, minor, OLDEST_CAPABILITY / 10.0);
    else if (!cooperates)
        driver->status = carve_fail(driver->context, CARVE_ERROR_DEVICE,
                                    "The %s cannot launch cooperative kernels.", name);
}

/* Of the device asked for, or else of the first that will do. */
static void retain_primary_context(CarveCudaDevice *device, int wanted)
{
    CarveCudaDriver *driver = &device->driver;
    int count = 0;

    if (!CARVE_CU(driver, cuDeviceGetCount, &count))
        return;
    driver->status =
        carve_fail(driver->context, CARVE_ERROR_DEVICE,
                   "There is no CUDA device %d: the driver finds %d.", carve_max(wanted, 0), count);
    for (int i = 0; i < count && !device->retained; i++) {
        if (wanted >= 0 && i != wanted)
            continue;
        driver->status = CARVE_OK;
        CARVE_CU(driver, cuDeviceGet, &device->device, i);
        check_abilities(device);
        device->retained =
            CARVE_CU(driver, cuDevicePrimaryCtxRetain, &device->context, device->device);
    }
}

static void load_kernels(CarveCudaDevice *device)
{
    CarveCudaDriver *driver = &device->driver;
    CUmodule module = NULL;

    if (CARVE_CU(driver, cuModuleLoadData, &module, carve_cuda_fatbin))
        device->module = module;
#define FIND(name, threads) CARVE_CU(driver, cuModuleGetFunction, &device->name, module, #name);
    CARVE_CUDA_KERNELS(FIND)
#undef FIND
    device->n_resident = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
}

CarveStatus carve_cuda_device_open(CarveCudaDevice *device, CarveContext *context)
{
    CarveCudaDriver *driver = &device->driver;

    *device = (CarveCudaDevice){.context = context->params.cuda_context};
    carve_cuda_driver_load(driver, context);
    if (!device->context)
        retain_primary_context(device, context->params.cuda_device - 1);
    if (driver->status != CARVE_OK || !carve_cuda_enter(device))
        return driver->status;

    if (!device->retained && CARVE_CU(driver, cuCtxGetDevice, &device->device))
        check_abilities(device);
    load_kernels(device);
    device->copiers =
        carve_team_new(carve_min(carve_count_threads(context->params.n_threads), MAX_COPIERS));
    if (!device->copiers)
        driver->status = carve_fail(context, CARVE_ERROR_MEMORY, "Out of memory.");
    return carve_cuda_leave(device);
}

void carve_cuda_device_close(CarveCudaDevice *device)
{
    carve_team_free(device->copiers);
    if (device->module && carve_cuda_enter(device)) {
        device->driver.cuModuleUnload(device->module);
        carve_cuda_leave(device);
    }
    if (device->retained)
        device->driver.cuDevicePrimaryCtxRelease(device->device);
}

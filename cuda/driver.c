/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/driver.h"

#include <dlfcn.h>
#include <stdio.h>

#define QUOTE(text) #text

bool carve_cuda_check(CarveCudaDriver *driver, const char *call, CUresult result)
{
    const char *name = NULL, *meaning = NULL;
    char number[24];

    if (result == CUDA_SUCCESS)
        return true;
    if (driver->status != CARVE_OK)
        return false;
    if (driver->cuGetErrorName(result, &name) || driver->cuGetErrorString(result, &meaning)) {
        snprintf(number, sizeof number, "number %d", (int)result);
        name = number;
        meaning = "unknown error";
    }
    driver->status = carve_fail(
        driver->log, result == CUDA_ERROR_OUT_OF_MEMORY ? CARVE_ERROR_MEMORY : CARVE_ERROR_DEVICE,
        "CUDA failed: %s (%s, from %s).", meaning, name, call);
    return false;
}

static void *find(CarveCudaDriver *driver, void *library, const char *symbol)
{
    void *function = dlsym(library, symbol);
    if (!function)
        driver->status = carve_fail(driver->log, CARVE_ERROR_DEVICE,
                                    "The CUDA driver is too old: it has no %s.", symbol);
    return function;
}

static void *open_library(void)
{
    return dlopen("libcuda.so.1", RTLD_NOW | RTLD_NODELETE);
}

bool carve_cuda_is_present(void)
{
    void *library = open_library();
    if (!library)
        return false;

    __typeof__(cuInit) *init = (__typeof__(cuInit) *)dlsym(library, "cuInit");
    const CUresult result = init ? init(0) : CUDA_ERROR_STUB_LIBRARY;
    dlclose(library);
    /* The toolkit has a stub of the same name, for linking. */
    return result != CUDA_ERROR_NO_DEVICE && result != CUDA_ERROR_STUB_LIBRARY;
}

void carve_cuda_driver_load(CarveCudaDriver *driver, CarveLog *log)
{
    void *library = open_library();
    int version = 0;

    *driver = (CarveCudaDriver){.log = log};
    if (!library) {
        driver->status =
            carve_fail(log, CARVE_ERROR_DEVICE, "There is no CUDA driver: %s.", dlerror());
        return;
    }
#define FIND(name) driver->name = (__typeof__(name) *)find(driver, library, QUOTE(name));
    CARVE_CUDA_FUNCTIONS(FIND)
#undef FIND
    dlclose(library);

    /* Any driver of the toolkit's major version runs its binaries. */
    if (CARVE_CU(driver, cuDriverGetVersion, &version) && version / 1000 < CUDA_VERSION / 1000)
        driver->status = carve_fail(
            log, CARVE_ERROR_DEVICE,
            "The CUDA driver is too old: it supports CUDA %d.%d, and this build needs %d.0.",
            version / 1000, version % 1000 / 10, CUDA_VERSION / 1000);
    CARVE_CU(driver, cuInit, 0);
}

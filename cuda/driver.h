/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA driver, loaded at run time so that one binary also works on machines without it. */

#ifndef CARVE_CUDA_DRIVER_H
#define CARVE_CUDA_DRIVER_H

#include <cuda.h>

#include "carve/backend/backend.h"

/* cuda.h renames some of these to their current versions, such as cuMemAlloc_v2. */
#define CARVE_CUDA_FUNCTIONS(X)                                                                    \
    X(cuCtxGetDevice)                                                                              \
    X(cuCtxPopCurrent)                                                                             \
    X(cuCtxPushCurrent)                                                                            \
    X(cuDeviceGet)                                                                                 \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDeviceGetCount)                                                                            \
    X(cuDeviceGetName)                                                                             \
    X(cuDevicePrimaryCtxRelease)                                                                   \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuDriverGetVersion)                                                                          \
    X(cuEventCreate)                                                                               \
    X(cuEventDestroy)                                                                              \
    X(cuEventRecord)                                                                               \
    X(cuEventSynchronize)                                                                          \
    X(cuGetErrorName)                                                                              \
    X(cuGetErrorString)                                                                            \
    X(cuInit)                                                                                      \
    X(cuLaunchCooperativeKernel)                                                                   \
    X(cuLaunchKernel)                                                                              \
    X(cuMemAlloc)                                                                                  \
    X(cuMemAllocHost)                                                                              \
    X(cuMemFree)                                                                                   \
    X(cuMemFreeHost)                                                                               \
    X(cuMemcpy2DAsync)                                                                             \
    X(cuModuleGetFunction)                                                                         \
    X(cuModuleLoadData)                                                                            \
    X(cuModuleUnload)                                                                              \
    X(cuStreamCreate)                                                                              \
    X(cuStreamDestroy)                                                                             \
    X(cuStreamSynchronize)                                                                         \
    X(cuStreamWaitEvent)

typedef struct CarveCudaDriver {
    CarveLog *log;
    /* The first failure. While there is one, CARVE_CU() makes no calls, so a run of them can be
     * checked once, at its end. */
    CarveStatus status;
#define CARVE_CUDA_MEMBER(name) __typeof__(name) *(name);
    CARVE_CUDA_FUNCTIONS(CARVE_CUDA_MEMBER)
#undef CARVE_CUDA_MEMBER
} CarveCudaDriver;

/* Calls a driver function unless one has failed, and says whether all is still well. */
#define CARVE_CU(driver, name, ...)                                                                \
    ((driver)->status == CARVE_OK ? carve_cuda_check(driver, #name, (driver)->name(__VA_ARGS__))   \
                                  : false)

/* Loads and initialises the driver, or sets its status. The library is never unloaded. */
void carve_cuda_driver_load(CarveCudaDriver *driver, CarveLog *log);

/* Whether there is a driver, of any age, that either finds a GPU or fails to look for one. */
bool carve_cuda_is_present(void);

bool carve_cuda_check(CarveCudaDriver *driver, const char *call, CUresult result);

#endif

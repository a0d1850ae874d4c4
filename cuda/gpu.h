/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A GPU, with a context and the kernels loaded into it. */

#ifndef CARVE_CUDA_GPU_H
#define CARVE_CUDA_GPU_H

#include "carve/base/thread_pool.h"
#include "cuda/driver.h"
#include "cuda/kernels/kernels.h"

typedef struct CarveCudaGpu {
    const CarveHost *host;
    CarveCudaDriver driver;
    CUdevice device;
    CUcontext context;
    bool retained; /* the context is the device's primary one, not the caller's */
    CUmodule module;
#define CARVE_CUDA_MEMBER(name, threads) CUfunction name;
    CARVE_CUDA_KERNELS(CARVE_CUDA_MEMBER)
#undef CARVE_CUDA_MEMBER
    int n_resident; /* blocks that can surely run at once: one on each multiprocessor */
    int kilohertz;  /* the multiprocessors' highest clock rate */
    CarveThreadPool *copiers;
    CarveConfig config;
    char description[CARVE_TEXT_SIZE];
} CarveCudaGpu;

/* As carve_list_devices(). */
int carve_cuda_list_gpus(int *ids, int max);

/* The GPU must be closed even if opening fails. */
CarveStatus carve_cuda_gpu_open(CarveCudaGpu *gpu, const CarveHost *host);
void carve_cuda_gpu_close(CarveCudaGpu *gpu);

/* Fails, saying how much more memory the configuration would have needed. */
void carve_cuda_fail_for_memory(CarveCudaGpu *gpu, size_t bytes);

/* Makes the context current on this thread, even after a failure, so that things can be freed. */
bool carve_cuda_enter(CarveCudaGpu *gpu);

/* Undoes a successful carve_cuda_enter(), and returns the driver's status. */
CarveStatus carve_cuda_leave(CarveCudaGpu *gpu);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernels for the stand-in's own tests. A block has 64 threads, and each writes one int. */

#ifndef TESTS_STANDIN_PROBES_CUH
#define TESTS_STANDIN_PROBES_CUH

#include <cooperative_groups.h>

#define STANDIN_PROBES(X)                                                                          \
    X(probe_mirror, 64)                                                                            \
    X(probe_mirror_without_barrier, 64)                                                            \
    X(probe_shuffles, 64)                                                                          \
    X(probe_barrier_missed, 64)                                                                    \
    X(probe_two_barriers, 64)                                                                      \
    X(probe_shuffle_missed, 64)                                                                    \
    X(probe_lane_outside_mask, 64)                                                                 \
    X(probe_grid_barrier_missed, 64)

static __device__ void mirror(int *out, bool barrier)
{
    __shared__ int cells[64];
    cells[threadIdx.x] = threadIdx.x;
    if (barrier)
        __syncthreads();
    out[threadIdx.x] = cells[63 - threadIdx.x];
}

static __global__ void probe_mirror(int *out)
{
    mirror(out, true);
}

static __global__ void probe_mirror_without_barrier(int *out)
{
    mirror(out, false);
}

static __global__ void probe_shuffles(int *out)
{
    const int mine = threadIdx.x;
    const int up = __shfl_up_sync(~0u, mine, 2), down = __shfl_down_sync(~0u, mine, 3);
    const int across = __shfl_xor_sync(~0u, mine, 16), fixed = __shfl_sync(~0u, mine, 37);
    out[mine] = up | down << 8 | across << 16 | fixed << 24;
}

static __global__ void probe_barrier_missed(int *)
{
    if (threadIdx.x != 9)
        __syncthreads();
}

static __global__ void probe_two_barriers(int *)
{
    if (threadIdx.x % 2)
        __syncthreads();
    else
        __syncthreads();
}

static __global__ void probe_shuffle_missed(int *out)
{
    if (threadIdx.x != 40)
        out[threadIdx.x] = __shfl_sync(~0u, 1, 0);
}

static __global__ void probe_lane_outside_mask(int *out)
{
    out[threadIdx.x] = __shfl_sync(0xffff, 1, 0);
}

static __global__ void probe_grid_barrier_missed(int *)
{
    if (blockIdx.x == 0)
        cooperative_groups::this_grid().sync();
}

#endif

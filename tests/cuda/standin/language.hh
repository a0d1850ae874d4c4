/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* As much of CUDA C++ as the kernels use, for the host's compiler. */

#ifndef TESTS_STANDIN_LANGUAGE_HH
#define TESTS_STANDIN_LANGUAGE_HH

#include <algorithm>
#include <type_traits>

#include "grid.hh"

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
/* One copy, whose contents are exchanged whenever another block runs. */
#define __shared__ static __attribute__((used, section("standin_shared")))

#define STANDIN_HERE (Site{__FILE__, __LINE__})

#define __syncthreads() meet_block(STANDIN_HERE)
#define __syncwarp() static_cast<void>(meet_warp(STANDIN_HERE, ~0u, 0, own_lane()))
#define __shfl_sync(mask, value, lane) shuffle(STANDIN_HERE, mask, value, (lane) & (WARP_SIZE - 1))
#define __shfl_up_sync(mask, value, by) shuffle(STANDIN_HERE, mask, value, own_lane() - (by))
#define __shfl_down_sync(mask, value, by) shuffle(STANDIN_HERE, mask, value, own_lane() + (by))
#define __shfl_xor_sync(mask, value, bits) shuffle(STANDIN_HERE, mask, value, own_lane() ^ (bits))

/* A lane that asks beyond the warp's ends gets its own value. */
template <typename T> T shuffle(Site site, uint32_t mask, T value, int source)
{
    static_assert(std::is_integral_v<T>);
    return static_cast<T>(
        meet_warp(site, mask, value, source < 0 || source >= WARP_SIZE ? own_lane() : source));
}

using std::max;
using std::min;

/* UBSan checks the alignment, on which a GPU faults. */
struct alignas(8) uint2 {
    uint32_t x, y;
};

struct alignas(16) uint4 {
    uint32_t x, y, z, w;
};

inline uint4 make_uint4(uint32_t x, uint32_t y, uint32_t z, uint32_t w)
{
    return {x, y, z, w};
}

#endif

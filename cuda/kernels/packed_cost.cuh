/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A packed cost holds an entry's cost together with what backtracking needs, so that one minimum
 * of three words settles all of it:
 *
 *     cost (24 bits) | turn (2) | origin (6)
 *
 * The turn is set only while choosing, and ranks equal costs: straight, left, right. The origin is
 * the column, modulo 64, at which the entry's seam leaves the row above its band.
 */

#ifndef CARVE_CUDA_KERNELS_PACKED_COST_CUH
#define CARVE_CUDA_KERNELS_PACKED_COST_CUH

#include "carve/ops/energy.h"
#include "cuda/kernels/kernels.h"

constexpr unsigned ALL_LANES = 0xffffffff;

constexpr int COST_SHIFT = 8, TURN_SHIFT = 6;
constexpr uint32_t COST_BITS = ~0u << COST_SHIFT, ORIGIN_BITS = (1u << TURN_SHIFT) - 1;
constexpr uint32_t TURN_BITS = ~(COST_BITS | ORIGIN_BITS), TURN_LEFT = 1, TURN_RIGHT = 2;

static_assert(CARVE_MAX_SIDE * CARVE_MAX_GRADIENT < COST_BITS >> COST_SHIFT,
              "no cost reaches a wall's");
static_assert(CARVE_CUDA_BAND <= ORIGIN_BITS / 2, "an origin tells apart all columns within reach");

/* Returns the highest cost for a column outside the frame, and 0 for one inside. */
static __device__ __forceinline__ uint32_t wall_at(int x, int width)
{
    return x < 0 || x >= width ? COST_BITS : 0;
}

static __device__ __forceinline__ uint32_t choose_parent(uint32_t left, uint32_t straight,
                                                         uint32_t right)
{
    return min(min(left + (TURN_LEFT << TURN_SHIFT), straight), right + (TURN_RIGHT << TURN_SHIFT));
}

static __device__ __forceinline__ uint32_t next_packed(uint32_t parent, uint32_t energy,
                                                       uint32_t wall)
{
    return ((parent + (energy << COST_SHIFT)) & ~TURN_BITS) | wall;
}

/* Returns the packed cost of column `x` in the row above a band, with itself as its origin. */
static __device__ __forceinline__ uint32_t packed_above(const CarveCudaPass &p, int band, int x,
                                                        int width)
{
    return wall_at(x, width) ? COST_BITS
                             : (p.packed[band * p.stride + x] & COST_BITS) | (x & ORIGIN_BITS);
}

/* Returns the whole column of the origin of a packed cost that lies in column `x`. */
static __device__ __forceinline__ int origin_of(uint32_t packed_cost, int x)
{
    const int leftmost = x - CARVE_CUDA_BAND;
    return leftmost + ((packed_cost - leftmost) & ORIGIN_BITS);
}

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the threads of one launch, and is what their barriers and shuffles call. */

#ifndef TESTS_STANDIN_GRID_HH
#define TESTS_STANDIN_GRID_HH

#include <cstdint>
#include <functional>
#include <string>

#include "tests/support/random.h"

constexpr int WARP_SIZE = 32;

struct Dim3 {
    unsigned x, y, z;

    uint64_t count() const
    {
        return uint64_t{x} * y * z;
    }
};

struct Launch {
    Dim3 grid, block;
    bool cooperative;
    std::function<void()> kernel;
};

/* Returns why it failed, or nothing. */
std::string run_grid(const Launch &launch, Random &random);

/* Of all kernels together, which is no less than any one has. */
size_t shared_memory_size();

void fill_with_garbage(void *memory, size_t size, Random &random);

/* The rest is for the running thread. */
extern Dim3 threadIdx, blockIdx, blockDim, gridDim;

/* Threads meet only at the same call. */
struct Site {
    const char *file;
    int line;
};

int own_lane();

/* Waits for the lanes in `mask`, and returns the value that lane `source` brought. */
uint64_t meet_warp(Site site, uint32_t mask, uint64_t value, int source);
void meet_block(Site site);
void meet_grid(Site site);

#endif

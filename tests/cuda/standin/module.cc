/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels, compiled for the host, and the calls that load and launch them. */

#include <cstring>

#include "language.hh"
#include "state.hh"

#include "cuda/kernels/kernels.cu"
#include "probes.cuh"

struct CUmod_st : Resource {
};

struct CUfunc_st {
    unsigned max_threads; /* as in its __launch_bounds__ */
    std::function<std::function<void()>(const void *argument)> bind;
};

namespace
{

constexpr uint32_t FATBIN_MAGIC = 0xba55ed50;
constexpr unsigned MAX_BLOCK_THREADS = 1024, MAX_BLOCK_DEPTH = 64, MAX_GRID_SIDE = 65535;
constexpr size_t MAX_SHARED_MEMORY = 48 << 10;

/* The argument is copied at the launch. */
template <typename Argument> CUfunc_st describe(void (*kernel)(Argument), unsigned max_threads)
{
    return {max_threads, [=](const void *argument) -> std::function<void()> {
                return [kernel, copy = *static_cast<const Argument *>(argument)] { kernel(copy); };
            }};
}

#define DESCRIBE(name, threads) {#name, describe(name, threads)},
std::map<std::string, CUfunc_st> kernels = {CARVE_CUDA_KERNELS(DESCRIBE) STANDIN_PROBES(DESCRIBE)};

CUresult launch(CUfunction function, Launch work, unsigned shared_bytes, CUstream stream,
                void **arguments)
{
    if (!work.grid.count() || std::max(work.grid.y, work.grid.z) > MAX_GRID_SIDE)
        return complain(CUDA_ERROR_INVALID_VALUE, "the grid is empty or too large");
    if (!work.block.count() ||
        work.block.count() > std::min(function->max_threads, MAX_BLOCK_THREADS) ||
        work.block.z > MAX_BLOCK_DEPTH)
        return complain(CUDA_ERROR_INVALID_VALUE, "the block is empty or too large");
    if (shared_memory_size() + shared_bytes > MAX_SHARED_MEMORY)
        return complain(CUDA_ERROR_INVALID_VALUE, "too much shared memory");
    if (work.cooperative &&
        work.grid.count() > static_cast<unsigned>(state.machine.n_multiprocessors))
        return complain(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
                        "the blocks cannot all be resident");

    state.counts.launches++;
    work.kernel = function->bind(arguments[0]);
    return enqueue(stream, [=] {
        const std::string failure = run_grid(work, state.random);
        if (!failure.empty())
            current_context()->fault = complain(CUDA_ERROR_LAUNCH_FAILED, failure);
    });
}

} // namespace

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        if (memcmp(image, &FATBIN_MAGIC, sizeof FATBIN_MAGIC) != 0)
            return complain(CUDA_ERROR_INVALID_IMAGE, "not a fatbin");
        state.counts.allocations++;
        *module = adopt(std::make_unique<CUmod_st>());
        return CUDA_SUCCESS;
    });
}

CUresult cuModuleUnload(CUmodule hmod)
{
    return call(__func__, NEEDS_CONTEXT | RELEASES, [=] { return destroy<CUmod_st>(hmod); });
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        if (!find<CUmod_st>(hmod) || !kernels.count(name))
            return complain(CUDA_ERROR_NOT_FOUND, "no such module or kernel");
        *hfunc = &kernels[name];
        return CUDA_SUCCESS;
    });
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void ** /*extra*/)
{
    const Launch work = {
        {gridDimX, gridDimY, gridDimZ}, {blockDimX, blockDimY, blockDimZ}, false, {}};
    return call(__func__, NEEDS_CONTEXT,
                [&] { return launch(f, work, sharedMemBytes, hStream, kernelParams); });
}

CUresult cuLaunchCooperativeKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY,
                                   unsigned gridDimZ, unsigned blockDimX, unsigned blockDimY,
                                   unsigned blockDimZ, unsigned sharedMemBytes, CUstream hStream,
                                   void **kernelParams)
{
    const Launch work = {
        {gridDimX, gridDimY, gridDimZ}, {blockDimX, blockDimY, blockDimZ}, true, {}};
    return call(__func__, NEEDS_CONTEXT,
                [&] { return launch(f, work, sharedMemBytes, hStream, kernelParams); });
}

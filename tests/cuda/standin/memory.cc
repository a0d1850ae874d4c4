/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Device and pinned memory, and copies between them. */

#include <cstring>
#include <new>
#include <sanitizer/asan_interface.h>

#include "state.hh"

namespace
{

constexpr std::align_val_t ALIGNMENT{256};

struct Memory : Resource {
    char *const bytes;
    const size_t size;
    const CUmemorytype type;

    Memory(size_t n, CUmemorytype where)
        : bytes(static_cast<char *>(operator new(n, ALIGNMENT))), size(n), type(where)
    {
        fill_with_garbage(bytes, size, state.random);
        state.memory_used += type == CU_MEMORYTYPE_DEVICE ? size : 0;
        expose(false);
    }

    ~Memory() override
    {
        state.memory_used -= type == CU_MEMORYTYPE_DEVICE ? size : 0;
        operator delete(bytes, ALIGNMENT);
    }

    void expose(bool exposed) const
    {
        ASAN_POISON_MEMORY_REGION(bytes, size);
        if (exposed || type == CU_MEMORYTYPE_HOST)
            ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    }
};

CUresult allocate(void **address, size_t size, CUmemorytype type)
{
    if (!size)
        return complain(CUDA_ERROR_INVALID_VALUE, "no bytes");
    if (type == CU_MEMORYTYPE_DEVICE && state.memory_used + size > state.machine.memory)
        return CUDA_ERROR_OUT_OF_MEMORY;

    auto memory = std::make_unique<Memory>(size, type);
    *address = memory->bytes;
    adopt(std::move(memory), *address);
    state.counts.allocations++;
    return CUDA_SUCCESS;
}

/* The driver too waits for all streams. */
CUresult release(const void *address, CUmemorytype type)
{
    const Memory *memory = find<Memory>(address);
    if (!memory || memory->type != type)
        return complain(CUDA_ERROR_INVALID_VALUE, "not such an allocation");
    finish_all_streams();
    return destroy<Memory>(address);
}

struct Rows {
    CUmemorytype type;
    char *first;
    size_t pitch;

    Rows(CUmemorytype where, const void *host, CUdeviceptr device, size_t stride)
        : type(where),
          first(reinterpret_cast<char *>(
              where == CU_MEMORYTYPE_HOST ? reinterpret_cast<uintptr_t>(host) : device)),
          pitch(stride)
    {
    }

    bool allocated(size_t width, size_t height) const
    {
        auto next = state.resources.upper_bound(first);
        const Memory *memory =
            next == state.resources.begin() ? nullptr : find<Memory>((--next)->first);
        return memory && memory->type == type && width <= pitch &&
               first + (height - 1) * pitch + width <= memory->bytes + memory->size;
    }
};

} // namespace

void expose_device_memory(bool exposed)
{
    for (const auto &entry : state.resources)
        if (const Memory *memory = find<Memory>(entry.first);
            memory && memory->type == CU_MEMORYTYPE_DEVICE)
            memory->expose(exposed);
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        void *address = nullptr;
        const CUresult result = allocate(&address, bytesize, CU_MEMORYTYPE_DEVICE);
        *dptr = reinterpret_cast<uintptr_t>(address);
        return result;
    });
}

CUresult cuMemAllocHost(void **pp, size_t bytesize)
{
    return call(__func__, NEEDS_CONTEXT,
                [=] { return allocate(pp, bytesize, CU_MEMORYTYPE_HOST); });
}

CUresult cuMemFree(CUdeviceptr dptr)
{
    return call(__func__, NEEDS_CONTEXT | RELEASES,
                [=] { return release(reinterpret_cast<void *>(dptr), CU_MEMORYTYPE_DEVICE); });
}

CUresult cuMemFreeHost(void *p)
{
    return call(__func__, NEEDS_CONTEXT | RELEASES, [=] { return release(p, CU_MEMORYTYPE_HOST); });
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *pCopy, CUstream hStream)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        const Rows src(pCopy->srcMemoryType, pCopy->srcHost, pCopy->srcDevice, pCopy->srcPitch);
        const Rows dst(pCopy->dstMemoryType, pCopy->dstHost, pCopy->dstDevice, pCopy->dstPitch);
        const size_t width = pCopy->WidthInBytes, height = pCopy->Height;

        if (pCopy->srcXInBytes || pCopy->srcY || pCopy->dstXInBytes || pCopy->dstY)
            return complain(CUDA_ERROR_NOT_SUPPORTED, "the stand-in takes no offsets");
        if (!src.allocated(width, height) || !dst.allocated(width, height))
            return complain(CUDA_ERROR_INVALID_VALUE, "rows lie outside device or pinned memory");
        if (src.type != dst.type) {
            const bool up = dst.type == CU_MEMORYTYPE_DEVICE;
            (up ? state.counts.uploads : state.counts.downloads)++;
            (up ? state.counts.bytes_up : state.counts.bytes_down) +=
                static_cast<long>(width * height);
        }
        return enqueue(hStream, [=] {
            for (size_t y = 0; y < height; y++)
                memcpy(dst.first + y * dst.pitch, src.first + y * src.pitch, width);
        });
    });
}

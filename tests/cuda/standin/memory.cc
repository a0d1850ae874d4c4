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

/* One side of a copy. A unified address may be of any context, and any other only of the current.
 */
struct Rows {
    char *first;
    size_t pitch;
    const Memory *memory = nullptr; /* that the first row starts in */

    Rows(CUmemorytype type, const void *host, CUdeviceptr device, size_t stride)
        : first(reinterpret_cast<char *>(
              type == CU_MEMORYTYPE_HOST ? reinterpret_cast<uintptr_t>(host) : device)),
          pitch(stride)
    {
        auto next = state.resources.upper_bound(first);
        const auto *found = next == state.resources.begin()
                                ? nullptr
                                : dynamic_cast<const Memory *>((--next)->second.get());

        if (found && (type == CU_MEMORYTYPE_UNIFIED ||
                      (found->type == type && found->context == current_context())))
            memory = found;
    }

    bool allocated(size_t width, size_t height) const
    {
        return memory && width <= pitch &&
               first + (height - 1) * pitch + width <= memory->bytes + memory->size;
    }

    void expose_if_foreign(bool exposed) const
    {
        if (memory->context != current_context())
            memory->expose(exposed);
    }
};

/* `is_awaited` makes the host wait, as the driver does unless the copy stays on the device. */
CUresult copy(const CUDA_MEMCPY2D &what, CUstream stream, bool is_awaited)
{
    const Rows src(what.srcMemoryType, what.srcHost, what.srcDevice, what.srcPitch);
    const Rows dst(what.dstMemoryType, what.dstHost, what.dstDevice, what.dstPitch);
    const size_t width = what.WidthInBytes, height = what.Height;

    if (what.srcXInBytes || what.srcY || what.dstXInBytes || what.dstY)
        return complain(CUDA_ERROR_NOT_SUPPORTED, "the stand-in takes no offsets");
    if (!src.allocated(width, height) || !dst.allocated(width, height))
        return complain(CUDA_ERROR_INVALID_VALUE, "rows lie outside device or pinned memory");

    const bool crosses_bus = src.memory->type != dst.memory->type;
    if (crosses_bus) {
        const bool up = dst.memory->type == CU_MEMORYTYPE_DEVICE;
        (up ? state.counts.uploads : state.counts.downloads)++;
        (up ? state.counts.bytes_up : state.counts.bytes_down) += static_cast<long>(width * height);
    }

    const CUresult result = enqueue(stream, [=] {
        src.expose_if_foreign(true);
        dst.expose_if_foreign(true);
        for (size_t y = 0; y < height; y++)
            memcpy(dst.first + y * dst.pitch, src.first + y * src.pitch, width);
        src.expose_if_foreign(false);
        dst.expose_if_foreign(false);
    });
    return result == CUDA_SUCCESS && is_awaited && crosses_bus ? finish_stream(stream) : result;
}

CUresult allocate_on_device(CUdeviceptr *device_address, size_t size)
{
    void *address = nullptr;
    const CUresult result = allocate(&address, size, CU_MEMORYTYPE_DEVICE);

    *device_address = reinterpret_cast<uintptr_t>(address);
    return result;
}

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
    return call(__func__, NEEDS_CONTEXT, [=] { return allocate_on_device(dptr, bytesize); });
}

CUresult cuMemAllocPitch(CUdeviceptr *dptr, size_t *pPitch, size_t WidthInBytes, size_t Height,
                         unsigned /*ElementSizeBytes*/)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        *pPitch = (WidthInBytes + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
        return allocate_on_device(dptr, *pPitch * Height);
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

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *pCopy)
{
    return call(__func__, NEEDS_CONTEXT, [=] { return copy(*pCopy, nullptr, true); });
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *pCopy, CUstream hStream)
{
    return call(__func__, NEEDS_CONTEXT, [=] { return copy(*pCopy, hStream, false); });
}

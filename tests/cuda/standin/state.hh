/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the driver's functions share. All of it is under one lock, which call() takes. */

#ifndef TESTS_STANDIN_STATE_HH
#define TESTS_STANDIN_STATE_HH

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

#pragma GCC visibility push(default)
#include "standin.h"
#pragma GCC visibility pop

#include "grid.hh"

/* Ends the declaration of a function whose symbol cuda.h does not declare. */
#define EXPORTED_AS(symbol) __asm__(symbol) __attribute__((visibility("default")))

constexpr int PITCH_ALIGNMENT = 512; /* bytes */

struct Queue;

struct CUctx_st {
    int device, n_users;
    CUresult fault; /* of a kernel: all later calls return it */
    std::shared_ptr<Queue> default_queue;
};

/* Anything that belongs to a context. */
struct Resource {
    CUcontext context = nullptr;
    virtual ~Resource() = default;
};

struct State {
    StandinMachine machine = standin_default_machine();
    StandinCounts counts = {};
    Random random = {1};
    bool initialised = false;
    std::map<const void *, std::unique_ptr<Resource>> resources; /* by handle, or by address */
    size_t memory_used = 0;
};

extern State state;

enum Needs {
    NEEDS_NOTHING,
    NEEDS_INIT,
    NEEDS_CONTEXT,
    RELEASES = 4, /* a flag: it does its work even after a fault, or with an error injected */
};

/* Does what all driver functions have in common, around `body`. */
CUresult call(const char *name, int needs, const std::function<CUresult()> &body);

/* Counts a misuse, and returns `result`. */
CUresult complain(CUresult result, const std::string &reason);

CUcontext current_context();

/* Gives a resource to the current context. */
template <typename T> T *adopt(std::unique_ptr<T> resource, const void *key = nullptr)
{
    T *handle = resource.get();
    handle->context = current_context();
    state.resources[key ? key : handle] = std::move(resource);
    return handle;
}

/* Null unless the current context has such a resource. */
template <typename T> T *find(const void *key)
{
    const auto found = state.resources.find(key);
    T *resource = found == state.resources.end() ? nullptr : dynamic_cast<T *>(found->second.get());
    return resource && resource->context == current_context() ? resource : nullptr;
}

template <typename T> CUresult destroy(const void *key)
{
    if (!find<T>(key))
        return complain(CUDA_ERROR_INVALID_HANDLE, "no such handle in this context");
    state.resources.erase(key);
    return CUDA_SUCCESS;
}

/* streams.cc */
CUresult enqueue(CUstream handle, std::function<void()> work);
CUresult finish_stream(CUstream handle);
CUresult finish_all_streams();

/* memory.cc: under ASan, device memory can be touched only while streams run. */
void expose_device_memory(bool exposed);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The machine, its contexts, and what every call goes through. */

#include <cstdio>
#include <mutex>
#include <set>
#include <vector>

#include "state.hh"

State state;

namespace
{

std::mutex lock;
thread_local std::vector<CUcontext> pushed;
long n_pushed, n_created;
CUctx_st primary[2];
std::set<CUcontext> alive;
std::string complaint;
const char *calling;

struct {
    long call = -1;
    CUresult result = CUDA_SUCCESS;
    const char *hit = nullptr;
} injection;

void end_context(CUcontext context)
{
    for (auto i = state.resources.begin(); i != state.resources.end();) {
        const bool its = i->second->context == context;
        state.counts.reclaimed += its;
        i = its ? state.resources.erase(i) : std::next(i);
    }
    alive.erase(context);
}

CUresult check_device(int device)
{
    return device >= 0 && device < state.machine.n_devices
               ? CUDA_SUCCESS
               : complain(CUDA_ERROR_INVALID_DEVICE, "no such device");
}

const struct {
    CUresult result;
    const char *name, *meaning;
} errors[] = {
    {CUDA_ERROR_OUT_OF_MEMORY, "CUDA_ERROR_OUT_OF_MEMORY", "out of memory"},
    {CUDA_ERROR_NO_DEVICE, "CUDA_ERROR_NO_DEVICE", "no device was found"},
    {CUDA_ERROR_LAUNCH_FAILED, "CUDA_ERROR_LAUNCH_FAILED", "a kernel failed"},
    {CUDA_ERROR_ILLEGAL_ADDRESS, "CUDA_ERROR_ILLEGAL_ADDRESS", "a bad address was used"},
};

CUresult explain(CUresult result, bool by_name, const char **text)
{
    *text = nullptr;
    for (const auto &error : errors)
        if (error.result == result)
            *text = by_name ? error.name : error.meaning;
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

} // namespace

CUcontext current_context()
{
    return !pushed.empty() && alive.count(pushed.back()) ? pushed.back() : nullptr;
}

CUresult complain(CUresult result, const std::string &reason)
{
    state.counts.misuses++;
    complaint = std::string(calling) + ": " + reason;
    return result;
}

CUresult call(const char *name, int needs, const std::function<CUresult()> &body)
{
    const std::lock_guard<std::mutex> guard(lock);
    const bool injected = state.counts.calls++ == injection.call;
    CUresult result = CUDA_SUCCESS;

    calling = name;
    if (needs & (NEEDS_INIT | NEEDS_CONTEXT) && !state.initialised)
        return complain(CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded");
    if (needs & NEEDS_CONTEXT && !current_context())
        return complain(CUDA_ERROR_INVALID_CONTEXT, "no context is current");
    if (needs & NEEDS_CONTEXT)
        result = current_context()->fault;
    if (injected) {
        injection.hit = name;
        result = injection.result;
    }
    if (result == CUDA_SUCCESS)
        return body();
    if (needs & RELEASES)
        body();
    return result;
}

StandinMachine standin_default_machine(void)
{
    return {CUDA_VERSION, 1, {90, 90}, 4, size_t{1} << 30, 1, 1980000};
}

void standin_reset(StandinMachine machine)
{
    const std::lock_guard<std::mutex> guard(lock);
    state.machine = machine;
    state.counts = {};
    state.random = {machine.seed};
    state.initialised = false;
    injection = {};
    complaint.clear();
}

StandinCounts standin_counts(void)
{
    const std::lock_guard<std::mutex> guard(lock);
    StandinCounts counts = state.counts;
    counts.live = static_cast<long>(state.resources.size()) + primary[0].n_users +
                  primary[1].n_users + n_pushed + n_created;
    return counts;
}

const char *standin_complaint(void)
{
    return complaint.c_str();
}

void standin_inject(long call, CUresult result)
{
    const std::lock_guard<std::mutex> guard(lock);
    injection = {call, result, nullptr};
}

const char *standin_injected(void)
{
    return injection.hit;
}

CUcontext standin_create_context(int device)
{
    const std::lock_guard<std::mutex> guard(lock);
    return *alive.insert(new CUctx_st{device, 1, CUDA_SUCCESS, {}}).first;
}

void standin_destroy_context(CUcontext context)
{
    const std::lock_guard<std::mutex> guard(lock);
    end_context(context);
    delete context;
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    return call(__func__, NEEDS_NOTHING, [=] { return explain(error, true, pStr); });
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    return call(__func__, NEEDS_NOTHING, [=] { return explain(error, false, pStr); });
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    return call(__func__, NEEDS_NOTHING, [=] {
        *driverVersion = state.machine.driver_version;
        return CUDA_SUCCESS;
    });
}

CUresult cuInit(unsigned /*Flags*/)
{
    return call(__func__, NEEDS_NOTHING, [] {
        state.initialised = state.machine.n_devices > 0;
        return state.initialised ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
    });
}

CUresult cuDeviceGetCount(int *count)
{
    return call(__func__, NEEDS_INIT, [=] {
        *count = state.machine.n_devices;
        return CUDA_SUCCESS;
    });
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    return call(__func__, NEEDS_INIT, [=] { return check_device(*device = ordinal); });
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    return call(__func__, NEEDS_INIT, [=] {
        snprintf(name, len, "stand-in %d", dev);
        return check_device(dev);
    });
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    return call(__func__, NEEDS_INIT, [=] {
        if (const CUresult result = check_device(dev))
            return result;
        const std::map<CUdevice_attribute, int> values = {
            {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, state.machine.capability[dev] / 10},
            {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, state.machine.capability[dev] % 10},
            {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, state.machine.kilohertz},
            {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 1},
            {CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, PITCH_ALIGNMENT},
            {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, state.machine.n_multiprocessors},
        };
        if (!values.count(attrib))
            return complain(CUDA_ERROR_NOT_SUPPORTED, "the stand-in lacks this attribute");
        *pi = values.at(attrib);
        return CUDA_SUCCESS;
    });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    return call(__func__, NEEDS_INIT, [=] {
        if (const CUresult result = check_device(dev))
            return result;
        if (alive.insert(&primary[dev]).second)
            primary[dev] = {dev, 0, CUDA_SUCCESS, {}};
        primary[dev].n_users++;
        *pctx = &primary[dev];
        return CUDA_SUCCESS;
    });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev)
{
    return call(__func__, NEEDS_INIT | RELEASES, [=] {
        if (check_device(dev) || !primary[dev].n_users)
            return complain(CUDA_ERROR_INVALID_CONTEXT, "it was not retained");
        if (!--primary[dev].n_users)
            end_context(&primary[dev]);
        return CUDA_SUCCESS;
    });
}

CUresult cuDeviceCanAccessPeer(int *canAccessPeer, CUdevice /*dev*/, CUdevice /*peerDev*/)
{
    return call(__func__, NEEDS_INIT, [=] {
        *canAccessPeer = 0;
        return CUDA_SUCCESS;
    });
}

/* GStreamer uses this version, which newer headers no longer declare. */
CUresult create_context(CUcontext *pctx, unsigned flags, CUdevice dev)
    EXPORTED_AS("cuCtxCreate_v2");

CUresult create_context(CUcontext *pctx, unsigned /*flags*/, CUdevice dev)
{
    return call("cuCtxCreate", NEEDS_INIT, [=] {
        if (const CUresult result = check_device(dev))
            return result;
        pushed.push_back(*pctx = new CUctx_st{dev, 1, CUDA_SUCCESS, {}});
        alive.insert(*pctx);
        n_pushed++;
        n_created++;
        return CUDA_SUCCESS;
    });
}

CUresult cuCtxDestroy(CUcontext ctx)
{
    return call(__func__, NEEDS_INIT | RELEASES, [=] {
        if (!alive.count(ctx) || ctx == &primary[ctx->device])
            return complain(CUDA_ERROR_INVALID_CONTEXT, "no such context was created");
        if (current_context() == ctx) {
            pushed.pop_back();
            n_pushed--;
        }
        end_context(ctx);
        delete ctx;
        n_created--;
        return CUDA_SUCCESS;
    });
}

CUresult cuCtxGetLimit(size_t *pvalue, CUlimit /*limit*/)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        *pvalue = 0;
        return CUDA_SUCCESS;
    });
}

CUresult cuCtxPushCurrent(CUcontext ctx)
{
    return call(__func__, NEEDS_INIT, [=] {
        if (!alive.count(ctx))
            return complain(CUDA_ERROR_INVALID_CONTEXT, "no such context");
        pushed.push_back(ctx);
        n_pushed++;
        return CUDA_SUCCESS;
    });
}

CUresult cuCtxPopCurrent(CUcontext *pctx)
{
    return call(__func__, NEEDS_INIT | RELEASES, [=] {
        if (pushed.empty())
            return complain(CUDA_ERROR_INVALID_CONTEXT, "no context is current");
        if (pctx)
            *pctx = pushed.back();
        pushed.pop_back();
        n_pushed--;
        return CUDA_SUCCESS;
    });
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        *device = current_context()->device;
        return CUDA_SUCCESS;
    });
}

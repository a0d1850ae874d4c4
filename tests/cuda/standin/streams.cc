/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Streams and events. Work runs as late as it may: when the host waits for it. */

#include "state.hh"

namespace
{

struct Queue {
    std::deque<std::function<void()>> work;
    long n_done = 0;

    long end() const
    {
        return n_done + static_cast<long>(work.size());
    }

    CUresult run_until(long position)
    {
        CUcontext context = current_context();

        expose_device_memory(true);
        for (; n_done < position; n_done++) {
            if (!context->fault)
                work.front()();
            work.pop_front();
        }
        expose_device_memory(false);
        return context->fault;
    }
};

} // namespace

struct CUstream_st : Resource {
    std::shared_ptr<Queue> queue = std::make_shared<Queue>();
};

struct CUevent_st : Resource {
    std::shared_ptr<Queue> queue = std::make_shared<Queue>();
    long position = 0;
};

static CUresult bad_handle()
{
    return complain(CUDA_ERROR_INVALID_HANDLE, "no such stream or event in this context");
}

CUresult enqueue(CUstream handle, std::function<void()> work)
{
    if (!find<CUstream_st>(handle))
        return bad_handle();
    handle->queue->work.push_back(std::move(work));
    return CUDA_SUCCESS;
}

void finish_all_streams()
{
    for (const auto &entry : state.resources)
        if (CUstream stream = find<CUstream_st>(entry.first))
            stream->queue->run_until(stream->queue->end());
}

CUresult cuStreamCreate(CUstream *phStream, unsigned /*Flags*/)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        state.counts.allocations++;
        *phStream = adopt(std::make_unique<CUstream_st>());
        return CUDA_SUCCESS;
    });
}

CUresult cuStreamDestroy(CUstream hStream)
{
    return call(__func__, NEEDS_CONTEXT | RELEASES, [=] {
        if (find<CUstream_st>(hStream))
            hStream->queue->run_until(hStream->queue->end());
        return destroy<CUstream_st>(hStream);
    });
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        state.counts.waits++;
        return find<CUstream_st>(hStream) ? hStream->queue->run_until(hStream->queue->end())
                                          : bad_handle();
    });
}

CUresult cuEventCreate(CUevent *phEvent, unsigned /*Flags*/)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        state.counts.allocations++;
        *phEvent = adopt(std::make_unique<CUevent_st>());
        return CUDA_SUCCESS;
    });
}

CUresult cuEventDestroy(CUevent hEvent)
{
    return call(__func__, NEEDS_CONTEXT | RELEASES, [=] { return destroy<CUevent_st>(hEvent); });
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        if (!find<CUevent_st>(hEvent) || !find<CUstream_st>(hStream))
            return bad_handle();
        hEvent->queue = hStream->queue;
        hEvent->position = hStream->queue->end();
        return CUDA_SUCCESS;
    });
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        state.counts.waits++;
        return find<CUevent_st>(hEvent) ? hEvent->queue->run_until(hEvent->position) : bad_handle();
    });
}

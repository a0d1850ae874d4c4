/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Streams and events. Work runs as late as it may: when the host, or a stream that runs, waits for
 * it. Each stream is on its own, as if it were non-blocking. */

#include "state.hh"

struct Queue {
    std::deque<std::function<void()>> work;
    long n_done = 0;

    long end() const
    {
        return n_done + static_cast<long>(work.size());
    }

    void run_until(long position)
    {
        while (n_done < position) {
            const std::function<void()> next = std::move(work.front());

            work.pop_front();
            n_done++;
            if (!current_context()->fault)
                next();
        }
    }

    CUresult wait_until(long position)
    {
        expose_device_memory(true);
        run_until(position);
        expose_device_memory(false);
        return current_context()->fault;
    }
};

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

/* Null unless the current context has such a stream. A null handle is its default stream. */
static std::shared_ptr<Queue> queue_of(CUstream handle)
{
    std::shared_ptr<Queue> &by_default = current_context()->default_queue;

    if (handle)
        return find<CUstream_st>(handle) ? handle->queue : nullptr;
    if (!by_default)
        by_default = std::make_shared<Queue>();
    return by_default;
}

CUresult enqueue(CUstream handle, std::function<void()> work)
{
    const auto queue = queue_of(handle);

    if (!queue)
        return bad_handle();
    queue->work.push_back(std::move(work));
    return CUDA_SUCCESS;
}

CUresult finish_stream(CUstream handle)
{
    const auto queue = queue_of(handle);
    return queue ? queue->wait_until(queue->end()) : bad_handle();
}

CUresult finish_all_streams()
{
    for (const auto &entry : state.resources)
        if (CUstream stream = find<CUstream_st>(entry.first))
            finish_stream(stream);
    return finish_stream(nullptr);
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
            finish_stream(hStream);
        return destroy<CUstream_st>(hStream);
    });
}

/* GStreamer 1.22 uses the first version. */
CUresult destroy_stream(CUstream hStream) EXPORTED_AS("cuStreamDestroy");

CUresult destroy_stream(CUstream hStream)
{
    return cuStreamDestroy(hStream);
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        state.counts.waits++;
        return finish_stream(hStream);
    });
}

CUresult cuCtxSynchronize()
{
    return call(__func__, NEEDS_CONTEXT, [] {
        state.counts.waits++;
        return finish_all_streams();
    });
}

CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned /*Flags*/)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        if (!find<CUevent_st>(hEvent))
            return bad_handle();
        return enqueue(hStream, [queue = hEvent->queue, position = hEvent->position] {
            queue->run_until(position);
        });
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
        if (!find<CUevent_st>(hEvent) || !queue_of(hStream))
            return bad_handle();
        hEvent->queue = queue_of(hStream);
        hEvent->position = hEvent->queue->end();
        return CUDA_SUCCESS;
    });
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    return call(__func__, NEEDS_CONTEXT, [=] {
        state.counts.waits++;
        return find<CUevent_st>(hEvent) ? hEvent->queue->wait_until(hEvent->position)
                                        : bad_handle();
    });
}

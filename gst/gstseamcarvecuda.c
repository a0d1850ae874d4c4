/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvecuda.h"

#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>

#include "gstseamcarveerror.h"

enum {
    MAX_GPUS = 64, /* that are looked at */
};

G_STATIC_ASSERT(GST_SEAM_CARVE_MAP_CUDA == GST_MAP_CUDA);

/* The library aborts on a format that it cannot lay out, and has no way to list them. */
gboolean gst_seam_carve_cuda_has_format(GstVideoFormat format)
{
    switch (format) {
    case GST_VIDEO_FORMAT_I420:
    case GST_VIDEO_FORMAT_YV12:
    case GST_VIDEO_FORMAT_NV12:
    case GST_VIDEO_FORMAT_NV21:
    case GST_VIDEO_FORMAT_Y42B:
    case GST_VIDEO_FORMAT_Y444:
    case GST_VIDEO_FORMAT_YUY2:
    case GST_VIDEO_FORMAT_UYVY:
    case GST_VIDEO_FORMAT_I420_10LE:
    case GST_VIDEO_FORMAT_P010_10LE:
    case GST_VIDEO_FORMAT_I422_10LE:
    case GST_VIDEO_FORMAT_RGBA:
    case GST_VIDEO_FORMAT_BGRA:
    case GST_VIDEO_FORMAT_ARGB:
    case GST_VIDEO_FORMAT_ABGR:
    case GST_VIDEO_FORMAT_RGBx:
    case GST_VIDEO_FORMAT_BGRx:
    case GST_VIDEO_FORMAT_RGB:
    case GST_VIDEO_FORMAT_BGR:
        return TRUE;
    default:
        return GST_CHECK_VERSION(1, 24, 0) && format == GST_VIDEO_FORMAT_Y444_10LE;
    }
}

static gpointer load(gpointer unused)
{
    if (!gst_cuda_load_library())
        return GINT_TO_POINTER(FALSE);
    gst_cuda_memory_init_once();
    return GINT_TO_POINTER(TRUE);
}

gboolean gst_seam_carve_cuda_load(void)
{
    static GOnce once = G_ONCE_INIT;
    return GPOINTER_TO_INT(g_once(&once, load, NULL));
}

/* Returns the first GPU that the engine can use, among those that `id` allows, or else -1. */
static gint find_gpu(gint id)
{
    gint ids[MAX_GPUS];
    const gint n = carve_list_devices(CARVE_BACKEND_CUDA, ids, MAX_GPUS);

    for (gint i = 0; i < n; i++)
        if (id < 0 || ids[i] == id)
            return ids[i];
    return -1;
}

static gboolean may_use(gint device_id, GstCudaContext *context)
{
    guint id = 0;

    g_object_get(context, "cuda-device-id", &id, NULL);
    return (device_id < 0 || (guint)device_id == id) && find_gpu((gint)id) >= 0;
}

static GstSeamCarveCuda current(GstSeamCarveCuda *cuda)
{
    GST_OBJECT_LOCK(cuda->element);
    const GstSeamCarveCuda copy = {cuda->element, cuda->takes_context, cuda->device_id,
                                   cuda->context};
    GST_OBJECT_UNLOCK(cuda->element);
    return copy;
}

void gst_seam_carve_cuda_start(GstSeamCarveCuda *cuda, gint device_id)
{
    GST_OBJECT_LOCK(cuda->element);
    cuda->takes_context = TRUE;
    cuda->device_id = device_id;
    GST_OBJECT_UNLOCK(cuda->element);

    g_autoptr(GstContext) given = gst_element_get_context(cuda->element, GST_CUDA_CONTEXT_TYPE);
    gst_seam_carve_cuda_set_context(cuda, given);
}

void gst_seam_carve_cuda_stop(GstSeamCarveCuda *cuda)
{
    GST_OBJECT_LOCK(cuda->element);
    GstObject *context = g_steal_pointer(&cuda->context);
    cuda->takes_context = FALSE;
    GST_OBJECT_UNLOCK(cuda->element);
    gst_clear_object(&context);
}

void gst_seam_carve_cuda_set_context(GstSeamCarveCuda *cuda, GstContext *context)
{
    const GstSeamCarveCuda before = current(cuda);
    GstCudaContext *offered = NULL;

    if (before.takes_context && !before.context &&
        gst_cuda_handle_set_context(cuda->element, context, -1, &offered) &&
        may_use(before.device_id, offered)) {
        GST_OBJECT_LOCK(cuda->element);
        if (cuda->takes_context && !cuda->context)
            cuda->context = (GstObject *)g_steal_pointer(&offered);
        GST_OBJECT_UNLOCK(cuda->element);
    }
    gst_clear_object(&offered);

    GST_OBJECT_LOCK(cuda->element);
    if (cuda->seeker == g_thread_self() && cuda->context && !cuda->found)
        cuda->found = gst_object_ref(cuda->context);
    GST_OBJECT_UNLOCK(cuda->element);
}

gboolean gst_seam_carve_cuda_answer(GstSeamCarveCuda *cuda, GstQuery *query)
{
    if (GST_QUERY_TYPE(query) != GST_QUERY_CONTEXT)
        return FALSE;

    GST_OBJECT_LOCK(cuda->element);
    g_autoptr(GstObject) context = cuda->context ? gst_object_ref(cuda->context) : NULL;
    GST_OBJECT_UNLOCK(cuda->element);
    return gst_cuda_handle_context_query(cuda->element, query, (GstCudaContext *)context);
}

static void set_seeker(GstSeamCarveCuda *cuda, GThread *thread)
{
    GST_OBJECT_LOCK(cuda->element);
    cuda->seeker = thread;
    GST_OBJECT_UNLOCK(cuda->element);
}

/* The library reads and writes `found` without a lock, between its calls to set_context(). Holding
 * one meanwhile could deadlock with another element that is doing the same. */
gboolean gst_seam_carve_cuda_ensure_context(GstSeamCarveCuda *cuda)
{
    const gint id = current(cuda).context ? -1 : find_gpu(cuda->device_id);

    if (id >= 0) {
        set_seeker(cuda, g_thread_self());
        gst_cuda_ensure_element_context(cuda->element, id, (GstCudaContext **)&cuda->found);
        set_seeker(cuda, NULL);
        gst_clear_object(&cuda->found);
    }
    return current(cuda).context != NULL;
}

static GstCudaMemory *cuda_memory_of(GstBuffer *buffer)
{
    GstMemory *memory = gst_buffer_n_memory(buffer) == 1 ? gst_buffer_peek_memory(buffer, 0) : NULL;
    return gst_is_cuda_memory(memory) ? GST_CUDA_MEMORY_CAST(memory) : NULL;
}

GstObject *gst_seam_carve_cuda_follow_buffer(GstSeamCarveCuda *cuda, GstBuffer *buffer)
{
    const GstCudaMemory *memory = cuda_memory_of(buffer);
    GstObject *old = cuda->context;

    if (!memory || GST_OBJECT(memory->context) == old || !may_use(cuda->device_id, memory->context))
        return NULL;
    GST_INFO_OBJECT(cuda->element, "changing to %" GST_PTR_FORMAT, memory->context);
    GST_OBJECT_LOCK(cuda->element);
    cuda->context = gst_object_ref(GST_OBJECT(memory->context));
    GST_OBJECT_UNLOCK(cuda->element);
    return old;
}

gpointer gst_seam_carve_cuda_get_handle(GstSeamCarveCuda *cuda)
{
    GstObject *context = current(cuda).context;
    return context ? gst_cuda_context_get_handle(GST_CUDA_CONTEXT(context)) : NULL;
}

const GstVideoInfo *gst_seam_carve_cuda_get_layout(GstBuffer *buffer)
{
    const GstCudaMemory *memory = cuda_memory_of(buffer);
    return memory ? &memory->info : NULL;
}

gboolean gst_seam_carve_cuda_owns_buffer(const GstSeamCarveCuda *cuda, GstBuffer *buffer)
{
    const GstCudaMemory *memory = cuda_memory_of(buffer);
    return memory && GST_OBJECT(memory->context) == cuda->context;
}

gboolean gst_seam_carve_cuda_owns_pool(const GstSeamCarveCuda *cuda, GstBufferPool *pool)
{
    return GST_IS_CUDA_BUFFER_POOL(pool) &&
           GST_OBJECT(GST_CUDA_BUFFER_POOL(pool)->context) == cuda->context;
}

GstBufferPool *gst_seam_carve_cuda_new_pool(const GstSeamCarveCuda *cuda)
{
    return gst_cuda_buffer_pool_new(GST_CUDA_CONTEXT(cuda->context));
}

/* Memory that has no stream, as all has before GStreamer 1.24, belongs to the default stream. */
static CUstream stream_of(GstCudaMemory *memory)
{
#if GST_CHECK_VERSION(1, 24, 0)
    return gst_cuda_stream_get_handle(gst_cuda_memory_get_stream(memory));
#else
    return NULL;
#endif
}

CarveStatus gst_seam_carve_cuda_await(CarveEngine *engine, GstBuffer *buffer)
{
    return carve_await_stream(engine, stream_of(cuda_memory_of(buffer)));
}

void gst_seam_carve_cuda_mark_complete(GstBuffer *buffer)
{
#if GST_CHECK_VERSION(1, 24, 0)
    GST_MEMORY_FLAG_UNSET(cuda_memory_of(buffer), GST_CUDA_MEMORY_TRANSFER_NEED_SYNC);
#endif
}

static CUDA_MEMCPY2D describe_copy(const GstVideoFrame *dst, const GstVideoFrame *src, guint plane)
{
    CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
        .srcDevice = (guintptr)GST_VIDEO_FRAME_PLANE_DATA(src, plane),
        .srcPitch = GST_VIDEO_FRAME_PLANE_STRIDE(src, plane),
        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
        .dstDevice = (guintptr)GST_VIDEO_FRAME_PLANE_DATA(dst, plane),
        .dstPitch = GST_VIDEO_FRAME_PLANE_STRIDE(dst, plane),
    };

    for (guint c = 0; c < GST_VIDEO_FRAME_N_COMPONENTS(dst); c++) {
        if (GST_VIDEO_FRAME_COMP_PLANE(dst, c) != plane)
            continue;
        copy.WidthInBytes = MAX(copy.WidthInBytes, (gsize)GST_VIDEO_FRAME_COMP_WIDTH(dst, c) *
                                                       GST_VIDEO_FRAME_COMP_PSTRIDE(dst, c));
        copy.Height = GST_VIDEO_FRAME_COMP_HEIGHT(dst, c);
    }
    return copy;
}

/* The copy goes on the source's stream, behind the work that writes it. */
gboolean gst_seam_carve_cuda_copy(const GstVideoFrame *dst, const GstVideoFrame *src)
{
    GstCudaMemory *memory = cuda_memory_of(src->buffer);
    gboolean is_queued = TRUE;

    if (!gst_cuda_context_push(memory->context))
        return FALSE;
    for (guint plane = 0; plane < GST_VIDEO_FRAME_N_PLANES(dst) && is_queued; plane++) {
        const CUDA_MEMCPY2D copy = describe_copy(dst, src, plane);
        is_queued = gst_cuda_result(CuMemcpy2DAsync(&copy, stream_of(memory)));
    }

    const gboolean is_done = gst_cuda_result(CuStreamSynchronize(stream_of(memory)));
    gst_cuda_context_pop(NULL);
    return is_queued && is_done;
}

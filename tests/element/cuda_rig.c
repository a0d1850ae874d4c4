/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/element/cuda_rig.h"

#include <gst/cuda/gstcudaloader.h>
#include <string.h>

#include "tests/support/scene.h"

GstCudaContext *rig_new_context(void)
{
    int id;

    CHECK_EQUAL(carve_list_devices(CARVE_BACKEND_CUDA, &id, 1), 1);
    CHECK(gst_cuda_load_library());
    gst_cuda_memory_init_once();

    GstCudaContext *context = gst_cuda_context_new(id);
    CHECK(context);
    return context;
}

static void configure_pool(GstBufferPool *pool, GstCaps *caps, guint min, guint max,
                           bool has_stream)
{
    GstStructure *config = gst_buffer_pool_get_config(pool);
    GstVideoInfo info;

    CHECK(gst_video_info_from_caps(&info, caps));
    gst_buffer_pool_config_set_params(config, caps, info.size, min, max);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
#if GST_CHECK_VERSION(1, 24, 0)
    if (has_stream) {
        GstCudaStream *stream = gst_cuda_stream_new(GST_CUDA_BUFFER_POOL(pool)->context);

        gst_buffer_pool_config_set_cuda_stream(config, stream);
        gst_cuda_stream_unref(stream);
    }
#endif
    CHECK(gst_buffer_pool_set_config(pool, config));
}

GstBufferPool *rig_new_pool(GstCudaContext *context, GstCaps *caps, guint max_buffers)
{
    GstBufferPool *pool = gst_cuda_buffer_pool_new(context);

    configure_pool(pool, caps, 0, max_buffers, true);
    CHECK(gst_buffer_pool_set_active(pool, TRUE));
    return pool;
}

static void drop_pool(GstBufferPool **pool)
{
    if (*pool)
        gst_buffer_pool_set_active(*pool, FALSE);
    gst_clear_object(pool);
}

static gboolean is_cuda(GstCaps *caps)
{
    return gst_caps_features_contains(gst_caps_get_features(caps, 0),
                                      GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY);
}

static GstPadProbeReturn propose_pool(GstPad *pad, GstPadProbeInfo *info, gpointer rig)
{
    GstQuery *query = GST_PAD_PROBE_INFO_QUERY(info);
    GstCaps *caps = NULL;

    if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION)
        gst_query_parse_allocation(query, &caps, NULL);
    if (!caps || !is_cuda(caps))
        return GST_PAD_PROBE_OK;

    g_autoptr(GstBufferPool) pool = gst_cuda_buffer_pool_new(((Rig *)rig)->context);
    configure_pool(pool, caps, 0, 0, true);
    gst_query_add_allocation_pool(query, pool, 0, 0, 0);
    return GST_PAD_PROBE_HANDLED;
}

Rig *rig_new(const char *properties, const char *in, const char *out, bool is_announced)
{
    g_autofree gchar *on_gpu = g_strconcat("backend=auto ", properties, NULL);
    Rig *rig = g_new0(Rig, 1);

    rig->context = rig_new_context();
    rig->in = in;
    rig->sources = g_ptr_array_new_with_free_func((GDestroyNotify)gst_buffer_unref);
    rig->results = g_ptr_array_new_with_free_func((GDestroyNotify)gst_buffer_unref);
    rig->cpu = harness_new(properties, NULL, RIG_SYSTEM);
    rig->gpu = harness_new(on_gpu, NULL, out);
    gst_pad_add_probe(rig->gpu.gst->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, propose_pool, rig,
                      NULL);
    if (is_announced) {
        g_autoptr(GstContext) context = gst_context_new_cuda_context(rig->context);
        gst_element_set_context(rig->gpu.element, context);
    }
    return rig;
}

void rig_free(Rig *rig)
{
    harness_free(rig->gpu);
    harness_free(rig->cpu);
    g_ptr_array_unref(rig->sources);
    g_ptr_array_unref(rig->results);
    drop_pool(&rig->pool);
    drop_pool(&rig->for_sources);
    drop_pool(&rig->for_results);
    gst_object_unref(rig->context);
    g_free(rig);
}

void rig_set_caps(Rig *rig, const char *format, CarveSize size)
{
    g_autofree gchar *fields = g_strdup_printf(",format=%s,width=%d,height=%d,framerate=25/1",
                                               format, size.width, size.height);
    g_autofree gchar *on_gpu = g_strconcat(rig->in, fields, NULL),
                     *on_cpu = g_strconcat(RIG_SYSTEM, fields, NULL);

    harness_set_input_caps(rig->cpu, on_cpu);
    harness_set_input_caps(rig->gpu, on_gpu);
    drop_pool(&rig->pool);
}

void rig_use_pool(Rig *rig, GstCudaContext *context, guint max_buffers)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->gpu.gst->srcpad);

    drop_pool(&rig->pool);
    rig->pool = rig_new_pool(context, caps, max_buffers);
}

void rig_set_property(const Rig *rig, const char *name, const char *value)
{
    gst_util_set_object_arg(G_OBJECT(rig->gpu.element), name, value);
    gst_util_set_object_arg(G_OBJECT(rig->cpu.element), name, value);
}

static GstVideoInfo info_of(GstBuffer *frame)
{
    const GstVideoMeta *meta = gst_buffer_get_video_meta(frame);
    GstVideoInfo info;

    CHECK(meta && gst_video_info_set_format(&info, meta->format, meta->width, meta->height));
    return info;
}

static GstBuffer *new_frame(GstVideoFormat format, CarveSize size)
{
    GstVideoInfo info;

    CHECK(gst_video_info_set_format(&info, format, size.width, size.height));
    GstBuffer *buffer = gst_buffer_new_wrapped(g_malloc0(info.size), info.size);
    gst_buffer_add_video_meta(buffer, 0, format, size.width, size.height);
    return buffer;
}

static void convert(GstBuffer *dst, GstBuffer *src)
{
    GstVideoInfo from_info = info_of(src), to_info = info_of(dst);
    GstVideoFrame from, to;

    CHECK(gst_video_frame_map(&from, &from_info, src, GST_MAP_READ));
    CHECK(gst_video_frame_map(&to, &to_info, dst, GST_MAP_WRITE));
    if (from_info.finfo == to_info.finfo) {
        /* YUY2 is copied in whole pairs of pixels only if its width is even. */
        if (to_info.finfo->n_planes == 1)
            from.info.width = to.info.width =
                GST_ROUND_UP_N(to_info.width, 1 << to_info.finfo->w_sub[1]);
        CHECK(gst_video_frame_copy(&to, &from));
    } else {
        GstVideoConverter *converter = gst_video_converter_new(&from_info, &to_info, NULL);

        gst_video_converter_frame(converter, &from, &to);
        gst_video_converter_free(converter);
    }
    gst_video_frame_unmap(&from);
    gst_video_frame_unmap(&to);
}

GstBuffer *rig_paint(Rig *rig, CarveSize size)
{
    const GstVideoInfo in = harness_input_info(rig->cpu);
    const Scene scene = {
        .pan = 25,
        .discs = {{size.width / 4.0, size.height / 2.0, size.height / 5.0, .speed = size.width}}};
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, size, 0);
    g_autoptr(GstBuffer) rgba = new_frame(GST_VIDEO_FORMAT_RGBA, size);
    GstBuffer *frame = new_frame(GST_VIDEO_INFO_FORMAT(&in), size);

    picture_paint(picture, PATTERN_NOISE, &test_random); /* for its alpha */
    scene_paint(picture, rig->n_frames / 25.0, &scene);
    gst_buffer_fill(rgba, 0, picture.plane.data, gst_buffer_get_size(rgba));
    picture_free(picture);
    convert(frame, rgba);
    GST_BUFFER_PTS(frame) = rig->n_frames++ * HARNESS_FRAME;
    GST_BUFFER_DURATION(frame) = HARNESS_FRAME;
    return frame;
}

static GstCudaMemory *memory_of(GstBuffer *buffer)
{
    GstMemory *memory = gst_buffer_peek_memory(buffer, 0);

    CHECK(gst_is_cuda_memory(memory));
    return GST_CUDA_MEMORY_CAST(memory);
}

static CUstream stream_of(GstBuffer *buffer)
{
#if GST_CHECK_VERSION(1, 24, 0)
    return gst_cuda_stream_get_handle(gst_cuda_memory_get_stream(memory_of(buffer)));
#else
    return NULL;
#endif
}

/* Freeing memory waits for all streams, and no other call of every version of the library does. */
static void finish_all_work(GstCudaContext *context)
{
    CUdeviceptr byte;

    CHECK(gst_cuda_context_push(context));
    CHECK_EQUAL(CuMemAlloc(&byte, 1), CUDA_SUCCESS);
    CHECK_EQUAL(CuMemFree(byte), CUDA_SUCCESS);
    CHECK(gst_cuda_context_pop(NULL));
}

/* Returns CUDA memory for a frame like `model`, which has no stream. It keeps the pool if it can,
 * since a new one frees a trial frame, and that would wait for the work which the element must. */
static GstBuffer *new_like(GstBufferPool **pool, GstCudaContext *context, GstBuffer *model)
{
    const GstVideoInfo info = info_of(model);
    g_autoptr(GstCaps) caps = gst_video_info_to_caps(&info);
    GstStructure *config = *pool ? gst_buffer_pool_get_config(*pool) : NULL;
    GstCaps *old = NULL;
    GstBuffer *buffer;

    if (config)
        gst_buffer_pool_config_get_params(config, &old, NULL, NULL, NULL);
    if (!old || !gst_caps_is_equal(old, caps) || GST_CUDA_BUFFER_POOL(*pool)->context != context) {
        drop_pool(pool);
        *pool = gst_cuda_buffer_pool_new(context);
        configure_pool(*pool, caps, 0, 0, false);
        CHECK(gst_buffer_pool_set_active(*pool, TRUE));
    }
    gst_clear_structure(&config);
    CHECK_EQUAL(gst_buffer_pool_acquire_buffer(*pool, &buffer, NULL), GST_FLOW_OK);
    return buffer;
}

/* Queues a copy between two frames of one layout, on the stream of either. */
static void queue_copy(GstBuffer *dst, GstBuffer *src, GstBuffer *owner)
{
    const gsize pitch = memory_of(src)->info.stride[0];
    GstMapInfo from, to;

    CHECK(gst_buffer_map(src, &from, GST_MAP_READ | GST_MAP_CUDA));
    CHECK(gst_buffer_map(dst, &to, GST_MAP_WRITE | GST_MAP_CUDA));
    CHECK_EQUAL(from.size, to.size);

    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_DEVICE,
        .srcDevice = (guintptr)from.data,
        .srcPitch = pitch,
        .dstMemoryType = CU_MEMORYTYPE_DEVICE,
        .dstDevice = (guintptr)to.data,
        .dstPitch = pitch,
        .WidthInBytes = pitch,
        .Height = from.size / pitch,
    };
    CHECK(gst_cuda_context_push(memory_of(owner)->context));
    CHECK_EQUAL(CuMemcpy2DAsync(&copy, stream_of(owner)), CUDA_SUCCESS);
    CHECK(gst_cuda_context_pop(NULL));
    gst_buffer_unmap(src, &from);
    gst_buffer_unmap(dst, &to);
    gst_buffer_copy_into(dst, src, GST_BUFFER_COPY_METADATA, 0, -1);
}

/* The decoder takes the pool that it is offered, if that is of its own context and size. */
static GstBufferPool *choose_pool(const Rig *rig, GstBuffer *frame)
{
    const GstVideoInfo stored = info_of(frame);
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->gpu.gst->srcpad),
                       stored_caps = gst_video_info_to_caps(&stored);
    g_autoptr(GstQuery) query = gst_query_new_allocation(caps, TRUE);
    GstBufferPool *pool;
    guint min, max;

    CHECK(gst_pad_peer_query(rig->gpu.gst->srcpad, query));
    CHECK(gst_query_get_n_allocation_pools(query) > 0);
    gst_query_parse_nth_allocation_pool(query, 0, &pool, NULL, &min, &max);
    CHECK(GST_IS_CUDA_BUFFER_POOL(pool));
    if (GST_CUDA_BUFFER_POOL(pool)->context != rig->context) {
        gst_object_unref(pool);
        return rig_new_pool(rig->context, stored_caps, 0);
    }
    configure_pool(pool, stored_caps, min, max, true);
    CHECK(gst_buffer_pool_set_active(pool, TRUE));
    return pool;
}

GstBuffer *rig_decode(Rig *rig, GstBuffer *frame)
{
    GstBuffer *decoded;

    CHECK_EQUAL(gst_harness_push(rig->cpu.gst, gst_buffer_ref(frame)), GST_FLOW_OK);
    if (!strcmp(rig->in, RIG_SYSTEM))
        return frame;
    if (!rig->pool)
        rig->pool = choose_pool(rig, frame);

    GstBuffer *source =
        new_like(&rig->for_sources, GST_CUDA_BUFFER_POOL(rig->pool)->context, frame);
    convert(source, frame);
    gst_buffer_copy_into(source, frame, GST_BUFFER_COPY_METADATA, 0, -1);
    g_ptr_array_add(rig->sources, source);
    gst_buffer_unref(frame);

    /* A pool that has run dry would block for ever. */
    GstBufferPoolAcquireParams params = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
    CHECK_EQUAL(gst_buffer_pool_acquire_buffer(rig->pool, &decoded, &params), GST_FLOW_OK);
    queue_copy(decoded, source, decoded);
    return decoded;
}

void rig_encode(Rig *rig)
{
    for (GstBuffer *output; (output = gst_harness_try_pull(rig->gpu.gst));) {
        g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->gpu.gst->sinkpad);
        GstBuffer *kept;

        CHECK_EQUAL(gst_is_cuda_memory(gst_buffer_peek_memory(output, 0)), is_cuda(caps));
        if (is_cuda(caps)) {
            kept = new_like(&rig->for_results, memory_of(output)->context, output);
            queue_copy(kept, output, output);
        } else {
            kept = gst_buffer_copy_deep(output);
        }
        g_ptr_array_add(rig->results, kept);
        gst_buffer_unref(output);
    }
}

void rig_run(Rig *rig, int n_frames)
{
    const GstVideoInfo in = harness_input_info(rig->cpu);

    for (int i = 0; i < n_frames; i++) {
        GstBuffer *input = rig_decode(rig, rig_paint(rig, (CarveSize){in.width, in.height}));

        CHECK_EQUAL(gst_harness_push(rig->gpu.gst, input), GST_FLOW_OK);
        rig_encode(rig);
    }
}

/* Unpacks a row to four components of at most 16 bits, which leaves its padding behind. */
static GBytes *unpack_row(const GstVideoFrame *frame, int y)
{
    const GstVideoFormatInfo *format = frame->info.finfo;
    const gsize size = frame->info.width * sizeof(guint16[4]);
    gpointer row = g_malloc0(size);

    format->unpack_func(format, 0, row, (gpointer *)frame->data, frame->info.stride, 0, y,
                        frame->info.width);
    return g_bytes_new_take(row, size);
}

void rig_check_same_picture(GstBuffer *got, GstBuffer *expected)
{
    GstVideoInfo info = info_of(expected), got_info = info_of(got);
    GstVideoFrame a, b;

    CHECK(gst_video_info_is_equal(&got_info, &info));
    CHECK(gst_video_frame_map(&a, &info, got, GST_MAP_READ));
    CHECK(gst_video_frame_map(&b, &info, expected, GST_MAP_READ));
    for (int y = 0; y < info.height; y++) {
        g_autoptr(GBytes) row = unpack_row(&a, y), expected_row = unpack_row(&b, y);
        CHECK(g_bytes_equal(row, expected_row));
    }
    gst_video_frame_unmap(&a);
    gst_video_frame_unmap(&b);
}

static guint count_metas(GstBuffer *buffer)
{
    guint n = 0;

    for (gpointer state = NULL; gst_buffer_iterate_meta(buffer, &state);)
        n++;
    return n;
}

void rig_check(Rig *rig)
{
    gst_harness_push_event(rig->cpu.gst, gst_event_new_eos());
    gst_harness_push_event(rig->gpu.gst, gst_event_new_eos());
    rig_encode(rig);
    CHECK_EQUAL(harness_messages(rig->gpu, GST_MESSAGE_ERROR, "no error"), 0);
    CHECK_EQUAL(rig->results->len, rig->n_frames);
    for (guint i = 0; i < rig->results->len; i++) {
        g_autoptr(GstBuffer) expected = gst_harness_try_pull(rig->cpu.gst);
        GstBuffer *got = rig->results->pdata[i];

        if (gst_is_cuda_memory(gst_buffer_peek_memory(got, 0)))
            finish_all_work(memory_of(got)->context);
        CHECK_EQUAL(GST_BUFFER_PTS(got), GST_BUFFER_PTS(expected));
        CHECK_EQUAL(count_metas(got), count_metas(expected));
        rig_check_same_picture(got, expected);
    }
}

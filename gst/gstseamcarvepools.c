/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvepools.h"

#include "gstseamcarveerror.h"
#include "gstseamcarveframe.h"

void gst_seam_carve_pools_clear(GstSeamCarvePools *pools)
{
    if (pools->copies)
        gst_buffer_pool_set_active(pools->copies, FALSE);
    gst_clear_object(&pools->copies);
    gst_clear_caps(&pools->copies_caps);
}

/* Returns the size of the pool's buffers, or 0 if it refuses. In CUDA memory that depends on the
 * driver's pitch, which the pool finds by allocating one. */
static guint configure(GstBufferPool *pool, GstCaps *caps, guint min, guint max)
{
    GstStructure *config = gst_buffer_pool_get_config(pool);
    GstVideoInfo info;
    guint size = gst_video_info_from_caps(&info, caps) ? info.size : 0;

    gst_buffer_pool_config_set_params(config, caps, size, min, max);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    if (!gst_buffer_pool_set_config(pool, config))
        return 0;
    config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_get_params(config, NULL, &size, NULL, NULL);
    gst_structure_free(config);
    return size;
}

gboolean gst_seam_carve_pools_propose_cuda(GstSeamCarvePools *pools, GstQuery *query)
{
    g_autoptr(GstBufferPool) pool = gst_seam_carve_cuda_new_pool(pools->cuda);
    GstCaps *caps;

    gst_query_parse_allocation(query, &caps, NULL);
    const guint size = configure(pool, caps, 0, 0);
    if (!size)
        return FALSE;
    gst_query_add_allocation_pool(query, pool, size, 0, 0);
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
    return TRUE;
}

gboolean gst_seam_carve_pools_decide_cuda(GstSeamCarvePools *pools, GstQuery *query)
{
    g_autoptr(GstBufferPool) pool = NULL;
    guint size = 0, min = 0, max = 0;
    GstCaps *caps;

    gst_query_parse_allocation(query, &caps, NULL);
    if (gst_query_get_n_allocation_pools(query))
        gst_query_parse_nth_allocation_pool(query, 0, &pool, NULL, &min, &max);
    else
        gst_query_add_allocation_pool(query, NULL, 0, 0, 0);

    if (gst_seam_carve_cuda_owns_pool(pools->cuda, pool))
        size = configure(pool, caps, min, max);
    if (!size) {
        gst_clear_object(&pool);
        pool = gst_seam_carve_cuda_new_pool(pools->cuda);
        size = configure(pool, caps, min, max);
    }
    if (!size) {
        GST_SEAM_CARVE_REFUSE(GST_SEAM_CARVE(pools->filter), RESOURCE, FAILED,
                              ("Cannot allocate an output frame in CUDA memory."), (NULL));
        return FALSE;
    }
    gst_query_set_nth_allocation_pool(query, 0, pool, size, min, max);
    return TRUE;
}

void gst_seam_carve_pools_ask_for_more(const GstSeamCarvePools *pools, GstQuery *query,
                                       guint n_held)
{
    const guint more = n_held + 1;

    /* A decoder would make as many more surfaces, which are copied all the same. */
    if (pools->in == CARVE_MEMORY_CUDA)
        return;
    for (guint i = 0; n_held && i < gst_query_get_n_allocation_pools(query); i++) {
        g_autoptr(GstBufferPool) pool = NULL;
        guint size, min, max;

        gst_query_parse_nth_allocation_pool(query, i, &pool, &size, &min, &max);
        gst_query_set_nth_allocation_pool(query, i, pool, size, min + more, max ? max + more : 0);
    }
}

/* Returns whether the buffer, or one that it wraps, belongs to a pool with a fixed number of
 * buffers. */
static gboolean is_from_fixed_pool(GstBuffer *buffer)
{
    for (const GstParentBufferMeta *parent; buffer; buffer = parent ? parent->buffer : NULL) {
        g_autoptr(GstStructure) config =
            buffer->pool ? gst_buffer_pool_get_config(buffer->pool) : NULL;
        guint max_buffers = 0;

        if (config && gst_buffer_pool_config_get_params(config, NULL, NULL, NULL, &max_buffers) &&
            max_buffers)
            return TRUE;
        parent = gst_buffer_get_parent_buffer_meta(buffer);
    }
    return FALSE;
}

/* A copy must not keep the original's parents alive. */
static void disown_parents(GstBuffer *copy)
{
    for (GstMeta *parent; (parent = gst_buffer_get_meta(copy, GST_PARENT_BUFFER_META_API_TYPE));)
        if (!gst_buffer_remove_meta(copy, parent))
            break;
}

/* Takes ownership of a buffer in system memory. If copying fails, it returns the buffer itself. */
static GstBuffer *copy_deeply(GstBuffer *buffer)
{
    GstBuffer *copy = gst_buffer_copy_deep(buffer);

    if (!copy)
        return buffer;
    disown_parents(copy);
    gst_buffer_unref(buffer);
    return copy;
}

/* Returns a buffer from the pool of copies, or NULL. */
static GstBuffer *acquire(GstSeamCarvePools *pools, const GstVideoInfo *info, CarveMemory memory)
{
    const gboolean is_cuda = memory == CARVE_MEMORY_CUDA;
    g_autoptr(GstCaps) caps = gst_video_info_to_caps(info);
    GstBuffer *buffer = NULL;

    if (is_cuda)
        gst_caps_set_features(caps, 0, gst_caps_features_new(GST_SEAM_CARVE_CUDA_FEATURE, NULL));
    if (!pools->copies || !gst_caps_is_strictly_equal(caps, pools->copies_caps)) {
        gst_seam_carve_pools_clear(pools);
        pools->copies =
            is_cuda ? gst_seam_carve_cuda_new_pool(pools->cuda) : gst_video_buffer_pool_new();
        pools->copies_caps = gst_caps_ref(caps);
        if (!configure(pools->copies, caps, 0, 0) ||
            !gst_buffer_pool_set_active(pools->copies, TRUE)) {
            gst_seam_carve_pools_clear(pools);
            return NULL;
        }
    }
    gst_buffer_pool_acquire_buffer(pools->copies, &buffer, NULL);
    return buffer;
}

/* Frames go through the host unless both are in CUDA memory: mapping then downloads or uploads. */
static gboolean copy_pixels(GstElement *element, const GstVideoInfo *info, GstBuffer *dst,
                            GstBuffer *src)
{
    const CarveMemory memory =
        gst_seam_carve_cuda_get_layout(dst) && gst_seam_carve_cuda_get_layout(src)
            ? CARVE_MEMORY_CUDA
            : CARVE_MEMORY_HOST;
    GstVideoFrame from, to;
    gboolean is_copied = FALSE;

    if (!gst_seam_carve_frame_map(element, &from, info, src, GST_MAP_READ, memory))
        return FALSE;
    if (gst_seam_carve_frame_map(element, &to, info, dst, GST_MAP_WRITE, memory)) {
        /* gst_video_frame_copy() would leave out half of YUY2's last pair if the width is odd. */
        if (info->finfo->n_planes == 1)
            to.info.width = GST_ROUND_UP_N(to.info.width, 1 << info->finfo->w_sub[1]);
        from.info.width = to.info.width;
        from.info.height = to.info.height;
        is_copied = memory == CARVE_MEMORY_CUDA ? gst_seam_carve_cuda_copy(&to, &from)
                                                : gst_video_frame_copy(&to, &from);
        if (!is_copied)
            GST_ELEMENT_ERROR(element, RESOURCE, FAILED, ("CUDA failed to copy a frame."), (NULL));
        gst_video_frame_unmap(&to);
    }
    gst_video_frame_unmap(&from);
    return is_copied;
}

/* Takes ownership of a buffer, and returns a copy in a kind of memory, or NULL after an error. A
 * crop meta goes along, with the whole frame that it points into. */
static GstBuffer *copy_to(GstSeamCarvePools *pools, GstBuffer *buffer, CarveMemory memory)
{
    g_autoptr(GstBuffer) original = buffer;
    const GstVideoMeta *meta = gst_buffer_get_video_meta(original);
    GstElement *element = GST_ELEMENT(pools->filter);
    GstVideoInfo info = pools->filter->in_info;

    if (meta && gst_buffer_get_video_crop_meta(original))
        gst_video_info_set_format(&info, GST_VIDEO_INFO_FORMAT(&info), meta->width, meta->height);

    g_autoptr(GstBuffer) copy = acquire(pools, &info, memory);
    if (!copy) {
        GST_ELEMENT_ERROR(element, RESOURCE, FAILED,
                          ("Cannot allocate a frame of %dx%d in %s memory.", info.width,
                           info.height, memory == CARVE_MEMORY_CUDA ? "CUDA" : "system"),
                          (NULL));
        return NULL;
    }
    if (!copy_pixels(element, &info, copy, original))
        return NULL;
    gst_buffer_copy_into(copy, original, GST_BUFFER_COPY_METADATA, 0, -1);
    disown_parents(copy);
    return g_steal_pointer(&copy);
}

/* Upstream may have a fixed pool, whatever the allocation query has asked for. And NVIDIA's
 * decoders lend their few surfaces in buffers that have no pool. */
GstBuffer *gst_seam_carve_pools_keep(GstSeamCarvePools *pools, GstBuffer *input, gboolean is_held)
{
    if (pools->in == CARVE_MEMORY_HOST)
        return is_held && is_from_fixed_pool(input) ? copy_deeply(input) : input;
    if (!gst_seam_carve_cuda_owns_buffer(pools->cuda, input) ||
        (is_held && (!input->pool || is_from_fixed_pool(input))))
        return copy_to(pools, input, CARVE_MEMORY_CUDA);
    return input;
}

GstBuffer *gst_seam_carve_pools_pass(GstSeamCarvePools *pools, GstBuffer *input)
{
    return pools->in == pools->out ? input : copy_to(pools, input, pools->out);
}

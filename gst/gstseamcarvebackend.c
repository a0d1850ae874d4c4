/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvebackend.h"

#include "gstseamcarveconfig.h"
#include "gstseamcarveerror.h"

static gboolean is_new_to_the_process(const gchar *cause)
{
    static GMutex lock;
    static GHashTable *causes;

    g_mutex_lock(&lock);
    if (!causes)
        causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const gboolean is_new = g_hash_table_add(causes, g_strdup(cause));
    g_mutex_unlock(&lock);
    return is_new;
}

void gst_seam_carve_report_backend(GstSeamCarve *self)
{
    const CarveEngine *engine = self->queue.engine;
    const gchar *cause;
    const CarveStatus status = carve_fallback_cause(engine, &cause);

    /* A lack of memory is one cause, though its text names the frame's size. */
    if (status != CARVE_OK && is_new_to_the_process(status == CARVE_ERROR_MEMORY ? "" : cause))
        GST_ELEMENT_WARNING(self, RESOURCE, FAILED, ("%s The CPU is used instead.", cause), (NULL));
    GST_INFO_OBJECT(self, "running on %s", carve_describe(engine));
    gst_seam_carve_set_active_backend(G_OBJECT(self), carve_active_backend(engine));
}

gboolean gst_seam_carve_follow_context(GstSeamCarve *self, GstBuffer *buffer)
{
    GstVideoFilter *filter = GST_VIDEO_FILTER(self);

    if (!filter->negotiated || self->pools.in != CARVE_MEMORY_CUDA || self->queue.has_output ||
        !gst_seam_carve_queue_is_empty(&self->queue) ||
        gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(self)))
        return TRUE;

    g_autoptr(GstObject) old = gst_seam_carve_cuda_follow_buffer(&self->cuda, buffer);
    if (!old)
        return TRUE;
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
    return gst_seam_carve_configure(self, &filter->in_info, &filter->out_info);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the place of gstseamcarvecuda.c in a build without GStreamer's CUDA library. No format is
 * offered in CUDA memory, so what works on such frames is never reached. */

#include "gstseamcarvecuda.h"

gboolean gst_seam_carve_cuda_has_format(GstVideoFormat format)
{
    return FALSE;
}

gboolean gst_seam_carve_cuda_load(void)
{
    return FALSE;
}

void gst_seam_carve_cuda_start(GstSeamCarveCuda *cuda, gint device_id)
{
}

void gst_seam_carve_cuda_stop(GstSeamCarveCuda *cuda)
{
}

void gst_seam_carve_cuda_set_context(GstSeamCarveCuda *cuda, GstContext *context)
{
}

gboolean gst_seam_carve_cuda_answer(GstSeamCarveCuda *cuda, GstQuery *query)
{
    return FALSE;
}

gpointer gst_seam_carve_cuda_get_handle(GstSeamCarveCuda *cuda)
{
    return NULL;
}

const GstVideoInfo *gst_seam_carve_cuda_get_layout(GstBuffer *buffer)
{
    return NULL;
}

gboolean gst_seam_carve_cuda_ensure_context(GstSeamCarveCuda *cuda)
{
    g_return_val_if_reached(FALSE);
}

GstObject *gst_seam_carve_cuda_follow_buffer(GstSeamCarveCuda *cuda, GstBuffer *buffer)
{
    g_return_val_if_reached(NULL);
}

gboolean gst_seam_carve_cuda_owns_buffer(const GstSeamCarveCuda *cuda, GstBuffer *buffer)
{
    g_return_val_if_reached(FALSE);
}

gboolean gst_seam_carve_cuda_owns_pool(const GstSeamCarveCuda *cuda, GstBufferPool *pool)
{
    g_return_val_if_reached(FALSE);
}

GstBufferPool *gst_seam_carve_cuda_new_pool(const GstSeamCarveCuda *cuda)
{
    g_return_val_if_reached(NULL);
}

CarveStatus gst_seam_carve_cuda_await(CarveEngine *engine, GstBuffer *buffer)
{
    g_return_val_if_reached(CARVE_ERROR_USAGE);
}

void gst_seam_carve_cuda_mark_complete(GstBuffer *buffer)
{
    g_return_if_reached();
}

gboolean gst_seam_carve_cuda_copy(const GstVideoFrame *dst, const GstVideoFrame *src)
{
    g_return_val_if_reached(FALSE);
}

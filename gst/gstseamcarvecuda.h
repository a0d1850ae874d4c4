/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* All that the element needs of GStreamer's CUDA library: the pipeline's context, its pools and its
 * streams. A build without that library has gstseamcarvenocuda.c instead, which takes no format. */

#ifndef GST_SEAM_CARVE_CUDA_H
#define GST_SEAM_CARVE_CUDA_H

#include <gst/video/video.h>

#include "carve/carve.h"

/* The library's caps feature and map flag, for the files that do without its headers. */
#define GST_SEAM_CARVE_CUDA_FEATURE "memory:CUDAMemory"
#define GST_SEAM_CARVE_MAP_CUDA (GST_MAP_FLAG_LAST << 1)

/* The element's object lock guards this. Once there is a context, only the streaming thread
 * replaces it, so that thread may then read it without the lock. */
typedef struct GstSeamCarveCuda {
    GstElement *element;
    gboolean takes_context; /* from gst_seam_carve_cuda_start() until it is stopped */
    gint device_id;         /* the property's value */
    GstObject *context;     /* a GstCudaContext, or NULL */
    GThread *seeker;        /* the thread that is asking the pipeline for one, or NULL */
    GstObject *found;       /* only that thread touches this */
} GstSeamCarveCuda;

/* Whether CUDA memory can hold a format. */
gboolean gst_seam_carve_cuda_has_format(GstVideoFormat format);

/* Returns whether the library finds what it needs in the driver. */
gboolean gst_seam_carve_cuda_load(void);

/* Between these two, the element takes the first context that it is offered on a GPU that it may
 * use. That may be one which it was given earlier. */
void gst_seam_carve_cuda_start(GstSeamCarveCuda *cuda, gint device_id);
void gst_seam_carve_cuda_stop(GstSeamCarveCuda *cuda);

/* These do the work of GstElement's set_context(), and of answering a query of any type. */
void gst_seam_carve_cuda_set_context(GstSeamCarveCuda *cuda, GstContext *context);
gboolean gst_seam_carve_cuda_answer(GstSeamCarveCuda *cuda, GstQuery *query);

/* Asks the pipeline for a context if there is none, and else makes one. */
gboolean gst_seam_carve_cuda_ensure_context(GstSeamCarveCuda *cuda);

/* Changes to a buffer's context, if that is another and may be used. It then returns the old one,
 * which the caller must keep until the engine has left it. Otherwise it returns NULL. */
GstObject *gst_seam_carve_cuda_follow_buffer(GstSeamCarveCuda *cuda, GstBuffer *buffer);

/* Returns the CUcontext, or NULL. */
gpointer gst_seam_carve_cuda_get_handle(GstSeamCarveCuda *cuda);

/* Returns how the planes lie in a buffer that is one block of CUDA memory, and else NULL. */
const GstVideoInfo *gst_seam_carve_cuda_get_layout(GstBuffer *buffer);

/* Whether a buffer or a pool, which may be NULL, has CUDA memory of the element's context. */
gboolean gst_seam_carve_cuda_owns_buffer(const GstSeamCarveCuda *cuda, GstBuffer *buffer);
gboolean gst_seam_carve_cuda_owns_pool(const GstSeamCarveCuda *cuda, GstBufferPool *pool);

GstBufferPool *gst_seam_carve_cuda_new_pool(const GstSeamCarveCuda *cuda);

/* Makes the engine wait for the stream of a buffer in CUDA memory. Others may still be writing an
 * input there, or reading what an output held before. */
CarveStatus gst_seam_carve_cuda_await(CarveEngine *engine, GstBuffer *buffer);

/* Tells downstream that it need not wait for a buffer's stream. */
void gst_seam_carve_cuda_mark_complete(GstBuffer *buffer);

/* Copies between frames that are mapped as CUDA memory, in any two contexts, and waits for that. */
gboolean gst_seam_carve_cuda_copy(const GstVideoFrame *dst, const GstVideoFrame *src);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where buffers come from: the pools that the element proposes and decides on, and the copies that
 * it makes of inputs which it cannot hold or pass on as they are. The sink pad's stream lock guards
 * all of it. */

#ifndef GST_SEAM_CARVE_POOLS_H
#define GST_SEAM_CARVE_POOLS_H

#include <gst/video/gstvideofilter.h>

#include "gstseamcarvecuda.h"

typedef struct GstSeamCarvePools {
    GstVideoFilter *filter;
    GstSeamCarveCuda *cuda;
    CarveMemory in, out;   /* as the caps say; opaque frames count as the host's */
    GstBufferPool *copies; /* or NULL */
    GstCaps *copies_caps;
} GstSeamCarvePools;

/* Frees the buffers that are kept for copies. */
void gst_seam_carve_pools_clear(GstSeamCarvePools *pools);

/* These answer upstream's allocation query, and choose from downstream's answer, for CUDA memory.
 */
gboolean gst_seam_carve_pools_propose_cuda(GstSeamCarvePools *pools, GstQuery *query);
gboolean gst_seam_carve_pools_decide_cuda(GstSeamCarvePools *pools, GstQuery *query);

/* Asks upstream for as many more buffers as the element holds, if they are in system memory. */
void gst_seam_carve_pools_ask_for_more(const GstSeamCarvePools *pools, GstQuery *query,
                                       guint n_held);

/* Takes ownership of an input, and returns one that the engine can read and, if `is_held`, that
 * upstream can do without. If it fails, it posts an error and returns NULL. */
GstBuffer *gst_seam_carve_pools_keep(GstSeamCarvePools *pools, GstBuffer *input, gboolean is_held);

/* The same for an input that passes through, which it returns in the output's kind of memory. */
GstBuffer *gst_seam_carve_pools_pass(GstSeamCarvePools *pools, GstBuffer *input);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Maps buffers as frames, after checking that they hold what the caps say. */

#ifndef GST_SEAM_CARVE_FRAME_H
#define GST_SEAM_CARVE_FRAME_H

#include "gstseamcarvecuda.h"

/* Maps a buffer, without taking a reference to it. With CARVE_MEMORY_CUDA it must be such memory,
 * and the planes are device addresses. Posts an error if it fails. */
gboolean gst_seam_carve_frame_map(GstElement *element, GstVideoFrame *frame,
                                  const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags flags,
                                  CarveMemory memory);

/* Returns a mapped frame as the engine takes it. */
CarveFrame gst_seam_carve_frame_describe(const GstVideoFrame *frame, CarveMemory memory);

#endif

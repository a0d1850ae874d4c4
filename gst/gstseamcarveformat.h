/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GStreamer's video formats, in the engine's terms. */

#ifndef GST_SEAM_CARVE_FORMAT_H
#define GST_SEAM_CARVE_FORMAT_H

#include <gst/video/video.h>

#include "carve/carve.h"

/* What a mode takes: in any size, so that one past the limit gets an error that says so. */
GstCaps *gst_seam_carve_format_caps(CarveMode mode);

/* Caps that name no colorimetry or chroma siting get one by their size. This names the input's in
 * the fixed caps `out`, where they would otherwise change. */
void gst_seam_carve_format_keep_colours(GstCaps *out, const GstVideoInfo *in);

/* All of a configuration that follows from caps. */
CarveConfig gst_seam_carve_format_config(const GstVideoInfo *in, const GstVideoInfo *out);

#endif

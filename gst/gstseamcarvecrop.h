/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Crop metas. A buffer stores a frame, and its crop meta says which part of that is the picture.
 * videocrop and decoders give the picture's size in the caps, and the stored size in the video
 * meta. Other elements give the stored size in the caps. */

#ifndef GST_SEAM_CARVE_CROP_H
#define GST_SEAM_CARVE_CROP_H

#include <gst/video/video.h>

#include "carve/carve.h"

typedef struct GstSeamCarveCrop {
    CarveBox stored;  /* the picture, in the stored frame */
    CarveBox in_caps; /* the picture, in the frame that the caps describe */
} GstSeamCarveCrop;

/* Finds the picture in a buffer whose caps are `info`. Without a crop meta, or with an empty one,
 * it has the caps' size. Returns FALSE if the meta reaches outside the stored frame. */
gboolean gst_seam_carve_crop_find(GstSeamCarveCrop *crop, GstBuffer *buffer,
                                  const GstVideoInfo *info);

/* Moves the planes of a mapped frame to the picture's corner. Subsampled planes start at the sample
 * that covers it. */
void gst_seam_carve_crop_planes(const GstSeamCarveCrop *crop, const GstVideoFrame *frame,
                                CarveFrame *planes);

/* Turns a box of the frame in which `picture` lies into a box of that picture. */
CarveBox gst_seam_carve_crop_box(CarveBox picture, CarveBox box);

#endif

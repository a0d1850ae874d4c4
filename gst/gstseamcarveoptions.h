/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The engine's options and each frame's time, as they follow from the properties, the caps and the
 * segment. */

#ifndef GST_SEAM_CARVE_OPTIONS_H
#define GST_SEAM_CARVE_OPTIONS_H

#include <gst/base/gstbasetransform.h>

#include "gstseamcarveprops.h"

/* Returns a buffer's time for the engine, which is its stream time, or 0 if that is negative. If
 * the segment gives it none, it is its timestamp, or else CARVE_NO_TIME. */
gint64 gst_seam_carve_frame_time(const GstSegment *segment, const GstBuffer *buffer);

/* Sets the options that say how a colour is stored in the frames. */
void gst_seam_carve_options_set_colorimetry(CarveEngine *engine, const GstVideoInfo *info);

/* Sets the options for the next frame that is sent. It takes the element's object lock to read
 * `props`. */
CarveStatus gst_seam_carve_options_before_send(GstBaseTransform *trans,
                                               const GstSeamCarveProps *props, CarveEngine *engine);

/* Sets the position for `buffer`, which is the next that is received. That is the property's value
 * now, unless a control binding is active, which has by now moved on to later frames. Then it is
 * the binding's value for the buffer's time or, if it has none, `position_when_sent`. */
CarveStatus gst_seam_carve_options_before_receive(GstBaseTransform *trans,
                                                  const GstSeamCarveProps *props,
                                                  CarveEngine *engine, const GstBuffer *buffer,
                                                  gdouble position_when_sent);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element's debug category and error messages. */

#ifndef GST_SEAM_CARVE_ERROR_H
#define GST_SEAM_CARVE_ERROR_H

#include "carve/carve.h"
#include "gstseamcarve.h"

GST_DEBUG_CATEGORY_EXTERN(gst_seam_carve_debug);
#define GST_CAT_DEFAULT gst_seam_carve_debug

/* Sends the engine's log, with its cuts and pans, to the debug category. */
void gst_seam_carve_forward_log(GstElement *element, CarveEngine *engine);

/* Posts the engine's last error, in the GStreamer error domain that matches `status`. */
void gst_seam_carve_post_error(GstElement *element, const CarveEngine *engine, CarveStatus status);

/* GStreamer offers refused caps again before each later event and buffer, so one negotiation fails
 * many times. This records the cause of a refusal, and returns FALSE if it is the same as the last
 * one, which has then been posted already. */
gboolean gst_seam_carve_refusal_is_new(GstSeamCarve *self, const gchar *cause);

/* Returns whether there has been a refusal that is not yet forgotten. */
gboolean gst_seam_carve_has_refused(GstSeamCarve *self);

/* Lets the last cause be posted again. Called when a buffer is accepted, on a flush and on a stop.
 */
void gst_seam_carve_forget_refusal(GstSeamCarve *self);

/* Refuses to carve frames whose caps have a feature with which they can only pass through. */
void gst_seam_carve_refuse_opaque(GstSeamCarve *self, const GstCaps *caps);

/* Works as GST_ELEMENT_ERROR, but does not repeat the last refusal. */
#define GST_SEAM_CARVE_REFUSE(self, domain, code, text, debug)                                     \
    do {                                                                                           \
        g_autofree gchar *refusal = g_strdup_printf text;                                          \
        if (gst_seam_carve_refusal_is_new(self, refusal))                                          \
            GST_ELEMENT_ERROR(self, domain, code, ("%s", refusal), debug);                         \
    } while (0)

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveerror.h"

#include "gstseamcarveprivate.h"

GST_DEBUG_CATEGORY(gst_seam_carve_debug);

static void write_log(gpointer element, CarveLogLevel level, const gchar *message)
{
    GST_CAT_LEVEL_LOG(GST_CAT_DEFAULT,
                      level == CARVE_LOG_WARNING ? GST_LEVEL_WARNING : GST_LEVEL_INFO, element,
                      "%s", message);
}

void gst_seam_carve_forward_log(GstElement *element, CarveEngine *engine)
{
    carve_set_logger(engine, &(CarveLogger){sizeof(CarveLogger), write_log, element});
}

void gst_seam_carve_post_error(GstElement *element, const CarveEngine *engine, CarveStatus status)
{
    const gchar *cause = carve_error(engine);

    if (status == CARVE_ERROR_SIZE)
        GST_ELEMENT_ERROR(element, CORE, NEGOTIATION, ("%s", cause), (NULL));
    else if (status == CARVE_ERROR_USAGE)
        GST_ELEMENT_ERROR(element, LIBRARY, SETTINGS, ("%s", cause), (NULL));
    else if (status == CARVE_ERROR_MODEL)
        GST_ELEMENT_ERROR(element, RESOURCE, OPEN_READ, ("%s", cause), (NULL));
    else
        GST_ELEMENT_ERROR(element, RESOURCE, FAILED, ("%s", cause), (NULL));
}

gboolean gst_seam_carve_refusal_is_new(GstSeamCarve *self, const gchar *cause)
{
    GST_OBJECT_LOCK(self);
    const gboolean is_new = g_strcmp0(self->last_refusal, cause) != 0;
    g_free(self->last_refusal);
    self->last_refusal = g_strdup(cause);
    GST_OBJECT_UNLOCK(self);

    if (!is_new)
        GST_DEBUG_OBJECT(self, "refusing caps again: %s", cause);
    return is_new;
}

gboolean gst_seam_carve_has_refused(GstSeamCarve *self)
{
    GST_OBJECT_LOCK(self);
    const gboolean has_refused = self->last_refusal != NULL;
    GST_OBJECT_UNLOCK(self);
    return has_refused;
}

void gst_seam_carve_forget_refusal(GstSeamCarve *self)
{
    GST_OBJECT_LOCK(self);
    g_clear_pointer(&self->last_refusal, g_free);
    GST_OBJECT_UNLOCK(self);
}

void gst_seam_carve_refuse_opaque(GstSeamCarve *self, const GstCaps *caps)
{
    g_autofree gchar *features = gst_caps_features_to_string(gst_caps_get_features(caps, 0));

    GST_SEAM_CARVE_REFUSE(self, CORE, NEGOTIATION,
                          ("Frames with %s can only pass through. To be carved, they must be "
                           "plain video in system memory, or in CUDA memory with a GPU in use and "
                           "a format that the plugin was built for.",
                           features),
                          (NULL));
}

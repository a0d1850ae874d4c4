/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveerror.h"

GST_DEBUG_CATEGORY(gst_seam_carve_debug);

void gst_seam_carve_post_error(GstElement *element, const CarveEngine *engine, CarveStatus status)
{
    const gchar *cause = carve_error(engine);

    if (status == CARVE_ERROR_SIZE)
        GST_ELEMENT_ERROR(element, CORE, NEGOTIATION, ("%s", cause), (NULL));
    else if (status == CARVE_ERROR_USAGE)
        GST_ELEMENT_ERROR(element, LIBRARY, SETTINGS, ("%s", cause), (NULL));
    else
        GST_ELEMENT_ERROR(element, RESOURCE, FAILED, ("%s", cause), (NULL));
}

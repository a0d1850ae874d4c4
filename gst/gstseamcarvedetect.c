/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvedetect.h"

#include "gstseamcarveerror.h"

static void warn_of_missing_models(GstElement *element, guint missing)
{
    static guint reported; /* the detectors that any instance has warned of */

    if (!(missing & ~g_atomic_int_or(&reported, missing)))
        return;

    const GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element), "detect");
    g_autoptr(GString) names = g_string_new(NULL);

    for (const GFlagsValue *flag = G_PARAM_SPEC_FLAGS(spec)->flags_class->values; flag->value_nick;
         flag++)
        if (missing & flag->value)
            g_string_append_printf(names, "%s\"%s\"", names->len ? " or " : "", flag->value_nick);
    GST_ELEMENT_WARNING(element, RESOURCE, NOT_FOUND,
                        ("No model is installed to detect %s, so people and subjects may be "
                         "distorted. Run seamcarve-install-models (scripts/install-models in the "
                         "source tree) to get what is missing.",
                         names->str),
                        (NULL));
}

gboolean gst_seam_carve_detect_start(GstElement *element, const GstSeamCarveProps *props,
                                     CarveEngine *engine)
{
    GST_OBJECT_LOCK(element);
    const guint detect = props->detect;
    g_autofree gchar *directory = g_strdup(props->model_directory);
    GST_OBJECT_UNLOCK(element);

    const CarveStatus status =
        carve_set_detectors(engine, detect, directory && *directory ? directory : NULL);
    if (status != CARVE_OK) {
        gst_seam_carve_post_error(element, engine, status);
        return FALSE;
    }
    warn_of_missing_models(element, carve_missing_detectors(engine));
    return TRUE;
}

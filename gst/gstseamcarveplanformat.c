/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveplanformat.h"

#include <errno.h>

#include "gstseamcarveenums.h"

const gchar *gst_seam_carve_layout_name(CarveLayout layout)
{
    g_autoptr(GEnumClass) layouts = g_type_class_ref(gst_seam_carve_layout_get_type());
    const GEnumValue *value = g_enum_get_value(layouts, layout);

    return value ? value->value_nick : NULL;
}

CarveLayout gst_seam_carve_layout_named(const gchar *name)
{
    g_autoptr(GEnumClass) layouts = g_type_class_ref(gst_seam_carve_layout_get_type());
    const GEnumValue *value = g_enum_get_value_by_nick(layouts, name);

    return value ? (CarveLayout)value->value : CARVE_LAYOUT_SINGLE;
}

gboolean gst_seam_carve_plan_check_size(guint64 n_bytes, guint64 n_values, guint64 n_shots,
                                        GError **error)
{
    if (n_bytes > GST_SEAM_CARVE_PLAN_MAX_BYTES)
        return gst_seam_carve_plan_fail(error, "It is larger than the limit of %d MiB.",
                                        GST_SEAM_CARVE_PLAN_MAX_BYTES >> 20);
    if (n_values > GST_SEAM_CARVE_PLAN_MAX_VALUES)
        return gst_seam_carve_plan_fail(error, "It has more than the limit of %d values.",
                                        GST_SEAM_CARVE_PLAN_MAX_VALUES);
    if (n_shots > CARVE_MAX_SHOTS)
        return gst_seam_carve_plan_fail(error, "It has more than the limit of %d shots.",
                                        CARVE_MAX_SHOTS);
    return TRUE;
}

gboolean gst_seam_carve_plan_fail(GError **error, const gchar *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
                                                format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean gst_seam_carve_plan_fail_with_errno(GError **error)
{
    const gint cause = errno;

    g_set_error(error, GST_RESOURCE_ERROR,
                cause == ENOSPC ? GST_RESOURCE_ERROR_NO_SPACE_LEFT : GST_RESOURCE_ERROR_FAILED,
                "%s.", g_strerror(cause));
    return FALSE;
}

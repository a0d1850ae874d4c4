/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/panes.h"

#include <unistd.h>

static void append_area(GString *line, const GstStructure *pane, const gchar *field)
{
    const GValue *shares = gst_structure_get_value(pane, field);

    for (guint i = 0; i < gst_value_array_get_size(shares); i++)
        g_string_append_printf(line, "%s%.5g", i ? ", " : "[",
                               g_value_get_double(gst_value_array_get_value(shares, i)));
    g_string_append_c(line, ']');
}

void panes_print(FILE *report, const gchar *input, GstMessage *message)
{
    const GstStructure *fields = gst_message_get_structure(message);
    const GValue *panes = gst_structure_get_value(fields, "panes");
    g_autoptr(GString) line = g_string_new(input);
    GstClockTime time;

    /* Rounded down as in a plan, so that a shot that starts at this time includes the frame. */
    if (gst_structure_get_uint64(fields, "stream-time", &time) && GST_CLOCK_TIME_IS_VALID(time))
        g_string_append_printf(line, ": %.15g s",
                               (gdouble)(time - time % GST_USECOND) / GST_SECOND);
    g_string_append_printf(line, ": %s", gst_structure_get_string(fields, "layout"));
    for (guint i = 0; i < gst_value_array_get_size(panes); i++) {
        const GstStructure *pane = gst_value_get_structure(gst_value_array_get_value(panes, i));

        g_string_append(line, i ? "; " : ": ");
        append_area(line, pane, "from");
        g_string_append(line, " -> ");
        append_area(line, pane, "to");
    }
    /* The line replaces the progress, and is flushed whole, as a batch's processes share the
     * output. */
    fprintf(report, "%s%s\n", isatty(fileno(report)) ? "\r\033[K" : "", line->str);
    fflush(report);
}

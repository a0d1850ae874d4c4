/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/values.h"

#include <math.h>
#include <string.h>

gboolean refuse(GError **error, const gchar *option, const gchar *text, const gchar *wanted)
{
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s takes %s, not \"%s\".", option,
                wanted, text);
    return FALSE;
}

gdouble read_number(const gchar **text)
{
    g_autofree gchar *digits = g_strndup(*text, strspn(*text, "0123456789."));
    gchar *end;
    const gdouble number = g_ascii_strtod(digits, &end);

    *text += end - digits;
    return end == digits ? NAN : number;
}

Length read_length(const gchar **text)
{
    Length length = {read_number(text)};

    length.is_percent = **text == '%';
    *text += length.is_percent;
    return length;
}

gint length_in_pixels(Length length, gint side)
{
    return (gint)MIN(round(length.is_percent ? length.value * side / 100 : length.value),
                     G_MAXINT / 2);
}

gboolean read_time(const gchar *text, GstClockTime *time)
{
    static const struct {
        const gchar *name;
        gdouble seconds;
    } units[] = {{"", 1},  {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3},
                 {"s", 1}, {"min", 60},  {"h", 3600}};
    gdouble number = read_number(&text);

    for (gint i = 0; i < 2 && *text == ':'; i++) {
        text++;
        number = 60 * number + read_number(&text);
    }
    text += *text == ' ';
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(text, units[i].name) && number * units[i].seconds < 1e9) {
            *time = (GstClockTime)llrint(number * units[i].seconds * GST_SECOND);
            return TRUE;
        }
    return FALSE;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/properties.h"

#include <math.h>
#include <string.h>

#include "gst/gstseamcarve.h"
#include "tools/values.h"

static gboolean is_color(const GParamSpec *spec)
{
    return g_str_has_suffix(spec->name, "-color");
}

/* Reads a number as the element does, or #RRGGBB. */
static gboolean read_color(GValue *value, const gchar *text)
{
    guint64 color;

    if (*text != '#')
        return g_ascii_isdigit(*text) && gst_value_deserialize(value, text);
    if (strlen(text) != strlen("#RRGGBB") ||
        !g_ascii_string_to_unsigned(text + 1, 16, 0, G_MAXUINT32, &color, NULL))
        return FALSE;
    g_value_set_uint(value, (guint)color);
    return TRUE;
}

static gchar *describe_values(const GParamSpec *spec)
{
    GString *text = g_string_new(NULL);

    if (G_IS_PARAM_SPEC_ENUM(spec))
        for (const GEnumValue *value = G_PARAM_SPEC_ENUM(spec)->enum_class->values;
             value->value_nick; value++)
            g_string_append_printf(text, "%s%s", text->len ? "|" : "", value->value_nick);
    else if (G_IS_PARAM_SPEC_FLAGS(spec))
        for (const GFlagsValue *value = G_PARAM_SPEC_FLAGS(spec)->flags_class->values;
             value->value_nick; value++)
            g_string_append_printf(text, "%s%s", text->len ? "," : "", value->value_nick);
    else if (G_IS_PARAM_SPEC_BOOLEAN(spec))
        g_string_assign(text, "true|false");
    else if (is_color(spec))
        g_string_assign(text, "#RRGGBB|0xAARRGGBB");
    else if (G_IS_PARAM_SPEC_DOUBLE(spec))
        g_string_printf(text, "%g..%g", G_PARAM_SPEC_DOUBLE(spec)->minimum,
                        G_PARAM_SPEC_DOUBLE(spec)->maximum);
    else if (G_IS_PARAM_SPEC_INT(spec) && G_PARAM_SPEC_INT(spec)->maximum < G_MAXINT16)
        g_string_printf(text, "%d..%d", G_PARAM_SPEC_INT(spec)->minimum,
                        G_PARAM_SPEC_INT(spec)->maximum);
    else if (G_IS_PARAM_SPEC_UINT(spec))
        g_string_printf(text, "0..%u", G_PARAM_SPEC_UINT(spec)->maximum);
    else
        g_string_assign(text, G_IS_PARAM_SPEC_INT64(spec)    ? "TIME"
                              : G_IS_PARAM_SPEC_INT(spec)    ? "N"
                              : G_IS_PARAM_SPEC_STRING(spec) ? "TEXT"
                                                             : "X,Y,W,H");
    return g_string_free(text, FALSE);
}

#define BOX_PUNCTUATION "<>, "
/* GStreamer prints this before each integer of an array, and such text may be pasted. */
#define TYPE_PREFIX "(int)"

/* Appends one number to `box`, and moves `text` past it. */
static gboolean read_box_number(GValue *box, const gchar **text, gboolean may_have_sign)
{
    GValue number = G_VALUE_INIT;

    *text += strspn(*text, ", ");
    *text += g_str_has_prefix(*text, TYPE_PREFIX) ? strlen(TYPE_PREFIX) : 0;
    const gboolean is_negative = may_have_sign && **text == '-';

    *text += is_negative;
    const gdouble size = read_number(text);
    if (isnan(size) || !strchr(BOX_PUNCTUATION, **text))
        return FALSE;
    g_value_set_double(g_value_init(&number, G_TYPE_DOUBLE), is_negative ? -size : size);
    gst_value_array_append_and_take_value(box, &number);
    return TRUE;
}

/* Reads X,Y,W,H for each box, with or without the angle brackets that the element's own syntax
 * needs. The element then decides whether it takes these boxes. */
static gboolean read_boxes(GValue *boxes, const gchar *text)
{
    while (*(text += strspn(text, BOX_PUNCTUATION))) {
        g_auto(GValue) box = G_VALUE_INIT;

        gst_value_array_init(&box, 4);
        for (gint i = 0; i < 4; i++)
            if (!read_box_number(&box, &text, i < 2))
                return FALSE;
        gst_value_array_append_value(boxes, &box);
    }
    return gst_seam_carve_regions_are_valid(boxes);
}

/* Reads one or more names, with commas or plus signs between them. */
static gboolean read_flags(GValue *value, GFlagsClass *flags, const gchar *text)
{
    g_auto(GStrv) names = g_strsplit_set(text, ",+", -1);

    for (gchar **name = names; *name; name++) {
        const GFlagsValue *flag = g_flags_get_value_by_nick(flags, g_strstrip(*name));
        if (!flag)
            return FALSE;
        g_value_set_flags(value, g_value_get_flags(value) | flag->value);
    }
    return *names != NULL;
}

static gboolean is_integer(const gchar *text)
{
    return !text[strspn(text, "0123456789")];
}

/* A time that is a bare integer is in nanoseconds, as for the element. */
static gboolean read_value(GValue *value, GParamSpec *spec, const gchar *text)
{
    GstClockTime time;

    if (GST_VALUE_HOLDS_ARRAY(value))
        return read_boxes(value, text);
    if (G_VALUE_HOLDS_FLAGS(value))
        return read_flags(value, G_PARAM_SPEC_FLAGS(spec)->flags_class, text);
    if (is_color(spec))
        return read_color(value, text);

    if (G_VALUE_HOLDS_STRING(value))
        g_value_set_string(value, text);
    else if (G_VALUE_HOLDS_INT64(value) && !is_integer(text) && read_time(text, &time))
        g_value_set_int64(value, (gint64)time);
    else if (!*text || !gst_value_deserialize(value, text))
        return FALSE;
    /* A lax property takes a value above its range as the largest. */
    const gboolean is_lax = spec->flags & G_PARAM_LAX_VALIDATION && G_VALUE_HOLDS_INT(value) &&
                            g_value_get_int(value) > 0;
    return !g_param_value_validate(spec, value) || is_lax;
}

gboolean properties_parse(GstStructure *values, const gchar *property, const gchar *option,
                          const gchar *text, GError **error)
{
    GParamSpec *spec =
        g_object_class_find_property(g_type_class_peek(GST_TYPE_SEAM_CARVE), property);
    const GValue *earlier = gst_structure_get_value(values, property);
    g_autofree gchar *wanted = describe_values(spec);
    g_auto(GValue) value = G_VALUE_INIT;

    g_value_init(&value, spec->value_type);
    if (earlier && GST_VALUE_HOLDS_ARRAY(earlier))
        g_value_copy(earlier, &value);
    /* Only a switch can come without a value. */
    text = text ? text : "true";
    if (!read_value(&value, spec, text))
        return refuse(error, option, text, wanted);

    /* A structure takes only UTF-8 strings, which a file's name need not be. */
    if (G_VALUE_HOLDS_STRING(&value)) {
        g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text) + 1);
        gst_structure_set(values, spec->name, G_TYPE_BYTES, bytes, NULL);
    } else {
        gst_structure_set_value(values, spec->name, &value);
    }
    return TRUE;
}

gboolean properties_is_tiny_time(const GstStructure *values, const gchar *property,
                                 const gchar *text)
{
    gint64 time;

    return gst_structure_get_int64(values, property, &time) && is_integer(text) && time > 0 &&
           time < (gint64)GST_MSECOND;
}

/* The size has options of its own. The command says how many frames to hold, so the stall timeout
 * never applies. */
void properties_add_options(GOptionGroup *group, GOptionArgFunc parse, GPtrArray *texts)
{
    guint n;
    g_autofree GParamSpec **specs =
        g_object_class_list_properties(g_type_class_ref(GST_TYPE_SEAM_CARVE), &n);

    for (GParamSpec **spec = specs; spec < specs + n; spec++) {
        const gchar *name = (*spec)->name;
        if ((*spec)->owner_type != GST_TYPE_SEAM_CARVE || !((*spec)->flags & G_PARAM_WRITABLE) ||
            g_strv_contains(
                (const gchar *[]){"width", "height", "aspect-ratio", "stall-timeout", NULL}, name))
            continue;

        const gint flags = G_OPTION_FLAG_FILENAME |
                           (G_IS_PARAM_SPEC_BOOLEAN(*spec) ? G_OPTION_FLAG_OPTIONAL_ARG : 0);
        gchar *values = describe_values(*spec);
        g_ptr_array_add(texts, values);
        g_option_group_add_entries(group,
                                   (GOptionEntry[]){{name, 0, flags, G_OPTION_ARG_CALLBACK, parse,
                                                     g_param_spec_get_blurb(*spec), values},
                                                    {NULL}});
    }
}

const gchar *properties_text(const GstStructure *values, const gchar *property)
{
    const GValue *value = gst_structure_get_value(values, property);
    const gchar *text = value ? g_bytes_get_data(g_value_get_boxed(value), NULL) : NULL;

    return text && *text ? text : NULL;
}

static gboolean set_property(GQuark name, const GValue *value, gpointer element)
{
    if (G_VALUE_HOLDS(value, G_TYPE_BYTES))
        g_object_set(element, g_quark_to_string(name),
                     g_bytes_get_data(g_value_get_boxed(value), NULL), NULL);
    else
        g_object_set_property(element, g_quark_to_string(name), value);
    return TRUE;
}

void properties_apply(const GstStructure *values, GstElement *element)
{
    gst_structure_foreach(values, set_property, element);
}

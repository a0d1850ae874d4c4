/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/options.h"

#include <math.h>
#include <string.h>

#include "carve/carve.h"
#include "gst/gstseamcarve.h"

static gboolean refuse(GError **error, const gchar *option, const gchar *text, const gchar *wanted)
{
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s takes %s, not \"%s\".", option,
                wanted, text);
    return FALSE;
}

/* Reads a number that is not negative, and moves `text` past it. NAN if there is none. */
static gdouble read_number(const gchar **text)
{
    g_autofree gchar *digits = g_strndup(*text, strspn(*text, "0123456789."));
    gchar *end;
    const gdouble number = g_ascii_strtod(digits, &end);

    *text += end - digits;
    return end == digits ? NAN : number;
}

static gboolean is_side(gdouble length)
{
    return length >= 1 && length <= CARVE_MAX_SIDE && length == floor(length);
}

static gboolean parse_side(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    GstSeamCarveSize *size = &((Options *)data)->size;
    const gchar *rest = text;
    const gdouble length = read_number(&rest);

    if (*rest || !is_side(length))
        return refuse(error, option, text, "1 to " G_STRINGIFY(CARVE_MAX_SIDE) " pixels");
    *(g_str_equal(option, "--width") ? &size->width : &size->height) = (gint)length;
    return TRUE;
}

/* The second is 1 if it is left out. */
static gboolean read_pair(const gchar *text, gdouble pair[2])
{
    pair[0] = read_number(&text);
    pair[1] = 1;
    if (*text && strchr("xX:/", *text)) {
        text++;
        pair[1] = read_number(&text);
    }
    return !*text && pair[0] > 0 && pair[1] > 0;
}

static gboolean parse_size(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    GstSeamCarveSize *size = &((Options *)data)->size;
    gdouble pair[2];

    if (!strpbrk(text, "xX:") || !read_pair(text, pair) || !is_side(pair[0]) || !is_side(pair[1]))
        return refuse(error, option, text,
                      "a size such as 1080x1920, up to " G_STRINGIFY(CARVE_MAX_SIDE) " a side");
    size->width = (gint)pair[0];
    size->height = (gint)pair[1];
    return TRUE;
}

static gboolean parse_aspect(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    GstSeamCarveSize *size = &((Options *)data)->size;
    gdouble pair[2];

    if (!read_pair(text, pair) || !(fabs(log(pair[0] / pair[1])) <= log(CARVE_MAX_SIDE)))
        return refuse(error, option, text, "a ratio such as 9:16");
    gst_util_double_to_fraction(pair[0] / pair[1], &size->aspect_n, &size->aspect_d);
    return TRUE;
}

/* [[H:]M:]S, or a number with s or ms after it. */
static gboolean read_time(const gchar *text, GstClockTime *time)
{
    gdouble seconds = read_number(&text);

    for (gint i = 0; i < 2 && *text == ':'; i++) {
        text++;
        seconds = 60 * seconds + read_number(&text);
    }
    if (g_str_equal(text, "ms"))
        seconds /= 1000;
    else if (*text && !g_str_equal(text, "s"))
        return FALSE;
    *time = seconds < 1e9 ? (GstClockTime)llrint(seconds * GST_SECOND) : 0;
    return seconds < 1e9;
}

static gboolean parse_time(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    Options *options = data;
    return (read_time(text,
                      g_str_equal(option, "--start") ? &options->start : &options->duration) &&
            options->duration) ||
           refuse(error, option, text, "a time such as 2.5 or 1:30");
}

static gboolean parse_bitrate(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    const gchar *unit = text;
    gdouble rate = read_number(&unit);

    rate *= !g_ascii_strcasecmp(unit, "m")             ? 1000
            : !*unit || !g_ascii_strcasecmp(unit, "k") ? 1
                                                       : 0;
    if (!(rate >= 1 && rate <= 1e6))
        return refuse(error, option, text, "kbit/s, such as 2500 or 2.5M");
    ((Options *)data)->bitrate = (gint)rate;
    return TRUE;
}

static gboolean parse_format(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    ((Options *)data)->format = container_named(text + (*text == '.'));
    return ((Options *)data)->format || refuse(error, option, text, CONTAINER_NAMES);
}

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

/* A time without a unit is in nanoseconds, as for the element. */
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
    else if (G_VALUE_HOLDS_INT64(value) && strpbrk(text, "s.:") && read_time(text, &time))
        g_value_set_int64(value, (gint64)time);
    else if (!*text || !gst_value_deserialize(value, text))
        return FALSE;
    return !g_param_value_validate(spec, value);
}

static gboolean parse_property(const gchar *option, const gchar *text, gpointer data,
                               GError **error)
{
    GParamSpec *spec =
        g_object_class_find_property(g_type_class_peek(GST_TYPE_SEAM_CARVE), option + 2);
    g_autofree gchar *values = describe_values(spec);
    g_auto(GValue) value = G_VALUE_INIT;

    /* Only a switch can come without a value. */
    text = text ? text : "true";
    if (!read_value(g_value_init(&value, spec->value_type), spec, text))
        return refuse(error, option, text, values);
    /* A structure takes only UTF-8 strings, which a file's name need not be. */
    if (G_VALUE_HOLDS_STRING(&value)) {
        g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text) + 1);
        gst_structure_set(((Options *)data)->properties, spec->name, G_TYPE_BYTES, bytes, NULL);
    } else {
        gst_structure_set_value(((Options *)data)->properties, spec->name, &value);
    }
    return TRUE;
}

/* The size has options of its own. `texts` keeps what the entries point to. */
static void add_properties(GOptionGroup *group, GPtrArray *texts)
{
    guint n;
    g_autofree GParamSpec **specs =
        g_object_class_list_properties(g_type_class_ref(GST_TYPE_SEAM_CARVE), &n);

    for (GParamSpec **spec = specs; spec < specs + n; spec++) {
        const gchar *name = (*spec)->name;
        if ((*spec)->owner_type != GST_TYPE_SEAM_CARVE || !((*spec)->flags & G_PARAM_WRITABLE) ||
            g_strv_contains((const gchar *[]){"width", "height", "aspect-ratio", NULL}, name))
            continue;

        const gint flags = G_OPTION_FLAG_FILENAME |
                           (G_IS_PARAM_SPEC_BOOLEAN(*spec) ? G_OPTION_FLAG_OPTIONAL_ARG : 0);
        gchar *values = describe_values(*spec);
        g_ptr_array_add(texts, values);
        g_option_group_add_entries(
            group, (GOptionEntry[]){{name, 0, flags, G_OPTION_ARG_CALLBACK, parse_property,
                                     g_param_spec_get_blurb(*spec), values},
                                    {NULL}});
    }
}

static const gchar *find_conflict(const Options *o)
{
    const guint n_files = o->files ? g_strv_length(o->files) : 0;

    if (o->output_dir ? !n_files : n_files != 2 && !(n_files == 1 && o->preview))
        return "Name one input and one output, or some inputs and --output-dir. See --help.";
    if (!o->size.width && !o->size.height && !o->size.aspect_n &&
        !gst_structure_has_field(o->properties, "remove-mask-location") &&
        !gst_structure_has_field(o->properties, "view"))
        return "Give a size: --width, --height, --size or --aspect.";
    if (o->size.width && o->size.height && o->size.aspect_n)
        return "--aspect does not go with both a width and a height.";
    if (o->quality < 0 || o->quality > 100)
        return "--quality takes 0 to 100.";
    if (o->video_track < 1)
        return "--video-track counts from 1.";
    if (o->jobs < 0 || o->only < 0 || (guint)o->only > n_files)
        return "--jobs cannot be negative.";
    if (o->output_dir && n_files > 1 && options_text(o, "save-plan-location"))
        return "--save-plan-location takes one input, as several would write to the same file.";
    if (o->format && !o->output_dir)
        return "--format goes with --output-dir. Otherwise the output's name picks the format.";
    return NULL;
}

gboolean options_parse(Options *o, gchar **argv, GError **error)
{
    /* clang-format off */
    const GOptionEntry entries[] = {
        {"width", 0, 0, G_OPTION_ARG_CALLBACK, parse_side, "Width of the picture as it is shown", "PIXELS"},
        {"height", 0, 0, G_OPTION_ARG_CALLBACK, parse_side, "Its height", "PIXELS"},
        {"size", 0, 0, G_OPTION_ARG_CALLBACK, parse_size, "Both", "WxH"},
        {"aspect", 0, 0, G_OPTION_ARG_CALLBACK, parse_aspect, "Its shape; one side shrinks unless one is given", "W:H"},
        {"aspect-ratio", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_CALLBACK, parse_aspect},
        {"faces", 0, 0, G_OPTION_ARG_NONE, &o->faces, "Add faces to --detect: find them in any mode, or fail without their model"},
        {"preview", 0, 0, G_OPTION_ARG_NONE, &o->preview, "Show the result in a window; OUT may be left out"},
        {"start", 0, 0, G_OPTION_ARG_CALLBACK, parse_time, "Begin here, in seconds or H:M:S", "TIME"},
        {"duration", 0, 0, G_OPTION_ARG_CALLBACK, parse_time, "Convert only this much", "TIME"},
        {"video-track", 0, 0, G_OPTION_ARG_INT, &o->video_track, "Which video track to take (1)", "N"},
        {"quality", 0, 0, G_OPTION_ARG_INT, &o->quality, "Of the encoding (70)", "0..100"},
        {"bitrate", 0, 0, G_OPTION_ARG_CALLBACK, parse_bitrate, "Of the video, in place of a quality", "KBIT/S"},
        {"force", 'f', 0, G_OPTION_ARG_NONE, &o->force, "Replace outputs and saved plans that exist"},
        {"output-dir", 0, 0, G_OPTION_ARG_FILENAME, &o->output_dir, "Convert every file named, into this folder", "FOLDER"},
        {"format", 0, 0, G_OPTION_ARG_CALLBACK, parse_format, "Of those files (each input's, or else mp4)", "EXTENSION"},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &o->jobs, "Files at a time (1; 0 = to suit the cores and GPUs)", "N"},
        {"only", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_INT, &o->only},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &o->quiet, "Print only warnings and errors"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &o->version, "Print the version"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->files, NULL, "IN OUT"},
        {NULL},
    };
    /* clang-format on */
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(GStrv) arguments = g_strdupv(argv);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, o, NULL);

    *o = (Options){.properties = gst_structure_new_empty("properties"),
                   .duration = GST_CLOCK_TIME_NONE,
                   .video_track = 1,
                   .quality = 70,
                   .jobs = 1};
    g_option_group_add_entries(group, entries);
    add_properties(group, texts);
    g_option_context_set_main_group(context, group);
    g_option_context_set_summary(
        context, "Resizes a video or picture without distorting its subjects.\nOUT's extension "
                 "picks its format: " CONTAINER_NAMES ".");
    if (!g_option_context_parse_strv(context, &arguments, error))
        return FALSE;

    const gchar *conflict = o->version ? NULL : find_conflict(o);
    if (conflict)
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, conflict);
    return !conflict;
}

void options_clear(Options *o)
{
    g_strfreev(o->files);
    g_free(o->output_dir);
    gst_structure_free(o->properties);
}

const gchar *options_text(const Options *options, const gchar *property)
{
    const GValue *value = gst_structure_get_value(options->properties, property);
    const gchar *text = value ? g_bytes_get_data(g_value_get_boxed(value), NULL) : NULL;

    return text && *text ? text : NULL;
}

static gboolean set_property(GQuark name, const GValue *value, gpointer carver)
{
    if (G_VALUE_HOLDS(value, G_TYPE_BYTES))
        g_object_set(carver, g_quark_to_string(name),
                     g_bytes_get_data(g_value_get_boxed(value), NULL), NULL);
    else
        g_object_set_property(carver, g_quark_to_string(name), value);
    return TRUE;
}

void options_apply(const Options *options, GstElement *carver)
{
    guint detect;

    gst_structure_foreach(options->properties, set_property, carver);
    g_object_get(carver, "detect", &detect, NULL);
    if (options->faces)
        g_object_set(carver, "detect", detect | CARVE_DETECT_FACES, NULL);
}

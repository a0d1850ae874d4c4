/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/options.h"

#include <stdio.h>
#include <string.h>

#include "tools/properties.h"

static gboolean parse_shape(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    return shapes_apply(((Options *)data)->shapes, option, text, error);
}

static gboolean parse_crop(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    Options *options = data;

    options->only_crops |= g_str_equal(text, "auto");
    return g_str_equal(text, "auto") || read_box(&options->crop, text) ||
           refuse(error, option, text, "a box such as 0,140,1920,800, or nothing");
}

static gboolean parse_time(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    Options *options = data;
    return (read_time(text,
                      g_str_equal(option, "--start") ? &options->start : &options->duration) &&
            options->duration) ||
           refuse(error, option, text, "a time such as 2.5, 1:30 or 500ms");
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
    Options *options = data;

    g_free(options->extension);
    options->extension = g_ascii_strdown(text + (*text == '.'), -1);
    options->format = container_named(options->extension);
    return options->format || refuse(error, option, text, CONTAINER_NAMES);
}

static gboolean parse_codec(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    Options *options = data;

    options->codec = codec_named(text, &options->wants_nvenc);
    return options->codec || refuse(error, option, text, CODEC_NAMES ", or one such as h264-nvenc");
}

static gboolean parse_property(const gchar *option, const gchar *text, gpointer data,
                               GError **error)
{
    const Options *options = data;
    const gchar *property = option + strlen("--");

    if (!properties_parse(options->properties, property, option, text, error))
        return FALSE;
    if (!options->only && properties_is_tiny_time(options->properties, property, text))
        fprintf(stderr,
                "gst-seamcarve: warning: %s %s means nanoseconds. Add a unit, as in %ss or %sms.\n",
                option, text, text, text);
    return TRUE;
}

/* --plan and --save-plan are short for the properties that end in -location. */
static gboolean parse_plan(const gchar *option, const gchar *text, gpointer data, GError **error)
{
    g_autofree gchar *property = g_strconcat(option + strlen("--"), "-location", NULL);

    return properties_parse(((Options *)data)->properties, property, option, text, error);
}

static guint count_files(const Options *o)
{
    return o->files ? g_strv_length(o->files) : 0;
}

/* The output's name, unless there is none or a folder takes its place. */
static const gchar *named_output(const Options *o)
{
    return !o->output_dir && count_files(o) == 2 ? o->files[1] : NULL;
}

static const gchar *find_conflict_of_files(const Options *o)
{
    const guint n_files = count_files(o);
    const gchar *plan = options_text(o, "save-plan-location");

    if (o->output_dir ? !n_files : n_files != 2 && !(n_files == 1 && (o->preview || plan)))
        return "Name one input and one output, or some inputs and --output-dir. See --help.";
    if (o->output_dir && n_files > 1 && plan)
        return "--save-plan takes one input, as several would write to the same file.";
    if (o->output_dir && g_strv_contains((const gchar *const *)o->files, "-"))
        return "--output-dir names outputs after their inputs, so it does not go with a pipe.";
    if (is_pipe(options_text(o, "plan-location")))
        return "--plan takes a file, and not a pipe.";
    if (options_write_to_pipe(o) &&
        (o->shapes->len > 1 || (is_pipe(plan) && is_pipe(named_output(o)))))
        return "Only one output can go to a pipe.";
    if (o->format && !o->output_dir && !is_pipe(named_output(o)))
        return "--format goes with --output-dir or a pipe. Otherwise the output's name picks the "
               "format.";

    const Container *format =
        o->format || !named_output(o) ? o->format : container_for(named_output(o));
    if (o->codec && format && !container_takes(format, o->codec->id))
        return "The output's format cannot hold that --codec. mp4 and mkv hold any.";
    return NULL;
}

static const gchar *find_conflict_of_values(const Options *o)
{
    const Shape *shape = &g_array_index(o->shapes, Shape, 0);

    if (!shape->width.value && !shape->height.value && !shape->aspect_n && !o->crop.width.value &&
        !options_have(o, "remove-mask-location") && !options_have(o, "view"))
        return "Give a size: --width, --height, --size or --aspect.";
    if (shape->width.value && shape->height.value && shape->aspect_n)
        return "--aspect does not go with both a width and a height.";
    if (o->only_crops && (options_mode(o) != CARVE_MODE_REFRAME || options_have(o, "strength")))
        return "--crop without a box means --mode reframe --strength 0, and does not go with "
               "others.";
    if (o->quality < 0 || o->quality > 100)
        return "--quality takes 0 to 100.";
    if (o->video_track < 1)
        return "--video-track counts from 1.";
    if (o->jobs < 0 || o->only < 0 || (guint)o->only > count_files(o))
        return "--jobs cannot be negative.";
    return NULL;
}

/* GLib would take the word after --crop for its value, even if that is a file's name. */
static gchar **complete_crop(gchar **argv)
{
    gchar **words = g_strdupv(argv);

    for (gchar **word = words; *word && !g_str_equal(*word, "--"); word++)
        if (g_str_equal(*word, "--crop") &&
            !(word[1] &&
              g_regex_match_simple("^(auto|[0-9][-0-9.%,:x+ ]*)$", word[1], G_REGEX_RAW, 0))) {
            g_free(*word);
            *word = g_strdup("--crop=auto");
        }
    return words;
}

gboolean options_parse(Options *o, gchar **argv, GError **error)
{
    /* clang-format off */
    const GOptionEntry entries[] = {
        {"width", 0, 0, G_OPTION_ARG_CALLBACK, parse_shape, "Width of the picture as it is shown, in pixels or per cent", "W"},
        {"height", 0, 0, G_OPTION_ARG_CALLBACK, parse_shape, "Its height", "H"},
        {"size", 0, 0, G_OPTION_ARG_CALLBACK, parse_shape, "Both", "WxH"},
        {"aspect", 0, 0, G_OPTION_ARG_CALLBACK, parse_shape, "Its shape; one side shrinks unless one is given", "W:H"},
        {"aspect-ratio", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_CALLBACK, parse_shape},
        {"crop", 0, 0, G_OPTION_ARG_CALLBACK, parse_crop, "Take this box first; without one, reach the shape by cropping alone", "[X,Y,W,H]"},
        {"one-pass", 0, 0, G_OPTION_ARG_NONE, &o->one_pass, "Reframe without first planning whole shots"},
        {"save-plan", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, parse_plan, "Save the plan, to be edited; OUT may be left out", "FILE"},
        {"plan", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, parse_plan, "Follow this plan", "FILE"},
        {"faces", 0, 0, G_OPTION_ARG_NONE, &o->faces, "Add faces to --detect: find them in any mode, or fail without their model"},
        {"preview", 0, 0, G_OPTION_ARG_NONE, &o->preview, "Show the result in a window; OUT may be left out"},
        {"start", 0, 0, G_OPTION_ARG_CALLBACK, parse_time, "Begin here, in seconds or H:M:S", "TIME"},
        {"duration", 0, 0, G_OPTION_ARG_CALLBACK, parse_time, "Convert only this much", "TIME"},
        {"video-track", 0, 0, G_OPTION_ARG_INT, &o->video_track, "Which video track to take (1)", "N"},
        {"codec", 0, 0, G_OPTION_ARG_CALLBACK, parse_codec, "Of the video: " CODEC_NAMES "; add -nvenc for NVIDIA's encoder", "NAME"},
        {"quality", 0, 0, G_OPTION_ARG_INT, &o->quality, "Of the encoding (70)", "0..100"},
        {"bitrate", 0, 0, G_OPTION_ARG_CALLBACK, parse_bitrate, "Of the video, in place of a quality", "KBIT/S"},
        {"force", 'f', 0, G_OPTION_ARG_NONE, &o->force, "Replace outputs and saved plans that exist"},
        {"output-dir", 0, 0, G_OPTION_ARG_FILENAME, &o->output_dir, "Convert every file named, into this folder", "FOLDER"},
        {"format", 0, 0, G_OPTION_ARG_CALLBACK, parse_format, "Of those files (each input's, or else mp4), or of a pipe (mkv)", "EXTENSION"},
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
    g_auto(GStrv) arguments = complete_crop(argv);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, o, NULL);

    *o = (Options){.shapes = shapes_new(),
                   .properties = gst_structure_new_empty("properties"),
                   .duration = GST_CLOCK_TIME_NONE,
                   .video_track = 1,
                   .quality = 70,
                   .jobs = 1};
    g_option_group_add_entries(group, entries);
    properties_add_options(group, parse_property, texts);
    g_option_context_set_main_group(context, group);
    g_option_context_set_summary(
        context, "Resizes a video or picture without distorting its subjects.\nOUT's extension "
                 "picks its format: " CONTAINER_NAMES
                 ". A - for IN or OUT is a pipe.\nA list of sizes or shapes, such as --aspect "
                 "9:16,1:1, makes out-9x16.mp4 and out-1x1.mp4.\nAny time may have a unit, as in "
                 "500ms or 2s.");
    if (!g_option_context_parse_strv(context, &arguments, error))
        return FALSE;
    if (o->version)
        return TRUE;

    const gchar *conflict = find_conflict_of_files(o);
    conflict = conflict ? conflict : find_conflict_of_values(o);
    if (conflict)
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, conflict);
    return !conflict;
}

void options_clear(Options *o)
{
    g_strfreev(o->files);
    g_free(o->output_dir);
    g_free(o->extension);
    g_array_unref(o->shapes);
    gst_structure_free(o->properties);
}

gboolean options_have(const Options *options, const gchar *property)
{
    return gst_structure_has_field(options->properties, property);
}

const gchar *options_text(const Options *options, const gchar *property)
{
    return properties_text(options->properties, property);
}

gboolean options_write_to_pipe(const Options *options)
{
    return is_pipe(named_output(options)) || is_pipe(options_text(options, "save-plan-location"));
}

/* Only reframe mode crops, and has layouts and a position. */
CarveMode options_mode(const Options *options)
{
    if (options_have(options, "mode"))
        return g_value_get_enum(gst_structure_get_value(options->properties, "mode"));
    return options->only_crops || options_have(options, "layout") ||
                   options_have(options, "position")
               ? CARVE_MODE_REFRAME
               : CARVE_MODE_AUTO;
}

void options_apply(const Options *options, GstElement *carver)
{
    guint detect;

    properties_apply(options->properties, carver);
    g_object_get(carver, "detect", &detect, NULL);
    g_object_set(carver, "mode", options_mode(options), "detect",
                 options->faces ? detect | CARVE_DETECT_FACES : detect, NULL);
    if (options->only_crops)
        g_object_set(carver, "strength", 0.0, NULL);
}

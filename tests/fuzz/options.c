/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Any command line is refused with a reason, or gives options within their limits. */

#include "tools/options.h"
#include "carve/carve.h"
#include "tests/fuzz/fuzz.h"

const int fuzz_rounds = 3000;

static gchar *any_option(Dice *dice)
{
    static const gchar *const names[] = {"width",
                                         "height",
                                         "size",
                                         "aspect",
                                         "crop",
                                         "codec",
                                         "start",
                                         "duration",
                                         "video-track",
                                         "quality",
                                         "bitrate",
                                         "format",
                                         "jobs",
                                         "only",
                                         "output-dir",
                                         "mode",
                                         "n-threads",
                                         "lookahead",
                                         "smoothing",
                                         "strength",
                                         "denoise",
                                         "line-weight",
                                         "regions",
                                         "roi-types",
                                         "detect",
                                         "model-directory",
                                         "protect-mask-location",
                                         "layout",
                                         "fill-color",
                                         "position",
                                         "post-messages",
                                         "save-plan-location"};
    static const gchar *const pieces[] = {
        "0",    "1", "7",   "16",   "999999999", "0000000", ".",     ":",
        "x",    "/", "-",   ",",    "<",         ">",       "s",     "ms",
        "M",    "e", "nan", "max",  "mkv",       "exact",   "(int)", "faces",
        "none", "+", "#",   "true", "%",         "min",     "h264",  "-nvenc"};
    GString *word = g_string_new(NULL);

    g_string_printf(word, "--%s=", PICK(dice, names));
    for (int n = roll(dice, 0, one_in(dice, 4) ? 60 : 4); n > 0; n--)
        if (one_in(dice, 16))
            g_string_append_c(word, (gchar)roll(dice, 1, 255));
        else
            g_string_append(word, PICK(dice, pieces));
    return g_string_free(word, FALSE);
}

static void check_shape(const Shape *shape, gboolean is_one_of_several)
{
    const GstVideoRectangle size = shape_size(shape, 1920, 1080);

    CHECK_WITHIN(shape->width.value, 0, CARVE_MAX_SIDE);
    CHECK_WITHIN(shape->height.value, 0, CARVE_MAX_SIDE);
    CHECK(!shape->aspect_n == !shape->aspect_d && shape->aspect_n >= 0 && shape->aspect_d >= 0);
    CHECK(size.w >= 1 && size.h >= 1);
    CHECK(is_one_of_several ? shape->label && !strchr(shape->label, '/') : !shape->label);
}

static void check_limits(const Options *o)
{
    CHECK(o->shapes->len >= 1);
    for (guint i = 0; i < o->shapes->len; i++)
        check_shape(&g_array_index(o->shapes, Shape, i), o->shapes->len > 1);
    CHECK(o->start <= G_MAXINT64 / 2 && o->duration > 0);
    CHECK(o->duration <= G_MAXINT64 / 2 || !GST_CLOCK_TIME_IS_VALID(o->duration));
    CHECK_WITHIN(o->quality, 0, 100);
    CHECK_WITHIN(o->bitrate, 0, G_MAXINT / 1000);
    CHECK_WITHIN(o->only, 0, g_strv_length(o->files));
    CHECK(o->video_track >= 1 && o->jobs >= 0);

    const GValue *detect = gst_structure_get_value(o->properties, "detect");
    CHECK(!detect || !(g_value_get_flags(detect) &
                       ~(CARVE_DETECT_AUTO | CARVE_DETECT_FACES | CARVE_DETECT_SUBJECT |
                         CARVE_DETECT_TEXT | CARVE_DETECT_BARS)));

    const GstVideoRectangle box = box_within(&o->crop, 1920, 1080);
    CHECK(box.x >= 0 && box.y >= 0 && box.w >= 0 && box.h >= 0);
    CHECK(box.x <= G_MAXINT - box.w && box.y <= G_MAXINT - box.h);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Dice dice = {data, size};
    g_autofree gchar *first = any_option(&dice),
                     *second = one_in(&dice, 2) ? any_option(&dice) : NULL;
    gchar *words[] = {"gst-seamcarve", "in.mp4", "out.mp4", "--width=100", first, second, NULL};
    g_autoptr(GError) error = NULL;
    Options options;

    g_setenv("GST_REGISTRY_DISABLE", "yes", TRUE);
    gst_init(NULL, NULL);
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    if (options_parse(&options, words, &error))
        check_limits(&options);
    else
        CHECK(error && *error->message);
    options_clear(&options);
    return 0;
}

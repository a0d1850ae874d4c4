/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-scale CLIP.ppm [FORMAT WIDTH HEIGHT OUT_WIDTH OUT_HEIGHT [PROPERTY=VALUE ...]]
 *
 * Times the element against `videoscale method=catrom`, zimg and swscale, which take turns on the
 * same frames. They have one thread each, and the element also runs with two. The clip is scaled to
 * the size that a case needs, and played forwards and backwards at 30 frames a second.
 */

#include <gst/check/gstharness.h>
#include <gst/video/video.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bench.h"
#include "tests/bench/scalers.h"

enum {
    RATE = 30,  /* frames a second */
    ROUNDS = 7, /* after one that fills the look-ahead and the pools */
};

enum {
    ZIMG,
    SWSCALE,
    CATROM,
    BLIND, /* the element without detectors, on one thread and then on two */
    BLIND_TWO,
    SEEING, /* the same with them */
    SEEING_TWO,
    N_COLUMNS,
};

typedef struct Case {
    const char *format;
    CarveSize in, out;
} Case;

static GstCaps *caps_for(const char *format, CarveSize size)
{
    return gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, format, "width", G_TYPE_INT,
                               size.width, "height", G_TYPE_INT, size.height, "framerate",
                               GST_TYPE_FRACTION, RATE, 1, "pixel-aspect-ratio", GST_TYPE_FRACTION,
                               1, 1, NULL);
}

static GPtrArray *convert(Clip clip, Case c)
{
    GPtrArray *buffers = g_ptr_array_new_with_free_func((GDestroyNotify)gst_mini_object_unref);
    GstHarness *harness = gst_harness_new_parse("videoscale add-borders=false ! videoconvert");

    gst_harness_set_caps(harness, caps_for("RGBx", picture_size(*clip.frames)),
                         caps_for(c.format, c.in));
    for (int i = 0; i < clip.n_frames; i++) {
        const CarvePlane plane = clip.frames[i].plane;
        GstBuffer *buffer = gst_harness_push_and_pull(
            harness, gst_buffer_new_memdup(plane.data, plane.stride * plane.height));
        if (!buffer)
            bench_fail(c.format, "cannot convert to it");
        g_ptr_array_add(buffers, gst_buffer_copy_deep(buffer));
        gst_buffer_unref(buffer);
    }
    gst_harness_teardown(harness);
    return buffers;
}

static GstHarness *start(const char *name, char *const *properties, Case c)
{
    GstElement *element = gst_element_factory_make(name, NULL);
    if (!element)
        bench_fail(name, "there is no such element");

    gst_util_set_object_arg(G_OBJECT(element), "n-threads", "1");
    for (; *properties; properties++) {
        g_auto(GStrv) parts = g_strsplit(*properties, "=", 2);
        if (!parts[0] || !parts[1] ||
            !g_object_class_find_property(G_OBJECT_GET_CLASS(element), parts[0]))
            bench_fail(*properties, "there is no such property");
        gst_util_set_object_arg(G_OBJECT(element), parts[0], parts[1]);
    }
    GstHarness *harness = gst_harness_new_with_element(element, "sink", "src");
    gst_object_unref(element);
    gst_harness_set_live(harness, FALSE);
    gst_harness_set_drop_buffers(harness, TRUE);
    gst_harness_set_caps(harness, caps_for(c.format, c.in), caps_for(c.format, c.out));
    return harness;
}

/* Milliseconds a frame. */
static double play(GstHarness *harness, const GPtrArray *buffers, guint round)
{
    const guint n = 2 * buffers->len;
    const double begin = bench_ms();

    for (guint i = 0; i < n; i++) {
        GstBuffer *buffer = gst_buffer_copy(buffers->pdata[MIN(i, n - 1 - i)]);
        GST_BUFFER_PTS(buffer) = (round * n + i) * GST_SECOND / RATE;
        GST_BUFFER_FLAGS(buffer) = 0;
        if (gst_harness_push(harness, buffer) != GST_FLOW_OK)
            bench_fail(GST_OBJECT_NAME(harness->element), "it failed");
    }
    return (bench_ms() - begin) / n;
}

/* Maps a new frame whose rows start at cache lines, as the libraries like them. */
static void map_aligned(GstVideoFrame *frame, GstVideoInfo info)
{
    GstVideoAlignment alignment = {.stride_align = {63, 63, 63, 63}};

    gst_video_info_align(&info, &alignment);
    g_autoptr(GstBuffer) buffer =
        gst_buffer_new_allocate(NULL, info.size, &(GstAllocationParams){.align = 63});
    if (!gst_video_frame_map(frame, &info, buffer, GST_MAP_WRITE))
        bench_fail("a frame", "cannot map it");
}

static GstVideoInfo info_for(const char *format, CarveSize size)
{
    GstVideoInfo info;

    gst_video_info_set_format(&info, gst_video_format_from_string(format), size.width, size.height);
    return info;
}

/* Returns a copy of each buffer for the libraries, and then a frame for their result. */
static GArray *copy_frames(const GPtrArray *buffers, Case c)
{
    GArray *frames = g_array_new(FALSE, TRUE, sizeof(GstVideoFrame));
    const GstVideoInfo info = info_for(c.format, c.in);

    g_array_set_clear_func(g_array_set_size(frames, buffers->len + 1),
                           (GDestroyNotify)gst_video_frame_unmap);
    for (guint i = 0; i < buffers->len; i++) {
        GstVideoFrame *copy = &g_array_index(frames, GstVideoFrame, i), frame;

        map_aligned(copy, info);
        if (!gst_video_frame_map(&frame, &info, buffers->pdata[i], GST_MAP_READ))
            bench_fail("a frame", "cannot map it");
        gst_video_frame_copy(copy, &frame);
        gst_video_frame_unmap(&frame);
    }
    map_aligned(&g_array_index(frames, GstVideoFrame, buffers->len), info_for(c.format, c.out));
    return frames;
}

static void print_row(Case c, double times[N_COLUMNS][ROUNDS + 1])
{
    double ms[N_COLUMNS];

    printf("| %s %dx%d -> %dx%d |", c.format, c.in.width, c.in.height, c.out.width, c.out.height);
    for (int i = 0; i < N_COLUMNS; i++) {
        ms[i] = bench_median(times[i] + 1, ROUNDS);
        if (isnan(ms[i]))
            printf(" |");
        else if (i == BLIND || i == SEEING)
            printf(" %.2f (%.2f) |", ms[i], ms[i] / ms[CATROM]);
        else if (i == BLIND_TWO || i == SEEING_TWO)
            printf(" %.2f (%.2fx) |", ms[i], ms[i - 1] / ms[i]);
        else
            printf(" %.2f |", ms[i]);
    }
    puts("");
}

static void compare(Clip clip, Case c, char *const *properties)
{
    g_autoptr(GPtrArray) buffers = convert(clip, c);
    g_autoptr(GArray) copies = copy_frames(buffers, c);
    GstVideoFrame *frames = &g_array_index(copies, GstVideoFrame, 0);
    const int n = (int)buffers->len;
    GstHarness *harnesses[N_COLUMNS] = {
        [CATROM] = start("videoscale", (char *[]){"method=catrom", "add-borders=false", NULL}, c)};
    double times[N_COLUMNS][ROUNDS + 1];

    for (int i = BLIND; i < N_COLUMNS; i++) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, "backend=cpu", i < SEEING ? "detect=none" : "detect=auto",
                                i == BLIND || i == SEEING ? "n-threads=1" : "n-threads=2", NULL);
        g_strv_builder_addv(builder, (const char **)properties);
        g_auto(GStrv) all = g_strv_builder_end(builder);
        harnesses[i] = start("seamcarve", all, c);
    }
    for (guint round = 0; round <= ROUNDS; round++)
        for (int i = 0; i < N_COLUMNS; i++)
            times[i][round] = i == ZIMG      ? time_zimg(frames + n, frames, n) / n
                              : i == SWSCALE ? time_swscale(frames + n, frames, n) / n
                                             : play(harnesses[i], buffers, round);
    for (int i = CATROM; i < N_COLUMNS; i++)
        gst_harness_teardown(harnesses[i]);
    print_row(c, times);
}

static CarveSize size_from(char *const *words)
{
    return (CarveSize){(int)strtol(words[0], NULL, 10), (int)strtol(words[1], NULL, 10)};
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"I420", {1920, 1080}, {1440, 1080}}, {"I420", {1280, 720}, {640, 720}},
        {"I420", {1080, 1920}, {1080, 1080}}, {"I420", {3840, 2160}, {2880, 2160}},
        {"NV12", {1920, 1080}, {1440, 1080}}, {"RGBx", {1920, 1080}, {1440, 1080}},
    };

    gst_init(&argc, &argv);
    if (argc != 2 && argc < 7)
        bench_fail(
            "usage",
            "bench-scale CLIP.ppm [FORMAT WIDTH HEIGHT OUT_WIDTH OUT_HEIGHT [PROPERTY=VALUE ...]]");

    const Clip clip = clip_read(argv[1]);
    puts("| ms a frame | zimg | swscale | catrom | `detect=none` (over catrom) | two threads | "
         "all detectors (over catrom) | two threads |\n|---|---|---|---|---|---|---|---|");
    if (argc > 2)
        compare(clip, (Case){argv[2], size_from(argv + 3), size_from(argv + 5)}, argv + 7);
    for (size_t i = 0; argc == 2 && i < G_N_ELEMENTS(cases); i++)
        compare(clip, cases[i], (char *[]){NULL});
    clip_free(clip);
    return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/element/ramp.h"

#include <glib/gstdio.h>
#include <string.h>

static gchar *folder, *home;

void ramp_enter_folder(void)
{
    home = g_get_current_dir();
    folder = g_dir_make_tmp("a \"plan\" ! 100%d XXXXXX", NULL);
    CHECK(folder && !g_chdir(folder));
}

void ramp_leave_folder(void)
{
    g_unlink("plan.json");
    CHECK(!g_chdir(home) && !g_rmdir(folder));
    g_clear_pointer(&folder, g_free);
    g_clear_pointer(&home, g_free);
}

int ramp_count_files(void)
{
    g_autoptr(GDir) files = g_dir_open(".", 0, NULL);
    int count = 0;

    while (g_dir_read_name(files))
        count++;
    return count;
}

void ramp_write_plan(const char *text)
{
    CHECK(g_file_set_contents("plan.json", text, -1, NULL));
}

gchar *ramp_read_plan(void)
{
    gchar *text;

    CHECK(g_file_get_contents("plan.json", &text, NULL, NULL));
    return text;
}

GstBuffer *ramp_buffer(GstClockTime timestamp)
{
    guint8(*pixels)[RAMP_WIDTH][4] = g_malloc(RAMP_HEIGHT * sizeof *pixels);

    for (int y = 0; y < RAMP_HEIGHT; y++)
        for (int x = 0; x < RAMP_WIDTH; x++)
            memcpy(pixels[y][x], (guint8[]){x, y, 128, 255}, 4);

    GstBuffer *buffer = gst_buffer_new_wrapped(pixels, RAMP_HEIGHT * sizeof *pixels);
    GST_BUFFER_PTS(buffer) = timestamp;
    GST_BUFFER_DURATION(buffer) = HARNESS_FRAME;
    return buffer;
}

void ramp_push(Harness h, int first, int count)
{
    for (int i = first; i < first + count; i++)
        CHECK_EQUAL(gst_harness_push(h.gst, ramp_buffer(i * HARNESS_FRAME)), GST_FLOW_OK);
}

void ramp_seek(Harness h, GstClockTime start, GstClockTime time)
{
    GstSegment segment;

    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.start = segment.position = start;
    segment.time = time;
    CHECK(gst_harness_push_event(h.gst, gst_event_new_flush_start()));
    CHECK(gst_harness_push_event(h.gst, gst_event_new_flush_stop(TRUE)));
    CHECK(gst_harness_push_event(h.gst, gst_event_new_segment(&segment)));
}

void ramp_pixel(Harness h, GstBuffer *output, int x, int y, guint8 pixel[4])
{
    CHECK(output);
    CHECK_EQUAL(gst_buffer_extract(output, 4 * (y * harness_output_info(h).width + x), pixel, 4),
                4);
}

int ramp_pull_middle(Harness h)
{
    g_autoptr(GstBuffer) output = gst_harness_try_pull(h.gst);
    const GstVideoInfo info = harness_output_info(h);
    guint8 pixel[4];

    ramp_pixel(h, output, info.width / 2, info.height / 2, pixel);
    return pixel[0];
}

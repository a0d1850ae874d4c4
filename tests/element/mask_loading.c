/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* When the element reads its masks, what cuts that short, and what it says of them. The linker
 * sends its calls to libpng and to the engine through this file. */

#include <glib/gstdio.h>
#include <string.h>

#include "gst/gstseamcarve.h"
#include "tests/element/harness.h"
#include "tests/element/mask_writer.h"

#define CARVING "n-threads=1 width=40"

enum {
    SIDE = 32, /* of a mask */
};

static struct {
    int n_rows, n_masks; /* that have been decoded, and given to the engine */
    int action_row;      /* Before this row, `action` starts in `thread`. */
    GThreadFunc action;
    GThread *thread;
    Harness harness;
    gint has_flushed;
} seen;

void real_read_row(png_struct *png, png_byte *row,
                   png_byte *display) __asm__("__real_png_read_row");
void wrap_read_row(png_struct *png, png_byte *row,
                   png_byte *display) __asm__("__wrap_png_read_row");
CarveStatus real_set_mask(CarveEngine *engine, CarveMaskKind kind,
                          const CarveMask *mask) __asm__("__real_carve_set_mask");
CarveStatus wrap_set_mask(CarveEngine *engine, CarveMaskKind kind,
                          const CarveMask *mask) __asm__("__wrap_carve_set_mask");

static bool sink_pad_is_flushing(void)
{
    GstPad *pad = GST_BASE_TRANSFORM_SINK_PAD(seen.harness.element);

    GST_OBJECT_LOCK(pad);
    const bool is_flushing = GST_PAD_IS_FLUSHING(pad);
    GST_OBJECT_UNLOCK(pad);
    return is_flushing;
}

/* Either action goes as far as it can without the stream lock, which the reading holds. */
static gpointer flush(gpointer unused)
{
    CHECK(gst_harness_push_event(seen.harness.gst, gst_event_new_flush_start()));
    g_atomic_int_set(&seen.has_flushed, TRUE);
    CHECK(gst_harness_push_event(seen.harness.gst, gst_event_new_flush_stop(TRUE)));
    return NULL;
}

static gpointer restart(gpointer unused)
{
    CHECK_EQUAL(gst_element_set_state(seen.harness.element, GST_STATE_READY),
                GST_STATE_CHANGE_SUCCESS);
    CHECK_EQUAL(gst_element_set_state(seen.harness.element, GST_STATE_PLAYING),
                GST_STATE_CHANGE_SUCCESS);
    return NULL;
}

static bool action_is_waiting(void)
{
    return seen.action == flush ? g_atomic_int_get(&seen.has_flushed) && !sink_pad_is_flushing()
                                : sink_pad_is_flushing();
}

void wrap_read_row(png_struct *png, png_byte *row, png_byte *display)
{
    if (++seen.n_rows == seen.action_row) {
        seen.thread = g_thread_new(NULL, seen.action, NULL);
        while (!action_is_waiting())
            g_thread_yield();
    }
    real_read_row(png, row, display);
}

CarveStatus wrap_set_mask(CarveEngine *engine, CarveMaskKind kind, const CarveMask *mask)
{
    seen.n_masks += mask && mask->size.width > 1; /* not the blank one from the start */
    return real_set_mask(engine, kind, mask);
}

static Harness start(const char *properties)
{
    CHECK(GST_ELEMENT_REGISTER(seamcarve, NULL));
    memset(&seen, 0, sizeof seen);
    return seen.harness = harness_new(properties, HARNESS_CAPS, NULL);
}

/* The file has a band of `level` on black, and lacks its last `n_lost` bytes. */
static gchar *save_band(int level, int n_lost)
{
    guint16 samples[SIDE * SIDE];

    for (int i = 0; i < COUNT(samples); i++)
        samples[i] = i % SIDE >= 20 && i % SIDE < 28 ? level : 0;
    g_autoptr(GByteArray) bytes =
        mask_encode_png(&(PngFile){{SIDE, SIDE}, PNG_COLOR_TYPE_GRAY, 8, samples});
    return mask_save(g_byte_array_set_size(bytes, bytes->len - n_lost));
}

/* Pushes a frame, frees the harness, and returns the output. */
static GBytes *finish(Harness h)
{
    gpointer data;
    gsize size;

    harness_push(h, 0, 1);
    g_autoptr(GstBuffer) buffer = gst_harness_try_pull(h.gst);
    CHECK(buffer);
    gst_buffer_extract_dup(buffer, 0, -1, &data, &size);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING, NULL), 0);
    harness_free(h);
    return g_bytes_new_take(data, size);
}

static void check_interruption(GThreadFunc action)
{
    g_autofree gchar *path = save_band(255, 0);
    g_autoptr(GBytes) unmasked = finish(start(CARVING));

    for (int round = 0; round < test_amount(6, 200); round++) {
        const char *property = round % 2 ? "remove-mask-location" : "protect-mask-location";
        Harness h = start(CARVING);

        g_object_set(h.element, property, path, NULL);
        g_autoptr(GBytes) undisturbed = finish(h);
        CHECK(!g_bytes_equal(undisturbed, unmasked));

        h = start(CARVING);
        seen.action = action;
        seen.action_row = test_between(1, SIDE);
        test_case("%s, at row %d", property, seen.action_row);
        g_object_set(h.element, property, path, NULL);
        CHECK_EQUAL(gst_harness_push(h.gst, harness_buffer(h, 0, 0)), GST_FLOW_FLUSHING);
        g_thread_join(seen.thread);
        CHECK_EQUAL(seen.n_rows, seen.action_row);
        CHECK_EQUAL(seen.n_masks, 0);

        CHECK(gst_harness_push_event(h.gst, gst_event_new_stream_start("again")));
        harness_set_input_caps(h, HARNESS_CAPS);
        g_autoptr(GBytes) got = finish(h);
        CHECK_EQUAL(seen.n_masks, 1);
        CHECK(g_bytes_equal(got, undisturbed));
    }
    g_unlink(path);
}

static void a_flush_cuts_the_reading_short_and_it_is_done_again(void)
{
    check_interruption(flush);
}

static void a_restart_cuts_the_reading_short_and_it_is_done_again(void)
{
    check_interruption(restart);
}

static void a_mask_is_read_once_and_not_by_a_change_of_state(void)
{
    g_autofree gchar *path = save_band(255, 0);
    g_autofree gchar *properties = g_strconcat(CARVING " protect-mask-location=", path, NULL);
    const Harness h = start(properties);

    CHECK_EQUAL(seen.n_rows, 0);
    harness_push(h, 0, 3);
    CHECK_EQUAL(seen.n_rows, SIDE);
    harness_free(h);
    g_unlink(path);
}

static void a_missing_mask_fails_the_start(void)
{
    const Harness h = start(CARVING);

    gst_element_set_state(h.element, GST_STATE_READY);
    g_object_set(h.element, "remove-mask-location", "none.png", NULL);
    CHECK_EQUAL(gst_element_set_state(h.element, GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "\"none.png\": No such file"), 1);
    harness_free(h);
}

static void a_truncated_mask_is_an_error_in_passthrough_too(void)
{
    g_autofree gchar *path = save_band(255, 20);
    const Harness h = start("");

    g_object_set(h.element, "protect-mask-location", path, NULL);
    CHECK_EQUAL(gst_harness_push(h.gst, harness_buffer(h, 0, 0)), GST_FLOW_ERROR);
    CHECK(gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(h.element)));
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "truncated"), 1);
    harness_free(h);
    g_unlink(path);
}

static void a_mask_that_marks_nothing_warns_once(void)
{
    static const struct {
        const char *property;
        int level, n_warnings;
    } cases[] = {
        {"protect-mask-location", 0, 1},
        {"protect-mask-location", 1, 0},
        {"protect-mask-location", CARVE_MASK_LOW, 1},
        {"protect-mask-location", CARVE_MASK_LOW + 1, 0},
        {"remove-mask-location", CARVE_MASK_HIGH - 1, 1},
        {"remove-mask-location", CARVE_MASK_HIGH, 0},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        g_autofree gchar *path = save_band(cases[i].level, 0);
        const Harness h = start(CARVING);

        test_case("%s at level %d", cases[i].property, cases[i].level);
        g_object_set(h.element, cases[i].property, path, NULL);
        harness_push(h, 0, 3);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, "marks nothing"), cases[i].n_warnings);
        harness_free(h);
        g_unlink(path);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_flush_cuts_the_reading_short_and_it_is_done_again),
        TEST(a_restart_cuts_the_reading_short_and_it_is_done_again),
        TEST(a_mask_is_read_once_and_not_by_a_change_of_state),
        TEST(a_missing_mask_fails_the_start),
        TEST(a_truncated_mask_is_an_error_in_passthrough_too),
        TEST(a_mask_that_marks_nothing_warns_once),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}

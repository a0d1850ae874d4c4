/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Any text is refused as a plan with a reason, or is taken. A well-formed plan is always taken. */

#include "gst/gstseamcarveplanreader.h"
#include "tests/fuzz/fuzz.h"

const int fuzz_rounds = 3000;

static void append_pane(GString *text, Dice *dice, int index, int start)
{
    g_string_append_printf(text, "%s{\"to\":[0,0.%d,1,0.2],\"keys\":[", index ? "," : "",
                           2 * index);
    for (int i = 0, n = roll(dice, 1, 3); i < n; i++)
        g_string_append_printf(text, "%s{\"time\":%d.%d,\"from\":[0.%d,0,0.5,1]}", i ? "," : "",
                               start, i, roll(dice, 0, 5));
    g_string_append(text, "]}");
}

static GString *well_formed_plan(Dice *dice)
{
    static const gchar *const layouts[] = {"auto", "window", "stack", "fit"};
    GString *text = g_string_new("{\"version\":1,\"shots\":[");

    for (int i = 0, n = roll(dice, 0, 3); i < n; i++) {
        g_string_append_printf(text, "%s{\"start\":%d,", i ? "," : "", i);
        if (one_in(dice, 2))
            g_string_append_printf(text, "\"end\":%d.5,", i);
        g_string_append_printf(text, "\"layout\":\"%s\",\"panes\":[", PICK(dice, layouts));
        for (int pane = 0, n_panes = roll(dice, 0, CARVE_MAX_PANES); pane < n_panes; pane++)
            append_pane(text, dice, pane, i);
        g_string_append(text, "]}");
    }
    return g_string_append(text, "]}");
}

static void damage(GString *text, Dice *dice)
{
    static const gchar *const pieces[] = {
        "{",      "}",         "[",       "]",    "\"",
        ",",      ":",         "-",       ".",    "e",
        "0",      "9",         "0x",      "e999", "99999999999999999999",
        "null",   "true",      "{}",      "[]",   "\"\"",
        "\\",     "\\u",       "\\ud800", "\n",   "é",
        "var a=", "\"from\":", "\"to\":"};
    const int place = roll(dice, 0, (int)text->len),
              length = roll(dice, 0, one_in(dice, 4) ? 40 : 1);

    g_string_erase(text, place, MIN(length, (int)text->len - place));
    if (one_in(dice, 8))
        g_string_insert_c(text, place, (gchar)roll(dice, 0, 255));
    else
        g_string_insert(text, place, PICK(dice, pieces));
}

static gboolean is_taken(const gchar *text, gsize length)
{
    g_autoptr(GError) error = NULL;
    CarveEngine *engine;

    CHECK_EQUAL(
        carve_open(&engine, &(CarveParams){CARVE_MODE_AUTO, 1, .backend = CARVE_BACKEND_CPU}),
        CARVE_OK);
    const gboolean is_read = gst_seam_carve_plan_read_text(engine, text, length, &error);
    CHECK(is_read ? !error : error && *error->message && g_utf8_validate(error->message, -1, NULL));
    carve_close(engine);
    return is_read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Dice dice = {data, size};
    g_autoptr(GString) text = well_formed_plan(&dice);

    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    is_taken((const gchar *)data, size);
    CHECK(is_taken(text->str, text->len));
    for (int n = roll(&dice, 1, 4); n > 0; n--) {
        damage(text, &dice);
        is_taken(text->str, text->len);
    }
    return 0;
}

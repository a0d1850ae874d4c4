/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Any text is refused as a plan with a reason, or is taken. A well-formed plan is always taken. */

#include <string.h>

#include "gst/gstseamcarveplanformat.h"
#include "gst/gstseamcarveplanreader.h"
#include "tests/fuzz/fuzz.h"

const int fuzz_rounds = 3000;

static void append_pane(GString *text, Dice *dice, int index, int n_panes, int start)
{
    g_string_append(text, index ? ",{" : "{");
    if (n_panes > 1 || one_in(dice, 2))
        g_string_append_printf(text, "\"to\":[0,0.%d,1,0.2],", 2 * index);
    if (one_in(dice, 3)) {
        g_string_append(text, "\"from\":[0,0,1,1]}");
        return;
    }
    g_string_append(text, "\"keys\":[");
    for (int i = 0, n = roll(dice, 1, 3); i < n; i++)
        g_string_append_printf(text, "%s{\"time\":%d.%d,\"from\":[0.%d,0,0.5,1]}", i ? "," : "",
                               start, i, roll(dice, 0, 5));
    g_string_append(text, "]}");
}

static void append_shot(GString *text, Dice *dice, int start, gboolean is_bare)
{
    static const gchar *const layouts[] = {"auto", "window", "stack", "fit"};

    g_string_append(text, one_in(dice, 4) ? "{\"note\":\"\\\"é\\\\\"" : "{\"layuot\":null");
    if (start || one_in(dice, 2))
        g_string_append_printf(text, ",\"start\":%d", start);
    if (one_in(dice, 2))
        g_string_append_printf(text, ",\"end\":%d.5", start);
    if (!is_bare && !one_in(dice, 3))
        g_string_append_printf(text, ",\"layout\":\"%s\"", PICK(dice, layouts));
    if (!is_bare && !one_in(dice, 3)) {
        g_string_append(text, ",\"panes\":[");
        for (int i = 0, n = roll(dice, 0, CARVE_MAX_PANES); i < n; i++)
            append_pane(text, dice, i, n, start);
        g_string_append_c(text, ']');
    }
    g_string_append_c(text, '}');
}

/* Some have many shots that do nothing, of which the reader warns. */
static GString *well_formed_plan(Dice *dice)
{
    GString *text = g_string_new(one_in(dice, 8) ? "\xef\xbb\xbf" : "");
    const gboolean is_bare = one_in(dice, 8), is_reversed = one_in(dice, 4);

    g_string_append(text, "{\"version\":1,");
    if (one_in(dice, 2))
        g_string_append(text, "\"aspect\":0.5625,");
    g_string_append(text, "\n\"shots\":[");
    for (int i = 0, n = roll(dice, 0, is_bare ? 20 : 3); i < n; i++) {
        g_string_append(text, i ? ",\n" : "");
        append_shot(text, dice, is_reversed ? n - 1 - i : i, is_bare);
    }
    return g_string_append(text, "]}");
}

/* Replaces a field's value, and keeps the old one under another name. The text then stays JSON, and
 * so reaches the checks of what it means. */
static void replace_value(GString *text, Dice *dice)
{
    static const gchar *const values[] = {"-1",
                                          "0",
                                          "2",
                                          "1e999",
                                          "1e-07",
                                          "null",
                                          "\"grid\"",
                                          "{}",
                                          "[]",
                                          "[1]",
                                          "[{}]",
                                          "[0,0,1,1]",
                                          "[0,0,2,0]",
                                          "[0,0,1,null]",
                                          "[{},{},{},{},{}]",
                                          "[{\"keys\":1,\"from\":1}]",
                                          "[{\"from\":1}]"};
    const gchar *colon = strchr(text->str + roll(dice, 0, (int)text->len), ':');

    if (!colon)
        return;

    g_autofree gchar *piece = g_strconcat(":", PICK(dice, values), ",\"old\"", NULL);
    g_string_insert(text, colon - text->str, piece);
}

static void damage(GString *text, Dice *dice)
{
    static const gchar *const pieces[] = {
        "{",           "}",         "[",       "]",    "\"",
        ",",           ":",         "-",       ".",    "e",
        "0",           "9",         "0x",      "e999", "99999999999999999999",
        "null",        "true",      "{}",      "[]",   "\"\"",
        "\\",          "\\u",       "\\ud800", "\n",   "é",
        "var a=",      "\"from\":", "\"to\":", "/",    "'",
        "\"start\":0,"};
    const int place = roll(dice, 0, (int)text->len),
              length = roll(dice, 0, one_in(dice, 4) ? 40 : 1);

    g_string_erase(text, place, MIN(length, (int)text->len - place));
    if (one_in(dice, 8)) {
        g_string_insert_c(text, place, (gchar)roll(dice, 0, 255));
        return;
    }

    const gchar *piece = PICK(dice, pieces);
    for (int n = one_in(dice, 16) ? 2 * GST_SEAM_CARVE_PLAN_MAX_DEPTH : 1; n > 0; n--)
        g_string_insert(text, place, piece);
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
        if (one_in(&dice, 2))
            replace_value(text, &dice);
        else
            damage(text, &dice);
        is_taken(text->str, text->len);
    }
    return 0;
}

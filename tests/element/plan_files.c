/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reader and the writer of plan files. The linker sends the reader's shots through this file,
 * which notes them. In the texts here, ` stands for a double quote. */

#include <string.h>

#include "gst/gstseamcarveplanformat.h"
#include "gst/gstseamcarveplanreader.h"
#include "gst/gstseamcarveplanwriter.h"
#include "tests/element/ramp.h"

#define PLAN(shots) "{`version`: 1, `shots`: [" shots "]}"
#define PANES(panes) PLAN("{`panes`: [" panes "]}")
#define FROM "`from`: [0, 0, 1, 1]"

enum {
    N_KEPT = 4, /* shots, and keys of each pane */
};

typedef struct Shot {
    CarveShot shot;
    CarveShotPane panes[CARVE_MAX_PANES];
    CarveKey keys[CARVE_MAX_PANES][N_KEPT];
} Shot;

static Shot got[N_KEPT];
static int n_got;

CarveStatus real_add(CarveEngine *engine, const CarveShot *shot) __asm__("__real_carve_add_shot");
CarveStatus note_add(CarveEngine *engine, const CarveShot *shot) __asm__("__wrap_carve_add_shot");

CarveStatus note_add(CarveEngine *engine, const CarveShot *shot)
{
    Shot *copy = &got[MIN(n_got, N_KEPT - 1)];

    n_got++;
    copy->shot = *shot;
    for (int i = 0; i < shot->n_panes; i++) {
        copy->panes[i] = shot->panes[i];
        memcpy(copy->keys[i], shot->panes[i].keys,
               MIN(shot->panes[i].n_keys, N_KEPT) * sizeof(CarveKey));
    }
    return real_add(engine, shot);
}

/* Reads the text, or with NULL plan.json. With `words`, that must fail and say them. */
static void check_reading(const char *text, const char *words)
{
    g_autofree gchar *json = text ? g_strdelimit(g_strdup(text), "`", '"') : NULL;
    g_autofree gchar *cause = words ? g_strdelimit(g_strdup(words), "`", '"') : NULL;
    g_autoptr(GError) error = NULL;
    GstSeamCarvePlanSummary summary = {0};
    CarveEngine *engine;

    n_got = 0;
    CHECK_EQUAL(
        carve_open(&engine, &(CarveParams){CARVE_MODE_REFRAME, 1, .backend = CARVE_BACKEND_CPU}),
        CARVE_OK);
    const gboolean is_read =
        json ? gst_seam_carve_plan_read_text(engine, json, strlen(json), &error)
             : gst_seam_carve_plan_read_file(engine, "plan.json", &summary, &error);
    test_case("%.90s gave: %s", json ? json : "plan.json", error ? error->message : "no error");
    CHECK(words ? !is_read && error && strstr(error->message, cause) : is_read && !error);
    gst_seam_carve_plan_summary_clear(&summary);
    carve_close(engine);
}

static void check_area(CarveArea area, CarveArea expected, double tolerance)
{
    CHECK_WITHIN(area.x - expected.x, -tolerance, tolerance);
    CHECK_WITHIN(area.y - expected.y, -tolerance, tolerance);
    CHECK_WITHIN(area.width - expected.width, -tolerance, tolerance);
    CHECK_WITHIN(area.height - expected.height, -tolerance, tolerance);
}

static void what_is_left_out_has_a_default(void)
{
    check_reading(PLAN("{`start`: 9, `layout`: `fit`}, {`panes`: [{`from`: [0.5, 0, 0.25, 1]}]},"
                       "{`start`: 4.2, `end`: 5}, {`start`: 6, `layout`: `auto`}"),
                  NULL);
    CHECK_EQUAL(n_got, 4);
    CHECK_EQUAL(got[0].shot.end, G_MAXINT64);
    CHECK_EQUAL(got[0].shot.layout, CARVE_LAYOUT_FIT);
    CHECK_EQUAL(got[1].shot.start, 0);
    CHECK_EQUAL(got[1].shot.end, 4200 * GST_MSECOND);
    CHECK_EQUAL(got[1].panes[0].n_keys, 1);
    check_area(got[1].panes[0].to, (CarveArea){0, 0, 1, 1}, 0);
    check_area(got[1].keys[0][0].from, (CarveArea){0.5, 0, 0.25, 1}, 0);
    CHECK_EQUAL(got[2].shot.layout, CARVE_LAYOUT_SINGLE);
    CHECK_EQUAL(got[2].shot.n_panes, 0);
    CHECK_EQUAL(got[3].shot.end, 9 * GST_SECOND);
    CHECK_EQUAL(got[3].shot.layout, CARVE_LAYOUT_AUTO);
}

static void other_programs_spellings_are_read(void)
{
    static const char *const texts[] = {
        "\xef\xbb\xbf\r\n{`version`: 1.0,\r\n\t`shots`: [{`start`: 1.001}]}\r\n",
        "{`shots`: [{`start`: 1001e-03}], `version`: 1}",
        PLAN("{`start`: 1.001E+00, `note`: {`a`: [null, true, `é ]} /* it's #007`]}}"),
        PLAN("{`note`: `\\`[\\\\`, `a`: `\\ud800`, `b`: `\\u1`, `c`: `C:\\new`, `start`: 1.001}"),
        PLAN("{`start`: 1.0010009999}"),
    };

    for (int i = 0; i < COUNT(texts); i++) {
        check_reading(texts[i], NULL);
        CHECK_EQUAL(n_got, 1);
        CHECK_EQUAL(got[0].shot.start, 1001 * GST_MSECOND);
    }
}

static void a_mistake_is_named_with_its_place(void)
{
    static const char *const cases[][2] = {
        {" \n", "empty"},
        {"[]", "not a JSON object"},
        {"\xff\xfe{", "UTF-8"},
        {"{`version`: 1,\n`shots`: [", "Line 2: The file ends"},
        {"{`version`: 1,\n`shots: []}", "Line 2: A string has no closing quote"},
        {"{`version`: 1,\n\n`shots`: [{},]}", "Line 3:"},
        {PLAN("{`start`: 1} {`start`: 2}"), "Line 1:"},
        {PLAN("{`start`: 1 `end`: 2}"), "Line 1:"},
        {PLAN("{`start`: 1,5}"), "Line 1:"},
        {PLAN("{`start`: 1:30}"), "Line 1:"},
        {PLAN("{`start`: 1, `a`: {`start`: 1},\n`start`: 2}"), "Line 2: An object has the same"},
        {PLAN("/* first */"), "no comments"},
        {PLAN("{'start': 1}"), "double quotes"},
        {PLAN("{`start`: 010}"), "leading zero"},
        {PLAN("") "\n" PLAN(""), "Line 2: There is more text"},
        {"{`shots`: []}", "`version`: 1"},
        {"{`version`: `1`, `shots`: []}", "`version`: 1"},
        {"{`version`: 2}", "needs a newer seamcarve"},
        {"{`version`: 1, `shot`: []}", "`shots`"},
        {"{`version`: 1, `shots`: {}}", "`shots`"},
        {"{`version`: 1, `shots`: [], `aspect`: `9:16`}", "`aspect` must be a number"},
        {"{`version`: 1, `shots`: [], `aspect`: 0}", "`aspect` must be a number"},
        {"{`version`: 1, `shots`: [], `aspect`: 1e999}", "`aspect` must be a number"},
        {PLAN("{}, 3"), "Shot 2: It must be an object"},
        {PLAN("{`start`: `1`}"), "Shot 1: `start` must be a number"},
        {PLAN("{`start`: -1}"), "Shot 1, at -1 s: `start`"},
        {PLAN("{`start`: 1e999}"), "`start`"},
        {PLAN("{`start`: 18446744073709551617}"), "`start`"},
        {PLAN("{`start`: 1.5, `end`: null}"), "Shot 1, at 1.5 s: `end`"},
        {PLAN("{`start`: 2, `end`: 1}"), "Shot 1, at 2 s: "},
        {PLAN("{`start`: 2}, {`start`: 2}"), "Shot 2, at 2 s: "},
        {PLAN("{`layout`: `Fit`}"), "not `Fit`"},
        {PLAN("{`layout`: 4}"), "`layout` must be"},
        {PLAN("{" FROM "}"), "belong to a pane"},
        {PLAN("{`panes`: {}}"), "`panes` must be an array"},
        {PANES("{}, {}, {}, {}, {}"), "up to 4 panes"},
        {PANES("{}"), "Pane 1: It must have either"},
        {PANES("{" FROM ", `keys`: []}"), "Pane 1: It must have either"},
        {PANES("{`keys`: []}"), "`keys` must be"},
        {PANES("{`from`: [0, 0, 1]}"), "`from` must be four numbers"},
        {PANES("{`from`: [0, 0, 1, true]}"), "`from` must be four numbers"},
        {PANES("{`from`: [0, 0, 608, 1080]}"), "Shot 1: "},
        {PANES("{`to`: [0, 0, 1, 0.5], " FROM "}, {" FROM "}"), "Pane 2: `to` must be"},
        {PANES("{`keys`: [{`time`: 1, " FROM "}, {" FROM "}]}"), "Pane 1: Key 2: `time`"},
        {PANES("{`keys`: [{`time`: 2, " FROM "}, {`time`: 1, " FROM "}]}"), "Shot 1: "},
    };

    for (int i = 0; i < COUNT(cases); i++)
        check_reading(cases[i][0], cases[i][1]);
}

static void check_repeating(const char *head, const char *piece, int count, const char *tail,
                            const char *words)
{
    g_autoptr(GString) text = g_string_new(head);

    while (count--)
        g_string_append(text, piece);
    check_reading(g_string_append(text, tail)->str, words);
}

static void the_limits_hold(void)
{
    check_repeating("{`a`: ", "[", 1000000, "", "nested too deeply");
    check_repeating("{`a`: `\\u1`, `b`: ", "[", 1000000, "`}", "nested too deeply");
    check_repeating("{`a`: /* ` */", "[", 1000000, "`}", "no comments");
    check_repeating("{`a`: [", "0,", GST_SEAM_CARVE_PLAN_MAX_VALUES, "0]}",
                    "limit of 1000000 values");
    check_repeating("{`version`: 1, `shots`: [", "0,", CARVE_MAX_SHOTS, "0]}",
                    "limit of 65536 shots");
    check_repeating("{`version`: 1, `shots`: [{`panes`: [{`keys`: [", "0,", CARVE_MAX_KEYS,
                    "0]}]}]}", "1 to 65536 keys");
}

static void write_shots(const CarveShot *const *shots, int count)
{
    g_autoptr(GstSeamCarvePlanWriter) writer = gst_seam_carve_plan_writer_new("plan.json", NULL);

    CHECK(writer);
    for (int i = 0; i < count; i++)
        CHECK(gst_seam_carve_plan_writer_add(writer, shots[i], NULL));
    CHECK(gst_seam_carve_plan_writer_commit(writer, 9.0 / 16, NULL));
}

static void a_saved_plan_is_short_and_has_a_key_on_each_line(void)
{
    const CarveKey keys[] = {{66666666, {0.1, 0, 0.31640625, 1}},
                             {66666999, {0.2, 0, 0.31640625, 1}},
                             {2050000000, {0.68359375, 0, 0.31640625, 1}}};
    const CarveShotPane pane = {{0, 0, 1, 1}, keys, COUNT(keys)};
    const CarveShot *const shots[] = {
        &(CarveShot){sizeof **shots, 66666666, 4200000000, CARVE_LAYOUT_WINDOW, &pane, 1},
        &(CarveShot){sizeof **shots, 4200000000, 4200000001, CARVE_LAYOUT_STACK},
        &(CarveShot){sizeof **shots, 4200000001, 10000000000},
        &(CarveShot){sizeof **shots, 10000000000, G_MAXINT64, CARVE_LAYOUT_FIT},
    };

    ramp_enter_folder();
    write_shots(shots, COUNT(shots));
    g_autofree gchar *text = ramp_read_plan();
    CHECK(g_str_equal(g_strdelimit(text, "\"", '`'),
                      "{`version`: 1, `shots`: [\n"
                      "  {`start`: 0.066666, `end`: 4.2, `layout`: `window`, `panes`: [\n"
                      "    {`to`: [0, 0, 1, 1], `keys`: [\n"
                      "      {`time`: 0.066666, `from`: [0.1, 0, 0.31641, 1]},\n"
                      "      {`time`: 2.05, `from`: [0.68359, 0, 0.31641, 1]}]}]},\n"
                      "  {`start`: 4.2, `end`: 10},\n"
                      "  {`start`: 10, `layout`: `fit`}\n"
                      "], `aspect`: 0.5625}\n"));
    ramp_leave_folder();
}

/* The panes are bands that touch, and each view touches the input's right edge. Those are the cases
 * that rounding could make wrong. */
static void make_shot(Shot *made, gint64 start)
{
    const int n_panes = test_between(0, CARVE_MAX_PANES);
    gint64 end = start + test_between(1000, 2000000000);
    double top = 0;

    for (int i = 0; i < n_panes; i++) {
        const double bottom = i + 1 == n_panes ? 1 : top + test_between(2, 200) / 640.0;

        made->panes[i] =
            (CarveShotPane){{0, top, 1, bottom - top}, made->keys[i], test_between(1, N_KEPT)};
        for (int k = 0; k < N_KEPT; k++) {
            const double x = test_between(0, 1900) / 1920.0;

            made->keys[i][k] = (CarveKey){end, {x, test_between(0, 100) / 333.0, 1 - x, 0.5}};
            end += test_between(1000, 2000000000);
        }
        top = bottom;
    }
    made->shot = (CarveShot){sizeof(CarveShot), start,  end, test_between(0, CARVE_N_LAYOUTS - 1),
                             made->panes,       n_panes};
}

static void check_shot(const Shot *read, const Shot *made)
{
    CHECK_EQUAL(read->shot.start, made->shot.start / 1000 * 1000);
    CHECK_EQUAL(read->shot.end, made->shot.end / 1000 * 1000);
    CHECK_EQUAL(read->shot.layout, made->shot.layout);
    CHECK_EQUAL(read->shot.n_panes, made->shot.n_panes);
    for (int i = 0; i < made->shot.n_panes; i++) {
        check_area(read->panes[i].to, made->panes[i].to, 1.01e-5);
        CHECK_EQUAL(read->panes[i].n_keys, made->panes[i].n_keys);
        for (int k = 0; k < made->panes[i].n_keys; k++) {
            CHECK_EQUAL(read->keys[i][k].time, made->keys[i][k].time / 1000 * 1000);
            check_area(read->keys[i][k].from, made->keys[i][k].from, 1.01e-5);
        }
    }
}

static void what_is_written_is_read_back(void)
{
    ramp_enter_folder();
    for (int round = 0; round < test_amount(60, 3000); round++) {
        Shot made[N_KEPT];
        const CarveShot *shots[N_KEPT];

        for (int i = 0; i < N_KEPT; i++) {
            make_shot(&made[i], i ? shots[i - 1]->end
                                  : (gint64)test_between(0, 1 << 30) << test_between(0, 29));
            shots[i] = &made[i].shot;
        }
        write_shots(shots, N_KEPT);
        check_reading(NULL, NULL);
        CHECK_EQUAL(n_got, N_KEPT);
        for (int i = 0; i < N_KEPT; i++)
            check_shot(&got[i], &made[i]);
    }
    ramp_leave_folder();
}

/* Writes copies of a shot, one a second, until the writer refuses one. */
static int count_until_refused(CarveShot shot, const char *words)
{
    g_autoptr(GstSeamCarvePlanWriter) writer = gst_seam_carve_plan_writer_new("plan.json", NULL);
    g_autoptr(GError) error = NULL;
    int count = 0;

    for (; count <= CARVE_MAX_SHOTS && gst_seam_carve_plan_writer_add(writer, &shot, &error);
         count++) {
        shot.start += GST_SECOND;
        shot.end += GST_SECOND;
    }
    CHECK(error && strstr(error->message, words));
    return count;
}

static void the_writer_stays_within_the_readers_limits(void)
{
    g_autofree CarveKey *keys = g_new(CarveKey, CARVE_MAX_KEYS + 1);
    CarveShotPane pane = {{0, 0, 1, 1}, keys, CARVE_MAX_KEYS};
    const CarveShot long_shot = {sizeof long_shot, 0, GST_SECOND, .panes = &pane, .n_panes = 1};
    const gint64 latest = GST_SEAM_CARVE_PLAN_MAX_SECONDS * GST_SECOND;

    for (int i = 0; i <= CARVE_MAX_KEYS; i++)
        keys[i] = (CarveKey){i * GST_USECOND, {0, 0, 1, 1}};
    ramp_enter_folder();
    CHECK_EQUAL(count_until_refused((CarveShot){0, 0, GST_SECOND}, "shots"), CARVE_MAX_SHOTS);
    CHECK_EQUAL(count_until_refused((CarveShot){0, latest - GST_SECOND, latest}, "seconds"), 1);
    CHECK_EQUAL(count_until_refused(long_shot, "values"), 2);
    pane.n_keys++;
    CHECK_EQUAL(count_until_refused(long_shot, "keys"), 0);
    CHECK_EQUAL(ramp_count_files(), 0);
    ramp_leave_folder();
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(what_is_left_out_has_a_default),
        TEST(other_programs_spellings_are_read),
        TEST(a_mistake_is_named_with_its_place),
        TEST(the_limits_hold),
        TEST(a_saved_plan_is_short_and_has_a_key_on_each_line),
        TEST(what_is_written_is_read_back),
        TEST(the_writer_stays_within_the_readers_limits),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}

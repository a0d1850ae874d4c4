/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/detect/bar_finder.h"

#include "tests/detect/canvas.h"

enum {
    LENGTH = 360,
    BAR = 45
};

static const CarveSpan whole = {0, LENGTH}, boxed = {BAR, LENGTH - BAR};

#define CHECK_SPAN(got, expected)                                                                  \
    do {                                                                                           \
        const CarveSpan got_span = (got);                                                          \
        CHECK_EQUAL(got_span.begin, (expected).begin);                                             \
        CHECK_EQUAL(got_span.end, (expected).end);                                                 \
    } while (0)

static void fill_columns(CarvePlane probes, int begin, int end, int low, int high)
{
    fill_box(probes, (CarveBox){begin, 0, end - begin, CARVE_BAR_PROBES}, low, high);
}

static void draw_boxed(CarvePlane probes, CarveSpan picture)
{
    fill_canvas(probes, BLACK, BLACK);
    fill_columns(probes, picture.begin, picture.end, 60, 200);
}

/* A probe meets the ink of a line of text about half of the time. */
static void draw_text(CarvePlane probes, int begin, int end)
{
    for (int y = 4; y < CARVE_BAR_PROBES - 4; y++)
        for (int x = begin; x < end; x += 3)
            if (test_between(0, 4) < (x == begin ? 3 : 2))
                fill_box(probes, (CarveBox){x, y, 3, 1}, WHITE, WHITE);
}

static CarveSpan first_look(CarvePlane probes)
{
    CarveBarFinder finder = {0};

    return carve_find_bars(&finder, probes);
}

static void a_padded_picture_gives_exactly_its_span(void)
{
    for (int i = 0; i < test_amount(300, 10000); i++) {
        const int length = i ? test_between(8, 700) : 16384, black = i % 2 * BLACK;
        const int begin = test_between(0, length * 3 / 8);
        const CarveSpan picture = {begin, length - test_between(0, length * 3 / 8)};
        const int rim = test_between(0, 9), rim_level = black + (2 << test_between(0, 6));
        const CarvePlane probes = new_canvas(length, CARVE_BAR_PROBES);

        test_case("%d to %d of %d, black %d, rim of %d at %d", begin, picture.end, length, black,
                  rim, rim_level);
        fill_canvas(probes, black, black);
        fill_columns(probes, begin, picture.end, rim_level, rim_level);
        fill_columns(probes, begin + rim, picture.end - rim, black + 2, WHITE);
        /* Without bars, so dim a rim is itself black. */
        if (rim_level > BLACK + 4 || (begin && picture.end < length))
            CHECK_SPAN(first_look(probes), picture);
        free(probes.data);
    }
}

static void noise_and_ringing_do_not_move_the_edge(void)
{
    const CarvePlane probes = new_canvas(LENGTH, CARVE_BAR_PROBES);

    for (int i = 0; i < test_amount(50, 1000); i++) {
        const CarveSpan picture = {BAR, LENGTH - test_between(20, 90)};

        fill_canvas(probes, BLACK - i % 3, BLACK + i % 3);
        fill_columns(probes, picture.begin - 6, picture.end + 6, BLACK - 4, BLACK + 6);
        fill_columns(probes, picture.begin, picture.end, 60, 200);
        CHECK_SPAN(first_look(probes), picture);
    }
    free(probes.data);
}

static void bars_may_hold_a_logo_and_a_subtitle(void)
{
    const CarvePlane probes = new_canvas(LENGTH, CARVE_BAR_PROBES);

    for (int gap = 2; gap < 28; gap++) {
        test_case("gap %d", gap);
        draw_boxed(probes, boxed);
        fill_box(probes, (CarveBox){gap - 2, 1, 50, 8}, WHITE, WHITE);
        draw_text(probes, boxed.end + gap, boxed.end + gap + 15);
        CHECK_SPAN(first_look(probes), boxed);
    }
    free(probes.data);
}

static void an_edge_in_shadow_is_found_by_its_mirror_image(void)
{
    const CarvePlane probes = new_canvas(LENGTH, CARVE_BAR_PROBES);

    draw_boxed(probes, boxed);
    fill_box(probes, (CarveBox){0, 0, LENGTH / 2, 50}, BLACK, BLACK);
    CHECK_SPAN(first_look(probes), boxed);
    free(probes.data);
}

static void dark_scenes_are_not_bars(void)
{
    const CarvePlane probes = new_canvas(LENGTH, CARVE_BAR_PROBES);

    for (int i = 0; i < test_amount(30, 1000); i++) {
        test_case("night %d", i);
        fill_canvas(probes, BLACK, BLACK + i % 4);
        scatter_boxes(probes, 30, 12, 30, WHITE);
        CHECK_SPAN(first_look(probes), whole);

        test_case("titles %d", i);
        fill_canvas(probes, BLACK, BLACK);
        for (int x = test_between(20, 100); x < 280; x += 24)
            draw_text(probes, x, x + 15);
        CHECK_SPAN(first_look(probes), whole);

        test_case("wall %d", i);
        fill_canvas(probes, 60, 200);
        fill_columns(probes, 0, test_between(10, 150), BLACK, BLACK + 2 + i % 8);
        CHECK_SPAN(first_look(probes), whole);

        test_case("vignette %d", i);
        for (int y = 0; y < CARVE_BAR_PROBES; y++)
            for (int x = 0; x < LENGTH; x++) {
                const int dx = x - LENGTH / 2, dy = (y - CARVE_BAR_PROBES / 2) * (1 + i % 5);
                carve_row(probes, y)[x] =
                    (uint8_t)carve_max(200 - (dx * dx + dy * dy) / 100, BLACK);
            }
        CHECK_SPAN(first_look(probes), whole);
    }
    free(probes.data);
}

static void bars_hold_through_jitter_subtitles_a_flash_and_a_fade(void)
{
    const CarvePlane probes = new_canvas(LENGTH, CARVE_BAR_PROBES);
    CarveBarFinder finder = {0};

    for (int i = 0; i < 50; i++) {
        test_case("look %d", i);
        draw_boxed(probes, (CarveSpan){BAR + i / 5 % 2, boxed.end});
        if (i >= 10 && i < 20)
            draw_text(probes, boxed.end - 6, boxed.end + 9);
        if (i == 25)
            fill_canvas(probes, WHITE, WHITE);
        if (i >= 30)
            fill_columns(probes, BAR, boxed.end, BLACK, carve_max(BLACK, 56 - i));
        CHECK_SPAN(carve_find_bars(&finder, probes), boxed);
    }
    free(probes.data);
}

static int looks_until(CarveBarFinder *finder, CarvePlane probes, CarveSpan picture)
{
    draw_boxed(probes, picture);
    for (int n = 1;; n++) {
        const CarveSpan span = carve_find_bars(finder, probes);
        if (span.begin == picture.begin && span.end == picture.end)
            return n;
        CHECK(n < 100);
    }
}

static void bars_go_sooner_than_they_come(void)
{
    const CarvePlane probes = new_canvas(LENGTH, CARVE_BAR_PROBES);
    CarveBarFinder finder = {0};

    CHECK_EQUAL(looks_until(&finder, probes, whole), 1);
    CHECK_EQUAL(looks_until(&finder, probes, boxed), 3);
    CHECK_EQUAL(looks_until(&finder, probes, whole), 2);
    CHECK_EQUAL(looks_until(&finder, probes, boxed), 9);
    free(probes.data);
}

static void any_probes_give_a_span_within_the_frame(void)
{
    for (int length = 1; length <= test_amount(120, 1000); length++) {
        const CarvePlane probes = new_canvas(length, CARVE_BAR_PROBES);
        CarveBarFinder finder = {0};

        test_case("length %d", length);
        for (int i = 0; i < 24; i++) {
            if (i % 4 == 0) {
                const int begin = test_between(0, length);
                draw_boxed(probes, (CarveSpan){begin, test_between(begin, length)});
                scatter_boxes(probes, i, 40, 0, 40);
            }
            const CarveSpan span = carve_find_bars(&finder, probes);
            CHECK_WITHIN(span.begin, 0, span.end - 1);
            CHECK(span.end <= length);
        }
        free(probes.data);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_padded_picture_gives_exactly_its_span),
        TEST(noise_and_ringing_do_not_move_the_edge),
        TEST(bars_may_hold_a_logo_and_a_subtitle),
        TEST(an_edge_in_shadow_is_found_by_its_mirror_image),
        TEST(dark_scenes_are_not_bars),
        TEST(bars_hold_through_jitter_subtitles_a_flash_and_a_fade),
        TEST(bars_go_sooner_than_they_come),
        TEST(any_probes_give_a_span_within_the_frame),
    };

    return test_main(tests, COUNT(tests), argc, argv);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/detect/text_finder.h"

#include <string.h>

#include "tests/detect/lettering.h"

enum {
    WIDTH = 640,
    HEIGHT = 360
};

/* Gives the finder no more memory than it asks for, and that dirty. */
static int find(CarvePlane luma, CarveBox lines[CARVE_MAX_TEXT_LINES])
{
    CarveTextFinder finder = {0};
    CarveArena arena = {0};

    carve_text_finder_reserve(&finder, &arena, luma.width * luma.height);
    CHECK(carve_arena_allocate(&arena));
    carve_text_finder_reserve(&finder, &arena, luma.width * luma.height);
    memset(arena.block, test_between(0, UINT8_MAX), arena.used);

    const int n = carve_find_text(&finder, luma, lines);
    carve_arena_free(&arena);
    CHECK_WITHIN(n, 0, CARVE_MAX_TEXT_LINES);
    for (int i = 0; i < n; i++) {
        CHECK_WITHIN(lines[i].width, 1, luma.width - lines[i].x);
        CHECK_WITHIN(lines[i].height, 1, luma.height - lines[i].y);
        CHECK(lines[i].x >= 0 && lines[i].y >= 0);
    }
    return n;
}

/* Whether a box holds the line, give or take a letter at each end, and not much else. */
static bool is_found(CarveBox line, const CarveBox *boxes, int n)
{
    for (const CarveBox *box = boxes; box < boxes + n; box++)
        if (abs(box->x - line.x) <= line.height &&
            abs(box->x + box->width - line.x - line.width) <= line.height && box->y <= line.y + 1 &&
            box->y + box->height >= line.y + line.height - 1 && box->height <= 2 * line.height + 4)
            return true;
    return false;
}

static void check_random_line(CarvePlane canvas, Style style)
{
    CarveBox boxes[CARVE_MAX_TEXT_LINES];
    const int width = test_between(canvas.width / 2, canvas.width - 16);
    const int x = test_between(4, canvas.width - width - 4);
    const int y = test_between(8, canvas.height - style.size - 8);
    const CarveBox line = draw_line(canvas, x, y, width, style);

    test_case("size %d, ink %d, at %d,%d, %d wide", style.size, style.ink, x, y, line.width);
    CHECK_EQUAL(find(canvas, boxes), 1);
    CHECK(is_found(line, boxes, 1));
}

static void a_line_of_any_size_gets_one_box(void)
{
    for (int size = 8; size <= 36; size++) {
        const CarvePlane canvas = size % 3 ? new_canvas(WIDTH, HEIGHT) : new_canvas(HEIGHT, WIDTH);
        const int ground = size % 2 ? 40 : 220;

        fill_canvas(canvas, ground - 3, ground + 3);
        check_random_line(canvas, (Style){size, size % 2 ? 180 : 30});
        free(canvas.data);
    }
}

static void plain_white_subtitles_part_from_a_busy_ground(void)
{
    const CarvePlane canvas = new_canvas(WIDTH, HEIGHT);

    for (int i = 0; i < test_amount(20, 300); i++) {
        fill_canvas(canvas, 128, 128);
        scatter_boxes(canvas, 4000, 16, 90, 190);
        check_random_line(canvas, (Style){test_between(10, 24), WHITE});
    }
    free(canvas.data);
}

static void outlined_subtitles_are_found_on_white(void)
{
    const CarvePlane canvas = new_canvas(WIDTH, HEIGHT);

    for (int size = 12; size <= 28; size += 2) {
        fill_canvas(canvas, WHITE, WHITE);
        check_random_line(canvas, (Style){size, WHITE, true});
    }
    free(canvas.data);
}

static void each_line_of_a_slide_gets_its_own_box(void)
{
    const CarvePlane canvas = new_canvas(WIDTH, HEIGHT);
    CarveBox lines[12], boxes[CARVE_MAX_TEXT_LINES];

    fill_canvas(canvas, WHITE, WHITE);
    for (int i = 0; i < COUNT(lines); i++)
        lines[i] = draw_line(canvas, 40, 20 + 20 * i, test_between(150, 560), (Style){14, BLACK});
    CHECK_EQUAL(find(canvas, boxes), COUNT(lines));
    for (int i = 0; i < COUNT(lines); i++)
        CHECK(is_found(lines[i], boxes, COUNT(lines)));
    free(canvas.data);
}

static void a_full_page_fills_the_list(void)
{
    const CarvePlane canvas = new_canvas(HEIGHT, WIDTH);
    CarveBox boxes[CARVE_MAX_TEXT_LINES];

    fill_canvas(canvas, WHITE, WHITE);
    for (int y = 4; y < canvas.height; y += 14)
        draw_line(canvas, 10, y, 300, (Style){8, BLACK});
    CHECK_EQUAL(find(canvas, boxes), CARVE_MAX_TEXT_LINES);
    free(canvas.data);
}

static void noise_and_foliage_seldom_pass_for_text(void)
{
    const CarvePlane canvas = new_canvas(WIDTH, HEIGHT);
    CarveBox boxes[CARVE_MAX_TEXT_LINES];
    int n_false_alarms = 0;

    for (int range = 0; range <= UINT8_MAX; range += 51) {
        fill_canvas(canvas, 0, range);
        n_false_alarms += find(canvas, boxes) > 0;
        scatter_boxes(canvas, 30000, 8, 0, range);
        n_false_alarms += find(canvas, boxes) > 0;
    }
    CHECK_WITHIN(n_false_alarms, 0, 2);
    free(canvas.data);
}

static void a_fence_is_not_text(void)
{
    const CarvePlane canvas = new_canvas(WIDTH, HEIGHT);
    CarveBox boxes[CARVE_MAX_TEXT_LINES];

    for (int height = 24; height < 200; height += height / 4) {
        const int pitch = test_between(5, 16);

        test_case("height %d, pitch %d", height, pitch);
        fill_canvas(canvas, 60, 66);
        for (int x = 0; x < WIDTH; x += pitch)
            fill_box(canvas, (CarveBox){x, 100, 3, height}, WHITE, WHITE);
        CHECK_EQUAL(find(canvas, boxes), 0);
    }
    free(canvas.data);
}

static void any_picture_gives_the_same_boxes_twice(void)
{
    static const CarveSize extremes[] = {{64, 64}, {65, 67}, {1280, 64}, {64, 1280}, {1279, 719}};

    for (int i = 0; i < test_amount(150, 5000); i++) {
        const int width = i < COUNT(extremes) ? extremes[i].width : test_between(64, 200),
                  height = i < COUNT(extremes) ? extremes[i].height : test_between(64, 100);
        const CarvePlane canvas = new_canvas(width, height);
        CarveBox first[CARVE_MAX_TEXT_LINES], second[CARVE_MAX_TEXT_LINES];

        test_case("picture %d, %dx%d", i, width, height);
        fill_canvas(canvas, 0, i % 4 ? 0 : UINT8_MAX);
        scatter_boxes(canvas, i % 50, 20, 0, UINT8_MAX);
        /* These two lines run over the picture's edges. */
        draw_line(canvas, -3, test_between(-6, 2), width + 20, (Style){10, UINT8_MAX});
        draw_line(canvas, -3, height - test_between(4, 14), width + 20, (Style){10, 150});

        const int n = find(canvas, first);
        CHECK_EQUAL(find(canvas, second), n);
        CHECK(!memcmp(first, second, n * sizeof *first));
        free(canvas.data);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_line_of_any_size_gets_one_box),
        TEST(plain_white_subtitles_part_from_a_busy_ground),
        TEST(outlined_subtitles_are_found_on_white),
        TEST(each_line_of_a_slide_gets_its_own_box),
        TEST(a_full_page_fills_the_list),
        TEST(noise_and_foliage_seldom_pass_for_text),
        TEST(a_fence_is_not_text),
        TEST(any_picture_gives_the_same_boxes_twice),
    };

    return test_main(tests, COUNT(tests), argc, argv);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/detect/margin_finder.h"

#include "tests/detect/lettering.h"

enum {
    WIDTH = 320,
    HEIGHT = 180,
    SCALE = 6, /* pixels of the frame for one of the thumbnail */
    PAPER = 200,
    SLACK = 4, /* pixels of the thumbnail that may be left around the detail */
};

static const CarveBox whole = {0, 0, WIDTH, HEIGHT};

static CarvePlane new_slide(void)
{
    const CarvePlane slide = new_canvas(WIDTH, HEIGHT);

    fill_canvas(slide, PAPER - 1, PAPER + 2);
    return slide;
}

static CarveBox draw_text(CarvePlane slide, int ink)
{
    const int x = test_between(70, 110), y = test_between(50, 120);
    return draw_line(slide, x, y, 130, (Style){7, ink, false});
}

/* Frees the slide. An empty box means that there should be no detail. */
static void check_detail(CarvePlane slide, CarveBox picture, CarveBox expected)
{
    const CarveSpan spans[] = {{picture.x * SCALE, (picture.x + picture.width) * SCALE},
                               {picture.y * SCALE, (picture.y + picture.height) * SCALE}};
    const CarveSpan goals[] = {{expected.x, expected.x + expected.width},
                               {expected.y, expected.y + expected.height}};
    const int slack = expected.width ? SLACK : 0;
    CarveSpan detail[CARVE_N_AXES] = {{-1, -1}, {-1, -1}};

    carve_find_detail(detail, slide, (CarveSize){WIDTH * SCALE, HEIGHT * SCALE}, spans);
    free(slide.data);
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const CarveSpan goal = goals[axis];

        CHECK_WITHIN(detail[axis].begin, (goal.begin - slack) * SCALE, goal.begin * SCALE);
        CHECK_WITHIN(detail[axis].end, goal.end * SCALE, (goal.end + slack) * SCALE);
        CHECK(!slack ||
              (detail[axis].begin >= spans[axis].begin && detail[axis].end <= spans[axis].end));
    }
}

static void text_is_detail_even_if_faint(void)
{
    for (int contrast = 16; contrast <= 128; contrast *= 2) {
        const CarvePlane slide = new_slide();

        test_case("contrast %d", contrast);
        check_detail(slide, whole, draw_text(slide, PAPER - contrast));
    }
}

static void a_plain_box_is_detail(void)
{
    const CarveBox box = {40, 30, 200, 100};
    const CarvePlane slide = new_slide();

    fill_box(slide, box, PAPER - 16, PAPER - 16);
    check_detail(slide, whole, box);
}

static void the_top_of_a_title_near_the_side_is_detail(void)
{
    const CarveBox bar = {60, 6, 30, 2};
    const CarvePlane slide = new_slide();

    fill_box(slide, bar, BLACK, BLACK);
    fill_box(slide, (CarveBox){74, 6, 2, 30}, BLACK, BLACK);
    check_detail(slide, whole, (CarveBox){bar.x, bar.y, bar.width, 30});
}

static void bands_and_rules_are_not_detail(void)
{
    static const CarveBox bands[] = {
        {0, 0, WIDTH, 30}, {0, 150, WIDTH, 1}, {0, 0, 40, HEIGHT}, {12, 35, WIDTH - 24, 1}};

    for (int i = 0; i < COUNT(bands); i++) {
        const CarvePlane slide = new_slide();

        test_case("band %d", i);
        fill_box(slide, bands[i], 60, 60);
        check_detail(slide, whole, draw_text(slide, BLACK));
    }
}

static void ringing_along_a_strong_rule_is_not_detail(void)
{
    const CarvePlane slide = new_slide();

    fill_box(slide, (CarveBox){0, 20, WIDTH, 1}, 30, 42);
    check_detail(slide, whole, draw_text(slide, BLACK));
}

static void a_border_is_not_detail(void)
{
    for (int inset = 0; inset <= 8; inset++) {
        const CarvePlane slide = new_slide();
        const CarveBox outer = {inset, inset, WIDTH - 2 * inset, HEIGHT - 2 * inset};

        test_case("%d pixels from the sides", inset);
        fill_box(slide, outer, 60, 60);
        fill_box(slide, (CarveBox){inset + 3, inset + 3, outer.width - 6, outer.height - 6}, PAPER,
                 PAPER);
        check_detail(slide, whole, draw_text(slide, BLACK));
    }
}

static void a_band_that_ends_at_black_bars_is_not_detail(void)
{
    const CarveBox picture = {40, 0, 240, HEIGHT};
    const CarvePlane slide = new_canvas(WIDTH, HEIGHT);

    fill_box(slide, picture, PAPER, PAPER);
    fill_box(slide, (CarveBox){picture.x, 0, picture.width, 30}, 90, 90);
    check_detail(slide, picture, draw_text(slide, BLACK));
}

static void a_gradient_is_not_detail(void)
{
    const CarvePlane slide = new_canvas(WIDTH, HEIGHT);

    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            carve_row(slide, y)[x] = (uint8_t)(WHITE - (x + y) * (x + y) / 1500);
    check_detail(slide, whole, draw_text(slide, BLACK));
}

static void a_blurred_background_is_detail(void)
{
    const CarvePlane scene = new_canvas(WIDTH, HEIGHT);

    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            carve_row(scene, y)[x] = (uint8_t)(120 + 20 * sin((x + y) / 12.0));
    check_detail(scene, whole, whole);
}

static void a_blank_or_tiny_picture_has_no_detail(void)
{
    check_detail(new_slide(), whole, (CarveBox){0});
    for (int side = 1; side <= 8; side++) {
        const CarvePlane noise = new_canvas(WIDTH, HEIGHT);

        test_case("%d pixels high", side);
        fill_canvas(noise, BLACK, WHITE);
        check_detail(noise, (CarveBox){0, HEIGHT - side, WIDTH, side}, (CarveBox){0});
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(text_is_detail_even_if_faint),
        TEST(a_plain_box_is_detail),
        TEST(the_top_of_a_title_near_the_side_is_detail),
        TEST(bands_and_rules_are_not_detail),
        TEST(ringing_along_a_strong_rule_is_not_detail),
        TEST(a_border_is_not_detail),
        TEST(a_band_that_ends_at_black_bars_is_not_detail),
        TEST(a_gradient_is_not_detail),
        TEST(a_blurred_background_is_detail),
        TEST(a_blank_or_tiny_picture_has_no_detail),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests panes through the public interface. The input's red is its column and its green is its row,
 * so each pixel of the output tells where it came from. */

#include <stdlib.h>
#include <string.h>

#include "carve/values/bounds.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

#define SECOND INT64_C(1000000000)

enum {
    WIDTH = 256,
    HEIGHT = 144,
    FILL = 0x0000ff, /* no pixel of the input has this much blue */
};

static const CarveSize portrait = {108, 192};

typedef enum Scaling {
    UNIFORM,
    CARVED,
} Scaling;

typedef struct Rig {
    CarveEngine *engine;
    Picture in, out;
    CarveRegion region; /* none if it is empty */
} Rig;

static Rig rig_open(CarveMode mode)
{
    const Rig rig = {video_engine((CarveParams){mode, 1, .backend = CARVE_BACKEND_CPU}),
                     picture_new(CARVE_FORMAT_RGB, (CarveSize){WIDTH, HEIGHT}, 0)};

    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(picture_pixel(rig.in, x, y), (uint8_t[]){x, y, 0}, 3);
    CHECK_EQUAL(carve_set_option(rig.engine, CARVE_OPTION_FILL, CARVE_FILL_COLOR), CARVE_OK);
    CHECK_EQUAL(carve_set_option(rig.engine, CARVE_OPTION_FILL_COLOR, FILL), CARVE_OK);
    return rig;
}

static void rig_close(Rig *rig)
{
    carve_close(rig->engine);
    picture_free(rig->in);
    picture_free(rig->out);
}

static void configure(Rig *rig, CarveSize out)
{
    picture_free(rig->out);
    rig->out = picture_new(CARVE_FORMAT_RGB, out, 0);
    CHECK_EQUAL(
        carve_configure(rig->engine, &(CarveConfig){CARVE_FORMAT_RGB, {WIDTH, HEIGHT}, out}),
        CARVE_OK);
}

static void send(const Rig *rig, int64_t time)
{
    CarveFrame input = picture_frame(rig->in);

    input.time = time;
    input.regions = &rig->region;
    input.n_regions = rig->region.box.width > 0;
    CHECK_EQUAL(carve_send(rig->engine, &input), CARVE_OK);
}

static CarvePaneInfo pane_of(const Rig *rig, int index)
{
    CarvePaneInfo pane = {sizeof pane};

    CHECK_EQUAL(carve_last_pane(rig->engine, index, &pane), CARVE_OK);
    return pane;
}

/* Returns the first pane. */
static CarvePaneInfo receive(const Rig *rig)
{
    CarveFrame output = picture_frame(rig->out);

    CHECK_EQUAL(carve_receive(rig->engine, &output), CARVE_OK);
    return pane_of(rig, 0);
}

static CarvePaneInfo show(const Rig *rig, int64_t time)
{
    send(rig, time);
    return receive(rig);
}

static void add_shot(const Rig *rig, int64_t start, int64_t end, const CarveShotPane *panes, int n)
{
    CHECK_EQUAL(
        carve_add_shot(rig->engine, &(CarveShot){sizeof(CarveShot), start, end, 0, panes, n}),
        CARVE_OK);
}

static void add_view(const Rig *rig, CarveArea from, CarveArea to)
{
    add_shot(rig, 0, SECOND, &(CarveShotPane){to, &(CarveKey){0, from}, 1}, 1);
}

static double distance(CarveArea a, CarveArea b)
{
    return carve_bounds_distance(carve_area_bounds(a), carve_area_bounds(b));
}

static bool holds(CarveBox box, int x, int y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

static bool fills_output(const Rig *rig, CarveBox box)
{
    return !box.x && !box.y &&
           carve_same_size((CarveSize){box.width, box.height}, picture_size(rig->out));
}

/* Both directions of the map must agree with a pixel, to one pixel of the input. Where the scale
 * varies, the filter's mean may lie anywhere in the part of the input that the pixel covers. */
static void check_pixel(const Rig *rig, const CarvePaneInfo *pane, int x, int y, Scaling scaling)
{
    const uint8_t *rgb = picture_pixel(rig->out, x, y);
    const double spread = scaling == CARVED ? 0.5 : 0;
    double left = x + 0.5 - spread, top = y + 0.5 - spread, right = x + 0.5 + spread,
           bottom = y + 0.5 + spread;

    carve_map_back(pane->map, &left, &top);
    carve_map_back(pane->map, &right, &bottom);
    CHECK_WITHIN(rgb[0] + 0.5, left - 1, right + 1);
    CHECK_WITHIN(rgb[1] + 0.5, top - 1, bottom + 1);

    const int reach = 3 + (int)fmax(right - left, bottom - top);
    CHECK(holds(carve_map_box(pane->map, (CarveBox){rgb[0] - reach, rgb[1] - reach, 2 * reach + 1,
                                                    2 * reach + 1}),
                x, y));
}

/* Each pixel lies in one pane and agrees with its map, or lies in none and has the fill. */
static void check_picture(const Rig *rig, Scaling scaling)
{
    const CarveSize size = picture_size(rig->out);

    CHECK(pane_of(rig, 0).map == carve_last_map(rig->engine));
    for (int i = 0; i < size.width * size.height; i++) {
        const int x = i % size.width, y = i / size.width;
        int n_holding = 0;

        for (int p = 0; p < carve_last_pane_count(rig->engine); p++) {
            const CarvePaneInfo pane = pane_of(rig, p);

            n_holding += holds(pane.to, x, y);
            if (holds(pane.to, x, y) && i % 23 == 0)
                check_pixel(rig, &pane, x, y, scaling);
        }
        CHECK_EQUAL(n_holding, picture_pixel(rig->out, x, y)[2] != FILL);
    }
}

static double random_share(double low, double high)
{
    return low + (high - low) * test_between(0, 1000) / 1000;
}

static CarveArea random_area(CarveArea room, double least)
{
    CarveArea area;

    area.width = room.width * random_share(least, 1);
    area.height = room.height * random_share(least, 1);
    area.x = room.x + random_share(0, room.width - area.width);
    area.y = room.y + random_share(0, room.height - area.height);
    return area;
}

/* Each pane lies in a quarter of the output, and most views have another shape than their pane. */
static void random_panes_show_their_views_as_their_maps_say(void)
{
    static const CarveMode modes[] = {CARVE_MODE_STEADY, CARVE_MODE_REFRAME, CARVE_MODE_AUTO};

    for (int round = 0; round < test_amount(24, 2400); round++) {
        const int n = test_between(1, CARVE_MAX_PANES);
        Rig rig = rig_open(modes[round % COUNT(modes)]);
        CarveKey keys[CARVE_MAX_PANES];
        CarveShotPane panes[CARVE_MAX_PANES];
        CarveSize out;

        out.width = round % 2 ? test_between(100, 150) : test_between(260, 330);
        out.height = round % 2 ? test_between(150, 200) : test_between(100, 140);
        for (int i = 0; i < n; i++) {
            const CarveArea quarter = {i & 1 ? 0.5 : 0, i & 2 ? 0.5 : 0, 0.5, 0.5};

            keys[i] = (CarveKey){0, random_area((CarveArea){0, 0, 1, 1}, 0.2)};
            panes[i] = (CarveShotPane){random_area(quarter, 0.7), &keys[i], 1};
        }
        test_case("round %d, %d panes in %dx%d", round, n, out.width, out.height);
        CHECK_EQUAL(carve_set_option(rig.engine, CARVE_OPTION_STRENGTH, round % 4 > 1), CARVE_OK);
        add_shot(&rig, 0, SECOND, panes, n);
        configure(&rig, out);
        show(&rig, 0);
        CHECK_EQUAL(carve_last_pane_count(rig.engine), n);
        for (int i = 0; i < n; i++) {
            const CarvePaneInfo pane = pane_of(&rig, i);

            /* An edge moves by up to 2 pixels, of a pane that has at least 35. */
            CHECK_WITHIN(distance(carve_bounds_area(carve_box_bounds(pane.to, out)), panes[i].to),
                         0, 2.0 / 100);
            if (round % 4 > 1)
                CHECK_WITHIN(distance(pane.from, keys[i].from), 0, 4.0 / 35);
            else /* With no strength, the view takes the pane's shape instead. */
                CHECK_WITHIN(pane.from.width * WIDTH / pane.to.width /
                                 (pane.from.height * HEIGHT / pane.to.height),
                             0.979, 1.021);
            CHECK_EQUAL(pane.layout, CARVE_LAYOUT_AUTO);
        }
        check_picture(&rig, round % 4 > 1 ? CARVED : UNIFORM);
        rig_close(&rig);
    }
}

static void a_view_of_the_true_shape_is_copied(void)
{
    Rig rig = rig_open(CARVE_MODE_REFRAME);

    add_view(&rig, (CarveArea){0.5, 0.25, 0.25, 0.5}, (CarveArea){0.25, 0.5, 0.5, 0.5});
    configure(&rig, (CarveSize){128, 144});
    show(&rig, 0);
    for (int y = 0; y < 72; y++)
        CHECK(!memcmp(picture_pixel(rig.out, 32, 72 + y), picture_pixel(rig.in, 128, 36 + y),
                      3 * 64));
    check_picture(&rig, UNIFORM);
    rig_close(&rig);
}

/* Uniform scaling would leave the region 20 pixels on the axis that is carved. */
static void a_view_of_another_shape_is_carved_around_a_region(void)
{
    static const CarveSize sizes[] = {{80, 216}, {320, 60}};
    static const CarveArea panes[] = {{0, 0.5, 1, 0.5}, {0.5, 0, 0.5, 1}};

    for (int axis = 0; axis < 2; axis++) {
        Rig rig = rig_open(CARVE_MODE_REFRAME);

        test_case("axis %d", axis);
        rig.region.box = (CarveBox){100, 50, 40, 36};
        add_view(&rig, (CarveArea){0.25, 0.125, 0.625, 0.75}, panes[axis]);
        configure(&rig, sizes[axis]);

        const CarveBox box = carve_map_box(show(&rig, 0).map, rig.region.box);
        CHECK_WITHIN(box.width, 39, 41);
        CHECK_WITHIN(box.height, 35, 37);
        check_picture(&rig, CARVED);
        rig_close(&rig);
    }
}

/* Returns the share of a pane's pixels that its map puts more than two pixels wrong. */
static double share_misplaced(const Rig *rig, const CarvePaneInfo *pane)
{
    int n_wrong = 0, n = 0;

    for (int y = pane->to.y; y < pane->to.y + pane->to.height; y += 3)
        for (int x = pane->to.x; x < pane->to.x + pane->to.width; x += 3, n++) {
            const uint8_t *rgb = picture_pixel(rig->out, x, y);
            double from_x = x + 0.5, from_y = y + 0.5;

            carve_map_back(pane->map, &from_x, &from_y);
            n_wrong += hypot(from_x - 0.5 - rgb[0], from_y - 0.5 - rgb[1]) > 2;
        }
    return (double)n_wrong / n;
}

/* A map has too few rows to follow the corners of a removed object, so a few pixels may be wrong.
 */
static void maps_follow_the_removal_of_an_object_in_every_pane(void)
{
    static const CarveBox objects[] = {{10, 1, 1, 4}, {9, 4, 6, 1}};
    const CarveKey keys[] = {{0, {0.5, 0, 0.5, 1}}, {0, {0, 0, 0.5, 1}}};
    const CarveShotPane panes[] = {{{0, 0, 0.5, 1}, &keys[0], 1}, {{0.5, 0, 0.5, 1}, &keys[1], 1}};

    for (const CarveBox *object = objects; object < objects + COUNT(objects); object++) {
        Rig rig = rig_open(CARVE_MODE_REFRAME);
        uint8_t levels[9][16];

        for (int i = 0; i < 9 * 16; i++)
            levels[i / 16][i % 16] = holds(*object, i % 16, i / 16) ? 255 : 0;
        CHECK_EQUAL(carve_set_mask(rig.engine, CARVE_MASK_REMOVE,
                                   &(CarveMask){(uint8_t *)levels, 16, {16, 9}}),
                    CARVE_OK);
        /* A flat valley in the blue leads the seams aslant. */
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                picture_pixel(rig.in, x, y)[2] =
                    abs(y - carve_min(x / 2, 72)) < 14 ? 100 : (uint8_t)test_between(0, 200);
        add_shot(&rig, 0, SECOND, panes, 2);
        configure(&rig, (CarveSize){WIDTH, HEIGHT});
        show(&rig, 0);
        for (int i = 0; i < 2; i++) {
            const CarvePaneInfo pane = pane_of(&rig, i);

            test_case("an object of %dx%d, pane %d", object->width, object->height, i);
            CHECK_WITHIN(share_misplaced(&rig, &pane), 0, 0.08);
        }
        rig_close(&rig);
    }
}

static void panes_that_touch_or_vanish_never_overlap(void)
{
    const CarveKey key = {0, {0, 0, 1, 1}};
    const CarveShotPane panes[] = {
        {{0, 0, 0.001, 1}, &key, 1}, {{0.001, 0, 0.5, 1}, &key, 1}, {{0.4995, 0, 0.5, 1}, &key, 1}};
    Rig rig = rig_open(CARVE_MODE_STEADY);

    CHECK_EQUAL(carve_set_option(rig.engine, CARVE_OPTION_STRENGTH, 0), CARVE_OK);
    add_shot(&rig, 0, SECOND, panes, COUNT(panes));
    /* The middle of this width lies half way between two places where a pane may end. */
    configure(&rig, (CarveSize){204, 100});
    show(&rig, 0);
    CHECK_EQUAL(pane_of(&rig, 0).to.width, pane_of(&rig, 1).to.x);
    CHECK_EQUAL(carve_last_pane_count(rig.engine), 2);
    check_picture(&rig, UNIFORM);
    rig_close(&rig);
}

/* From 1 s to 4 s there is a window, which crosses the picture in the first two of those. */
static void add_pan(const Rig *rig)
{
    const double width = 81.0 / WIDTH;
    const CarveKey keys[] = {{SECOND, {0, 0, width, 1}}, {3 * SECOND, {0.6, 0, width, 1}}};

    add_shot(rig, SECOND, 4 * SECOND, &(CarveShotPane){{0, 0, 1, 1}, keys, 2}, 1);
}

static void a_plan_is_followed_by_time_also_after_a_seek_back(void)
{
    Rig rig = rig_open(CARVE_MODE_STEADY);

    add_pan(&rig);
    configure(&rig, portrait);
    for (int round = 0; round < 2; round++) {
        CHECK(show(&rig, SECOND / 2).from.width == 1);
        CHECK(show(&rig, SECOND).from.width < 1 && pane_of(&rig, 0).from.x == 0);
        CHECK_WITHIN(show(&rig, 2 * SECOND).from.x, 0.2999, 0.3001);
        check_picture(&rig, UNIFORM);
        CHECK_WITHIN(show(&rig, 7 * SECOND / 2).from.x, 0.5999, 0.6001);
        CHECK(show(&rig, 4 * SECOND).from.width == 1);
        carve_flush(rig.engine);
    }
    CHECK_EQUAL(carve_add_shot(rig.engine, NULL), CARVE_OK);
    configure(&rig, portrait);
    CHECK(show(&rig, 2 * SECOND).from.width == 1);
    rig_close(&rig);
}

static void a_plan_serves_any_size_of_its_shape(void)
{
    Rig rig = rig_open(CARVE_MODE_AUTO);

    add_pan(&rig);
    for (int unit = 6; unit < 30; unit += 7) {
        configure(&rig, (CarveSize){9 * unit, 16 * unit});

        const CarvePaneInfo pane = show(&rig, 2 * SECOND);
        CHECK(fills_output(&rig, pane.to));
        CHECK_WITHIN(distance(pane.from, (CarveArea){0.3, 0, 81.0 / WIDTH, 1}), 0, 1e-9);
        check_picture(&rig, UNIFORM);
    }
    rig_close(&rig);
}

static void a_shot_without_panes_chooses_the_layout_in_any_mode(void)
{
    static const CarveMode modes[] = {CARVE_MODE_STEADY, CARVE_MODE_REFRAME, CARVE_MODE_AUTO};

    for (int i = 0; i < COUNT(modes); i++) {
        Rig rig = rig_open(modes[i]);

        test_case("mode %d", modes[i]);
        CHECK_EQUAL(carve_add_shot(rig.engine, &(CarveShot){sizeof(CarveShot), SECOND, 2 * SECOND,
                                                            CARVE_LAYOUT_FIT}),
                    CARVE_OK);
        configure(&rig, portrait);
        for (int frame = 1; frame < 8; frame++) {
            const CarvePaneInfo pane = show(&rig, frame * SECOND / 3 + 1);

            CHECK_EQUAL(pane.layout, frame / 3 == 1 ? CARVE_LAYOUT_FIT : CARVE_LAYOUT_SINGLE);
            CHECK_EQUAL(fills_output(&rig, pane.to), frame / 3 != 1);
        }
        rig_close(&rig);
    }
}

static void only_a_shot_that_is_taken_releases_the_configuration(void)
{
    Rig rig = rig_open(CARVE_MODE_STEADY), exact = rig_open(CARVE_MODE_EXACT);
    const CarveFrame input = picture_frame(rig.in);

    configure(&rig, portrait);
    CHECK_EQUAL(carve_add_shot(rig.engine, &(CarveShot){0}), CARVE_ERROR_USAGE);
    show(&rig, 0);
    add_pan(&rig);
    CHECK_EQUAL(carve_send(rig.engine, &input), CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_add_shot(exact.engine, &(CarveShot){sizeof(CarveShot), 0, 1}),
                CARVE_ERROR_USAGE);
    CHECK(strstr(carve_error(exact.engine), "Exact mode"));
    rig_close(&rig);
    rig_close(&exact);
}

static void automatic_mode_is_chosen_by_each_configuration(void)
{
    static const struct {
        CarveSize out;
        CarveMode mode;
    } cases[] = {
        {{192, 144}, CARVE_MODE_STEADY}, {{81, 144}, CARVE_MODE_REFRAME},
        {{128, 144}, CARVE_MODE_STEADY}, {{120, 144}, CARVE_MODE_REFRAME},
        {{256, 60}, CARVE_MODE_REFRAME}, {{256, 72}, CARVE_MODE_STEADY},
    };
    Rig rig = rig_open(CARVE_MODE_AUTO);

    CHECK_EQUAL(carve_active_mode(rig.engine), CARVE_MODE_AUTO);
    for (int i = 0; i < COUNT(cases); i++) {
        test_case("%dx%d", cases[i].out.width, cases[i].out.height);
        configure(&rig, cases[i].out);
        CHECK_EQUAL(carve_active_mode(rig.engine), cases[i].mode);

        const CarveArea from = show(&rig, i * SECOND / 25).from;
        CHECK_EQUAL(from.width * from.height > 0.9, cases[i].mode == CARVE_MODE_STEADY);
        check_picture(&rig, CARVED);
    }
    rig_close(&rig);
}

static void the_position_applies_to_the_next_frame_that_is_received(void)
{
    static const double positions[] = {0.5, 0.25, 0, 1, 0.7};
    Rig rig = rig_open(CARVE_MODE_REFRAME);

    for (int round = 0; round < 4; round++) {
        const int axis = round % 2;
        const bool is_upside_down = round / 2;
        const double half = (axis ? 48.0 / HEIGHT : 81.0 / WIDTH) / 2;

        CHECK_EQUAL(carve_set_option(rig.engine, CARVE_OPTION_ORIENTATION, is_upside_down ? 3 : 1),
                    CARVE_OK);
        configure(&rig, axis ? (CarveSize){WIDTH, 48} : portrait);
        for (int i = 0; i < COUNT(positions); i++) {
            const double upright = fmin(fmax(positions[i], half), 1 - half);

            test_case("round %d, position %g", round, positions[i]);
            send(&rig, (round * COUNT(positions) + i) * SECOND / 25);
            CHECK_EQUAL(carve_set_option(rig.engine, CARVE_OPTION_POSITION, positions[i]),
                        CARVE_OK);

            const CarveWindow view = carve_area_bounds(receive(&rig).from).on[axis];
            CHECK_WITHIN(carve_middle(carve_flip(view, is_upside_down)) - upright, -1e-6, 1e-6);
            CHECK_WITHIN(carve_extent(view) - 2 * half, -1e-6, 1e-6);
        }
        check_picture(&rig, UNIFORM);
    }
    rig_close(&rig);
}

static void there_is_one_pane_unless_layouts_are_asked_for(void)
{
    static const struct {
        CarveLayout layout;
        int n_panes;
    } shown[CARVE_N_LAYOUTS] = {
        {CARVE_LAYOUT_SINGLE, 1}, {CARVE_LAYOUT_WINDOW, 1}, {CARVE_LAYOUT_WINDOW, 1},
        {CARVE_LAYOUT_STACK, 2},  {CARVE_LAYOUT_FIT, 1},
    };

    for (CarveLayout layout = 0; layout < CARVE_N_LAYOUTS; layout++) {
        Rig rig = rig_open(CARVE_MODE_REFRAME);

        test_case("layout %d", layout);
        if (layout)
            CHECK_EQUAL(carve_set_option(rig.engine, CARVE_OPTION_LAYOUT, layout), CARVE_OK);
        configure(&rig, portrait);
        CHECK_EQUAL(carve_last_pane_count(rig.engine), 0);

        const CarvePaneInfo pane = show(&rig, 0);
        CHECK_EQUAL(pane.layout, shown[layout].layout);
        CHECK_EQUAL(carve_last_pane_count(rig.engine), shown[layout].n_panes);
        CHECK(layout || fills_output(&rig, pane.to));
        check_picture(&rig, UNIFORM);
        rig_close(&rig);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_view_of_the_true_shape_is_copied),
        TEST(random_panes_show_their_views_as_their_maps_say),
        TEST(a_view_of_another_shape_is_carved_around_a_region),
        TEST(maps_follow_the_removal_of_an_object_in_every_pane),
        TEST(panes_that_touch_or_vanish_never_overlap),
        TEST(a_plan_is_followed_by_time_also_after_a_seek_back),
        TEST(a_plan_serves_any_size_of_its_shape),
        TEST(a_shot_without_panes_chooses_the_layout_in_any_mode),
        TEST(only_a_shot_that_is_taken_releases_the_configuration),
        TEST(automatic_mode_is_chosen_by_each_configuration),
        TEST(the_position_applies_to_the_next_frame_that_is_received),
        TEST(there_is_one_pane_unless_layouts_are_asked_for),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

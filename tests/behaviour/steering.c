/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Masks, regions and the map that reports where things went. */

#include <math.h>
#include <string.h>

#include "tests/support/film.h"
#include "tests/support/test.h"

/* The disc draws the carver away from whatever else is protected. */
static const Scene scene = {.seed = 1, .discs = {{80, 90, 35}}};

static CarveMask mask_of(uint8_t levels[180][320], CarveBox box)
{
    memset(levels, 0, 180 * sizeof *levels);
    for (int y = box.y; y < box.y + box.height; y++)
        memset(&levels[y][box.x], UINT8_MAX, box.width);
    return (CarveMask){(uint8_t *)levels, sizeof *levels, {320, 180}};
}

static double box_kept(Film film, int frame, CarveBox box)
{
    double least = INFINITY;

    for (int y = box.y + 4; y <= box.y + box.height - 4; y += 4)
        least = fmin(least, (film_place(film, frame, box.x + box.width - 2, y) -
                             film_place(film, frame, box.x + 1, y)) /
                                (box.width - 3));
    return least;
}

static CarveRegion region;

static void add_region(CarveEngine *engine, CarveFrame *frame, double time, const void *data)
{
    (void)engine, (void)time, (void)data;
    frame->regions = &region;
    frame->n_regions = 1;
}

static void what_is_protected_keeps_its_width_when_it_fits(void)
{
    static uint8_t levels[180][320];

    for (int i = 0; i < 24; i++) {
        Script script = {
            .data = &scene,
            .mode = i % CARVE_N_MODES,
            .out = {i % 4 == 3 && i % CARVE_N_MODES != CARVE_MODE_REFRAME ? 400 : 160, 180}};
        CarveBox box;

        box.width = test_between(40, 150);
        box.height = test_between(10, 180);
        box.x = test_between(0, 320 - box.width);
        box.y = test_between(0, 180 - box.height);
        test_case("case %d: %dx%d at %d,%d", i, box.width, box.height, box.x, box.y);
        const CarveMask mask = mask_of(levels, box);
        region = (CarveRegion){box};
        script.masks[CARVE_MASK_PROTECT] = i < 12 ? &mask : NULL;
        script.direct = i < 12 ? NULL : add_region;

        const Film film = film_shoot(script);
        CHECK_WITHIN(box_kept(film, 0, box), 0.97, 1.03);
        CHECK(!film.maps[0].overflowed);
        film_free(film);
    }
}

static void what_does_not_fit_is_scaled_evenly(void)
{
    region = (CarveRegion){{50, 20, 240, 100}};
    for (CarveMode mode = CARVE_MODE_STEADY; mode <= CARVE_MODE_EXACT; mode++) {
        const Film film = film_shoot((Script){.data = &scene, .mode = mode, .direct = add_region});

        CHECK(film.maps[0].overflowed);
        for (int x = 50; x < 290; x += 60)
            CHECK_WITHIN(box_kept(film, 0, (CarveBox){x, 20, 60, 100}), 0.62, 0.68);
        film_free(film);
    }
}

static void what_is_marked_is_taken_out(void)
{
    static uint8_t levels[2][180][320];
    const CarveBox kept = {116, 40, 50, 100};
    const CarveMask masks[] = {mask_of(levels[0], kept),
                               mask_of(levels[1], (CarveBox){44, 54, 72, 72})};

    for (int i = 0; i < 6; i++) {
        const Film film = film_shoot((Script){.data = &scene,
                                              .seconds = 0.08,
                                              .mode = i % 2,
                                              .out = {200 + i / 2 * 120, 180},
                                              .masks = {&masks[0], &masks[1]}});
        const Picture result = film.frames[1];

        test_case("mode %d, to %d", i % 2, result.plane.width);
        for (int at = 0; at < result.plane.width * result.plane.height; at++)
            CHECK(result.plane.data[4 * at] < result.plane.data[4 * at + 2] + 80);
        CHECK_WITHIN((film_place(film, 1, 160, 90) - film_place(film, 1, 126, 90)) / 34, 0.97,
                     1.03);
        film_free(film);
    }
}

static void something_flat_goes_with_the_height(void)
{
    static uint8_t levels[180][320];
    const CarveMask ticker = mask_of(levels, (CarveBox){0, 150, 320, 20});

    for (CarveMode mode = CARVE_MODE_STEADY; mode <= CARVE_MODE_EXACT; mode++) {
        const Film film = film_shoot(
            (Script){.data = &scene, .mode = mode, .out = {320, 180}, .masks = {NULL, &ticker}});
        CHECK_WITHIN(film_kept(film, 0, scene.discs), 0.99, 1.01);
        CHECK_WITHIN(carve_map_box(&film.maps[0], (CarveBox){0, 152, 320, 16}).height, 0, 4);
        film_free(film);
    }
}

/* Before long, a few times a second, with jitter and with a gap. */
static void detect_at_times(CarveEngine *engine, CarveFrame *frame, double time, const void *data)
{
    const int number = (int)lrint(time * 25);

    region = (CarveRegion){{230 + test_between(-3, 3), 50, 50, 60}, true};
    if (time >= 0.4 && number % 8 == 0 && fabs(time - 3) > 0.4)
        add_region(engine, frame, time, data);
}

static long once;

static void detect_once(CarveEngine *engine, CarveFrame *frame, double time, const void *data)
{
    region = (CarveRegion){{230, 50, 50, 60}, true};
    if (lrint(time * 25) == once)
        add_region(engine, frame, time, data);
}

static void a_detection_is_eased_in_and_held(void)
{
    const Film film =
        film_shoot((Script){.data = &scene, .seconds = 4, .live = true, .direct = detect_at_times});
    const CarveBox face = {230, 50, 50, 60};

    CHECK_WITHIN(box_kept(film, 0, face), 0, 0.7);
    for (int i = 1; i < film.n_frames; i++) {
        CHECK_WITHIN(film_distance(film, i - 1, film, i), 0, 4);
        CHECK_WITHIN(box_kept(film, i, face), film.times[i] > 2.5 ? 0.97 : 0, 1.03);
    }
    film_free(film);
}

static void a_single_detection_changes_nothing(void)
{
    for (int i = 0; i < 4; i++) {
        once = i % 2 * 5;
        const Film film =
            film_shoot((Script){.data = &scene,
                                .seconds = 1,
                                .mode = i < 2 ? CARVE_MODE_STEADY : CARVE_MODE_REFRAME,
                                .direct = detect_once});
        for (int frame = 1; frame < film.n_frames; frame++)
            CHECK_EQUAL(picture_differences(film.frames[frame], film.frames[0]), 0);
        film_free(film);
    }
}

static void boxes_outside_the_frame_are_clamped(void)
{
    static const CarveBox boxes[] = {{260, -50, INT32_MAX, 1000},
                                     {INT32_MIN, INT32_MIN, 5, 5},
                                     {INT32_MAX, 0, INT32_MAX, 9},
                                     {9, 9, -9, 0}};

    for (int i = 0; i < 2 * COUNT(boxes); i++) {
        region = (CarveRegion){boxes[i / 2]};
        const Film film = film_shoot((Script){.data = &scene, .mode = i % 2, .direct = add_region});
        CHECK_EQUAL(box_kept(film, 0, (CarveBox){260, 0, 60, 180}) > 0.97, i < 2);
        CHECK_EQUAL(carve_map_box(&film.maps[0], region.box).width > 0, i < 2);
        film_free(film);
    }
}

static void the_map_says_where_pixels_went(void)
{
    static const CarveSize sizes[] = {{160, 180}, {440, 180}, {200, 150}};

    region = (CarveRegion){{150, 0, 20, 20}};
    for (int i = 0; i < 18; i++) {
        const CarveSize out = sizes[i / 3 % 3];
        const Film film = film_shoot((Script){
            .data = &scene, .mode = i % 3, .out = out, .direct = i < 9 ? NULL : add_region});
        double error = 0;

        test_case("case %d", i);
        for (int x = 5; x < out.width; x += 10) {
            double source_x = x + 0.5, source_y = out.height / 2.0;
            carve_map_back(&film.maps[0], &source_x, &source_y);
            error +=
                fabs(source_x - 0.5 - film_origin(film, 0, x, out.height / 2)) * 10 / out.width;

            const CarveBox box = carve_map_box(
                &film.maps[0], (CarveBox){(int)source_x - 4, (int)source_y - 4, 9, 9});
            CHECK_WITHIN(x, box.x - 2, box.x + box.width + 2);
        }
        CHECK_WITHIN(error, 0, i % 3 == CARVE_MODE_EXACT ? 3 : 0.5);
        film_free(film);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(what_is_protected_keeps_its_width_when_it_fits),
        TEST(what_does_not_fit_is_scaled_evenly),
        TEST(what_is_marked_is_taken_out),
        TEST(something_flat_goes_with_the_height),
        TEST(a_detection_is_eased_in_and_held),
        TEST(a_single_detection_changes_nothing),
        TEST(boxes_outside_the_frame_are_clamped),
        TEST(the_map_says_where_pixels_went),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks that masks and regions steer each mode, and that the reported map is true. */

#include <math.h>
#include <string.h>

#include "tests/support/clip.h"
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

static double box_kept(CarvedClip clip, int frame, CarveBox box)
{
    double least = INFINITY;

    for (int y = box.y + 4; y <= box.y + box.height - 4; y += 4)
        least = fmin(least, (clip_output_x(clip, frame, box.x + box.width - 2, y) -
                             clip_output_x(clip, frame, box.x + 1, y)) /
                                (box.width - 3));
    return least;
}

static CarveRegion region;

static void add_region(CarveFrame *frame, double time)
{
    (void)time;
    frame->regions = &region;
    frame->n_regions = 1;
}

static void what_is_protected_keeps_its_width_when_it_fits(void)
{
    static uint8_t levels[180][320];

    for (int i = 0; i < 24; i++) {
        ClipSpec spec = {
            .data = &scene,
            .mode = i % CARVE_MODE_AUTO,
            .out = {i % 4 == 3 && i % CARVE_MODE_AUTO != CARVE_MODE_REFRAME ? 400 : 160, 180}};
        CarveBox box;

        box.width = test_between(40, 150);
        box.height = test_between(10, 180);
        box.x = test_between(0, 320 - box.width);
        box.y = test_between(0, 180 - box.height);
        test_case("case %d: %dx%d at %d,%d", i, box.width, box.height, box.x, box.y);
        const CarveMask mask = mask_of(levels, box);
        region = (CarveRegion){box};
        spec.masks[CARVE_MASK_PROTECT] = i < 12 ? &mask : NULL;
        spec.before_send = i < 12 ? NULL : add_region;

        const CarvedClip clip = clip_carve(spec);
        CHECK_WITHIN(box_kept(clip, 0, box), 0.97, 1.03);
        CHECK(!clip.maps[0].overflowed);
        clip_release(clip);
    }
}

static void what_does_not_fit_is_scaled_evenly(void)
{
    region = (CarveRegion){{50, 20, 240, 100}};
    for (CarveMode mode = CARVE_MODE_STEADY; mode <= CARVE_MODE_EXACT; mode++) {
        test_case("mode %d", mode);
        const CarvedClip clip =
            clip_carve((ClipSpec){.data = &scene, .mode = mode, .before_send = add_region});

        CHECK(clip.maps[0].overflowed);
        for (int x = 50; x < 290; x += 60)
            CHECK_WITHIN(box_kept(clip, 0, (CarveBox){x, 20, 60, 100}), 0.62, 0.68);
        clip_release(clip);
    }
}

static void what_is_marked_is_taken_out(void)
{
    static uint8_t levels[2][180][320];
    const CarveBox kept = {116, 40, 50, 100};
    const CarveMask masks[] = {mask_of(levels[0], kept),
                               mask_of(levels[1], (CarveBox){44, 54, 72, 72})};

    for (int i = 0; i < 6; i++) {
        const CarvedClip clip = clip_carve((ClipSpec){.data = &scene,
                                                      .seconds = 0.08,
                                                      .mode = i % 2,
                                                      .out = {200 + i / 2 * 120, 180},
                                                      .masks = {&masks[0], &masks[1]}});

        test_case("mode %d, to %d", i % 2, clip.out.width);
        for (int at = 0; at < clip.out.width * clip.out.height; at++) {
            const Rgb colour = clip_colour(clip, 1, at % clip.out.width, at / clip.out.width);
            CHECK(colour.r < colour.b + 80);
        }
        CHECK_WITHIN((clip_output_x(clip, 1, 160, 90) - clip_output_x(clip, 1, 126, 90)) / 34, 0.97,
                     1.03);
        clip_release(clip);
    }
}

static void something_flat_goes_with_the_height(void)
{
    static uint8_t levels[180][320];
    const CarveMask ticker = mask_of(levels, (CarveBox){0, 150, 320, 20});

    for (CarveMode mode = CARVE_MODE_STEADY; mode <= CARVE_MODE_EXACT; mode++) {
        test_case("mode %d", mode);
        const CarvedClip clip = clip_carve(
            (ClipSpec){.data = &scene, .mode = mode, .out = {320, 180}, .masks = {NULL, &ticker}});
        CHECK_WITHIN(clip_kept_width(clip, 0, scene.discs), 0.99, 1.01);
        CHECK_WITHIN(carve_map_box(&clip.maps[0], (CarveBox){0, 152, 320, 16}).height, 0, 4);
        clip_release(clip);
    }
}

/* Reports a jittering box three times a second from 0.4 s on, but for a gap around 3 s. */
static void detect_at_times(CarveFrame *frame, double time)
{
    const int number = (int)lrint(time * 25);

    region = (CarveRegion){{230 + test_between(-3, 3), 50, 50, 60}, true};
    if (time >= 0.4 && number % 8 == 0 && fabs(time - 3) > 0.4)
        add_region(frame, time);
}

static long once;

static void detect_once(CarveFrame *frame, double time)
{
    region = (CarveRegion){{230, 50, 50, 60}, true};
    if (lrint(time * 25) == once)
        add_region(frame, time);
}

static void a_detection_is_eased_in_and_held(void)
{
    const CarvedClip clip = clip_carve(
        (ClipSpec){.data = &scene, .seconds = 4, .live = true, .before_send = detect_at_times});
    const CarveBox face = {230, 50, 50, 60};

    CHECK_WITHIN(box_kept(clip, 0, face), 0, 0.7);
    for (int i = 1; i < clip.n_frames; i++) {
        CHECK_WITHIN(clip_map_distance(clip, i - 1, clip, i), 0, 4);
        CHECK_WITHIN(box_kept(clip, i, face), clip.times[i] > 2.5 ? 0.97 : 0, 1.03);
    }
    clip_release(clip);
}

static void a_single_detection_changes_nothing(void)
{
    for (int i = 0; i < 4; i++) {
        once = i % 2 * 5;
        const CarvedClip clip =
            clip_carve((ClipSpec){.data = &scene,
                                  .seconds = 1,
                                  .mode = i < 2 ? CARVE_MODE_STEADY : CARVE_MODE_REFRAME,
                                  .before_send = detect_once});
        for (int frame = 1; frame < clip.n_frames; frame++)
            CHECK(clip_frames_equal(clip, frame, 0));
        clip_release(clip);
    }
}

static void boxes_outside_the_frame_are_clamped(void)
{
    static const CarveBox boxes[] = {{260, -50, INT32_MAX, 1000},
                                     {INT32_MIN, INT32_MIN, 5, 5},
                                     {INT32_MAX, 0, INT32_MAX, 9},
                                     {9, 9, -9, 0}};

    for (int i = 0; i < 2 * COUNT(boxes); i++) {
        test_case("mode %d, box %d", i % 2, i / 2);
        region = (CarveRegion){boxes[i / 2]};
        const CarvedClip clip =
            clip_carve((ClipSpec){.data = &scene, .mode = i % 2, .before_send = add_region});
        CHECK_EQUAL(box_kept(clip, 0, (CarveBox){260, 0, 60, 180}) > 0.97, i < 2);
        CHECK_EQUAL(carve_map_box(&clip.maps[0], region.box).width > 0, i < 2);
        clip_release(clip);
    }
}

static void the_map_says_where_pixels_went(void)
{
    static const CarveSize sizes[] = {{160, 180}, {440, 180}, {200, 150}};

    region = (CarveRegion){{150, 0, 20, 20}};
    for (int i = 0; i < 18; i++) {
        const CarveSize out = sizes[i / 3 % 3];
        const CarvedClip clip = clip_carve((ClipSpec){
            .data = &scene, .mode = i % 3, .out = out, .before_send = i < 9 ? NULL : add_region});
        double error = 0;

        test_case("case %d", i);
        for (int x = 5; x < out.width; x += 10) {
            double source_x = x + 0.5, source_y = out.height / 2.0;
            carve_map_back(&clip.maps[0], &source_x, &source_y);
            error +=
                fabs(source_x - 0.5 - clip_source_x(clip, 0, x, out.height / 2)) * 10 / out.width;

            const CarveBox box = carve_map_box(
                &clip.maps[0], (CarveBox){(int)source_x - 4, (int)source_y - 4, 9, 9});
            CHECK_WITHIN(x, box.x - 2, box.x + box.width + 2);
        }
        CHECK_WITHIN(error, 0, i % 3 == CARVE_MODE_EXACT ? 2 : 0.3);
        clip_release(clip);
    }
}

/* These lie too far apart for a plain crop, so the window has a mesh. */
static void mark_parting_columns(CarveFrame *frame, double time)
{
    static CarveRegion regions[] = {{{10, 0, 30, 180}}, {{0, 0, 30, 180}}};

    regions[1].box.x = 200 + (int)(40 * time);
    frame->regions = regions;
    frame->n_regions = COUNT(regions);
}

/* The other tests trust the map for formats without alpha, on any row and while it changes. */
static void the_map_is_true_on_every_row_of_every_frame(void)
{
    const Scene walkers = {.seed = 2,
                           .discs = {{60, 40, 24, .speed = 90}, {200, 140, 20, .speed = 40}}};

    for (int i = 0; i < 2; i++) {
        const CarveMode mode = i ? CARVE_MODE_REFRAME : CARVE_MODE_STEADY;
        const CarvedClip clip =
            clip_carve((ClipSpec){.data = &walkers,
                                  .seconds = 2,
                                  .rate = 5,
                                  .mode = mode,
                                  .before_send = i ? mark_parting_columns : NULL});

        test_case("mode %d", mode);
        CHECK_WITHIN(clip_map_distance(clip, 0, clip, clip.n_frames - 1), 5, 100);
        for (int frame = 0; frame < clip.n_frames; frame++)
            for (int y = 4; y < clip.out.height; y += 19) {
                double error = 0;

                test_case("mode %d, frame %d, row %d", mode, frame, y);
                for (int x = 0; x < clip.out.width; x++) {
                    double source_x = x + 0.5, source_y = y;
                    carve_map_back(&clip.maps[frame], &source_x, &source_y);
                    error += fabs(source_x - 0.5 - clip_source_x(clip, frame, x, y));
                }
                CHECK_WITHIN(error / clip.out.width, 0, 0.35);
            }
        clip_release(clip);
    }
}

static void a_subjects_colour_lands_where_the_map_says(void)
{
    const Disc *disc = scene.discs;

    for (int i = 0; i < 2; i++) {
        const CarveMode mode = i ? CARVE_MODE_REFRAME : CARVE_MODE_STEADY;
        const CarvedClip clip = clip_carve((ClipSpec){.data = &scene, .mode = mode});

        for (int y = 70; y <= 110; y += 20)
            for (int x = 0; x < clip.out.width; x++) {
                const Rgb colour = clip_colour(clip, 0, x, y);
                double source_x = x + 0.5, source_y = y + 0.5;

                carve_map_back(&clip.maps[0], &source_x, &source_y);
                const double outside =
                    hypot(source_x - 0.5 - disc->x, source_y - 0.5 - disc->y) - disc->radius;
                test_case("mode %d, pixel %d,%d", mode, x, y);
                /* Subsampled chroma blurs the rim by up to a pixel and a half each way. */
                if (fabs(outside) > 1.5)
                    CHECK_EQUAL(colour.r > colour.b + 80, outside < 0);
            }
        clip_release(clip);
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
        TEST(a_subjects_colour_lands_where_the_map_says),
    };
    static const Test alpha_tests[] = {
        TEST(the_map_says_where_pixels_went),
        TEST(the_map_is_true_on_every_row_of_every_frame),
    };
    static const TestGroup groups[] = {
        {tests, COUNT(tests), clip_common_formats},
        {alpha_tests, COUNT(alpha_tests), clip_alpha_formats},
    };
    return test_main_groups(groups, COUNT(groups), argc, argv);
}

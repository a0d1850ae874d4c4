/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks where reframe mode puts its window, and how it moves it, on synthetic footage. */

#include <math.h>

#include "tests/support/clip.h"
#include "tests/support/test.h"

enum {
    WIDTH = 102, /* 9:16 */
};

static CarvedClip reframe(ClipSpec spec)
{
    spec.mode = CARVE_MODE_REFRAME;
    spec.out = (CarveSize){WIDTH, 180};
    return clip_carve(spec);
}

static double window_begin(CarvedClip clip, int frame)
{
    double x = 0, y = 90;
    carve_map_back(&clip.maps[frame], &x, &y);
    return x;
}

static double window_width(CarvedClip clip, int frame)
{
    double x = WIDTH, y = 90;
    carve_map_back(&clip.maps[frame], &x, &y);
    return x - window_begin(clip, frame);
}

static void one_subject_gives_a_crop(void)
{
    for (int x = 35; x < 320; x += 125) {
        const Scene scene = {.seed = x, .discs = {{x, 90, 25}}};
        const CarvedClip clip = reframe((ClipSpec){.data = &scene});

        CHECK_WITHIN(clip_kept_width(clip, 0, scene.discs), 0.98, 1.02);
        CHECK_WITHIN(window_width(clip, 0), WIDTH - 0.2, WIDTH + 0.2);
        clip_release(clip);
    }
}

static void stretched_pixels_widen_the_crop(void)
{
    const Scene scene = {.seed = 1, .discs = {{160, 90, 25}}};
    const CarvedClip clip = reframe((ClipSpec){.data = &scene, .pixel_stretch = 1.5});

    CHECK_WITHIN(window_width(clip, 0), 1.5 * WIDTH - 0.2, 1.5 * WIDTH + 0.2);
    CHECK_WITHIN(clip_kept_width(clip, 0, scene.discs) * 1.5, 0.98, 1.02);
    clip_release(clip);
}

static void two_subjects_at_opposite_sides_both_stay(void)
{
    for (int i = 0; i < 6; i++) {
        const int radius = 14 + 3 * (i / 2), sway = i % 2 * 3;
        const Scene scene = {
            .seed = i,
            .discs = {{35, 90, radius, .sway = sway}, {285, 80, radius, .sway = -sway}},
            .grain = 2};
        const CarvedClip clip = reframe((ClipSpec){.data = &scene, .seconds = 1.2});

        test_case("radius %d, sway %d", radius, sway);
        for (int frame = 0; frame < clip.n_frames; frame += 7) {
            CHECK_WITHIN(clip_kept_width(clip, frame, &scene.discs[0]), 0.9, 1.03);
            CHECK_WITHIN(clip_kept_width(clip, frame, &scene.discs[1]), 0.9, 1.03);
        }
        clip_release(clip);
    }
}

/* Each pair is a little too wide for the output, so cutting into one would spare the other. */
static void a_widened_window_does_not_cut_through_a_subject(void)
{
    static const Scene scenes[] = {{.seed = 4, .discs = {{80, 90, 26}, {240, 90, 30}}},
                                   {.seed = 1, .discs = {{80, 90, 20}, {220, 90, 36}}},
                                   {.seed = 1, .discs = {{120, 90, 18}, {210, 90, 38}}}};

    for (int i = 0; i < COUNT(scenes); i++) {
        const Disc *discs = scenes[i].discs;
        const CarvedClip clip = reframe((ClipSpec){.data = &scenes[i]});
        const double begin = window_begin(clip, 0), end = begin + window_width(clip, 0);

        test_case("scene %d", i);
        CHECK_WITHIN(discs[0].x - discs[0].radius - begin, 2, 12);
        CHECK_WITHIN(end - discs[1].x - discs[1].radius, 2, 12);
        clip_release(clip);
    }
}

static void where_two_cannot_fit_it_stays_with_one(void)
{
    const Scene scene = {
        .seed = 7,
        .discs = {{60, 90, 42, .sway = 4}, {260, 90, 42, .stops_at = 1.5, .sway = 6}},
        .grain = 2};
    const CarvedClip clip = reframe((ClipSpec){.data = &scene, .seconds = 6, .rate = 12});
    const Disc *chosen = &scene.discs[window_begin(clip, 0) > 100];

    for (int i = 0; i < clip.n_frames; i++)
        CHECK_WITHIN(clip_kept_width(clip, i, chosen), 0.98, 1.03);
    clip_release(clip);
}

static void a_subject_that_sways_does_not_move_the_window(void)
{
    for (int sway = 6; sway <= 18; sway += 6) {
        const Scene scene = {.seed = 8, .discs = {{120, 90, 22, .sway = sway}}, .grain = 2};
        const CarvedClip clip = reframe((ClipSpec){.data = &scene, .seconds = 3});

        test_case("a sway of %d", sway);
        for (int i = 0; i < clip.n_frames; i++) {
            CHECK(window_begin(clip, i) == window_begin(clip, 0));
            CHECK_WITHIN(clip_kept_width(clip, i, scene.discs), 0.97, 1.03);
        }
        clip_release(clip);
    }
}

/* Without look-ahead nothing averages the sway out, so a nudge would gain a little each time. */
static void a_live_window_is_not_nudged_for_a_slight_gain(void)
{
    for (int seed = 8; seed <= 9; seed++) {
        const Scene scene = {.seed = seed, .discs = {{120, 90, 16, .sway = 3}}, .grain = 2};
        const CarvedClip clip =
            reframe((ClipSpec){.data = &scene, .seconds = 3, .rate = 12, .live = true});

        for (int i = 1; i < clip.n_frames; i++) {
            test_case("scene %d, frame %d", seed, i);
            CHECK_WITHIN(window_begin(clip, i) - window_begin(clip, 0), 0, 0);
        }
        clip_release(clip);
    }
}

static void a_walker_is_followed_smoothly_and_ends_up_centred(void)
{
    const Scene scene = {
        .seed = 9, .discs = {{60, 90, 20, .speed = 60, .stops_at = 3}}, .grain = 2};

    for (int live = 0; live < 2; live++) {
        const CarvedClip clip = reframe((ClipSpec){.data = &scene, .seconds = 4.5, .live = live});

        for (int i = 2; i < clip.n_frames; i++) {
            const double speed = window_begin(clip, i) - window_begin(clip, i - 1);
            test_case("live %d, frame %d", live, i);
            CHECK_WITHIN(speed, -0.1, 4);
            CHECK_WITHIN(speed - (window_begin(clip, i - 1) - window_begin(clip, i - 2)), -0.35,
                         0.35);
            CHECK_WITHIN(clip_kept_width(clip, i, scene.discs), live ? 0.92 : 0.99, 1.03);
        }
        const int last = clip.n_frames - 1;
        const double middle = window_begin(clip, last) + window_width(clip, last) / 2;
        CHECK_WITHIN(middle - disc_x(scene.discs, clip.times[last]), -5, 5);
        clip_release(clip);
    }
}

static const Scene two = {.seed = 3, .discs = {{40, 90, 18}, {280, 90, 18}}},
                   one = {.seed = 3, .discs = {{40, 90, 18}}};

static void paint_arrival(Picture picture, double time, const void *data)
{
    (void)data;
    scene_paint(picture, time, time < 1 ? &one : &two);
}

static void the_window_widens_slowly_and_keeps_who_was_there(void)
{
    const CarvedClip clip = reframe((ClipSpec){paint_arrival, .seconds = 7, .rate = 10});

    for (int i = 1; i < clip.n_frames; i++) {
        CHECK_WITHIN(window_width(clip, i) - window_width(clip, i - 1), -1, 10);
        /* Known shortfall: the first subject loses a fifth of its width, and does not regain it. */
        CHECK_WITHIN(clip_kept_width(clip, i, one.discs), 0.78, 1.03);
    }
    CHECK_WITHIN(clip_kept_width(clip, clip.n_frames - 1, &two.discs[1]), 0.98, 1.03);
    clip_release(clip);
}

static void no_strength_gives_a_pure_crop(void)
{
    CarveControls controls = carve_default_controls();

    controls.strength = 0;
    const CarvedClip clip = reframe((ClipSpec){.data = &two, .controls = &controls});
    for (int x = 1; x < WIDTH; x++)
        CHECK_WITHIN(clip_source_x(clip, 0, x, 90) - clip_source_x(clip, 0, 0, 90), x - 0.4,
                     x + 0.4);
    clip_release(clip);
}

static void paint_cut(Picture picture, double time, const void *after)
{
    scene_paint(picture, time, time < 0.19 ? &one : after);
}

static void the_first_frame_after_a_cut_is_framed(void)
{
    const Scene after = {.seed = 20, .discs = {{260, 90, 25}}};

    for (int live = 0; live < 2; live++) {
        const CarvedClip clip =
            reframe((ClipSpec){paint_cut, &after, .seconds = 0.4, .live = live});
        CHECK_WITHIN(clip_kept_width(clip, 4, one.discs), 0.98, 1.02);
        CHECK_WITHIN(clip_kept_width(clip, 5, after.discs), 0.98, 1.02);
        clip_release(clip);
    }
}

static void look_right(CarveFrame *frame, double time)
{
    static const CarveRegion region = {{220, 40, 60, 60}};

    (void)time;
    frame->regions = &region;
    frame->n_regions = 1;
}

static void a_region_overrules_the_cues(void)
{
    const CarvedClip clip = reframe((ClipSpec){.data = &one, .before_send = look_right});
    CHECK_WITHIN(window_begin(clip, 0), 190, 210);
    clip_release(clip);
}

static void mark_both_sides(CarveFrame *frame, double time)
{
    static const CarveRegion regions[] = {{{0, 40, 44, 60}}, {{266, 40, 44, 60}}};

    (void)time;
    frame->regions = regions;
    frame->n_regions = COUNT(regions);
}

static void all_regions_are_kept_if_they_fit(void)
{
    const CarvedClip clip = reframe((ClipSpec){.data = &one, .before_send = mark_both_sides});

    CHECK_WITHIN(carve_map_box(&clip.maps[0], (CarveBox){0, 40, 44, 60}).width, 43, 45);
    CHECK_WITHIN(carve_map_box(&clip.maps[0], (CarveBox){266, 40, 44, 60}).width, 43, 45);
    clip_release(clip);
}

static void portrait_becomes_landscape(void)
{
    const Scene scene = {.seed = 3, .discs = {{90, 250, 30}}};
    const CarvedClip clip = clip_carve((ClipSpec){
        .data = &scene, .mode = CARVE_MODE_REFRAME, .in = {180, 320}, .out = {360, 202}});
    const CarveBox box = carve_map_box(&clip.maps[0], (CarveBox){60, 220, 60, 60});
    const Rgb middle = clip_colour(clip, 0, box.x + 60, box.y + 60);

    CHECK(box.width == 120 && box.height == 120 && middle.r > middle.b + 100);
    clip_release(clip);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(one_subject_gives_a_crop),
        TEST(stretched_pixels_widen_the_crop),
        TEST(two_subjects_at_opposite_sides_both_stay),
        TEST(a_widened_window_does_not_cut_through_a_subject),
        TEST(where_two_cannot_fit_it_stays_with_one),
        TEST(a_subject_that_sways_does_not_move_the_window),
        TEST(a_live_window_is_not_nudged_for_a_slight_gain),
        TEST(a_walker_is_followed_smoothly_and_ends_up_centred),
        TEST(the_window_widens_slowly_and_keeps_who_was_there),
        TEST(no_strength_gives_a_pure_crop),
        TEST(the_first_frame_after_a_cut_is_framed),
        TEST(a_region_overrules_the_cues),
        TEST(all_regions_are_kept_if_they_fit),
        TEST(portrait_becomes_landscape),
    };
    const TestGroup groups[] = {
        {tests, COUNT(tests), clip_formats_for_long_clips()},
    };
    return test_main_groups(groups, COUNT(groups), argc, argv);
}

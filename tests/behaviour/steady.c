/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks what steady mode keeps, and how its map changes over time, on synthetic footage. */

#include <math.h>
#include <string.h>

#include "tests/support/clip.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

static const Scene left = {.seed = 1, .discs = {{80, 90, 35}}},
                   right = {.seed = 2, .discs = {{240, 90, 35}}};

static void a_subject_keeps_its_shape_and_the_rest_gives_way_within_bounds(void)
{
    /* When shrinking, docs/steady.md leaves any part 0.38 of what even scaling would: 0.19 for the
     * first case and 0.119 for the last. The measure is good to about 0.005. */
    static const struct {
        CarveSize out;
        double scale;       /* of the subject */
        double least, most; /* local scale of any part */
    } cases[] = {{{160, 180}, 1, 0.185, 1.01},
                 {{280, 180}, 1, 0.57, 1.01},
                 {{500, 180}, 1, 0.99, 2.1},
                 {{100, 90}, 0.5, 0.114, 0.51}};

    for (int i = 0; i < COUNT(cases); i++) {
        const CarvedClip clip = clip_carve((ClipSpec){.data = &left, .out = cases[i].out});
        const int y = cases[i].out.height / 2;

        test_case("to %dx%d", cases[i].out.width, cases[i].out.height);
        CHECK_WITHIN(clip_kept_width(clip, 0, left.discs) / cases[i].scale, 0.98, 1.02);
        for (int x = 8; x < 290; x += 8)
            CHECK_WITHIN((clip_output_x(clip, 0, x + 20, y) - clip_output_x(clip, 0, x, y)) / 20,
                         cases[i].least, cases[i].most);
        clip_release(clip);
    }
}

/* An output pixel that is shown twice as wide must hold two input columns of the subject. */
static void a_subject_keeps_its_shape_on_stretched_pixels(void)
{
    static const struct {
        int width;
        double stretch;
    } cases[] = {{160, 2}, {160, 1.5}, {240, 0.75}, {320, 0.5}};

    for (int i = 0; i < COUNT(cases); i++) {
        const double stretch = cases[i].stretch;
        const CarvedClip clip = clip_carve(
            (ClipSpec){.data = &left, .out = {cases[i].width, 180}, .pixel_stretch = stretch});

        test_case("to %d pixels, stretched by %g", cases[i].width, stretch);
        CHECK_WITHIN(clip_kept_width(clip, 0, left.discs) * stretch, 0.98, 1.02);
        clip_release(clip);
    }
}

static void the_height_is_carved_like_the_width(void)
{
    const Scene scene = {.seed = 3, .discs = {{90, 100, 30}}};
    const CarvedClip clip =
        clip_carve((ClipSpec){.data = &scene, .in = {180, 320}, .out = {180, 160}});
    int n_red = 0;

    for (int y = 0; y < 160; y++)
        n_red += clip_colour(clip, 0, 90, y).r > clip_colour(clip, 0, 90, y).b + 100;
    CHECK_WITHIN(n_red, 55, 61);
    clip_release(clip);
}

static void what_moves_against_the_camera_is_kept(void)
{
    for (int pan = -120; pan <= 120; pan += 120) {
        const Scene scene = {.seed = 4,
                             .pan = pan,
                             .discs = {{70, 90, 30, .speed = 20, .camouflaged = true}},
                             .grain = 2};
        const CarvedClip clip = clip_carve((ClipSpec){.data = &scene, .seconds = 1.2});

        test_case("a pan of %d", pan);
        for (int i = 0; i < clip.n_frames; i += 5)
            CHECK_WITHIN(clip_kept_width(clip, i, scene.discs), 0.93, 1.03);
        clip_release(clip);
    }
}

static void a_still_input_gives_a_still_output(void)
{
    for (int live = 0; live < 2; live++) {
        const CarvedClip clip = clip_carve((ClipSpec){.data = &left, .seconds = 1.2, .live = live});
        for (int i = 1; i < clip.n_frames; i++)
            CHECK(clip_frames_equal(clip, i, 0));
        clip_release(clip);
    }
}

static void paint_cut(Picture picture, double time, const void *has_bars)
{
    scene_paint(picture, time, time < 0.42 ? &left : &right);
    for (int y = 0; y < 180 && has_bars; y++)
        for (int i = 0; i < 320 * 4 && (y < 22 || y >= 158); i++)
            carve_row(picture.plane, y)[i] = 0;
}

static void a_cut_resets_at_once(void)
{
    for (int i = 0; i < 4; i++) {
        const CarvedClip clip =
            clip_carve((ClipSpec){paint_cut, i & 2 ? "bars" : NULL, .seconds = 0.8, .live = i & 1});
        const int cut = clip_frame_at(clip, 0.42);

        test_case("variant %d", i);
        CHECK(clip_frames_equal(clip, 0, cut - 1));
        CHECK(clip_frames_equal(clip, cut, clip.n_frames - 1));
        CHECK_WITHIN(clip_kept_width(clip, cut, right.discs), 0.9, 1.03);
        clip_release(clip);
    }
}

static void paint_cut_through_black(Picture picture, double time, const void *data)
{
    (void)data;
    scene_paint(picture, time, time < 0.42 ? &left : &right);
    if (time > 0.42 && time < 0.62)
        memset(picture.plane.data, 0, picture.plane.height * picture.plane.stride);
}

/* A fade from black then has the new shot's map from its start, and does not jump half way in. */
static void blank_frames_before_a_cut_belong_to_the_new_shot(void)
{
    const CarvedClip clip = clip_carve((ClipSpec){paint_cut_through_black, .seconds = 0.8});
    const int first_blank = clip_frame_at(clip, 0.42), cut = clip_frame_at(clip, 0.62);

    CHECK_WITHIN(clip_map_distance(clip, first_blank - 1, clip, first_blank), 5, 100);
    CHECK_WITHIN(clip_map_distance(clip, first_blank, clip, cut), 0, 0.5);
    clip_release(clip);
}

/* From 0.42 s, for `seconds`, the picture is a nearly white one that shares nothing with the rest.
 */
static void paint_glare(Picture picture, double time, const void *seconds)
{
    const bool is_lit = time > 0.42 && time < 0.42 + *(const double *)seconds;

    scene_paint(picture, time, is_lit ? &right : &left);
    for (int i = 0; i < picture.plane.height * picture.plane.stride && is_lit; i++)
        picture.plane.data[i] = (uint8_t)(170 + picture.plane.data[i] / 3);
}

static void a_nearly_white_picture_is_a_flash_until_it_has_lasted_a_quarter_second(void)
{
    const double flash = 0.16, shot = 1;
    CarvedClip clip = clip_carve((ClipSpec){paint_glare, &flash, .seconds = 0.8, .live = true});

    for (int i = 1; i < clip.n_frames; i++)
        CHECK_WITHIN(clip_map_distance(clip, 0, clip, i), 0, 0.5);
    clip_release(clip);

    clip = clip_carve((ClipSpec){paint_glare, &shot, .seconds = 0.8, .live = true});
    CHECK_WITHIN(clip_map_distance(clip, 0, clip, clip_frame_at(clip, 0.62)), 0, 0.5);
    CHECK_WITHIN(clip_map_distance(clip, 0, clip, clip_frame_at(clip, 0.74)), 5, 100);
    clip_release(clip);
}

typedef enum Upset {
    WHIP_PAN,
    FLASH,
    WHITE_FLASH,
    FADE,
    N_UPSETS,
} Upset;

/* The subject vanishes just before, so that a reset would show as a jump. */
static void paint_upset(Picture picture, double time, const void *data)
{
    const Upset upset = *(const Upset *)data;
    const Scene empty = {.seed = left.seed, .pan = upset == WHIP_PAN ? 700 : 0};
    const double gain = upset == FADE ? fmin(fabs(time - 0.6) / 0.3, 1) : 1;
    const int glare = fabs(time - 0.42) > 0.03 ? 0
                      : upset == FLASH         ? 110
                      : upset == WHITE_FLASH   ? 255
                                               : 0;

    scene_paint(picture, fmax(time - 0.3, 0), time < 0.2 ? &left : &empty);
    for (int i = 0; i < picture.plane.height * picture.plane.stride; i++)
        picture.plane.data[i] =
            (uint8_t)carve_min((int)(picture.plane.data[i] * gain) + glare, 255);
}

static void pans_flashes_and_fades_are_not_cuts(void)
{
    for (Upset upset = 0; upset < N_UPSETS; upset++) {
        const CarvedClip clip =
            clip_carve((ClipSpec){paint_upset, &upset, .seconds = 1, .live = true});

        test_case("upset %d", upset);
        CHECK_WITHIN(clip_map_distance(clip, 0, clip, clip.n_frames - 1), 5, 100);
        for (int i = 1; i < clip.n_frames; i++)
            CHECK_WITHIN(clip_map_distance(clip, i - 1, clip, i), 0, 3);
        clip_release(clip);
    }
}

static void all_frame_rates_look_alike(void)
{
    const Scene scene = {.seed = 5, .discs = {{70, 90, 30, .speed = 80}}};
    const CarvedClip usual = clip_carve((ClipSpec){.data = &scene, .seconds = 2.1, .rate = 24});
    /* Known shortfall: a small change of the input can move this scene's whole map by 4 to 7
     * pixels. That happens at 12 frames a second, to P010 at 60, and to uneven times with some
     * seeds. */
    const bool is_p010 = usual.format == CARVE_FORMAT_P010;
    const struct {
        int rate;
        bool irregular;
        double distance; /* in input pixels, at most */
    } cases[] = {{12, false, 5.2}, {60, false, is_p010 ? 7.5 : 1.5}, {30, true, 6}};

    CHECK_WITHIN(clip_map_distance(usual, 0, usual, 36), 30, 200);
    for (int i = 0; i < COUNT(cases); i++) {
        const CarvedClip clip = clip_carve((ClipSpec){.data = &scene,
                                                      .seconds = 2.1,
                                                      .rate = cases[i].rate,
                                                      .irregular = cases[i].irregular});

        test_case("%d frames a second", cases[i].rate);
        for (int frame = 0; frame <= 36; frame += 12)
            CHECK_WITHIN(clip_map_distance(usual, frame, clip, clip_frame_at(clip, frame / 24.0)),
                         0, cases[i].distance);
        clip_release(clip);
    }
    clip_release(usual);
}

static void strength_goes_from_scaling_to_carving(void)
{
    CarveControls controls = carve_default_controls();

    for (int i = 0; i <= 2; i++) {
        controls.strength = i / 2.0;
        const CarvedClip clip = clip_carve((ClipSpec){.data = &left, .controls = &controls});
        CHECK_WITHIN(clip_kept_width(clip, 0, left.discs), 0.49 + 0.22 * i, 0.51 + 0.25 * i);
        clip_release(clip);
    }
}

static void more_smoothing_is_slower(void)
{
    const Scene scene = {.seed = 5, .discs = {{70, 90, 30, .speed = 150}}};
    CarveControls controls = carve_default_controls();
    double moved[2];

    for (int i = 0; i < 2; i++) {
        controls.smoothing = i ? 10000000000 : 0;
        const CarvedClip clip = clip_carve(
            (ClipSpec){.data = &scene, .seconds = 1, .live = true, .controls = &controls});
        moved[i] = clip_map_distance(clip, 0, clip, clip.n_frames - 1);
        clip_release(clip);
    }
    CHECK_WITHIN(moved[0], 20, 200);
    CHECK_WITHIN(moved[1], 0, moved[0] / 10);
}

static void views_show_the_subject(void)
{
    const Scene scene = {.seed = 6, .discs = {{100, 90, 35, .speed = 40}}};

    for (CarveView view = CARVE_VIEW_SEAMS; view <= CARVE_VIEW_MOTION; view++) {
        const CarvedClip clip =
            clip_carve((ClipSpec){.data = &scene, .seconds = 0.2, .view = view});
        const Rgb subject = clip_colour(clip, 3, 52, 90), ground = clip_colour(clip, 3, 150, 90);

        test_case("view %d", view);
        CHECK_WITHIN(clip_kept_width(clip, 3, scene.discs), 0.49, 0.51);
        if (view == CARVE_VIEW_SEAMS)
            CHECK(ground.r > ground.g + 120 && subject.r < 245);
        else
            CHECK(subject.g > ground.g + 100);
        clip_release(clip);
    }
}

static void the_look_ahead_is_cut_to_fit_its_memory(void)
{
    static const struct {
        int side, delay;
        int64_t duration, lookahead;
    } cases[] = {{64, 20, 40000000, -1},  {64, 0, 40000000, 0},    {64, 1, 40000000, 1},
                 {64, 256, 1, INT64_MAX}, {8192, 3, 40000000, -1}, {16384, 0, 40000000, -1}};
    CarveEngine *engine = video_engine((CarveParams){.n_threads = 1, .backend = CARVE_BACKEND_CPU});

    for (int i = 0; i < COUNT(cases); i++) {
        const int side = cases[i].side;
        CHECK_EQUAL(carve_configure(engine, &(CarveConfig){CARVE_FORMAT_RGBA,
                                                           {side, side},
                                                           {side / 2, side},
                                                           .frame_duration = cases[i].duration,
                                                           .lookahead = cases[i].lookahead}),
                    CARVE_OK);
        CHECK_EQUAL(carve_frame_delay(engine), cases[i].delay);
        CHECK_EQUAL(carve_latency(engine), cases[i].delay * cases[i].duration);
    }
    carve_close(engine);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_subject_keeps_its_shape_and_the_rest_gives_way_within_bounds),
        TEST(a_subject_keeps_its_shape_on_stretched_pixels),
        TEST(the_height_is_carved_like_the_width),
        TEST(what_moves_against_the_camera_is_kept),
        TEST(a_still_input_gives_a_still_output),
        TEST(a_cut_resets_at_once),
        TEST(blank_frames_before_a_cut_belong_to_the_new_shot),
        TEST(a_nearly_white_picture_is_a_flash_until_it_has_lasted_a_quarter_second),
        TEST(pans_flashes_and_fades_are_not_cuts),
        TEST(all_frame_rates_look_alike),
        TEST(strength_goes_from_scaling_to_carving),
        TEST(more_smoothing_is_slower),
        TEST(views_show_the_subject),
    };
    static const Test other_tests[] = {
        TEST(the_look_ahead_is_cut_to_fit_its_memory),
    };
    const TestGroup groups[] = {
        {tests, COUNT(tests), clip_formats_for_long_clips()},
        {other_tests, COUNT(other_tests), NULL},
    };
    return test_main_groups(groups, COUNT(groups), argc, argv);
}

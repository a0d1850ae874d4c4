/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks each energy against a brute-force reference, and each cue on synthetic footage. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/clip.h"
#include "tests/support/reference.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

static void each_energy_gives_the_references_seams(void)
{
    for (int i = 0; i < 80; i++) {
        CarveEngine *engine = video_engine((CarveParams){
            CARVE_MODE_EXACT, 1, i / 4 % 2 ? CARVE_SIMD_C : CARVE_SIMD_AUTO, CARVE_BACKEND_CPU});
        CarveConfig config = {.format = test_between(CARVE_FORMAT_RGB, CARVE_FORMAT_ABGR)};
        CarveControls controls = carve_default_controls();

        config.in.width = test_between(2, 60);
        config.in.height = test_between(1, 30);
        config.out =
            (CarveSize){test_between(carve_max(config.in.width - 12, 1), config.in.width - 1),
                        config.in.height};
        controls.energy = i % CARVE_N_ENERGIES;
        test_case("energy %d, %dx%d to %d", controls.energy, config.in.width, config.in.height,
                  config.out.width);

        const Picture in = picture_new(config.format, config.in, 0),
                      out = picture_new(config.format, config.out, 0);
        CarveFrame input = picture_frame(in), output = picture_frame(out);
        picture_paint(in, i % N_PATTERNS, &test_random);
        const Picture expected = reference_narrow(in, config.out.width, controls.energy);

        /* Any mask, even an empty one, makes the default energy use the general search too. */
        CHECK_EQUAL(
            carve_set_mask(engine, CARVE_MASK_PROTECT, &(CarveMask){(uint8_t[]){0}, 1, {1, 1}}),
            CARVE_OK);
        CHECK_EQUAL(carve_set_controls(engine, &controls), CARVE_OK);
        CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
        CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
        CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
        CHECK_EQUAL(picture_differences(out, expected), 0);
        carve_close(engine);
        picture_free(in);
        picture_free(out);
        picture_free(expected);
    }
}

static double slanted_line(double x)
{
    return 170 - x * 0.45;
}

static void paint_lines(Picture picture, double time, const void *data)
{
    scene_paint(picture, time, data);
    for (int x = 0; x < picture.plane.width; x++)
        for (int i = 0; i < 2 * 3; i++)
            picture_colour(picture, x, (int)slanted_line(x) + i / 3)[i % 3] = 0;
}

static void a_slanted_line_bends_less_than_half_as_much(void)
{
    const Scene scene = {.seed = 1, .discs = {{90, 50, 25}}};
    CarveControls controls = carve_default_controls();
    double bends[2] = {0};

    for (int i = 0; i < 2; i++) {
        controls.line_weight = -i;
        const CarvedClip clip = clip_carve((ClipSpec){paint_lines, &scene, .controls = &controls});
        const double first = clip_output_x(clip, 0, 20, (int)slanted_line(20)),
                     last = clip_output_x(clip, 0, 300, (int)slanted_line(300));

        for (int x = 20; x < 300; x += 4)
            bends[i] = fmax(bends[i], fabs(clip_output_x(clip, 0, x, (int)slanted_line(x)) - first -
                                           (last - first) * (x - 20) / 280));
        clip_release(clip);
    }
    CHECK_WITHIN(bends[0], 8, 80);
    CHECK_WITHIN(bends[1], 0, bends[0] / 2);
}

enum {
    POST_X = 160,
};

static void paint_post(Picture picture, double time, const void *data)
{
    scene_paint(picture, time, data);
    for (int y = 0; y < picture.plane.height; y++)
        for (int x = POST_X; x < POST_X + 2; x++)
            memset(picture_colour(picture, x, y), 0, 3);
}

/* Returns how many output columns lie between the post's leftmost and rightmost points. */
static double lean_of_post(const Scene *scene, double line_weight)
{
    CarveControls controls = carve_default_controls();
    double leftmost = INFINITY, rightmost = -INFINITY;

    controls.line_weight = line_weight;
    const CarvedClip clip = clip_carve((ClipSpec){paint_post, scene, .controls = &controls});
    for (int y = 4; y < clip.out.height; y += 4) {
        const double x = clip_output_x(clip, 0, POST_X, y);
        leftmost = fmin(leftmost, x);
        rightmost = fmax(rightmost, x);
    }
    clip_release(clip);
    return rightmost - leftmost;
}

/* A subject at the upper left pushes the post's top to the right, and one at the lower right pushes
 * its foot to the left. */
static void an_upright_line_leans_less_than_half_as_much(void)
{
    static const Scene scenes[] = {{.seed = 2, .discs = {{70, 40, 30}}},
                                   {.seed = 2, .discs = {{100, 40, 30}, {220, 140, 30}}}};

    for (int i = 0; i < COUNT(scenes); i++) {
        test_case("%d subjects", i + 1);
        CHECK_WITHIN(lean_of_post(&scenes[i], 0), 4, 20);
        CHECK_WITHIN(lean_of_post(&scenes[i], -1), 0, 2);
    }
}

static const Disc tinted_disc = {.x = 70, .y = 90, .radius = 30};

/* Adds an Rgb to a round part of an empty scene. */
static void paint_tint(Picture picture, double time, const void *data)
{
    const Rgb *tint = data;

    scene_paint(picture, time, &(Scene){.seed = 1});
    for (int y = 0; y < picture.plane.height; y++)
        for (int x = 0; x < picture.plane.width; x++) {
            uint8_t *colour = picture_colour(picture, x, y);
            if (hypot(x - tinted_disc.x, y - tinted_disc.y) >= tinted_disc.radius)
                continue;
            colour[0] = (uint8_t)carve_clamp(colour[0] + tint->r, 0, 255);
            colour[1] = (uint8_t)carve_clamp(colour[1] + tint->g, 0, 255);
            colour[2] = (uint8_t)carve_clamp(colour[2] + tint->b, 0, 255);
        }
}

static void a_subject_that_differs_in_luma_or_either_chroma_alone_is_kept(void)
{
    /* Each tint but the first changes one BT.601 channel, and the others by under half a level. */
    static const struct {
        const char *channel;
        Rgb tint;
        double least, most; /* of its width that the tinted part keeps */
    } cases[] = {{"no channel", {0, 0, 0}, 0, 0.6},
                 {"Y", {70, 70, 70}, 0.95, 1.02},
                 {"Cb", {0, -12, 61}, 0.95, 1.02},
                 {"Cr", {48, -24, 0}, 0.95, 1.02}};

    for (int i = 0; i < COUNT(cases); i++) {
        const CarvedClip clip = clip_carve((ClipSpec){.paint = paint_tint, .data = &cases[i].tint});

        test_case("a tint in %s", cases[i].channel);
        CHECK_WITHIN(clip_kept_width(clip, 0, &tinted_disc), cases[i].least, cases[i].most);
        clip_release(clip);
    }
}

static void who_walks_in_and_stands_still_stays_protected(void)
{
    const Scene scene = {
        .seed = 2, .discs = {{-30, 90, 25, .speed = 100, .stops_at = 1}}, .grain = 2};
    CarveControls controls = carve_default_controls();

    controls.saliency_weight = 0;
    const CarvedClip clip = clip_carve(
        (ClipSpec){.data = &scene, .controls = &controls, .seconds = 8, .rate = 10, .live = true});

    CHECK_WITHIN(clip_kept_width(clip, clip.n_frames - 1, scene.discs), 0.9, 1.03);
    clip_release(clip);
}

static void who_leaves_leaves_no_ghost(void)
{
    const Scene scene = {.seed = 2, .discs = {{70, 90, 25, .speed = -100}}, .grain = 2};
    const CarvedClip clip =
        clip_carve((ClipSpec){.data = &scene, .seconds = 2, .rate = 10, .view = CARVE_VIEW_MOTION});

    CHECK_WITHIN(clip_colour(clip, 3, 20, 90).r, 128, 255);
    CHECK_EQUAL(clip_colour(clip, clip.n_frames - 1, 35, 90).r, 0);
    clip_release(clip);
}

static void paint_flat(Picture picture, double time, const void *grain)
{
    Random noise = {(uint64_t)(time * 1000)};

    for (int i = 0; i < picture.plane.width * picture.plane.height; i++) {
        const int x = i % picture.plane.width, y = i / picture.plane.width;
        const int value = (hypot(x - 110, y - 90) < 25 ? 170 : 90) +
                          random_between(&noise, -*(const int *)grain, *(const int *)grain);
        for (int c = 0; c < 3; c++)
            picture_colour(picture, x, y)[c] = (uint8_t)value;
    }
}

/* Returns how far grain moves the map, in input pixels. */
static double distance_by_grain(int grain, int denoise)
{
    CarveControls controls = carve_default_controls();

    controls.denoise = denoise;
    const CarvedClip clean =
        clip_carve((ClipSpec){paint_flat, &(int){0}, .seconds = 0.3, .controls = &controls});
    const CarvedClip grainy =
        clip_carve((ClipSpec){paint_flat, &grain, .seconds = 0.3, .controls = &controls});
    const double distance = clip_map_distance(clean, 3, grainy, 3);

    clip_release(clean);
    clip_release(grainy);
    return distance;
}

static void denoising_brings_a_grainy_map_closer(void)
{
    static const struct {
        int grain;
        double share; /* of the distance without denoising, at most */
    } cases[] = {{6, 0.2}, {14, 0.26}};

    for (int i = 0; i < COUNT(cases); i++) {
        test_case("grain of %d levels", cases[i].grain);
        const double without = distance_by_grain(cases[i].grain, 0);

        CHECK_WITHIN(without, 15, 100);
        CHECK_WITHIN(distance_by_grain(cases[i].grain, 8) / without, 0, cases[i].share);
    }
}

static void cues_steer_exact_mode_when_asked(void)
{
    const Scene scene = {.seed = 4, .discs = {{90, 90, 30, .speed = 60, .camouflaged = true}}};
    CarveControls controls = carve_default_controls();

    for (int weight = -1; weight <= 1; weight += 2) {
        controls.motion_weight = weight;
        const CarvedClip clip = clip_carve((ClipSpec){
            .data = &scene, .seconds = 0.08, .mode = CARVE_MODE_EXACT, .controls = &controls});
        CHECK_EQUAL(clip_kept_width(clip, 1, scene.discs) > 0.95, weight > 0);
        clip_release(clip);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_slanted_line_bends_less_than_half_as_much),
        TEST(an_upright_line_leans_less_than_half_as_much),
        TEST(a_subject_that_differs_in_luma_or_either_chroma_alone_is_kept),
        TEST(who_walks_in_and_stands_still_stays_protected),
        TEST(who_leaves_leaves_no_ghost),
        TEST(denoising_brings_a_grainy_map_closer),
    };
    static const Test exact_tests[] = {
        TEST(cues_steer_exact_mode_when_asked),
    };
    static const Test other_tests[] = {
        TEST(each_energy_gives_the_references_seams),
    };
    static const TestGroup groups[] = {
        {tests, COUNT(tests), clip_common_formats},
        {exact_tests, COUNT(exact_tests), clip_rgba_only},
        {other_tests, COUNT(other_tests), NULL},
    };
    return test_main_groups(groups, COUNT(groups), argc, argv);
}

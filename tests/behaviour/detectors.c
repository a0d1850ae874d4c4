/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the detectors from pixels to pixels, on generated clips. Real faces are in tests/element.
 */

#include <string.h>

#include "carve/base/orientation.h"
#include "tests/detect/lettering.h"
#include "tests/support/clip.h"
#include "tests/support/video.h"

static const Scene scene = {.seed = 3, .discs = {{90, 70, 35, .sway = 6}}};

/* Paints the scene inside the CarveBox that `data` points to, and black bars with a logo around it.
 */
static void paint_bars(Picture picture, double time, const void *data)
{
    const CarveBox *box = data;
    const Picture inner = picture_new(CARVE_FORMAT_RGBA, (CarveSize){box->width, box->height}, 0);

    scene_paint(inner, time, &scene);
    for (int y = 0; y < picture.plane.height; y++)
        for (int x = 0; x < picture.plane.width; x++) {
            const bool is_inside =
                x >= box->x && x < box->x + box->width && y >= box->y && y < box->y + box->height;

            if (is_inside)
                memcpy(picture_colour(picture, x, y), picture_colour(inner, x - box->x, y - box->y),
                       3);
            else
                memset(picture_colour(picture, x, y),
                       x >= 4 && x < 14 && y >= 4 && y < 14 ? 255 : 0, 3);
        }
    picture_free(inner);
}

static void check_same_colours(CarvedClip a, CarvedClip b)
{
    for (int i = 0; i < a.n_frames; i++)
        for (int y = 0; y < a.out.height; y++)
            for (int x = 0; x < a.out.width; x++) {
                const Rgb one = clip_colour(a, i, x, y), other = clip_colour(b, i, x, y);
                CHECK(one.r == other.r && one.g == other.g && one.b == other.b);
            }
}

static void a_picture_inside_bars_comes_out_as_it_was(void)
{
    for (int round = 0; round < test_amount(6, 60); round++) {
        const int before = 2 * test_between(9, 20),
                  after = round % 3 ? before : 2 * test_between(9, 20);
        const CarveBox box = round % 2 ? (CarveBox){before, 0, 320 - before - after, 180}
                                       : (CarveBox){0, before, 320, 180 - before - after};
        const CarveSize size = {box.width, box.height};
        const CarveMode mode = round / 2 % 2 ? CARVE_MODE_REFRAME : CARVE_MODE_STEADY;

        test_case("mode %d, %dx%d at %d,%d", mode, box.width, box.height, box.x, box.y);
        const CarvedClip got = clip_carve((ClipSpec){paint_bars, &box, 0.2, .mode = mode,
                                                     .out = size, .detectors = CARVE_DETECT_BARS}),
                         expected = clip_carve(
                             (ClipSpec){.data = &scene, .seconds = 0.2, .in = size, .out = size});
        check_same_colours(got, expected);
        clip_release(got);
        clip_release(expected);
    }
}

static const CarveBox pillarboxed = {40, 0, 240, 180};

/* The logo is there from the start. */
static void paint_fade_in(Picture picture, double time, const void *data)
{
    paint_bars(picture, time, data);
    for (int y = 0; y < pillarboxed.height; y++)
        for (int x = pillarboxed.x; x < pillarboxed.x + pillarboxed.width; x++)
            for (uint8_t *c = picture_colour(picture, x, y); c < picture_colour(picture, x, y) + 3;
                 c++)
                *c = (uint8_t)(*c * fmin(time, 1));
}

static void bars_are_gone_from_the_start_of_a_fade(void)
{
    const CarvedClip clip = clip_carve((ClipSpec){
        paint_fade_in, &pillarboxed, 1.2, .out = {240, 180}, .detectors = CARVE_DETECT_BARS});

    for (int i = 0; i < clip.n_frames; i++)
        CHECK_WITHIN(clip_source_x(clip, i, 0, 90), 39.5, 41);
    clip_release(clip);
}

static void bars_across_the_carved_axis_stay(void)
{
    const CarvedClip clip = clip_carve(
        (ClipSpec){paint_bars, &(CarveBox){0, 30, 320, 120}, .detectors = CARVE_DETECT_BARS});

    for (int y = 0; y < 180; y++) {
        const Rgb colour = clip_colour(clip, 0, 120, y);
        CHECK_EQUAL(colour.r + colour.g + colour.b > 12, y >= 30 && y < 150);
    }
    clip_release(clip);
}

/* A line of text on a dark band, over a scene. */
typedef struct Caption {
    CarvePlane band;
    CarveBox line;
    Scene scene;
    bool is_sign; /* it moves with the background */
    int orientation;
} Caption;

enum {
    BAND_TOP = 140,
};

static Caption caption_new(void)
{
    Caption caption = {new_canvas(320, 32), .scene = scene, .orientation = 1};

    fill_canvas(caption.band, 30, 30);
    caption.line = draw_line(caption.band, 30, 9, 260, (Style){12, WHITE});
    return caption;
}

static void paint_caption(Picture picture, double time, const void *data)
{
    const Caption *c = data;
    const Picture upright = picture_new(CARVE_FORMAT_RGBA, (CarveSize){320, 180}, 0);
    const CarveUprightPlane stored =
        carve_upright_plane(picture.plane, carve_orientation(c->orientation));
    const int shift = c->is_sign ? (int)lrint(c->scene.pan * time) : 0;

    scene_paint(upright, time, &c->scene);
    for (int y = 0; y < c->band.height; y++)
        for (int x = 0; x < 320; x++)
            memset(picture_colour(upright, x, BAND_TOP + y),
                   carve_row(c->band, y)[(x + shift) % 320], 3);
    for (int y = 0; y < 180; y++)
        for (int x = 0; x < 320; x++)
            memcpy(carve_upright_pixel(stored, x, y), picture_colour(upright, x, y), 3);
    picture_free(upright);
}

/* The width of the line's widest quarter in the last frame, over that of its narrowest. */
static double unevenness(const Caption *c, unsigned detectors, double seconds)
{
    const CarveOrientation orientation = carve_orientation(c->orientation);
    const CarveSize in = carve_upright_size((CarveSize){320, 180}, orientation);
    const CarvedClip clip =
        clip_carve((ClipSpec){paint_caption, c, seconds, .in = in,
                              .out = carve_upright_size((CarveSize){160, 180}, orientation),
                              .detectors = detectors, .orientation = c->orientation});
    double least = INFINITY, most = 0;

    for (int part = 0; part < 4; part++) {
        const CarveBox upright = {c->line.x + part * 60, BAND_TOP + c->line.y, 60, c->line.height};
        const CarveRect stored =
            carve_stored_rect(carve_box_rect(upright, (CarveSize){320, 180}), orientation);
        const CarveBox box =
            carve_map_box(&clip.maps[clip.n_frames - 1], carve_rect_box(stored, in));

        least = fmin(least, orientation.transposes ? box.height : box.width);
        most = fmax(most, orientation.transposes ? box.height : box.width);
    }
    clip_release(clip);
    return most / least;
}

static void a_caption_is_scaled_evenly_in_any_orientation(void)
{
    Caption caption = caption_new();

    for (; caption.orientation <= 8; caption.orientation++) {
        test_case("orientation %d", caption.orientation);
        CHECK_WITHIN(unevenness(&caption, CARVE_DETECT_NONE, 0), 1.8, 6);
        CHECK_WITHIN(unevenness(&caption, CARVE_DETECT_TEXT, 0), 1, 1.1);
    }
    free(caption.band.data);
}

static void a_sign_that_moves_with_the_camera_is_no_caption(void)
{
    Caption caption = caption_new();

    caption.scene.pan = 25;
    CHECK_WITHIN(unevenness(&caption, CARVE_DETECT_TEXT, 1), 1, 1.1);
    caption.is_sign = true;
    CHECK_WITHIN(unevenness(&caption, CARVE_DETECT_TEXT, 1), 1.8, 6);
    free(caption.band.data);
}

/* With the cues off, nothing else sees the disc. */
static void the_subject_detector_finds_what_stands_still(void)
{
    const Scene still = {.seed = 3, .discs = {{245, 90, 35}}};
    CarveControls controls = carve_default_controls();

    if (!needs_models())
        return;
    controls.saliency_weight = controls.motion_weight = controls.line_weight = 0;
    for (int detects = 0; detects < 2; detects++) {
        const CarvedClip clip =
            clip_carve((ClipSpec){.data = &still,
                                  .detectors = detects ? CARVE_DETECT_SUBJECT : 0,
                                  .controls = &controls});

        CHECK_WITHIN(clip_kept_width(clip, 0, still.discs), detects ? 0.95 : 0,
                     detects ? 1.02 : 0.8);
        clip_release(clip);
    }
}

/* On one thread a job runs when its result is due, and on several as soon as one is free. */
static void the_output_does_not_depend_on_when_the_jobs_run(void)
{
    Caption caption = caption_new();
    ClipSpec spec = {paint_caption, &caption, 0.8, .live = true, .detectors = CARVE_DETECT_AUTO};

    caption.scene.pan = 60;
    const CarvedClip alone = clip_carve(spec);
    spec.n_threads = 3;
    const CarvedClip beside = clip_carve(spec);
    check_same_colours(alone, beside);
    clip_release(alone);
    clip_release(beside);
    free(caption.band.data);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_picture_inside_bars_comes_out_as_it_was),
        TEST(bars_are_gone_from_the_start_of_a_fade),
        TEST(bars_across_the_carved_axis_stay),
        TEST(a_caption_is_scaled_evenly_in_any_orientation),
        TEST(a_sign_that_moves_with_the_camera_is_no_caption),
        TEST(the_subject_detector_finds_what_stands_still),
    };
    static const Test rgba_tests[] = {
        TEST(the_output_does_not_depend_on_when_the_jobs_run),
    };
    const TestGroup groups[] = {
        {tests, COUNT(tests), clip_formats_for_long_clips()},
        {rgba_tests, COUNT(rgba_tests), clip_rgba_only},
    };
    return test_main_groups(groups, COUNT(groups), argc, argv);
}

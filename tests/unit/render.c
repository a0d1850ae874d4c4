/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests resampling through the public interface: pixel formats, chroma siting, interlaced fields
 * and aliasing. It also checks that all SIMD levels and thread counts give the same bytes. */

#include <math.h>
#include <stdlib.h>

#include "carve/ops/resample.h"
#include "carve/values/map.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

typedef int Sampler(int plane, int x, int y);

/* Carves one frame whose samples come from a function, and leaves the result to be freed. */
static CarveFrame carve_samples(CarveConfig config, Sampler *sampler, double strength,
                                bool interlaced)
{
    const CarveFormatInfo *format = carve_format_info(config.format);
    CarveEngine *engine = video_engine((CarveParams){.n_threads = 1, .backend = CARVE_BACKEND_CPU});
    CarveFrame input = video_new(config.format, config.in),
               output = video_new(config.format, config.out);
    const CarveImage image = video_image(&input, config.format, config.in);
    CarveControls controls = carve_default_controls();

    test_case("%dx%d to %dx%d, format %d", config.in.width, config.in.height, config.out.width,
              config.out.height, config.format);
    for (int p = 0; p < image.n_planes; p++)
        for (int y = 0; y < image.planes[p].height; y++)
            for (int x = 0; x < image.planes[p].width; x++)
                for (int i = 0; i < format->planes[p].n_channels; i++)
                    carve_store_sample(video_pixel(image.planes[p], x, y), i, format->depth,
                                       sampler(p, x, y));
    input.interlaced = interlaced;
    controls.strength = strength;
    config.lookahead = 0;
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    CHECK_EQUAL(carve_set_controls(engine, &controls), CARVE_OK);
    CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
    CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
    carve_close(engine);
    video_free(input, config.format, config.in);
    return output;
}

static int sample_of(const CarveFrame *frame, CarveConfig config, int plane, int x, int y)
{
    const CarveImage image = video_image(frame, config.format, config.out);
    return carve_load_sample(video_pixel(image.planes[plane], x, y), 0,
                             carve_format_info(config.format)->depth);
}

static void check_all_samples(CarveConfig config, Sampler *sampler, bool interlaced)
{
    const CarveFrame frame = carve_samples(config, sampler, 1, interlaced);
    const CarveImage image = video_image(&frame, config.format, config.out);

    for (int p = 0; p < image.n_planes; p++)
        for (int y = 0; y < image.planes[p].height; y++)
            for (int x = 0; x < image.planes[p].width; x++)
                CHECK_EQUAL(sample_of(&frame, config, p, x, y), sampler(p, x, y));
    video_free(frame, config.format, config.out);
}

static int fields(int plane, int x, int y)
{
    (void)x;
    return y % 2 ? 255 - plane : 10 * plane;
}

static void fields_are_never_mixed(void)
{
    for (int i = 0; i < 60; i++) {
        CarveConfig config = random_video_config((CarveSize){120, 90});
        config.view = CARVE_VIEW_RESULT;
        config.in.height += 3;
        check_all_samples(config, fields, true);
    }
}

static int speckle(int plane, int x, int y)
{
    return (x * 37 + y * y * 11 + plane * 90) % 256;
}

static void an_unchanged_size_changes_no_sample(void)
{
    for (int i = 0; i < 40; i++) {
        CarveConfig config = random_video_config((CarveSize){i ? 500 : CARVE_MAX_SIDE, 20});
        config.view = CARVE_VIEW_RESULT;
        config.pixel_stretch = 1;
        config.out = config.in;
        check_all_samples(config, speckle, false);
    }
}

/* Sixteen times the distance from the frame's left edge, in luma pixels. */
static int centred_ramp(int plane, int x, int y)
{
    (void)y;
    return plane ? 32 * x + 16 : 16 * x + 8;
}

static int cosited_ramp(int plane, int x, int y)
{
    return centred_ramp(plane, x, y) - (plane ? 8 : 0);
}

static void chroma_stays_on_its_luma(void)
{
    for (int cosited = 0; cosited < 2; cosited++) {
        const CarveConfig config = {
            .format = CARVE_FORMAT_P010, .in = {63, 8}, .out = {200, 8}, .cosited_x = cosited};
        const CarveFrame frame =
            carve_samples(config, cosited ? cosited_ramp : centred_ramp, 0, false);
        double offset = 0;

        for (int x = 20; x < 80; x++)
            offset += sample_of(&frame, config, 1, x, 1) -
                      (sample_of(&frame, config, 0, 2 * x, 2) +
                       sample_of(&frame, config, 0, 2 * x + !cosited, 2)) /
                          2.0;
        /* The wrong siting gives 5.5. */
        CHECK_WITHIN(offset / 60, -0.5, 0.5);
        video_free(frame, config.format, config.out);
    }
}

static int grating(int plane, int x, int y)
{
    (void)plane, (void)y;
    return (int)lrint(128 + 100 * sin(x * 2.7));
}

static void detail_too_fine_to_keep_turns_grey(void)
{
    for (int width = 40; width <= 400; width += 45) {
        const CarveConfig config = {
            .format = CARVE_FORMAT_GRAY8, .in = {800, 4}, .out = {width, 4}};
        const CarveFrame frame = carve_samples(config, grating, 0, false);

        for (int x = 4; x < width - 4; x++)
            CHECK_WITHIN(sample_of(&frame, config, 0, x, 1), 122, 134);
        video_free(frame, config.format, config.out);
    }
}

static void check_engines_of(CarveMode mode)
{
    const CarveSize sizes[] = {{test_scaled(1400), test_scaled(900)},
                               {CARVE_MAX_SIDE, 3},
                               {3, CARVE_MAX_SIDE},
                               {150, 110}};
    CarveEngine *engines[] = {
        video_engine((CarveParams){mode, 1, CARVE_SIMD_C, CARVE_BACKEND_CPU}),
        video_engine((CarveParams){mode, 2, CARVE_SIMD_AVX2, CARVE_BACKEND_CPU}),
        video_engine((CarveParams){mode, 3, CARVE_SIMD_AUTO, CARVE_BACKEND_CPU}),
    };

    /* The first, large frames are for steady and reframe mode, at first with nothing steering them.
     */
    for (int round = 0; round < test_amount(45, 1200); round++) {
        const int i = mode == CARVE_MODE_EXACT ? 6 + round % 34 : round % 40;
        CarveConfig config = random_video_config(sizes[carve_min(i / 2, COUNT(sizes) - 1)]);
        if (mode == CARVE_MODE_EXACT)
            config.format = test_between(CARVE_FORMAT_RGB, CARVE_FORMAT_ABGR);
        config.max_frame_delay = -1;
        for (int e = 0; e < COUNT(engines); e++)
            CHECK_EQUAL(carve_set_mask(engines[e], CARVE_MASK_REMOVE, NULL), CARVE_OK);
        if (i > 9 || (round >= 40 && i < 2))
            steer_at_random(engines, COUNT(engines));
        check_videos_agree(engines, COUNT(engines), config, 3);
    }
    for (int i = 0; i < COUNT(engines); i++)
        carve_close(engines[i]);
}

static void the_map_of_the_narrowest_window_is_monotone(void)
{
    static CarveMap map;
    static CarveMesh mesh;

    carve_uniform_mesh(mesh, CARVE_MAX_SIDE, (CarveWindow){0, 1.0 / CARVE_MAX_SIDE});
    map.in.width = map.out.width = CARVE_MAX_SIDE;
    carve_map_set_mesh(&map, CARVE_AXIS_X, mesh);
    check_maps_agree(&map, &map);
}

static void every_simd_level_and_thread_count_agrees(void)
{
    for (CarveMode mode = 0; mode < CARVE_N_MODES; mode++)
        check_engines_of(mode);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(fields_are_never_mixed),
        TEST(an_unchanged_size_changes_no_sample),
        TEST(chroma_stays_on_its_luma),
        TEST(detail_too_fine_to_keep_turns_grey),
        TEST(the_map_of_the_narrowest_window_is_monotone),
        TEST(every_simd_level_and_thread_count_agrees),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

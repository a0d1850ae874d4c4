/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds the formats against each other, and exact mode's against their reference. With the argument
 * --cuda or --opencl it runs on that back end. */

#include <stdlib.h>

#include "carve/ops/seam_pass.h"
#include "tests/support/carving.h"
#include "tests/support/reference_planes.h"
#include "tests/support/rendering.h"
#include "tests/support/video.h"

enum {
    MAX_FRAMES = 4,
    N_REMAPPED = CARVE_N_FORMATS - CARVE_FORMAT_GRAY8, /* all but packed RGB */
};

static bool is_on_gpu(void)
{
    return tested_backend != CARVE_BACKEND_CPU;
}

/* The stand-in for a GPU is slow. */
static int n_rounds(int on_cpu, int on_gpu)
{
    const int n = is_on_gpu() ? on_gpu : on_cpu;
    return test_amount(n, 20 * n);
}

static CarveEngine *engine_for(CarveMode mode, int round)
{
    return video_engine((CarveParams){mode, .n_threads = 1 + round % 4, .max_simd = 1 + round % 3,
                                      .backend = tested_backend});
}

/* Sends all frames, as far as the engine takes them, before it receives any. */
static void carve(CarveEngine *engine, const CarveConfig *config, const CarveFrame *inputs,
                  CarveFrame *results, int n)
{
    int n_received = 0;

    test_case("%s: %dx%d to %dx%d, format %d, view %d", carve_describe(engine), config->in.width,
              config->in.height, config->out.width, config->out.height, config->format,
              config->view);
    for (int i = 0; i < n; i++)
        results[i] = video_new(config->format, config->out);
    CHECK_EQUAL(carve_configure(engine, config), CARVE_OK);
    for (int i = 0; i <= n; i++) {
        CHECK_EQUAL(carve_send(engine, i < n ? &inputs[i] : NULL), CARVE_OK);
        while (carve_peek(engine) == CARVE_OK)
            CHECK_EQUAL(carve_receive(engine, &results[n_received++]), CARVE_OK);
    }
    CHECK_EQUAL(n_received, n);
}

/* All bits below the highest eight are noise. */
static CarveFrame paint_frame(CarveFormat format, CarveSize size, Pattern pattern)
{
    const CarveFormatInfo *info = carve_format_info(format);
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, size, 0);

    picture_paint(picture, pattern, &test_random);

    const CarveFrame frame = video_from(picture, format);
    const CarveImage image = video_image(&frame, format, size);
    for (int p = 0; p < image.n_planes && info->depth.bytes == 2; p++)
        for (int y = 0; y < image.planes[p].height; y++)
            for (int x = 0; x < image.planes[p].width; x++)
                for (int i = 0; i < info->planes[p].n_channels; i++)
                    ((uint16_t *)video_pixel(image.planes[p], x, y))[i] |=
                        test_between(0, info->depth.max >> 8) << info->depth.shift;
    picture_free(picture);
    return frame;
}

static void check_against_reference(CarveConfig config, int round, int n_frames)
{
    CarveEngine *engine = engine_for(CARVE_MODE_EXACT, round);
    CarveFrame inputs[MAX_FRAMES], results[MAX_FRAMES];

    for (int i = 0; i < n_frames; i++)
        inputs[i] = paint_frame(config.format, config.in, test_between(0, N_PATTERNS - 1));
    carve(engine, &config, inputs, results, n_frames);
    for (int i = 0; i < n_frames; i++) {
        check_reference_planes(&config, &inputs[i], &results[i]);
        video_free(inputs[i], config.format, config.in);
        video_free(results[i], config.format, config.out);
    }
    carve_close(engine);
}

/* Every third is so small that enlarging it takes several passes. */
static CarveConfig random_exact_config(int round)
{
    CarveConfig config = test_between(0, 2)
                             ? random_config((CarveSize){70, 50}, is_on_gpu() ? 6 : 40)
                             : random_config((CarveSize){6, 6}, is_on_gpu() ? 6 : 40);

    config.format = CARVE_FORMAT_GRAY8 + round % N_REMAPPED;
    return config;
}

static void exact_mode_matches_the_reference(void)
{
    for (int i = 0; i < n_rounds(24, 3) * N_REMAPPED; i++)
        check_against_reference(random_exact_config(i), i / N_REMAPPED,
                                test_between(1, is_on_gpu() ? 2 : MAX_FRAMES));
}

static void exact_mode_takes_a_lone_pixel_and_an_unchanged_size(void)
{
    for (CarveFormat format = CARVE_FORMAT_GRAY8; format < CARVE_N_FORMATS; format++) {
        check_against_reference((CarveConfig){format, {1, 1}, {3, 2}}, format, 1);
        check_against_reference((CarveConfig){format, {7, 5}, {7, 5}}, format, 1);
    }
}

static void threads_that_share_an_exact_frame_match_the_reference(void)
{
    const CarveSize in = is_on_gpu() ? (CarveSize){301, 71} : (CarveSize){1301, 651};

    check_against_reference((CarveConfig){CARVE_FORMAT_NV12, in, {in.width + 2, in.height - 2}}, 1,
                            1);
}

/* A mask that marks nothing sends frames to the general carver. */
static void the_general_carver_gives_the_bytes_of_the_fast_path(void)
{
    for (int i = 0; i < n_rounds(12, 1) * N_REMAPPED; i++) {
        const CarveConfig config = random_exact_config(i);
        const CarveFrame input = paint_frame(config.format, config.in, i % N_PATTERNS);
        CarveEngine *engine = engine_for(CARVE_MODE_EXACT, 0);
        CarveFrame results[2];

        carve(engine, &config, &input, &results[0], 1);
        CHECK_EQUAL(
            carve_set_mask(engine, CARVE_MASK_PROTECT, &(CarveMask){(uint8_t[]){0}, 1, {1, 1}}),
            CARVE_OK);
        carve(engine, &config, &input, &results[1], 1);
        CHECK(videos_equal(&results[0], &results[1], config.format, config.out));
        carve_close(engine);
        video_free(input, config.format, config.in);
        for (int j = 0; j < 2; j++)
            video_free(results[j], config.format, config.out);
    }
}

/* A format, and one that holds the same picture in another way. The two functions spell the layouts
 * out, so that they also check the engine's table. */
typedef struct Twins {
    CarveFormat formats[2];
    void (*convert)(const CarveFrame *to, const CarveFrame *from, CarveFormat format,
                    CarveSize size);
    /* Returns the greatest difference between two samples, in 8-bit levels. */
    int (*compare)(const CarveFrame *got, const CarveFrame *twin, CarveFormat format,
                   CarveSize size);
} Twins;

static uint8_t *row_of(const CarveFrame *frame, int plane, int y)
{
    return (uint8_t *)frame->data[plane] + y * frame->stride[plane];
}

/* Returns byte `i` of a row of YUY2 or UYVY, from a frame of Y42B. */
static uint8_t interleaved_byte(const CarveFrame *planar, CarveFormat format, int width, int i,
                                int y)
{
    const char kind = (format == CARVE_FORMAT_YUY2 ? "YUYV" : "UYVY")[i % 4];

    return kind == 'Y' ? row_of(planar, 0, y)[carve_min(i / 2, width - 1)]
                       : row_of(planar, kind == 'U' ? 1 : 2, y)[i / 4];
}

/* The spare Y of an odd width is left as garbage. */
static void interleave_422(const CarveFrame *to, const CarveFrame *from, CarveFormat format,
                           CarveSize size)
{
    const int spare = 2 * size.width + (format == CARVE_FORMAT_UYVY);

    for (int y = 0; y < size.height; y++)
        for (int i = 0; i < carve_round_up(2 * size.width, 4); i++)
            if (i != spare)
                row_of(to, 0, y)[i] = interleaved_byte(from, format, size.width, i, y);
}

static int compare_422(const CarveFrame *got, const CarveFrame *twin, CarveFormat format,
                       CarveSize size)
{
    int most = 0;

    for (int y = 0; y < size.height; y++)
        for (int i = 0; i < carve_round_up(2 * size.width, 4); i++)
            most = carve_max(
                most, abs(row_of(got, 0, y)[i] - interleaved_byte(twin, format, size.width, i, y)));
    return most;
}

static void deepen(const CarveFrame *to, const CarveFrame *from, CarveFormat format, CarveSize size)
{
    (void)format;
    for (int y = 0; y < size.height; y++)
        for (int i = 0; i < 4 * size.width; i++)
            ((uint16_t *)row_of(to, 0, y))[i] = (uint16_t)(257 * row_of(from, 0, y)[i]);
}

static int compare_depths(const CarveFrame *got, const CarveFrame *twin, CarveFormat format,
                          CarveSize size)
{
    int most = 0;

    (void)format;
    for (int y = 0; y < size.height; y++)
        for (int i = 0; i < 4 * size.width; i++)
            most = carve_max(most, abs((((uint16_t *)row_of(got, 0, y))[i] + 128) / 257 -
                                       row_of(twin, 0, y)[i]));
    return most;
}

static void arrange_at_random(CarveEngine *const engines[2])
{
    const int layout = test_between(0, CARVE_N_LAYOUTS - 1),
              fill = test_between(0, CARVE_N_FILLS - 1), colour = test_between(0, 0xffffff);

    for (int i = 0; i < 2; i++) {
        CHECK_EQUAL(carve_set_option(engines[i], CARVE_OPTION_LAYOUT, layout), CARVE_OK);
        CHECK_EQUAL(carve_set_option(engines[i], CARVE_OPTION_FILL, fill), CARVE_OK);
        CHECK_EQUAL(carve_set_option(engines[i], CARVE_OPTION_FILL_COLOR, colour), CARVE_OK);
    }
}

static void check_twins(const Twins *twins, int round)
{
    const CarveMode mode = round % CARVE_MODE_AUTO;
    const int n = is_on_gpu() ? 1 : MAX_FRAMES;
    CarveEngine *engines[] = {engine_for(mode, round / 3), engine_for(mode, 0)};
    CarveConfig config =
        random_video_config(is_on_gpu() ? (CarveSize){40, 24} : (CarveSize){90, 60});
    const bool is_steered = test_between(0, 1), is_rgb = twins->formats[0] == CARVE_FORMAT_RGBA;
    /* RGBA is rounded to a level after each axis. A view, a removal and a blur round it once more.
     */
    const bool is_plain =
        !is_steered && config.view == CARVE_VIEW_RESULT && mode != CARVE_MODE_REFRAME;
    const int tolerance = !is_rgb ? 0 : is_plain ? 1 : 2;
    CarveFrame inputs[2][MAX_FRAMES], results[2][MAX_FRAMES];

    /* Only an output of some size is divided into panes. */
    if (mode == CARVE_MODE_REFRAME) {
        config.out.width += 48;
        config.out.height += 48;
    }
    /* Packed RGB is rounded up by each pass that enlarges it, and the other formats only once. */
    if (mode == CARVE_MODE_EXACT && is_rgb) {
        config.out.width = carve_pass_length(config.in.width, config.out.width);
        config.out.height = carve_pass_length(config.in.height, config.out.height);
    }
    if (is_steered)
        steer_at_random(engines, 2);
    arrange_at_random(engines);
    for (int i = 0; i < n; i++) {
        inputs[0][i] = paint_frame(twins->formats[0], config.in, PATTERN_SCENE);
        inputs[1][i] = video_new(twins->formats[1], config.in);
        twins->convert(&inputs[1][i], &inputs[0][i], twins->formats[1], config.in);
        inputs[0][i].interlaced = inputs[1][i].interlaced = round % 5 == 0;
    }
    for (int e = 0; e < 2; e++) {
        config.format = twins->formats[e];
        carve(engines[e], &config, inputs[e], results[e], n);
    }
    check_maps_agree(carve_last_map(engines[0]), carve_last_map(engines[1]));
    for (int i = 0; i < n; i++)
        CHECK_WITHIN(twins->compare(&results[1][i], &results[0][i], twins->formats[1], config.out),
                     0, tolerance);
    for (int e = 0; e < 2; e++) {
        for (int i = 0; i < n; i++) {
            video_free(inputs[e][i], twins->formats[e], config.in);
            video_free(results[e][i], twins->formats[e], config.out);
        }
        carve_close(engines[e]);
    }
}

static void yuy2_and_uyvy_give_the_samples_of_y42b(void)
{
    for (int i = 0; i < n_rounds(90, 6); i++)
        check_twins(&(Twins){{CARVE_FORMAT_Y42B, i % 2 ? CARVE_FORMAT_YUY2 : CARVE_FORMAT_UYVY},
                             interleave_422,
                             compare_422},
                    i);
}

static void rgba64_agrees_with_rgba_but_for_rounding(void)
{
    for (int i = 0; i < n_rounds(60, 3); i++)
        check_twins(&(Twins){{CARVE_FORMAT_RGBA, CARVE_FORMAT_RGBA64}, deepen, compare_depths}, i);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(exact_mode_matches_the_reference),
        TEST(exact_mode_takes_a_lone_pixel_and_an_unchanged_size),
        TEST(threads_that_share_an_exact_frame_match_the_reference),
        TEST(the_general_carver_gives_the_bytes_of_the_fast_path),
        TEST(yuy2_and_uyvy_give_the_samples_of_y42b),
        TEST(rgba64_agrees_with_rgba_but_for_rounding),
    };
    return rendering_main(tests, COUNT(tests), argc, argv);
}

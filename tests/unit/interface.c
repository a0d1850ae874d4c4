/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests that the released structs and enumerators stay as they are, and tests the means by which
 * the interface grows: options, structs with a size, the version and the log. */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/test.h"
#include "tests/support/video.h"

#define AT(type, member, offset) CHECK_EQUAL(offsetof(type, member), offset)

/* The layouts of release 0.1.0, on 64-bit systems. They must never change. */
static void released_structs_keep_their_layout(void)
{
    if (sizeof(void *) != 8) {
        test_skip("the layouts are those of 64-bit systems");
        return;
    }
    CHECK_EQUAL(sizeof(CarveParams), 32);
    AT(CarveParams, mode, 0), AT(CarveParams, n_threads, 4), AT(CarveParams, max_simd, 8);
    AT(CarveParams, backend, 12), AT(CarveParams, cuda_device, 16),
        AT(CarveParams, cuda_context, 24);
    CHECK_EQUAL(sizeof(CarveConfig), 64);
    AT(CarveConfig, format, 0), AT(CarveConfig, in.width, 4), AT(CarveConfig, out.height, 16);
    AT(CarveConfig, max_frame_delay, 20), AT(CarveConfig, view, 24),
        AT(CarveConfig, frame_duration, 32);
    AT(CarveConfig, lookahead, 40), AT(CarveConfig, pixel_stretch, 48),
        AT(CarveConfig, cosited_x, 56);
    AT(CarveConfig, cosited_y, 57);
    CHECK_EQUAL(sizeof(CarveControls), 48);
    AT(CarveControls, strength, 0), AT(CarveControls, smoothing, 8),
        AT(CarveControls, motion_weight, 16);
    AT(CarveControls, saliency_weight, 24), AT(CarveControls, line_weight, 32);
    AT(CarveControls, denoise, 40), AT(CarveControls, energy, 44);
    CHECK_EQUAL(sizeof(CarveFrame), 104);
    AT(CarveFrame, data, 0), AT(CarveFrame, stride, 32), AT(CarveFrame, opaque, 64),
        AT(CarveFrame, time, 72);
    AT(CarveFrame, regions, 80), AT(CarveFrame, n_regions, 88), AT(CarveFrame, memory, 92);
    AT(CarveFrame, interlaced, 96);
    CHECK_EQUAL(sizeof(CarveRegion), 20);
    AT(CarveRegion, box.x, 0), AT(CarveRegion, box.y, 4), AT(CarveRegion, box.width, 8);
    AT(CarveRegion, is_detected, 16);
    CHECK_EQUAL(sizeof(CarveMask), 24);
    AT(CarveMask, data, 0), AT(CarveMask, stride, 8), AT(CarveMask, size, 16);
    CHECK_EQUAL(sizeof(CarveMap), 30860);
    AT(CarveMap, out, 8), AT(CarveMap, across, 16), AT(CarveMap, down, 15436),
        AT(CarveMap, overflowed, 30856);
}

/* These may gain members at their ends, unless they have no size. */
static void the_structs_of_panes_and_plans_keep_their_layout(void)
{
    if (sizeof(void *) != 8) {
        test_skip("the layouts are those of 64-bit systems");
        return;
    }
    CHECK_EQUAL(sizeof(CarveArea), 32);
    AT(CarveArea, x, 0), AT(CarveArea, y, 8), AT(CarveArea, width, 16), AT(CarveArea, height, 24);
    CHECK_EQUAL(sizeof(CarveKey), 40);
    AT(CarveKey, time, 0), AT(CarveKey, from, 8);
    CHECK_EQUAL(sizeof(CarveShotPane), 48);
    AT(CarveShotPane, to, 0), AT(CarveShotPane, keys, 32), AT(CarveShotPane, n_keys, 40);
    AT(CarveShot, size, 0), AT(CarveShot, start, 8), AT(CarveShot, end, 16);
    AT(CarveShot, layout, 24), AT(CarveShot, panes, 32), AT(CarveShot, n_panes, 40);
    AT(CarvePaneInfo, size, 0), AT(CarvePaneInfo, from, 8), AT(CarvePaneInfo, to, 40);
    AT(CarvePaneInfo, map, 56), AT(CarvePaneInfo, layout, 64);
    AT(CarveRecorder, size, 0), AT(CarveRecorder, write, 8), AT(CarveRecorder, opaque, 16);
    AT(CarveRecorder, is_planning_only, 24);
    AT(CarveFrameMemory, size, 0), AT(CarveFrameMemory, in, 8), AT(CarveFrameMemory, out, 12);
    AT(CarveFrameMemory, cuda_context, 16);
}

static void check_counts_from_zero(const int *values, int n)
{
    for (int i = 0; i < n; i++)
        CHECK_EQUAL(values[i], i);
}

#define CHECK_ORDER(...) check_counts_from_zero((int[]){__VA_ARGS__}, COUNT(((int[]){__VA_ARGS__})))

static void released_enumerators_keep_their_values(void)
{
    CHECK_ORDER(CARVE_OK, CARVE_NEED_MORE, CARVE_FULL, CARVE_END, CARVE_INTERRUPTED);
    CHECK_ORDER(0, -CARVE_ERROR_USAGE, -CARVE_ERROR_SIZE, -CARVE_ERROR_MEMORY, -CARVE_ERROR_DEVICE,
                -CARVE_ERROR_MODEL);
    CHECK_ORDER(CARVE_MODE_STEADY, CARVE_MODE_EXACT, CARVE_MODE_REFRAME, CARVE_MODE_AUTO);
    CHECK_ORDER(CARVE_LAYOUT_SINGLE, CARVE_LAYOUT_AUTO, CARVE_LAYOUT_WINDOW, CARVE_LAYOUT_STACK,
                CARVE_LAYOUT_FIT);
    CHECK_ORDER(CARVE_FILL_BLUR, CARVE_FILL_COLOR);
    CHECK_ORDER(CARVE_MATRIX_BT601, CARVE_MATRIX_BT709, CARVE_MATRIX_BT2020);
    CHECK_ORDER(CARVE_BACKEND_AUTO, CARVE_BACKEND_CPU, CARVE_BACKEND_CUDA, CARVE_BACKEND_OPENCL);
    CHECK_ORDER(CARVE_SIMD_AUTO, CARVE_SIMD_C, CARVE_SIMD_AVX2, CARVE_SIMD_AVX512);
    CHECK_ORDER(CARVE_FORMAT_RGB, CARVE_FORMAT_RGBA, CARVE_FORMAT_ARGB, CARVE_FORMAT_BGR,
                CARVE_FORMAT_BGRA, CARVE_FORMAT_ABGR, CARVE_FORMAT_GRAY8, CARVE_FORMAT_I420,
                CARVE_FORMAT_YV12, CARVE_FORMAT_A420, CARVE_FORMAT_Y42B, CARVE_FORMAT_Y444,
                CARVE_FORMAT_NV12, CARVE_FORMAT_NV21, CARVE_FORMAT_I420_10, CARVE_FORMAT_P010,
                CARVE_FORMAT_YUY2, CARVE_FORMAT_UYVY, CARVE_FORMAT_I422_10, CARVE_FORMAT_Y444_10,
                CARVE_FORMAT_RGBA64);
    CHECK_ORDER(CARVE_VIEW_RESULT, CARVE_VIEW_ENERGY, CARVE_VIEW_COST, CARVE_VIEW_SEAMS,
                CARVE_VIEW_IMPORTANCE, CARVE_VIEW_MOTION, CARVE_VIEW_LINES, CARVE_VIEW_DENOISED,
                CARVE_VIEW_DETECTIONS);
    CHECK_ORDER(CARVE_ENERGY_DUAL_GRADIENT, CARVE_ENERGY_SIMPLE, CARVE_ENERGY_SOBEL,
                CARVE_ENERGY_FORWARD);
    CHECK_ORDER(CARVE_MASK_PROTECT, CARVE_MASK_REMOVE);
    CHECK_ORDER(CARVE_MEMORY_HOST, CARVE_MEMORY_CUDA);
    CHECK_ORDER(CARVE_OPTION_STRENGTH, CARVE_OPTION_SMOOTHING, CARVE_OPTION_MOTION_WEIGHT,
                CARVE_OPTION_SALIENCY_WEIGHT, CARVE_OPTION_LINE_WEIGHT, CARVE_OPTION_DENOISE,
                CARVE_OPTION_ENERGY, CARVE_OPTION_ORIENTATION, CARVE_OPTION_LAYOUT,
                CARVE_OPTION_FILL, CARVE_OPTION_FILL_COLOR, CARVE_OPTION_MATRIX,
                CARVE_OPTION_FULL_RANGE, CARVE_OPTION_POSITION);
    CHECK_ORDER(CARVE_CLASS_OBJECT, CARVE_CLASS_FACE, CARVE_CLASS_TEXT);
    CHECK(CARVE_DETECT_FACES == 1 && CARVE_DETECT_SUBJECT == 2 && CARVE_DETECT_TEXT == 4 &&
          CARVE_DETECT_BARS == 8 && CARVE_DETECT_AUTO == 0x8000);
    CHECK_ORDER(CARVE_LOG_WARNING, CARVE_LOG_INFO);
}

static void the_version_is_the_projects(void)
{
    char text[32];

    snprintf(text, sizeof text, "%u.%u.%u", carve_version() >> 16, carve_version() >> 8 & 255,
             carve_version() & 255);
    CHECK(!strcmp(text, VERSION));
}

static CarveEngine *open_cpu(CarveMode mode)
{
    return video_engine((CarveParams){mode, 1, .backend = CARVE_BACKEND_CPU});
}

static void an_option_takes_its_range_and_nothing_else(void)
{
    CarveEngine *engine = open_cpu(CARVE_MODE_STEADY);

    for (CarveOption option = 0; option < CARVE_N_OPTIONS; option++) {
        CarveOptionInfo info = {sizeof info};

        CHECK_EQUAL(carve_option_info(option, &info), CARVE_OK);
        test_case("%s", info.name);
        CHECK(carve_get_option(engine, option) == info.default_value);
        CHECK_EQUAL(carve_set_option(engine, option, 0.5),
                    info.is_integer ? CARVE_ERROR_USAGE : CARVE_OK);
        CHECK_EQUAL(carve_set_option(engine, option, info.minimum), CARVE_OK);
        CHECK_EQUAL(carve_set_option(engine, option, info.maximum), CARVE_OK);

        const double wrong[] = {info.minimum - 1, 2 * info.maximum, NAN, INFINITY};
        for (int i = 0; i < COUNT(wrong); i++) {
            CHECK_EQUAL(carve_set_option(engine, option, wrong[i]), CARVE_ERROR_USAGE);
            CHECK(strstr(carve_error(engine), info.name));
        }
        CHECK(carve_get_option(engine, option) == info.maximum);
    }
    CHECK_EQUAL(carve_set_option(engine, CARVE_N_OPTIONS, 0), CARVE_ERROR_USAGE);
    CHECK(isnan(carve_get_option(engine, CARVE_N_OPTIONS)));
    CHECK_EQUAL(carve_option_info(CARVE_N_OPTIONS, &(CarveOptionInfo){sizeof(CarveOptionInfo)}),
                CARVE_ERROR_USAGE);
    carve_close(engine);
}

static void wrong_detectors_and_detections_are_refused(void)
{
    const CarveDetection wrong[] = {
        {0, {0, 0, 9, 9}, CARVE_CLASS_FACE, 1},
        {sizeof *wrong, {0, 0, 9, 9}, CARVE_N_CLASSES, 1},
        {sizeof *wrong, {0, 0, 9, 9}, CARVE_CLASS_FACE, 1.5f},
        {sizeof *wrong, {0, 0, 9, 9}, CARVE_CLASS_FACE, NAN},
    };
    const char *const nowhere = "/nonexistent";
    CarveEngine *engine = open_cpu(CARVE_MODE_STEADY);

    CHECK_EQUAL(carve_add_detection(engine, NULL), CARVE_ERROR_USAGE);
    for (int i = 0; i < COUNT(wrong); i++)
        CHECK_EQUAL(carve_add_detection(engine, &wrong[i]), CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_set_detectors(engine, 1 << 9, NULL), CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_set_detectors(engine, CARVE_DETECT_FACES, nowhere), CARVE_ERROR_MODEL);
    CHECK(strstr(carve_error(engine), "faces.model") && strstr(carve_error(engine), nowhere));
    CHECK_EQUAL(carve_set_detectors(engine, CARVE_DETECT_AUTO, nowhere), CARVE_OK);
    CHECK_EQUAL(carve_missing_detectors(engine), CARVE_DETECT_FACES | CARVE_DETECT_SUBJECT);
    carve_close(engine);
}

static void controls_set_seven_options_or_none(void)
{
    const double expected[] = {0.5, 7, 2, 3, 4, 5, CARVE_ENERGY_SOBEL};
    CarveEngine *engine = open_cpu(CARVE_MODE_STEADY);

    CHECK_EQUAL(
        carve_set_controls(engine, &(CarveControls){0.5, 7, 2, 3, 4, 5, CARVE_ENERGY_SOBEL}),
        CARVE_OK);
    CHECK_EQUAL(carve_set_controls(engine, &(CarveControls){.energy = CARVE_N_ENERGIES}),
                CARVE_ERROR_USAGE);
    for (int option = 0; option < COUNT(expected); option++)
        CHECK(carve_get_option(engine, option) == expected[option]);
    carve_close(engine);
}

static void a_struct_with_a_size_may_be_longer_but_not_shorter(void)
{
    struct {
        CarveOptionInfo known;
        int64_t later;
    } info = {{sizeof info}, 7};
    CarveEngine *engine = open_cpu(CARVE_MODE_STEADY);

    CHECK_EQUAL(carve_option_info(CARVE_OPTION_STRENGTH, &info.known), CARVE_OK);
    CHECK(info.known.size == sizeof info && info.known.maximum == 1 && info.later == 0);
    CHECK_EQUAL(carve_option_info(CARVE_OPTION_STRENGTH, &(CarveOptionInfo){0}), CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_set_logger(engine, &(CarveLogger){0}), CARVE_ERROR_USAGE);
    carve_close(engine);
}

static void count_shot(void *opaque, const CarveShot *shot)
{
    CHECK_EQUAL(shot->size, sizeof *shot);
    ++*(int *)opaque;
}

static void shots_recorders_and_panes_may_be_longer_but_not_shorter(void)
{
    const CarveConfig config = {CARVE_FORMAT_RGBA, {16, 9}, {5, 9}};
    const Picture in = picture_new(config.format, config.in, 0),
                  out = picture_new(config.format, config.out, 0);
    CarveFrame input = picture_frame(in), output = picture_frame(out);
    CarveEngine *engine = open_cpu(CARVE_MODE_REFRAME), *exact = open_cpu(CARVE_MODE_EXACT);
    int n_shots = 0;
    struct {
        CarveShot known;
        int64_t later;
    } shot = {{sizeof shot, 1000000000, 2000000000}};
    struct {
        CarveRecorder known;
        int64_t later;
    } recorder = {{sizeof recorder, count_shot, &n_shots}};
    struct {
        CarvePaneInfo known;
        int64_t later;
    } pane = {{sizeof pane}, 7};

    CHECK_EQUAL(carve_add_shot(engine, &(CarveShot){offsetof(CarveShot, n_panes), 0, 1}),
                CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_set_recorder(engine, &(CarveRecorder){0, count_shot}), CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_set_recorder(engine, &(CarveRecorder){sizeof recorder.known}),
                CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_set_recorder(exact, &recorder.known), CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_last_pane(engine, 0, &pane.known), CARVE_ERROR_USAGE);

    CHECK_EQUAL(carve_add_shot(engine, &shot.known), CARVE_OK);
    CHECK_EQUAL(carve_set_recorder(engine, &recorder.known), CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
    CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
    CHECK_EQUAL(carve_last_pane(engine, 0, &pane.known), CARVE_OK);
    CHECK(pane.known.size == sizeof pane && pane.known.to.width == 5 && pane.later == 0);
    CHECK_EQUAL(carve_last_pane(engine, 0, &(CarvePaneInfo){0}), CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_last_pane(engine, 0, NULL), CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_last_pane(engine, -1, &pane.known), CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_last_pane(engine, 1, &pane.known), CARVE_ERROR_USAGE);
    CHECK_EQUAL(carve_set_recorder(engine, NULL), CARVE_OK);
    CHECK_EQUAL(n_shots, 2);
    carve_close(engine);
    carve_close(exact);
    picture_free(in);
    picture_free(out);
}

typedef struct Transcript {
    char text[4096];
} Transcript;

static void transcribe(void *opaque, CarveLogLevel level, const char *message)
{
    Transcript *t = opaque;
    const size_t used = strlen(t->text);

    snprintf(t->text + used, sizeof t->text - used, "%d %s\n", level, message);
}

/* A disc crosses one landscape, and after two seconds there is a cut to another. */
static void send_two_shots(CarveEngine *engine, const CarveConfig *config)
{
    const Picture in = picture_new(config->format, config->in, 0),
                  out = picture_new(config->format, config->out, 0);

    for (int i = 0; i < 24; i++) {
        const Scene scene = {.seed = i < 20 ? 1 : 5,
                             .discs = {{40, 45, i < 20 ? 14 : 0, .speed = 40}}};
        CarveFrame input = picture_frame(in), output = picture_frame(out);

        scene_paint(in, i / 10.0, &scene);
        input.time = i * config->frame_duration;
        CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
        CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
    }
    picture_free(in);
    picture_free(out);
}

static void cuts_and_pans_are_logged(void)
{
    CarveConfig config = {CARVE_FORMAT_RGBA, {160, 90}, {50, 90}, .frame_duration = 100000000};
    CarveEngine *engine = open_cpu(CARVE_MODE_REFRAME);
    Transcript log = {""};

    CHECK_EQUAL(carve_set_logger(engine, &(CarveLogger){sizeof(CarveLogger), transcribe, &log}),
                CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    send_two_shots(engine, &config);
    test_case("%s", log.text);
    CHECK(strstr(log.text, "1 At 0.000 s, the window starts on 10% to 41% of the width."));
    CHECK(strstr(log.text, "the window pans towards "));
    CHECK(strstr(log.text, "1 There is a cut at 2.000 s.\n"));
    CHECK(!strstr(strstr(log.text, "a cut") + 1, "a cut"));

    config.lookahead = INT64_MAX;
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    CHECK(strstr(log.text, "0 The look-ahead is cut to 25.600 s"));

    log.text[0] = '\0';
    CHECK_EQUAL(carve_set_logger(engine, NULL), CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    CHECK(!log.text[0]);
    carve_close(engine);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(released_structs_keep_their_layout),
        TEST(the_structs_of_panes_and_plans_keep_their_layout),
        TEST(released_enumerators_keep_their_values),
        TEST(the_version_is_the_projects),
        TEST(an_option_takes_its_range_and_nothing_else),
        TEST(wrong_detectors_and_detections_are_refused),
        TEST(controls_set_seven_options_or_none),
        TEST(a_struct_with_a_size_may_be_longer_but_not_shorter),
        TEST(shots_recorders_and_panes_may_be_longer_but_not_shorter),
        TEST(cuts_and_pans_are_logged),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

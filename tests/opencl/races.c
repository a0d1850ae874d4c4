/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the kernels on Oclgrind, a simulated device that reports data races, accesses out of bounds
 * and misused calls. The environment must make that the only driver, and name its log. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/opencl/spy.h"
#include "tests/support/agreement.h"
#include "tests/support/video.h"

/* With this little local memory, a small frame has several bands, spans and chunks of a row. */
static const Spy small_device = {.local_memory = 1024, .group_size = 12};

/* Returns how many lines of the log hold `words`, and prints the first. A new context empties it.
 */
static int count_reports(const char *words)
{
    FILE *log = fopen(getenv("OCLGRIND_LOG"), "r");
    char line[256];
    int count = 0;

    CHECK(log);
    while (fgets(line, sizeof line, log))
        if (*line != '\n' && strstr(line, words) && !count++)
            printf("# %s", line);
    fclose(log);
    return count;
}

static CarveEngine *open_oclgrind(void)
{
    CarveEngine *engine = open_engine((CarveParams){.backend = CARVE_BACKEND_OPENCL});

    CHECK(strstr(carve_describe(engine), "Oclgrind"));
    return engine;
}

typedef struct Case {
    CarveFormat format;
    CarveEnergy energy;
    CarveMode mode;
    CarveFill fill;
    bool removes_object;
    int n_frames;
} Case;

static void check_case(Case c)
{
    const CarveConfig config = {
        c.format, {40, 20}, c.mode == CARVE_MODE_EXACT ? (CarveSize){38, 21} : (CarveSize){16, 28}};
    const CarveMask mask = {(const uint8_t[40]){[20] = 255}, 40, {40, 1}};
    const CarveShotPane pane = {{0, 0.25, 1, 0.5}, &(CarveKey){0, {0, 0, 4 / 7.0, 1}}, 1};
    const CarveShot shot = {sizeof shot, 0, 1000000000, 0, &pane, 1};
    CarveEngine *engines[2];

    for (int i = 0; i < 2; i++) {
        engines[i] = video_engine(
            (CarveParams){c.mode, .backend = i ? CARVE_BACKEND_OPENCL : CARVE_BACKEND_CPU});
        CHECK_EQUAL(carve_set_detectors(engines[i], c.n_frames > 1 ? CARVE_DETECT_BARS : 0, NULL),
                    CARVE_OK);
        CHECK_EQUAL(carve_add_shot(engines[i], c.mode == CARVE_MODE_REFRAME ? &shot : NULL),
                    CARVE_OK);
        CHECK_EQUAL(
            carve_add_detection(
                engines[i], &(CarveDetection){sizeof(CarveDetection), {2, 2, 9, 9}, .score = 1}),
            CARVE_OK);
        CHECK_EQUAL(carve_set_option(engines[i], CARVE_OPTION_FILL, c.fill), CARVE_OK);
        CHECK_EQUAL(carve_set_option(engines[i], CARVE_OPTION_ENERGY, c.energy), CARVE_OK);
        CHECK_EQUAL(carve_set_mask(engines[i], CARVE_MASK_REMOVE, c.removes_object ? &mask : NULL),
                    CARVE_OK);
    }
    check_videos_agree(engines, 2, config, c.n_frames);
    carve_close(engines[0]);
    carve_close(engines[1]);
}

static void no_kernel_races_or_strays(void)
{
    static const Case cases[] = {
        {CARVE_FORMAT_YUY2, CARVE_ENERGY_FORWARD, CARVE_MODE_EXACT, 0, true, 1},
        {CARVE_FORMAT_RGBA64, CARVE_ENERGY_SOBEL, CARVE_MODE_EXACT, 0, false, 1},
        {CARVE_FORMAT_P010, CARVE_ENERGY_SIMPLE, CARVE_MODE_EXACT, 0, false, 1},
        {CARVE_FORMAT_I420, 0, CARVE_MODE_STEADY, 0, false, 4},
        {CARVE_FORMAT_NV12, 0, CARVE_MODE_REFRAME, CARVE_FILL_BLUR, false, 1},
        {CARVE_FORMAT_RGB, 0, CARVE_MODE_REFRAME, CARVE_FILL_COLOR, false, 1},
        {CARVE_FORMAT_GRAY8, 0, CARVE_MODE_STEADY, 0, true, 1},
    };

    spy = small_device;
    CarveEngine *engine = open_oclgrind();
    check_carving(engine, (CarveConfig){CARVE_FORMAT_RGB, {70, 36}, {68, 37}}, PATTERN_SCENE, 1);
    for (int i = 0; i < COUNT(cases); i++)
        check_case(cases[i]);
    carve_close(engine);
    CHECK_EQUAL(count_reports(""), 0);
    for (int i = 0; i < CARVE_CL_N_KERNELS; i++) {
        test_case("kernel %d", i);
        CHECK(spy.has_run[i]);
    }
}

static void each_barrier_that_is_taken_out_is_missed(void)
{
    const CarveConfig config = {CARVE_FORMAT_RGBA, {40, 6}, {39, 6}};
    const Picture in = picture_new(config.format, config.in, 0),
                  out = picture_new(config.format, config.out, 0);
    CarveFrame input = picture_frame(in), output = picture_frame(out);
    int line = 0;

    do {
        spy = small_device;
        spy.text_to_find = "barrier(";
        spy.other_line = "\n";
        spy.line_to_change = line;
        test_case("barrier %d", line);

        CarveEngine *engine = open_oclgrind();
        CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
        CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
        CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
        carve_close(engine);
        /* The last round finds no line to change. */
        CHECK_EQUAL(count_reports("data race") > 0, line < spy.n_lines_found);
    } while (line++ < spy.n_lines_found);
    CHECK(spy.n_lines_found > 0);
    picture_free(in);
    picture_free(out);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(no_kernel_races_or_strays),
        TEST(each_barrier_that_is_taken_out_is_missed),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

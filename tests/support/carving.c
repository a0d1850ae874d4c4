/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/carving.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/reference.h"
#include "tests/support/test.h"

CarveBackend tested_backend = CARVE_BACKEND_CPU;
static CarveEngine *keeper;

static void close_keeper(void)
{
    carve_close(keeper);
}

void take_backend_argument(int *argc, char ***argv)
{
    const char *first = *argc > 1 ? (*argv)[1] : "";

    if (!strcmp(first, "--cuda"))
        tested_backend = CARVE_BACKEND_CUDA;
    else if (!strcmp(first, "--opencl"))
        tested_backend = CARVE_BACKEND_OPENCL;
    else
        return;
    /* An engine that stays open saves the others from compiling OpenCL's kernels again. */
    if (tested_backend == CARVE_BACKEND_OPENCL) {
        keeper = open_engine((CarveParams){.n_threads = 1, .backend = tested_backend});
        atexit(close_keeper);
    }
    --*argc;
    ++*argv;
}

CarveEngine *open_engine(CarveParams params)
{
    CarveEngine *engine;
    params.mode = CARVE_MODE_EXACT;
    if (params.backend == CARVE_BACKEND_AUTO)
        params.backend = CARVE_BACKEND_CPU;
    CHECK_EQUAL(carve_open(&engine, &params), CARVE_OK);
    return engine;
}

static Picture *paint_inputs(CarveConfig config, Pattern pattern, int n_frames)
{
    Picture *inputs = must_allocate(n_frames, sizeof *inputs);
    for (int i = 0; i < n_frames; i++) {
        inputs[i] = picture_new(config.format, config.in, test_between(0, 5));
        picture_paint(inputs[i], pattern, &test_random);
    }
    return inputs;
}

static Picture receive(CarveEngine *engine, const Picture *input, CarveSize size)
{
    const int padding = test_between(0, 5);
    const Picture result = picture_new(input->format, size, padding);
    CarveFrame frame = picture_frame(result);

    CHECK_EQUAL(carve_receive(engine, &frame), CARVE_OK);
    CHECK(frame.opaque == input);
    for (int y = 1; y < size.height; y++)
        for (int i = 1; i <= padding; i++)
            CHECK_EQUAL(carve_row(result.plane, y)[-i], 0);
    return result;
}

static Picture *carve_all(CarveEngine *engine, CarveConfig config, Picture *inputs, int n_frames)
{
    Picture *results = must_allocate(n_frames, sizeof *results);
    int n_received = 0;

    test_case("%s: %dx%d to %dx%d, format %d, delay %d", carve_describe(engine), config.in.width,
              config.in.height, config.out.width, config.out.height, config.format,
              carve_frame_delay(engine));
    for (int i = 0; i <= n_frames; i++) {
        CarveFrame frame = i < n_frames ? picture_frame(inputs[i]) : (CarveFrame){0};
        frame.opaque = &inputs[i];
        CHECK_EQUAL(carve_send(engine, i < n_frames ? &frame : NULL), CARVE_OK);
        for (; carve_peek(engine) == CARVE_OK; n_received++)
            results[n_received] = receive(engine, &inputs[n_received], config.out);
    }
    CHECK_EQUAL(n_received, n_frames);
    CHECK_EQUAL(carve_peek(engine), CARVE_END);
    return results;
}

static void free_all(Picture *pictures, int n)
{
    for (int i = 0; i < n; i++)
        picture_free(pictures[i]);
    free(pictures);
}

void check_frames(CarveEngine *engine, CarveConfig config, Pattern pattern, int n_frames)
{
    Picture *inputs = paint_inputs(config, pattern, n_frames);
    Picture *results = carve_all(engine, config, inputs, n_frames);

    for (int i = 0; i < n_frames; i++) {
        const Picture expected = reference_carve(inputs[i], config.out);
        CHECK_EQUAL(picture_differences(results[i], expected), 0);
        picture_free(expected);
    }
    free_all(inputs, n_frames);
    free_all(results, n_frames);
}

void check_carving(CarveEngine *engine, CarveConfig config, Pattern pattern, int n_frames)
{
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    check_frames(engine, config, pattern, n_frames);
}

void check_engines_agree(CarveEngine *const engines[2], CarveConfig config, Pattern pattern,
                         int n_frames)
{
    Picture *inputs = paint_inputs(config, pattern, n_frames), *results[2];

    for (int i = 0; i < 2; i++) {
        CHECK_EQUAL(carve_configure(engines[i], &config), CARVE_OK);
        results[i] = carve_all(engines[i], config, inputs, n_frames);
    }
    for (int i = 0; i < n_frames; i++)
        CHECK_EQUAL(picture_differences(results[0][i], results[1][i]), 0);
    free_all(inputs, n_frames);
    free_all(results[0], n_frames);
    free_all(results[1], n_frames);
}

CarveConfig random_config(CarveSize largest, int max_seams)
{
    CarveConfig config = {0};
    const int sides = test_between(1, 3);

    config.format = test_between(CARVE_FORMAT_RGB, CARVE_FORMAT_ABGR);
    config.max_frame_delay = test_between(-1, 2);
    config.in.width = test_between(1, largest.width);
    config.in.height = test_between(1, largest.height);
    config.out = config.in;
    if (sides & 1)
        config.out.width -= test_between(0, carve_min(max_seams, config.in.width - 1));
    if (sides & 2)
        config.out.height -= test_between(0, carve_min(max_seams, config.in.height - 1));
    if (test_between(0, 2) == 0)
        config.out.width = config.in.width + test_between(1, max_seams);
    if (test_between(0, 4) == 0)
        config.out.height = config.in.height + test_between(1, max_seams);
    return config;
}

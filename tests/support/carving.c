/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/carving.h"

#include <stdlib.h>

#include "tests/support/reference.h"
#include "tests/support/test.h"

CarveEngine *open_engine(CarveParams params)
{
    CarveEngine *engine;
    params.mode = CARVE_MODE_EXACT;
    if (params.backend == CARVE_BACKEND_AUTO)
        params.backend = CARVE_BACKEND_CPU;
    CHECK_EQUAL(carve_open(&engine, &params), CARVE_OK);
    return engine;
}

static void check_result(CarveEngine *engine, const Picture *input, CarveSize size)
{
    const int padding = test_between(0, 5);
    const Picture result = picture_new(input->format, size, padding);
    const Picture expected = reference_carve(*input, size);
    CarveFrame frame = picture_frame(result);

    CHECK_EQUAL(carve_receive(engine, &frame), CARVE_OK);
    CHECK(frame.opaque == input);
    CHECK_EQUAL(picture_differences(result, expected), 0);
    for (int y = 1; y < size.height; y++)
        for (int i = 1; i <= padding; i++)
            CHECK_EQUAL(carve_row(result.plane, y)[-i], 0);
    picture_free(expected);
    picture_free(result);
    picture_free(*input);
}

void check_carving(CarveEngine *engine, CarveConfig config, Pattern pattern, int n_frames)
{
    Picture *inputs = must_allocate(n_frames, sizeof *inputs);
    int n_received = 0;

    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    test_case("%s: %dx%d to %dx%d, format %d, pattern %d, delay %d", carve_describe(engine),
              config.in.width, config.in.height, config.out.width, config.out.height, config.format,
              pattern, carve_frame_delay(engine));
    for (int i = 0; i <= n_frames; i++) {
        CarveFrame frame;
        if (i < n_frames) {
            inputs[i] = picture_new(config.format, config.in, test_between(0, 5));
            picture_paint(inputs[i], pattern, &test_random);
            frame = picture_frame(inputs[i]);
            frame.opaque = &inputs[i];
        }
        CHECK_EQUAL(carve_send(engine, i < n_frames ? &frame : NULL), CARVE_OK);
        while (carve_peek(engine) == CARVE_OK)
            check_result(engine, &inputs[n_received++], config.out);
    }
    CHECK_EQUAL(n_received, n_frames);
    CHECK_EQUAL(carve_peek(engine), CARVE_END);
    free(inputs);
}

CarveConfig random_config(CarveSize largest, int max_seams)
{
    CarveConfig config = {0};
    const int sides = test_between(1, 3);

    config.format = test_between(CARVE_FORMAT_RGB, CARVE_FORMAT_ARGB);
    config.max_frame_delay = test_between(-1, 2);
    config.in.width = test_between(1, largest.width);
    config.in.height = test_between(1, largest.height);
    config.out = config.in;
    if (sides & 1)
        config.out.width -= test_between(0, carve_min(max_seams, config.in.width - 1));
    if (sides & 2)
        config.out.height -= test_between(0, carve_min(max_seams, config.in.height - 1));
    return config;
}

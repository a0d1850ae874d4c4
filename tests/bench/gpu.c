/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-gpu [DIVISOR]
 *
 * Times the CUDA back end and the CPU on generated frames, copies included. DIVISOR divides all
 * sizes, to try the program on the stand-in.
 */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bench.h"
#include "tests/support/reference.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

enum {
    MOVING_FRAMES = 6,
};

typedef struct Case {
    const char *name;
    CarveMode mode; /* exact mode gets an RGBA still, and the others moving NV12 */
    CarveSize in;
    int width, n_frames, delay;
    CarveEnergy energy;
    bool with_reference;
} Case;

/* Milliseconds a frame: the median of three runs. */
static double time_backend(CarveBackend backend, Case c, CarveConfig config,
                           const CarveFrame *inputs, int n_inputs, CarveFrame *output)
{
    CarveEngine *engine;
    CarveControls controls = carve_default_controls();
    double ms[3];

    controls.energy = c.energy;
    if (carve_open(&engine, &(CarveParams){c.mode, .backend = backend}) != CARVE_OK ||
        carve_set_detectors(engine, CARVE_DETECT_NONE, NULL) != CARVE_OK ||
        carve_configure(engine, &config) != CARVE_OK ||
        carve_set_controls(engine, &controls) != CARVE_OK)
        bench_fail("libcarve", carve_error(engine));
    for (int i = 0; i < COUNT(ms); i++)
        ms[i] = bench_stream_frames(engine, inputs, n_inputs, c.n_frames, output);
    if (c.with_reference)
        fprintf(stderr, "on %s\n", carve_describe(engine));
    carve_close(engine);
    return bench_median(ms, COUNT(ms));
}

static void compare(Case c)
{
    const bool is_exact = c.mode == CARVE_MODE_EXACT;
    const CarveConfig config = {is_exact ? CARVE_FORMAT_RGBA : CARVE_FORMAT_NV12,
                                c.in,
                                {c.width, c.in.height},
                                c.delay,
                                .frame_duration = 16666667,
                                .lookahead = -1};
    const Scene scene = {
        .pan = 60,
        .discs = {{c.in.width / 3.0, c.in.height / 2.0, c.in.height / 4.0, .speed = 200}}};
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, c.in, 0);
    const int n_inputs = is_exact ? 1 : MOVING_FRAMES;
    CarveFrame inputs[MOVING_FRAMES], outputs[2];
    double ms[2];

    for (int i = 0; i < n_inputs; i++) {
        if (is_exact)
            picture_paint(picture, PATTERN_SCENE, &(Random){1});
        else
            scene_paint(picture, i / 60.0, &scene);
        inputs[i] = video_from(picture, config.format);
    }
    for (int i = 0; i < 2; i++) {
        outputs[i] = video_new(config.format, config.out);
        ms[i] = time_backend(CARVE_BACKEND_CPU + i, c, config, inputs, n_inputs, &outputs[i]);
    }
    if (!videos_equal(&outputs[0], &outputs[1], config.format, config.out))
        bench_fail(c.name, "the GPU's result is not the CPU's");
    printf("| %s, %dx%d -> %d | %.2f | %.2f | %.0f |\n", c.name, c.in.width, c.in.height, c.width,
           ms[0], ms[1], 1e3 / ms[1]);

    if (c.with_reference) {
        const double start = bench_ms();
        picture_free(reference_carve(picture, config.out));
        printf("| the same, by the sequential reference | %.0f | | |\n", bench_ms() - start);
    }
    for (int i = 0; i < n_inputs; i++)
        video_free(inputs[i], config.format, c.in);
    for (int i = 0; i < 2; i++)
        video_free(outputs[i], config.format, config.out);
    picture_free(picture);
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"exact, one frame at a time", CARVE_MODE_EXACT, {1920, 1080}, 1440, 8},
        {"exact, frames in flight", CARVE_MODE_EXACT, {1920, 1080}, 1440, 96, -1},
        {"exact, forward energy", CARVE_MODE_EXACT, {1280, 720}, 960, 2, 0, CARVE_ENERGY_FORWARD},
        {"steady", CARVE_MODE_STEADY, {1920, 1080}, 1440, 240},
        {"steady", CARVE_MODE_STEADY, {3840, 2160}, 2880, 120},
        {"reframe", CARVE_MODE_REFRAME, {3840, 2160}, 1216, 120},
        {"exact, a still", CARVE_MODE_EXACT, {6144, 6144}, 6044, 1, .with_reference = true},
    };
    const int divisor = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;

    if (divisor < 1 || divisor > 100)
        bench_fail("usage", "bench-gpu [DIVISOR, from 1 to 100]");
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("| ms a frame | CPU | CUDA | CUDA's frames a second |\n|---|---|---|---|");
    for (int i = 0; i < COUNT(cases); i++) {
        Case c = cases[i];
        c.in = (CarveSize){c.in.width / divisor, c.in.height / divisor};
        c.width /= divisor;
        c.n_frames = carve_div_up(c.n_frames, divisor);
        compare(c);
    }
    return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/bench/cases.h"

#include <stdio.h>

#include "tests/support/video.h"

CarveConfig case_config(Case c)
{
    return (CarveConfig){c.mode == CARVE_MODE_EXACT ? CARVE_FORMAT_RGBA : CARVE_FORMAT_NV12,
                         c.in,
                         {c.width, c.in.height},
                         c.delay,
                         .frame_duration = 16666667,
                         .lookahead = -1};
}

CarveEngine *case_engine(Case c, CarveBackend backend, CarveMemory memory)
{
    const CarveConfig config = case_config(c);
    const CarveFrameMemory frames = {sizeof frames, memory, memory};
    CarveEngine *engine;

    if (carve_open(&engine, &(CarveParams){c.mode, c.n_threads, .backend = backend, c.device}) !=
            CARVE_OK ||
        carve_set_detectors(engine, c.detectors, NULL) != CARVE_OK ||
        carve_set_option(engine, CARVE_OPTION_ENERGY, c.energy) != CARVE_OK ||
        carve_set_frame_memory(engine, &frames) != CARVE_OK ||
        carve_configure(engine, &config) != CARVE_OK)
        bench_fail("libcarve", carve_error(engine));
    return engine;
}

Timing case_time(CarveEngine *engine, Case c, Frames *frames)
{
    Timing timing = {.least = INFINITY};
    double ms[N_RUNS];

    for (int i = 0; i < N_RUNS; i++) {
        ms[i] = bench_stream_frames(engine, frames->inputs, frames->n_inputs, c.n_frames,
                                    &frames->output);
        timing.least = fmin(timing.least, ms[i]);
        timing.most = fmax(timing.most, ms[i]);
    }
    timing.median = bench_median(ms, N_RUNS);
    return timing;
}

Frames case_paint(Case c, Picture picture)
{
    const bool is_exact = c.mode == CARVE_MODE_EXACT;
    const Scene scene = {
        .pan = 60,
        .discs = {{c.in.width / 3.0, c.in.height / 2.0, c.in.height / 4.0, .speed = 200}}};
    Frames frames = {.n_inputs = is_exact ? 1 : MOVING_FRAMES};

    for (int i = 0; i < frames.n_inputs; i++) {
        if (is_exact)
            picture_paint(picture, PATTERN_SCENE, &(Random){1});
        else
            scene_paint(picture, i / 60.0, &scene);
        frames.inputs[i] = video_from(picture, case_config(c).format);
    }
    return frames;
}

void case_free(Case c, const Frames *frames)
{
    for (int i = 0; i < frames->n_inputs; i++)
        video_free(frames->inputs[i], case_config(c).format, c.in);
}

void case_print(Case c)
{
    printf("| %s, %dx%d -> %d ", c.name, c.in.width, c.in.height, c.width);
}

void case_compare(Case c, CarveBackend other, Timing timings[2])
{
    const CarveConfig config = case_config(c);
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, c.in, 0);
    Frames frames = case_paint(c, picture);
    CarveFrame outputs[2];

    for (int i = 0; i < 2; i++) {
        CarveEngine *engine = case_engine(c, i ? other : CARVE_BACKEND_CPU, CARVE_MEMORY_HOST);

        frames.output = outputs[i] = video_new(config.format, config.out);
        timings[i] = case_time(engine, c, &frames);
        if (c.is_described)
            fprintf(stderr, "on %s\n", carve_describe(engine));
        carve_close(engine);
    }
    if (!videos_equal(&outputs[0], &outputs[1], config.format, config.out))
        bench_fail(c.name, "the GPU's result is not the CPU's");
    case_print(c);
    printf("| %.2f | %.2f | %.1f ", timings[0].median, timings[1].median, 1e3 / timings[1].median);

    case_free(c, &frames);
    for (int i = 0; i < 2; i++)
        video_free(outputs[i], config.format, config.out);
    picture_free(picture);
}

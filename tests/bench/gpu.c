/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-gpu [DIVISOR]
 *
 * The CUDA back end beside the CPU, on generated frames, copies included. DIVISOR shrinks all
 * sizes, to try the program on the stand-in.
 */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bench.h"
#include "tests/support/reference.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

typedef struct Case {
    const char *name;
    CarveSize in;
    int n_seams, delay, n_frames;
    bool with_reference;
} Case;

static double time_backend(CarveBackend backend, Case c, Clip clip, Picture result)
{
    CarveEngine *engine = bench_engine(
        (CarveParams){.backend = backend},
        (CarveConfig){.in = c.in, .out = picture_size(result), .max_frame_delay = c.delay});

    bench_stream(engine, clip, 1, result);
    const double ms = bench_stream(engine, clip, c.n_frames, result);
    printf("| %s, %dx%d less %d | %s | %.2f | %.4f | %.1f |\n", c.name, c.in.width, c.in.height,
           c.n_seams, carve_describe(engine), ms, ms / c.n_seams, 1e3 / ms);
    carve_close(engine);
    return ms;
}

static void compare(Case c)
{
    const CarveSize out = {c.in.width - c.n_seams, c.in.height};
    Picture source = picture_new(CARVE_FORMAT_RGBA, c.in, 0);
    const Picture cpu = picture_new(source.format, out, 0),
                  gpu = picture_new(source.format, out, 0);

    picture_paint(source, PATTERN_SCENE, &(Random){1});
    time_backend(CARVE_BACKEND_CPU, c, (Clip){&source, 1}, cpu);
    const double ms = time_backend(CARVE_BACKEND_CUDA, c, (Clip){&source, 1}, gpu);
    if (picture_differences(cpu, gpu))
        bench_fail(c.name, "the GPU's result is not the CPU's");
    if (c.with_reference) {
        const double start = bench_ms();
        picture_free(reference_carve(source, out));
        const double reference = bench_ms() - start;
        printf("| | sequential reference: %.1fx CUDA's time | %.0f | | |\n", reference / ms,
               reference);
    }
    picture_free(source);
    picture_free(cpu);
    picture_free(gpu);
}

/* The default mode, on NV12 at 60 frames a second. */
static void time_steady(CarveBackend backend, CarveSize in, int n_frames)
{
    const CarveConfig config = {CARVE_FORMAT_NV12,
                                in,
                                {in.width * 3 / 4, in.height},
                                .frame_duration = 16666667,
                                .lookahead = -1};
    const Scene scene = {
        .pan = 60, .discs = {{in.width / 3.0, in.height / 2.0, in.height / 4.0, .speed = 200}}};
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, in, 0);
    CarveEngine *engine = video_engine((CarveParams){.backend = backend});
    CarveFrame inputs[8], output = video_new(config.format, config.out);

    for (int i = 0; i < COUNT(inputs); i++) {
        scene_paint(picture, i / 60.0, &scene);
        inputs[i] = video_from(picture, config.format);
    }
    CarveStatus status = carve_configure(engine, &config);
    const double start = bench_ms();
    for (int i = 0; i <= n_frames && status >= 0; i++)
        for (status = carve_send(engine, i < n_frames ? &inputs[i % COUNT(inputs)] : NULL);
             status == CARVE_OK;)
            status = carve_receive(engine, &output);
    if (status < 0)
        bench_fail("libcarve", carve_error(engine));

    const double ms = (bench_ms() - start) / n_frames;
    printf("| steady, NV12 %dx%d to %d | %s | %.2f | | %.1f |\n", in.width, in.height,
           config.out.width, carve_describe(engine), ms, 1e3 / ms);
    carve_close(engine);
    for (int i = 0; i < COUNT(inputs); i++)
        video_free(inputs[i], config.format, in);
    video_free(output, config.format, config.out);
    picture_free(picture);
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"one frame at a time", {1920, 1080}, 480, 0, 20, false},
        {"frames in flight", {1920, 1080}, 480, -1, 240, false},
        {"a still", {6144, 6144}, 100, 0, 3, true},
    };
    const int divisor = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;

    if (divisor < 1 || divisor > 100)
        bench_fail("usage", "bench-gpu [DIVISOR, from 1 to 100]");
    puts("| work | on | ms a frame | ms a seam | frames a second |\n|---|---|---|---|---|");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Case c = cases[i];
        c.in = (CarveSize){c.in.width / divisor, c.in.height / divisor};
        c.n_seams /= divisor;
        c.n_frames = carve_div_up(c.n_frames, divisor);
        compare(c);
    }
    for (CarveBackend backend = CARVE_BACKEND_CPU; backend <= CARVE_BACKEND_CUDA; backend++)
        time_steady(backend, (CarveSize){3840 / divisor, 2160 / divisor}, 600 / divisor);
    return 0;
}

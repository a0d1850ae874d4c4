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
    return 0;
}

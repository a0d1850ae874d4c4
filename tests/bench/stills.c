/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-stills PICTURE.ppm ...
 *
 * Times the removal of 100 seams from each picture, by the reference and by the engine. It also
 * prints the time of each of the engine's phases.
 */

#include <stdio.h>

#include "carve/base/clock.h"
#include "carve/cpu/exact_frame.h"
#include "tests/bench/bench.h"
#include "tests/support/reference.h"

enum {
    SEAMS = 100,
    ROUNDS = 5, /* the best counts */
};

typedef struct Contender {
    const char *name;
    CarveSimd simd;
    int n_threads;
} Contender;

static double total_ms(const CarveProfile *profile)
{
    int64_t total = 0;
    for (CarvePhase phase = 0; phase < CARVE_N_PHASES; phase++)
        total += profile->spent[phase];
    return (double)total / 1e6;
}

/* The phases are timed below the queue, with the threads that the CPU back end would give a frame.
 */
static CarveProfile profile_carving(Contender contender, Picture picture, Picture result)
{
    const CarveConfig config = {
        .format = picture.format, .in = picture_size(picture), .out = picture_size(result)};
    const atomic_bool interrupted = false;
    CarveThreadPool *pool = carve_pool_new(carve_count_threads(contender.n_threads));
    CarveDsp dsp;
    CarveCpuFrame frame;
    CarveProfile best = {0};

    if (!pool || !carve_cpu_frame_init(&frame, &config))
        bench_fail("libcarve", "out of memory");
    carve_dsp_init(&dsp, contender.simd);
    for (int round = 0; round < ROUNDS; round++) {
        CarveProfile profile = {.since = carve_now()};
        frame.context = (CarveFrameContext){&dsp, carve_pool_parallel_for(pool, 0),
                                            carve_cpu_frame_threads(&config, carve_pool_size(pool)),
                                            &interrupted, &profile};
        CarveJob job = {.run = carve_cpu_frame_carve, .context = &frame};
        frame.plane = picture.plane;
        carve_pool_submit(pool, &job);
        carve_pool_wait(pool, &job);
        carve_cpu_frame_write(&frame, result.plane);
        if (round == 0 || total_ms(&profile) < total_ms(&best))
            best = profile;
    }
    carve_cpu_frame_clear(&frame);
    carve_pool_free(pool);
    return best;
}

static void compare(Picture picture)
{
    static const Contender contenders[] = {
        {"plain C", CARVE_SIMD_C, 1},
        {"up to AVX2", CARVE_SIMD_AVX2, 1},
        {"best SIMD", CARVE_SIMD_AVX512, 1},
        {"best SIMD, all threads", CARVE_SIMD_AVX512, 0},
    };
    const CarveSize in = picture_size(picture), out = {in.width - SEAMS, in.height};
    if (out.width < 1)
        bench_fail("bench-stills", "the picture is too narrow");

    const double start = bench_ms();
    const Picture expected = reference_carve(picture, out);
    const double reference = bench_ms() - start;

    printf("| %dx%d | reference | %.0f | | | | | | |\n", in.width, in.height, reference);
    for (size_t i = 0; i < sizeof contenders / sizeof *contenders; i++) {
        const Picture result = picture_new(picture.format, out, 0);
        const CarveProfile profile = profile_carving(contenders[i], picture, result);
        if (picture_differences(result, expected))
            bench_fail(contenders[i].name, "the result is wrong");
        printf("| | %s | %.1f | %.0fx |", contenders[i].name, total_ms(&profile),
               reference / total_ms(&profile));
        for (CarvePhase phase = 0; phase < CARVE_N_PHASES; phase++)
            printf(" %.1f |", (double)profile.spent[phase] / 1e6);
        putchar('\n');
        picture_free(result);
    }
    picture_free(expected);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        bench_fail("usage", "bench-stills PICTURE.ppm ...");
    puts("| picture | version | ms | faster by | energy | DP | backtrack | remove | pixels |\n"
         "|---|---|---|---|---|---|---|---|---|");
    for (int i = 1; i < argc; i++) {
        const Clip clip = clip_read(argv[i]);
        compare(clip.frames[0]);
        clip_free(clip);
    }
    return 0;
}

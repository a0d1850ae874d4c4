/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-stream CLIP.ppm WIDTH
 *
 * Measures the engine on video: what a second thread gains, also on a busy machine; what idle
 * threads cost; and how much memory a long run takes.
 */

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tests/bench/bench.h"

enum {
    ROUNDS = 5,
    FRAMES = 48,
    GAP_MS = 33,
    LONG_RUN = 10000, /* frames, of LONG_RUN_SEAMS each */
    LONG_RUN_SEAMS = 8,
};

typedef struct Work {
    Clip clip;
    Picture result;
} Work;

static CarveEngine *engine_for(Work work, int n_threads, int delay)
{
    return bench_engine((CarveParams){.n_threads = n_threads},
                        (CarveConfig){.in = picture_size(work.clip.frames[0]),
                                      .out = picture_size(work.result),
                                      .max_frame_delay = delay});
}

static void compare_threads(Work work, const char *machine)
{
    CarveEngine *engines[] = {engine_for(work, 1, 0), engine_for(work, 2, -1),
                              engine_for(work, 2, 0)};
    double ms[3][ROUNDS], median[3];

    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < 3; i++)
            ms[i][round] = bench_stream(engines[i], work.clip, FRAMES, work.result);
    for (int i = 0; i < 3; i++) {
        median[i] = bench_median(ms[i], ROUNDS);
        carve_close(engines[i]);
    }
    printf("| %s | %.1f | %.1f (%.2fx) | %.1f (%.2fx) |\n", machine, median[0], median[1],
           median[0] / median[1], median[2], median[0] / median[2]);
}

static void *burn(void *stop)
{
    while (!atomic_load((atomic_bool *)stop))
        ;
    return NULL;
}

static void compare_threads_under_load(Work work)
{
    const int n_cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t *threads = must_allocate(n_cores, sizeof *threads);
    atomic_bool stop = false;

    for (int i = 0; i < n_cores; i++)
        if (pthread_create(&threads[i], NULL, burn, &stop))
            bench_fail("bench-stream", "cannot start a thread");
    compare_threads(work, "every core busy");
    stop = true;
    for (int i = 0; i < n_cores; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

static void measure_idling(Work work)
{
    CarveEngine *engine = engine_for(work, 0, 0);
    clock_t used = 0;

    for (int i = 0; i < FRAMES; i++) {
        bench_stream(engine, work.clip, 1, work.result);
        used -= clock();
        nanosleep(&(struct timespec){.tv_nsec = GAP_MS * 1000000L}, NULL);
        used += clock();
    }
    printf("CPU time in a %d ms gap between frames, on %s: %.3f ms\n", GAP_MS,
           carve_describe(engine), 1e3 * (double)used / CLOCKS_PER_SEC / FRAMES);
    carve_close(engine);
}

static double heap_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static void measure_memory(Work work)
{
    const CarveSize in = picture_size(work.clip.frames[0]);
    work.result =
        picture_new(CARVE_FORMAT_RGBA, (CarveSize){in.width - LONG_RUN_SEAMS, in.height}, 0);

    const double before = heap_bytes();
    CarveEngine *engine = engine_for(work, 0, -1);
    const double pixels = (double)in.width * in.height * (carve_frame_delay(engine) + 1);

    bench_stream(engine, work.clip, FRAMES, work.result);
    const double early = heap_bytes();
    bench_stream(engine, work.clip, LONG_RUN, work.result);
    printf("Heap: %.2f bytes a pixel in flight, and %.0f bytes more after %d frames\n",
           (early - before) / pixels, heap_bytes() - early, LONG_RUN);
    carve_close(engine);
    picture_free(work.result);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        bench_fail("usage", "bench-stream CLIP.ppm WIDTH");

    Work work = {.clip = clip_read(argv[1])};
    const CarveSize in = picture_size(work.clip.frames[0]);
    const long width = strtol(argv[2], NULL, 10);
    if (width < 1 || width > in.width - LONG_RUN_SEAMS)
        bench_fail(argv[2], "not a width that the clip can be narrowed to");
    work.result = picture_new(CARVE_FORMAT_RGBA, (CarveSize){(int)width, in.height}, 0);

    printf("| %dx%d -> %ld, ms a frame | 1 thread | 2, a frame each | 2, sharing a frame "
           "|\n|---|---|---|---|\n",
           in.width, in.height, width);
    compare_threads(work, "quiet machine");
    compare_threads_under_load(work);
    putchar('\n');
    measure_idling(work);
    measure_memory(work);
    picture_free(work.result);
    clip_free(work.clip);
    return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-background WIDTH HEIGHT SECONDS_A_FRAME <CELLS >FOREGROUND
 *
 * The background model alone, on one thread, for scripts/mog2.py. Frames come as Y, Cb, Cr and a
 * zero for each pixel, and leave as a byte for each. The milliseconds a frame go to stderr.
 */

#include <stdio.h>
#include <stdlib.h>

#include "carve/analysis/cues/background.h"
#include "carve/cpu/device.h"
#include "tests/bench/bench.h"

int main(int argc, char **argv)
{
    const CarveSize size = {argc == 4 ? (int)strtol(argv[1], NULL, 10) : 0,
                            argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0};
    if (carve_min(size.width, size.height) < 1 ||
        carve_max(size.width, size.height) > CARVE_MAX_SIDE)
        bench_fail("usage", "bench-background WIDTH HEIGHT SECONDS_A_FRAME <CELLS >FOREGROUND");

    const Picture cells = picture_new(CARVE_FORMAT_RGBA, size, 0);
    CarveDsp dsp;
    CarveContext context = {.dsp = &dsp};
    CarveThreadPool *team = carve_pool_new(1);
    CarveCpuDevice cpu;
    CarveBackground model;
    CarveArena arena = {0};
    double ms = 0;
    int n = 0;

    carve_dsp_init(&dsp, CARVE_SIMD_AVX512);
    carve_background_layout(&model, &arena, size);
    if (!team || !carve_arena_allocate(&arena))
        bench_fail("bench-background", "out of memory");
    carve_background_layout(&model, &arena, size);
    carve_cpu_device_init(&cpu, &context, team);

    for (; fread(cells.plane.data, cells.plane.stride * size.height, 1, stdin) == 1; n++) {
        const double start = bench_ms();
        if (!n)
            carve_background_start(&model, &cpu.base, cells.plane);
        carve_background_update(&model, &cpu.base, cells.plane, strtof(argv[3], NULL));
        ms += bench_ms() - start;
        fwrite(model.foreground.data, size.width, size.height, stdout);
    }
    fprintf(stderr, "%f\n", ms / carve_max(n, 1));
    carve_pool_free(team);
    carve_arena_free(&arena);
    picture_free(cells);
    return 0;
}

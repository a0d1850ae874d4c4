/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-background WIDTH HEIGHT SECONDS_A_FRAME <COLOURS >FOREGROUND
 *
 * Runs the background model alone, on one thread, for scripts/mog2.py. Frames come as Y, Cb, Cr and
 * a zero for each pixel, and leave as a byte for each. The milliseconds a frame go to stderr.
 */

#include <stdio.h>
#include <stdlib.h>

#include "carve/analysis/cues/background.h"
#include "tests/bench/bench.h"
#include "tests/support/device.h"

typedef struct Bench {
    CarveSize size;
    CarveMirror colour;
    CarveBackground model;
} Bench;

static void reserve(void *self, CarveWorkspace *workspace)
{
    Bench *bench = self;

    bench->colour = carve_take_mirror(workspace, bench->size, sizeof(CarvePixel));
    carve_background_reserve(&bench->model, workspace, bench->size);
}

int main(int argc, char **argv)
{
    const CarveSize size = {argc == 4 ? (int)strtol(argv[1], NULL, 10) : 0,
                            argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0};
    if (carve_min(size.width, size.height) < 1 ||
        carve_max(size.width, size.height) > CARVE_MAX_SIDE)
        bench_fail("usage", "bench-background WIDTH HEIGHT SECONDS_A_FRAME <COLOURS >FOREGROUND");

    Bench bench = {size};
    CarveWorkspace workspace = {0};
    TestDevice cpu;
    double ms = 0;
    int n = 0;

    device_open(&cpu, &carve_cpu_backend, &(CarveConfig){.in = size, .out = size});
    if (carve_workspace_allocate(&workspace, cpu.device, reserve, &bench) != CARVE_OK)
        bench_fail("bench-background", cpu.log.error);
    for (; fread(bench.colour.host.data, sizeof(CarvePixel) * carve_area(size), 1, stdin) == 1;
         n++) {
        cpu.device->ops->upload(cpu.device, bench.colour);

        const double start = bench_ms();
        if (!n)
            carve_background_start(&bench.model, cpu.device, bench.colour.device);
        carve_background_update(&bench.model, cpu.device, bench.colour, strtof(argv[3], NULL));
        ms += bench_ms() - start;
        fwrite(bench.model.foreground.data, size.width, size.height, stdout);
    }
    fprintf(stderr, "%f\n", ms / carve_max(n, 1));
    carve_workspace_free(&workspace);
    device_close(&cpu);
    return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-gpu [DIVISOR]
 *
 * Times the CUDA back end and the CPU on generated frames, copies included, and shows which of them
 * the automatic back end chooses. It then times frames that stay in device memory. DIVISOR divides
 * all sizes, to try the program on the stand-in.
 */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "carve/backend/staging.h"
#include "cuda/stream.h"
#include "tests/bench/cases.h"
#include "tests/support/reference.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

/* Times that differ by a smaller factor count as equal, and so do those whose runs overlap. */
#define NOISE 1.15

/* Returns whether the automatic back end chooses the slower. */
static bool print_choice(Case c, const Timing cpu_and_cuda[2])
{
    CarveEngine *engine = case_engine(c, CARVE_BACKEND_AUTO, CARVE_MEMORY_HOST);
    const bool on_cuda = carve_active_backend(engine) == CARVE_BACKEND_CUDA;
    const Timing chosen = cpu_and_cuda[on_cuda], other = cpu_and_cuda[!on_cuda];
    const bool is_slower = chosen.median > NOISE * other.median && chosen.least > other.most;

    printf("| %s", on_cuda ? "CUDA" : "CPU");
    if (is_slower)
        printf(", **SLOWER** by %.2fx", chosen.median / other.median);
    puts(" |");
    carve_close(engine);
    return is_slower;
}

/* Returns what print_choice() does. */
static bool compare(Case c)
{
    Timing timings[2];

    case_compare(c, CARVE_BACKEND_CUDA, timings);
    const bool is_slower = print_choice(c, timings);

    if (c.with_reference) {
        const Picture picture = picture_new(CARVE_FORMAT_RGBA, c.in, 0);

        picture_paint(picture, PATTERN_SCENE, &(Random){1});
        const double start = bench_ms();
        picture_free(reference_carve(picture, case_config(c).out));
        printf("| the same, by the sequential reference | %.0f | | | |\n", bench_ms() - start);
        picture_free(picture);
    }
    return is_slower;
}

static void check_gpu(const CarveCudaGpu *gpu)
{
    if (gpu->driver.status != CARVE_OK)
        bench_fail("CUDA", gpu->driver.log->error);
}

/* Makes a frame in device memory, in one block that starts at its first plane. Unless `source` is
 * NULL, it gets those pixels. */
static CarveFrame new_device_frame(CarveCudaStream *stream, CarveFormat format, CarveSize size,
                                   const CarveFrame *source)
{
    CarveCudaGpu *gpu = stream->gpu;
    const size_t bytes = carve_image_memory(format, size);
    uint8_t *block = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, bytes),
            *pinned = carve_cuda_alloc(gpu, CARVE_MEMORY_HOST, bytes);
    CarveFrame frame = {.memory = CARVE_MEMORY_CUDA};

    check_gpu(gpu);
    CarveImage image = carve_take_frame(&(CarveArena){.block = block}, format, size);
    const CarveImage staged = carve_take_frame(&(CarveArena){.block = pinned}, format, size);
    for (int i = 0; i < image.n_planes; i++) {
        image.planes[i].memory = CARVE_MEMORY_CUDA;
        frame.data[i] = image.planes[i].data;
        frame.stride[i] = image.planes[i].stride;
        if (!source)
            continue;
        carve_copy_on_host(gpu->copiers, staged.planes[i],
                           carve_frame_image(source, format, size).planes[i]);
        carve_cuda_copy(stream, image.planes[i], staged.planes[i]);
    }
    carve_cuda_wait(stream);
    carve_cuda_free(gpu, CARVE_MEMORY_HOST, pinned);
    check_gpu(gpu);
    return frame;
}

static void time_in_device_memory(Case c, CarveCudaStream *stream)
{
    const CarveConfig config = case_config(c);
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, c.in, 0);
    const Frames on_host = case_paint(c, picture);
    Frames frames = {.output = new_device_frame(stream, config.format, config.out, NULL),
                     .n_inputs = on_host.n_inputs};

    for (int i = 0; i < frames.n_inputs; i++)
        frames.inputs[i] = new_device_frame(stream, config.format, c.in, &on_host.inputs[i]);

    CarveEngine *engine = case_engine(c, CARVE_BACKEND_CUDA, CARVE_MEMORY_CUDA);
    const double ms = case_time(engine, c, &frames).median;
    case_print(c);
    printf("%s| %.2f | %.0f |", carve_missing_detectors(engine) ? "(**MODELS ARE MISSING**) " : "",
           ms, 1e3 / ms);
    if (c.mode == CARVE_MODE_EXACT)
        printf(" %.4f", ms / (c.in.width - c.width));
    puts(" |");
    carve_close(engine);

    for (int i = 0; i < frames.n_inputs; i++)
        carve_cuda_free(stream->gpu, CARVE_MEMORY_CUDA, frames.inputs[i].data[0]);
    carve_cuda_free(stream->gpu, CARVE_MEMORY_CUDA, frames.output.data[0]);
    case_free(c, &on_host);
    picture_free(picture);
}

static Case divided(Case c, int divisor)
{
    c.in = (CarveSize){c.in.width / divisor, c.in.height / divisor};
    c.width /= divisor;
    c.n_frames = carve_div_up(c.n_frames, divisor);
    return c;
}

static void print_host_table(int divisor)
{
    static const Case cases[] = {
        {"exact, one frame at a time", CARVE_MODE_EXACT, {1920, 1080}, 1440, 8},
        {"exact, one frame at a time", CARVE_MODE_EXACT, {3840, 2160}, 2880, 1},
        {"exact, frames in flight", CARVE_MODE_EXACT, {1920, 1080}, 1440, 96, -1},
        {"the same on 2 threads", CARVE_MODE_EXACT, {1920, 1080}, 1440, 48, -1, .n_threads = 2},
        {"exact, forward energy", CARVE_MODE_EXACT, {1280, 720}, 960, 2, 0, CARVE_ENERGY_FORWARD},
        {"steady", CARVE_MODE_STEADY, {1920, 1080}, 1440, 240},
        {"steady", CARVE_MODE_STEADY, {3840, 2160}, 2880, 120},
        {"the same on 2 threads", CARVE_MODE_STEADY, {3840, 2160}, 2880, 120, .n_threads = 2},
        {"reframe", CARVE_MODE_REFRAME, {3840, 2160}, 1216, 120},
        {"exact, a still",
         CARVE_MODE_EXACT,
         {6144, 6144},
         6044,
         1,
         .with_reference = true,
         .is_described = true},
    };
    int n_slower = 0;

    puts("| ms a frame | CPU | CUDA | CUDA's frames a second | auto chooses |\n"
         "|---|---|---|---|---|");
    for (int i = 0; i < COUNT(cases); i++)
        n_slower += compare(divided(cases[i], divisor));
    printf("\nauto chose the slower in %d of %d rows.\n\n", n_slower, COUNT(cases));
}

/* The engines take the same primary context as the GPU that is opened here. */
static void print_device_table(int divisor)
{
    static const Case cases[] = {
        {"steady, detect=none", CARVE_MODE_STEADY, {3840, 2160}, 2880, 600},
        {"steady, detectors",
         CARVE_MODE_STEADY,
         {3840, 2160},
         2880,
         600,
         .detectors = CARVE_DETECT_AUTO},
        {"exact, one frame at a time", CARVE_MODE_EXACT, {1920, 1080}, 1440, 16},
    };
    CarveLog log = {0};
    const CarveHost host = {.params.n_threads = 1, .log = &log};
    CarveCudaGpu gpu;
    CarveCudaStream stream;

    if (carve_cuda_gpu_open(&gpu, &host) != CARVE_OK || !carve_cuda_enter(&gpu))
        bench_fail("CUDA", log.error);
    carve_cuda_stream_open(&stream, &gpu);
    puts("| in device memory | ms a frame | frames a second | ms a seam |\n|---|---|---|---|");
    for (int i = 0; i < COUNT(cases); i++)
        time_in_device_memory(divided(cases[i], divisor), &stream);
    carve_cuda_stream_close(&stream);
    carve_cuda_leave(&gpu);
    carve_cuda_gpu_close(&gpu);
}

int main(int argc, char **argv)
{
    const int divisor = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;

    if (divisor < 1 || divisor > 100)
        bench_fail("usage", "bench-gpu [DIVISOR, from 1 to 100]");
    setvbuf(stdout, NULL, _IOLBF, 0);
    print_host_table(divisor);
    print_device_table(divisor);
    return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Launches every kernel on a few small frames, for compute-sanitizer, whose racecheck is too slow
 * for the other programs. The linker sends the loading of the driver through this file, which notes
 * the kernels that are launched, so a new kernel fails here until it has a case. */

#include <stdio.h>
#include <string.h>

#include "cuda/launch.h"
#include "tests/support/carving.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

static struct {
    const char *name;
    CUfunction function; /* in the module that was loaded last */
    atomic_bool was_launched;
} kernels[] = {
#define ROW(name, threads) {#name},
    CARVE_CUDA_KERNELS(ROW)
#undef ROW
};

static CarveCudaDriver real;

static CUresult get_function(CUfunction *function, CUmodule module, const char *name)
{
    const CUresult result = real.cuModuleGetFunction(function, module, name);

    for (int i = 0; i < COUNT(kernels); i++)
        if (result == CUDA_SUCCESS && !strcmp(name, kernels[i].name))
            kernels[i].function = *function;
    return result;
}

static CUfunction note(CUfunction function)
{
    for (int i = 0; i < COUNT(kernels); i++)
        if (kernels[i].function == function)
            kernels[i].was_launched = true;
    return function;
}

static CUresult launch(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                       unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                       CUstream stream, void **arguments, void **extra)
{
    return real.cuLaunchKernel(note(function), grid_x, grid_y, grid_z, block_x, block_y, block_z,
                               shared_bytes, stream, arguments, extra);
}

static CUresult launch_cooperative(CUfunction function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CUstream stream,
                                   void **arguments)
{
    return real.cuLaunchCooperativeKernel(note(function), grid_x, grid_y, grid_z, block_x, block_y,
                                          block_z, shared_bytes, stream, arguments);
}

void real_load(CarveCudaDriver *driver, CarveLog *log) __asm__("__real_carve_cuda_driver_load");
void watch_load(CarveCudaDriver *driver, CarveLog *log) __asm__("__wrap_carve_cuda_driver_load");

void watch_load(CarveCudaDriver *driver, CarveLog *log)
{
    real_load(driver, log);
    real = *driver;
    driver->cuModuleGetFunction = get_function;
    driver->cuLaunchKernel = launch;
    driver->cuLaunchCooperativeKernel = launch_cooperative;
}

/* scripts/gpu-check starts with this test, for the name of the card or the reason for none. */
static void the_gpu_opens(void)
{
    CarveLog log = {0};
    CarveCudaGpu gpu;
    const CarveStatus status = carve_cuda_gpu_open(&gpu, &(CarveHost){.log = &log});

    printf("# %s\n", status == CARVE_OK ? gpu.description : log.error);
    CHECK_EQUAL(status, CARVE_OK);
    carve_cuda_gpu_close(&gpu);
}

static void check_frame(CarveMode mode, CarveEnergy energy, CarveConfig config)
{
    CarveEngine *engines[] = {video_engine((CarveParams){mode, .backend = CARVE_BACKEND_CPU}),
                              video_engine((CarveParams){mode, .backend = CARVE_BACKEND_CUDA})};
    CarveControls controls = carve_default_controls();

    controls.energy = energy;
    for (int i = 0; i < COUNT(engines); i++)
        CHECK_EQUAL(carve_set_controls(engines[i], &controls), CARVE_OK);
    check_videos_agree(engines, COUNT(engines), config, mode == CARVE_MODE_EXACT ? 1 : 2);
    for (int i = 0; i < COUNT(engines); i++)
        carve_close(engines[i]);
}

/* The first frame takes two blocks side by side, two rounds of rows, and a second seam. */
static void check_exact(CarveEnergy energy)
{
    const CarveSize in = {CARVE_BLOCK_SPAN + 10, 140};

    check_frame(CARVE_MODE_EXACT, energy,
                (CarveConfig){CARVE_FORMAT_RGBA, in, {in.width - 2, in.height}});
    check_frame(CARVE_MODE_EXACT, energy, (CarveConfig){CARVE_FORMAT_NV12, {40, 36}, {42, 34}});
}

static void the_fast_path_matches_the_cpu(void)
{
    check_exact(CARVE_ENERGY_DUAL_GRADIENT);
}

static void the_general_dp_matches_the_cpu(void)
{
    check_exact(CARVE_ENERGY_FORWARD);
}

static void steady_and_reframed_frames_match_the_cpu(void)
{
    check_frame(CARVE_MODE_STEADY, CARVE_ENERGY_DUAL_GRADIENT,
                (CarveConfig){CARVE_FORMAT_NV12, {96, 54}, {72, 54}});
    check_frame(CARVE_MODE_REFRAME, CARVE_ENERGY_DUAL_GRADIENT,
                (CarveConfig){CARVE_FORMAT_P010, {96, 54}, {30, 54}});
}

static void a_copy_within_the_device_keeps_the_bytes(void)
{
    enum {
        WIDTH = 37,
        HEIGHT = 11,
        BYTES = WIDTH * HEIGHT
    };
    static const CarveMemory way[] = {CARVE_MEMORY_HOST, CARVE_MEMORY_CUDA, CARVE_MEMORY_CUDA,
                                      CARVE_MEMORY_HOST};
    CarveLog log = {0};
    CarveCudaGpu gpu;
    CarveCudaStream stream;
    CarvePlane planes[COUNT(way)];

    CHECK_EQUAL(carve_cuda_gpu_open(&gpu, &(CarveHost){.log = &log}), CARVE_OK);
    CHECK(carve_cuda_enter(&gpu));
    carve_cuda_stream_open(&stream, &gpu);
    for (int i = 0; i < COUNT(way); i++) {
        planes[i] =
            (CarvePlane){carve_cuda_alloc(&gpu, way[i], BYTES), WIDTH, WIDTH, HEIGHT, 1, way[i]};
        CHECK(planes[i].data);
    }
    for (int i = 0; i < BYTES; i++)
        planes[0].data[i] = (uint8_t)random_bits(&test_random);
    for (int i = 1; i < COUNT(way); i++)
        carve_cuda_copy(&stream, planes[i], planes[i - 1]);
    CHECK(carve_cuda_wait(&stream));
    CHECK(!memcmp(planes[0].data, planes[COUNT(way) - 1].data, BYTES));

    for (int i = 0; i < COUNT(way); i++)
        carve_cuda_free(&gpu, way[i], planes[i].data);
    carve_cuda_stream_close(&stream);
    CHECK_EQUAL(carve_cuda_leave(&gpu), CARVE_OK);
    carve_cuda_gpu_close(&gpu);
}

static void the_tests_above_have_launched_every_kernel(void)
{
    for (int i = 0; i < COUNT(kernels); i++) {
        test_case("%s", kernels[i].name);
        CHECK(kernels[i].was_launched);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(the_gpu_opens),
        TEST(the_fast_path_matches_the_cpu),
        TEST(the_general_dp_matches_the_cpu),
        TEST(steady_and_reframed_frames_match_the_cpu),
        TEST(a_copy_within_the_device_keeps_the_bytes),
        TEST(the_tests_above_have_launched_every_kernel),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

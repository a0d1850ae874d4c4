/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests that the stand-in for the CUDA driver catches the mistakes that standin.h lists. */

#include <string.h>

#include "tests/cuda/standin/standin.h"
#include "tests/support/test.h"

#define MUST(call) CHECK_EQUAL(call, CUDA_SUCCESS)

enum {
    THREADS = 64,
    BYTES = THREADS * sizeof(int),
};

typedef struct Probe {
    CUcontext context;
    CUfunction kernel;
    CUstream stream;
    CUdeviceptr device;
    int *host;
} Probe;

static Probe probe_new(const char *kernel, int seed)
{
    StandinMachine machine = standin_default_machine();
    Probe probe = {.context = standin_create_context(0)};
    CUmodule module;

    test_case("%s", kernel);
    machine.seed = seed;
    standin_reset(machine);
    MUST(cuInit(0));
    MUST(cuCtxPushCurrent(probe.context));
    MUST(cuModuleLoadData(&module, "\x50\xed\x55\xba"));
    MUST(cuModuleGetFunction(&probe.kernel, module, kernel));
    MUST(cuStreamCreate(&probe.stream, 0));
    MUST(cuMemAlloc(&probe.device, BYTES));
    MUST(cuMemAllocHost((void **)&probe.host, BYTES));
    memset(probe.host, 0, BYTES);
    return probe;
}

static void probe_free(Probe probe)
{
    MUST(cuCtxPopCurrent(&probe.context));
    standin_destroy_context(probe.context);
    CHECK_EQUAL(standin_counts().reclaimed, 4);
}

static CUresult launch(Probe probe, int n_blocks, int n_threads, int shared_bytes)
{
    return cuLaunchCooperativeKernel(probe.kernel, n_blocks, 1, 1, n_threads, 1, 1, shared_bytes,
                                     probe.stream, (void *[]){&probe.device});
}

static CUresult download(Probe probe, void *host, size_t bytes)
{
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_DEVICE,
        .srcDevice = probe.device,
        .srcPitch = bytes,
        .dstMemoryType = CU_MEMORYTYPE_HOST,
        .dstHost = host,
        .dstPitch = bytes,
        .WidthInBytes = bytes,
        .Height = 1,
    };
    return cuMemcpy2DAsync(&copy, probe.stream);
}

static Probe queue_probe(const char *kernel, int seed)
{
    const Probe probe = probe_new(kernel, seed);
    MUST(launch(probe, 2, THREADS, 0));
    MUST(download(probe, probe.host, BYTES));
    return probe;
}

/* A bit for each thread that got its mirror image's number. */
static uint64_t mirrored(Probe probe)
{
    uint64_t bits = 0;
    for (int i = 0; i < THREADS; i++)
        bits |= (uint64_t)(probe.host[i] == THREADS - 1 - i) << i;
    return bits;
}

static uint64_t run_mirror(const char *kernel, int seed)
{
    const Probe probe = queue_probe(kernel, seed);
    MUST(cuStreamSynchronize(probe.stream));
    const uint64_t bits = mirrored(probe);
    probe_free(probe);
    return bits;
}

static void a_missing_barrier_gives_a_wrong_result_that_follows_the_seed(void)
{
    const uint64_t racy = run_mirror("probe_mirror_without_barrier", 1);

    CHECK(run_mirror("probe_mirror", 1) == UINT64_MAX);
    CHECK(racy != UINT64_MAX);
    CHECK(run_mirror("probe_mirror_without_barrier", 1) == racy);
    CHECK(run_mirror("probe_mirror_without_barrier", 2) != racy);
}

static void nothing_runs_until_it_is_waited_for(void)
{
    const Probe probe = queue_probe("probe_mirror", 1);
    CHECK_EQUAL(probe.host[0], 0);
    MUST(cuStreamSynchronize(probe.stream));
    CHECK_EQUAL(probe.host[0], THREADS - 1);
    probe_free(probe);
}

static void device_memory_starts_as_garbage(void)
{
    const Probe probe = probe_new("probe_mirror", 1);
    MUST(download(probe, probe.host, BYTES));
    MUST(cuStreamSynchronize(probe.stream));
    CHECK(probe.host[0] && probe.host[0] != probe.host[1]);
    probe_free(probe);
}

static void shuffles_stay_within_their_warp(void)
{
    const Probe probe = queue_probe("probe_shuffles", 1);

    MUST(cuStreamSynchronize(probe.stream));
    CHECK_EQUAL(probe.host[10], 8 | 13 << 8 | 26 << 16 | 5 << 24);
    CHECK_EQUAL(probe.host[30], 28 | 30 << 8 | 14 << 16 | 5 << 24);
    CHECK_EQUAL(probe.host[33], 33 | 36 << 8 | 49 << 16 | 37 << 24);
    probe_free(probe);
}

static void a_meeting_that_not_all_reach_fails_the_context(void)
{
    static const char *const cases[][2] = {
        {"probe_barrier_missed", "not all threads reach"},
        {"probe_two_barriers", "threads meet from"},
        {"probe_shuffle_missed", "not all threads reach"},
        {"probe_lane_outside_mask", "outside the mask"},
        {"probe_grid_barrier_missed", "not all blocks reach"},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const Probe probe = queue_probe(cases[i][0], 1);
        CHECK_EQUAL(cuStreamSynchronize(probe.stream), CUDA_ERROR_LAUNCH_FAILED);
        CHECK(strstr(standin_complaint(), cases[i][1]));
        CHECK_EQUAL(launch(probe, 1, THREADS, 0), CUDA_ERROR_LAUNCH_FAILED);
        probe_free(probe);
    }
    CHECK(run_mirror("probe_mirror", 1) == UINT64_MAX);
}

static void limits_are_enforced(void)
{
    Probe probe = probe_new("probe_mirror", 1);
    int pageable[THREADS];

    CHECK_EQUAL(launch(probe, 1, 1025, 0), CUDA_ERROR_INVALID_VALUE);
    CHECK_EQUAL(launch(probe, 1, THREADS, 49 << 10), CUDA_ERROR_INVALID_VALUE);
    CHECK_EQUAL(launch(probe, 5, THREADS, 0), CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
    CHECK_EQUAL(download(probe, probe.host, BYTES + 1), CUDA_ERROR_INVALID_VALUE);
    CHECK_EQUAL(download(probe, pageable, BYTES), CUDA_ERROR_INVALID_VALUE);
    MUST(cuCtxPopCurrent(&probe.context));
    CHECK_EQUAL(launch(probe, 1, THREADS, 0), CUDA_ERROR_INVALID_CONTEXT);
    MUST(cuCtxPushCurrent(probe.context));
    CHECK_EQUAL(standin_counts().misuses, 6);
    probe_free(probe);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_missing_barrier_gives_a_wrong_result_that_follows_the_seed),
        TEST(nothing_runs_until_it_is_waited_for),
        TEST(device_memory_starts_as_garbage),
        TEST(shuffles_stay_within_their_warp),
        TEST(a_meeting_that_not_all_reach_fails_the_context),
        TEST(limits_are_enforced),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

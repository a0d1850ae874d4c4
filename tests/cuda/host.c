/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests how the CUDA back end uses the driver, and what it does when a driver call fails. */

#include <pthread.h>
#include <string.h>

#include "tests/cuda/standin/standin.h"
#include "tests/support/carving.h"
#include "tests/support/reference.h"
#include "tests/support/test.h"

#define MUST(call) CHECK_EQUAL(call, CUDA_SUCCESS)

static const CarveConfig small = {
    .format = CARVE_FORMAT_RGBA, .in = {24, 18}, .out = {22, 17}, .max_frame_delay = 1};
static const CarveParams cuda = {.mode = CARVE_MODE_EXACT, .backend = CARVE_BACKEND_CUDA},
                         automatic = {.mode = CARVE_MODE_EXACT, .n_threads = 1};

static void check_left_clean(void)
{
    const StandinCounts counts = standin_counts();
    if (counts.misuses)
        test_case("%s", standin_complaint());
    CHECK_EQUAL(counts.misuses, 0);
    CHECK_EQUAL(counts.live, 0);
    /* Without a current context, nothing can be freed but by letting go of the context. */
    if (!standin_injected() || !strstr(standin_injected(), "cuCtxPushCurrent"))
        CHECK_EQUAL(counts.reclaimed, 0);
}

static void check_words(const char *text, const char *words)
{
    test_case("expecting \"%s\" in \"%s\"", words, text);
    CHECK(strstr(text, words));
}

static void a_frame_is_one_upload_one_download_one_wait_and_no_allocation(void)
{
    standin_reset(standin_default_machine());
    CarveEngine *engine = open_engine(cuda);
    CHECK_EQUAL(carve_configure(engine, &small), CARVE_OK);
    CHECK_EQUAL(carve_frame_delay(engine), 1);

    const StandinCounts before = standin_counts();
    check_frames(engine, small, PATTERN_SCENE, 10);
    const StandinCounts after = standin_counts();
    CHECK_EQUAL(after.allocations, before.allocations);
    CHECK_EQUAL(after.uploads, 10);
    CHECK_EQUAL(after.bytes_up, 10 * 24 * 18 * 4);
    /* The frame, and its map's two halves. */
    CHECK_EQUAL(after.downloads, 10 * 3);
    CHECK_EQUAL(after.bytes_down, 10 * (22 * 17 * 4 + 2 * sizeof(CarvePlaces)));
    CHECK_EQUAL(after.waits, 10);
    /* In each direction, energy, seams, gather and map; and two transpositions. */
    CHECK_EQUAL(after.launches, 10 * 10);
    carve_close(engine);
    check_left_clean();
}

/* Each result that is delivered must be right. Returns the first error. */
static CarveStatus live_a_whole_life(CarveParams params, Picture in, Picture expected)
{
    const Picture out = picture_new(small.format, small.out, 0);
    CarveFrame input = picture_frame(in), output = picture_frame(out);
    CarveEngine *engine;
    CarveStatus status = carve_open(&engine, &params);

    for (int round = 0; round < 2 && status >= 0; round++) {
        status = carve_configure(engine, &small);
        for (int i = 0; i < 2 && status >= 0; i++) {
            status = carve_send(engine, &input);
            if (status == CARVE_OK && (status = carve_receive(engine, &output)) == CARVE_OK)
                CHECK_EQUAL(picture_differences(out, expected), 0);
        }
        if (status >= 0)
            carve_flush(engine);
    }
    if (status < 0)
        CHECK(strstr(carve_error(engine), "CUDA"));
    carve_close(engine);
    picture_free(out);
    return status;
}

static void check_every_error(CarveMode mode, Picture in)
{
    const Picture expected = reference_carve(in, small.out);
    CarveParams params[] = {cuda, automatic};
    int n_failures[2] = {0};

    params[0].mode = params[1].mode = mode;

    standin_reset(standin_default_machine());
    CHECK(live_a_whole_life(params[0], in, expected) >= 0);
    const long n_calls = standin_counts().calls;
    /* A slow build takes every third, which still alternates the variants. */
    for (long i = 0; i < 2 * n_calls; i += 3 / test_scaled(3)) {
        test_case("call %ld, variant %ld", i / 2, i % 2);
        standin_reset(standin_default_machine());
        standin_inject(i / 2,
                       test_between(0, 1) ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_ILLEGAL_ADDRESS);
        n_failures[i & 1] += live_a_whole_life(params[i & 1], in, expected) < 0;
        CHECK(standin_injected());
        check_left_clean();
    }
    CHECK(n_failures[0] > n_failures[1] && n_failures[1] > 0);
    picture_free(expected);
}

static void an_error_in_any_call_leaks_nothing(void)
{
    const Picture in = picture_new(small.format, small.in, 0);

    /* Both modes make the same of a blank frame. */
    check_every_error(CARVE_MODE_STEADY, in);
    picture_paint(in, PATTERN_SCENE, &test_random);
    check_every_error(CARVE_MODE_EXACT, in);
    picture_free(in);
}

static void check_falls_back(StandinMachine machine, int device, CarveStatus expected,
                             const char *words)
{
    CarveParams params = cuda;
    CarveEngine *engine;

    standin_reset(machine);
    params.cuda_device = device;
    CarveStatus status = carve_open(&engine, &params);
    if (status == CARVE_OK)
        status = carve_configure(engine, &small);
    check_words(carve_error(engine), words);
    CHECK_EQUAL(status, expected);
    CHECK_EQUAL(carve_fallback_cause(engine, NULL), CARVE_OK);
    carve_close(engine);

    params.backend = CARVE_BACKEND_AUTO;
    CHECK_EQUAL(carve_open(&engine, &params), CARVE_OK);
    check_carving(engine, small, PATTERN_SCENE, 2);
    CHECK_EQUAL(carve_active_backend(engine), CARVE_BACKEND_CPU);
    check_words(carve_describe(engine), words);

    const char *cause;
    CHECK_EQUAL(carve_fallback_cause(engine, &cause), machine.n_devices ? expected : CARVE_OK);
    CHECK(machine.n_devices ? strstr(cause, words) != NULL : !*cause);
    carve_close(engine);
    check_left_clean();
}

static void an_unfit_machine_is_named_and_auto_goes_on_without_it(void)
{
    const StandinMachine fit = standin_default_machine();
    StandinMachine empty = fit, old_driver = fit, old_card = fit, full = fit;

    empty.n_devices = 0;
    old_driver.driver_version = 11040;
    old_card.capability[0] = 52;
    full.memory = 4000;
    check_falls_back(empty, 0, CARVE_ERROR_DEVICE, "CUDA_ERROR_NO_DEVICE");
    check_falls_back(old_driver, 0, CARVE_ERROR_DEVICE, "too old: it supports CUDA 11.4");
    check_falls_back(old_card, 0, CARVE_ERROR_DEVICE, "compute capability 5.2");
    check_falls_back(full, 0, CARVE_ERROR_MEMORY, "Out of CUDA memory: carving a 24x18");
    check_falls_back(fit, 4, CARVE_ERROR_DEVICE, "no CUDA device 3");
    old_driver.n_devices = 0;
    check_falls_back(old_driver, 0, CARVE_ERROR_DEVICE, "too old");
}

/* Among those calls are the driver's start and the loading of the kernels. */
static void a_failure_on_opening_is_the_cause_of_the_fallback(void)
{
    standin_reset(standin_default_machine());
    CarveEngine *engine = open_engine(cuda);
    const long n_calls = standin_counts().calls;
    carve_close(engine);

    for (long i = 0; i < n_calls; i++) {
        const char *cause;

        standin_reset(standin_default_machine());
        standin_inject(i, CUDA_ERROR_LAUNCH_FAILED);
        CHECK_EQUAL(carve_open(&engine, &automatic), CARVE_OK);
        CHECK_EQUAL(carve_fallback_cause(engine, &cause), CARVE_ERROR_DEVICE);
        check_words(cause, "CUDA_ERROR_LAUNCH_FAILED");
        carve_close(engine);
        check_left_clean();
    }
}

static void the_first_fit_device_is_taken(void)
{
    StandinMachine machine = standin_default_machine();

    machine.n_devices = 2;
    machine.capability[0] = 52;
    standin_reset(machine);
    CarveEngine *engine = open_engine(cuda);
    check_words(carve_describe(engine), "stand-in 1");
    carve_close(engine);
    check_left_clean();
}

static void only_fit_devices_are_listed_and_none_is_started(void)
{
    StandinMachine machine = standin_default_machine();
    int ids[2] = {-1, -1};

    machine.n_devices = 2;
    machine.capability[0] = 52;
    standin_reset(machine);
    CHECK_EQUAL(carve_list_devices(CARVE_BACKEND_CUDA, ids, 0), 0);
    CHECK_EQUAL(carve_list_devices(CARVE_BACKEND_CPU, ids, 2), 0);
    CHECK_EQUAL(carve_list_devices(CARVE_BACKEND_CUDA, ids, 2), 1);
    CHECK(ids[0] == 1 && ids[1] == -1);
    CHECK_EQUAL(standin_counts().allocations, 0);
    check_left_clean();
}

static void auto_chooses_again_for_each_size(void)
{
    StandinMachine machine = standin_default_machine();
    CarveConfig large = small;
    CarveEngine *engine;

    machine.memory = 12000 + 2 * sizeof(CarvePlaces); /* one small frame's worth */
    large.in = (CarveSize){100, 100};
    standin_reset(machine);
    CHECK_EQUAL(carve_open(&engine, &automatic), CARVE_OK);
    for (int i = 0; i < 4; i++) {
        check_carving(engine, i % 2 ? large : small, PATTERN_SCENE, 2);
        CHECK_EQUAL(carve_active_backend(engine), i % 2 ? CARVE_BACKEND_CPU : CARVE_BACKEND_CUDA);
        CHECK_EQUAL(carve_fallback_cause(engine, NULL), i % 2 ? CARVE_ERROR_MEMORY : CARVE_OK);
        CHECK_EQUAL(carve_frame_delay(engine), 0);
    }
    carve_close(engine);
    check_left_clean();
}

static void *carve_some(void *engine)
{
    check_frames(engine, small, PATTERN_SCENE, 3);
    return NULL;
}

static void engines_share_a_device_and_change_threads(void)
{
    standin_reset(standin_default_machine());
    CarveEngine *engines[] = {open_engine(cuda), open_engine(cuda)};

    for (int i = 0; i < 2; i++)
        CHECK_EQUAL(carve_configure(engines[i], &small), CARVE_OK);
    for (int i = 0; i < 4; i++) {
        pthread_t thread;
        CHECK(!pthread_create(&thread, NULL, carve_some, engines[i % 2]));
        pthread_join(thread, NULL);
    }
    carve_close(engines[0]);
    carve_some(engines[1]);
    carve_close(engines[1]);
    check_left_clean();
}

static void a_flush_leaves_no_work_on_the_buffers(void)
{
    const Picture in = picture_new(small.format, small.in, 0);
    const CarveFrame input = picture_frame(in);

    standin_reset(standin_default_machine());
    CarveEngine *engine = open_engine(cuda);
    CHECK_EQUAL(carve_configure(engine, &small), CARVE_OK);
    CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
    carve_flush(engine);
    picture_free(in);
    carve_some(engine);
    carve_close(engine);
    check_left_clean();
}

/* Copies between a picture and device memory with the same stride. */
static void transfer(Picture picture, CUdeviceptr device, bool up)
{
    const size_t bytes = picture.plane.stride * picture.plane.height;
    CUstream stream;
    void *pinned;

    MUST(cuStreamCreate(&stream, 0));
    MUST(cuMemAllocHost(&pinned, bytes));
    memcpy(pinned, picture.plane.data, bytes);
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = up ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .dstMemoryType = up ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
        .srcHost = pinned,
        .dstHost = pinned,
        .srcDevice = device,
        .dstDevice = device,
        .srcPitch = bytes,
        .dstPitch = bytes,
        .WidthInBytes = bytes,
        .Height = 1,
    };
    MUST(cuMemcpy2DAsync(&copy, stream));
    MUST(cuStreamSynchronize(stream));
    memcpy(picture.plane.data, pinned, bytes);
    MUST(cuMemFreeHost(pinned));
    MUST(cuStreamDestroy(stream));
}

static void frames_in_the_callers_context_never_visit_the_host(void)
{
    const Picture in = picture_new(small.format, small.in, 0),
                  out = picture_new(small.format, small.out, 0);
    CarveParams params = cuda;
    CUdeviceptr source, target;
    CUcontext context;

    standin_reset(standin_default_machine());
    params.cuda_context = standin_create_context(0);
    CarveEngine *engine = open_engine(params);
    MUST(cuCtxPushCurrent(params.cuda_context));
    MUST(cuMemAlloc(&source, in.plane.stride * in.plane.height));
    MUST(cuMemAlloc(&target, out.plane.stride * out.plane.height));
    picture_paint(in, PATTERN_SCENE, &test_random);
    transfer(in, source, true);

    CarveFrame input = {
        .data = {(void *)source}, .stride = {in.plane.stride}, .memory = CARVE_MEMORY_CUDA};
    CarveFrame output = {
        .data = {(void *)target}, .stride = {out.plane.stride}, .memory = CARVE_MEMORY_CUDA};
    CHECK_EQUAL(carve_configure(engine, &small), CARVE_OK);
    CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
    CHECK_EQUAL(carve_send(engine, NULL), CARVE_OK);
    CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
    CHECK_EQUAL(standin_counts().uploads, 1);
    CHECK_EQUAL(standin_counts().bytes_down, 2 * sizeof(CarvePlaces));
    carve_close(engine);

    const Picture expected = reference_carve(in, small.out);
    transfer(out, target, false);
    CHECK_EQUAL(picture_differences(out, expected), 0);
    MUST(cuMemFree(source));
    MUST(cuMemFree(target));
    MUST(cuCtxPopCurrent(&context));
    CHECK(context == params.cuda_context);
    standin_destroy_context(context);
    check_left_clean();
    picture_free(in);
    picture_free(out);
    picture_free(expected);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_frame_is_one_upload_one_download_one_wait_and_no_allocation),
        TEST(an_error_in_any_call_leaks_nothing),
        TEST(an_unfit_machine_is_named_and_auto_goes_on_without_it),
        TEST(a_failure_on_opening_is_the_cause_of_the_fallback),
        TEST(the_first_fit_device_is_taken),
        TEST(only_fit_devices_are_listed_and_none_is_started),
        TEST(auto_chooses_again_for_each_size),
        TEST(engines_share_a_device_and_change_threads),
        TEST(a_flush_leaves_no_work_on_the_buffers),
        TEST(frames_in_the_callers_context_never_visit_the_host),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests carve_set_frame_memory() and carve_await_stream(). The element's tests have the frames. */

#include <string.h>

#include "tests/cuda/standin/standin.h"
#include "tests/support/carving.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

static const CarveConfig small = {
    .format = CARVE_FORMAT_RGBA, .in = {24, 18}, .out = {22, 17}, .max_frame_delay = 1};
static const CarveFrameMemory on_host = {sizeof on_host},
                              on_gpu = {sizeof on_gpu, CARVE_MEMORY_CUDA, CARVE_MEMORY_CUDA};

static void check_refused(CarveEngine *engine, CarveStatus status, const char *words)
{
    test_case("expecting \"%s\" in \"%s\"", words, carve_error(engine));
    CHECK_EQUAL(status, CARVE_ERROR_USAGE);
    CHECK(strstr(carve_error(engine), words));
}

static void the_cpu_has_neither_device_memory_nor_streams(void)
{
    CarveEngine *engine = open_engine((CarveParams){.backend = CARVE_BACKEND_CPU});

    check_refused(engine, carve_set_frame_memory(engine, NULL), "missing");
    check_refused(engine, carve_set_frame_memory(engine, &(CarveFrameMemory){0}), "size");
    check_refused(engine, carve_set_frame_memory(engine, &(CarveFrameMemory){sizeof on_host, 7}),
                  "host memory or");
    check_refused(engine, carve_set_frame_memory(engine, &on_gpu), "CUDA back end");
    CHECK_EQUAL(carve_set_frame_memory(engine, &on_host), CARVE_OK);
    check_carving(engine, small, PATTERN_SCENE, 1);
    check_refused(engine, carve_await_stream(engine, NULL), "configured for CUDA");
    carve_close(engine);
}

static void frames_must_be_where_they_were_said_to_be(void)
{
    const Picture in = picture_new(small.format, small.in, 0),
                  out = picture_new(small.format, small.out, 0);
    CarveFrame input = picture_frame(in), output = picture_frame(out);

    standin_reset(standin_default_machine());
    CarveEngine *engine = open_engine((CarveParams){.backend = CARVE_BACKEND_CUDA});
    check_refused(engine, carve_await_stream(engine, NULL), "configured for CUDA");
    CHECK_EQUAL(carve_set_frame_memory(engine, &on_gpu), CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &small), CARVE_OK);
    check_refused(engine, carve_send(engine, &input), "not in the memory");

    CHECK_EQUAL(carve_set_frame_memory(
                    engine, &(CarveFrameMemory){sizeof on_gpu, .out = CARVE_MEMORY_CUDA}),
                CARVE_OK);
    check_refused(engine, carve_send(engine, &input), "not configured");
    CHECK_EQUAL(carve_configure(engine, &small), CARVE_OK);
    CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
    check_refused(engine, carve_set_frame_memory(engine, &on_host), "Frames are held");
    CHECK_EQUAL(carve_send(engine, NULL), CARVE_OK);
    check_refused(engine, carve_receive(engine, &output), "not in the memory");
    carve_close(engine);
    picture_free(in);
    picture_free(out);
    CHECK_EQUAL(standin_counts().live + standin_counts().misuses, 0);
}

/* Copies of the 51 frames that are held would take 159 MB. */
static void inputs_on_the_gpu_are_held_without_copies(void)
{
    const CarveConfig config = {CARVE_FORMAT_NV12,
                                {1920, 1080},
                                {1440, 1080},
                                .frame_duration = 20000000,
                                .lookahead = 1000000000};
    StandinMachine machine = standin_default_machine();

    machine.memory = 30000000;
    standin_reset(machine);
    CarveEngine *engine = video_engine((CarveParams){.backend = CARVE_BACKEND_CUDA});
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_ERROR_MEMORY);
    CHECK_EQUAL(carve_set_frame_memory(engine, &on_gpu), CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    CHECK_EQUAL(carve_frame_delay(engine), 50);
    carve_close(engine);
}

static void the_old_context_is_left_at_once(void)
{
    CarveFrameMemory memory = on_host;
    CUcontext old = NULL;

    standin_reset(standin_default_machine());
    CarveEngine *engine = open_engine((CarveParams){.backend = CARVE_BACKEND_CUDA});
    for (int i = 0; i < 3; i++) {
        check_carving(engine, small, PATTERN_SCENE, 2);
        memory.cuda_context = standin_create_context(0);
        CHECK_EQUAL(carve_set_frame_memory(engine, &memory), CARVE_OK);
        CHECK_EQUAL(standin_counts().live, 0);
        if (old)
            standin_destroy_context(old);
        old = memory.cuda_context;
    }
    carve_close(engine);
    standin_destroy_context(old);
    CHECK_EQUAL(standin_counts().reclaimed + standin_counts().misuses, 0);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(the_cpu_has_neither_device_memory_nor_streams),
        TEST(frames_must_be_where_they_were_said_to_be),
        TEST(inputs_on_the_gpu_are_held_without_copies),
        TEST(the_old_context_is_left_at_once),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

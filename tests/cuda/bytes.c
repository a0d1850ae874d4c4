/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares the CUDA back end's output with the reference's and the CPU's. With TEST_GPU=1 in the
 * environment, it adds sizes that only a real GPU has time for. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "cuda/launch.h"
#include "tests/support/carving.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

enum {
    FORMAT_STEP = 10, /* going round the formats in such steps meets every one */
    GPU_SECONDS = 45, /* for a test's rounds at those sizes, so that a slow host finishes too */
};

_Static_assert(CARVE_N_FORMATS % 2 && CARVE_N_FORMATS % 5,
               "it has no factor in common with FORMAT_STEP");

static CarveEngine *open_cuda(void)
{
    return open_engine((CarveParams){.backend = CARVE_BACKEND_CUDA});
}

static void check_sizes(CarveSize in, CarveSize out, Pattern pattern)
{
    CarveEngine *engine = open_cuda();
    const CarveFormat format = test_between(CARVE_FORMAT_RGB, CARVE_FORMAT_ARGB);
    check_carving(engine, (CarveConfig){.format = format, .in = in, .out = out}, pattern, 1);
    carve_close(engine);
}

static void random_frames_match_the_reference(void)
{
    CarveEngine *engine = open_cuda();
    for (int i = 0; i < test_amount(30, 300); i++)
        check_carving(engine, random_config((CarveSize){70, 50}, 12), i % N_PATTERNS,
                      test_between(1, 3));
    carve_close(engine);
}

static void frames_of_several_blocks_and_rounds_match_the_reference(void)
{
    check_sizes((CarveSize){320, 180}, (CarveSize){304, 176}, PATTERN_SCENE);
    for (Pattern pattern = 0; pattern < N_PATTERNS; pattern++) {
        const CarveSize in = {test_between(330, 900), test_between(130, 280)};
        check_sizes(in, (CarveSize){in.width - 3, in.height}, pattern);
    }
}

static void the_smallest_frames_work(void)
{
    for (int width = 1; width <= 3; width++)
        for (int height = 1; height <= 3; height++)
            for (int n = 0; n < width * height; n++)
                check_sizes((CarveSize){width, height}, (CarveSize){1 + n % width, 1 + n / width},
                            PATTERN_NOISE);
}

static void thin_frames_at_the_limit_work(void)
{
    check_sizes((CarveSize){CARVE_MAX_SIDE, 1}, (CarveSize){CARVE_MAX_SIDE - 2, 1}, PATTERN_SCENE);
    check_sizes((CarveSize){3, CARVE_MAX_SIDE}, (CarveSize){2, CARVE_MAX_SIDE - 1}, PATTERN_NOISE);
}

/* Whether a test that began at `start` should leave out its rounds from number `done` on. */
static bool is_out_of_time(time_t start, int done, int n_rounds)
{
    if (!getenv("TEST_GPU") || time(NULL) - start < GPU_SECONDS)
        return false;
    printf("# There was time for %d of %d random cases.\n", done, n_rounds);
    return true;
}

static void check_streams(CarveSize largest, int max_seams, int n_frames, int n_rounds)
{
    CarveEngine *engines[] = {open_engine((CarveParams){0}), open_cuda()};
    const time_t start = time(NULL);

    for (int i = 0; i < n_rounds && !is_out_of_time(start, i, n_rounds); i++) {
        CarveConfig config = random_config(largest, max_seams);
        config.max_frame_delay = -1;
        check_engines_agree(engines, config, i % N_PATTERNS, n_frames);
    }
    carve_close(engines[0]);
    carve_close(engines[1]);
}

static void streams_match_the_cpu(void)
{
    if (getenv("TEST_GPU"))
        check_streams((CarveSize){2200, 1300}, 700, 12, 60);
    else
        check_streams((CarveSize){60, 40}, 6, 12, 2);
}

static void stills_match_the_cpu(void)
{
    if (getenv("TEST_GPU"))
        check_streams((CarveSize){9000, 9000}, 300, 1, 4);
    else
        check_streams((CarveSize){90, 90}, 3, 1, 2);
}

static void the_largest_still_matches_the_cpu(void)
{
    const int side = getenv("TEST_GPU") ? CARVE_MAX_SIDE : 64;
    CarveEngine *engines[] = {open_engine((CarveParams){0}), open_cuda()};

    check_engines_agree(engines, (CarveConfig){.in = {side, side}, .out = {side - 9, side - 5}},
                        PATTERN_NOISE, 1);
    carve_close(engines[0]);
    carve_close(engines[1]);
}

/* The first `n_rounds` cases run however long they take. */
static void check_mode(CarveMode mode, int n_rounds, bool steered)
{
    const bool on_gpu = getenv("TEST_GPU");
    const CarveSize largest = !on_gpu   ? (CarveSize){48, 24}
                              : steered ? (CarveSize){700, 400}
                                        : (CarveSize){2200, 1300};
    CarveEngine *engines[] = {video_engine((CarveParams){mode, .backend = CARVE_BACKEND_CPU}),
                              video_engine((CarveParams){mode, .backend = CARVE_BACKEND_CUDA})};
    const int n_cases = (on_gpu ? 8 : test_amount(1, 8)) * n_rounds;
    const time_t start = time(NULL);

    for (int i = 0; i < n_cases && (i < n_rounds || !is_out_of_time(start, i, n_cases)); i++) {
        CarveConfig config = random_video_config(largest);
        config.format = (steered ? FORMAT_STEP * i : i) % CARVE_N_FORMATS;
        if (steered)
            steer_at_random(engines, 2);
        check_videos_agree(engines, 2, config, on_gpu ? 12 : i % 8 ? 1 : 3);
    }
    carve_close(engines[0]);
    carve_close(engines[1]);
}

static void exact_mode_matches_the_cpu(void)
{
    check_mode(CARVE_MODE_EXACT, 4, false);
}

static void steered_exact_mode_matches_the_cpu(void)
{
    check_mode(CARVE_MODE_EXACT, 16, true);
}

static void steady_mode_matches_the_cpu_in_every_format(void)
{
    check_mode(CARVE_MODE_STEADY, CARVE_N_FORMATS, false);
}

static void steered_steady_mode_matches_the_cpu(void)
{
    check_mode(CARVE_MODE_STEADY, 6, true);
}

static void steered_reframe_mode_matches_the_cpu(void)
{
    check_mode(CARVE_MODE_REFRAME, 3, true);
}

/* The first view does not have the shape of its pane, so it is carved. */
static void add_two_panes(CarveEngine *engine)
{
    const CarveKey keys[] = {{0, {0.1, 0, 0.8, 1}}, {0, {0.55, 0.3, 0.2, 0.4}}};
    const CarveShotPane panes[] = {{{0, 0.1, 1, 0.4}, &keys[0], 1},
                                   {{0.2, 0.5, 0.6, 0.3}, &keys[1], 1}};

    CHECK_EQUAL(carve_add_shot(engine, &(CarveShot){sizeof(CarveShot), 0, 1000000000, 0, panes, 2}),
                CARVE_OK);
}

/* Each round of layouts ends with a plan. */
static void every_layout_and_a_plan_match_the_cpu(void)
{
    const int scale = getenv("TEST_GPU") ? 9 : 1, n_kinds = CARVE_N_LAYOUTS + 1;

    for (int i = 0; i < test_amount(3, 48) * n_kinds; i++) {
        const int kind = i % n_kinds;
        const CarveSize wide = {scale * test_between(90, 100), scale * test_between(48, 54)},
                        high = {scale * test_between(48, 54), scale * test_between(90, 100)};
        const CarveConfig config = {FORMAT_STEP * i % CARVE_N_FORMATS, i % 5 ? wide : high,
                                    i % 5 ? high : wide, .frame_duration = 40000000};
        const int colour = test_between(0, 0xffffff);
        CarveEngine *engines[2];

        for (int e = 0; e < 2; e++) {
            engines[e] = video_engine((CarveParams){
                CARVE_MODE_REFRAME, .backend = e ? CARVE_BACKEND_CUDA : CARVE_BACKEND_CPU});
            CHECK_EQUAL(carve_set_option(engines[e], CARVE_OPTION_FILL, i / n_kinds % 2), CARVE_OK);
            CHECK_EQUAL(carve_set_option(engines[e], CARVE_OPTION_FILL_COLOR, colour), CARVE_OK);
            if (kind == CARVE_N_LAYOUTS)
                add_two_panes(engines[e]);
            else
                CHECK_EQUAL(carve_set_option(engines[e], CARVE_OPTION_LAYOUT, kind), CARVE_OK);
        }
        check_videos_agree(engines, 2, config, scale);
        carve_close(engines[0]);
        carve_close(engines[1]);
    }
}

/* Sends the frame to each engine before it receives from any. */
static void carve_at_once(CarveEngine *const engines[2], CarveConfig config, CarvePlane in,
                          const CarvePlane out[2])
{
    for (int i = 0; i < 2; i++) {
        CHECK_EQUAL(carve_configure(engines[i], &config), CARVE_OK);
        CHECK_EQUAL(
            carve_send(engines[i], &(CarveFrame){{in.data}, {in.stride}, .memory = in.memory}),
            CARVE_OK);
    }
    for (int i = 0; i < 2; i++) {
        CHECK_EQUAL(
            carve_receive(engines[i],
                          &(CarveFrame){{out[i].data}, {out[i].stride}, .memory = out[i].memory}),
            CARVE_OK);
        carve_close(engines[i]);
    }
}

static CarvePlane new_plane(CarveCudaGpu *gpu, CarveMemory memory, CarveSize size)
{
    const ptrdiff_t stride = 3 * size.width + 1;
    uint8_t *data = carve_cuda_alloc(gpu, memory, stride * size.height);

    CHECK(data);
    return (CarvePlane){data, stride, size.width, size.height, 3, memory};
}

static void two_engines_carve_device_frames_in_the_callers_context(void)
{
    const CarveConfig config = {.format = CARVE_FORMAT_RGB, .in = {71, 40}, .out = {63, 37}};
    CarveLog log;
    CarveCudaGpu gpu;
    CarveCudaStream stream;

    CHECK_EQUAL(carve_cuda_gpu_open(&gpu, &(CarveHost){.log = &log}), CARVE_OK);
    CHECK(carve_cuda_enter(&gpu));
    carve_cuda_stream_open(&stream, &gpu);
    /* The input, and a result of each mode; then one more, to bring results back in. */
    CarvePlane host[4], there[3];
    for (int i = 0; i < COUNT(host); i++)
        host[i] = new_plane(&gpu, CARVE_MEMORY_HOST, i ? config.out : config.in);
    for (int i = 0; i < COUNT(there); i++)
        there[i] = new_plane(&gpu, CARVE_MEMORY_CUDA, i ? config.out : config.in);
    picture_paint((Picture){config.format, host[0]}, PATTERN_SCENE, &test_random);
    carve_cuda_copy(&stream, there[0], host[0]);
    CHECK(carve_cuda_wait(&stream));

    for (CarveBackend backend = CARVE_BACKEND_CPU; backend <= CARVE_BACKEND_CUDA; backend++) {
        const CarveParams params = {.backend = backend, .cuda_context = gpu.context};
        const CarvePlane *planes = backend == CARVE_BACKEND_CPU ? host : there;
        carve_at_once((CarveEngine *[]){open_engine(params), video_engine(params)}, config,
                      planes[0], planes + 1);
    }
    for (int i = 1; i < COUNT(there); i++) {
        carve_cuda_copy(&stream, host[3], there[i]);
        CHECK(carve_cuda_wait(&stream));
        CHECK_EQUAL(picture_differences((Picture){config.format, host[3]},
                                        (Picture){config.format, host[i]}),
                    0);
    }

    for (int i = 0; i < COUNT(host); i++)
        carve_cuda_free(&gpu, CARVE_MEMORY_HOST, host[i].data);
    for (int i = 0; i < COUNT(there); i++)
        carve_cuda_free(&gpu, CARVE_MEMORY_CUDA, there[i].data);
    carve_cuda_stream_close(&stream);
    CHECK_EQUAL(carve_cuda_leave(&gpu), CARVE_OK);
    carve_cuda_gpu_close(&gpu);
}

/* A frame whose planes are pinned or on the device, and have rows of an odd number of pixels. */
static CarveFrame new_frame(CarveCudaGpu *gpu, CarveMemory memory, CarveFormat format,
                            CarveSize size)
{
    CarveFrame frame = {.memory = memory};
    const CarveImage image = carve_frame_image(&frame, format, size);

    for (int i = 0; i < image.n_planes; i++) {
        frame.stride[i] = ((image.planes[i].width + 1) | 1) * image.planes[i].pixel_size;
        frame.data[i] = carve_cuda_alloc(gpu, memory, frame.stride[i] * image.planes[i].height);
        CHECK(frame.data[i]);
    }
    return frame;
}

static void copy_frame(CarveCudaStream *stream, CarveFrame dst, CarveFrame src, CarveFormat format,
                       CarveSize size)
{
    const CarveImage to = carve_frame_image(&dst, format, size),
                     from = carve_frame_image(&src, format, size);

    for (int i = 0; i < to.n_planes; i++)
        carve_cuda_copy(stream, to.planes[i], from.planes[i]);
    CHECK(carve_cuda_wait(stream));
}

static void check_device_frame(CarveCudaGpu *gpu, CarveCudaStream *stream, CarveFormat format,
                               CarveMode mode)
{
    const CarveConfig config = {format, {71, 40}, {mode == CARVE_MODE_EXACT ? 67 : 53, 37}};
    const CarveImage shape = carve_frame_image(&(CarveFrame){0}, format, config.in);
    /* The input and the result on the host, the same on the device, and that result brought back.
     */
    CarveFrame frames[5];

    for (int i = 0; i < COUNT(frames); i++)
        frames[i] = new_frame(gpu, i / 2 == 1 ? CARVE_MEMORY_CUDA : CARVE_MEMORY_HOST, format,
                              i == 0 || i == 2 ? config.in : config.out);
    for (int p = 0; p < shape.n_planes; p++)
        for (ptrdiff_t i = 0; i < frames->stride[p] * shape.planes[p].height; i++)
            ((uint8_t *)frames->data[p])[i] = (uint8_t)random_bits(&test_random);
    copy_frame(stream, frames[2], frames[0], format, config.in);

    for (int i = 0; i < 2; i++) {
        CarveEngine *engine =
            video_engine((CarveParams){mode, .backend = i ? CARVE_BACKEND_CUDA : CARVE_BACKEND_CPU,
                                       .cuda_context = gpu->context});

        if (mode != CARVE_MODE_EXACT)
            CHECK_EQUAL(carve_set_detectors(engine, CARVE_DETECT_TEXT | CARVE_DETECT_BARS, NULL),
                        CARVE_OK);
        CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
        CHECK_EQUAL(carve_send(engine, &frames[2 * i]), CARVE_OK);
        CHECK_EQUAL(carve_receive(engine, &frames[2 * i + 1]), CARVE_OK);
        carve_close(engine);
    }
    copy_frame(stream, frames[4], frames[3], format, config.out);
    CHECK(videos_equal(&frames[4], &frames[1], format, config.out));
    for (int i = 0; i < COUNT(frames); i++)
        for (int p = 0; p < shape.n_planes; p++)
            carve_cuda_free(gpu, frames[i].memory, frames[i].data[p]);
}

static void device_frames_of_other_formats_match_the_cpu(void)
{
    static const CarveFormat formats[] = {CARVE_FORMAT_I420, CARVE_FORMAT_NV12, CARVE_FORMAT_P010,
                                          CARVE_FORMAT_UYVY, CARVE_FORMAT_RGBA64};
    CarveLog log;
    CarveCudaGpu gpu;
    CarveCudaStream stream;

    CHECK_EQUAL(carve_cuda_gpu_open(&gpu, &(CarveHost){.log = &log}), CARVE_OK);
    CHECK(carve_cuda_enter(&gpu));
    carve_cuda_stream_open(&stream, &gpu);
    for (int i = 0; i < COUNT(formats); i++) {
        test_case("format %d", formats[i]);
        check_device_frame(&gpu, &stream, formats[i], CARVE_MODE_STEADY);
        check_device_frame(&gpu, &stream, formats[i], CARVE_MODE_EXACT);
    }
    carve_cuda_stream_close(&stream);
    CHECK_EQUAL(carve_cuda_leave(&gpu), CARVE_OK);
    carve_cuda_gpu_close(&gpu);
}

static void seams_can_be_split_over_launches(void)
{
    const int usual = carve_cuda_entries_per_launch;

    carve_cuda_entries_per_launch = 100000;
    check_sizes((CarveSize){40, 20}, (CarveSize){33, 25}, PATTERN_SCENE);
    check_mode(CARVE_MODE_EXACT, 3, true);
    carve_cuda_entries_per_launch = usual;
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(random_frames_match_the_reference),
        TEST(frames_of_several_blocks_and_rounds_match_the_reference),
        TEST(the_smallest_frames_work),
        TEST(thin_frames_at_the_limit_work),
        TEST(streams_match_the_cpu),
        TEST(stills_match_the_cpu),
        TEST(the_largest_still_matches_the_cpu),
        TEST(exact_mode_matches_the_cpu),
        TEST(steered_exact_mode_matches_the_cpu),
        TEST(steady_mode_matches_the_cpu_in_every_format),
        TEST(steered_steady_mode_matches_the_cpu),
        TEST(steered_reframe_mode_matches_the_cpu),
        TEST(every_layout_and_a_plan_match_the_cpu),
        TEST(two_engines_carve_device_frames_in_the_callers_context),
        TEST(device_frames_of_other_formats_match_the_cpu),
        TEST(seams_can_be_split_over_launches),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

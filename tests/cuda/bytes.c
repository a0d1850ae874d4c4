/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares the CUDA back end's output with the reference's and the CPU's, also for frames in device
 * memory. See agreement.h for TEST_GPU. */

#include "cuda/launch.h"
#include "tests/support/agreement.h"
#include "tests/support/video.h"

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
    agreement_check_sizes((CarveSize){40, 20}, (CarveSize){33, 25}, PATTERN_SCENE);
    agreement_check_mode(CARVE_MODE_EXACT, 3, true);
    carve_cuda_entries_per_launch = usual;
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(two_engines_carve_device_frames_in_the_callers_context),
        TEST(device_frames_of_other_formats_match_the_cpu),
        TEST(seams_can_be_split_over_launches),
    };
    const TestGroup groups[] = {agreement_tests, {tests, COUNT(tests)}};

    tested_backend = CARVE_BACKEND_CUDA;
    return test_main_groups(groups, COUNT(groups), argc, argv);
}

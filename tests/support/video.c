/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/video.h"

#include <stdlib.h>
#include <string.h>

#include "carve/base/plane_copy.h"
#include "carve/ops/op_table.h"
#include "tests/support/test.h"

/* Differs from one plane to the next, so that no result can depend on it unseen. */
static uint8_t filler_of(const uint8_t *block)
{
    return (uint8_t)((uintptr_t)block >> 4 | 1);
}

CarveFrame video_new(CarveFormat format, CarveSize size)
{
    CarveFrame frame = {0};
    const CarveImage image = carve_frame_image(&frame, format, size);

    for (int i = 0; i < image.n_planes; i++) {
        const CarvePlane plane = image.planes[i];
        const int padding = test_between(0, 3) * carve_format_info(format)->depth.bytes;
        const ptrdiff_t stride = plane.width * plane.pixel_size + padding;
        uint8_t *data = must_allocate(stride * plane.height - padding, 1);
        const bool bottom_up = test_between(0, 7) == 0;

        memset(data, filler_of(data), stride * plane.height - padding);
        frame.data[i] = bottom_up ? data + (plane.height - 1) * stride : data;
        frame.stride[i] = bottom_up ? -stride : stride;
    }
    return frame;
}

void video_free(CarveFrame frame, CarveFormat format, CarveSize size)
{
    const CarveImage image = carve_frame_image(&frame, format, size);
    for (const CarvePlane *p = image.planes; p < image.planes + image.n_planes; p++) {
        uint8_t *block = carve_row(*p, p->stride < 0 ? p->height - 1 : 0);
        const ptrdiff_t stride = labs(p->stride);

        for (int y = 0; y < p->height - 1; y++)
            for (ptrdiff_t i = p->width * p->pixel_size; i < stride; i++)
                CHECK_EQUAL(block[y * stride + i], filler_of(block));
        free(block);
    }
}

CarveImage video_image(const CarveFrame *frame, CarveFormat format, CarveSize size)
{
    const CarveImage planes = carve_frame_image(frame, format, size);
    return carve_image_in_frame(&planes, format, size);
}

void video_copy(const CarveImage *dst, const CarveImage *src)
{
    for (int i = 0; i < dst->n_planes; i++) {
        const CarvePlane to = dst->planes[i], from = src->planes[i];

        for (int y = 0; y < to.height; y++)
            for (int x = 0; x < to.width; x++)
                memcpy(video_pixel(to, x, y), video_pixel(from, x, y),
                       carve_min(to.pixel_size, from.pixel_size));
    }
}

CarveFrame video_from(Picture picture, CarveFormat format)
{
    const CarveFormatInfo *info = carve_format_info(format);
    const CarveFrame frame = video_new(format, picture_size(picture));
    const CarveImage image = video_image(&frame, format, picture_size(picture));

    for (int p = 0; p < image.n_planes; p++) {
        const int n = info->planes[p].n_channels;
        for (int y = 0; y < image.planes[p].height; y++)
            for (int i = 0; i < image.planes[p].width * n; i++) {
                const uint8_t *rgba = picture_pixel(picture, i / n << info->planes[p].log_x,
                                                    y << info->planes[p].log_y);
                int value = rgba[3];
                for (int c = 0; c < (info->model == CARVE_MODEL_GREY ? 1 : 3); c++)
                    if (info->colours[c].plane == p && info->colours[c].channel == i % n)
                        value = info->model == CARVE_MODEL_RGB
                                    ? rgba[c]
                                    : carve_channel(carve_to_ycbcr(rgba[0], rgba[1], rgba[2]), c);
                carve_store_sample(video_pixel(image.planes[p], i / n, y), i % n, info->depth,
                                   value * (info->depth.max + 1) / 256);
            }
    }
    return frame;
}

CarveEngine *video_engine(CarveParams params)
{
    CarveEngine *engine;
    CHECK_EQUAL(carve_open(&engine, &params), CARVE_OK);
    CHECK_EQUAL(carve_set_detectors(engine, CARVE_DETECT_NONE, NULL), CARVE_OK);
    return engine;
}

bool needs_models(void)
{
    CarveEngine *engine = video_engine((CarveParams){.n_threads = 1, .backend = CARVE_BACKEND_CPU});

    CHECK_EQUAL(carve_set_detectors(engine, CARVE_DETECT_AUTO, NULL), CARVE_OK);
    const bool has_models = !carve_missing_detectors(engine);
    carve_close(engine);
    if (!has_models)
        test_skip("the models are not installed");
    return has_models;
}

static int random_side(int largest)
{
    return test_between(1, test_between(0, 5) ? largest : 4);
}

CarveConfig random_video_config(CarveSize largest)
{
    CarveConfig config = {.frame_duration = 40000000};
    const int sides = test_between(1, 3);

    config.format = test_between(0, CARVE_N_FORMATS - 1);
    config.in.width = random_side(largest.width);
    config.in.height = random_side(largest.height);
    config.out.width = sides & 1 ? random_side(largest.width) : config.in.width;
    config.out.height = sides & 2 ? random_side(largest.height) : config.in.height;
    config.view = test_between(0, 3) ? CARVE_VIEW_RESULT : test_between(0, CARVE_N_VIEWS - 1);
    config.lookahead = test_between(0, 3) * config.frame_duration;
    config.pixel_stretch = test_between(0, 3) ? 1 : test_between(5, 20) / 10.0;
    config.cosited_x = test_between(0, 1);
    config.cosited_y = test_between(0, 1);
    return config;
}

void steer_at_random(CarveEngine *const *engines, int n_engines)
{
    CarveControls controls = carve_default_controls();
    double *weights[] = {&controls.motion_weight, &controls.saliency_weight, &controls.line_weight};
    uint8_t levels[7][9];

    for (int i = 0; i < COUNT(weights); i++)
        *weights[i] = test_between(-1, 2);
    controls.strength = test_between(0, 3) ? 1 : test_between(0, 10) / 10.0;
    controls.energy = test_between(0, CARVE_N_ENERGIES - 1);
    controls.denoise = test_between(-1, 2);

    /* The networks take long in plain C, so they run seldom. */
    const unsigned detectors = test_between(0, 1)   ? CARVE_DETECT_NONE
                               : test_between(0, 7) ? CARVE_DETECT_TEXT | CARVE_DETECT_BARS
                                                    : CARVE_DETECT_AUTO;
    const int orientation = test_between(1, 8);
    for (int i = 0; i < n_engines; i++) {
        CHECK_EQUAL(carve_set_detectors(engines[i], detectors, NULL), CARVE_OK);
        CHECK_EQUAL(carve_set_option(engines[i], CARVE_OPTION_ORIENTATION, orientation), CARVE_OK);
    }
    for (CarveMaskKind kind = 0; kind < CARVE_N_MASKS; kind++) {
        const CarveMask mask = {
            (uint8_t *)levels, sizeof *levels, {test_between(1, 9), test_between(1, 7)}};
        const bool is_set = test_between(0, 2) == 0;

        for (size_t i = 0; i < sizeof levels; i++)
            ((uint8_t *)levels)[i] = (uint8_t)(test_between(0, 6) ? 0 : test_between(60, 255));
        for (int i = 0; i < n_engines; i++) {
            CHECK_EQUAL(carve_set_mask(engines[i], kind, is_set ? &mask : NULL), CARVE_OK);
            CHECK_EQUAL(carve_set_controls(engines[i], &controls), CARVE_OK);
        }
    }
}

void check_maps_agree(const CarveMap *map, const CarveMap *same)
{
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int i = 0; i <= CARVE_KNOTS; i++) {
            CHECK(map->across[row][i] == same->across[row][i] &&
                  map->down[row][i] == same->down[row][i]);
            CHECK(!i || (map->across[row][i] >= map->across[row][i - 1] &&
                         map->down[row][i] >= map->down[row][i - 1]));
        }
}

bool videos_equal(const CarveFrame *a, const CarveFrame *b, CarveFormat format, CarveSize size)
{
    const CarveImage one = carve_frame_image(a, format, size),
                     other = carve_frame_image(b, format, size);

    for (int i = 0; i < one.n_planes; i++)
        for (int y = 0; y < one.planes[i].height; y++)
            if (memcmp(carve_row(one.planes[i], y), carve_row(other.planes[i], y),
                       (size_t)one.planes[i].width * one.planes[i].pixel_size) != 0)
                return false;
    return true;
}

static CarveFrame *carve_all(CarveEngine *engine, CarveConfig config, const CarveFrame *inputs,
                             int n)
{
    CarveFrame *results = must_allocate(n, sizeof *results);
    int n_received = 0;

    test_case("%s: %dx%d to %dx%d, format %d, view %d", carve_describe(engine), config.in.width,
              config.in.height, config.out.width, config.out.height, config.format, config.view);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    for (int i = 0; i <= n; i++) {
        CHECK_EQUAL(carve_send(engine, i < n ? &inputs[i] : NULL), CARVE_OK);
        for (; carve_peek(engine) == CARVE_OK; n_received++) {
            results[n_received] = video_new(config.format, config.out);
            CHECK_EQUAL(carve_receive(engine, &results[n_received]), CARVE_OK);
            CHECK(results[n_received].opaque == &inputs[n_received]);
        }
    }
    CHECK_EQUAL(n_received, n);
    return results;
}

static void free_all(CarveFrame *frames, int n, CarveFormat format, CarveSize size)
{
    for (int i = 0; i < n; i++)
        video_free(frames[i], format, size);
    free(frames);
}

/* The same pixels, with other strides and other bytes between the rows. */
static void relocate(CarveFrame *frame, CarveFormat format, CarveSize size)
{
    const CarveFrame fresh = video_new(format, size);
    const CarveImage from = carve_frame_image(frame, format, size),
                     to = carve_frame_image(&fresh, format, size);

    for (int i = 0; i < to.n_planes; i++)
        carve_copy(to.planes[i], from.planes[i], (CarveSpan){0, to.planes[i].height});
    video_free(*frame, format, size);
    memcpy(frame->data, fresh.data, sizeof fresh.data);
    memcpy(frame->stride, fresh.stride, sizeof fresh.stride);
}

void check_videos_agree(CarveEngine *const *engines, int n_engines, CarveConfig config,
                        int n_frames)
{
    const double width = config.in.width;
    const Scene scene = {
        .seed = random_bits(&test_random),
        .discs = {{width / 3, config.in.height / 2.0, width / 6, .speed = width / 4}},
        .grain = 3};
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, config.in, 0);
    const bool interlaced = test_between(0, 3) == 0;
    const CarveRegion region = {
        {test_between(-9, config.in.width), test_between(-9, config.in.height), 15, 15}};
    const int n_regions = test_between(0, 3) == 0;
    CarveFrame *inputs = must_allocate(n_frames, sizeof *inputs);

    picture_paint(picture, PATTERN_NOISE, &test_random);
    for (int i = 0; i < n_frames; i++) {
        scene_paint(picture, i / 25.0, &scene);
        inputs[i] = video_from(picture, config.format);
        inputs[i].interlaced = interlaced;
        inputs[i].regions = &region;
        inputs[i].n_regions = n_regions;
        inputs[i].opaque = &inputs[i];
    }
    CarveFrame *first = carve_all(engines[0], config, inputs, n_frames);
    for (int e = 1; e < n_engines; e++) {
        for (int i = 0; i < n_frames; i++)
            relocate(&inputs[i], config.format, config.in);

        CarveFrame *other = carve_all(engines[e], config, inputs, n_frames);
        for (int i = 0; i < n_frames; i++)
            CHECK(videos_equal(&first[i], &other[i], config.format, config.out));
        check_maps_agree(carve_last_map(engines[e]), carve_last_map(engines[0]));
        free_all(other, n_frames, config.format, config.out);
    }
    free_all(first, n_frames, config.format, config.out);
    free_all(inputs, n_frames, config.format, config.in);
    picture_free(picture);
}

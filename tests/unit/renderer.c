/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the renderer on its own, with plans that the tests make up, and no analysis. With the
 * argument --cuda it runs on that back end. */

#include <string.h>

#include "carve/backend/frame_store.h"
#include "carve/render/render.h"
#include "tests/support/device.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

static const CarveBackendOps *backend = &carve_cpu_backend;

static CarveStatus render(const CarveConfig *config, const CarvePlan *plan, const CarveFrame *input,
                          const CarveFrame *output, bool any_panes)
{
    const CarveImage in = carve_frame_image(input, config->format, config->in),
                     out = carve_frame_image(output, config->format, config->out);
    CarveFrameStore store = {0};
    CarveRenderer renderer = {0};
    TestDevice test;

    device_open(&test, backend, config);
    CHECK_EQUAL(carve_frame_store_configure(&store, test.device, 1), CARVE_OK);
    CHECK_EQUAL(carve_renderer_configure(&renderer, test.device, any_panes), CARVE_OK);

    const CarveDeviceImage source = carve_import_frame(&store, 0, &in),
                           target = carve_output_image(&store, &out);
    const CarveStatus status = carve_render(&renderer, plan, &target, &source, false);
    carve_export_frame(&store, &out);
    carve_renderer_release(&renderer);
    carve_frame_store_release(&store);
    device_close(&test);
    return status;
}

static CarvePane pane_between(CarveBox from, CarveSize in, CarveBox to)
{
    return (CarvePane){{{(double)from.x / in.width, (double)(from.x + from.width) / in.width},
                        {(double)from.y / in.height, (double)(from.y + from.height) / in.height}},
                       to};
}

static bool holds(CarveBox box, int x, int y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/* Panes at their true size must be exact copies, and the rest must be the fill. */
static void check_copies(const CarveConfig *config, const CarveFrame *input,
                         const CarveFrame *output, const CarveFrame *filled, const CarveBox from[2],
                         const CarveBox to[2])
{
    const CarveFormatInfo *format = carve_format_info(config->format);
    const CarveImage in = carve_frame_image(input, config->format, config->in),
                     out = carve_frame_image(output, config->format, config->out),
                     fill = carve_frame_image(filled, config->format, config->out);

    for (int p = 0; p < out.n_planes; p++) {
        const int log_x = format->planes[p].log_x, log_y = format->planes[p].log_y,
                  size = out.planes[p].pixel_size;

        for (int y = 0; y < out.planes[p].height; y++)
            for (int x = 0; x < out.planes[p].width; x++) {
                const uint8_t *expected = carve_row(fill.planes[p], y) + x * size;
                for (int i = 0; i < 2; i++)
                    if (holds(to[i], x << log_x, y << log_y))
                        expected = carve_row(in.planes[p], y + ((from[i].y - to[i].y) >> log_y)) +
                                   (x + ((from[i].x - to[i].x) >> log_x)) * size;
                CHECK(!memcmp(carve_row(out.planes[p], y) + x * size, expected, size));
            }
    }
}

static void panes_show_their_part_of_the_source_over_an_opaque_fill(void)
{
    static CarvePlan plan = {.n_panes = 2, .backdrop = {CARVE_FILL_COLOR, .rgb = {200, 40, 90}}};
    const CarveSize in = {96, 64}, out = {61, 83};
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, in, 0),
                  flat = picture_new(picture.format, out, 0);

    picture_paint(picture, PATTERN_SCENE, &test_random);
    for (int i = 0; i < carve_area(out); i++)
        memcpy(flat.plane.data + 4 * i,
               (uint8_t[]){plan.backdrop.rgb[0], plan.backdrop.rgb[1], plan.backdrop.rgb[2], 255},
               4);
    for (CarveFormat format = 0; format < CARVE_N_FORMATS; format++) {
        const CarveConfig config = {.format = format, .in = in, .out = out};
        const CarveFrame input = video_from(picture, format), output = video_new(format, out),
                         filled = video_from(flat, format);
        CarveBox from[2], to[2];

        /* Grey video has the full range. */
        for (int y = 0; y < out.height && format == CARVE_FORMAT_GRAY8; y++)
            memset((uint8_t *)filled.data[0] + y * filled.stride[0], 94, out.width);
        for (int i = 0; i < 2; i++) {
            to[i].x = 4 * test_between(0, 4);
            to[i].y = 40 * i + 4 * test_between(0, 2);
            to[i].width = 4 * test_between(1, 10);
            to[i].height = 4 * test_between(1, 8);
            from[i] = to[i];
            from[i].x = 2 * test_between(0, 28);
            from[i].y = 2 * test_between(0, 16);
            plan.panes[i] = pane_between(from[i], in, to[i]);
        }
        test_case("format %d", format);
        CHECK_EQUAL(render(&config, &plan, &input, &output, true), CARVE_OK);
        check_copies(&config, &input, &output, &filled, from, to);
        video_free(input, format, in);
        video_free(output, format, out);
        video_free(filled, format, out);
    }
    picture_free(picture);
    picture_free(flat);
}

/* The source's samples are their column's number, so the output shows where each came from. */
static void the_rows_of_a_mesh_span_its_pane(void)
{
    static CarvePlan plan;
    const CarveConfig config = {.format = CARVE_FORMAT_GRAY8, .in = {256, 200}, .out = {64, 100}};
    const CarveFrame input = video_new(config.format, config.in),
                     output = video_new(config.format, config.out);
    CarvePane *pane = plan.panes;

    for (int i = 0; i < carve_area(config.in); i++)
        ((uint8_t *)input.data[0])[i / 256 * input.stride[0] + i % 256] = (uint8_t)i;
    carve_plan_uniform(&plan, config.out, CARVE_AXIS_X);
    pane->from[CARVE_AXIS_Y] = (CarveWindow){0.5, 0.75};
    pane->has_mesh = true;
    /* The output's middle column comes from 100 at its top, and from 156 at its bottom. */
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int i = 0; i <= CARVE_KNOTS; i++)
            pane->mesh[row][i] =
                CARVE_ONE * i + CARVE_ONE / 128 * (4 * row - 28) * carve_min(i, 256 - i);

    CHECK_EQUAL(render(&config, &plan, &input, &output, true), CARVE_OK);
    for (int y = 0; y < config.out.height; y++) {
        const uint8_t *row = (uint8_t *)output.data[0] + y * output.stride[0];
        const double expected = 99.5 + 56 * (y + 0.5) / config.out.height;
        CHECK_WITHIN((row[31] + row[32]) / 2.0, expected - 1.5, expected + 1.5);
    }
    video_free(input, config.format, config.in);
    video_free(output, config.format, config.out);
}

static void reserve_large_plane(void *plane, CarveWorkspace *workspace)
{
    *(CarveMirror *)plane = carve_take_mirror(workspace, (CarveSize){1000, 700}, 4);
}

/* The plane is far larger than the configured frames, and so than any memory for staging them. */
static void a_transfer_of_any_size_arrives_whole(void)
{
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, (CarveSize){1000, 700}, 3);
    CarveWorkspace workspace = {0};
    CarveMirror plane;
    TestDevice test;

    device_open(&test, backend, &(CarveConfig){.in = {8, 8}, .out = {8, 8}});
    CHECK_EQUAL(carve_workspace_allocate(&workspace, test.device, reserve_large_plane, &plane),
                CARVE_OK);
    picture_paint(picture, PATTERN_NOISE, &test_random);
    test.device->ops->upload(test.device, (CarveMirror){picture.plane, plane.device});
    for (int y = 0; y < 20; y++)
        test.device->ops->download(
            test.device,
            (CarveMirror){
                carve_bytes_plane(carve_row(plane.host, y), 4),
                carve_device_reshape((CarveDevicePlane){plane.device.buffer,
                                                        y * plane.device.stride, .pixel_size = 1},
                                     (CarveSize){4, 1})});
    CHECK(test.device->ops->wait(test.device));
    for (int y = 0; y < 20; y++)
        CHECK(!memcmp(carve_row(plane.host, y), carve_row(picture.plane, y), 4));
    CHECK(carve_fetch(test.device, plane));
    CHECK_EQUAL(picture_differences(picture, (Picture){picture.format, plane.host}), 0);
    carve_workspace_free(&workspace);
    device_close(&test);
    picture_free(picture);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(panes_show_their_part_of_the_source_over_an_opaque_fill),
        TEST(the_rows_of_a_mesh_span_its_pane),
        TEST(a_transfer_of_any_size_arrives_whole),
    };
    const bool on_cuda = argc > 1 && !strcmp(argv[1], "--cuda");

    if (on_cuda)
        backend = &carve_cuda_backend;
    return test_main(tests, COUNT(tests), argc - on_cuda, argv + on_cuda);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the rendering of panes, with plans that the tests make up, and no analysis. With the
 * argument --cuda or --opencl it runs on that back end. */

#include <string.h>

#include "carve/ops/filters.h"
#include "carve/render/render.h"
#include "tests/support/device.h"
#include "tests/support/picture.h"
#include "tests/support/rendering.h"

static Rendering rendering;

static CarvePane pane_between(CarveBox from, CarveSize in, CarveBox to)
{
    return (CarvePane){{{(double)from.x / in.width, (double)(from.x + from.width) / in.width},
                        {(double)from.y / in.height, (double)(from.y + from.height) / in.height}},
                       to};
}

/* Compares the samples of two boxes of the same size, which start on a sample of every plane. */
static bool same_samples(const TestImage *a, CarveBox a_box, const TestImage *b, CarveBox b_box)
{
    const CarveFormatInfo *format = carve_format_info(a->format);

    for (int i = 0; i < format->n_planes; i++) {
        const CarveBox p = carve_plane_box(format, i, a_box), q = carve_plane_box(format, i, b_box);
        const int n = format->planes[i].n_channels;

        for (int y = 0; y < p.height; y++)
            for (int x = 0; x < p.width * n; x++)
                if (carve_load_sample(carve_row(a->image.planes[i], p.y + y), p.x * n + x,
                                      format->depth) !=
                    carve_load_sample(carve_row(b->image.planes[i], q.y + y), q.x * n + x,
                                      format->depth))
                    return false;
    }
    return true;
}

static void panes_at_their_true_size_are_exact_copies(void)
{
    for (CarveFormat format = 0; format < CARVE_N_FORMATS; format++) {
        const TestImage input = image_noise(format, (CarveSize){96, 64});
        CarveBox from[2];

        rendering = (Rendering){{format, input.size, {61, 83}}, .plan.n_panes = 2};
        for (int i = 0; i < 2; i++) {
            CarveBox to;

            to.x = 4 * test_between(0, 4);
            to.y = 40 * i + 4 * test_between(0, 2);
            to.width = 4 * test_between(1, 10);
            to.height = 4 * test_between(1, 8);
            from[i] = to;
            from[i].x = 2 * test_between(0, 28);
            from[i].y = 2 * test_between(0, 16);
            rendering.plan.panes[i] = pane_between(from[i], input.size, to);
        }
        rendering.plan.backdrop.kind = CARVE_FILL_COLOR;
        test_case("format %d", format);

        const TestImage output = render_on(rendering_backend, &rendering, &input);
        for (int i = 0; i < 2; i++)
            CHECK(same_samples(&input, from[i], &output, rendering.plan.panes[i].to));
        image_free(&input);
        image_free(&output);
    }
}

static CarveSiting siting_of(int plane, CarveAxis axis, int n_steps, double length)
{
    const CarveConfig *config = &rendering.config;
    const CarveFormatInfo *format = carve_format_info(config->format);
    const int log_step =
        axis == CARVE_AXIS_X ? format->planes[plane].log_x : format->planes[plane].log_y;
    const bool cosited = axis == CARVE_AXIS_X ? config->cosited_x : config->cosited_y;

    return (CarveSiting){log_step, cosited ? 1 : 1 << log_step,
                         (int64_t)(n_steps * 0x1p31 / length)};
}

static CarvePlane field_of(CarvePlane plane, int parity)
{
    plane.data += parity * plane.stride;
    plane.stride *= 2;
    plane.height = (plane.height + 1 - parity) / 2;
    return plane;
}

static void resample_plane(const CarveResampleArgs *frame)
{
    const bool has_fields = rendering.interlaced && frame->params.vertical && frame->src.height > 1;

    for (int y = 0; y < frame->dst.height; y++) {
        CarveResampleArgs args = *frame;

        if (has_fields) {
            args.src = field_of(args.src, y % 2);
            args.dst = field_of(args.dst, y % 2);
            args.params.along.offset += y % 2 * 2 << args.params.along.log_step;
            args.params.along.log_step++;
        }
        for (int x = 0; x < args.dst.width; x++)
            carve_resample_pixel(&args, x, y >> has_fields);
    }
}

/* Resamples all of `src`, pixel by pixel. The rows of a mesh span `lines` of it. */
static TestImage reference_pass(const CarvePane *pane, CarveAxis axis, const TestImage *src,
                                CarveWindow lines)
{
    static CarveMesh mesh;
    const CarveFormatInfo *format = carve_format_info(src->format);
    const CarveAxis across = carve_other_axis(axis);
    const int n_lines = carve_length(src->size, across);
    const TestImage dst =
        image_noise(src->format, axis == CARVE_AXIS_X ? (CarveSize){pane->to.width, n_lines}
                                                      : (CarveSize){n_lines, pane->to.height});

    carve_pane_mesh(mesh, pane, rendering.config.in, axis);
    for (int i = 0; i < format->n_planes; i++) {
        CarveResampleArgs args = {
            src->image.planes[i],
            dst.image.planes[i],
            (int32_t *)mesh,
            carve_filters(CARVE_FILTER_LANCZOS),
            {format->planes[i].n_channels, format->depth, .vertical = axis == CARVE_AXIS_Y}};

        args.params.along = siting_of(i, axis, CARVE_KNOTS, carve_length(dst.size, axis));
        args.params.across =
            siting_of(i, across, CARVE_MAP_ROWS - 1, (lines.end - lines.begin) * n_lines);
        args.params.rows_before_mesh =
            (int64_t)(2 * lines.begin * n_lines * (double)args.params.across.scale);
        resample_plane(&args);
    }
    return dst;
}

static bool matches_reference(const CarvePane *pane, CarveAxis first, const TestImage *input,
                              const TestImage *output)
{
    const CarveAxis second = carve_other_axis(first);
    const TestImage half = reference_pass(pane, first, input, pane->from[second]),
                    whole = reference_pass(pane, second, &half, CARVE_WHOLE);
    const bool matches =
        same_samples(&whole, (CarveBox){0, 0, pane->to.width, pane->to.height}, output, pane->to);

    image_free(&half);
    image_free(&whole);
    return matches;
}

/* The reference crops nothing, and the source is noise, so any tap that the renderer cuts off
 * shows. Which axis goes first is the renderer's choice. */
static void any_pane_matches_a_plain_resampling_of_the_whole_source(void)
{
    for (int i = 0; i < test_amount(300, 10000); i++) {
        const CarveConfig *config = &rendering.config;

        random_rendering(&rendering, i % 3 ? (CarveSize){100, 100} : (CarveSize){300, 300});
        test_case("plan %d, format %d, %dx%d to %dx%d", i, config->format, config->in.width,
                  config->in.height, config->out.width, config->out.height);

        const TestImage input = image_noise(config->format, config->in),
                        output = render_on(rendering_backend, &rendering, &input);
        for (int p = 0; p < rendering.plan.n_panes; p++)
            CHECK(matches_reference(&rendering.plan.panes[p], CARVE_AXIS_Y, &input, &output) ||
                  matches_reference(&rendering.plan.panes[p], CARVE_AXIS_X, &input, &output));
        image_free(&input);
        image_free(&output);
    }
}

/* The source's samples are their column's number, so the output shows where each came from. */
static void check_mesh_spans(CarveWindow rows, int out_height)
{
    const TestImage input = image_noise(CARVE_FORMAT_GRAY8, (CarveSize){256, 400});
    CarvePane *pane = rendering.plan.panes;

    rendering = (Rendering){{input.format, input.size, {64, out_height}}};
    for (int i = 0; i < carve_area(input.size); i++)
        carve_row(input.image.planes[0], i / 256)[i % 256] = (uint8_t)i;
    carve_plan_uniform(&rendering.plan, rendering.config.out, CARVE_AXIS_X);
    pane->from[CARVE_AXIS_Y] = rows;
    pane->has_mesh = true;
    /* The output's middle column comes from 100 at its top, and from 156 at its bottom. */
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int i = 0; i <= CARVE_KNOTS; i++)
            pane->mesh[row][i] =
                CARVE_ONE * i + CARVE_ONE / 128 * (4 * row - 28) * carve_min(i, 256 - i);

    const TestImage output = render_on(rendering_backend, &rendering, &input);
    for (int y = 0; y < out_height; y++) {
        const uint8_t *row = carve_row(output.image.planes[0], y);
        const double expected = 99.5 + 56 * (y + 0.5) / out_height;

        test_case("rows %g to %g, output row %d of %d", rows.begin, rows.end, y, out_height);
        CHECK_WITHIN((row[31] + row[32]) / 2.0, expected - 1.5, expected + 1.5);
    }
    image_free(&input);
    image_free(&output);
}

/* The mesh comes last in the first two cases, and first in the third. */
static void the_rows_of_a_mesh_span_its_pane(void)
{
    check_mesh_spans((CarveWindow){0.5, 0.625}, 100);
    check_mesh_spans((CarveWindow){0.5, 0.505}, 500);
    check_mesh_spans((CarveWindow){0.4, 0.8}, 500);
}

static void without_room_for_any_panes_a_layout_is_refused(void)
{
    const CarveConfig config = {CARVE_FORMAT_GRAY8, {64, 32}, {32, 32}};
    CarvePlan *plan = &rendering.plan;
    CarveRenderer renderer = {0};
    CarveDeviceArena arena = {0};
    TestDevice test;

    device_open(&test, rendering_backend, &config);
    CHECK_EQUAL(carve_renderer_configure(&renderer, test.device, false), CARVE_OK);
    CHECK_EQUAL(renderer.scaler.intermediate_bytes, 0);

    /* The images have no memory, since nothing may be drawn. */
    const CarveDeviceImage source = carve_take_device_image(&arena, config.format, config.in),
                           output = carve_take_device_image(&arena, config.format, config.out);
    carve_plan_uniform(plan, config.out, CARVE_AXIS_X);
    plan->panes[0].from[CARVE_AXIS_Y].end = 0.5;
    CHECK_EQUAL(carve_render(&renderer, plan, &output, &source, false), CARVE_ERROR_USAGE);
    plan->n_panes = 0;
    CHECK_EQUAL(carve_render(&renderer, plan, &output, &source, false), CARVE_ERROR_USAGE);
    CHECK(test.device->ops->wait(test.device));
    carve_renderer_release(&renderer);
    device_close(&test);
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

    device_open(&test, rendering_backend, &(CarveConfig){.in = {8, 8}, .out = {8, 8}});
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
        TEST(panes_at_their_true_size_are_exact_copies),
        TEST(any_pane_matches_a_plain_resampling_of_the_whole_source),
        TEST(the_rows_of_a_mesh_span_its_pane),
        TEST(without_room_for_any_panes_a_layout_is_refused),
        TEST(a_transfer_of_any_size_arrives_whole),
    };
    return rendering_main(tests, COUNT(tests), argc, argv);
}

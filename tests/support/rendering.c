/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/rendering.h"

#include <string.h>

#include "carve/backend/frame_store.h"
#include "carve/render/render.h"
#include "tests/support/carving.h"
#include "tests/support/device.h"
#include "tests/support/video.h"

const CarveBackendOps *rendering_backend = &carve_cpu_backend;

TestImage image_noise(CarveFormat format, CarveSize size)
{
    TestImage t = {format, size, video_new(format, size)};

    t.image = carve_frame_image(&t.frame, format, size);
    if (carve_is_interleaved(carve_format_info(format))) {
        t.arena.used = carve_image_memory(format, size);
        CHECK(carve_arena_allocate(&t.arena));
        t.image = carve_take_image(&t.arena, format, size);
    }
    for (const CarvePlane *p = t.image.planes; p < t.image.planes + t.image.n_planes; p++)
        for (int y = 0; y < p->height; y++)
            for (int i = 0; i < p->width * p->pixel_size; i++)
                carve_row(*p, y)[i] = (uint8_t)random_bits(&test_random);
    return t;
}

void image_free(const TestImage *image)
{
    video_free(image->frame, image->format, image->size);
    carve_arena_free(&(CarveArena){image->arena.block});
}

bool images_agree_in(const TestImage *a, const TestImage *b, CarveBox box)
{
    for (int i = 0; i < a->image.n_planes; i++) {
        const CarveBox part = carve_plane_box(carve_format_info(a->format), i, box);
        const CarvePlane p = a->image.planes[i], q = b->image.planes[i];

        for (int y = part.y; y < part.y + part.height; y++)
            if (memcmp(carve_row(p, y) + part.x * p.pixel_size,
                       carve_row(q, y) + part.x * p.pixel_size,
                       (size_t)part.width * p.pixel_size) != 0)
                return false;
    }
    return true;
}

static int random_side(int largest)
{
    return test_between(1, test_between(0, 5) ? largest : 4);
}

/* A quarter are whole, and a quarter are a ten-thousandth to a hundredth of that. */
static CarveWindow random_window(void)
{
    const int kind = test_between(0, 3), units = 10000;
    const int length = kind == 0 ? units : test_between(1, kind == 1 ? units / 100 : units),
              begin = test_between(0, units - length);

    return (CarveWindow){(double)begin / units, (double)(begin + length) / units};
}

/* Each end lies at a multiple of four, or at the output's edge. */
static CarveSpan random_span(int length)
{
    const int n = carve_div_up(length, 4), begin = test_between(0, 2) ? test_between(0, n - 1) : 0,
              end = test_between(0, 2) ? test_between(begin + 1, n) : n;

    return (CarveSpan){4 * begin, carve_min(4 * end, length)};
}

/* Each row squeezes its own part of the window, and stretches the rest. */
static void random_mesh(CarvePane *pane, int length)
{
    const CarveWindow from = pane->from[pane->axis];

    for (int row = 0; row < CARVE_MAP_ROWS; row++) {
        const int squeezed = test_between(0, CARVE_KNOTS - 1), factor = test_between(1, 12);
        int sums[CARVE_KNOTS + 1] = {0};

        for (int i = 0; i < CARVE_KNOTS; i++)
            sums[i + 1] = sums[i] + ((i + squeezed) % CARVE_KNOTS < CARVE_KNOTS / 4 ? factor : 1);
        for (int i = 0; i <= CARVE_KNOTS; i++)
            pane->mesh[row][i] = (int32_t)lrint(
                (from.begin + (from.end - from.begin) * sums[i] / sums[CARVE_KNOTS]) * length *
                CARVE_ONE);
    }
}

static bool overlaps_a_pane(const CarvePlan *plan, CarveBox a)
{
    for (int i = 0; i < plan->n_panes; i++) {
        const CarveBox b = plan->panes[i].to;
        if (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
            b.y < a.y + a.height)
            return true;
    }
    return false;
}

static void add_random_panes(CarvePlan *plan, const CarveConfig *config)
{
    const int wanted = test_between(1, CARVE_MAX_PANES);

    for (int attempt = 0; attempt < 50 && plan->n_panes < wanted; attempt++) {
        const CarveSpan x = random_span(config->out.width), y = random_span(config->out.height);
        CarvePane *pane = &plan->panes[plan->n_panes];

        pane->to = (CarveBox){x.begin, y.begin, x.end - x.begin, y.end - y.begin};
        if (overlaps_a_pane(plan, pane->to))
            continue;
        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
            pane->from[axis] = random_window();
        pane->axis = test_between(0, 1);
        pane->has_mesh = test_between(0, 1);
        random_mesh(pane, carve_length(config->in, pane->axis));
        plan->n_panes++;
    }
}

void random_rendering(Rendering *r, CarveSize largest)
{
    CarveBackdrop *backdrop = &r->plan.backdrop;

    memset(r, 0, sizeof *r);
    r->config.format = test_between(0, CARVE_N_FORMATS - 1);
    r->config.in.width = random_side(largest.width);
    r->config.in.height = random_side(largest.height);
    r->config.out.width = random_side(largest.width);
    r->config.out.height = random_side(largest.height);
    r->config.cosited_x = test_between(0, 1);
    r->config.cosited_y = test_between(0, 1);
    r->interlaced = test_between(0, 2) == 0;
    add_random_panes(&r->plan, &r->config);

    backdrop->kind = test_between(0, CARVE_N_FILLS - 1);
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        backdrop->from[axis] = random_window();
    for (int i = 0; i < 3; i++)
        backdrop->rgb[i] = (uint8_t)test_between(0, UINT8_MAX);
    backdrop->matrix = test_between(0, CARVE_N_MATRICES - 1);
    backdrop->is_full_range = test_between(0, 1);
}

TestImage render_on(const CarveBackendOps *backend, const Rendering *r, const TestImage *input)
{
    const TestImage output = image_noise(r->config.format, r->config.out);
    const CarveImage in = carve_frame_image(&input->frame, input->format, input->size),
                     out = carve_frame_image(&output.frame, output.format, output.size),
                     in_samples = carve_image_in_frame(&in, input->format, input->size),
                     out_samples = carve_image_in_frame(&out, output.format, output.size);
    CarveFrameStore store = {0};
    CarveRenderer renderer = {0};
    TestDevice test;

    device_open(&test, backend, &r->config);
    CHECK_EQUAL(carve_frame_store_configure(&store, test.device, 1, true), CARVE_OK);
    CHECK_EQUAL(carve_renderer_configure(&renderer, test.device, true), CARVE_OK);

    if (input->arena.block)
        video_copy(&in_samples, &input->image);

    const CarveDeviceImage source = carve_import_frame(&store, 0, &in),
                           target = carve_output_image(&store, &out);
    CHECK_EQUAL(carve_render(&renderer, &r->plan, &target, &source, r->interlaced), CARVE_OK);
    carve_export_frame(&store, &out);
    if (output.arena.block)
        video_copy(&output.image, &out_samples);
    carve_renderer_release(&renderer);
    carve_frame_store_release(&store);
    device_close(&test);
    return output;
}

int rendering_main(const Test *tests, int n_tests, int argc, char **argv)
{
    take_backend_argument(&argc, &argv);
    if (tested_backend != CARVE_BACKEND_CPU)
        rendering_backend =
            tested_backend == CARVE_BACKEND_CUDA ? &carve_cuda_backend : &carve_opencl_backend;
    return test_main(tests, n_tests, argc, argv);
}

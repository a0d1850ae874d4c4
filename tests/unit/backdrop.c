/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests what the renderer shows where there is no pane. With the argument --cuda or --opencl it
 * runs on that back end. */

#include "tests/support/rendering.h"

/* The share of its light that a blurred backdrop keeps. */
static const double brightness = 0.6875;

static Rendering rendering;

/* Sets a plan without panes. */
static void show_only(CarveFill kind, const TestImage *input, CarveSize out)
{
    rendering = (Rendering){{input->format, input->size, out},
                            .plan.backdrop = {kind, {CARVE_WHOLE, CARVE_WHOLE}}};
}

/* Returns 0 to 2 for R, G and B or Y, Cb and Cr, and 3 for alpha. */
static int component_of(const CarveFormatInfo *format, int plane, int channel)
{
    for (int c = 0; c < carve_colour_count(format); c++)
        if (format->colours[c].plane == plane && format->colours[c].channel == channel)
            return c;
    return 3;
}

/* Sets the colour, and leaves alpha as it is. */
static void paint_flat(const TestImage *t, const int colour[3])
{
    const CarveFormatInfo *format = carve_format_info(t->format);

    for (int c = 0; c < carve_colour_count(format); c++) {
        const CarvePlane plane = t->image.planes[format->colours[c].plane];
        const int n = format->planes[format->colours[c].plane].n_channels;

        for (int y = 0; y < plane.height; y++)
            for (int x = 0; x < plane.width; x++)
                carve_store_sample(carve_row(plane, y), x * n + format->colours[c].channel,
                                   format->depth, colour[c]);
    }
}

/* Renders the plan, and checks that it is opaque and of one colour, with all spare bits clear. */
static void check_flat(const TestImage *input, const int colour[3])
{
    const TestImage output = render_on(rendering_backend, &rendering, input);
    const CarveFormatInfo *format = carve_format_info(output.format);
    const CarveDepth stored = {format->depth.bytes, 0, 16, UINT16_MAX};

    for (int p = 0; p < format->n_planes; p++) {
        const CarvePlane plane = output.image.planes[p];
        const int n = format->planes[p].n_channels;

        for (int y = 0; y < plane.height; y++)
            for (int i = 0; i < plane.width * n; i++) {
                const int c = component_of(format, p, i % n);
                CHECK_EQUAL(carve_load_sample(carve_row(plane, y), i, stored),
                            (c < 3 ? colour[c] : format->depth.max) << format->depth.shift);
            }
    }
    image_free(&output);
}

/* These are the colour bars' values, by the formulas of BT.601, BT.709 and BT.2100. */
static const struct {
    uint8_t rgb[3];
    bool is_full_range;
    CarveColorMatrix matrix;
    int ycbcr[2][3]; /* in 8 bits, and in 10 */
    int grey;
} colours[] = {
    {{0, 0, 0}, false, CARVE_MATRIX_BT601, {{16, 128, 128}, {64, 512, 512}}, 0},
    {{0, 0, 0}, true, CARVE_MATRIX_BT709, {{0, 128, 128}, {0, 512, 512}}, 0},
    {{255, 255, 255}, false, CARVE_MATRIX_BT709, {{235, 128, 128}, {940, 512, 512}}, 255},
    {{255, 255, 255}, true, CARVE_MATRIX_BT2020, {{255, 128, 128}, {1023, 512, 512}}, 255},
    {{255, 0, 0}, false, CARVE_MATRIX_BT601, {{81, 90, 240}, {326, 361, 960}}, 76},
    {{255, 0, 0}, true, CARVE_MATRIX_BT601, {{76, 85, 255}, {306, 339, 1023}}, 76},
    {{0, 255, 0}, false, CARVE_MATRIX_BT601, {{145, 54, 34}, {578, 215, 137}}, 150},
    {{255, 0, 0}, false, CARVE_MATRIX_BT709, {{63, 102, 240}, {250, 409, 960}}, 54},
    {{0, 0, 255}, false, CARVE_MATRIX_BT709, {{32, 240, 118}, {127, 960, 471}}, 18},
    {{255, 0, 0}, false, CARVE_MATRIX_BT2020, {{74, 97, 240}, {294, 387, 960}}, 67},
    {{0, 255, 0}, false, CARVE_MATRIX_BT2020, {{164, 47, 25}, {658, 189, 100}}, 173},
};

static void a_colour_has_its_standard_values_in_every_format(void)
{
    for (CarveFormat format = 0; format < CARVE_N_FORMATS; format++) {
        const CarveFormatInfo *info = carve_format_info(format);
        const TestImage input = image_noise(format, (CarveSize){8, 8});
        const int unit = info->depth.max / UINT8_MAX;

        for (int i = 0; i < COUNT(colours); i++) {
            const uint8_t *rgb = colours[i].rgb;

            show_only(CARVE_FILL_COLOR, &input, (CarveSize){71, 5});
            for (int c = 0; c < 3; c++)
                rendering.plan.backdrop.rgb[c] = rgb[c];
            rendering.plan.backdrop.matrix = colours[i].matrix;
            rendering.plan.backdrop.is_full_range = colours[i].is_full_range;
            test_case("format %d, colour %d", format, i);
            check_flat(&input, info->model == CARVE_MODEL_RGB
                                   ? (int[]){rgb[0] * unit, rgb[1] * unit, rgb[2] * unit}
                               : info->model == CARVE_MODEL_GREY
                                   ? (int[3]){colours[i].grey}
                                   : colours[i].ycbcr[info->depth.bits > 8]);
        }
        image_free(&input);
    }
}

/* The source's alpha is noise. The colours lie whole sixteenths from black, so that nothing has to
 * be rounded. */
static void a_flat_picture_blurs_to_a_darker_flat_and_opaque_one(void)
{
    for (int i = 0; i < 4 * CARVE_N_FORMATS; i++) {
        const CarveFormatInfo *format = carve_format_info(i / 4);
        const TestImage input = image_noise(i / 4, (CarveSize){131, 75});
        const bool is_full_range = i % 2, is_black = i / 2 % 2;
        const int step = 1 << (format->depth.bits - 8);
        int colour[3], expected[3];

        for (int c = 0; c < 3; c++) {
            const bool is_yuv = format->model == CARVE_MODEL_YCBCR, is_chroma = is_yuv && c;
            const int black = step * (is_chroma                  ? 128
                                      : is_yuv && !is_full_range ? 16
                                                                 : 0),
                      sixteenths = is_black    ? 0
                                   : is_chroma ? test_between(-7, 7)
                                               : test_between(1, 14);

            colour[c] = black + 16 * step * sixteenths;
            expected[c] = black + (int)(brightness * 16 * step * sixteenths);
        }
        paint_flat(&input, colour);
        show_only(CARVE_FILL_BLUR, &input, (CarveSize){105, 187});
        rendering.plan.backdrop.is_full_range = is_full_range;
        test_case("format %d, case %d", i / 4, i % 4);
        check_flat(&input, expected);
        image_free(&input);
    }
}

static bool is_covered(const CarvePlan *plan, int x, int y)
{
    for (int i = 0; i < plan->n_panes; i++) {
        const CarveBox to = plan->panes[i].to;
        if (x >= to.x && x < to.x + to.width && y >= to.y && y < to.y + to.height)
            return true;
    }
    return false;
}

/* Each is rendered over other noise, so a byte that is not written shows. The reference is always
 * the CPU's. That panes are left alone is tested with them. */
static void the_gaps_between_panes_show_the_same_as_with_no_panes(void)
{
    for (int i = 0; i < test_amount(300, 10000); i++) {
        const CarveConfig *config = &rendering.config;

        random_rendering(&rendering, (CarveSize){200, 200});
        test_case("plan %d, format %d, %dx%d to %dx%d", i, config->format, config->in.width,
                  config->in.height, config->out.width, config->out.height);

        const int n_panes = rendering.plan.n_panes;
        const TestImage input = image_noise(config->format, config->in),
                        output = render_on(rendering_backend, &rendering, &input);
        rendering.plan.n_panes = 0;
        const TestImage bare = render_on(&carve_cpu_backend, &rendering, &input);
        rendering.plan.n_panes = n_panes;

        for (int y = 0; y < config->out.height; y += 4)
            for (int x = 0; x < config->out.width; x += 4)
                CHECK(is_covered(&rendering.plan, x, y) ||
                      images_agree_in(&output, &bare,
                                      (CarveBox){x, y, carve_min(4, config->out.width - x),
                                                 carve_min(4, config->out.height - y)}));
        image_free(&input);
        image_free(&output);
        image_free(&bare);
    }
}

/* The share of a Gaussian that lies below `x`. */
static double below(double x, double sigma)
{
    return erfc(-x / sigma / M_SQRT2) / 2;
}

/* A white quadrant has its corner inside the part of the source that is shown. Blocks or diamonds
 * would stray from the Gaussian, and so would a blur in the wrong place. */
static void a_corner_is_blurred_as_by_a_gaussian(void)
{
    const TestImage input = image_noise(CARVE_FORMAT_GRAY8, (CarveSize){640, 360});
    const CarveSize out = {540, 960};
    const double sigma = 0.029 * out.height, zoom = 3;

    for (int y = 0; y < input.size.height; y++)
        for (int x = 0; x < input.size.width; x++)
            carve_row(input.image.planes[0], y)[x] = x >= 400 && y >= 150 ? UINT8_MAX : 0;
    for (int i = 0; i < test_scaled(3); i++) {
        const double left = test_between(2800, 3400) / 10.0, top = test_between(0, 400) / 10.0;

        show_only(CARVE_FILL_BLUR, &input, out);
        rendering.plan.backdrop.from[CARVE_AXIS_X] = (CarveWindow){left / 640, (left + 180) / 640};
        rendering.plan.backdrop.from[CARVE_AXIS_Y] = (CarveWindow){top / 360, (top + 320) / 360};
        test_case("from %g, %g", left, top);

        const TestImage output = render_on(rendering_backend, &rendering, &input);
        for (int y = 0; y < out.height; y++)
            for (int x = 0; x < out.width; x++) {
                const double expected = brightness * UINT8_MAX *
                                        below(x + 0.5 - zoom * (400 - left), sigma) *
                                        below(y + 0.5 - zoom * (150 - top), sigma);
                CHECK_WITHIN(carve_row(output.image.planes[0], y)[x], expected - 3, expected + 3);
            }
        image_free(&output);
    }
    image_free(&input);
}

/* Stripes of full contrast are finer than a cell of the blur's grid, which is 20 pixels, and lie at
 * any phase. Aliasing would make waves of them. */
static void fine_stripes_blur_to_an_even_grey(void)
{
    const TestImage input = image_noise(CARVE_FORMAT_GRAY8, (CarveSize){1100, 1100});

    show_only(CARVE_FILL_BLUR, &input, (CarveSize){96, 96});
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        rendering.plan.backdrop.from[axis] = (CarveWindow){70.0 / 1100, 1030.0 / 1100};
    for (int i = 0; i < 20; i++) {
        const int half_period = 1 + i / 2, phase = test_between(0, 19);

        for (int y = 0; y < input.size.height; y++)
            for (int x = 0; x < input.size.width; x++)
                carve_row(input.image.planes[0], y)[x] =
                    ((i % 2 ? x : y) + phase) / half_period % 2 * UINT8_MAX;
        test_case("stripes of %d, phase %d, axis %d", half_period, phase, i % 2);

        const TestImage output = render_on(rendering_backend, &rendering, &input);
        const double grey = brightness * UINT8_MAX / 2;
        for (int y = 0; y < output.size.height; y++)
            for (int x = 0; x < output.size.width; x++)
                CHECK_WITHIN(carve_row(output.image.planes[0], y)[x], grey - 3, grey + 3);
        image_free(&output);
    }
    image_free(&input);
}

/* The source rises by four levels from end to end. Plain rounding would leave bands, in which a
 * column's mean is up to half a level off. */
static void a_slow_gradient_has_no_bands(void)
{
    const TestImage input = image_noise(CARVE_FORMAT_GRAY8, (CarveSize){5, 4});

    for (int y = 0; y < input.size.height; y++)
        for (int x = 0; x < input.size.width; x++)
            carve_row(input.image.planes[0], y)[x] = (uint8_t)(40 + x);
    show_only(CARVE_FILL_BLUR, &input, (CarveSize){480, 270});

    const TestImage output = render_on(rendering_backend, &rendering, &input);
    double last = 0;
    for (int x = 0; x < output.size.width; x++) {
        double mean = 0;

        for (int y = 0; y < output.size.height; y++)
            mean += carve_row(output.image.planes[0], y)[x] / (double)output.size.height;
        if (x)
            CHECK_WITHIN(mean - last, -0.1, 0.1);
        last = mean;
    }
    image_free(&input);
    image_free(&output);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_colour_has_its_standard_values_in_every_format),
        TEST(a_flat_picture_blurs_to_a_darker_flat_and_opaque_one),
        TEST(the_gaps_between_panes_show_the_same_as_with_no_panes),
        TEST(a_corner_is_blurred_as_by_a_gaussian),
        TEST(fine_stripes_blur_to_an_even_grey),
        TEST(a_slow_gradient_has_no_bands),
    };
    return rendering_main(tests, COUNT(tests), argc, argv);
}

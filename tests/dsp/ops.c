/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every pixel op's loop, at each SIMD level, against the op itself run pixel by pixel as on a GPU.
 */

#include <stdlib.h>
#include <string.h>

#include "tests/support/checkdsp.h"
#include "tests/support/picture.h"

enum {
    HEIGHT = 4,
    MARGIN = 4, /* rows around each plane, for the taps of the line filters */
    PLANE_BYTES = 1 << 18,
};

#define NAME(name, edge) #name,
static const char *const names[] = {CARVE_OPS(NAME)};

#define FUNCTION(name, edge) carve_op_##name,
static void (*const functions[])(const CarveOpArgs *, int, int, bool) = {CARVE_OPS(FUNCTION)};

/* The destination and the sources. */
static uint32_t memory[1 + CARVE_MAX_PLANES][PLANE_BYTES / 4];

static CarvePlane noise(int index, int width, int height, int pixel_size)
{
    const ptrdiff_t stride = carve_round_up(width * pixel_size, 4);
    const CarvePlane plane = {(uint8_t *)memory[index] + MARGIN * stride, stride, width, height,
                              pixel_size};

    CHECK(stride * (height + 2 * MARGIN) <= PLANE_BYTES);
    for (ptrdiff_t i = 0; i < stride / 4 * (height + 2 * MARGIN); i++)
        memory[index][i] = random_bits(&test_random);
    return plane;
}

/* Each row is a rising choice among `width` columns. */
static CarvePlane kept_columns(int index, int n, int width)
{
    const CarvePlane plane = noise(index, n, HEIGHT, 2);

    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0, i = 0; i < n; x++)
            if (test_between(1, width - x) <= n - i)
                carve_words(plane, y)[i++] = (uint16_t)x;
    return plane;
}

static void set_up_samples(CarveOpArgs *a, CarveOp op, int width)
{
    const CarveFormatInfo *format = carve_format_info(test_between(0, CARVE_N_FORMATS - 1));
    const int plane = test_between(0, format->n_planes - 1),
              size = format->planes[plane].n_channels * format->depth.bytes;

    a->params.samples.depth = format->depth;
    a->params.samples.log_x = format->planes[plane].log_x;
    a->params.samples.log_y = format->planes[plane].log_y;
    a->params.samples.vertical = test_between(0, 1);
    for (int i = 0; i < 3; i++)
        a->src[i] = noise(1 + i, width, HEIGHT, size);
    if (op == CARVE_OP_working_colours)
        a->src[0] = noise(1, width, HEIGHT, format->planes[0].n_channels * format->depth.bytes);
    if (op == CARVE_OP_probe && a->params.samples.vertical)
        a->dst = noise(0, HEIGHT, width, 1);
    if (op != CARVE_OP_remap)
        return;

    const bool vertical = a->params.samples.vertical;
    const int length =
        vertical ? HEIGHT << a->params.samples.log_y : width << a->params.samples.log_x;
    a->dst = noise(0, width, HEIGHT, size);
    a->src[1] = vertical ? noise(2, 2 * HEIGHT, 2 * width, 4) : noise(2, 2 * width, 2 * HEIGHT, 4);
    for (int i = 0; i < 4 * width * HEIGHT; i++)
        carve_pixels(a->src[1], 0)[i] %= (uint32_t)length << 16;
}

static void set_up_mixtures(CarveOpArgs *a, int width)
{
    a->src[1] = noise(2, width, HEIGHT * CARVE_N_GAUSSIANS * CARVE_N_MEMBERS, 4);
    a->params.gmm.weight_rate = test_between(1, CARVE_MAX_WEIGHT_RATE);
    a->params.gmm.match_rate = test_between(1, CARVE_MAX_MATCH_RATE);
    for (int i = 0; i < width * HEIGHT; i++) {
        carve_op_gmm_start(a, i % width, i / width, true);
        for (int step = 0; step < 3; step++) {
            carve_op_gmm_update(a, i % width, i / width, true);
            carve_pixels(a->src[0], 0)[i] ^= random_bits(&test_random) & 0x03071f;
        }
    }
}

static void set_up_blur(CarveOpArgs *a, CarveOp op, int width)
{
    static const CarveFormat formats[] = {CARVE_FORMAT_I420, CARVE_FORMAT_I420_10,
                                          CARVE_FORMAT_P010, CARVE_FORMAT_RGBA64};
    const CarveDepth depth = carve_format_info(formats[test_between(0, COUNT(formats) - 1)])->depth;
    const int n = test_between(1, 4), border = 2 * CARVE_BLUR_BORDER,
              n_cells = test_between(1, width);
    const int start = test_between(0, 9);

    a->params.blur.depth = depth;
    a->params.blur.n_channels = n;
    a->params.blur.left = a->params.blur.top = start;
    for (int i = 0; i < n; i++) {
        a->params.blur.blacks[i] = test_between(0, UINT16_MAX);
        a->params.blur.gains[i] = test_between(0, 256);
    }
    if (op == CARVE_OP_blur_columns) {
        a->src[0] = noise(1, width, HEIGHT, depth.bytes);
        a->dst = noise(0, width, HEIGHT, 2);
    } else if (op == CARVE_OP_blur_rows) {
        a->src[0] = noise(1, width, HEIGHT, 2 * n);
        a->dst = noise(0, width + border, HEIGHT, 2 * n);
    } else if (op == CARVE_OP_blur_widen) {
        a->src[0] = noise(1, n_cells + border, HEIGHT, 2 * n);
        a->dst = noise(0, width, HEIGHT, 2 * n);
        a->params.blur.step = (carve_min(n_cells, 100) << CARVE_BLUR_STEP_BITS) / (start + width);
    } else {
        a->src[0] = noise(1, width, HEIGHT, 2);
        a->dst = noise(0, width, HEIGHT, depth.bytes);
        a->params.blur.step = (HEIGHT << CARVE_BLUR_STEP_BITS) / (start + HEIGHT);
    }
}

/* Gives an op planes and parameters of the kind that it expects. */
static CarveOpArgs set_up(CarveOp op, int width)
{
    CarveOpArgs a = {noise(0, width, HEIGHT, 4), {noise(1, width, HEIGHT, 4)}};

    switch (op) {
    case CARVE_OP_luma:
    case CARVE_OP_colour_from_rgb:
        a.src[0] = noise(1, 2 * width, 2 * HEIGHT, 4);
        for (int i = 0; i < 3; i++)
            a.params.rgb.channels[i] = test_between(0, 3);
        break;
    case CARVE_OP_colour_from_ycbcr:
    case CARVE_OP_colour_from_grey:
        a.src[0] = noise(1, 2 * width, 2 * HEIGHT, 1);
        a.src[1] = noise(2, width, HEIGHT, test_between(1, 2));
        a.src[2] = noise(3, width, HEIGHT, a.src[1].pixel_size);
        break;
    case CARVE_OP_fill:
        a.dst = noise(0, width, HEIGHT, test_between(1, 4));
        a.params.fill.pixel = random_bits(&test_random);
        break;
    case CARVE_OP_diffuse:
        a.params.diffuse.pixel_size = 1;
        break;
    case CARVE_OP_gmm_start:
    case CARVE_OP_gmm_update:
        set_up_mixtures(&a, width);
        break;
    case CARVE_OP_line_source:
        a.dst = noise(0, width + 2 * CARVE_LINE_MARGIN, HEIGHT + 2 * CARVE_LINE_MARGIN, 2);
        break;
    case CARVE_OP_line_along:
    case CARVE_OP_line_across:
        a.params.line.angle = test_between(0, 1);
        for (int i = 0; i < CARVE_OP_TAPS; i++) {
            a.params.line.taps[i].offset = (int16_t)test_between(-4 * width, 4 * width);
            a.params.line.taps[i].weight = (int16_t)test_between(-2000, 2000);
        }
        break;
    case CARVE_OP_working_colours:
    case CARVE_OP_probe:
    case CARVE_OP_remap:
        set_up_samples(&a, op, width);
        break;
    case CARVE_OP_working_bias:
        a.src[1] = noise(2, test_between(1, 80), 3, 1);
        break;
    case CARVE_OP_transpose:
        a.src[0] = noise(1, HEIGHT, width, 4);
        break;
    case CARVE_OP_stretch:
    case CARVE_OP_sources_to_mesh:
        a.dst = noise(0, CARVE_KNOTS + 1, HEIGHT, 4);
        a.params.mesh.source_length = width;
        break;
    case CARVE_OP_next_working:
    case CARVE_OP_next_sources:
        a.src[1] = kept_columns(2, test_between(1, width), width);
        a.dst =
            noise(0, test_between(0, 1) ? a.src[1].width : 2 * width - a.src[1].width, HEIGHT, 4);
        break;
    case CARVE_OP_blur_columns:
    case CARVE_OP_blur_rows:
    case CARVE_OP_blur_widen:
    case CARVE_OP_blur_heighten:
        set_up_blur(&a, op, width);
        break;
    case CARVE_OP_deinterleave:
        a.src[0] = noise(1, width, HEIGHT, 1 << test_between(1, 3));
        a.dst = noise(0, width, HEIGHT, a.src[0].pixel_size == 8 ? 2 : 1);
        break;
    case CARVE_OP_interleave_422:
        a.params.interleave.is_luma_first = test_between(0, 1);
        for (int i = 0; i < 3; i++)
            a.src[i] = noise(1 + i, i ? width : 2 * width - test_between(0, 1), HEIGHT, 1);
        break;
    case CARVE_OP_interleave_words:
        a.dst = noise(0, width, HEIGHT, 8);
        for (int i = 0; i < 4; i++)
            a.src[i] = noise(1 + i, width, HEIGHT, 2);
        break;
    default:
        break;
    }
    return a;
}

/* The mixtures' ops also write to their second source. */
static uint64_t digest_results(const CarveOpArgs *a)
{
    const uint64_t hash = digest(0, a->dst.data, a->dst.stride * a->dst.height);
    return a->src[1].data ? digest(hash, a->src[1].data, a->src[1].stride * a->src[1].height)
                          : hash;
}

static uint64_t try_ops(const CarveDsp *dsp, int width)
{
    const CarveOp op = test_between(0, CARVE_N_OPS - 1);
    const Random start = test_random;
    CarveOpArgs args = set_up(op, width);

    test_case("%s, op %s, width %d", dsp->name, names[op], width);
    dsp->image.ops[op](&args, (CarveSpan){0, args.dst.height});
    const uint64_t hash = digest_results(&args);

    test_random = start;
    args = set_up(op, width);
    for (int y = 0; y < args.dst.height; y++)
        for (int x = 0; x < args.dst.width; x++)
            functions[op](&args, x, y, true);
    CHECK(digest_results(&args) == hash);
    return hash;
}

KERNEL_TEST(ops)

int main(int argc, char **argv)
{
    static const Test tests[] = {TEST(ops_matches_plain_c)};
    return trial_main(tests, COUNT(tests), argc, argv);
}

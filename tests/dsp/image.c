/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The image and resampling kernels, as checkdsp.h says, and against the definitions that GPUs run.
 */

#include <stdlib.h>
#include <string.h>

#include "carve/cpu/resample.h"
#include "carve/ops/filters.h"
#include "carve/plan/mesh.h"
#include "tests/support/checkdsp.h"
#include "tests/support/picture.h"

static CarvePlane noise_plane(int width, int height, int pixel_size)
{
    const size_t bytes = (size_t)width * height * pixel_size;
    uint8_t *data = must_allocate(bytes, 1);
    const uint32_t extreme = test_between(0, 1);

    for (size_t i = 0; i < bytes; i++)
        data[i] = (uint8_t)(extreme ? -(random_bits(&test_random) & 1) : random_bits(&test_random));
    return (CarvePlane){
        data, (ptrdiff_t)width * pixel_size, width, height, pixel_size, CARVE_MEMORY_HOST};
}

/* Frees it. */
static uint64_t digest_plane(CarvePlane plane)
{
    const uint64_t hash = digest(0, plane.data, plane.stride * plane.height);
    free(plane.data);
    return hash;
}

static void random_mesh(CarveMesh mesh, int length, bool uniform)
{
    static CarveCells compressibility, protection;
    CarvePane pane = {{CARVE_WHOLE, CARVE_WHOLE}};

    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int x = 0; x < CARVE_CELL_COLUMNS; x++)
            compressibility.cells[row][x] =
                benching ? 1 + sinf((float)(x + row) / 30) : (float)test_between(0, 200) / 100;
    carve_fit_pane(&pane, &(CarveMeshInput){&compressibility,
                                            &protection,
                                            length,
                                            {.ratio = 0.5f, .min_share = 0.38f},
                                            .strength = uniform ? 0 : 1});
    carve_pane_mesh(mesh, &pane, (CarveSize){length, 1}, CARVE_AXIS_X);
}

static uint64_t try_resampling(const CarveDsp *dsp, int width, const CarveFormatInfo *format,
                               int plane)
{
    static CarveMesh mesh;
    const int length =
        benching ? width * 3 / 4 : test_between(1, test_between(0, 1) ? 2 * width : 9);
    const int n_lines = benching ? 64 : test_between(1, 40),
              size = format->planes[plane].n_channels * format->depth.bytes;
    CarveResampleArgs args = {.mesh = (int32_t *)mesh,
                              .filters = carve_filters(CARVE_FILTER_LANCZOS),
                              .params = {format->planes[plane].n_channels, format->depth}};
    CarveResampler resampler = {.dsp = dsp};
    CarveArena arena = {0};

    args.params.vertical = !benching && test_between(0, 1);
    args.params.uniform = !benching && test_between(0, 3) == 0;
    args.src = args.params.vertical ? noise_plane(n_lines, width, size)
                                    : noise_plane(width, n_lines, size);
    args.dst = args.params.vertical ? noise_plane(n_lines, length, size)
                                    : noise_plane(length, n_lines, size);
    args.params.along = (CarveSiting){0, 1, ((int64_t)CARVE_KNOTS << 31) / length};
    args.params.across =
        (CarveSiting){0, 1, ((int64_t)(CARVE_MAP_ROWS - 1) << 31) / (benching ? 1080 : n_lines)};
    random_mesh(mesh, width, args.params.uniform);

    carve_resampler_reserve(&resampler, &arena, carve_max(width, length));
    CHECK(carve_arena_allocate(&arena));
    carve_resampler_reserve(&resampler, &arena, carve_max(width, length));
    CALL(carve_resample(&resampler, &args, 0, 1));
    const uint64_t hash = digest(0, args.dst.data, args.dst.stride * args.dst.height);

    for (int i = 0; i < 200; i++) {
        const int x = test_between(0, args.dst.width - 1);
        carve_resample_pixel(&args, x, test_between(0, args.dst.height - 1));
    }
    CHECK(digest_plane(args.dst) == hash);
    carve_arena_free(&arena);
    free(args.src.data);
    return hash;
}

static uint64_t try_lines(const CarveDsp *dsp, int width)
{
    const CarveFormatInfo *format = carve_format_info(
        benching ? CARVE_FORMAT_GRAY8 : test_between(CARVE_FORMAT_GRAY8, CARVE_N_FORMATS - 1));
    return try_resampling(dsp, width, format, test_between(0, format->n_planes - 1));
}

static uint64_t try_pixels(const CarveDsp *dsp, int width)
{
    return try_resampling(
        dsp, width,
        carve_format_info(benching || test_between(0, 1) ? CARVE_FORMAT_RGBA : CARVE_FORMAT_RGB),
        0);
}

static uint64_t try_downscale(const CarveDsp *dsp, int width)
{
    const CarveFormatInfo *format =
        carve_format_info(benching ? CARVE_FORMAT_GRAY8 : test_between(0, CARVE_N_FORMATS - 1));
    const int n = format->planes[test_between(0, format->n_planes - 1)].n_channels;
    const int small = benching ? width / 4
                               : carve_clamp(width / test_between(1, 13) + test_between(0, 1), 1,
                                             CARVE_MAX_THUMBNAIL_SIDE);
    CarveDownscaleArgs args = {.n_channels = n, .depth = format->depth};
    uint16_t *scratch = must_allocate(width + small + 1, 4 * sizeof *scratch);

    args.src = noise_plane(width, test_between(1, 9), n * format->depth.bytes);
    args.dst = noise_plane(small, 1, n == 3 ? 4 : n);
    CALL(dsp->image.downscale(&args, 0, scratch));
    const uint64_t hash = digest(0, args.dst.data, args.dst.stride);
    for (int x = 0; x < small; x++)
        carve_downscale_pixel(&args, x, 0);
    CHECK(digest_plane(args.dst) == hash);
    free(args.src.data);
    free(scratch);
    return hash;
}

static uint64_t try_transpose(const CarveDsp *dsp, int width)
{
    const int size = benching ? 1 : test_between(1, 4),
              height = benching ? 64 : test_between(1, 70);
    const CarvePlane src = noise_plane(width, height, size), dst = noise_plane(height, width, size);

    CALL(dsp->image.transpose(dst, src, (CarveSpan){0, width}));
    CHECK(!memcmp(carve_row(dst, width - 1), src.data + (width - 1) * size, size));
    free(src.data);
    return digest_plane(dst);
}

static uint64_t try_sad(const CarveDsp *dsp, int width)
{
    const CarvePlane plane = noise_plane(width + CARVE_BLOCK, CARVE_BLOCK, 1);
    const uint8_t *others[5];
    int differences[5];

    for (int i = 0; i < COUNT(others); i++)
        others[i] = plane.data + test_between(0, width);
    CALL(dsp->image.sad(differences, plane.data, others, COUNT(others), plane.stride));
    free(plane.data);
    return digest(0, differences, sizeof differences);
}

static uint64_t try_diffuse(const CarveDsp *dsp, int width)
{
    const int step = test_between(0, 1) ? 4 : 1, height = benching ? 1 : test_between(1, 4);
    CarveOpArgs args = {.params.diffuse = {step}};

    args.src[0] = noise_plane(carve_round_up(width, step), height, 1);
    args.dst = noise_plane(args.src[0].width, height, 1);
    CALL(dsp->image.ops[CARVE_OP_diffuse](&args, (CarveSpan){0, height}));
    free(args.src[0].data);
    return digest_plane(args.dst);
}

KERNEL_TEST(diffuse)
KERNEL_TEST(lines)
KERNEL_TEST(pixels)
KERNEL_TEST(downscale)
KERNEL_TEST(transpose)
KERNEL_TEST(sad)

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(diffuse_matches_plain_c),   TEST(lines_matches_plain_c),
        TEST(pixels_matches_plain_c),    TEST(downscale_matches_plain_c),
        TEST(transpose_matches_plain_c), TEST(sad_matches_plain_c),
    };
    return trial_main(tests, COUNT(tests), argc, argv);
}

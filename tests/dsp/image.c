/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The image kernels, as checkdsp.h says, and against the definitions that GPUs run.
 */

#include <stdlib.h>
#include <string.h>

#include "tests/support/checkdsp.h"
#include "tests/support/picture.h"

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
    const int size = benching ? 4 : test_between(3, 4),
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
KERNEL_TEST(downscale)
KERNEL_TEST(transpose)
KERNEL_TEST(sad)

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(diffuse_matches_plain_c),
        TEST(downscale_matches_plain_c),
        TEST(transpose_matches_plain_c),
        TEST(sad_matches_plain_c),
    };
    return trial_main(tests, COUNT(tests), argc, argv);
}

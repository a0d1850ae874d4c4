/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The resampling kernels, as checkdsp.h says, and against the definition that GPUs run. */

#include <stdlib.h>

#include "carve/cpu/resample.h"
#include "tests/support/checkdsp.h"

enum {
    N_SAMPLED = 300, /* pixels that are compared with the definition */
};

typedef struct Layout {
    int n_channels;
    CarveDepth depth;
} Layout;

/* Each row of the mesh differs from the one before by a share `lean` of its cells' widths. Small
 * shares give what real meshes have, and large ones a shear of many samples for each line. */
static void random_mesh(CarveMesh mesh, int length, double lean)
{
    const int run = benching ? 32 : 1 << test_between(0, 8);
    double widths[CARVE_KNOTS];

    for (int row = 0; row < CARVE_MAP_ROWS; row++) {
        double total = 0, before = 0, fresh = 0;

        for (int i = 0; i < CARVE_KNOTS; i++) {
            if (i % run == 0)
                fresh = benching ? test_between(10, 20) : exp2(test_between(0, 30) / 10.0);
            total += widths[i] = row ? widths[i] + lean * (fresh - widths[i]) : fresh;
        }
        for (int i = 0; i < CARVE_KNOTS; before += widths[i++])
            mesh[row][i] = (int32_t)(before / total * length * CARVE_ONE);
        mesh[row][CARVE_KNOTS] = length * CARVE_ONE;
    }
}

static uint64_t try_layout(const CarveDsp *dsp, int width, Layout layout, bool vertical)
{
    static CarveMesh mesh;
    const int length =
        benching ? width * 3 / 4 : test_between(1, test_between(0, 3) ? 2 * width : 9);
    const int n_lines = benching ? 64 : test_between(1, test_between(0, 7) ? 40 : 120),
              size = layout.n_channels * layout.depth.bytes;
    /* The lines may be only some of those that the mesh spans. */
    const int mesh_lines = benching ? 896 : n_lines << test_between(0, 5);
    const int n_parts = benching ? 1 : test_between(1, 3);
    const CarveResampleParams params = {
        .n_channels = layout.n_channels,
        .depth = layout.depth,
        .vertical = vertical,
        .is_uniform = !benching && test_between(0, 3) == 0,
        .along = {0, 1, ((int64_t)CARVE_KNOTS << 31) / length},
        .across = {0, 1, ((int64_t)(CARVE_MAP_ROWS - 1) << 31) / mesh_lines},
        .filter = benching ? CARVE_FILTER_LANCZOS : test_between(0, CARVE_N_FILTER_KINDS - 1),
    };
    CarveResampleArgs args = {
        .mesh = (int32_t *)mesh, .filters = carve_filters(params.filter), .params = params};
    CarveResampler resampler = {.dsp = &dsp->resample};
    CarveArena arena = {0};

    args.src = vertical ? noise_plane(n_lines, width, size) : noise_plane(width, n_lines, size);
    args.dst = vertical ? noise_plane(n_lines, length, size) : noise_plane(length, n_lines, size);
    random_mesh(mesh, width, params.is_uniform ? 0 : exp2(benching ? -7 : -test_between(0, 10)));

    carve_resampler_reserve(&resampler, &arena, carve_max(width, length));
    CHECK(carve_arena_allocate(&arena));
    carve_resampler_reserve(&resampler, &arena, carve_max(width, length));
    for (int part = n_parts - 1; part >= 0; part--)
        CALL(carve_resample(&resampler, &args, carve_part(args.dst.height, part, n_parts)));
    const uint64_t hash = digest(0, args.dst.data, args.dst.stride * args.dst.height);

    for (int i = 0; i < N_SAMPLED; i++) {
        const int x = test_between(0, args.dst.width - 1);
        carve_resample_pixel(&args, x, test_between(0, args.dst.height - 1));
    }
    CHECK(digest_plane(args.dst) == hash);
    carve_arena_free(&arena);
    free(args.src.data);
    return hash;
}

static const Layout layouts[] = {
    {1, {1, 0, 8, 255}},   {4, {1, 0, 8, 255}},   {2, {1, 0, 8, 255}},    {3, {1, 0, 8, 255}},
    {1, {2, 0, 10, 1023}}, {2, {2, 6, 10, 1023}}, {1, {2, 0, 16, 65535}},
};

static Layout any_layout(void)
{
    return layouts[benching ? 0 : test_between(0, COUNT(layouts) - 1)];
}

static uint64_t try_rows(const CarveDsp *dsp, int width)
{
    return try_layout(dsp, width, any_layout(), false);
}

static uint64_t try_columns(const CarveDsp *dsp, int width)
{
    return try_layout(dsp, width, any_layout(), true);
}

KERNEL_TEST(rows)
KERNEL_TEST(columns)

int main(int argc, char **argv)
{
    static const Test tests[] = {TEST(rows_matches_plain_c), TEST(columns_matches_plain_c)};
    return trial_main(tests, COUNT(tests), argc, argv);
}

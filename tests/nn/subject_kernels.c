/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks the transformer's kernels against their definitions, and each SIMD level against plain C.
 * With --bench, times them. */

#include <stdlib.h>
#include <string.h>

#include "carve/nn/transformer_dsp.h"
#include "tests/support/checkdsp.h"

enum {
    MAX_PANELS = 12,
    MAX_DEPTH = 96,
    MAX_WIDTH = 2 * CARVE_PANEL,
    MAX_ROWS = 3 * CARVE_ROW_GROUP,
    MAX_LENGTH = MAX_PANELS * CARVE_PANEL,
};

/* The kernels of the same level as `dsp`. */
static CarveTransformerDsp kernels(const CarveDsp *dsp)
{
    CarveTransformerDsp table;
    CarveDsp other;
    CarveSimd level = CARVE_SIMD_C;

    while (carve_dsp_init(&other, level) == level && strcmp(other.name, dsp->name) != 0)
        level++;
    carve_transformer_dsp_init(&table, level);
    return table;
}

/* Fills an array with values from -8 to 8. */
static void fill(float *values, int n)
{
    for (int i = 0; i < n; i++)
        values[i] = (float)test_between(-8000, 8000) / 1000;
}

static int row_length(int width)
{
    return (width % MAX_PANELS + 1) * CARVE_PANEL;
}

static int weight_at(const CarveMatrix *matrix, int k, int x)
{
    const int8_t *panel = carve_panel(matrix, x - x % CARVE_PANEL);

    return panel[(k / CARVE_QUAD * CARVE_PANEL + x % CARVE_PANEL) * CARVE_QUAD + k % CARVE_QUAD];
}

/* Random values bring a pair or a weight of each column to its limit, and half of the codes are the
 * largest, so this would show a 16-bit sum that saturates. */
static uint64_t try_pack_and_multiply(const CarveDsp *dsp, int width)
{
    const CarveTransformerDsp nn = kernels(dsp);
    const int depth = (width % (MAX_DEPTH / CARVE_QUAD) + 1) * CARVE_QUAD,
              n = test_between(1, MAX_WIDTH / CARVE_PANEL) * CARVE_PANEL,
              n_rows = test_between(1, MAX_ROWS / CARVE_ROW_GROUP) * CARVE_ROW_GROUP;
    float values[MAX_DEPTH * MAX_WIDTH] = {0}, out[MAX_ROWS * MAX_WIDTH] = {0};
    float scale[MAX_WIDTH], total[MAX_WIDTH], bias[MAX_WIDTH];
    CarveLevels levels[MAX_ROWS] = {0};
    const CarveMatrix matrix = {calloc(depth, n), scale, total, bias, depth, n};
    const CarveTokens tokens = {calloc(n_rows, depth), levels};

    CHECK(matrix.weights && tokens.codes);
    fill(values, depth * n);
    fill(bias, n);
    for (int i = 0; i < n_rows * depth; i++)
        tokens.codes[i] = carve_min(test_between(0, 2 * CARVE_MAX_CODE), CARVE_MAX_CODE);
    for (int y = 0; y < n_rows; y++)
        levels[y] = (CarveLevels){(float)test_between(-2, 2), 1 / (float)(100 + y)};
    nn.pack(&matrix, values, n);
    CALL(nn.multiply(out, n, tokens, n_rows, &matrix));
    for (int x = 0; x < n; x++) {
        for (int k = 0; k < depth; k++)
            CHECK_WITHIN(values[k * n + x] / scale[x] - weight_at(&matrix, k, x), -0.501, 0.501);
        for (int y = 0; y < n_rows; y++) {
            double expected = bias[x];
            for (int k = 0; k < depth; k++)
                expected += (levels[y].low + (double)levels[y].step * tokens.codes[y * depth + k]) *
                            weight_at(&matrix, k, x) * scale[x];
            CHECK_WITHIN(out[y * n + x] - expected, -1e-3, 1e-3);
        }
    }

    const uint64_t hash = digest(digest(0, matrix.weights, depth * n), out, sizeof out);
    free(matrix.weights);
    free(tokens.codes);
    return hash;
}

static uint64_t try_quantise(const CarveDsp *dsp, int width)
{
    const CarveTransformerDsp nn = kernels(dsp);
    const int n = row_length(width);
    float values[MAX_LENGTH];
    uint8_t codes[MAX_LENGTH] = {0};
    CarveLevels levels = {0};

    fill(values, MAX_LENGTH);
    CALL(levels = nn.quantise(codes, values, n));
    for (int i = 0; i < n; i++)
        CHECK_WITHIN((values[i] - levels.low) / levels.step - codes[i], -0.501, 0.501);
    return digest(digest(0, &levels, sizeof levels), codes, sizeof codes);
}

static uint64_t try_add_and_normalise(const CarveDsp *dsp, int width)
{
    const CarveTransformerDsp nn = kernels(dsp);
    float out[MAX_LENGTH] = {0}, in[4][MAX_LENGTH];

    for (int i = 0; i < COUNT(in); i++)
        fill(in[i], MAX_LENGTH);
    CALL(nn.add_and_normalise(out, in[0], in[1], in[2], in[3], row_length(width)));
    return digest(digest(0, in, sizeof in), out, sizeof out);
}

static uint64_t try_gelu(const CarveDsp *dsp, int width)
{
    const CarveTransformerDsp nn = kernels(dsp);
    const int n = row_length(width);
    float before[MAX_LENGTH], after[MAX_LENGTH];

    fill(before, MAX_LENGTH);
    CALL(nn.gelu(memcpy(after, before, sizeof after), n));
    for (int i = 0; i < n; i++)
        CHECK_WITHIN(after[i] - before[i] * erfc(-before[i] / M_SQRT2) / 2, -2e-4, 2e-4);
    return digest(0, after, sizeof after);
}

static uint64_t try_softmax(const CarveDsp *dsp, int width)
{
    const CarveTransformerDsp nn = kernels(dsp);
    const int n = row_length(width);
    float scores[MAX_LENGTH], best = -INFINITY;
    uint8_t codes[MAX_LENGTH] = {0};
    CarveLevels levels = {0};

    fill(scores, MAX_LENGTH);
    scores[n - 1] = -INFINITY;
    CALL(levels = nn.softmax(codes, scores, n));
    for (int i = 0; i < n; i++)
        best = carve_maxf(best, scores[i]);
    for (int i = 0; i < n; i++)
        CHECK_WITHIN(codes[i] - CARVE_MAX_CODE * exp2f(scores[i] - best), -0.53, 0.53);
    return digest(digest(0, &levels, sizeof levels), codes, sizeof codes);
}

KERNEL_TEST(pack_and_multiply)
KERNEL_TEST(quantise)
KERNEL_TEST(add_and_normalise)
KERNEL_TEST(gelu)
KERNEL_TEST(softmax)

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(pack_and_multiply_matches_plain_c), TEST(quantise_matches_plain_c),
        TEST(add_and_normalise_matches_plain_c), TEST(gelu_matches_plain_c),
        TEST(softmax_matches_plain_c),
    };

    return trial_main(tests, COUNT(tests), argc, argv);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the subject network, with the model in $SEAMCARVE_MODELS. With --bench, times it. With
 * --run WIDTH HEIGHT, turns RGBx on standard input into floats on standard output. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "carve/nn/dinov2.h"
#include "tests/support/checkdsp.h"

enum {
    BENCH_RUNS = 20,
};

/* In patches. */
static const CarveSize small = {2, 2}, usual = {16, 9}, tallest = {1, CARVE_MAX_PATCHES};

static CarveModelFile *model;
static uint8_t pixels[CARVE_MAX_PATCHES * CARVE_PATCH * CARVE_PATCH * 4];
static float attention[CARVE_MAX_PATCHES];

static bool has_level(CarveSimd level)
{
    CarveDsp dsp;

    return carve_dsp_init(&dsp, level) == level;
}

static bool has_model(void)
{
    if (!model)
        test_skip("there is no subject.model in $SEAMCARVE_MODELS");
    return model;
}

static CarveDinov2 *new_net(const void *weights, CarveSimd limit)
{
    CarveDsp dsp;
    CarveDinov2 *net = carve_dinov2_new(weights, carve_dsp_init(&dsp, limit));

    CHECK(net);
    return net;
}

/* Returns a digest of the attention. */
static uint64_t run(CarveDinov2 *net, CarveSize patches)
{
    const int width = patches.width * CARVE_PATCH, height = patches.height * CARVE_PATCH;

    carve_dinov2_run(net, (CarvePlane){pixels, 4 * width, width, height, 4}, attention);
    for (int i = 0; i < carve_area(patches); i++)
        CHECK_WITHIN(attention[i], 0, 1);
    return digest(0, attention, carve_area(patches) * sizeof *attention);
}

static void every_level_gives_the_stored_bytes(void)
{
    const uint64_t stored = UINT64_C(0xda91241f69e9d6bd);

    if (!has_model())
        return;
    for (CarveSimd level = CARVE_SIMD_C; has_level(level); level++) {
        CarveDinov2 *net = new_net(carve_model_weights(model), level);
        const uint64_t hash = run(net, small);
        test_case("level %d, digest 0x%016llx", level, (unsigned long long)hash);
        CHECK(hash == stored);
        carve_dinov2_free(net);
    }
}

static void large_pictures_match_plain_c_and_leave_no_trace(void)
{
    if (!has_model())
        return;
    if (getenv("TEST_BRIEF")) {
        test_skip("this build is too slow for large pictures");
        return;
    }

    CarveDinov2 *plain = new_net(carve_model_weights(model), CARVE_SIMD_C);
    const uint64_t first = run(plain, small), second = run(plain, usual),
                   third = run(plain, tallest);
    for (CarveSimd level = CARVE_SIMD_C; has_level(level); level++) {
        CarveDinov2 *net = new_net(carve_model_weights(model), level);
        test_case("level %d", level);
        CHECK(run(net, tallest) == third);
        CHECK(run(net, usual) == second);
        CHECK(run(net, small) == first);
        carve_dinov2_free(net);
    }
    carve_dinov2_free(plain);
}

/* Random words include NaNs, and floats so large that their products are infinite. */
static void random_weights_do_no_harm(void)
{
    const size_t n = carve_dinov2_model.bytes() / sizeof(uint32_t);
    uint32_t *weights = calloc(n, sizeof *weights);

    CHECK(weights);
    for (size_t i = 0; i < n; i++)
        weights[i] = random_bits(&test_random);
    for (CarveSimd level = CARVE_SIMD_C; has_level(level); level++) {
        CarveDinov2 *net = new_net(weights, level);
        run(net, level == CARVE_SIMD_AVX512 ? tallest : (CarveSize){1, 1});
        carve_dinov2_free(net);
    }
    free(weights);
}

static void bench(void)
{
    if (!has_model())
        return;
    for (CarveSimd level = CARVE_SIMD_C; has_level(level); level++) {
        CarveDinov2 *net = new_net(carve_model_weights(model), level);
        double best = INFINITY;
        CarveDsp dsp;
        for (int i = 0; i < BENCH_RUNS; i++) {
            const clock_t start = clock();
            run(net, (CarveSize){11, 6});
            best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
        }
        carve_dsp_init(&dsp, level);
        printf("# 154x84 %-6s %6.1f ms of CPU time at best\n", dsp.name, 1000 * best);
        carve_dinov2_free(net);
    }
}

static int filter(const char *width, const char *height)
{
    const CarveSize patches = {(int)strtol(width, NULL, 10) / CARVE_PATCH,
                               (int)strtol(height, NULL, 10) / CARVE_PATCH};
    const size_t n = carve_area(patches);

    CHECK(model && n > 0 && n <= CARVE_MAX_PATCHES);
    CHECK(fread(pixels, sizeof pixels / CARVE_MAX_PATCHES, n, stdin) == n);

    CarveDinov2 *net = new_net(carve_model_weights(model), CARVE_SIMD_AVX512);
    run(net, patches);
    carve_dinov2_free(net);
    return fwrite(attention, sizeof *attention, n, stdout) != n;
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(every_level_gives_the_stored_bytes),
        TEST(large_pictures_match_plain_c_and_leave_no_trace),
        TEST(random_weights_do_no_harm),
    };
    const char *directory = getenv("SEAMCARVE_MODELS");
    CarveLog log = {0};
    int status;

    if (directory)
        CHECK_EQUAL(carve_model_open(&model, &carve_dinov2_model, directory, &log), CARVE_OK);
    for (int i = 0; i < COUNT(pixels); i++)
        pixels[i] = (i / 16 + i % 4 * (i / 700) * 40) % 256;
    if (argc == 4 && !strcmp(argv[1], "--run"))
        status = filter(argv[2], argv[3]);
    else if (argc == 2 && !strcmp(argv[1], "--bench"))
        status = test_main(&(Test)TEST(bench), 1, 1, argv);
    else
        status = test_main(tests, COUNT(tests), argc, argv);
    carve_model_close(model);
    return status;
}

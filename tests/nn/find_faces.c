/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * find-faces WIDTH HEIGHT MIN_SCORE: reads a picture of RGBx pixels from standard input, and prints
 * the fields of each CarveFace on a line.
 *
 * find-faces --bench: prints the time that the network takes at each SIMD level.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "carve/dsp/dsp.h"
#include "carve/nn/yunet.h"
#include "tests/support/picture.h"

enum {
    MAX_FACES = 4096,
    BENCH_RUNS = 100,
};

static const CarveSize bench_size = {512, 288};
static const float bench_score = 0.5f;

static CarveFace faces[MAX_FACES];

static double thread_milliseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void bench(const void *weights)
{
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, bench_size, 0);
    CarveDsp dsp;

    picture_paint(picture, PATTERN_SCENE, &(Random){1});
    for (CarveSimd simd = CARVE_SIMD_C;
         simd <= CARVE_SIMD_AVX512 && carve_dsp_init(&dsp, simd) == simd; simd++) {
        CarveYunet *net = carve_yunet_new(weights, simd, carve_area(bench_size));
        double least = INFINITY, total = 0;

        if (!net)
            abort();
        for (int run = 0; run < BENCH_RUNS; run++) {
            const double start = thread_milliseconds();
            carve_yunet_run(net, picture.plane, bench_score, faces, MAX_FACES);
            const double time = thread_milliseconds() - start;
            least = fmin(least, time);
            total += time;
        }
        printf("faces %dx%d %-6s  least %.2f ms  mean %.2f ms\n", bench_size.width,
               bench_size.height, dsp.name, least, total / BENCH_RUNS);
        carve_yunet_free(net);
    }
    picture_free(picture);
}

static bool print_faces(const void *weights, CarveSize size, float min_score)
{
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, size, 0);
    const CarveSimd simd = carve_dsp_init(&(CarveDsp){0}, CARVE_SIMD_AVX512);
    CarveYunet *net = carve_yunet_new(weights, simd, carve_area(size));
    const bool ready =
        net && fread(picture.plane.data, picture.plane.stride * size.height, 1, stdin);
    const int n = ready ? carve_yunet_run(net, picture.plane, min_score, faces, MAX_FACES) : 0;

    for (const CarveFace *face = faces; face < faces + n; face++) {
        printf("%.9g %.9g %.9g %.9g %.9g", face->x, face->y, face->width, face->height,
               face->score);
        for (size_t i = 0; i < sizeof face->landmarks / sizeof *face->landmarks; i++)
            printf(" %.9g %.9g", face->landmarks[i][0], face->landmarks[i][1]);
        putchar('\n');
    }
    carve_yunet_free(net);
    picture_free(picture);
    return ready;
}

int main(int argc, char **argv)
{
    const bool timing = argc == 2 && !strcmp(argv[1], "--bench");
    CarveLog log = {.error = "There is no faces.model. Run scripts/install-models."};
    CarveModelFile *file;

    if (!timing && argc != 4) {
        fputs("usage: find-faces --bench | WIDTH HEIGHT MIN_SCORE <PIXELS\n", stderr);
        return EXIT_FAILURE;
    }
    if (carve_model_open(&file, &carve_yunet_model, NULL, &log) != CARVE_OK || !file) {
        fprintf(stderr, "%s\n", log.error);
        return EXIT_FAILURE;
    }

    const void *weights = carve_model_weights(file);
    bool done = true;
    if (timing)
        bench(weights);
    else
        done =
            print_faces(weights, (CarveSize){atoi(argv[1]), atoi(argv[2])}, strtof(argv[3], NULL));
    carve_model_close(file);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-peer CLIP.ppm WIDTH [CLIP.ppm WIDTH ...]
 *
 * Times exact mode on one thread against liblqr, which it calls directly and through ImageMagick.
 * The three take turns on each frame.
 */

#include <lqr.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/bench.h"

enum {
    ROUNDS = 2, /* each contender gets its best time for each frame */
};

typedef enum Contender {
    OURS,
    LIBLQR,
    MAGICK,
    N_CONTENDERS
} Contender;

static guchar *packed_rgb(Picture picture)
{
    guchar *rgb = g_malloc_n(picture.plane.height, (gsize)3 * picture.plane.width), *to = rgb;
    for (int y = 0; y < picture.plane.height; y++)
        for (int x = 0; x < picture.plane.width; x++, to += 3)
            memcpy(to, picture_colour(picture, x, y), 3);
    return rgb;
}

static double time_liblqr(Picture picture, Picture result)
{
    guchar *rgb = packed_rgb(picture), *line;
    const double start = bench_ms();
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the carver frees it */
    LqrCarver *carver = lqr_carver_new(rgb, picture.plane.width, picture.plane.height, 3);
    int y;

    if (!carver || lqr_carver_init(carver, 1, 0) != LQR_OK ||
        lqr_carver_resize(carver, result.plane.width, result.plane.height) != LQR_OK)
        bench_fail("liblqr", "could not resize");
    while (lqr_carver_scan_line(carver, &y, &line))
        memcpy(carve_row(result.plane, y), line, (size_t)3 * result.plane.width);
    const double ms = bench_ms() - start;
    lqr_carver_destroy(carver);
    return ms;
}

static double time_command(char *const *arguments)
{
    const double start = bench_ms();
    pid_t child;
    int status;

    if (posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ) ||
        waitpid(child, &status, 0) < 0 || status)
        bench_fail(arguments[0], "ImageMagick failed, or is not installed");
    return bench_ms() - start;
}

/* Less the time that it takes to start and to read the picture. */
static double time_magick(Picture picture, Picture result)
{
    guchar *rgb = packed_rgb(picture);
    g_autofree char *path = NULL;
    const int file = g_file_open_tmp("bench-XXXXXX.rgb", &path, NULL);
    const ssize_t bytes = (ssize_t)3 * picture.plane.width * picture.plane.height;
    char in[32], out[32];

    if (file < 0 || write(file, rgb, bytes) != bytes || close(file))
        bench_fail("ImageMagick", "could not write its input");
    g_free(rgb);
    snprintf(in, sizeof in, "%dx%d", picture.plane.width, picture.plane.height);
    snprintf(out, sizeof out, "%dx%d!", result.plane.width, result.plane.height);
    const double ms =
        time_command((char *[]){"convert", "-size", in, "-depth", "8", path, "-liquid-rescale", out,
                                "null:", NULL}) -
        time_command((char *[]){"convert", "-size", in, "-depth", "8", path, "null:", NULL});
    unlink(path);
    return ms;
}

/* Prints a row, and returns how many times faster we are than the faster peer. */
static double compare(const char *path, int width)
{
    const Clip clip = clip_read(path);
    const CarveSize in = picture_size(clip.frames[0]), out = {width, in.height};
    CarveEngine *engine =
        bench_engine((CarveParams){.n_threads = 1}, (CarveConfig){.in = in, .out = out});
    const Picture result = picture_new(CARVE_FORMAT_RGBA, out, 0);
    double mean[N_CONTENDERS] = {0};

    for (int i = 0; i < clip.n_frames; i++) {
        double best[N_CONTENDERS] = {INFINITY, INFINITY, INFINITY};
        for (int round = 0; round < ROUNDS; round++) {
            best[OURS] =
                fmin(best[OURS], bench_stream(engine, (Clip){&clip.frames[i], 1}, 1, result));
            best[LIBLQR] = fmin(best[LIBLQR], time_liblqr(clip.frames[i], result));
            best[MAGICK] = fmin(best[MAGICK], time_magick(clip.frames[i], result));
        }
        for (Contender c = 0; c < N_CONTENDERS; c++)
            mean[c] += best[c] / clip.n_frames;
    }

    const double ratio = fmin(mean[LIBLQR], mean[MAGICK]) / mean[OURS];
    printf("| %dx%d -> %d | %.1f | %.0f | %.0f | %.1fx | %s |\n", in.width, in.height, width,
           mean[OURS], mean[LIBLQR], mean[MAGICK], ratio, carve_describe(engine));
    carve_close(engine);
    picture_free(result);
    clip_free(clip);
    return ratio;
}

int main(int argc, char **argv)
{
    const int n_cases = argc / 2;
    double log_sum = 0;

    if (argc < 3 || argc % 2 == 0)
        bench_fail("usage", "bench-peer CLIP.ppm WIDTH [CLIP.ppm WIDTH ...]");
    puts("| ms a frame | seamcarve | liblqr | ImageMagick | faster by | on "
         "|\n|---|---|---|---|---|---|");
    for (int i = 1; i < argc; i += 2)
        log_sum += log(compare(argv[i], (int)strtol(argv[i + 1], NULL, 10)));
    printf("\nGeometric mean: %.1fx\n", exp(log_sum / n_cases));
    return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/bench/bench.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "carve/base/clock.h"

enum {
    MAX_FRAMES = 256,
};

void bench_fail(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

static int read_side(FILE *file, const char *path)
{
    char word[16], *end;
    const long side = fscanf(file, "%15s", word) == 1 ? strtol(word, &end, 10) : 0;
    if (side < 1 || side > CARVE_MAX_SIDE || *end)
        bench_fail(path, "bad PPM header");
    return (int)side;
}

Clip clip_read(const char *path)
{
    Clip clip = {must_allocate(MAX_FRAMES, sizeof(Picture)), 0};
    FILE *file = fopen(path, "rb");
    if (!file)
        bench_fail(path, strerror(errno));

    while (clip.n_frames < MAX_FRAMES && getc(file) == 'P' && getc(file) == '6') {
        CarveSize size;
        size.width = read_side(file, path);
        size.height = read_side(file, path);
        if (read_side(file, path) != 255 || getc(file) == EOF)
            bench_fail(path, "not 8 bits a colour");
        if (clip.n_frames &&
            (size.width != clip.frames->plane.width || size.height != clip.frames->plane.height))
            bench_fail(path, "the size changes");

        const Picture picture = clip.frames[clip.n_frames++] =
            picture_new(CARVE_FORMAT_RGBA, size, 0);
        for (int y = 0; y < size.height; y++) {
            uint8_t row[3 * CARVE_MAX_SIDE];
            if (fread(row, 3, size.width, file) != (size_t)size.width)
                bench_fail(path, "truncated");
            for (int x = 0; x < size.width; x++)
                memcpy(picture_pixel(picture, x, y), row + 3 * x, 3);
        }
    }
    fclose(file);
    if (!clip.n_frames)
        bench_fail(path, "not a binary PPM");
    return clip;
}

void clip_free(Clip clip)
{
    for (int i = 0; i < clip.n_frames; i++)
        picture_free(clip.frames[i]);
    free(clip.frames);
}

double bench_ms(void)
{
    return (double)carve_now() / 1e6;
}

CarveEngine *bench_engine(CarveParams params, CarveConfig config)
{
    CarveEngine *engine;
    params.mode = CARVE_MODE_EXACT;
    if (params.backend == CARVE_BACKEND_AUTO)
        params.backend = CARVE_BACKEND_CPU;
    config.format = CARVE_FORMAT_RGBA;
    if (carve_open(&engine, &params) != CARVE_OK || carve_configure(engine, &config) != CARVE_OK)
        bench_fail("libcarve", carve_error(engine));
    return engine;
}

double bench_stream_frames(CarveEngine *engine, const CarveFrame *inputs, int n_inputs,
                           int n_frames, CarveFrame *output)
{
    const double start = bench_ms();

    for (int i = 0; i <= n_frames; i++) {
        CarveStatus status = carve_send(engine, i < n_frames ? &inputs[i % n_inputs] : NULL);
        while (status == CARVE_OK)
            status = carve_receive(engine, output);
        if (status < 0)
            bench_fail("libcarve", carve_error(engine));
    }
    return (bench_ms() - start) / n_frames;
}

double bench_stream(CarveEngine *engine, Clip clip, int n_frames, Picture result)
{
    CarveFrame inputs[MAX_FRAMES], output = picture_frame(result);

    for (int i = 0; i < clip.n_frames; i++)
        inputs[i] = picture_frame(clip.frames[i]);
    return bench_stream_frames(engine, inputs, clip.n_frames, n_frames, &output);
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double bench_median(double *values, int n)
{
    qsort(values, n, sizeof *values, compare_doubles);
    return (values[(n - 1) / 2] + values[n / 2]) / 2;
}

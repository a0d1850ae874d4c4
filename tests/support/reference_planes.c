/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/reference_planes.h"

#include <stdlib.h>

#include "tests/support/reference.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

/* The samples of one channel. Each stands for step_x by step_y pixels. */
typedef struct Grid {
    int width, height, step_x, step_y;
    double *values;
} Grid;

/* The three colours of the working image, and the column that each of its pixels comes from. */
enum {
    SOURCE = 3,
    N_WORKING,
};

static Grid grid_new(int width, int height, int step_x, int step_y)
{
    return (Grid){width, height, step_x, step_y,
                  must_allocate((size_t)width * height, sizeof(double))};
}

static double *at(Grid grid, int x, int y)
{
    return &grid.values[y * grid.width + carve_min(x, grid.width - 1)];
}

static void replace(Grid *old, Grid grid)
{
    free(old->values);
    *old = grid;
}

static void transpose(Grid *grid)
{
    const Grid result = grid_new(grid->height, grid->width, grid->step_y, grid->step_x);

    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++)
            *at(result, y, x) = *at(*grid, x, y);
    replace(grid, result);
}

static bool *find_seams(const Grid *working, int n_seams)
{
    const Picture picture =
        picture_new(CARVE_FORMAT_RGB, (CarveSize){working->width, working->height}, 0);

    for (int y = 0; y < working->height; y++)
        for (int x = 0; x < working->width; x++)
            for (int c = 0; c < 3; c++)
                picture_pixel(picture, x, y)[c] = (uint8_t)*at(working[c], x, y);

    bool *taken = reference_seams(picture, n_seams);
    picture_free(picture);
    return taken;
}

static void run_pass(Grid *working, int width)
{
    const int before = working->width;
    bool *taken = find_seams(working, abs(width - before));

    for (int i = 0; i < N_WORKING; i++) {
        const Grid result = grid_new(width, working[i].height, 1, 1);
        double *to = result.values;

        for (int y = 0; y < result.height; y++)
            for (int x = 0; x < before; x++) {
                const double mean = (*at(working[i], x, y) + *at(working[i], x + 1, y)) / 2;

                if (width > before || !taken[y * before + x])
                    *to++ = *at(working[i], x, y);
                if (width > before && taken[y * before + x])
                    *to++ = i == SOURCE ? mean : ceil(mean);
            }
        replace(&working[i], result);
    }
    free(taken);
}

static void remap(Grid *grid, Grid sources)
{
    const Grid result = grid_new((sources.width + grid->step_x - 1) / grid->step_x, grid->height,
                                 grid->step_x, grid->step_y);

    for (int y = 0; y < result.height; y++)
        for (int x = 0; x < result.width; x++) {
            const double place =
                floor(256 * *at(sources, x * grid->step_x, y * grid->step_y) / grid->step_x) / 256;
            const double left = *at(*grid, (int)place, y), right = *at(*grid, (int)place + 1, y);

            *at(result, x, y) = floor(left + (right - left) * (place - floor(place)) + 0.5);
        }
    replace(grid, result);
}

static void resize_and_transpose(Grid *working, Grid *channels, int n_channels, int width)
{
    replace(&working[SOURCE], grid_new(working->width, working->height, 1, 1));
    for (int y = 0; y < working->height; y++)
        for (int x = 0; x < working->width; x++)
            *at(working[SOURCE], x, y) = x;
    while (working->width != width)
        run_pass(working, carve_min(width, working->width + carve_max(working->width / 2, 1)));
    for (int i = 0; i < n_channels; i++) {
        remap(&channels[i], working[SOURCE]);
        transpose(&channels[i]);
    }
    for (int i = 0; i < SOURCE; i++)
        transpose(&working[i]);
}

static Grid read_channel(const CarveImage *image, const CarveFormatInfo *format, int plane,
                         int channel)
{
    const CarvePlane samples = image->planes[plane];
    const Grid grid = grid_new(samples.width, samples.height, 1 << format->planes[plane].log_x,
                               1 << format->planes[plane].log_y);

    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++)
            *at(grid, x, y) = carve_load_sample(video_pixel(samples, x, y), channel, format->depth);
    return grid;
}

static int read_channels(Grid *channels, const CarveImage *image, const CarveFormatInfo *format)
{
    int n = 0;

    for (int plane = 0; plane < format->n_planes; plane++)
        for (int channel = 0; channel < format->planes[plane].n_channels; channel++)
            channels[n++] = read_channel(image, format, plane, channel);
    return n;
}

static Grid working_colour(const CarveImage *image, const CarveFormatInfo *format, int colour)
{
    const int c = format->model == CARVE_MODEL_GREY ? 0 : colour;
    const Grid samples =
        read_channel(image, format, format->colours[c].plane, format->colours[c].channel);
    const Grid grid = grid_new(image->planes[0].width, image->planes[0].height, 1, 1);

    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++)
            *at(grid, x, y) = floor(ldexp(*at(samples, x / samples.step_x, y / samples.step_y),
                                          8 - format->depth.bits));
    free(samples.values);
    return grid;
}

void check_reference_planes(const CarveConfig *config, const CarveFrame *input,
                            const CarveFrame *result)
{
    const CarveFormatInfo *format = carve_format_info(config->format);
    const CarveImage in = video_image(input, config->format, config->in),
                     out = video_image(result, config->format, config->out);
    Grid working[N_WORKING] = {{0}}, expected[4], got[4];
    const int n_channels = read_channels(expected, &in, format);

    for (int c = 0; c < SOURCE; c++)
        working[c] = working_colour(&in, format, c);
    resize_and_transpose(working, expected, n_channels, config->out.width);
    resize_and_transpose(working, expected, n_channels, config->out.height);

    CHECK_EQUAL(read_channels(got, &out, format), n_channels);
    for (int i = 0; i < n_channels; i++) {
        CHECK(got[i].width == expected[i].width && got[i].height == expected[i].height);
        for (int j = 0; j < got[i].width * got[i].height; j++)
            CHECK_EQUAL(lrint(got[i].values[j]), lrint(expected[i].values[j]));
        free(got[i].values);
        free(expected[i].values);
    }
    for (int i = 0; i < N_WORKING; i++)
        free(working[i].values);
}

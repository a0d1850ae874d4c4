/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-layouts CLIP.ppm [OUT_WIDTH OUT_HEIGHT]
 *
 * Times the whole engine with each layout against a plain window of the same output size, without
 * detectors and with them. The engines have one thread each, and take turns on the same I420
 * frames, which are played forwards and backwards at 30 a second. The output is by default the
 * clip's size turned upright or on its side, and for a wide clip also 9:16 at the clip's height.
 */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "carve/ops/colour.h"
#include "tests/bench/bench.h"

enum {
    FRAME_DURATION = 33333333, /* nanoseconds */
    ROUND_FRAMES = 30,
    ROUNDS = 15, /* after WARM_ROUNDS, which fill the look-ahead */
    WARM_ROUNDS = 2,
};

/* Panes that stand still. Their areas are given as for a wide clip and a tall output. */
typedef struct Panes {
    int count;
    CarveArea from[2], to[2];
} Panes;

/* `crop` is the share of the input's width that a plain window shows. */
typedef Panes Arrangement(double crop);

static Panes window(double crop)
{
    return (Panes){1, {{(1 - crop) / 2, 0, crop, 1}}, {{0, 0, 1, 1}}};
}

static Panes stack(double crop)
{
    const double width = fmin(1.2 * crop, 1), height = width / crop / 2;
    return (Panes){2,
                   {{0, 0.1, width, height}, {1 - width, 0.1, width, height}},
                   {{0, 0, 1, 0.5}, {0, 0.5, 1, 0.5}}};
}

/* The caption is 70 % of the input's width and 15 % of its height. */
static Panes captioned(double crop)
{
    const double band = 0.15 * crop / 0.7, width = fmin(crop * 0.85 / (1 - band), 1);
    return (Panes){2,
                   {{(1 - width) / 2, 0, width, 0.85}, {0.15, 0.85, 0.7, 0.15}},
                   {{0, 0, 1, 1 - band}, {0, 1 - band, 1, band}}};
}

static Panes fit(double crop)
{
    return (Panes){1, {{0, 0, 1, 1}}, {{0, (1 - crop) / 2, 1, crop}}};
}

/* A case without an arrangement is left to the planner. Each is compared with the nearest plain
 * window above it. */
static const struct {
    const char *name;
    bool is_plain;
    Arrangement *arrange;
    CarveLayout layout;
    CarveFill fill;
} cases[] = {
    {"fixed: plain window", true, window},
    {"fixed: two stacked panes", false, stack},
    {"fixed: window and caption", false, captioned},
    {"fixed: fitted over the blur", false, fit},
    {"fixed: fitted over a colour", false, fit, .fill = CARVE_FILL_COLOR},
    {"planned: plain window", true, .layout = CARVE_LAYOUT_SINGLE},
    {"planned: window", .layout = CARVE_LAYOUT_WINDOW},
    {"planned: stack", .layout = CARVE_LAYOUT_STACK},
    {"planned: fit", .layout = CARVE_LAYOUT_FIT},
    {"planned: auto", .layout = CARVE_LAYOUT_AUTO},
};

enum {
    N_CASES = sizeof cases / sizeof *cases,
};

typedef struct Video {
    CarveSize size;
    CarveFrame *frames;
    int n_frames;
} Video;

static void check(const CarveEngine *engine, CarveStatus status)
{
    if (status < 0)
        bench_fail("libcarve", carve_error(engine));
}

/* All three planes lie in the block at data[0]. */
static CarveFrame new_frame(CarveSize size)
{
    const CarveSize half = {(size.width + 1) / 2, (size.height + 1) / 2};
    uint8_t *luma = must_allocate(carve_area(size) + 2 * carve_area(half), 1),
            *chroma = luma + carve_area(size);

    return (CarveFrame){.data = {luma, chroma, chroma + carve_area(half)},
                        .stride = {size.width, half.width, half.width}};
}

static CarveFrame convert(Picture picture)
{
    const CarveFrame frame = new_frame(picture_size(picture));

    for (int y = 0; y < picture.plane.height; y++)
        for (int x = 0; x < picture.plane.width; x++) {
            const uint8_t *rgb = picture_pixel(picture, x, y);
            const uint32_t colour = carve_to_ycbcr(rgb[0], rgb[1], rgb[2]);

            for (int i = 0; i < 3; i++)
                ((uint8_t *)frame.data[i])[(y >> !!i) * frame.stride[i] + (x >> !!i)] =
                    (uint8_t)carve_channel(colour, i);
        }
    return frame;
}

static CarveArea oriented(CarveArea area, bool is_transposed)
{
    return is_transposed ? (CarveArea){area.y, area.x, area.height, area.width} : area;
}

static void fix_panes(CarveEngine *engine, Arrangement *arrange, CarveSize in, CarveSize out)
{
    const double widening = (double)out.width * in.height / out.height / in.width;
    const Panes panes = arrange(fmin(widening, 1 / widening));
    CarveKey keys[2];
    CarveShotPane shown[2];

    for (int i = 0; i < panes.count; i++) {
        keys[i] = (CarveKey){0, oriented(panes.from[i], widening > 1)};
        shown[i] = (CarveShotPane){oriented(panes.to[i], widening > 1), &keys[i], 1};
    }
    check(engine, carve_add_shot(engine, &(CarveShot){sizeof(CarveShot), 0,
                                                      (int64_t)(WARM_ROUNDS + ROUNDS) *
                                                          ROUND_FRAMES * FRAME_DURATION,
                                                      .panes = shown, .n_panes = panes.count}));
}

static CarveEngine *start(int index, unsigned detectors, CarveSize in, CarveSize out)
{
    CarveEngine *engine;
    const CarveStatus status = carve_open(
        &engine,
        &(CarveParams){.mode = CARVE_MODE_REFRAME, .backend = CARVE_BACKEND_CPU, .n_threads = 1});

    check(engine, status);
    check(engine, carve_set_detectors(engine, detectors, NULL));
    if (carve_missing_detectors(engine))
        bench_fail("libcarve", "the models are not installed");
    check(engine, carve_set_option(engine, CARVE_OPTION_LAYOUT, cases[index].layout));
    check(engine, carve_set_option(engine, CARVE_OPTION_FILL, cases[index].fill));
    if (cases[index].arrange)
        fix_panes(engine, cases[index].arrange, in, out);
    else if (cases[index].is_plain)
        check(engine, carve_set_option(engine, CARVE_OPTION_STRENGTH, 0));
    check(engine, carve_configure(engine, &(CarveConfig){CARVE_FORMAT_I420, in, out,
                                                         .frame_duration = FRAME_DURATION,
                                                         .lookahead = -1}));
    return engine;
}

/* Returns milliseconds of CPU time a frame. */
static double play(CarveEngine *engine, Video video, int round, CarveFrame *output)
{
    const clock_t begin = clock();

    for (int i = round * ROUND_FRAMES; i < (round + 1) * ROUND_FRAMES; i++) {
        const int at = i % (2 * video.n_frames);
        CarveFrame input = video.frames[carve_min(at, 2 * video.n_frames - 1 - at)];

        input.time = (int64_t)i * FRAME_DURATION;
        CarveStatus status = carve_send(engine, &input);
        while (status == CARVE_OK)
            status = carve_receive(engine, output);
        check(engine, status);
    }
    return 1000.0 * (double)(clock() - begin) / CLOCKS_PER_SEC / ROUND_FRAMES;
}

typedef struct Timing {
    double ms, ratio;
} Timing;

/* A ratio is the median of those within each round, so that a drift in speed cancels. */
static void time_cases(Timing timings[N_CASES], Video video, CarveSize out, unsigned detectors)
{
    CarveEngine *engines[N_CASES];
    CarveFrame output = new_frame(out);
    double times[N_CASES][ROUNDS], ratios[N_CASES][ROUNDS], plain = 0;

    for (int i = 0; i < N_CASES; i++) {
        engines[i] = start(i, detectors, video.size, out);
        for (int round = 0; round < WARM_ROUNDS; round++)
            play(engines[i], video, round, &output);
    }
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < N_CASES; i++) {
            times[i][round] = play(engines[i], video, WARM_ROUNDS + round, &output);
            if (cases[i].is_plain)
                plain = times[i][round];
            ratios[i][round] = times[i][round] / plain;
        }
    for (int i = 0; i < N_CASES; i++) {
        timings[i] = (Timing){bench_median(times[i], ROUNDS), bench_median(ratios[i], ROUNDS)};
        carve_close(engines[i]);
    }
    free(output.data[0]);
}

static void compare(Video video, CarveSize out)
{
    Timing without[N_CASES], with[N_CASES];

    time_cases(without, video, out, CARVE_DETECT_NONE);
    time_cases(with, video, out, CARVE_DETECT_AUTO);
    printf("\n| %dx%d -> %dx%d, ms a frame | no detectors | ratio | detectors | ratio "
           "|\n|---|---|---|---|---|\n",
           video.size.width, video.size.height, out.width, out.height);
    for (int i = 0; i < N_CASES; i++)
        printf("| %s | %.2f | %.2fx | %.2f | %.2fx |\n", cases[i].name, without[i].ms,
               without[i].ratio, with[i].ms, with[i].ratio);
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 4)
        bench_fail("usage", "bench-layouts CLIP.ppm [OUT_WIDTH OUT_HEIGHT]");

    const Clip clip = clip_read(argv[1]);
    const CarveSize in = picture_size(*clip.frames);
    const Video video = {in, must_allocate(clip.n_frames, sizeof(CarveFrame)), clip.n_frames};

    for (int i = 0; i < video.n_frames; i++)
        video.frames[i] = convert(clip.frames[i]);
    clip_free(clip);

    if (argc == 4) {
        const long width = strtol(argv[2], NULL, 10), height = strtol(argv[3], NULL, 10);
        if (width < 1 || width > CARVE_MAX_SIDE || height < 1 || height > CARVE_MAX_SIDE)
            bench_fail("usage", "the output's size is out of range");
        compare(video, (CarveSize){(int)width, (int)height});
    } else {
        if (in.width > in.height)
            compare(video,
                    (CarveSize){carve_round_up(carve_div_up(in.height * 9, 16), 2), in.height});
        compare(video, carve_transposed(in));
    }
    for (int i = 0; i < video.n_frames; i++)
        free(video.frames[i].data[0]);
    free(video.frames);
    return 0;
}

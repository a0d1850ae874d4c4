/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-energies CLIP.ppm WIDTH
 *
 * Times exact mode on one thread with each energy and each kind of mask, against the default
 * energy alone. They take turns on each frame.
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bench.h"

enum {
    ROUNDS = 3, /* each case gets its best time for each frame */
};

typedef struct Case {
    const char *name;
    CarveEnergy energy;
    CarveMaskKind mask_kind;
    float mask_width; /* as a share of the frame's, or 0 for no mask */
} Case;

static const Case cases[] = {
    {"dual-gradient", CARVE_ENERGY_DUAL_GRADIENT},
    {"simple", CARVE_ENERGY_SIMPLE},
    {"sobel", CARVE_ENERGY_SOBEL},
    {"forward", CARVE_ENERGY_FORWARD},
    {"protect mask", CARVE_ENERGY_DUAL_GRADIENT, CARVE_MASK_PROTECT, 0.25f},
    {"remove mask", CARVE_ENERGY_DUAL_GRADIENT, CARVE_MASK_REMOVE, 0.1f},
    {"forward, protect mask", CARVE_ENERGY_FORWARD, CARVE_MASK_PROTECT, 0.25f},
};

enum {
    N_CASES = sizeof cases / sizeof *cases
};

/* Marks an ellipse in the middle of the frame, of two thirds its height, as a person might be. */
static void set_mask(CarveEngine *engine, const Case *c, CarveSize size)
{
    uint8_t *levels = must_allocate(carve_area(size), 1);

    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            if (hypotf(carve_centred(x, size.width) / c->mask_width,
                       carve_centred(y, size.height) * 1.5f) < 1)
                levels[y * size.width + x] = UINT8_MAX;
    if (carve_set_mask(engine, c->mask_kind,
                       &(CarveMask){.data = levels, .stride = size.width, .size = size}) !=
        CARVE_OK)
        bench_fail("libcarve", carve_error(engine));
    free(levels);
}

static CarveEngine *open_case(const Case *c, CarveSize in, CarveSize out)
{
    CarveEngine *engine =
        bench_engine((CarveParams){.n_threads = 1}, (CarveConfig){.in = in, .out = out});

    if (carve_set_option(engine, CARVE_OPTION_ENERGY, c->energy) != CARVE_OK)
        bench_fail("libcarve", carve_error(engine));
    if (c->mask_width > 0)
        set_mask(engine, c, in);
    return engine;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        bench_fail("usage", "bench-energies CLIP.ppm WIDTH");

    const Clip clip = clip_read(argv[1]);
    const CarveSize in = picture_size(clip.frames[0]),
                    out = {(int)strtol(argv[2], NULL, 10), in.height};
    CarveEngine *engines[N_CASES];
    double mean[N_CASES] = {0};

    for (int c = 0; c < N_CASES; c++)
        engines[c] = open_case(&cases[c], in, out);

    const Picture result = picture_new(CARVE_FORMAT_RGBA, out, 0);
    for (int i = 0; i < clip.n_frames; i++) {
        double best[N_CASES];
        for (int round = 0; round < ROUNDS; round++)
            for (int c = 0; c < N_CASES; c++) {
                const double ms = bench_stream(engines[c], (Clip){&clip.frames[i], 1}, 1, result);
                best[c] = round ? fmin(best[c], ms) : ms;
            }
        for (int c = 0; c < N_CASES; c++)
            mean[c] += best[c] / clip.n_frames;
    }

    printf("| %dx%d -> %d | ms a frame | ratio |\n|---|---|---|\n", in.width, in.height, out.width);
    for (int c = 0; c < N_CASES; c++) {
        printf("| %s | %.1f | %.2fx |\n", cases[c].name, mean[c], mean[c] / mean[0]);
        carve_close(engines[c]);
    }
    picture_free(result);
    clip_free(clip);
    return 0;
}

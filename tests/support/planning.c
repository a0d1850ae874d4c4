/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/planning.h"

#include <stdlib.h>

#include "tests/support/picture.h"
#include "tests/support/test.h"

Stream *stream_new(CarveMode mode, int out_width, int64_t lookahead)
{
    Stream *s = must_allocate(1, sizeof *s);

    carve_dsp_init(&s->dsp, CARVE_SIMD_AVX512);
    s->planner = carve_planner_new(mode, &s->dsp, NULL);
    CHECK(s->planner);
    s->out = (CarveSize){out_width, HEIGHT};
    s->options = carve_default_options();
    s->frames = must_allocate(N_FRAMES, sizeof *s->frames);
    carve_planner_configure(s->planner, &(CarveConfig){.in = {WIDTH, HEIGHT}, .out = s->out},
                            lookahead);
    return s;
}

void stream_free(Stream *s)
{
    carve_planner_free(s->planner);
    free(s->frames);
    free(s);
}

void put_subject(Stream *s, int first, int x)
{
    for (int i = first; i < N_FRAMES; i++) {
        CarveFeatures *frame = &s->frames[i];

        frame->time = (CarveFrameTime){(int64_t)i * STEP, STEP};
        frame->is_sampled = true;
        frame->grid.size = (CarveSize){WIDTH / GRID_STEP, HEIGHT / GRID_STEP};
        for (int at = 0; at < carve_area(frame->grid.size); at++) {
            const int left = at % frame->grid.size.width * GRID_STEP;
            frame->grid.layers[CARVE_LAYER_IMPORTANCE][at] =
                left >= x && left < x + SUBJECT_WIDTH ? 5 : 0.15f;
        }
    }
}

const CarvePane *plan_frame(Stream *s, int index)
{
    const CarveFeatures *features[N_FRAMES];

    for (int i = index; i < N_FRAMES; i++)
        features[i - index] = &s->frames[i];
    carve_plan(s->planner, features, N_FRAMES - index, &s->options, &s->plan);
    CHECK_EQUAL(s->plan.n_panes, 1);
    return s->plan.panes;
}

double shown_width(const Stream *s, int x, int y, int width)
{
    const int row = (y * (CARVE_MAP_ROWS - 1) + HEIGHT / 2) / HEIGHT;
    CarveMesh mesh;
    double knots = 0;

    carve_pane_mesh(mesh, s->plan.panes, (CarveSize){WIDTH, HEIGHT}, CARVE_AXIS_X);
    for (const int32_t *k = mesh[row]; k < mesh[row] + CARVE_KNOTS; k++)
        knots += fmax(fmin(k[1], (x + width) * CARVE_ONE) - fmax(k[0], x * CARVE_ONE), 0) /
                 (k[1] - k[0]);
    return knots * s->out.width / CARVE_KNOTS;
}

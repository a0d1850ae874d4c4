/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the planner on its own, with features that the tests make up, and no pixels. */

#include <stdlib.h>
#include <string.h>

#include "carve/plan/planner.h"
#include "tests/support/picture.h"
#include "tests/support/test.h"

enum {
    WIDTH = 640,
    HEIGHT = 360,
    GRID_STEP = 8,   /* pixels between the grid's points */
    STEP = 40000000, /* nanoseconds between frames */
    N_FRAMES = 100,
    SUBJECT_WIDTH = 96,
};

typedef struct Stream {
    CarveDsp dsp;
    CarvePlanner *planner;
    CarveSize out;
    CarveOptions options;
    CarveFeatures *frames;
    CarvePlan plan;
} Stream;

static Stream *stream_new(CarveMode mode, int out_width, int64_t lookahead)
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

static void stream_free(Stream *s)
{
    carve_planner_free(s->planner);
    free(s->frames);
    free(s);
}

/* From `first` on, the frames show a subject whose left edge is at `x`. */
static void put_subject(Stream *s, int first, int x)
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

static const CarvePane *plan_frame(Stream *s, int index)
{
    const CarveFeatures *features[N_FRAMES];

    for (int i = index; i < N_FRAMES; i++)
        features[i - index] = &s->frames[i];
    carve_plan(s->planner, features, N_FRAMES - index, &s->options, &s->plan);
    CHECK_EQUAL(s->plan.n_panes, 1);
    return s->plan.panes;
}

/* The output's pixels that show the source from `x` on for `width`, over that width. */
static double scale_of(const Stream *s, int x, int width)
{
    CarveMesh mesh;
    double knots = 0;

    carve_pane_mesh(mesh, s->plan.panes, (CarveSize){WIDTH, HEIGHT}, CARVE_AXIS_X);
    for (const int32_t *k = mesh[CARVE_MAP_ROWS / 2]; k < mesh[CARVE_MAP_ROWS / 2] + CARVE_KNOTS;
         k++)
        knots += fmax(fmin(k[1], (x + width) * CARVE_ONE) - fmax(k[0], x * CARVE_ONE), 0) /
                 (k[1] - k[0]);
    return knots * s->out.width / CARVE_KNOTS / width;
}

static void a_steady_plan_is_one_pane_that_keeps_the_subject_and_holds_still(void)
{
    for (int round = 0; round < test_amount(6, 100); round++) {
        const int x = GRID_STEP * test_between(4, 64), width = test_between(WIDTH / 2, WIDTH - 20);
        Stream *s = stream_new(CARVE_MODE_STEADY, width, CARVE_LOOKAHEAD);

        test_case("subject at %d, to %d", x, width);
        put_subject(s, 0, x);
        const CarvePane first = *plan_frame(s, 0);
        CHECK(first.has_mesh && carve_is_whole(first.from[0]) && carve_is_whole(first.from[1]));
        CHECK(first.to.x == 0 && first.to.width == width && first.to.height == HEIGHT);
        CHECK_WITHIN(scale_of(s, x, SUBJECT_WIDTH), 0.95, 1.01);
        for (int i = 1; i < 30; i++)
            CHECK(!memcmp(plan_frame(s, i)->mesh, first.mesh, sizeof first.mesh));
        stream_free(s);
    }
}

static void a_plan_anticipates_a_change_but_not_a_cut(void)
{
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        Stream *s = stream_new(CARVE_MODE_STEADY, WIDTH / 2, CARVE_LOOKAHEAD);

        put_subject(s, 0, 80);
        put_subject(s, 50, 440);
        s->frames[50].starts_shot = is_cut;
        for (int i = 0; i < 50; i++)
            plan_frame(s, i);
        CHECK_EQUAL(scale_of(s, 440, SUBJECT_WIDTH) > 0.5, !is_cut);
        plan_frame(s, 50);
        CHECK_EQUAL(scale_of(s, 440, SUBJECT_WIDTH) > 0.95, is_cut);
        stream_free(s);
    }
}

static void a_track_outranks_importance(void)
{
    const CarveTrack track = {
        {400, 100, 200, 100}, {400, 100, 600, 200}, 1, .trust = 1, .is_confirmed = true};

    for (int width = 180; width <= 240; width += 60) {
        Stream *s = stream_new(CARVE_MODE_STEADY, width, 0);

        put_subject(s, 0, 80);
        s->frames[0].tracks = (CarveTracks){1, {track}};
        plan_frame(s, 0);
        CHECK_EQUAL(s->plan.scales_protected, width < track.box.width);
        if (width > track.box.width)
            CHECK_WITHIN(scale_of(s, 400, 200), 0.99, 1.01);
        stream_free(s);
    }
}

static void a_reframed_pane_is_a_plain_crop_that_follows_the_subject(void)
{
    Stream *s = stream_new(CARVE_MODE_REFRAME, 200, 0);
    double last = 0;

    s->options.values[CARVE_OPTION_STRENGTH] = 0;
    /* It walks from 80 to 320. */
    for (int i = 0; i <= 30; i++)
        put_subject(s, i ? 10 + i : 0, 80 + GRID_STEP * i);
    for (int i = 0; i < N_FRAMES; i++) {
        const CarvePane *pane = plan_frame(s, i);
        const CarveWindow window = pane->from[CARVE_AXIS_X];

        test_case("frame %d", i);
        CHECK(!pane->has_mesh && carve_is_whole(pane->from[CARVE_AXIS_Y]));
        CHECK_WITHIN((window.end - window.begin) * WIDTH, 199.99, 200.01);
        if (i < 10 || i == N_FRAMES - 1)
            CHECK_WITHIN(scale_of(s, i < 10 ? 80 : 320, SUBJECT_WIDTH), 0.999, 1.001);
        if (i)
            CHECK_WITHIN((window.begin - last) * WIDTH, 0, 16);
        last = window.begin;
    }
    stream_free(s);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_steady_plan_is_one_pane_that_keeps_the_subject_and_holds_still),
        TEST(a_plan_anticipates_a_change_but_not_a_cut),
        TEST(a_track_outranks_importance),
        TEST(a_reframed_pane_is_a_plain_crop_that_follows_the_subject),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

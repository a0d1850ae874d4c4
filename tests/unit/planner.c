/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the planner on its own, with features that the tests make up, and no pixels. */

#include <string.h>

#include "tests/support/planning.h"
#include "tests/support/test.h"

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

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the composer on its own: live, with look-ahead, and over whole shots. */

#include <stdlib.h>

#include "tests/support/composing.h"
#include "tests/support/test.h"

#define X CARVE_AXIS_X
#define Y CARVE_AXIS_Y
#define FORESIGHT ((Foresight)test_variant.value)

static const CarveSize landscape = {1280, 720}, portrait = {404, 720};
static const CarveBounds subtitle = {{{0.2, 0.8}, {0.84, 0.92}}};

static Take *new_take(int seconds)
{
    return take_new(seconds, landscape, portrait);
}

static double middle_at(const Take *t, int index)
{
    return carve_middle(t->shown[index].from[0].on[X]);
}

static int pane_of_head(const Take *t, int index, int head)
{
    return pane_showing(t, index, t->glimpses[index].heads[head].bounds);
}

/* A pane's width over its true one. */
static double stretch_of(const Take *t, int index, int pane)
{
    const CarveComposition *c = &t->shown[index];
    const CarveBounds from = carve_upright_bounds(c->from[pane], t->brief.orientation),
                      to = carve_upright_bounds(c->to[pane], t->brief.orientation);

    return carve_true_extent(&t->brief, to, X, carve_extent(from.on[Y])) / carve_extent(from.on[X]);
}

static double area_shown(const Take *t, int index)
{
    const CarveComposition *c = &t->shown[index];
    double area = 0;

    for (int i = 0; i < c->n_panes; i++)
        area += carve_extent(c->to[i].on[X]) * carve_extent(c->to[i].on[Y]);
    return area;
}

static void somebody_who_only_talks_gets_a_window_that_is_locked_off(void)
{
    for (int round = 0; round < test_amount(6, 100); round++) {
        const double x = test_between(10, 90) / 100.0;
        Take *t = new_take(10);

        test_case("a head at %g", x);
        for (int i = 0; i < t->count; i++)
            put_head(t, i, 1, x + test_between(-15, 15) / 1000.0, 0.3);
        take_compose(t, FORESIGHT);
        CHECK_EQUAL(count_moves(t) + count_jumps(t), 0);
        for (int i = 0; i < t->count; i++)
            CHECK(t->shown[i].layout == CARVE_LAYOUT_WINDOW && pane_of_head(t, i, 0) == 0);
        CHECK_WITHIN(area_shown(t, 0), 1, 1);
        free(t);
    }
}

static void a_head_has_room_before_its_eyes(void)
{
    for (int gaze = -1; gaze <= 1; gaze += 2) {
        Take *t = new_take(1);

        for (int i = 0; i < t->count; i++)
            put_head(t, i, 1, 0.5, 0.3)->gaze = (float)gaze;
        take_compose(t, FORESIGHT);
        CHECK_WITHIN(gaze * (middle_at(t, 0) - 0.5), 0.025, 0.05);
        free(t);
    }
}

static void a_walker_stays_in_view_and_the_window_then_rests(void)
{
    Take *t = new_take(10);

    for (int i = 0; i < t->count; i++)
        put_head(t, i, 1, 0.2 + 0.012 * carve_clamp(i - 20, 0, 50), 0.3);
    take_compose(t, FORESIGHT);
    CHECK_EQUAL(count_jumps(t), 0);
    for (int i = 1; i < t->count; i++) {
        test_case("glimpse %d", i);
        CHECK_WITHIN(carve_bounds_excess(t->glimpses[i].heads->bounds, t->shown[i].from[0]), 0,
                     FORESIGHT == LIVE ? 0.01 : 0);
        CHECK_WITHIN(middle_at(t, i) - middle_at(t, i - 1), 0, i < 15 || i > 85 ? 0 : 0.03);
    }
    free(t);
}

static void a_lost_subject_is_back_within_a_second(void)
{
    for (int has_face = 0; has_face < 2; has_face++) {
        Take *t = new_take(6);

        for (int i = 0; i < t->count; i++) {
            put_interest(t, i, i < 30 ? 0.15 : 0.85, 0.12);
            if (has_face)
                put_head(t, i, i < 30 ? 1 : 2, i < 30 ? 0.15 : 0.85, 0.3);
        }
        take_compose(t, FORESIGHT);
        for (int i = 30 + GLIMPSE_RATE; i < t->count; i++)
            CHECK_EQUAL(pane_showing(t, i, (CarveBounds){{carve_around(0.85, 0.12), CARVE_WHOLE}}),
                        0);
        free(t);
    }
}

/* They take turns of `turn` glimpses. */
static Take *new_dialogue(int turn)
{
    Take *t = new_take(20);

    for (int i = 0; i < t->count; i++)
        for (int k = 0; k < 2; k++)
            put_head(t, i, k, 0.25 + 0.5 * k, 0.35)->speech = i / turn % 2 == k ? 0.8f : 0.1f;
    return t;
}

static void a_window_cuts_to_whoever_speaks(void)
{
    Take *t = new_dialogue(5 * GLIMPSE_RATE);

    t->brief.layout = CARVE_LAYOUT_WINDOW;
    take_compose(t, FORESIGHT);
    CHECK_EQUAL(count_jumps(t), 3);
    CHECK_EQUAL(count_moves(t), 0);
    for (int i = 0; i < t->count; i++)
        if (i % 50 >= 10 && i % 50 < 45)
            CHECK_EQUAL(pane_of_head(t, i, i / 50 % 2), 0);
    free(t);
}

static void a_window_cuts_at_most_every_two_seconds(void)
{
    for (int turn = 3; turn < 25; turn += 3) {
        Take *t = new_dialogue(turn);

        test_case("turns of %d glimpses", turn);
        t->brief.layout = CARVE_LAYOUT_WINDOW;
        take_compose(t, FORESIGHT);
        for (int i = 1, last = -MAX_GLIMPSES; i < t->count; last = t->jumps[i] ? i : last, i++)
            CHECK(!t->jumps[i] || i - last >= 2 * GLIMPSE_RATE);
        CHECK_EQUAL(count_moves(t), 0);
        free(t);
    }
}

static void two_people_apart_get_a_pane_each_and_no_more(void)
{
    Take *t = new_dialogue(30);

    take_compose(t, FORESIGHT);
    CHECK_EQUAL(count_jumps(t) + count_moves(t), 0);

    const CarveComposition *c = t->shown;
    CHECK(c->layout == CARVE_LAYOUT_STACK && c->n_panes == 2);
    CHECK(c->to[0].on[Y].end == 0.5 && c->to[1].on[Y].begin == 0.5 && area_shown(t, 0) == 1);
    for (int k = 0; k < 2; k++) {
        CHECK_EQUAL(pane_of_head(t, 0, k), k);
        CHECK(carve_overlap(c->from[k].on[X], t->glimpses->heads[!k].bounds.on[X]) == 0);
    }
    free(t);
}

static void two_people_who_fit_share_a_window_and_a_group_is_fitted(void)
{
    for (int n = 2; n <= 4; n++) {
        Take *t = take_new(3, landscape, (CarveSize){576, 720});

        for (int i = 0; i < t->count; i++)
            for (int k = 0; k < n; k++)
                put_head(t, i, k, 0.2 + 0.2 * k, 0.3)->speech = k == 0;
        take_compose(t, FORESIGHT);
        CHECK_EQUAL(t->shown[29].layout, n == 2 ? CARVE_LAYOUT_WINDOW : CARVE_LAYOUT_FIT);
        for (int k = 0; k < n; k++)
            CHECK_EQUAL(pane_of_head(t, 29, k), 0);
        free(t);
    }
}

static void portrait_is_fitted_into_landscape_or_split_side_by_side(void)
{
    for (int n = 1; n <= 2; n++) {
        Take *t = take_new(1, portrait, landscape);

        for (int i = 0; i < t->count; i++)
            for (int k = 0; k < n; k++)
                put_head(t, i, k, 0.5, 0)->bounds =
                    (CarveBounds){{carve_around(0.5, 0.3), carve_around(0.25 + 0.5 * k, 0.2)}};
        take_compose(t, FORESIGHT);
        CHECK_EQUAL(t->shown->layout, n == 1 ? CARVE_LAYOUT_FIT : CARVE_LAYOUT_STACK);
        for (int k = 0; k < n; k++) {
            CHECK_EQUAL(pane_of_head(t, 0, k), k);
            CHECK(carve_is_whole(t->shown->to[k].on[Y]));
        }
        free(t);
    }
}

static void a_layout_changes_only_after_a_lasting_change(void)
{
    for (int lasts = 0; lasts < 2; lasts++) {
        Take *t = new_take(20);

        for (int i = 0; i < t->count; i++) {
            put_head(t, i, 0, 0.25, 0.35);
            if (lasts ? i >= 100 : i % 40 >= 32)
                put_head(t, i, 1, 0.75, 0.35);
        }
        take_compose(t, FORESIGHT);
        CHECK_EQUAL(count_jumps(t), lasts);
        CHECK_EQUAL(t->shown[99].layout, CARVE_LAYOUT_WINDOW);
        CHECK_EQUAL(t->shown[FORESIGHT == WHOLE_SHOT ? 100 : 120].layout,
                    lasts ? CARVE_LAYOUT_STACK : CARVE_LAYOUT_WINDOW);
        free(t);
    }
}

static void a_slide_loses_its_margins_and_keeps_what_is_added(void)
{
    const CarveBounds first = {{{0.05, 0.5}, {0.1, 0.3}}}, later = {{{0.05, 0.8}, {0.1, 0.6}}};
    Take *t = new_take(8);

    for (int i = 0; i < t->count; i++)
        put_slide(t, i, i < 40 ? first : later);
    take_compose(t, FORESIGHT);
    CHECK_EQUAL(count_jumps(t), 0);
    for (int i = 0; i < t->count; i++) {
        CHECK_EQUAL(t->shown[i].layout, CARVE_LAYOUT_FIT);
        CHECK_EQUAL(pane_showing(t, i, i < 47 ? first : later), 0);
        CHECK_WITHIN(carve_extent(t->shown[i].from[0].on[X]), 0,
                     i < 35 && FORESIGHT != WHOLE_SHOT ? 0.55 : 0.85);
    }
    free(t);
}

static void a_face_camera_and_a_screen_get_a_pane_each(void)
{
    const CarveBounds text = {{{0.35, 0.9}, {0.1, 0.7}}};
    Take *t = new_take(2);

    for (int i = 0; i < t->count; i++) {
        put_head(t, i, 1, 0, 0)->bounds = (CarveBounds){{{0.1, 0.17}, {0.2, 0.36}}};
        put_slide(t, i, text);
    }
    take_compose(t, FORESIGHT);
    CHECK(t->shown->layout == CARVE_LAYOUT_STACK && area_shown(t, 0) > 0.95);
    CHECK(pane_of_head(t, 0, 0) == 0 && pane_showing(t, 0, text) == 1);
    CHECK(t->shown->from[1].on[X].begin >= 0.17);
    free(t);
}

static void captions_stay_whole_and_bars_go_in_every_layout(void)
{
    const CarveBounds picture = {{CARVE_WHOLE, {0.06, 0.94}}};

    for (CarveLayout layout = CARVE_LAYOUT_AUTO; layout < CARVE_N_LAYOUTS; layout++)
        for (int n = 1; n <= 2; n++) {
            Take *t = new_take(12);

            test_case("layout %d, %d people", layout, n);
            t->brief.layout = layout;
            for (int i = 0; i < t->count; i++) {
                t->glimpses[i].picture = t->glimpses[i].detail = picture;
                for (int k = 0; k < n; k++)
                    put_head(t, i, k, 0.2 + 0.6 * k, 0.35);
                if (i % 40 < 20)
                    put_caption(t, i, subtitle);
            }
            take_compose(t, FORESIGHT);
            CHECK_EQUAL(count_jumps(t), 0);
            CHECK(pane_showing(t, 0, subtitle) >= 0 && pane_of_head(t, 0, 0) == 0);
            for (int k = 0; k < t->shown->n_panes; k++) {
                const double shown = carve_overlap(t->shown->from[k].on[Y], subtitle.on[Y]);

                CHECK_WITHIN(carve_bounds_excess(t->shown->from[k], picture), 0, 1e-9);
                CHECK(k == pane_showing(t, 0, subtitle) || shown == 0);
            }
            free(t);
        }
}

static void a_caption_that_appears_leaves_the_picture_as_it_was(void)
{
    Take *t = new_take(30);

    for (int i = 0; i < t->count; i++) {
        put_head(t, i, 1, 0.4, 0.3);
        if (i >= 100 && i < 150)
            put_caption(t, i, subtitle);
    }
    take_compose(t, FORESIGHT);
    for (int i = 0; i < t->count; i++) {
        const CarveComposition *c = &t->shown[i];

        test_case("glimpse %d", i);
        CHECK_WITHIN(
            carve_bounds_distance((CarveBounds){{c->from[0].on[X], c->from[0].on[Y]}},
                                  (CarveBounds){{t->shown->from[0].on[X], c->to[0].on[Y]}}),
            0, 1e-9);
        if (i >= (FORESIGHT == LIVE ? 108 : 100) && i < 150)
            CHECK_EQUAL(pane_showing(t, i, subtitle), 1);
        if (i < 90 || i > 220)
            CHECK_EQUAL(c->n_panes, 1);
    }
    free(t);
}

static void a_close_up_is_not_enlarged_or_cut_for_its_caption(void)
{
    for (int covers_chin = 0; covers_chin < 2; covers_chin++) {
        const CarveBounds caption = {{{0.25, 0.75}, {0.7, 0.8}}};
        Take *t = new_take(2);

        for (int i = 0; i < t->count; i++) {
            put_head(t, i, 1, 0, 0)->bounds =
                (CarveBounds){{{0.37, 0.63}, {0.05, covers_chin ? 0.85 : 0.66}}};
            put_caption(t, i, caption);
        }
        take_compose(t, FORESIGHT);
        CHECK(pane_of_head(t, 0, 0) == 0 && pane_showing(t, 0, caption) == !covers_chin);
        free(t);
    }
}

static void a_window_widens_only_where_no_face_or_text_is_warped(void)
{
    for (int obstacle = 0; obstacle < 4; obstacle++) {
        Take *t = new_take(2);

        test_case("obstacle %d", obstacle);
        t->brief.strength = obstacle == 3 ? 0 : 1;
        for (int i = 0; i < t->count; i++) {
            put_interest(t, i, 0.15, 0.1);
            put_interest(t, i, 0.85, 0.1);
            if (obstacle == 1)
                put_head(t, i, 1, 0.15, 0.3);
            if (obstacle == 2)
                put_caption(t, i, subtitle);
        }
        take_compose(t, FORESIGHT);
        CHECK_WITHIN(stretch_of(t, 19, 0), obstacle ? 1 - 1e-9 : 0.3, obstacle ? 1 + 1e-9 : 0.4);
        free(t);
    }
}

static void a_widened_window_is_a_plain_crop_again_when_a_face_comes(void)
{
    Take *t = new_take(6);

    for (int i = 0; i < t->count; i++) {
        put_interest(t, i, 0.15, 0.1);
        put_interest(t, i, 0.85, 0.1);
        if (i >= 40)
            put_head(t, i, 1, 0.5, 0.3);
    }
    take_compose(t, FORESIGHT);
    CHECK_WITHIN(stretch_of(t, 20, 0), 0.3, 0.4);
    for (int i = 40; i < t->count; i++)
        CHECK_WITHIN(stretch_of(t, i, 0), 1 - 1e-9, 1 + 1e-9);
    free(t);
}

/* Each has one glimpse, as the photos of a slide show do. */
static void a_shot_is_composed_unless_it_is_fleeting(void)
{
    for (int64_t step = 40000000; step <= 1000000000; step *= 25) {
        Take *t = new_take(1);

        for (int i = 0; i < t->count; i++) {
            put_head(t, i, i, i % 2 ? 0.8 : 0.2, 0.3);
            t->glimpses[i].clock = i * step;
            t->starts_shot[i] = true;
        }
        take_compose(t, FORESIGHT);
        CHECK_EQUAL(pane_of_head(t, 5, 0), step < 100000000 && FORESIGHT != LIVE ? -1 : 0);
        free(t);
    }
}

static void subtitles_of_any_length_move_the_picture_only_once(void)
{
    static const CarveBounds lines[] = {
        {{{0.4, 0.6}, {0.86, 0.92}}}, {{{0.1, 0.9}, {0.86, 0.92}}}, {{{0.2, 0.8}, {0.79, 0.92}}}};
    Take *t = new_take(9);

    for (int i = 0; i < t->count; i++) {
        put_head(t, i, 1, 0.5, 0.3);
        put_caption(t, i, lines[i / 30]);
    }
    take_compose(t, FORESIGHT);
    for (int i = 0; i < t->count; i++) {
        CHECK_EQUAL(pane_showing(t, i, lines[i / 30]), 1);
        CHECK_WITHIN(carve_bounds_distance(t->shown[i].from[0], t->shown->from[0]), 0, 1e-9);
        CHECK_WITHIN(carve_overlap(t->shown[i].from[0].on[Y], lines[i / 30].on[Y]), 0, 0);
    }
    free(t);
}

static void faces_from_upstream_get_layouts_but_a_region_overrules_them(void)
{
    for (CarveGuard guard = CARVE_GUARD_HEADS; guard <= CARVE_GUARD_FIXED; guard++)
        for (int is_forced = 0; is_forced < 2; is_forced++) {
            Take *t = new_dialogue(30);

            t->brief.layout = is_forced ? CARVE_LAYOUT_STACK : CARVE_LAYOUT_AUTO;
            for (int i = 0; i < t->count; i++) {
                t->glimpses[i].guard = guard;
                t->glimpses[i].guarded = (CarveWindow){0.19, 0.81};
                t->glimpses[i].guarded_length = 0.24f;
            }
            take_compose(t, FORESIGHT);
            CHECK_EQUAL(t->shown->n_panes, (int)guard <= CARVE_GUARD_HEADS + is_forced ? 2 : 1);
            CHECK(pane_of_head(t, 0, 0) >= 0 && pane_of_head(t, 0, 1) >= 0);
            free(t);
        }
}

static void a_small_fit_is_not_made_anew_for_its_rounding(void)
{
    for (int width = 50; width < 300; width += 6) {
        Take *t = take_new(3, landscape, (CarveSize){width, width * 16 / 9});

        t->brief.layout = CARVE_LAYOUT_FIT;
        take_compose(t, FORESIGHT);
        CHECK_EQUAL(count_jumps(t) + count_moves(t), 0);
        free(t);
    }
}

/* All of these were released as one window. */
static void protection_no_strength_and_the_library_default_give_one_pane(void)
{
    for (int reason = 0; reason < 3; reason++) {
        Take *t = new_dialogue(1000);

        test_case("reason %d", reason);
        t->brief.strength = reason == 1 ? 0 : 1;
        t->brief.layout = reason == 2 ? CARVE_LAYOUT_SINGLE : CARVE_LAYOUT_AUTO;
        for (int i = 0; i < t->count; i++) {
            put_caption(t, i, subtitle);
            t->glimpses[i].guarded =
                reason || i >= 100 ? (CarveWindow){0} : (CarveWindow){0.88, 0.98};
            t->glimpses[i].guard = reason || i >= 100 ? CARVE_GUARD_NONE : CARVE_GUARD_FIXED;
            t->glimpses[i].guarded_length = (float)carve_extent(t->glimpses[i].guarded);
        }
        take_compose(t, FORESIGHT);
        for (int i = 0; i < 90; i++) {
            CHECK(t->shown[i].n_panes == 1 && area_shown(t, i) == 1);
            CHECK_WITHIN(carve_excess(t->glimpses[i].guarded, t->shown[i].from[0].on[X]), 0, 1e-9);
        }
        CHECK_EQUAL(t->shown[t->count - 1].n_panes, reason ? 1 : 3);
        free(t);
    }
}

static void a_position_places_the_window(void)
{
    for (int percent = 0; percent <= 100; percent += 25) {
        Take *t = new_dialogue(30);
        const double half = t->brief.widening / 2,
                     wanted = fmin(fmax(percent / 100.0, half), 1 - half);

        t->brief.position = percent / 100.0;
        take_compose(t, FORESIGHT);
        for (int i = 0; i < t->count; i++)
            CHECK_WITHIN(middle_at(t, i), wanted - 1e-9, wanted + 1e-9);
        free(t);
    }
}

static CarveWindow any_window(int least, int most)
{
    const int length = test_between(least, most), begin = test_between(0, 100 - length);
    return (CarveWindow){begin / 100.0, (begin + length) / 100.0};
}

static CarveBounds any_bounds(int least, int most)
{
    const CarveWindow x = any_window(least, most);
    return (CarveBounds){{x, any_window(least, most)}};
}

static void put_anything(Take *t, int index)
{
    CarveGlimpse *g = &t->glimpses[index];

    g->picture = g->detail = test_between(0, 2) ? CARVE_ALL : any_bounds(30, 100);
    for (int k = test_between(-1, 4); k > 0; k--)
        put_head(t, index, k, 0, 0)->bounds = any_bounds(3, 80);
    if (test_between(0, 1))
        put_caption(
            t, index,
            (CarveBounds){{any_window(13, 100), carve_around(test_between(70, 92) / 100.0, 0.15)}});
    if (!test_between(0, 3))
        put_caption(t, index, (CarveBounds){{any_window(33, 100), carve_around(0.1, 0.08)}});
    if (!test_between(0, 4))
        put_slide(t, index, any_bounds(10, 100));
}

/* take_compose() checks that they lie inside the frames, and do not overlap. */
static void any_shot_gives_panes_of_their_true_shape(void)
{
    for (int round = 0; round < test_amount(60, 3000); round++) {
        const CarveSize in = {test_between(200, 2000), test_between(200, 2000)},
                        out = {test_between(20, 1200), test_between(20, 1200)};
        Take *t = take_new(8, in, out);

        test_case("round %d, %dx%d to %dx%d", round, in.width, in.height, out.width, out.height);
        t->brief.layout = test_between(0, CARVE_N_LAYOUTS - 1);
        t->brief.orientation = carve_orientation(test_between(1, 8));
        t->brief.out = carve_upright_size(out, t->brief.orientation);
        for (int i = 0; i < t->count; i++) {
            const int64_t clock = t->glimpses[i].clock;

            if (i && test_between(0, 11))
                t->glimpses[i] = t->glimpses[i - 1];
            else
                put_anything(t, i);
            t->glimpses[i].clock = clock;
            t->starts_shot[i] |= !test_between(0, 39);
        }
        take_compose(t, FORESIGHT);
        for (int i = 0; i < t->count; i++)
            for (int k = 0; k < t->shown[i].n_panes; k++)
                CHECK_WITHIN(stretch_of(t, i, k), 1 - 1e-5, 1 + 1e-5);
        free(t);
    }
}

int main(int argc, char **argv)
{
    static const TestVariant foresights[] = {
        {"live", LIVE}, {"one pass", ONE_PASS}, {"whole shot", WHOLE_SHOT}, {0}};
    static const Test tests[] = {
        TEST(somebody_who_only_talks_gets_a_window_that_is_locked_off),
        TEST(a_head_has_room_before_its_eyes),
        TEST(a_walker_stays_in_view_and_the_window_then_rests),
        TEST(a_lost_subject_is_back_within_a_second),
        TEST(a_window_cuts_to_whoever_speaks),
        TEST(a_window_cuts_at_most_every_two_seconds),
        TEST(two_people_apart_get_a_pane_each_and_no_more),
        TEST(two_people_who_fit_share_a_window_and_a_group_is_fitted),
        TEST(portrait_is_fitted_into_landscape_or_split_side_by_side),
        TEST(a_layout_changes_only_after_a_lasting_change),
        TEST(a_slide_loses_its_margins_and_keeps_what_is_added),
        TEST(a_face_camera_and_a_screen_get_a_pane_each),
        TEST(captions_stay_whole_and_bars_go_in_every_layout),
        TEST(a_caption_that_appears_leaves_the_picture_as_it_was),
        TEST(a_close_up_is_not_enlarged_or_cut_for_its_caption),
        TEST(a_window_widens_only_where_no_face_or_text_is_warped),
        TEST(a_widened_window_is_a_plain_crop_again_when_a_face_comes),
        TEST(a_shot_is_composed_unless_it_is_fleeting),
        TEST(subtitles_of_any_length_move_the_picture_only_once),
        TEST(faces_from_upstream_get_layouts_but_a_region_overrules_them),
        TEST(a_small_fit_is_not_made_anew_for_its_rounding),
        TEST(protection_no_strength_and_the_library_default_give_one_pane),
        TEST(a_position_places_the_window),
        TEST(any_shot_gives_panes_of_their_true_shape),
    };
    const TestGroup groups[] = {{tests, COUNT(tests), foresights}};

    return test_main_groups(groups, COUNT(groups), argc, argv);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the plans that a recorder gets, by following them with a second engine. */

#include "carve/shots/recording.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

#define STEP INT64_C(40000000)

enum {
    WIDTH = 160,
    HEIGHT = 90,
    MAX_FRAMES = 128,
    BLANK = 0, /* the scene of a black frame */
};

static const CarveSize portrait = {54, 96};

typedef struct Studio {
    CarveEngine *engine;
    CarveShotList plan; /* what has been recorded */
    CarveSize out;
    bool is_untimed;
    CarveComposition shown[MAX_FRAMES];
} Studio;

/* The list checks a shot just as carve_add_shot() does. */
static void keep_shot(void *opaque, const CarveShot *shot)
{
    CarveShotList *plan = opaque;
    CarveLog log = {0};

    CHECK(!plan->count || shot->start >= plan->shots[plan->count - 1]->end);
    if (carve_shot_list_add(plan, shot, &log) != CARVE_OK)
        test_fail(__FILE__, __LINE__, log.error);
}

static void configure(Studio *s, CarveSize out)
{
    s->out = out;
    CHECK_EQUAL(carve_configure(
                    s->engine,
                    &(CarveConfig){CARVE_FORMAT_RGB, {WIDTH, HEIGHT}, out, .frame_duration = STEP}),
                CARVE_OK);
}

static void set(const Studio *s, CarveOption option, double value)
{
    CHECK_EQUAL(carve_set_option(s->engine, option, value), CARVE_OK);
}

static void studio_open(Studio *s, CarveMode mode, CarveLayout layout)
{
    *s = (Studio){video_engine((CarveParams){mode, 1, .backend = CARVE_BACKEND_CPU})};
    set(s, CARVE_OPTION_LAYOUT, layout);
    CHECK_EQUAL(
        carve_set_recorder(s->engine, &(CarveRecorder){sizeof(CarveRecorder), keep_shot, &s->plan}),
        CARVE_OK);
    configure(s, portrait);
}

static void studio_close(Studio *s)
{
    carve_close(s->engine);
    carve_shot_list_clear(&s->plan);
}

static CarveComposition last_panes(const Studio *s)
{
    CarveComposition shown = {.n_panes = carve_last_pane_count(s->engine)};

    for (int i = 0; i < shown.n_panes; i++) {
        CarvePaneInfo pane = {sizeof pane};

        CHECK_EQUAL(carve_last_pane(s->engine, i, &pane), CARVE_OK);
        shown.layout = pane.layout;
        shown.from[i] = carve_area_bounds(pane.from);
        shown.to[i] = carve_box_bounds(pane.to, s->out);
    }
    return shown;
}

/* Each scene is still, and has its subject in another place. */
static Picture paint(int scene)
{
    const Picture picture = picture_new(CARVE_FORMAT_RGB, (CarveSize){WIDTH, HEIGHT}, 0);

    if (scene != BLANK)
        scene_paint(picture, 0,
                    &(Scene){.seed = 4 * scene - 3, .discs = {{50 * scene - 20, 45, 14}}});
    return picture;
}

static void film(Studio *s, int scene, int begin, int end)
{
    const Picture in = paint(scene), out = picture_new(CARVE_FORMAT_RGB, s->out, 0);
    CarveFrame input = picture_frame(in), output = picture_frame(out);

    for (int i = begin; i < end; i++) {
        input.time = s->is_untimed ? CARVE_NO_TIME : i * STEP;
        CHECK_EQUAL(carve_send(s->engine, &input), CARVE_OK);
        CHECK_EQUAL(carve_receive(s->engine, &output), CARVE_OK);
        s->shown[i % MAX_FRAMES] = last_panes(s);
    }
    picture_free(in);
    picture_free(out);
}

/* Ends the recording. Its shots must start and end at these frames, in pairs. */
static void check_spans(Studio *s, const int *frames, int n)
{
    carve_finish_recording(s->engine);
    for (int i = 0; i < carve_min(s->plan.count, n / 2); i++) {
        CHECK_EQUAL(s->plan.shots[i]->start, frames[2 * i] * STEP);
        CHECK_EQUAL(s->plan.shots[i]->end, frames[2 * i + 1] * STEP);
    }
    CHECK_EQUAL(s->plan.count, n / 2);
}

#define CHECK_SPANS(s, ...) check_spans(s, (int[]){__VA_ARGS__}, COUNT(((int[]){__VA_ARGS__})))

static void check_alike(const CarveComposition *a, const CarveComposition *b, double tolerance)
{
    CHECK_EQUAL(a->n_panes, b->n_panes);
    for (int i = 0; i < a->n_panes; i++) {
        CHECK_WITHIN(carve_bounds_distance(a->to[i], b->to[i]), 0, 1e-9);
        CHECK_WITHIN(carve_bounds_distance(a->from[i], b->from[i]), 0, tolerance);
    }
}

/* In a still scene, a view of the whole shot gives what a live one does. */
static void check_plan_is_as_shown(const Studio *s, int begin, int end)
{
    for (int i = begin; i < end; i++) {
        const CarveShot *shot = carve_shot_at(&s->plan, i * STEP);

        test_case("frame %d", i);
        CHECK(shot);

        const CarveComposition planned = carve_shot_show(shot, i * STEP);
        check_alike(&planned, &s->shown[i], 0.01);
    }
}

static void film_three_scenes(Studio *s)
{
    film(s, 1, 0, 21);
    film(s, 3, 21, 44);
    film(s, 2, 44, 60);
}

static void a_plan_cuts_with_the_film_and_replays_in_every_layout(void)
{
    for (CarveLayout layout = 0; layout < CARVE_N_LAYOUTS; layout++) {
        Studio s, replay;

        test_case("layout %d", layout);
        studio_open(&s, CARVE_MODE_REFRAME, layout);
        film_three_scenes(&s);
        CHECK_SPANS(&s, 0, 21, 21, 44, 44, 60);
        check_plan_is_as_shown(&s, 0, 60);

        /* The second engine sees only black, so all that it shows comes from the plan. */
        studio_open(&replay, CARVE_MODE_STEADY, CARVE_LAYOUT_SINGLE);
        for (int i = 0; i < s.plan.count; i++) {
            CHECK_EQUAL(s.plan.shots[i]->panes->n_keys, 1);
            CHECK_EQUAL(carve_add_shot(replay.engine, s.plan.shots[i]), CARVE_OK);
        }
        configure(&replay, portrait);
        film(&replay, BLANK, 0, 60);
        for (int i = 0; i < 60; i++) {
            check_alike(&replay.shown[i], &s.shown[i], 0.01);
            CHECK_EQUAL(replay.shown[i].layout, layout ? s.shown[i].layout : CARVE_LAYOUT_WINDOW);
        }
        CHECK_SPANS(&replay, 0, 21, 21, 44, 44, 60);
        studio_close(&replay);
        studio_close(&s);
    }
}

/* With look-ahead, the black frames before a shot count as its first. */
static void cuts_land_on_their_frames_with_look_ahead(void)
{
    static const int scenes[] = {1, 1, 1, BLANK, 3, 3, 3, 2, 2};
    const CarveConfig config = {
        CARVE_FORMAT_RGB, {WIDTH, HEIGHT}, portrait, .frame_duration = STEP, .lookahead = -1};
    const Picture out = picture_new(config.format, config.out, 0);
    Picture pictures[COUNT(scenes)];
    CarveFrame output = picture_frame(out);
    Studio s;

    studio_open(&s, CARVE_MODE_REFRAME, CARVE_LAYOUT_AUTO);
    CHECK_EQUAL(carve_configure(s.engine, &config), CARVE_OK);
    for (int i = 0; i < COUNT(scenes); i++)
        pictures[i] = paint(scenes[i]);
    for (int i = 0; i <= 7 * COUNT(scenes); i++) {
        const bool ends = i == 7 * COUNT(scenes);
        CarveFrame input = picture_frame(pictures[ends ? 0 : i / 7]);

        input.time = i * STEP;
        CHECK_EQUAL(carve_send(s.engine, ends ? NULL : &input), CARVE_OK);
        while (carve_peek(s.engine) == CARVE_OK)
            CHECK_EQUAL(carve_receive(s.engine, &output), CARVE_OK);
    }
    CHECK_SPANS(&s, 0, 21, 21, 49, 49, 63);
    studio_close(&s);
    for (int i = 0; i < COUNT(scenes); i++)
        picture_free(pictures[i]);
    picture_free(out);
}

static void recording_changes_no_result(void)
{
    Studio s[2];

    for (int i = 0; i < 2; i++) {
        studio_open(&s[i], CARVE_MODE_REFRAME, CARVE_LAYOUT_AUTO);
        if (i) {
            CHECK_EQUAL(carve_set_recorder(s[i].engine, NULL), CARVE_OK);
            configure(&s[i], portrait);
        }
        film_three_scenes(&s[i]);
        carve_finish_recording(s[i].engine);
        CHECK_EQUAL(s[i].plan.count, i ? 0 : 3);
        studio_close(&s[i]);
    }
    for (int i = 0; i < 60; i++)
        check_alike(&s[0].shown[i], &s[1].shown[i], 0);
}

static void steady_mode_records_shots_without_panes(void)
{
    Studio s;

    studio_open(&s, CARVE_MODE_STEADY, CARVE_LAYOUT_AUTO);
    film_three_scenes(&s);
    CHECK_SPANS(&s, 0, 21, 21, 44, 44, 60);
    for (int i = 0; i < s.plan.count; i++)
        CHECK(!s.plan.shots[i]->n_panes && !s.plan.shots[i]->layout);
    studio_close(&s);
}

static void a_stream_without_timestamps_is_timed_by_its_rate(void)
{
    Studio s;

    studio_open(&s, CARVE_MODE_REFRAME, CARVE_LAYOUT_AUTO);
    s.is_untimed = true;
    film_three_scenes(&s);
    CHECK_SPANS(&s, 0, 21, 21, 44, 44, 60);
    studio_close(&s);
}

static void no_frame_one_frame_and_blank_frames_have_plans(void)
{
    static const int lengths[] = {0, 1, 30};

    for (int i = 0; i < 2 * COUNT(lengths); i++) {
        const int length = lengths[i / 2];
        Studio s;

        test_case("%d frames of scene %d", length, i % 2);
        studio_open(&s, CARVE_MODE_REFRAME, CARVE_LAYOUT_AUTO);
        film(&s, i % 2, 7, 7 + length);
        for (int again = 0; again < 2; again++)
            check_spans(&s, (int[]){7, 7 + length}, length ? 2 : 0);
        check_plan_is_as_shown(&s, 7, 7 + length);
        studio_close(&s);
    }
}

static void a_seek_back_adds_nothing_and_a_seek_ahead_leaves_a_gap(void)
{
    Studio s;

    studio_open(&s, CARVE_MODE_REFRAME, CARVE_LAYOUT_AUTO);
    film(&s, 1, 10, 30);
    carve_flush(s.engine);
    film(&s, 2, 0, 10);
    film(&s, 1, 10, 40);
    carve_flush(s.engine);
    film(&s, 2, 100, 110);
    CHECK_SPANS(&s, 10, 40, 100, 110);
    check_plan_is_as_shown(&s, 10, 40);
    studio_close(&s);
}

/* A screen recording sends no frames while nothing changes. */
static void a_pause_within_a_shot_is_covered(void)
{
    Studio s;

    studio_open(&s, CARVE_MODE_REFRAME, CARVE_LAYOUT_AUTO);
    film(&s, 1, 0, 10);
    film(&s, 1, 100, 110);
    CHECK_SPANS(&s, 0, 110);
    studio_close(&s);
}

/* Only some frames are analysed, so the change is tried on each of several in a row. */
static void a_change_of_layout_size_or_position_lands_on_its_frame(void)
{
    for (int round = 0; round < 9; round++) {
        const int at = 10 + round % 3;
        Studio s;

        studio_open(&s, CARVE_MODE_REFRAME, CARVE_LAYOUT_WINDOW);
        film(&s, 1, 0, at);
        if (round / 3 == 0)
            set(&s, CARVE_OPTION_LAYOUT, CARVE_LAYOUT_FIT);
        else if (round / 3 == 1)
            configure(&s, (CarveSize){72, 96});
        else
            set(&s, CARVE_OPTION_POSITION, 0.8);
        film(&s, 1, at, 20);
        test_case("round %d", round);
        CHECK_SPANS(&s, 0, at, at, 20);
        check_plan_is_as_shown(&s, 0, 20);
        studio_close(&s);
    }
}

static void give(Studio *s, int64_t start, int64_t end, CarveLayout layout, bool has_pane)
{
    const CarveShotPane pane = {{0, 0, 1, 0.5}, &(CarveKey){0, {0.1, 0.2, 0.3, 0.4}}, 1};

    CHECK_EQUAL(carve_add_shot(s->engine, &(CarveShot){sizeof(CarveShot), start, end, layout, &pane,
                                                       has_pane}),
                CARVE_OK);
    configure(s, portrait);
}

static void check_passed_on(const Studio *s, int64_t start, int64_t end)
{
    const CarveShot *shot = carve_shot_at(&s->plan, (start + end) / 2);

    test_case("the shot from frame %g", (double)start / STEP);
    CHECK(shot && shot->n_panes == 1 && shot->panes->keys->from.height == 0.4);
    CHECK_EQUAL(shot->start, start);
    CHECK_EQUAL(shot->end, end);
}

static void given_shots_are_passed_on_whether_or_not_they_are_reached(void)
{
    Studio s;

    studio_open(&s, CARVE_MODE_REFRAME, CARVE_LAYOUT_WINDOW);
    give(&s, 0, 5 * STEP, 0, true);
    give(&s, 20 * STEP, 25 * STEP, 0, true);
    give(&s, 30 * STEP, 60 * STEP, CARVE_LAYOUT_FIT, false);
    give(&s, 70 * STEP, 80 * STEP, 0, true);
    film(&s, 1, 10, 40);
    CHECK_SPANS(&s, 0, 5, 10, 20, 20, 25, 25, 30, 30, 40, 40, 60, 70, 80);
    check_passed_on(&s, 0, 5 * STEP);
    check_passed_on(&s, 20 * STEP, 25 * STEP);
    check_passed_on(&s, 70 * STEP, 80 * STEP);
    CHECK(s.plan.shots[4]->layout == CARVE_LAYOUT_FIT && s.plan.shots[4]->n_panes);
    CHECK(s.plan.shots[5]->layout == CARVE_LAYOUT_FIT && !s.plan.shots[5]->n_panes);
    studio_close(&s);
}

static void given_shots_keep_times_that_lie_between_frames(void)
{
    /* In quarters of a frame: one shot has frames, one lies between two, one in a pause, and one
     * just after the last frame. */
    static const int spans[][2] = {{21, 31}, {49, 51}, {120, 160}, {241, 300}};
    Studio s;

    studio_open(&s, CARVE_MODE_REFRAME, CARVE_LAYOUT_WINDOW);
    for (int i = 0; i < COUNT(spans); i++)
        give(&s, spans[i][0] * STEP / 4, spans[i][1] * STEP / 4, 0, true);
    film(&s, 1, 0, 20);
    film(&s, 1, 60, 61);
    carve_finish_recording(s.engine);
    for (int i = 0; i < COUNT(spans); i++)
        check_passed_on(&s, spans[i][0] * STEP / 4, spans[i][1] * STEP / 4);
    for (int i = 0; i < 20; i++)
        CHECK(carve_shot_at(&s.plan, i * STEP));
    CHECK(carve_shot_at(&s.plan, 60 * STEP));
    studio_close(&s);
}

static void the_narrowest_window_is_recorded_so_that_it_loads(void)
{
    Studio s;

    studio_open(&s, CARVE_MODE_REFRAME, CARVE_LAYOUT_SINGLE);
    configure(&s, (CarveSize){1, 4000});
    film(&s, 1, 0, 2);
    CHECK_SPANS(&s, 0, 2);
    studio_close(&s);
}

/* Where a subject is, which rests for 16 s and then takes 4 s to cross the picture. */
static double subject_at(int glimpse)
{
    const double across = fmax(glimpse % 250 - 200, 0) / 50;
    return 0.25 + 0.5 * (glimpse / 250 % 2 ? 1 - across : across);
}

static CarveGlimpse glimpse_of(double x)
{
    CarveGlimpse g = {.picture = CARVE_ALL, .detail = CARVE_ALL, .n_heads = 1, .n_leading = 1};

    g.heads[0] = (CarveHead){{{carve_around(x, 0.1), {0.2, 0.45}}}, 1, 1};
    return g;
}

/* The glimpses are made up, which is far quicker than analysing frames. With a position that never
 * rests, a part can end only when it is full. */
static void a_long_shot_is_written_in_parts_that_join_smoothly(void)
{
    const int n = carve_max(test_amount(3000, 45000), 3000);
    const int64_t step = 2 * STEP;

    for (int is_placed = 0; is_placed < 2; is_placed++) {
        CarveShotList plan = {0}, given = {0};
        CarveRecording *recording =
            carve_recording_new(&(CarveRecorder){sizeof(CarveRecorder), keep_shot, &plan}, &given);
        CarveBrief brief = {
            81.0 / 256, {108, 192}, .layout = CARVE_LAYOUT_WINDOW, .strength = 1, .pan_time = 1.3f};

        CHECK(recording);
        for (int i = 0; i < n; i++) {
            const CarveGlimpse glimpse = glimpse_of(subject_at(i));

            brief.position = is_placed ? 0.5 + 0.3 * sin(i / 40.0) : -1;
            carve_record(recording,
                         &(CarveRecordedFrame){
                             {(i + 1) * step, step, i * step}, !i, NULL, &glimpse, true, brief});
        }
        CHECK(plan.count > 0);
        carve_recording_finish(recording);
        carve_recording_free(recording);
        CHECK_WITHIN(plan.count, 2, n / 1024.0 + 1);

        CarveWindow before = {0};
        for (int i = 0; i < n; i++) {
            const CarveShot *shot = carve_shot_at(&plan, i * step);

            test_case("placed %d, glimpse %d", is_placed, i);
            CHECK(shot && shot->panes->n_keys < 2048 / 10);

            const CarveWindow view = carve_shot_show(shot, i * step).from[0].on[CARVE_AXIS_X];
            if (is_placed)
                CHECK_WITHIN(carve_middle(view) - (0.5 + 0.3 * sin(i / 40.0)), -0.0041, 0.0041);
            else
                CHECK_WITHIN(carve_excess(carve_around(subject_at(i), 0.1), view), 0, 1e-9);
            CHECK_WITHIN(i ? view.begin - before.begin : 0, -0.05, 0.05);
            before = view;
        }
        carve_shot_list_clear(&plan);
    }
}

static CarveBounds random_bounds(int most_width, int most_height, int highest, int lowest)
{
    const int width = test_between(2, most_width), height = test_between(2, most_height);
    const int x = test_between(0, 100 - width), y = test_between(highest, lowest - height);

    return carve_box_bounds((CarveBox){x, y, width, height}, (CarveSize){100, 100});
}

static CarveGlimpse random_glimpse(void)
{
    CarveGlimpse g = {.picture = CARVE_ALL, .n_heads = test_between(0, 3)};

    if (!test_between(0, 2))
        g.picture.on[test_between(0, 1)] = (CarveWindow){0.125, 0.875};
    g.detail = g.picture;
    g.has_fixed_camera = test_between(0, 1);
    g.n_leading = g.n_heads;
    for (int i = 0; i < g.n_heads; i++)
        g.heads[i] = (CarveHead){random_bounds(40, 60, 0, 100), i + 1, 1};
    if (!test_between(0, 2))
        g.captions[CARVE_EDGE_TOP] = random_bounds(100, 20, 0, 22);
    if (test_between(0, 1))
        g.captions[CARVE_EDGE_BOTTOM] = random_bounds(100, 30, 62, 100);
    g.text = carve_unite(g.captions[CARVE_EDGE_TOP], g.captions[CARVE_EDGE_BOTTOM]);
    if (!test_between(0, 4)) {
        g.text = carve_unite(g.text, random_bounds(100, 60, 0, 100));
        g.slide_text = 2;
    }
    return g;
}

/* The caller's own faces and text leave one window, so only made-up glimpses reach every scheme. */
static void any_heads_and_captions_are_recorded_so_that_they_load(void)
{
    const int64_t step = 4 * STEP;

    for (int round = 0; round < test_amount(24, 600); round++) {
        CarveShotList plan = {0}, given = {0};
        CarveRecording *recording =
            carve_recording_new(&(CarveRecorder){sizeof(CarveRecorder), keep_shot, &plan}, &given);
        CarveBrief brief = {.strength = 1, .pan_time = 1.3f, .position = round % 7 ? -1 : 0.3};
        CarveGlimpse glimpse;

        brief.layout = round % 2 ? CARVE_LAYOUT_AUTO : test_between(0, CARVE_N_LAYOUTS - 1);
        brief.out.width = test_between(48, 500);
        brief.out.height = test_between(48, 500);
        brief.widening = (round % 3 ? 9.0 / 16 : 16.0 / 9) * brief.out.width / brief.out.height;
        brief.carved_axis = brief.widening > 1 ? CARVE_AXIS_Y : CARVE_AXIS_X;
        test_case("round %d, %dx%d", round, brief.out.width, brief.out.height);
        CHECK(recording);
        for (int i = 0; i < 80; i++) {
            const bool changes = !i || !test_between(0, 12),
                       cuts = !i || (changes && !test_between(0, 3));

            glimpse = changes ? random_glimpse() : glimpse;
            carve_record(recording, &(CarveRecordedFrame){
                                        {0, step, i * step}, cuts, NULL, &glimpse, true, brief});
        }
        carve_recording_finish(recording);
        carve_recording_free(recording);
        for (int i = 0; i < plan.count; i++)
            CHECK(plan.shots[i]->n_panes &&
                  plan.shots[i]->start == (i ? plan.shots[i - 1]->end : 0));
        CHECK_EQUAL(plan.shots[plan.count - 1]->end, 80 * step);
        carve_shot_list_clear(&plan);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_plan_cuts_with_the_film_and_replays_in_every_layout),
        TEST(cuts_land_on_their_frames_with_look_ahead),
        TEST(recording_changes_no_result),
        TEST(steady_mode_records_shots_without_panes),
        TEST(a_stream_without_timestamps_is_timed_by_its_rate),
        TEST(no_frame_one_frame_and_blank_frames_have_plans),
        TEST(a_seek_back_adds_nothing_and_a_seek_ahead_leaves_a_gap),
        TEST(a_pause_within_a_shot_is_covered),
        TEST(a_change_of_layout_size_or_position_lands_on_its_frame),
        TEST(given_shots_are_passed_on_whether_or_not_they_are_reached),
        TEST(given_shots_keep_times_that_lie_between_frames),
        TEST(the_narrowest_window_is_recorded_so_that_it_loads),
        TEST(any_heads_and_captions_are_recorded_so_that_they_load),
        TEST(a_long_shot_is_written_in_parts_that_join_smoothly),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests what the planner makes of faces, text, bars and the subject, with no pixels. */

#include "carve/values/map.h"
#include "tests/support/planning.h"
#include "tests/support/test.h"

/* Adds a track to one frame. Its id is its place in that frame's list. */
static void put_track(Stream *s, int index, CarveClass kind, CarveBox box)
{
    CarveTracks *tracks = &s->frames[index].tracks;
    const float is_face = kind == CARVE_CLASS_FACE;

    tracks->items[tracks->count] = (CarveTrack){
        box,
        {(float)box.x, (float)box.y, (float)(box.x + box.width), (float)(box.y + box.height)},
        .weight = 1,
        .prominence = is_face,
        .presence = is_face,
        .trust = 1,
        .kind = kind,
        .id = tracks->count,
        .is_confirmed = true};
    tracks->count++;
}

static void put_everywhere(Stream *s, CarveClass kind, CarveBox box)
{
    for (int i = 0; i < N_FRAMES; i++)
        put_track(s, i, kind, box);
}

static double scale_in(const Stream *s, CarveBox box, int part, int n_parts)
{
    const int width = box.width / n_parts;
    return shown_width(s, box.x + part * width, box.y + box.height / 2, width) / width;
}

static void check_upright(const Stream *s, CarveBox box)
{
    CHECK_WITHIN(shown_width(s, 0, box.y, box.x) - shown_width(s, 0, box.y + box.height, box.x),
                 -0.5, 0.5);
}

static void check_true_shape(const Stream *s, CarveBox face)
{
    CHECK_WITHIN(scale_in(s, face, 0, 2), 0.98, 1.02);
    CHECK_WITHIN(scale_in(s, face, 1, 2), 0.98, 1.02);
}

static void check_even(const Stream *s, CarveBox line)
{
    for (int part = 1; part < 4; part++)
        CHECK_WITHIN(scale_in(s, line, part, 4) / scale_in(s, line, 0, 4), 0.97, 1.03);
    check_upright(s, line);
}

/* A stream with something important at the left, against which the detections must hold their own.
 */
static Stream *distracted(CarveMode mode, int out_width, int64_t lookahead)
{
    Stream *s = stream_new(mode, out_width, lookahead);

    put_subject(s, 0, 80);
    return s;
}

static void a_face_keeps_its_shape_and_a_line_of_text_stays_even(void)
{
    for (int round = 0; round < test_amount(30, 600); round++) {
        const int width = test_between(WIDTH / 2, 3 * WIDTH / 2), size = test_between(50, 150),
                  length = test_between(200, 600);
        const CarveBox face = {test_between(0, WIDTH - size), test_between(0, 60), size, size},
                       line = {test_between(0, WIDTH - length), test_between(290, 330), length, 24};
        Stream *s = distracted(CARVE_MODE_STEADY, width, round % 2 ? CARVE_LOOKAHEAD : 0);

        test_case("to %d, a face of %d at %d, a line of %d at %d", width, size, face.x, length,
                  line.x);
        put_everywhere(s, CARVE_CLASS_FACE, face);
        put_everywhere(s, CARVE_CLASS_TEXT, line);
        plan_frame(s, 0);
        check_true_shape(s, face);
        check_upright(s, face);
        check_even(s, line);
        stream_free(s);
    }
}

static void a_face_comes_before_the_text_that_crosses_it(void)
{
    const CarveBox face = {260, 100, 160, 200};
    Stream *s = distracted(CARVE_MODE_STEADY, WIDTH / 2, CARVE_LOOKAHEAD);

    put_everywhere(s, CARVE_CLASS_FACE, face);
    put_everywhere(s, CARVE_CLASS_TEXT, (CarveBox){20, 260, 600, 24});
    plan_frame(s, 0);
    check_true_shape(s, face);
    check_upright(s, face);
    stream_free(s);
}

/* The second face is the larger for most of the time, but only by a little. */
static void of_two_faces_that_do_not_both_fit_one_keeps_its_place(void)
{
    const CarveBox first = {60, 60, 160, 160};
    Stream *s = distracted(CARVE_MODE_STEADY, WIDTH / 2, 0);

    for (int i = 0; i < N_FRAMES; i++) {
        put_track(s, i, CARVE_CLASS_FACE, first);
        put_track(s, i, CARVE_CLASS_FACE, (CarveBox){420, 60, 160, i ? 180 : 140});
    }
    for (int i = 0; i < N_FRAMES; i++) {
        test_case("frame %d", i);
        plan_frame(s, i);
        check_true_shape(s, first);
        CHECK(!s->plan.scales_protected);
    }
    stream_free(s);
}

static void a_face_that_walks_keeps_its_shape_all_the_way(void)
{
    Stream *s = distracted(CARVE_MODE_STEADY, WIDTH / 2, CARVE_LOOKAHEAD);

    for (int i = 0; i < N_FRAMES; i++)
        put_track(s, i, CARVE_CLASS_FACE, (CarveBox){520 - 4 * i, 60, 100, 120});
    for (int i = 0; i < N_FRAMES; i++) {
        const CarveBox face = s->frames[i].tracks.items[0].box;

        test_case("frame %d", i);
        plan_frame(s, i);
        check_true_shape(s, (CarveBox){face.x, face.y, 70, face.height});
    }
    stream_free(s);
}

/* Somebody sways a little, and gestures. */
static void a_talk_holds_still_unless_the_camera_moves(void)
{
    for (int camera_moves = 0; camera_moves < 2; camera_moves++) {
        Stream *s = stream_new(CARVE_MODE_STEADY, 360, 0);
        double least = INFINITY, most = 0; /* where one point of the face is shown */

        for (int i = 0; i < N_FRAMES; i++) {
            put_subject(s, i, 290 + test_between(-16, 16));
            put_track(s, i, CARVE_CLASS_FACE, (CarveBox){300 + test_between(-6, 6), 60, 100, 120});
            s->frames[i].grid.camera_speed = camera_moves ? 0.1f : 0;
        }

        for (int i = 0; i < N_FRAMES; i++) {
            plan_frame(s, i);
            least = fmin(least, shown_width(s, 0, 100, 350));
            most = fmax(most, shown_width(s, 0, 100, 350));
        }
        CHECK_WITHIN(most - least, camera_moves ? 0.5 : 0, camera_moves ? 20 : 0.05);
        stream_free(s);
    }
}

static void a_region_overrules_a_face_in_a_window(void)
{
    const CarveBox region = {40, 100, 60, 60};
    Stream *s = stream_new(CARVE_MODE_REFRAME, 200, CARVE_LOOKAHEAD);

    s->options.values[CARVE_OPTION_STRENGTH] = 0;
    put_subject(s, 0, 480);
    put_everywhere(s, CARVE_CLASS_OBJECT, region);
    put_everywhere(s, CARVE_CLASS_FACE, (CarveBox){460, 60, 140, 160});
    plan_frame(s, 0);
    check_true_shape(s, region);
    stream_free(s);
}

static void a_window_centres_on_a_face_that_is_wider_than_it(void)
{
    for (int round = 0; round < test_amount(10, 200); round++) {
        const int size = test_between(210, 480), x = test_between(0, WIDTH - size);
        Stream *s = distracted(CARVE_MODE_REFRAME, 200, CARVE_LOOKAHEAD);

        test_case("a face of %d at %d", size, x);
        put_everywhere(s, CARVE_CLASS_FACE, (CarveBox){x, 20, size, 320});

        const CarveWindow window = plan_frame(s, 0)->from[CARVE_AXIS_X];
        CHECK_WITHIN((window.begin + window.end) / 2 * WIDTH - (x + size / 2.0), -12, 12);
        stream_free(s);
    }
}

static void bars_go_first_unless_something_in_them_is_protected(void)
{
    static const struct {
        int out_width;
        bool protects;
        int begin, end; /* of the window */
    } cases[] = {
        {300, false, 80, 560}, {480, false, 80, 560}, {560, false, 40, 600}, {300, true, 16, 560}};

    for (int i = 0; i < COUNT(cases); i++) {
        Stream *s = distracted(CARVE_MODE_STEADY, cases[i].out_width, 0);

        test_case("case %d", i);
        s->frames[0].picture[CARVE_AXIS_X] = (CarveSpan){80, 560};
        if (cases[i].protects)
            put_track(s, 0, CARVE_CLASS_OBJECT, (CarveBox){20, 20, 40, 40});

        const CarveWindow window = plan_frame(s, 0)->from[CARVE_AXIS_X];
        CHECK_WITHIN(window.begin * WIDTH - cases[i].begin, -0.01, 0.01);
        CHECK_WITHIN(window.end * WIDTH - cases[i].end, -0.01, 0.01);
        stream_free(s);
    }
}

static void text_in_a_bar_stays_if_it_would_be_cut_or_there_is_room(void)
{
    static const struct {
        int out_width, x, width;
        bool stays;
    } cases[] = {
        {300, 40, 560, true}, {300, 10, 100, false}, {320, 10, 100, false}, {400, 10, 100, true}};

    for (int i = 0; i < COUNT(cases); i++) {
        Stream *s = distracted(CARVE_MODE_STEADY, cases[i].out_width, 0);

        test_case("case %d", i);
        s->frames[0].picture[CARVE_AXIS_X] = (CarveSpan){160, 480};
        put_track(s, 0, CARVE_CLASS_TEXT, (CarveBox){cases[i].x, 300, cases[i].width, 24});

        const CarveWindow window = plan_frame(s, 0)->from[CARVE_AXIS_X];
        if (cases[i].stays)
            CHECK(window.begin * WIDTH <= cases[i].x &&
                  window.end * WIDTH >= cases[i].x + cases[i].width);
        else
            CHECK_WITHIN(window.begin * WIDTH, 159.99, 160.01);
        stream_free(s);
    }
}

static void bars_are_where_a_removal_has_moved_them(void)
{
    static CarveMap removal;
    Stream *s = distracted(CARVE_MODE_STEADY, 300, 0);

    /* Everything moves right by 20 pixels. */
    carve_uniform_map(&removal, (CarveSize){WIDTH, HEIGHT}, (CarveSize){WIDTH, HEIGHT});
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int i = 0; i <= CARVE_KNOTS; i++)
            removal.across[row][i] += 20 * CARVE_PLACE_UNIT;
    carve_planner_set_mask(s->planner, (CarvePlane){0}, &removal);
    s->frames[0].picture[CARVE_AXIS_X] = (CarveSpan){80, 560};
    CHECK_WITHIN(plan_frame(s, 0)->from[CARVE_AXIS_X].begin * WIDTH, 99.99, 100.01);
    stream_free(s);
}

static void the_callers_text_keeps_its_size_where_there_is_room(void)
{
    static const CarveMode modes[] = {CARVE_MODE_STEADY, CARVE_MODE_REFRAME};
    const CarveBox line = {460, 300, 120, 24};

    for (int i = 0; i < COUNT(modes); i++) {
        Stream *s = distracted(modes[i], 360, 0);

        put_track(s, 0, CARVE_CLASS_TEXT, line);
        s->frames[0].tracks.items[0].is_callers = true;
        CHECK(carve_blocks_seams(s->frames[0].tracks.items));
        plan_frame(s, 0);
        check_true_shape(s, line);
        stream_free(s);
    }
}

static void a_distant_figure_is_spared_in_a_picture_at_rest(void)
{
    /* The picture is a still, or it moves, or it starts a live shot that may move. */
    for (int moves = 0; moves < 3; moves++) {
        Stream *s = stream_new(CARVE_MODE_STEADY, WIDTH / 2, 0);
        const CarveConfig config = {
            .in = {WIDTH, HEIGHT}, .out = s->out, .frame_duration = moves ? STEP : 0};
        CarveFeatures *frame = s->frames;

        carve_planner_configure(s->planner, &config, 0);
        frame->starts_shot = moves != 1;
        put_subject(s, 0, 400);
        frame->has_subject = true;
        frame->grid.own_speed = moves == 1 ? 0.05f : 0;
        for (int y = 32; y < 37; y++)
            carve_floats_row(carve_layer(&frame->grid, CARVE_LAYER_IMPORTANCE), y)[6] = 0.4f;
        plan_frame(s, 0);
        CHECK_WITHIN(scale_of(s, 400, SUBJECT_WIDTH), 0.95, 1.01);
        CHECK_WITHIN(scale_of(s, 6 * GRID_STEP, GRID_STEP), moves ? 0.15 : 0.9, moves ? 0.4 : 1.01);
        stream_free(s);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_face_keeps_its_shape_and_a_line_of_text_stays_even),
        TEST(a_face_comes_before_the_text_that_crosses_it),
        TEST(of_two_faces_that_do_not_both_fit_one_keeps_its_place),
        TEST(a_face_that_walks_keeps_its_shape_all_the_way),
        TEST(a_talk_holds_still_unless_the_camera_moves),
        TEST(a_region_overrules_a_face_in_a_window),
        TEST(a_window_centres_on_a_face_that_is_wider_than_it),
        TEST(bars_go_first_unless_something_in_them_is_protected),
        TEST(text_in_a_bar_stays_if_it_would_be_cut_or_there_is_room),
        TEST(bars_are_where_a_removal_has_moved_them),
        TEST(the_callers_text_keeps_its_size_where_there_is_room),
        TEST(a_distant_figure_is_spared_in_a_picture_at_rest),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

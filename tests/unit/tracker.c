/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests how the tracker follows faces, and weighs them. */

#include "carve/analysis/tracker.h"

#include "tests/support/test.h"

static const CarveSize frame = {640, 360};
static const float step = 0.04f;
static float speed; /* of the picture */

typedef struct Face {
    int x, size; /* in pixels */
    float score, gaze, speech;
} Face;

/* Shows the faces in every fifth frame, as the detector does. */
static void show(CarveTracker *tracker, const Face *faces, int n, float seconds)
{
    for (int i = 0; (float)i * step < seconds; i++) {
        CarveObservations seen = {speed};

        for (const Face *f = faces; f < faces + n && i % 5 == 0; f++) {
            CarveObservation *added =
                carve_observe_detection(&seen, (CarveBox){f->x, 100, f->size, f->size},
                                        CARVE_CLASS_FACE, f->score, frame, carve_orientation(1));
            added->gaze = f->gaze;
            added->speech = f->speech;
        }
        carve_tracker_update(tracker, &seen, frame, step);
    }
}

static CarveTracks tracks_of(const Face *faces, int n)
{
    CarveTracker tracker = {0};

    show(&tracker, faces, n, 1);
    CHECK_EQUAL(tracker.tracks.count, n);
    return tracker.tracks;
}

static void a_face_outlasts_a_gap_that_grows_with_its_age(void)
{
    static const struct {
        float seen, gap;
        bool lasts;
    } cases[] = {{0.3f, 0.5f, true}, {0.3f, 1, false}, {4, 2.5f, true}, {20, 3.1f, false}};

    for (int i = 0; i < COUNT(cases); i++) {
        CarveTracker tracker = {0};

        test_case("seen for %g s, and then not for %g s", cases[i].seen, cases[i].gap);
        show(&tracker, &(Face){200, 80, 1}, 1, cases[i].seen);
        show(&tracker, NULL, 0, cases[i].gap);
        CHECK_EQUAL(tracker.tracks.items[0].prominence == 1, cases[i].lasts);
    }
}

static void in_action_only_a_face_that_is_followed_steadily_counts(void)
{
    const Face face = {200, 80, 1};
    CarveTracker tracker = {0};

    speed = 0.2f;
    show(&tracker, NULL, 0, 2);
    show(&tracker, &face, 1, 0.5f);
    CHECK_WITHIN(tracker.tracks.items[0].prominence, 0, 0.1);
    show(&tracker, &face, 1, 2);
    CHECK_WITHIN(tracker.tracks.items[0].prominence, 0.99, 1);
    show(&tracker, NULL, 0, 0.4f);
    CHECK_WITHIN(tracker.tracks.items[0].prominence, 0, 0.01);
    speed = 0;
}

static void a_head_that_turns_away_keeps_its_trust(void)
{
    CarveTracker tracker = {0};

    show(&tracker, &(Face){200, 80, 1}, 1, 1);
    show(&tracker, &(Face){210, 70, 0}, 1, 10);
    CHECK(tracker.tracks.count == 1 && tracker.tracks.items[0].prominence == 1);
}

static void faces_are_weighed_by_size(void)
{
    CHECK(tracks_of(&(Face){100, 60, 1}, 1).items[0].prominence == 1);
    CHECK(tracks_of(&(Face){100, 8, 1}, 1).items[0].presence == 0);

    const CarveTrack figure = tracks_of(&(Face){100, 22, 1}, 1).items[0];
    CHECK(figure.presence == 1 && figure.prominence == 0);

    const CarveTracks close_up = tracks_of((Face[]){{100, 200, 1}, {500, 50, 1}}, 2);
    CHECK(close_up.items[0].prominence == 1 && close_up.items[1].presence == 0);
}

static void a_group_counts_but_a_crowd_does_not(void)
{
    Face faces[17];

    for (int i = 0; i < COUNT(faces); i++)
        faces[i] = (Face){5 + 37 * i, 24, 1};
    CHECK(tracks_of(faces, 6).items[0].presence == 1);
    CHECK(tracks_of(faces, COUNT(faces)).items[0].presence == 0);
}

static void a_doubtful_face_counts_only_in_company(void)
{
    CHECK(tracks_of(&(Face){100, 60, 0}, 1).items[0].presence == 0);

    const Face faces[] = {{100, 60, 0}, {300, 60, 1}, {500, 60, 1}};
    CHECK(tracks_of(faces, 2).items[0].presence == 0);

    const CarveTrack doubtful = tracks_of(faces, 3).items[0];
    CHECK(doubtful.presence == 1 && doubtful.prominence == 0);
}

static void a_head_lies_around_its_face_in_any_orientation(void)
{
    const CarveRect face = {0.25f, 0.4f, 0.5f, 0.8f};

    for (int exif = 1; exif <= 8; exif++) {
        const CarveOrientation orientation = carve_orientation(exif);
        CarveObservations seen = {0};

        test_case("orientation %d", exif);
        carve_observe_detection(&seen, carve_rect_box(carve_stored_rect(face, orientation), frame),
                                CARVE_CLASS_FACE, 1, frame, orientation);

        const CarveRect head =
            carve_upright_rect(carve_box_rect(seen.items[0].box, frame), orientation);
        CHECK_WITHIN(head.left, 0.215, 0.225);
        CHECK_WITHIN(head.top, 0.295, 0.305);
        CHECK_WITHIN(head.right, 0.525, 0.535);
        CHECK_WITHIN(head.bottom, 0.795, 0.805);
    }
}

static void gaze_is_right_at_once_and_ignores_a_glance(void)
{
    const Face left = {200, 80, 1, .gaze = -1}, right = {200, 80, 1, .gaze = 1};
    CarveTracker tracker = {0};

    show(&tracker, &left, 1, step);
    CHECK(tracker.tracks.items[0].gaze == -1);
    show(&tracker, &left, 1, 2);
    show(&tracker, &right, 1, 0.39f);
    CHECK_WITHIN(tracker.tracks.items[0].gaze, -0.6, -0.3);
    show(&tracker, &right, 1, 3);
    CHECK_WITHIN(tracker.tracks.items[0].gaze, 0.85, 1);
}

static void speech_outlasts_a_pause_but_not_the_loss_of_the_face(void)
{
    const Face talking = {200, 80, 1, .speech = 1}, silent = {200, 80, 1};
    CarveTracker tracker = {0};

    show(&tracker, &silent, 1, 1.99f);
    show(&tracker, &talking, 1, 0.99f);
    CHECK_WITHIN(tracker.tracks.items[0].speech, 0.8, 1);
    show(&tracker, &silent, 1, 0.19f);
    CHECK_WITHIN(tracker.tracks.items[0].speech, 0.5, 0.7);
    show(&tracker, NULL, 0, 1);
    CHECK(tracker.tracks.items[0].is_confirmed);
    CHECK_WITHIN(tracker.tracks.items[0].speech, 0, 0.15);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_face_outlasts_a_gap_that_grows_with_its_age),
        TEST(in_action_only_a_face_that_is_followed_steadily_counts),
        TEST(a_head_that_turns_away_keeps_its_trust),
        TEST(faces_are_weighed_by_size),
        TEST(a_group_counts_but_a_crowd_does_not),
        TEST(a_doubtful_face_counts_only_in_company),
        TEST(a_head_lies_around_its_face_in_any_orientation),
        TEST(gaze_is_right_at_once_and_ignores_a_glance),
        TEST(speech_outlasts_a_pause_but_not_the_loss_of_the_face),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests what the composer is told of made-up tracks. */

#include <stdlib.h>

#include "carve/plan/glimpses.h"
#include "tests/support/picture.h"
#include "tests/support/test.h"

static const CarveSize landscape = {1280, 720}, portrait = {720, 1280};

static CarveGlimpse glimpse_of(const CarveTrack *tracks, int count, CarveSize size,
                               float flat_share, int exif)
{
    static const CarveCells no_mask;
    const CarveCellGeometry geometry = {size, CARVE_AXIS_X, NULL, true};
    CarveFeatures *frame = must_allocate(1, sizeof *frame);
    CarveGlimpse glimpse;

    frame->is_sampled = true;
    frame->grid.size = (CarveSize){80, 45};
    frame->grid.flat_share = flat_share;
    for (int i = 0; i < count; i++) {
        CarveTrack *track = &frame->tracks.items[frame->tracks.count++];

        *track = tracks[i];
        track->id = i;
        track->trust = 1;
        track->is_confirmed = true;
    }
    carve_make_glimpse(
        &glimpse, frame,
        &(CarveGlimpseInput){&geometry, &no_mask, carve_orientation(exif), &frame->tracks});
    free(frame);
    return glimpse;
}

static CarveTrack face(int x, float age, float unseen)
{
    return (CarveTrack){{x, 100, 150, 200}, .age = age,    .unseen = unseen,
                        .prominence = 1,    .presence = 1, .kind = CARVE_CLASS_FACE,
                        .is_detected = true};
}

static void lines_are_sorted_into_captions_slides_and_the_rest(void)
{
    enum {
        NONE = CARVE_N_EDGES
    };
    const struct {
        const char *name;
        CarveSize size;
        CarveBox box;
        float flat_share;
        int edge;
        bool is_slide;
    } cases[] = {
        {"a subtitle", landscape, {340, 620, 600, 40}, 0.3f, CARVE_EDGE_BOTTOM},
        {"a small subtitle", landscape, {440, 660, 400, 18}, 0.3f, CARVE_EDGE_BOTTOM},
        {"a subtitle in portrait", portrait, {110, 1100, 500, 30}, 0.3f, CARVE_EDGE_BOTTOM},
        {"a subtitle at the top", landscape, {340, 40, 600, 28}, 0.3f, CARVE_EDGE_TOP},
        {"a lower third", landscape, {100, 560, 420, 40}, 0.3f, CARVE_EDGE_BOTTOM},
        {"a logo", landscape, {1060, 640, 180, 40}, 0.3f, NONE},
        {"a score", landscape, {50, 40, 460, 28}, 0.3f, NONE},
        {"a sign", landscape, {300, 300, 500, 20}, 0.3f, NONE},
        {"a bullet", landscape, {300, 300, 500, 20}, 0.9f, NONE, true},
        {"a title", landscape, {300, 300, 500, 70}, 0.3f, NONE, true},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const CarveTrack line = {cases[i].box, .kind = CARVE_CLASS_TEXT, .is_detected = true};
        const CarveGlimpse g = glimpse_of(&line, 1, cases[i].size, cases[i].flat_share, 1);

        test_case("%s", cases[i].name);
        for (int edge = 0; edge < CARVE_N_EDGES; edge++)
            CHECK_EQUAL(!carve_is_empty(g.captions[edge]), edge == cases[i].edge);
        CHECK_EQUAL(g.slide_text > 0, cases[i].is_slide);
    }
}

static void a_turned_picture_has_its_captions_where_they_are_shown(void)
{
    const CarveRect subtitle = {0.25f, 0.85f, 0.75f, 0.9f};

    for (int exif = 1; exif <= 8; exif++) {
        const CarveOrientation o = carve_orientation(exif);
        const CarveSize size = carve_upright_size(landscape, o);
        const CarveTrack line = {carve_rect_box(carve_stored_rect(subtitle, o), size),
                                 .kind = CARVE_CLASS_TEXT};
        const CarveGlimpse g = glimpse_of(&line, 1, size, 0, exif);

        test_case("orientation %d", exif);
        CHECK_WITHIN(carve_bounds_distance(g.captions[CARVE_EDGE_BOTTOM],
                                           (CarveBounds){{{0.25, 0.75}, {0.85, 0.9}}}),
                     0, 1e-6);
    }
}

static void a_lost_head_counts_only_while_it_may_have_turned_away(void)
{
    const struct {
        const char *name;
        float other_age, unseen;
        int n_heads, n_leading;
    } cases[] = {
        {"a glance away", 5, 0.8f, 2, 2},
        {"a long absence", 5, 2, 2, 1},
        {"a move to where the other is", 0.2f, 0.8f, 1, 1},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const CarveTrack tracks[] = {face(200, 5, cases[i].unseen),
                                     face(900, cases[i].other_age, 0)};
        const CarveGlimpse g = glimpse_of(tracks, 2, landscape, 0, 1);

        test_case("%s", cases[i].name);
        CHECK_EQUAL(g.n_heads, cases[i].n_heads);
        CHECK_EQUAL(g.n_leading, cases[i].n_leading);
        CHECK_EQUAL(glimpse_of(tracks, 1, landscape, 0, 1).n_leading, 1);
    }
}

static void a_guard_is_as_firm_as_its_firmest_box(void)
{
    const CarveTrack head = face(200, 1, 0);
    const CarveTrack tracks[] = {head,
                                 {head.box, .is_detected = true},
                                 {{700, 100, 80, 80}, .is_detected = true},
                                 {{900, 100, 80, 80}}};

    for (CarveGuard guard = CARVE_GUARD_NONE; guard <= CARVE_GUARD_FIXED; guard++)
        CHECK_EQUAL(glimpse_of(tracks, (int)guard + 1, landscape, 0, 1).guard, guard);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(lines_are_sorted_into_captions_slides_and_the_rest),
        TEST(a_turned_picture_has_its_captions_where_they_are_shown),
        TEST(a_lost_head_counts_only_while_it_may_have_turned_away),
        TEST(a_guard_is_as_firm_as_its_firmest_box),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

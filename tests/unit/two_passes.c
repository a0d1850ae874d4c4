/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What each of two passes leaves out must not show: the first renders nothing, and the second
 * analyses only where its plan leaves something to decide. */

#include "tests/support/analyses.h"
#include "tests/support/checkdsp.h"
#include "tests/support/film.h"

#define CROP (50.0 / 160)

enum {
    LOOKAHEAD = 5, /* frames */
    WARM_UP = 50,  /* frames */
};

static const CarveSize size = {160, 90};
static const CarveConfig portrait = {.out = {50, 90}, .lookahead = LOOKAHEAD * FILM_STEP - 1000000};

static Screening open_screening(CarveMode mode)
{
    return (Screening){video_engine((CarveParams){mode, 1, .backend = CARVE_BACKEND_CPU})};
}

static void digest_shot(void *opaque, const CarveShot *shot)
{
    uint64_t *hash = opaque;
    const int64_t numbers[] = {shot->start, shot->end, shot->layout, shot->n_panes};

    *hash = digest(*hash, numbers, sizeof numbers);
    for (const CarveShotPane *pane = shot->panes; pane && pane < shot->panes + shot->n_panes;
         pane++)
        *hash = digest(digest(*hash, &pane->to, sizeof pane->to), pane->keys,
                       pane->n_keys * sizeof *pane->keys);
}

static void record(const Screening *s, uint64_t *hash, bool is_planning_only)
{
    const CarveRecorder recorder = {sizeof recorder, digest_shot, hash, is_planning_only};
    CHECK_EQUAL(carve_set_recorder(s->engine, &recorder), CARVE_OK);
}

/* Adds a shot over a range of frames. Its view is `width` wide; with 0, it has only a layout. */
static void add_shot(const Screening *s, int begin, int end, double width)
{
    const CarveKey keys[] = {{begin * FILM_STEP, {0, 0, width, 1}},
                             {end * FILM_STEP, {0.3, 0, width, 1}}};
    const CarveShotPane pane = {{0, 0, 1, 1}, keys, COUNT(keys)};
    const CarveShot shot = {sizeof shot, begin * FILM_STEP, end * FILM_STEP, CARVE_LAYOUT_WINDOW,
                            &pane,       width > 0};

    CHECK_EQUAL(carve_add_shot(s->engine, &shot), CARVE_OK);
}

static void change_something(CarveEngine *const engines[2])
{
    uint8_t levels[8] = {0};
    const CarveMask mask = {levels, sizeof levels, {sizeof levels, 1}};
    const CarveMaskKind kind = test_between(0, CARVE_N_MASKS - 1);
    const int change = test_between(0, 3), number = test_between(0, 7);

    levels[number] = UINT8_MAX;
    for (int i = 0; i < 2; i++)
        CHECK_EQUAL(
            change == 0   ? carve_set_mask(engines[i], kind, number % 3 ? &mask : NULL)
            : change == 1 ? carve_set_option(engines[i], CARVE_OPTION_ORIENTATION, 1 + number)
            : change == 2
                ? carve_set_option(engines[i], CARVE_OPTION_LAYOUT, number % CARVE_N_LAYOUTS)
                : carve_set_option(engines[i], CARVE_OPTION_POSITION, number / 3.5 - 1),
            CARVE_OK);
}

static void planning_only_records_the_same_plan(void)
{
    for (int round = 0; round < test_amount(24, 400); round++) {
        const CarveMode mode = round % 4 ? CARVE_MODE_REFRAME : CARVE_MODE_STEADY;
        Screening both[] = {open_screening(mode), open_screening(mode)};
        Film *film = film_new(CARVE_FORMAT_I420, size, 60, test_between(3, 60), 0);
        const CarveConfig config = {.out = {50, 90}, .lookahead = test_between(0, 12) * FILM_STEP};
        const int given = test_between(1, 90);
        uint64_t plans[2] = {0};
        int n_received = 0;

        test_case("round %d", round);
        for (int i = 0; i < 2; i++) {
            add_shot(&both[i], given, given + 5, CROP);
            add_shot(&both[i], given + 5, given + 15, 0);
            record(&both[i], &plans[i], i);
            screening_configure(&both[i], film, config);
        }
        for (int i = 0; i <= film->n_frames; i++) {
            const CarveFrame *frame = i < film->n_frames ? &film->frames[i] : NULL;

            if (test_between(0, 11) == 0)
                change_something((CarveEngine *[]){both[0].engine, both[1].engine});
            screening_send(&both[0], frame);
            CHECK_EQUAL(carve_send(both[1].engine, frame), CARVE_OK);
            while (carve_receive(both[1].engine, &(CarveFrame){0}) == CARVE_OK)
                n_received++;
        }
        for (int i = 0; i < 2; i++) {
            carve_finish_recording(both[i].engine);
            carve_close(both[i].engine);
        }
        CHECK_EQUAL(n_received, film->n_frames);
        CHECK(plans[0] && plans[0] == plans[1]);
        film_free(film);
    }
}

/* The plan crops the film, except from frame 80 to 100. There its view is `width` wide, or with -1
 * it has a gap. Returns how many frames are analysed. */
static int follow(Screening *s, const Film *film, double width, CarveConfig config)
{
    add_shot(s, 0, 40, CROP);
    add_shot(s, 40, 80, CROP);
    if (width >= 0)
        add_shot(s, 80, 100, width);
    add_shot(s, 100, 1000, CROP);
    screening_configure(s, film, config);
    n_analyses = 0;
    screening_run(s, film);
    carve_close(s->engine);
    return n_analyses;
}

/* An engine with a recorder analyses every frame, and so is the reference. The film has a cut at
 * frame 40, within the warm-up, and no other until its end. */
static void a_plan_is_followed_with_analysis_only_where_that_shows(void)
{
    static const double widths[] = {CROP, 1.01 * CROP, 2 * CROP, 0, -1};
    Film *film = film_new(CARVE_FORMAT_I420, size, 120, 120, 0),
         *opening = film_new(film->format, size, 40, 40, 0);

    for (int i = 0; i < opening->n_frames; i++) {
        const CarveFrame frame = film->frames[i];

        film->frames[i] = opening->frames[i];
        opening->frames[i] = frame;
    }
    for (int i = 0; i < 2 * COUNT(widths); i++) {
        const CarveMode mode = i % 2 ? CARVE_MODE_REFRAME : CARVE_MODE_STEADY;
        Screening thrifty = open_screening(mode), thorough = open_screening(mode);
        uint64_t plan = 0;

        test_case("mode %d, a view of %g", mode, widths[i / 2]);
        record(&thorough, &plan, false);
        CHECK_EQUAL(follow(&thorough, film, widths[i / 2], portrait), film->n_frames);
        CHECK_EQUAL(follow(&thrifty, film, widths[i / 2], portrait),
                    i / 2 < 2 ? 0 : WARM_UP + 20 + LOOKAHEAD);
        check_screenings_agree(&thrifty, &thorough, 0, film->n_frames);
    }
    film_free(film);
    film_free(opening);
}

/* All keys are within 2 % of the pane's shape, but the width starts to grow before the height. */
static void a_view_that_is_carved_only_between_its_keys_is_analysed(void)
{
    const CarveKey keys[] = {{0, {0, 0, CROP / 2, 0.5}},
                             {20 * FILM_STEP, {0, 0, 1.019 * CROP / 2, 0.5}},
                             {40 * FILM_STEP, {0, 0, 1.019 * CROP, 1}}};
    const CarveShotPane pane = {{0, 0, 1, 1}, keys, COUNT(keys)};
    const CarveShot shot = {sizeof shot, 0, INT64_MAX, .panes = &pane, .n_panes = 1};
    Film *film = film_new(CARVE_FORMAT_I420, size, 40, 40, 0);
    Screening s = open_screening(CARVE_MODE_REFRAME);

    CHECK_EQUAL(carve_add_shot(s.engine, &shot), CARVE_OK);
    screening_configure(&s, film, portrait);
    n_analyses = 0;
    screening_run(&s, film);
    CHECK_WITHIN(n_analyses, 1, 20);
    carve_close(s.engine);
    film_free(film);
}

static void views_and_removal_are_analysed_under_any_plan(void)
{
    Film *film = film_new(CARVE_FORMAT_I420, size, 8, 4, 0);
    const CarveMask mask = {(uint8_t[]){0, UINT8_MAX, 0, 0}, 4, {4, 1}};
    Screening viewing = open_screening(CARVE_MODE_REFRAME),
              removing = open_screening(CARVE_MODE_REFRAME);
    CarveConfig config = portrait;

    config.view = CARVE_VIEW_DETECTIONS;
    CHECK_EQUAL(follow(&viewing, film, CROP, config), film->n_frames);
    CHECK_EQUAL(carve_set_mask(removing.engine, CARVE_MASK_REMOVE, &mask), CARVE_OK);
    CHECK_EQUAL(follow(&removing, film, CROP, portrait), film->n_frames);
    film_free(film);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(planning_only_records_the_same_plan),
        TEST(a_plan_is_followed_with_analysis_only_where_that_shows),
        TEST(a_view_that_is_carved_only_between_its_keys_is_analysed),
        TEST(views_and_removal_are_analysed_under_any_plan),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Engines that share their analysis. Each has a twin that works alone, and must give its bytes. The
 * first argument may be --cuda or --opencl. */

#include <string.h>

#include "tests/support/analyses.h"
#include "tests/support/carving.h"
#include "tests/support/film.h"

enum {
    MAX_PARTNERS = 4,
};

typedef struct Pair {
    Screening joined, alone;
    bool is_away; /* it gets no frames */
} Pair;

static const CarveSize size = {160, 90};
static const CarveConfig portrait = {.out = {50, 90}, .lookahead = 3 * FILM_STEP};
static int n_joined_analyses;

static void open_pair(Pair *p, CarveMode mode, unsigned detectors)
{
    const CarveParams params = {mode, test_between(1, 2), .backend = tested_backend};

    *p = (Pair){{video_engine(params)}, {video_engine(params)}};
    CHECK_EQUAL(carve_set_detectors(p->joined.engine, detectors, NULL), CARVE_OK);
    CHECK_EQUAL(carve_set_detectors(p->alone.engine, detectors, NULL), CARVE_OK);
}

static void set_option(const Pair *p, CarveOption option, double value)
{
    CHECK_EQUAL(carve_set_option(p->joined.engine, option, value), CARVE_OK);
    CHECK_EQUAL(carve_set_option(p->alone.engine, option, value), CARVE_OK);
}

static void configure(Pair *p, const Film *film, CarveConfig config)
{
    screening_configure(&p->joined, film, config);
    screening_configure(&p->alone, film, config);
}

static void send_frame(Pair *p, const CarveFrame *frame)
{
    const int before = n_analyses;

    screening_send(&p->joined, frame);
    n_joined_analyses += n_analyses - before;
    screening_send(&p->alone, frame);
}

static void close_pair(Pair *p)
{
    CHECK_EQUAL(p->joined.n_results, p->alone.n_results);
    check_screenings_agree(&p->joined, &p->alone, 0, p->alone.n_results);
    carve_close(p->joined.engine);
    carve_close(p->alone.engine);
    *p = (Pair){.is_away = true};
}

/* Sends a frame to all that are there, starting with any. Returns whether one is. */
static bool send_to_all(Pair *pairs, int n, const CarveFrame *frame)
{
    const int first = test_between(0, n - 1);
    bool is_sent = false;

    for (int i = 0; i < n; i++) {
        Pair *p = &pairs[(first + i) % n];

        if (!p->is_away)
            send_frame(p, frame);
        is_sent |= !p->is_away;
    }
    return is_sent;
}

static CarveConfig random_output(void)
{
    CarveConfig config = {.lookahead = test_between(0, 4) * FILM_STEP};

    config.out.width = test_between(48, 200);
    config.out.height = test_between(48, 120);
    return config;
}

/* Starts a stream, which some sit out, as an element in passthrough does. */
static void start_anew(Pair *pairs, int n, const Film *film)
{
    for (Pair *p = pairs; p < pairs + n; p++) {
        if (!p->joined.engine)
            continue;
        p->is_away = test_between(0, 3) == 0;
        (p->is_away ? carve_release : carve_flush)(p->joined.engine);
        (p->is_away ? carve_release : carve_flush)(p->alone.engine);
        if (!p->is_away)
            configure(p, film, random_output());
    }
}

/* Returns how many frames any of them got. */
static int play_with_mishaps(Pair *pairs, int n, const Film *film)
{
    int n_sent = 0;

    for (int i = 0; i < film->n_frames; i++) {
        Pair *victim = &pairs[test_between(0, n - 1)];

        if (test_between(0, 24) == 0 && victim->joined.engine)
            close_pair(victim);
        if (test_between(0, 14) == 0) {
            send_to_all(pairs, n, NULL);
            for (Pair *p = pairs; p < pairs + n; p++)
                if (!p->is_away)
                    configure(p, film, random_output());
        }
        n_sent += send_to_all(pairs, n, &film->frames[i]);
    }
    send_to_all(pairs, n, NULL);
    return n_sent;
}

static void partners_analyse_each_frame_once_and_give_their_own_bytes(void)
{
    static const CarveMode modes[] = {CARVE_MODE_STEADY, CARVE_MODE_REFRAME, CARVE_MODE_AUTO};
    const int n_rounds =
        tested_backend == CARVE_BACKEND_CPU ? test_amount(24, 400) : test_amount(3, 40);

    for (int round = 0; round < n_rounds; round++) {
        const int n = test_between(2, MAX_PARTNERS);
        const unsigned detectors =
            round % 8 == 7 ? CARVE_DETECT_AUTO : CARVE_DETECT_TEXT | CARVE_DETECT_BARS;
        const CarveFormat format = test_between(0, CARVE_N_FORMATS - 1);
        Pair pairs[MAX_PARTNERS] = {0};
        int n_sent = 0;

        test_case("round %d, with %d partners", round, n);
        n_joined_analyses = 0;
        for (int i = 0; i < n; i++) {
            open_pair(&pairs[i], modes[test_between(0, COUNT(modes) - 1)], detectors);
            set_option(&pairs[i], CARVE_OPTION_LAYOUT, test_between(0, CARVE_N_LAYOUTS - 1));
            carve_share_analysis(pairs[i].joined.engine, pairs[test_between(0, i)].joined.engine);
            carve_share_analysis(pairs[0].joined.engine, pairs[i].joined.engine);
        }
        for (int part = 0; part < 3; part++) {
            const CarveSize in = {test_between(0, 1) ? size.width : 128, size.height};
            Film *film = film_new(format, in, test_between(1, 20), 9, part * CARVE_SECOND);

            start_anew(pairs, n, film);
            n_sent += play_with_mishaps(pairs, n, film);
            film_free(film);
        }
        CHECK_EQUAL(n_joined_analyses, n_sent);
        for (int i = 0; i < n; i++)
            close_pair(&pairs[i]);
    }
}

/* Each still has the timestamp of the one before, which the last partner has yet to forget. */
static void a_still_is_not_taken_for_the_one_before(void)
{
    Film *film = film_new(CARVE_FORMAT_I420, size, 5, 1, 0);
    Pair pairs[3];

    n_joined_analyses = 0;
    for (int i = 0; i < COUNT(pairs); i++) {
        open_pair(&pairs[i], CARVE_MODE_STEADY, CARVE_DETECT_NONE);
        carve_share_analysis(pairs[i].joined.engine, pairs[0].joined.engine);
        configure(&pairs[i], film, portrait);
    }
    for (CarveFrame *still = film->frames; still < film->frames + film->n_frames; still++) {
        still->time = still->n_regions = 0;
        for (Pair *p = pairs; p < pairs + COUNT(pairs); p++) {
            carve_flush(p->joined.engine);
            carve_flush(p->alone.engine);
            send_frame(p, still);
            send_frame(p, NULL);
        }
    }
    CHECK_EQUAL(n_joined_analyses, film->n_frames);
    for (int i = 0; i < COUNT(pairs); i++)
        close_pair(&pairs[i]);
    film_free(film);
}

/* Steady mode has no use for them, but a fit leaves them out. */
static void margins_are_found_for_a_partner(void)
{
    Film *film = film_new(CARVE_FORMAT_GRAY8, size, 3, 3, 0);
    const int margin = size.width / 4;
    Pair pairs[2];

    for (int i = 0; i < COUNT(pairs); i++) {
        open_pair(&pairs[i], i ? CARVE_MODE_REFRAME : CARVE_MODE_STEADY, CARVE_DETECT_NONE);
        carve_share_analysis(pairs[i].joined.engine, pairs[0].joined.engine);
        set_option(&pairs[i], CARVE_OPTION_LAYOUT, CARVE_LAYOUT_FIT);
        configure(&pairs[i], film, portrait);
    }
    for (CarveFrame *frame = film->frames; frame < film->frames + film->n_frames; frame++) {
        frame->n_regions = 0;
        for (int y = 0; y < size.height; y++) {
            uint8_t *row = (uint8_t *)frame->data[0] + y * frame->stride[0];

            memset(row, 230, size.width);
            for (int x = margin; x < size.width - margin && y >= 20 && y < 70; x++)
                row[x] = (x / 3 + y / 3) % 2 ? 230 : 20;
        }
        send_frame(&pairs[0], frame);
        send_frame(&pairs[1], frame);
    }
    send_to_all(pairs, COUNT(pairs), NULL);
    for (int i = 0; i < COUNT(pairs); i++)
        close_pair(&pairs[i]);
    film_free(film);
}

typedef enum Difference {
    IN_WEIGHT,
    IN_ORIENTATION,
    IN_DETECTORS,
    IN_BOXES,
    IN_TIME,
    IN_VIEW,
    IN_MODE,
    N_DIFFERENCES,
} Difference;

static void an_engine_that_differs_analyses_for_itself(void)
{
    Film *film = film_new(CARVE_FORMAT_RGBA, size, 6, 4, 0);
    const CarveRegion region = {{10, 10, 30, 30}};

    for (int i = 0; i < 2 * N_DIFFERENCES; i++) {
        const Difference difference = i / 2;
        CarveConfig config = {.out = {150, 90}};
        Pair pairs[2], *odd = &pairs[i % 2], *usual = &pairs[!(i % 2)];

        test_case("difference %d, in engine %d", difference, i % 2);
        open_pair(usual, CARVE_MODE_STEADY, CARVE_DETECT_NONE);
        open_pair(odd, difference == IN_MODE ? CARVE_MODE_EXACT : CARVE_MODE_STEADY,
                  difference == IN_DETECTORS ? CARVE_DETECT_BARS : CARVE_DETECT_NONE);
        carve_share_analysis(odd->joined.engine, usual->joined.engine);
        set_option(odd, CARVE_OPTION_MOTION_WEIGHT, difference == IN_WEIGHT ? 3 : 1);
        set_option(odd, CARVE_OPTION_ORIENTATION, difference == IN_ORIENTATION ? 6 : 1);
        configure(usual, film, config);
        config.view = difference == IN_VIEW ? CARVE_VIEW_IMPORTANCE : CARVE_VIEW_RESULT;
        configure(odd, film, config);
        n_joined_analyses = 0;
        for (int f = 0; f < film->n_frames; f++)
            for (Pair *p = pairs; p < pairs + COUNT(pairs); p++) {
                CarveFrame frame = film->frames[f];

                frame.time += p == odd && difference == IN_TIME;
                frame.regions = &region;
                frame.n_regions = p == odd && difference == IN_BOXES;
                send_frame(p, &frame);
            }
        send_to_all(pairs, COUNT(pairs), NULL);
        CHECK_EQUAL(n_joined_analyses, 2 * film->n_frames);
        close_pair(odd);
        close_pair(usual);
    }
    film_free(film);
}

/* Its analysis starts in mid-shot, and so finds other things than its partner's. */
static void a_partner_that_follows_a_plan_gives_its_own_bytes(void)
{
    const CarveKey key = {0, {0, 0, 50.0 / 160, 1}};
    const CarveShotPane pane = {{0, 0, 1, 1}, &key, 1};
    const CarveShot shot = {sizeof shot, 0, 60 * FILM_STEP, .panes = &pane, .n_panes = 1};
    Film *film = film_new(CARVE_FORMAT_I420, size, 66, 66, 0);
    Pair pairs[3];

    for (int i = 0; i < COUNT(pairs); i++) {
        open_pair(&pairs[i], CARVE_MODE_STEADY, CARVE_DETECT_NONE);
        carve_share_analysis(pairs[i].joined.engine, pairs[0].joined.engine);
        CHECK_EQUAL(carve_add_shot(pairs[i].joined.engine, i ? &shot : NULL), CARVE_OK);
        CHECK_EQUAL(carve_add_shot(pairs[i].alone.engine, i ? &shot : NULL), CARVE_OK);
        configure(&pairs[i], film, portrait);
    }
    n_joined_analyses = 0;
    for (int i = 0; i <= film->n_frames; i++)
        send_to_all(pairs, COUNT(pairs), i < film->n_frames ? &film->frames[i] : NULL);
    CHECK_EQUAL(n_joined_analyses, 66 + 56);
    for (int i = 0; i < COUNT(pairs); i++)
        close_pair(&pairs[i]);
    film_free(film);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(partners_analyse_each_frame_once_and_give_their_own_bytes),
        TEST(a_still_is_not_taken_for_the_one_before),
        TEST(margins_are_found_for_a_partner),
        TEST(an_engine_that_differs_analyses_for_itself),
        TEST(a_partner_that_follows_a_plan_gives_its_own_bytes),
    };

    take_backend_argument(&argc, &argv);
    return test_main(tests, COUNT(tests), argc, argv);
}

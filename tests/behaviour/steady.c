/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What steady mode does to generated footage. */

#include <math.h>

#include "tests/support/film.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

static const Scene left = {.seed = 1, .discs = {{80, 90, 35}}},
                   right = {.seed = 2, .discs = {{240, 90, 35}}};

static void a_subject_keeps_its_shape_and_the_rest_gives_way_within_bounds(void)
{
    static const struct {
        CarveSize out;
        double scale, least, most; /* of the subject, and of anything */
    } cases[] = {{{160, 180}, 1, 0.15, 1.05},
                 {{280, 180}, 1, 0.4, 1.05},
                 {{500, 180}, 1, 0.9, 2.2},
                 {{100, 90}, 0.5, 0.1, 0.55}};

    for (int i = 0; i < COUNT(cases); i++) {
        const Film film = film_shoot((Script){.data = &left, .out = cases[i].out});
        const int y = cases[i].out.height / 2;

        test_case("to %dx%d", cases[i].out.width, cases[i].out.height);
        CHECK_WITHIN(film_kept(film, 0, left.discs) / cases[i].scale, 0.92, 1.08);
        for (int x = 8; x < 290; x += 8)
            CHECK_WITHIN((film_place(film, 0, x + 20, y) - film_place(film, 0, x, y)) / 20,
                         cases[i].least, cases[i].most);
        film_free(film);
    }
}

static void the_height_is_carved_like_the_width(void)
{
    const Scene scene = {.seed = 3, .discs = {{90, 100, 30}}};
    const Film film = film_shoot((Script){.data = &scene, .in = {180, 320}, .out = {180, 160}});
    int n_red = 0;

    for (int y = 0; y < 160; y++)
        n_red +=
            picture_pixel(film.frames[0], 90, y)[0] > picture_pixel(film.frames[0], 90, y)[2] + 100;
    CHECK_WITHIN(n_red, 55, 61);
    film_free(film);
}

static void what_moves_against_the_camera_is_kept(void)
{
    for (int pan = -120; pan <= 120; pan += 120) {
        const Scene scene = {.seed = 4,
                             .pan = pan,
                             .discs = {{70, 90, 30, .speed = 20, .camouflaged = true}},
                             .grain = 2};
        const Film film = film_shoot((Script){.data = &scene, .seconds = 1.2});

        test_case("a pan of %d", pan);
        for (int i = 0; i < film.n_frames; i += 5)
            CHECK_WITHIN(film_kept(film, i, scene.discs), 0.85, 1.03);
        film_free(film);
    }
}

static void a_still_input_gives_a_still_output(void)
{
    for (int live = 0; live < 2; live++) {
        const Film film = film_shoot((Script){.data = &left, .seconds = 1.2, .live = live});
        for (int i = 1; i < film.n_frames; i++)
            CHECK_EQUAL(picture_differences(film.frames[i], film.frames[0]), 0);
        film_free(film);
    }
}

static void paint_cut(Picture picture, double time, const void *has_bars)
{
    scene_paint(picture, time, time < 0.42 ? &left : &right);
    for (int y = 0; y < 180 && has_bars; y++)
        for (int i = 0; i < 320 * 4 && (y < 22 || y >= 158); i++)
            carve_row(picture.plane, y)[i] = 0;
}

static void a_cut_resets_at_once(void)
{
    for (int i = 0; i < 4; i++) {
        const Film film =
            film_shoot((Script){paint_cut, i & 2 ? "bars" : NULL, .seconds = 0.8, .live = i & 1});
        const int cut = film_frame_at(film, 0.42);

        test_case("variant %d", i);
        CHECK_EQUAL(picture_differences(film.frames[0], film.frames[cut - 1]), 0);
        CHECK_EQUAL(picture_differences(film.frames[cut], film.frames[film.n_frames - 1]), 0);
        CHECK_WITHIN(film_kept(film, cut, right.discs), 0.9, 1.03);
        film_free(film);
    }
}

typedef enum Upset {
    WHIP_PAN,
    FLASH,
    WHITE_FLASH,
    FADE,
    N_UPSETS,
} Upset;

/* The subject vanishes just before, so that a reset would show as a jump. */
static void paint_upset(Picture picture, double time, const void *data)
{
    const Upset upset = *(const Upset *)data;
    const Scene empty = {.seed = left.seed, .pan = upset == WHIP_PAN ? 700 : 0};
    const double gain = upset == FADE ? fmin(fabs(time - 0.6) / 0.3, 1) : 1;
    const int glare = fabs(time - 0.42) > 0.03 ? 0
                      : upset == FLASH         ? 110
                      : upset == WHITE_FLASH   ? 255
                                               : 0;

    scene_paint(picture, fmax(time - 0.3, 0), time < 0.2 ? &left : &empty);
    for (int i = 0; i < picture.plane.height * picture.plane.stride; i++)
        picture.plane.data[i] =
            (uint8_t)carve_min((int)(picture.plane.data[i] * gain) + glare, 255);
}

static void pans_flashes_and_fades_are_not_cuts(void)
{
    for (Upset upset = 0; upset < N_UPSETS; upset++) {
        const Film film = film_shoot((Script){paint_upset, &upset, .seconds = 1, .live = true});

        test_case("upset %d", upset);
        CHECK_WITHIN(film_distance(film, 0, film, film.n_frames - 1), 5, 100);
        for (int i = 1; i < film.n_frames; i++)
            CHECK_WITHIN(film_distance(film, i - 1, film, i), 0, 3);
        film_free(film);
    }
}

static void all_frame_rates_look_alike(void)
{
    const Scene scene = {.seed = 5, .discs = {{70, 90, 30, .speed = 80}}};
    const Film usual = film_shoot((Script){.data = &scene, .seconds = 2.1, .rate = 24});
    const Script others[] = {{.rate = 12}, {.rate = 60}, {.rate = 30, .irregular = true}};

    CHECK_WITHIN(film_distance(usual, 0, usual, 36), 30, 200);
    for (int i = 0; i < COUNT(others); i++) {
        Script script = others[i];
        script.data = &scene;
        script.seconds = 2.1;
        const Film film = film_shoot(script);
        for (int frame = 0; frame <= 36; frame += 12)
            CHECK_WITHIN(film_distance(usual, frame, film, film_frame_at(film, frame / 24.0)), 0,
                         6);
        film_free(film);
    }
    film_free(usual);
}

static void strength_goes_from_scaling_to_carving(void)
{
    CarveControls controls = carve_default_controls();

    for (int i = 0; i <= 2; i++) {
        controls.strength = i / 2.0;
        const Film film = film_shoot((Script){.data = &left, .controls = &controls});
        CHECK_WITHIN(film_kept(film, 0, left.discs), 0.49 + 0.22 * i, 0.51 + 0.25 * i);
        film_free(film);
    }
}

static void more_smoothing_is_slower(void)
{
    const Scene scene = {.seed = 5, .discs = {{70, 90, 30, .speed = 150}}};
    CarveControls controls = carve_default_controls();
    double moved[2];

    for (int i = 0; i < 2; i++) {
        controls.smoothing = i ? 10000000000 : 0;
        const Film film =
            film_shoot((Script){.data = &scene, .seconds = 1, .live = true, .controls = &controls});
        moved[i] = film_distance(film, 0, film, film.n_frames - 1);
        film_free(film);
    }
    CHECK_WITHIN(moved[0], 20, 200);
    CHECK_WITHIN(moved[1], 0, moved[0] / 10);
}

static void views_show_the_subject(void)
{
    const Scene scene = {.seed = 6, .discs = {{100, 90, 35, .speed = 40}}};

    for (CarveView view = CARVE_VIEW_SEAMS; view <= CARVE_VIEW_MOTION; view++) {
        const Film film = film_shoot((Script){.data = &scene, .seconds = 0.2, .view = view});
        const uint8_t *subject = picture_pixel(film.frames[3], 52, 90),
                      *ground = picture_pixel(film.frames[3], 150, 90);

        test_case("view %d", view);
        CHECK_WITHIN(film_kept(film, 3, scene.discs), 0.49, 0.51);
        if (view == CARVE_VIEW_SEAMS)
            CHECK(ground[0] > ground[1] + 120 && subject[0] < 245);
        else
            CHECK(subject[1] > ground[1] + 100);
        film_free(film);
    }
}

static void the_look_ahead_is_cut_to_fit_its_memory(void)
{
    static const struct {
        int side, delay;
        int64_t duration, lookahead;
    } cases[] = {{64, 20, 40000000, -1},  {64, 0, 40000000, 0},    {64, 1, 40000000, 1},
                 {64, 256, 1, INT64_MAX}, {8192, 3, 40000000, -1}, {16384, 0, 40000000, -1}};
    CarveEngine *engine = video_engine((CarveParams){.n_threads = 1, .backend = CARVE_BACKEND_CPU});

    for (int i = 0; i < COUNT(cases); i++) {
        const int side = cases[i].side;
        CHECK_EQUAL(carve_configure(engine, &(CarveConfig){CARVE_FORMAT_RGBA,
                                                           {side, side},
                                                           {side / 2, side},
                                                           .frame_duration = cases[i].duration,
                                                           .lookahead = cases[i].lookahead}),
                    CARVE_OK);
        CHECK_EQUAL(carve_frame_delay(engine), cases[i].delay);
        CHECK_EQUAL(carve_latency(engine), cases[i].delay * cases[i].duration);
    }
    carve_close(engine);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_subject_keeps_its_shape_and_the_rest_gives_way_within_bounds),
        TEST(the_height_is_carved_like_the_width),
        TEST(what_moves_against_the_camera_is_kept),
        TEST(a_still_input_gives_a_still_output),
        TEST(a_cut_resets_at_once),
        TEST(pans_flashes_and_fades_are_not_cuts),
        TEST(all_frame_rates_look_alike),
        TEST(strength_goes_from_scaling_to_carving),
        TEST(more_smoothing_is_slower),
        TEST(views_show_the_subject),
        TEST(the_look_ahead_is_cut_to_fit_its_memory),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

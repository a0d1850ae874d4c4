/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The cues and energies: against plain references, and at work on generated footage. */

#include <math.h>
#include <stdlib.h>

#include "tests/support/film.h"
#include "tests/support/reference.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

static void each_energy_gives_the_references_seams(void)
{
    for (int i = 0; i < 80; i++) {
        CarveEngine *engine = video_engine((CarveParams){
            CARVE_MODE_EXACT, 1, i / 4 % 2 ? CARVE_SIMD_C : CARVE_SIMD_AUTO, CARVE_BACKEND_CPU});
        CarveConfig config = {.format = test_between(CARVE_FORMAT_RGB, CARVE_FORMAT_ABGR)};
        CarveControls controls = carve_default_controls();

        config.in.width = test_between(2, 60);
        config.in.height = test_between(1, 30);
        config.out =
            (CarveSize){test_between(carve_max(config.in.width - 12, 1), config.in.width - 1),
                        config.in.height};
        controls.energy = i % CARVE_N_ENERGIES;
        test_case("energy %d, %dx%d to %d", controls.energy, config.in.width, config.in.height,
                  config.out.width);

        const Picture in = picture_new(config.format, config.in, 0),
                      out = picture_new(config.format, config.out, 0);
        CarveFrame input = picture_frame(in), output = picture_frame(out);
        picture_paint(in, i % N_PATTERNS, &test_random);
        const Picture expected = reference_narrow(in, config.out.width, controls.energy);

        /* An empty mask takes even the usual energy the guided way. */
        CHECK_EQUAL(
            carve_set_mask(engine, CARVE_MASK_PROTECT, &(CarveMask){(uint8_t[]){0}, 1, {1, 1}}),
            CARVE_OK);
        CHECK_EQUAL(carve_set_controls(engine, &controls), CARVE_OK);
        CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
        CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
        CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
        CHECK_EQUAL(picture_differences(out, expected), 0);
        carve_close(engine);
        picture_free(in);
        picture_free(out);
        picture_free(expected);
    }
}

static double slanted_line(double x)
{
    return 170 - x * 0.45;
}

static void paint_lines(Picture picture, double time, const void *data)
{
    scene_paint(picture, time, data);
    for (int x = 0; x < picture.plane.width; x++)
        for (int i = 0; i < 2 * 3; i++)
            picture_colour(picture, x, (int)slanted_line(x) + i / 3)[i % 3] = 0;
}

static void a_slanted_line_bends_less_than_half_as_much(void)
{
    const Scene scene = {.seed = 1, .discs = {{90, 50, 25}}};
    CarveControls controls = carve_default_controls();
    double bends[2] = {0};

    for (int i = 0; i < 2; i++) {
        controls.line_weight = -i;
        const Film film = film_shoot((Script){paint_lines, &scene, .controls = &controls});
        const double first = film_place(film, 0, 20, (int)slanted_line(20)),
                     last = film_place(film, 0, 300, (int)slanted_line(300));

        for (int x = 20; x < 300; x += 4)
            bends[i] = fmax(bends[i], fabs(film_place(film, 0, x, (int)slanted_line(x)) - first -
                                           (last - first) * (x - 20) / 280));
        film_free(film);
    }
    CHECK_WITHIN(bends[0], 8, 80);
    CHECK_WITHIN(bends[1], 0, bends[0] / 2);
}

static void who_walks_in_and_stands_still_stays_protected(void)
{
    const Scene scene = {
        .seed = 2, .discs = {{-30, 90, 25, .speed = 100, .stops_at = 1}}, .grain = 2};
    CarveControls controls = carve_default_controls();

    controls.saliency_weight = 0;
    const Film film = film_shoot(
        (Script){.data = &scene, .controls = &controls, .seconds = 8, .rate = 10, .live = true});

    CHECK_WITHIN(film_kept(film, film.n_frames - 1, scene.discs), 0.9, 1.03);
    film_free(film);
}

static void who_leaves_leaves_no_ghost(void)
{
    const Scene scene = {.seed = 2, .discs = {{70, 90, 25, .speed = -100}}, .grain = 2};
    const Film film =
        film_shoot((Script){.data = &scene, .seconds = 2, .rate = 10, .view = CARVE_VIEW_MOTION});

    CHECK_WITHIN(picture_pixel(film.frames[3], 20, 90)[0], 128, 255);
    CHECK_EQUAL(picture_pixel(film.frames[film.n_frames - 1], 35, 90)[0], 0);
    film_free(film);
}

static void paint_flat(Picture picture, double time, const void *grain)
{
    Random noise = {(uint64_t)(time * 1000)};

    for (int i = 0; i < picture.plane.width * picture.plane.height; i++) {
        const int x = i % picture.plane.width, y = i / picture.plane.width;
        const int value = (hypot(x - 110, y - 90) < 25 ? 170 : 90) +
                          random_between(&noise, -*(const int *)grain, *(const int *)grain);
        for (int c = 0; c < 3; c++)
            picture_colour(picture, x, y)[c] = (uint8_t)value;
    }
}

static void denoising_brings_a_grainy_map_closer(void)
{
    CarveControls controls = carve_default_controls();
    double distances[2];

    for (int i = 0; i < 2; i++) {
        controls.denoise = 8 * i;
        const Film clean =
            film_shoot((Script){paint_flat, &(int){0}, .seconds = 0.3, .controls = &controls});
        const Film grainy =
            film_shoot((Script){paint_flat, &(int){6}, .seconds = 0.3, .controls = &controls});
        distances[i] = film_distance(clean, 3, grainy, 3);
        film_free(clean);
        film_free(grainy);
    }
    CHECK_WITHIN(distances[0], 1, 100);
    CHECK_WITHIN(distances[1], 0, distances[0] / 2);
}

static void cues_steer_exact_mode_when_asked(void)
{
    const Scene scene = {.seed = 4, .discs = {{90, 90, 30, .speed = 60, .camouflaged = true}}};
    CarveControls controls = carve_default_controls();

    for (int weight = -1; weight <= 1; weight += 2) {
        controls.motion_weight = weight;
        const Film film = film_shoot((Script){
            .data = &scene, .seconds = 0.08, .mode = CARVE_MODE_EXACT, .controls = &controls});
        CHECK_EQUAL(film_kept(film, 1, scene.discs) > 0.95, weight > 0);
        film_free(film);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(each_energy_gives_the_references_seams),
        TEST(a_slanted_line_bends_less_than_half_as_much),
        TEST(who_walks_in_and_stands_still_stays_protected),
        TEST(who_leaves_leaves_no_ghost),
        TEST(denoising_brings_a_grainy_map_closer),
        TEST(cues_steer_exact_mode_when_asked),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

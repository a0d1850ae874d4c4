/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* carve_skip() saves the work of a frame, and changes no other. The linker sends the calls that
 * render and carve through this file, which counts them. The first argument may be --cuda or
 * --opencl. */

#include <stdatomic.h>
#include <string.h>

#include "carve/exact/general_carver.h"
#include "carve/render/render.h"
#include "tests/support/carving.h"
#include "tests/support/film.h"

static atomic_int n_renderings, n_carvings;

CarveStatus real_render(CarveRenderer *renderer, const CarvePlan *plan,
                        const CarveDeviceImage *output, const CarveDeviceImage *source,
                        bool interlaced) __asm__("__real_carve_render");
CarveStatus count_render(CarveRenderer *renderer, const CarvePlan *plan,
                         const CarveDeviceImage *output, const CarveDeviceImage *source,
                         bool interlaced) __asm__("__wrap_carve_render");
void real_carve(void *frame) __asm__("__real_carve_cpu_frame_carve");
void count_carve(void *frame) __asm__("__wrap_carve_cpu_frame_carve");
CarveDeviceImage real_resize(CarveGeneralCarver *carver, const CarveCarverInput *input,
                             CarveMap *map) __asm__("__real_carve_general_resize");
CarveDeviceImage count_resize(CarveGeneralCarver *carver, const CarveCarverInput *input,
                              CarveMap *map) __asm__("__wrap_carve_general_resize");

CarveStatus count_render(CarveRenderer *renderer, const CarvePlan *plan,
                         const CarveDeviceImage *output, const CarveDeviceImage *source,
                         bool interlaced)
{
    n_renderings++;
    return real_render(renderer, plan, output, source, interlaced);
}

void count_carve(void *frame)
{
    n_carvings++;
    real_carve(frame);
}

CarveDeviceImage count_resize(CarveGeneralCarver *carver, const CarveCarverInput *input,
                              CarveMap *map)
{
    n_carvings++;
    return real_resize(carver, input, map);
}

static const CarveSize size = {96, 54};

static CarveEngine *open_for(CarveMode mode, int n_threads)
{
    return video_engine((CarveParams){mode, n_threads, .backend = tested_backend});
}

/* Receives the frame that is due from the first engine, and receives or skips it in the second. */
static void take_from_both(const Screening both[2], const CarveFrame *input, bool skips)
{
    const CarveConfig *config = &both[0].config;
    CarveFrame expected = video_new(config->format, config->out),
               got = video_new(config->format, config->out);

    CHECK_EQUAL(carve_receive(both[0].engine, &expected), CARVE_OK);
    if (skips) {
        const CarveMap before = *carve_last_map(both[1].engine);

        CHECK_EQUAL(carve_skip(both[1].engine, &got.opaque), CARVE_OK);
        check_maps_agree(carve_last_map(both[1].engine), &before);
    } else {
        CHECK_EQUAL(carve_receive(both[1].engine, &got), CARVE_OK);
        CHECK(videos_equal(&got, &expected, config->format, config->out));
        check_maps_agree(carve_last_map(both[1].engine), carve_last_map(both[0].engine));
    }
    CHECK(got.opaque == input);
    video_free(expected, config->format, config->out);
    video_free(got, config->format, config->out);
}

static void the_frames_that_are_received_keep_their_bytes(void)
{
    static const CarveMode modes[] = {CARVE_MODE_STEADY, CARVE_MODE_REFRAME, CARVE_MODE_EXACT};
    const int n_rounds =
        tested_backend != CARVE_BACKEND_CPU ? test_scaled(12) : test_amount(60, 1500);

    for (int round = 0; round < n_rounds; round++) {
        const CarveMode mode = modes[round % COUNT(modes)];
        const int n_threads = test_between(1, 3), layout = test_between(0, CARVE_N_LAYOUTS - 1);
        CarveEngine *const engines[] = {open_for(mode, n_threads), open_for(mode, n_threads)};
        Screening both[] = {{engines[0]}, {engines[1]}};
        CarveConfig config = random_video_config(size);
        Film *film = film_new(mode == CARVE_MODE_EXACT ? CARVE_FORMAT_RGBA : config.format, size,
                              24, test_between(3, 24), 0);
        int n_taken = 0;

        config.out = (CarveSize){test_between(24, 110), test_between(40, 60)};
        config.max_frame_delay = test_between(-1, 1);
        test_case("round %d: mode %d, view %d, %d threads", round, mode, config.view, n_threads);
        if (test_between(0, 2))
            steer_at_random(engines, 2);
        for (int e = 0; e < 2; e++) {
            CHECK_EQUAL(carve_set_option(engines[e], CARVE_OPTION_LAYOUT, layout), CARVE_OK);
            screening_configure(&both[e], film, config);
        }
        for (int i = 0; i <= film->n_frames; i++) {
            CarveFrame *frame = i < film->n_frames ? &film->frames[i] : NULL;

            if (frame)
                frame->opaque = frame;
            for (int e = 0; e < 2; e++)
                CHECK_EQUAL(carve_send(engines[e], frame), CARVE_OK);
            while (carve_peek(engines[0]) == CARVE_OK)
                take_from_both(both, &film->frames[n_taken++], test_between(0, 1));
        }
        CHECK_EQUAL(n_taken, film->n_frames);
        carve_close(engines[0]);
        carve_close(engines[1]);
        film_free(film);
    }
}

static void a_skipped_frame_is_neither_rendered_nor_carved(void)
{
    static const struct {
        CarveMode mode;
        CarveEnergy energy;
        CarveView view;
    } cases[] = {
        {CARVE_MODE_STEADY},
        {CARVE_MODE_REFRAME},
        {CARVE_MODE_EXACT},
        {CARVE_MODE_EXACT, CARVE_ENERGY_FORWARD},
        {CARVE_MODE_EXACT, .view = CARVE_VIEW_ENERGY},
    };
    Film *film = film_new(CARVE_FORMAT_RGBA, size, 3, 3, 0);

    for (int i = 0; i < 2 * COUNT(cases); i++) {
        const CarveEnergy energy = cases[i / 2].energy;
        Screening s = {open_for(cases[i / 2].mode, 1 + i % 2)};

        test_case("case %d, with %d threads", i / 2, 1 + i % 2);
        CHECK_EQUAL(carve_set_option(s.engine, CARVE_OPTION_ENERGY, energy), CARVE_OK);
        screening_configure(&s, film, (CarveConfig){.out = {60, 54}, .view = cases[i / 2].view});
        n_renderings = n_carvings = 0;
        for (int frame = 0; frame < 2; frame++) {
            film->frames[frame].n_regions = 0;
            CHECK_EQUAL(carve_send(s.engine, &film->frames[frame]), CARVE_OK);
            CHECK_EQUAL(carve_send(s.engine, NULL), CARVE_OK);
            CHECK_EQUAL(carve_skip(s.engine, NULL), CARVE_OK);
        }
        CHECK_EQUAL(n_renderings + n_carvings, 0);
        screening_send(&s, &film->frames[0]);
        screening_send(&s, NULL);
        CHECK(n_renderings + n_carvings > 0);
        carve_close(s.engine);
    }
    film_free(film);
}

static void only_a_frame_that_is_due_is_skipped(void)
{
    Film *film = film_new(CARVE_FORMAT_I420, size, 1, 1, 0);
    Screening s = {open_for(CARVE_MODE_STEADY, 1)};

    CHECK_EQUAL(carve_skip(s.engine, NULL), CARVE_NEED_MORE);
    screening_configure(&s, film, (CarveConfig){.out = {60, 54}, .lookahead = -1});
    CHECK_EQUAL(carve_send(s.engine, &film->frames[0]), CARVE_OK);
    CHECK_EQUAL(carve_skip(s.engine, NULL), CARVE_NEED_MORE);
    CHECK_EQUAL(carve_send(s.engine, NULL), CARVE_OK);
    CHECK_EQUAL(carve_skip(s.engine, NULL), CARVE_OK);
    CHECK_EQUAL(carve_skip(s.engine, NULL), CARVE_END);
    CHECK_EQUAL(carve_last_pane_count(s.engine), 0);
    carve_interrupt(s.engine);
    CHECK_EQUAL(carve_skip(s.engine, NULL), CARVE_INTERRUPTED);
    carve_close(s.engine);
    film_free(film);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(the_frames_that_are_received_keep_their_bytes),
        TEST(a_skipped_frame_is_neither_rendered_nor_carved),
        TEST(only_a_frame_that_is_due_is_skipped),
    };

    take_backend_argument(&argc, &argv);
    /* Only the first test depends on the back end. */
    return test_main(tests, tested_backend != CARVE_BACKEND_CPU ? 1 : COUNT(tests), argc, argv);
}

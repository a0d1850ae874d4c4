/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/film.h"

#include <math.h>
#include <stdlib.h>

#include "tests/support/test.h"

enum {
    DITHER = 8, /* rows over which the ramp's rounding averages out */
};

static Picture paint(const Script *script, double time)
{
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, script->in, 0);

    (script->paint ? script->paint : scene_paint)(picture, time, script->data);
    for (int y = 0; y < script->in.height; y++)
        for (int x = 0; x < script->in.width; x++)
            picture_pixel(picture, x, y)[3] =
                (uint8_t)(x * 255.0 / script->in.width + (y % DITHER + 0.5) / DITHER);
    return picture;
}

static CarveEngine *start(const Script *script)
{
    const CarveConfig config = {
        .format = CARVE_FORMAT_RGBA,
        .in = script->in,
        .out = script->out,
        .view = script->view,
        .frame_duration = script->irregular ? 0 : (int64_t)ceil(1e9 / script->rate),
        .lookahead = script->live ? 0 : -1,
    };
    CarveEngine *engine;

    CHECK_EQUAL(carve_open(&engine, &(CarveParams){.mode = script->mode,
                                                   .n_threads = 1,
                                                   .backend = CARVE_BACKEND_CPU}),
                CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    for (CarveMaskKind kind = 0; kind < CARVE_N_MASKS; kind++)
        CHECK_EQUAL(carve_set_mask(engine, kind, script->masks[kind]), CARVE_OK);
    if (script->controls)
        CHECK_EQUAL(carve_set_controls(engine, script->controls), CARVE_OK);
    return engine;
}

Film film_shoot(Script script)
{
    script.rate = script.rate ? script.rate : 25;
    script.in = script.in.width ? script.in : (CarveSize){320, 180};
    script.out = script.out.width ? script.out : (CarveSize){script.in.width / 2, script.in.height};

    const int n = carve_max((int)lrint(script.seconds * script.rate), 1);
    const Film film = {script.in, n, must_allocate(n, sizeof(Picture)),
                       must_allocate(n, sizeof(CarveMap)), must_allocate(n, sizeof(double))};
    CarveEngine *engine = start(&script);
    int n_received = 0;

    for (int i = 0; i <= n; i++) {
        CarveFrame frame = {0};
        if (i < n) {
            film.times[i] =
                (i + (script.irregular && i ? test_between(-45, 45) / 100.0 : 0)) / script.rate;
            frame = picture_frame(paint(&script, film.times[i]));
            frame.opaque = frame.data[0];
            frame.time = (int64_t)(film.times[i] * 1e9);
            if (script.direct)
                script.direct(engine, &frame, film.times[i], script.data);
        }
        CHECK_EQUAL(carve_send(engine, i < n ? &frame : NULL), CARVE_OK);
        for (; carve_peek(engine) == CARVE_OK; n_received++) {
            film.frames[n_received] = picture_new(CARVE_FORMAT_RGBA, script.out, 0);
            frame = picture_frame(film.frames[n_received]);
            CHECK_EQUAL(carve_receive(engine, &frame), CARVE_OK);
            film.maps[n_received] = *carve_last_map(engine);
            free(frame.opaque);
        }
        CHECK(!script.live || n_received == carve_min(i + 1, n));
    }
    CHECK_EQUAL(n_received, n);
    carve_close(engine);
    return film;
}

void film_free(Film film)
{
    for (int i = 0; i < film.n_frames; i++)
        picture_free(film.frames[i]);
    free(film.frames);
    free(film.maps);
    free(film.times);
}

int film_frame_at(Film film, double time)
{
    int frame = 0;
    while (frame < film.n_frames - 1 && film.times[frame] < time - 1e-6)
        frame++;
    return frame;
}

double film_origin(Film film, int frame, int x, int y)
{
    const Picture picture = film.frames[frame];
    const int top = carve_clamp(y - DITHER / 2, 0, picture.plane.height - DITHER);
    double sum = 0;

    for (int i = 0; i < DITHER; i++)
        sum += picture_pixel(picture, x, top + i)[3];
    return sum / DITHER * film.in.width / 255;
}

double film_place(Film film, int frame, double x, int y)
{
    const int width = film.frames[frame].plane.width;
    double before = film_origin(film, frame, 0, y);

    for (int i = 1; i < width && before <= x; i++) {
        const double origin = film_origin(film, frame, i, y);
        if (origin > x)
            return i - (origin - x) / (origin - before);
        before = origin;
    }
    return before > x ? 0 : width - 1;
}

double film_kept(Film film, int frame, const Disc *disc)
{
    const double x = disc_x(disc, film.times[frame]);
    const int y = (int)disc->y * film.frames[frame].plane.height / film.in.height;
    return (film_place(film, frame, x + disc->radius, y) -
            film_place(film, frame, x - disc->radius, y)) /
           (2 * disc->radius);
}

double film_distance(Film a, int frame_a, Film b, int frame_b)
{
    const CarveSize size = picture_size(a.frames[0]);
    double sum = 0;

    for (int i = 1; i <= 3; i++)
        for (int x = 0; x < size.width; x++)
            sum += fabs(film_origin(a, frame_a, x, i * size.height / 4) -
                        film_origin(b, frame_b, x, i * size.height / 4));
    return sum / (3 * size.width);
}

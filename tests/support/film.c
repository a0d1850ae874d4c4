/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/film.h"

#include <stdlib.h>

#include "tests/support/checkdsp.h"

static Scene random_scene(CarveSize size)
{
    Scene scene = {.seed = random_bits(&test_random), .grain = 2};

    for (int i = 0; i < COUNT(scene.discs); i++) {
        scene.discs[i] = (Disc){.y = size.height / 2.0, .radius = size.height / 6.0};
        scene.discs[i].x = test_between(0, size.width);
        scene.discs[i].sway = test_between(2, size.width / 8);
    }
    return scene;
}

Film *film_new(CarveFormat format, CarveSize size, int n_frames, int shot_length, int64_t start)
{
    Film *film = must_allocate(1, sizeof *film);
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, size, 0);
    Scene scene = {0};
    int region_rarity = 0;

    CHECK(n_frames <= FILM_MAX_FRAMES);
    film->format = format;
    film->size = size;
    film->n_frames = n_frames;
    for (int i = 0; i < n_frames; i++) {
        CarveFrame *frame = &film->frames[i];
        const double time = (double)(i * FILM_STEP) / CARVE_SECOND;
        const int side = size.height / 4;

        if (i % shot_length == 0) {
            scene = random_scene(size);
            region_rarity = test_between(1, 30);
        }
        scene_paint(picture, time, &scene);
        *frame = video_from(picture, format);
        frame->time = start + i * FILM_STEP + test_between(0, 500000);
        film->regions[i] =
            (CarveRegion){{(int)disc_x(scene.discs, time) - side / 2, side, side, side}, true};
        frame->regions = &film->regions[i];
        frame->n_regions = test_between(0, i % shot_length ? region_rarity : 1) == 0;
    }
    picture_free(picture);
    return film;
}

void film_free(Film *film)
{
    for (int i = 0; i < film->n_frames; i++)
        video_free(film->frames[i], film->format, film->size);
    free(film);
}

void screening_configure(Screening *s, const Film *film, CarveConfig config)
{
    config.format = film->format;
    config.in = film->size;
    config.frame_duration = FILM_STEP;
    s->config = config;
    CHECK_EQUAL(carve_configure(s->engine, &config), CARVE_OK);
}

static uint64_t digest_of(const CarveFrame *frame, const CarveConfig *config)
{
    const CarveImage image = carve_frame_image(frame, config->format, config->out);
    uint64_t hash = 0;

    for (const CarvePlane *p = image.planes; p < image.planes + image.n_planes; p++)
        for (int y = 0; y < p->height; y++)
            hash = digest(hash, carve_row(*p, y), (size_t)p->width * p->pixel_size);
    return hash;
}

void screening_send(Screening *s, const CarveFrame *frame)
{
    CHECK_EQUAL(carve_send(s->engine, frame), CARVE_OK);
    while (carve_peek(s->engine) == CARVE_OK) {
        CarveFrame result = video_new(s->config.format, s->config.out);

        CHECK_EQUAL(carve_receive(s->engine, &result), CARVE_OK);
        CHECK(s->n_results < FILM_MAX_FRAMES);
        s->digests[s->n_results++] = digest_of(&result, &s->config);
        video_free(result, s->config.format, s->config.out);
    }
}

void screening_run(Screening *s, const Film *film)
{
    for (int i = 0; i < film->n_frames; i++)
        screening_send(s, &film->frames[i]);
    screening_send(s, NULL);
}

void check_screenings_agree(const Screening *a, const Screening *b, int begin, int end)
{
    int first_difference = begin;

    CHECK(end <= a->n_results && end <= b->n_results);
    while (first_difference < end && a->digests[first_difference] == b->digests[first_difference])
        first_difference++;
    CHECK_EQUAL(first_difference, end);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Random films of several shots, and engines that note what they make of them, for tests that
 * compare two ways to the same result. */

#ifndef TESTS_FILM_H
#define TESTS_FILM_H

#include "tests/support/test.h"
#include "tests/support/video.h"

#define FILM_STEP INT64_C(40000000) /* nanoseconds */

enum {
    FILM_MAX_FRAMES = 256,
};

typedef struct Film {
    CarveFormat format;
    CarveSize size;
    int n_frames;
    CarveFrame frames[FILM_MAX_FRAMES];
    CarveRegion regions[FILM_MAX_FRAMES];
} Film;

/* It has moving subjects, a cut every `shot_length` frames, and detected regions that come and go.
 * Frame i has a timestamp up to half a millisecond after `start` + i steps. */
Film *film_new(CarveFormat format, CarveSize size, int n_frames, int shot_length, int64_t start);
void film_free(Film *film);

typedef struct Screening {
    CarveEngine *engine;
    CarveConfig config;
    int n_results;
    uint64_t digests[FILM_MAX_FRAMES]; /* of each result's pixels */
} Screening;

/* Configures the engine with `config`, for the film's format, size and frame rate. */
void screening_configure(Screening *screening, const Film *film, CarveConfig config);

/* Sends a frame, or NULL, and receives all that is due. */
void screening_send(Screening *screening, const CarveFrame *frame);

/* Sends the whole film, and drains. */
void screening_run(Screening *screening, const Film *film);

/* Checks that the results from `begin` up to `end` are there, and the same. */
void check_screenings_agree(const Screening *a, const Screening *b, int begin, int end);

#endif

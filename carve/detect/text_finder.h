/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds level lines of text in one picture: subtitles, lower thirds, headlines and slides. */

#ifndef CARVE_DETECT_TEXT_FINDER_H
#define CARVE_DETECT_TEXT_FINDER_H

#include "carve/base/arena.h"

enum {
    CARVE_MAX_TEXT_LINES = 32
};

/* This is only scratch memory: nothing is kept from one picture to the next. */
typedef struct CarveTextFinder {
    uint8_t *stems;  /* for each pixel, the contrast of the upright edge that runs through it */
    uint16_t *tiles; /* sums of `stems`; zero where the search has been */
} CarveTextFinder;

/* `max_area` is the most pixels that a picture will have. */
void carve_text_finder_reserve(CarveTextFinder *finder, CarveArena *arena, int max_area);

/* Returns the number of lines, whose boxes lie within the picture. `luma` is upright and 8-bit,
 * with sides from 64 to 1280. The sizes of letters that are looked for suit about 640x360. */
int carve_find_text(CarveTextFinder *finder, CarvePlane luma, CarveBox lines[CARVE_MAX_TEXT_LINES]);

#endif

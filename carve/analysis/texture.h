/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Luma with its brightness and contrast taken out, so that blocks still match through a fade or a
 * flash. */

#ifndef CARVE_ANALYSIS_TEXTURE_H
#define CARVE_ANALYSIS_TEXTURE_H

#include "carve/arena.h"

enum {
    CARVE_TEXTURE_ZERO = 128,
    CARVE_TEXTURE_MARGIN = 16, /* pixels of that value, all round */
    CARVE_N_LEVELS = 4,        /* of a pyramid; each is half the size of the one before */
};

CarvePlane carve_take_texture(CarveArena *arena, CarveSize size);

/* `scratch` has a number for each pixel. */
void carve_texture_make(CarvePlane plane, CarvePlane luma, int16_t *scratch);

void carve_texture_copy(CarvePlane dst, CarvePlane src);

#endif

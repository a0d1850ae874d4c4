/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Luma with its brightness and contrast taken out, so that blocks still match through a fade or a
 * flash. */

#ifndef CARVE_ANALYSIS_HIGHPASS_H
#define CARVE_ANALYSIS_HIGHPASS_H

#include "carve/base/arena.h"

enum {
    CARVE_HIGHPASS_ZERO = 128,
    CARVE_HIGHPASS_MARGIN = 16, /* pixels of that value, all round */
    CARVE_N_LEVELS = 4,         /* of a pyramid; each is half the size of the one before */
};

CarvePlane carve_take_highpass(CarveArena *arena, CarveSize size);

/* `scratch` has a number for each pixel. */
void carve_highpass(CarvePlane plane, CarvePlane luma, int16_t *scratch);

void carve_highpass_copy(CarvePlane dst, CarvePlane src);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A high-pass filter for luma: each pixel less the mean around it, scaled to a standard contrast.
 * Blocks of the result still match through a fade or a flash. */

#ifndef CARVE_ANALYSIS_HIGHPASS_H
#define CARVE_ANALYSIS_HIGHPASS_H

#include "carve/base/arena.h"

enum {
    CARVE_HIGHPASS_ZERO = 128,
    CARVE_HIGHPASS_MARGIN = 16, /* pixels of that value, on every side of the plane */
};

/* Takes room for a plane and its margin. It may be up to CARVE_MAX_THUMBNAIL_SIDE wide. */
CarvePlane carve_take_highpass(CarveArena *arena, CarveSize size);

/* `scratch` has a number for each pixel. */
void carve_highpass(CarvePlane dst, CarvePlane luma, int16_t *scratch);

void carve_highpass_copy(CarvePlane dst, CarvePlane src);

#endif

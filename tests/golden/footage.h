/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The clip that the stored checksums are made from. It is drawn in integers, so that it is the same
 * on every machine, and it has something for each cue and for the cut detector. */

#ifndef TESTS_GOLDEN_FOOTAGE_H
#define TESTS_GOLDEN_FOOTAGE_H

#include "tests/support/picture.h"

enum {
    FOOTAGE_FRAMES = 64,
};

/* Paints a frame, at the size of the RGBA picture. */
void footage_paint(Picture picture, int frame);

/* The box around the main subject in that frame. */
CarveBox footage_subject(CarveSize size, int frame);

#endif

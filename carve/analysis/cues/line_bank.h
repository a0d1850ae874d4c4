/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A bank of line filters: a Gaussian along each direction, and its second derivative across, at two
 * scales. Each tap is the pixel nearest to its place. */

#ifndef CARVE_ANALYSIS_CUES_LINE_BANK_H
#define CARVE_ANALYSIS_CUES_LINE_BANK_H

#include "carve/backend/device.h"

enum {
    CARVE_N_ANGLES = 12, /* over half a turn, from the rows towards the bottom */
};

/* Deviations, in cells. */
#define CARVE_LINE_LENGTH 5.0f
#define CARVE_LINE_FINE 1.0f
#define CARVE_LINE_COARSE 2.0f

typedef struct CarveLineBank {
    CarvePlane responses; /* as the line_across op leaves them; they have to be pulled */
    CarveOpArgs source, along[CARVE_N_ANGLES], across[CARVE_N_ANGLES];
} CarveLineBank;

void carve_line_bank_layout(CarveLineBank *bank, CarveArena *shared, CarveSize cells);
void carve_line_bank_run(CarveLineBank *bank, CarveDevice *device, CarvePlane cells);

#endif

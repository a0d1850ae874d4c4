/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A bank of oriented line filters: a Gaussian along each direction, and a Gaussian's second
 * derivative across it, at two scales. Each tap is the pixel nearest to its ideal position. */

#ifndef CARVE_ANALYSIS_CUES_LINE_BANK_H
#define CARVE_ANALYSIS_CUES_LINE_BANK_H

#include "carve/backend/workspace.h"

enum {
    CARVE_N_ANGLES = 12, /* over half a turn, clockwise from the rows */
};

/* Standard deviations, in pixels of the colour thumbnail: along a line, and across it. */
#define CARVE_LINE_LENGTH 5.0f
#define CARVE_LINE_FINE 1.0f
#define CARVE_LINE_COARSE 2.0f

typedef struct CarveLineBank {
    CarveMirror responses; /* as the op line_across leaves them */
    CarveOpCall source, along[CARVE_N_ANGLES], across[CARVE_N_ANGLES];
} CarveLineBank;

void carve_line_bank_reserve(CarveLineBank *bank, CarveWorkspace *workspace, CarveSize size);

/* Filters a colour thumbnail, and fetches the responses. Returns false if the device fails. */
bool carve_line_bank_run(CarveLineBank *bank, CarveDevice *device, CarveDevicePlane colour);

#endif

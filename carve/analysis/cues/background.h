/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A model of what a fixed camera sees when nobody is there. */

#ifndef CARVE_ANALYSIS_CUES_BACKGROUND_H
#define CARVE_ANALYSIS_CUES_BACKGROUND_H

#include "carve/backend/device.h"

typedef struct CarveBackground {
    CarvePlane foreground; /* 255 or 0 for each cell */
    CarvePlane verdicts;   /* of the mixture op */
    CarvePlane state;      /* never leaves the back end */
    int32_t *patch;
} CarveBackground;

void carve_background_layout(CarveBackground *model, CarveArena *shared, CarveSize cells);

/* Takes all that is in sight for background. */
void carve_background_start(CarveBackground *model, CarveDevice *device, CarvePlane cells);

/* `cells` must be on the host too. `step` is in seconds. */
bool carve_background_update(CarveBackground *model, CarveDevice *device, CarvePlane cells,
                             float step);

#endif

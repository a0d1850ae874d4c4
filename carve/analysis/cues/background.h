/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Background subtraction: a Gaussian mixture model (GMM) of what a fixed camera sees when nobody is
 * there. */

#ifndef CARVE_ANALYSIS_CUES_BACKGROUND_H
#define CARVE_ANALYSIS_CUES_BACKGROUND_H

#include "carve/backend/workspace.h"

typedef struct CarveBackground {
    CarvePlane foreground;  /* the result: 255 or 0 for each pixel */
    CarveMirror matches;    /* what the op gmm_update gives */
    CarveDevicePlane state; /* the mixtures, which never leave the device */
    int32_t *blob;          /* the pixels of one connected component */
} CarveBackground;

void carve_background_reserve(CarveBackground *model, CarveWorkspace *workspace, CarveSize size);

/* Takes all of a colour thumbnail for background. */
void carve_background_start(CarveBackground *model, CarveDevice *device, CarveDevicePlane colour);

/* Takes the next one, `step` seconds later. Returns false if the device fails. */
bool carve_background_update(CarveBackground *model, CarveDevice *device, CarveMirror colour,
                             float step);

#endif

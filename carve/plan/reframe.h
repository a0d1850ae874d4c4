/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps the composer supplied with glimpses of the frames ahead, and with a brief. */

#ifndef CARVE_PLAN_REFRAME_H
#define CARVE_PLAN_REFRAME_H

#include "carve/base/options.h"
#include "carve/compose/composer.h"
#include "carve/plan/glimpses.h"

/* It starts as zeros, except for the settings at the top of CarveComposer. */
typedef struct CarveReframer {
    CarveComposer composer;
    CarveBrief brief;
    CarveSight sight; /* as it was when a frame was last composed */
    CarveGlimpse glimpses[CARVE_MAX_SIGHT];
    int n_reusable; /* of those, which were made with this orientation, and the present mask */
    CarveOrientation orientation;
} CarveReframer;

typedef struct CarveReframeInput {
    const CarveConfig *config;
    const CarveOptions *options;
    CarveLayout layout;
    CarveAhead ahead;
    const CarveCellGeometry *geometry;
    const CarveCells *mask_protection;
    bool starts; /* the frame before was not composed, or is of another shot */
} CarveReframeInput;

CarveComposition carve_reframe(CarveReframer *reframer, const CarveReframeInput *input);

/* Sets the brief and the first glimpse as carve_reframe() would, and composes nothing. */
void carve_reframer_glance(CarveReframer *reframer, const CarveReframeInput *input);

/* Has all glimpses made anew, since the geometry or the mask's protection has changed. */
void carve_reframer_forget(CarveReframer *reframer);

/* Makes the columns that hold subjects incompressible, so that a widened window squeezes only what
 * lies between them. */
void carve_spare_subjects(CarveCells *compressibility, const CarveCells *importance);

#endif

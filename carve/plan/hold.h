/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides when the picture holds still. People who only talk move a little all the time, and a mesh
 * that followed them would make the room behind them swim. */

#ifndef CARVE_PLAN_HOLD_H
#define CARVE_PLAN_HOLD_H

#include "carve/plan/text.h"

/* A compressibility to head for, and the text for which it is even. */
typedef struct CarveTarget {
    CarveCells compressibility;
    CarveTextCells text;
} CarveTarget;

typedef struct CarveHoldInput {
    const CarveOutlook *outlook;
    const CarveCells *faces; /* their protection, with no margin */
    float ratio;             /* as in CarveShape */
} CarveHoldInput;

/* Whether the camera is fixed, and the target that is held is nearly as good as a fresh one. */
bool carve_can_hold(const CarveTarget *held, const CarveTarget *fresh, const CarveHoldInput *input);

#endif

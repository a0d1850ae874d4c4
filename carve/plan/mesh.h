/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a pane's mesh: gives each cell a local scale, and lays the cells end to end. */

#ifndef CARVE_PLAN_MESH_H
#define CARVE_PLAN_MESH_H

#include "carve/plan/cells.h"
#include "carve/plan/shape.h"
#include "carve/values/plan.h"

typedef struct CarveMeshInput {
    const CarveCells *compressibility, *protection;
    int length;       /* of the source along the carved axis, in pixels */
    CarveShape shape; /* its ratio is the share of the source that fills the pane, undistorted */
    float strength;   /* from 0, for uniform scaling, to 1 */
} CarveMeshInput;

/* Fits the pane's window of the source to the output. It gets no mesh if it has the output's shape
 * already, or the strength is 0. Returns whether what is protected had to be scaled. */
bool carve_fit_pane(CarvePane *pane, const CarveMeshInput *input);

#endif

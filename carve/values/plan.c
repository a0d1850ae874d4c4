/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/values/plan.h"

#include <string.h>

void carve_plan_uniform(CarvePlan *plan, CarveSize out, CarveAxis axis)
{
    CarvePane *pane = plan->panes;

    plan->n_panes = 1;
    plan->scales_protected = plan->crops_protected = false;
    plan->layout = CARVE_LAYOUT_SINGLE;
    plan->backdrop = (CarveBackdrop){CARVE_FILL_COLOR, {CARVE_WHOLE, CARVE_WHOLE}};
    pane->from[CARVE_AXIS_X] = pane->from[CARVE_AXIS_Y] = CARVE_WHOLE;
    pane->to = (CarveBox){0, 0, out.width, out.height};
    pane->axis = axis;
    pane->has_mesh = false;
}

void carve_uniform_mesh(CarveMesh mesh, int length, CarveWindow window)
{
    for (int i = 0; i <= CARVE_KNOTS; i++)
        mesh[0][i] = (int32_t)lrint((window.begin + (window.end - window.begin) * i / CARVE_KNOTS) *
                                    length * CARVE_ONE);
    for (int row = 1; row < CARVE_MAP_ROWS; row++)
        memcpy(mesh[row], mesh[0], sizeof *mesh);
}

void carve_pane_mesh(CarveMesh mesh, const CarvePane *pane, CarveSize in, CarveAxis axis)
{
    if (pane->has_mesh && axis == pane->axis)
        memcpy(mesh, pane->mesh, sizeof pane->mesh);
    else
        carve_uniform_mesh(mesh, carve_length(in, axis), pane->from[axis]);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the planner decides for a frame, and all that the renderer is told. It is a plain value. */

#ifndef CARVE_VALUES_PLAN_H
#define CARVE_VALUES_PLAN_H

#include "carve/base/common.h"

/* A part of the source along one axis, as shares of its length from 0 to 1. */
typedef struct CarveWindow {
    double begin, end;
} CarveWindow;

#define CARVE_WHOLE ((CarveWindow){0, 1})

static inline bool carve_is_whole(CarveWindow window)
{
    return window.begin == 0 && window.end == 1;
}

/* Shows a rectangle of the source in a rectangle of the output. */
typedef struct CarvePane {
    CarveWindow from[CARVE_N_AXES];
    /* It must lie inside the output. Its edges that are not the output's must be at multiples of
     * four pixels, so that they also fall between chroma samples, in both fields. */
    CarveBox to;
    CarveAxis axis; /* along which the picture is cropped or carved to change its shape */
    bool has_mesh;  /* without one, the picture is scaled uniformly */
    CarveMesh mesh; /* for `axis`; its rows run from one end of from[axis] to the other */
} CarvePane;

/* What is shown where there is no pane. */
typedef struct CarveBackdrop {
    CarveFill kind;
    CarveWindow from[CARVE_N_AXES]; /* the part of the source that is blurred over the output */
    uint8_t rgb[3];
    CarveColorMatrix matrix; /* these two say how a YUV format stores that colour */
    bool is_full_range;
} CarveBackdrop;

typedef struct CarvePlan {
    CarveLayout layout; /* only a label */
    int n_panes;
    CarvePane panes[CARVE_MAX_PANES]; /* they must not overlap in the output */
    CarveBackdrop backdrop;
    /* Whether what is protected did not fit, and what became of it. */
    bool scales_protected, crops_protected;
} CarvePlan;

/* Sets a plan that scales the whole source uniformly to the whole output. */
void carve_plan_uniform(CarvePlan *plan, CarveSize out, CarveAxis axis);

/* Sets a mesh that spreads a window evenly over the output. The source is `length` pixels long. */
void carve_uniform_mesh(CarveMesh mesh, int length, CarveWindow window);

/* Sets the mesh that a pane comes to along either axis, for a source of size `in`. */
void carve_pane_mesh(CarveMesh mesh, const CarvePane *pane, CarveSize in, CarveAxis axis);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fits a composition to the output's pixels, and gives a mesh to each pane that needs one. */

#ifndef CARVE_PLAN_PANES_H
#define CARVE_PLAN_PANES_H

#include "carve/base/options.h"
#include "carve/plan/mesh.h"
#include "carve/values/bounds.h"

/* A view whose shape is within this share of its pane's is scaled, and not carved. The second is
 * for the caller's plan, whose numbers may have been typed. */
#define CARVE_COMPOSED_TOLERANCE 1e-4
#define CARVE_GIVEN_TOLERANCE 0.02

/* The plan starts as a uniform one, and stays so if no pane is left with any pixels. `mesh` is for
 * the whole source. A view within `tolerance` of its pane's shape, as a share of it, is scaled. */
void carve_place_panes(CarvePlan *plan, const CarveComposition *composition,
                       const CarveConfig *config, CarveMeshInput mesh, double tolerance);

/* Whether any view is outside that tolerance. If none is, the panes do not depend on the mesh's
 * cells. `axis` is the one that is carved. */
bool carve_is_misshapen(const CarveComposition *composition, const CarveConfig *config,
                        CarveAxis axis, double tolerance);

/* Sets the backdrop of a plan that has its panes. */
void carve_place_backdrop(CarvePlan *plan, const CarveConfig *config, const CarveOptions *options);

#endif

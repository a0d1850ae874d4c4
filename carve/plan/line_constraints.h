/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps lines straight. A slanted line bends wherever the slack changes along it, and any line that
 * crosses the rows bends where they differ. So along a line, neighbouring cells are tied together.
 */

#ifndef CARVE_PLAN_LINE_CONSTRAINTS_H
#define CARVE_PLAN_LINE_CONSTRAINTS_H

#include "carve/plan/cells.h"

void carve_stiffen(CarveCells *slack, const CarveCells *importance, const CarveCells *lines,
                   const CarveCells *slants, const CarveCells *guard);

#endif

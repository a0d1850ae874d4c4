/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps lines straight. A slanted line bends wherever the compressibility changes along a row, and
 * any line that crosses rows bends where they differ. So the compressibility is regularised: it is
 * made smoother the more lines there are. */

#ifndef CARVE_PLAN_LINE_CONSTRAINTS_H
#define CARVE_PLAN_LINE_CONSTRAINTS_H

#include "carve/plan/outlook.h"

void carve_straighten_lines(CarveCells *compressibility, const CarveOutlook *outlook);

#endif

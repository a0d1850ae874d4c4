/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps lines of text evenly scaled. All text shares one set of columns, which gets one scale, and
 * one set of rows, which get the same mesh, so that letters do not lean either. */

#ifndef CARVE_PLAN_TEXT_H
#define CARVE_PLAN_TEXT_H

#include "carve/plan/protection.h"
#include "carve/plan/temporal_filter.h"

/* How far each column and each row of cells holds text, from 0 to 1. */
typedef struct CarveTextCells {
    float columns[CARVE_CELL_COLUMNS], rows[CARVE_MAP_ROWS];
} CarveTextCells;

typedef struct CarveTextFilter {
    CarveTextCells target, sections[CARVE_N_LOWPASS_SECTIONS];
} CarveTextFilter;

/* Makes the target cover the text ahead. It only grows, until no text is left, so that the picture
 * need not move for each new subtitle. Returns whether there is any text. */
bool carve_text_retarget(CarveTextFilter *filter, CarveAhead ahead,
                         const CarveCellGeometry *geometry);

/* These are as for a CarveCellFilter. */
void carve_text_jump(CarveTextFilter *filter);
void carve_text_advance(CarveTextFilter *filter, float progress);

static inline const CarveTextCells *carve_filtered_text(const CarveTextFilter *filter)
{
    return &filter->sections[CARVE_N_LOWPASS_SECTIONS - 1];
}

#endif

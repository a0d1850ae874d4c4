/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps lines of text evenly scaled. All text shares one set of columns, which gets one scale, and
 * one set of rows, which get the same mesh, so that letters do not lean either. */

#ifndef CARVE_PLAN_TEXT_H
#define CARVE_PLAN_TEXT_H

#include "carve/plan/protection.h"

/* The columns and the rows of cells that hold text. */
typedef struct CarveTextCells {
    bool columns[CARVE_CELL_COLUMNS], rows[CARVE_MAP_ROWS];
    bool has_text;
    bool has_callers; /* some of it is from the caller's own detector */
} CarveTextCells;

/* Finds the text in all the frames ahead. */
CarveTextCells carve_find_text_cells(CarveAhead ahead, const CarveCellGeometry *geometry);

/* Whether a compressibility that was evened out for the text `evened` serves `text` as well. */
bool carve_text_is_covered(const CarveTextCells *text, const CarveTextCells *evened);

/* Evens out the compressibility over the text, and a margin. The rows nearby follow in part.
 * `protection` comes before the text, and in those rows so do the margins that `with_margins` adds
 * to it. */
void carve_even_out_text(CarveCells *compressibility, const CarveTextCells *text,
                         const CarveCells *protection, const CarveCells *with_margins);

#endif

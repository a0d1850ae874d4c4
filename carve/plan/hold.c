/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/hold.h"

/* The share of its length that holding still may cost any column of a face. */
static const float face_tolerance = 0.06f;
/* The same for the picture as a whole, weighted by importance. */
static const float picture_tolerance = 0.12f;

bool carve_can_hold(const CarveTarget *held, const CarveTarget *fresh, const CarveHoldInput *input)
{
    const float change = fabsf(1 - input->ratio);
    const CarveCells *importance = &input->outlook->layers[CARVE_LAYER_IMPORTANCE];
    float loss = 0, total = 0;

    if (input->outlook->camera_speed > CARVE_FIXED_CAMERA_SPEED ||
        !carve_text_is_covered(&fresh->text, &held->text))
        return false;
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int x = 0; x < CARVE_CELL_COLUMNS; x++) {
            const float lost = change * (held->compressibility.cells[row][x] -
                                         fresh->compressibility.cells[row][x]);

            if (input->faces->cells[row][x] >= CARVE_FIRM && lost > face_tolerance)
                return false;
            loss += importance->cells[row][x] * lost;
            total += importance->cells[row][x];
        }
    return loss <= picture_tolerance * total;
}

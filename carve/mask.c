/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/mask.h"

#include "carve/stencils.h"

static float level_at(CarvePlane mask, CarvePlane frame, int x, int y)
{
    if (!mask.data)
        return 0;
    return carve_mask_level((uint8_t)carve_interpolate(mask,
                                                       carve_locate(x, frame.width, mask.width),
                                                       carve_locate(y, frame.height, mask.height)));
}

void carve_mask_marks(CarvePlane marks, const CarvePlane masks[CARVE_N_MASKS])
{
    for (int y = 0; y < marks.height; y++)
        for (int x = 0; x < marks.width; x++) {
            const float protection = level_at(masks[CARVE_MASK_PROTECT], marks, x, y);
            uint8_t mark = (uint8_t)(protection * (CARVE_MARK_REMOVE - 1));

            if (protection == 1)
                mark = CARVE_MARK_PROTECT;
            else if (level_at(masks[CARVE_MASK_REMOVE], marks, x, y) == 1)
                mark = CARVE_MARK_REMOVE;
            carve_row(marks, y)[x] = mark;
        }
}

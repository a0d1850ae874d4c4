/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/exact/mask_bias.h"

#include "carve/ops/op_table.h"

static float level_at(CarvePlane mask, CarvePlane frame, int x, int y)
{
    if (!mask.data)
        return 0;
    return carve_mask_level((uint8_t)carve_interpolate(mask,
                                                       carve_locate(x, frame.width, mask.width),
                                                       carve_locate(y, frame.height, mask.height)));
}

/* The most that is marked in any one line, as a share of it. */
static float thickness(const uint8_t *data, ptrdiff_t across, int n_lines, ptrdiff_t along, int n)
{
    int most = 0;

    for (int line = 0; line < n_lines; line += n_lines / 256 + 1) {
        int count = 0;
        for (int i = 0; i < n; i++)
            count += carve_mask_level(data[line * across + i * along]) == 1;
        most = carve_max(most, count);
    }
    return (float)most / (float)n;
}

bool carve_mask_is_flat(CarvePlane mask, CarveSize frame)
{
    const float width = thickness(mask.data, mask.stride, mask.height, 1, mask.width),
                height = thickness(mask.data, 1, mask.width, mask.stride, mask.height);
    return height * (float)frame.height < 0.6f * width * (float)frame.width;
}

void carve_mask_marks(CarvePlane marks, const CarvePlane masks[CARVE_N_MASKS])
{
    for (int y = 0; y < marks.height; y++)
        for (int x = 0; x < marks.width; x++) {
            const float protection = level_at(masks[CARVE_MASK_PROTECT], marks, x, y);
            uint8_t mark = (uint8_t)(protection * (CARVE_BIAS_REMOVE - 1));

            if (protection == 1)
                mark = CARVE_BIAS_PROTECT;
            else if (level_at(masks[CARVE_MASK_REMOVE], marks, x, y) == 1)
                mark = CARVE_BIAS_REMOVE;
            carve_row(marks, y)[x] = mark;
        }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/cpu_search.h"

#include <string.h>

#include "carve/kernels.h"

/* Returns the costs of the last row. */
static const int32_t *descend(const CarveSearch *s, const CarveKernels *kernels, int width)
{
    memset(carve_search_costs(s, -1), 0, width * sizeof *s->costs);
    for (int y = 0; y < s->guide.height; y++) {
        int32_t *above = carve_search_costs(s, y - 1);
        above[-1] = above[width] = CARVE_NO_WAY;
        kernels->search_row(carve_search_costs(s, y), carve_row(s->turns, y), above,
                            carve_pixels(s->tolls, y), width, s->reward);
    }
    return carve_search_costs(s, s->guide.height - 1);
}

/* Follows the seam up from column `x`, and says whether it takes anything that is marked. */
static bool trace(const CarveSearch *s, int x)
{
    bool takes_marked = false;

    for (int y = s->guide.height - 1; y >= 0; y--) {
        s->seam[y] = x;
        takes_marked |= carve_search_is_marked(s, x, y);
        x += carve_row(s->turns, y)[x] - 1;
    }
    return takes_marked;
}

static void close_row(CarvePlane plane, int x, int y, int width)
{
    uint8_t *cell = carve_row(plane, y) + x * plane.pixel_size;
    memmove(cell, cell + plane.pixel_size, (size_t)(width - x) * plane.pixel_size);
}

void carve_cpu_search(const CarveSearch *search, const CarveContext *context)
{
    const CarveSearch s = *search;
    int width = s.guide.width;

    while (width > s.least_width && !context->interrupted) {
        const int32_t *costs = descend(&s, context->kernels, width);
        int end = 0;

        for (int x = 1; x < width; x++)
            end = costs[x] < costs[end] ? x : end;
        if (costs[end] >= CARVE_NO_WAY || (!trace(&s, end) && s.clears))
            break;
        width--;
        for (int y = 0; y <= s.guide.height; y++) {
            if (y < s.guide.height) {
                close_row(s.tolls, s.seam[y], y, width);
                close_row(s.columns, s.seam[y], y, width);
            }
            for (int which = 0; which < 4 && y > 0; which++)
                carve_search_mend(&s, y - 1, which, width);
        }
    }
    s.progress->width = width;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* All costs are kept, so that after a seam only those in the cone below it are redone. */

#include "carve/seam/general_dp.h"

#include <string.h>

enum {
    RUN = 256, /* how many costs are computed and compared with the old ones at a time */
};

static void accumulate(const CarveGeneralDp *s, const CarveDsp *dsp)
{
    const int width = s->working.width;

    memset(carve_general_costs(s, -1), 0, width * sizeof *s->costs);
    for (int y = -1; y < s->working.height; y++) {
        int32_t *costs = carve_general_costs(s, y);
        costs[-1] = costs[width] = CARVE_UNREACHABLE;
        if (y >= 0)
            dsp->seam.accumulate_row(costs, carve_general_costs(s, y - 1),
                                     carve_pixels(s->pixel_costs, y), width, s->params.reward);
    }
}

/* Redoes `span` of a row's costs, and returns the part that changed. */
static CarveSpan update_row(const CarveGeneralDp *s, const CarveDsp *dsp, int y, CarveSpan span)
{
    CarveSpan changed = CARVE_SPAN_NONE;

    for (int x = span.begin; x < span.end; x += RUN) {
        int32_t fresh[RUN], *costs = carve_general_costs(s, y) + x;
        int begin = 0, end = carve_min(RUN, span.end - x);

        dsp->seam.accumulate_row(fresh, carve_general_costs(s, y - 1) + x,
                                 carve_pixels(s->pixel_costs, y) + x, end, s->params.reward);
        while (begin < end && fresh[begin] == costs[begin])
            begin++;
        while (begin < end && fresh[end - 1] == costs[end - 1])
            end--;
        memcpy(costs + begin, fresh + begin, (end - begin) * sizeof *costs);
        if (begin < end)
            changed = carve_join(changed, (CarveSpan){x + begin, x + end});
    }
    return changed;
}

/* Follows the seam up from column `x`, and returns whether it crosses the object to be removed. */
static bool backtrack(const CarveGeneralDp *s, int x)
{
    bool crosses_object = false;

    for (int y = s->working.height - 1; y >= 0; y--) {
        uint8_t turn;

        s->seam[y] = x;
        crosses_object |= carve_general_is_object(s, x, y);
        carve_general_step(&turn, carve_general_costs(s, y - 1) + x,
                           carve_pixels(s->pixel_costs, y)[x], s->params.reward);
        x += turn - 1;
    }
    return crosses_object;
}

static void close_entries(void *row, size_t size, int x, int width)
{
    uint8_t *entry = (uint8_t *)row + x * size;
    memmove(entry, entry + size, (width - x) * size);
}

static void close_row(const CarveGeneralDp *s, int y, int width)
{
    const int x = s->seam[y];

    __builtin_prefetch(carve_pixels(s->working, y) + carve_words(s->columns, y)[x]);
    close_entries(carve_pixels(s->pixel_costs, y), sizeof(uint32_t), x, width);
    close_entries(carve_words(s->columns, y), sizeof(uint16_t), x, width);
    close_entries(carve_general_costs(s, y), sizeof *s->costs, x, width + 1);
}

/* Removes the seam, which leaves `width` columns, and updates the costs. */
static void remove_seam(const CarveGeneralDp *s, const CarveDsp *dsp, int width)
{
    CarveSpan changed = CARVE_SPAN_NONE;

    carve_general_costs(s, -1)[width] = CARVE_UNREACHABLE;
    close_row(s, 0, width);
    for (int y = 0; y < s->working.height; y++) {
        if (y + 1 < s->working.height)
            close_row(s, y + 1, width);
        for (int which = 0; which < 4; which++)
            carve_general_update_cost(s, y, which, width);

        const CarveSpan above = carve_join(changed, (CarveSpan){s->seam[y] - 1, s->seam[y] + 1});
        changed = update_row(
            s, dsp, y, (CarveSpan){carve_max(above.begin - 1, 0), carve_min(above.end + 1, width)});
    }
}

void carve_general_dp_reserve(CarveGeneralDp *dp, CarveArena *arena, CarveSize size)
{
    dp->costs = carve_arena_take(arena, size.height + 1, (size.width + 2) * sizeof *dp->costs);
    dp->seam = carve_arena_take(arena, size.height, sizeof *dp->seam);
}

int carve_general_dp(const CarveGeneralDp *dp, const CarveDsp *dsp, const atomic_bool *interrupted)
{
    const CarveGeneralDp s = *dp;
    const int32_t *bottom = carve_general_costs(&s, s.working.height - 1);
    int width = s.working.width;

    accumulate(&s, dsp);
    while (width > s.params.min_width && !*interrupted) {
        int end = 0;

        for (int x = 1; x < width; x++)
            end = bottom[x] < bottom[end] ? x : end;
        if (bottom[end] >= CARVE_UNREACHABLE || (!backtrack(&s, end) && s.params.removes_object))
            break;
        remove_seam(&s, dsp, --width);
    }
    return width;
}

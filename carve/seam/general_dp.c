/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Closing rows takes most of the time, so entries have 32 bits only for forward energy's extras. */

#include "carve/seam/general_dp.h"

#include <string.h>

enum {
    MAX_REACH = 2, /* see renew() */
};

_Static_assert((int)CARVE_UNREACHABLE == (int)CARVE_COST_WALL, "rewards are bounded by the first");
_Static_assert(CARVE_ENERGY_WALL - CARVE_ENERGY_OBJECT ==
                   CARVE_PIXEL_COST_WALL - CARVE_PIXEL_COST_REMOVE,
               "one offset turns both into energies");

typedef struct Search {
    CarvePlaneCarver carver; /* comes first, so that the entry ops can find the rest */
    const CarveGeneralDp *general;
} Search;

static const CarveGeneralDp *general_of(const CarvePlaneCarver *carver)
{
    return ((const Search *)carver)->general;
}

static CarveDpRules find_rules(const CarveGeneralDp *general)
{
    const CarvePlane costs = general->pixel_costs;
    const CarveGeneralDpParams params = general->params;
    int has_walls = false;

    if (params.energy == CARVE_ENERGY_FORWARD)
        return (CarveDpRules){CARVE_ENTRY_PIXEL_COST, true, params.reward};
    for (int y = 0; y < costs.height && !has_walls; y++)
        for (int x = 0; x < costs.width; x++)
            has_walls |= carve_pixels(costs, y)[x] == CARVE_PIXEL_COST_WALL;
    return (CarveDpRules){CARVE_ENTRY_ENERGY, has_walls, params.reward};
}

/* Turns pixel costs into entries. An object that brings no reward just costs nothing. */
static void make_entries(void *restrict entries, const uint32_t *pixel_costs, int n,
                         CarveDpRules rules)
{
    const int16_t free_cost = rules.reward ? 0 : CARVE_PIXEL_COST_REMOVE;

    if (rules.kind == CARVE_ENTRY_PIXEL_COST) {
        for (int i = 0; i < n; i++)
            ((uint32_t *)entries)[i] = pixel_costs[i] == (uint32_t)free_cost ? 0 : pixel_costs[i];
        return;
    }
    /* This is written with 16-bit masks, so that it vectorises. */
    for (int i = 0; i < n; i++) {
        const int16_t cost = (int16_t)pixel_costs[i];
        const uint16_t is_special = -(cost >= CARVE_PIXEL_COST_REMOVE),
                       is_kept = -(cost != free_cost);
        ((uint16_t *)entries)[i] =
            (cost + (is_special & (CARVE_ENERGY_OBJECT - CARVE_PIXEL_COST_REMOVE))) & is_kept;
    }
}

static void fill(const CarvePlaneCarver *carver, void *row, int y)
{
    const CarvePlane costs = general_of(carver)->pixel_costs;
    make_entries(row, carve_pixels(costs, y), costs.width, carver->dp.rules);
}

/* Sets the 4 * reach pixels around the seam in row `y`. */
CARVE_INLINE void fetch_around(uint32_t *pixels, const CarvePlaneCarver *carver, int y, int reach)
{
    memcpy(pixels + 2 * (reach - 1), carver->beside[y], sizeof *carver->beside);
    if (reach == 1)
        return;

    const uint32_t *row = carve_pixels(carver->source, y);
    const CarveSeamNeighbours far =
        carve_far_neighbours(carve_bitmap_alive(&carver->columns, y), carver->neighbours[y],
                             carver->dp.seam[y], carver->dp.width);
    for (int i = 0; i < 2; i++) {
        pixels[i] = row[far.column[i]];
        pixels[6 + i] = row[far.column[2 + i]];
    }
}

/*
 * The seam moves by one column at most from row to row. So it changes `reach` entries on each of
 * its sides: one if the energy reads a cross of pixels, and two if it reads corners too. Each row's
 * entries depend on a patch of three rows, with one more column at each side. The patches are laid
 * side by side in a strip, for the energy's op to run along:
 *
 *     . a a .  . a a .
 *     o O O o  o O O o  ...     O: a pixel whose entry is renewed, with a reach of 1
 *     . b b .  . b b .
 */
CARVE_INLINE void renew(const CarvePlaneCarver *carver, CarveSpan rows, const int reach,
                        const size_t entry_size)
{
    const CarveDp *dp = &carver->dp;
    const int16_t *seam = dp->seam;
    const int n_rows = rows.end - rows.begin, patch = 2 * reach + 2, width = dp->width,
              last = dp->height - 1;
    /* A cross has corners that are copied but not used, from one pixel beyond either end. */
    uint32_t padded[(CARVE_SLICE + 2) * 4 * MAX_REACH + 2], *around = padded + 1;
    uint32_t strip[3][CARVE_SLICE * (2 * MAX_REACH + 2)], costs[sizeof *strip / sizeof **strip];

    padded[0] = around[(n_rows + 2) * 4 * reach] = 0;
    for (int i = 0; i < n_rows + 2; i++)
        fetch_around(around + i * 4 * reach, carver, carve_clamp(rows.begin + i - 1, 0, last),
                     reach);
    for (int y = rows.begin, i = 0; y < rows.end; y++, i++) {
        const int shifts[] = {seam[y] - seam[carve_max(y - 1, 0)], 0,
                              seam[y] - seam[carve_min(y + 1, last)]};
        CARVE_UNROLL
        for (int j = 0; j < 3; j++)
            memcpy(strip[j] + i * patch, around + (i + j) * 4 * reach + reach - 1 + shifts[j],
                   patch * sizeof *around);
    }

    /* With a stride of 0, the middle row of the result is `costs`. */
    const int length = n_rows * patch;
    dp->dsp->image.ops[carve_energy_op(general_of(carver)->params.energy)](
        &(CarveOpArgs){{(uint8_t *)costs, 0, length, 3, sizeof *costs},
                       {{(uint8_t *)strip, sizeof *strip, length, 3, sizeof **strip}}},
        (CarveSpan){1, 2});

    uint8_t *entries = (uint8_t *)strip;
    make_entries(entries, costs, length, dp->rules);
    for (int y = rows.begin; y < rows.end; y++, entries += patch * entry_size) {
        uint8_t *row = dp->rows[y];
        const int x = seam[y] - reach;

        if (x >= 0 && x + 2 * reach <= width)
            memcpy(row + x * entry_size, entries + entry_size, entry_size * 2 * reach);
        else
            for (int at = carve_max(x, 0); at < carve_min(x + 2 * reach, width); at++)
                memcpy(row + at * entry_size, entries + (1 + at - x) * entry_size, entry_size);
    }
}

static void renew_any(const CarvePlaneCarver *carver, CarveSpan rows)
{
    switch (general_of(carver)->params.energy) {
    case CARVE_ENERGY_FORWARD:
        renew(carver, rows, 1, sizeof(uint32_t));
        break;
    case CARVE_ENERGY_DUAL_GRADIENT:
        renew(carver, rows, 1, sizeof(uint16_t));
        break;
    default:
        renew(carver, rows, MAX_REACH, sizeof(uint16_t));
    }
}

static bool crosses_object(const CarvePlaneCarver *carver)
{
    const CarveDp *dp = &carver->dp;

    for (int y = 0; y < dp->height; y++)
        if (dp->rules.kind == CARVE_ENTRY_ENERGY
                ? ((const uint16_t *)dp->rows[y])[dp->seam[y]] == CARVE_ENERGY_OBJECT
                : ((const uint32_t *)dp->rows[y])[dp->seam[y]] == CARVE_PIXEL_COST_REMOVE)
            return true;
    return false;
}

size_t carve_general_dp_memory(CarveSize size)
{
    size_t most = 0;

    for (CarveEntryKind kind = 0; kind < CARVE_N_ENTRY_KINDS; kind++) {
        CarveArena arena = {0};
        carve_plane_carver_reserve_with(&(CarvePlaneCarver){0}, &arena, size, (CarveDpRules){kind});
        most = arena.used > most ? arena.used : most;
    }
    return most;
}

int carve_general_dp(const CarveGeneralDp *dp, CarveArena *scratch,
                     const CarveFrameContext *context)
{
    const CarveEntryOps entries = {fill, renew_any,
                                   dp->params.removes_object ? crosses_object : NULL};
    Search search = {.general = dp};

    carve_plane_carver_reserve_with(&search.carver, scratch, carve_plane_size(dp->working),
                                    find_rules(dp));
    const int width = carve_plane_find_seams_with(&search.carver, context, dp->working, &entries,
                                                  dp->params.min_width);
    for (int y = 0; y < dp->working.height; y++)
        carve_bitmap_list(carve_words(dp->columns, y), &search.carver.columns, y, width);
    return width;
}

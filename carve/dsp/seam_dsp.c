/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/dsp/dsp.h"

#include <stdbool.h>
#include <string.h>

#include "carve/dsp/dp_32.h"
#include "carve/ops/energy.h"

static void energy_c(uint16_t *energy, const CarveNeighbours *pixels, int n, uint32_t colour)
{
    const CarveNeighbours p = *pixels;
    uint16_t *restrict out = energy;
    for (int i = 0; i < n; i++)
        out[i] =
            (uint16_t)carve_dual_gradient(p.left[i], p.right[i], p.above[i], p.below[i], colour);
}

static void narrow_costs(uint16_t *restrict lanes, const int32_t *cost, int n, int32_t base)
{
    for (int i = 0; i < n; i++)
        lanes[i] = (uint16_t)carve_min(cost[i] - base, UINT16_MAX);
}

/* This is written in 16-bit terms throughout, so that compilers keep 16-bit lanes. */
CARVE_INLINE uint16_t min_lane(uint16_t a, uint16_t b)
{
    return a < b ? a : b;
}

/* One row of the DP. Lanes slide one column to the right with each row, so the three entries above
 * lane i are lanes i, i + 1 and i + 2, and two fewer lanes come out than went in. */
CARVE_INLINE void next_row(uint16_t *restrict lanes, const uint16_t *above, const uint16_t *energy,
                           int n)
{
    for (int i = 0; i < n; i++) {
        const uint16_t least = min_lane(min_lane(above[i], above[i + 1]), above[i + 2]);
        lanes[i] = energy[i] + min_lane(least, (uint16_t)~energy[i]);
    }
}

static int32_t least_cost(const int32_t *cost, int n)
{
    int32_t least = INT32_MAX;
    for (int i = 0; i < n; i++)
        least = carve_min(least, cost[i]);
    return least;
}

static CarveSpan accumulate_c(const CarveBand *band, CarveSpan span)
{
    enum {
        WHOLE = 8 /* Rows are rounded up to this many lanes, which avoids a scalar tail. */
    };
    const int n = span.end - span.begin, x = span.begin - CARVE_BAND;
    const int32_t base = least_cost(band->above + x, n + 2 * CARVE_BAND);
    uint16_t lanes[2][CARVE_TILE + 2 * CARVE_BAND + WHOLE] = {0};

    narrow_costs(lanes[0], band->above + x, n + 2 * CARVE_BAND, base);
    for (int y = 1; y <= CARVE_BAND; y++)
        next_row(lanes[y & 1], lanes[~y & 1], carve_band_energies(band, y - 1) + x + y,
                 (n + 2 * (CARVE_BAND - y) + WHOLE - 1) & -WHOLE);

    const uint16_t *last = lanes[CARVE_BAND & 1];
    int32_t *cost = band->cost + span.begin;
    int begin = 0, end = n;
    while (begin < end && cost[begin] == base + last[begin])
        begin++;
    while (begin < end && cost[end - 1] == base + last[end - 1])
        end--;

    uint16_t headroom = UINT16_MAX;
    for (int i = 0; i < n; i++) {
        cost[i] = base + last[i];
        headroom = min_lane(headroom, (uint16_t)~last[i]);
    }
    if (!headroom)
        return CARVE_SPAN_SATURATED;
    return begin < end ? (CarveSpan){span.begin + begin, span.begin + end} : CARVE_SPAN_NONE;
}

static void backtrack_c(int16_t *path, const CarveBand *band, int x)
{
    enum {
        LANES = 32 /* enough for the 2 * CARVE_BAND + 1 costs at the top of the triangle */
    };
    const int left = x - CARVE_BAND;
    uint16_t lanes[CARVE_BAND][LANES + 8] = {0};

    narrow_costs(lanes[0], band->above + left, LANES, band->cost[x] - CARVE_MAX_GAIN);
    for (int y = 1; y < CARVE_BAND; y++)
        next_row(lanes[y], lanes[y - 1], carve_band_energies(band, y - 1) + left + y,
                 y <= CARVE_BAND / 2 ? LANES : LANES / 2);

    for (int y = CARVE_BAND - 1, i = 0; y >= 0; y--) {
        const uint16_t *above = lanes[y] + i;
        const bool turns = min_lane(above[0], above[2]) < above[1];
        i += turns ? 2 * (above[2] < above[0]) : 1;
        path[y] = (int16_t)(left + y + i);
    }
}

/* Sets the costs of arriving at an entry from the left, from straight above and from the right. */
CARVE_INLINE void arrive(int32_t costs[3], const int32_t *above, const void *row, int x,
                         CarveEntryKind kind)
{
    const uint32_t extras = kind == CARVE_ENTRY_PIXEL_COST ? ((const uint32_t *)row)[x] : 0;

    costs[0] = above[0] + carve_cost_extra(extras, 0);
    costs[1] = above[1];
    costs[2] = above[2] + carve_cost_extra(extras, 1);
}

/* As next_row(), for row `y` of a band from column `x` on. */
CARVE_INLINE void next_row_32(int32_t *restrict lanes, const int32_t *above, const CarveBand *band,
                              int x, int y, int n, CarveEntryKind kind)
{
    const bool is_energy = kind == CARVE_ENTRY_ENERGY;
    const int wall = is_energy ? CARVE_ENERGY_WALL : CARVE_PIXEL_COST_WALL,
              object = is_energy ? CARVE_ENERGY_OBJECT : CARVE_PIXEL_COST_REMOVE,
              reward = band->reward;
    const void *row = band->rows[y];

    for (int i = 0; i < n; i++) {
        const int own = is_energy ? ((const uint16_t *)row)[x + i]
                                  : carve_cost_base(((const uint32_t *)row)[x + i]);
        int32_t costs[3];

        arrive(costs, above + i, row, x + i, kind);
        const int32_t cost =
            carve_min(carve_min(costs[0], costs[1]), costs[2]) + (own == object ? -reward : own);
        lanes[i] = own == wall ? CARVE_COST_WALL : cost;
    }
}

CARVE_INLINE CarveSpan accumulate_32(const CarveBand *band, CarveSpan span, CarveEntryKind kind)
{
    const int n = span.end - span.begin, x = span.begin - CARVE_BAND;
    const int32_t *above = band->above + x;
    int32_t lanes[2][CARVE_TILE + 2 * CARVE_BAND];
    CarveSpan changed = CARVE_SPAN_NONE;

    for (int y = 1; y <= CARVE_BAND; above = lanes[y++ & 1])
        next_row_32(lanes[y & 1], above, band, x + y, y - 1, n + 2 * (CARVE_BAND - y), kind);
    for (int i = 0, at = span.begin; i < n; i++, at++) {
        const int32_t cost = above[i] > CARVE_COST_BLOCKED ? CARVE_COST_WALL : above[i];
        if (cost != band->cost[at])
            changed = (CarveSpan){carve_min(changed.begin, at), at + 1};
        band->cost[at] = cost;
    }
    return changed;
}

CARVE_INLINE void backtrack_32(int16_t *path, const CarveBand *band, int x, CarveEntryKind kind)
{
    const int left = x - CARVE_BAND;
    int32_t lanes[CARVE_BAND][2 * CARVE_BAND + 1];

    memcpy(lanes[0], band->above + left, sizeof *lanes);
    for (int y = 1; y < CARVE_BAND; y++)
        next_row_32(lanes[y], lanes[y - 1], band, left + y, y - 1, 2 * (CARVE_BAND - y) + 1, kind);

    for (int y = CARVE_BAND - 1, i = 0; y >= 0; y--) {
        int32_t costs[3];

        arrive(costs, lanes[y] + i, band->rows[y], left + y + 1 + i, kind);
        i += carve_min(costs[0], costs[2]) < costs[1] ? 2 * (costs[2] < costs[0]) : 1;
        path[y] = (int16_t)(left + y + i);
    }
}

CARVE_DP_32_KERNELS

static int argmin_c(const int32_t *cost, int n)
{
    const int32_t least = least_cost(cost, n);
    int x = 0;
    while (cost[x] != least)
        x++;
    return x;
}

/* Returns the set bit of `bits` that has `n` set bits below it: a broadword select. */
static uint64_t select_bit(uint64_t bits, int n)
{
    const uint64_t ones = UINT64_MAX / 0xff, tops = ones << 7;
    uint64_t counts = bits - (bits >> 1 & ones * 0x55);
    counts = (counts & ones * 0x33) + (counts >> 2 & ones * 0x33);
    counts = ((counts + (counts >> 4)) & ones * 0x0f) * ones; /* byte i: bits set in bytes 0..i */

    const uint64_t passed = ((n * ones | tops) - counts) & tops;
    const int shift = __builtin_ctzll(passed ^ tops) - 7;
    bits = bits >> shift << shift;
    for (n -= (int)(counts << 8 >> shift & 0xff); n > 0; n--)
        bits &= bits - 1;
    return bits & -bits;
}

static void remove_column_c(CarveSeamNeighbours *neighbours, const CarveColumnBitmap *columns,
                            const int16_t *seam, CarveSpan rows, int width)
{
    /* The mask changes nothing, but tells the compiler that the loop below needs no tail. */
    const int n_ranks = columns->n_ranks & -CARVE_RANK_LANES;
    for (int y = rows.begin; y < rows.end; y++) {
        uint64_t *alive = carve_bitmap_alive(columns, y);
        int16_t *rank = carve_bitmap_rank(columns, y);
        const int16_t x = seam[y];
        int16_t n_later = 0;

        for (int i = 0; i < n_ranks; i++) {
            const bool later = rank[i] > x;
            n_later = (int16_t)(n_later + later);
            rank[i] = (int16_t)(rank[i] - later);
        }
        const int word = n_ranks - 1 - n_later;
        neighbours[y] =
            carve_remove_bit(alive, word, select_bit(alive[word], x - rank[word]), x, width);
    }
}

static void gather_c(CarvePixel *dst, const CarvePixel *src, const uint64_t *alive, int n)
{
    for (const CarvePixel *end = dst + n; dst < end; src += 64)
        for (uint64_t bits = *alive++; bits; bits &= bits - 1)
            *dst++ = src[__builtin_ctzll(bits)];
}

void carve_seam_dsp_init(CarveDsp *dsp)
{
    dsp->seam.energy = energy_c;
    dsp->seam.accumulate = accumulate_c;
    dsp->seam.backtrack = backtrack_c;
    init_dp_32(dsp);
    dsp->seam.argmin = argmin_c;
    dsp->seam.remove_column = remove_column_c;
    dsp->seam.gather = gather_c;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The DP in 32-bit lanes, for both instruction sets. As in plain C, lanes slide one column to the
 * right with each row. The file that includes this defines `Costs`, a vector of int32_t, and:
 *
 *     load_costs(from), load_energies(from), min_costs(a, b)
 *     equal_costs(a, b)                       returns a bit for each lane that is equal
 *     replace_where(costs, keys, key, value)  puts `value` in the lanes where `keys` has `key`
 *     slide_costs(slid, lanes, next)          sets the vectors that start one and two lanes later
 *     exchange_costs(to, costs, n)            stores up to `n` lanes, and returns which changed
 */

#ifndef CARVE_DSP_X86_DP_32_TMPL_H
#define CARVE_DSP_X86_DP_32_TMPL_H

#include "carve/dsp/dp_32.h"
#include "carve/dsp/x86/backtrack.h"

typedef uint32_t PixelCosts __attribute__((vector_size(sizeof(Costs))));

enum {
    N_LANES = sizeof(Costs) / sizeof(int32_t),
};

/* The costs of arriving at some entries, and those with the entries' own. */
typedef struct Step {
    Costs left, straight, least, cost;
} Step;

/* `kind` and `has_object` are constants. */
CARVE_INLINE Step step_32(Costs above, Costs next, const void *row, ptrdiff_t x, int reward,
                          CarveEntryKind kind, bool has_object)
{
    const bool is_energy = kind == CARVE_ENTRY_ENERGY;
    Costs slid[2], own;

    slide_costs(slid, above, next);
    if (is_energy) {
        own = load_energies((const uint16_t *)row + x);
    } else {
        const PixelCosts entries = (PixelCosts)load_costs((const uint32_t *)row + x);
        own = (Costs)(entries & CARVE_PIXEL_COST_WALL);
        above += (Costs)(entries >> CARVE_BASE_BITS & ((1 << CARVE_EXTRA_BITS) - 1));
        slid[1] += (Costs)(entries >> (CARVE_BASE_BITS + CARVE_EXTRA_BITS));
    }

    const int wall = is_energy ? CARVE_ENERGY_WALL : CARVE_PIXEL_COST_WALL,
              object = is_energy ? CARVE_ENERGY_OBJECT : CARVE_PIXEL_COST_REMOVE;
    const Costs least = min_costs(min_costs(above, slid[0]), slid[1]);
    const Costs cost = least + (has_object ? replace_where(own, own, object, -reward) : own);
    return (Step){above, slid[0], least, replace_where(cost, own, wall, CARVE_COST_WALL)};
}

/* Leaves the costs of the band's last row in `lanes`. */
CARVE_INLINE void descend_32(Costs *lanes, const CarveBand *band, CarveSpan span,
                             CarveEntryKind kind, bool has_object)
{
    const int x = span.begin - CARVE_BAND, reward = band->reward;
    int n = span.end - span.begin + 2 * CARVE_BAND;

    lanes[0] = load_costs(band->above + x);
    for (ptrdiff_t i = 0; i < n; i += N_LANES)
        lanes[i / N_LANES + 1] = load_costs(band->above + x + i + N_LANES);
    for (int y = 1; y <= CARVE_BAND; y++) {
        const void *row = band->rows[y - 1];
        Costs *to = lanes, these = lanes[0];

        n -= 2;
#pragma GCC unroll 2
        for (ptrdiff_t i = x + y; i < x + y + n; i += N_LANES, to++) {
            const Costs next = to[1];
            *to = step_32(these, next, row, i, reward, kind, has_object).cost;
            these = next;
        }
    }
}

CARVE_INLINE CarveSpan accumulate_32(const CarveBand *band, CarveSpan span, CarveEntryKind kind)
{
    Costs lanes[(CARVE_TILE + 2 * CARVE_BAND) / N_LANES + 1];
    const Costs *last = lanes, blocked = (Costs){0} + CARVE_COST_BLOCKED;
    int32_t *cost = band->cost;
    CarveSpan changed = CARVE_SPAN_NONE;

    if (band->reward)
        descend_32(lanes, band, span, kind, true);
    else
        descend_32(lanes, band, span, kind, false);
    for (int at = span.begin; at < span.end; at += N_LANES, last++) {
        const Costs value =
            replace_where(*last, min_costs(*last, blocked), CARVE_COST_BLOCKED, CARVE_COST_WALL);
        const unsigned differs = exchange_costs(cost + at, value, span.end - at);

        changed.begin = carve_min(changed.begin, differs ? at + __builtin_ctz(differs) : INT32_MAX);
        changed.end = differs ? at + 32 - __builtin_clz(differs) : changed.end;
    }
    return changed;
}

CARVE_INLINE void backtrack_32(int16_t *path, const CarveBand *band, int x, CarveEntryKind kind)
{
    enum {
        N_VECTORS = 32 / N_LANES /* enough for the 2 * CARVE_BAND + 1 costs above the triangle */
    };
    const int left = x - CARVE_BAND;
    Costs lanes[N_VECTORS];
    CarveTurns turns[CARVE_BAND];

    for (int v = 0; v < N_VECTORS; v++)
        lanes[v] = load_costs(band->above + left + v * N_LANES);
#pragma GCC unroll 16
    for (int y = 0; y < CARVE_BAND; y++) {
        uint32_t straight = 0, from_left = 0;
#pragma GCC unroll 4
        for (int v = 0; v < N_VECTORS; v++) {
            if (v * N_LANES >= 2 * (CARVE_BAND - y) - 1)
                break;
            const Step step =
                step_32(lanes[v], lanes[carve_min(v + 1, N_VECTORS - 1)], band->rows[y],
                        left + y + 1 + v * N_LANES, band->reward, kind, true);
            straight |= equal_costs(step.straight, step.least) << v * N_LANES;
            from_left |= equal_costs(step.left, step.least) << v * N_LANES;
            lanes[v] = step.cost;
        }
        turns[y] = (CarveTurns){straight, ~from_left};
    }
    carve_follow_turns(path, turns, left);
}

CARVE_DP_32_KERNELS

#endif

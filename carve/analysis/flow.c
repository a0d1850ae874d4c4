/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/flow.h"

#include <stdlib.h>

enum {
    INSET = (CARVE_BLOCK - CARVE_FLOW_STEP) / 2,
    MAX_TRIED = 32,  /* offsets at a time */
    MAX_DESCENT = 3, /* steps of one pixel, in a local search */
    /* The SAD that an offset must gain for each pixel that it strays from the expected one, so that
     * flat blocks follow their surroundings. */
    STRAY_COST = 12,
};

typedef struct Block {
    const CarveFlow *flow;
    const uint8_t *now, *before;
    CarveOffset low, high; /* the offsets that stay within the margin */
} Block;

void carve_flow_reserve(CarveFlow *flow, CarveArena *arena, const CarveDsp *dsp, CarveSize picture)
{
    flow->dsp = dsp;
    flow->width = picture.width / CARVE_FLOW_STEP;
    flow->height = picture.height / CARVE_FLOW_STEP;
    flow->matches =
        carve_arena_take(arena, (size_t)flow->width * flow->height, sizeof *flow->matches);
}

/* Its range of offsets leaves a pixel to spare, so that their neighbours can be tried too. */
CARVE_INLINE Block block_at(const CarveFlow *flow, int x, int y)
{
    const int left = x * CARVE_FLOW_STEP - INSET, top = y * CARVE_FLOW_STEP - INSET,
              room = CARVE_HIGHPASS_MARGIN - 1;
    return (Block){
        flow,
        carve_row(flow->now, top) + left,
        carve_row(flow->before, top) + left,
        {-room - left, -room - top},
        {flow->now.width + room - CARVE_BLOCK - left, flow->now.height + room - CARVE_BLOCK - top}};
}

CARVE_INLINE CarveOffset confine(const Block *block, CarveOffset offset)
{
    return (CarveOffset){carve_clamp(offset.x, block->low.x, block->high.x),
                         carve_clamp(offset.y, block->low.y, block->high.y)};
}

CARVE_INLINE void compare(const Block *block, int *sads, const CarveOffset *offsets, int n)
{
    const ptrdiff_t stride = block->flow->now.stride;
    const uint8_t *others[MAX_TRIED];

    for (int i = 0; i < n; i++)
        others[i] = block->before + offsets[i].y * stride + offsets[i].x;
    block->flow->dsp->image.sad(sads, block->now, others, n, stride);
}

int carve_flow_sad(const CarveFlow *flow, int x, int y, CarveOffset offset)
{
    const Block block = block_at(flow, x, y);
    int sad;

    offset = confine(&block, offset);
    compare(&block, &sad, &offset, 1);
    return sad;
}

int carve_flow_detail(const CarveFlow *flow, int x, int y)
{
    /* The corner of the margin is flat. */
    return carve_flow_sad(flow, x, y, (CarveOffset){-CARVE_MAX_SIDE, -CARVE_MAX_SIDE});
}

CARVE_INLINE int cost_of(CarveOffset offset, int sad, CarveOffset expected)
{
    return sad + STRAY_COST * (abs(offset.x - expected.x) + abs(offset.y - expected.y));
}

/* Returns whether one of the offsets was better than the match. */
CARVE_INLINE bool improve(CarveMatch *match, const CarveOffset *offsets, const int *sads, int n,
                          CarveOffset expected)
{
    int least = cost_of(match->whole, match->sad, expected), best = -1;

    for (int i = 0; i < n; i++) {
        const int cost = cost_of(offsets[i], sads[i], expected);
        best = cost < least ? i : best;
        least = carve_min(cost, least);
    }
    if (best < 0)
        return false;
    match->whole = offsets[best];
    match->sad = sads[best];
    return true;
}

/* Fits a V of equal slopes through three SADs, and returns where its tip is. An exact match stays.
 */
CARVE_INLINE float subpixel(int lower, int middle, int upper)
{
    const int slope = carve_max(lower, upper) - middle;
    return slope > 0 && middle
               ? carve_clampf((float)(lower - upper) / (float)(2 * slope), -0.5f, 0.5f)
               : 0;
}

/* A small-diamond search: moves the match by a pixel for as long as that improves it. */
CARVE_INLINE void descend(const Block *block, CarveMatch *match, CarveOffset expected)
{
    int around[4];

    for (int step = 0;; step++) {
        const CarveOffset at = match->whole;
        const CarveOffset offsets[] = {
            {at.x - 1, at.y}, {at.x + 1, at.y}, {at.x, at.y - 1}, {at.x, at.y + 1}};
        const bool at_limit = at.x == block->low.x || at.x == block->high.x ||
                              at.y == block->low.y || at.y == block->high.y;
        compare(block, around, offsets, 4);
        if (step == MAX_DESCENT || at_limit || !improve(match, offsets, around, 4, expected))
            break;
    }
    match->x = (float)match->whole.x + subpixel(around[0], match->sad, around[1]);
    match->y = (float)match->whole.y + subpixel(around[2], match->sad, around[3]);
    match->sharpness = carve_min(around[0] + around[1], around[2] + around[3]) / 2 - match->sad;
}

void carve_flow_search(const CarveFlow *flow, int range)
{
    const CarveOffset still = {0, 0};
    CarveOffset offsets[MAX_TRIED] = {{0}};
    int sads[MAX_TRIED];

    for (int i = 0; i < flow->width * flow->height; i++) {
        const Block block = block_at(flow, i % flow->width, i / flow->width);
        CarveMatch match = {.sad = INT16_MAX};

        for (int y = -range; y <= range; y++) {
            for (int x = -range; x <= range; x++)
                offsets[x + range] = confine(&block, (CarveOffset){x, y});
            compare(&block, sads, offsets, 2 * range + 1);
            improve(&match, offsets, sads, 2 * range + 1, still);
        }
        descend(&block, &match, still);
        flow->matches[i] = match;
    }
}

/* The offset of a block of the coarser level, in this level's pixels. */
CARVE_INLINE CarveOffset doubled(const CarveFlow *coarse, int x, int y)
{
    const CarveMatch *match =
        &coarse->matches[carve_clamp(y, 0, coarse->height - 1) * coarse->width +
                         carve_clamp(x, 0, coarse->width - 1)];
    /* Truncation rounds down once the numbers are positive. */
    const int bias = CARVE_MAX_THUMBNAIL_SIDE;
    return (CarveOffset){(int)(2 * match->x + (bias + 0.5f)) - bias,
                         (int)(2 * match->y + (bias + 0.5f)) - bias};
}

static void refine_block(const CarveFlow *flow, const CarveFlow *coarse, int x, int y)
{
    const Block block = block_at(flow, x, y);
    CarveMatch *match = &flow->matches[y * flow->width + x];
    const CarveOffset expected = confine(&block, doubled(coarse, x / 2, y / 2));
    const CarveOffset guesses[] = {
        x ? match[-1].whole : expected,
        y ? match[-flow->width].whole : expected,
        doubled(coarse, x / 2 + 1, y / 2),
        doubled(coarse, x / 2, y / 2 + 1),
    };
    CarveOffset offsets[5] = {expected};
    int sads[5], n = 1;

    /* Guesses next to the expected offset are left to the descent. */
    for (int i = 0; i < 4; i++) {
        offsets[n] = confine(&block, guesses[i]);
        n += abs(offsets[n].x - expected.x) + abs(offsets[n].y - expected.y) > 1;
    }
    compare(&block, sads, offsets, n);
    *match = (CarveMatch){.whole = expected, .sad = sads[0]};
    improve(match, offsets + 1, sads + 1, n - 1, expected);
    descend(&block, match, match->whole);
}

void carve_flow_refine(const CarveFlow *flow, const CarveFlow *coarse)
{
    for (int y = 0; y < flow->height; y++)
        for (int x = 0; x < flow->width; x++)
            refine_block(flow, coarse, x, y);
}

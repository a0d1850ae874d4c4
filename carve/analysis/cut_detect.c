/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/cut_detect.h"

#include <string.h>

enum {
    REACH = 5,   /* pixels at the top of the pyramid: an eighth of the width */
    SPACING = 3, /* between the cells whose colours are counted */
    BLACK = 20,
    WASHED_OUT = 150, /* for the darkest cell */
    BLANK_RANGE = 12,
};

static const float flash_step = 16;       /* of brightness, from one frame to the next */
static const float longest_flash = 0.25f; /* seconds */
static const float unrest_time = 0.15f;   /* seconds in which it fades */
/* Mismatches. Across a cut it is about 0.9. In a fast pan it footprints 0.8, but not at once. */
static const float first_unrest = 0.8f, flash_unrest = 0.6f, strange = 0.85f;

void carve_cut_detector_layout(CarveCutDetector *shots, CarveArena *arena, const CarveDsp *dsp,
                               CarveSize size)
{
    shots->now.texture = carve_take_highpass(arena, size);
    shots->last.texture = carve_take_highpass(arena, size);
    carve_flow_layout(&shots->flow, arena, size);
    shots->luma = carve_take_plane(arena, size, 1);
    shots->scratch =
        carve_arena_take(arena, (size_t)size.width * size.height, sizeof *shots->scratch);
    shots->flow.dsp = dsp;
    shots->flow.now = shots->now.texture;
    shots->flow.before = shots->last.texture;
}

static bool is_black(const uint8_t *line, ptrdiff_t step, int n)
{
    for (int i = 0; i < n; i++)
        if (line[i * step] > BLACK)
            return false;
    return true;
}

/* The lines that are clear of black bars, which come in pairs. Their edges would match across any
 * cut. */
static CarveSpan between_bars(const uint8_t *data, ptrdiff_t across, int n_lines, ptrdiff_t along,
                              int n)
{
    int bar = 0;

    while (bar < n_lines / 2 && is_black(data + bar * across, along, n) &&
           is_black(data + (n_lines - 1 - bar) * across, along, n))
        bar++;
    bar = bar && bar <= n_lines * 3 / 8 ? bar + 1 : 0;
    return (CarveSpan){bar, carve_max(n_lines - bar, bar + 1)};
}

/* Returns whether it shows anything. */
static bool take_luma(CarvePlane dst, CarvePlane src)
{
    const CarveSpan rows = between_bars(src.data, src.stride, src.height, 1, src.width);
    const CarveSpan columns = between_bars(src.data, 1, src.width, src.stride, src.height);
    int low = UINT8_MAX, high = 0;

    for (int y = 0; y < src.height; y++)
        for (int x = 0; x < src.width; x++) {
            const uint8_t value = carve_row(
                src, carve_clamp(y, rows.begin,
                                 rows.end - 1))[carve_clamp(x, columns.begin, columns.end - 1)];
            carve_row(dst, y)[x] = value;
            low = carve_min(low, value);
            high = carve_max(high, value);
        }
    for (int i = 0, gain = (UINT8_MAX << 8) / carve_max(high - low, BLANK_RANGE);
         i < dst.width * dst.height; i++)
        dst.data[i] = (uint8_t)((dst.data[i] - low) * gain >> 8);
    return high - low >= BLANK_RANGE;
}

static void count_colours(CarveSignature *look, CarvePlane cells)
{
    const float share =
        1.0f / (float)(carve_div_up(cells.width, SPACING) * carve_div_up(cells.height, SPACING));

    memset(look->histogram, 0, sizeof look->histogram);
    int low[3] = {UINT8_MAX, UINT8_MAX, UINT8_MAX}, high[3] = {0}, sum = 0;
    for (int y = 0; y < cells.height; y += SPACING)
        for (int x = 0; x < cells.width; x += SPACING) {
            const uint32_t cell = carve_pixels(cells, y)[x];
            look->histogram[carve_colour_bin(cell)] += share;
            sum += carve_channel(cell, 0);
            for (int c = 0; c < 3; c++) {
                low[c] = carve_min(low[c], carve_channel(cell, c));
                high[c] = carve_max(high[c], carve_channel(cell, c));
            }
        }
    look->brightness = (float)sum * share;
    look->darkest = low[0];
    look->colour_range = carve_max(high[1] - low[1], high[2] - low[2]);
}

/* From 0 to 1. */
static float new_colours(const CarveCutDetector *shots)
{
    float sum = 0;
    for (int i = 0; i < CARVE_HISTOGRAM_BINS; i++)
        sum += carve_maxf(shots->now.histogram[i] - shots->last.histogram[i], 0);
    return sum;
}

/* What is left of each block at its best match, against all that it has: about 1 for strangers. */
static float unexplained(const CarveCutDetector *shots)
{
    const CarveFlow *flow = &shots->flow;
    const int faint = 4 * CARVE_BLOCK * CARVE_BLOCK;
    float left = 0, all = 1e-3f;

    carve_flow_search(flow, REACH);
    for (int y = 0; y < flow->height; y++)
        for (int x = 0; x < flow->width; x++) {
            const float detail = (float)carve_flow_detail(flow, x, y),
                        weight = detail / (detail + faint);
            left +=
                weight *
                carve_minf((float)flow->matches[y * flow->width + x].difference / (detail + 1), 1);
            all += weight;
        }
    return left / all;
}

static bool is_cut(const CarveCutDetector *shots, float mismatch, float unrest)
{
    const float surprise = mismatch - unrest;
    return mismatch > 0.55f && mismatch + surprise + new_colours(shots) > 1.35f;
}

/* A sudden brightness is taken for a flash while the scene may still be in it. The frame after it
 * is compared with the one before it. */
static CarveCutDecision compare_looks(CarveCutDetector *shots, float step)
{
    const float mismatch = unexplained(shots);
    const bool is_lit = shots->now.brightness - shots->last.brightness > flash_step,
               was_lit = shots->flash_time > 0;
    const bool cut = is_cut(shots, mismatch, carve_maxf(shots->unrest, was_lit ? flash_unrest : 0));

    if (is_lit && !was_lit)
        shots->flash_hides = cut;
    if (is_lit && (was_lit ? shots->flash_time < longest_flash
                           : !cut || mismatch < strange || shots->now.darkest > WASHED_OUT)) {
        shots->flash_time += step;
        return CARVE_BLANK;
    }
    shots->flash_time = 0;
    shots->unrest = carve_maxf(mismatch, shots->unrest * expf(-step / unrest_time));
    return cut && (!is_lit || shots->flash_hides) ? CARVE_NEW_SHOT : CARVE_SAME_SHOT;
}

CarveCutDecision carve_detect_cut(CarveCutDetector *shots, CarvePlane luma, CarvePlane cells,
                                  float step)
{
    CarveCutDecision verdict = CARVE_BLANK;

    count_colours(&shots->now, cells);
    if (!shots->has_last) {
        shots->unrest = first_unrest;
        shots->flash_time = 0;
    }
    if (take_luma(shots->luma, luma) || shots->now.colour_range >= 2 * BLANK_RANGE) {
        carve_highpass(shots->now.texture, shots->luma, shots->scratch);
        verdict = shots->has_last ? compare_looks(shots, step) : CARVE_NEW_SHOT;
    }
    if (verdict != CARVE_BLANK) {
        const CarvePlane texture = shots->last.texture;
        shots->last = shots->now;
        shots->last.texture = texture;
        carve_highpass_copy(shots->last.texture, shots->now.texture);
        shots->has_last = true;
    }
    return verdict;
}

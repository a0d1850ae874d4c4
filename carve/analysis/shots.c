/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/shots.h"

#include <string.h>

enum {
    REACH = 5,   /* pixels at the top of the pyramid: an eighth of the width */
    SPACING = 3, /* between the cells whose colours are counted */
    BLACK = 20,
    WHITE = 222,
    BLANK_RANGE = 12, /* of luma */
};

static const float flash_glare = 0.25f;  /* of the picture, newly white */
static const float longest_flash = 0.2f; /* seconds */

void carve_shots_layout(CarveShots *shots, CarveArena *arena, const CarveKernels *kernels,
                        CarveSize size)
{
    shots->now.texture = carve_take_texture(arena, size);
    shots->last.texture = carve_take_texture(arena, size);
    carve_flow_layout(&shots->flow, arena, size);
    shots->luma = carve_take_plane(arena, size, 1);
    shots->scratch =
        carve_arena_take(arena, (size_t)size.width * size.height, sizeof *shots->scratch);
    shots->flow.kernels = kernels;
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

/* Returns false if the picture is blank. */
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
    if (high - low < BLANK_RANGE)
        return false;
    for (int i = 0, gain = (UINT8_MAX << 8) / (high - low); i < dst.width * dst.height; i++)
        dst.data[i] = (uint8_t)((dst.data[i] - low) * gain >> 8);
    return true;
}

static void count_colours(CarveLook *look, CarvePlane cells)
{
    const float share =
        1.0f / (float)(carve_div_up(cells.width, SPACING) * carve_div_up(cells.height, SPACING));

    memset(look->histogram, 0, sizeof look->histogram);
    look->glare = 0;
    for (int y = 0; y < cells.height; y += SPACING)
        for (int x = 0; x < cells.width; x += SPACING) {
            const uint32_t cell = carve_pixels(cells, y)[x];
            look->histogram[carve_colour_bin(cell)] += share;
            look->glare += carve_channel(cell, 0) >= WHITE ? share : 0;
        }
}

/* From 0 to 1. */
static float new_colours(const CarveShots *shots)
{
    float sum = 0;
    for (int i = 0; i < CARVE_HISTOGRAM_BINS; i++)
        sum += carve_maxf(shots->now.histogram[i] - shots->last.histogram[i], 0);
    return sum;
}

/* What is left of each block at its best match, against all that it has: about 1 for strangers. */
static float unexplained(const CarveShots *shots)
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

static CarveVerdict compare_looks(CarveShots *shots)
{
    const float mismatch = unexplained(shots), colours = new_colours(shots);
    /* Across a cut the mismatch is about 0.9. In a fast pan it reaches 0.8, but not at once. */
    const float surprise = mismatch - shots->unrest;
    const bool is_cut = mismatch > 0.55f && mismatch + surprise + colours > 1.35f;

    if (is_cut && shots->now.glare - shots->last.glare > flash_glare &&
        shots->blind_for <= longest_flash)
        return CARVE_BLIND;
    shots->unrest = carve_maxf(mismatch, (shots->unrest + mismatch) / 2);
    return is_cut ? CARVE_NEW_SHOT : CARVE_SAME_SHOT;
}

CarveVerdict carve_shots_judge(CarveShots *shots, CarvePlane luma, CarvePlane cells, float step)
{
    CarveVerdict verdict = CARVE_BLIND;

    count_colours(&shots->now, cells);
    if (!shots->has_last)
        shots->unrest = 0.8f;
    if (take_luma(shots->luma, luma)) {
        carve_texture_make(shots->now.texture, shots->luma, shots->scratch);
        verdict = shots->has_last ? compare_looks(shots) : CARVE_NEW_SHOT;
    }
    shots->blind_for = verdict == CARVE_BLIND ? shots->blind_for + step : 0;
    if (verdict != CARVE_BLIND) {
        const CarvePlane texture = shots->last.texture;
        shots->last = shots->now;
        shots->last.texture = texture;
        carve_texture_copy(shots->last.texture, shots->now.texture);
        shots->has_last = true;
    }
    return verdict;
}

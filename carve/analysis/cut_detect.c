/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/cut_detect.h"

#include <string.h>

enum {
    SEARCH_RANGE = 5, /* pixels at the top of the pyramid: an eighth of the width */
    SPACING = 3,      /* pixels of the colour thumbnail, between those that are counted */

    /* These are 8-bit levels. */
    BAR_LUMA = 20,         /* the brightest pixel of a black bar */
    WASHED_OUT_LUMA = 150, /* a frame whose darkest pixel is brighter is lost in a flash */
    BLANK_LUMA_RANGE = 12, /* a frame with less than both of these ranges is blank */
    BLANK_CHROMA_RANGE = 24,
    FAINT_DETAIL = 4, /* a block whose high-pass is this strong on average counts half */

    MAX_BAR_EIGHTHS = 3, /* of a side; a thicker pair of bars is taken for a dark scene */
};

static const float flash_rise = 16;     /* levels of mean luma, from one frame to the next */
static const float flash_limit = 0.25f; /* seconds; a longer brightness is no flash */

/* A mismatch is the share of a frame's detail that motion does not explain. Across a cut it is
 * about 0.9. In a fast pan it reaches 0.8, but not at once. */
static const float min_cut_mismatch = 0.55f;
/* The least sum, at a cut, of the mismatch, its rise above the recent one, and the share of new
 * colours. */
static const float min_cut_score = 1.35f;
/* What counts as recent at the start of a stream, and at least after a flash. */
static const float first_mismatch = 0.8f, flash_mismatch = 0.6f;
/* A brighter frame with this mismatch shows another scene, and not the same one in a flash. */
static const float other_scene_mismatch = 0.85f;
static const float mismatch_memory = 0.15f; /* seconds: the time constant of the recent mismatch */

void carve_cut_detector_reserve(CarveCutDetector *d, CarveArena *arena, const CarveDsp *dsp,
                                CarveSize size)
{
    carve_flow_reserve(&d->flow, arena, dsp, size);
    d->flow.now = d->now.highpass = carve_take_highpass(arena, size);
    d->flow.before = d->last.highpass = carve_take_highpass(arena, size);
    d->luma = carve_take_plane(arena, size, 1);
    d->scratch = carve_arena_take(arena, carve_area(size), sizeof *d->scratch);
}

void carve_cut_detector_reset(CarveCutDetector *d)
{
    d->has_last = false;
    d->recent_mismatch = first_mismatch;
    d->flash_time = 0;
}

static bool is_black(const uint8_t *line, ptrdiff_t step, int n)
{
    for (int i = 0; i < n; i++)
        if (line[i * step] > BAR_LUMA)
            return false;
    return true;
}

/* The lines that are clear of a pair of black bars, whose edges would match across any cut. */
static CarveSpan between_bars(const uint8_t *data, ptrdiff_t across, int n_lines, ptrdiff_t along,
                              int n)
{
    int bar = 0;

    while (bar < n_lines / 2 && is_black(data + bar * across, along, n) &&
           is_black(data + (n_lines - 1 - bar) * across, along, n))
        bar++;
    bar = bar && bar <= n_lines * MAX_BAR_EIGHTHS / 8 ? bar + 1 : 0;
    return (CarveSpan){bar, carve_max(n_lines - bar, bar + 1)};
}

/* Copies the luma, with the picture's border in place of any bars, and stretches its contrast.
 * Returns the range that it had. */
static int normalise_luma(CarvePlane dst, CarvePlane src)
{
    const CarveSpan rows = between_bars(src.data, src.stride, src.height, 1, src.width);
    const CarveSpan columns = between_bars(src.data, 1, src.width, src.stride, src.height);
    int low = UINT8_MAX, high = 0;

    for (int y = 0; y < src.height; y++) {
        const uint8_t *row = carve_row(src, carve_clamp(y, rows.begin, rows.end - 1));
        for (int x = 0; x < src.width; x++) {
            const uint8_t value = row[carve_clamp(x, columns.begin, columns.end - 1)];
            carve_row(dst, y)[x] = value;
            low = carve_min(low, value);
            high = carve_max(high, value);
        }
    }

    const int gain = (UINT8_MAX << 8) / carve_max(high - low, BLANK_LUMA_RANGE);
    for (int i = 0; i < dst.width * dst.height; i++)
        dst.data[i] = (uint8_t)((dst.data[i] - low) * gain >> 8);
    return high - low;
}

/* Most colours are pale, so the eight bins are only 8 levels wide. Grey is in the middle of one. */
static int chroma_bin(int chroma)
{
    return carve_clamp(chroma - 128 + 28, 0, 63) >> 3;
}

static int colour_bin(uint32_t pixel)
{
    return carve_channel(pixel, 0) >> 5 << 6 | chroma_bin(carve_channel(pixel, 1)) << 3 |
           chroma_bin(carve_channel(pixel, 2));
}

static void count_colours(CarveSignature *signature, CarvePlane colour)
{
    const float share =
        1.0f / (float)(carve_div_up(colour.width, SPACING) * carve_div_up(colour.height, SPACING));
    int low[3] = {UINT8_MAX, UINT8_MAX, UINT8_MAX}, high[3] = {0}, sum = 0;

    memset(signature->histogram, 0, sizeof signature->histogram);
    for (int y = 0; y < colour.height; y += SPACING)
        for (int x = 0; x < colour.width; x += SPACING) {
            const uint32_t pixel = carve_pixels(colour, y)[x];
            signature->histogram[colour_bin(pixel)] += share;
            sum += carve_channel(pixel, 0);
            for (int c = 0; c < 3; c++) {
                low[c] = carve_min(low[c], carve_channel(pixel, c));
                high[c] = carve_max(high[c], carve_channel(pixel, c));
            }
        }
    signature->brightness = (float)sum * share;
    signature->darkest = low[0];
    signature->chroma_range = carve_max(high[1] - low[1], high[2] - low[2]);
}

/* One less the intersection of the two histograms. */
static float new_colours(const CarveCutDetector *d)
{
    float sum = 0;

    for (int i = 0; i < CARVE_HISTOGRAM_BINS; i++)
        sum += carve_maxf(d->now.histogram[i] - d->last.histogram[i], 0);
    return sum;
}

/* Each block's SAD at its best match, over its SAD against a flat block, averaged. */
static float measure_mismatch(const CarveCutDetector *d)
{
    const CarveFlow *flow = &d->flow;
    float sum = 0, total_weight = 1e-3f;

    carve_flow_search(flow, SEARCH_RANGE);
    for (int y = 0; y < flow->height; y++)
        for (int x = 0; x < flow->width; x++) {
            const float detail = (float)carve_flow_detail(flow, x, y),
                        weight = detail / (detail + FAINT_DETAIL * CARVE_BLOCK * CARVE_BLOCK);
            const float sad = (float)flow->matches[y * flow->width + x].sad;
            sum += weight * carve_minf(sad / (detail + 1), 1);
            total_weight += weight;
        }
    return sum / total_weight;
}

/* A sudden brightness is taken for a flash, as long as the scene may still be the same. The frame
 * after a flash is compared with the one before it. */
static CarveCutDecision compare_signatures(CarveCutDetector *d, float step)
{
    const float mismatch = measure_mismatch(d);
    const bool is_lit = d->now.brightness - d->last.brightness > flash_rise,
               was_lit = d->flash_time > 0;
    const float rise = mismatch - carve_maxf(d->recent_mismatch, was_lit ? flash_mismatch : 0);
    const bool is_cut =
        mismatch > min_cut_mismatch && mismatch + rise + new_colours(d) > min_cut_score;
    const bool may_be_flash =
        was_lit ? d->flash_time < flash_limit
                : !is_cut || mismatch < other_scene_mismatch || d->now.darkest > WASHED_OUT_LUMA;

    if (is_lit && !was_lit)
        d->flash_hides_cut = is_cut;
    if (is_lit && may_be_flash) {
        d->flash_time += step;
        return CARVE_BLANK;
    }
    d->flash_time = 0;
    d->recent_mismatch = carve_maxf(mismatch, d->recent_mismatch * expf(-step / mismatch_memory));
    return is_cut && (!is_lit || d->flash_hides_cut) ? CARVE_NEW_SHOT : CARVE_SAME_SHOT;
}

CarveCutDecision carve_detect_cut(CarveCutDetector *d, CarvePlane luma, CarvePlane colour,
                                  float step)
{
    count_colours(&d->now, colour);
    if (normalise_luma(d->luma, luma) < BLANK_LUMA_RANGE &&
        d->now.chroma_range < BLANK_CHROMA_RANGE)
        return CARVE_BLANK;
    carve_highpass(d->now.highpass, d->luma, d->scratch);

    const CarveCutDecision decision = d->has_last ? compare_signatures(d, step) : CARVE_NEW_SHOT;
    if (decision != CARVE_BLANK) {
        const CarvePlane highpass = d->last.highpass;
        d->last = d->now;
        d->last.highpass = highpass;
        carve_highpass_copy(highpass, d->now.highpass);
        d->has_last = true;
    }
    return decision;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Long straight lines: chains of cells in which the filter bank peaks in the same direction. */

#include <string.h>

#include "carve/analysis/cues/cue.h"
#include "carve/analysis/cues/line_bank.h"

enum {
    NO_RIDGE = UINT8_MAX,
    FAINTEST = 3,  /* contrast of a ridge, in luma steps */
    SHORTEST = 16, /* cells in a chain that is worth a look */
};

typedef struct Cell {
    int16_t x, y;
} Cell;

typedef struct Lines {
    CarveLineBank bank;
    CarvePlane ridges; /* the angle of each peak that is in no chain yet */
    Cell *chain;
} Lines;

static void lines_layout(void *self, CarveArena *shared, const CarveThumbnail *thumbnail)
{
    Lines *lines = self;
    const CarveSize size = carve_plane_size(thumbnail->cells);

    carve_line_bank_layout(&lines->bank, shared, size);
    lines->ridges = carve_take_plane(shared, size, 1);
    lines->chain = carve_arena_take(shared, (size_t)size.width * size.height, sizeof(Cell));
}

/* A line also has a fainter echo on each side. */
CARVE_INLINE bool is_peak(const uint16_t *at, ptrdiff_t step)
{
    const uint16_t generous = (uint16_t)(*at + *at / 4);
    return (*at >= at[-step]) & (*at >= at[step]) & (generous >= at[-2 * step]) &
           (generous >= at[2 * step]);
}

static void find_ridges(CarvePlane ridges, CarvePlane responses)
{
    const uint16_t faint = FAINTEST * CARVE_LINE_UNIT << CARVE_ANGLE_BITS;
    const int n = ridges.width;

    memset(ridges.data, NO_RIDGE, (size_t)n * ridges.height);
    for (int y = 2; y < ridges.height - 2; y++) {
        const uint16_t *row = carve_words(responses, y);
        uint8_t *restrict out = carve_row(ridges, y);
        for (int x = 2; x < n - 2; x++) {
            const uint16_t own = row[x], angle = own & ((1 << CARVE_ANGLE_BITS) - 1);
            /* A diagonal is both. */
            const bool is_steep = (angle >= CARVE_N_ANGLES / 4) & (angle <= 3 * CARVE_N_ANGLES / 4),
                       is_level = (angle <= CARVE_N_ANGLES / 4) | (angle >= 3 * CARVE_N_ANGLES / 4);
            const bool tops_row = is_peak(row + x, 1), tops_column = is_peak(row + x, n);
            out[x] = (own >= faint) & ((is_steep & tops_row) | (is_level & tops_column))
                         ? (uint8_t)angle
                         : NO_RIDGE;
        }
    }
}

/* Takes the ridges that touch the first and have about its angle, and returns how many. */
static int grow_chain(Cell *chain, CarvePlane ridges, Cell first)
{
    const int angle = carve_row(ridges, first.y)[first.x];
    const int before = (angle + CARVE_N_ANGLES - 1) % CARVE_N_ANGLES,
              after = (angle + 1) % CARVE_N_ANGLES;
    int n = 1;

    chain[0] = first;
    carve_row(ridges, first.y)[first.x] = NO_RIDGE;
    for (int i = 0; i < n; i++) {
        const Cell cell = chain[i];
        CARVE_UNROLL
        for (int k = 0; k < 9; k++) {
            const Cell next = {(int16_t)(cell.x + k % 3 - 1), (int16_t)(cell.y + k / 3 - 1)};
            uint8_t *ridge = carve_row(ridges, next.y) + next.x;
            const bool joins = (*ridge == angle) | (*ridge == before) | (*ridge == after);
            chain[n] = next;
            n += joins;
            *ridge |= (uint8_t)-joins;
        }
    }
    return n;
}

typedef struct Line {
    float belief; /* from 0 to 1 */
    float slant;  /* 0 if it is level or upright, up to 1 */
} Line;

/* Where each goes from counting for nothing to counting in full. */
static const float length_ramp[] = {25, 60};     /* cells */
static const float wobble_ramp[] = {1.4f, 0.8f}; /* cells off the straight, as a deviation */
static const float contrast_ramp[] = {6, 20};    /* luma steps */
static const float slant_ramp[] = {0.03f, 0.8f}; /* the sine of twice the angle */

static float ramp(float value, const float ends[2])
{
    return carve_clampf((value - ends[0]) / (ends[1] - ends[0]), 0, 1);
}

static Line judge_chain(const Cell *chain, int n, CarvePlane responses)
{
    float x = 0, y = 0, xx = 0, xy = 0, yy = 0, contrast = 0;

    for (int i = 0; i < n; i++) {
        const float u = (float)(chain[i].x - chain->x), v = (float)(chain[i].y - chain->y);
        x += u, y += v, xx += u * u, xy += u * v, yy += v * v;
        contrast += (float)(carve_words(responses, chain[i].y)[chain[i].x] >> CARVE_ANGLE_BITS);
    }
    xx -= x * x / (float)n, xy -= x * y / (float)n, yy -= y * y / (float)n;

    /* From the two axes of the cells' spread. */
    const float split = hypotf(xx - yy, 2 * xy) + 1e-3f;
    const float length = sqrtf(6 * (xx + yy + split) / (float)n),
                wobble = sqrtf(carve_maxf(xx + yy - split, 0) / (float)(2 * n));
    return (Line){
        ramp(length, length_ramp) * ramp(wobble, wobble_ramp) *
            ramp(contrast / (float)(n * CARVE_LINE_UNIT), contrast_ramp),
        ramp(2 * fabsf(xy) / split, slant_ramp),
    };
}

static void lines_measure(void *self, const CarveScene *scene, CarveFloatPlane evidence)
{
    Lines *lines = self;
    const CarvePlane ridges = lines->ridges, responses = lines->bank.responses;

    carve_floats_fill(scene->slants, 0);
    carve_line_bank_run(&lines->bank, scene->device, scene->cells);
    if (!carve_pull_plane(scene->device, responses))
        return;
    find_ridges(ridges, responses);
    for (int16_t y = 0; y < ridges.height; y++)
        for (int16_t x = 0; x < ridges.width; x++) {
            const int n = carve_row(ridges, y)[x] == NO_RIDGE
                              ? 0
                              : grow_chain(lines->chain, ridges, (Cell){x, y});
            const Line line = n >= SHORTEST ? judge_chain(lines->chain, n, responses) : (Line){0};

            for (int i = 0; i < n && line.belief > 0; i++) {
                const int at = lines->chain[i].y / 2 * evidence.width + lines->chain[i].x / 2;
                evidence.data[at] = carve_maxf(evidence.data[at], line.belief);
                scene->slants.data[at] =
                    carve_maxf(scene->slants.data[at], line.belief * line.slant);
            }
        }
}

const CarveCue carve_line_cue = {sizeof(Lines), lines_layout, lines_measure};

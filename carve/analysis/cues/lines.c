/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The line cue finds long straight lines. Ridges are the local maxima of the filter bank's
 * response. They are chained where they agree in direction, and a line is fitted to each chain.
 * Lengths are in pixels of the colour thumbnail. */

#include <string.h>

#include "carve/analysis/cues/cue.h"
#include "carve/analysis/cues/line_bank.h"

enum {
    NO_RIDGE = UINT8_MAX,
    FAINTEST = 3,     /* the least contrast of a ridge, in levels of luma */
    ECHO_DIVISOR = 4, /* a ridge is an echo if one two pixels away is stronger by this part */
    SHORTEST = 16,    /* the fewest points in a chain that a line is fitted to */
};

typedef struct Point {
    int16_t x, y;
} Point;

typedef struct Lines {
    CarveLineBank bank;
    CarvePlane ridges; /* the angle of each peak that is in no chain yet */
    Point *chain;
} Lines;

static void lines_reserve(void *self, CarveWorkspace *workspace, const CarveThumbnail *thumbnail)
{
    Lines *lines = self;
    const CarveSize size = carve_plane_size(thumbnail->colour.host);

    carve_line_bank_reserve(&lines->bank, workspace, size);
    lines->ridges = carve_take_plane(&workspace->host, size, 1);
    lines->chain =
        carve_arena_take(&workspace->host, (size_t)size.width * size.height, sizeof(Point));
}

/* Non-maximum suppression. The filter also gives a line a fainter echo on each side. */
CARVE_INLINE bool is_peak(const uint16_t *at, ptrdiff_t step)
{
    const uint16_t generous = (uint16_t)(*at + *at / ECHO_DIVISOR);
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
static int grow_chain(Point *chain, CarvePlane ridges, Point first)
{
    const int angle = carve_row(ridges, first.y)[first.x];
    const int before = (angle + CARVE_N_ANGLES - 1) % CARVE_N_ANGLES,
              after = (angle + 1) % CARVE_N_ANGLES;
    int n = 1;

    chain[0] = first;
    carve_row(ridges, first.y)[first.x] = NO_RIDGE;
    for (int i = 0; i < n; i++) {
        const Point point = chain[i];
        CARVE_UNROLL
        for (int k = 0; k < 9; k++) {
            const Point next = {(int16_t)(point.x + k % 3 - 1), (int16_t)(point.y + k / 3 - 1)};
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
    float confidence; /* from 0 to 1 */
    float slant;      /* 0 if it is level or upright, up to 1 */
} Line;

/* Between its two values, each measure goes from counting for nothing to counting in full. */
static const float length_ramp[] = {25, 60};     /* pixels */
static const float wobble_ramp[] = {1.4f, 0.8f}; /* pixels off the line, as a standard deviation */
static const float contrast_ramp[] = {6, 20};    /* levels of luma */
static const float slant_ramp[] = {0.03f, 0.8f}; /* the sine of twice the angle */

static Line fit_line(const Point *chain, int n, CarvePlane responses)
{
    float x = 0, y = 0, xx = 0, xy = 0, yy = 0, contrast = 0;

    for (int i = 0; i < n; i++) {
        const float u = (float)(chain[i].x - chain->x), v = (float)(chain[i].y - chain->y);
        x += u, y += v, xx += u * u, xy += u * v, yy += v * v;
        contrast += (float)(carve_words(responses, chain[i].y)[chain[i].x] >> CARVE_ANGLE_BITS);
    }
    xx -= x * x / (float)n, xy -= x * y / (float)n, yy -= y * y / (float)n;

    /* These come from the two eigenvalues of the points' covariance. */
    const float split = hypotf(xx - yy, 2 * xy) + 1e-3f;
    const float length = sqrtf(6 * (xx + yy + split) / (float)n),
                wobble = sqrtf(carve_maxf(xx + yy - split, 0) / (float)(2 * n));
    return (Line){
        carve_ramp(length, length_ramp) * carve_ramp(wobble, wobble_ramp) *
            carve_ramp(contrast / (float)(n * CARVE_LINE_UNIT), contrast_ramp),
        carve_ramp(2 * fabsf(xy) / split, slant_ramp),
    };
}

static void draw_line(const CarveCueOutput *output, const Point *chain, int n, Line line)
{
    float *evidence = output->evidence.data, *lines = output->grid->layers[CARVE_LAYER_LINES],
          *slants = output->grid->layers[CARVE_LAYER_SLANTS];

    for (int i = 0; i < n && line.confidence > 0; i++) {
        const int at = chain[i].y / 2 * output->evidence.width + chain[i].x / 2;

        evidence[at] = carve_maxf(evidence[at], line.confidence);
        lines[at] = output->weight * evidence[at];
        slants[at] = carve_maxf(slants[at], output->weight * (line.confidence * line.slant));
    }
}

static void lines_measure(void *self, const CarveScene *scene, const CarveCueOutput *output)
{
    Lines *lines = self;
    const CarvePlane ridges = lines->ridges, responses = lines->bank.responses.host;

    if (!carve_line_bank_run(&lines->bank, scene->device, scene->colour.device))
        return;
    find_ridges(ridges, responses);
    for (int16_t y = 0; y < ridges.height; y++)
        for (int16_t x = 0; x < ridges.width; x++) {
            if (carve_row(ridges, y)[x] == NO_RIDGE)
                continue;

            const int n = grow_chain(lines->chain, ridges, (Point){x, y});
            if (n >= SHORTEST)
                draw_line(output, lines->chain, n, fit_line(lines->chain, n, responses));
        }
}

const CarveCue carve_line_cue = {sizeof(Lines), lines_reserve, lines_measure};

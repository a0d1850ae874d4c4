/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Darkness alone does not make a bar. A bar is flat black, and ends in a straight edge: most probes
 * step up from black at the very same pixel, and stay up. In a night scene or a vignette each probe
 * leaves black at a place of its own, and in text it soon comes back. */

#include "carve/detect/bar_finder.h"

#include <stdlib.h>

enum {
    /* These are 8-bit levels. */
    VIDEO_BLACK = 16,
    MAX_BLACK = 20,
    MIN_STEP = 2, /* from a bar without noise to the picture */

    RINGING_REACH = 8, /* pixels: a codec's block */
    RINGING_RATIO = 4, /* of a step, to the most that it stirs up in the bar */

    /* These are numbers of probes. */
    MOST = CARVE_BAR_PROBES / 2,
    NEARLY_ALL = CARVE_BAR_PROBES * 7 / 8,
    SOME = CARVE_BAR_PROBES / 8,

    /* These are divisors of the frame's length. */
    MIN_PICTURE_PART = 5,
    DEPTH_PART = 12,  /* how far the picture must go on from an edge: more than a line of text */
    SLACK_PART = 256, /* how far two edges may be apart and count as one, beyond MIN_SLACK */

    MIN_SLACK = 2,      /* pixels */
    DEPTH_SAMPLES = 16, /* columns, by which a stretch of the probes is judged */

    /* These are looks in a row that it takes to change the belief. */
    LOOKS_TO_WIDEN = 2,
    LOOKS_TO_NARROW = 3, /* and as many again for each earlier change */
};

/* The probes as seen from one of their ends, from which x counts inwards. */
typedef struct Side {
    const uint8_t *data;
    ptrdiff_t stride;
    int direction, length;
    int black; /* the median of the outermost column */
    int noise; /* the median distance from that, in levels */
} Side;

/* How much brighter than the bar a sample is. */
static int level(const Side *side, int probe, int x)
{
    return side->data[probe * side->stride + x * side->direction] - side->black;
}

static int median_distance(const Side *side)
{
    uint8_t histogram[UINT8_MAX + 1] = {0};
    int median = 0;

    for (int i = 0; i < CARVE_BAR_PROBES; i++)
        histogram[abs(level(side, i, 0))]++;
    for (int n = histogram[0]; n < MOST; n += histogram[median])
        median++;
    return median;
}

static Side side_of(CarvePlane probes, int direction)
{
    Side side = {probes.data + (direction < 0 ? probes.width - 1 : 0), probes.stride, direction,
                 probes.width};

    side.black = median_distance(&side);
    side.noise = median_distance(&side);
    return side;
}

/* The least level that is not black. */
static int min_lit(const Side *side)
{
    return MIN_STEP * (1 + side->noise);
}

static int count_lit(const Side *side, int x)
{
    int n = 0;

    for (int i = 0; i < CARVE_BAR_PROBES; i++)
        n += abs(level(side, i, x)) >= min_lit(side);
    return n;
}

static bool is_mostly_lit(const Side *side, int begin, int end)
{
    int n = 0;

    for (int i = 0; i < DEPTH_SAMPLES; i++)
        n += count_lit(side, begin + (end - begin) * i / DEPTH_SAMPLES);
    return n >= MOST * DEPTH_SAMPLES;
}

static bool picture_follows(const Side *side, int x)
{
    return is_mostly_lit(side, x, x + side->length / DEPTH_PART);
}

/* How many probes step up from the bar between x - 1 and x. */
static int count_steps(const Side *side, int x)
{
    int n = 0;

    for (int i = 0; i < CARVE_BAR_PROBES; i++) {
        const int step = level(side, i, x);
        n += step >= min_lit(side) && step >= RINGING_RATIO * level(side, i, x - 1);
    }
    return n;
}

/* Whether nearly all probes are exactly black, in each of these columns. */
static bool is_clean(const Side *side, int begin, int end)
{
    for (int x = begin; x < end; x++) {
        int n = 0;
        for (int i = 0; i < CARVE_BAR_PROBES; i++)
            n += level(side, i, x) == 0;
        if (n < NEARLY_ALL)
            return false;
    }
    return true;
}

static int sum_levels(const Side *side, int x)
{
    int sum = 0;

    for (int i = 0; i < CARVE_BAR_PROBES; i++)
        sum += level(side, i, x);
    return sum;
}

/* A faint step may be the ringing of a much greater one just after it, unless the bar is clean.
 * Returns the place of the true one. */
static int skip_ringing(const Side *side, int x)
{
    const int end = carve_min(x + RINGING_REACH, side->length);
    int ringing = sum_levels(side, x);

    if (is_clean(side, carve_max(x - RINGING_REACH, 0), x))
        return x;
    for (int next = x + 1; next < end; next++) {
        const int sum = sum_levels(side, next);
        if (sum > RINGING_RATIO * ringing && count_steps(side, next) >= MOST)
            return next;
        ringing = carve_max(ringing, sum);
    }
    return x;
}

/* The thickness of the bar on one side, or 0. The search passes over logos and subtitles. */
static int find_edge(const Side *side)
{
    const int end = side->length - side->length / MIN_PICTURE_PART;

    if (side->black > MAX_BLACK || side->noise > MIN_STEP)
        return 0;
    for (int x = 1, n_lit = 0; x < end && n_lit < RINGING_REACH; x++) {
        if (count_lit(side, x) < MOST || !picture_follows(side, x))
            n_lit = 0;
        else if (count_steps(side, x) >= MOST)
            return skip_ringing(side, x);
        else
            n_lit++;
    }
    return 0;
}

static int slack(int length)
{
    return MIN_SLACK + length / SLACK_PART;
}

/* Where the picture is too dark to show its edge, a few steps are enough, if they mirror the other
 * side's edge. Returns the thickness of the bar, or 0. */
static int find_mirrored_edge(const Side *side, const Side *other, int other_bar)
{
    const int end = carve_min(other_bar + MIN_SLACK + 1, side->length - other_bar);
    int bar = 0, most_steps = SOME - 1;

    if (abs(side->black - other->black) >= MIN_STEP)
        return 0;
    for (int x = carve_max(other_bar - MIN_SLACK, 1); x < end; x++) {
        const int n = count_steps(side, x);
        if (n > most_steps) {
            most_steps = n;
            bar = x;
        }
    }
    return bar && !is_mostly_lit(side, 0, bar) ? bar : 0;
}

/* A bar without a partner could be a dark wall, so it has to be flawless. */
static bool stands_alone(const Side *side, int bar)
{
    return (side->black == 0 || side->black == VIDEO_BLACK) && is_clean(side, 0, bar) &&
           count_steps(side, bar) >= NEARLY_ALL;
}

/* The picture as this one frame shows it. */
static CarveSpan look(const Side sides[2])
{
    const int length = sides[0].length;
    int bars[2] = {find_edge(&sides[0]), find_edge(&sides[1])};

    if (!bars[0] != !bars[1]) {
        const int i = bars[1] != 0;
        bars[!i] = find_mirrored_edge(&sides[!i], &sides[i], bars[i]);
        if (!bars[!i] && !stands_alone(&sides[i], bars[i]))
            bars[i] = 0;
    }
    if (length - bars[0] - bars[1] < carve_div_up(length, MIN_PICTURE_PART))
        return (CarveSpan){0, length};
    return (CarveSpan){bars[0], length - bars[1]};
}

/* A bar whose edge is not seen stays, as long as it is black. */
static int update_bar(const Side *side, int seen, int believed)
{
    const bool is_gone = side->black > MAX_BLACK || is_mostly_lit(side, 0, believed);

    return seen || is_gone ? seen : believed;
}

static bool are_near(CarveSpan a, CarveSpan b, int length)
{
    return abs(a.begin - b.begin) <= slack(length) && abs(a.end - b.end) <= slack(length);
}

CarveSpan carve_find_bars(CarveBarFinder *f, CarvePlane probes)
{
    const int length = probes.width;
    const Side sides[2] = {side_of(probes, 1), side_of(probes, -1)};
    CarveSpan seen = look(sides);

    if (!f->picture.end)
        f->picture = seen;
    seen.begin = update_bar(&sides[0], seen.begin, f->picture.begin);
    seen.end = length - update_bar(&sides[1], length - seen.end, length - f->picture.end);
    if (seen.begin >= seen.end || are_near(seen, f->picture, length)) {
        f->n_rival_looks = 0;
        return f->picture;
    }

    const bool widens = are_near(seen, carve_join(seen, f->picture), length);
    f->n_rival_looks = are_near(seen, f->rival, length) ? f->n_rival_looks + 1 : 1;
    f->rival = seen;
    if (f->n_rival_looks >= (widens ? LOOKS_TO_WIDEN : LOOKS_TO_NARROW * (1 + f->n_changes))) {
        f->picture = seen;
        f->n_rival_looks = 0;
        f->n_changes++;
    }
    return f->picture;
}

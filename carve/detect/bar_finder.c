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
    MAX_NOISE = 3, /* in a bar, and between the blacks of a pair */
    MIN_STEP = 2,  /* from a bar without noise to the picture */

    RINGING_REACH = 8, /* pixels: a codec's block */
    RINGING_RATIO = 4, /* of a step, to the most that it stirs up in the bar */

    /* These are numbers of probes. */
    HALF = CARVE_BAR_PROBES / 2,
    MOST = CARVE_BAR_PROBES * 3 / 4,
    NEARLY_ALL = CARVE_BAR_PROBES * 7 / 8,
    SOME = CARVE_BAR_PROBES / 8,

    /* These are divisors of the frame's length. */
    MIN_PICTURE_PART = 5,
    DEPTH_PART = 12,  /* how far the picture must go on from an edge: more than a line of text */
    SLACK_PART = 256, /* how far two edges may be apart and count as one, beyond MIN_SLACK */

    MAX_PAIR_RATIO = 4, /* of the thicknesses of two bars that vouch for each other */

    MIN_SLACK = 2,         /* pixels */
    DEPTH_SAMPLES = 16,    /* columns, by which a stretch of the probes is judged */
    MAX_BLACK_SAMPLES = 1, /* of those, on a probe that stays lit */

    /* These are looks in a row that it takes to change the belief. */
    LOOKS_TO_WIDEN = 2,
    LOOKS_TO_NARROW = 3, /* and as many again for each earlier change */

    FIRST_LOOKS = 3, /* at a lit picture with black borders, in which bars are believed at once */
};

/* The probes as seen from one of their ends, from which x counts inwards. */
typedef struct Side {
    const uint8_t *data;
    ptrdiff_t stride;
    int direction, length;
    int black; /* the median of the outermost column */
    int noise; /* the upper quartile of the distances from that, in levels */
} Side;

/* How much brighter than the bar a sample is. */
static int level(const Side *side, int probe, int x)
{
    return side->data[probe * side->stride + x * side->direction] - side->black;
}

/* The distance from black within which this many probes lie, in the outermost column. */
static int quantile(const Side *side, int n_probes)
{
    uint8_t histogram[UINT8_MAX + 1] = {0};
    int distance = 0;

    for (int i = 0; i < CARVE_BAR_PROBES; i++)
        histogram[abs(level(side, i, 0))]++;
    for (int n = histogram[0]; n < n_probes; n += histogram[distance])
        distance++;
    return distance;
}

static Side side_of(CarvePlane probes, int direction)
{
    Side side = {probes.data + (direction < 0 ? probes.width - 1 : 0), probes.stride, direction,
                 probes.width};

    side.black = quantile(&side, HALF);
    side.noise = quantile(&side, MOST);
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
        n += level(side, i, x) >= min_lit(side);
    return n;
}

static bool is_half_lit(const Side *side, int begin, int end)
{
    int n = 0;

    for (int i = 0; i < DEPTH_SAMPLES; i++)
        n += count_lit(side, begin + (end - begin) * i / DEPTH_SAMPLES);
    return n >= HALF * DEPTH_SAMPLES;
}

static bool may_have_bar(const Side *side)
{
    return side->black <= MAX_BLACK && side->noise <= MAX_NOISE;
}

static bool steps_up(const Side *side, int probe, int x)
{
    const int step = level(side, probe, x);

    return step >= min_lit(side) && step >= RINGING_RATIO * level(side, probe, x - 1);
}

static bool stays_lit(const Side *side, int probe, int x)
{
    const int depth = side->length / DEPTH_PART;
    int n_black = 0;

    for (int i = 0; i < DEPTH_SAMPLES; i++)
        n_black += level(side, probe, x + depth * i / DEPTH_SAMPLES) < min_lit(side);
    return n_black <= MAX_BLACK_SAMPLES;
}

/* How many probes step up from the bar between x - 1 and x. */
static int count_steps(const Side *side, int x)
{
    int n = 0;

    for (int i = 0; i < CARVE_BAR_PROBES; i++)
        n += steps_up(side, i, x);
    return n;
}

/* Leaves out the steps into a letter or a logo. A picture must have room beyond x. */
static int count_lasting_steps(const Side *side, int x)
{
    int n = 0;

    for (int i = 0; i < CARVE_BAR_PROBES; i++)
        n += steps_up(side, i, x) && stays_lit(side, i, x);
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
        if (sum > RINGING_RATIO * ringing && count_steps(side, next) >= HALF)
            return next;
        ringing = carve_max(ringing, sum);
    }
    return x;
}

/* The greatest thickness that leaves room for a picture. */
static int max_bar(const Side *side)
{
    return side->length - carve_div_up(side->length, MIN_PICTURE_PART);
}

/* The thickness of the bar on one side, or 0. The search passes over logos and subtitles, but gives
 * up in what looks like picture, lest it miss a dim edge and take one in the scene. */
static int find_edge(const Side *side)
{
    const int depth = side->length / DEPTH_PART;

    if (!may_have_bar(side))
        return 0;
    for (int x = 1, n_lit = 0; x <= max_bar(side) && n_lit < RINGING_REACH + depth / 4; x++) {
        if (count_lit(side, x) < HALF || !is_half_lit(side, x, x + depth))
            continue;
        if (count_steps(side, x) >= NEARLY_ALL || count_lasting_steps(side, x) >= HALF)
            return skip_ringing(side, x);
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
static int find_mirrored_edge(const Side *side, int other_bar)
{
    const int end = carve_min(other_bar + MIN_SLACK, max_bar(side));
    int bar = 0, most_steps = SOME - 1;

    if (!may_have_bar(side))
        return 0;
    for (int x = carve_max(other_bar - MIN_SLACK, 1); x <= end; x++) {
        const int n = count_lasting_steps(side, x);
        if (n > most_steps) {
            most_steps = n;
            bar = x;
        }
    }
    return bar;
}

/* A bar without a partner could be a dark wall, so it has to be flawless, but for ringing. */
static bool stands_alone(const Side *side, int bar)
{
    return (side->black == 0 || side->black == VIDEO_BLACK) &&
           is_clean(side, 0, carve_div_up(bar, 2)) && count_steps(side, bar) >= NEARLY_ALL;
}

static bool are_pair(const Side sides[2], const int bars[2])
{
    return abs(sides[0].black - sides[1].black) <= MAX_NOISE &&
           carve_max(bars[0], bars[1]) <= MAX_PAIR_RATIO * carve_min(bars[0], bars[1]);
}

/* The picture as this one frame shows it. */
static CarveSpan look(const Side sides[2])
{
    const int length = sides[0].length;
    int bars[2] = {find_edge(&sides[0]), find_edge(&sides[1])};

    for (int i = 0; i < 2; i++) {
        const int mirrored = bars[!i] ? find_mirrored_edge(&sides[i], bars[!i]) : 0;
        /* An edge much further in than the mirrored one belongs to the scene. */
        if (mirrored && (!bars[i] || bars[i] > mirrored + RINGING_REACH))
            bars[i] = mirrored;
        if (is_half_lit(&sides[i], 0, bars[i]))
            bars[i] = 0;
    }
    if (!are_pair(sides, bars))
        for (int i = 0; i < 2; i++)
            if (bars[i] && !stands_alone(&sides[i], bars[i]))
                bars[i] = 0;
    if (bars[0] + bars[1] > max_bar(sides))
        return (CarveSpan){0, length};
    return (CarveSpan){bars[0], length - bars[1]};
}

/* A bar that is still black stays if no edge is seen. It also stays if its own edge still shows and
 * the new one is ragged, as that is a subtitle which hangs over it. */
static int update_bar(const Side *side, int seen, int believed)
{
    if (!believed || !may_have_bar(side) || is_half_lit(side, 0, believed))
        return seen;
    if (!seen || (count_steps(side, seen) < NEARLY_ALL && count_steps(side, believed) >= SOME))
        return believed;
    return seen;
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

    /* A picture that fades in shows its bars only after a while. Until then, to have seen none
     * means nothing. */
    const bool has_no_bars = f->picture.begin == 0 && f->picture.end == length;
    if (!f->picture.end || (has_no_bars && f->n_lit_looks < FIRST_LOOKS))
        f->picture = seen;
    if (f->n_lit_looks < FIRST_LOOKS)
        f->n_lit_looks += !may_have_bar(&sides[0]) || !may_have_bar(&sides[1])
                              ? FIRST_LOOKS
                              : is_half_lit(sides, length / 3, 2 * length / 3);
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

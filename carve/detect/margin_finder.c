/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Detail is where the mixed second difference, a - b - c + d over the corners of a rectangle, is
 * large. That is zero along a level or upright edge and in a linear gradient, so a band that
 * crosses the picture has none, while letters, slanted edges and the corners of a box do. The
 * search goes from each side inwards, so it reads only the margins. */

#include "carve/detect/margin_finder.h"

#include <stdlib.h>

/* Lengths are in pixels of the thumbnail. */
enum {
    NOISE = 7,        /* levels of luma; a difference up to this does not count */
    RINGING_PART = 8, /* nor does a further 1/8 of the contrast across a rectangle */
    FRINGE = 2,       /* how far scaling and compression smear an edge */
    BORDER_PART = 16, /* a border lies within 1/16 of the picture from its side */
};

/* The sides of the rectangles: one for strokes, and one for a camera's blurred background. */
static const int sides[] = {2, 12};

/* What a corner means on the way inwards. A shape that ends has come from the side. */
typedef enum Corner {
    NO_CORNER,
    SHAPE_BEGINS,
    SHAPE_ENDS,
} Corner;

/* The pixels of one column or row. */
typedef struct Line {
    const uint8_t *data;
    ptrdiff_t step;
    int length;
} Line;

/* The line at `at` on an axis, as far as it is inside the box. */
static Line line_at(CarvePlane luma, const CarveSpan box[CARVE_N_AXES], CarveAxis axis, int at)
{
    const CarveSpan along = box[carve_other_axis(axis)];
    const int length = along.end - along.begin;

    return axis == CARVE_AXIS_X ? (Line){carve_row(luma, along.begin) + at, luma.stride, length}
                                : (Line){carve_row(luma, at) + along.begin, 1, length};
}

static bool is_flat(Line line)
{
    int low = UINT8_MAX, high = 0;

    for (int i = 0; i < line.length && high - low <= NOISE; i++) {
        low = carve_min(low, line.data[i * line.step]);
        high = carve_max(high, line.data[i * line.step]);
    }
    return high - low <= NOISE;
}

/* Looks for a corner between two lines, with rectangles of length `side` along them. */
static Corner find_corner(Line inner, Line outer, int side)
{
    const ptrdiff_t next = side * inner.step;

    for (ptrdiff_t i = 0; i < (inner.length - side) * inner.step; i += inner.step) {
        const int a = inner.data[i], b = inner.data[i + next], c = outer.data[i],
                  d = outer.data[i + next];
        const int excess = abs(a - b - c + d) - NOISE;

        if (excess > 0 && excess * RINGING_PART > carve_max(abs(a - b), abs(a - c)))
            return abs(a - b) > abs(c - d) ? SHAPE_BEGINS : SHAPE_ENDS;
    }
    return NO_CORNER;
}

/* Takes flat lines off all sides in turn. A line of a border is flat once the margin beyond its
 * ends has gone, so this removes the border's corners, and the ends of a rule that stops at it. */
static void peel_border(CarveSpan box[CARVE_N_AXES], CarvePlane luma)
{
    CarveSpan core[CARVE_N_AXES];

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const int depth = (box[axis].end - box[axis].begin) / BORDER_PART;
        core[axis] = (CarveSpan){box[axis].begin + depth, box[axis].end - depth};
    }
    for (bool has_peeled = true; has_peeled;) {
        has_peeled = false;
        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
            const CarveAxis other = carve_other_axis(axis);
            CarveSpan *span = &box[axis], inner[CARVE_N_AXES];
            const int length = span->end - span->begin;

            inner[other] = (CarveSpan){box[other].begin + FRINGE, box[other].end - FRINGE};
            while (span->begin < core[axis].begin &&
                   is_flat(line_at(luma, inner, axis, span->begin)))
                span->begin++;
            while (span->end > core[axis].end && is_flat(line_at(luma, inner, axis, span->end - 1)))
                span->end--;
            has_peeled |= span->end - span->begin < length;
        }
    }
}

/* Counts the lines without detail from one side of the box, which is its end if `direction` is -1
 * and its beginning if that is 1. Detail that comes too soon to be told from the side reaches it.
 */
static int count_plain(CarvePlane luma, const CarveSpan box[CARVE_N_AXES], CarveAxis axis,
                       int direction)
{
    const int length = box[axis].end - box[axis].begin,
              first = direction > 0 ? box[axis].begin : box[axis].end - 1;

    for (int n = 1; n < length; n++) {
        const int at = first + direction * n;

        for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
            const Corner corner = find_corner(
                line_at(luma, box, axis, at),
                line_at(luma, box, axis, at - direction * carve_min(n, sides[i])), sides[i]);

            if (corner != NO_CORNER)
                return corner == SHAPE_BEGINS && n > sides[i] ? n : 0;
        }
    }
    return length;
}

/* Returns false if the box has no detail. */
static bool bound_detail(CarveSpan bounds[CARVE_N_AXES], CarvePlane luma,
                         const CarveSpan box[CARVE_N_AXES])
{
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        bounds[axis].begin = box[axis].begin + count_plain(luma, box, axis, 1);
        if (bounds[axis].begin == box[axis].end)
            return false;
        bounds[axis].end = box[axis].end - count_plain(luma, box, axis, -1);
        if (bounds[axis].end <= bounds[axis].begin)
            return false;
    }
    return true;
}

/* Returns false if nothing is left. */
static bool drop_fringe(CarveSpan box[CARVE_N_AXES])
{
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        box[axis] = (CarveSpan){box[axis].begin + FRINGE, box[axis].end - FRINGE};
        if (box[axis].end <= box[axis].begin)
            return false;
    }
    return true;
}

/* Gives the fringe back where detail reaches it, since that is then no border's. Returns whether
 * the box has grown. */
static bool restore_fringe(CarveSpan box[CARVE_N_AXES], const CarveSpan bounds[CARVE_N_AXES])
{
    bool has_grown = false;

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const bool before = bounds[axis].begin == box[axis].begin,
                   after = bounds[axis].end == box[axis].end;

        box[axis] = (CarveSpan){box[axis].begin - before * FRINGE, box[axis].end + after * FRINGE};
        has_grown |= before || after;
    }
    return has_grown;
}

void carve_find_detail(CarveSpan detail[CARVE_N_AXES], CarvePlane luma, CarveSize frame,
                       const CarveSpan picture[CARVE_N_AXES])
{
    const CarveSize size = carve_plane_size(luma);
    CarveSpan box[CARVE_N_AXES], bounds[CARVE_N_AXES];

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const int small = carve_length(size, axis), large = carve_length(frame, axis);

        box[axis] = (CarveSpan){carve_div_up(picture[axis].begin * small, large),
                                picture[axis].end * small / large};
        detail[axis] = (CarveSpan){0, 0};
    }
    if (!drop_fringe(box))
        return;
    peel_border(box, luma);
    if (!drop_fringe(box) || !bound_detail(bounds, luma, box))
        return;
    if (restore_fringe(box, bounds) && !bound_detail(bounds, luma, box))
        return;

    /* Detail has a fringe too, which also takes it to the picture's side. */
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const int small = carve_length(size, axis), large = carve_length(frame, axis);
        const int begin = (bounds[axis].begin - FRINGE) * large / small,
                  end = carve_div_up((bounds[axis].end + FRINGE) * large, small);

        detail[axis] =
            (CarveSpan){carve_max(begin, picture[axis].begin), carve_min(end, picture[axis].end)};
    }
}

float carve_flat_share(CarvePlane luma)
{
    const int noise = 1; /* levels */
    int n_flat = 0;

    for (int y = 0; y + 1 < luma.height; y += 2) {
        const uint8_t *row = carve_row(luma, y), *below = row + luma.stride;

        for (int x = 0; x + 1 < luma.width; x++)
            n_flat += (abs(row[x + 1] - row[x]) <= noise) & (abs(below[x] - row[x]) <= noise);
    }
    return (float)n_flat / (float)carve_max(luma.height / 2 * (luma.width - 1), 1);
}

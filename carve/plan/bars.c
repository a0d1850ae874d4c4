/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/bars.h"

/* A picture that exceeds the output by less than this share of its length is cropped rather than
 * carved, since compression blurs the edge of a bar. */
static const double edge_tolerance = 0.01;

/* A line of text may cross an edge by this share of the frame, since its box is loose. */
static const double text_tolerance = 0.02;

static CarveSpan add_protected(CarveSpan pixels, const CarveCells *protection, int length)
{
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int x = 0; x < CARVE_CELL_COLUMNS; x++)
            if (protection->cells[row][x] > 0.5f)
                pixels = carve_join(pixels, carve_part(length, x, CARVE_CELL_COLUMNS));
    return pixels;
}

static CarveSpan join_any(CarveSpan a, CarveSpan b)
{
    return a.end <= a.begin ? b : b.end <= b.begin ? a : carve_join(a, b);
}

/* Adds the lines ahead that cross an edge of the picture or, with `takes_all`, lie anywhere. */
static CarveSpan add_text(CarveSpan text, CarveAhead ahead, const CarveCellGeometry *geometry,
                          CarveSpan picture, bool takes_all)
{
    const CarveTracks *later = &ahead.frames[ahead.count - 1]->tracks;
    const int slack = (int)(text_tolerance * carve_length(geometry->frame, geometry->axis));

    for (int i = 0; i < ahead.count; i++) {
        const CarveTracks *tracks = &ahead.frames[i]->tracks;

        for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++) {
            if (!carve_is_text(t) || carve_is_false_positive(t, later))
                continue;

            const CarveSpan line = carve_box_pixels(geometry, t->box);
            const bool is_inside =
                           line.begin >= picture.begin - slack && line.end <= picture.end + slack,
                       is_outside =
                           line.end <= picture.begin + slack || line.begin >= picture.end - slack;
            if (!is_inside && (takes_all || !is_outside))
                text = join_any(text, (CarveSpan){line.begin - slack, line.end + slack});
        }
    }
    return text;
}

static CarveWindow find_window(CarveVisible *v, CarveAhead ahead, const CarveCellGeometry *geometry,
                               CarveShape shape, const CarveCells *protection)
{
    /* The latest frame has seen the most of the shot. */
    const CarveSpan found = ahead.frames[ahead.count - 1]->picture[shape.axis];
    const int length = carve_length(geometry->frame, shape.axis);

    if (found.end <= found.begin || found.end - found.begin == length || shape.ratio >= 1)
        return CARVE_WHOLE;

    const double needed = (double)shape.ratio * length;
    const CarveBox box =
        shape.axis == CARVE_AXIS_X
            ? (CarveBox){found.begin, 0, found.end - found.begin, geometry->frame.height}
            : (CarveBox){0, found.begin, geometry->frame.width, found.end - found.begin};
    CarveSpan picture = carve_box_pixels(geometry, box);

    v->text = add_text(v->text, ahead, geometry, picture,
                       picture.end - picture.begin < (1 - edge_tolerance) * needed);
    picture = join_any(picture, v->text);
    picture =
        add_protected((CarveSpan){carve_max(picture.begin, 0), carve_min(picture.end, length)},
                      protection, length);

    const double spare = picture.end - picture.begin - needed;
    if (spare > edge_tolerance * needed)
        return (CarveWindow){(double)picture.begin / length, (double)picture.end / length};

    /* A start on a whole pixel leaves the picture as sharp as it was. */
    const double begin = fmin(fmax(picture.begin + round(spare / 2), 0), length - needed);
    return (CarveWindow){begin / length, fmin((begin + needed) / length, 1)};
}

void carve_visible_retarget(CarveVisible *v, CarveAhead ahead, const CarveCellGeometry *geometry,
                            CarveShape shape, const CarveCells *protection)
{
    const CarveWindow target = find_window(v, ahead, geometry, shape, protection);

    for (int i = 0; i < CARVE_N_LOWPASS_SECTIONS; i++) {
        v->lags[0][i] += (float)(v->target.begin - target.begin);
        v->lags[1][i] += (float)(v->target.end - target.end);
    }
    v->target = target;
}

CarveWindow carve_visible_advance(CarveVisible *v, float progress)
{
    const int last = CARVE_N_LOWPASS_SECTIONS - 1;

    for (int i = 0; i < 2; i++)
        carve_lowpass(v->lags[i], 1, 0, carve_lowpass_step(progress));
    return (CarveWindow){fmax(v->target.begin + v->lags[0][last], 0),
                         fmin(v->target.end + v->lags[1][last], 1)};
}

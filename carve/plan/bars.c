/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/bars.h"

/* A picture that exceeds the output by less than this share of its length is cropped rather than
 * carved, since compression blurs the edge of a bar. */
static const double edge_tolerance = 0.01;

static CarveSpan add_protected(CarveSpan pixels, const CarveCells *protection, int length)
{
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int x = 0; x < CARVE_CELL_COLUMNS; x++)
            if (protection->cells[row][x] > 0.5f)
                pixels = carve_join(pixels, carve_part(length, x, CARVE_CELL_COLUMNS));
    return pixels;
}

static CarveWindow find_window(CarveAhead ahead, CarveShape shape, int length,
                               const CarveCells *protection)
{
    /* The latest frame has seen the most of the shot. */
    CarveSpan picture = ahead.frames[ahead.count - 1]->picture[shape.axis];

    if (picture.end <= picture.begin || picture.end - picture.begin == length || shape.ratio >= 1)
        return CARVE_WHOLE;
    picture = add_protected(picture, protection, length);

    const double needed = (double)shape.ratio * length,
                 spare = picture.end - picture.begin - needed;
    if (spare > edge_tolerance * needed)
        return (CarveWindow){(double)picture.begin / length, (double)picture.end / length};

    /* A start on a whole pixel leaves the picture as sharp as it was. */
    const double begin = fmin(fmax(picture.begin + round(spare / 2), 0), length - needed);
    return (CarveWindow){begin / length, fmin((begin + needed) / length, 1)};
}

void carve_visible_retarget(CarveVisible *v, CarveAhead ahead, CarveShape shape, int length,
                            const CarveCells *protection)
{
    const CarveWindow target = find_window(ahead, shape, length, protection);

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

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/reframe.h"

#include <string.h>

#include "carve/plan/shape.h"

/* The seconds that a pan takes: without look-ahead, where it trails its subject, and with the
 * default one. */
static const float live_pan_time = 0.9f;
static const float lookahead_pan_time = 1.3f;
static const float longest_pan_time = 3600;

/* A cell's interest times this is how far it is a subject. Its edges are blurred by so many cells.
 */
static const float subject_gain = 4, subject_sigma = 0.8f;

static float pan_time(const CarveReframeInput *in)
{
    const double smoothing = in->options->values[CARVE_OPTION_SMOOTHING];
    const float foresight = carve_foresight(in->ahead);

    return smoothing >= 0 ? carve_minf((float)smoothing / CARVE_SECOND, longest_pan_time)
                          : live_pan_time + (lookahead_pan_time - live_pan_time) * foresight;
}

static CarveBrief make_brief(const CarveReframeInput *in)
{
    const CarveOrientation orientation = carve_options_orientation(in->options);
    const double widening = carve_limit_ratio(carve_widening(in->config));

    return (CarveBrief){
        .widening = orientation.transposes ? 1 / widening : widening,
        .out = in->config->out,
        .orientation = orientation,
        .carved_axis = carve_turn_axis(in->geometry->axis, orientation),
        .layout = in->layout,
        .strength = (float)in->options->values[CARVE_OPTION_STRENGTH],
        .pan_time = pan_time(in),
        .position = in->options->values[CARVE_OPTION_POSITION],
    };
}

/* Drops the glimpses from before a time on the clock, and moves the others to the front. */
static void drop_glimpses(CarveReframer *r, int64_t clock)
{
    int n_past = 0;

    while (n_past < r->n_reusable && r->glimpses[n_past].clock < clock)
        n_past++;
    r->n_reusable -= n_past;
    memmove(r->glimpses, r->glimpses + n_past, r->n_reusable * sizeof *r->glimpses);
}

/* Takes up to `most` glimpses into sight. If no frame ahead is sampled, the first has to do. */
static void look(CarveReframer *r, const CarveReframeInput *in, int most)
{
    const CarveAhead ahead = in->ahead;
    const CarveFeatures *last = ahead.frames[ahead.count - 1];
    const CarveGlimpseInput input = {in->geometry, in->mask_protection, r->brief.orientation,
                                     &last->tracks};
    int n = 0;

    if (in->starts || memcmp(&r->orientation, &input.orientation, sizeof r->orientation) != 0)
        carve_reframer_forget(r);
    drop_glimpses(r, ahead.frames[0]->time.clock);
    for (int i = 0; i < ahead.count && n < most; i++) {
        const CarveFeatures *frame = ahead.frames[i];

        if (!frame->is_sampled)
            continue;
        if (n >= r->n_reusable || carve_glimpse_may_change(frame))
            carve_make_glimpse(&r->glimpses[n], frame, &input);
        n++;
    }
    r->n_reusable = n;
    r->orientation = input.orientation;
    if (!n)
        carve_make_glimpse(&r->glimpses[n++], ahead.frames[0], &input);
    r->sight = (CarveSight){r->glimpses, n, ahead.is_open};
}

void carve_reframer_forget(CarveReframer *r)
{
    r->n_reusable = 0;
}

void carve_reframer_glance(CarveReframer *r, const CarveReframeInput *in)
{
    r->brief = make_brief(in);
    if (in->starts || in->ahead.frames[0]->is_sampled)
        look(r, in, 1);
}

CarveComposition carve_reframe(CarveReframer *r, const CarveReframeInput *in)
{
    const CarveFeatures *frame = in->ahead.frames[0];

    r->brief = make_brief(in);
    if (in->starts || frame->is_sampled)
        look(r, in, CARVE_MAX_SIGHT);
    if (in->starts || frame->is_sampled || carve_composer_is_stale(&r->composer, &r->brief))
        carve_compose(&r->composer,
                      &(CarveComposerInput){r->brief, r->sight, frame->time.clock,
                                            frame->time.timestamp, in->starts, in->ahead.next_cut});
    return carve_composer_show(&r->composer, frame->time.clock, r->brief.position);
}

void carve_spare_subjects(CarveCells *compressibility, const CarveCells *importance)
{
    float interest[CARVE_CELL_COLUMNS], subjects[CARVE_CELL_COLUMNS];

    carve_find_interest(interest, carve_cells_plane((CarveCells *)importance), CARVE_AXIS_X, true);
    for (int x = 0; x < CARVE_CELL_COLUMNS; x++) {
        const float beside = carve_maxf(interest[carve_max(x - 1, 0)],
                                        interest[carve_min(x + 1, CARVE_CELL_COLUMNS - 1)]);
        subjects[x] = carve_minf(subject_gain * carve_maxf(interest[x], beside), 1);
    }
    carve_blur_columns(subjects, subject_sigma);
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int x = 0; x < CARVE_CELL_COLUMNS; x++)
            compressibility->cells[row][x] *= carve_maxf(1 - subjects[x], 0);
}

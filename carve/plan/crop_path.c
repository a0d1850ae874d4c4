/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/crop_path.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    COMMITMENT = 8, /* cells that make a nudge a pan */
};

/* Costs are shares of all that is worth keeping, and most are for a whole side of the frame. */
static const float carving_cost = 0.13f;   /* of any window that is wider than a crop */
static const float slicing_cost = 0.1f;    /* if such a one still cuts through a subject */
static const float imbalance_cost = 0.17f; /* it centres a pan, but never starts one */
static const float fidget_cost = 0.004f;   /* of any change at all */
static const float width_cost = 0.07f, zoom_cost = 0.4f;
/* A pan is slow to start, and is then seen through.  */
static const float pan_cost_at_rest = 0.8f, pan_cost_under_way = 0.3f;
/* For leaving or squeezing someone who has paused, as two speakers do in turn. */
static const float loyalty = 3;

/* A subject is more than the part of it that moves. Its other parts reach about this. */
static const float body_importance = 2;
static const float room = 5; /* cells that a subject gets to each side */
/* Against the map's settling time. */
static const float time_to_rest = 0.5f, pan_time = 0.85f, zoom_time = 3, fondness_time = 2,
                   devotion_time = 8;

/* Running sums over the columns, from 0. */
typedef struct Profile {
    float worth[COLUMNS + 1];  /* up to 1 */
    float moment[COLUMNS + 1]; /* of worth times column */
    float held[COLUMNS + 1];   /* of the subjects in the present window, up to 1 */
    float need[COLUMNS + 1];   /* the cells that they take up, when the rest is squeezed */
} Profile;

/* What a choice goes by. */
typedef struct Survey {
    Profile profile;
    int crop, widest; /* cells in a window */
    CarveSpan duty;
    bool is_guarded;
    float patience;
} Survey;

/* How far each column stands out, from 0 to 1, with no cell counting for more than `ceiling`. What
 * is protected outweighs all else. */
static void weigh_columns(float *columns, const CarveBrief *brief, const float *guard,
                          float ceiling)
{
    float most = 1e-6f, firmest = 0;

    memset(columns, 0, COLUMNS * sizeof *columns);
    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++) {
            const float importance = carve_minf(brief->importance->cells[row][x], ceiling);
            columns[x] += importance * sqrtf(importance);
        }

    const float usual = 0.9f * carve_floats_mean((CarveFloatPlane){columns, COLUMNS, 1});
    for (int x = 0; x < COLUMNS; x++) {
        columns[x] = carve_maxf(columns[x] - usual, 0);
        most = carve_maxf(most, columns[x]);
        firmest = carve_maxf(firmest, guard[x]);
    }
    for (int x = 0; x < COLUMNS; x++)
        columns[x] = columns[x] / most * (1 - 0.99f * firmest) + guard[x];
}

/* Also renews the fondness. */
static void find_profile(Profile *profile, CarveOperator *op, const CarveBrief *brief,
                         const float *guard)
{
    float worth[COLUMNS], body[COLUMNS], scratch[COLUMNS];
    const CarveFloatPlane field = {worth, COLUMNS, 1};

    weigh_columns(worth, brief, guard, INFINITY);
    weigh_columns(body, brief, guard, body_importance);
    profile->need[0] = profile->worth[0] = profile->moment[0] = profile->held[0] = 0;
    for (int x = 0; x < COLUMNS; x++) {
        op->fondness[x] = carve_maxf(op->fondness[x], carve_maxf(worth[x], body[x]));
        profile->need[x + 1] =
            profile->need[x] +
            carve_clampf(3 * op->fondness[x], CARVE_LEAST_REFRAMED_DENSITY * brief->ratio, 1);
        body[x] = x >= op->aim.begin && x < op->aim.end ? carve_square(op->fondness[x]) : 0;
        /* A second subject need not be as strong as the first. */
        worth[x] /= 1 + 2 * worth[x];
    }

    carve_floats_blur(field, scratch, room, 0);
    const float total = COLUMNS * carve_floats_mean(field) + 1e-6f;
    const float bodies = COLUMNS * carve_floats_mean((CarveFloatPlane){body, COLUMNS, 1}) + 0.3f;
    for (int x = 0; x < COLUMNS; x++) {
        profile->held[x + 1] = profile->held[x] + body[x] / bodies;
        profile->worth[x + 1] = profile->worth[x] + worth[x] / total;
        profile->moment[x + 1] = profile->moment[x] + worth[x] / total * ((float)x + 0.5f);
    }
}

/* Up to 1, for a subject. */
static float keep_of(const CarveOperator *op, int x)
{
    return carve_minf(5 * op->fondness[carve_clamp(x, 0, COLUMNS - 1)], 1);
}

/* Returns how much quieter the window has become: someone in it may only have paused. */
static float renew_devotion(CarveOperator *op, const CarveBrief *brief)
{
    float peak = 0;

    for (int row = 0; row < ROWS; row++)
        for (int x = op->aim.begin; x < op->aim.end; x++)
            peak = carve_maxf(peak, brief->importance->cells[row][x]);
    const float life = carve_clampf(peak - body_importance - 0.1f, 0, 1);
    op->devotion = carve_maxf(op->devotion, life);
    return op->patience = carve_maxf(op->patience, op->devotion - life);
}

static int crop_cells(float ratio)
{
    return carve_clamp((int)lrintf(ratio * COLUMNS), 1, COLUMNS);
}

/* The columns that a window has to cover: all that are protected, if they fit. Else none. */
static CarveSpan find_duty(CarveOperator *op, const float *guard, int crop, int widest,
                           bool *is_guarded)
{
    const CarveSpan none = {COLUMNS, 0};
    CarveSpan duty = none;
    int n = 0;

    for (int x = 0; x < COLUMNS; x++) {
        if (guard[x] > 0.99f) {
            duty = (CarveSpan){carve_min(duty.begin, x), x + 1};
            n++;
        }
    }
    *is_guarded = n > 0;
    op->crops_guard = n > crop + 2 || duty.end - duty.begin > widest + 2;
    if (op->crops_guard)
        return none;
    /* The guard's own margin may go, if that is all that sticks out. */
    const int length = duty.end - duty.begin;
    return (length > crop && length <= crop + 2) || length > widest
               ? (CarveSpan){duty.begin + 1, duty.end - 1}
               : duty;
}

/* Also renews what the operator remembers. */
static Survey take_survey(CarveOperator *op, const CarveBrief *brief)
{
    Survey survey = {.crop = crop_cells(brief->ratio)};
    float guard[COLUMNS] = {0};

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            guard[x] = carve_maxf(guard[x], brief->guard->cells[row][x]);
    survey.widest = survey.crop + (int)(brief->strength * (float)(COLUMNS - survey.crop));
    find_profile(&survey.profile, op, brief, guard);
    survey.duty = find_duty(op, guard, survey.crop, survey.widest, &survey.is_guarded);
    survey.patience = renew_devotion(op, brief);
    return survey;
}

/* The window that keeps the most in its true shape, less the costs of being wide and of moving.
 * `inertia` is 1, or 0 where nothing has been shown yet. */
static CarveSpan choose(const CarveOperator *op, const Survey *survey, float inertia,
                        float pan_cost)
{
    const CarveSpan from = op->aim;
    const float centring = pan_cost < pan_cost_at_rest ? imbalance_cost : 0;
    const float patience = survey->is_guarded ? 0 : inertia * survey->patience;
    const Profile *p = &survey->profile;
    const int crop = survey->crop;
    CarveSpan best = {0, crop};
    float most = -INFINITY, values[COLUMNS];

    for (int width = crop; width <= survey->widest; width++) {
        const float cost = (width > crop ? carving_cost : 0) +
                           (width_cost * (float)(width - crop) +
                            inertia * zoom_cost * (float)abs(width - (from.end - from.begin))) /
                               COLUMNS;

        for (int x = 0; x <= COLUMNS - width; x++) {
            const float fit = carve_minf((float)crop / (p->need[x + width] - p->need[x]), 1);
            const int pan =
                carve_max(carve_min(x - from.begin, x + width - from.end),
                          carve_max(carve_min(from.begin - x, from.end - x - width), 0));
            const float held = patience * (p->held[x + width] - p->held[x]);
            const float worth = p->worth[x + width] - p->worth[x];
            const float imbalance =
                fabsf(p->moment[x + width] - p->moment[x] - worth * ((float)x + (float)width / 2)) /
                (float)width;
            const float slicing = width > crop ? keep_of(op, x) + keep_of(op, x + width - 1) : 0;
            values[x] =
                (worth + loyalty * held) * fit * fit - cost - centring * imbalance -
                slicing_cost * slicing -
                pan_cost * (float)(survey->is_guarded ? carve_min(pan, crop / 2) : pan) / COLUMNS;
        }
        if (width == from.end - from.begin)
            values[from.begin] += inertia * fidget_cost;
        for (int x = 0; x <= COLUMNS - width; x++)
            if (values[x] > most && x <= survey->duty.begin && x + width >= survey->duty.end) {
                most = values[x];
                best = (CarveSpan){x, x + width};
            }
    }
    return best;
}

static void move_aim(CarveOperator *op, CarveSpan aim)
{
    const int growth = (aim.end - aim.begin) - (op->aim.end - op->aim.begin);
    const int leftwards =
        carve_clamp(op->aim.begin - aim.begin, carve_min(growth, 0), carve_max(growth, 0));

    op->middle.target += (float)(aim.begin - op->aim.begin + leftwards) / COLUMNS;
    op->growth[0].target += (float)leftwards / COLUMNS;
    op->growth[1].target += (float)(growth - leftwards) / COLUMNS;
    op->aim = aim;
}

void carve_operator_start(CarveOperator *op, const CarveBrief *brief)
{
    const int crop = crop_cells(brief->ratio), begin = (COLUMNS - crop) / 2;

    *op = (CarveOperator){.aim = {begin, begin + crop},
                          .rested = brief->is_first_glance ? 0 : time_to_rest,
                          .travel = COMMITMENT,
                          .has_seen_motion = !brief->is_first_glance,
                          .middle.target = (float)(2 * begin + crop) / (2 * COLUMNS)};
    if (brief->importance) {
        const Survey survey = take_survey(op, brief);
        move_aim(op, choose(op, &survey, 0, 1e-3f));
    }
    op->devotion = op->patience = 0;
    for (int i = 0; i < CARVE_N_LAGS; i++) {
        op->middle.lags[i] = op->middle.target;
        op->growth[0].lags[i] = op->growth[0].target;
        op->growth[1].lags[i] = op->growth[1].target;
    }
}

void carve_operator_aim(CarveOperator *op, const CarveBrief *brief)
{
    const bool is_under_way = op->rested < time_to_rest && abs(op->travel) >= COMMITMENT;
    const Survey survey = take_survey(op, brief);
    CarveSpan aim = choose(op, &survey, 1, is_under_way ? pan_cost_under_way : pan_cost_at_rest);
    int pan = (aim.begin + aim.end - op->aim.begin - op->aim.end) / 2;

    /* Turning back is as hard as starting, or the window would chase a sway. */
    if (is_under_way && pan * op->travel < 0 && op->has_seen_motion) {
        aim = choose(op, &survey, 1, pan_cost_at_rest);
        pan = (aim.begin + aim.end - op->aim.begin - op->aim.end) / 2;
    }
    op->has_seen_motion = true;
    if (aim.begin == op->aim.begin && aim.end == op->aim.end)
        return;
    op->travel = op->rested < time_to_rest && pan * op->travel > 0 ? op->travel + pan : pan;
    op->rested = 0;
    move_aim(op, aim);
}

void carve_operator_spare(const CarveOperator *op, CarveCells *slack)
{
    float keep[COLUMNS], scratch[COLUMNS];

    for (int x = 0; x < COLUMNS; x++)
        keep[x] = carve_maxf(carve_maxf(keep_of(op, x - 1), keep_of(op, x)), keep_of(op, x + 1));
    carve_floats_blur((CarveFloatPlane){keep, COLUMNS, 1}, scratch, 0.8f, 0);
    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            slack->cells[row][x] *= carve_maxf(1 - keep[x], 0);
}

static void ease(CarveEased *value, float progress)
{
    carve_lag(value->lags, 1, value->target, carve_lag_step(progress));
}

void carve_operator_advance(CarveOperator *op, float progress)
{
    const float remembered = expf(-progress / fondness_time),
                awaited = expf(-progress * (1 - op->patience) / fondness_time);

    for (int x = 0; x < COLUMNS; x++)
        op->fondness[x] = carve_unless_tiny(
            (x >= op->aim.begin && x < op->aim.end ? awaited : remembered) * op->fondness[x]);
    op->devotion = carve_unless_tiny(op->devotion * expf(-progress / devotion_time));
    op->patience = carve_unless_tiny(op->patience * expf(-progress / time_to_rest));
    op->rested += progress;
    ease(&op->middle, progress / pan_time);
    for (int i = 0; i < 2; i++)
        ease(&op->growth[i], progress / zoom_time);
}

CarveWindow carve_operator_window(const CarveOperator *op, float ratio, float sight)
{
    const int last = CARVE_N_LAGS - 1;
    const float middle =
        op->middle.lags[last - 1] + sight * (op->middle.lags[last] - op->middle.lags[last - 1]);
    const double width =
        fmin(ratio + fmax(op->growth[0].lags[last] + op->growth[1].lags[last], 0), 1);
    const double begin = fmin(fmax(middle - ratio / 2 - op->growth[0].lags[last], 0), 1 - width);

    return (CarveWindow){begin, begin + width};
}

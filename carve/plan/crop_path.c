/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/crop_path.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    MIN_PAN_CELLS = 8,     /* a move of this many is a pan, and less is a nudge */
    PROTECTION_MARGIN = 2, /* cells that protection adds to a box, on both sides together */
};

/* A window's score is the share that it keeps of all the value in the frame, less these penalties.
 */
static const float carving_penalty = 0.13f;    /* if it is wider than a plain crop */
static const float cut_subject_penalty = 0.1f; /* then also for each edge that cuts a subject */
static const float change_penalty = 0.004f;    /* if it is not the present target */
/* For value that lies off centre, by the window's width. It centres a pan, but never starts one. */
static const float imbalance_penalty = 0.17f;
/* These are for the source's whole length: of extra width, and of a change of width. */
static const float width_penalty = 0.07f, zoom_penalty = 0.4f;
/* The penalties for a pan over that length. Starting one costs more than going on with one, so that
 * a pan is not given up halfway. At a shot's start, the penalty only breaks ties in favour of the
 * middle. */
static const float pan_penalty_at_rest = 0.8f, pan_penalty_under_way = 0.3f,
                   pan_penalty_at_start = 1e-3f;
/* The score for keeping the present subjects while they pause, as two speakers do in turn. */
static const float hold_weight = 3;

/* A subject is more than the part of it that moves. Its other parts reach about this importance,
 * and what exceeds that by `activity_margin` counts as activity. */
static const float body_importance = 2, activity_margin = 0.1f;
/* A column has value as far as it exceeds this share of the columns' mean. */
static const float background_share = 0.9f;
/* The share of their value that other columns lose if anything is protected. */
static const float protection_priority = 0.99f;
/* Protection above this must lie inside the window. */
static const float full_protection = 0.99f;
/* Value v counts as v / (1 + saturation v), so that a second subject need not be as strong. */
static const float saturation = 2;
/* The standard deviations, in cells, of the room around a subject's value, and of the edges of its
 * incompressible columns. */
static const float lead_room = 5, spare_sigma = 0.8f;
/* A column's subject memory, times these, is the width that it needs and how far it is a subject.
 */
static const float need_gain = 3, subject_gain = 5;
/* Cells that are added to the sum of the present subjects, so that faint ones are not held in full.
 */
static const float faint_subjects = 0.3f;

/* In settling times. The last two are time constants. */
static const float time_to_rest = 0.5f, pan_time = 0.85f, zoom_time = 3;
static const float subject_memory_time = 2, peak_activity_time = 8;

/* What windows are scored by. */
typedef struct ColumnStats {
    /* Prefix sums over the columns. */
    float value[COLUMNS + 1];  /* up to 1 */
    float moment[COLUMNS + 1]; /* of value times column */
    float held[COLUMNS + 1];   /* of the subjects in the present target, up to 1 */
    float need[COLUMNS + 1];   /* of the cells that columns take up, when all else is squeezed */

    int crop, widest;   /* cells in a window */
    CarveSpan required; /* the columns that a window must cover; empty and reversed if none */
    bool has_protection;
} ColumnStats;

static float column_mean(const float *columns)
{
    return carve_floats_mean((CarveFloatPlane){(float *)columns, COLUMNS, 1});
}

/* Sets how far each column stands out, from 0 to 1, with no cell counting for more than `ceiling`.
 */
static void weigh_columns(float *columns, const CarveCells *importance, const float *protection,
                          float ceiling)
{
    float highest = 1e-6f, most_protected = 0;

    memset(columns, 0, COLUMNS * sizeof *columns);
    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++) {
            const float cell = carve_minf(importance->cells[row][x], ceiling);
            columns[x] += cell * sqrtf(cell);
        }

    const float background = background_share * column_mean(columns);
    for (int x = 0; x < COLUMNS; x++) {
        columns[x] = carve_maxf(columns[x] - background, 0);
        highest = carve_maxf(highest, columns[x]);
        most_protected = carve_maxf(most_protected, protection[x]);
    }
    for (int x = 0; x < COLUMNS; x++)
        columns[x] =
            columns[x] / highest * (1 - protection_priority * most_protected) + protection[x];
}

/* Sets the prefix sums, and renews the subject memory. */
static void sum_columns(ColumnStats *stats, CarveCropPath *path, const CarveCropInput *input,
                        const float *protection)
{
    const CarveCells *importance = &input->outlook->layers[CARVE_LAYER_IMPORTANCE];
    const float min_need = input->shape.min_share * input->shape.ratio;
    float value[COLUMNS], body[COLUMNS], held[COLUMNS];

    weigh_columns(value, importance, protection, INFINITY);
    weigh_columns(body, importance, protection, body_importance);
    for (int x = 0; x < COLUMNS; x++) {
        const float memory = carve_maxf(path->subject_memory[x], carve_maxf(value[x], body[x]));

        path->subject_memory[x] = memory;
        stats->need[x + 1] = stats->need[x] + carve_clampf(need_gain * memory, min_need, 1);
        held[x] = x >= path->target.begin && x < path->target.end ? carve_square(memory) : 0;
        value[x] /= 1 + saturation * value[x];
    }

    carve_blur_columns(value, lead_room);
    const float total_value = COLUMNS * column_mean(value) + 1e-6f,
                total_held = COLUMNS * column_mean(held) + faint_subjects;
    for (int x = 0; x < COLUMNS; x++) {
        stats->held[x + 1] = stats->held[x] + held[x] / total_held;
        stats->value[x + 1] = stats->value[x] + value[x] / total_value;
        stats->moment[x + 1] = stats->moment[x] + value[x] / total_value * ((float)x + 0.5f);
    }
}

/* How far a column is part of a subject, from 0 to 1. */
static float subject_at(const CarveCropPath *path, int x)
{
    return carve_minf(subject_gain * path->subject_memory[carve_clamp(x, 0, COLUMNS - 1)], 1);
}

static void renew_activity(CarveCropPath *path, const CarveCells *importance)
{
    float peak = 0;

    for (int row = 0; row < ROWS; row++)
        for (int x = path->target.begin; x < path->target.end; x++)
            peak = carve_maxf(peak, importance->cells[row][x]);

    const float activity = carve_clampf(peak - body_importance - activity_margin, 0, 1);
    path->peak_activity = carve_maxf(path->peak_activity, activity);
    path->activity_drop = carve_maxf(path->activity_drop, path->peak_activity - activity);
}

static int crop_cells(float ratio)
{
    return carve_clamp((int)lrintf(ratio * COLUMNS), 1, COLUMNS);
}

/* Requires all columns that are protected. Returns false, and requires none, if they do not fit. */
static bool require_protected(ColumnStats *stats, const float *protection)
{
    const CarveSpan none = {COLUMNS, 0};
    CarveSpan span = none;
    int n = 0;

    for (int x = 0; x < COLUMNS; x++) {
        if (protection[x] > full_protection) {
            span = (CarveSpan){carve_min(span.begin, x), x + 1};
            n++;
        }
    }

    const int length = span.end - span.begin;
    const bool fits =
        n <= stats->crop + PROTECTION_MARGIN && length <= stats->widest + PROTECTION_MARGIN;
    /* If the protected columns fit only without their margin, the margin is dropped. */
    if ((length > stats->crop && length <= stats->crop + PROTECTION_MARGIN) ||
        length > stats->widest)
        span = (CarveSpan){span.begin + PROTECTION_MARGIN / 2, span.end - PROTECTION_MARGIN / 2};
    stats->has_protection = n > 0;
    stats->required = fits ? span : none;
    return fits;
}

/* This also renews what the path remembers. */
static ColumnStats measure_columns(CarveCropPath *path, const CarveCropInput *input)
{
    ColumnStats stats = {.crop = crop_cells(input->shape.ratio)};
    float protection[COLUMNS] = {0};

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            protection[x] = carve_maxf(protection[x], input->outlook->protection.cells[row][x]);
    stats.widest = stats.crop + (int)(input->strength * (float)(COLUMNS - stats.crop));
    sum_columns(&stats, path, input, protection);
    path->crops_protected = !require_protected(&stats, protection);
    renew_activity(path, &input->outlook->layers[CARVE_LAYER_IMPORTANCE]);
    return stats;
}

/* Returns the window with the best score. `inertia` is 1, or 0 if nothing has been shown yet. */
static CarveSpan choose(const CarveCropPath *path, const ColumnStats *s, float inertia,
                        float pan_penalty)
{
    const CarveSpan from = path->target;
    const float centring = pan_penalty < pan_penalty_at_rest ? imbalance_penalty : 0;
    const float pause = s->has_protection ? 0 : inertia * path->activity_drop;
    const int crop = s->crop;
    /* The penalty for a pan is capped, so that the window reaches what is protected at any
     * distance. */
    const int longest_pan = s->has_protection ? crop / 2 : COLUMNS;
    CarveSpan best = {0, crop};
    float best_score = -INFINITY, scores[COLUMNS];

    for (int width = crop; width <= s->widest; width++) {
        const float penalty =
            (width > crop ? carving_penalty : 0) +
            (width_penalty * (float)(width - crop) +
             inertia * zoom_penalty * (float)abs(width - (from.end - from.begin))) /
                COLUMNS;

        for (int x = 0; x <= COLUMNS - width; x++) {
            /* The scale at which the window's subjects fit the output. */
            const float fit = carve_minf((float)crop / (s->need[x + width] - s->need[x]), 1);
            /* How far both edges move the same way. */
            const int pan =
                carve_max(carve_min(x - from.begin, x + width - from.end),
                          carve_max(carve_min(from.begin - x, from.end - x - width), 0));
            const float held = pause * (s->held[x + width] - s->held[x]);
            const float value = s->value[x + width] - s->value[x];
            const float imbalance =
                fabsf(s->moment[x + width] - s->moment[x] - value * ((float)x + (float)width / 2)) /
                (float)width;
            const float cut =
                width > crop ? subject_at(path, x) + subject_at(path, x + width - 1) : 0;

            scores[x] = (value + hold_weight * held) * fit * fit - penalty - centring * imbalance -
                        cut_subject_penalty * cut -
                        pan_penalty * (float)carve_min(pan, longest_pan) / COLUMNS;
        }
        if (width == from.end - from.begin)
            scores[from.begin] += inertia * change_penalty;
        for (int x = 0; x <= COLUMNS - width; x++)
            if (scores[x] > best_score && x <= s->required.begin && x + width >= s->required.end) {
                best_score = scores[x];
                best = (CarveSpan){x, x + width};
            }
    }
    return best;
}

static void set_target(CarveCropPath *path, CarveSpan target)
{
    const int growth = (target.end - target.begin) - (path->target.end - path->target.begin);
    const int leftwards =
        carve_clamp(path->target.begin - target.begin, carve_min(growth, 0), carve_max(growth, 0));

    path->middle.target += (float)(target.begin - path->target.begin + leftwards) / COLUMNS;
    path->growth[0].target += (float)leftwards / COLUMNS;
    path->growth[1].target += (float)(growth - leftwards) / COLUMNS;
    path->target = target;
}

void carve_crop_path_start(CarveCropPath *path, const CarveCropInput *input)
{
    const int crop = crop_cells(input->shape.ratio), begin = (COLUMNS - crop) / 2;

    /* A window that was chosen without seeing motion counts as under way, so it is soon corrected.
     */
    *path = (CarveCropPath){.target = {begin, begin + crop},
                            .rest_time = input->has_motion ? time_to_rest : 0,
                            .travel = MIN_PAN_CELLS,
                            .has_seen_motion = input->has_motion,
                            .middle.target = (float)(2 * begin + crop) / (2 * COLUMNS)};
    if (input->outlook) {
        const ColumnStats stats = measure_columns(path, input);
        set_target(path, choose(path, &stats, 0, pan_penalty_at_start));
    }
    path->peak_activity = path->activity_drop = 0;
    for (int i = 0; i < CARVE_N_LOWPASS_SECTIONS; i++) {
        path->middle.sections[i] = path->middle.target;
        path->growth[0].sections[i] = path->growth[0].target;
        path->growth[1].sections[i] = path->growth[1].target;
    }
}

static int pan_between(CarveSpan from, CarveSpan to)
{
    return (to.begin + to.end - from.begin - from.end) / 2;
}

bool carve_crop_path_retarget(CarveCropPath *path, const CarveCropInput *input)
{
    const bool is_moving = path->rest_time < time_to_rest, was_first = !path->has_seen_motion,
               is_under_way = is_moving && abs(path->travel) >= MIN_PAN_CELLS;
    const ColumnStats stats = measure_columns(path, input);
    CarveSpan target =
        choose(path, &stats, 1, is_under_way ? pan_penalty_under_way : pan_penalty_at_rest);

    /* Turning back is as hard as starting, or the window would chase a sway. */
    if (is_under_way && pan_between(path->target, target) * path->travel < 0 && !was_first)
        target = choose(path, &stats, 1, pan_penalty_at_rest);
    path->has_seen_motion = true;
    if (target.begin == path->target.begin && target.end == path->target.end)
        return false;

    const int pan = pan_between(path->target, target);
    const bool goes_on = is_moving && pan * path->travel > 0;
    path->travel = goes_on ? path->travel + pan : pan;
    path->rest_time = 0;
    set_target(path, target);
    return !goes_on || was_first;
}

void carve_crop_path_spare_subjects(const CarveCropPath *path, CarveCells *compressibility)
{
    float subjects[COLUMNS];

    for (int x = 0; x < COLUMNS; x++)
        subjects[x] = carve_maxf(carve_maxf(subject_at(path, x - 1), subject_at(path, x)),
                                 subject_at(path, x + 1));
    carve_blur_columns(subjects, spare_sigma);
    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            compressibility->cells[row][x] *= carve_maxf(1 - subjects[x], 0);
}

static void ease(CarveEased *value, float progress)
{
    carve_lowpass(value->sections, 1, value->target, carve_lowpass_step(progress));
}

void carve_crop_path_advance(CarveCropPath *path, float progress)
{
    /* Subjects inside the window are remembered for as long as they pause. */
    const float outside = expf(-progress / subject_memory_time),
                inside = expf(-progress * (1 - path->activity_drop) / subject_memory_time);

    for (int x = 0; x < COLUMNS; x++)
        path->subject_memory[x] = carve_flush_to_zero(
            (x >= path->target.begin && x < path->target.end ? inside : outside) *
            path->subject_memory[x]);
    path->peak_activity =
        carve_flush_to_zero(path->peak_activity * expf(-progress / peak_activity_time));
    path->activity_drop = carve_flush_to_zero(path->activity_drop * expf(-progress / time_to_rest));
    path->rest_time += progress;
    ease(&path->middle, progress / pan_time);
    for (int i = 0; i < 2; i++)
        ease(&path->growth[i], progress / zoom_time);
}

CarveWindow carve_crop_path_window(const CarveCropPath *path, float ratio, float foresight)
{
    const int last = CARVE_N_LOWPASS_SECTIONS - 1;
    const float *pan = path->middle.sections;
    const float middle = pan[last - 1] + foresight * (pan[last] - pan[last - 1]);
    const float before = path->growth[0].sections[last], after = path->growth[1].sections[last];
    const double width = fmin(ratio + fmax(before + after, 0), 1);
    const double begin = fmin(fmax(middle - ratio / 2 - before, 0), 1 - width);

    return (CarveWindow){begin, begin + width};
}

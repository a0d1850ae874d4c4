/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/glimpses.h"

#include <string.h>

#define X CARVE_AXIS_X
#define Y CARVE_AXIS_Y

enum {
    CELLS = CARVE_PROFILE_CELLS,
};

_Static_assert((int)CELLS == (int)CARVE_CELL_COLUMNS, "protection is read cell by cell");

/* A cell stands out as far as it exceeds this share of the mean. */
static const float background_share = 0.9f;
/* Interest v counts as v / (1 + saturation v), so that a subject is more than its liveliest part.
 */
static const float saturation = 2;
/* A subject that keeps still reaches only this importance, where one that moves has several times
 * as much. Where it is favoured, it has this share of the interest. */
static const float still_importance = 0.7f;
static const float still_share = 0.7f;
/* The share of their interest that other cells lose if anything is protected. */
static const float protection_priority = 0.99f;

/* Seconds after which a head that has not been seen again is lost, and after which it no longer
 * leads beside one that is seen. */
static const float head_hold = 0.35f, leading_hold = 1.2f;
/* A head is left out below the first weight. It leads from the second, if it has that share of the
 * largest head's size. */
static const float min_weight = 0.15f, leading_weight = 0.6f, leading_size = 0.55f;

/* Turns sums along `n` lines into how far each stands out, from 0 to 1. */
static void stand_out(float *lines, int n)
{
    float mean = 0, highest = 0;

    for (int i = 0; i < n; i++) {
        mean += lines[i] / (float)n;
        highest = carve_maxf(highest, lines[i]);
    }
    for (int i = 0; i < n; i++) {
        const float value = carve_maxf(lines[i] - background_share * mean, 0) /
                            (highest - background_share * mean + 1e-6f);
        lines[i] = (1 + saturation) * value / (1 + saturation * value);
    }
}

void carve_find_interest(float interest[CELLS], CarveFloatPlane importance, CarveAxis axis,
                         bool favours_still)
{
    const int n = axis == X ? importance.width : importance.height;
    const float ceiling = still_importance * sqrtf(still_importance);
    float lines[CARVE_MAX_GRID_SIDE + 1] = {0}, still[CARVE_MAX_GRID_SIDE] = {0};

    for (int y = 0; y < importance.height; y++)
        for (int x = 0; x < importance.width; x++) {
            const float value = carve_floats_row(importance, y)[x];

            lines[axis == X ? x : y] += value * sqrtf(value);
            still[axis == X ? x : y] += carve_minf(value * sqrtf(value), ceiling);
        }
    stand_out(lines, n);
    stand_out(still, n);
    for (int i = 0; i < n && favours_still; i++)
        lines[i] = carve_maxf(lines[i], still_share * still[i]);
    lines[n] = lines[n - 1];
    for (int x = 0; x < CELLS; x++) {
        const float at = carve_maxf(((float)x + 0.5f) * (float)n / CELLS - 0.5f, 0);
        const int i = (int)at;

        interest[x] = lines[i] + (lines[i + 1] - lines[i]) * (at - (float)i);
    }
}

/* Empty spans stand for the whole frame. */
static CarveBounds upright_spans(const CarveGlimpseInput *in, const CarveSpan spans[CARVE_N_AXES])
{
    const CarveBounds bounds = carve_upright_box(in, (CarveBox){spans[X].begin, spans[Y].begin,
                                                                spans[X].end - spans[X].begin,
                                                                spans[Y].end - spans[Y].begin});
    return carve_is_empty(bounds) ? CARVE_ALL : bounds;
}

static double size_of(const CarveHead *head)
{
    return sqrt(carve_extent(head->bounds.on[X]) * carve_extent(head->bounds.on[Y]));
}

static double rank_of(const CarveHead *head)
{
    return head->weight * size_of(head);
}

/* Keeps the heads in order of rank, and drops the last if there are too many. */
static void add_head(CarveGlimpse *g, CarveHead head)
{
    int at = g->n_heads;

    g->n_heads = carve_min(g->n_heads + 1, CARVE_MAX_HEADS);
    for (; at > 0 && rank_of(&g->heads[at - 1]) < rank_of(&head); at--)
        if (at < CARVE_MAX_HEADS)
            g->heads[at] = g->heads[at - 1];
    if (at < CARVE_MAX_HEADS)
        g->heads[at] = head;
}

/* A lost head is held in case it has only turned away. But if another has appeared since, it has
 * probably moved there, or gone in a dissolve. */
static float share_left(const CarveTrack *lost, const CarveTracks *tracks)
{
    float share = 1;

    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++) {
        if (t->prominence < CARVE_PROMINENT || t->unseen > head_hold)
            continue;
        if (t->age + t->unseen < lost->unseen + head_hold)
            return 0;
        share = lost->unseen > leading_hold ? leading_weight / 2 : share;
    }
    return share;
}

static void find_heads(CarveGlimpse *g, const CarveTracks *tracks, const CarveGlimpseInput *in)
{
    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++) {
        const bool is_lost = t->unseen > head_hold;
        const float weight =
            (t->prominence + t->presence * t->trust) / 2 * (is_lost ? share_left(t, tracks) : 1);
        const CarveHead head = {
            carve_upright_box(in, t->box), t->id, weight, t->gaze, t->speech, is_lost};

        if (weight >= min_weight && !carve_is_empty(head.bounds) &&
            !carve_is_false_positive(t, in->later) && !(t->is_tentative && is_lost))
            add_head(g, head);
    }
    while (g->n_leading < g->n_heads && g->heads[g->n_leading].weight >= leading_weight &&
           size_of(&g->heads[g->n_leading]) >= leading_size * size_of(g->heads))
        g->n_leading++;
}

static CarveGuard guard_of(const CarveTrack *track, const CarveGlimpse *g,
                           const CarveGlimpseInput *in)
{
    const CarveBounds bounds = carve_upright_box(in, track->box);

    if (!track->is_detected)
        return CARVE_GUARD_FIXED;
    for (int i = 0; i < g->n_leading; i++)
        if (carve_bounds_distance(bounds, g->heads[i].bounds) == 0)
            return CARVE_GUARD_HEADS;
    return CARVE_GUARD_DETECTED;
}

static CarveGuard find_guard(const CarveGlimpse *g, const CarveTracks *tracks,
                             const CarveGlimpseInput *in)
{
    CarveGuard guard = CARVE_GUARD_HEADS;

    if (g->guarded_length == 0)
        return CARVE_GUARD_NONE;
    if (carve_floats_mean(carve_cells_plane((CarveCells *)in->mask_protection)) > 0)
        return CARVE_GUARD_FIXED;
    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
        if (t->is_confirmed && (t->kind == CARVE_CLASS_OBJECT || carve_is_callers_text(t)))
            guard = (CarveGuard)carve_max(guard, guard_of(t, g, in));
    return guard;
}

/* Also lets what is protected outweigh all else in `interest`. Both are in the stored picture. */
static void find_guarded(CarveGlimpse *g, float *interest, const CarveTracks *tracks,
                         const CarveGlimpseInput *in)
{
    CarveCells cells = *in->mask_protection;
    float columns[CELLS] = {0}, most = 0;

    carve_protect_tracks(&cells, in->geometry, tracks, in->later, CARVE_TRACKS_SEEN);
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int x = 0; x < CELLS; x++)
            columns[x] = carve_maxf(columns[x], cells.cells[row][x]);
    for (int x = 0; x < CELLS; x++) {
        most = carve_maxf(most, columns[x]);
        if (columns[x] >= CARVE_FIRM) {
            g->guarded =
                carve_hull(g->guarded, (CarveWindow){(double)x / CELLS, (double)(x + 1) / CELLS});
            g->guarded_length += 1.0f / CELLS;
        }
    }
    for (int x = 0; x < CELLS; x++)
        interest[x] = carve_maxf(interest[x] * (1 - protection_priority * most), columns[x]);
    g->guarded = carve_flip(g->guarded, carve_flips(in->geometry->axis, in->orientation));
}

void carve_make_glimpse(CarveGlimpse *g, const CarveFeatures *frame, const CarveGlimpseInput *in)
{
    *g = (CarveGlimpse){.clock = frame->time.clock, .picture = upright_spans(in, frame->picture)};
    g->detail = frame->is_sampled ? upright_spans(in, frame->grid.detail) : g->picture;
    g->has_fixed_camera = frame->is_sampled && frame->grid.camera_speed <= CARVE_FIXED_CAMERA_SPEED;
    find_heads(g, &frame->tracks, in);
    carve_glimpse_text(g, frame, in);

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const bool flips = carve_flips(axis, in->orientation);
        const CarveAxis upright_axis = carve_turn_axis(axis, in->orientation);
        float interest[CELLS] = {0};

        if (frame->is_sampled)
            carve_find_interest(interest, carve_layer(&frame->grid, CARVE_LAYER_IMPORTANCE), axis,
                                g->has_fixed_camera && !frame->has_subject);
        for (int x = 0; x < CELLS; x++)
            interest[x] *= carve_bias_along(carve_centred(x, CELLS), upright_axis);
        if (axis == in->geometry->axis)
            find_guarded(g, interest, &frame->tracks, in);
        for (int x = 0; x < CELLS; x++)
            g->interest[upright_axis][flips ? CELLS - 1 - x : x] = interest[x];
    }
    g->guard = find_guard(g, &frame->tracks, in);
}

bool carve_glimpse_may_change(const CarveFeatures *frame)
{
    for (int i = 0; i < frame->tracks.count; i++)
        if (frame->tracks.items[i].is_tentative)
            return true;
    return false;
}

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
/* In widths of the frame a second. */
static const float fixed_camera_speed = 0.03f;

/* Seconds after which text that has not been seen again is gone, and a head is lost. */
static const float text_hold = 0.7f, head_hold = 0.35f;
/* A head is left out below the first weight. It leads from the second, if it has that share of the
 * largest head's size. */
static const float min_weight = 0.15f, leading_weight = 0.6f, leading_size = 0.55f;

/* The rest are shares of the upright frame. A line at an edge that is narrower than this, and has
 * its middle that near a side, is a logo or a score box. */
static const double max_logo_width = 0.19, logo_zone = 0.3;
/* At least this share of a slide is flat. Elsewhere, only lines of the second height are titles. */
static const double min_slide_flatness = 0.65, min_title_height = 0.05;
/* Lower captions begin below the first row, and upper ones end above the second. */
static const double lower_zone = 0.62, upper_zone = 0.22;
/* A caption has lines of at least this height, and of these widths at each edge. */
static const double min_caption_height = 0.033, min_caption_width[CARVE_N_EDGES] = {0.33, 0.13};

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

static CarveBounds upright(const CarveGlimpseInput *in, CarveBox box)
{
    if (in->geometry->removal)
        box = carve_map_box(in->geometry->removal, box);
    return carve_upright_bounds(carve_box_bounds(box, in->geometry->frame), in->orientation);
}

/* Empty spans stand for the whole frame. */
static CarveBounds upright_spans(const CarveGlimpseInput *in, const CarveSpan spans[CARVE_N_AXES])
{
    const CarveBounds bounds =
        upright(in, (CarveBox){spans[X].begin, spans[Y].begin, spans[X].end - spans[X].begin,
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

static void find_heads(CarveGlimpse *g, const CarveTracks *tracks, const CarveGlimpseInput *in)
{
    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++) {
        const CarveHead head = {upright(in, t->box),
                                t->id,
                                (t->prominence + t->presence * t->trust) / 2,
                                t->gaze,
                                t->speech,
                                t->unseen > head_hold};

        if (head.weight >= min_weight && !carve_is_empty(head.bounds) &&
            !carve_is_false_positive(t, in->later) && !(t->is_tentative && head.is_lost))
            add_head(g, head);
    }
    while (g->n_leading < g->n_heads && g->heads[g->n_leading].weight >= leading_weight &&
           size_of(&g->heads[g->n_leading]) >= leading_size * size_of(g->heads))
        g->n_leading++;
}

static void add_line(CarveGlimpse *g, CarveBounds line, bool is_slide, double widest[CARVE_N_EDGES])
{
    const double width = carve_extent(line.on[X]);
    const CarveEdge edge = line.on[Y].begin >= lower_zone ? CARVE_EDGE_BOTTOM : CARVE_EDGE_TOP;
    const bool is_at_edge = edge == CARVE_EDGE_BOTTOM || line.on[Y].end <= upper_zone;

    /* Small writing in a busy picture is part of the scene, or a score. */
    if (edge == CARVE_EDGE_TOP && !is_slide && carve_extent(line.on[Y]) < min_title_height)
        return;
    if (is_at_edge && width < max_logo_width &&
        fabs(carve_middle(line.on[X]) - 0.5) > 0.5 - logo_zone)
        return;
    if (is_at_edge && carve_extent(line.on[Y]) >= min_caption_height) {
        g->captions[edge] = carve_unite(g->captions[edge], line);
        widest[edge] = fmax(widest[edge], width);
    } else if (carve_overlap(line.on[Y], g->picture.on[Y]) <= 0) {
        return;
    }
    g->text = carve_unite(g->text, line);
    g->slide_text += (float)width;
}

static void find_text(CarveGlimpse *g, const CarveFeatures *frame, const CarveGlimpseInput *in)
{
    const CarveTracks *tracks = &frame->tracks;
    const bool is_slide = frame->is_sampled && frame->grid.flat_share >= min_slide_flatness;
    double widest[CARVE_N_EDGES] = {0};

    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
        if (carve_is_text(t) && t->unseen <= text_hold && !carve_is_false_positive(t, in->later) &&
            !carve_is_empty(upright(in, t->box)))
            add_line(g, upright(in, t->box), is_slide, widest);
    if (g->text.on[Y].begin >= lower_zone)
        g->slide_text = 0;
    for (CarveEdge edge = 0; edge < CARVE_N_EDGES; edge++)
        if (widest[edge] < min_caption_width[edge])
            g->captions[edge] = (CarveBounds){0};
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
    g->has_fixed_camera = frame->is_sampled && frame->grid.camera_speed <= fixed_camera_speed;
    find_heads(g, &frame->tracks, in);
    find_text(g, frame, in);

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
}

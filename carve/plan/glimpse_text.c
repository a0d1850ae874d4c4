/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sorts the lines of text in a frame into captions, the text of a slide, and what does not matter.
 */

#include "carve/plan/glimpses.h"

#define X CARVE_AXIS_X
#define Y CARVE_AXIS_Y

/* Seconds after which a line that has not been seen again is gone. */
static const float hold_time = 0.7f;
/* At least this share of a slide is flat. */
static const float min_slide_flatness = 0.65f;

/* These are shares of the upright frame. Lower captions begin below the first row, and upper ones
 * end above the second. */
static const double lower_zone = 0.62, upper_zone = 0.22;
/* A line up or down there that is narrower than this, and has its middle that near a side, is a
 * logo or a score box. */
static const double max_logo_width = 0.19, logo_zone = 0.3;
/* A line whose middle is this near to the frame's may be a subtitle. */
static const double centring = 0.05;
/* The widest line of the captions at each edge has at least this width. */
static const double min_caption_width[CARVE_N_EDGES] = {0.25, 0.13};

/* Heights are shares of the frame's shorter side. A line must have the first if it is where
 * subtitles usually are, and the second to be any other caption. In a picture that is no slide, a
 * line without the third is part of the scene, or a score. */
static const double min_subtitle_height = 0.02, min_caption_height = 0.033, min_title_height = 0.05;

typedef struct Sorting {
    CarveGlimpse *glimpse;
    bool is_flat;
    double height_unit; /* the frame's height over its shorter side */
    double widest[CARVE_N_EDGES];
    bool has_slide_line;
} Sorting;

static bool is_caption(const Sorting *s, CarveBounds line, CarveEdge edge)
{
    const double height = s->height_unit * carve_extent(line.on[Y]);
    const bool is_centred =
        fabs(carve_middle(line.on[X]) -
             0.5)<centring, is_in_picture = carve_overlap(line.on[Y], s->glimpse->picture.on[Y])> 0;

    if (edge == CARVE_EDGE_TOP)
        return height >= (is_centred || s->is_flat ? min_caption_height : min_title_height);
    return height >= (is_centred && is_in_picture ? min_subtitle_height : min_caption_height);
}

static void add_line(Sorting *s, CarveBounds line)
{
    CarveGlimpse *g = s->glimpse;
    const double width = carve_extent(line.on[X]);
    const CarveEdge edge = line.on[Y].begin >= lower_zone ? CARVE_EDGE_BOTTOM : CARVE_EDGE_TOP;
    const bool is_at_edge = edge == CARVE_EDGE_BOTTOM || line.on[Y].end <= upper_zone;

    if (is_at_edge && width < max_logo_width &&
        fabs(carve_middle(line.on[X]) - 0.5) > 0.5 - logo_zone)
        return;
    if (is_at_edge && is_caption(s, line, edge)) {
        g->captions[edge] = carve_unite(g->captions[edge], line);
        s->widest[edge] = fmax(s->widest[edge], width);
    } else if (carve_overlap(line.on[Y], g->picture.on[Y]) <= 0 ||
               (!s->is_flat && s->height_unit * carve_extent(line.on[Y]) < min_title_height)) {
        return;
    }
    g->text = carve_unite(g->text, line);
    g->slide_text += (float)width;
    s->has_slide_line |= !is_at_edge || (edge == CARVE_EDGE_TOP && s->is_flat);
}

void carve_glimpse_text(CarveGlimpse *g, const CarveFeatures *frame, const CarveGlimpseInput *in)
{
    const CarveTracks *tracks = &frame->tracks;
    const CarveSize size = carve_upright_size(in->geometry->frame, in->orientation);
    Sorting s = {g, frame->is_sampled && frame->grid.flat_share >= min_slide_flatness,
                 (double)size.height / carve_min(size.width, size.height)};

    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
        if (carve_is_text(t) && t->unseen <= hold_time && !carve_is_false_positive(t, in->later) &&
            !carve_is_empty(carve_upright_box(in, t->box)))
            add_line(&s, carve_upright_box(in, t->box));
    if (!s.has_slide_line)
        g->slide_text = 0;
    for (CarveEdge edge = 0; edge < CARVE_N_EDGES; edge++)
        if (s.widest[edge] < min_caption_width[edge])
            g->captions[edge] = (CarveBounds){0};
}

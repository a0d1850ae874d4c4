/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/arrangement.h"

#define X CARVE_AXIS_X
#define Y CARVE_AXIS_Y

/* Margins, as shares of the picture's sides: around captions, and around a slide's content. */
static const double caption_margin[CARVE_N_AXES] = {0.015, 0.012}, content_margin = 0.03;
/* The bands take at most this share of the output's height each. */
static const double max_band = 0.25;
/* Captions within this of the middle are subtitles, of which a longer one may follow. Their band
 * has at least the second share of the picture's width. */
static const double subtitle_tolerance = 0.04, min_subtitle_width = 0.55;
/* A band may take this share of a head's height with it, which is the tip of the chin. */
static const double max_chin_loss = 0.04;
/* Captions stay in the picture if a view of this many windows holds them, and the heads too. */
static const double max_caption_span = 1.15;

/* A window is enlarged by no more than this to make up for bands. */
static const double max_window_zoom = 1.35;
/* The share of a head's width that a window must have room for. The rest is hair and ears. */
static const double min_head_share = 0.85;
/* A view that would leave less than this share of its pane to the fill is cropped to fill it. */
static const double min_fill = 0.05;

/* A person's view is this many heads high if the neighbours allow, and else at least the second. A
 * face camera has little around the head. */
static const double portrait_heads = 2.3, min_portrait_heads = 1.25, camera_heads = 1.7;
/* A person's view is at least this share of the picture's height, or it would be blurred. */
static const double min_portrait_height = 0.28;
/* The room beside a group, in widths of a head on each side. */
static const double group_margin = 0.35;
/* A screen gets at most this share of the output. */
static const double max_screen_share = 0.62;

static CarveWindow snap(const CarveBrief *brief, CarveWindow to, CarveAxis axis)
{
    const CarveAxis stored = carve_turn_axis(axis, brief->orientation);
    const bool flips = carve_flips(stored, brief->orientation);
    const int length = carve_length(brief->out, stored);
    const CarveWindow w = carve_flip(to, flips);

    return carve_flip((CarveWindow){(double)carve_pane_edge(w.begin, length) / length,
                                    (double)carve_pane_edge(w.end, length) / length},
                      flips);
}

static CarveWindow pad(CarveWindow w, double margin, CarveWindow limits)
{
    return (CarveWindow){fmax(w.begin - margin, limits.begin), fmin(w.end + margin, limits.end)};
}

/* Shows `wanted` as large as `room` allows, with as much around it as fills the room. Where the
 * limits have too little for that, the pane is smaller than the room. */
static CarveSlot contain(const CarveBrief *brief, CarveBounds room, CarveBounds wanted,
                         CarveBounds limits)
{
    CarveSlot slot = {.to = room, .limits = limits};

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        wanted.on[axis] = carve_confine(wanted.on[axis], limits.on[axis]);

    /* It reaches the room's ends on this axis, and is grown on the other. */
    const CarveAxis tight = carve_crop(brief, room, wanted).axis, loose = carve_other_axis(tight);
    const double share = carve_extent(limits.on[loose]) /
                         carve_true_extent(brief, room, loose, carve_extent(wanted.on[tight]));
    const CarveWindow shrunk = snap(
        brief, carve_around(carve_middle(room.on[loose]), share * carve_extent(room.on[loose])),
        loose);

    if (share < 1 && carve_extent(shrunk) > 0)
        slot.to.on[loose] = shrunk;

    const double across =
        fmin(carve_true_extent(brief, slot.to, loose, carve_extent(wanted.on[tight])),
             carve_extent(limits.on[loose]));
    const double extents[] = {carve_true_extent(brief, slot.to, tight, across), across};
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        slot.view.on[axis] = carve_confine(
            carve_around(carve_middle(wanted.on[axis]), extents[axis == loose]), limits.on[axis]);
    return slot;
}

static CarveBounds sized(CarveBounds around, double width, double height)
{
    return (CarveBounds){{carve_around(carve_middle(around.on[X]), width),
                          carve_around(carve_middle(around.on[Y]), height)}};
}

static CarveBounds band_of(const CarveNeeds *needs, CarveEdge edge)
{
    const CarveWindow columns = needs->picture.on[X];
    CarveBounds band = needs->captions[edge];
    const double offset = fabs(carve_middle(band.on[X]) - carve_middle(columns));

    if (edge == CARVE_EDGE_BOTTOM && offset < subtitle_tolerance)
        band.on[X] =
            carve_around(carve_middle(columns), fmax(carve_extent(band.on[X]) + 2 * offset,
                                                     min_subtitle_width * carve_extent(columns)));
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        band.on[axis] = pad(band.on[axis], caption_margin[axis],
                            carve_hull(needs->picture.on[axis], needs->captions[edge].on[axis]));
    return band;
}

/* A band is no larger than the picture in a window, and its view may grow away from that picture.
 */
static CarveSlot place_band(const CarveBrief *brief, const CarveNeeds *needs, CarveEdge edge,
                            CarveBounds room)
{
    const CarveBounds band = band_of(needs, edge);
    CarveBounds limits = carve_unite(needs->picture, band);

    if (edge == CARVE_EDGE_TOP)
        limits.on[Y].end = band.on[Y].end;
    else
        limits.on[Y].begin = band.on[Y].begin;
    limits.on[Y] = carve_confine(
        carve_around(carve_middle(band.on[Y]),
                     fmax(carve_extent(limits.on[Y]),
                          carve_true_extent(brief, room, Y, carve_extent(band.on[X])))),
        CARVE_WHOLE);
    return contain(brief, room, band, limits);
}

static double band_height(const CarveBrief *brief, const CarveNeeds *needs, CarveEdge edge)
{
    const CarveBounds band = band_of(needs, edge);
    const CarveCrop crop = carve_crop(brief, CARVE_ALL, needs->picture);
    const double width = fmax(carve_extent(band.on[X]),
                              crop.axis == X ? crop.extent : carve_extent(needs->picture.on[X]));

    return fmin(carve_extent(band.on[Y]) / carve_true_extent(brief, CARVE_ALL, Y, width), max_band);
}

/* What a scheme is given, once the captions have been seen to. */
typedef struct Stage {
    const CarveBrief *brief;
    const CarveNeeds *needs;
    CarveBounds room;    /* in the output */
    CarveBounds picture; /* less the bands */
    CarveBounds kept;    /* the captions that stay in it */
    double max_zoom;
} Stage;

/* One view across the picture, which has room for `held` along the window's axis. */
static CarveSlot place_window(const Stage *s, CarveRole role, CarveBounds held)
{
    const CarveCrop crop = carve_crop(s->brief, s->room, s->picture),
                    plain = carve_crop(s->brief, CARVE_ALL, s->needs->picture);
    const double needed = fmax(carve_extent(carve_unite(held, s->kept).on[crop.axis]),
                               crop.axis == plain.axis ? plain.extent / s->max_zoom : 0);
    const bool fills = (1 - min_fill) * needed <= crop.extent &&
                       carve_extent(s->kept.on[crop.axis]) <= crop.extent;
    CarveBounds wanted = s->picture;

    wanted.on[crop.axis] = carve_around(0, fills ? crop.extent : needed);

    CarveSlot slot = contain(s->brief, s->room, wanted, s->picture);
    slot.role = role;
    slot.kept = s->kept;
    return slot;
}

static void arrange_window(CarveArrangement *a, const Stage *s)
{
    const CarveBounds head = s->needs->lead;
    const double share = s->brief->layout == CARVE_LAYOUT_SINGLE ? 0 : min_head_share;

    a->slots[a->n_slots++] = place_window(
        s, CARVE_ROLE_LEAD,
        sized(head, share * carve_extent(head.on[X]), share * carve_extent(head.on[Y])));
}

static void arrange_group(CarveArrangement *a, const Stage *s)
{
    CarveBounds group = s->needs->group;

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        group.on[axis] = pad(group.on[axis], group_margin * carve_extent(s->needs->lead.on[axis]),
                             s->picture.on[axis]);
    a->slots[a->n_slots++] = place_window(s, CARVE_ROLE_GROUP, group);
}

static CarveBounds content_of(const CarveNeeds *needs)
{
    const CarveBounds limits =
        carve_unite(needs->picture, carve_unite(needs->captions[CARVE_EDGE_TOP],
                                                needs->captions[CARVE_EDGE_BOTTOM]));
    CarveBounds content = carve_unite(carve_unite(needs->detail, needs->text), needs->lead);

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        content.on[axis] = pad(content.on[axis], content_margin, limits.on[axis]);
    return carve_is_empty(content) ? limits : content;
}

static void arrange_whole(CarveArrangement *a, const Stage *s)
{
    const CarveBounds content = content_of(s->needs);

    a->slots[0] = contain(s->brief, s->room, content, carve_unite(s->picture, content));
    a->content = a->slots[a->n_slots++].view;
}

/* Panes lie side by side if the output is wider than the input, or than it is high. */
static CarveAxis split_axis(const CarveBrief *brief)
{
    const CarveSize out = carve_upright_size(brief->out, brief->orientation);
    return brief->widening > 1 || out.width > out.height ? X : Y;
}

/* Takes a share of the room from its end, and returns that. */
static CarveBounds split(const CarveBrief *brief, CarveBounds *room, double share)
{
    const CarveAxis axis = split_axis(brief);
    const CarveWindow all = room->on[axis];
    CarveBounds last = *room;

    last.on[axis] = snap(brief, (CarveWindow){all.end - share * carve_extent(all), all.end}, axis);
    room->on[axis].end = last.on[axis].begin;
    return last;
}

/* A view of a head that is `n_heads` high, but no larger than `free`. */
static CarveSlot place_person(const Stage *s, CarveBounds room, CarveBounds head, double n_heads,
                              CarveBounds free)
{
    const CarveCrop crop = carve_crop(s->brief, room, free);
    const double most = crop.axis == Y ? crop.extent : carve_extent(free.on[Y]);
    const double height = fmin(fmax(n_heads * carve_extent(head.on[Y]),
                                    min_portrait_height * carve_extent(s->picture.on[Y])),
                               most);
    CarveSlot slot = contain(s->brief, room,
                             sized(head, min_portrait_heads * carve_extent(head.on[X]),
                                   fmax(height, min_portrait_heads * carve_extent(head.on[Y]))),
                             free);

    slot.limits = s->picture;
    slot.person = head;
    slot.role = CARVE_ROLE_PERSON;
    return slot;
}

/* Each view is no larger than the part of the picture on its own side of the other head. */
static void arrange_pair(CarveArrangement *a, const Stage *s)
{
    const CarveBounds *heads = s->needs->pair;
    CarveBounds rooms[2] = {s->room}, free[2] = {s->picture, s->picture};

    rooms[1] = split(s->brief, &rooms[0], 0.5);
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const CarveWindow first = heads[0].on[axis], second = heads[1].on[axis];
        const double apart = carve_middle(second) - carve_middle(first);

        if (second.begin < first.end)
            continue;
        for (int i = 0; i < 2; i++) {
            const double most = i ? s->picture.on[axis].end - first.end
                                  : second.begin - s->picture.on[axis].begin,
                         least = carve_true_extent(
                             s->brief, rooms[i], axis,
                             min_portrait_heads *
                                 carve_extent(heads[i].on[carve_other_axis(axis)]));

            free[i].on[axis] =
                carve_confine(carve_around(carve_middle(heads[i].on[axis]),
                                           fmin(fmax(apart, least), fmax(most, apart))),
                              s->picture.on[axis]);
        }
        break;
    }
    for (int i = 0; i < 2; i++)
        a->slots[a->n_slots++] = place_person(s, rooms[i], heads[i], portrait_heads, free[i]);
}

/* If all the text lies to one side of the head, the screen ends between the two. */
static CarveBounds screen_of(const CarveNeeds *needs)
{
    const CarveWindow head = needs->lead.on[X], text = needs->text.on[X];
    CarveBounds screen = content_of(needs);

    if (carve_is_empty(needs->lead) || carve_is_empty(needs->text))
        return screen;
    if (text.begin > head.end)
        screen.on[X].begin =
            fmax(fmin(head.end + carve_extent(head), text.begin - caption_margin[X]),
                 screen.on[X].begin);
    else if (text.end < head.begin)
        screen.on[X].end = fmin(fmax(head.begin - carve_extent(head), text.end + caption_margin[X]),
                                screen.on[X].end);
    return screen;
}

static void arrange_screen(CarveArrangement *a, const Stage *s)
{
    const CarveAxis axis = split_axis(s->brief);
    const CarveBounds screen = screen_of(s->needs), limits = carve_unite(s->picture, screen);
    const double share =
        carve_extent(limits.on[axis]) /
        carve_true_extent(s->brief, s->room, axis, carve_extent(screen.on[carve_other_axis(axis)]));
    Stage rest = *s;
    const CarveBounds room =
        split(s->brief, &rest.room, fmin(fmax(share, 1 - max_screen_share), max_screen_share));

    rest.max_zoom = INFINITY;
    a->slots[0] = carve_is_empty(s->needs->lead)
                      ? place_window(&rest, CARVE_ROLE_LEAD, (CarveBounds){0})
                      : place_person(s, rest.room, s->needs->lead, camera_heads, s->picture);
    a->slots[0].role = CARVE_ROLE_LEAD;
    a->slots[1] = contain(s->brief, room, screen, limits);
    a->content = carve_unite(a->slots[1].view, content_of(s->needs));
    a->n_slots = 2;
}

static const struct {
    void (*arrange)(CarveArrangement *a, const Stage *s);
    bool has_bands; /* the others show the captions along with the rest */
} schemes[CARVE_N_SCHEMES] = {
    [CARVE_SCHEME_WINDOW] = {arrange_window, true}, [CARVE_SCHEME_WHOLE] = {arrange_whole},
    [CARVE_SCHEME_SCREEN] = {arrange_screen},       [CARVE_SCHEME_PAIR] = {arrange_pair, true},
    [CARVE_SCHEME_GROUP] = {arrange_group, true},
};

/* A caption stays in the picture if the view holds it anyway, or if its band would cut a head. */
static bool stays_in_picture(const Stage *s, CarveScheme scheme, CarveBounds caption)
{
    const CarveBounds heads = scheme == CARVE_SCHEME_WINDOW ? s->needs->lead : s->needs->group;
    const CarveCrop crop = carve_crop(s->brief, CARVE_ALL, s->needs->picture);

    if (scheme == CARVE_SCHEME_PAIR || s->brief->position >= 0 ||
        carve_bounds_excess(caption, s->picture) > caption_margin[Y])
        return false;
    if (carve_is_empty(heads))
        return carve_extent(s->picture.on[crop.axis]) <= max_caption_span * crop.extent;
    return carve_overlap(caption.on[Y], heads.on[Y]) > max_chin_loss * carve_extent(heads.on[Y]) ||
           carve_extent(carve_unite(caption, heads).on[crop.axis]) <=
               max_caption_span * fmax(crop.extent, carve_extent(heads.on[crop.axis]));
}

/* Gives an edge's captions their room. Returns the height of their band, which is 0 without one. */
static double make_room(Stage *s, CarveScheme scheme, CarveEdge edge)
{
    const CarveBounds caption = s->needs->captions[edge];

    if (carve_is_empty(caption) || !schemes[scheme].has_bands)
        return 0;
    if (stays_in_picture(s, scheme, caption)) {
        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
            s->kept.on[axis] = carve_hull(
                s->kept.on[axis], pad(caption.on[axis], caption_margin[axis], s->picture.on[axis]));
        return 0;
    }

    const double height = band_height(s->brief, s->needs, edge);
    const CarveWindow rows =
        snap(s->brief,
             edge == CARVE_EDGE_TOP ? (CarveWindow){0, height} : (CarveWindow){1 - height, 1}, Y);
    CarveWindow *picture = &s->picture.on[Y];
    const double least = carve_extent(*picture) / 2;

    if (edge == CARVE_EDGE_TOP) {
        s->room.on[Y].begin = rows.end;
        picture->begin = fmin(fmax(picture->begin, caption.on[Y].end), picture->end - least);
    } else {
        s->room.on[Y].end = rows.begin;
        picture->end = fmax(fmin(picture->end, caption.on[Y].begin), picture->begin + least);
    }
    return carve_extent(rows);
}

CarveArrangement carve_arrange(const CarveBrief *brief, CarveScheme scheme, const CarveNeeds *needs,
                               bool keeps_scale)
{
    Stage s = {brief, needs, CARVE_ALL, needs->picture,
               .max_zoom = keeps_scale ? 1 : max_window_zoom};
    CarveArrangement a = {.content = CARVE_ALL};
    double heights[CARVE_N_EDGES];
    CarveWindow rows = {0};

    for (CarveEdge edge = 0; edge < CARVE_N_EDGES; edge++)
        heights[edge] = make_room(&s, scheme, edge);
    schemes[scheme].arrange(&a, &s);

    /* A window that keeps its scale also keeps its place, at the edge that has no band. */
    CarveWindow *first = &a.slots->to.on[Y];
    if (keeps_scale && scheme == CARVE_SCHEME_WINDOW && !heights[0] != !heights[1])
        *first =
            snap(brief,
                 carve_confine(carve_around(heights[CARVE_EDGE_TOP] ? 1 : 0, carve_extent(*first)),
                               s.room.on[Y]),
                 Y);

    /* The bands close up to the other panes. */
    for (int i = 0; i < a.n_slots; i++)
        rows = carve_hull(rows, a.slots[i].to.on[Y]);
    for (CarveEdge edge = 0; edge < CARVE_N_EDGES; edge++) {
        const CarveWindow band = edge == CARVE_EDGE_TOP
                                     ? (CarveWindow){rows.begin - heights[edge], rows.begin}
                                     : (CarveWindow){rows.end, rows.end + heights[edge]};
        const CarveBounds room = {{CARVE_WHOLE, snap(brief, band, Y)}};

        a.captions[edge] =
            schemes[scheme].has_bands ? carve_unite(s.kept, needs->captions[edge]) : CARVE_ALL;
        if (carve_is_empty(room))
            continue;
        a.bands[edge] = a.n_slots;
        a.slots[a.n_slots] = place_band(brief, needs, edge, room);
        a.captions[edge] = a.slots[a.n_slots++].view;
    }
    return a;
}

void carve_widen_band(CarveArrangement *a, const CarveBrief *brief, CarveEdge edge,
                      const CarveNeeds *needs)
{
    CarveSlot *slot = &a->slots[a->bands[edge]];

    *slot = place_band(brief, needs, edge, (CarveBounds){{CARVE_WHOLE, slot->to.on[Y]}});
    a->captions[edge].on[X] = slot->view.on[X];
}

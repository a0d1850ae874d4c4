/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/arrangement.h"

#define X CARVE_AXIS_X
#define Y CARVE_AXIS_Y

/* A window is enlarged by no more than this to make up for bands, and reduced by no more for a
 * close-up. */
static const double max_window_zoom = 1.35;
/* In sizes of the lead's head: the least that a window must hold, even if that leaves some fill,
 * and the least that it must still hold if it is enlarged. */
static const double min_window_heads = 1.15;
static const double min_zoomed_heads = 1.5;
/* A view that would leave less than this share of its pane to the fill is cropped to fill it. */
static const double min_fill = 0.05;
/* A person's view is this many heads high if the neighbours allow, and else at least the second. A
 * face camera has little around the head. */
static const double portrait_heads = 2.3, min_portrait_heads = 1.25, camera_heads = 1.7;
/* A person's view is at least this share of the picture's height, or it would be blurred. */
static const double min_portrait_height = 0.28;
/* The room beside a group, in widths of a head on each side. */
static const double group_margin = 0.35;
/* The room before the text on a screen, as a share of the frame. */
static const double text_margin = 0.015;
/* A screen gets between these shares of the output. */
static const double min_screen_share = 0.25, max_screen_share = 0.62;

static CarveBounds sized(CarveBounds around, double width, double height)
{
    return (CarveBounds){{carve_around(carve_middle(around.on[X]), width),
                          carve_around(carve_middle(around.on[Y]), height)}};
}

/* What a scheme is given, once the bands have taken their share. */
typedef struct Space {
    const CarveBrief *brief;
    const CarveNeeds *needs;
    CarveBounds room;    /* in the output */
    CarveBounds picture; /* less the bands */
    CarveBounds kept;    /* the captions that stay in it */
} Space;

/* One view across the picture, which is at least `least` long on the axis on which it travels. */
static CarveFraming place_window(const Space *s, CarveRole role, double least)
{
    const CarveCrop crop = carve_crop(s->brief, s->room, s->picture);
    const double kept = carve_extent(s->kept.on[crop.axis]);
    CarveBounds wanted = s->picture;

    wanted.on[crop.axis] = carve_around(
        0, (1 - min_fill) * least <= crop.extent && kept <= crop.extent ? crop.extent
                                                                        : fmax(least, kept));

    CarveFraming framing = carve_contain(s->brief, s->room, wanted, s->picture);
    framing.role = role;
    framing.kept = s->kept;
    return framing;
}

static void arrange_window(CarveArrangement *a, const Space *s)
{
    const CarveAxis axis = carve_crop(s->brief, s->room, s->picture).axis;
    const CarveCrop plain = carve_crop(s->brief, CARVE_ALL, s->needs->picture);
    const CarveWindow head = s->needs->lead.on[axis];
    double least =
        fmax(fmin(min_window_heads * carve_extent(head), max_window_zoom * plain.extent),
             carve_is_empty(s->kept)
                 ? 0
                 : carve_extent(carve_hull(s->needs->lead_range.on[axis], s->kept.on[axis])));

    if (axis == plain.axis)
        least = fmax(least,
                     fmin(fmax(plain.extent / max_window_zoom,
                               fmax(min_zoomed_heads * carve_extent(head),
                                    carve_extent(s->needs->group.on[axis]) + carve_extent(head))),
                          plain.extent));
    a->framings[a->n_framings++] =
        place_window(s, CARVE_ROLE_LEAD, s->brief->layout == CARVE_LAYOUT_SINGLE ? 0 : least);
}

static void arrange_group(CarveArrangement *a, const Space *s)
{
    const CarveAxis axis = carve_crop(s->brief, s->room, s->picture).axis;
    const CarveWindow group =
        carve_pad(s->needs->group.on[axis], group_margin * carve_extent(s->needs->lead.on[axis]),
                  s->picture.on[axis]);

    a->framings[a->n_framings++] =
        place_window(s, CARVE_ROLE_GROUP, carve_extent(carve_hull(group, s->kept.on[axis])));
}

/* While more may appear, the view is given the picture's own shape where the content allows. It can
 * then draw back smoothly as far as the whole, within the same pane. */
static void arrange_whole(CarveArrangement *a, const Space *s)
{
    const CarveBounds content = carve_content(s->needs), all = carve_unite(s->picture, content);
    const CarveAxis tight = carve_crop(s->brief, s->room, content).axis,
                    loose = carve_other_axis(tight);
    const double share = carve_extent(content.on[tight]) / carve_extent(all.on[tight]);
    CarveBounds limits = all;

    if (s->needs->may_grow)
        limits.on[loose] = carve_confine(
            carve_around(carve_middle(content.on[loose]), fmax(share * carve_extent(all.on[loose]),
                                                               carve_extent(content.on[loose]))),
            all.on[loose]);
    a->framings[0] = carve_contain(s->brief, s->room, content, limits);
    a->framings[0].limits = all;
    a->content = carve_unite(a->framings[a->n_framings++].view, content);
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

    last.on[axis] =
        carve_snap(brief, (CarveWindow){all.end - share * carve_extent(all), all.end}, axis);
    room->on[axis].end = last.on[axis].begin;
    return last;
}

/* A view of a head that is `n_heads` high, but no larger than `free`. */
static CarveFraming place_person(const Space *s, CarveBounds room, CarveBounds head, double n_heads,
                                 CarveBounds free)
{
    const CarveCrop crop = carve_crop(s->brief, room, free);
    const double most = crop.axis == Y ? crop.extent : carve_extent(free.on[Y]);
    const double height = fmin(fmax(n_heads * carve_extent(head.on[Y]),
                                    min_portrait_height * carve_extent(s->picture.on[Y])),
                               most);
    CarveFraming framing =
        carve_contain(s->brief, room,
                      sized(head, min_portrait_heads * carve_extent(head.on[X]),
                            fmax(height, min_portrait_heads * carve_extent(head.on[Y]))),
                      free);

    framing.limits = s->picture;
    framing.person = head;
    framing.role = CARVE_ROLE_PERSON;
    return framing;
}

/* Each view is no larger than the part of the picture on its own side of the other head. */
static void arrange_pair(CarveArrangement *a, const Space *s)
{
    const CarveBounds *heads = s->needs->pair;
    CarveBounds rooms[2] = {s->room}, free[2] = {s->picture, s->picture};

    /* One of them has left, and the scheme has yet to follow. */
    if (carve_is_empty(heads[0])) {
        arrange_window(a, s);
        return;
    }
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
        a->framings[a->n_framings++] = place_person(s, rooms[i], heads[i], portrait_heads, free[i]);
}

/* If all the text lies to one side of the head, the screen ends between the two. */
static CarveBounds screen_of(const CarveNeeds *needs)
{
    const CarveWindow head = needs->lead.on[X], text = needs->text.on[X];
    CarveBounds screen = carve_content(needs);

    if (carve_is_empty(needs->lead) || carve_is_empty(needs->text))
        return screen;
    if (text.begin > head.end)
        screen.on[X].begin =
            fmax(fmin(head.end + carve_extent(head), text.begin - text_margin), screen.on[X].begin);
    else if (text.end < head.begin)
        screen.on[X].end =
            fmin(fmax(head.begin - carve_extent(head), text.end + text_margin), screen.on[X].end);
    return screen;
}

static void arrange_screen(CarveArrangement *a, const Space *s)
{
    const CarveAxis axis = split_axis(s->brief);
    const CarveBounds screen = screen_of(s->needs), limits = carve_unite(s->picture, screen);
    const double share =
        carve_extent(limits.on[axis]) /
        carve_true_extent(s->brief, s->room, axis, carve_extent(screen.on[carve_other_axis(axis)]));
    Space rest = *s;
    const CarveBounds room =
        split(s->brief, &rest.room, fmin(fmax(share, min_screen_share), max_screen_share));

    /* The lead is shown at least as large as a window would show it, if its head allows. */
    rest.picture.on[axis] = carve_confine(
        carve_around(carve_middle(s->picture.on[axis]),
                     fmax(carve_extent(rest.room.on[axis]) * carve_extent(s->picture.on[axis]),
                          min_portrait_heads * carve_extent(s->needs->lead.on[axis]))),
        s->picture.on[axis]);
    a->framings[0] = carve_is_empty(s->needs->lead)
                         ? place_window(&rest, CARVE_ROLE_LEAD, 0)
                         : place_person(s, rest.room, s->needs->lead, camera_heads, rest.picture);
    a->framings[0].role = CARVE_ROLE_LEAD;
    a->framings[0].limits = s->picture;
    a->framings[1] = carve_contain(s->brief, room, screen, limits);
    a->content = carve_unite(a->framings[1].view, carve_content(s->needs));
    a->n_framings = 2;
}

static void (*const arrangers[CARVE_N_SCHEMES])(CarveArrangement *a, const Space *s) = {
    [CARVE_SCHEME_WINDOW] = arrange_window, [CARVE_SCHEME_WHOLE] = arrange_whole,
    [CARVE_SCHEME_SCREEN] = arrange_screen, [CARVE_SCHEME_PAIR] = arrange_pair,
    [CARVE_SCHEME_GROUP] = arrange_group,
};

/* Gives an edge's captions their room. Returns the height of their band, which is 0 without one. */
static double make_room(Space *s, CarveScheme scheme, CarveEdge edge)
{
    if (carve_is_empty(s->needs->captions[edge]) || !carve_scheme_has_bands(scheme))
        return 0;
    if (!carve_needs_band(s->brief, scheme, s->needs, edge)) {
        s->kept = carve_unite(s->kept, carve_padded_captions(s->needs, edge));
        return 0;
    }

    const CarveWindow rows = carve_band_rows(s->brief, s->needs, edge);
    if (edge == CARVE_EDGE_TOP)
        s->room.on[Y].begin = rows.end;
    else
        s->room.on[Y].end = rows.begin;
    s->picture.on[Y] = carve_rows_beside_band(s->picture.on[Y], s->needs, edge);
    return carve_extent(rows);
}

CarveWindow carve_pane_rows(const CarveArrangement *a)
{
    CarveWindow rows = {0};

    for (int i = 0; i < a->n_framings; i++)
        rows = carve_hull(rows, a->framings[i].to.on[Y]);
    return rows;
}

void carve_add_band(CarveArrangement *a, const CarveBrief *brief, const CarveNeeds *needs,
                    CarveEdge edge, double height)
{
    const CarveWindow taken = carve_pane_rows(a);
    const CarveWindow rows =
        carve_snap(brief,
                   edge == CARVE_EDGE_TOP ? (CarveWindow){taken.begin - height, taken.begin}
                                          : (CarveWindow){taken.end, taken.end + height},
                   Y);

    if (carve_extent(rows) <= 0)
        return;
    a->framings[a->n_framings] = carve_place_band(brief, needs, edge, rows);
    a->captions[edge] = carve_unite(needs->captions[edge], a->framings[a->n_framings++].view);
    /* The view may reach further into the picture than the other panes have given way. */
    if (edge == CARVE_EDGE_TOP)
        a->captions[edge].on[Y].end = carve_padded_captions(needs, edge).on[Y].end;
    else
        a->captions[edge].on[Y].begin = carve_padded_captions(needs, edge).on[Y].begin;
    a->has_lower_band = edge == CARVE_EDGE_BOTTOM;
}

CarveArrangement carve_arrange(const CarveBrief *brief, CarveScheme scheme, const CarveNeeds *needs)
{
    Space s = {brief, needs, CARVE_ALL, needs->picture};
    CarveArrangement a = {.content = CARVE_ALL};
    double heights[CARVE_N_EDGES];

    for (CarveEdge edge = 0; edge < CARVE_N_EDGES; edge++)
        heights[edge] = make_room(&s, scheme, edge);
    arrangers[scheme](&a, &s);
    for (CarveEdge edge = 0; edge < CARVE_N_EDGES; edge++) {
        a.captions[edge] =
            carve_scheme_has_bands(scheme) ? carve_unite(s.kept, needs->captions[edge]) : CARVE_ALL;
        carve_add_band(&a, brief, needs, edge, heights[edge]);
    }
    return a;
}

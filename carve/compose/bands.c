/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/bands.h"

#define X CARVE_AXIS_X
#define Y CARVE_AXIS_Y

/* Around captions, as shares of the frame's sides. */
static const double margins[CARVE_N_AXES] = {0.015, 0.012};
/* Subtitles lie within the first share of the frame of the picture's middle. Their band has at
 * least the second share of its width. */
static const double subtitle_tolerance = 0.04, min_subtitle_width = 0.55;
/* Subtitles up to this share of the frame high are one line. A second would add so many times its
 * height. */
static const double max_line_height = 0.075, line_spacing = 1.2;
/* A band takes at most these shares of the output's height, and of the picture's. */
static const double max_band = 0.25, max_picture_loss = 0.45;
/* A band may take this share of a head's height with it: the hair, or the tip of the chin. */
static const double max_head_loss[CARVE_N_EDGES] = {0.22, 0.04};
/* Captions stay in the picture if a view of this many windows holds them, and the heads too. */
static const double max_span = 1.15;

bool carve_are_subtitles(CarveBounds captions, CarveBounds picture)
{
    return !carve_is_empty(captions) &&
           fabs(carve_middle(captions.on[X]) - carve_middle(picture.on[X])) < subtitle_tolerance;
}

CarveBounds carve_padded_captions(const CarveNeeds *needs, CarveEdge edge)
{
    const CarveBounds limits = carve_unite(needs->picture, needs->captions[edge]);

    return (CarveBounds){{carve_pad(needs->captions[edge].on[X], margins[X], limits.on[X]),
                          carve_pad(needs->captions[edge].on[Y], margins[Y], limits.on[Y])}};
}

static CarveBounds band_of(const CarveNeeds *needs, CarveEdge edge)
{
    const CarveWindow columns = needs->picture.on[X];
    CarveBounds band = carve_padded_captions(needs, edge);

    if (edge == CARVE_EDGE_BOTTOM && carve_are_subtitles(needs->captions[edge], needs->picture))
        band.on[X] =
            carve_hull(band.on[X], carve_around(carve_middle(columns),
                                                min_subtitle_width * carve_extent(columns)));
    return band;
}

static bool covers_head(CarveBounds captions, CarveBounds heads, CarveEdge edge)
{
    return carve_overlap(captions.on[Y], heads.on[Y]) >
           max_head_loss[edge] * carve_extent(heads.on[Y]);
}

void carve_allow_for_subtitles(CarveNeeds *needs)
{
    CarveBounds *captions = &needs->captions[CARVE_EDGE_BOTTOM], larger = *captions;

    if (!needs->may_grow || !carve_are_subtitles(*captions, needs->picture) ||
        carve_extent(captions->on[Y]) > max_line_height)
        return;
    larger.on[Y].begin -= line_spacing * carve_extent(captions->on[Y]);
    if (!covers_head(larger, carve_unite(needs->lead, needs->group), CARVE_EDGE_BOTTOM))
        *captions = larger;
}

bool carve_needs_band(const CarveBrief *brief, CarveScheme scheme, const CarveNeeds *needs,
                      CarveEdge edge)
{
    const CarveCrop crop = carve_crop(brief, CARVE_ALL, needs->picture);
    const bool shows_group =
        scheme != CARVE_SCHEME_WINDOW || carve_extent(needs->group.on[crop.axis]) <= crop.extent;
    const CarveBounds captions = needs->captions[edge],
                      heads = shows_group ? carve_unite(needs->lead, needs->group) : needs->lead;

    if (scheme == CARVE_SCHEME_PAIR || brief->position >= 0 ||
        carve_bounds_excess(captions, needs->picture) > margins[Y])
        return true;
    if (covers_head(captions, heads, edge))
        return false;
    /* The next subtitle may be as long as the picture is wide. */
    if (carve_is_empty(heads) ||
        (needs->may_grow && crop.axis == X && carve_are_subtitles(captions, needs->picture)))
        return carve_extent(needs->picture.on[crop.axis]) > max_span * crop.extent;
    return carve_extent(
               carve_unite(carve_unite(captions, heads), needs->lead_range).on[crop.axis]) >
           max_span * fmax(crop.extent, carve_extent(heads.on[crop.axis]));
}

/* A band is enlarged no more than the picture in a window is. */
CarveWindow carve_band_rows(const CarveBrief *brief, const CarveNeeds *needs, CarveEdge edge)
{
    const CarveBounds band = band_of(needs, edge);
    const CarveCrop crop = carve_crop(brief, CARVE_ALL, needs->picture);
    const double width = fmax(carve_extent(band.on[X]),
                              crop.axis == X ? crop.extent : carve_extent(needs->picture.on[X]));
    const double height =
        fmin(carve_extent(band.on[Y]) / carve_true_extent(brief, CARVE_ALL, Y, width), max_band);

    return carve_snap(
        brief, edge == CARVE_EDGE_TOP ? (CarveWindow){0, height} : (CarveWindow){1 - height, 1}, Y);
}

CarveWindow carve_rows_beside_band(CarveWindow rows, const CarveNeeds *needs, CarveEdge edge)
{
    const CarveWindow band = band_of(needs, edge).on[Y];
    const double most = max_picture_loss * carve_extent(rows);

    if (edge == CARVE_EDGE_TOP)
        return (CarveWindow){fmin(fmax(rows.begin, band.end), rows.begin + most), rows.end};
    return (CarveWindow){rows.begin, fmax(fmin(rows.end, band.begin), rows.end - most)};
}

/* If the view has to be higher than the band, it grows away from the picture first. */
CarveFraming carve_place_band(const CarveBrief *brief, const CarveNeeds *needs, CarveEdge edge,
                              CarveWindow rows)
{
    const CarveBounds room = {{CARVE_WHOLE, rows}}, band = band_of(needs, edge);
    const double height =
        fmax(carve_true_extent(brief, room, Y, carve_extent(band.on[X])), carve_extent(band.on[Y]));
    CarveBounds limits = carve_unite(needs->picture, band);

    limits.on[Y] = carve_confine(edge == CARVE_EDGE_TOP
                                     ? (CarveWindow){band.on[Y].end - height, band.on[Y].end}
                                     : (CarveWindow){band.on[Y].begin, band.on[Y].begin + height},
                                 limits.on[Y]);
    return carve_contain(brief, room, band, limits);
}

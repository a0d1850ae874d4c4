/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the composer is asked for: the output's shape, and the options. */

#ifndef CARVE_COMPOSE_BRIEF_H
#define CARVE_COMPOSE_BRIEF_H

#include "carve/values/bounds.h"

/* Axes are those of the upright picture. */
typedef struct CarveBrief {
    double widening; /* the output's aspect ratio over the input's, as both are shown */
    CarveSize out;   /* as it is stored */
    CarveOrientation orientation;
    CarveAxis carved_axis;

    CarveLayout layout;
    float strength;
    float pan_time;  /* seconds */
    double position; /* as CARVE_OPTION_POSITION */
} CarveBrief;

/* For a pane `to` whose view is `across` long on the other axis: how long that view is on `axis`,
 * if it has its true shape. */
static inline double carve_true_extent(const CarveBrief *brief, CarveBounds to, CarveAxis axis,
                                       double across)
{
    const double shape =
        brief->widening * carve_extent(to.on[CARVE_AXIS_X]) / carve_extent(to.on[CARVE_AXIS_Y]);
    return axis == CARVE_AXIS_X ? across * shape : across / shape;
}

/* The largest view of a picture that has the shape of a pane. */
typedef struct CarveCrop {
    CarveAxis axis; /* on which the picture has more than it shows */
    double extent;  /* on that axis */
} CarveCrop;

static inline CarveCrop carve_crop(const CarveBrief *brief, CarveBounds to, CarveBounds picture)
{
    const double width =
        carve_true_extent(brief, to, CARVE_AXIS_X, carve_extent(picture.on[CARVE_AXIS_Y]));

    if (width <= carve_extent(picture.on[CARVE_AXIS_X]))
        return (CarveCrop){CARVE_AXIS_X, width};
    return (CarveCrop){CARVE_AXIS_Y, carve_true_extent(brief, to, CARVE_AXIS_Y,
                                                       carve_extent(picture.on[CARVE_AXIS_X]))};
}

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvesize.h"

#include <math.h>

/* Rounds a length to the nearest even number, because encoders need even sizes. It rounds down
 * where rounding up would be the only reason to exceed `input`, the input's length. */
static gint derive_side(gdouble exact, gint input)
{
    const gint even = 2 * (gint)CLAMP(round(exact / 2), 1, G_MAXINT / 2);
    return even > input && round(exact) <= input ? MAX(even - 2, 1) : even;
}

GstVideoRectangle gst_seam_carve_size_requested(const GstSeamCarveSize *size, gint in_width,
                                                gint in_height, gdouble par)
{
    GstVideoRectangle sides = {.w = size->width, .h = size->height};
    if (!size->aspect_n || (sides.w && sides.h))
        return sides;

    const gdouble ratio = (gdouble)size->aspect_n / size->aspect_d / par;
    if (!sides.w && !sides.h) {
        if (round(in_height * ratio) < in_width)
            sides.h = in_height;
        else if (round(in_width / ratio) < in_height)
            sides.w = in_width;
        else
            return (GstVideoRectangle){.w = in_width, .h = in_height};
    }
    if (sides.w)
        sides.h = derive_side(sides.w / ratio, in_height);
    else
        sides.w = derive_side(sides.h * ratio, in_width);
    return sides;
}

GstVideoRectangle gst_seam_carve_size_for(const GstSeamCarveSize *size, gint width, gint height)
{
    const GstVideoRectangle sides = gst_seam_carve_size_requested(size, width, height, 1);
    return (GstVideoRectangle){.w = sides.w ? sides.w : width, .h = sides.h ? sides.h : height};
}

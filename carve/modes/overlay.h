/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shows what the carver sees. An overlay is a plane of bytes, of any size, that is painted over a
 * copy of the frame. */

#ifndef CARVE_MODES_OVERLAY_H
#define CARVE_MODES_OVERLAY_H

#include "carve/values/float_plane.h"

#include "carve/plan/mesh.h"
#include "carve/plan/seam_order.h"

/* An overlay's rows, or its columns. */
typedef struct CarveLines {
    uint8_t *data;
    ptrdiff_t along, across;
    int length;
} CarveLines;

static inline CarveLines carve_overlay_lines(CarvePlane overlay, bool vertical)
{
    return vertical ? (CarveLines){overlay.data, overlay.stride, 1, overlay.height}
                    : (CarveLines){overlay.data, 1, overlay.stride, overlay.width};
}

/* Lightens an overlay of the field's size, where each value over `white` is lighter. */
void carve_view_field(CarvePlane overlay, CarveFloatPlane field, float white);

/* The mean of each pixel's first channels. */
void carve_view_colours(CarveLines lines, CarvePlane pixels, int n_channels);

/* Of a CarveGeneralDp. The second spoils the pixel_costs. */
void carve_view_tolls(CarveLines lines, CarvePlane pixel_costs);
void carve_view_toll_costs(CarveLines lines, CarvePlane pixel_costs);
void carve_view_survivors(CarveLines lines, CarvePlane columns);

void carve_view_cost(CarveLines lines, const CarveSeamOrder *order);
void carve_view_seams(CarveLines lines, const CarveSeamOrder *order, float ratio);

/* Marks its two ends, in an overlay of a map's size. */
void carve_view_window(CarveLines lines, CarveWindow window);

/* Puts the overlay in the picture's place, or else takes it as the opacity of red. */
void carve_view_paint(const CarveImage *canvas, CarveFormat format, CarvePlane overlay,
                      bool as_red);

#endif

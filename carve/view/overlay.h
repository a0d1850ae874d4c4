/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An overlay is a plane of bytes, of any size, that is stretched over a frame to show a view. */

#ifndef CARVE_VIEW_OVERLAY_H
#define CARVE_VIEW_OVERLAY_H

#include "carve/base/format.h"
#include "carve/plan/seam_order.h"
#include "carve/values/plan.h"

/* An overlay as the carver sees it: transposed, if the axis is Y. */
typedef struct CarveOverlayLines {
    uint8_t *data;
    ptrdiff_t along, across; /* bytes to the next pixel of a line, and to the next line */
    int length;
} CarveOverlayLines;

static inline CarveOverlayLines carve_overlay_lines(CarvePlane overlay, CarveAxis axis)
{
    return axis == CARVE_AXIS_Y
               ? (CarveOverlayLines){overlay.data, overlay.stride, 1, overlay.height}
               : (CarveOverlayLines){overlay.data, 1, overlay.stride, overlay.width};
}

/* Draws a layer of the overlay's size, in which `white` is 255, wherever that is lighter. */
void carve_draw_layer(CarvePlane overlay, CarveFloatPlane layer, float white);

/* Draws the mean of each four-byte pixel's first channels. */
void carve_draw_grey(CarveOverlayLines lines, CarvePlane pixels, int n_channels);

/* These draw the planes of the general DP. The second sums the pixel costs in place. */
void carve_draw_pixel_costs(CarveOverlayLines lines, CarvePlane pixel_costs);
void carve_draw_seam_costs(CarveOverlayLines lines, CarvePlane pixel_costs);
void carve_draw_seams(CarveOverlayLines lines, CarvePlane kept_columns);

/* These draw on an overlay with a pixel for each cell: the planner's costs, the seams that a change
 * in length by `ratio` would take, and the two ends of a window. */
void carve_draw_cell_costs(CarveOverlayLines lines, const CarveSeamOrder *order);
void carve_draw_cell_seams(CarveOverlayLines lines, const CarveSeamOrder *order, float ratio);
void carve_draw_window(CarveOverlayLines lines, CarveWindow window);

/* Draws the outline of a box, which must lie inside the canvas, in a colour 0xRRGGBB. */
void carve_paint_box(const CarveImage *canvas, const CarveConfig *config, CarveBox box,
                     uint32_t colour);

typedef enum CarvePaint {
    CARVE_PAINT_GREY, /* the overlay takes the picture's place */
    CARVE_PAINT_RED,  /* the overlay is the opacity of red over the picture */
} CarvePaint;

void carve_paint_overlay(const CarveImage *canvas, const CarveConfig *config, CarvePlane overlay,
                         CarvePaint paint);

#endif

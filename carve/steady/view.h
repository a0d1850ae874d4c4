/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shows what the carver sees. An overlay is a plane of bytes, of any size, that is painted over a
 * copy of the frame. */

#ifndef CARVE_STEADY_VIEW_H
#define CARVE_STEADY_VIEW_H

#include "carve/analysis/field.h"
#include "carve/steady/shape.h"
#include "carve/wide.h"

/* Each value over `white` gives a grey. The overlay has the field's size. */
void carve_view_field(CarvePlane overlay, CarveField field, float white);

/* The size of the overlay for these two. */
CarveSize carve_view_map_size(bool vertical);
void carve_view_cost(CarvePlane overlay, const CarveSeamPlane *plane, bool vertical);
void carve_view_seams(CarvePlane overlay, const CarveSeamPlane *plane, CarveShape shape);

/* Takes `cost` a row further down, and shows it against the dearest in that row. */
void carve_view_cost_row(uint8_t *greys, ptrdiff_t step, int32_t *cost, const uint16_t *energy,
                         int n);

/* Copies `frame` to `canvas`, with the overlay in its place, or for seams as the opacity of red. */
void carve_view_paint(const CarveImage *canvas, const CarveImage *frame, const CarveConfig *config,
                      CarvePlane overlay);

#endif

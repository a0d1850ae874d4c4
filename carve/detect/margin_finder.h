/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds what is left of a picture inside its plain margins, such as a slide's. */

#ifndef CARVE_DETECT_MARGIN_FINDER_H
#define CARVE_DETECT_MARGIN_FINDER_H

#include "carve/base/common.h"

/* Sets `detail` to the bounds of everything in `picture` but gradients, bands and rules that cross
 * it, and a border around it. Both are in pixels of a frame of size `frame`, of which `luma` is a
 * thumbnail of about 320x180. If the picture has no detail, both spans are empty. */
void carve_find_detail(CarveSpan detail[CARVE_N_AXES], CarvePlane luma, CarveSize frame,
                       const CarveSpan picture[CARVE_N_AXES]);

/* The share of such a thumbnail that has no texture at all. On a slide that is most of it. */
float carve_flat_share(CarvePlane luma);

#endif

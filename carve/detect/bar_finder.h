/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds letterbox or pillarbox bars along one axis, to the pixel, and holds them over a shot. */

#ifndef CARVE_DETECT_BAR_FINDER_H
#define CARVE_DETECT_BAR_FINDER_H

#include "carve/base/common.h"

enum {
    CARVE_BAR_PROBES = 64
};

/* Set it to zeros at the start of each shot. */
typedef struct CarveBarFinder {
    CarveSpan picture; /* what is believed; empty before the first look */
    CarveSpan rival;   /* what the last looks showed instead */
    int n_rival_looks; /* in a row */
    int n_lit_looks;   /* at a picture that was not black, counted up to the first few */
    int n_changes;     /* of the belief, in this shot */
} CarveBarFinder;

/* Takes a look at a frame, and returns the span between the bars, or the whole length. It expects
 * about three looks a second, all of one length.
 *
 * `probes` is 8-bit luma, as wide as the frame is long on this axis, and CARVE_BAR_PROBES high. Row
 * i is the point-sampled line that lies (2 i + 1) / (2 CARVE_BAR_PROBES) of the way across. */
CarveSpan carve_find_bars(CarveBarFinder *finder, CarvePlane probes);

#endif

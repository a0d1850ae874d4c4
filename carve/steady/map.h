/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From slack to the map that the resampler follows. */

#ifndef CARVE_STEADY_MAP_H
#define CARVE_STEADY_MAP_H

#include "carve/steady/slack.h"

/* `length` is that of the source's side, in pixels. */
void carve_map_even(CarveKnots knots, int length);
void carve_map_from_slack(CarveKnots knots, int length, const CarveSlack *slack, float ratio,
                          float strength);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keys describe a view that moves. Between them it follows a monotone cubic spline (Fritsch and
 * Butland, 1984) that is level at both ends. So it eases in and out, runs on through a key that
 * lies on its way, rests between equal keys, and never overshoots. */

#ifndef CARVE_SHOTS_KEYS_H
#define CARVE_SHOTS_KEYS_H

#include "carve/values/bounds.h"

/* There must be at least one key, and their times must rise. */
CarveBounds carve_view_at(const CarveKey *keys, int n_keys, int64_t time);

/* Picks few of `n` samples as keys, so that the view passes close to all of them, and rests
 * wherever they do. `keys` has room for `n`. Returns how many it has picked. */
int carve_pick_keys(CarveKey *keys, const CarveKey *samples, int n);

#endif

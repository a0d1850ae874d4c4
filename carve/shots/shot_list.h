/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The plan that the caller has given: shots in order of time, none of which overlap. */

#ifndef CARVE_SHOTS_SHOT_LIST_H
#define CARVE_SHOTS_SHOT_LIST_H

#include "carve/base/log.h"
#include "carve/values/bounds.h"

/* It starts as zeros. */
typedef struct CarveShotList {
    CarveShot **shots; /* each is one block, with its panes and keys */
    int count, capacity;
} CarveShotList;

/* The nearest area that lies inside the picture, and is large enough for a shot. */
CarveArea carve_confine_area(CarveArea area);

/* Checks a shot, and adds a copy. A failure changes nothing. */
CarveStatus carve_shot_list_add(CarveShotList *list, const CarveShot *shot, CarveLog *log);
void carve_shot_list_clear(CarveShotList *list);

/* The index of the first shot that ends after `time`, or the number of shots. */
int carve_first_shot_after(const CarveShotList *list, int64_t time);

/* Returns the shot that a frame's timestamp lies in, or NULL. */
const CarveShot *carve_shot_at(const CarveShotList *list, int64_t timestamp);

/* The panes of a shot that has some. */
CarveComposition carve_shot_show(const CarveShot *shot, int64_t timestamp);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/shots/shot_list.h"

#include <stdlib.h>

#include "carve/base/sized.h"
#include "carve/shots/keys.h"

#define REFUSE(...) carve_fail(log, CARVE_ERROR_USAGE, __VA_ARGS__)

enum {
    /* Containers round timestamps, so a frame that is this many nanoseconds early is on time. */
    TIME_TOLERANCE = 1000000,
};

/* People type few digits, so an area may stick out of the picture, or into another, by this. */
static const double typing_tolerance = 0.002;
static const double min_extent = 0.001;

static double seconds(int64_t time)
{
    return (double)time / 1e9;
}

static bool is_inside(CarveArea a)
{
    return a.x >= -typing_tolerance && a.y >= -typing_tolerance && a.width >= min_extent &&
           a.height >= min_extent && a.x + a.width <= 1 + typing_tolerance &&
           a.y + a.height <= 1 + typing_tolerance;
}

static CarveStatus refuse_area(CarveLog *log, int pane, const char *name, CarveArea a)
{
    return REFUSE("Pane %d has \"%s\" [%g, %g, %g, %g], which is empty or reaches outside the "
                  "picture. It must be [x, y, width, height], as shares from 0 to 1.",
                  pane + 1, name, a.x, a.y, a.width, a.height);
}

static bool do_overlap(CarveArea one, CarveArea other)
{
    const CarveBounds a = carve_area_bounds(one), b = carve_area_bounds(other);
    return fmin(carve_overlap(a.on[0], b.on[0]), carve_overlap(a.on[1], b.on[1])) >
           typing_tolerance;
}

static CarveStatus check_pane(const CarveShot *shot, int index, CarveLog *log)
{
    const CarveShotPane *pane = &shot->panes[index];

    if (!is_inside(pane->to))
        return refuse_area(log, index, "to", pane->to);
    for (int i = 0; i < index; i++)
        if (do_overlap(pane->to, shot->panes[i].to))
            return REFUSE("Panes %d and %d overlap in the output.", i + 1, index + 1);
    if (pane->n_keys < 1 || pane->n_keys > CARVE_MAX_KEYS || !pane->keys)
        return REFUSE("Pane %d needs from 1 to %d keys.", index + 1, CARVE_MAX_KEYS);
    for (const CarveKey *key = pane->keys; key < pane->keys + pane->n_keys; key++) {
        if (!is_inside(key->from))
            return refuse_area(log, index, "from", key->from);
        if (key->time < 0 || (key > pane->keys && key->time <= key[-1].time))
            return REFUSE("Pane %d has a key at %g s, but the times of keys must rise, from 0 on.",
                          index + 1, seconds(key->time));
    }
    return CARVE_OK;
}

static CarveStatus check_shot(const CarveShot *shot, CarveLog *log)
{
    CarveStatus status = CARVE_OK;

    if (shot->size < CARVE_SIZE_THROUGH(CarveShot, n_panes))
        return REFUSE("The shot's size is not set.");
    if (shot->start < 0)
        return REFUSE("The shot starts before 0 s.");
    if (shot->end <= shot->start)
        return REFUSE("The shot ends at %g s, which is not after its start.", seconds(shot->end));
    if ((unsigned)shot->layout >= CARVE_N_LAYOUTS)
        return REFUSE("There is no layout %d.", shot->layout);
    if (shot->n_panes < 0 || shot->n_panes > CARVE_MAX_PANES || (shot->n_panes && !shot->panes))
        return REFUSE("A shot can have up to %d panes.", CARVE_MAX_PANES);
    for (int i = 0; i < shot->n_panes && status == CARVE_OK; i++)
        status = check_pane(shot, i, log);
    return status;
}

CarveArea carve_confine_area(CarveArea a)
{
    const double width = fmin(fmax(a.width, min_extent), 1),
                 height = fmin(fmax(a.height, min_extent), 1);

    return (CarveArea){fmin(fmax(a.x, 0), 1 - width), fmin(fmax(a.y, 0), 1 - height), width,
                       height};
}

static CarveShot *copy_shot(const CarveShot *shot)
{
    struct {
        CarveShot shot;
        CarveShotPane panes[CARVE_MAX_PANES];
        CarveKey keys[];
    } * copy;
    size_t n_keys = 0;

    for (int i = 0; i < shot->n_panes; i++)
        n_keys += shot->panes[i].n_keys;
    copy = malloc(sizeof *copy + n_keys * sizeof *copy->keys);
    if (!copy)
        return NULL;
    copy->shot = (CarveShot){sizeof copy->shot, shot->start, shot->end,
                             shot->layout,      copy->panes, shot->n_panes};

    CarveKey *key = copy->keys;
    for (int i = 0; i < shot->n_panes; i++) {
        const CarveShotPane *pane = &shot->panes[i];

        copy->panes[i] = (CarveShotPane){carve_confine_area(pane->to), key, pane->n_keys};
        for (int k = 0; k < pane->n_keys; k++)
            *key++ = (CarveKey){pane->keys[k].time, carve_confine_area(pane->keys[k].from)};
    }
    return &copy->shot;
}

int carve_first_shot_after(const CarveShotList *list, int64_t time)
{
    int low = 0, high = list->count;

    while (low < high) {
        const int middle = (low + high) / 2;
        if (list->shots[middle]->end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool make_room(CarveShotList *list)
{
    const int capacity = carve_max(2 * list->capacity, 16);

    if (list->count < list->capacity)
        return true;

    CarveShot **shots = realloc((void *)list->shots, capacity * sizeof(CarveShot *));
    if (shots)
        *list = (CarveShotList){shots, list->count, capacity};
    return shots;
}

CarveStatus carve_shot_list_add(CarveShotList *list, const CarveShot *shot, CarveLog *log)
{
    const CarveStatus status = check_shot(shot, log);
    if (status != CARVE_OK)
        return status;

    const int at = carve_first_shot_after(list, shot->start);
    if (at < list->count && list->shots[at]->start < shot->end)
        return REFUSE("The shot overlaps the one that starts at %g s.",
                      seconds(list->shots[at]->start));
    if (list->count == CARVE_MAX_SHOTS)
        return REFUSE("A plan can have up to %d shots.", CARVE_MAX_SHOTS);

    CarveShot *copy = make_room(list) ? copy_shot(shot) : NULL;
    if (!copy)
        return carve_fail(log, CARVE_ERROR_MEMORY, "Out of memory for the plan.");
    memmove((void *)(list->shots + at + 1), (void *)(list->shots + at),
            (list->count++ - at) * sizeof(CarveShot *));
    list->shots[at] = copy;
    return CARVE_OK;
}

void carve_shot_list_clear(CarveShotList *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->shots[i]);
    free((void *)list->shots);
    *list = (CarveShotList){0};
}

const CarveShot *carve_shot_at(const CarveShotList *list, int64_t timestamp)
{
    const int64_t time =
        timestamp < INT64_MAX - TIME_TOLERANCE ? timestamp + TIME_TOLERANCE : timestamp;
    const int at = carve_first_shot_after(list, time);

    return at < list->count && list->shots[at]->start <= time ? list->shots[at] : NULL;
}

CarveComposition carve_shot_show(const CarveShot *shot, int64_t timestamp)
{
    CarveComposition shown = {shot->layout ? shot->layout : CARVE_LAYOUT_AUTO, shot->n_panes};

    for (int i = 0; i < shot->n_panes; i++) {
        shown.from[i] = carve_view_at(shot->panes[i].keys, shot->panes[i].n_keys, timestamp);
        shown.to[i] = carve_area_bounds(shot->panes[i].to);
    }
    return shown;
}

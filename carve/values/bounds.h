/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Rectangles as shares of a picture's sides, in a form that code can treat one axis at a time. */

#ifndef CARVE_VALUES_BOUNDS_H
#define CARVE_VALUES_BOUNDS_H

#include "carve/base/orientation.h"
#include "carve/values/plan.h"

/* All zeros is empty. */
typedef struct CarveBounds {
    CarveWindow on[CARVE_N_AXES];
} CarveBounds;

#define CARVE_ALL ((CarveBounds){{{0, 1}, {0, 1}}})

static inline double carve_extent(CarveWindow w)
{
    return w.end - w.begin;
}

static inline double carve_middle(CarveWindow w)
{
    return (w.begin + w.end) / 2;
}

static inline CarveWindow carve_around(double middle, double extent)
{
    return (CarveWindow){middle - extent / 2, middle + extent / 2};
}

/* The length that two windows share. */
static inline double carve_overlap(CarveWindow a, CarveWindow b)
{
    return fmax(fmin(a.end, b.end) - fmax(a.begin, b.begin), 0);
}

/* The shortest window that holds both. An empty one adds nothing. */
static inline CarveWindow carve_hull(CarveWindow a, CarveWindow b)
{
    return a.end <= a.begin   ? b
           : b.end <= b.begin ? a
                              : (CarveWindow){fmin(a.begin, b.begin), fmax(a.end, b.end)};
}

/* How far `inner` sticks out of `outer`, at both ends together. */
static inline double carve_excess(CarveWindow inner, CarveWindow outer)
{
    return carve_extent(inner) - carve_overlap(inner, outer);
}

/* Moves a window inside `limits`, and shortens it only if it has to. */
static inline CarveWindow carve_confine(CarveWindow w, CarveWindow limits)
{
    const double extent = carve_extent(w);

    if (extent >= carve_extent(limits))
        return limits;
    return w.begin < limits.begin ? (CarveWindow){limits.begin, limits.begin + extent}
           : w.end > limits.end   ? (CarveWindow){limits.end - extent, limits.end}
                                  : w;
}

/* Adds a margin at each end, as far as `limits` allows. */
static inline CarveWindow carve_pad(CarveWindow w, double margin, CarveWindow limits)
{
    return (CarveWindow){fmax(w.begin - margin, limits.begin), fmin(w.end + margin, limits.end)};
}

static inline bool carve_is_empty(CarveBounds b)
{
    return !(carve_extent(b.on[CARVE_AXIS_X]) > 0 && carve_extent(b.on[CARVE_AXIS_Y]) > 0);
}

static inline CarveBounds carve_unite(CarveBounds a, CarveBounds b)
{
    return (CarveBounds){{carve_hull(a.on[0], b.on[0]), carve_hull(a.on[1], b.on[1])}};
}

/* The most that `inner` sticks out of `outer` on either axis. */
static inline double carve_bounds_excess(CarveBounds inner, CarveBounds outer)
{
    return fmax(carve_excess(inner.on[0], outer.on[0]), carve_excess(inner.on[1], outer.on[1]));
}

/* The most that any edge of one lies from the same edge of the other. */
static inline double carve_bounds_distance(CarveBounds a, CarveBounds b)
{
    double distance = 0;

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        distance = fmax(distance, fmax(fabs(a.on[axis].begin - b.on[axis].begin),
                                       fabs(a.on[axis].end - b.on[axis].end)));
    return distance;
}

static inline CarveBounds carve_box_bounds(CarveBox box, CarveSize size)
{
    const double x = box.x, y = box.y;
    return (CarveBounds){{{x / size.width, (x + box.width) / size.width},
                          {y / size.height, (y + box.height) / size.height}}};
}

static inline CarveBounds carve_area_bounds(CarveArea a)
{
    return (CarveBounds){{{a.x, a.x + a.width}, {a.y, a.y + a.height}}};
}

static inline CarveArea carve_bounds_area(CarveBounds b)
{
    return (CarveArea){b.on[0].begin, b.on[1].begin, carve_extent(b.on[0]), carve_extent(b.on[1])};
}

/* The stored picture's axis that an axis of the upright one runs along, and the other way round. */
static inline CarveAxis carve_turn_axis(CarveAxis axis, CarveOrientation o)
{
    return o.transposes ? carve_other_axis(axis) : axis;
}

static inline bool carve_flips(CarveAxis stored, CarveOrientation o)
{
    return stored == CARVE_AXIS_X ? o.flips_x : o.flips_y;
}

static inline CarveWindow carve_flip(CarveWindow w, bool flips)
{
    return flips ? (CarveWindow){1 - w.end, 1 - w.begin} : w;
}

static inline CarveBounds carve_stored_bounds(CarveBounds upright, CarveOrientation o)
{
    return (CarveBounds){{carve_flip(upright.on[carve_turn_axis(CARVE_AXIS_X, o)], o.flips_x),
                          carve_flip(upright.on[carve_turn_axis(CARVE_AXIS_Y, o)], o.flips_y)}};
}

static inline CarveBounds carve_upright_bounds(CarveBounds stored, CarveOrientation o)
{
    CarveBounds upright;

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        upright.on[carve_turn_axis(axis, o)] = carve_flip(stored.on[axis], carve_flips(axis, o));
    return upright;
}

/* Moves a share of one of the output's sides, `length` pixels long, to where a pane may end. */
static inline int carve_pane_edge(double share, int length)
{
    const int step = 4; /* see CarvePane */
    const double at = share * length, below = fmax(floor(at / step), 0) * step,
                 above = fmin(below + step, length);

    return (int)(at - below < above - at ? fmin(below, length) : above);
}

/* A frame's panes, before they are fitted to pixels. All is in the stored picture. */
typedef struct CarveComposition {
    CarveLayout layout;
    int n_panes;
    CarveBounds from[CARVE_MAX_PANES], to[CARVE_MAX_PANES];
} CarveComposition;

#endif

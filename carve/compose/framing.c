/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/framing.h"

CarveWindow carve_snap(const CarveBrief *brief, CarveWindow to, CarveAxis axis)
{
    const CarveAxis stored = carve_turn_axis(axis, brief->orientation);
    const bool flips = carve_flips(stored, brief->orientation);
    const int length = carve_length(brief->out, stored);
    const CarveWindow w = carve_flip(to, flips);

    return carve_flip((CarveWindow){(double)carve_pane_edge(w.begin, length) / length,
                                    (double)carve_pane_edge(w.end, length) / length},
                      flips);
}

CarveFraming carve_contain(const CarveBrief *brief, CarveBounds room, CarveBounds wanted,
                           CarveBounds limits)
{
    CarveFraming framing = {.to = room, .limits = limits};

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        wanted.on[axis] = carve_confine(wanted.on[axis], limits.on[axis]);

    /* It reaches the room's ends on the tight axis, and is grown on the loose one. */
    const CarveAxis tight = carve_crop(brief, room, wanted).axis, loose = carve_other_axis(tight);
    const double length = carve_extent(wanted.on[tight]), most = carve_extent(limits.on[loose]),
                 share = most / carve_true_extent(brief, room, loose, length);
    const double exact = share * carve_extent(room.on[loose]),
                 begin = carve_snap(brief, carve_around(carve_middle(room.on[loose]), exact), loose)
                             .begin;
    const CarveWindow shrunk =
        carve_snap(brief, (CarveWindow){begin, fmin(begin + exact, room.on[loose].end)}, loose);

    if (share < 1 && carve_extent(shrunk) > 0)
        framing.to.on[loose] = shrunk;

    const double across = fmin(carve_true_extent(brief, framing.to, loose, length), most),
                 extents[] = {carve_true_extent(brief, framing.to, tight, across), across};
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        framing.view.on[axis] = carve_confine(
            carve_around(carve_middle(wanted.on[axis]), extents[axis == loose]), limits.on[axis]);
    return framing;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Says how badly each place of a view would frame a glimpse, along one axis. */

#ifndef CARVE_COMPOSE_AIM_H
#define CARVE_COMPOSE_AIM_H

#include "carve/compose/glimpse.h"

enum {
    CARVE_N_PLACES = 129, /* from one end of the view's travel to the other; one is the middle */
};

/* What a view is on. */
typedef enum CarveRole {
    CARVE_ROLE_FIXED,
    CARVE_ROLE_LEAD,   /* the person, or else whatever stands out; all leading heads, if they fit */
    CARVE_ROLE_PERSON, /* the person alone */
    CARVE_ROLE_GROUP,  /* all the leading heads */
} CarveRole;

typedef struct CarveAim {
    CarveRole role;
    CarveAxis axis;
    CarveWindow limits; /* within which the view travels */
    double extent;      /* of the view */
    CarveHead person;   /* as last seen; without a weight, there is none */
    CarveWindow kept;   /* what has to stay in view; it may be empty */
    bool is_guarded;    /* what the caller protects has to stay in view too */
} CarveAim;

static inline bool carve_can_travel(const CarveAim *aim)
{
    return carve_extent(aim->limits) - aim->extent > 1e-6;
}

static inline CarveWindow carve_place_window(const CarveAim *aim, int place)
{
    const double travel = carve_extent(aim->limits) - aim->extent,
                 left = travel * (CARVE_N_PLACES - 1 - place) / (CARVE_N_PLACES - 1);

    return (CarveWindow){aim->limits.begin + travel * place / (CARVE_N_PLACES - 1),
                         aim->limits.end - left};
}

/* Finds a person in a glimpse: by the track, or else by being near. Returns NULL on failure. */
const CarveHead *carve_find_person(const CarveHead *person, const CarveGlimpse *glimpse);

/* Sets the cost of a second at each place. Missing the subject altogether costs about 3, and
 * missing a head about 7. */
void carve_weigh_places(float costs[CARVE_N_PLACES], const CarveAim *aim,
                        const CarveGlimpse *glimpse);

#endif

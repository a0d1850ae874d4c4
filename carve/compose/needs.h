/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the panes have to make room for, over a stretch of a shot. */

#ifndef CARVE_COMPOSE_NEEDS_H
#define CARVE_COMPOSE_NEEDS_H

#include "carve/compose/glimpse.h"

typedef struct CarveNeeds {
    CarveBounds picture;
    CarveBounds captions[CARVE_N_EDGES];
    CarveBounds text, detail;
    /* These are typical of the stretch, and empty if there is nobody: the lead's head, the two
     * first leading heads from left to right or from top to bottom, and all the leading heads. */
    CarveBounds lead, pair[2], group;
    CarveBounds lead_range; /* all that the lead's head passes through */
    bool may_grow;          /* the stretch may go on beyond what has been seen of it */
} CarveNeeds;

/* Sets all but the picture. `lead` may have no weight. */
CarveNeeds carve_survey_needs(CarveSight sight, const CarveHead *lead);

/* All that matters in the picture, with a small margin. */
CarveBounds carve_content(const CarveNeeds *needs);

/* The picture as the next few seconds show it, since bars take a while to find. */
CarveBounds carve_settled_picture(CarveSight sight);

#endif

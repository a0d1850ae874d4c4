/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Divides the output into panes by a scheme, and sizes the view of each. */

#ifndef CARVE_COMPOSE_ARRANGEMENT_H
#define CARVE_COMPOSE_ARRANGEMENT_H

#include "carve/compose/bands.h"

/* The main pane comes first, and the bands last. */
typedef struct CarveArrangement {
    int n_framings;
    CarveFraming framings[CARVE_MAX_PANES];
    bool has_lower_band;
    double inserted_rows; /* of the output, that the pane above gave up if that band was inserted */
    /* What it has made room for, of each edge's captions and of a slide. */
    CarveBounds captions[CARVE_N_EDGES], content;
} CarveArrangement;

CarveArrangement carve_arrange(const CarveBrief *brief, CarveScheme scheme,
                               const CarveNeeds *needs);

/* The rows of the output from the highest pane to the lowest. */
CarveWindow carve_pane_rows(const CarveArrangement *arrangement);

/* Adds an edge's band next to the other panes, unless `height` comes to no pixels. */
void carve_add_band(CarveArrangement *arrangement, const CarveBrief *brief, const CarveNeeds *needs,
                    CarveEdge edge, double height);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses among a few alternatives over time, without flicker. Each costs something in every
 * second, and so does a switch. A Viterbi pass weighs the glimpses ahead. What an alternative would
 * have saved of late counts towards the switch to it, which is all that a live stream has to go by.
 */

#ifndef CARVE_COMPOSE_CHOICE_H
#define CARVE_COMPOSE_CHOICE_H

#include "carve/compose/glimpse.h"

enum {
    CARVE_MAX_ALTERNATIVES = 8,
};

typedef struct CarveChoice {
    int taken;
    /* The clock when it was taken, and of the last glimpse for which it is expected to stay. That
     * is INT64_MAX if no end is in sight. */
    int64_t since, until;
    float savings[CARVE_MAX_ALTERNATIVES];
} CarveChoice;

typedef struct CarveAlternatives {
    int count;
    /* Sets what each costs in a second of a glimpse. */
    void (*weigh)(const void *context, const CarveGlimpse *glimpse, float *costs);
    const void *context;
    float switch_cost;
    float dwell;  /* seconds for which a choice stands, whatever it costs */
    bool is_held; /* it stands for now, however long it has */
} CarveAlternatives;

/* Takes the best alternative, or the first among equals. */
void carve_choice_start(CarveChoice *choice, const CarveAlternatives *alternatives,
                        CarveSight sight);

/* Goes on to the next glimpse, and returns whether it has switched. */
bool carve_choice_renew(CarveChoice *choice, const CarveAlternatives *alternatives,
                        CarveSight sight);

#endif

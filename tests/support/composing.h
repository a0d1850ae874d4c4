/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs a composer on its own, with glimpses that a test makes up. All is in shares of the frame. */

#ifndef TESTS_COMPOSING_H
#define TESTS_COMPOSING_H

#include "carve/compose/composer.h"

enum {
    GLIMPSE_RATE = 10, /* a second */
    MAX_GLIMPSES = 30 * GLIMPSE_RATE,
};

/* How many glimpses are in sight. */
typedef enum Foresight {
    LIVE = 1,
    ONE_PASS = 8,
    WHOLE_SHOT = MAX_GLIMPSES,
} Foresight;

typedef struct Take {
    CarveBrief brief;
    int count;
    CarveGlimpse glimpses[MAX_GLIMPSES];
    bool starts_shot[MAX_GLIMPSES];
    /* These are set by take_compose(). */
    CarveComposition shown[MAX_GLIMPSES];
    bool jumps[MAX_GLIMPSES];
} Take;

/* A shot of nothing, before a fixed camera, to be composed with layout=auto. It must be freed. */
Take *take_new(int seconds, CarveSize in, CarveSize out);

/* Each of these applies to one glimpse. A head is a leading one, and as large as in an interview.
 */
CarveHead *put_head(Take *take, int index, unsigned id, double x, double y);
void put_caption(Take *take, int index, CarveBounds caption);
void put_slide(Take *take, int index, CarveBounds text);
void put_interest(Take *take, int index, double x, double width);

/* Composes every glimpse, and checks that its panes are well formed. */
void take_compose(Take *take, Foresight foresight);

/* The pane whose view holds all of something at a glimpse, or -1. */
int pane_showing(const Take *take, int index, CarveBounds thing);

/* How many glimpses but the first have panes that jump, and how many have a view that moves. */
int count_jumps(const Take *take);
int count_moves(const Take *take);

#endif

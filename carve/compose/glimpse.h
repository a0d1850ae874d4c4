/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the composer knows of a sampled frame. It is small, so that a minute of them can be kept.
 * All of it describes the upright picture, in shares of its sides. */

#ifndef CARVE_COMPOSE_GLIMPSE_H
#define CARVE_COMPOSE_GLIMPSE_H

#include "carve/values/bounds.h"

enum {
    CARVE_MAX_HEADS = 8,
    CARVE_PROFILE_CELLS = 160,
    CARVE_MAX_SIGHT = 768, /* glimpses, which is about a minute */
};

typedef enum CarveEdge {
    CARVE_EDGE_TOP,
    CARVE_EDGE_BOTTOM,
    CARVE_N_EDGES,
} CarveEdge;

/* The firmest kind of thing that the caller protects. */
typedef enum CarveGuard {
    CARVE_GUARD_NONE,
    CARVE_GUARD_HEADS,    /* boxes from a detector, all of which are leading heads */
    CARVE_GUARD_DETECTED, /* any other box from a detector */
    CARVE_GUARD_FIXED,    /* a region or a mask */
} CarveGuard;

typedef struct CarveHead {
    CarveBounds bounds;
    unsigned id;
    float weight;       /* from 0 to 1: how far it rules the picture */
    float gaze, speech; /* as in CarveTrack */
    bool is_lost;       /* it is only held where it was last seen, as when it has turned away */
} CarveHead;

typedef struct CarveGlimpse {
    int64_t clock;       /* as in CarveFrameTime */
    CarveBounds picture; /* between the black bars */
    CarveBounds detail;  /* between the plain margins */
    bool has_fixed_camera;

    /* The first `n_leading` are prominent, and of about the largest size. */
    int n_heads, n_leading;
    CarveHead heads[CARVE_MAX_HEADS];

    CarveBounds captions[CARVE_N_EDGES];
    CarveBounds text; /* all lines but logos, captions included */
    float slide_text; /* the summed length of its lines, unless all are mere captions */

    /* Along each axis, how far each cell stands out, from 0 to 1. */
    float interest[CARVE_N_AXES][CARVE_PROFILE_CELLS];
    /* From the first to the last of what the caller protects, along the axis that is carved, and
     * how much of that is protected itself. */
    CarveWindow guarded;
    float guarded_length;
    CarveGuard guard;
} CarveGlimpse;

/* The glimpses that a decision may go by: the present one, and those ahead in its shot. */
typedef struct CarveSight {
    const CarveGlimpse *glimpses;
    int count;    /* from 1 to CARVE_MAX_SIGHT */
    bool is_open; /* the shot may go on beyond the last */
} CarveSight;

static inline int64_t carve_nanoseconds(float seconds)
{
    return (int64_t)(seconds * CARVE_SECOND);
}

/* The seconds that a glimpse stands for. A long gap counts as a short one, since nothing was seen
 * in it. */
static inline float carve_glimpse_seconds(CarveSight sight, int index)
{
    const float usual = 0.08f, longest = 0.5f;
    const CarveGlimpse *g = sight.glimpses + carve_min(index + 1, sight.count - 1);

    return sight.count > 1 ? carve_minf((float)(g->clock - g[-1].clock) / CARVE_SECOND, longest)
                           : usual;
}

/* The part of a sight up to a time on the clock, and at least its first glimpse. */
static inline CarveSight carve_sight_until(CarveSight sight, int64_t clock)
{
    int count = 1;

    while (count < sight.count && sight.glimpses[count].clock <= clock)
        count++;
    return (CarveSight){sight.glimpses, count, sight.is_open && count == sight.count};
}

static inline CarveSight carve_sight_within(CarveSight sight, float seconds)
{
    return carve_sight_until(sight, sight.glimpses->clock + carve_nanoseconds(seconds));
}

/* The sight as it will be after `seconds`, or else its last glimpse. */
static inline CarveSight carve_sight_after(CarveSight sight, float seconds)
{
    const int n_skipped = carve_sight_within(sight, seconds).count - 1;
    return (CarveSight){sight.glimpses + n_skipped, sight.count - n_skipped, sight.is_open};
}

static inline const CarveGlimpse *carve_last_glimpse(CarveSight sight)
{
    return &sight.glimpses[sight.count - 1];
}

static inline CarveBounds carve_leading_heads(const CarveGlimpse *g)
{
    CarveBounds all = {0};

    for (int i = 0; i < g->n_leading; i++)
        all = carve_unite(all, g->heads[i].bounds);
    return all;
}

#endif

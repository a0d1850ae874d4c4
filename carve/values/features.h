/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What analysis finds in a frame, and all that the planner knows of it. It is a plain value: it
 * holds no pixel and no pointer, and nothing in it depends on the output. */

#ifndef CARVE_VALUES_FEATURES_H
#define CARVE_VALUES_FEATURES_H

#include "carve/values/float_plane.h"

enum {
    /* The grid has the frame's shape, and about 80x45 points. */
    CARVE_MAX_GRID_SIDE = 160,
    CARVE_MAX_GRID_AREA = 96 * 54,
};

_Static_assert((int)CARVE_MAX_GRID_SIDE <= (int)CARVE_MAX_BLUR_WIDTH, "grids are blurred");

/* All in nanoseconds. */
typedef struct CarveFrameTime {
    int64_t clock;     /* since the engine opened; it never goes back, even in reverse playback */
    int64_t step;      /* since the frame before */
    int64_t timestamp; /* the caller's, or else the clock; only for messages */
} CarveFrameTime;

typedef enum CarveLayer {
    CARVE_LAYER_IMPORTANCE, /* above 0; a subject reaches 2 or more */
    CARVE_LAYER_LINES,      /* the evidence of a long straight line, times the line cue's weight */
    CARVE_LAYER_SLANTS,     /* the same, as far as the line is neither level nor upright */
    CARVE_N_LAYERS,
} CarveLayer;

typedef struct CarveGrid {
    CarveSize size;
    float layers[CARVE_N_LAYERS][CARVE_MAX_GRID_AREA];
} CarveGrid;

/* A region, followed from frame to frame. */
typedef struct CarveTrack {
    CarveBox box;   /* as last seen, within the frame */
    float edges[4]; /* left, top, right and bottom, eased: quickly outwards and slowly inwards */
    float weight;   /* eases towards 1 while the track is confirmed, and else towards 0 */
    float unseen;   /* seconds since it was last seen */
    unsigned id;
    bool is_detected, is_confirmed;
    bool is_tentative; /* it was confirmed at the start of a shot, by a single detection */
} CarveTrack;

typedef struct CarveTracks {
    int count;
    CarveTrack items[CARVE_MAX_REGIONS];
} CarveTracks;

typedef struct CarveFeatures {
    CarveFrameTime time;
    bool starts_shot;
    bool is_blank;   /* it shows nothing, or is lost in a flash */
    bool is_sampled; /* `grid` is set only if so, which is about 15 times a second */
    CarveTracks tracks;
    CarveGrid grid;
} CarveFeatures;

static inline CarveFloatPlane carve_layer(const CarveGrid *grid, CarveLayer layer)
{
    return (CarveFloatPlane){(float *)grid->layers[layer], grid->size.width, grid->size.height};
}

/* In seconds. */
static inline float carve_step_seconds(CarveFrameTime time)
{
    return (float)time.step / CARVE_SECOND;
}

#endif

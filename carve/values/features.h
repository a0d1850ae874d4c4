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
    CARVE_MAX_TRACKS = 3 * CARVE_MAX_REGIONS, /* the caller's regions and detections, and our own */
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
    CarveBox box;    /* as last seen, within the frame */
    float edges[4];  /* left, top, right and bottom, eased: quickly outwards and slowly inwards */
    float weight;    /* eases towards 1 while the track is confirmed, and else towards 0 */
    float unseen;    /* seconds since it was last seen */
    float trust;     /* from 0 to 1, by its detector's score */
    CarveClass kind; /* a face's box is that of its whole head */
    unsigned id;
    bool is_detected, is_confirmed;
    bool is_tentative; /* it was confirmed at the start of a shot, by a single detection */
} CarveTrack;

typedef struct CarveTracks {
    int count;
    CarveTrack items[CARVE_MAX_TRACKS];
} CarveTracks;

typedef struct CarveFeatures {
    CarveFrameTime time;
    bool starts_shot;
    bool is_blank;   /* it shows nothing, or is lost in a flash */
    bool is_sampled; /* `grid` is set only if so, which is about 15 times a second */
    /* In a sampled frame: how fast the camera moves the picture, in widths of the frame a second.
     */
    float camera_speed;
    CarveSpan
        picture[CARVE_N_AXES]; /* the pixels between black bars; empty if they are not looked for */
    CarveTracks tracks;
    CarveGrid grid;
} CarveFeatures;

static inline CarveFloatPlane carve_layer(const CarveGrid *grid, CarveLayer layer)
{
    return (CarveFloatPlane){(float *)grid->layers[layer], grid->size.width, grid->size.height};
}

/* How much a track counts as a face, from 0 to 1, by its size. It is 0 unless it is a confirmed
 * face. */
float carve_face_prominence(const CarveTracks *tracks, const CarveTrack *track, CarveSize frame);

/* Whether seams at the frame's own size must keep out of a track's box. */
static inline bool carve_blocks_seams(const CarveTracks *tracks, const CarveTrack *track,
                                      CarveSize frame)
{
    return track->kind == CARVE_CLASS_FACE
               ? carve_face_prominence(tracks, track, frame) >= 0.5f
               : track->kind == CARVE_CLASS_OBJECT && track->is_confirmed && track->trust >= 0.5f;
}

/* Whether the tracks of a later frame show that a tentative track was never seen a second time. */
bool carve_is_false_positive(const CarveTrack *track, const CarveTracks *later);

/* In seconds. */
static inline float carve_step_seconds(CarveFrameTime time)
{
    return (float)time.step / CARVE_SECOND;
}

#endif

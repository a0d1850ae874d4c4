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
    /* The caller's regions and detections, the heads around those, and what our detectors find. */
    CARVE_MAX_TRACKS = 4 * CARVE_MAX_REGIONS,
};

_Static_assert((int)CARVE_MAX_GRID_SIDE <= (int)CARVE_MAX_BLUR_WIDTH, "grids are blurred");

/* All in nanoseconds. */
typedef struct CarveFrameTime {
    int64_t clock;     /* since the engine opened; it never goes back, even in reverse playback */
    int64_t step;      /* since the frame before */
    int64_t timestamp; /* the caller's, or else the clock; for plans and messages */
} CarveFrameTime;

typedef enum CarveLayer {
    CARVE_LAYER_IMPORTANCE, /* above 0; a subject reaches 2 or more */
    CARVE_LAYER_LINES,      /* the evidence of a long straight line, times the line cue's weight */
    CARVE_LAYER_SLANTS,     /* the same, as far as the line is neither level nor upright */
    CARVE_N_LAYERS,
} CarveLayer;

typedef struct CarveGrid {
    CarveSize size;
    /* In widths of the frame a second: how fast the camera moves the picture, and how fast its
     * points move otherwise, on average. Both are 0 where no motion has been measured. */
    float camera_speed, own_speed;
    /* The pixels of the frame that are left between plain margins and bars; empty means all. */
    CarveSpan detail[CARVE_N_AXES];
    float flat_share; /* of the picture, that has no texture */
    float layers[CARVE_N_LAYERS][CARVE_MAX_GRID_AREA];
} CarveGrid;

/* The camera counts as fixed up to this speed, in widths of the frame a second. */
#define CARVE_FIXED_CAMERA_SPEED 0.03f

/* A track with less trust or prominence than this does not have to keep its shape. */
#define CARVE_PROMINENT 0.5f

/* A box, followed from frame to frame. */
typedef struct CarveTrack {
    CarveBox box;   /* as last seen, within the frame */
    float edges[4]; /* left, top, right and bottom, eased: quickly outwards and slowly inwards */
    float weight;   /* eases towards 1 while the track is confirmed, and else towards 0 */
    float unseen;   /* seconds since it was last seen */
    float age;      /* seconds from its first sighting to its last */
    /* From 0 to 1, and 0 unless it is a confirmed face: how far it must keep its shape, and how far
     * it counts as a person, for which a smaller face is enough. */
    float prominence, presence;
    /* Of a face that our detector has found, and else 0: how far it is turned to the upright
     * picture's right, from -1 to 1, and how likely it is to be talking, from 0 to 1. */
    float gaze, speech;
    float trust;     /* from 0 to 1, by its detector's best score */
    CarveClass kind; /* a face's box is that of its whole head */
    unsigned id;
    bool is_detected, is_confirmed;
    bool is_callers;   /* and not from one of our detectors */
    bool is_tentative; /* it was confirmed at the start of a shot, by a single detection */
} CarveTrack;

typedef struct CarveTracks {
    int count;
    CarveTrack items[CARVE_MAX_TRACKS];
} CarveTracks;

typedef struct CarveFeatures {
    CarveFrameTime time;
    bool starts_shot;
    bool is_blank;    /* it shows nothing, or is lost in a flash */
    bool is_sampled;  /* `grid` is set only if so, which is about 15 times a second */
    bool has_subject; /* a map of the subject has sharpened the importance */
    CarveSpan picture[CARVE_N_AXES]; /* the pixels between black bars; empty means all */
    CarveTracks tracks;
    CarveGrid grid;
} CarveFeatures;

static inline CarveFloatPlane carve_layer(const CarveGrid *grid, CarveLayer layer)
{
    return (CarveFloatPlane){(float *)grid->layers[layer], grid->size.width, grid->size.height};
}

/* Returns NULL if there is none with that id. */
static inline const CarveTrack *carve_find_track(const CarveTracks *tracks, unsigned id)
{
    for (int i = 0; i < tracks->count; i++)
        if (tracks->items[i].id == id)
            return &tracks->items[i];
    return NULL;
}

static inline bool carve_is_text(const CarveTrack *track)
{
    return track->kind == CARVE_CLASS_TEXT && track->is_confirmed &&
           track->trust >= CARVE_PROMINENT;
}

static inline bool carve_is_callers_text(const CarveTrack *track)
{
    return track->kind == CARVE_CLASS_TEXT && track->is_callers;
}

static inline float carve_lead_prominence(const CarveTracks *tracks)
{
    float lead = 0;

    for (int i = 0; i < tracks->count; i++)
        lead = carve_maxf(lead, tracks->items[i].prominence);
    return lead;
}

/* Whether the tracks of a later frame show that a tentative track was never seen a second time. */
static inline bool carve_is_false_positive(const CarveTrack *track, const CarveTracks *later)
{
    const CarveTrack *same = track->is_tentative ? carve_find_track(later, track->id) : track;
    return track->is_tentative && (!same || (same->is_tentative && !same->is_confirmed));
}

/* Whether seams at the frame's own size must keep out of a track's box. */
static inline bool carve_blocks_seams(const CarveTrack *track)
{
    return track->prominence >= CARVE_PROMINENT ||
           ((track->kind == CARVE_CLASS_OBJECT || carve_is_callers_text(track)) &&
            track->is_confirmed && track->trust >= CARVE_PROMINENT);
}

/* In seconds. */
static inline float carve_step_seconds(CarveFrameTime time)
{
    return (float)time.step / CARVE_SECOND;
}

#endif

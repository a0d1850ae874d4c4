/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/tracker.h"

#include <math.h>

/* Seconds. */
static const float hold_time = 1.5f, grip_time = 1.5f, outward_time = 0.08f, inward_time = 0.7f;

/* Of the smaller box. With less in common, two are not the same thing. */
static const float least_overlap = 0.25f;

static int confine(int64_t value, int high)
{
    return value < 0 ? 0 : value > high ? high : (int)value;
}

static CarveBox clip(CarveBox box, CarveSize size)
{
    const int x = confine(box.x, size.width), y = confine(box.y, size.height);
    return (CarveBox){x, y, confine((int64_t)box.x + box.width, size.width) - x,
                      confine((int64_t)box.y + box.height, size.height) - y};
}

/* 0 if they are not the same thing, and up to 1 if they are equal. */
static float likeness(CarveBox a, CarveBox b)
{
    const CarveBox common =
        clip((CarveBox){b.x - a.x, b.y - a.y, b.width, b.height}, (CarveSize){a.width, a.height});
    const float shared = (float)(common.width * common.height);
    const int one = a.width * a.height, other = b.width * b.height;

    return shared >= least_overlap * (float)carve_min(one, other)
               ? shared / (float)carve_max(one, other)
               : 0;
}

static void ease(CarveTrack *track, float step)
{
    const CarveBox box = track->box;
    const int goals[] = {box.x, box.y, box.x + box.width, box.y + box.height};

    for (int i = 0; i < 4; i++) {
        const float way = (float)goals[i] - track->edges[i];
        track->edges[i] = (float)goals[i] -
                          way * expf(-step / ((way < 0) == (i < 2) ? outward_time : inward_time));
    }
    track->grip = carve_clampf(track->grip + (track->counts ? step : -step) / grip_time, 0, 1);
}

/* A track for the box that no other of this frame has taken, or NULL if there is no room. */
static CarveTrack *find_track(CarveTracker *tracker, CarveBox box, bool is_detected)
{
    CarveTrack *best = NULL, *faintest = NULL;
    float most = 0;

    for (CarveTrack *track = tracker->tracks; track < tracker->tracks + tracker->n_tracks;
         track++) {
        if (track->unseen == 0)
            continue;
        const float like = track->is_detected == is_detected ? likeness(track->box, box) : 0;
        best = like > most ? track : best;
        most = carve_maxf(like, most);
        faintest = faintest && faintest->grip <= track->grip ? faintest : track;
    }
    if (best) {
        best->counts = true;
        return best;
    }
    best = tracker->n_tracks < CARVE_MAX_REGIONS ? &tracker->tracks[tracker->n_tracks++] : faintest;
    if (best)
        *best = (CarveTrack){
            box,
            {(float)box.x, (float)box.y, (float)(box.x + box.width), (float)(box.y + box.height)},
            .is_detected = is_detected,
            .counts = !is_detected};
    return best;
}

void carve_tracker_update(CarveTracker *tracker, const CarveFrame *frame, CarveSize size,
                          float step, bool starts_shot)
{
    if (starts_shot)
        tracker->n_tracks = 0;
    for (int i = 0; i < tracker->n_tracks; i++)
        tracker->tracks[i].unseen += step;

    for (int i = 0; i < frame->n_regions; i++) {
        const CarveBox box = clip(frame->regions[i].box, size);
        CarveTrack *track = box.width > 0 && box.height > 0
                                ? find_track(tracker, box, frame->regions[i].is_detected)
                                : NULL;
        if (!track)
            continue;
        track->box = box;
        track->unseen = 0;
        track->counts |= starts_shot;
        track->grip = starts_shot ? 1 : track->grip;
    }

    for (int i = tracker->n_tracks - 1; i >= 0; i--) {
        CarveTrack *track = &tracker->tracks[i];
        const bool is_lost = track->unseen > (track->is_detected ? hold_time : 0);
        track->counts &= !is_lost;
        ease(track, step);
        if (is_lost && track->grip == 0)
            *track = tracker->tracks[--tracker->n_tracks];
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/tracker.h"

/* Seconds. */
static const float hold_time = 1.5f, trial_time = 0.6f, grip_time = 1.5f, outward_time = 0.08f,
                   inward_time = 0.7f;

/* Of the smaller box. With less in common, two are not the same thing. */
static const float least_overlap = 0.25f;

static const float top_speed = 5; /* of something detected, in its own sizes a second */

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
    const float one = (float)a.width * (float)a.height, other = (float)b.width * (float)b.height;

    return shared >= least_overlap * carve_minf(one, other) ? shared / carve_maxf(one, other) : 0;
}

/* Where it may have got to since it was seen. */
static CarveBox range_of(const CarveTrack *track)
{
    const CarveBox box = track->box;
    const float reach = track->is_detected ? carve_minf(top_speed * track->unseen, 1.2f) : 0;
    const int dx = (int)(reach * (float)box.width), dy = (int)(reach * (float)box.height / 2);

    return (CarveBox){box.x - dx, box.y - dy, box.width + 2 * dx, box.height + 2 * dy};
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
        const float like = track->is_detected == is_detected
                               ? likeness(track->box, box) + likeness(range_of(track), box) / 16
                               : 0;
        best = like > most ? track : best;
        most = carve_maxf(like, most);
        faintest = faintest && faintest->grip <= track->grip ? faintest : track;
    }
    if (best) {
        best->counts = true;
        best->is_on_trial = false;
        return best;
    }
    best = tracker->n_tracks < CARVE_MAX_REGIONS ? &tracker->tracks[tracker->n_tracks++] : faintest;
    if (best)
        *best = (CarveTrack){
            box,
            {(float)box.x, (float)box.y, (float)(box.x + box.width), (float)(box.y + box.height)},
            .id = tracker->next_id++,
            .is_detected = is_detected,
            .counts = !is_detected};
    return best;
}

bool carve_is_refuted(const CarveTrack *track, const CarveTracker *later)
{
    for (int i = 0; i < later->n_tracks; i++)
        if (later->tracks[i].id == track->id)
            return later->tracks[i].is_on_trial && !later->tracks[i].counts;
    return track->is_on_trial;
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
        track->is_on_trial = starts_shot && track->is_detected;
        track->counts |= starts_shot;
        track->grip = starts_shot ? 1 : track->grip;
    }

    for (int i = tracker->n_tracks - 1; i >= 0; i--) {
        CarveTrack *track = &tracker->tracks[i];
        const bool is_lost = track->unseen > (track->is_on_trial   ? trial_time
                                              : track->is_detected ? hold_time
                                                                   : 0);
        track->counts &= !is_lost;
        ease(track, step);
        if (is_lost && track->grip == 0)
            *track = tracker->tracks[--tracker->n_tracks];
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/tracker.h"

/* Seconds for which a detection that is not seen again stays confirmed, and a tentative one. */
static const float hold_time = 1.5f, tentative_time = 0.6f;
/* A face is lost for a while when its head turns away. So it is held for as much longer than a
 * tentative one as it has been seen, up to this many seconds. */
static const float face_hold_time = 3;
/* Between these speeds, a picture comes to show action, with this time constant in seconds. A face
 * that is lost in action is soon no longer where it was, so it gets no extra time. */
static const float action_ramp[] = {0.02f, 0.08f};
static const float action_time = 0.3f;
/* In action a face counts only between these ages, and stops counting between these gaps, in
 * seconds. */
static const float age_ramp[] = {0.4f, 1};
static const float gap_ramp[] = {0.5f, 0.3f};
/* A detection with this score is trusted in full. */
static const float trusted_score = 0.5f;
/* What a head has beyond its face, as shares of that: at each side, and above. */
static const float head_side = 0.12f, head_top = 0.25f;
/* A head starts to count at the first size of each pair, and counts in full from the second. Sizes
 * are the roots of areas. These two are against the frame's. */
static const float presence_ramp[] = {0.03f, 0.05f};
static const float prominence_ramp[] = {0.06f, 0.11f};
/* This is against the largest head's, which sets spectators apart. */
static const float lead_ramp[] = {0.3f, 0.55f};
/* From this many heads of the leading size down to that many, a crowd turns into a group. */
static const float crowd_ramp[] = {16, 6};
/* Seconds in which a track's weight goes from 0 to 1, or back. */
static const float fade_time = 1.5f;
/* The time constants of a track's edges, in seconds. */
static const float outward_time = 0.08f, inward_time = 0.7f;
/* The seconds of its past that a face's gaze and speech keep against a new sighting. A face that
 * has been unseen for longer than `speech_time` falls silent at the same pace. */
static const float gaze_time = 1, speech_time = 0.4f;

/* Boxes that have less than this share of the smaller one in common are different things. */
static const float min_overlap = 0.25f;

/* A detection that is lost may have moved sideways by this many of its widths a second, up to
 * `max_travel` of them, and up or down by half as many of its heights. */
static const float max_speed = 5, max_travel = 1.2f;
/* What an overlap with that range counts for, against an overlap with the box itself. */
static const float range_weight = 1.0f / 16;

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

/* The share of the larger box that both cover, or 0 if they are different things. */
static float overlap(CarveBox a, CarveBox b)
{
    const CarveBox common =
        clip((CarveBox){b.x - a.x, b.y - a.y, b.width, b.height}, (CarveSize){a.width, a.height});
    const float shared = (float)(common.width * common.height);
    const float one = (float)a.width * (float)a.height, other = (float)b.width * (float)b.height;

    return shared >= min_overlap * carve_minf(one, other) ? shared / carve_maxf(one, other) : 0;
}

/* Where a track may have got to since it was last seen. */
static CarveBox range_of(const CarveTrack *track)
{
    const CarveBox box = track->box;
    const float travel = track->is_detected ? carve_minf(max_speed * track->unseen, max_travel) : 0;
    const int dx = (int)(travel * (float)box.width), dy = (int)(travel * (float)box.height / 2);

    return (CarveBox){box.x - dx, box.y - dy, box.width + 2 * dx, box.height + 2 * dy};
}

static void ease(CarveTrack *track, float step)
{
    const CarveBox box = track->box;
    const int goals[] = {box.x, box.y, box.x + box.width, box.y + box.height};

    for (int i = 0; i < 4; i++) {
        const float distance = (float)goals[i] - track->edges[i];
        const bool is_outward = (distance < 0) == (i < 2);
        track->edges[i] =
            (float)goals[i] - distance * expf(-step / (is_outward ? outward_time : inward_time));
    }
    track->weight =
        carve_clampf(track->weight + (track->is_confirmed ? step : -step) / fade_time, 0, 1);
}

/* The mean of a value that has held for `past` seconds, and one for the `step` seconds since. */
static float blend(float old, float past, float value, float step)
{
    return past > 0 ? old + (value - old) * step / (past + step) : value;
}

/* A young track has little past, so its first sightings count in full. */
static void smooth_face(CarveTrack *track, const CarveObservation *seen)
{
    track->gaze = blend(track->gaze, carve_minf(track->age, gaze_time), seen->gaze, track->unseen);
    track->speech =
        blend(track->speech, carve_minf(track->age, speech_time), seen->speech, track->unseen);
}

/* Returns the track that best matches a box, among those that no box of this frame has taken.
 * Failing that, it starts one, if need be in place of the weakest. Returns NULL if all are taken.
 */
static CarveTrack *find_track(CarveTracker *tracker, CarveBox box, const CarveObservation *seen)
{
    const bool is_detected = seen->is_detected;
    CarveTracks *tracks = &tracker->tracks;
    CarveTrack *best = NULL, *weakest = NULL;
    float best_score = 0;

    for (CarveTrack *track = tracks->items; track < tracks->items + tracks->count; track++) {
        if (track->unseen == 0)
            continue;
        const float score =
            track->is_detected == is_detected && track->kind == seen->kind
                ? overlap(track->box, box) + overlap(range_of(track), box) * range_weight
                : 0;
        best = score > best_score ? track : best;
        best_score = carve_maxf(score, best_score);
        weakest = weakest && weakest->weight <= track->weight ? weakest : track;
    }
    if (best) {
        best->age += best->unseen;
        best->is_confirmed = true;
        best->is_tentative = false;
        return best;
    }
    best = tracks->count < CARVE_MAX_TRACKS ? &tracks->items[tracks->count++] : weakest;
    if (best)
        *best = (CarveTrack){
            box,
            {(float)box.x, (float)box.y, (float)(box.x + box.width), (float)(box.y + box.height)},
            .kind = seen->kind,
            .id = tracker->next_id++,
            .is_detected = is_detected,
            .is_confirmed = !is_detected};
    return best;
}

CarveObservation *carve_observe_detection(CarveObservations *seen, CarveBox box, CarveClass kind,
                                          float score, CarveSize frame,
                                          CarveOrientation orientation)
{
    if (kind == CARVE_CLASS_FACE) {
        const CarveRect face =
            carve_upright_rect(carve_box_rect(clip(box, frame), frame), orientation);
        const float side = head_side * (face.right - face.left),
                    top = head_top * (face.bottom - face.top);
        const CarveRect head = {face.left - side, face.top - top, face.right + side, face.bottom};

        box = carve_rect_box(carve_stored_rect(head, orientation), frame);
    }
    if (seen->count == CARVE_MAX_TRACKS)
        return NULL;
    seen->items[seen->count] =
        (CarveObservation){box, kind, carve_minf(score / trusted_score, 1), true};
    return &seen->items[seen->count++];
}

void carve_observe_caller(CarveObservations *seen, CarveCallerBoxes boxes, CarveSize frame,
                          CarveOrientation orientation)
{
    seen->speed = 0;
    seen->count = boxes.n_regions;
    for (int i = 0; i < boxes.n_regions; i++)
        seen->items[i] = (CarveObservation){boxes.regions[i].box, CARVE_CLASS_OBJECT, 1,
                                            boxes.regions[i].is_detected};
    for (int i = 0; i < boxes.n_detections; i++) {
        const CarveDetection *d = &boxes.detections[i];

        /* The caller has asked for this face, so it is kept however small it is. */
        if (d->kind == CARVE_CLASS_FACE)
            carve_observe_detection(seen, d->box, CARVE_CLASS_OBJECT, d->score, frame, orientation);
        carve_observe_detection(seen, d->box, d->kind, d->score, frame, orientation);
    }
    for (int i = 0; i < seen->count; i++)
        seen->items[i].is_callers = true;
}

static float hold_time_of(const CarveTrack *track, float action)
{
    if (track->kind == CARVE_CLASS_FACE)
        return tentative_time +
               carve_minf(track->age, face_hold_time - tentative_time) * (1 - action);
    return track->is_tentative ? tentative_time : track->is_detected ? hold_time : 0;
}

/* In pixels, or 0 if it is no confirmed face. */
static float head_size(const CarveTrack *track)
{
    return track->kind == CARVE_CLASS_FACE && track->is_confirmed
               ? sqrtf((float)track->box.width * (float)track->box.height)
               : 0;
}

/* A doubtful face beside two sure ones of a like size is probably somebody half hidden. */
static float trust_in_company(const CarveTracks *tracks, const CarveTrack *track)
{
    float trust = 0;

    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
        trust += t->trust * carve_ramp(head_size(t) / head_size(track), lead_ramp);
    return carve_clampf(trust - 1, track->trust, 1);
}

/* How far a face has been followed for a while, and without a gap. */
static float steadiness(const CarveTrack *track)
{
    return carve_ramp(track->age, age_ramp) * carve_ramp(track->unseen, gap_ramp);
}

static void weigh_faces(CarveTracks *tracks, CarveSize frame, float action)
{
    CarveTrack *const end = tracks->items + tracks->count;
    float largest = 1, n_leading = 0;

    for (const CarveTrack *t = tracks->items; t < end; t++)
        largest = carve_maxf(largest, t->trust * head_size(t));
    for (CarveTrack *t = tracks->items; t < end; t++) {
        t->presence = carve_ramp(head_size(t) / largest, lead_ramp);
        n_leading += t->trust * t->presence;
    }
    for (CarveTrack *t = tracks->items; t < end; t++) {
        const float size = head_size(t) / sqrtf((float)carve_area(frame));

        t->presence *= (1 - action * (1 - steadiness(t))) * carve_ramp(n_leading, crowd_ramp) *
                       carve_ramp(size, presence_ramp);
        t->prominence = t->presence * t->trust * carve_ramp(size, prominence_ramp);
        if (t->presence > 0)
            t->presence *= trust_in_company(tracks, t);
    }
}

void carve_tracker_reset(CarveTracker *tracker)
{
    tracker->tracks.count = 0;
    tracker->has_started = false;
    tracker->action = 0;
}

void carve_tracker_update(CarveTracker *tracker, const CarveObservations *seen, CarveSize size,
                          float step)
{
    CarveTracks *tracks = &tracker->tracks;

    tracker->action +=
        (carve_ramp(seen->speed, action_ramp) - tracker->action) * (1 - expf(-step / action_time));
    for (int i = 0; i < tracks->count; i++)
        tracks->items[i].unseen += step;

    for (int i = 0; i < seen->count; i++) {
        const CarveBox box = clip(seen->items[i].box, size);
        CarveTrack *track =
            box.width > 0 && box.height > 0 ? find_track(tracker, box, &seen->items[i]) : NULL;
        if (!track)
            continue;
        track->box = box;
        track->trust = carve_maxf(track->trust, seen->items[i].trust);
        track->is_callers |= seen->items[i].is_callers;
        smooth_face(track, &seen->items[i]);
        track->unseen = 0;
        if (!tracker->has_started) {
            track->is_tentative = track->is_detected;
            track->is_confirmed = true;
            track->weight = 1;
        }
    }
    tracker->has_started = true;

    for (int i = tracks->count - 1; i >= 0; i--) {
        CarveTrack *track = &tracks->items[i];
        const bool is_lost = track->unseen > hold_time_of(track, tracker->action);
        track->is_confirmed &= !is_lost;
        if (track->unseen > speech_time)
            track->speech = blend(track->speech, speech_time, 0, step);
        ease(track, step);
        if (is_lost && track->weight == 0)
            *track = tracks->items[--tracks->count];
    }
    weigh_faces(tracks, size, tracker->action);
}

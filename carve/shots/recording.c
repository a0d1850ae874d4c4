/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/shots/recording.h"

#include <stdlib.h>
#include <string.h>

#include "carve/compose/composer.h"
#include "carve/shots/keys.h"

enum {
    /* Glimpses are moved to the front only when this many have been composed. */
    SPARE_GLIMPSES = 128,
    CAPACITY = CARVE_MAX_SIGHT + SPARE_GLIMPSES,
    /* A long shot is written in parts of up to this many samples. It is split at the first rest in
     * the second half. */
    MAX_SAMPLES = 2048,
    /* A frame that is up to this many nanoseconds late leaves no gap in the plan. */
    LONGEST_GAP = 1000000000,
};

struct CarveRecording {
    CarveRecorder recorder;
    const CarveShotList *shots;
    int64_t written_until;  /* the end of the last shot that was written */
    int64_t last_time, end; /* of the last frame */

    /* The stretch of frames that is being recorded. */
    bool is_open, is_composed, has_begun;
    const CarveShot *given;
    int first, count; /* of the glimpses that wait to be composed */
    /* Their clock is the timestamp, since the engine's runs on while frames are left out. */
    CarveGlimpse glimpses[CAPACITY];
    CarveBrief briefs[CAPACITY];
    CarveComposer composer;

    /* The part of it that has been composed, and has yet to be written. */
    int64_t start;
    CarveComposition panes;
    int n_samples;
    CarveKey samples[CARVE_MAX_PANES][MAX_SAMPLES], keys[CARVE_MAX_PANES][MAX_SAMPLES];
};

CarveRecording *carve_recording_new(const CarveRecorder *recorder, const CarveShotList *shots)
{
    CarveRecording *r = calloc(1, sizeof *r);

    if (r) {
        r->recorder = *recorder;
        r->shots = shots;
        r->last_time = -1;
    }
    return r;
}

void carve_recording_free(CarveRecording *r)
{
    free(r);
}

/* A shot that was given may have been written in part. */
static void write_shot(CarveRecording *r, CarveShot shot)
{
    shot.start = shot.start > r->written_until ? shot.start : r->written_until;
    if (shot.end <= shot.start)
        return;
    r->recorder.write(r->recorder.opaque, &shot);
    r->written_until = shot.end;
}

/* Passes on what is left of the caller's shots before a time, so that a run over a part of the
 * stream loses none of them. */
static void pass_on_shots(CarveRecording *r, int64_t end)
{
    for (int i = carve_first_shot_after(r->shots, r->written_until);
         i < r->shots->count && r->shots->shots[i]->start < end; i++) {
        CarveShot shot = *r->shots->shots[i];

        shot.end = shot.end < end ? shot.end : end;
        write_shot(r, shot);
    }
}

/* The first of the caller's shots that the frames so far have not reached, or NULL. */
static const CarveShot *next_given(const CarveRecording *r)
{
    for (int i = carve_first_shot_after(r->shots, r->last_time); i < r->shots->count; i++)
        if (r->shots->shots[i]->start > r->last_time && r->shots->shots[i] != r->given)
            return r->shots->shots[i];
    return NULL;
}

static int64_t end_before(const CarveShot *next, int64_t end)
{
    return next && next->start < end ? next->start : end;
}

static CarveArea area_of(CarveBounds bounds)
{
    return carve_confine_area(carve_bounds_area(bounds));
}

static void write_samples(CarveRecording *r, int64_t end)
{
    CarveShotPane panes[CARVE_MAX_PANES];
    const CarveLayout layout = r->panes.layout ? r->panes.layout : CARVE_LAYOUT_WINDOW;

    if (!r->n_samples)
        return;
    for (int i = 0; i < r->panes.n_panes; i++)
        panes[i] = (CarveShotPane){area_of(r->panes.to[i]), r->keys[i],
                                   carve_pick_keys(r->keys[i], r->samples[i], r->n_samples)};
    write_shot(r, (CarveShot){sizeof(CarveShot), r->start, end, layout, panes, r->panes.n_panes});
    r->start = end;
    r->n_samples = 0;
}

static void add_sample(CarveRecording *r, const CarveComposition *shown, int64_t timestamp)
{
    r->panes = *shown;
    for (int i = 0; i < shown->n_panes; i++)
        r->samples[i][r->n_samples] = (CarveKey){timestamp, area_of(shown->from[i])};
    r->n_samples++;
}

static bool do_differ(const CarveComposition *a, const CarveComposition *b)
{
    bool differs = a->layout != b->layout || a->n_panes != b->n_panes;

    for (int i = 0; i < a->n_panes && !differs; i++)
        differs = carve_bounds_distance(a->from[i], b->from[i]) > 0 ||
                  carve_bounds_distance(a->to[i], b->to[i]) > 0;
    return differs;
}

/* Adds a sample of the panes as they were last composed, so that a move runs on to the end. */
static void end_part(CarveRecording *r, int64_t timestamp)
{
    if (r->n_samples && timestamp > r->samples[0][r->n_samples - 1].time) {
        const CarveComposition shown =
            carve_composer_show(&r->composer, timestamp, r->composer.brief.position);
        add_sample(r, &shown, timestamp);
    }
}

static void compose_oldest(CarveRecording *r, bool is_open, int64_t next_cut)
{
    const CarveGlimpse *glimpse = &r->glimpses[r->first];
    const int64_t time = glimpse->clock;
    const CarveComposerInput input = {
        r->briefs[r->first], {glimpse, r->count, is_open}, time, time, !r->has_begun, next_cut};
    const CarveComposition before = r->panes;

    end_part(r, time);

    const bool cuts = carve_compose(&r->composer, &input);
    const CarveComposition shown = carve_composer_show(&r->composer, time, input.brief.position);
    if ((cuts && do_differ(&r->panes, &shown)) || r->n_samples == MAX_SAMPLES ||
        (r->n_samples > MAX_SAMPLES / 2 && !do_differ(&before, &shown)))
        write_samples(r, time);
    r->n_samples -= r->n_samples > 0;
    add_sample(r, &shown, time);
    r->has_begun = true;
    r->first++;
    r->count--;
}

static void finish_stretch(CarveRecording *r, int64_t end, bool is_cut)
{
    if (!r->is_open)
        return;
    r->is_open = false;
    if (!r->is_composed) {
        write_shot(r, (CarveShot){sizeof(CarveShot), r->start, end});
        return;
    }
    while (r->count)
        compose_oldest(r, false, is_cut ? end : INT64_MAX);
    end_part(r, end);
    write_samples(r, end);
}

void carve_recording_finish(CarveRecording *r)
{
    if (!r)
        return;
    finish_stretch(r, end_before(next_given(r), r->end), false);
    pass_on_shots(r, INT64_MAX);
}

static void add_glimpse(CarveRecording *r, const CarveRecordedFrame *frame)
{
    if (r->count == CARVE_MAX_SIGHT)
        compose_oldest(r, true, INT64_MAX);
    if (r->first + r->count == CAPACITY) {
        memmove(r->glimpses, r->glimpses + r->first, r->count * sizeof *r->glimpses);
        memmove(r->briefs, r->briefs + r->first, r->count * sizeof *r->briefs);
        r->first = 0;
    }

    const int at = r->first + r->count++;
    r->glimpses[at] = *frame->glimpse;
    r->glimpses[at].clock = frame->time.timestamp;
    r->briefs[at] = frame->brief;
}

/* Whether the panes are asked to change at once, and so cannot wait for a frame that is sampled. */
static bool is_new_brief(const CarveBrief *a, const CarveBrief *b)
{
    return a->layout != b->layout || a->widening != b->widening ||
           !carve_same_size(a->out, b->out) || a->strength != b->strength ||
           a->position != b->position ||
           memcmp(&a->orientation, &b->orientation, sizeof a->orientation) != 0;
}

/* Ends the stretch unless it goes on into the frame. A shot of the caller's keeps its times, unless
 * this frame starts to plan it. */
static void end_stretch_before(CarveRecording *r, const CarveRecordedFrame *frame)
{
    const CarveShot *next = next_given(r);
    const bool has_gap = frame->time.timestamp - r->end > LONGEST_GAP && frame->starts_shot,
               plans_next = next && next == frame->given && !next->n_panes && !has_gap;
    const int64_t end =
        end_before(plans_next ? NULL : next, has_gap ? r->end : frame->time.timestamp);

    if (end < frame->time.timestamp || frame->starts_shot || frame->given != r->given ||
        !frame->glimpse != !r->is_composed)
        finish_stretch(r, end, frame->starts_shot);
}

void carve_record(CarveRecording *r, const CarveRecordedFrame *frame)
{
    const int64_t time = frame->time.timestamp;

    if (time <= r->last_time || time > INT64_MAX / 2)
        return;
    end_stretch_before(r, frame);
    r->given = frame->given;
    r->last_time = time;
    r->end = time + frame->time.step;
    if (frame->given && frame->given->n_panes) {
        pass_on_shots(r, frame->given->end);
        return;
    }
    if (!r->is_open) {
        pass_on_shots(r, time);
        r->is_open = true;
        r->is_composed = frame->glimpse;
        r->has_begun = false;
        r->start = time;
        r->first = r->count = 0;
    }
    if (frame->glimpse && (frame->is_sampled || !r->count ||
                           is_new_brief(&frame->brief, &r->briefs[r->first + r->count - 1])))
        add_glimpse(r, frame);
}

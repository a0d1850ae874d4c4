/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/detection.h"

#include <stdlib.h>
#define T(name, value) (getenv(#name) ? (float)atof(getenv(#name)) : value)

/* The standard deviation of the subject map's blur, in its own pixels. */
#define subject_sigma T(SS, 0.6f)
/* The share of their importance that the cues keep where the subject map is 0. */
#define background_share T(BS, 0.1f)
/* What the subject map itself adds where it is 1, which keeps a subject that no cue sees. */
#define subject_importance T(SI, 1.5f)

/* A body is this important below the middle of its head, and less to the sides, by a Gaussian whose
 * standard deviation is in widths of the head. It ends this many heights of the head below that. */
#define body_importance T(BI, 6.0f)
#define body_sigma T(BG, 0.8f)
static const float body_length = 6;
/* The share of their importance that the cues lose when a prominent face is in the picture. */
#define face_priority T(FP, 0.5f)
#define text_importance T(TI, 1.0f)

bool carve_detections_open(CarveDetections *d, const CarveDetectorSet *set, CarveDevice *device,
                           CarveSimd simd)
{
    d->frame = device->config->in;
    carve_detections_reset(d);
    for (int i = 0; i < set->count; i++)
        if (!carve_detector_job_open(&d->jobs[d->n_jobs++], set->detectors[i],
                                     set->files[i] ? carve_model_weights(set->files[i]) : NULL,
                                     device, simd))
            return false;
    return true;
}

void carve_detections_close(CarveDetections *d)
{
    while (d->n_jobs > 0)
        carve_detector_job_close(&d->jobs[--d->n_jobs]);
}

void carve_detections_reserve(CarveDetections *d, CarveWorkspace *workspace, CarveSize grid)
{
    d->subject = carve_take_floats(&workspace->host, grid);
    d->scratch = carve_take_floats(&workspace->host, grid).data;
    for (int i = 0; i < d->n_jobs; i++)
        carve_detector_job_reserve(&d->jobs[i], workspace, grid);
}

void carve_detections_reset(CarveDetections *d)
{
    for (int i = 0; i < d->n_jobs; i++)
        carve_detector_job_reset(&d->jobs[i]);
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        d->picture[axis] = (CarveSpan){0, carve_length(d->frame, axis)};
    d->has_subject = false;
}

/* Enlarges the upright map to the stored grid, blurs it, and scales its peak to 1. */
static void take_subject(CarveDetections *d, const CarveFindings *found,
                         CarveOrientation orientation)
{
    const CarveFloatPlane subject = d->subject;
    const CarveSize stored = {subject.width, subject.height},
                    size = carve_upright_size(stored, orientation), map = found->map_size;
    const CarveUprightPlane upright = carve_upright_plane(
        carve_take_plane(&(CarveArena){.block = (uint8_t *)subject.data}, stored, sizeof(float)),
        orientation);
    const float sigma = subject_sigma * (float)size.width / (float)map.width;
    float peak = 0;

    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            *(float *)(upright.data + x * upright.step_x + y * upright.step_y) =
                found->map[(2 * y + 1) * map.height / (2 * size.height) * map.width +
                           (2 * x + 1) * map.width / (2 * size.width)];
    carve_floats_blur(subject, d->scratch, sigma, sigma);
    for (int i = 0; i < carve_floats_count(subject); i++)
        peak = carve_maxf(peak, subject.data[i]);
    d->has_subject = peak > 0 && isfinite(peak);
    if (d->has_subject)
        carve_floats_normalise(subject, T(PK, 1.0f) * peak);
}

static void take_findings(CarveDetections *d, const CarveDetectorFrame *frame,
                          CarveObservations *seen)
{
    for (CarveDetectorJob *job = d->jobs; job < d->jobs + d->n_jobs; job++) {
        const CarveFindings *found = &job->findings;

        if (!carve_detector_job_take(job, frame))
            continue;
        for (const CarveFoundBox *b = found->boxes; b < found->boxes + found->n_boxes; b++)
            carve_observe_detection(
                seen, carve_rect_box(carve_stored_rect(b->rect, job->orientation), d->frame),
                b->kind, b->score, d->frame, job->orientation);
        if (found->map_size.width)
            take_subject(d, found, job->orientation);
        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
            if (found->picture[axis].end > found->picture[axis].begin)
                d->picture[axis] = found->picture[axis];
    }
}

void carve_detect(CarveDetections *d, const CarveDetectorFrame *frame, CarveObservations *seen)
{
    if (frame->starts_shot)
        carve_detections_reset(d);
    else
        take_findings(d, frame, seen);
    for (int i = 0; i < d->n_jobs; i++)
        carve_detector_job_start(&d->jobs[i], frame);
    if (frame->starts_shot)
        take_findings(d, frame, seen);
}

/* The middle of a point of a layer, as a share of its side. */
static float share_of(int i, int n)
{
    return ((float)i + 0.5f) / (float)n;
}

/* Raises the layer to a track's importance: that of its body if it is a face, or else of its own
 * box. */
static void add_track(CarveFloatPlane layer, const CarveTrack *track, float level, CarveSize frame,
                      CarveOrientation orientation)
{
    const CarveSize stored = {layer.width, layer.height},
                    size = carve_upright_size(stored, orientation);
    const CarveUprightPlane upright = carve_upright_plane(
        carve_take_plane(&(CarveArena){.block = (uint8_t *)layer.data}, stored, sizeof(float)),
        orientation);
    const CarveRect box = carve_upright_rect(carve_box_rect(track->box, frame), orientation);
    const bool is_face = track->kind == CARVE_CLASS_FACE;
    const float bottom = box.bottom + (is_face ? body_length * (box.bottom - box.top) : 0);

    for (int x = 0; x < size.width; x++) {
        const float offset =
            (share_of(x, size.width) - (box.left + box.right) / 2) / (box.right - box.left);
        const float value = level * (is_face ? expf(-carve_square(offset / body_sigma) / 2)
                                             : (float)(fabsf(offset) < 0.5f));

        for (int y = 0; y < size.height; y++) {
            float *point = (float *)(upright.data + x * upright.step_x + y * upright.step_y);
            if (share_of(y, size.height) >= box.top && share_of(y, size.height) <= bottom)
                *point = carve_maxf(*point, value);
        }
    }
}

static bool is_in_picture(const CarveDetections *d, CarveAxis axis, int i, int n)
{
    const float at = share_of(i, n) * (float)carve_length(d->frame, axis);
    return at >= (float)d->picture[axis].begin && at <= (float)d->picture[axis].end;
}

void carve_weigh_detections(CarveFloatPlane importance, float base, const CarveDetections *d,
                            const CarveTracks *tracks, CarveOrientation orientation)
{
    const CarveTrack *const end = tracks->items + tracks->count;
    const int n = carve_floats_count(importance);
    const float share = background_share, added = subject_importance, power = T(PW, 2);
    float lead = 0;

    for (int i = 0; i < n && d->has_subject; i++) {
        const float subject = powf(d->subject.data[i], power);
        importance.data[i] =
            base + (importance.data[i] - base) * (share + (1 - share) * subject) + added * subject;
    }

    for (const CarveTrack *t = tracks->items; t < end; t++)
        lead = carve_maxf(lead, carve_face_prominence(tracks, t, d->frame));
    lead *= face_priority;
    for (int i = 0; i < n && lead > 0; i++)
        importance.data[i] = base + (importance.data[i] - base) * (1 - lead);
    for (const CarveTrack *t = tracks->items; t < end; t++) {
        const float level = t->kind == CARVE_CLASS_TEXT && t->is_confirmed
                                ? text_importance
                                : body_importance * carve_face_prominence(tracks, t, d->frame);
        if (level > 0)
            add_track(importance, t, level, d->frame, orientation);
    }

    for (int y = 0; y < importance.height; y++)
        for (int x = 0; x < importance.width; x++)
            if (!is_in_picture(d, CARVE_AXIS_X, x, importance.width) ||
                !is_in_picture(d, CARVE_AXIS_Y, y, importance.height))
                carve_floats_row(importance, y)[x] = base;
}

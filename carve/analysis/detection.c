/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/detection.h"

#include "carve/analysis/subject_map.h"
#include "carve/analysis/track_importance.h"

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

void carve_detections_move(CarveDetections *d, CarveDevice *device)
{
    for (int i = 0; i < d->n_jobs; i++)
        carve_detector_job_move(&d->jobs[i], device);
}

/* Tells a sign, which moves when the camera does, from a caption, which stays where it is. */
static bool moves_with_camera(CarveRect rect, const CarveDetectorFrame *frame)
{
    const CarveFlow *flow = frame->flow;
    int n_moved = 0;

    if (!flow)
        return false;

    const CarveBox box = carve_rect_box(rect, (CarveSize){flow->width, flow->height});
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++) {
            const CarveMatch *match = &flow->matches[y * flow->width + x];
            const float u = carve_centred(x, flow->width), v = carve_centred(y, flow->height);

            n_moved += (match->whole.x || match->whole.y) &&
                       hypotf(match->x - carve_affine_at(frame->camera.x, u, v),
                              match->y - carve_affine_at(frame->camera.y, u, v)) <
                           hypotf(match->x, match->y) / 2;
        }
    return 2 * n_moved > box.width * box.height;
}

static void take_findings(CarveDetections *d, const CarveDetectorFrame *frame,
                          CarveObservations *seen)
{
    for (CarveDetectorJob *job = d->jobs; job < d->jobs + d->n_jobs; job++) {
        CarveFindings *found = &job->findings;

        if (!carve_detector_job_take(job, frame))
            continue;
        for (const CarveFoundBox *b = found->boxes; b < found->boxes + found->n_boxes; b++) {
            const CarveRect rect = carve_stored_rect(b->rect, job->orientation);

            if (b->kind == CARVE_CLASS_TEXT && moves_with_camera(rect, frame))
                continue;

            CarveObservation *added =
                carve_observe_detection(seen, carve_rect_box(rect, d->frame), b->kind, b->score,
                                        d->frame, job->orientation);
            if (added) {
                added->gaze = b->gaze;
                added->speech = b->speech;
            }
        }
        if (found->map_size.width)
            d->has_subject = carve_make_subject_map(
                d->subject, d->scratch,
                (CarveFloatPlane){found->map, found->map_size.width, found->map_size.height},
                job->orientation);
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

/* Whether point `i` of `n` along an axis lies in a black bar. */
static bool is_in_bar(const CarveDetections *d, CarveAxis axis, int i, int n)
{
    const int at = (2 * i + 1) * carve_length(d->frame, axis) / (2 * n);
    return at < d->picture[axis].begin || at >= d->picture[axis].end;
}

void carve_weigh_detections(CarveFloatPlane evidence, const CarveDetections *d,
                            const CarveTracks *tracks, CarveOrientation orientation)
{
    bool is_bar_column[CARVE_MAX_GRID_SIDE];

    if (d->has_subject)
        carve_sharpen_evidence(evidence, d->subject, tracks);
    for (int x = 0; x < evidence.width; x++)
        is_bar_column[x] = is_in_bar(d, CARVE_AXIS_X, x, evidence.width);
    for (int y = 0; y < evidence.height; y++) {
        const bool is_bar_row = is_in_bar(d, CARVE_AXIS_Y, y, evidence.height);

        for (int x = 0; x < evidence.width; x++)
            if (is_bar_row || is_bar_column[x])
                carve_floats_row(evidence, y)[x] = 0;
    }
    carve_weigh_tracks(evidence, tracks, d->frame, orientation);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/partner.h"

#include <stdlib.h>
#include <string.h>

struct CarveRun {
    CarveAnalyser analyser;
    int64_t n_frames;

    /* The rest describes the last frame, and is set only if that `is_offered` to partners. */
    bool is_offered;
    CarveAnalysisInput input; /* its boxes are the next two members */
    CarveRegion regions[CARVE_MAX_REGIONS];
    CarveDetection detections[CARVE_MAX_REGIONS];
    CarveFeatures features;
};

static CarvePartner *next_of(CarvePartner *p)
{
    return p->next ? p->next : p;
}

static CarveDevice *device_of(const CarvePartner *p)
{
    return p->own->analyser.workspace.owner;
}

void carve_partner_join(CarvePartner *p, CarvePartner *other)
{
    CarvePartner *const after = next_of(p);

    for (CarvePartner *q = after; q != other; q = next_of(q))
        if (q == p) {
            p->next = next_of(other);
            other->next = after;
            return;
        }
}

void carve_partner_leave(CarvePartner *p)
{
    CarvePartner *const after = next_of(p);

    for (CarvePartner *q = after, *next; q != p; q = next) {
        next = q->next;
        if (q->inviter == p)
            q->inviter = NULL;
        if (next == p)
            q->next = after;
    }
    p->next = p->inviter = NULL;
}

static void trade_analysers(CarvePartner *a, CarvePartner *b)
{
    CarveRun *const run = a->own;
    CarveDevice *const device = device_of(a);

    carve_analyser_move(&a->own->analyser, device_of(b));
    carve_analyser_move(&b->own->analyser, device);
    a->own = b->own;
    b->own = run;
}

void carve_partner_reset(CarvePartner *p)
{
    for (CarvePartner *q = next_of(p); q != p && p->followed && p->followed == p->own; q = q->next)
        if (q->followed == p->followed)
            trade_analysers(p, q);
    p->followed = NULL;
    if (p->own) {
        carve_analyser_reset(&p->own->analyser);
        p->own->n_frames = 0;
    }
}

void carve_partner_release(CarvePartner *p)
{
    carve_partner_reset(p);
    if (p->own)
        carve_analyser_release(&p->own->analyser);
    free(p->own);
    p->own = NULL;
}

CarveStatus carve_partner_configure(CarvePartner *p, CarveDevice *device, const CarveDsp *dsp,
                                    const CarveDetectorSet *detectors)
{
    p->is_reconfigured = p->own && carve_analyser_suits(&p->own->analyser, device->config);
    if (p->is_reconfigured)
        return CARVE_OK;
    carve_partner_release(p);
    p->detectors = detectors;
    p->own = calloc(1, sizeof *p->own);
    if (!p->own)
        return carve_fail(device->log, CARVE_ERROR_MEMORY, "Out of memory.");
    return carve_analyser_configure(&p->own->analyser, device, dsp, detectors);
}

static bool are_same_boxes(CarveCallerBoxes a, CarveCallerBoxes b)
{
    bool are_same = a.n_regions == b.n_regions && a.n_detections == b.n_detections;

    for (int i = 0; i < a.n_regions && are_same; i++)
        are_same = !memcmp(&a.regions[i].box, &b.regions[i].box, sizeof(CarveBox)) &&
                   a.regions[i].is_detected == b.regions[i].is_detected;
    for (int i = 0; i < a.n_detections && are_same; i++)
        are_same = !memcmp(&a.detections[i].box, &b.detections[i].box, sizeof(CarveBox)) &&
                   a.detections[i].kind == b.detections[i].kind &&
                   a.detections[i].score == b.detections[i].score;
    return are_same;
}

/* Whether the run's last frame is this one. The step into a run's first frame has no effect. */
static bool ends_with(const CarveRun *run, const CarveAnalysisInput *input)
{
    const CarveAnalysisInput *last = &run->input;

    return run->is_offered && last->time.timestamp == input->time.timestamp &&
           (run->n_frames == 1 || last->time.step == input->time.step) &&
           carve_analyse_alike(&last->options, &input->options) &&
           are_same_boxes(last->boxes, input->boxes);
}

static bool can_trade(const CarvePartner *a, const CarvePartner *b)
{
    return carve_analyser_suits(&a->own->analyser, device_of(b)->config) &&
           carve_can_share_buffers(device_of(a), device_of(b)) &&
           carve_same_detectors(a->detectors, b->detectors);
}

/* Follows the inviter's run, if that has just started with this frame. */
static void accept_invitation(CarvePartner *p, const CarveAnalysisInput *input)
{
    CarveRun *run = p->inviter ? p->inviter->followed : NULL;

    if (run && run->n_frames == 1 && ends_with(run, input) && can_trade(p->inviter, p)) {
        p->followed = run;
        p->n_frames = 0;
    }
}

static void start_run(CarvePartner *p, bool invites)
{
    carve_partner_reset(p);
    p->followed = p->own;
    p->n_frames = 0;
    for (CarvePartner *q = next_of(p); q != p && invites; q = q->next)
        q->inviter = p;
}

static void offer(CarveRun *run, const CarveAnalysisInput *input, const CarveFeatures *features)
{
    run->input = *input;
    for (int i = 0; i < input->boxes.n_regions; i++)
        run->regions[i] = input->boxes.regions[i];
    for (int i = 0; i < input->boxes.n_detections; i++)
        run->detections[i] = input->boxes.detections[i];
    run->input.boxes.regions = run->regions;
    run->input.boxes.detections = run->detections;
    run->features = *features;
}

/* Adds a frame to the run that the partner follows. */
static void extend_run(CarvePartner *p, CarveAnalysisInput input, bool offers,
                       CarveFeatures *features)
{
    CarveRun *run = p->followed;

    for (CarvePartner *q = next_of(p); p->own != run; q = q->next)
        if (q->own == run)
            trade_analysers(p, q);
    if (p->is_reconfigured)
        carve_analyser_sample_next(&run->analyser);
    /* A partner may need them. They cost little, and change nothing else. */
    input.finds_margins |= offers;
    input.may_linger &= !offers;
    carve_analyse(&run->analyser, &input, features);
    run->n_frames++;
    run->is_offered = offers;
    if (offers)
        offer(run, &input, features);
}

void carve_partner_analyse(CarvePartner *p, const CarveAnalysisInput *input, bool may_share,
                           CarveFeatures *features)
{
    const bool shares = may_share && next_of(p) != p;

    if (shares && !p->followed)
        accept_invitation(p, input);

    const CarveRun *run = p->followed;
    if (shares && run && run->n_frames == p->n_frames + 1 && ends_with(run, input)) {
        *features = run->features;
        features->time = input->time;
    } else {
        if (!run || run->n_frames != p->n_frames)
            start_run(p, shares);
        extend_run(p, *input, shares, features);
    }
    p->n_frames++;
    p->inviter = NULL;
    p->is_reconfigured = false;
}

CarveAnalyser *carve_partner_analyser(const CarvePartner *p)
{
    return &p->own->analyser;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Lets engines that are sent the same frames analyse each of them once.
 *
 * What analysis finds in a frame depends on all frames since the analyser was reset, which are
 * called a run. So partners share only a run that they have followed from its first frame, and each
 * gets the features that it would alone. The first to get a frame analyses it, and the others copy
 * the result.
 *
 * Every partner owns one analyser, on its own device. One that holds a run belongs to a follower of
 * that run, and those of the other followers are idle. Two followers trade analysers when the run
 * is needed on the other's device, so no partner depends on another staying.
 */

#ifndef CARVE_ANALYSIS_PARTNER_H
#define CARVE_ANALYSIS_PARTNER_H

#include "carve/analysis/analyser.h"

typedef struct CarveRun CarveRun;

/* It starts as zeros, and then has no partners. All members are private. */
typedef struct CarvePartner {
    struct CarvePartner *next;    /* in a ring of partners, or NULL */
    struct CarvePartner *inviter; /* has started a run since this one's last frame */
    const CarveDetectorSet *detectors;
    CarveRun *own;      /* NULL until configured */
    CarveRun *followed; /* NULL if the next frame starts a run */
    int64_t n_frames;   /* of that run, which it has had */
    bool is_reconfigured;
} CarvePartner;

/* Makes one ring of those that the two are in. */
void carve_partner_join(CarvePartner *partner, CarvePartner *other);

/* Takes a partner that is not configured out of its ring. */
void carve_partner_leave(CarvePartner *partner);

/* Readies it for the input of the device's configuration. If that is as it was, the run goes on,
 * and its next frame is sampled. The device and the detectors must stay the same until it is
 * released, which it must be even after a failure. */
CarveStatus carve_partner_configure(CarvePartner *partner, CarveDevice *device, const CarveDsp *dsp,
                                    const CarveDetectorSet *detectors);
void carve_partner_release(CarvePartner *partner);

/* Makes its next frame the first of a run. */
void carve_partner_reset(CarvePartner *partner);

/* As carve_analyse(). Frames with the same timestamp are taken to have the same pixels. Unless it
 * `may_share`, the frame is analysed for this partner alone. */
void carve_partner_analyse(CarvePartner *partner, const CarveAnalysisInput *input, bool may_share,
                           CarveFeatures *features);

/* The analyser of its last frame, if that was not to be shared, and otherwise a finished one. */
CarveAnalyser *carve_partner_analyser(const CarvePartner *partner);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the pictures of the views other than the result. Each is drawn on an overlay, which is then
 * painted over a copy of the frame, on the host. */

#ifndef CARVE_VIEW_VIEWER_H
#define CARVE_VIEW_VIEWER_H

#include "carve/analysis/analyser.h"
#include "carve/exact/general_carver.h"
#include "carve/plan/planner.h"

typedef struct CarveViewer {
    CarveWorkspace workspace;
    const CarveConfig *config;
    CarveMode mode;
    CarveAxis axis; /* that is carved */
    int n_slots;
    size_t overlay_bytes;
    uint8_t *overlays;       /* one for each slot */
    CarveSize analysis_size; /* of the overlays that show the analysis */
    CarveImage canvas;       /* laid out as a frame */
} CarveViewer;

/* Readies a viewer, which starts as zeros, for the device's view. For CARVE_VIEW_RESULT it
 * allocates nothing. */
CarveStatus carve_viewer_configure(CarveViewer *viewer, CarveDevice *device, CarveMode mode,
                                   CarveAxis axis, int n_slots);
void carve_viewer_release(CarveViewer *viewer);

/* The cues that a view shows, as a bit for each CarveCueId. */
unsigned carve_shown_cues(CarveView view);

/* Whether the view shows the general carver's work, rather than the analyser's or the planner's. */
bool carve_viewer_shows_carver(const CarveViewer *viewer);

/* Keeps what the view needs of the frame that has just been analysed, until that is painted. */
void carve_viewer_keep_analysis(CarveViewer *viewer, int slot, const CarveAnalyser *analyser);

/* Each of these paints a view of a frame on viewer->canvas. The first is for exact mode, and uses
 * the carver only if it is shown. The second is for the other modes. */
void carve_view_exact(CarveViewer *viewer, const CarveImage *frame, CarveGeneralCarver *carver,
                      const CarveCarverInput *input);
void carve_view_planned(CarveViewer *viewer, int slot, const CarveImage *frame,
                        const CarvePlanner *planner, const CarvePlan *plan);

/* Then adds the outlines, if the view is of detections. `plan` may be NULL. */
void carve_view_detections(CarveViewer *viewer, const CarveFeatures *features,
                           const CarvePlan *plan);

#endif

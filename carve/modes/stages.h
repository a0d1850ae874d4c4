/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The stages that every mode with a device has, and the calls that go to all of them. */

#ifndef CARVE_MODES_STAGES_H
#define CARVE_MODES_STAGES_H

#include "carve/backend/frame_store.h"
#include "carve/exact/general_carver.h"
#include "carve/modes/mode.h"
#include "carve/render/render.h"

/* It starts as zeros. */
typedef struct CarveStages {
    const CarveStream *stream;
    CarveDevice *device; /* NULL until configured */
    CarveFrameStore store;
    CarvePartner *partner;     /* the stream's; NULL until configured */
    CarveGeneralCarver carver; /* whoever needs it prepares it */
    CarveRenderer renderer;
} CarveStages;

/* `any_panes` is as for carve_renderer_configure(). The analyser keeps what it can. */
CarveStatus carve_stages_configure(CarveStages *stages, const CarveStream *stream, int n_slots,
                                   bool any_panes);
void carve_stages_release(CarveStages *stages);

/* Has the next frame analysed as the first of a stream. The stages need not be configured. */
void carve_stages_reset(CarveStages *stages);

/* The rest go between the device's begin() and end(). This analyses an input, which is `image` on
 * the device. `extra_cues` are as in CarveAnalysisInput. In steady and reframe mode without a view,
 * the features' grid is complete only after carve_analyser_finish(). */
void carve_stages_analyse(CarveStages *stages, const CarveInput *input,
                          const CarveDeviceImage *image, unsigned extra_cues,
                          CarveFeatures *features);

/* Renders a plan into the caller's frame, and then calls the device's end(). */
CarveStatus carve_stages_finish(CarveStages *stages, const CarvePlan *plan,
                                const CarveImage *output, const CarveDeviceImage *source,
                                bool interlaced);

#endif

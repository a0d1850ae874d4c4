/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exact mode with a view other than the result. It holds one frame at a time. */

#include "carve/modes/stages.h"
#include "carve/plan/shape.h"
#include "carve/values/map.h"
#include "carve/view/viewer.h"

typedef struct ExactView {
    CarveStages stages;
    CarveViewer viewer;
    CarveInput input;
    CarveDeviceImage image; /* the input, on the device */
    CarveFeatures features;
    CarvePlan plan;
} ExactView;

static CarveStatus view_configure(void *self, const CarveStream *stream, int *n_slots)
{
    ExactView *v = self;
    /* The analysis is shown as it is in steady mode. */
    const CarveAxis axis = carve_shape(&stream->config, CARVE_MODE_STEADY).axis;
    const CarveStatus status = carve_stages_configure(&v->stages, stream, 1, false);

    *n_slots = 1;
    return status == CARVE_OK
               ? carve_viewer_configure(&v->viewer, v->stages.device, CARVE_MODE_EXACT, axis, 1)
               : status;
}

static CarveStatus view_start(void *self, int slot, const CarveInput *input)
{
    ExactView *v = self;
    CarveDevice *device = v->stages.device;
    const CarveStatus status = device->ops->begin(device);

    if (status != CARVE_OK)
        return status;
    v->input = *input;
    v->image = carve_import_frame(&v->stages.store, slot, &input->image);
    carve_stages_analyse(&v->stages, input, &v->image, carve_shown_cues(device->config->view),
                         &v->features);
    carve_viewer_keep_analysis(&v->viewer, slot, carve_partner_analyser(v->stages.partner));
    return device->ops->end(device);
}

static CarveStatus view_finish(void *self, int slot, const CarveImage *output, CarveReport *report)
{
    ExactView *v = self;
    CarveStages *stages = &v->stages;
    const CarveConfig *config = &stages->stream->config;
    CarveStatus status = CARVE_OK;

    if (!output)
        return CARVE_OK;
    if (carve_viewer_shows_carver(&v->viewer))
        status = carve_general_carver_prepare(&stages->carver, stages->device, config->in,
                                              &stages->stream->masks);
    if (status == CARVE_OK)
        status = stages->device->ops->begin(stages->device);
    if (status != CARVE_OK)
        return status;

    carve_view_exact(
        &v->viewer, &v->input.image, &stages->carver,
        &(CarveCarverInput){v->image, &v->input.options, &v->features.tracks,
                            carve_weighted_importance(carve_partner_analyser(stages->partner))});
    carve_view_detections(&v->viewer, &v->features, NULL);
    const CarveDeviceImage canvas = carve_import_frame(&stages->store, slot, &v->viewer.canvas);
    carve_plan_uniform(&v->plan, config->out, v->viewer.axis);
    carve_report_plan(report, &v->plan, config->in, config->out);
    return carve_stages_finish(stages, &v->plan, output, &canvas, v->input.interlaced);
}

static void view_flush(void *self)
{
    carve_stages_reset(&((ExactView *)self)->stages);
}

static void view_clear(void *self)
{
    ExactView *v = self;

    carve_stages_release(&v->stages);
    carve_viewer_release(&v->viewer);
}

const CarveModeOps carve_exact_view_mode = {
    .size = sizeof(ExactView),
    .configure = view_configure,
    .start = view_start,
    .finish = view_finish,
    .flush = view_flush,
    .clear = view_clear,
};

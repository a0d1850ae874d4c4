/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/modes/stages.h"

CarveStatus carve_stages_configure(CarveStages *s, const CarveStream *stream, int n_slots,
                                   bool any_panes)
{
    CarveDevice *device = stream->ops->device(stream->backend);
    const bool takes_uploads = carve_inputs_may_be(&stream->host, CARVE_MEMORY_HOST) ||
                               stream->config.view != CARVE_VIEW_RESULT;

    /* The old frames go first, so that they and the new never need room at once. */
    carve_general_carver_release(&s->carver);
    carve_frame_store_release(&s->store);
    carve_renderer_release(&s->renderer);

    s->partner = stream->partner;
    CarveStatus status = device->ops->prepare(device);
    if (status == CARVE_OK)
        status = carve_frame_store_configure(&s->store, device, n_slots, takes_uploads);
    if (status == CARVE_OK)
        status = carve_partner_configure(s->partner, device, stream->host.dsp, &stream->detectors);
    if (status == CARVE_OK)
        status = carve_renderer_configure(&s->renderer, device, any_panes);
    s->stream = stream;
    s->device = status == CARVE_OK ? device : NULL;
    return status;
}

void carve_stages_release(CarveStages *s)
{
    carve_general_carver_release(&s->carver);
    carve_frame_store_release(&s->store);
    carve_renderer_release(&s->renderer);
    if (s->partner)
        carve_partner_release(s->partner);
    s->partner = NULL;
    s->device = NULL;
}

void carve_stages_reset(CarveStages *s)
{
    if (s->partner)
        carve_partner_reset(s->partner);
}

void carve_stages_analyse(CarveStages *s, const CarveInput *input, const CarveDeviceImage *image,
                          unsigned extra_cues, CarveFeatures *features)
{
    /* Exact mode and the views read the analyser itself, and not only its features. */
    const bool needs_only_features = s->stream->host.params.mode != CARVE_MODE_EXACT &&
                                     s->stream->config.view == CARVE_VIEW_RESULT;
    const CarveAnalysisInput analysis = {
        .image = *image,
        .time = input->time,
        .boxes = input->boxes,
        .options = carve_resolve_options(&input->options, s->stream->host.params.mode),
        .extra_cues = extra_cues,
        .finds_margins = carve_may_compose(s->stream),
        .may_linger = needs_only_features,
    };

    carve_partner_analyse(s->partner, &analysis, needs_only_features, features);
}

CarveStatus carve_stages_finish(CarveStages *s, const CarvePlan *plan, const CarveImage *output,
                                const CarveDeviceImage *source, bool interlaced)
{
    const CarveDeviceImage target = carve_output_image(&s->store, output);
    const CarveStatus rendered = carve_render(&s->renderer, plan, &target, source, interlaced);

    carve_export_frame(&s->store, output);
    const CarveStatus ended = s->device->ops->end(s->device);
    return ended == CARVE_OK ? rendered : ended;
}

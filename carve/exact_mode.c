/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exact mode leaves each frame to the back end. */

#include "carve/mode.h"

typedef struct Exact {
    CarveContext *context;
} Exact;

static CarveStatus exact_configure(void *self, CarveContext *context)
{
    ((Exact *)self)->context = context;
    return context->ops->configure(context->backend, &context->n_slots);
}

static CarveStatus exact_start(void *self, int slot, const CarveFrame *input)
{
    const CarveContext *context = ((Exact *)self)->context;
    return context->ops->start(
        context->backend, slot,
        carve_frame_image(input, context->config.format, context->config.in).planes[0]);
}

static CarveStatus exact_finish(void *self, int slot, const CarveFrame *output)
{
    const CarveContext *context = ((Exact *)self)->context;
    return context->ops->finish(
        context->backend, slot,
        carve_frame_image(output, context->config.format, context->config.out).planes[0]);
}

static void exact_flush(void *self)
{
    const CarveContext *context = ((Exact *)self)->context;
    if (context->n_held)
        context->ops->abandon(context->backend);
}

const CarveModeOps carve_exact_mode = {
    .size = sizeof(Exact),
    .configure = exact_configure,
    .start = exact_start,
    .finish = exact_finish,
    .flush = exact_flush,
};

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public interface: checks its arguments, and keeps the queue of frames over a back end. */

#include "carve/carve.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "carve/backend.h"
#include "carve/format.h"

/* In order of preference. */
static const struct {
    CarveBackend id;
    const CarveBackendOps *ops;
} backends[] = {
    {CARVE_BACKEND_CUDA, &carve_cuda_backend},
    {CARVE_BACKEND_CPU, &carve_cpu_backend},
};

enum {
    N_BACKENDS = sizeof backends / sizeof *backends,
};

struct CarveEngine {
    CarveContext context;
    void *opened[N_BACKENDS];

    CarveBackend active;
    const CarveBackendOps *ops; /* NULL if opening failed */
    void *backend;
    char description[2 * CARVE_TEXT_SIZE];

    int n_slots;        /* 0 until configured */
    int oldest, n_held; /* slots are used in turn */
    bool draining;
    void *opaque[CARVE_MAX_SLOTS];
};

static CarveStatus check_params(CarveContext *context)
{
    const CarveParams *params = &context->params;

    if (params->mode != CARVE_MODE_EXACT)
        return carve_fail(context, CARVE_ERROR_USAGE, "There is no mode %d.", params->mode);
    if (params->n_threads < 0 || params->n_threads > CARVE_MAX_THREADS)
        return carve_fail(context, CARVE_ERROR_USAGE, "There can be 0 to %d threads, not %d.",
                          CARVE_MAX_THREADS, params->n_threads);
    if ((unsigned)params->backend > CARVE_BACKEND_CUDA)
        return carve_fail(context, CARVE_ERROR_USAGE, "There is no back end %d.", params->backend);
    if (params->cuda_device < 0)
        return carve_fail(context, CARVE_ERROR_USAGE, "cuda_device cannot be %d.",
                          params->cuda_device);
    if ((unsigned)params->max_simd > CARVE_SIMD_AVX512)
        return carve_fail(context, CARVE_ERROR_USAGE, "There is no SIMD level %d.",
                          params->max_simd);
    return CARVE_OK;
}

static void close_backends_from(CarveEngine *engine, int first)
{
    for (int i = first; i < N_BACKENDS; i++) {
        if (engine->opened[i])
            backends[i].ops->close(engine->opened[i]);
        engine->opened[i] = NULL;
    }
}

/* Takes the first back end allowed that opens and, unless `max_slots` is 0, can be configured. One
 * that was passed over stays open, for the next configuration. */
static CarveStatus choose_backend(CarveEngine *engine, int max_slots)
{
    CarveContext *context = &engine->context;
    CarveStatus status = CARVE_ERROR_USAGE;
    char reason[CARVE_TEXT_SIZE] = "";

    for (int i = 0; i < N_BACKENDS && status != CARVE_OK; i++) {
        const CarveBackendOps *ops = backends[i].ops;
        if (context->params.backend != CARVE_BACKEND_AUTO &&
            context->params.backend != backends[i].id)
            continue;

        status = engine->opened[i] ? CARVE_OK : ops->open(&engine->opened[i], context);
        if (status == CARVE_OK && max_slots)
            status = ops->configure(engine->opened[i], max_slots, &engine->n_slots);
        if (status != CARVE_OK) {
            memcpy(reason, context->error, sizeof reason);
            continue;
        }
        engine->active = backends[i].id;
        engine->ops = ops;
        engine->backend = engine->opened[i];
        snprintf(engine->description, sizeof engine->description, "%s%s%s",
                 ops->describe(engine->backend), *reason ? ". " : "", reason);
        close_backends_from(engine, i + 1);
    }
    return status;
}

CarveStatus carve_open(CarveEngine **engine, const CarveParams *params)
{
    CarveEngine *self = *engine = calloc(1, sizeof *self);
    if (!self)
        return CARVE_ERROR_MEMORY;

    if (!params)
        return carve_fail(&self->context, CARVE_ERROR_USAGE, "There are no parameters.");
    self->context.params = *params;
    const CarveStatus status = check_params(&self->context);
    return status == CARVE_OK ? choose_backend(self, 0) : status;
}

void carve_close(CarveEngine *engine)
{
    if (!engine)
        return;
    carve_flush(engine);
    close_backends_from(engine, 0);
    free(engine);
}

static CarveStatus check_config(CarveContext *context, const CarveConfig *config)
{
    if (!config)
        return carve_fail(context, CARVE_ERROR_USAGE, "There is no configuration.");

    const CarveSize in = config->in, out = config->out;
    if (!carve_format_info(config->format))
        return carve_fail(context, CARVE_ERROR_USAGE, "There is no format %d.", config->format);
    if (config->max_frame_delay < -1)
        return carve_fail(context, CARVE_ERROR_USAGE, "The frame delay cannot be %d.",
                          config->max_frame_delay);
    if (in.width < 1 || in.height < 1 || out.width < 1 || out.height < 1)
        return carve_fail(context, CARVE_ERROR_SIZE,
                          "Cannot carve %dx%d to %dx%d: a frame cannot be empty.", in.width,
                          in.height, out.width, out.height);
    if (in.width > CARVE_MAX_SIDE || in.height > CARVE_MAX_SIDE)
        return carve_fail(context, CARVE_ERROR_SIZE,
                          "A %dx%d frame is too large: the limit is %d pixels a side.", in.width,
                          in.height, CARVE_MAX_SIDE);
    if (out.width > in.width || out.height > in.height)
        return carve_fail(context, CARVE_ERROR_SIZE,
                          "Cannot carve %dx%d to %dx%d: the target is larger than the input.",
                          in.width, in.height, out.width, out.height);
    return CARVE_OK;
}

CarveStatus carve_configure(CarveEngine *engine, const CarveConfig *config)
{
    CarveContext *context = &engine->context;

    if (!engine->ops)
        return carve_fail(context, CARVE_ERROR_USAGE, "The engine did not open.");
    if (engine->n_held)
        return carve_fail(context, CARVE_ERROR_USAGE, "Frames are held: drain or flush first.");

    engine->n_slots = engine->oldest = 0;
    engine->draining = false;
    const CarveStatus status = check_config(context, config);
    if (status != CARVE_OK)
        return status;

    const int delay = config->max_frame_delay;
    const int max_slots = delay < 0 || delay >= CARVE_MAX_SLOTS ? CARVE_MAX_SLOTS : delay + 1;
    context->config = *config;
    return choose_backend(engine, max_slots);
}

int carve_frame_delay(const CarveEngine *engine)
{
    return carve_max(engine->n_slots - 1, 0);
}

static CarveStatus get_plane(CarveEngine *engine, const CarveFrame *frame, CarveSize size,
                             CarvePlane *plane)
{
    CarveContext *context = &engine->context;

    if (!frame || !frame->data[0])
        return carve_fail(context, CARVE_ERROR_USAGE, "The frame has no pixels.");
    if (frame->memory != CARVE_MEMORY_HOST &&
        (frame->memory != engine->ops->memory || frame->stride[0] < 0))
        return carve_fail(context, CARVE_ERROR_USAGE,
                          "Device memory needs the CUDA back end and a positive stride.");
    *plane = carve_frame_plane(frame, context->config.format, size);
    const int row_size = plane->width * plane->pixel_size;
    if (plane->stride < row_size && plane->stride > -row_size)
        return carve_fail(context, CARVE_ERROR_USAGE,
                          "A stride of %td bytes cannot hold a row of %d.", plane->stride,
                          row_size);
    return CARVE_OK;
}

CarveStatus carve_send(CarveEngine *engine, const CarveFrame *frame)
{
    if (!frame) {
        engine->draining = true;
        return CARVE_OK;
    }
    if (!engine->n_slots)
        return carve_fail(&engine->context, CARVE_ERROR_USAGE, "The engine is not configured.");

    CarveStatus status = carve_peek(engine);
    if (status == CARVE_OK || status == CARVE_INTERRUPTED)
        return status == CARVE_OK ? CARVE_FULL : status;

    const int slot = (engine->oldest + engine->n_held) % engine->n_slots;
    CarvePlane input = {0};
    status = get_plane(engine, frame, engine->context.config.in, &input);
    if (status == CARVE_OK)
        status = engine->ops->start(engine->backend, slot, input);
    if (status != CARVE_OK)
        return status;

    engine->opaque[slot] = frame->opaque;
    engine->n_held++;
    engine->draining = false;
    return CARVE_OK;
}

CarveStatus carve_peek(const CarveEngine *engine)
{
    if (engine->context.interrupted)
        return CARVE_INTERRUPTED;
    if (engine->draining)
        return engine->n_held ? CARVE_OK : CARVE_END;
    return engine->n_held > carve_frame_delay(engine) ? CARVE_OK : CARVE_NEED_MORE;
}

CarveStatus carve_receive(CarveEngine *engine, CarveFrame *result)
{
    CarvePlane output = {0};
    CarveStatus status = carve_peek(engine);

    if (status == CARVE_OK)
        status = get_plane(engine, result, engine->context.config.out, &output);
    if (status == CARVE_OK)
        status = engine->ops->finish(engine->backend, engine->oldest, output);
    if (status != CARVE_OK)
        return status;

    result->opaque = engine->opaque[engine->oldest];
    engine->oldest = (engine->oldest + 1) % engine->n_slots;
    engine->n_held--;
    return CARVE_OK;
}

void carve_flush(CarveEngine *engine)
{
    if (engine->n_held) {
        carve_interrupt(engine);
        engine->ops->abandon(engine->backend);
    }
    engine->n_held = 0;
    engine->draining = false;
    engine->context.interrupted = false;
}

void carve_interrupt(CarveEngine *engine)
{
    engine->context.interrupted = true;
}

const char *carve_error(const CarveEngine *engine)
{
    return engine ? engine->context.error : "Out of memory.";
}

CarveBackend carve_active_backend(const CarveEngine *engine)
{
    return engine->active;
}

const char *carve_describe(const CarveEngine *engine)
{
    return engine->description;
}

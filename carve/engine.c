/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public interface: keeps the queue of frames, over a mode and a back end. */

#include "carve/carve.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "carve/base/plane_copy.h"
#include "carve/dsp/dsp.h"
#include "carve/modes/mode.h"
#include "carve/validate.h"

#define LONGEST_STEP INT64_C(10000000000)               /* nanoseconds; all has settled by then */
#define LONGEST_FRAME (INT64_MAX / 4 / CARVE_MAX_SLOTS) /* so that no latency overflows */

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
    CarveDsp dsp;

    void *opened[N_BACKENDS];
    CarveBackend active; /* automatic if opening failed */
    char description[2 * CARVE_TEXT_SIZE];

    const CarveModeOps *ops; /* NULL until configured */
    void *mode;

    bool draining;
    int64_t last_time; /* of the last input */
    void *opaque[CARVE_MAX_SLOTS];
};

static CarveStatus choose_kernels(CarveEngine *engine)
{
    static const char *const names[] = {
        [CARVE_SIMD_C] = "c", [CARVE_SIMD_AVX2] = "avx2", [CARVE_SIMD_AVX512] = "avx512"};
    const char *name = getenv("CARVE_SIMD");
    CarveSimd limit = engine->context.params.max_simd;

    for (CarveSimd level = CARVE_SIMD_AVX512; !limit && level >= CARVE_SIMD_C; level--)
        if (!name || !*name || !strcmp(name, names[level]))
            limit = level;
    if (!limit)
        return carve_fail(&engine->context, CARVE_ERROR_USAGE,
                          "CARVE_SIMD must be c, avx2 or avx512.");
    carve_dsp_init(&engine->dsp, limit);
    engine->context.dsp = &engine->dsp;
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

/* Takes the first back end allowed that opens and, if there is a mode yet, can be configured. One
 * that was passed over stays open, for the next configuration. */
static CarveStatus choose_backend(CarveEngine *engine)
{
    CarveContext *context = &engine->context;
    CarveStatus status = CARVE_ERROR_USAGE;
    char reason[CARVE_TEXT_SIZE] = "";

    for (int i = 0; i < N_BACKENDS && status != CARVE_OK; i++) {
        if (context->params.backend != CARVE_BACKEND_AUTO &&
            context->params.backend != backends[i].id)
            continue;

        context->ops = backends[i].ops;
        status = engine->opened[i] ? CARVE_OK : context->ops->open(&engine->opened[i], context);
        context->backend = engine->opened[i];
        if (status == CARVE_OK && engine->mode)
            status = engine->ops->configure(engine->mode, context);
        if (status != CARVE_OK) {
            context->n_slots = 0;
            memcpy(reason, context->error, sizeof reason);
            continue;
        }
        engine->active = backends[i].id;
        snprintf(engine->description, sizeof engine->description, "%s%s%s",
                 context->ops->describe(context->backend), *reason ? ". " : "", reason);
        close_backends_from(engine, i + 1);
    }
    return status;
}

static void free_mode(CarveEngine *engine)
{
    if (engine->mode && engine->ops->clear)
        engine->ops->clear(engine->mode);
    free(engine->mode);
    engine->mode = NULL;
}

/* Steady mode has the means to show things, so it also shows exact mode's. */
static CarveStatus choose_mode(CarveEngine *engine)
{
    CarveContext *context = &engine->context;
    const bool exact =
        context->params.mode == CARVE_MODE_EXACT && context->config.view == CARVE_VIEW_RESULT;
    const CarveModeOps *ops = exact ? &carve_exact_mode : &carve_steady_mode;

    if (ops != engine->ops || !engine->mode) {
        free_mode(engine);
        engine->ops = ops;
        engine->mode = calloc(1, ops->size);
    }
    return engine->mode ? CARVE_OK : carve_fail(context, CARVE_ERROR_MEMORY, "Out of memory.");
}

CarveStatus carve_open(CarveEngine **engine, const CarveParams *params)
{
    CarveEngine *self = *engine = calloc(1, sizeof *self);
    if (!self)
        return CARVE_ERROR_MEMORY;

    CarveStatus status = carve_validate_params(&self->context, params);
    if (status != CARVE_OK)
        return status;
    self->last_time = CARVE_NO_TIME;
    self->context.params = *params;
    self->context.controls = carve_default_controls();
    status = choose_kernels(self);
    return status == CARVE_OK ? choose_backend(self) : status;
}

void carve_close(CarveEngine *engine)
{
    if (!engine)
        return;
    carve_flush(engine);
    free_mode(engine);
    close_backends_from(engine, 0);
    for (int i = 0; i < CARVE_N_MASKS; i++)
        free(engine->context.masks[i].data);
    free(engine);
}

CarveStatus carve_configure(CarveEngine *engine, const CarveConfig *config)
{
    CarveContext *context = &engine->context;

    if (engine->active == CARVE_BACKEND_AUTO)
        return carve_fail(context, CARVE_ERROR_USAGE, "The engine did not open.");
    if (context->n_held)
        return carve_fail(context, CARVE_ERROR_USAGE, "Frames are held: drain or flush first.");

    context->n_slots = context->oldest = 0;
    engine->draining = false;
    CarveStatus status = carve_validate_config(context, config);
    if (status != CARVE_OK)
        return status;

    context->config = *config;
    if (config->frame_duration > LONGEST_FRAME)
        context->config.frame_duration = LONGEST_FRAME;
    status = choose_mode(engine);
    return status == CARVE_OK ? choose_backend(engine) : status;
}

int carve_frame_delay(const CarveEngine *engine)
{
    return carve_max(engine->context.n_slots - 1, 0);
}

int64_t carve_latency(const CarveEngine *engine)
{
    if (carve_frame_delay(engine) && engine->ops->latency)
        return engine->ops->latency(engine->mode);
    return carve_frame_delay(engine) * carve_longest_step(&engine->context.config);
}

CarveControls carve_default_controls(void)
{
    return (CarveControls){.strength = 1,
                           .smoothing = -1,
                           .motion_weight = -1,
                           .saliency_weight = -1,
                           .line_weight = -1,
                           .denoise = -1};
}

CarveStatus carve_set_controls(CarveEngine *engine, const CarveControls *controls)
{
    const CarveStatus status = carve_validate_controls(&engine->context, controls);
    if (status == CARVE_OK)
        engine->context.controls = *controls;
    return status;
}

CarveStatus carve_set_mask(CarveEngine *engine, CarveMaskKind kind, const CarveMask *mask)
{
    CarveContext *context = &engine->context;
    const CarveStatus status = carve_validate_mask(context, kind, mask);
    CarvePlane copy = {0};

    if (status != CARVE_OK)
        return status;
    if (mask) {
        const CarvePlane given = {(uint8_t *)mask->data, mask->stride, mask->size.width,
                                  mask->size.height, 1};
        copy = (CarvePlane){calloc(given.height, given.width), given.width, given.width,
                            given.height, 1};
        if (!copy.data)
            return carve_fail(context, CARVE_ERROR_MEMORY, "Out of memory for a %dx%d mask.",
                              given.width, given.height);
        carve_copy(copy, given, (CarveSpan){0, copy.height});
    }
    free(context->masks[kind].data);
    context->masks[kind] = copy;
    context->mask_version++;
    return CARVE_OK;
}

/* Time only goes forward here, even when a stream is played in reverse. */
static void tick(CarveEngine *engine, int64_t time)
{
    CarveContext *context = &engine->context;
    const bool is_known = time >= 0 && engine->last_time >= 0 && time != engine->last_time;
    const int64_t step =
        is_known ? llabs(time - engine->last_time) : carve_frame_duration(&context->config);

    context->step = step < LONGEST_STEP ? step : LONGEST_STEP;
    context->clock += context->step;
    engine->last_time = time;
}

CarveStatus carve_send(CarveEngine *engine, const CarveFrame *frame)
{
    CarveContext *context = &engine->context;

    if (!frame) {
        engine->draining = true;
        return CARVE_OK;
    }
    if (!context->n_slots)
        return carve_fail(context, CARVE_ERROR_USAGE, "The engine is not configured.");

    CarveStatus status = carve_peek(engine);
    if (status == CARVE_OK || status == CARVE_INTERRUPTED)
        return status == CARVE_OK ? CARVE_FULL : status;

    const int slot = carve_slot(context, context->n_held);
    status = carve_validate_frame(context, frame, context->config.in);
    if (status != CARVE_OK)
        return status;
    tick(engine, frame->time);
    status = engine->ops->start(engine->mode, slot, frame);
    if (status != CARVE_OK)
        return status;

    engine->opaque[slot] = frame->opaque;
    context->n_held++;
    engine->draining = false;
    return CARVE_OK;
}

CarveStatus carve_peek(const CarveEngine *engine)
{
    const CarveContext *context = &engine->context;

    if (context->interrupted)
        return CARVE_INTERRUPTED;
    if (!context->n_held)
        return engine->draining ? CARVE_END : CARVE_NEED_MORE;
    if (engine->draining || context->n_held == context->n_slots ||
        (engine->ops->is_due && engine->ops->is_due(engine->mode)))
        return CARVE_OK;
    return CARVE_NEED_MORE;
}

CarveStatus carve_receive(CarveEngine *engine, CarveFrame *result)
{
    CarveContext *context = &engine->context;
    CarveStatus status = carve_peek(engine);

    if (status == CARVE_OK)
        status = carve_validate_frame(context, result, context->config.out);
    if (status == CARVE_OK)
        status = engine->ops->finish(engine->mode, context->oldest, result);
    if (status != CARVE_OK)
        return status;
    if (context->interrupted)
        return CARVE_INTERRUPTED;

    result->opaque = engine->opaque[context->oldest];
    context->oldest = carve_slot(context, 1);
    context->n_held--;
    return CARVE_OK;
}

const CarveMap *carve_last_map(const CarveEngine *engine)
{
    return &engine->context.map;
}

void carve_flush(CarveEngine *engine)
{
    engine->last_time = CARVE_NO_TIME;
    if (engine->mode) {
        carve_interrupt(engine);
        engine->ops->flush(engine->mode);
    }
    engine->context.n_held = 0;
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

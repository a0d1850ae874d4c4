/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public interface. The engine keeps the queue of frames, and chooses a mode. */

#include "carve/carve.h"

#include <stdlib.h>
#include <string.h>

#include "carve/backends.h"
#include "carve/base/plane_copy.h"
#include "carve/base/sized.h"
#include "carve/modes/mode.h"
#include "carve/validate.h"

/* A longer gap between two frames counts as this many nanoseconds, in which every filter settles.
 */
#define LONGEST_STEP INT64_C(10000000000)
/* The longest frame duration in nanoseconds, so that no latency overflows. */
#define LONGEST_FRAME (INT64_MAX / 4 / CARVE_MAX_SLOTS)

struct CarveEngine {
    CarveStream stream;
    CarveLog log;
    CarveDsp dsp;
    CarvePartner partner;
    atomic_bool interrupted;
    CarveOptions options;
    CarveDetection detections[CARVE_MAX_REGIONS]; /* for the next frame */
    int n_detections;

    CarveBackends backends;

    const CarveModeOps *ops;
    void *mode; /* NULL until configured */
    bool has_chosen_detectors;
    bool has_failed; /* on a frame, so what the mode remembers cannot be trusted */

    bool draining;
    CarveFrameTime time; /* of the last input */
    int64_t last_time;   /* the same, as the caller gave it */
    void *opaque[CARVE_MAX_SLOTS];
    CarveReport report;
};

unsigned carve_version(void)
{
    return CARVE_VERSION;
}

static CarveStatus choose_simd(CarveEngine *engine)
{
    static const char *const names[] = {
        [CARVE_SIMD_C] = "c", [CARVE_SIMD_AVX2] = "avx2", [CARVE_SIMD_AVX512] = "avx512"};
    const char *name = getenv("CARVE_SIMD");
    CarveSimd limit = engine->stream.host.params.max_simd;

    for (CarveSimd level = CARVE_SIMD_AVX512; !limit && level >= CARVE_SIMD_C; level--)
        if (!name || !*name || !strcmp(name, names[level]))
            limit = level;
    if (!limit)
        return carve_fail(&engine->log, CARVE_ERROR_USAGE, "CARVE_SIMD must be c, avx2 or avx512.");
    carve_dsp_init(&engine->dsp, limit);
    return CARVE_OK;
}

static void free_mode(CarveEngine *engine)
{
    if (engine->mode)
        engine->ops->clear(engine->mode);
    free(engine->mode);
    engine->mode = NULL;
    engine->has_failed = false;
}

/* Frees all that a configuration took. An error in doing so must not hide the one before it. */
static void unconfigure(CarveEngine *engine)
{
    CarveStream *stream = &engine->stream;
    const CarveLog log = engine->log;

    free_mode(engine);
    if (stream->backend)
        stream->ops->reset(stream->backend, &stream->config);
    stream->n_slots = 0;
    engine->log = log;
}

static CarveStatus configure_mode(CarveEngine *engine)
{
    CarveStream *stream = &engine->stream;
    const CarveModeOps *ops = stream->host.params.mode != CARVE_MODE_EXACT ? &carve_planned_mode
                              : stream->config.view == CARVE_VIEW_RESULT   ? &carve_exact_mode
                                                                           : &carve_exact_view_mode;

    if (ops != engine->ops || engine->has_failed)
        free_mode(engine);
    engine->ops = ops;
    if (!engine->mode)
        engine->mode = calloc(1, ops->size);

    CarveStatus status = engine->mode
                             ? stream->ops->reset(stream->backend, &stream->config)
                             : carve_fail(&engine->log, CARVE_ERROR_MEMORY, "Out of memory.");
    if (status == CARVE_OK)
        status = ops->configure(engine->mode, stream, &stream->n_slots);
    if (status != CARVE_OK)
        unconfigure(engine);
    return status;
}

static CarveStatus use_backend(void *self, const CarveBackendOps *ops, void *backend)
{
    CarveEngine *engine = self;

    if (engine->stream.backend != backend) {
        unconfigure(engine);
        engine->stream.ops = ops;
        engine->stream.backend = backend;
    }
    return CARVE_OK;
}

static CarveStatus configure_on_backend(void *engine, const CarveBackendOps *ops, void *backend)
{
    use_backend(engine, ops, backend);
    return configure_mode(engine);
}

CarveStatus carve_open(CarveEngine **engine, const CarveParams *params)
{
    CarveEngine *self = *engine = calloc(1, sizeof *self);
    if (!self)
        return CARVE_ERROR_MEMORY;

    self->options = carve_default_options();
    self->last_time = CARVE_NO_TIME;
    self->stream.partner = &self->partner;
    CarveStatus status = carve_validate_params(&self->log, params);
    if (status != CARVE_OK)
        return status;
    if (!carve_backend_exists(params->backend))
        return carve_fail(&self->log, CARVE_ERROR_USAGE, "There is no back end %d.",
                          params->backend);
    self->stream.host = (CarveHost){*params, &self->dsp, &self->log, &self->interrupted};
    status = choose_simd(self);
    if (status != CARVE_OK)
        return status;
    return carve_backends_choose(&self->backends, &self->stream.host, NULL, use_backend, self);
}

void carve_close(CarveEngine *engine)
{
    if (!engine)
        return;
    carve_flush(engine);
    free_mode(engine);
    carve_partner_leave(&engine->partner);
    carve_backends_close(&engine->backends);
    carve_detector_set_close(&engine->stream.detectors);
    carve_shot_list_clear(&engine->stream.shots);
    carve_recording_free(engine->stream.recording);
    for (int i = 0; i < CARVE_N_MASKS; i++)
        free(engine->stream.masks.planes[i].data);
    free(engine);
}

CarveStatus carve_set_logger(CarveEngine *engine, const CarveLogger *logger)
{
    const CarveLogger none = {sizeof none};

    if (logger && logger->size < CARVE_SIZE_THROUGH(CarveLogger, opaque))
        return carve_fail(&engine->log, CARVE_ERROR_USAGE, "The logger's size is not set.");
    engine->log.logger = none;
    carve_copy_sized(&engine->log.logger, logger ? logger : &none);
    return CARVE_OK;
}

CarveStatus carve_set_detectors(CarveEngine *engine, unsigned detectors,
                                const char *model_directory)
{
    CarveStream *stream = &engine->stream;

    carve_release(engine);
    carve_detector_set_close(&stream->detectors);
    engine->has_chosen_detectors = true;
    return carve_detector_set_open(&stream->detectors, detectors, stream->host.params.mode,
                                   model_directory, &engine->log);
}

unsigned carve_missing_detectors(const CarveEngine *engine)
{
    return engine->stream.detectors.missing;
}

void carve_share_analysis(CarveEngine *engine, CarveEngine *other)
{
    carve_partner_join(&engine->partner, &other->partner);
}

static CarveStatus refuse_plans(CarveEngine *engine)
{
    return carve_fail(&engine->log, CARVE_ERROR_USAGE,
                      "Exact mode can neither follow nor save a plan.");
}

CarveStatus carve_add_shot(CarveEngine *engine, const CarveShot *shot)
{
    CarveStream *stream = &engine->stream;
    CarveStatus status = CARVE_OK;

    if (!shot)
        carve_shot_list_clear(&stream->shots);
    else if (stream->host.params.mode == CARVE_MODE_EXACT)
        status = refuse_plans(engine);
    else
        status = carve_shot_list_add(&stream->shots, shot, &engine->log);
    if (status == CARVE_OK && engine->mode)
        carve_release(engine);
    return status;
}

CarveStatus carve_set_recorder(CarveEngine *engine, const CarveRecorder *recorder)
{
    CarveStream *stream = &engine->stream;
    CarveRecorder own = {sizeof own};

    if (recorder && stream->host.params.mode == CARVE_MODE_EXACT)
        return refuse_plans(engine);
    if (recorder &&
        (recorder->size < CARVE_SIZE_THROUGH(CarveRecorder, opaque) || !recorder->write))
        return carve_fail(&engine->log, CARVE_ERROR_USAGE,
                          "The recorder's size or function is not set.");
    carve_finish_recording(engine);
    carve_release(engine);
    carve_recording_free(stream->recording);
    stream->recording = NULL;
    stream->is_planning_only = false;
    if (!recorder)
        return CARVE_OK;
    carve_copy_sized(&own, recorder);
    stream->recording = carve_recording_new(&own, &stream->shots);
    stream->is_planning_only = stream->recording && own.is_planning_only;
    return stream->recording ? CARVE_OK
                             : carve_fail(&engine->log, CARVE_ERROR_MEMORY, "Out of memory.");
}

void carve_finish_recording(CarveEngine *engine)
{
    carve_recording_finish(engine->stream.recording);
}

static CarveStatus check_idle(CarveEngine *engine)
{
    if (engine->backends.active == CARVE_BACKEND_AUTO)
        return carve_fail(&engine->log, CARVE_ERROR_USAGE, "The engine did not open.");
    if (engine->stream.n_held)
        return carve_fail(&engine->log, CARVE_ERROR_USAGE,
                          "Frames are held: drain or flush first.");
    return CARVE_OK;
}

CarveStatus carve_set_frame_memory(CarveEngine *engine, const CarveFrameMemory *memory)
{
    CarveStream *stream = &engine->stream;
    CarveHost *host = &stream->host;
    CarveStatus status = check_idle(engine);

    if (status == CARVE_OK)
        status = carve_validate_frame_memory(host, memory);
    if (status != CARVE_OK)
        return status;

    stream->n_slots = 0;
    host->frames.size = sizeof host->frames;
    carve_copy_sized(&host->frames, memory);
    if (memory->cuda_context && memory->cuda_context != host->params.cuda_context) {
        carve_release(engine);
        carve_backends_close(&engine->backends);
        stream->backend = NULL;
        host->params.cuda_context = memory->cuda_context;
    }
    return CARVE_OK;
}

/* Whether the mode has a history that it can go on from. Another back end would lose that. */
static bool continues(const CarveEngine *engine, const CarveConfig *config)
{
    const CarveConfig *last = &engine->stream.config;

    return engine->mode && !engine->has_failed && engine->ops == &carve_planned_mode &&
           config->format == last->format && config->in.width == last->in.width &&
           config->in.height == last->in.height;
}

CarveStatus carve_configure(CarveEngine *engine, const CarveConfig *config)
{
    CarveStream *stream = &engine->stream;
    CarveStatus status = check_idle(engine);

    if (status != CARVE_OK)
        return status;

    stream->n_slots = stream->oldest = 0;
    engine->draining = false;
    status = carve_validate_config(&engine->log, config);
    if (status == CARVE_OK && !engine->has_chosen_detectors) {
        status = carve_detector_set_open(&stream->detectors, CARVE_DETECT_AUTO,
                                         stream->host.params.mode, NULL, &engine->log);
        engine->has_chosen_detectors = status == CARVE_OK;
    }
    if (status != CARVE_OK)
        return status;

    const bool keeps_backend = carve_chooses_by_speed(&stream->host) && continues(engine, config);
    stream->config = *config;
    if (config->frame_duration > LONGEST_FRAME)
        stream->config.frame_duration = LONGEST_FRAME;
    if (keeps_backend && configure_mode(engine) == CARVE_OK)
        return CARVE_OK;

    const CarveWork work = carve_measure_work(stream, &engine->options);
    return carve_backends_choose(&engine->backends, &stream->host, &work, configure_on_backend,
                                 engine);
}

void carve_release(CarveEngine *engine)
{
    carve_flush(engine);
    unconfigure(engine);
}

CarveMode carve_active_mode(const CarveEngine *engine)
{
    const CarveStream *stream = &engine->stream;
    return stream->config.in.width ? carve_resolve_mode(stream->host.params.mode, &stream->config)
                                   : stream->host.params.mode;
}

int carve_frame_delay(const CarveEngine *engine)
{
    return carve_max(engine->stream.n_slots - 1, 0);
}

int64_t carve_latency(const CarveEngine *engine)
{
    if (carve_frame_delay(engine) && engine->ops->latency)
        return engine->ops->latency(engine->mode);
    return carve_frame_delay(engine) * carve_longest_step(&engine->stream.config);
}

CarveStatus carve_set_option(CarveEngine *engine, CarveOption option, double value)
{
    return carve_options_set(&engine->options, option, value, &engine->log);
}

double carve_get_option(const CarveEngine *engine, CarveOption option)
{
    return (unsigned)option < CARVE_N_OPTIONS ? engine->options.values[option] : NAN;
}

CarveStatus carve_set_controls(CarveEngine *engine, const CarveControls *controls)
{
    return carve_options_set_controls(&engine->options, controls, &engine->log);
}

CarveStatus carve_set_mask(CarveEngine *engine, CarveMaskKind kind, const CarveMask *mask)
{
    CarveMasks *masks = &engine->stream.masks;
    const CarveStatus status = carve_validate_mask(&engine->log, kind, mask);
    CarvePlane copy = {0};

    if (status != CARVE_OK)
        return status;
    if (mask) {
        const CarvePlane given = {(uint8_t *)mask->data, mask->stride, mask->size.width,
                                  mask->size.height, 1};
        copy = (CarvePlane){calloc(given.height, given.width), given.width, given.width,
                            given.height, 1};
        if (!copy.data)
            return carve_fail(&engine->log, CARVE_ERROR_MEMORY, "Out of memory for a %dx%d mask.",
                              given.width, given.height);
        carve_copy(copy, given, (CarveSpan){0, copy.height});
    }
    free(masks->planes[kind].data);
    masks->planes[kind] = copy;
    masks->version++;
    return CARVE_OK;
}

CarveStatus carve_add_detection(CarveEngine *engine, const CarveDetection *detection)
{
    const CarveStatus status = carve_validate_detection(&engine->log, detection);
    CarveDetection *place = &engine->detections[engine->n_detections];

    if (status != CARVE_OK)
        return status;
    if (engine->n_detections == CARVE_MAX_REGIONS) {
        place = engine->detections;
        for (int i = 1; i < CARVE_MAX_REGIONS; i++)
            place = engine->detections[i].score < place->score ? &engine->detections[i] : place;
        if (place->score >= detection->score)
            return CARVE_OK;
    } else {
        engine->n_detections++;
    }
    place->size = sizeof *place;
    carve_copy_sized(place, detection);
    return CARVE_OK;
}

static CarveFrameTime advance_clock(CarveEngine *engine, int64_t time)
{
    const int64_t duration = engine->stream.config.frame_duration;
    const bool is_known = time >= 0 && engine->last_time >= 0 && time != engine->last_time;
    const int64_t step = is_known   ? llabs(time - engine->last_time)
                         : duration ? duration
                                    : (int64_t)CARVE_SECOND / CARVE_DEFAULT_FRAME_RATE;

    engine->time.step = step < LONGEST_STEP ? step : LONGEST_STEP;
    engine->time.timestamp = time >= 0 ? time : engine->time.clock;
    engine->time.clock += engine->time.step;
    engine->last_time = time;
    return engine->time;
}

CarveStatus carve_await_stream(CarveEngine *engine, void *cuda_stream)
{
    const CarveStream *stream = &engine->stream;

    if (!stream->n_slots || !stream->ops->await_stream)
        return carve_fail(&engine->log, CARVE_ERROR_USAGE,
                          "Only an engine that is configured for CUDA can await a stream.");

    const CarveStatus status = stream->ops->await_stream(stream->backend, cuda_stream);
    engine->has_failed |= status != CARVE_OK;
    return status;
}

CarveStatus carve_send(CarveEngine *engine, const CarveFrame *frame)
{
    CarveStream *stream = &engine->stream;

    if (!frame) {
        engine->draining = true;
        return CARVE_OK;
    }
    if (!stream->n_slots)
        return carve_fail(&engine->log, CARVE_ERROR_USAGE, "The engine is not configured.");

    CarveStatus status = carve_peek(engine);
    if (status == CARVE_OK || status == CARVE_INTERRUPTED)
        return status == CARVE_OK ? CARVE_FULL : status;
    status = carve_validate_input(stream, frame);
    if (status != CARVE_OK)
        return status;

    const int slot = carve_slot(stream, stream->n_held);
    const CarveInput input = {
        .image = carve_frame_image(frame, stream->config.format, stream->config.in),
        .time = advance_clock(engine, frame->time),
        .options = engine->options,
        .interlaced = frame->interlaced,
        .boxes = {frame->regions, engine->detections, frame->n_regions, engine->n_detections},
    };
    status = engine->ops->start(engine->mode, slot, &input);
    engine->has_failed |= status != CARVE_OK;
    if (status != CARVE_OK)
        return status;

    engine->opaque[slot] = frame->opaque;
    engine->n_detections = 0;
    stream->n_held++;
    engine->draining = false;
    return CARVE_OK;
}

CarveStatus carve_peek(const CarveEngine *engine)
{
    const CarveStream *stream = &engine->stream;

    if (engine->interrupted)
        return CARVE_INTERRUPTED;
    if (!stream->n_held)
        return engine->draining ? CARVE_END : CARVE_NEED_MORE;
    if (engine->draining || stream->n_held == stream->n_slots ||
        (engine->ops->is_due && engine->ops->is_due(engine->mode)))
        return CARVE_OK;
    return CARVE_NEED_MORE;
}

/* Takes the frame that is due out of the queue. With no `output`, it is not rendered. */
static CarveStatus finish_oldest(CarveEngine *engine, const CarveImage *output, void **opaque)
{
    CarveStream *stream = &engine->stream;

    stream->position = engine->options.values[CARVE_OPTION_POSITION];
    const CarveStatus status =
        engine->ops->finish(engine->mode, stream->oldest, output, &engine->report);
    engine->has_failed |= status != CARVE_OK;
    if (status != CARVE_OK)
        return status;
    if (engine->interrupted)
        return CARVE_INTERRUPTED;

    if (opaque)
        *opaque = engine->opaque[stream->oldest];
    stream->oldest = carve_slot(stream, 1);
    stream->n_held--;
    return CARVE_OK;
}

CarveStatus carve_receive(CarveEngine *engine, CarveFrame *result)
{
    CarveStream *stream = &engine->stream;
    CarveStatus status = carve_peek(engine);

    if (status == CARVE_OK && !result)
        return carve_fail(&engine->log, CARVE_ERROR_USAGE, "The frame has no pixels.");
    if (status == CARVE_OK && !stream->is_planning_only)
        status = carve_validate_result(stream, result);
    if (status != CARVE_OK)
        return status;

    const CarveImage output = carve_frame_image(result, stream->config.format, stream->config.out);
    return finish_oldest(engine, &output, &result->opaque);
}

CarveStatus carve_skip(CarveEngine *engine, void **opaque)
{
    const CarveStatus status = carve_peek(engine);
    return status == CARVE_OK ? finish_oldest(engine, NULL, opaque) : status;
}

const CarveMap *carve_last_map(const CarveEngine *engine)
{
    return engine->report.maps;
}

int carve_last_pane_count(const CarveEngine *engine)
{
    return engine->report.n_panes;
}

CarveStatus carve_last_pane(const CarveEngine *engine, int index, CarvePaneInfo *info)
{
    const CarveReport *r = &engine->report;

    if (index < 0 || index >= r->n_panes || !info ||
        info->size < CARVE_SIZE_THROUGH(CarvePaneInfo, layout))
        return CARVE_ERROR_USAGE;
    carve_copy_sized(info, &(CarvePaneInfo){sizeof *info, r->from[index], r->to[index],
                                            &r->maps[index], r->layout});
    return CARVE_OK;
}

void carve_flush(CarveEngine *engine)
{
    engine->last_time = CARVE_NO_TIME;
    if (engine->mode) {
        carve_interrupt(engine);
        engine->ops->flush(engine->mode);
    }
    engine->stream.n_held = engine->n_detections = 0;
    engine->draining = false;
    engine->interrupted = false;
}

void carve_interrupt(CarveEngine *engine)
{
    engine->interrupted = true;
}

const char *carve_error(const CarveEngine *engine)
{
    return engine ? engine->log.error : "Out of memory.";
}

CarveBackend carve_active_backend(const CarveEngine *engine)
{
    return engine->backends.active;
}

const char *carve_describe(const CarveEngine *engine)
{
    return engine->backends.description;
}

CarveStatus carve_fallback_cause(const CarveEngine *engine, const char **text)
{
    const CarveBackends *backends = &engine->backends;

    if (text)
        *text = backends->fallback == CARVE_OK ? "" : backends->reason;
    return backends->fallback;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/backends.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "carve/base/format.h"

/* How many times as fast as the CPU another back end must be, by the estimates. Only one card has
 * been measured, so a close call goes to the CPU. */
#define CLEAR_MARGIN 1.5
/* The output's share of the input's bytes that is assumed in steady and in reframe mode. */
#define WARP_SHARE 0.75
#define WINDOW_SHARE 0.32

/* In order of preference. The others are compared with the last. */
static const struct {
    CarveBackend id;
    const CarveBackendOps *ops;
    bool is_automatic; /* CARVE_BACKEND_AUTO may take it, as it has been measured */
} rows[] = {
    {CARVE_BACKEND_CUDA, &carve_cuda_backend, true},
    {CARVE_BACKEND_OPENCL, &carve_opencl_backend, false},
    {CARVE_BACKEND_CPU, &carve_cpu_backend, true},
};

enum {
    N_ROWS = sizeof rows / sizeof *rows,
    CPU_ROW = N_ROWS - 1,
};

_Static_assert((int)N_ROWS <= (int)CARVE_MAX_BACKENDS, "each row has a place in `opened`");

int carve_list_devices(CarveBackend backend, int *ids, int max)
{
    for (int i = 0; i < N_ROWS; i++)
        if (rows[i].id == backend && rows[i].ops->list_devices)
            return rows[i].ops->list_devices(ids, max);
    return 0;
}

bool carve_backend_exists(CarveBackend id)
{
    for (int i = 0; i < N_ROWS; i++)
        if (rows[i].id == id)
            return true;
    return id == CARVE_BACKEND_AUTO;
}

static CarveBackend wanted_backend(const CarveHost *host)
{
    const bool needs_cuda =
        host->frames.in == CARVE_MEMORY_CUDA || host->frames.out == CARVE_MEMORY_CUDA;
    return needs_cuda ? CARVE_BACKEND_CUDA : host->params.backend;
}

bool carve_chooses_by_speed(const CarveHost *host)
{
    return host->frames.size && wanted_backend(host) == CARVE_BACKEND_AUTO;
}

static double megabytes(CarveFormat format, CarveSize size)
{
    return (double)carve_image_memory(format, size) / 1e6;
}

static void add_seams(CarveWork *work, int length, int new_length, int n_lines)
{
    const double n_seams = abs(length - new_length);

    work->n_seams += n_seams;
    work->n_rows += n_seams * n_lines;
    work->n_entries += n_seams * n_lines * (length + new_length) / 2;
}

CarveWork carve_measure_work(const CarveStream *stream, const CarveOptions *options)
{
    const CarveConfig *config = &stream->config;
    const CarveMode mode = stream->host.params.mode;
    const double in = megabytes(config->format, config->in);

    /* The output's size is left out, so that an animated one stays on one back end. Automatic mode
     * depends on that size, so it counts as reframe mode, in which a GPU gains the least. */
    if (mode == CARVE_MODE_STEADY && !stream->is_planning_only)
        return (CarveWork){CARVE_WORK_WARP, in, in * WARP_SHARE};
    if (mode != CARVE_MODE_EXACT)
        return (CarveWork){CARVE_WORK_WINDOW, in, in * WINDOW_SHARE};

    const bool is_steered =
        config->view != CARVE_VIEW_RESULT || carve_settings_steer(stream, options);
    CarveWork work = {is_steered ? CARVE_WORK_STEERED : CARVE_WORK_SEAMS, in,
                      megabytes(config->format, config->out), config};

    add_seams(&work, config->in.width, config->out.width, config->in.height);
    add_seams(&work, config->in.height, config->out.height, config->out.width);
    return work;
}

static CarveStatus open_row(CarveBackends *backends, const CarveHost *host, int row)
{
    return backends->opened[row] ? CARVE_OK : rows[row].ops->open(&backends->opened[row], host);
}

/* Returns whether an open back end is to be passed over for the CPU, and if so writes why. */
static bool is_too_slow(CarveBackends *backends, const CarveHost *host, int row,
                        const CarveWork *work)
{
    const CarveBackendOps *ops = rows[row].ops;

    if (!work || !carve_chooses_by_speed(host) || row == CPU_ROW || !ops->estimate ||
        open_row(backends, host, CPU_ROW) != CARVE_OK)
        return false;

    const double ms = ops->estimate(backends->opened[row], work);
    const double cpu_ms = rows[CPU_ROW].ops->estimate(backends->opened[CPU_ROW], work);
    if (ms * CLEAR_MARGIN <= cpu_ms)
        return false;
    if (backends->fallback == CARVE_OK)
        snprintf(backends->reason, sizeof backends->reason,
                 "%s would not be clearly faster: a frame is estimated at %.1f ms there, and at "
                 "%.1f ms on the CPU.",
                 ops->describe(backends->opened[row]), ms, cpu_ms);
    return true;
}

/* The first failure of a GPU that is there outranks any other reason. */
static void note_failure(CarveBackends *backends, const CarveLog *log, int row, CarveStatus status)
{
    const CarveBackendOps *ops = rows[row].ops;

    if (backends->fallback != CARVE_OK)
        return;
    memcpy(backends->reason, log->error, sizeof backends->reason);
    if (ops->is_present && (backends->opened[row] || ops->is_present()))
        backends->fallback = status == CARVE_ERROR_MEMORY ? status : CARVE_ERROR_DEVICE;
}

CarveStatus carve_backends_choose(CarveBackends *backends, const CarveHost *host,
                                  const CarveWork *work, CarveUseBackend *use, void *context)
{
    const CarveBackend wanted = wanted_backend(host);
    CarveStatus status = CARVE_ERROR_USAGE;

    backends->fallback = CARVE_OK;
    *backends->reason = '\0';
    for (int i = 0; i < N_ROWS; i++) {
        if (wanted == CARVE_BACKEND_AUTO ? !rows[i].is_automatic : wanted != rows[i].id)
            continue;

        status = open_row(backends, host, i);
        if (status == CARVE_OK && is_too_slow(backends, host, i, work))
            continue;
        if (status == CARVE_OK)
            status = use(context, rows[i].ops, backends->opened[i]);
        if (status == CARVE_OK) {
            backends->active = rows[i].id;
            snprintf(backends->description, sizeof backends->description, "%s%s%s",
                     rows[i].ops->describe(backends->opened[i]), *backends->reason ? ". " : "",
                     backends->reason);
            return CARVE_OK;
        }
        if (wanted == CARVE_BACKEND_AUTO)
            note_failure(backends, host->log, i, status);
    }
    backends->fallback = CARVE_OK; /* nothing took the GPU's place */
    return status;
}

void carve_backends_close(CarveBackends *backends)
{
    for (int i = 0; i < N_ROWS; i++) {
        if (backends->opened[i])
            rows[i].ops->close(backends->opened[i]);
        backends->opened[i] = NULL;
    }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table of back ends, and the choice among them. docs/cuda.md states the rule. */

#ifndef CARVE_BACKENDS_H
#define CARVE_BACKENDS_H

#include "carve/modes/mode.h"

enum {
    CARVE_MAX_BACKENDS = 4,
};

/* An engine's back ends. It starts as zeros. One that has been opened stays open, since it may suit
 * the next configuration. */
typedef struct CarveBackends {
    void *opened[CARVE_MAX_BACKENDS];
    CarveBackend active;          /* automatic until one has been chosen */
    CarveStatus fallback;         /* as carve_fallback_cause() */
    char reason[CARVE_TEXT_SIZE]; /* why another was passed over, or empty */
    char description[2 * CARVE_TEXT_SIZE + 2];
} CarveBackends;

/* Puts an open back end to use. If this fails, the next one is tried. */
typedef CarveStatus CarveUseBackend(void *context, const CarveBackendOps *ops, void *backend);

/* CARVE_BACKEND_AUTO counts as one. */
bool carve_backend_exists(CarveBackend id);

/* Whether the caller has left the choice open, and every back end can take its frames. */
bool carve_chooses_by_speed(const CarveHost *host);

/* Describes a frame of the stream's configuration, to which the result may point. */
CarveWork carve_measure_work(const CarveStream *stream, const CarveOptions *options);

/* Tries the allowed back ends in turn, and takes the first that opens, is fast enough for `work`,
 * and that `use` accepts. `work` is NULL while it is not known. */
CarveStatus carve_backends_choose(CarveBackends *backends, const CarveHost *host,
                                  const CarveWork *work, CarveUseBackend *use, void *context);

/* They can be chosen from again afterwards. */
void carve_backends_close(CarveBackends *backends);

#endif

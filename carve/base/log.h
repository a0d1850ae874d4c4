/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An engine's two channels of text: the cause of its last error, and the caller's logger. */

#ifndef CARVE_BASE_LOG_H
#define CARVE_BASE_LOG_H

#include "carve/base/common.h"

enum {
    CARVE_TEXT_SIZE = 256, /* bytes; a longer message is cut short */
};

typedef struct CarveLog {
    CarveLogger logger;
    char error[CARVE_TEXT_SIZE];
} CarveLog;

/* Sends a sentence to the logger, if there is one. `log` may be NULL. */
void carve_log(const CarveLog *log, CarveLogLevel level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Records the cause of an error, and returns `status`. */
CarveStatus carve_fail(CarveLog *log, CarveStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same, for `bytes` that were needed for frames of a size. `kind` is "memory", or says whose.
 */
CarveStatus carve_fail_for_memory(CarveLog *log, const char *kind, CarveSize frame, size_t bytes);

#endif

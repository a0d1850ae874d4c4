/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/base/log.h"

#include <stdarg.h>
#include <stdio.h>

void carve_log(const CarveLog *log, CarveLogLevel level, const char *format, ...)
{
    char message[CARVE_TEXT_SIZE];
    va_list arguments;

    if (!log || !log->logger.write)
        return;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log->logger.write(log->logger.opaque, level, message);
}

CarveStatus carve_fail(CarveLog *log, CarveStatus status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(log->error, sizeof log->error, format, arguments);
    va_end(arguments);
    return status;
}

CarveStatus carve_fail_for_memory(CarveLog *log, const char *kind, CarveSize frame, size_t bytes)
{
    return carve_fail(log, CARVE_ERROR_MEMORY,
                      "Out of %s: carving a %dx%d frame takes another %zu MiB.", kind, frame.width,
                      frame.height, (bytes >> 20) + 1);
}

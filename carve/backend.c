/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/backend.h"

#include <stdarg.h>
#include <stdio.h>

CarveStatus carve_fail(CarveContext *context, CarveStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->error, sizeof context->error, format, arguments);
    va_end(arguments);
    return status;
}

int carve_count_slots(int max_slots, int useful, size_t bytes)
{
    const int affordable = carve_max((int)(CARVE_DELAY_MEMORY / bytes), 1);
    return carve_min(carve_min(max_slots, useful), affordable);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/backend/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "carve/values/map.h"

void carve_report_places(CarveContext *context, CarvePlaces places[2])
{
    CarveMap *map = &context->map;

    carve_uniform_map(map, context->config.in, context->config.out);
    if (map->out.width != map->in.width)
        memcpy(map->across, places[0], sizeof map->across);
    if (map->out.height != map->in.height)
        memcpy(map->down, places[1], sizeof map->down);
}

CarveStatus carve_fail(CarveContext *context, CarveStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->error, sizeof context->error, format, arguments);
    va_end(arguments);
    return status;
}

CarveStatus carve_fail_for_memory(CarveContext *context, size_t bytes)
{
    return carve_fail(context, CARVE_ERROR_MEMORY,
                      "Out of memory: carving a %dx%d frame takes %zu MiB.",
                      context->config.in.width, context->config.in.height, (bytes >> 20) + 1);
}

int carve_count_slots(const CarveConfig *config, int useful, size_t bytes)
{
    const int affordable = carve_max((int)(CARVE_DELAY_MEMORY / bytes), 1);
    const int wanted = carve_min(useful, affordable);
    return config->max_frame_delay < 0 ? wanted
                                       : carve_min(wanted - 1, config->max_frame_delay) + 1;
}

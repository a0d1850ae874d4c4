/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef CARVE_BASE_CLOCK_H
#define CARVE_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

/* Returns the monotonic clock, in nanoseconds. */
static inline int64_t carve_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An arena is one block of memory that is handed out in pieces. Taking from an arena that has no
 * block yet only counts the bytes, so the code that lays out a workspace also measures it. */

#ifndef CARVE_BASE_ARENA_H
#define CARVE_BASE_ARENA_H

#include "carve/base/common.h"

typedef struct CarveArena {
    uint8_t *block;
    size_t used;
} CarveArena;

/* Returns the bytes that a piece takes up, which is `bytes` rounded up to whole cache lines. */
size_t carve_arena_size(size_t bytes);

/* Takes a piece that is aligned to a cache line, and not cleared. It is NULL while measuring. */
void *carve_arena_take(CarveArena *arena, size_t count, size_t size);

/* Takes room for a plane without gaps between its rows. */
CarvePlane carve_take_plane(CarveArena *arena, CarveSize size, int pixel_size);

/* Describes any object in host memory as a plane of one row, so that it can be transferred. */
static inline CarvePlane carve_bytes_plane(const void *data, int bytes)
{
    const CarvePlane plane = {(uint8_t *)data, bytes, bytes, 1, 1, CARVE_MEMORY_HOST};
    return plane;
}

/* Gives the arena a block of the size that it has measured, and starts again from its beginning.
 * Returns false if there is too little memory. */
bool carve_arena_allocate(CarveArena *arena);

void carve_arena_free(CarveArena *arena);

/* The size of a block that serves two uses in turn. */
static inline size_t carve_max_bytes(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/base/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20, /* bytes */
};

size_t carve_arena_size(size_t bytes)
{
    return (bytes + CARVE_CACHE_LINE - 1) / CARVE_CACHE_LINE * CARVE_CACHE_LINE;
}

void *carve_arena_take(CarveArena *arena, size_t count, size_t size)
{
    void *piece = arena->block ? arena->block + arena->used : NULL;
    arena->used += carve_arena_size(count * size);
    return piece;
}

CarvePlane carve_take_plane(CarveArena *arena, CarveSize size, int pixel_size)
{
    const ptrdiff_t stride = (ptrdiff_t)size.width * pixel_size;
    return (CarvePlane){carve_arena_take(arena, size.height, stride),
                        stride,
                        size.width,
                        size.height,
                        pixel_size,
                        CARVE_MEMORY_HOST};
}

bool carve_arena_allocate(CarveArena *arena)
{
    const bool huge = arena->used >= HUGE_PAGE;
    void *block;
    if (posix_memalign(&block, huge ? HUGE_PAGE : CARVE_CACHE_LINE, arena->used))
        return false;
#ifdef MADV_HUGEPAGE
    /* A seam touches every row, and so nearly every small page. Huge pages spare the TLB. */
    if (huge)
        madvise(block, arena->used, MADV_HUGEPAGE);
#endif
    *arena = (CarveArena){.block = block};
    return true;
}

void carve_arena_free(CarveArena *arena)
{
    free(arena->block);
    *arena = (CarveArena){0};
}

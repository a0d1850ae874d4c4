/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/base/plane_copy.h"

#include <string.h>

enum {
    PART_BYTES = 1 << 18, /* Copying this much takes about as long as waking a thread. */
    /* A transposition works on this many columns at a time: a cache line of four-byte pixels. */
    BLOCK = CARVE_CACHE_LINE / sizeof(CarvePixel),
};

void carve_copy(CarvePlane dst, CarvePlane src, CarveSpan rows)
{
    for (int y = rows.begin; y < rows.end; y++) {
        uint8_t *to = carve_row(dst, y);
        const uint8_t *from = carve_row(src, y);

        if (dst.pixel_size == src.pixel_size) {
            memcpy(to, from, (size_t)dst.width * dst.pixel_size);
            continue;
        }
        /* Four bytes move faster than three, and only the last pixel has no room for them. */
        for (int x = 1; x < dst.width; x++, to += dst.pixel_size, from += src.pixel_size)
            memcpy(to, from, 4);
        memcpy(to, from, 3);
    }
}

typedef struct Copy {
    CarvePlane dst, src;
    int n_parts;
} Copy;

static void copy_part(void *context, int index)
{
    const Copy *copy = context;
    carve_copy(copy->dst, copy->src, carve_part(copy->dst.height, index, copy->n_parts));
}

void carve_copy_in_parts(CarveParallelFor *loop, int n_threads, CarvePlane dst, CarvePlane src)
{
    Copy copy = {
        dst, src,
        carve_clamp(dst.width * dst.pixel_size * dst.height / PART_BYTES, 1, CARVE_MAX_TASKS)};

    carve_parallel_for(loop, n_threads, copy_part, &copy, copy.n_parts);
}

/* `size` is the smaller of the two pixel sizes, in bytes. It must be a constant, for speed. */
CARVE_INLINE void transpose(CarvePlane dst, CarvePlane src, CarveSpan rows, const size_t size)
{
    for (int left = 0; left < dst.width; left += BLOCK) {
        const int n = carve_min(BLOCK, dst.width - left);
        for (int y = rows.begin; y < rows.end; y++) {
            uint8_t *to = carve_row(dst, y) + (ptrdiff_t)left * dst.pixel_size;
            const uint8_t *from = carve_row(src, left) + (ptrdiff_t)y * src.pixel_size;
            for (ptrdiff_t i = 0; i < n; i++)
                memcpy(to + i * dst.pixel_size, from + i * src.stride, size);
        }
    }
}

void carve_transpose(CarvePlane dst, CarvePlane src, CarveSpan rows)
{
    if (carve_min(dst.pixel_size, src.pixel_size) == 4)
        transpose(dst, src, rows, 4);
    else
        transpose(dst, src, rows, 3);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The wide work of steady mode and of guided carving, which a back end does: shrinking, stencils,
 * guided seams and resampling.
 *
 * Small planes lie in one shared block. A back end may work on a copy of it, so the host pushes
 * what it has written there, and pulls what it wants to read. Calls go between begin() and end(),
 * and after a failure they do nothing.
 */

#ifndef CARVE_WIDE_H
#define CARVE_WIDE_H

#include "carve/search.h"
#include "carve/stencils.h"

typedef struct CarveWidePlan {
    int n_slots; /* frames that are held */
    size_t shared_bytes;
    CarveSize between; /* of the image between two passes of resampling; may be empty */
} CarveWidePlan;

typedef struct CarveWide CarveWide;

typedef struct CarveWideOps {
    /* For the context's configuration. Sets `shared` and `between`. The block keeps its contents if
     * its size stays, and is otherwise new, which `is_fresh` says. */
    CarveStatus (*prepare)(CarveWide *wide, const CarveWidePlan *plan);

    CarveStatus (*begin)(CarveWide *wide);
    CarveStatus (*end)(CarveWide *wide);

    /* Gives the frame as the back end will read it, until the slot is used again. */
    CarveImage (*hold)(CarveWide *wide, int slot, const CarveImage *frame);
    /* Gives the image to resample into, which deliver() then makes `frame`. */
    CarveImage (*target)(CarveWide *wide, const CarveImage *frame);
    void (*deliver)(CarveWide *wide, const CarveImage *frame);

    /* Sets `room` to a block of the back end's own memory, and `host_room` to one on the host. It
     * may be called once after each prepare(), which frees them. */
    bool (*reserve)(CarveWide *wide, size_t bytes, size_t host_bytes);
    /* Between a plane in each of those. */
    bool (*transfer)(CarveWide *wide, CarvePlane dst, CarvePlane src);

    void (*push)(CarveWide *wide, const void *shared, size_t bytes);
    bool (*pull)(CarveWide *wide, void *shared, size_t bytes);

    void (*shrink)(CarveWide *wide, const CarveShrink *shrink);
    void (*stencil)(CarveWide *wide, CarveStencil stencil, const CarveStencilArgs *args);
    void (*resample)(CarveWide *wide, const CarveWarp *warp);

    /* Leaves the width that it reached in search->progress. */
    bool (*search)(CarveWide *wide, const CarveSearch *search);
} CarveWideOps;

struct CarveWide {
    const CarveWideOps *ops;
    uint8_t *shared, *room, *host_room;
    CarveMemory room_memory;
    bool is_fresh;
    CarveImage between;
};

static inline bool carve_pull_plane(CarveWide *wide, CarvePlane plane)
{
    return wide->ops->pull(wide, plane.data, plane.stride * plane.height);
}

static inline void carve_run_stencil(CarveWide *wide, CarveStencil stencil, CarvePlane dst,
                                     CarvePlane src)
{
    wide->ops->stencil(wide, stencil, &(CarveStencilArgs){.dst = dst, .src = {src}});
}

/* Goes back and forth between two planes, and returns the one that has the result. `src` may be one
 * of them. */
static inline CarvePlane carve_diffuse(CarveWide *wide, CarvePlane src, const CarvePlane planes[2],
                                       int n_steps)
{
    for (int i = 0; i < n_steps; i++) {
        const CarvePlane dst = planes[src.data == planes[0].data];
        CarveStencilArgs args = {.dst = dst, .src = {src}, .values = {src.pixel_size}};
        args.dst.width = args.src[0].width = src.width * src.pixel_size;
        wide->ops->stencil(wide, CARVE_STENCIL_diffuse, &args);
        src = dst;
    }
    return src;
}

#endif

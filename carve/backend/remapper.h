/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The part of exact mode's fast path that serves formats other than packed RGB. It makes a working
 * image of a frame, which the back end carves as it would an RGBA frame. The back end also takes a
 * source map through each pass, and by that the frame's planes are remapped. The ops are those of
 * the general carver, so the two give the same bytes.
 *
 * It is for back ends whose buffer handles are plain addresses.
 */

#ifndef CARVE_BACKEND_REMAPPER_H
#define CARVE_BACKEND_REMAPPER_H

#include "carve/backend/device.h"

/* Runs a pixel op, or queues it behind the frame's other work. */
typedef void CarveOpRunner(void *context, CarveOp op, const CarveOpArgs *args);

typedef struct CarveRemapper {
    /* The frame as far as it is carved, in the remapper's memory or the caller's. It is laid out as
     * a frame after carve_remapper_finish(), and as an image before. */
    CarveImage picture;

    /* The rest is private. */
    CarveDevice device; /* has only run_op(), which calls `run` */
    CarveOpRunner *run;
    void *context;
    /* Each step reads one of a pair, and writes the other. */
    uint8_t *picture_rooms[2], *source_rooms[2];
    uint8_t *first_sources; /* one row, which stands for all */
    CarvePlane sources;
} CarveRemapper;

static inline bool carve_is_remapped(CarveFormat format)
{
    return !carve_is_packed_rgb(carve_format_info(format));
}

/* Returns the bytes that hold a frame or an image at any step. */
size_t carve_remapper_picture_bytes(const CarveConfig *config);

/* Takes all that it needs from an arena in that kind of memory. It keeps `config`. */
void carve_remapper_reserve(CarveRemapper *remapper, CarveArena *arena, CarveMemory memory,
                            const CarveConfig *config, CarveOpRunner *run, void *context);

/* Returns room for a copy of the input, for a back end that cannot read it where it is. */
CarveImage carve_remapper_input_room(const CarveRemapper *remapper);

/* Makes the working image. The frame must stay as it is until its result has been written. */
void carve_remapper_start(CarveRemapper *remapper, const CarveImage *frame, CarvePlane working);

/* Begins a pass that takes a working image of `size` to `new_width`. The back end must then do what
 * CARVE_OP_next_sources does, with the `dst` and src[0] that are returned. */
CarveOpArgs carve_remapper_next_sources(CarveRemapper *remapper, CarveSize size, int new_width,
                                        bool is_first);

/* Follows the last pass on an axis. */
void carve_remapper_end_axis(CarveRemapper *remapper, CarveAxis axis);

/* Follows the last axis. */
void carve_remapper_finish(CarveRemapper *remapper);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One frame in flight on the fast path for exact mode: a queue, its buffers, and the work on it.
 * Seams are found in a working image, and the frame's planes follow by a source map, with the
 * general carver's pixel ops. But the sizes of all passes are known, so nothing is waited for. */

#ifndef CARVE_OPENCL_EXACT_FRAME_H
#define CARVE_OPENCL_EXACT_FRAME_H

#include "carve/backend/frame_store.h"
#include "opencl/device.h"

typedef struct CarveClFrame {
    CarveClDevice device;
    CarveFrameStore store;
    CarveWorkspace workspace;
    /* Each step reads one of a pair, and writes the other. */
    CarveDeviceArena working_rooms[2], source_rooms[2], picture_rooms[2];
    CarveDeviceArena column_room, scratch;
    CarveMirror places; /* a CarvePlaces for each axis */

    /* The frame as far as the queued work carves it. The first two are transposed for the Y axis.
     */
    CarveDevicePlane working, sources;
    CarveDeviceImage picture;
} CarveClFrame;

/* Returns about how many bytes of the device's memory a frame takes. */
size_t carve_cl_frame_memory(CarveClGpu *gpu);

/* The frame must be cleared even if this fails. */
CarveStatus carve_cl_frame_init(CarveClFrame *frame, CarveClGpu *gpu);
void carve_cl_frame_clear(CarveClFrame *frame);

/* Queues all the work of a frame but its download. carve_export_frame() on its store does that. */
void carve_cl_frame_start(CarveClFrame *frame, const CarveImage *input);

#endif

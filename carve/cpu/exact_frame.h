/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exact mode on the CPU, for one frame at a time: the width, then the height, as the width of the
 * transposed frame. */

#ifndef CARVE_CPU_EXACT_FRAME_H
#define CARVE_CPU_EXACT_FRAME_H

#include <stdbool.h>

#include "carve/seam/carve_plane.h"

typedef struct CarveCpuFrame {
    CarveFrameContext frame_context; /* the caller sets this once, */
    CarvePlane input; /* and this for each frame; it must stay as it is until rendered */

    CarvePlaces places[2]; /* across and down, of the sides that change */

    CarveConfig config;
    CarveArena arena;
    CarvePlane upright, transposed; /* four-byte pixels; only those that the config needs */
    CarveArena across, down;        /* where each direction lays out `narrow` */
    CarvePlaneCarver narrow;

    /* To enlarge, each step reads one of two frames and writes the other, in the room of `across`.
     */
    uint8_t *frames[2];
    CarvePlane result;
} CarveCpuFrame;

/* The bytes that carve_cpu_frame_init() allocates. */
size_t carve_cpu_frame_memory(const CarveConfig *config);

/* How many threads, of those available, one frame can keep busy. */
int carve_cpu_frame_threads(const CarveConfig *config, int available);

bool carve_cpu_frame_init(CarveCpuFrame *exact, const CarveConfig *config);
void carve_cpu_frame_clear(CarveCpuFrame *exact);

/* Finds the seams of the input. `context` is a CarveCpuFrame, so that this can be a pool's job. */
void carve_cpu_frame_carve(void *context);

/* Writes the result of an analysis that was not interrupted. */
void carve_cpu_frame_write(CarveCpuFrame *exact, CarvePlane output);

#endif

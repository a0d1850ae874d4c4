/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One frame on the CPU's fast path for exact mode. */

#ifndef CARVE_CPU_EXACT_FRAME_H
#define CARVE_CPU_EXACT_FRAME_H

#include "carve/backend/remapper.h"
#include "carve/seam/carve_plane.h"

typedef struct CarveCpuFrame {
    CarveFrameContext context; /* the caller sets this once */
    /* The picture as far as it is carved. The caller sets this to each input, whose pixels must
     * then stay as they are until the frame is written. */
    CarvePlane plane;
    /* For a format that is remapped, the caller sets this instead, and `plane` is its working
     * image. */
    CarveImage input;
    CarvePlaces places[CARVE_N_AXES]; /* set for the axes that change in length */

    CarveConfig config;
    CarveArena arena;
    /* A step that moves pixels reads one of these and writes the other. While seams are found, the
     * one that does not hold the picture serves the carver, unless that has a block of its own. */
    uint8_t *blocks[2], *carver_block;
    CarvePlaneCarver carver;
    CarveRemapper remapper;
    CarvePlane sources; /* the source map before the pass in hand */
    bool has_seams;     /* `plane` still holds seams that the carver has taken out */
    bool is_transposed;
} CarveCpuFrame;

/* The bytes that carve_cpu_frame_init() allocates. */
size_t carve_cpu_frame_memory(const CarveConfig *config);

/* How many threads, of those available, one frame can keep busy. */
int carve_cpu_frame_threads(const CarveConfig *config, int available);

bool carve_cpu_frame_init(CarveCpuFrame *frame, const CarveConfig *config);
void carve_cpu_frame_clear(CarveCpuFrame *frame);

/* Finds the input's seams. `self` is a CarveCpuFrame, so that this can be a thread pool's job. */
void carve_cpu_frame_carve(void *self);

/* These write the result: of packed RGB, and of a format that is remapped. Carving must not have
 * been interrupted. */
void carve_cpu_frame_write(CarveCpuFrame *frame, CarvePlane output);
void carve_cpu_frame_write_remapped(const CarveCpuFrame *frame, const CarveImage *output);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The resampling of ops/resample.h on the CPU. It cuts a plane into tiles for the kernels, and
 * copies those that are too small for them, or whose pixels have three bytes. */

#ifndef CARVE_CPU_RESAMPLE_H
#define CARVE_CPU_RESAMPLE_H

#include "carve/base/arena.h"
#include "carve/dsp/resample_dsp.h"

/* The scratch memory of one thread. */
typedef struct CarveResampler {
    const CarveResampleDsp *dsp;
    int32_t *positions; /* of the pixels' edges, along the mesh */
    int32_t *edges[2];  /* their sources, in an even and an odd row of the mesh */
    CarveFootprints *footprints;
    uint8_t *in, *out; /* copies of a tile's source and result */
    void *scratch;     /* the kernel's */
} CarveResampler;

/* Takes room for lines of up to `length` samples, in the source and in the result. */
void carve_resampler_reserve(CarveResampler *resampler, CarveArena *arena, int length);

/* Makes the result's rows in the span `about`, after moving each of its ends up to the edge of a
 * tile. Spans that together cover the plane still do so then. Threads may make different spans at
 * once, each with its own resampler. */
void carve_resample(const CarveResampler *resampler, const CarveResampleArgs *args,
                    CarveSpan about);

#endif

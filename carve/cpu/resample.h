/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The resampling of ops/resample.h on the CPU, a line at a time. Vertical resampling through a mesh
 * transposes strips of columns, so that it can use the same kernels. */

#ifndef CARVE_CPU_RESAMPLE_H
#define CARVE_CPU_RESAMPLE_H

#include "carve/dsp/dsp.h"

/* The scratch memory of one thread. */
typedef struct CarveResampler {
    const CarveDsp *dsp;
    /* The sources of the samples' edges, in the mesh's rows before and after the interval. */
    int32_t *edges[2];
    CarveFootprints footprints;
    CarveTaps taps;
    int interval, max_taps;
    /* A line of each channel. For four-byte pixels, the first of each pair holds the line. */
    int16_t *in[2], *out[2];
    uint8_t *strips[2]; /* a strip of the source and one of the result, transposed */
} CarveResampler;

/* Takes room for lines of up to `length` samples, in the source and in the result. */
void carve_resampler_reserve(CarveResampler *resampler, CarveArena *arena, int length);

/* Resamples part `index` of `n_parts`. The parts may run at once, each with its own resampler. */
void carve_resample(CarveResampler *resampler, const CarveResampleArgs *args, int index,
                    int n_parts);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A warp on the CPU. */

#ifndef CARVE_CPU_RESAMPLE_H
#define CARVE_CPU_RESAMPLE_H

#include "carve/dsp/dsp.h"

/* One thread's room. */
typedef struct CarveResampler {
    const CarveDsp *dsp;
    int32_t *edges[2]; /* in the rows of the map before and after the band */
    CarveFootprints footprints;
    CarveTaps taps;
    int interval, max_taps;
    int16_t *in[2], *out[2]; /* a line of each channel; or, as one, of four-byte pixels */
    uint8_t *strips[2];      /* columns of the source and the result, as rows */
} CarveResampler;

/* For lines of up to `length` samples, on either side. */
void carve_resampler_layout(CarveResampler *resampler, CarveArena *arena, int length);

/* Does part `index` of `n_parts`, which may be done side by side. */
void carve_resample(CarveResampler *resampler, const CarveResampleArgs *args, int index,
                    int n_parts);

#endif

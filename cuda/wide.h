/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The device's side of carve/wide.h. The host's shared block is pinned, and has a twin there. */

#ifndef CARVE_CUDA_WIDE_H
#define CARVE_CUDA_WIDE_H

#include "cuda/pass.h"

typedef struct CarveCudaWide {
    CarveWide base;
    CarveCudaStream stream;
    size_t shared_bytes;
    uint8_t *twin;

    uint8_t *pinned; /* a frame on its way up or down */
    uint8_t *block;  /* on the device, for all that follows */

    CarveImage result;
    uint8_t *frames; /* one for each slot */
} CarveCudaWide;

void carve_cuda_wide_init(CarveCudaWide *cuda, CarveCudaDevice *device);

/* The context must be current. */
void carve_cuda_wide_clear(CarveCudaWide *cuda);

#endif

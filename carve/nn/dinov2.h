/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * DINOv2-small (Oquab et al., 2023), a vision transformer, in int8. It cuts a picture into patches,
 * and adds a class token that sums them up. In the last layer, that token attends mostly to the
 * picture's subject.
 */

#ifndef CARVE_NN_DINOV2_H
#define CARVE_NN_DINOV2_H

#include "carve/base/common.h"
#include "carve/nn/model.h"

enum {
    CARVE_PATCH = 14, /* pixels a side */
    CARVE_MAX_PATCHES = 160,
};

/* models/subject.py writes its file. */
extern const CarveModelSpec carve_dinov2_model;

typedef struct CarveDinov2 CarveDinov2;

/* The weights are used in place, so they must outlive the network. `simd` is a level that the CPU
 * has. Returns NULL if out of memory. */
CarveDinov2 *carve_dinov2_new(const void *weights, CarveSimd simd);

/* Takes NULL. */
void carve_dinov2_free(CarveDinov2 *net);

/* The picture has four bytes a pixel: R, G, B and one that is ignored. It is a whole number of
 * patches in any shape, from one to CARVE_MAX_PATCHES. For each patch in row order, `attention`
 * gets the class token's attention, averaged over the heads. These are from 0 to 1, and what their
 * sum lacks of 1 is the token's attention to itself. They are the same bytes on every CPU.
 * This allocates nothing. One thread at a time may run a network. */
void carve_dinov2_run(CarveDinov2 *net, CarvePlane rgbx, float *attention);

#endif

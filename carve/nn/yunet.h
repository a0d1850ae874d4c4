/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds upright faces with YuNet (Wu, Peng and Yu, 2023). With the weights that the installer
 * writes, the results are the same bytes at every SIMD level and on every CPU. */

#ifndef CARVE_NN_YUNET_H
#define CARVE_NN_YUNET_H

#include "carve/nn/model.h"

enum {
    CARVE_YUNET_MULTIPLE = 32,   /* each side of a picture is a multiple of this */
    CARVE_YUNET_MAX_SIDE = 1024, /* pixels */
};

extern const CarveModelSpec carve_yunet_model;

/* All lengths are in pixels of the picture. A face may reach beyond the picture, but whatever the
 * weights are, no length exceeds 8 * CARVE_YUNET_MAX_SIDE, and no side is less than 1. */
typedef struct CarveFace {
    float x, y, width, height; /* x and y are the top left corner */
    float score;               /* from 0 to 1 */
    /* The x and y of both eyes, the tip of the nose, and both corners of the mouth. Of each pair,
     * the one on the picture's left comes first. */
    float landmarks[5][2];
} CarveFace;

typedef struct CarveYunet CarveYunet;

/* Makes room for pictures of up to `max_area` pixels. The `weights` are those of carve_yunet_model,
 * and must outlive the network. `simd` is a level that the CPU has, and not CARVE_SIMD_AUTO.
 * Returns NULL if out of memory. */
CarveYunet *carve_yunet_new(const void *weights, CarveSimd simd, int max_area);

/* Takes NULL. */
void carve_yunet_free(CarveYunet *net);

/* Writes up to `max_faces` faces that score at least `min_score`, the best first, after non-maximum
 * suppression, and returns their number. A pixel is four bytes: red, green, blue, and one that is
 * ignored. This allocates nothing. One thread at a time may use a network. */
int carve_yunet_run(CarveYunet *net, CarvePlane rgbx, float min_score, CarveFace *faces,
                    int max_faces);

#endif

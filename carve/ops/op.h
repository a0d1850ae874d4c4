/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What all ops share. A op sets pixel (x, y) of `dst`. `near_edge` is false where it is
 * known that no column within the op's reach lies outside, which lets loops be vectorised. */

#ifndef CARVE_OPS_OP_H
#define CARVE_OPS_OP_H

#include "carve/ops/resample.h"

enum {
    CARVE_OP_TAPS = 20,
};

/* On a GPU these lie in constant memory, as all arguments of a kernel do. */
typedef struct CarveOpArgs {
    CarvePlane dst, src[3];
    int values[6];
    struct {
        int16_t offset, weight; /* the offset is in samples */
    } taps[CARVE_OP_TAPS];
} CarveOpArgs;

#define CARVE_OP(name)                                                                             \
    CARVE_INLINE void carve_op_##name(const CarveOpArgs *a, int x, int y,                          \
                                      __attribute__((unused)) bool near_edge)

CARVE_INLINE uint32_t *carve_pixels(CarvePlane plane, int y)
{
    return (uint32_t *)carve_row(plane, y);
}

CARVE_INLINE uint16_t *carve_words(CarvePlane plane, int y)
{
    return (uint16_t *)carve_row(plane, y);
}

CARVE_INLINE int carve_channel(uint32_t pixel, int channel)
{
    return (int)(pixel >> 8 * channel & 0xff);
}

/* Outside a plane, its border repeats. */
CARVE_INLINE int carve_nearest_row(CarvePlane plane, int y)
{
    return carve_clamp(y, 0, plane.height - 1);
}

CARVE_INLINE int carve_nearest_column(CarvePlane plane, int x, bool near_edge)
{
    return near_edge ? carve_clamp(x, 0, plane.width - 1) : x;
}

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Vectors of 32-bit lanes, of any width, for the resampling kernels. The file that includes this
 * defines N_LANES, the type Vector, V(name) for its intrinsics, and the functions that are only
 * declared here. */

#ifndef CARVE_DSP_X86_LANES_H
#define CARVE_DSP_X86_LANES_H

#include "carve/base/common.h"

typedef int32_t Lanes __attribute__((vector_size(sizeof(Vector)), may_alias));
typedef int32_t UnalignedLanes __attribute__((vector_size(sizeof(Vector)), may_alias, aligned(1)));

/* Returns window[index % N_LANES] in each lane. */
CARVE_INLINE Vector look_up(const uint32_t *window, Vector index);
/* Returns `fresh` in the lanes where `where` is not negative, and `old` in the others. */
CARVE_INLINE Vector replace(Vector old, Vector fresh, Lanes where);
/* These move N_LANES pixels of `size` bytes, each in the low bytes of a lane. */
CARVE_INLINE Vector load_pixels(const uint8_t *pixels, int size);
CARVE_INLINE void store_pixels(uint8_t *pixels, Vector lanes, int size);
/* Transposes four vectors as a matrix of 128-bit parts, or two if they have only two parts. */
CARVE_INLINE void transpose_parts(Vector *vectors, ptrdiff_t step);
/* Returns 16 bytes in each 128-bit part. */
CARVE_INLINE Vector repeat(__m128i part);

CARVE_INLINE Vector load(const void *from)
{
    return (Vector) * (const UnalignedLanes *)from;
}

CARVE_INLINE void store(void *to, Vector vector)
{
    *(UnalignedLanes *)to = (Lanes)vector;
}

CARVE_INLINE void transpose(Vector v[N_LANES])
{
    CARVE_UNROLL
    for (Vector *four = v; four < v + N_LANES; four += 4) {
        const Vector a = V(unpacklo_epi32)(four[0], four[1]),
                     b = V(unpackhi_epi32)(four[0], four[1]),
                     c = V(unpacklo_epi32)(four[2], four[3]),
                     d = V(unpackhi_epi32)(four[2], four[3]);
        four[0] = V(unpacklo_epi64)(a, c);
        four[1] = V(unpackhi_epi64)(a, c);
        four[2] = V(unpacklo_epi64)(b, d);
        four[3] = V(unpackhi_epi64)(b, d);
    }
    CARVE_UNROLL
    for (int i = 0; i < 4; i++)
        transpose_parts(v + i, 4);
}

#endif

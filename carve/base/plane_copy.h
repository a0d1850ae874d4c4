/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Copies between planes, straight or transposed. A copy may also pad pixels from three bytes to
 * four, or drop that padding. */

#ifndef CARVE_BASE_PLANE_COPY_H
#define CARVE_BASE_PLANE_COPY_H

#include "carve/base/common.h"
#include "carve/base/thread_pool.h"

/* Each of these fills `rows` of `dst`. The fourth byte of a padded pixel is undefined. Only
 * pixels of three or four bytes can be transposed. */
void carve_copy(CarvePlane dst, CarvePlane src, CarveSpan rows);
void carve_transpose(CarvePlane dst, CarvePlane src, CarveSpan rows);

/* Copies all rows, on up to `n_threads` threads. */
void carve_copy_in_parts(CarveParallelFor *loop, int n_threads, CarvePlane dst, CarvePlane src);

#endif

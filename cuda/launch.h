/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One pass of seams on a GPU: the planes that the kernels need, and their launches. */

#ifndef CARVE_CUDA_LAUNCH_H
#define CARVE_CUDA_LAUNCH_H

#include "carve/base/arena.h"
#include "cuda/stream.h"

/* A launch ends after about this many entries of the DP. That takes a small part of the seconds
 * which a display's watchdog allows a kernel. Tests lower it. */
extern int carve_cuda_entries_per_launch;

/* Takes a pass's planes from an arena of device memory. The caller still has to set `src`. */
CarveCudaPass carve_cuda_pass_reserve(CarveArena *arena, CarveSize size);

/* Returns how many blocks a pass needs. Each fills a multiprocessor. */
int carve_cuda_pass_blocks(const CarveCudaGpu *gpu, CarveSize size);

/* Queues the removal of seams, until `width` columns are left. `n_frames` share the GPU. */
void carve_cuda_find_seams(CarveCudaStream *stream, CarveCudaPass *pass, int width, int n_frames);

/* Queues the general DP. Its progress must have been set to the full width. */
void carve_cuda_general_dp(CarveCudaStream *stream, CarveCudaGeneralDp args);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Seams in one direction: the planes that the kernels need, and their launches. */

#ifndef CARVE_CUDA_LAUNCH_H
#define CARVE_CUDA_LAUNCH_H

#include "carve/base/arena.h"
#include "cuda/stream.h"

/* The cells of DP after which a launch ends: a small part of the seconds that a display's watchdog
 * allows. Tests lower it. */
extern int carve_cuda_cells_per_launch;

/* In an arena of device memory. `src` is still to be set. */
CarveCudaPass carve_cuda_pass_layout(CarveArena *arena, CarveSize size);

/* How many multiprocessors' worth of blocks a pass needs. */
int carve_cuda_pass_blocks(const CarveCudaGpu *gpu, CarveSize size);

/* Queues the removal of seams, until `width` columns are left. `n_frames` share the GPU. */
void carve_cuda_find_seams(CarveCudaStream *stream, CarveCudaPass *pass, int width, int n_frames);

/* Queues the general DP. Its progress must have been set to the full width. */
void carve_cuda_general_dp(CarveCudaStream *stream, CarveCudaGeneralDp args);

#endif

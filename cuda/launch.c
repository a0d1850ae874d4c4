/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/launch.h"

enum {
    /* The DP is bound by latency, so a row of fewer columns than this takes just as long. */
    SLOWEST_WIDTH = 2048,
    /* Closing rows can use more blocks than the DP. A frame asks for a block for each
     * MOST_ROWS_PER_BLOCK rows and, on an idle GPU, takes up to one for each
     * LEAST_ROWS_PER_BLOCK. */
    MOST_ROWS_PER_BLOCK = 128,
    LEAST_ROWS_PER_BLOCK = CARVE_SEAM_THREADS / CARVE_WARP_SIZE,
};

int carve_cuda_entries_per_launch = 1 << 30;

CarveCudaPass carve_cuda_pass_reserve(CarveArena *arena, CarveSize size)
{
    const int n_bands = carve_div_up(size.height, CARVE_CUDA_BAND),
              n_rows = n_bands * CARVE_CUDA_BAND;
    CarveCudaPass pass = {.n_bands = n_bands,
                          .lead = n_rows - size.height,
                          .stride = carve_round_up(size.width, CARVE_CUDA_CHUNK)};

    pass.energy = carve_arena_take(arena, n_rows, pass.stride * sizeof *pass.energy);
    pass.column = carve_arena_take(arena, n_rows, pass.stride * sizeof *pass.column);
    pass.packed = carve_arena_take(arena, n_bands + 1, pass.stride * sizeof *pass.packed);
    pass.seam = carve_arena_take(arena, n_rows, sizeof *pass.seam);
    pass.beside = carve_arena_take(arena, n_rows, 4 * sizeof *pass.beside);
    return pass;
}

int carve_cuda_pass_blocks(const CarveCudaGpu *gpu, CarveSize size)
{
    const int useful =
        carve_max(carve_div_up(size.width, CARVE_BLOCK_SPAN), size.height / MOST_ROWS_PER_BLOCK);
    return carve_clamp(gpu->n_resident, 1, useful);
}

static int seams_per_launch(CarveSize size)
{
    return carve_max(
        carve_cuda_entries_per_launch / carve_max(size.width, SLOWEST_WIDTH) / size.height, 1);
}

/* Makes a cooperative launch. It takes more blocks than it needs if the `n_frames` in flight leave
 * that much of the GPU idle. */
static void launch_together(CarveCudaStream *stream, CUfunction kernel, void *argument,
                            CarveSize size, int n_frames)
{
    const CarveCudaGpu *gpu = stream->gpu;
    const int spare = carve_min(gpu->n_resident / n_frames, size.height / LEAST_ROWS_PER_BLOCK);

    CARVE_CU(&stream->gpu->driver, cuLaunchCooperativeKernel, kernel,
             carve_max(carve_cuda_pass_blocks(gpu, size), spare), 1, 1, CARVE_SEAM_THREADS, 1, 1, 0,
             stream->stream, &argument);
}

void carve_cuda_find_seams(CarveCudaStream *stream, CarveCudaPass *pass, int width, int n_frames)
{
    CarveCudaGpu *gpu = stream->gpu;
    const CarveSize size = carve_plane_size(pass->src);

    carve_cuda_launch(stream, gpu->carve_energy, pass,
                      (CarveSize){pass->stride, pass->lead + size.height});
    for (pass->width = size.width; pass->width > width; pass->width -= pass->n_seams) {
        pass->n_seams = carve_min(pass->width - width, seams_per_launch(size));
        launch_together(stream, gpu->carve_seams, pass, size, n_frames);
    }
}

void carve_cuda_general_dp(CarveCudaStream *stream, CarveCudaGeneralDp args)
{
    const CarveSize size = carve_plane_size(args.dp.working);
    const int min_width = args.dp.params.min_width;

    for (int width = size.width; width > min_width;) {
        width = args.dp.params.min_width = carve_max(width - seams_per_launch(size), min_width);
        launch_together(stream, stream->gpu->carve_general_seams, &args, size, 1);
    }
}

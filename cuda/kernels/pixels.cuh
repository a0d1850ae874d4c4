/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The fast path's kernels that have a thread for each pixel. Four-byte pixels must be aligned. */

#ifndef CARVE_CUDA_KERNELS_PIXELS_CUH
#define CARVE_CUDA_KERNELS_PIXELS_CUH

#include "carve/ops/energy.h"
#include "cuda/kernels/kernels.h"

static __device__ __forceinline__ int pixel_x()
{
    return blockIdx.x * CARVE_WARP_SIZE + threadIdx.x;
}

static __device__ __forceinline__ int pixel_y()
{
    return blockIdx.y * CARVE_PIXEL_ROWS + threadIdx.y;
}

static __device__ __forceinline__ bool is_inside(const CarvePlane &plane)
{
    return pixel_x() < plane.width && pixel_y() < plane.height;
}

/* Outside the plane, the border repeats. */
static __device__ __forceinline__ uint32_t load_pixel(const CarvePlane &plane, int x, int y)
{
    const uint8_t *pixel = carve_row(plane, carve_clamp(y, 0, plane.height - 1)) +
                           carve_clamp(x, 0, plane.width - 1) * plane.pixel_size;
    if (plane.pixel_size == 4)
        return *reinterpret_cast<const uint32_t *>(pixel);
    return pixel[0] | pixel[1] << 8 | pixel[2] << 16;
}

static __device__ __forceinline__ void store_pixel(const CarvePlane &plane, int x, int y,
                                                   uint32_t value)
{
    uint8_t *pixel = carve_row(plane, y) + x * plane.pixel_size;
    if (plane.pixel_size == 4)
        *reinterpret_cast<uint32_t *>(pixel) = value;
    else
        for (int i = 0; i < 3; i++)
            pixel[i] = value >> 8 * i;
}

static __device__ __forceinline__ int first_energy(const CarveCudaPass &p, int x, int y)
{
    return carve_dual_gradient(load_pixel(p.src, x - 1, y), load_pixel(p.src, x + 1, y),
                               load_pixel(p.src, x, y - 1), load_pixel(p.src, x, y + 1), p.colour);
}

/* Sets the first energy and the column of every entry, and the packed costs above the first
 * band. */
extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS)
    carve_energy(const CarveCudaPass p)
{
    const int x = pixel_x(), row = pixel_y(), y = row - p.lead;
    if (x >= p.stride)
        return;

    p.column[row * p.stride + x] = x;
    p.energy[row * p.stride + x] = y < 0 || x >= p.src.width ? 0 : first_energy(p, x, y);
    if (row == 0)
        p.packed[x] = 0;
}

extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS)
    carve_gather(const CarveCudaPass p)
{
    const int x = pixel_x(), y = pixel_y();

    if (is_inside(p.dst))
        store_pixel(p.dst, x, y, load_pixel(p.src, p.column[(y + p.lead) * p.stride + x], y));
}

/* Widens the picture, by doubling every column but the p.width that are kept in each row. */
extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS)
    carve_insert(const CarveCudaPass p)
{
    const int x = pixel_x(), y = pixel_y();
    if (!is_inside(p.dst))
        return;

    const int at = carve_inserted_source(p.column + (y + p.lead) * p.stride, p.width, x);
    store_pixel(p.dst, x, y,
                carve_mean_pixel(load_pixel(p.src, at / 2, y), load_pixel(p.src, (at + 1) / 2, y)));
}

/* Takes each place of one axis of the map through the pass. */
extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS)
    carve_move_places(const CarveCudaPass p)
{
    if (pixel_x() > CARVE_KNOTS || pixel_y() >= CARVE_MAP_ROWS)
        return;

    const uint16_t *kept = p.column + (carve_map_line(pixel_y(), p.src.height) + p.lead) * p.stride;
    int32_t &place = p.places[pixel_y() * (CARVE_KNOTS + 1) + pixel_x()];
    const int from = p.is_first_pass ? carve_uniform_place(pixel_x(), p.src.width) : place;
    place = carve_place_after_pass(from, kept, p.width, p.dst.width > p.src.width);
}

extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS)
    carve_copy_bytes(const CarveCudaPass p)
{
    if (pixel_x() < p.src.width * p.src.pixel_size && pixel_y() < p.src.height)
        carve_row(p.dst, pixel_y())[pixel_x()] = carve_row(p.src, pixel_y())[pixel_x()];
}

/* A block transposes a square in shared memory, so that it both reads and writes along rows. */
extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS)
    carve_transpose_tiles(const CarveCudaPass p)
{
    /* The extra column avoids bank conflicts. */
    __shared__ uint32_t tile[CARVE_WARP_SIZE][CARVE_WARP_SIZE + 1];
    const int left = blockIdx.x * CARVE_WARP_SIZE, top = blockIdx.y * CARVE_WARP_SIZE,
              lane = threadIdx.x;

    for (int i = threadIdx.y; i < CARVE_WARP_SIZE; i += CARVE_PIXEL_ROWS)
        tile[i][lane] = load_pixel(p.src, top + lane, left + i);
    __syncthreads();
    for (int i = threadIdx.y; i < CARVE_WARP_SIZE; i += CARVE_PIXEL_ROWS)
        if (left + lane < p.dst.width && top + i < p.dst.height)
            store_pixel(p.dst, left + lane, top + i, tile[lane][i]);
}

#endif

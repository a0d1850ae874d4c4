/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What differs among the three languages that compile the work on pixels: C, CUDA and OpenCL C 1.2.
 * The last has no standard headers and need not have doubles, and each of its pointers names the
 * memory that it points into. */

#ifndef CARVE_BASE_LANGUAGE_H
#define CARVE_BASE_LANGUAGE_H

#ifdef __CUDACC__
#define CARVE_INLINE static __host__ __device__ __forceinline__
#else
#define CARVE_INLINE static inline __attribute__((always_inline))
#endif

/* Put this before a short loop whose length is a constant, to have it unrolled. */
#if defined(__CUDA_ARCH__) || defined(__clang__) || defined(__OPENCL_VERSION__)
#define CARVE_UNROLL _Pragma("unroll")
#else
#define CARVE_UNROLL _Pragma("GCC unroll 32")
#endif

#ifndef __OPENCL_VERSION__

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Marks a pointer into a plane or a table, as against one to a local variable. */
#define CARVE_GLOBAL

/* Holds integers of up to 53 bits. Doubles divide them more quickly than 64-bit integers do. */
typedef double CarveWide;

CARVE_INLINE int32_t carve_float_bits(float value)
{
    int32_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The addresses need not be aligned. */
CARVE_INLINE void carve_copy_4_bytes(uint8_t *dst, const uint8_t *src)
{
    memcpy(dst, src, 4);
}

#else

typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;

#define UINT8_MAX UCHAR_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MAX INT_MAX

#define CARVE_GLOBAL __global

typedef long CarveWide;

#define carve_float_bits(value) as_int(value)
#define carve_copy_4_bytes(dst, src) vstore4(vload4(0, src), 0, dst)

#endif

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Public structs that start with their size, which the caller's header may have longer or shorter
 * than the library's. */

#ifndef CARVE_BASE_SIZED_H
#define CARVE_BASE_SIZED_H

#include <stddef.h>
#include <string.h>

/* The size of a struct up to the end of a member. That of its first version is the least allowed.
 */
#define CARVE_SIZE_THROUGH(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

/* Copies the members that both structs have, and zeroes the rest of `dst`. Its size stays. */
static inline void carve_copy_sized(void *dst, const void *src)
{
    const size_t dst_size = *(const size_t *)dst, src_size = *(const size_t *)src;

    memset(dst, 0, dst_size);
    memcpy(dst, src, dst_size < src_size ? dst_size : src_size);
    *(size_t *)dst = dst_size;
}

#endif

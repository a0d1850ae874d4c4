/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A device's memory, as the code above it sees it: a handle that it cannot look into, and an
 * offset. Only the back end knows whether a handle is an address. */

#ifndef CARVE_BACKEND_BUFFER_H
#define CARVE_BACKEND_BUFFER_H

#include "carve/base/format.h"

/* This struct is never defined. */
typedef struct CarveBuffer CarveBuffer;

typedef struct CarveDevicePlane {
    CarveBuffer *buffer;
    ptrdiff_t offset, stride; /* bytes */
    int width, height;
    int pixel_size; /* bytes */
} CarveDevicePlane;

typedef struct CarveDeviceImage {
    CarveDevicePlane planes[CARVE_MAX_PLANES];
    int n_planes;
} CarveDeviceImage;

/* A plane with a copy on each side. The two agree only after an upload or a download. */
typedef struct CarveMirror {
    CarvePlane host;
    CarveDevicePlane device;
} CarveMirror;

/* As CarveArena: without a buffer, it only measures. */
typedef struct CarveDeviceArena {
    CarveBuffer *buffer;
    size_t used;
} CarveDeviceArena;

/* Each takes room without gaps between its rows. */
CarveDevicePlane carve_take_device_plane(CarveDeviceArena *arena, CarveSize size, int pixel_size);
CarveDeviceImage carve_take_device_image(CarveDeviceArena *arena, CarveFormat format,
                                         CarveSize size);

/* Takes plain bytes, and returns an arena in which to lay out different things at different times.
 */
CarveDeviceArena carve_take_device_bytes(CarveDeviceArena *arena, size_t bytes);

static inline CarveSize carve_device_size(CarveDevicePlane plane)
{
    return (CarveSize){plane.width, plane.height};
}

/* A box of a plane, which must lie inside it. */
static inline CarveDevicePlane carve_device_crop(CarveDevicePlane plane, CarveBox box)
{
    plane.offset += box.y * plane.stride + (ptrdiff_t)box.x * plane.pixel_size;
    plane.width = box.width;
    plane.height = box.height;
    return plane;
}

/* A plane of another shape, without gaps, in the room of `plane`. */
static inline CarveDevicePlane carve_device_reshape(CarveDevicePlane plane, CarveSize size)
{
    plane.stride = (ptrdiff_t)size.width * plane.pixel_size;
    plane.width = size.width;
    plane.height = size.height;
    return plane;
}

/* The plane that holds R, G or B, or Y, Cb or Cr, from that component's first sample on. */
static inline CarveDevicePlane carve_device_component(const CarveDeviceImage *image,
                                                      const CarveFormatInfo *format, int component)
{
    CarveDevicePlane plane = image->planes[format->colours[component].plane];

    plane.offset += format->colours[component].channel * format->depth.bytes;
    return plane;
}

static inline bool carve_same_start(CarveDevicePlane a, CarveDevicePlane b)
{
    return a.buffer == b.buffer && a.offset == b.offset;
}

#endif

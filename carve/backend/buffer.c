/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/backend/buffer.h"

CarveDeviceArena carve_take_device_bytes(CarveDeviceArena *arena, size_t bytes)
{
    const CarveDeviceArena room = *arena;

    arena->used += carve_arena_size(bytes);
    return room;
}

CarveDevicePlane carve_take_device_plane(CarveDeviceArena *arena, CarveSize size, int pixel_size)
{
    const CarveDeviceArena room =
        carve_take_device_bytes(arena, (size_t)carve_area(size) * pixel_size);

    return carve_device_reshape(
        (CarveDevicePlane){room.buffer, (ptrdiff_t)room.used, .pixel_size = pixel_size}, size);
}

CarveDeviceImage carve_take_device_image(CarveDeviceArena *arena, CarveFormat format,
                                         CarveSize size)
{
    const CarveImage shape = carve_image_shape(format, size);
    CarveDeviceImage image = {.n_planes = shape.n_planes};

    for (int i = 0; i < shape.n_planes; i++)
        image.planes[i] = carve_take_device_plane(arena, carve_plane_size(shape.planes[i]),
                                                  shape.planes[i].pixel_size);
    return image;
}

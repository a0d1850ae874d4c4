/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/base/format.h"

#include <string.h>

#include "carve/base/format_table.h"

#define LIST(...) __VA_ARGS__
#define DEPTH(bytes, shift, bits) bytes, shift, bits, (1 << (bits)) - 1
#define COUNT_PLANES(...) (sizeof((int[][5]){__VA_ARGS__}) / sizeof(int[5]))
#define FORMAT(name, model, depth, planes, colours)                                                \
    [CARVE_FORMAT_##name] = {                                                                      \
        CARVE_MODEL_##model, {DEPTH depth}, COUNT_PLANES planes, {LIST planes}, {LIST colours}},

static const CarveFormatInfo formats[CARVE_N_FORMATS] = {CARVE_FORMATS(FORMAT)};

const CarveFormatInfo *carve_format_info(CarveFormat format)
{
    return (unsigned)format < CARVE_N_FORMATS ? &formats[format] : NULL;
}

uint32_t carve_colour_mask(CarveFormat format)
{
    const CarveFormatInfo *info = &formats[format];
    uint8_t bytes[sizeof(CarvePixel)] = {0};
    uint32_t mask;

    for (int i = 0; i < 3; i++)
        bytes[carve_is_packed_rgb(info) ? info->colours[i].channel : i] = 0xff;
    memcpy(&mask, bytes, sizeof mask);
    return mask;
}

CarveImage carve_image_shape(CarveFormat format, CarveSize size)
{
    const CarveFormatInfo *info = &formats[format];
    CarveImage image = {.n_planes = info->n_planes};

    for (int i = 0; i < info->n_planes; i++)
        image.planes[i] = (CarvePlane){
            .width = carve_div_up(size.width, 1 << info->planes[i].log_x),
            .height = carve_div_up(size.height, 1 << info->planes[i].log_y),
            .pixel_size = info->planes[i].n_channels * info->depth.bytes,
        };
    return image;
}

CarveImage carve_frame_image(const CarveFrame *frame, CarveFormat format, CarveSize size)
{
    const CarveFormatInfo *info = &formats[format];
    CarveImage image = carve_image_shape(format, size);

    /* A group holds one sample of the second plane. */
    if (carve_is_interleaved(info)) {
        image = (CarveImage){{image.planes[1]}, 1};
        image.planes[0].pixel_size *= info->planes[1].step;
    }
    for (int i = 0; i < image.n_planes; i++) {
        image.planes[i].data = frame->data[i];
        image.planes[i].stride = frame->stride[i];
        image.planes[i].memory = frame->memory;
    }
    return image;
}

CarveImage carve_image_in_frame(const CarveImage *frame, CarveFormat format, CarveSize size)
{
    const CarveFormatInfo *info = &formats[format];

    if (!carve_is_interleaved(info))
        return *frame;

    CarveImage image = carve_image_shape(format, size);
    for (int i = 0; i < image.n_planes; i++) {
        image.planes[i].data = frame->planes[0].data + info->planes[i].first * info->depth.bytes;
        image.planes[i].stride = frame->planes[0].stride;
        image.planes[i].pixel_size *= info->planes[i].step;
        image.planes[i].memory = frame->planes[0].memory;
    }
    return image;
}

static CarveImage take_planes(CarveArena *arena, CarveImage image)
{
    for (CarvePlane *plane = image.planes; plane < image.planes + image.n_planes; plane++)
        *plane = carve_take_plane(arena, carve_plane_size(*plane), plane->pixel_size);
    return image;
}

CarveImage carve_take_frame(CarveArena *arena, CarveFormat format, CarveSize size)
{
    return take_planes(arena, carve_frame_image(&(CarveFrame){0}, format, size));
}

CarveImage carve_take_image(CarveArena *arena, CarveFormat format, CarveSize size)
{
    return take_planes(arena, carve_image_shape(format, size));
}

size_t carve_image_memory(CarveFormat format, CarveSize size)
{
    CarveArena arena = {0};
    carve_take_image(&arena, format, size);
    return arena.used;
}

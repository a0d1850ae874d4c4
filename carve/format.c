/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/format.h"

#include <string.h>

/* clang-format off */
#define RGB(n, r, g, b) {CARVE_MODEL_RGB, {1, 0, 255}, 1, {{n, 0, 0}}, {{0, r}, {0, g}, {0, b}}}
#define YCBCR CARVE_MODEL_YCBCR

static const CarveFormatInfo formats[CARVE_N_FORMATS] = {
    [CARVE_FORMAT_RGB]     = RGB(3, 0, 1, 2),
    [CARVE_FORMAT_RGBA]    = RGB(4, 0, 1, 2),
    [CARVE_FORMAT_ARGB]    = RGB(4, 1, 2, 3),
    [CARVE_FORMAT_BGR]     = RGB(3, 2, 1, 0),
    [CARVE_FORMAT_BGRA]    = RGB(4, 2, 1, 0),
    [CARVE_FORMAT_ABGR]    = RGB(4, 3, 2, 1),
    [CARVE_FORMAT_GRAY8]   = {CARVE_MODEL_GREY, {1, 0, 255}, 1, {{1, 0, 0}}, {{0, 0}}},
    [CARVE_FORMAT_I420]    = {YCBCR, {1, 0, 255},  3, {{1, 0, 0}, {1, 1, 1}, {1, 1, 1}}, {{0, 0}, {1, 0}, {2, 0}}},
    [CARVE_FORMAT_YV12]    = {YCBCR, {1, 0, 255},  3, {{1, 0, 0}, {1, 1, 1}, {1, 1, 1}}, {{0, 0}, {2, 0}, {1, 0}}},
    [CARVE_FORMAT_A420]    = {YCBCR, {1, 0, 255},  4, {{1, 0, 0}, {1, 1, 1}, {1, 1, 1}, {1, 0, 0}}, {{0, 0}, {1, 0}, {2, 0}}},
    [CARVE_FORMAT_Y42B]    = {YCBCR, {1, 0, 255},  3, {{1, 0, 0}, {1, 1, 0}, {1, 1, 0}}, {{0, 0}, {1, 0}, {2, 0}}},
    [CARVE_FORMAT_Y444]    = {YCBCR, {1, 0, 255},  3, {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}}, {{0, 0}, {1, 0}, {2, 0}}},
    [CARVE_FORMAT_NV12]    = {YCBCR, {1, 0, 255},  2, {{1, 0, 0}, {2, 1, 1}},            {{0, 0}, {1, 0}, {1, 1}}},
    [CARVE_FORMAT_NV21]    = {YCBCR, {1, 0, 255},  2, {{1, 0, 0}, {2, 1, 1}},            {{0, 0}, {1, 1}, {1, 0}}},
    [CARVE_FORMAT_I420_10] = {YCBCR, {2, 0, 1023}, 3, {{1, 0, 0}, {1, 1, 1}, {1, 1, 1}}, {{0, 0}, {1, 0}, {2, 0}}},
    [CARVE_FORMAT_P010]    = {YCBCR, {2, 6, 1023}, 2, {{1, 0, 0}, {2, 1, 1}},            {{0, 0}, {1, 0}, {1, 1}}},
};
/* clang-format on */

const CarveFormatInfo *carve_format_info(CarveFormat format)
{
    return (unsigned)format < CARVE_N_FORMATS ? &formats[format] : NULL;
}

uint32_t carve_colour_mask(CarveFormat format)
{
    uint8_t bytes[sizeof(CarvePixel)] = {0};
    uint32_t mask;

    for (int i = 0; i < 3; i++)
        bytes[formats[format].colours[i].channel] = 0xff;
    memcpy(&mask, bytes, sizeof mask);
    return mask;
}

CarveImage carve_frame_image(const CarveFrame *frame, CarveFormat format, CarveSize size)
{
    const CarveFormatInfo *info = &formats[format];
    CarveImage image = {.n_planes = info->n_planes};

    for (int i = 0; i < info->n_planes; i++)
        image.planes[i] = (CarvePlane){
            .data = frame->data[i],
            .stride = frame->stride[i],
            .width = carve_div_up(size.width, 1 << info->planes[i].log_x),
            .height = carve_div_up(size.height, 1 << info->planes[i].log_y),
            .pixel_size = info->planes[i].n_channels * info->depth.bytes,
            .memory = frame->memory,
        };
    return image;
}

CarveImage carve_take_image(CarveArena *arena, CarveFormat format, CarveSize size,
                            CarveMemory memory)
{
    CarveImage image = carve_frame_image(&(CarveFrame){0}, format, size);

    for (CarvePlane *plane = image.planes; plane < image.planes + image.n_planes; plane++) {
        *plane =
            carve_take_plane(arena, (CarveSize){plane->width, plane->height}, plane->pixel_size);
        plane->memory = memory;
    }
    return image;
}

size_t carve_image_memory(CarveFormat format, CarveSize size)
{
    CarveArena arena = {0};
    carve_take_image(&arena, format, size, CARVE_MEMORY_HOST);
    return arena.used;
}

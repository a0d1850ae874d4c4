/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/format.h"

static const CarveFormatInfo formats[] = {
    [CARVE_FORMAT_RGB] = {3, {{0xff, 0xff, 0xff, 0}}},
    [CARVE_FORMAT_RGBA] = {4, {{0xff, 0xff, 0xff, 0}}},
    [CARVE_FORMAT_ARGB] = {4, {{0, 0xff, 0xff, 0xff}}},
};

const CarveFormatInfo *carve_format_info(CarveFormat format)
{
    return (size_t)format < sizeof formats / sizeof *formats ? &formats[format] : NULL;
}

CarvePlane carve_frame_plane(const CarveFrame *frame, CarveFormat format, CarveSize size)
{
    return (CarvePlane){frame->data[0], frame->stride[0],           size.width,
                        size.height,    formats[format].pixel_size, frame->memory};
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the engine knows of each pixel format. */

#ifndef CARVE_FORMAT_H
#define CARVE_FORMAT_H

#include "carve/common.h"

typedef struct CarveFormatInfo {
    int pixel_size; /* bytes */
    union {
        uint8_t bytes[4];
        uint32_t mask; /* the colour bits of a CarvePixel; three bytes fill its first three */
    } colour;
} CarveFormatInfo;

/* NULL if there is no such format. */
const CarveFormatInfo *carve_format_info(CarveFormat format);

CarvePlane carve_frame_plane(const CarveFrame *frame, CarveFormat format, CarveSize size);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the engine knows of each pixel format. */

#ifndef CARVE_BASE_FORMAT_H
#define CARVE_BASE_FORMAT_H

#include "carve/base/arena.h"
#include "carve/base/common.h"

typedef enum CarveModel {
    CARVE_MODEL_RGB,
    CARVE_MODEL_YCBCR,
    CARVE_MODEL_GREY,
} CarveModel;

/* A sample's value is (stored >> shift) & max. */
typedef struct CarveDepth {
    int bytes, shift, max;
} CarveDepth;

typedef struct CarveFormatInfo {
    CarveModel model;
    CarveDepth depth;
    int n_planes;
    struct {
        int n_channels, log_x, log_y; /* the last two are those of the subsampling */
    } planes[CARVE_MAX_PLANES];
    struct {
        int plane, channel;
    } colours[3]; /* R, G, B or Y, Cb, Cr */
} CarveFormatInfo;

typedef struct CarveImage {
    CarvePlane planes[CARVE_MAX_PLANES];
    int n_planes;
} CarveImage;

/* NULL if there is no such format. */
const CarveFormatInfo *carve_format_info(CarveFormat format);

/* The colour bits of an RGB format's CarvePixel. Three bytes fill its first three. */
uint32_t carve_colour_mask(CarveFormat format);

CarveImage carve_frame_image(const CarveFrame *frame, CarveFormat format, CarveSize size);

/* Takes room for an image without gaps between its rows. */
CarveImage carve_take_image(CarveArena *arena, CarveFormat format, CarveSize size,
                            CarveMemory memory);

size_t carve_image_memory(CarveFormat format, CarveSize size);

#endif

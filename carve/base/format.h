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

/* A sample takes `bytes`, and its value is (stored >> shift) & max, which has `bits` bits. */
typedef struct CarveDepth {
    int bytes, shift, bits, max;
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

CARVE_INLINE int carve_load_sample(const uint8_t *row, int i, CarveDepth depth)
{
    return depth.bytes == 1 ? row[i] : ((const uint16_t *)row)[i] >> depth.shift & depth.max;
}

/* The sample's highest eight bits. */
CARVE_INLINE int carve_load_8_bits(const uint8_t *row, int i, CarveDepth depth)
{
    return carve_load_sample(row, i, depth) >> (depth.bits - 8);
}

CARVE_INLINE void carve_store_sample(uint8_t *row, int i, CarveDepth depth, int value)
{
    if (depth.bytes == 1)
        row[i] = (uint8_t)value;
    else
        ((uint16_t *)row)[i] = (uint16_t)(value << depth.shift);
}

/* How many of `colours` it has. */
CARVE_INLINE int carve_colour_count(const CarveFormatInfo *format)
{
    return format->model == CARVE_MODEL_GREY ? 1 : 3;
}

/* NULL if there is no such format. */
const CarveFormatInfo *carve_format_info(CarveFormat format);

/* The colour bits of an RGB format's CarvePixel. Three bytes fill its first three. */
uint32_t carve_colour_mask(CarveFormat format);

CarveImage carve_frame_image(const CarveFrame *frame, CarveFormat format, CarveSize size);

/* Takes room for an image without gaps between its rows. */
CarveImage carve_take_image(CarveArena *arena, CarveFormat format, CarveSize size);

/* The bytes that carve_take_image() takes. */
size_t carve_image_memory(CarveFormat format, CarveSize size);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * What the engine knows of each pixel format.
 *
 * A frame is laid out as the caller has it, and an image as the engine works on it. They differ
 * only for an interleaved format, such as YUY2: its frame is one plane of groups of four samples,
 * and its image has a plane for each component.
 */

#ifndef CARVE_BASE_FORMAT_H
#define CARVE_BASE_FORMAT_H

#include "carve/base/arena.h"
#include "carve/base/sample.h"

typedef enum CarveModel {
    CARVE_MODEL_RGB,
    CARVE_MODEL_YCBCR,
    CARVE_MODEL_GREY,
} CarveModel;

typedef struct CarveFormatInfo {
    CarveModel model;
    CarveDepth depth;
    int n_planes;
    struct {
        /* The plane is subsampled by 1 << log_x horizontally, and 1 << log_y vertically. */
        int n_channels, log_x, log_y;
        /* In a row of an interleaved frame, sample x is number first + x * step. Else both are 0.
         */
        int first, step;
    } planes[CARVE_MAX_PLANES];
    struct {
        int plane, channel;
    } colours[3]; /* where R, G and B are, or Y, Cb and Cr */
} CarveFormatInfo;

typedef struct CarveImage {
    CarvePlane planes[CARVE_MAX_PLANES];
    int n_planes;
} CarveImage;

/* Returns how many of `colours` the format has. */
CARVE_INLINE int carve_colour_count(const CarveFormatInfo *format)
{
    return format->model == CARVE_MODEL_GREY ? 1 : 3;
}

CARVE_INLINE bool carve_is_interleaved(const CarveFormatInfo *format)
{
    return format->planes[0].step;
}

/* Whether the image is one plane, with three or four bytes for a pixel. */
CARVE_INLINE bool carve_is_packed_rgb(const CarveFormatInfo *format)
{
    return format->planes[0].n_channels >= 3;
}

/* Returns NULL if there is no such format. */
const CarveFormatInfo *carve_format_info(CarveFormat format);

/* Returns the bits of a CarvePixel that hold colour, in the picture in which exact mode finds
 * seams: a frame of packed RGB, or else a working image. A pixel of three bytes lies in the first
 * three. */
uint32_t carve_colour_mask(CarveFormat format);

/* Returns a frame's planes. */
CarveImage carve_frame_image(const CarveFrame *frame, CarveFormat format, CarveSize size);

/* Returns an image's planes, without data. */
CarveImage carve_image_shape(CarveFormat format, CarveSize size);

/* Returns the image's planes where they lie in a frame. If that is interleaved, `pixel_size` is the
 * distance from one sample to the next. */
CarveImage carve_image_in_frame(const CarveImage *frame, CarveFormat format, CarveSize size);

/* Each takes room for planes without gaps between their rows. */
CarveImage carve_take_frame(CarveArena *arena, CarveFormat format, CarveSize size);
CarveImage carve_take_image(CarveArena *arena, CarveFormat format, CarveSize size);

/* Returns the bytes that carve_take_image() takes. */
size_t carve_image_memory(CarveFormat format, CarveSize size);

#endif

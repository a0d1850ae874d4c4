/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame as all analysis sees it: small, and in 8-bit YCbCr, whatever its size and format. */

#ifndef CARVE_ANALYSIS_THUMBNAIL_H
#define CARVE_ANALYSIS_THUMBNAIL_H

#include "carve/backend/workspace.h"

typedef struct CarveThumbnail {
    const CarveFormatInfo *format;
    bool has_colour;
    CarveMirror luma;
    CarveMirror colour; /* half that size, with Y, Cb and Cr from each pixel's lowest byte up */
    CarveDevicePlane downscaled[2]; /* the frame's RGB or chroma planes, on their way there */
    CarveDevicePlane primaries[3];  /* R, G and B before that, if each has a plane of its own */
} CarveThumbnail;

/* The size of the luma that cues see: about 320x180, in the frame's shape, with sides that are
 * multiples of 4. */
CarveSize carve_thumbnail_size(CarveSize frame);

static inline CarveSize carve_colour_size(CarveSize luma)
{
    return (CarveSize){luma.width / 2, luma.height / 2};
}

/* The grid on which cues report has a point for every 4x4 pixels of the luma. */
static inline CarveSize carve_grid_size(CarveSize luma)
{
    return (CarveSize){luma.width / 4, luma.height / 4};
}

/* For a luma of any `size` with even sides. The colour may be left out. */
void carve_thumbnail_reserve(CarveThumbnail *thumbnail, CarveWorkspace *workspace,
                             CarveFormat format, CarveSize size, bool has_colour);

/* Sets the luma and the colour, on the device and the host. Returns false if the device fails. */
bool carve_thumbnail_make(const CarveThumbnail *thumbnail, CarveDevice *device,
                          const CarveDeviceImage *frame);

#endif

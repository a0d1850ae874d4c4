/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame as all analysis sees it: small, in 8-bit YCbCr, whatever its size and format. */

#ifndef CARVE_ANALYSIS_THUMBNAIL_H
#define CARVE_ANALYSIS_THUMBNAIL_H

#include "carve/backend/device.h"

typedef struct CarveThumbnail {
    const CarveFormatInfo *format;
    CarvePlane luma;      /* about 320x180, in the frame's shape; both sides are multiples of 4 */
    CarvePlane cells;     /* colours, at half that size */
    CarvePlane shrunk[2]; /* the frame's other planes on their way there */
} CarveThumbnail;

/* Of the fields on which cues report: a quarter of the luma's. */
static inline CarveSize carve_grid_size(const CarveThumbnail *thumbnail)
{
    return (CarveSize){thumbnail->luma.width / 4, thumbnail->luma.height / 4};
}

void carve_thumbnail_layout(CarveThumbnail *thumbnail, CarveArena *shared, CarveFormat format,
                            CarveSize size);

/* Sets the luma and the cells, and pulls both. */
bool carve_thumbnail_make(const CarveThumbnail *thumbnail, CarveDevice *device,
                          const CarveImage *frame);

#endif

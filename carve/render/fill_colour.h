/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a backdrop's colour is stored in each plane of a format. */

#ifndef CARVE_RENDER_FILL_COLOUR_H
#define CARVE_RENDER_FILL_COLOUR_H

#include "carve/base/format.h"
#include "carve/values/plan.h"

/* Returns which of the format's `colours` a channel holds, or -1 if it holds alpha. */
int carve_channel_colour(const CarveFormatInfo *format, int plane, int channel);

static inline bool carve_plane_has_colour(const CarveFormatInfo *format, int plane)
{
    return format->planes[plane].n_channels > 1 || carve_channel_colour(format, plane, 0) >= 0;
}

/* Returns the value of one channel. Alpha is opaque. Grey is the luma by the backdrop's matrix, and
 * always has the full range, as RGB does. */
int carve_fill_sample(const CarveFormatInfo *format, int plane, int channel,
                      const CarveBackdrop *backdrop);

/* Returns the bytes of a whole pixel, from the lowest up. */
uint32_t carve_fill_pixel(const CarveFormatInfo *format, int plane, const CarveBackdrop *backdrop);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Renders a blurred backdrop. The scaler reduces a plane to a small grid, and reads every pixel to
 * do so, or fine detail would shimmer as it moves. The ops of ops/blur.h do the rest. */

#ifndef CARVE_RENDER_BLUR_H
#define CARVE_RENDER_BLUR_H

#include "carve/render/gaps.h"
#include "carve/render/scaler.h"

/* The planes of a frame take turns in the same room. */
typedef struct CarveBlur {
    CarveSize grid; /* in cells */
    CarveDeviceArena room;
} CarveBlur;

void carve_blur_reserve(CarveBlur *blur, CarveDeviceArena *arena, const CarveConfig *config);

/* Writes the gaps of one plane of the output. The scaler must have room for any panes. */
void carve_blur_plane(const CarveBlur *blur, CarveScaler *scaler, const CarveBackdrop *backdrop,
                      const CarveGaps *gaps, const CarveDeviceImage *output,
                      const CarveDeviceImage *source, int plane);

#endif

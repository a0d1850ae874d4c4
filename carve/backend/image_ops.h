/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pixel ops on all planes of an image, in the format that the device is configured for. Of the
 * device's calls, they use only run_op(). */

#ifndef CARVE_BACKEND_IMAGE_OPS_H
#define CARVE_BACKEND_IMAGE_OPS_H

#include "carve/backend/device.h"

/* These two convert between an image and the one plane of an interleaved frame. */
void carve_deinterleave(CarveDevice *device, const CarveDeviceImage *image, CarveDevicePlane frame);
void carve_interleave(CarveDevice *device, CarveDevicePlane frame, const CarveDeviceImage *image);

/* Makes the working image, in which seams are found, without a bias. */
void carve_set_working_colours(CarveDevice *device, CarveDevicePlane working,
                               const CarveDeviceImage *image);

/* Resizes an image along an axis by a source map, which is transposed for the Y axis. */
void carve_remap_image(CarveDevice *device, const CarveDeviceImage *dst,
                       const CarveDeviceImage *src, CarveDevicePlane sources, CarveAxis axis);

#endif

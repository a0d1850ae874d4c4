/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts between the stored picture and the upright one, which detectors see. */

#ifndef CARVE_BASE_ORIENTATION_H
#define CARVE_BASE_ORIENTATION_H

#include "carve/base/common.h"

/* To get from the upright picture to the stored one, transpose, and then flip. */
typedef struct CarveOrientation {
    bool transposes, flips_x, flips_y;
} CarveOrientation;

/* A rectangle as shares of a picture's sides. It may reach outside. */
typedef struct CarveRect {
    float left, top, right, bottom;
} CarveRect;

/* Takes EXIF's number, from 1 to 8. */
static inline CarveOrientation carve_orientation(int exif)
{
    return (CarveOrientation){exif >= 5, exif == 2 || exif == 3 || exif >= 7,
                              exif == 3 || exif == 4 || exif == 6 || exif == 7};
}

static inline CarveSize carve_upright_size(CarveSize stored, CarveOrientation o)
{
    return o.transposes ? carve_transposed(stored) : stored;
}

static inline CarveRect carve_flip_rect(CarveRect r, CarveOrientation o)
{
    return (CarveRect){o.flips_x ? 1 - r.right : r.left, o.flips_y ? 1 - r.bottom : r.top,
                       o.flips_x ? 1 - r.left : r.right, o.flips_y ? 1 - r.top : r.bottom};
}

static inline CarveRect carve_transpose_rect(CarveRect r, CarveOrientation o)
{
    return o.transposes ? (CarveRect){r.top, r.left, r.bottom, r.right} : r;
}

static inline CarveRect carve_stored_rect(CarveRect upright, CarveOrientation o)
{
    return carve_flip_rect(carve_transpose_rect(upright, o), o);
}

static inline CarveRect carve_upright_rect(CarveRect stored, CarveOrientation o)
{
    return carve_transpose_rect(carve_flip_rect(stored, o), o);
}

static inline CarveRect carve_box_rect(CarveBox box, CarveSize size)
{
    const float x = (float)box.x, y = (float)box.y, w = (float)size.width, h = (float)size.height;
    return (CarveRect){x / w, y / h, (x + (float)box.width) / w, (y + (float)box.height) / h};
}

/* The part of it that lies inside the picture, in pixels. */
static inline CarveBox carve_rect_box(CarveRect r, CarveSize size)
{
    const int x = (int)lrintf(carve_clampf(r.left, 0, 1) * (float)size.width),
              y = (int)lrintf(carve_clampf(r.top, 0, 1) * (float)size.height);

    return (CarveBox){x, y, (int)lrintf(carve_clampf(r.right, 0, 1) * (float)size.width) - x,
                      (int)lrintf(carve_clampf(r.bottom, 0, 1) * (float)size.height) - y};
}

/* A stored plane as it looks upright: pixel (x, y) is at data + x * step_x + y * step_y. */
typedef struct CarveUprightPlane {
    uint8_t *data;
    ptrdiff_t step_x, step_y;
} CarveUprightPlane;

static inline CarveUprightPlane carve_upright_plane(CarvePlane stored, CarveOrientation o)
{
    const ptrdiff_t along = o.flips_x ? -stored.pixel_size : stored.pixel_size,
                    down = o.flips_y ? -stored.stride : stored.stride;
    uint8_t *first = carve_row(stored, o.flips_y ? stored.height - 1 : 0) +
                     (o.flips_x ? stored.width - 1 : 0) * stored.pixel_size;

    return (CarveUprightPlane){first, o.transposes ? down : along, o.transposes ? along : down};
}

static inline uint8_t *carve_upright_pixel(CarveUprightPlane plane, int x, int y)
{
    return plane.data + x * plane.step_x + y * plane.step_y;
}

#endif

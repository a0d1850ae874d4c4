/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Draws the luma pictures that the finders are tested on. */

#ifndef TESTS_DETECT_CANVAS_H
#define TESTS_DETECT_CANVAS_H

#include <stdlib.h>

#include "carve/base/common.h"
#include "tests/support/test.h"

enum {
    BLACK = 16,
    WHITE = 235
};

/* Nothing follows the last row, so that a sanitiser sees any read beyond it. Free its `data`. */
static inline CarvePlane new_canvas(int width, int height)
{
    const int stride = width + test_between(0, 3);
    const CarvePlane canvas = {calloc(stride * (height - 1) + width, 1), stride, width, height, 1};

    CHECK(canvas.data);
    return canvas;
}

/* Gives each pixel of the box that is on the canvas a random level from `low` to `high`. */
static inline void fill_box(CarvePlane canvas, CarveBox box, int low, int high)
{
    for (int y = carve_max(box.y, 0); y < carve_min(box.y + box.height, canvas.height); y++)
        for (int x = carve_max(box.x, 0); x < carve_min(box.x + box.width, canvas.width); x++)
            carve_row(canvas, y)[x] = (uint8_t)(low == high ? low : test_between(low, high));
}

static inline void fill_canvas(CarvePlane canvas, int low, int high)
{
    fill_box(canvas, (CarveBox){0, 0, canvas.width, canvas.height}, low, high);
}

/* Scatters flat boxes with sides of up to `size` pixels. */
static inline void scatter_boxes(CarvePlane canvas, int n, int size, int low, int high)
{
    for (int i = 0; i < n; i++) {
        const int level = test_between(low, high);
        CarveBox box;

        box.x = test_between(-size, canvas.width);
        box.y = test_between(-size, canvas.height);
        box.width = test_between(1, size);
        box.height = test_between(1, size);
        fill_box(canvas, box, level, level);
    }
}

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The bar detector: letterbox and pillarbox. */

#include <stdlib.h>

#include "carve/detect/bar_finder.h"
#include "carve/detect/detector.h"

static CarveSize bars_picture_size(CarveSize frame)
{
    (void)frame;
    return (CarveSize){CARVE_BAR_PROBES, CARVE_BAR_PROBES};
}

static void *bars_open(const void *weights, CarveSimd simd, int area)
{
    (void)weights, (void)simd, (void)area;
    return calloc(CARVE_N_AXES, sizeof(CarveBarFinder));
}

static void bars_close(void *self)
{
    free(self);
}

static void bars_run(void *self, const CarveDetectorInput *input, CarveFindings *findings)
{
    CarveBarFinder *finders = self;

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        if (input->starts_shot)
            finders[axis] = (CarveBarFinder){0};
        findings->picture[axis] = carve_find_bars(&finders[axis], input->probes[axis]);
    }
}

const CarveDetector carve_bar_detector = {
    .name = "bars",
    .flag = CARVE_DETECT_BARS,
    .interval = 400000000,
    .interval_with_face = 400000000,
    .max_change = -1, /* it gathers evidence over the shot, so it runs even if nothing changes */
    .kind = CARVE_PICTURE_PROBES,
    .picture_size = bars_picture_size,
    .open = bars_open,
    .close = bars_close,
    .run = bars_run,
};

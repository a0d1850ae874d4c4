/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The subject detector: where the network DINOv2 pays attention. */

#include "carve/detect/detector.h"
#include "carve/nn/dinov2.h"

enum {
    /* For the same time, a small picture that is seen often finds more than a large one, whose map
     * is stale. */
    PICTURE_AREA = 168 * 84,
    MIN_PATCHES = 2, /* on a side */
};

_Static_assert(PICTURE_AREA / (CARVE_PATCH * CARVE_PATCH) <= CARVE_MAX_PATCHES &&
                   (int)CARVE_MAX_PATCHES <= (int)CARVE_MAX_MAP_AREA,
               "the map fits");

static CarveSize subject_picture_size(CarveSize frame)
{
    return carve_fit_area(frame, PICTURE_AREA, CARVE_PATCH, MIN_PATCHES * CARVE_PATCH);
}

static void *subject_open(const void *weights, CarveSimd simd, int area)
{
    (void)area;
    return carve_dinov2_new(weights, simd);
}

static void subject_close(void *self)
{
    carve_dinov2_free(self);
}

static void subject_run(void *self, const CarveDetectorInput *input, CarveFindings *findings)
{
    findings->map_size =
        (CarveSize){input->picture.width / CARVE_PATCH, input->picture.height / CARVE_PATCH};
    carve_dinov2_run(self, input->picture, findings->map);
}

const CarveDetector carve_subject_detector = {
    .name = "subject",
    .flag = CARVE_DETECT_SUBJECT,
    .model = &carve_dinov2_model,
    .interval = 300000000,
    .interval_with_face = 1000000000,
    .max_change = 0.05f,
    .kind = CARVE_PICTURE_RGB,
    .picture_size = subject_picture_size,
    .open = subject_open,
    .close = subject_close,
    .run = subject_run,
};

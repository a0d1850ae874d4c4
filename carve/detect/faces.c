/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The face detector: the network YuNet. */

#include "carve/detect/detector.h"
#include "carve/nn/yunet.h"

enum {
    PICTURE_AREA = 512 * 288,
    STRIDE = 32, /* of the network's coarsest layer */
    MAX_FACES = 16,
};

/* Lower scores than this are not worth following. */
static const float min_score = 0.6f;
/* A still gets only one look, in which people who are half hidden should be found too. */
static const float first_min_score = 0.3f;
/* The network gives the first of these scores to many things that are not faces, and the second to
 * hardly any. That range is reported as scores from 0 to 1. */
static const float score_ramp[] = {0.7f, 1};

static CarveSize faces_picture_size(CarveSize frame)
{
    return carve_fit_area(frame, PICTURE_AREA, STRIDE, STRIDE);
}

static void *faces_open(const void *weights, CarveSimd simd, int area)
{
    return carve_yunet_new(weights, simd, area);
}

static void faces_close(void *self)
{
    carve_yunet_free(self);
}

static void faces_run(void *self, const CarveDetectorInput *input, CarveFindings *findings)
{
    const float width = (float)input->picture.width, height = (float)input->picture.height;
    CarveFace faces[MAX_FACES];

    findings->n_boxes = carve_yunet_run(
        self, input->picture, input->starts_shot ? first_min_score : min_score, faces, MAX_FACES);
    for (int i = 0; i < findings->n_boxes; i++) {
        const CarveFace *f = &faces[i];
        findings->boxes[i] = (CarveFoundBox){
            {f->x / width, f->y / height, (f->x + f->width) / width, (f->y + f->height) / height},
            CARVE_CLASS_FACE,
            carve_ramp(f->score, score_ramp)};
    }
}

const CarveDetector carve_face_detector = {
    .name = "faces",
    .flag = CARVE_DETECT_FACES,
    .model = &carve_yunet_model,
    .interval = 300000000,
    .interval_with_face = 200000000,
    .max_change = 0.002f,
    .kind = CARVE_PICTURE_RGB,
    .picture_size = faces_picture_size,
    .open = faces_open,
    .close = faces_close,
    .run = faces_run,
};

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The face detector: the network YuNet, and what its landmarks say of gaze and speech. */

#include <stdlib.h>

#include "carve/detect/detector.h"
#include "carve/detect/mouths.h"

enum {
    PICTURE_AREA = 512 * 288,
    MAX_FACES = CARVE_MAX_MOUTHS,
};

/* Lower scores than this are not worth following. */
static const float min_score = 0.6f;
/* A still gets only one look, in which people who are half hidden should be found too. */
static const float first_min_score = 0.3f;
/* The network gives the first of these scores to many things that are not faces, and the second to
 * hardly any. That range is reported as scores from 0 to 1. */
static const float score_ramp[] = {0.7f, 1};

typedef struct Faces {
    CarveYunet *net;
    CarveFacePose poses[MAX_FACES]; /* of the boxes that were last found */
    CarveMouths mouths;
} Faces;

static CarveSize faces_picture_size(CarveSize frame)
{
    return carve_fit_area(frame, PICTURE_AREA, CARVE_YUNET_MULTIPLE, CARVE_YUNET_MULTIPLE);
}

static void *faces_open(const void *weights, CarveSimd simd, int area)
{
    Faces *faces = calloc(1, sizeof *faces);

    if (!faces)
        return NULL;
    faces->net = carve_yunet_new(weights, simd, area);
    if (!faces->net) {
        free(faces);
        return NULL;
    }
    return faces;
}

static void faces_close(void *self)
{
    carve_yunet_free(((Faces *)self)->net);
    free(self);
}

/* A mouth can be too small to count as a change of the picture, so it is watched regardless. */
static void faces_refresh(void *self, const CarveDetectorInput *input, CarveFindings *findings)
{
    Faces *faces = self;
    float speech[MAX_FACES];

    carve_watch_mouths(&faces->mouths, input->picture, faces->poses, findings->n_boxes, speech);
    for (int i = 0; i < findings->n_boxes; i++)
        findings->boxes[i].speech = speech[i];
}

static void faces_run(void *self, const CarveDetectorInput *input, CarveFindings *findings)
{
    const float width = (float)input->picture.width, height = (float)input->picture.height;
    Faces *faces = self;
    CarveFace found[MAX_FACES];

    findings->n_boxes =
        carve_yunet_run(faces->net, input->picture,
                        input->starts_shot ? first_min_score : min_score, found, MAX_FACES);
    for (int i = 0; i < findings->n_boxes; i++) {
        const CarveFace *f = &found[i];

        faces->poses[i] = carve_face_pose(f);
        findings->boxes[i] = (CarveFoundBox){
            {f->x / width, f->y / height, (f->x + f->width) / width, (f->y + f->height) / height},
            CARVE_CLASS_FACE,
            carve_ramp(f->score, score_ramp),
            faces->poses[i].gaze};
    }
    if (input->starts_shot)
        faces->mouths.count = 0;
    faces_refresh(faces, input, findings);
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
    .refresh = faces_refresh,
};

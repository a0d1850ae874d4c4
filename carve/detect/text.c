/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The text detector: lines of subtitles, headlines and slides. */

#include <stdlib.h>

#include "carve/detect/detector.h"
#include "carve/detect/text_finder.h"

enum {
    PICTURE_AREA = 640 * 360,
    MIN_SIDE = 64,
};

_Static_assert((int)CARVE_MAX_TEXT_LINES <= (int)CARVE_MAX_FOUND_BOXES, "the lines fit");

typedef struct Text {
    CarveArena arena;
    CarveTextFinder finder;
} Text;

/* Enlarging would blur the strokes that the finder looks for. */
static CarveSize text_picture_size(CarveSize frame)
{
    return carve_fit_area(frame, carve_clamp(carve_area(frame), MIN_SIDE * MIN_SIDE, PICTURE_AREA),
                          2, MIN_SIDE);
}

static void *text_open(const void *weights, CarveSimd simd, int area)
{
    Text *text = calloc(1, sizeof *text);

    (void)weights, (void)simd;
    if (!text)
        return NULL;
    carve_text_finder_reserve(&text->finder, &text->arena, area);
    if (!carve_arena_allocate(&text->arena)) {
        free(text);
        return NULL;
    }
    carve_text_finder_reserve(&text->finder, &text->arena, area);
    return text;
}

static void text_close(void *self)
{
    carve_arena_free(&((Text *)self)->arena);
    free(self);
}

static void text_run(void *self, const CarveDetectorInput *input, CarveFindings *findings)
{
    CarveBox lines[CARVE_MAX_TEXT_LINES];

    findings->n_boxes = carve_find_text(&((Text *)self)->finder, input->picture, lines);
    for (int i = 0; i < findings->n_boxes; i++)
        findings->boxes[i] = (CarveFoundBox){
            carve_box_rect(lines[i], carve_plane_size(input->picture)), CARVE_CLASS_TEXT, 1};
}

const CarveDetector carve_text_detector = {
    .name = "text",
    .flag = CARVE_DETECT_TEXT,
    .interval = 200000000,
    .interval_with_face = 200000000,
    .kind = CARVE_PICTURE_LUMA,
    .picture_size = text_picture_size,
    .open = text_open,
    .close = text_close,
    .run = text_run,
};

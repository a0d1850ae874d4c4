/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Test frames in any format. Each plane is allocated with no byte to spare, so that a sanitizer
 * sees any access outside it. */

#ifndef TESTS_VIDEO_H
#define TESTS_VIDEO_H

#include "tests/support/scene.h"

/* A new frame is full of garbage, has random padding, and sometimes has a negative stride. Freeing
 * it checks that the padding was not written. */
CarveFrame video_new(CarveFormat format, CarveSize size);
void video_free(CarveFrame frame, CarveFormat format, CarveSize size);

/* The planes of a frame's image, whether or not it is interleaved. */
CarveImage video_image(const CarveFrame *frame, CarveFormat format, CarveSize size);

static inline uint8_t *video_pixel(CarvePlane plane, int x, int y)
{
    return carve_row(plane, y) + (ptrdiff_t)x * plane.pixel_size;
}

/* Copies samples between images of one shape, of which one at most is interleaved. */
void video_copy(const CarveImage *dst, const CarveImage *src);

/* Converts an RGBA picture. A chroma sample is taken from the first of the pixels that it
 * covers. */
CarveFrame video_from(Picture picture, CarveFormat format);

bool videos_equal(const CarveFrame *a, const CarveFrame *b, CarveFormat format, CarveSize size);

/* Checks that two maps are equal, and that they are monotone. */
void check_maps_agree(const CarveMap *map, const CarveMap *same);

/* Whether both networks' models are installed. If not, this marks the test as skipped. */
bool needs_models(void);

/* Opens an engine with no detectors, and fails the test if it cannot. */
CarveEngine *video_engine(CarveParams params);

/* Returns a configuration with any format, view and pixel aspect ratio, and sizes up to
 * `largest`. */
CarveConfig random_video_config(CarveSize largest);

/* Gives the engines the same random controls, masks, orientation and detectors. */
void steer_at_random(CarveEngine *const *engines, int n_engines);

/* Configures the engines, sends each the same moving scene, at times with a region, and checks that
 * their results and maps agree. */
void check_videos_agree(CarveEngine *const *engines, int n_engines, CarveConfig config,
                        int n_frames);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Frames in any format, each plane in an allocation with no byte to spare. */

#ifndef TESTS_VIDEO_H
#define TESTS_VIDEO_H

#include "tests/support/scene.h"

/* Full of garbage, with random padding, and at times bottom up. Freeing checks that the padding was
 * not written. */
CarveFrame video_new(CarveFormat format, CarveSize size);
void video_free(CarveFrame frame, CarveFormat format, CarveSize size);

/* From an RGBA picture. Chroma is taken from the first of its pixels. */
CarveFrame video_from(Picture picture, CarveFormat format);

bool videos_equal(const CarveFrame *a, const CarveFrame *b, CarveFormat format, CarveSize size);

/* And that they are monotone. */
void check_maps_agree(const CarveMap *map, const CarveMap *same);

/* Opens an engine that must open. */
CarveEngine *video_engine(CarveParams params);

/* Any format, view and shape of pixels; sizes up to `largest`, in and out. */
CarveConfig random_video_config(CarveSize largest);

/* Gives the engines the same random controls and masks. */
void steer_at_random(CarveEngine *const *engines, int n_engines);

/* Configures the engines, sends each the same moving scene, at times with a region, and checks that
 * their results and maps agree. */
void check_videos_agree(CarveEngine *const *engines, int n_engines, CarveConfig config,
                        int n_frames);

#endif

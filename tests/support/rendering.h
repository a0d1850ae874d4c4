/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the renderer without an engine, on plans that the tests make up. */

#ifndef TESTS_RENDERING_H
#define TESTS_RENDERING_H

#include "carve/backend/backend.h"
#include "carve/values/plan.h"
#include "tests/support/test.h"

/* A frame that video_new() has made. */
typedef struct TestImage {
    CarveFormat format;
    CarveSize size;
    CarveFrame frame;
    CarveImage image;
    CarveArena
        arena; /* holds the image if the frame is interleaved; render_on() copies between them */
} TestImage;

/* Every byte of it is random. */
TestImage image_noise(CarveFormat format, CarveSize size);
void image_free(const TestImage *image);

/* Returns whether two images have the same bytes in a box. */
bool images_agree_in(const TestImage *a, const TestImage *b, CarveBox box);

typedef struct Rendering {
    CarveConfig config;
    bool interlaced;
    CarvePlan plan;
} Rendering;

/* Sets any format, any sizes up to `largest`, and any valid plan of up to CARVE_MAX_PANES panes. */
void random_rendering(Rendering *rendering, CarveSize largest);

/* The back end under test: the CPU, or the one that rendering_main() was given. */
extern const CarveBackendOps *rendering_backend;

/* Renders over noise, with room for any panes. The result must be freed. */
TestImage render_on(const CarveBackendOps *backend, const Rendering *rendering,
                    const TestImage *input);

/* As test_main(), but the first argument may be --cuda or --opencl. */
int rendering_main(const Test *tests, int n_tests, int argc, char **argv);

#endif

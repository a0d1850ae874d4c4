/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares an engine in exact mode with the reference, or with another engine, on any back end. */

#ifndef TESTS_CARVING_H
#define TESTS_CARVING_H

#include "tests/support/picture.h"

/* The back end under test: the CPU, unless take_backend_argument() has found another. */
extern CarveBackend tested_backend;

/* Takes --cuda or --opencl off a program's arguments, if that is the first. */
void take_backend_argument(int *argc, char ***argv);

/* Opens an engine in exact mode. It runs on the CPU unless `params` names another back end. */
CarveEngine *open_engine(CarveParams params);

/* Configures the engine, sends it `n_frames` pictures, and checks each result. */
void check_carving(CarveEngine *engine, CarveConfig config, Pattern pattern, int n_frames);

/* Does the same for an engine that has this configuration already. */
void check_frames(CarveEngine *engine, CarveConfig config, Pattern pattern, int n_frames);

/* Configures both engines, and checks that they give the same results for the same pictures. */
void check_engines_agree(CarveEngine *const engines[2], CarveConfig config, Pattern pattern,
                         int n_frames);

/* Returns a configuration with any RGB format and an input of up to `largest`. One side or both
 * shrink or grow by up to `max_seams` pixels. */
CarveConfig random_config(CarveSize largest, int max_seams);

#endif

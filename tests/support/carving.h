/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks of an engine against the reference, for every back end's tests. */

#ifndef TESTS_CARVING_H
#define TESTS_CARVING_H

#include "tests/support/picture.h"

/* In exact mode, and on the CPU unless `params` says CUDA. */
CarveEngine *open_engine(CarveParams params);

/* Configures the engine, sends it `n_frames` pictures, and checks each result. */
void check_carving(CarveEngine *engine, CarveConfig config, Pattern pattern, int n_frames);

/* The same, for an engine that has this configuration already. */
void check_frames(CarveEngine *engine, CarveConfig config, Pattern pattern, int n_frames);

/* Configures both engines, and checks that they give the same results for the same pictures. */
void check_engines_agree(CarveEngine *const engines[2], CarveConfig config, Pattern pattern,
                         int n_frames);

/* Any RGB format, up to `largest`, less or more by up to `max_seams` on one side or both. */
CarveConfig random_config(CarveSize largest, int max_seams);

#endif

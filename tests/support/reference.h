/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reference: exact mode by brute force, in code that shares nothing with the engine. All
 * energies and costs are computed again for every seam. */

#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "tests/support/picture.h"

int reference_energy(Picture picture, int x, int y);

/* Turns each energy into the cost of the cheapest seam from the top to there, in place. */
void reference_costs(int *entries, CarveSize size);

/* Carves a picture to `size` with the dual-gradient energy. The caller frees the result. */
Picture reference_carve(Picture picture, CarveSize size);

/* Returns a flag for each pixel: whether one of the first `n_seams` seams takes it. The caller
 * frees them. */
bool *reference_seams(Picture picture, int n_seams);

/* Narrows a picture to `width` with any energy. The caller frees the result. */
Picture reference_narrow(Picture picture, int width, CarveEnergy energy);

#endif

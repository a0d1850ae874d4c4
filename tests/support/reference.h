/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exact carving as it is defined, sharing no code with the engine: all energies and costs are
 * computed again for every seam. */

#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "tests/support/picture.h"

int reference_energy(Picture picture, int x, int y);

/* Turns energies into costs. */
void reference_costs(int *cells, CarveSize size);

/* The caller frees the result. */
Picture reference_carve(Picture picture, CarveSize size);

/* The same, with any energy. */
Picture reference_narrow(Picture picture, int width, CarveEnergy energy);

#endif

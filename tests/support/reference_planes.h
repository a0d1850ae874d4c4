/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reference for exact mode in formats other than packed RGB, as docs/exact.md defines it. It
 * shares only the table of formats with the engine. */

#ifndef TESTS_REFERENCE_PLANES_H
#define TESTS_REFERENCE_PLANES_H

#include "carve/carve.h"

/* Checks that `result` is what exact mode makes of `input`, with the dual-gradient energy. */
void check_reference_planes(const CarveConfig *config, const CarveFrame *input,
                            const CarveFrame *result);

#endif

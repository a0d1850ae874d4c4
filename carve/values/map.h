/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a CarveMap. Reading one is part of the public interface. */

#ifndef CARVE_VALUES_MAP_H
#define CARVE_VALUES_MAP_H

#include "carve/ops/resample.h"

/* A part of the side that is carved, from 0 to 1. */
typedef struct CarveWindow {
    double begin, end;
} CarveWindow;

/* Spreads a window of a source that is `length` pixels long over the output. */
void carve_uniform_mesh(CarveMesh knots, int length, CarveWindow window);

void carve_uniform_places(CarvePlaces places, int length);
void carve_uniform_map(CarveMap *map, CarveSize in, CarveSize out);

/* The other way round from knots. Beyond their ends, the places go on at the knots' mean pace. */
void carve_invert_mesh(CarvePlaces places, CarveMesh knots, int in_length, int out_length);

/* Makes `places`, over a source of `length`, those of a frame that first went through `before`. */
void carve_chain_places(CarvePlaces places, const int32_t *before, int length);

#endif

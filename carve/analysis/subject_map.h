/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where the subject detector says that the subject is, and what that does to the importance. */

#ifndef CARVE_ANALYSIS_SUBJECT_MAP_H
#define CARVE_ANALYSIS_SUBJECT_MAP_H

#include "carve/base/orientation.h"
#include "carve/values/features.h"

/* Makes a map from 0 to 1, on the stored picture's grid, from a detector's coarse and upright one.
 * `scratch` is as large as the grid. Returns false if the detector's map says nothing. */
bool carve_make_subject_map(CarveFloatPlane map, float *scratch, CarveFloatPlane found,
                            CarveOrientation orientation);

/* Keeps the evidence that lies on the subject, and weakens the rest. */
void carve_sharpen_evidence(CarveFloatPlane evidence, CarveFloatPlane map,
                            const CarveTracks *tracks);

#endif

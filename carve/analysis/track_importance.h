/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The importance that people and text have, apart from their protection. */

#ifndef CARVE_ANALYSIS_TRACK_IMPORTANCE_H
#define CARVE_ANALYSIS_TRACK_IMPORTANCE_H

#include "carve/base/orientation.h"
#include "carve/values/features.h"

/* Raises the evidence on each head and the body below it, and on lines of text. A prominent face
 * also weakens all other evidence. */
void carve_weigh_tracks(CarveFloatPlane evidence, const CarveTracks *tracks, CarveSize frame,
                        CarveOrientation orientation);

#endif

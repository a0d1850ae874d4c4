/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The checks on what callers pass in. Each failure leaves its cause in the log. */

#ifndef CARVE_VALIDATE_H
#define CARVE_VALIDATE_H

#include "carve/modes/mode.h"

CarveStatus carve_validate_params(CarveLog *log, const CarveParams *params);
CarveStatus carve_validate_config(CarveLog *log, const CarveConfig *config);
CarveStatus carve_validate_mask(CarveLog *log, CarveMaskKind kind, const CarveMask *mask);
CarveStatus carve_validate_detection(CarveLog *log, const CarveDetection *detection);
CarveStatus carve_validate_frame_memory(const CarveHost *host, const CarveFrameMemory *memory);

/* These are for a stream that is configured. */
CarveStatus carve_validate_input(const CarveStream *stream, const CarveFrame *frame);
CarveStatus carve_validate_result(const CarveStream *stream, const CarveFrame *frame);

#endif

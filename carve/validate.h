/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The checks on what callers pass in. Each failure leaves its cause in the context. */

#ifndef CARVE_VALIDATE_H
#define CARVE_VALIDATE_H

#include "carve/backend/context.h"

CarveStatus carve_validate_params(CarveContext *context, const CarveParams *params);
CarveStatus carve_validate_config(CarveContext *context, const CarveConfig *config);
CarveStatus carve_validate_controls(CarveContext *context, const CarveControls *controls);
CarveStatus carve_validate_mask(CarveContext *context, CarveMaskKind kind, const CarveMask *mask);
CarveStatus carve_validate_frame(CarveContext *context, const CarveFrame *frame, CarveSize size);

#endif

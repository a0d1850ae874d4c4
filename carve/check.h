/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The checks on what callers pass in. Each failure leaves its cause in the context. */

#ifndef CARVE_CHECK_H
#define CARVE_CHECK_H

#include "carve/context.h"

CarveStatus carve_check_params(CarveContext *context, const CarveParams *params);
CarveStatus carve_check_config(CarveContext *context, const CarveConfig *config);
CarveStatus carve_check_controls(CarveContext *context, const CarveControls *controls);
CarveStatus carve_check_mask(CarveContext *context, CarveMaskKind kind, const CarveMask *mask);
CarveStatus carve_check_frame(CarveContext *context, const CarveFrame *frame, CarveSize size);

#endif

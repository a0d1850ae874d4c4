/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The launches that search for seams, for the fast path and the general carver alike. */

#ifndef CARVE_OPENCL_SEAMS_H
#define CARVE_OPENCL_SEAMS_H

#include "opencl/device.h"

/* Queues the removal of all seams down to the least width, and waits for none. It leaves out the
 * rest once the engine is interrupted. */
void carve_cl_queue_seams(CarveClDevice *device, const CarveGeneralDpCall *call);

/* These are a device's general_dp() and general_dp_scratch(). */
int carve_cl_general_dp(CarveDevice *device, const CarveGeneralDpCall *call);
size_t carve_cl_seams_scratch(CarveSize size);

#endif

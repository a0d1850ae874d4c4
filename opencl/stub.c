/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the back end's place in a build without OpenCL's headers. */

#include "carve/backend/backend.h"

static CarveStatus refuse(void **self, const CarveHost *host)
{
    (void)self;
    return carve_fail(host->log, CARVE_ERROR_DEVICE, "This build has no OpenCL support.");
}

const CarveBackendOps carve_opencl_backend = {.open = refuse};

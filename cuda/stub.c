/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the back end's place in a build without nvcc. */

#include "carve/backend/backend.h"

static CarveStatus refuse(void **self, const CarveHost *host)
{
    (void)self;
    return carve_fail(host->log, CARVE_ERROR_DEVICE, "This build has no CUDA support.");
}

const CarveBackendOps carve_cuda_backend = {.open = refuse};

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/device.h"

#include "tests/support/test.h"

void device_open(TestDevice *test, const CarveBackendOps *ops, const CarveConfig *config)
{
    *test = (TestDevice){.ops = ops};
    carve_dsp_init(&test->dsp, CARVE_SIMD_AVX512);
    test->host = (CarveHost){{.n_threads = 1}, &test->dsp, &test->log, &test->interrupted};
    CHECK_EQUAL(ops->open(&test->backend, &test->host), CARVE_OK);
    CHECK_EQUAL(ops->reset(test->backend, config), CARVE_OK);
    test->device = ops->device(test->backend);
    CHECK_EQUAL(test->device->ops->prepare(test->device), CARVE_OK);
    CHECK_EQUAL(test->device->ops->begin(test->device), CARVE_OK);
}

void device_close(TestDevice *test)
{
    CHECK_EQUAL(test->device->ops->end(test->device), CARVE_OK);
    test->ops->close(test->backend);
}

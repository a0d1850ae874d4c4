/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "opencl/api.h"

#include <dlfcn.h>

/* OpenCL cannot name its errors. These are the ones that a machine or its driver may cause. */
/* clang-format off */
#define ERROR(code, status, meaning) {code, CARVE_ERROR_##status, meaning " (" #code}
/* clang-format on */
static const struct {
    cl_int code;
    CarveStatus status;
    const char *text;
} errors[] = {
    ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE, MEMORY, "the device is out of memory"),
    ERROR(CL_OUT_OF_HOST_MEMORY, MEMORY, "the host is out of memory"),
    ERROR(CL_OUT_OF_RESOURCES, DEVICE, "the device is out of resources, or a kernel has failed"),
    ERROR(CL_DEVICE_NOT_AVAILABLE, DEVICE, "the device is not available"),
    ERROR(CL_COMPILER_NOT_AVAILABLE, DEVICE, "the driver has no compiler"),
    ERROR(CL_INVALID_ARG_SIZE, DEVICE, "the driver lays a kernel's arguments out differently"),
    ERROR(CL_INVALID_WORK_GROUP_SIZE, DEVICE, "the driver refuses a work-group's size"),
    ERROR(CL_INVALID_COMMAND_QUEUE, DEVICE, "the queue has failed"),
};

bool carve_cl_check(CarveClApi *api, const char *call, cl_int result)
{
    if (result == CL_SUCCESS || api->status != CARVE_OK)
        return result == CL_SUCCESS;

    api->status =
        carve_fail(api->log, CARVE_ERROR_DEVICE, "OpenCL failed: error %d, from %s.", result, call);
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (errors[i].code == result)
            api->status = carve_fail(api->log, errors[i].status, "OpenCL failed: %s, from %s).",
                                     errors[i].text, call);
    return false;
}

void *carve_cl_check_new(CarveClApi *api, const char *call, void *object)
{
    return carve_cl_check(api, call, api->result) ? object : NULL;
}

void carve_cl_api_load(CarveClApi *api, CarveLog *log)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NODELETE);
    const char *missing = NULL;

    *api = (CarveClApi){.log = log};
    if (!library) {
        api->status =
            carve_fail(log, CARVE_ERROR_DEVICE, "There is no OpenCL loader: %s.", dlerror());
        return;
    }
#define FIND(name)                                                                                 \
    api->name = (__typeof__(name) *)dlsym(library, #name);                                         \
    missing = api->name ? missing : #name;
    CARVE_CL_FUNCTIONS(FIND)
#undef FIND
    dlclose(library);
    if (missing)
        api->status = carve_fail(log, CARVE_ERROR_DEVICE, "The OpenCL loader has no %s.", missing);
}

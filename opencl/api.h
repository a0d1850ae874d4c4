/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* OpenCL's functions, from the ICD loader, which is loaded at run time so that one binary also
 * works on machines without it. */

#ifndef CARVE_OPENCL_API_H
#define CARVE_OPENCL_API_H

#include <CL/cl.h>

#include "carve/base/log.h"

#define CARVE_CL_FUNCTIONS(X)                                                                      \
    X(clBuildProgram)                                                                              \
    X(clCreateBuffer)                                                                              \
    X(clCreateCommandQueue)                                                                        \
    X(clCreateContext)                                                                             \
    X(clCreateKernel)                                                                              \
    X(clCreateProgramWithSource)                                                                   \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clEnqueueReadBuffer)                                                                         \
    X(clEnqueueWriteBuffer)                                                                        \
    X(clFinish)                                                                                    \
    X(clFlush)                                                                                     \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clGetKernelWorkGroupInfo)                                                                    \
    X(clGetPlatformIDs)                                                                            \
    X(clGetProgramBuildInfo)                                                                       \
    X(clReleaseCommandQueue)                                                                       \
    X(clReleaseContext)                                                                            \
    X(clReleaseKernel)                                                                             \
    X(clReleaseMemObject)                                                                          \
    X(clReleaseProgram)                                                                            \
    X(clSetKernelArg)

typedef struct CarveClApi {
    CarveLog *log;
    /* The first failure. While there is one, the macros below make no calls, so a run of them can
     * be checked once, at its end. */
    CarveStatus status;
    cl_int result; /* of the last CARVE_CL_NEW() */
#define CARVE_CL_MEMBER(name) __typeof__(name) *(name);
    CARVE_CL_FUNCTIONS(CARVE_CL_MEMBER)
#undef CARVE_CL_MEMBER
} CarveClApi;

/* Calls a function unless one has failed, and says whether all is still well. */
#define CARVE_CL(api, name, ...)                                                                   \
    ((api)->status == CARVE_OK ? carve_cl_check(api, #name, (api)->name(__VA_ARGS__)) : false)

/* The same for a function that makes an object, without its last argument. It gives that or NULL.
 */
#define CARVE_CL_NEW(api, name, ...)                                                               \
    ((api)->status == CARVE_OK                                                                     \
         ? carve_cl_check_new(api, #name, (api)->name(__VA_ARGS__, &(api)->result))                \
         : NULL)

/* Finds the functions, or sets the status. The library is never unloaded. */
void carve_cl_api_load(CarveClApi *api, CarveLog *log);

bool carve_cl_check(CarveClApi *api, const char *call, cl_int result);
void *carve_cl_check_new(CarveClApi *api, const char *call, void *object);

#endif

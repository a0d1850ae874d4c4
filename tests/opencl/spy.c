/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/opencl/spy.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/api.h"
#include "tests/support/picture.h"
#include "tests/support/test.h"

Spy spy;
static CarveClApi real;

static bool fails(const char *name)
{
    if (++spy.calls != spy.failing_call)
        return false;
    spy.failed = name;
    return true;
}

static void *made(void *object)
{
    spy.live += object != NULL;
    spy.objects_made += object != NULL;
    return object;
}

#define CALL(name, ...) (fails(#name) ? spy.failure : real.name(__VA_ARGS__))
#define MAKE(name, ...)                                                                            \
    (fails(#name) ? *error = spy.failure, NULL : made(real.name(__VA_ARGS__, error)))
#define RELEASE(name, type)                                                                        \
    static cl_int spy_##name(type object)                                                          \
    {                                                                                              \
        CHECK_EQUAL(real.name(object), CL_SUCCESS);                                                \
        spy.live--;                                                                                \
        return fails(#name) ? spy.failure : CL_SUCCESS;                                            \
    }

RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseProgram, cl_program)

static cl_int spy_clGetPlatformIDs(cl_uint max, cl_platform_id *ids, cl_uint *count)
{
    return spy.has_no_platform ? CL_PLATFORM_NOT_FOUND_KHR
                               : CALL(clGetPlatformIDs, max, ids, count);
}

static cl_int spy_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint max,
                                 cl_device_id *ids, cl_uint *count)
{
    return CALL(clGetDeviceIDs, platform, type, max, ids, count);
}

static cl_int spy_clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size,
                                  void *value, size_t *needed)
{
    const cl_int result = CALL(clGetDeviceInfo, device, what, size, value, needed);
    const cl_ulong bytes = what == CL_DEVICE_GLOBAL_MEM_SIZE      ? spy.memory
                           : what == CL_DEVICE_MAX_MEM_ALLOC_SIZE ? spy.largest_buffer
                           : what == CL_DEVICE_LOCAL_MEM_SIZE     ? spy.local_memory
                                                                  : 0;
    if (bytes)
        *(cl_ulong *)value = bytes;
    if (what == CL_DEVICE_VERSION && spy.version)
        snprintf(value, size, "%s", spy.version);
    return result;
}

static cl_context spy_clCreateContext(const cl_context_properties *properties, cl_uint n,
                                      const cl_device_id *devices,
                                      void (*notify)(const char *, const void *, size_t, void *),
                                      void *data, cl_int *error)
{
    return MAKE(clCreateContext, properties, n, devices, notify, data);
}

static cl_command_queue spy_clCreateCommandQueue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties,
                                                 cl_int *error)
{
    return MAKE(clCreateCommandQueue, context, device, properties);
}

static cl_program spy_clCreateProgramWithSource(cl_context context, cl_uint n, const char **given,
                                                const size_t *lengths, cl_int *error)
{
    const char **lines = must_allocate(n, sizeof *lines);

    spy.n_lines_found = 0;
    for (cl_uint i = 0; i < n; i++) {
        const bool is_found = spy.text_to_find && strstr(given[i], spy.text_to_find);
        lines[i] =
            is_found && spy.n_lines_found++ == spy.line_to_change ? spy.other_line : given[i];
    }

    cl_program program = MAKE(clCreateProgramWithSource, context, n, lines, lengths);
    free(lines);
    return program;
}

static cl_int spy_clBuildProgram(cl_program program, cl_uint n, const cl_device_id *devices,
                                 const char *options, void (*notify)(cl_program, void *),
                                 void *data)
{
    return CALL(clBuildProgram, program, n, devices, options, notify, data);
}

static cl_int spy_clGetProgramBuildInfo(cl_program program, cl_device_id device,
                                        cl_program_build_info what, size_t size, void *value,
                                        size_t *needed)
{
    return CALL(clGetProgramBuildInfo, program, device, what, size, value, needed);
}

static cl_kernel spy_clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    return spy.kernels[spy.kernels_made++ % CARVE_CL_N_KERNELS] =
               MAKE(clCreateKernel, program, name);
}

static cl_int spy_clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                           cl_kernel_work_group_info what, size_t size, void *value,
                                           size_t *needed)
{
    const cl_int result = CALL(clGetKernelWorkGroupInfo, kernel, device, what, size, value, needed);
    cl_ulong local_memory;

    CHECK_EQUAL(real.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                              sizeof local_memory, &local_memory, NULL),
                CL_SUCCESS);
    CHECK(!spy.local_memory || local_memory <= spy.local_memory);
    if (what == CL_KERNEL_WORK_GROUP_SIZE && spy.group_size)
        *(size_t *)value = spy.group_size;
    return result;
}

static cl_mem spy_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                                 cl_int *error)
{
    CHECK(!spy.largest_buffer || bytes <= spy.largest_buffer);
    return MAKE(clCreateBuffer, context, flags, bytes, host);
}

static cl_int spy_clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return CALL(clSetKernelArg, kernel, index, size, value);
}

static cl_int spy_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint n,
                                         const size_t *offset, const size_t *items,
                                         const size_t *group, cl_uint n_events,
                                         const cl_event *events, cl_event *done)
{
    CHECK(!spy.group_size || group[0] * group[1] <= spy.group_size);
    spy.launches++;
    for (int i = 0; i < CARVE_CL_N_KERNELS; i++)
        spy.has_run[i] |= spy.kernels[i] == kernel;
    return CALL(clEnqueueNDRangeKernel, queue, kernel, n, offset, items, group, n_events, events,
                done);
}

static cl_int spy_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                       size_t offset, size_t bytes, const void *host,
                                       cl_uint n_events, const cl_event *events, cl_event *done)
{
    spy.uploads++;
    spy.bytes_up += (long)bytes;
    spy.waits += blocks;
    return CALL(clEnqueueWriteBuffer, queue, buffer, blocks, offset, bytes, host, n_events, events,
                done);
}

static cl_int spy_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                      size_t offset, size_t bytes, void *host, cl_uint n_events,
                                      const cl_event *events, cl_event *done)
{
    spy.downloads++;
    spy.bytes_down += (long)bytes;
    spy.waits += blocks;
    return CALL(clEnqueueReadBuffer, queue, buffer, blocks, offset, bytes, host, n_events, events,
                done);
}

static cl_int spy_clFlush(cl_command_queue queue)
{
    if (spy.engine_to_interrupt)
        carve_interrupt(spy.engine_to_interrupt);
    return CALL(clFlush, queue);
}

/* A queue that has failed does no more work either. */
static cl_int spy_clFinish(cl_command_queue queue)
{
    spy.waits++;
    CHECK_EQUAL(real.clFinish(queue), CL_SUCCESS);
    return fails("clFinish") ? spy.failure : CL_SUCCESS;
}

void *real_dlsym(void *library, const char *symbol) __asm__("__real_dlsym");
void *wrap_dlsym(void *library, const char *symbol) __asm__("__wrap_dlsym");

void *wrap_dlsym(void *library, const char *symbol)
{
    void *function = real_dlsym(library, symbol);

#define SPY_ON(name)                                                                               \
    if (function && !strcmp(symbol, #name)) {                                                      \
        __typeof__(name) *const wrapper = spy_##name;                                              \
        real.name = (__typeof__(name) *)function;                                                  \
        return (void *)wrapper;                                                                    \
    }
    CARVE_CL_FUNCTIONS(SPY_ON)
#undef SPY_ON
    return function;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "opencl/context.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/kernels/args.h"

enum {
    MAX_PLATFORMS = 16,
    MAX_DEVICES = 64,
    MAX_DIMENSIONS = 16, /* devices have three */
};

static const char *const program_lines[] = {
#include "opencl/program.inc"
};

/* It also guards the search for devices, which not every driver can do on two threads at once. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CarveClContext contexts[MAX_DEVICES];

#define GET_INFO(api, device, what, value)                                                         \
    CARVE_CL(api, clGetDeviceInfo, device, CL_DEVICE_##what, sizeof(value), &(value), NULL)

/* Returns how many devices there are, on all platforms. */
static int find_devices(CarveClApi *api, cl_device_id devices[MAX_DEVICES])
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint n_platforms = 0;
    int n = 0;

    if (api->status != CARVE_OK)
        return 0;

    const cl_int result = api->clGetPlatformIDs(MAX_PLATFORMS, platforms, &n_platforms);
    if (result == CL_PLATFORM_NOT_FOUND_KHR || (result == CL_SUCCESS && !n_platforms))
        api->status =
            carve_fail(api->log, CARVE_ERROR_DEVICE,
                       "There is no OpenCL platform: install the OpenCL driver of the GPU.");
    if (!carve_cl_check(api, "clGetPlatformIDs", result))
        return 0;
    for (int i = 0; i < carve_min((int)n_platforms, MAX_PLATFORMS) && n < MAX_DEVICES; i++) {
        cl_uint count = 0;

        /* A driver whose hardware is missing must not hide the others. */
        if (api->clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES - n, devices + n,
                                &count) == CL_SUCCESS)
            n = carve_min(n + (int)count, MAX_DEVICES);
    }
    return n;
}

/* The kernels get three quarters of the local memory at most, as drivers keep some for themselves.
 */
static int choose_band(cl_ulong local_memory)
{
    int band = CARVE_CL_MOST_BAND;

    while ((cl_ulong)band * CARVE_CL_TILE_BANDS * CARVE_CL_TILE_BYTES > local_memory / 4 * 3)
        band /= 2;
    return band;
}

/* Fills in a device's name and limits, and returns whether it is usable. If not, the status says
 * why. */
static bool describe(CarveClApi *api, CarveClContext *c, cl_device_id device)
{
    char name[1024] = "", version[1024] = "";
    size_t widths[MAX_DIMENSIONS] = {0};
    cl_ulong local_memory = 0;
    cl_bool is_little_endian = CL_FALSE;

    api->status = CARVE_OK;
    c->device = device;
    GET_INFO(api, device, NAME, name);
    GET_INFO(api, device, VERSION, version);
    GET_INFO(api, device, ENDIAN_LITTLE, is_little_endian);
    GET_INFO(api, device, GLOBAL_MEM_SIZE, c->memory);
    GET_INFO(api, device, MAX_MEM_ALLOC_SIZE, c->largest_buffer);
    GET_INFO(api, device, LOCAL_MEM_SIZE, local_memory);
    GET_INFO(api, device, MAX_COMPUTE_UNITS, c->n_units);
    if (!GET_INFO(api, device, MAX_WORK_ITEM_SIZES, widths))
        return false;
    snprintf(c->name, sizeof c->name, "%.*s", (int)sizeof c->name - 1, name);
    c->widest_group = widths[0];
    c->band = choose_band(local_memory);

    /* A version starts as "OpenCL 1.2 ". */
    if (strcmp(version, "OpenCL 1.2") < 0)
        api->status =
            carve_fail(api->log, CARVE_ERROR_DEVICE,
                       "The %s is too old: it has %.10s, and 1.2 is needed.", c->name, version);
    else if (!is_little_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        api->status =
            carve_fail(api->log, CARVE_ERROR_DEVICE,
                       "The OpenCL device %s has another byte order than the host.", c->name);
    else if (c->band < CARVE_CL_LEAST_BAND)
        api->status = carve_fail(api->log, CARVE_ERROR_DEVICE,
                                 "The OpenCL device %s has too little local memory: %d bytes.",
                                 c->name, (int)local_memory);
    return api->status == CARVE_OK;
}

int carve_cl_list_devices(int *ids, int max)
{
    cl_device_id devices[MAX_DEVICES];
    CarveLog log = {0};
    CarveClApi api;
    int n = 0;

    carve_cl_api_load(&api, &log);
    pthread_mutex_lock(&lock);
    const int count = find_devices(&api, devices);
    for (int id = 0; id < count && n < max; id++)
        if (describe(&api, &(CarveClContext){0}, devices[id]))
            ids[n++] = id;
    pthread_mutex_unlock(&lock);
    return n;
}

/* Returns the number of the device to use, or else -1, with the reason in the status. */
static int choose_device(CarveClApi *api, const cl_device_id *devices, int count, int wanted)
{
    int usable = -1;

    api->status = carve_fail(api->log, CARVE_ERROR_DEVICE,
                             "There is no OpenCL device %d: the drivers find %d.",
                             carve_max(wanted, 0), count);
    for (int id = 0; id < count; id++) {
        cl_device_type type = 0;

        if ((wanted >= 0 && id != wanted) || !describe(api, &(CarveClContext){0}, devices[id]) ||
            !GET_INFO(api, devices[id], TYPE, type))
            continue;
        if (type & CL_DEVICE_TYPE_GPU)
            return id;
        usable = usable < 0 ? id : usable;
    }
    if (usable >= 0)
        api->status = CARVE_OK;
    return usable;
}

/* The error gets the first of the compiler's lines that speaks of one. */
static void fail_to_compile(CarveClApi *api, const CarveClContext *c)
{
    size_t size = 0;

    CARVE_CL(api, clGetProgramBuildInfo, c->program, c->device, CL_PROGRAM_BUILD_LOG, 0, NULL,
             &size);
    char *text = calloc(size + 1, 1);
    if (text)
        CARVE_CL(api, clGetProgramBuildInfo, c->program, c->device, CL_PROGRAM_BUILD_LOG, size,
                 text, NULL);

    const char *line = !text || !*text ? "It gives no reason." : strstr(text, "error");
    line = line ? line : text;
    api->status = carve_fail(api->log, CARVE_ERROR_DEVICE,
                             "OpenCL cannot compile the kernels for the %s: %.*s", c->name,
                             (int)strcspn(line, "\n"), line);
    free(text);
}

static void compile(CarveClApi *api, CarveClContext *c)
{
    char options[128];

    c->handle = CARVE_CL_NEW(api, clCreateContext, NULL, 1, &c->device, NULL, NULL);
    c->program = CARVE_CL_NEW(api, clCreateProgramWithSource, c->handle,
                              sizeof program_lines / sizeof *program_lines,
                              (const char **)program_lines, NULL);
    if (!c->program)
        return;
    snprintf(options, sizeof options,
             "-cl-std=CL1.2 -w -DCARVE_CL_BAND=%d -DCARVE_CL_ARGS_SIZE=%zu", c->band,
             sizeof(CarveClArgs));

    const cl_int result = api->clBuildProgram(c->program, 1, &c->device, options, NULL, NULL);
    if (result == CL_BUILD_PROGRAM_FAILURE)
        fail_to_compile(api, c);
    carve_cl_check(api, "clBuildProgram", result);
}

static void clear(CarveClApi *api, CarveClContext *c)
{
    if (c->program)
        api->clReleaseProgram(c->program);
    if (c->handle)
        api->clReleaseContext(c->handle);
    *c = (CarveClContext){0};
}

CarveClContext *carve_cl_context_get(CarveClApi *api, int id)
{
    cl_device_id devices[MAX_DEVICES];

    pthread_mutex_lock(&lock);
    const int count = find_devices(api, devices);
    id = api->status == CARVE_OK ? choose_device(api, devices, count, id) : -1;

    CarveClContext *c = id < 0 ? NULL : &contexts[id];
    if (c && !c->n_users++ && describe(api, c, devices[id]))
        compile(api, c);
    if (c && api->status != CARVE_OK) {
        clear(api, c);
        c = NULL;
    }
    pthread_mutex_unlock(&lock);
    return c;
}

void carve_cl_context_release(CarveClApi *api, CarveClContext *c)
{
    pthread_mutex_lock(&lock);
    if (c && !--c->n_users)
        clear(api, c);
    pthread_mutex_unlock(&lock);
}

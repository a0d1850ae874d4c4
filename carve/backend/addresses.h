/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* For back ends whose buffer handles are plain addresses, as the CPU's and CUDA's are: turns calls
 * into the arguments that kernels take. Only they and the remapper may include this. */

#ifndef CARVE_BACKEND_ADDRESSES_H
#define CARVE_BACKEND_ADDRESSES_H

#include "carve/backend/device.h"

static inline CarveDevicePlane carve_wrap_address(CarveDevice *device, CarvePlane plane)
{
    (void)device;
    return (CarveDevicePlane){(CarveBuffer *)plane.data, 0, plane.stride, plane.width, plane.height,
                              plane.pixel_size};
}

static inline CarvePlane carve_resolve_plane(const CarveDevice *device, CarveDevicePlane plane)
{
    return (CarvePlane){plane.buffer ? (uint8_t *)plane.buffer + plane.offset : NULL,
                        plane.stride,
                        plane.width,
                        plane.height,
                        plane.pixel_size,
                        device->memory};
}

static inline CarveOpArgs carve_resolve_op(const CarveDevice *device, const CarveOpCall *call)
{
    CarveOpArgs args = {.dst = carve_resolve_plane(device, call->dst), .params = call->params};

    for (size_t i = 0; i < sizeof args.src / sizeof *args.src; i++)
        args.src[i] = carve_resolve_plane(device, call->src[i]);
    return args;
}

static inline CarveDownscaleArgs carve_resolve_downscale(const CarveDevice *device,
                                                         const CarveDownscaleCall *call)
{
    return (CarveDownscaleArgs){carve_resolve_plane(device, call->src),
                                carve_resolve_plane(device, call->dst), call->n_channels,
                                call->depth};
}

static inline CarveResampleArgs carve_resolve_resample(const CarveDevice *device,
                                                       const CarveResampleCall *call)
{
    return (CarveResampleArgs){
        carve_resolve_plane(device, call->src), carve_resolve_plane(device, call->dst),
        (const int32_t *)carve_resolve_plane(device, call->mesh).data,
        (const int16_t *)carve_resolve_plane(device, call->filters).data, call->params};
}

/* The back end still has to lay out the rest in `scratch`. */
static inline CarveGeneralDp carve_resolve_general_dp(const CarveDevice *device,
                                                      const CarveGeneralDpCall *call,
                                                      CarveArena *scratch)
{
    *scratch = (CarveArena){(uint8_t *)call->scratch.buffer, call->scratch.used};
    return (CarveGeneralDp){.working = carve_resolve_plane(device, call->working),
                            .pixel_costs = carve_resolve_plane(device, call->pixel_costs),
                            .columns = carve_resolve_plane(device, call->columns),
                            .params = call->params};
}

#endif

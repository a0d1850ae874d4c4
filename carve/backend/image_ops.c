/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/backend/image_ops.h"

void carve_deinterleave(CarveDevice *device, const CarveDeviceImage *image, CarveDevicePlane frame)
{
    const CarveFormatInfo *format = carve_format_info(device->config->format);

    for (int i = 0; i < image->n_planes; i++) {
        CarveDevicePlane samples = frame;

        samples.offset += format->planes[i].first * format->depth.bytes;
        samples.width = image->planes[i].width;
        samples.pixel_size = format->planes[i].step * format->depth.bytes;
        carve_run_op(device, CARVE_OP_deinterleave, image->planes[i], samples);
    }
}

void carve_interleave(CarveDevice *device, CarveDevicePlane frame, const CarveDeviceImage *image)
{
    const CarveFormatInfo *format = carve_format_info(device->config->format);
    CarveOpCall call = {frame, .params.interleave = {format->planes[0].first == 0}};

    for (int i = 0; i < image->n_planes; i++)
        call.src[i] = image->planes[i];
    device->ops->run_op(
        device, format->depth.bytes == 1 ? CARVE_OP_interleave_422 : CARVE_OP_interleave_words,
        &call);
}

static CarveOpParams sample_params(const CarveFormatInfo *format, int plane, CarveAxis axis)
{
    return (CarveOpParams){.samples = {format->depth, format->planes[plane].log_x,
                                       format->planes[plane].log_y, axis == CARVE_AXIS_Y}};
}

void carve_set_working_colours(CarveDevice *device, CarveDevicePlane working,
                               const CarveDeviceImage *image)
{
    const CarveFormatInfo *format = carve_format_info(device->config->format);
    CarveOpCall call = {working,
                        .params = sample_params(format, format->colours[1].plane, CARVE_AXIS_X)};

    for (int i = 0; i < 3; i++)
        call.src[i] = carve_device_component(image, format, i);
    device->ops->run_op(device, CARVE_OP_working_colours, &call);
}

void carve_remap_image(CarveDevice *device, const CarveDeviceImage *dst,
                       const CarveDeviceImage *src, CarveDevicePlane sources, CarveAxis axis)
{
    const CarveFormatInfo *format = carve_format_info(device->config->format);

    for (int i = 0; i < dst->n_planes; i++)
        device->ops->run_op(device, CARVE_OP_remap,
                            &(CarveOpCall){dst->planes[i],
                                           {src->planes[i], sources},
                                           sample_params(format, i, axis)});
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/render/blur.h"

#include "carve/render/fill_colour.h"

enum {
    /* Cells along the output's longer side. The blur's standard deviation is 1.4 cells. */
    GRID_LENGTH = 48,
    BRIGHTNESS = 176, /* in 256ths, so that the panes stand out */
};

_Static_assert(GRID_LENGTH <= INT32_MAX >> CARVE_BLUR_STEP_BITS, "a position in the grid fits");

/* What one plane goes through, in order. All but the first have 16 bits a sample. */
typedef struct Steps {
    CarveDevicePlane reduced, half_smooth, smooth, wide;
} Steps;

static Steps take_steps(CarveDeviceArena *arena, CarveSize grid, int out_width, int n_channels,
                        CarveDepth depth)
{
    const int size = n_channels * (int)sizeof(uint16_t);
    Steps s;

    s.reduced = carve_take_device_plane(arena, grid, n_channels * depth.bytes);
    s.half_smooth = carve_take_device_plane(arena, grid, size);
    s.smooth = carve_take_device_plane(
        arena, (CarveSize){grid.width + 2 * CARVE_BLUR_BORDER, grid.height}, size);
    s.wide = carve_take_device_plane(arena, (CarveSize){out_width, grid.height}, size);
    return s;
}

void carve_blur_reserve(CarveBlur *blur, CarveDeviceArena *arena, const CarveConfig *config)
{
    const CarveFormatInfo *format = carve_format_info(config->format);
    const int longer = carve_max(config->out.width, config->out.height);
    int n_channels = 0;

    for (int i = 0; i < format->n_planes; i++)
        n_channels = carve_max(n_channels, format->planes[i].n_channels);
    blur->grid = (CarveSize){carve_div_up(config->out.width * GRID_LENGTH, longer),
                             carve_div_up(config->out.height * GRID_LENGTH, longer)};
    blur->room = *arena;
    take_steps(arena, blur->grid, config->out.width, n_channels, format->depth);
}

/* Chroma has as many cells as luma, so each plane is scaled as a picture of its own. */
static void reduce(CarveScaler *scaler, const CarveBackdrop *backdrop, CarveDevicePlane dst,
                   CarveDevicePlane src, CarveDepth depth)
{
    const CarveFormatInfo format = {
        .depth = depth, .n_planes = 1, .planes = {{src.pixel_size / depth.bytes}}};
    const CarvePane pane = {{backdrop->from[CARVE_AXIS_X], backdrop->from[CARVE_AXIS_Y]},
                            {0, 0, dst.width, dst.height}};

    carve_scale_pane(scaler, &pane, (CarveScaling){&format, CARVE_FILTER_TRIANGLE},
                     &(CarveDeviceImage){{dst}, 1}, &(CarveDeviceImage){{src}, 1});
}

/* Each channel is drawn towards its value in black. Alpha goes all the way, and so is opaque. */
static CarveOpParams blur_params(const CarveFormatInfo *format, int plane,
                                 const CarveBackdrop *backdrop)
{
    const CarveBackdrop black = {.is_full_range = backdrop->is_full_range};
    CarveOpParams params = {.blur = {format->depth, format->planes[plane].n_channels}};

    for (int i = 0; i < params.blur.n_channels; i++) {
        params.blur.blacks[i] = carve_fill_sample(format, plane, i, &black)
                                << (16 - format->depth.bits);
        params.blur.gains[i] = carve_channel_colour(format, plane, i) < 0 ? 0 : BRIGHTNESS;
    }
    return params;
}

/* Returns the same plane, with each sample as a pixel. */
static CarveDevicePlane as_samples(CarveDevicePlane plane, int n_channels)
{
    plane.width *= n_channels;
    plane.pixel_size /= n_channels;
    return plane;
}

static void smooth(CarveDevice *device, const Steps *s, CarveOpParams params)
{
    const int n = params.blur.n_channels;

    device->ops->run_op(
        device, CARVE_OP_blur_columns,
        &(CarveOpCall){as_samples(s->half_smooth, n), {as_samples(s->reduced, n)}, params});
    device->ops->run_op(device, CARVE_OP_blur_rows,
                        &(CarveOpCall){s->smooth, {s->half_smooth}, params});
}

/* Enlarges the grid to the size of `out`, as far as that lies in the box. */
static void enlarge(CarveDevice *device, const Steps *s, CarveOpParams params, CarveDevicePlane out,
                    CarveBox box)
{
    const CarveSize grid = carve_device_size(s->reduced);
    const int n = params.blur.n_channels;
    const int x_step = (grid.width << CARVE_BLUR_STEP_BITS) / out.width,
              y_step = (grid.height << CARVE_BLUR_STEP_BITS) / out.height;
    const int top = carve_max(carve_spline(box.y, y_step).cell - CARVE_BLUR_BORDER, 0),
              last =
                  carve_min(carve_spline(box.y + box.height - 1, y_step).cell + CARVE_BLUR_BORDER,
                            grid.height - 1);
    const CarveDevicePlane wide =
        carve_device_reshape(s->wide, (CarveSize){box.width, grid.height});
    CarveOpCall call = {
        carve_device_crop(wide, (CarveBox){0, top, box.width, last + 1 - top}),
        {carve_device_crop(s->smooth, (CarveBox){0, top, s->smooth.width, last + 1 - top})},
        params};

    call.params.blur.left = box.x;
    call.params.blur.step = x_step;
    device->ops->run_op(device, CARVE_OP_blur_widen, &call);

    call = (CarveOpCall){as_samples(carve_device_crop(out, box), n), {as_samples(wide, n)}, params};
    call.params.blur.left = box.x * n;
    call.params.blur.top = box.y;
    call.params.blur.step = y_step;
    device->ops->run_op(device, CARVE_OP_blur_heighten, &call);
}

void carve_blur_plane(const CarveBlur *blur, CarveScaler *scaler, const CarveBackdrop *backdrop,
                      const CarveGaps *gaps, const CarveDeviceImage *output,
                      const CarveDeviceImage *source, int plane)
{
    CarveDevice *device = scaler->device;
    const CarveFormatInfo *format = carve_format_info(device->config->format);
    const CarveDevicePlane out = output->planes[plane];
    const CarveOpParams params = blur_params(format, plane, backdrop);
    /* The scaler has no room for a pane that is larger than the output. */
    const CarveSize grid = {carve_min(blur->grid.width, out.width),
                            carve_min(blur->grid.height, out.height)};
    CarveDeviceArena room = blur->room;
    const Steps steps = take_steps(&room, grid, out.width, params.blur.n_channels, format->depth);

    reduce(scaler, backdrop, steps.reduced, source->planes[plane], format->depth);
    smooth(device, &steps, params);
    for (int i = 0; i < gaps->count; i++)
        enlarge(device, &steps, params, out, carve_plane_box(format, plane, gaps->boxes[i]));
}

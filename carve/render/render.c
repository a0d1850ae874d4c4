/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/render/render.h"

#include "carve/ops/lanczos.h"

enum {
    FILTER_BYTES = sizeof(int16_t) * CARVE_N_FILTERS * CARVE_FILTER_SIZE,
};

static void reserve(void *self, CarveWorkspace *workspace)
{
    CarveRenderer *r = self;

    r->intermediate = carve_take_device_bytes(&workspace->device, r->intermediate_bytes);
    r->mesh = carve_take_mirror(workspace, (CarveSize){sizeof(CarveMesh), 1}, 1);
    r->filters = carve_take_device_plane(&workspace->device, (CarveSize){FILTER_BYTES, 1}, 1);
}

/* Whether the horizontal pass leaves a smaller picture than the vertical one would. */
static bool narrowing_leaves_less(CarveSize in, CarveSize out)
{
    return out.width * in.height < in.width * out.height;
}

static size_t intermediate_bytes(const CarveConfig *config, bool any_panes)
{
    const CarveSize out = config->out;
    CarveSize in = config->in;

    if (any_panes)
        in = (CarveSize){carve_max(in.width, out.width), carve_max(in.height, out.height)};
    else if (in.width == out.width || in.height == out.height)
        return 0;

    const size_t x_first = carve_image_memory(config->format, (CarveSize){out.width, in.height}),
                 y_first = carve_image_memory(config->format, (CarveSize){in.width, out.height});
    if (any_panes)
        return x_first > y_first ? x_first : y_first;
    return narrowing_leaves_less(in, out) ? x_first : y_first;
}

CarveStatus carve_renderer_configure(CarveRenderer *r, CarveDevice *device, bool any_panes)
{
    r->intermediate_bytes = intermediate_bytes(device->config, any_panes);
    r->has_filters = false;
    return carve_workspace_allocate(&r->workspace, device, reserve, r);
}

void carve_renderer_release(CarveRenderer *r)
{
    carve_workspace_free(&r->workspace);
}

static CarveSize size_of(CarveBox box)
{
    return (CarveSize){box.width, box.height};
}

static bool changes(const CarvePane *pane, CarveSize in, CarveAxis axis)
{
    return (pane->has_mesh && axis == pane->axis) || !carve_is_whole(pane->from[axis]) ||
           carve_length(size_of(pane->to), axis) != carve_length(in, axis);
}

/* The axis that leaves the smaller picture goes first. But the rows of a mesh span the pane, so a
 * crop across them has to come before. */
static CarveAxis first_axis(const CarvePane *pane, CarveSize in)
{
    const CarveAxis across = carve_other_axis(pane->axis);

    if (pane->has_mesh && !carve_is_whole(pane->from[across]))
        return across;
    return narrowing_leaves_less(in, size_of(pane->to)) ? CARVE_AXIS_X : CARVE_AXIS_Y;
}

/* The size is empty if one axis is enough. */
static CarveSize intermediate_size(const CarvePane *pane, CarveSize in)
{
    if (!changes(pane, in, CARVE_AXIS_X) || !changes(pane, in, CARVE_AXIS_Y))
        return (CarveSize){0, 0};
    return first_axis(pane, in) == CARVE_AXIS_X ? (CarveSize){pane->to.width, in.height}
                                                : (CarveSize){in.width, pane->to.height};
}

/* For a plane whose luma is `length` pixels long, over which the mesh takes `n_steps`. */
static CarveSiting siting(int log_step, bool cosited, int n_steps, int length)
{
    return (CarveSiting){log_step, cosited ? 1 : 1 << log_step, ((int64_t)n_steps << 31) / length};
}

static CarveDevicePlane field_of(CarveDevicePlane plane, int parity)
{
    plane.offset += parity * plane.stride;
    plane.stride *= 2;
    plane.height = (plane.height + 1 - parity) / 2;
    return plane;
}

static void resample_fields(CarveDevice *device, const CarveResampleCall *frame)
{
    for (int parity = 0; parity < carve_min(2, frame->dst.height); parity++) {
        CarveResampleCall field = *frame;

        field.src = field_of(frame->src, parity);
        field.dst = field_of(frame->dst, parity);
        field.params.along.offset += 2 * parity << frame->params.along.log_step;
        field.params.along.log_step++;
        device->ops->resample(device, &field);
    }
}

static void resample_axis(const CarveRenderer *r, const CarvePane *pane, CarveAxis axis,
                          const CarveDeviceImage *dst, const CarveDeviceImage *src, bool interlaced)
{
    CarveDevice *device = r->workspace.owner;
    const CarveConfig *config = device->config;
    const CarveFormatInfo *format = carve_format_info(config->format);
    const bool vertical = axis == CARVE_AXIS_Y;
    const int x_steps = vertical ? CARVE_MAP_ROWS - 1 : CARVE_KNOTS,
              y_steps = vertical ? CARVE_KNOTS : CARVE_MAP_ROWS - 1;

    carve_pane_mesh(*(CarveMesh *)r->mesh.host.data, pane, carve_device_size(src->planes[0]), axis);
    device->ops->upload(device, r->mesh);
    for (int i = 0; i < format->n_planes; i++) {
        const CarveSiting x =
            siting(format->planes[i].log_x, config->cosited_x, x_steps, dst->planes[0].width);
        const CarveSiting y =
            siting(format->planes[i].log_y, config->cosited_y, y_steps, dst->planes[0].height);
        const CarveResampleCall call = {
            .src = src->planes[i],
            .dst = dst->planes[i],
            .mesh = r->mesh.device,
            .filters = r->filters,
            .params = {.n_channels = format->planes[i].n_channels,
                       .depth = format->depth,
                       .vertical = vertical,
                       .uniform = !pane->has_mesh || axis != pane->axis,
                       .along = vertical ? y : x,
                       .across = vertical ? x : y},
        };

        if (vertical && interlaced && call.src.height > 1)
            resample_fields(device, &call);
        else
            device->ops->resample(device, &call);
    }
}

static CarveDeviceImage crop_image(CarveDeviceImage image, const CarveFormatInfo *format,
                                   CarveBox box)
{
    for (int i = 0; i < image.n_planes; i++) {
        const int log_x = format->planes[i].log_x, log_y = format->planes[i].log_y;

        image.planes[i] =
            carve_device_crop(image.planes[i], (CarveBox){box.x >> log_x, box.y >> log_y,
                                                          carve_div_up(box.width, 1 << log_x),
                                                          carve_div_up(box.height, 1 << log_y)});
    }
    return image;
}

static CarveStatus render_pane(const CarveRenderer *r, const CarvePane *pane,
                               const CarveDeviceImage *output, const CarveDeviceImage *source,
                               bool interlaced)
{
    CarveDevice *device = r->workspace.owner;
    const CarveFormat format = device->config->format;
    const CarveSize in = carve_device_size(source->planes[0]), size = intermediate_size(pane, in);
    const CarveDeviceImage target = crop_image(*output, carve_format_info(format), pane->to);

    if (!size.width) {
        resample_axis(r, pane, changes(pane, in, CARVE_AXIS_Y) ? CARVE_AXIS_Y : CARVE_AXIS_X,
                      &target, source, interlaced);
        return CARVE_OK;
    }
    if (carve_image_memory(format, size) > r->intermediate_bytes)
        return carve_fail(device->log, CARVE_ERROR_USAGE,
                          "The renderer has no room for a %dx%d intermediate picture.", size.width,
                          size.height);

    CarveDeviceArena room = r->intermediate;
    const CarveDeviceImage intermediate = carve_take_device_image(&room, format, size);
    const CarveAxis first = first_axis(pane, in);
    resample_axis(r, pane, first, &intermediate, source, interlaced);
    resample_axis(r, pane, carve_other_axis(first), &target, &intermediate, interlaced);
    return CARVE_OK;
}

/* A pixel of one plane in the colour. A channel that holds no colour is alpha, and opaque. */
static uint32_t fill_pixel(const CarveFormatInfo *format, int plane, const uint8_t rgb[3])
{
    /* Grey video has the full range, so this is BT.601's luma without its offset. */
    const int grey = (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) >> 8;
    uint32_t pixel = 0;

    if (format->model == CARVE_MODEL_GREY)
        return (uint32_t)grey << (format->depth.bits - 8 + format->depth.shift);
    for (int channel = 0; channel < format->planes[plane].n_channels; channel++) {
        int value = format->depth.max;
        for (int c = 0; c < 3; c++)
            if (format->colours[c].plane == plane && format->colours[c].channel == channel)
                value = carve_colour_sample(format, c, rgb[0], rgb[1], rgb[2]);
        pixel |= (uint32_t)value << format->depth.shift << 8 * format->depth.bytes * channel;
    }
    return pixel;
}

static void fill(CarveDevice *device, const CarvePlan *plan, const CarveDeviceImage *output)
{
    const CarveFormatInfo *format = carve_format_info(device->config->format);
    int uncovered = carve_area(carve_device_size(output->planes[0]));

    for (int i = 0; i < plan->n_panes; i++)
        uncovered -= carve_area(size_of(plan->panes[i].to));
    for (int i = 0; i < output->n_planes && uncovered; i++)
        device->ops->run_op(device, CARVE_OP_fill,
                            &(CarveOpCall){output->planes[i], .params.fill = {fill_pixel(
                                                                  format, i, plan->backdrop.rgb)}});
}

CarveStatus carve_render(CarveRenderer *r, const CarvePlan *plan, const CarveDeviceImage *output,
                         const CarveDeviceImage *source, bool interlaced)
{
    CarveDevice *device = r->workspace.owner;
    CarveStatus status = CARVE_OK;

    if (!r->has_filters)
        device->ops->upload(
            device, (CarveMirror){carve_bytes_plane(carve_filters(), FILTER_BYTES), r->filters});
    r->has_filters = true;
    fill(device, plan, output);
    for (int i = 0; i < plan->n_panes && status == CARVE_OK; i++)
        status = render_pane(r, &plan->panes[i], output, source, interlaced);
    return status;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/render/render.h"

#include <string.h>

#include "carve/ops/lanczos.h"
#include "carve/values/map.h"

static const size_t filter_bytes = sizeof(int16_t) * CARVE_N_FILTERS * CARVE_FILTER_SIZE;

void carve_render_layout(CarveRender *render, CarveArena *shared, const CarveConfig *config,
                         bool carves_height)
{
    *render = (CarveRender){.config = *config, .carves_height = carves_height};
    render->map = carve_arena_take(shared, 1, sizeof *render->map);
    render->even_map = carve_arena_take(shared, 1, sizeof *render->even_map);
    render->filters = carve_arena_take(shared, 1, filter_bytes);
}

CarveSize carve_render_between(const CarveRender *render)
{
    const CarveSize in = render->config.in, out = render->config.out;

    if (render->carves_height ? out.width == in.width : out.height == in.height)
        return (CarveSize){0, 0};
    return out.width * in.height < in.width * out.height ? (CarveSize){out.width, in.height}
                                                         : (CarveSize){in.width, out.height};
}

static CarveSiting siting(int log_step, bool cosited, int n_steps, int length)
{
    return (CarveSiting){log_step, cosited ? 1 : 1 << log_step, ((int64_t)n_steps << 31) / length};
}

static CarvePlane field_of(CarvePlane plane, int parity)
{
    plane.data += parity * plane.stride;
    plane.stride *= 2;
    plane.height = (plane.height + 1 - parity) / 2;
    return plane;
}

static void resample_fields(CarveDevice *device, const CarveResampleArgs *frame)
{
    for (int parity = 0; parity < carve_min(2, frame->dst.height); parity++) {
        CarveResampleArgs field = *frame;
        field.src = field_of(frame->src, parity);
        field.dst = field_of(frame->dst, parity);
        field.along.offset += 2 * parity << frame->along.log_step;
        field.along.log_step++;
        device->ops->resample(device, &field);
    }
}

typedef struct Pass {
    bool vertical, even, interlaced;
} Pass;

static void run_pass(const CarveRender *render, CarveDevice *device, const CarveImage *dst,
                     const CarveImage *src, Pass pass)
{
    const CarveFormatInfo *format = carve_format_info(render->config.format);
    const bool is_carved = pass.vertical == render->carves_height;
    const int x_steps = pass.vertical ? CARVE_MAP_ROWS - 1 : CARVE_KNOTS,
              y_steps = pass.vertical ? CARVE_KNOTS : CARVE_MAP_ROWS - 1;

    for (int i = 0; i < format->n_planes; i++) {
        const CarveSiting x = siting(format->planes[i].log_x, render->config.cosited_x, x_steps,
                                     dst->planes[0].width);
        const CarveSiting y = siting(format->planes[i].log_y, render->config.cosited_y, y_steps,
                                     dst->planes[0].height);
        const CarveResampleArgs warp = {
            .src = src->planes[i],
            .dst = dst->planes[i],
            .n_channels = format->planes[i].n_channels,
            .depth = format->depth,
            .vertical = pass.vertical,
            .even = pass.even || !is_carved,
            .along = pass.vertical ? y : x,
            .across = pass.vertical ? x : y,
            .knots = (const int32_t *)(is_carved ? render->map : render->even_map),
            .filters = render->filters,
        };
        if (pass.vertical && pass.interlaced && warp.src.height > 1)
            resample_fields(device, &warp);
        else
            device->ops->resample(device, &warp);
    }
}

static void push_constants(CarveRender *render, CarveDevice *device)
{
    carve_uniform_mesh(*render->even_map,
                       render->carves_height ? render->config.in.width : render->config.in.height,
                       (CarveWindow){0, 1});
    memcpy(render->filters, carve_filters(), filter_bytes);
    device->ops->push(device, render->even_map, sizeof *render->even_map);
    device->ops->push(device, render->filters, filter_bytes);
    render->has_constants = true;
}

void carve_render(CarveRender *render, CarveDevice *device, const CarveImage *output,
                  const CarveImage *between, const CarveImage *held, bool interlaced, bool even)
{
    const CarveSize size = carve_render_between(render);
    const CarveImage target = device->ops->target(device, output);
    Pass pass = {render->carves_height, even, interlaced};

    if (!render->has_constants)
        push_constants(render, device);
    device->ops->push(device, render->map, sizeof *render->map);
    if (size.width) {
        pass.vertical =
            !carve_same_size(size, (CarveSize){render->config.out.width, render->config.in.height});
        run_pass(render, device, between, held, pass);
        pass.vertical = !pass.vertical;
    }
    run_pass(render, device, &target, size.width ? between : held, pass);
    device->ops->deliver(device, output);
}

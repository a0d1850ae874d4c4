/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/backend/remapper.h"

#include "carve/backend/addresses.h"
#include "carve/backend/image_ops.h"

typedef CarveImage Layout(CarveArena *arena, CarveFormat format, CarveSize size);

static CarveSize size_after(const CarveConfig *config, CarveAxis axis)
{
    return axis == CARVE_AXIS_X ? (CarveSize){config->out.width, config->in.height} : config->out;
}

size_t carve_remapper_picture_bytes(const CarveConfig *config)
{
    const CarveSize sizes[] = {config->in, size_after(config, CARVE_AXIS_X), config->out};
    size_t most = 0;

    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        CarveArena frame = {0};
        const size_t image = carve_image_memory(config->format, sizes[i]);

        carve_take_frame(&frame, config->format, sizes[i]);
        most = frame.used > most ? frame.used : most;
        most = image > most ? image : most;
    }
    return most;
}

static void run_op(CarveDevice *device, CarveOp op, const CarveOpCall *call)
{
    const CarveRemapper *r = (CarveRemapper *)((char *)device - offsetof(CarveRemapper, device));
    const CarveOpArgs args = carve_resolve_op(device, call);

    r->run(r->context, op, &args);
}

void carve_remapper_reserve(CarveRemapper *r, CarveArena *arena, CarveMemory memory,
                            const CarveConfig *config, CarveOpRunner *run, void *context)
{
    static const CarveDeviceOps ops = {.run_op = run_op};
    int areas[2] = {0}; /* the second source map is only for an axis with several passes */

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const int in = carve_length(config->in, axis), out = carve_length(config->out, axis),
                  area = carve_area(size_after(config, axis));

        areas[0] = carve_max(areas[0], in == out ? 0 : area);
        areas[1] = carve_max(areas[1], carve_pass_length(in, out) == out ? 0 : area);
    }
    *r =
        (CarveRemapper){.device = {&ops, memory, .config = config}, .run = run, .context = context};
    r->first_sources =
        carve_arena_take(arena, carve_max(config->in.width, config->in.height), sizeof(uint32_t));
    for (int i = 0; i < 2; i++) {
        r->source_rooms[i] = carve_arena_take(arena, areas[i], sizeof(uint32_t));
        r->picture_rooms[i] = carve_arena_take(arena, 1, carve_remapper_picture_bytes(config));
    }
}

static CarveImage picture_in(const CarveRemapper *r, int room, Layout *take, CarveSize size)
{
    CarveImage picture =
        take(&(CarveArena){.block = r->picture_rooms[room]}, r->device.config->format, size);

    for (int i = 0; i < picture.n_planes; i++)
        picture.planes[i].memory = r->device.memory;
    return picture;
}

CarveImage carve_remapper_input_room(const CarveRemapper *r)
{
    return picture_in(r, 0, carve_take_frame, r->device.config->in);
}

static CarveDeviceImage wrapped_picture(CarveRemapper *r)
{
    CarveDeviceImage image = {.n_planes = r->picture.n_planes};

    for (int i = 0; i < image.n_planes; i++)
        image.planes[i] = carve_wrap_address(&r->device, r->picture.planes[i]);
    return image;
}

/* Moves the picture to the room that it is not in, and returns that, to be filled. */
static CarveDeviceImage next_picture(CarveRemapper *r, Layout *take, CarveSize size)
{
    r->picture = picture_in(r, r->picture.planes[0].data == r->picture_rooms[0], take, size);
    return wrapped_picture(r);
}

static bool is_interleaved(const CarveRemapper *r)
{
    return carve_is_interleaved(carve_format_info(r->device.config->format));
}

void carve_remapper_start(CarveRemapper *r, const CarveImage *frame, CarvePlane working)
{
    r->picture = *frame;

    CarveDeviceImage image = wrapped_picture(r);
    if (is_interleaved(r)) {
        const CarveDevicePlane groups = image.planes[0];

        image = next_picture(r, carve_take_image, r->device.config->in);
        carve_deinterleave(&r->device, &image, groups);
    }
    carve_set_working_colours(&r->device, carve_wrap_address(&r->device, working), &image);
}

CarveOpArgs carve_remapper_next_sources(CarveRemapper *r, CarveSize size, int new_width,
                                        bool is_first)
{
    if (is_first) {
        r->sources = (CarvePlane){r->first_sources, 0, size.width, 1, sizeof(uint32_t)};
        r->run(r->context, CARVE_OP_first_sources, &(CarveOpArgs){r->sources});
        r->sources.height = size.height;
    }

    const CarvePlane before = r->sources;
    CarveArena room = {.block = r->source_rooms[before.data == r->source_rooms[0]]};

    r->sources = carve_take_plane(&room, (CarveSize){new_width, size.height}, sizeof(uint32_t));
    return (CarveOpArgs){r->sources, {before}};
}

void carve_remapper_end_axis(CarveRemapper *r, CarveAxis axis)
{
    const CarveDeviceImage src = wrapped_picture(r);
    const CarveDeviceImage dst =
        next_picture(r, carve_take_image, size_after(r->device.config, axis));

    carve_remap_image(&r->device, &dst, &src, carve_wrap_address(&r->device, r->sources), axis);
}

void carve_remapper_finish(CarveRemapper *r)
{
    if (!is_interleaved(r))
        return;

    const CarveDeviceImage image = wrapped_picture(r);
    const CarveDeviceImage frame = next_picture(r, carve_take_frame, r->device.config->out);

    carve_interleave(&r->device, frame.planes[0], &image);
}

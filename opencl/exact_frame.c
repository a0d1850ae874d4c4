/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "opencl/exact_frame.h"

#include "carve/backend/image_ops.h"
#include "carve/base/arena.h"
#include "carve/seam/passes.h"
#include "opencl/seams.h"

static const CarveDevicePlane no_plane;

static void reserve(void *self, CarveWorkspace *workspace)
{
    CarveClFrame *f = self;
    const CarveConfig *config = f->device.base.config;
    const CarveSize across = carve_largest_plane(config->in, config->out, CARVE_AXIS_X),
                    down = carve_largest_plane(config->in, config->out, CARVE_AXIS_Y);
    const size_t area = carve_largest_area(config->in, config->out);
    const size_t picture_bytes =
        carve_max_bytes(carve_image_memory(config->format, across),
                        carve_image_memory(config->format, carve_transposed(down)));

    for (int i = 0; i < 2; i++) {
        f->working_rooms[i] = carve_take_device_bytes(&workspace->device, area * sizeof(uint32_t));
        f->source_rooms[i] = carve_take_device_bytes(&workspace->device, area * sizeof(uint32_t));
        f->picture_rooms[i] = carve_take_device_bytes(&workspace->device, picture_bytes);
    }
    f->column_room = carve_take_device_bytes(&workspace->device, area * sizeof(uint16_t));
    f->scratch =
        carve_take_device_bytes(&workspace->device, carve_max_bytes(carve_cl_seams_scratch(across),
                                                                    carve_cl_seams_scratch(down)));
    f->places = carve_take_mirror(
        workspace, (CarveSize){CARVE_KNOTS + 1, CARVE_N_AXES * CARVE_MAP_ROWS}, sizeof(int32_t));
}

size_t carve_cl_frame_memory(CarveClGpu *gpu)
{
    CarveClFrame frame = {0};

    carve_cl_device_init(&frame.device, gpu);
    reserve(&frame, &frame.workspace);
    return frame.workspace.device.used;
}

CarveStatus carve_cl_frame_init(CarveClFrame *f, CarveClGpu *gpu)
{
    CarveDevice *device = &f->device.base;

    *f = (CarveClFrame){0};
    carve_cl_device_init(&f->device, gpu);

    CarveStatus status = device->ops->prepare(device);
    if (status == CARVE_OK)
        status = carve_workspace_allocate(&f->workspace, device, reserve, f);
    return status == CARVE_OK ? carve_frame_store_configure(&f->store, device, 1, true) : status;
}

void carve_cl_frame_clear(CarveClFrame *f)
{
    carve_cl_device_clear(&f->device);
    carve_frame_store_release(&f->store);
    carve_workspace_free(&f->workspace);
}

/* Returns the room of a pair that `plane` does not lie in. */
static CarveDeviceArena other_room(const CarveDeviceArena rooms[2], CarveDevicePlane plane)
{
    return rooms[plane.buffer == rooms[0].buffer && (size_t)plane.offset == rooms[0].used];
}

static CarveDevicePlane plane_in(CarveDeviceArena room, CarveSize size, int pixel_size)
{
    return carve_take_device_plane(&room, size, pixel_size);
}

static CarveDevicePlane beside(const CarveDeviceArena rooms[2], CarveDevicePlane plane,
                               CarveSize size)
{
    return plane_in(other_room(rooms, plane), size, sizeof(uint32_t));
}

static void transpose(void *self)
{
    CarveClFrame *f = self;
    const CarveDevicePlane upright = f->working;

    f->working = beside(f->working_rooms, upright, carve_transposed(carve_device_size(upright)));
    carve_run_op(&f->device.base, CARVE_OP_transpose, f->working, upright);
}

static void start_sources(CarveClFrame *f)
{
    f->sources = plane_in(f->source_rooms[0], carve_device_size(f->working), sizeof(uint32_t));
    carve_run_op(&f->device.base, CARVE_OP_first_sources, f->sources, no_plane);
}

/* Takes the picture to the source map's size. At the output's size, it lies in the store. */
static void remap(CarveClFrame *f, CarveAxis axis)
{
    const CarveConfig *config = f->device.base.config;
    const CarveSize lines = carve_device_size(f->sources),
                    size = axis == CARVE_AXIS_Y ? carve_transposed(lines) : lines;
    const CarveDeviceImage before = f->picture;
    CarveDeviceArena room = other_room(f->picture_rooms, before.planes[0]);

    f->picture = carve_same_size(size, config->out)
                     ? f->store.output
                     : carve_take_device_image(&room, config->format, size);
    carve_remap_image(&f->device.base, &f->picture, &before, f->sources, axis);
}

/* Returns the columns of the working image that the seams keep clear of. */
static CarveDevicePlane find_seams(CarveClFrame *f, int n_kept)
{
    const CarveSize size = carve_device_size(f->working);
    CarveGeneralDpCall call = {f->working,
                               beside(f->working_rooms, f->working, size),
                               plane_in(f->column_room, size, sizeof(uint16_t)),
                               f->scratch,
                               {CARVE_ENERGY_DUAL_GRADIENT, n_kept}};

    carve_run_op(&f->device.base, CARVE_OP_dual_gradient, call.pixel_costs, f->working);
    carve_run_op(&f->device.base, CARVE_OP_first_columns, call.columns, no_plane);
    carve_cl_queue_seams(&f->device, &call);
    call.columns.width = n_kept;
    return call.columns;
}

static void take_through_pass(CarveClFrame *f, CarveOp op, const CarveDeviceArena rooms[2],
                              CarveDevicePlane *plane, CarveDevicePlane kept, int new_width)
{
    const CarveOpCall call = {beside(rooms, *plane, (CarveSize){new_width, plane->height}),
                              {*plane, kept}};

    f->device.base.ops->run_op(&f->device.base, op, &call);
    *plane = call.dst;
}

/* Packed RGB is widened pass by pass, so that a pixel may be the mean of two that were inserted.
 * Other formats follow the source map once for each axis. */
static int run_pass(void *self, const CarveSeamPass *pass)
{
    CarveClFrame *f = self;
    const CarveConfig *config = f->device.base.config;
    const bool is_packed = carve_is_packed_rgb(carve_format_info(config->format));
    const CarveDevicePlane kept = find_seams(f, pass->n_kept);
    const CarveBox rows = {0, (int)pass->axis * CARVE_MAP_ROWS, CARVE_KNOTS + 1, CARVE_MAP_ROWS};
    const CarveClCall places = {{carve_device_crop(f->places.device, rows), kept},
                                {.places = {pass->length, pass->new_length, pass->is_first}}};

    carve_cl_launch(&f->device, CARVE_CL_move_places, &places, carve_device_size(places.planes[0]));
    if (pass->is_first || is_packed)
        start_sources(f);
    take_through_pass(f, CARVE_OP_next_sources, f->source_rooms, &f->sources, kept,
                      pass->new_length);
    take_through_pass(f, CARVE_OP_next_working, f->working_rooms, &f->working, kept,
                      pass->new_length);
    if (is_packed || pass->new_length == carve_length(config->out, pass->axis))
        remap(f, pass->axis);
    return pass->new_length;
}

void carve_cl_frame_start(CarveClFrame *f, const CarveImage *input)
{
    static const CarveSeamSteps steps = {transpose, run_pass};
    CarveDevice *device = &f->device.base;
    const CarveConfig *config = device->config;

    f->picture = carve_import_frame(&f->store, 0, input);
    f->working = plane_in(f->working_rooms[0], config->in, sizeof(uint32_t));
    carve_set_working_colours(device, f->working, &f->picture);
    if (carve_same_size(config->in, config->out)) {
        start_sources(f);
        remap(f, CARVE_AXIS_X);
    }
    carve_run_passes(&steps, f, config->in, config->out, CARVE_N_AXES);
    device->ops->download(device, f->places);
    CARVE_CL(&f->device.gpu->api, clFlush, f->device.queue);
}

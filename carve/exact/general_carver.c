/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/exact/general_carver.h"

#include "carve/backend/image_ops.h"
#include "carve/exact/mask_bias.h"
#include "carve/seam/passes.h"
#include "carve/values/map.h"

/* The bias for each unit of importance. Full motion then costs as much as a hard edge. */
static const float bias_gain = 12;

static const CarveDevicePlane no_plane;

static void reserve(void *self, CarveWorkspace *workspace)
{
    CarveGeneralCarver *g = self;
    CarveDeviceArena *arena = &workspace->device;
    const CarveConfig *config = g->device->config;
    const size_t upright = g->device->ops->general_dp_scratch(g->largest),
                 transposed = g->device->ops->general_dp_scratch(carve_transposed(g->largest));

    g->mask_bias = carve_take_device_plane(arena, config->in, 1);
    for (int i = 0; i < 2; i++) {
        g->working_pair[i] = carve_take_device_plane(arena, g->largest, sizeof(uint32_t));
        g->sources_pair[i] = carve_take_device_plane(arena, g->largest, sizeof(uint32_t));
        g->images[i] =
            carve_take_device_bytes(arena, carve_image_memory(config->format, g->largest));
    }
    g->columns = carve_take_device_plane(arena, g->largest, sizeof(uint16_t));
    g->dp_scratch = carve_take_device_bytes(arena, upright > transposed ? upright : transposed);
    g->cue_bias = carve_take_mirror(workspace, (CarveSize){CARVE_MAX_GRID_AREA, 1}, 1);
    g->mesh =
        carve_take_mirror(workspace, (CarveSize){CARVE_KNOTS + 1, CARVE_MAP_ROWS}, sizeof(int32_t));
    g->host_plane = carve_arena_take(&workspace->host, carve_area(config->in), sizeof(uint32_t));
}

CarveStatus carve_general_carver_prepare(CarveGeneralCarver *g, CarveDevice *device,
                                         CarveSize largest, const CarveMasks *masks)
{
    g->masks = masks;
    if (!g->workspace.owner || masks->version != g->mask_version) {
        g->removal_axis = carve_removal_axis(masks, device->config->in);
        g->mask_version = masks->version;
        g->has_mask_bias = false;
    }
    if (g->workspace.owner)
        return CARVE_OK;
    g->device = device;
    g->largest = largest;
    return carve_workspace_allocate(&g->workspace, device, reserve, g);
}

void carve_general_carver_release(CarveGeneralCarver *g)
{
    carve_workspace_free(&g->workspace);
}

/* Pairs a device's plane with a plane of the same size in the host memory at `room`. */
static CarveMirror mirror_in(uint8_t *room, CarveDevicePlane plane)
{
    return (CarveMirror){
        carve_take_plane(&(CarveArena){.block = room}, carve_device_size(plane), plane.pixel_size),
        plane};
}

/* The one of a pair that `plane` is not in, with a new size. */
static CarveDevicePlane spare(const CarveDevicePlane pair[2], CarveDevicePlane plane,
                              CarveSize size)
{
    return carve_device_reshape(pair[carve_same_start(plane, pair[0])], size);
}

static void upload_mask_bias(CarveGeneralCarver *g)
{
    const CarveMirror bias = mirror_in(g->host_plane, g->mask_bias);

    if (g->has_mask_bias)
        return;
    carve_mask_bias(bias.host, g->masks);
    g->device->ops->upload(g->device, bias);
    g->has_mask_bias = true;
}

static CarveDevicePlane upload_cue_bias(const CarveGeneralCarver *g, CarveFloatPlane importance)
{
    float none = 0;

    if (!importance.data)
        importance = (CarveFloatPlane){&none, 1, 1};

    const CarveMirror bias = mirror_in(
        g->cue_bias.host.data,
        carve_device_reshape(g->cue_bias.device, (CarveSize){importance.width, importance.height}));
    for (int i = 0; i < carve_floats_count(importance); i++)
        bias.host.data[i] = (uint8_t)carve_minf(bias_gain * importance.data[i], UINT8_MAX);
    g->device->ops->upload(g->device, bias);
    return bias.device;
}

static void make_working_image(CarveGeneralCarver *g, const CarveCarverInput *input)
{
    CarveDevice *device = g->device;
    const CarveDevicePlane pair[] = {carve_device_reshape(g->working_pair[0], device->config->in),
                                     carve_device_reshape(g->working_pair[1], device->config->in)};
    const CarveTracks *tracks = input->tracks;

    g->image = input->image;
    g->axis = CARVE_AXIS_X;
    g->energy = (CarveEnergy)input->options->values[CARVE_OPTION_ENERGY];
    g->working = pair[0];
    carve_set_working_colours(device, g->working, &input->image);
    g->working =
        carve_diffuse(device, g->working, pair, (int)input->options->values[CARVE_OPTION_DENOISE]);

    upload_mask_bias(g);
    device->ops->run_op(
        device, CARVE_OP_working_bias,
        &(CarveOpCall){g->working, {g->mask_bias, upload_cue_bias(g, input->importance)}});
    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
        if (carve_blocks_seams(t))
            carve_run_op(device, CARVE_OP_protect, carve_device_crop(g->working, t->box), no_plane);
}

static void transpose(void *self)
{
    CarveGeneralCarver *g = self;
    const CarveDevicePlane transposed =
        spare(g->working_pair, g->working, carve_transposed(carve_device_size(g->working)));

    carve_run_op(g->device, CARVE_OP_transpose, transposed, g->working);
    g->working = transposed;
    g->axis = CARVE_AXIS_Y;
}

static CarveDevicePlane find_pixel_costs(const CarveGeneralCarver *g)
{
    const CarveDevicePlane costs =
        spare(g->working_pair, g->working, carve_device_size(g->working));

    carve_run_op(g->device, carve_energy_op(g->energy), costs, g->working);
    return costs;
}

/* Returns the columns of the working image that the seams keep clear of. */
static CarveDevicePlane find_seams(const CarveGeneralCarver *g, int min_width, bool removes_object)
{
    const CarveSize size = carve_device_size(g->working);
    /* A pixel of the object outweighs any detour, and a whole seam of them cannot overflow. */
    const int reward = removes_object ? CARVE_UNREACHABLE / 2 / size.height : 0;
    CarveGeneralDpCall call = {g->working,
                               find_pixel_costs(g),
                               carve_device_reshape(g->columns, size),
                               g->dp_scratch,
                               {g->energy, min_width, removes_object, reward}};

    carve_run_op(g->device, CARVE_OP_first_columns, call.columns, no_plane);
    call.columns.width = g->device->ops->general_dp(g->device, &call);
    return call.columns;
}

static int run_pass(void *self, const CarveSeamPass *pass)
{
    CarveGeneralCarver *g = self;
    CarveDevice *device = g->device;

    if (pass->is_first) {
        g->sources = carve_device_reshape(g->sources_pair[0], carve_device_size(g->working));
        carve_run_op(device, CARVE_OP_first_sources, g->sources, no_plane);
    }

    const CarveDevicePlane kept = find_seams(g, pass->n_kept, pass->removes_object);
    if (kept.width == pass->length)
        return pass->length;

    const CarveSize size = {pass->new_length > pass->length ? 2 * pass->length - kept.width
                                                            : kept.width,
                            g->working.height};
    const CarveOpCall working = {spare(g->working_pair, g->working, size), {g->working, kept}},
                      sources = {spare(g->sources_pair, g->sources, size), {g->sources, kept}};
    device->ops->run_op(device, CARVE_OP_next_working, &working);
    device->ops->run_op(device, CARVE_OP_next_sources, &sources);
    g->working = working.dst;
    g->sources = sources.dst;
    return size.width;
}

/* The two axes write to different images, since the second reads the first's. */
static CarveDeviceImage remap(const CarveGeneralCarver *g, const CarveDeviceImage *frame)
{
    const CarveSize size = carve_device_size(g->sources);
    CarveDeviceArena room = g->images[g->axis];
    const CarveDeviceImage image = carve_take_device_image(
        &room, g->device->config->format, g->axis == CARVE_AXIS_Y ? carve_transposed(size) : size);

    carve_remap_image(g->device, &image, frame, g->sources, g->axis);
    return image;
}

static void report_axis(const CarveGeneralCarver *g, CarveAxis axis)
{
    g->device->ops->run_op(
        g->device, CARVE_OP_sources_to_mesh,
        &(CarveOpCall){g->mesh.device, {g->sources}, {.mesh = {carve_length(g->map->in, axis)}}});
    if (carve_fetch(g->device, g->mesh))
        carve_map_set_mesh(g->map, axis, *(CarveMesh *)g->mesh.host.data);
}

static void end_resized_axis(void *self, CarveAxis axis)
{
    CarveGeneralCarver *g = self;

    report_axis(g, axis);
    g->image = remap(g, &g->image);
    /* A lone column has no seam to double, whatever is protected. */
    g->map->overflowed |=
        g->working.width != carve_length(g->map->out, axis) && g->working.width > 1;
}

CarveDeviceImage carve_general_resize(CarveGeneralCarver *g, const CarveCarverInput *input,
                                      CarveMap *map)
{
    static const CarveSeamSteps steps = {transpose, run_pass, end_resized_axis};

    g->map = map;
    carve_uniform_map(map, g->device->config->in, g->device->config->out);
    make_working_image(g, input);
    carve_run_passes(&steps, g, map->in, map->out, g->removal_axis);
    return g->image;
}

/* If too few seams could be doubled, stretching the source map makes up for them. */
static void end_removal_axis(void *self, CarveAxis axis)
{
    CarveGeneralCarver *g = self;
    const CarveDevicePlane stretched =
        spare(g->sources_pair, g->sources,
              (CarveSize){carve_length(g->map->in, axis), g->sources.height});

    carve_run_op(g->device, CARVE_OP_stretch, stretched, g->sources);
    g->sources = stretched;
    report_axis(g, axis);
}

void carve_general_find_removal(CarveGeneralCarver *g, const CarveCarverInput *input, CarveMap *map)
{
    static const CarveSeamSteps steps = {transpose, run_pass, end_removal_axis};

    g->map = map;
    carve_uniform_map(map, g->device->config->in, g->device->config->in);
    make_working_image(g, input);
    carve_run_passes(&steps, g, map->in, map->out, g->removal_axis);
}

CarveDeviceImage carve_general_remove(const CarveGeneralCarver *g, const CarveDeviceImage *frame)
{
    return remap(g, frame);
}

CarvePlane carve_general_probe(CarveGeneralCarver *g, const CarveCarverInput *input, CarveAxis axis,
                               CarveCarverProbe probe)
{
    const CarveConfig *config = g->device->config;
    const bool removes_object = axis == g->removal_axis;
    const int n_kept =
        carve_pass_kept(carve_length(config->in, axis), carve_length(config->out, axis));

    make_working_image(g, input);
    if (axis == CARVE_AXIS_Y)
        transpose(g);

    const CarveMirror plane =
        mirror_in(g->host_plane, probe == CARVE_PROBE_WORKING_IMAGE ? g->working
                                 : probe == CARVE_PROBE_PIXEL_COSTS
                                     ? find_pixel_costs(g)
                                     : find_seams(g, removes_object ? 1 : n_kept, removes_object));
    return carve_fetch(g->device, plane) ? plane.host : (CarvePlane){0};
}

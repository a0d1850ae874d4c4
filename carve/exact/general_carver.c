/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/exact/general_carver.h"

#include "carve/exact/mask_bias.h"
#include "carve/values/map.h"

/* Marks for each unit of the analyser's importance. Full motion then costs as much as a hard edge.
 */
static const float cue_gain = 12;

void carve_guided_layout(CarveGuided *g, CarveArena *shared, const CarveContext *context,
                         CarveSize largest, CarveSize grid)
{

    *g = (CarveGuided){.context = context, .largest = largest};
    g->cue_marks = carve_take_plane(shared, grid, 1);
    g->knots = carve_arena_take(shared, 1, sizeof *g->knots);
    g->search.progress = carve_arena_take(shared, 1, sizeof *g->search.progress);
}

static CarvePlane plane_in(const CarveGuided *g, uint8_t *block, CarveSize size, int pixel_size)
{
    return (CarvePlane){block,      (ptrdiff_t)size.width * pixel_size,
                        size.width, size.height,
                        pixel_size, g->device->room_memory};
}

static size_t layout_room(CarveGuided *g, uint8_t *block)
{
    const CarveConfig *config = &g->context->config;
    const size_t area = (size_t)g->largest.width * g->largest.height;
    const int longest = carve_max(g->largest.width, g->largest.height);
    CarveArena room = {.block = block};

    g->marks =
        plane_in(g, carve_arena_take(&room, config->in.width, config->in.height), config->in, 1);
    for (int i = 0; i < 2; i++) {
        g->guides[i] = carve_arena_take(&room, area, sizeof(uint32_t));
        g->origin_planes[i] = carve_arena_take(&room, area, sizeof(uint32_t));
        g->images[i] = carve_arena_take(&room, 1, carve_image_memory(config->format, g->largest));
    }
    g->search.columns.data = carve_arena_take(&room, area, sizeof(uint16_t));
    g->search.turns.data = carve_arena_take(&room, area, 1);
    g->search.costs = carve_arena_take(&room, area + 3 * longest + 2, sizeof(int32_t));
    g->search.seam = carve_arena_take(&room, longest, sizeof(int32_t));
    return room.used;
}

static bool reserve(CarveGuided *g)
{
    const CarveSize in = g->context->config.in;

    if (g->host)
        return true;
    if (!g->device->ops->reserve(g->device, layout_room(g, NULL),
                                 (size_t)in.width * in.height * sizeof(uint32_t)))
        return false;
    layout_room(g, g->device->room);
    g->host = g->device->host_room;
    return true;
}

static bool update_marks(CarveGuided *g)
{
    const CarvePlane marks =
        carve_take_plane(&(CarveArena){.block = g->host}, carve_plane_size(g->marks), 1);

    if (g->has_marks && g->mask_version == g->context->mask_version)
        return true;
    carve_mask_marks(marks, g->context->masks);
    g->clears_down =
        g->context->masks[CARVE_MASK_REMOVE].data &&
        carve_mask_is_flat(g->context->masks[CARVE_MASK_REMOVE], carve_plane_size(marks));
    g->mask_version = g->context->mask_version;
    return g->has_marks = g->device->ops->transfer(g->device, g->marks, marks);
}

static void take_colours(const CarveGuided *g, const CarveImage *held)
{
    const CarveFormatInfo *format = carve_format_info(g->context->config.format);
    const int chroma = format->colours[1].plane;
    CarveOpArgs args = {g->guide,
                        .values = {format->depth.bytes, format->depth.shift, format->depth.max,
                                   format->planes[chroma].log_x, format->planes[chroma].log_y}};

    for (int i = 0; i < 3; i++) {
        args.src[i] = held->planes[format->colours[i].plane];
        args.src[i].data += format->colours[i].channel * format->depth.bytes;
    }
    g->device->ops->op(g->device, CARVE_OP_working_colours, &args);
}

static void take_marks(const CarveGuided *g, CarveFloatPlane cued, const CarveTracker *tracker)
{
    const int n_cells = g->cue_marks.width * g->cue_marks.height;

    for (int i = 0; i < n_cells; i++)
        g->cue_marks.data[i] =
            cued.data ? (uint8_t)carve_minf(cue_gain * cued.data[i], UINT8_MAX) : 0;
    g->device->ops->push(g->device, g->cue_marks.data, n_cells);
    g->device->ops->op(g->device, CARVE_OP_working_bias,
                       &(CarveOpArgs){g->guide, {g->marks, g->cue_marks}});

    for (const CarveTrack *t = tracker->tracks; t < tracker->tracks + tracker->n_tracks; t++) {
        CarvePlane box = g->guide;
        box.data = (uint8_t *)(carve_pixels(box, t->box.y) + t->box.x);
        box.width = t->box.width;
        box.height = t->box.height;
        if (t->counts)
            carve_run_op(g->device, CARVE_OP_protect, box, (CarvePlane){0});
    }
}

bool carve_guided_ready(CarveGuided *g, CarveDevice *device)
{
    g->device = device;
    return reserve(g) && update_marks(g);
}

void carve_guided_start(CarveGuided *g, const CarveImage *held, const CarveControls *controls,
                        CarveFloatPlane cued, const CarveTracker *tracker)
{
    const CarveSize in = g->context->config.in;

    const CarvePlane planes[] = {plane_in(g, g->guides[0], in, sizeof(uint32_t)),
                                 plane_in(g, g->guides[1], in, sizeof(uint32_t))};
    g->guide = planes[0];
    g->vertical = false;
    g->search.energy = controls->energy;
    take_colours(g, held);
    g->guide = carve_diffuse(g->device, g->guide, planes, controls->denoise);
    take_marks(g, cued, tracker);
}

/* The one of a pair that `plane` is not in. */
static CarvePlane other(const CarveGuided *g, uint8_t *const pair[2], CarvePlane plane,
                        CarveSize size)
{
    return plane_in(g, pair[plane.data == pair[0]], size, sizeof(uint32_t));
}

void carve_guided_face(CarveGuided *g, bool vertical)
{
    if (vertical == g->vertical)
        return;

    const CarvePlane turned =
        other(g, g->guides, g->guide, (CarveSize){g->guide.height, g->guide.width});
    carve_run_op(g->device, CARVE_OP_transpose, turned, g->guide);
    g->guide = turned;
    g->vertical = vertical;
}

void carve_guided_tolls(CarveGuided *g)
{
    g->search.guide = g->guide;
    g->search.pixel_costs = other(g, g->guides, g->guide, carve_plane_size(g->guide));
    carve_run_op(g->device, CARVE_OP_dual_gradient + g->search.energy, g->search.pixel_costs,
                 g->guide);
}

int carve_guided_search(CarveGuided *g, int min_width, bool removes_object)
{
    CarveGeneralDp *s = &g->search;
    const CarveSize size = carve_plane_size(g->guide);

    carve_guided_tolls(g);
    s->columns = plane_in(g, s->columns.data, size, sizeof(uint16_t));
    s->turns = plane_in(g, s->turns.data, size, 1);
    s->min_width = min_width;
    s->removes_object = removes_object;
    s->reward = removes_object ? CARVE_UNREACHABLE / 2 / size.height : 0;
    carve_run_op(g->device, CARVE_OP_first_columns, s->columns, (CarvePlane){0});
    s->columns.width = g->device->ops->search(g->device, s) ? s->progress->width : size.width;
    return s->columns.width;
}

/* Returns whether it found any seam. */
static bool run_round(CarveGuided *g, int min_width, bool removes_object, bool widens)
{
    const int n_seams = g->guide.width - carve_guided_search(g, min_width, removes_object);
    const CarveSize size = {g->guide.width + (widens ? n_seams : -n_seams), g->guide.height};
    const CarvePlane guide = other(g, g->guides, g->guide, size),
                     origins = other(g, g->origin_planes, g->origins, size);

    if (!n_seams)
        return false;
    g->device->ops->op(g->device, CARVE_OP_next_working,
                       &(CarveOpArgs){guide, {g->guide, g->search.columns}});
    g->device->ops->op(g->device, CARVE_OP_next_sources,
                       &(CarveOpArgs){origins, {g->origins, g->search.columns}});
    g->guide = guide;
    g->origins = origins;
    return true;
}

void carve_guided_carve(CarveGuided *g, int length, bool removes_object)
{
    g->source_length = g->guide.width;
    g->origins = plane_in(g, g->origin_planes[0], carve_plane_size(g->guide), sizeof(uint32_t));
    carve_run_op(g->device, CARVE_OP_first_sources, g->origins, (CarvePlane){0});

    if (removes_object)
        run_round(g, 1, true, false);
    if (length < g->guide.width)
        run_round(g, length, false, false);
    while (length > g->guide.width &&
           run_round(g, carve_pass_kept(g->guide.width, length), false, true))
        continue;
}

void carve_guided_stretch(CarveGuided *g, int length)
{
    const CarvePlane origins =
        other(g, g->origin_planes, g->origins, (CarveSize){length, g->origins.height});

    carve_run_op(g->device, CARVE_OP_stretch, origins, g->origins);
    g->origins = origins;
}

CarveImage carve_guided_image(const CarveGuided *g, int index, CarveSize size)
{
    return carve_take_image(&(CarveArena){.block = g->images[index]}, g->context->config.format,
                            size, g->device->room_memory);
}

CarveImage carve_guided_remap(const CarveGuided *g, int index, const CarveImage *source)
{
    const CarveFormatInfo *format = carve_format_info(g->context->config.format);
    const CarvePlane origins = g->origins;
    const CarveImage image = carve_guided_image(
        g, index,
        g->vertical ? (CarveSize){origins.height, origins.width} : carve_plane_size(origins));

    for (int i = 0; i < image.n_planes; i++)
        g->device->ops->op(
            g->device, CARVE_OP_remap,
            &(CarveOpArgs){image.planes[i],
                           {source->planes[i], origins},
                           {format->depth.bytes, format->depth.shift, format->depth.max,
                            format->planes[i].log_x, format->planes[i].log_y, g->vertical}});
    return image;
}

void carve_guided_places(const CarveGuided *g, CarvePlaces places, int length)
{
    const CarvePlane knots = {(uint8_t *)g->knots, sizeof **g->knots, CARVE_KNOTS + 1,
                              CARVE_MAP_ROWS, sizeof ***g->knots};

    g->device->ops->op(g->device, CARVE_OP_sources_to_mesh,
                       &(CarveOpArgs){knots, {g->origins}, {g->source_length}});
    if (carve_pull_plane(g->device, knots))
        carve_invert_mesh(places, *g->knots, g->source_length, length);
}

CarvePlane carve_guided_fetch(const CarveGuided *g, CarvePlane plane)
{
    const CarvePlane copy = carve_take_plane(&(CarveArena){.block = g->host},
                                             carve_plane_size(plane), plane.pixel_size);
    return g->device->ops->transfer(g->device, copy, plane) ? copy : (CarvePlane){0};
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/cpu/exact_frame.h"

#include "carve/base/format.h"
#include "carve/base/plane_copy.h"
#include "carve/ops/seam_pass.h"
#include "carve/values/map.h"

enum {
    ROWS_PER_TASK = 64,
    PIXELS_PER_THREAD = 400000, /* with fewer, sharing a frame costs more than it saves */
};

_Static_assert(CARVE_MAX_SIDE / ROWS_PER_TASK <= CARVE_MAX_TASKS, "a plane is one loop");

typedef enum MoveKind {
    MOVE_COPY,
    MOVE_TRANSPOSE,
    MOVE_GATHER,
    MOVE_INSERT,
} MoveKind;

typedef struct Move {
    MoveKind kind;
    CarvePlane dst, src;
    const CarvePlaneCarver *narrow;
    const CarveDsp *dsp;
} Move;

static void move_rows(void *context, int task)
{
    const Move *move = context;
    const CarveSpan rows = {task * ROWS_PER_TASK,
                            carve_min((task + 1) * ROWS_PER_TASK, move->dst.height)};

    if (move->kind == MOVE_GATHER)
        carve_plane_carver_gather(move->narrow, move->dst, rows);
    else if (move->kind == MOVE_INSERT)
        carve_plane_carver_insert(move->narrow, move->dst, rows);
    else if (move->kind == MOVE_TRANSPOSE)
        move->dsp->image.transpose(move->dst, move->src, rows);
    else
        carve_copy(move->dst, move->src, rows);
}

static CarvePlane move_pixels(const CarveFrameContext *frame_context, Move move)
{
    move.dsp = frame_context->dsp;
    carve_parallel_for(frame_context->loop, frame_context->n_threads, move_rows, &move,
                       carve_div_up(move.dst.height, ROWS_PER_TASK));
    carve_profile_lap(frame_context->profile, CARVE_STAGE_PIXELS);
    return move.dst;
}

static CarvePlane gather(const CarveCpuFrame *exact, CarvePlane dst)
{
    dst.width = exact->narrow.seams.width;
    return move_pixels(&exact->frame_context, (Move){MOVE_GATHER, dst, .narrow = &exact->narrow});
}

static bool narrows(const CarveConfig *config)
{
    return config->out.width < config->in.width;
}

static bool lowers(const CarveConfig *config)
{
    return config->out.height < config->in.height;
}

static bool enlarges(const CarveConfig *config)
{
    return config->out.width > config->in.width || config->out.height > config->in.height;
}

/* Takes room for a plane, or for `other_bytes` in its place. */
static CarvePlane take_plane(CarveArena *arena, CarveSize size, size_t other_bytes)
{
    const size_t stride = size.width * sizeof(CarvePixel), bytes = stride * size.height;
    return (CarvePlane){carve_arena_take(arena, 1, bytes > other_bytes ? bytes : other_bytes),
                        (ptrdiff_t)stride,
                        size.width,
                        size.height,
                        sizeof(CarvePixel),
                        CARVE_MEMORY_HOST};
}

/* Each direction works in the memory of the plane that it does not read. */
static void layout_to_shrink(CarveCpuFrame *exact)
{
    const CarveConfig *config = &exact->config;
    const CarveSize transposed = {config->in.height, lowers(config) ? config->out.width : 0};
    const bool widens =
        carve_format_info(config->format)->planes[0].n_channels != sizeof(CarvePixel);
    const bool needs_upright = narrows(config) && (widens || lowers(config));

    exact->upright = take_plane(&exact->arena, needs_upright ? config->in : (CarveSize){1, 1},
                                lowers(config) ? carve_plane_carver_memory(transposed) : 0);
    exact->transposed = take_plane(&exact->arena, transposed,
                                   narrows(config) ? carve_plane_carver_memory(config->in) : 0);
    exact->across = (CarveArena){.block = exact->transposed.data};
    exact->down = (CarveArena){.block = exact->upright.data};
}

static void layout_to_enlarge(CarveCpuFrame *exact)
{
    const size_t across = carve_plane_carver_memory(carve_largest_across(&exact->config)),
                 down = carve_plane_carver_memory(carve_largest_down(&exact->config));

    for (int i = 0; i < 2; i++)
        exact->frames[i] =
            carve_arena_take(&exact->arena, carve_largest_area(&exact->config), sizeof(CarvePixel));
    exact->across =
        (CarveArena){.block = carve_arena_take(&exact->arena, 1, across > down ? across : down)};
}

static void layout(CarveCpuFrame *exact)
{
    (enlarges(&exact->config) ? layout_to_enlarge : layout_to_shrink)(exact);
}

size_t carve_cpu_frame_memory(const CarveConfig *config)
{
    CarveCpuFrame exact = {.config = *config};
    layout(&exact);
    return exact.arena.used;
}

int carve_cpu_frame_threads(const CarveConfig *config, int available)
{
    return carve_clamp(config->in.width * config->in.height / PIXELS_PER_THREAD, 1, available);
}

bool carve_cpu_frame_init(CarveCpuFrame *exact, const CarveConfig *config)
{
    *exact = (CarveCpuFrame){.config = *config, .arena.used = carve_cpu_frame_memory(config)};
    if (!carve_arena_allocate(&exact->arena))
        return false;
    layout(exact);
    return true;
}

void carve_cpu_frame_clear(CarveCpuFrame *exact)
{
    carve_arena_free(&exact->arena);
}

/* The next round towards `target`, in the direction of places[side]. */
static void find_round(CarveCpuFrame *exact, CarveArena room, CarvePlane plane, int target,
                       int side)
{
    carve_plane_carver_layout(&exact->narrow, &room, carve_plane_size(plane));
    carve_plane_find_seams(&exact->narrow, &exact->frame_context, plane,
                           carve_colour_mask(exact->config.format),
                           carve_pass_kept(plane.width, target));
    if (plane.width == (side ? exact->config.in.height : exact->config.in.width))
        carve_uniform_places(exact->places[side], plane.width);
    if (!*exact->frame_context.interrupted)
        carve_plane_carver_follow(&exact->narrow, exact->places[side], target > plane.width);
}

/* Puts the result through one move, to a plane of `size`. */
static void step(CarveCpuFrame *exact, MoveKind kind, CarveSize size)
{
    CarveArena room = {.block = exact->frames[exact->result.data == exact->frames[0]]};
    exact->result = move_pixels(&exact->frame_context,
                                (Move){kind, carve_take_plane(&room, size, sizeof(CarvePixel)),
                                       exact->result, .narrow = &exact->narrow});
}

static void run_rounds(CarveCpuFrame *exact, int target, int side)
{
    for (CarvePlane plane = exact->result; plane.width != target; plane = exact->result) {
        find_round(exact, exact->across, plane, target, side);
        if (*exact->frame_context.interrupted)
            return;
        step(exact, target < plane.width ? MOVE_GATHER : MOVE_INSERT,
             (CarveSize){carve_pass_length(plane.width, target), plane.height});
    }
}

static void enlarge(CarveCpuFrame *exact)
{
    const CarveSize in = exact->config.in, out = exact->config.out;

    exact->result = exact->input;
    step(exact, MOVE_COPY, in);
    run_rounds(exact, out.width, 0);
    if (out.height == in.height || *exact->frame_context.interrupted)
        return;
    step(exact, MOVE_TRANSPOSE, (CarveSize){in.height, out.width});
    run_rounds(exact, out.height, 1);
    if (!*exact->frame_context.interrupted)
        step(exact, MOVE_TRANSPOSE, out);
}

static void shrink(CarveCpuFrame *exact)
{
    const CarveConfig *config = &exact->config;
    CarvePlane plane = exact->input;

    if (narrows(config) && !*exact->frame_context.interrupted) {
        if (plane.pixel_size != sizeof(CarvePixel))
            plane =
                move_pixels(&exact->frame_context, (Move){MOVE_COPY, exact->upright, .src = plane});
        find_round(exact, exact->across, plane, config->out.width, 0);
    }
    if (lowers(config) && !*exact->frame_context.interrupted) {
        if (narrows(config))
            plane = gather(exact, exact->upright);
        plane = move_pixels(&exact->frame_context,
                            (Move){MOVE_TRANSPOSE, exact->transposed, .src = plane});
        find_round(exact, exact->down, plane, config->out.height, 1);
    }
}

void carve_cpu_frame_carve(void *context)
{
    CarveCpuFrame *exact = context;
    (enlarges(&exact->config) ? enlarge : shrink)(exact);
}

void carve_cpu_frame_write(CarveCpuFrame *exact, CarvePlane output)
{
    if (enlarges(&exact->config))
        move_pixels(&exact->frame_context, (Move){MOVE_COPY, output, .src = exact->result});
    else if (lowers(&exact->config))
        move_pixels(&exact->frame_context,
                    (Move){MOVE_TRANSPOSE, output, .src = gather(exact, exact->transposed)});
    else if (!narrows(&exact->config))
        move_pixels(&exact->frame_context, (Move){MOVE_COPY, output, .src = exact->input});
    else if (output.pixel_size != sizeof(CarvePixel))
        move_pixels(&exact->frame_context,
                    (Move){MOVE_COPY, output, .src = gather(exact, exact->upright)});
    else
        gather(exact, output);
}

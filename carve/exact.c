/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/exact.h"

#include "carve/copy.h"
#include "carve/format.h"

enum {
    ROWS_PER_TASK = 64,
    PIXELS_PER_THREAD = 400000, /* with fewer, sharing a frame costs more than it saves */
};

_Static_assert(CARVE_MAX_SIDE / ROWS_PER_TASK <= CARVE_MAX_TASKS, "a plane is one loop");

typedef enum MoveKind {
    MOVE_COPY,
    MOVE_TRANSPOSE,
    MOVE_GATHER,
} MoveKind;

typedef struct Move {
    MoveKind kind;
    CarvePlane dst, src;
    const CarveNarrow *narrow;
} Move;

static void move_rows(void *context, int task)
{
    const Move *move = context;
    const CarveSpan rows = {task * ROWS_PER_TASK,
                            carve_min((task + 1) * ROWS_PER_TASK, move->dst.height)};

    if (move->kind == MOVE_GATHER)
        carve_narrow_gather(move->narrow, move->dst, rows);
    else if (move->kind == MOVE_TRANSPOSE)
        carve_transpose(move->dst, move->src, rows);
    else
        carve_copy(move->dst, move->src, rows);
}

static CarvePlane move_pixels(const CarveCrew *crew, Move move)
{
    carve_loop_run(crew->loop, crew->n_threads, move_rows, &move,
                   carve_div_up(move.dst.height, ROWS_PER_TASK));
    carve_profile_lap(crew->profile, CARVE_STAGE_PIXELS);
    return move.dst;
}

static CarvePlane gather(const CarveExact *exact, CarvePlane dst)
{
    dst.width = exact->narrow.seams.width;
    return move_pixels(&exact->crew, (Move){MOVE_GATHER, dst, .narrow = &exact->narrow});
}

static bool narrows(const CarveConfig *config)
{
    return config->out.width < config->in.width;
}

static bool lowers(const CarveConfig *config)
{
    return config->out.height < config->in.height;
}

static size_t narrow_memory(CarveSize size)
{
    CarveArena arena = {0};
    carve_narrow_layout(&(CarveNarrow){0}, &arena, size);
    return arena.used;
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
static void layout(CarveExact *exact)
{
    const CarveConfig *config = &exact->config;
    const CarveSize transposed = {config->in.height, lowers(config) ? config->out.width : 0};
    const bool widens = carve_format_info(config->format)->pixel_size != sizeof(CarvePixel);
    const bool needs_upright = narrows(config) && (widens || lowers(config));

    exact->upright = take_plane(&exact->arena, needs_upright ? config->in : (CarveSize){1, 1},
                                lowers(config) ? narrow_memory(transposed) : 0);
    exact->transposed =
        take_plane(&exact->arena, transposed, narrows(config) ? narrow_memory(config->in) : 0);
    exact->across = (CarveArena){.block = exact->transposed.data};
    exact->down = (CarveArena){.block = exact->upright.data};
}

size_t carve_exact_memory(const CarveConfig *config)
{
    CarveExact exact = {.config = *config};
    layout(&exact);
    return exact.arena.used;
}

int carve_exact_threads(const CarveConfig *config, int available)
{
    return carve_clamp(config->in.width * config->in.height / PIXELS_PER_THREAD, 1, available);
}

bool carve_exact_init(CarveExact *exact, const CarveConfig *config)
{
    *exact = (CarveExact){.config = *config, .arena.used = carve_exact_memory(config)};
    if (!carve_arena_allocate(&exact->arena))
        return false;
    layout(exact);
    return true;
}

void carve_exact_clear(CarveExact *exact)
{
    carve_arena_free(&exact->arena);
}

static void narrow_to(CarveExact *exact, CarveArena room, CarvePlane plane, int width)
{
    carve_narrow_layout(&exact->narrow, &room, (CarveSize){plane.width, plane.height});
    carve_narrow(&exact->narrow, &exact->crew, plane,
                 carve_format_info(exact->config.format)->colour.mask, width);
}

void carve_exact_analyse(void *context)
{
    CarveExact *exact = context;
    const CarveConfig *config = &exact->config;
    CarvePlane plane = exact->input;

    if (narrows(config) && !*exact->crew.interrupted) {
        if (plane.pixel_size != sizeof(CarvePixel))
            plane = move_pixels(&exact->crew, (Move){MOVE_COPY, exact->upright, .src = plane});
        narrow_to(exact, exact->across, plane, config->out.width);
    }
    if (lowers(config) && !*exact->crew.interrupted) {
        if (narrows(config))
            plane = gather(exact, exact->upright);
        plane = move_pixels(&exact->crew, (Move){MOVE_TRANSPOSE, exact->transposed, .src = plane});
        narrow_to(exact, exact->down, plane, config->out.height);
    }
}

void carve_exact_render(CarveExact *exact, CarvePlane output)
{
    if (lowers(&exact->config))
        move_pixels(&exact->crew,
                    (Move){MOVE_TRANSPOSE, output, .src = gather(exact, exact->transposed)});
    else if (!narrows(&exact->config))
        move_pixels(&exact->crew, (Move){MOVE_COPY, output, .src = exact->input});
    else if (output.pixel_size != sizeof(CarvePixel))
        move_pixels(&exact->crew, (Move){MOVE_COPY, output, .src = gather(exact, exact->upright)});
    else
        gather(exact, output);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pixels move as late as they can. When only the width shrinks, they go straight from the input to
 * the output, in one gather. */

#include "carve/cpu/exact_frame.h"

#include "carve/base/format.h"
#include "carve/base/plane_copy.h"
#include "carve/seam/passes.h"

enum {
    ROWS_PER_TASK = 64,
    PIXELS_PER_THREAD = 400000, /* with fewer, sharing a frame costs more than it saves */
};

_Static_assert(CARVE_MAX_SIDE / ROWS_PER_TASK <= CARVE_MAX_TASKS, "a plane is one parallel for");

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void reserve(CarveCpuFrame *f)
{
    const CarveSize in = f->config.in, out = f->config.out;
    const CarveSize transposed = carve_largest_plane(in, out, CARVE_AXIS_Y);
    const size_t carver_x =
        out.width == in.width
            ? 0
            : carve_plane_carver_memory(carve_largest_plane(in, out, CARVE_AXIS_X));
    const size_t carver_y = out.height == in.height ? 0 : carve_plane_carver_memory(transposed);
    size_t sizes[2];

    if (out.width > in.width || out.height > in.height) {
        /* Insertion reads a picture and the carver, and writes another picture. */
        sizes[0] = sizes[1] = carve_largest_area(in, out) * sizeof(CarvePixel);
        f->carver_block = carve_arena_take(&f->arena, 1, larger(carver_x, carver_y));
    } else {
        const bool is_padded =
            carve_format_info(f->config.format)->planes[0].n_channels == sizeof(CarvePixel);
        const bool is_copied = carver_x && (carver_y || !is_padded);

        sizes[0] = larger(is_copied ? carve_area(in) * sizeof(CarvePixel) : 1, carver_y);
        sizes[1] = larger(carve_area(transposed) * sizeof(CarvePixel), carver_x);
    }
    for (int i = 0; i < 2; i++)
        f->blocks[i] = carve_arena_take(&f->arena, 1, sizes[i]);
}

size_t carve_cpu_frame_memory(const CarveConfig *config)
{
    CarveCpuFrame frame = {.config = *config};

    reserve(&frame);
    return frame.arena.used;
}

int carve_cpu_frame_threads(const CarveConfig *config, int available)
{
    return carve_clamp(carve_area(config->in) / PIXELS_PER_THREAD, 1, available);
}

bool carve_cpu_frame_init(CarveCpuFrame *frame, const CarveConfig *config)
{
    *frame = (CarveCpuFrame){.config = *config, .arena.used = carve_cpu_frame_memory(config)};
    if (!carve_arena_allocate(&frame->arena))
        return false;
    reserve(frame);
    return true;
}

void carve_cpu_frame_clear(CarveCpuFrame *frame)
{
    carve_arena_free(&frame->arena);
}

static CarvePlane plane_in(uint8_t *block, CarveSize size)
{
    return carve_take_plane(&(CarveArena){.block = block}, size, sizeof(CarvePixel));
}

static uint8_t *spare_block(const CarveCpuFrame *f)
{
    return f->blocks[f->plane.data != f->blocks[1]];
}

typedef void MoveRows(const CarveCpuFrame *f, CarvePlane dst, CarveSpan rows);

static void gather_rows(const CarveCpuFrame *f, CarvePlane dst, CarveSpan rows)
{
    carve_plane_carver_gather(&f->carver, dst, rows);
}

static void insert_rows(const CarveCpuFrame *f, CarvePlane dst, CarveSpan rows)
{
    carve_plane_carver_insert(&f->carver, dst, rows);
}

static void transpose_rows(const CarveCpuFrame *f, CarvePlane dst, CarveSpan rows)
{
    f->context.dsp->image.transpose(dst, f->plane, rows);
}

typedef struct Move {
    const CarveCpuFrame *frame;
    MoveRows *rows;
    CarvePlane dst;
} Move;

static void move_part(void *context, int task)
{
    const Move *move = context;
    const int top = task * ROWS_PER_TASK;

    move->rows(move->frame, move->dst,
               (CarveSpan){top, carve_min(top + ROWS_PER_TASK, move->dst.height)});
}

/* Makes `dst` the picture. */
static void move(CarveCpuFrame *f, MoveRows *rows, CarvePlane dst)
{
    carve_parallel_for(f->context.loop, f->context.n_threads, move_part, &(Move){f, rows, dst},
                       carve_div_up(dst.height, ROWS_PER_TASK));
    carve_profile_lap(f->context.profile, CARVE_PHASE_PIXELS);
    f->plane = dst;
    f->has_seams = false;
}

static void copy(CarveCpuFrame *f, CarvePlane dst)
{
    carve_copy_in_parts(f->context.loop, f->context.n_threads, dst, f->plane);
    carve_profile_lap(f->context.profile, CARVE_PHASE_PIXELS);
    f->plane = dst;
}

/* Works in place, unless the picture is still the caller's input. */
static void drop_seams(CarveCpuFrame *f)
{
    if (!f->has_seams)
        return;

    CarvePlane dst = plane_in(f->blocks[f->plane.data == f->blocks[1]], carve_plane_size(f->plane));
    dst.width = f->carver.dp.width;
    move(f, gather_rows, dst);
}

static void transpose(void *self)
{
    CarveCpuFrame *f = self;

    if (*f->context.interrupted)
        return;
    drop_seams(f);
    move(f, transpose_rows, plane_in(spare_block(f), carve_transposed(carve_plane_size(f->plane))));
    f->is_transposed = true;
}

static int run_pass(void *self, const CarveSeamPass *pass)
{
    CarveCpuFrame *f = self;
    const CarveSize size = carve_plane_size(f->plane);
    const bool widens = pass->new_length > pass->length;

    if (*f->context.interrupted)
        return pass->length;
    if (f->plane.pixel_size != sizeof(CarvePixel))
        copy(f, plane_in(f->blocks[0], size));
    carve_plane_carver_reserve(
        &f->carver, &(CarveArena){.block = f->carver_block ? f->carver_block : spare_block(f)},
        size);
    carve_plane_find_seams(&f->carver, &f->context, f->plane, carve_colour_mask(f->config.format),
                           pass->n_kept);
    if (*f->context.interrupted)
        return pass->length;

    carve_plane_carver_move_places(&f->carver, f->places[pass->axis], pass);
    f->has_seams = true;
    if (widens)
        move(f, insert_rows, plane_in(spare_block(f), (CarveSize){pass->new_length, size.height}));
    return pass->new_length;
}

void carve_cpu_frame_carve(void *self)
{
    static const CarveSeamSteps steps = {transpose, run_pass};
    CarveCpuFrame *f = self;

    f->has_seams = f->is_transposed = false;
    carve_run_passes(&steps, f, f->config.in, f->config.out, CARVE_N_AXES);
}

void carve_cpu_frame_write(CarveCpuFrame *f, CarvePlane output)
{
    if (f->has_seams && !f->is_transposed && output.pixel_size == sizeof(CarvePixel)) {
        move(f, gather_rows, output);
        return;
    }
    drop_seams(f);
    if (f->is_transposed)
        move(f, transpose_rows, output);
    else
        copy(f, output);
}

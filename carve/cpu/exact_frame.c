/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pixels move as late as they can. When only the width shrinks, they go straight from the input to
 * the output, in one gather. */

#include "carve/cpu/exact_frame.h"

#include "carve/base/arena.h"
#include "carve/base/format.h"
#include "carve/base/plane_copy.h"
#include "carve/seam/passes.h"

enum {
    ROWS_PER_TASK = 64,
};

_Static_assert(CARVE_MAX_SIDE / ROWS_PER_TASK <= CARVE_MAX_TASKS, "a plane is one parallel for");

typedef struct Op {
    void (*loop)(const CarveOpArgs *args, CarveSpan rows);
    const CarveOpArgs *args;
} Op;

static CarveSpan rows_of_task(int task, int height)
{
    return (CarveSpan){task * ROWS_PER_TASK, carve_min((task + 1) * ROWS_PER_TASK, height)};
}

static void op_part(void *context, int task)
{
    const Op *op = context;
    op->loop(op->args, rows_of_task(task, op->args->dst.height));
}

static void run_op(void *self, CarveOp op, const CarveOpArgs *args)
{
    const CarveFrameContext *context = &((CarveCpuFrame *)self)->context;

    carve_parallel_for(context->loop, context->n_threads, op_part,
                       &(Op){context->dsp->image.ops[op], args},
                       carve_div_up(args->dst.height, ROWS_PER_TASK));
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
    const bool is_remapped = carve_is_remapped(f->config.format);
    size_t sizes[2];

    if (out.width > in.width || out.height > in.height) {
        /* Insertion reads a picture and the carver, and writes another picture. */
        sizes[0] = sizes[1] = carve_largest_area(in, out) * sizeof(CarvePixel);
        f->carver_block = carve_arena_take(&f->arena, 1, carve_max_bytes(carver_x, carver_y));
    } else {
        const bool is_padded =
            carve_format_info(f->config.format)->planes[0].n_channels == sizeof(CarvePixel);
        const bool is_copied = is_remapped || (carver_x && (carver_y || !is_padded));

        sizes[0] = carve_max_bytes(is_copied ? carve_area(in) * sizeof(CarvePixel) : 1, carver_y);
        sizes[1] = carve_max_bytes(carve_area(transposed) * sizeof(CarvePixel), carver_x);
    }
    for (int i = 0; i < 2; i++)
        f->blocks[i] = carve_arena_take(&f->arena, 1, sizes[i]);
    if (is_remapped)
        carve_remapper_reserve(&f->remapper, &f->arena, CARVE_MEMORY_HOST, &f->config, run_op, f);
}

size_t carve_cpu_frame_memory(const CarveConfig *config)
{
    CarveCpuFrame frame = {.config = *config};

    reserve(&frame);
    return frame.arena.used;
}

int carve_cpu_frame_threads(const CarveConfig *config, int available)
{
    return carve_clamp(carve_area(config->in) / CARVE_PIXELS_PER_THREAD, 1, available);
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

/* As CARVE_OP_next_sources, but by the carver's bitmap, which needs no search for each pixel. */
static void source_rows(const CarveCpuFrame *f, CarvePlane dst, CarveSpan rows)
{
    if (dst.width >= f->sources.width) {
        carve_double_seams(&f->carver, dst, f->sources, rows, carve_source_between);
        return;
    }
    for (int y = rows.begin; y < rows.end; y++)
        f->context.dsp->seam.gather(carve_pixels(dst, y), carve_pixels(f->sources, y),
                                    carve_bitmap_alive(&f->carver.columns, y), dst.width);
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
    move->rows(move->frame, move->dst, rows_of_task(task, move->dst.height));
}

static void fill(const CarveCpuFrame *f, MoveRows *rows, CarvePlane dst)
{
    carve_parallel_for(f->context.loop, f->context.n_threads, move_part, &(Move){f, rows, dst},
                       carve_div_up(dst.height, ROWS_PER_TASK));
}

/* Makes `dst` the picture. */
static void move(CarveCpuFrame *f, MoveRows *rows, CarvePlane dst)
{
    fill(f, rows, dst);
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

static void move_sources(CarveCpuFrame *f, const CarveSeamPass *pass)
{
    const CarveOpArgs args = carve_remapper_next_sources(&f->remapper, carve_plane_size(f->plane),
                                                         pass->new_length, pass->is_first);

    f->sources = args.src[0];
    fill(f, source_rows, args.dst);
}

static bool is_last(const CarveConfig *config, const CarveSeamPass *pass)
{
    return pass->new_length == carve_length(config->out, pass->axis) &&
           (pass->axis == CARVE_AXIS_Y || config->out.height == config->in.height);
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
    if (carve_is_remapped(f->config.format)) {
        move_sources(f, pass);
        if (is_last(&f->config, pass))
            return pass->new_length; /* nothing reads the working image again */
    }
    f->has_seams = true;
    if (widens)
        move(f, insert_rows, plane_in(spare_block(f), (CarveSize){pass->new_length, size.height}));
    return pass->new_length;
}

static void remap(void *self, CarveAxis axis)
{
    CarveCpuFrame *f = self;

    if (!*f->context.interrupted)
        carve_remapper_end_axis(&f->remapper, axis);
}

static void carve_remapped(CarveCpuFrame *f)
{
    static const CarveSeamSteps steps = {transpose, run_pass, remap};

    f->plane = plane_in(f->blocks[0], f->config.in);
    carve_remapper_start(&f->remapper, &f->input, f->plane);
    carve_run_passes(&steps, f, f->config.in, f->config.out, CARVE_N_AXES);
    if (!*f->context.interrupted)
        carve_remapper_finish(&f->remapper);
}

void carve_cpu_frame_carve(void *self)
{
    static const CarveSeamSteps steps = {transpose, run_pass};
    CarveCpuFrame *f = self;

    f->has_seams = f->is_transposed = false;
    if (carve_is_remapped(f->config.format))
        carve_remapped(f);
    else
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

void carve_cpu_frame_write_remapped(const CarveCpuFrame *f, const CarveImage *output)
{
    for (int i = 0; i < output->n_planes; i++)
        carve_copy_in_parts(f->context.loop, f->context.n_threads, output->planes[i],
                            f->remapper.picture.planes[i]);
}

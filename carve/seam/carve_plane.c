/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/seam/carve_plane.h"

#include <string.h>

#include "carve/base/clock.h"
#include "carve/ops/energy.h"
#include "carve/ops/seam_pass.h"

enum {
    /* Up to this size, much of the energy plane stays in the cache of the core that runs the DP,
     * and helpers that closed its rows would only take it away. */
    CACHED_PIXELS = 4000000,
};

_Static_assert(CARVE_MAX_SIDE / CARVE_SLICE < CARVE_MAX_TASKS, "a loop has a task for each slice");

void carve_profile_lap(CarveProfile *profile, CarveStage stage)
{
    if (!profile)
        return;
    const int64_t now = carve_now();
    profile->spent[stage] += now - profile->since;
    profile->since = now;
}

void carve_plane_carver_layout(CarvePlaneCarver *narrow, CarveArena *arena, CarveSize size)
{
    narrow->neighbours = carve_arena_take(arena, size.height, sizeof *narrow->neighbours);
    narrow->beside = carve_arena_take(arena, size.height, sizeof *narrow->beside);
    carve_bitmap_layout(&narrow->columns, arena, size);
    carve_dp_layout(&narrow->seams, arena, size);
}

size_t carve_plane_carver_memory(CarveSize size)
{
    CarveArena arena = {0};
    carve_plane_carver_layout(&(CarvePlaneCarver){0}, &arena, size);
    return arena.used;
}

static const CarvePixel *pixel_row(CarvePlane plane, int y)
{
    return (const CarvePixel *)carve_row(plane, carve_clamp(y, 0, plane.height - 1));
}

void carve_energy_row(const CarveDsp *dsp, uint16_t *energy, CarvePlane plane, int y,
                      uint32_t colour)
{
    const CarvePixel *above = pixel_row(plane, y - 1), *row = pixel_row(plane, y),
                     *below = pixel_row(plane, y + 1);
    const int last = plane.width - 1;

    energy[0] = carve_dual_gradient(row[0], row[last > 0], above[0], below[0], colour);
    if (!last)
        return;
    dsp->seam.energy(energy + 1, &(CarveNeighbours){row, row + 2, above + 1, below + 1}, last - 1,
                     colour);
    energy[last] = carve_dual_gradient(row[last - 1], row[last], above[last], below[last], colour);
}

static void start_slice(void *context, int slice)
{
    CarvePlaneCarver *narrow = context;
    const CarveSpan rows = carve_dp_slice_rows(&narrow->seams, slice);

    for (int y = rows.begin; y < rows.end; y++) {
        carve_energy_row(narrow->seams.dsp, carve_dp_new_row(&narrow->seams, y), narrow->source, y,
                         narrow->colour);
        carve_bitmap_reset(&narrow->columns, y, narrow->source.width);
    }
}

static void remove_from_bitmap(void *context, int slice)
{
    CarvePlaneCarver *narrow = context;
    const CarveDp *seams = &narrow->seams;

    seams->dsp->seam.remove_column(narrow->neighbours, &narrow->columns, seams->seam,
                                   carve_dp_slice_rows(seams, slice), seams->width);
}

static void fetch_slice(void *context, int slice)
{
    CarvePlaneCarver *narrow = context;
    const CarveSpan rows = carve_dp_slice_rows(&narrow->seams, slice);

    remove_from_bitmap(narrow, slice);
    /* Nearly every row's pixels miss the cache. Closing the rows meanwhile hides that. */
    if (narrow->fetch_closes) {
        for (int y = rows.begin; y < rows.end; y++) {
            const CarvePixel *row = (const CarvePixel *)carve_row(narrow->source, y);
            __builtin_prefetch(row + narrow->neighbours[y].column[0], 0, 2);
            __builtin_prefetch(row + narrow->neighbours[y].column[3], 0, 2);
        }
        carve_dp_remove(&narrow->seams, slice);
    }
    for (int y = rows.begin; y < rows.end; y++) {
        const CarvePixel *row = (const CarvePixel *)carve_row(narrow->source, y);
        for (int i = 0; i < 4; i++)
            narrow->beside[y][i] = row[narrow->neighbours[y].column[i]];
    }
}

/* Only the two cells that now meet where the seam was have new neighbours. The seam moves by one
 * column at most, so the pixels above and below them are among those beside it in their rows. */
static void update_energies(CarvePlaneCarver *narrow, int slice)
{
    const CarveDp *seams = &narrow->seams;
    const CarveSpan rows = carve_dp_slice_rows(seams, slice);
    const int16_t *seam = seams->seam;
    uint32_t left[CARVE_SLICE][2], right[CARVE_SLICE][2], above[CARVE_SLICE][2],
        below[CARVE_SLICE][2];
    uint16_t energy[CARVE_SLICE][2];

    for (int y = rows.begin, i = 0; y < rows.end; y++, i++) {
        const int up = carve_max(y - 1, 0), down = carve_min(y + 1, seams->height - 1);
        memcpy(left[i], &narrow->beside[y][0], sizeof *left);
        memcpy(right[i], &narrow->beside[y][2], sizeof *right);
        memcpy(above[i], &narrow->beside[up][1 + seam[y] - seam[up]], sizeof *above);
        memcpy(below[i], &narrow->beside[down][1 + seam[y] - seam[down]], sizeof *below);
    }
    seams->dsp->seam.energy((uint16_t *)energy,
                            &(CarveNeighbours){(CarvePixel *)left, (CarvePixel *)right,
                                               (CarvePixel *)above, (CarvePixel *)below},
                            2 * (rows.end - rows.begin), narrow->colour);
    for (int y = rows.begin, i = 0; y < rows.end; y++, i++) {
        const int x = seam[y];
        if (x > 0)
            seams->energy[y][x - 1] = energy[i][0];
        if (x < seams->width)
            seams->energy[y][x] = energy[i][1];
    }
}

/* Helpers run ahead fetching the pixels beside the seam, while this thread follows with the DP.
 * Where the DP is wide enough to share, it waits for the fetching to end, and gets the helpers. */
static void remove_and_update(CarvePlaneCarver *narrow, const CarveFrameContext *frame_context)
{
    CarveDp *seams = &narrow->seams;
    const int n_threads =
        frame_context->n_threads > 1
            ? carve_min(frame_context->n_threads, carve_parallel_threads(frame_context->loop))
            : 1;
    int n_fetched = 0;

    narrow->fetch_closes = n_threads == 1 || seams->width * seams->height > CACHED_PIXELS;
    carve_parallel_start(frame_context->loop, n_threads, fetch_slice, narrow, seams->n_slices);
    for (int slice = 0; slice < seams->n_slices; slice++) {
        const bool wide = n_threads > 1 && carve_dp_update_threads(seams, slice) > 1;
        if (!narrow->fetch_closes)
            carve_dp_remove(seams, slice);
        if (n_fetched < seams->n_slices) {
            n_fetched = wide ? seams->n_slices : carve_min(slice + 2, seams->n_slices);
            carve_parallel_await(frame_context->loop, n_fetched);
        }
        update_energies(narrow, slice);
        carve_profile_lap(frame_context->profile, CARVE_STAGE_REMOVE);
        carve_dp_update(seams, slice, frame_context->loop, wide ? n_threads : 1);
        carve_profile_lap(frame_context->profile, CARVE_STAGE_DP);
    }
}

void carve_plane_find_seams(CarvePlaneCarver *narrow, const CarveFrameContext *frame_context,
                            CarvePlane source, uint32_t colour, int width)
{
    CarveDp *seams = &narrow->seams;

    narrow->source = source;
    narrow->colour = colour;
    carve_dp_reset(seams, frame_context->dsp);
    carve_parallel_for(frame_context->loop, frame_context->n_threads, start_slice, narrow,
                       seams->n_slices);
    carve_profile_lap(frame_context->profile, CARVE_STAGE_ENERGY);
    if (width == source.width)
        return;
    for (int slice = 0; slice < seams->n_slices; slice++)
        carve_dp_update(
            seams, slice, frame_context->loop,
            carve_min(frame_context->n_threads, carve_parallel_threads(frame_context->loop)));
    carve_profile_lap(frame_context->profile, CARVE_STAGE_DP);

    while (!*frame_context->interrupted) {
        carve_dp_backtrack(seams);
        carve_profile_lap(frame_context->profile, CARVE_STAGE_TRACE);
        if (seams->width == width) {
            carve_parallel_for(frame_context->loop, 1, remove_from_bitmap, narrow, seams->n_slices);
            break;
        }
        remove_and_update(narrow, frame_context);
    }
}

void carve_plane_carver_gather(const CarvePlaneCarver *narrow, CarvePlane dst, CarveSpan rows)
{
    for (int y = rows.begin; y < rows.end; y++)
        narrow->seams.dsp->seam.gather(
            (CarvePixel *)carve_row(dst, y), pixel_row(narrow->source, y),
            carve_bitmap_alive(&narrow->columns, y), narrow->seams.width);
}

void carve_plane_carver_follow(const CarvePlaneCarver *narrow, CarvePlaces places, bool widens)
{
    const CarveColumnBitmap *columns = &narrow->columns;

    for (int row = 0; row < CARVE_MAP_ROWS; row++) {
        const int y = carve_map_line(row, narrow->source.height);
        for (int i = 0; i <= CARVE_KNOTS; i++) {
            const int x = places[row][i] / CARVE_PLACE_UNIT;
            const bool is_inside = x < narrow->source.width;
            const int rank = is_inside
                                 ? carve_bitmap_rank(columns, y)[x / 64] +
                                       __builtin_popcountll(carve_bitmap_alive(columns, y)[x / 64] &
                                                            ((UINT64_C(1) << x % 64) - 1))
                                 : narrow->seams.width;
            places[row][i] = carve_place_after_pass(
                places[row][i], rank, is_inside && carve_is_alive(columns, x, y), widens);
        }
    }
}

void carve_plane_carver_insert(const CarvePlaneCarver *narrow, CarvePlane dst, CarveSpan rows)
{
    const int last = narrow->source.width - 1;

    for (int y = rows.begin; y < rows.end; y++) {
        const CarvePixel *from = pixel_row(narrow->source, y);
        CarvePixel *to = (CarvePixel *)carve_row(dst, y), *end = to + dst.width;

        for (int x = 0; x < last; x++) {
            to[0] = from[x];
            to[1] = carve_mean_pixel(from[x], from[x + 1]);
            to += 2 - carve_is_alive(&narrow->columns, x, y);
        }
        to[0] = end[-1] = from[last];
    }
}

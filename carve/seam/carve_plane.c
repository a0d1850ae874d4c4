/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/seam/carve_plane.h"

#include <string.h>

#include "carve/base/clock.h"
#include "carve/ops/energy.h"

enum {
    /* Up to this many pixels, much of the energy plane stays in the cache of the core that runs the
     * DP. Other threads that closed its rows would only pull it out of there. */
    CACHED_PIXELS = 4000000,
};

_Static_assert(CARVE_MAX_SIDE / CARVE_SLICE < CARVE_MAX_TASKS, "a loop has a task for each slice");

void carve_profile_lap(CarveProfile *profile, CarvePhase phase)
{
    if (!profile)
        return;
    const int64_t now = carve_now();
    profile->spent[phase] += now - profile->since;
    profile->since = now;
}

void carve_plane_carver_reserve_with(CarvePlaneCarver *carver, CarveArena *arena, CarveSize size,
                                     CarveDpRules rules)
{
    carver->neighbours = carve_arena_take(arena, size.height, sizeof *carver->neighbours);
    carver->beside = carve_arena_take(arena, size.height, sizeof *carver->beside);
    carver->kept = carve_arena_take(arena, size.width, sizeof *carver->kept);
    carve_bitmap_reserve(&carver->columns, arena, size);
    carve_dp_reserve_with(&carver->dp, arena, size, rules);
}

void carve_plane_carver_reserve(CarvePlaneCarver *carver, CarveArena *arena, CarveSize size)
{
    carve_plane_carver_reserve_with(carver, arena, size, (CarveDpRules){0});
}

size_t carve_plane_carver_memory(CarveSize size)
{
    CarveArena arena = {0};
    carve_plane_carver_reserve(&(CarvePlaneCarver){0}, &arena, size);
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

static void fill_energies(const CarvePlaneCarver *carver, void *row, int y)
{
    carve_energy_row(carver->dp.dsp, row, carver->source, y, carver->colour);
}

static void start_slice(void *context, int slice)
{
    CarvePlaneCarver *carver = context;
    const CarveSpan rows = carve_dp_slice_rows(&carver->dp, slice);

    for (int y = rows.begin; y < rows.end; y++) {
        carver->entries->fill(carver, carve_dp_new_row(&carver->dp, y), y);
        carve_bitmap_reset(&carver->columns, y, carver->source.width);
    }
}

static void remove_from_bitmap(void *context, int slice)
{
    CarvePlaneCarver *carver = context;
    const CarveDp *dp = &carver->dp;

    dp->dsp->seam.remove_column(carver->neighbours, &carver->columns, dp->seam,
                                carve_dp_slice_rows(dp, slice), dp->width);
}

static void fetch_slice(void *context, int slice)
{
    CarvePlaneCarver *carver = context;
    const CarveSpan rows = carve_dp_slice_rows(&carver->dp, slice);

    remove_from_bitmap(carver, slice);
    /* Nearly every row's pixels miss the cache. Closing the rows meanwhile hides that. */
    if (carver->fetch_closes) {
        for (int y = rows.begin; y < rows.end; y++) {
            const CarvePixel *row = (const CarvePixel *)carve_row(carver->source, y);
            __builtin_prefetch(row + carver->neighbours[y].column[0], 0, 2);
            __builtin_prefetch(row + carver->neighbours[y].column[3], 0, 2);
        }
        carve_dp_remove(&carver->dp, slice);
    }
    for (int y = rows.begin; y < rows.end; y++) {
        const CarvePixel *row = (const CarvePixel *)carve_row(carver->source, y);
        for (int i = 0; i < 4; i++)
            carver->beside[y][i] = row[carver->neighbours[y].column[i]];
    }
}

/* Only the two entries that now meet where the seam was have new neighbours. The seam moves by one
 * column at most, so the pixels above and below them are among those beside it in their rows. */
static void renew_energies(const CarvePlaneCarver *carver, CarveSpan rows)
{
    const CarveDp *dp = &carver->dp;
    const int16_t *seam = dp->seam;
    uint32_t left[CARVE_SLICE][2], right[CARVE_SLICE][2], above[CARVE_SLICE][2],
        below[CARVE_SLICE][2];
    uint16_t energy[CARVE_SLICE][2];

    for (int y = rows.begin, i = 0; y < rows.end; y++, i++) {
        const int up = carve_max(y - 1, 0), down = carve_min(y + 1, dp->height - 1);
        memcpy(left[i], &carver->beside[y][0], sizeof *left);
        memcpy(right[i], &carver->beside[y][2], sizeof *right);
        memcpy(above[i], &carver->beside[up][1 + seam[y] - seam[up]], sizeof *above);
        memcpy(below[i], &carver->beside[down][1 + seam[y] - seam[down]], sizeof *below);
    }
    dp->dsp->seam.energy((uint16_t *)energy,
                         &(CarveNeighbours){(CarvePixel *)left, (CarvePixel *)right,
                                            (CarvePixel *)above, (CarvePixel *)below},
                         2 * (rows.end - rows.begin), carver->colour);
    for (int y = rows.begin, i = 0; y < rows.end; y++, i++) {
        uint16_t *row = dp->rows[y];
        const int x = seam[y];
        if (x > 0)
            row[x - 1] = energy[i][0];
        if (x < dp->width)
            row[x] = energy[i][1];
    }
}

/* Other threads run ahead and fetch the pixels beside the seam, while this one follows with the DP.
 * Where the DP has enough columns to share, it waits for the fetching to end, and then gets those
 * threads. */
static void remove_and_update(CarvePlaneCarver *carver, const CarveFrameContext *context)
{
    CarveDp *dp = &carver->dp;
    const int n_threads = context->n_threads > 1
                              ? carve_min(context->n_threads, carve_parallel_threads(context->loop))
                              : 1;
    int n_fetched = 0;

    carver->fetch_closes = n_threads == 1 || dp->width * dp->height > CACHED_PIXELS;
    carve_parallel_start(context->loop, n_threads, fetch_slice, carver, dp->n_slices);
    for (int slice = 0; slice < dp->n_slices; slice++) {
        const bool shares_dp = n_threads > 1 && carve_dp_update_threads(dp, slice) > 1;
        if (!carver->fetch_closes)
            carve_dp_remove(dp, slice);
        if (n_fetched < dp->n_slices) {
            n_fetched = shares_dp ? dp->n_slices : carve_min(slice + 2, dp->n_slices);
            carve_parallel_await(context->loop, n_fetched);
        }
        carver->entries->renew(carver, carve_dp_slice_rows(dp, slice));
        carve_profile_lap(context->profile, CARVE_PHASE_REMOVE);
        carve_dp_update(dp, slice, context->loop, shares_dp ? n_threads : 1);
        carve_profile_lap(context->profile, CARVE_PHASE_DP);
    }
}

int carve_plane_find_seams_with(CarvePlaneCarver *carver, const CarveFrameContext *context,
                                CarvePlane source, const CarveEntryOps *entries, int width)
{
    CarveDp *dp = &carver->dp;

    carver->source = source;
    carver->entries = entries;
    carve_dp_reset(dp, context->dsp);
    carve_parallel_for(context->loop, context->n_threads, start_slice, carver, dp->n_slices);
    carve_profile_lap(context->profile, CARVE_PHASE_ENERGY);
    if (width >= source.width)
        return source.width;
    for (int slice = 0; slice < dp->n_slices; slice++)
        carve_dp_update(dp, slice, context->loop,
                        carve_min(context->n_threads, carve_parallel_threads(context->loop)));
    carve_profile_lap(context->profile, CARVE_PHASE_DP);

    while (!*context->interrupted && carve_dp_backtrack(dp)) {
        carve_profile_lap(context->profile, CARVE_PHASE_BACKTRACK);
        if (entries->accepts_seam && !entries->accepts_seam(carver))
            return ++dp->width;
        if (dp->width == width) {
            carve_parallel_for(context->loop, 1, remove_from_bitmap, carver, dp->n_slices);
            break;
        }
        remove_and_update(carver, context);
    }
    return dp->width;
}

void carve_plane_find_seams(CarvePlaneCarver *carver, const CarveFrameContext *context,
                            CarvePlane source, uint32_t colour, int width)
{
    static const CarveEntryOps dual_gradient = {fill_energies, renew_energies};

    carver->colour = colour;
    carve_plane_find_seams_with(carver, context, source, &dual_gradient, width);
}

void carve_plane_carver_gather(const CarvePlaneCarver *carver, CarvePlane dst, CarveSpan rows)
{
    for (int y = rows.begin; y < rows.end; y++)
        carver->dp.dsp->seam.gather((CarvePixel *)carve_row(dst, y), pixel_row(carver->source, y),
                                    carve_bitmap_alive(&carver->columns, y), carver->dp.width);
}

void carve_plane_carver_move_places(const CarvePlaneCarver *carver, CarvePlaces places,
                                    const CarveSeamPass *pass)
{
    for (int row = 0; row < CARVE_MAP_ROWS; row++) {
        carve_bitmap_list(carver->kept, &carver->columns,
                          carve_map_line(row, carver->source.height), carver->dp.width);
        for (int i = 0; i <= CARVE_KNOTS; i++)
            places[row][i] = carve_place_after_pass(
                pass->is_first ? carve_uniform_place(i, pass->length) : places[row][i],
                carver->kept, carver->dp.width, pass->new_length > pass->length);
    }
}

void carve_plane_carver_insert(const CarvePlaneCarver *carver, CarvePlane dst, CarveSpan rows)
{
    carve_double_seams(carver, dst, carver->source, rows, carve_mean_pixel);
}

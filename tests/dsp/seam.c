/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares the SIMD kernels of the seam search with plain C. support/checkdsp.h says how. */

#include <stdlib.h>
#include <string.h>

#include "tests/support/checkdsp.h"
#include "tests/support/picture.h"

enum {
    MARGIN = CARVE_OVERREAD,
};

static CarvePixel *random_pixels(int n)
{
    CarvePixel *pixels = must_allocate(n, sizeof *pixels);
    const bool extreme = test_between(0, 1);
    for (int i = 0; i < n; i++)
        pixels[i] =
            extreme ? (random_bits(&test_random) & 0x01010101) * 0xff : random_bits(&test_random);
    return pixels;
}

static uint64_t try_energy(const CarveDsp *dsp, int width)
{
    CarvePixel *row = random_pixels(width + 2), *above = random_pixels(width),
               *below = random_pixels(width);
    uint16_t *energy = must_allocate(width + MARGIN, sizeof *energy);
    const uint32_t colour = test_between(0, 1) ? 0x00ffffff : 0xffffff00;

    CALL(dsp->seam.energy(energy, &(CarveNeighbours){row, row + 2, above, below}, width, colour));
    const uint64_t hash = digest(0, energy, (width + MARGIN) * sizeof *energy);
    free(row);
    free(above);
    free(below);
    free(energy);
    return hash;
}

/* Random energies, and the costs of their last row as computed here in 32 bits, with no kernel. */
typedef struct Band {
    CarveBand band;
    uint16_t *energy[CARVE_BAND];
    int32_t *above;
} Band;

static int32_t *walled_costs(int width)
{
    int32_t *cost = must_allocate(width + 2 * MARGIN, sizeof *cost);
    for (int i = 0; i < MARGIN; i++)
        cost[i] = cost[MARGIN + width + i] = CARVE_COST_WALL;
    return cost + MARGIN;
}

static void band_init(Band *b, int width)
{
    static const int ranges[] = {1, 30, 625, CARVE_MAX_ENERGY}, spreads[] = {0, 3, 5000, 70000};
    const int range = ranges[test_between(0, 3)],
              spread = spreads[test_between(0, benching ? 2 : 3)];
    const int floor = test_between(0, 1) * test_between(0, range), base = test_between(0, 1) << 25;
    int32_t *cost = walled_costs(width);

    b->above = walled_costs(width);
    for (int x = 0; x < width; x++)
        cost[x] = b->above[x] = base + test_between(0, spread);
    for (int y = 0; y < CARVE_BAND; y++) {
        uint16_t *row = b->energy[y] =
            (uint16_t *)must_allocate(width + 2 * MARGIN, sizeof *row) + MARGIN;
        row[-1] = row[width] = CARVE_ENERGY_WALL;
        for (int x = 0, left = CARVE_COST_WALL; x < width; x++) {
            const int least = carve_min(left, carve_min(cost[x], cost[x + 1]));
            left = cost[x];
            row[x] = test_between(floor, range);
            cost[x] = row[x] + least;
        }
    }
    b->band = (CarveBand){b->above, b->energy, cost};
}

static void band_clear(Band *b)
{
    for (int y = 0; y < CARVE_BAND; y++)
        free(b->energy[y] - MARGIN);
    free(b->above - MARGIN);
    free(b->band.cost - MARGIN);
}

static uint64_t try_accumulate(const CarveDsp *dsp, int width)
{
    const int begin = benching ? 0 : test_between(0, width - 1);
    const CarveSpan span = {
        begin, carve_min(begin + (benching ? CARVE_TILE : test_between(1, CARVE_TILE)), width)};
    const size_t size = (width + 2 * MARGIN) * sizeof(int32_t);
    CarveSpan spoilt = CARVE_SPAN_NONE, changed = CARVE_SPAN_NONE;
    Band b;

    band_init(&b, width);
    const uint64_t right = digest(0, b.band.cost - MARGIN, size);
    for (int n = test_between(0, 3); n > 0; n--) {
        const int x = test_between(span.begin, span.end - 1);
        b.band.cost[x]++;
        spoilt = (CarveSpan){carve_min(spoilt.begin, x), carve_max(spoilt.end, x + 1)};
    }
    CALL(changed = dsp->seam.accumulate(&b.band, span));
    if (changed.begin != CARVE_SPAN_SATURATED.begin && !benching) {
        CHECK(digest(0, b.band.cost - MARGIN, size) == right);
        CHECK_EQUAL(changed.begin, spoilt.begin);
        CHECK_EQUAL(changed.end, spoilt.end);
    }
    band_clear(&b);
    return digest(0, &changed, sizeof changed);
}

static uint64_t try_backtrack(const CarveDsp *dsp, int width)
{
    const int x = test_between(0, width - 1);
    int16_t path[CARVE_BAND];
    Band b;

    band_init(&b, width);
    CALL(dsp->seam.backtrack(path, &b.band, x));
    int32_t cost = b.above[path[0]] + b.energy[CARVE_BAND - 1][x];
    for (int y = 1; y < CARVE_BAND; y++)
        cost += b.energy[y - 1][path[y]];
    CHECK_EQUAL(cost, b.band.cost[x]);
    band_clear(&b);
    return digest(0, path, sizeof path);
}

static uint64_t try_argmin(const CarveDsp *dsp, int width)
{
    int x = 0;
    Band b;

    band_init(&b, width);
    CALL(x = dsp->seam.argmin(b.band.cost, width));
    for (int i = 0; i < width; i++)
        CHECK(b.band.cost[x] <= b.band.cost[i]);
    band_clear(&b);
    return x;
}

static CarveColumnBitmap new_columns(CarveArena *arena, int width)
{
    CarveColumnBitmap columns;
    carve_bitmap_reserve(&columns, arena, (CarveSize){width, 1});
    CHECK(carve_arena_allocate(arena));
    carve_bitmap_reserve(&columns, arena, (CarveSize){width, 1});
    carve_bitmap_reset(&columns, 0, width);
    return columns;
}

static uint64_t try_remove_column(const CarveDsp *dsp, int width)
{
    const int n_columns = benching ? width : 1 + width * test_between(1, 4);
    const int n_seams = benching ? n_columns - 1 : test_between(1, n_columns - 1);
    CarveArena arena = {0};
    const CarveColumnBitmap columns = new_columns(&arena, n_columns);
    int16_t *seams = must_allocate(n_seams, sizeof *seams);
    CarveSeamNeighbours *neighbours = must_allocate(n_seams, sizeof *neighbours);

    for (int i = 0; i < n_seams; i++)
        seams[i] = (int16_t)test_between(0, n_columns - 1 - i);
    /* A call cannot be repeated, so it is the whole run that is timed. */
    const int64_t start = carve_now();
    for (int i = 0; i < n_seams; i++)
        dsp->seam.remove_column(neighbours + i, &columns, seams + i, (CarveSpan){0, 1},
                                n_columns - 1 - i);
    ns_per_call = (double)(carve_now() - start) / n_seams;

    const uint64_t hash = digest(digest(0, neighbours, n_seams * sizeof *neighbours), columns.alive,
                                 columns.n_words * sizeof *columns.alive);
    carve_arena_free(&arena);
    free(seams);
    free(neighbours);
    return hash;
}

static uint64_t try_gather(const CarveDsp *dsp, int width)
{
    CarvePixel *src = random_pixels(width), *dst = must_allocate(width, sizeof *dst);
    uint64_t *alive = must_allocate(carve_div_up(width, 64), sizeof *alive);
    const int share = benching ? 6 : test_between(0, 8), kept = test_between(0, width - 1);
    const bool in_place = test_between(0, 1);
    int n = 0;

    for (int x = 0; x < width; x++) {
        const bool lives = test_between(0, 7) < share || x == kept;
        alive[x / 64] |= (uint64_t)lives << x % 64;
        n += lives;
    }
    CALL(dsp->seam.gather(in_place ? src : dst, src, alive, n));
    const uint64_t hash = digest(digest(0, dst, width * sizeof *dst), src, width * sizeof *src);
    free(src);
    free(dst);
    free(alive);
    return hash;
}

KERNEL_TEST(energy)
KERNEL_TEST(accumulate)
KERNEL_TEST(backtrack)
KERNEL_TEST(argmin)
KERNEL_TEST(remove_column)
KERNEL_TEST(gather)

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(energy_matches_plain_c),        TEST(accumulate_matches_plain_c),
        TEST(backtrack_matches_plain_c),     TEST(argmin_matches_plain_c),
        TEST(remove_column_matches_plain_c), TEST(gather_matches_plain_c),
    };
    return trial_main(tests, COUNT(tests), argc, argv);
}

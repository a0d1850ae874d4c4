/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares the SIMD kernels of the seam search with plain C. support/checkdsp.h says how. */

#include <stdlib.h>
#include <string.h>

#include "carve/ops/general_dp.h"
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
    void *rows[CARVE_BAND];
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
        uint16_t *row = b->rows[y] = b->energy[y] =
            (uint16_t *)must_allocate(width + 2 * MARGIN, sizeof *row) + MARGIN;
        row[-1] = row[width] = CARVE_ENERGY_WALL;
        for (int x = 0, left = CARVE_COST_WALL; x < width; x++) {
            const int least = carve_min(left, carve_min(cost[x], cost[x + 1]));
            left = cost[x];
            row[x] = test_between(floor, range);
            cost[x] = row[x] + least;
        }
    }
    b->band = (CarveBand){b->above, b->rows, cost};
}

static void band_clear(Band *b)
{
    for (int y = 0; y < CARVE_BAND; y++)
        free(b->energy[y] - MARGIN);
    free(b->above - MARGIN);
    free(b->band.cost - MARGIN);
}

static CarveSpan random_tile(int width)
{
    const int begin = benching ? 0 : test_between(0, width - 1);
    return (CarveSpan){
        begin, carve_min(begin + (benching ? CARVE_TILE : test_between(1, CARVE_TILE)), width)};
}

/* Changes a few costs in `span`, and returns the part that holds them. */
static CarveSpan spoil(int32_t *cost, CarveSpan span)
{
    CarveSpan spoilt = CARVE_SPAN_NONE;

    for (int n = test_between(0, 3); n > 0; n--) {
        const int x = test_between(span.begin, span.end - 1);
        cost[x]++;
        spoilt = carve_join(spoilt, (CarveSpan){x, x + 1});
    }
    return spoilt;
}

static uint64_t try_accumulate(const CarveDsp *dsp, int width)
{
    const CarveSpan span = random_tile(width);
    const size_t size = (width + 2 * MARGIN) * sizeof(int32_t);
    CarveSpan changed = CARVE_SPAN_NONE;
    Band b;

    band_init(&b, width);
    const uint64_t right = digest(0, b.band.cost - MARGIN, size);
    const CarveSpan spoilt = spoil(b.band.cost, span);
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

/* Random entries with walls and an object, and their costs and turns by carve_general_step(). */
typedef struct GeneralBand {
    CarveBand band;
    CarveEntryKind kind;
    int32_t *costs[CARVE_BAND + 1];
    uint8_t *turns[CARVE_BAND];
    void *rows[CARVE_BAND];
} GeneralBand;

static size_t entry_size(CarveEntryKind kind)
{
    return kind == CARVE_ENTRY_ENERGY ? sizeof(uint16_t) : sizeof(uint32_t);
}

/* Between walls, in a margin of noise. */
static void *new_entries(const uint32_t *pixel_costs, int width, CarveEntryKind kind)
{
    uint8_t *block = must_allocate(width + 2 * MARGIN, entry_size(kind));

    for (int i = 0, x = -MARGIN; x < width + MARGIN; i++, x++) {
        const uint32_t cost = x == -1 || x == width ? CARVE_PIXEL_COST_WALL
                              : x < 0 || x > width  ? random_bits(&test_random)
                                                    : pixel_costs[x];
        if (kind == CARVE_ENTRY_PIXEL_COST)
            ((uint32_t *)block)[i] = cost;
        else
            ((uint16_t *)block)[i] = cost == CARVE_PIXEL_COST_WALL     ? CARVE_ENERGY_WALL
                                     : cost == CARVE_PIXEL_COST_REMOVE ? CARVE_ENERGY_OBJECT
                                                                       : cost;
    }
    return block + MARGIN * entry_size(kind);
}

static void general_band_init(GeneralBand *b, int width, CarveEntryKind kind)
{
    static const int ranges[] = {1, 30, 1023}, walls[] = {0, 2, 45}; /* the walls in percent */
    const int range = ranges[test_between(0, 2)], wall_share = walls[test_between(0, 2)];
    const int reward = benching ? 0 : test_between(0, 1) * (CARVE_UNREACHABLE / 2 / CARVE_BAND);
    const int extras = kind == CARVE_ENTRY_PIXEL_COST ? range : 0,
              base = test_between(-1, 1) * (1 << 25), spread = range * test_between(0, 99);
    uint32_t *pixel_costs = must_allocate(width, sizeof *pixel_costs);

    b->costs[0] = walled_costs(width);
    for (int x = 0; x < width; x++)
        b->costs[0][x] =
            test_between(0, 99) < wall_share ? CARVE_COST_WALL : base + test_between(0, spread);
    for (int y = 0; y < CARVE_BAND; y++) {
        b->costs[y + 1] = walled_costs(width);
        b->turns[y] = must_allocate(width, 1);
        for (int x = 0; x < width; x++) {
            pixel_costs[x] = test_between(0, range);
            for (int shift = CARVE_BASE_BITS; extras && shift < 32; shift += CARVE_EXTRA_BITS)
                pixel_costs[x] |= (uint32_t)test_between(0, extras) << shift;
            if (reward && !test_between(0, 3))
                pixel_costs[x] = CARVE_PIXEL_COST_REMOVE;
            if (test_between(0, 99) < wall_share)
                pixel_costs[x] = CARVE_PIXEL_COST_WALL;
            b->costs[y + 1][x] =
                carve_general_step(b->turns[y] + x, b->costs[y] + x, pixel_costs[x], reward);
        }
        b->rows[y] = new_entries(pixel_costs, width, kind);
    }
    b->kind = kind;
    b->band = (CarveBand){b->costs[0], b->rows, b->costs[CARVE_BAND], reward};
    free(pixel_costs);
}

static void general_band_clear(GeneralBand *b)
{
    for (int y = 0; y < CARVE_BAND; y++) {
        free((uint8_t *)b->rows[y] - MARGIN * entry_size(b->kind));
        free(b->turns[y]);
    }
    for (int y = 0; y <= CARVE_BAND; y++)
        free(b->costs[y] - MARGIN);
}

static uint64_t try_accumulate_32(const CarveDsp *dsp, int width, CarveEntryKind kind)
{
    const CarveSpan span = random_tile(width);
    const size_t size = (width + 2 * MARGIN) * sizeof(int32_t);
    CarveSpan changed = CARVE_SPAN_NONE;
    GeneralBand b;

    general_band_init(&b, width, kind);
    const uint64_t right = digest(0, b.band.cost - MARGIN, size);
    const CarveSpan spoilt = spoil(b.band.cost, span);
    CALL(changed = dsp->seam.accumulate_32[kind](&b.band, span));
    if (!benching) {
        CHECK(digest(0, b.band.cost - MARGIN, size) == right);
        CHECK_EQUAL(changed.begin, spoilt.begin);
        CHECK_EQUAL(changed.end, spoilt.end);
    }
    general_band_clear(&b);
    return digest(0, &changed, sizeof changed);
}

static uint64_t try_backtrack_32(const CarveDsp *dsp, int width, CarveEntryKind kind)
{
    int x = test_between(0, width - 1);
    int16_t path[CARVE_BAND];
    GeneralBand b;

    for (general_band_init(&b, width, kind); b.band.cost[x] == CARVE_COST_WALL;
         general_band_init(&b, width, kind))
        general_band_clear(&b);
    CALL(dsp->seam.backtrack_32[kind](path, &b.band, x));
    for (int y = CARVE_BAND - 1; y >= 0; y--) {
        x += b.turns[y][x] - 1;
        CHECK_EQUAL(path[y], x);
    }
    general_band_clear(&b);
    return digest(0, path, sizeof path);
}

#define KIND_TEST(kernel, name, kind)                                                              \
    static uint64_t try_##kernel##_##name(const CarveDsp *dsp, int width)                          \
    {                                                                                              \
        return try_##kernel(dsp, width, kind);                                                     \
    }                                                                                              \
    KERNEL_TEST(kernel##_##name)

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
KIND_TEST(accumulate_32, energies, CARVE_ENTRY_ENERGY)
KIND_TEST(accumulate_32, pixel_costs, CARVE_ENTRY_PIXEL_COST)
KIND_TEST(backtrack_32, energies, CARVE_ENTRY_ENERGY)
KIND_TEST(backtrack_32, pixel_costs, CARVE_ENTRY_PIXEL_COST)
KERNEL_TEST(argmin)
KERNEL_TEST(remove_column)
KERNEL_TEST(gather)

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(energy_matches_plain_c),
        TEST(accumulate_matches_plain_c),
        TEST(backtrack_matches_plain_c),
        TEST(accumulate_32_energies_matches_plain_c),
        TEST(accumulate_32_pixel_costs_matches_plain_c),
        TEST(backtrack_32_energies_matches_plain_c),
        TEST(backtrack_32_pixel_costs_matches_plain_c),
        TEST(argmin_matches_plain_c),
        TEST(remove_column_matches_plain_c),
        TEST(gather_matches_plain_c),
    };
    return trial_main(tests, COUNT(tests), argc, argv);
}

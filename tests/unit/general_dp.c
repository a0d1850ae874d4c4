/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares the CPU's general DP with its definition: the steps of ops/general_dp.h, run afresh on
 * the whole plane for every seam. */

#include "carve/seam/general_dp.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/picture.h"
#include "tests/support/test.h"

typedef struct Problem {
    Picture working;
    CarveGeneralDpParams params;
} Problem;

static void mark_box(CarvePlane working, uint32_t bias)
{
    const int left = test_between(0, working.width - 1), top = test_between(0, working.height - 1);
    const int right = test_between(left, carve_min(left + working.width / 2, working.width - 1)),
              bottom = test_between(top, working.height - 1);

    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++)
            carve_pixels(working, y)[x] =
                (carve_pixels(working, y)[x] & CARVE_COLOUR_BITS) | bias << 24;
}

static Problem random_problem(CarveSize size, int most_seams)
{
    static const int most_biases[] = {0, 0, 3, CARVE_BIAS_REMOVE - 1};
    const int most_bias = most_biases[test_between(0, 3)];
    Problem p = {picture_new(CARVE_FORMAT_RGBA, size, 0),
                 {test_between(CARVE_ENERGY_DUAL_GRADIENT, CARVE_ENERGY_FORWARD),
                  carve_max(size.width - test_between(0, most_seams), 1), !test_between(0, 3)}};

    picture_paint(p.working, test_between(0, N_PATTERNS - 1), &test_random);
    for (int i = 0; i < carve_area(size); i++)
        p.working.plane.data[4 * i + 3] = (uint8_t)test_between(0, most_bias);
    for (int n = test_between(0, 1) * test_between(1, 6); n > 0; n--)
        mark_box(p.working.plane, CARVE_BIAS_PROTECT);
    for (int n = p.params.removes_object + test_between(0, 1); n > 0; n--)
        mark_box(p.working.plane, CARVE_BIAS_REMOVE);
    p.params.reward = p.params.removes_object ? CARVE_UNREACHABLE / 2 / size.height : 0;
    return p;
}

static CarvePlane new_plane(CarveSize size, int pixel_size)
{
    return carve_take_plane(&(CarveArena){must_allocate(carve_area(size), pixel_size)}, size,
                            pixel_size);
}

static void set_pixel_costs(CarvePlane pixel_costs, CarvePlane working, CarveEnergy energy)
{
    for (int y = 0; y < working.height; y++)
        for (int x = 0; x < working.width; x++)
            carve_set_pixel_cost(&(CarveOpArgs){pixel_costs, {working}}, x, y, true, energy);
}

/* Returns false if there is no seam to remove. */
static bool find_seam(const CarveGeneralDp *s, CarvePlane turns)
{
    const int width = s->working.width, last = s->working.height - 1;
    bool crosses_object = false;
    int end = 0;

    set_pixel_costs(s->pixel_costs, s->working, s->params.energy);
    memset(carve_general_costs(s, -1), 0, width * sizeof *s->costs);
    for (int y = 0; y <= last; y++) {
        int32_t *above = carve_general_costs(s, y - 1);
        above[-1] = above[width] = CARVE_UNREACHABLE;
        for (int x = 0; x < width; x++)
            carve_general_costs(s, y)[x] =
                carve_general_step(carve_row(turns, y) + x, above + x,
                                   carve_pixels(s->pixel_costs, y)[x], s->params.reward);
    }

    const int32_t *bottom = carve_general_costs(s, last);
    for (int x = 1; x < width; x++)
        end = bottom[x] < bottom[end] ? x : end;
    if (bottom[end] >= CARVE_UNREACHABLE)
        return false;
    for (int y = last, x = end; y >= 0; x += carve_row(turns, y--)[x] - 1) {
        s->seam[y] = x;
        crosses_object |= carve_general_is_object(s, x, y);
    }
    return crosses_object || !s->params.removes_object;
}

static void close_up(CarvePlane plane, const int32_t *seam, int width)
{
    for (int y = 0; y < plane.height; y++) {
        uint8_t *entry = carve_row(plane, y) + seam[y] * plane.pixel_size;
        memmove(entry, entry + plane.pixel_size, (size_t)(width - seam[y]) * plane.pixel_size);
    }
}

/* Returns the columns that are kept. */
static CarvePlane solve_by_definition(const Problem *p)
{
    const CarveSize size = picture_size(p->working);
    const CarvePlane turns = new_plane(size, 1);
    CarveGeneralDp s = {new_plane(size, 4),
                        new_plane(size, 4),
                        new_plane(size, 2),
                        p->params,
                        must_allocate((size_t)(size.height + 1) * (size.width + 2), 4),
                        must_allocate(size.height, 4)};

    memcpy(s.working.data, p->working.plane.data, carve_area(size) * sizeof(uint32_t));
    for (int i = 0; i < carve_area(size); i++)
        carve_words(s.columns, 0)[i] = (uint16_t)(i % size.width);
    while (s.working.width > s.params.min_width && find_seam(&s, turns)) {
        s.columns.width = --s.working.width;
        close_up(s.working, s.seam, s.working.width);
        close_up(s.columns, s.seam, s.working.width);
    }
    free(turns.data);
    free(s.working.data);
    free(s.pixel_costs.data);
    free(s.costs);
    free(s.seam);
    return s.columns;
}

static void check_problem(CarveSize size, int most_seams, int n_threads)
{
    const Problem p = random_problem(size, most_seams);
    const CarvePlane expected = solve_by_definition(&p);
    const CarveGeneralDp dp = {p.working.plane, new_plane(size, 4), new_plane(size, 2), p.params};
    CarveThreadPool *pool = carve_pool_new(n_threads);
    const atomic_bool interrupted = false;
    CarveArena scratch = {.used = carve_general_dp_memory(size)};
    const size_t scratch_size = scratch.used;

    CHECK(pool && carve_arena_allocate(&scratch));
    set_pixel_costs(dp.pixel_costs, dp.working, p.params.energy);
    for (CarveSimd simd = CARVE_SIMD_C; simd <= CARVE_SIMD_AVX512; simd++) {
        CarveDsp dsp;
        const CarveFrameContext context = {&dsp, carve_pool_parallel_for(pool, 0), n_threads,
                                           &interrupted};

        carve_dsp_init(&dsp, simd);
        test_case("%s, %dx%d -> %d, energy %d, reward %d", dsp.name, size.width, size.height,
                  p.params.min_width, p.params.energy, p.params.reward);
        memset(scratch.block, test_between(0, UINT8_MAX), scratch_size);
        memset(dp.columns.data, UINT8_MAX, carve_area(size) * sizeof(uint16_t));
        scratch.used = 0;
        CHECK_EQUAL(carve_general_dp(&dp, &scratch, &context), expected.width);
        for (int y = 0; y < size.height; y++)
            CHECK(!memcmp(carve_row(dp.columns, y), carve_row(expected, y),
                          expected.width * sizeof(uint16_t)));
    }
    carve_arena_free(&scratch);
    carve_pool_free(pool);
    free(dp.pixel_costs.data);
    free(dp.columns.data);
    free(expected.data);
    picture_free(p.working);
}

static void the_smallest_planes_match_the_definition(void)
{
    for (int i = 0; i < test_amount(1500, 20000); i++)
        check_problem((CarveSize){test_between(1, 10), test_between(1, 5)}, 12, 1);
}

static void random_planes_match_the_definition(void)
{
    for (int i = 0; i < test_amount(150, 3000); i++)
        check_problem((CarveSize){test_between(1, 150), test_between(1, 50)}, 160, 1);
    for (int i = 0; i < test_amount(24, 400); i++)
        check_problem((CarveSize){test_between(200, 520), test_between(100, 270)}, 24, 1);
}

static void the_tallest_planes_match_the_definition(void)
{
    for (int i = 0; i < test_amount(12, 100); i++)
        check_problem((CarveSize){test_between(2, 12), CARVE_MAX_SIDE}, 6, 1);
}

static void threads_that_share_a_plane_match_the_definition(void)
{
    for (int i = 0; i < test_amount(9, 100); i++)
        check_problem((CarveSize){test_between(1600, 2600), test_between(130, 300)}, 6,
                      test_between(2, 4));
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(the_smallest_planes_match_the_definition),
        TEST(random_planes_match_the_definition),
        TEST(the_tallest_planes_match_the_definition),
        TEST(threads_that_share_a_plane_match_the_definition),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

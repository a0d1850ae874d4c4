/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the thread pool, and the triangle DP by which its threads share one frame. */

#include <sched.h>
#include <stdatomic.h>

#include "carve/seam/dp.h"
#include "tests/support/test.h"

static void count_run(void *context, int index)
{
    ((int *)context)[index]++;
}

static void each_task_runs_once_before_its_wait_ends(void)
{
    CarveThreadPool *team = carve_pool_new(4);
    CarveParallelFor *loop = carve_pool_parallel_for(team, 0);

    for (int round = 0; round < 2000; round++) {
        int runs[CARVE_MAX_TASKS] = {0};
        const int n_tasks = test_between(1, CARVE_MAX_TASKS);
        carve_parallel_start(loop, test_between(1, 4), count_run, runs, n_tasks);
        for (int i = 0; i < n_tasks; i++) {
            carve_parallel_await(loop, i + 1);
            CHECK_EQUAL(runs[i], 1);
        }
    }
    carve_pool_free(team);
}

/* Returns only if three threads are in it at once. */
static void meet(void *context)
{
    atomic_int *arrived = context;
    for (++*arrived; *arrived < 3;)
        sched_yield();
}

static void jobs_run_side_by_side(void)
{
    CarveThreadPool *team = carve_pool_new(3);
    atomic_int arrived = 0;
    CarveJob jobs[3];

    CHECK_EQUAL(carve_pool_size(team), 3);
    for (int i = 0; i < 3; i++) {
        jobs[i] = (CarveJob){.run = meet, .context = &arrived};
        carve_pool_submit(team, &jobs[i]);
    }
    for (int i = 0; i < 3; i++)
        carve_pool_wait(team, &jobs[i]);
    CHECK_EQUAL(arrived, 3);
    carve_pool_free(team);
}

static void fill_seams(CarveDp *seams, CarveArena *arena, const CarveDsp *dsp, CarveSize size,
                       Random random)
{
    carve_dp_reserve(seams, arena, size);
    CHECK(carve_arena_allocate(arena));
    carve_dp_reserve(seams, arena, size);
    carve_dp_reset(seams, dsp);
    /* One cheap entry in the top row gives every seam below it the same source, so that the first
     * removal changes the widest cone there can be. */
    for (int y = 0; y < size.height; y++) {
        uint16_t *row = carve_dp_new_row(seams, y);
        for (int x = 0; x < size.width; x++)
            row[x] = y ? random_between(&random, 0, 1) : (x != size.width / 2) * CARVE_MAX_ENERGY;
    }
}

static void triangles_give_the_costs_of_one_thread(void)
{
    const CarveSize size = {test_between(3100, 4000), test_between(1500, 1700)};
    CarveThreadPool *team = carve_pool_new(4);
    CarveDsp dsp;
    CarveArena arenas[2] = {0};
    CarveDp both[2];
    int n_shared_cones = 0;

    carve_dsp_init(&dsp, CARVE_SIMD_AVX512);
    for (int i = 0; i < 2; i++)
        fill_seams(&both[i], &arenas[i], &dsp, size, test_random);
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 2; i++) {
            if (round)
                carve_dp_backtrack(&both[i]);
            for (int slice = 0; slice < both[i].n_slices; slice++) {
                if (round)
                    carve_dp_remove(&both[i], slice);
                n_shared_cones += round && carve_dp_update_threads(&both[i], slice) > 1;
                carve_dp_update(&both[i], slice, carve_pool_parallel_for(team, 0), i ? 4 : 1);
            }
        }
        for (int b = 0; b <= both[0].n_bands; b++)
            for (int x = 0; x < both[0].width; x++)
                CHECK_EQUAL(both[1].cost[b][x], both[0].cost[b][x]);
    }
    CHECK(n_shared_cones > 0);
    for (int i = 0; i < 2; i++)
        carve_arena_free(&arenas[i]);
    carve_pool_free(team);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(each_task_runs_once_before_its_wait_ends),
        TEST(jobs_run_side_by_side),
        TEST(triangles_give_the_costs_of_one_thread),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

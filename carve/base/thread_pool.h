/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The engine's thread pool. Each thread takes a whole job, which is a frame, if one is waiting.
 * Otherwise it helps with the parallel loops of running jobs and of the caller. Nobody waits for a
 * thread that has not claimed a task, so there is no barrier at which a busy machine could hold all
 * threads up. */

#ifndef CARVE_BASE_THREAD_POOL_H
#define CARVE_BASE_THREAD_POOL_H

#include <stdbool.h>

enum {
    CARVE_MAX_TASKS = 512, /* in one loop */
};

/* The indices of a pool's parallel loops. A pool of n threads has n + 1 loops for jobs, numbered
 * from CARVE_FIRST_JOB_LOOP. */
enum {
    CARVE_DEVICE_LOOP,
    CARVE_SAMPLING_LOOP, /* its tasks are long, so a wait for one says nothing of the machine */
    CARVE_FIRST_JOB_LOOP,
};

typedef struct CarveThreadPool CarveThreadPool;

/* A parallel loop, through which one thread at a time offers tasks to the idle threads. */
typedef struct CarveParallelFor CarveParallelFor;

typedef void CarveTask(void *context, int index);

typedef struct CarveJob {
    void (*run)(void *context);
    void *context;
    struct CarveJob *next; /* Only the pool uses this and `pending`. */
    bool pending;
} CarveJob;

/* Returns the number of threads that a value of CarveParams.n_threads stands for. */
int carve_count_threads(int n_threads);

/* Returns a pool of at most `wanted` threads, or NULL if there is too little memory. A pool of one
 * has no thread of its own, and runs each job as it is submitted. */
CarveThreadPool *carve_pool_new(int wanted);

/* No job may be pending. */
void carve_pool_free(CarveThreadPool *pool);

int carve_pool_size(const CarveThreadPool *pool);

void carve_pool_submit(CarveThreadPool *pool, CarveJob *job);
void carve_pool_wait(CarveThreadPool *pool, CarveJob *job);

CarveParallelFor *carve_pool_parallel_for(CarveThreadPool *pool, int index);

/* Returns how many threads, the caller included, could work on this loop's tasks at present. */
int carve_parallel_threads(const CarveParallelFor *loop);

/* Offers tasks 0 to n_tasks - 1 to about `n_threads` threads, of which the caller is one. Returns
 * false if there is no other to offer them to. */
bool carve_parallel_start(CarveParallelFor *loop, int n_threads, CarveTask *task, void *context,
                          int n_tasks);

/* Returns when the first `n_tasks` are done, working on the loop meanwhile. The loop can be started
 * again once all its tasks have been awaited. */
void carve_parallel_await(CarveParallelFor *loop, int n_tasks);

static inline void carve_parallel_for(CarveParallelFor *loop, int n_threads, CarveTask *task,
                                      void *context, int n_tasks)
{
    carve_parallel_start(loop, n_threads, task, context, n_tasks);
    carve_parallel_await(loop, n_tasks);
}

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The engine's threads. Each takes a whole job (a frame) if one is waiting, and otherwise helps
 * with the loops of jobs that are running. Nobody waits for a thread that has not taken a task, so
 * there is no barrier for a busy machine to stretch. */

#ifndef CARVE_BASE_THREAD_POOL_H
#define CARVE_BASE_THREAD_POOL_H

#include <stdbool.h>

enum {
    CARVE_MAX_TASKS = 512, /* in one loop */
};

typedef struct CarveThreadPool CarveThreadPool;

/* A place where one thread at a time offers the tasks of a loop to idle threads. */
typedef struct CarveParallelFor CarveParallelFor;

typedef void CarveTask(void *context, int index);

typedef struct CarveJob {
    void (*run)(void *context);
    void *context;
    struct CarveJob *next; /* this and `pending` are the pool's */
    bool pending;
} CarveJob;

/* The number that CarveParams.n_threads stands for. */
int carve_count_threads(int n_threads);

/* The pool may come out smaller than asked. A pool of one has no
 * thread of its own, and runs jobs as they are submitted. NULL if out of memory. */
CarveThreadPool *carve_pool_new(int wanted);

/* No job may be pending. */
void carve_pool_free(CarveThreadPool *pool);

int carve_pool_size(const CarveThreadPool *pool);

void carve_pool_submit(CarveThreadPool *pool, CarveJob *job);
void carve_pool_wait(CarveThreadPool *pool, CarveJob *job);

/* `index` runs from 0 to the pool's size, inclusive. */
CarveParallelFor *carve_pool_parallel_for(CarveThreadPool *pool, int index);

/* How many threads, the caller included, could work on this loop's tasks at present. */
int carve_parallel_threads(const CarveParallelFor *loop);

/* Offers tasks 0 to n_tasks - 1, to about `n_threads` threads with the caller. */
void carve_parallel_start(CarveParallelFor *loop, int n_threads, CarveTask *task, void *context,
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

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The pool is one OpenMP parallel region that lasts as long as the engine, opened by a thread of
 * its own so that callers come and go. Between regions libgomp's threads spin for milliseconds, and
 * only the environment can stop that, before the library loads. Inside the region they wait here.
 */

#include "carve/base/thread_pool.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "carve/base/clock.h"
#include "carve/base/common.h"
#include "carve/base/cpu_quota.h"
#include "carve/base/openmp.h"

enum {
    /* A helping thread looks for tasks for this long before it sleeps. That bridges the
     * backtracking of one seam, which has no tasks to share. */
    SPIN_NS = 200000,
    /* While no job runs, each helping thread spins for this long divided by their number. That
     * bridges the planning of a frame. */
    CALLER_SPIN_NS = 400000,
    NAP_NS = SPIN_NS / 4, /* one sleep of a thread that has waited longer than that for a task */
    /* A wait this long for a task means that its thread lost the CPU. The loop's owner then works
     * alone for SOLO_FACTOR times the wait, which bounds the share of time lost that way. */
    STALL_NS = 1000000,
    SOLO_FACTOR = 30,
    TICKET_SHIFT = 16,
};

struct CarveParallelFor {
    /* This holds the number of tasks from bit TICKET_SHIFT up, and below that the index of the next
     * task to be claimed. */
    _Alignas(CARVE_CACHE_LINE) atomic_uint ticket;
    CarveTask *task;
    void *context;
    _Alignas(CARVE_CACHE_LINE) atomic_bool done[CARVE_MAX_TASKS];

    /* Only the thread that starts the loop uses the rest. */
    _Alignas(CARVE_CACHE_LINE) CarveThreadPool *pool;
    bool offered;
    int n_awaited;
    int64_t solo_until;
};

struct CarveThreadPool {
    pthread_t host;
    CarveCpuSet cpus; /* on which its threads run */
    int size;
    CarveParallelFor *loops;

    pthread_mutex_t lock;
    pthread_cond_t work; /* wakes the pool's threads for a job, a loop or the end */
    pthread_cond_t news; /* wakes callers when the pool has started or a job is done */
    CarveJob *queue;
    bool started, closing;

    /* These are written under the lock, and read without it. */
    atomic_int n_queued, n_running, n_helping, n_asleep;
};

static int count_loops(int n_threads)
{
    return CARVE_FIRST_JOB_LOOP + n_threads + 1;
}

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Runs the loop's next task, if there is one. A claim keeps the owner from starting another loop,
 * so `task` and `context` are read only after it. */
static bool run_task(CarveParallelFor *loop)
{
    unsigned ticket = atomic_load(&loop->ticket), index;
    do {
        index = ticket & ((1u << TICKET_SHIFT) - 1);
        if (index == ticket >> TICKET_SHIFT)
            return false;
    } while (!atomic_compare_exchange_weak(&loop->ticket, &ticket, ticket + 1));

    loop->task(loop->context, (int)index);
    atomic_store_explicit(&loop->done[index], true, memory_order_release);
    return true;
}

static bool has_tasks(const CarveThreadPool *pool)
{
    for (int i = 0; i < count_loops(pool->size); i++) {
        const unsigned ticket = pool->loops[i].ticket;
        if ((ticket & ((1u << TICKET_SHIFT) - 1)) != ticket >> TICKET_SHIFT)
            return true;
    }
    return false;
}

/* Works on other threads' loops until a job is waiting, or no more tasks are likely. */
static void help(CarveThreadPool *pool)
{
    int64_t last_task = carve_now();
    while (!pool->n_queued) {
        bool worked = false;
        for (int i = 0; i < count_loops(pool->size); i++)
            while (run_task(&pool->loops[i]))
                worked = true;

        if (worked)
            last_task = carve_now();
        else if (carve_now() - last_task >
                 (pool->n_running ? SPIN_NS : CALLER_SPIN_NS / pool->n_helping))
            return;
        else
            sched_yield();
    }
}

static void serve(CarveThreadPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    if (!pool->started) {
        pool->size = omp_get_num_threads();
        pool->started = true;
        pthread_cond_broadcast(&pool->news);
    }
    while (!pool->closing) {
        CarveJob *job = pool->queue;
        if (job) {
            pool->queue = job->next;
            pool->n_queued--;
            pool->n_running++;
            pthread_mutex_unlock(&pool->lock);
            job->run(job->context);
            pthread_mutex_lock(&pool->lock);
            pool->n_running--;
            job->pending = false;
            pthread_cond_broadcast(&pool->news);
            continue;
        }
        /* A loop that starts after this look sees the thread as asleep, and wakes it. */
        pool->n_asleep++;
        if (!has_tasks(pool))
            pthread_cond_wait(&pool->work, &pool->lock);
        pool->n_asleep--;

        pool->n_helping++;
        pthread_mutex_unlock(&pool->lock);
        help(pool);
        pthread_mutex_lock(&pool->lock);
        pool->n_helping--;
    }
    pthread_mutex_unlock(&pool->lock);
}

static void *pass_lock(void *lock)
{
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    return NULL;
}

/* libgomp exits the process if it cannot start a thread, so this first tries how many can start. */
static int count_startable(CarveThreadPool *pool, int wanted)
{
    pthread_t threads[CARVE_MAX_THREADS];
    pthread_attr_t attributes;
    int n = 0;

    if (!carve_openmp_thread_attributes(&attributes))
        return 0;
    pthread_mutex_lock(&pool->lock);
    while (n < wanted && !pthread_create(&threads[n], &attributes, pass_lock, &pool->lock))
        n++;
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < n; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&attributes);
    return n;
}

/* OpenMP would bind the threads of every engine, in every process, to the same first places. */
static void unbind(CarveThreadPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    const CarveCpuSet cpus = pool->cpus;
    pthread_mutex_unlock(&pool->lock);
    carve_move_thread(&cpus);
}

static void *host(void *context)
{
    CarveThreadPool *pool = context;

    pthread_mutex_lock(&pool->lock);
    pool->cpus = carve_openmp_unbound_cpus();
    pthread_mutex_unlock(&pool->lock);
#pragma omp parallel num_threads(pool->size)
    {
        unbind(pool);
#pragma omp barrier
        serve(pool);
    }
    return NULL;
}

int carve_count_threads(int n_threads)
{
    if (!n_threads) {
        n_threads = carve_openmp_max_threads();
        if (!getenv("OMP_NUM_THREADS"))
            n_threads = carve_min(n_threads, carve_cpu_quota(""));
    }
    return carve_min(n_threads, CARVE_MAX_THREADS);
}

CarveThreadPool *carve_pool_new(int wanted)
{
    const size_t loops_size = count_loops(wanted) * sizeof(CarveParallelFor);
    CarveThreadPool *pool = malloc(sizeof *pool);
    CarveParallelFor *loops = aligned_alloc(_Alignof(CarveParallelFor), loops_size);
    if (!pool || !loops) {
        free(pool);
        free(loops);
        return NULL;
    }

    *pool = (CarveThreadPool){
        .loops = memset(loops, 0, loops_size),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work = PTHREAD_COND_INITIALIZER,
        .news = PTHREAD_COND_INITIALIZER,
    };
    for (int i = 0; i < count_loops(wanted); i++)
        loops[i].pool = pool;

    const int size = pool->size = wanted > 1 ? count_startable(pool, wanted) : 1;
    if (size < 2 || pthread_create(&pool->host, NULL, host, pool)) {
        pool->size = 1;
        return pool;
    }
    pthread_mutex_lock(&pool->lock);
    while (!pool->started)
        pthread_cond_wait(&pool->news, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return pool;
}

void carve_pool_free(CarveThreadPool *pool)
{
    if (!pool)
        return;
    if (pool->started) {
        pthread_mutex_lock(&pool->lock);
        pool->closing = true;
        pthread_cond_broadcast(&pool->work);
        pthread_mutex_unlock(&pool->lock);
        pthread_join(pool->host, NULL);
    }
    pthread_cond_destroy(&pool->news);
    pthread_cond_destroy(&pool->work);
    pthread_mutex_destroy(&pool->lock);
    free(pool->loops);
    free(pool);
}

int carve_pool_size(const CarveThreadPool *pool)
{
    return pool->size;
}

void carve_pool_submit(CarveThreadPool *pool, CarveJob *job)
{
    if (pool->size == 1) {
        job->run(job->context);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    CarveJob **last = &pool->queue;
    while (*last)
        last = &(*last)->next;
    *last = job;
    job->next = NULL;
    job->pending = true;
    pool->n_queued++;
    pthread_cond_signal(&pool->work);
    pthread_mutex_unlock(&pool->lock);
}

void carve_pool_wait(CarveThreadPool *pool, CarveJob *job)
{
    pthread_mutex_lock(&pool->lock);
    while (job->pending)
        pthread_cond_wait(&pool->news, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

CarveParallelFor *carve_pool_parallel_for(CarveThreadPool *pool, int index)
{
    return &pool->loops[index];
}

int carve_parallel_threads(const CarveParallelFor *loop)
{
    const CarveThreadPool *pool = loop->pool;
    const int n_idle = carve_min(pool->size - pool->n_running - pool->n_queued, pool->size - 1);
    return n_idle > 0 && carve_now() >= loop->solo_until ? 1 + n_idle : 1;
}

bool carve_parallel_start(CarveParallelFor *loop, int n_threads, CarveTask *task, void *context,
                          int n_tasks)
{
    CarveThreadPool *pool = loop->pool;

    n_threads = carve_min(n_threads, n_tasks);
    if (n_threads > 1)
        n_threads = carve_min(n_threads, carve_parallel_threads(loop));
    loop->task = task;
    loop->context = context;
    loop->n_awaited = 0;
    loop->offered = n_threads > 1;
    if (!loop->offered)
        return false;

    for (int i = 0; i < n_tasks; i++)
        atomic_store_explicit(&loop->done[i], false, memory_order_relaxed);
    atomic_store(&loop->ticket, (unsigned)n_tasks << TICKET_SHIFT);

    int n_missing = n_threads - 1 - pool->n_helping;
    if (n_missing > 0 && pool->n_asleep) {
        pthread_mutex_lock(&pool->lock);
        for (n_missing = carve_min(n_missing, pool->n_asleep); n_missing > 0; n_missing--)
            pthread_cond_signal(&pool->work);
        pthread_mutex_unlock(&pool->lock);
    }
    return true;
}

static void wait_for_helper(CarveParallelFor *loop, const atomic_bool *done)
{
    const int64_t start = carve_now();
    int64_t waited = 0;

    while (!atomic_load_explicit(done, memory_order_acquire)) {
        /* Sleeping frees this CPU for the helper, which may be queued behind another program. */
        if (waited > SPIN_NS)
            nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
        else
            relax();
        waited = carve_now() - start;
    }
    if (waited > STALL_NS && loop != &loop->pool->loops[CARVE_SAMPLING_LOOP])
        loop->solo_until = start + (1 + SOLO_FACTOR) * waited;
}

void carve_parallel_await(CarveParallelFor *loop, int n_tasks)
{
    for (; loop->n_awaited < n_tasks; loop->n_awaited++) {
        const atomic_bool *done = &loop->done[loop->n_awaited];
        if (!loop->offered)
            loop->task(loop->context, loop->n_awaited);
        else
            while (!atomic_load_explicit(done, memory_order_acquire))
                if (!run_task(loop))
                    wait_for_helper(loop, done);
    }
}

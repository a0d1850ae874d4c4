/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The team is one OpenMP parallel region that lasts as long as the engine, opened by a thread of
 * its own so that callers come and go. Between regions libgomp's threads spin for milliseconds, and
 * only the environment can stop that, before the library loads. Inside the region they wait here.
 */

#include "carve/team.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "carve/clock.h"
#include "carve/common.h"

enum {
    /* A helper looks for tasks this long before it sleeps: enough to bridge one seam's trace. */
    SPIN_NS = 200000,
    /* A wait this long for a task means that its thread lost the CPU. The loop's owner then works
     * alone for SOLO_FACTOR times the wait, which bounds the share of time lost that way. */
    STALL_NS = 1000000,
    SOLO_FACTOR = 30,
    TICKET_SHIFT = 16,
};

struct CarveLoop {
    /* The number of tasks << TICKET_SHIFT | the next one to be claimed. */
    _Alignas(64) atomic_uint ticket;
    CarveTask *task;
    void *context;
    _Alignas(64) atomic_bool done[CARVE_MAX_TASKS];

    /* The owner's alone. */
    _Alignas(64) CarveTeam *team;
    bool offered;
    int n_awaited;
    int64_t solo_until;
};

struct CarveTeam {
    pthread_t host;
    int size;
    CarveLoop *loops;

    pthread_mutex_t lock;
    pthread_cond_t work; /* for the team: a job, a loop or the end has come */
    pthread_cond_t news; /* for callers: the team has started, or a job is done */
    CarveJob *queue;
    bool started, closing;

    /* Written under the lock, and read without. */
    atomic_int n_queued, n_running, n_helping, n_asleep;
};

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
static bool run_task(CarveLoop *loop)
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

/* Works on others' loops until a job is waiting, or no more tasks are likely. */
static void help(CarveTeam *team)
{
    int64_t last_task = carve_now();
    while (!team->n_queued) {
        bool worked = false;
        for (int i = 0; i <= team->size; i++)
            while (run_task(&team->loops[i]))
                worked = true;

        if (worked)
            last_task = carve_now();
        else if (!team->n_running || carve_now() - last_task > SPIN_NS)
            return;
        else
            sched_yield();
    }
}

static void serve(CarveTeam *team)
{
    pthread_mutex_lock(&team->lock);
    if (!team->started) {
        team->size = omp_get_num_threads();
        team->started = true;
        pthread_cond_broadcast(&team->news);
    }
    while (!team->closing) {
        CarveJob *job = team->queue;
        if (job) {
            team->queue = job->next;
            team->n_queued--;
            team->n_running++;
            pthread_mutex_unlock(&team->lock);
            job->run(job->context);
            pthread_mutex_lock(&team->lock);
            team->n_running--;
            job->pending = false;
            pthread_cond_broadcast(&team->news);
            continue;
        }
        team->n_asleep++;
        pthread_cond_wait(&team->work, &team->lock);
        team->n_asleep--;

        team->n_helping++;
        pthread_mutex_unlock(&team->lock);
        help(team);
        pthread_mutex_lock(&team->lock);
        team->n_helping--;
    }
    pthread_mutex_unlock(&team->lock);
}

static void *pass_lock(void *lock)
{
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    return NULL;
}

/* libgomp exits the process if it cannot start a thread, so see first how many there can be. */
static int count_startable(CarveTeam *team, int wanted)
{
    pthread_t threads[CARVE_MAX_THREADS];
    int n = 0;

    pthread_mutex_lock(&team->lock);
    while (n < wanted && !pthread_create(&threads[n], NULL, pass_lock, &team->lock))
        n++;
    pthread_mutex_unlock(&team->lock);
    for (int i = 0; i < n; i++)
        pthread_join(threads[i], NULL);
    return n;
}

static void *host(void *context)
{
    CarveTeam *team = context;
#pragma omp parallel num_threads(team->size)
    serve(team);
    return NULL;
}

int carve_count_threads(int n_threads)
{
    return carve_min(n_threads ? n_threads : omp_get_max_threads(), CARVE_MAX_THREADS);
}

CarveTeam *carve_team_new(int wanted)
{
    const size_t loops_size = (wanted + 1) * sizeof(CarveLoop);
    CarveTeam *team = malloc(sizeof *team);
    CarveLoop *loops = aligned_alloc(_Alignof(CarveLoop), loops_size);
    if (!team || !loops) {
        free(team);
        free(loops);
        return NULL;
    }

    *team = (CarveTeam){
        .loops = memset(loops, 0, loops_size),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work = PTHREAD_COND_INITIALIZER,
        .news = PTHREAD_COND_INITIALIZER,
    };
    for (int i = 0; i <= wanted; i++)
        loops[i].team = team;

    const int size = team->size = wanted > 1 ? count_startable(team, wanted) : 1;
    if (size < 2 || pthread_create(&team->host, NULL, host, team)) {
        team->size = 1;
        return team;
    }
    pthread_mutex_lock(&team->lock);
    while (!team->started)
        pthread_cond_wait(&team->news, &team->lock);
    pthread_mutex_unlock(&team->lock);
    return team;
}

void carve_team_free(CarveTeam *team)
{
    if (!team)
        return;
    if (team->started) {
        pthread_mutex_lock(&team->lock);
        team->closing = true;
        pthread_cond_broadcast(&team->work);
        pthread_mutex_unlock(&team->lock);
        pthread_join(team->host, NULL);
    }
    pthread_cond_destroy(&team->news);
    pthread_cond_destroy(&team->work);
    pthread_mutex_destroy(&team->lock);
    free(team->loops);
    free(team);
}

int carve_team_size(const CarveTeam *team)
{
    return team->size;
}

void carve_team_submit(CarveTeam *team, CarveJob *job)
{
    if (team->size == 1) {
        job->run(job->context);
        return;
    }
    pthread_mutex_lock(&team->lock);
    CarveJob **last = &team->queue;
    while (*last)
        last = &(*last)->next;
    *last = job;
    job->next = NULL;
    job->pending = true;
    team->n_queued++;
    pthread_cond_signal(&team->work);
    pthread_mutex_unlock(&team->lock);
}

void carve_team_wait(CarveTeam *team, CarveJob *job)
{
    pthread_mutex_lock(&team->lock);
    while (job->pending)
        pthread_cond_wait(&team->news, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

CarveLoop *carve_team_loop(CarveTeam *team, int index)
{
    return &team->loops[index];
}

int carve_loop_threads(const CarveLoop *loop)
{
    const CarveTeam *team = loop->team;
    const int n_idle = carve_min(team->size - team->n_running - team->n_queued, team->size - 1);
    return n_idle > 0 && carve_now() >= loop->solo_until ? 1 + n_idle : 1;
}

void carve_loop_start(CarveLoop *loop, int n_threads, CarveTask *task, void *context, int n_tasks)
{
    CarveTeam *team = loop->team;

    n_threads = carve_min(n_threads, n_tasks);
    if (n_threads > 1)
        n_threads = carve_min(n_threads, carve_loop_threads(loop));
    loop->task = task;
    loop->context = context;
    loop->n_awaited = 0;
    loop->offered = n_threads > 1;
    if (!loop->offered)
        return;

    for (int i = 0; i < n_tasks; i++)
        atomic_store_explicit(&loop->done[i], false, memory_order_relaxed);
    atomic_store(&loop->ticket, (unsigned)n_tasks << TICKET_SHIFT);

    /* Without the lock a thread may just miss its call, and is called again for the next loop. */
    for (int n = carve_min(n_threads - 1 - team->n_helping, team->n_asleep); n > 0; n--)
        pthread_cond_signal(&team->work);
}

static void wait_for_helper(CarveLoop *loop, const atomic_bool *done)
{
    const int64_t start = carve_now();
    int64_t waited = 0;

    while (!atomic_load_explicit(done, memory_order_acquire)) {
        /* Sleeping frees this CPU for the helper, which may be queued behind another program. */
        if (waited > SPIN_NS)
            nanosleep(&(struct timespec){.tv_nsec = SPIN_NS / 4}, NULL);
        else
            relax();
        waited = carve_now() - start;
    }
    if (waited > STALL_NS)
        loop->solo_until = start + (1 + SOLO_FACTOR) * waited;
}

void carve_loop_await(CarveLoop *loop, int n_tasks)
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

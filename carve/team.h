/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The engine's threads. Each takes a whole job (a frame) if one is waiting, and otherwise helps
 * with the loops of jobs that are running. Nobody waits for a thread that has not taken a task, so
 * there is no barrier for a busy machine to stretch. */

#ifndef CARVE_TEAM_H
#define CARVE_TEAM_H

#include <stdbool.h>

enum {
    CARVE_MAX_TASKS = 512, /* in one loop */
};

typedef struct CarveTeam CarveTeam;

/* A place where one thread at a time offers the tasks of a loop to idle threads. */
typedef struct CarveLoop CarveLoop;

typedef void CarveTask(void *context, int index);

typedef struct CarveJob {
    void (*run)(void *context);
    void *context;
    struct CarveJob *next; /* this and `pending` are the team's */
    bool pending;
} CarveJob;

/* The number that CarveParams.n_threads stands for. */
int carve_count_threads(int n_threads);

/* The team may come out smaller than asked. A team of one has no
 * thread of its own, and runs jobs as they are submitted. NULL if out of memory. */
CarveTeam *carve_team_new(int wanted);

/* No job may be pending. */
void carve_team_free(CarveTeam *team);

int carve_team_size(const CarveTeam *team);

void carve_team_submit(CarveTeam *team, CarveJob *job);
void carve_team_wait(CarveTeam *team, CarveJob *job);

/* `index` runs from 0 to the team's size, inclusive. */
CarveLoop *carve_team_loop(CarveTeam *team, int index);

/* How many threads, the caller included, could work on this loop's tasks at present. */
int carve_loop_threads(const CarveLoop *loop);

/* Offers tasks 0 to n_tasks - 1, to about `n_threads` threads with the caller. */
void carve_loop_start(CarveLoop *loop, int n_threads, CarveTask *task, void *context, int n_tasks);

/* Returns when the first `n_tasks` are done, working on the loop meanwhile. The loop can be started
 * again once all its tasks have been awaited. */
void carve_loop_await(CarveLoop *loop, int n_tasks);

static inline void carve_loop_run(CarveLoop *loop, int n_threads, CarveTask *task, void *context,
                                  int n_tasks)
{
    carve_loop_start(loop, n_threads, task, context, n_tasks);
    carve_loop_await(loop, n_tasks);
}

#endif

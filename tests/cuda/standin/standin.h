/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A stand-in for libcuda.so.1 that runs the kernels' own source on the CPU. It is stricter than a
 * GPU, so that mistakes show every time:
 *
 * - A kernel's threads run one at a time, in seeded random order, each until it meets a barrier or
 *   a shuffle. One that not all its threads reach fails the launch.
 * - Device and shared memory start as garbage. Under ASan the host cannot touch device memory.
 * - Work on a stream runs only when something waits for it, and copies take only pinned memory.
 *
 * This header is what tests use besides the driver's own functions.
 */

#ifndef TESTS_STANDIN_H
#define TESTS_STANDIN_H

#include <cuda.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct StandinMachine {
    int driver_version, n_devices;
    int capability[2]; /* of each device: 90 is sm_90 */
    int n_multiprocessors;
    size_t memory; /* bytes */
    uint64_t seed;
    int kilohertz; /* only reported */
} StandinMachine;

typedef struct StandinCounts {
    long calls, allocations, launches, waits;
    long uploads, downloads, bytes_up, bytes_down;
    long live;      /* allocations, streams, events, modules, and contexts in use */
    long reclaimed; /* those that were still there when their context ended */
    long misuses;   /* calls that broke the driver's rules, and kernels that failed */
} StandinCounts;

StandinMachine standin_default_machine(void);

/* Starts afresh. Nothing may be live. */
void standin_reset(StandinMachine machine);

StandinCounts standin_counts(void);

/* The reason for the last misuse. */
const char *standin_complaint(void);

/* Makes a call fail: the next is number standin_counts().calls. One that releases something does so
 * all the same. */
void standin_inject(long call, CUresult result);

/* The name of the call that it hit, or NULL if none has yet. */
const char *standin_injected(void);

/* A context that is not a primary one, as GStreamer's CUDA elements have. */
CUcontext standin_create_context(int device);
void standin_destroy_context(CUcontext context);

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the benchmarks of the GPU back ends share: generated streams, timed beside the CPU. */

#ifndef TESTS_BENCH_CASES_H
#define TESTS_BENCH_CASES_H

#include "tests/bench/bench.h"

enum {
    MOVING_FRAMES = 6,
    N_RUNS = 3,
};

typedef struct Case {
    const char *name;
    CarveMode mode; /* exact mode gets an RGBA still, and the others moving NV12 */
    CarveSize in;
    int width, n_frames, delay;
    CarveEnergy energy;
    int n_threads;
    unsigned detectors;
    bool with_reference, is_described;
    int device; /* as CarveParams.cuda_device */
} Case;

typedef struct Frames {
    CarveFrame inputs[MOVING_FRAMES], output;
    int n_inputs;
} Frames;

/* In milliseconds a frame. */
typedef struct Timing {
    double median, least, most;
} Timing;

CarveConfig case_config(Case c);
CarveEngine *case_engine(Case c, CarveBackend backend, CarveMemory memory);
Timing case_time(CarveEngine *engine, Case c, Frames *frames);

/* Makes the inputs, by way of an RGBA picture of their size. */
Frames case_paint(Case c, Picture picture);
void case_free(Case c, const Frames *frames);

/* Prints the first cell of a table's row. */
void case_print(Case c);

/* Times the CPU and then another back end, and fails unless they give the same result. Prints that
 * cell, both times and the other's frames a second, and leaves the row open. */
void case_compare(Case c, CarveBackend other, Timing timings[2]);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A low-pass filter in time: three first-order sections in series. They are solved exactly for any
 * time step, so the frame rate does not matter, and a target that stays leaves nothing moving. */

#ifndef CARVE_PLAN_TEMPORAL_FILTER_H
#define CARVE_PLAN_TEMPORAL_FILTER_H

#include "carve/plan/cells.h"

enum {
    CARVE_N_LOWPASS_SECTIONS = 3,
};

typedef struct CarveLowpassStep {
    float time;  /* in time constants of one section */
    float decay; /* exp(-time) */
} CarveLowpassStep;

/* `progress` is the time that has passed, over the settling time, in which the filter makes nine
 * tenths of a change. */
static inline CarveLowpassStep carve_lowpass_step(float progress)
{
    const float settling_time = 5.32f, settled_time = 40; /* time constants */
    const float time = carve_minf(progress * settling_time, settled_time);

    return (CarveLowpassStep){time, expf(-time)};
}

/* Keeps a decaying value out of the subnormal numbers, which are slow. No mesh shows so little. */
CARVE_INLINE float carve_flush_to_zero(float value)
{
    return fabsf(value) > 1e-6f ? value : 0;
}

/* Advances the sections of one value, which lie `stride` apart. The last is the filter's output. */
CARVE_INLINE void carve_lowpass(float *sections, ptrdiff_t stride, float target,
                                CarveLowpassStep step)
{
    const float a = carve_flush_to_zero(sections[0] - target),
                b = carve_flush_to_zero(sections[stride] - target),
                c = carve_flush_to_zero(sections[2 * stride] - target);

    sections[0] = target + step.decay * a;
    sections[stride] = target + step.decay * (b + step.time * a);
    sections[2 * stride] = target + step.decay * (c + step.time * (b + step.time / 2 * a));
}

/* That filter, for every cell. */
typedef struct CarveCellFilter {
    CarveCells target, sections[CARVE_N_LOWPASS_SECTIONS];
} CarveCellFilter;

static inline const CarveCells *carve_filtered_cells(const CarveCellFilter *filter)
{
    return &filter->sections[CARVE_N_LOWPASS_SECTIONS - 1];
}

/* Puts the filter at rest on its target. */
static inline void carve_cell_filter_jump(CarveCellFilter *filter)
{
    for (int i = 0; i < CARVE_N_LOWPASS_SECTIONS; i++)
        filter->sections[i] = filter->target;
}

static inline void carve_cell_filter_advance(CarveCellFilter *filter, float progress)
{
    const int n = CARVE_MAP_ROWS * CARVE_CELL_COLUMNS;
    const CarveLowpassStep step = carve_lowpass_step(progress);

    for (int i = 0; i < n; i++)
        carve_lowpass((float *)filter->sections + i, n, ((float *)&filter->target)[i], step);
}

#endif

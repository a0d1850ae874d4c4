/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the DP's 32-bit kernels for each kind of entry, and init_dp_32() to put them in a table.
 * The file that uses it has an inline accumulate_32() and backtrack_32(), which take the kind. */

#ifndef CARVE_DSP_DP_32_H
#define CARVE_DSP_DP_32_H

#include "carve/dsp/dsp.h"

#define CARVE_DP_32_KERNELS_OF(name, kind)                                                         \
    static CarveSpan accumulate_##name(const CarveBand *band, CarveSpan span)                      \
    {                                                                                              \
        return accumulate_32(band, span, kind);                                                    \
    }                                                                                              \
    static void backtrack_##name(int16_t *path, const CarveBand *band, int x)                      \
    {                                                                                              \
        backtrack_32(path, band, x, kind);                                                         \
    }

#define CARVE_DP_32_KERNELS                                                                        \
    CARVE_DP_32_KERNELS_OF(energies, CARVE_ENTRY_ENERGY)                                           \
    CARVE_DP_32_KERNELS_OF(pixel_costs, CARVE_ENTRY_PIXEL_COST)                                    \
    static void init_dp_32(CarveDsp *dsp)                                                          \
    {                                                                                              \
        dsp->seam.accumulate_32[CARVE_ENTRY_ENERGY] = accumulate_energies;                         \
        dsp->seam.accumulate_32[CARVE_ENTRY_PIXEL_COST] = accumulate_pixel_costs;                  \
        dsp->seam.backtrack_32[CARVE_ENTRY_ENERGY] = backtrack_energies;                           \
        dsp->seam.backtrack_32[CARVE_ENTRY_PIXEL_COST] = backtrack_pixel_costs;                    \
    }

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One pass of seams on the CPU: it finds the cheapest seams of a plane, one after another, and
 * so the columns that are kept. docs/exact.md describes the method. */

#ifndef CARVE_SEAM_CARVE_PLANE_H
#define CARVE_SEAM_CARVE_PLANE_H

#include <stdatomic.h>

#include "carve/dsp/column_bitmap.h"
#include "carve/seam/dp.h"
#include "carve/seam/passes.h"

enum {
    CARVE_PIXELS_PER_THREAD = 400000, /* with fewer, sharing a frame costs more than it saves */
};

typedef enum CarvePhase {
    CARVE_PHASE_ENERGY,
    CARVE_PHASE_DP,
    CARVE_PHASE_BACKTRACK,
    CARVE_PHASE_REMOVE,
    CARVE_PHASE_PIXELS, /* gathering, and any copy or transposition */
    CARVE_N_PHASES,
} CarvePhase;

/* The nanoseconds that the thread which leads a frame has spent in each phase, for benchmarks. */
typedef struct CarveProfile {
    int64_t spent[CARVE_N_PHASES], since;
} CarveProfile;

/* The kernels and the threads that work on a frame. */
typedef struct CarveFrameContext {
    const CarveDsp *dsp;
    CarveParallelFor *loop;
    int n_threads; /* how many the frame can keep busy */
    const atomic_bool *interrupted;
    CarveProfile *profile; /* may be NULL */
} CarveFrameContext;

typedef struct CarvePlaneCarver CarvePlaneCarver;

/* How the DP's entries come from the pixels. */
typedef struct CarveEntryOps {
    /* Sets row `y` before any seam. Threads may do different rows at once. */
    void (*fill)(const CarvePlaneCarver *carver, void *row, int y);
    /* Sets the entries that the latest seam has changed in `rows`, which are at most a slice. The
     * bitmap, `neighbours` and `beside` are ready in those and in one more row at each end. */
    void (*renew)(const CarvePlaneCarver *carver, CarveSpan rows);
    /* Returns whether to remove the seam just found, or else to stop. It may be NULL. */
    bool (*accepts_seam)(const CarvePlaneCarver *carver);
} CarveEntryOps;

struct CarvePlaneCarver {
    const CarveEntryOps *entries;
    CarvePlane source; /* four-byte pixels */
    uint32_t colour;   /* the bits of a pixel that are not alpha */
    CarveDp dp;
    CarveColumnBitmap columns;
    CarveSeamNeighbours *neighbours; /* of the last seam, in each row */
    uint32_t (*beside)[4];           /* the pixels in those columns */
    uint16_t *kept;                  /* scratch, for a list of one row's kept columns */
    bool fetch_closes; /* whoever fetches a slice's pixels also closes its rows of energies */
};

/* Charges the time since the last call to `phase`. */
void carve_profile_lap(CarveProfile *profile, CarvePhase phase);

/* Takes room for a source of this size. It must come before each carve_plane_find_seams(). */
void carve_plane_carver_reserve(CarvePlaneCarver *carver, CarveArena *arena, CarveSize size);

size_t carve_plane_carver_memory(CarveSize size);

/* Sets the dual-gradient energies of row `y` of a plane of four-byte pixels. */
void carve_energy_row(const CarveDsp *dsp, uint16_t *energy, CarvePlane plane, int y,
                      uint32_t colour);

/* Finds which `width` columns of `source` to keep, unless interrupted. */
void carve_plane_find_seams(CarvePlaneCarver *carver, const CarveFrameContext *context,
                            CarvePlane source, uint32_t colour, int width);

/* These two do the same for any entries. The search ends early if walls block every seam or one is
 * not accepted, and returns how many columns are kept. */
void carve_plane_carver_reserve_with(CarvePlaneCarver *carver, CarveArena *arena, CarveSize size,
                                     CarveDpRules rules);
int carve_plane_find_seams_with(CarvePlaneCarver *carver, const CarveFrameContext *context,
                                CarvePlane source, const CarveEntryOps *entries, int width);

/* Copies the kept pixels to `rows` of `dst`, which may be the source. */
void carve_plane_carver_gather(const CarvePlaneCarver *carver, CarvePlane dst, CarveSpan rows);

/* Takes one axis of a map through the pass whose seams were found. The first pass of an axis does
 * not read `places`. */
void carve_plane_carver_move_places(const CarvePlaneCarver *carver, CarvePlaces places,
                                    const CarveSeamPass *pass);

/* Copies `rows` of `src` to `dst`, and after each value on a seam puts what `between` makes of it
 * and the next. `src` has four-byte values, and the size of the carver's source. */
CARVE_INLINE void carve_double_seams(const CarvePlaneCarver *carver, CarvePlane dst, CarvePlane src,
                                     CarveSpan rows, uint32_t (*between)(uint32_t, uint32_t))
{
    const int last = src.width - 1;

    for (int y = rows.begin; y < rows.end; y++) {
        const CarvePixel *from = (const CarvePixel *)carve_row(src, y);
        CarvePixel *to = (CarvePixel *)carve_row(dst, y), *end = to + dst.width;

        for (int x = 0; x < last; x++) {
            to[0] = from[x];
            to[1] = between(from[x], from[x + 1]);
            to += 2 - carve_is_alive(&carver->columns, x, y);
        }
        to[0] = end[-1] = from[last];
    }
}

/* Copies the source to `rows` of `dst` with its seams doubled, as ops/seam_pass.h describes. */
void carve_plane_carver_insert(const CarvePlaneCarver *carver, CarvePlane dst, CarveSpan rows);

#endif

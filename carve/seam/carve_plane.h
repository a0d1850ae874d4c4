/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exact carving in one direction: the columns that survive a plane's cheapest seams. */

#ifndef CARVE_SEAM_CARVE_PLANE_H
#define CARVE_SEAM_CARVE_PLANE_H

#include <stdatomic.h>

#include "carve/dsp/column_bitmap.h"
#include "carve/seam/dp.h"
#include "carve/seam/passes.h"

typedef enum CarveStage {
    CARVE_STAGE_ENERGY,
    CARVE_STAGE_DP,
    CARVE_STAGE_TRACE,
    CARVE_STAGE_REMOVE,
    CARVE_STAGE_PIXELS, /* gathering, and any copy or transposition */
    CARVE_N_STAGES,
} CarveStage;

/* Nanoseconds by stage, on the thread that leads the frame. */
typedef struct CarveProfile {
    int64_t spent[CARVE_N_STAGES], since;
} CarveProfile;

/* Who works on a frame, and with what. */
typedef struct CarveFrameContext {
    const CarveDsp *dsp;
    CarveParallelFor *loop;
    int n_threads; /* that the frame can keep busy */
    const atomic_bool *interrupted;
    CarveProfile *profile; /* may be NULL */
} CarveFrameContext;

typedef struct CarvePlaneCarver {
    CarvePlane source; /* four-byte pixels */
    uint32_t colour;
    CarveDp dp;
    CarveColumnBitmap columns;
    CarveSeamNeighbours *neighbours; /* of the last seam, in each row */
    uint32_t (*beside)[4];           /* the pixels in those columns */
    uint16_t *kept;                  /* scratch, for a list of one row's kept columns */
    bool fetch_closes; /* whoever fetches a slice's pixels also closes its rows of energies */
} CarvePlaneCarver;

/* Charges the time since the last call to `stage`. */
void carve_profile_lap(CarveProfile *profile, CarveStage stage);

/* Needed before each carve_plane_find_seams(), for a source of this size. */
void carve_plane_carver_layout(CarvePlaneCarver *carver, CarveArena *arena, CarveSize size);

size_t carve_plane_carver_memory(CarveSize size);

/* Of row `y` of a plane of four-byte pixels. */
void carve_energy_row(const CarveDsp *dsp, uint16_t *energy, CarvePlane plane, int y,
                      uint32_t colour);

/* Finds which `width` columns of `source` to keep, unless interrupted. */
void carve_plane_find_seams(CarvePlaneCarver *carver, const CarveFrameContext *context,
                            CarvePlane source, uint32_t colour, int width);

/* Copies them to `rows` of `dst`, which may be the source. */
void carve_plane_carver_gather(const CarvePlaneCarver *carver, CarvePlane dst, CarveSpan rows);

/* Moves the places of an axis by the pass whose seams were found. The first pass starts them. */
void carve_plane_carver_move_places(const CarvePlaneCarver *carver, CarvePlaces places,
                                    const CarveSeamPass *pass);

/* Copies the source with the others doubled, as rounds.h says. */
void carve_plane_carver_insert(const CarvePlaneCarver *carver, CarvePlane dst, CarveSpan rows);

#endif

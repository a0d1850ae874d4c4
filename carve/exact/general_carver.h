/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Seam carving at a frame's own size, on any device, that heeds masks, regions, cues and any
 * energy. Exact mode uses it when its fast path will not do, and the other modes use it to remove
 * objects.
 *
 * Seams are taken from a working image, whose pixels hold 8-bit colours and a bias. A source map
 * records where each pixel that is left comes from, and the frame's planes are remapped by that.
 *
 * Calls other than prepare and release go between the device's begin() and end().
 */

#ifndef CARVE_EXACT_GENERAL_CARVER_H
#define CARVE_EXACT_GENERAL_CARVER_H

#include "carve/backend/workspace.h"
#include "carve/base/options.h"
#include "carve/values/features.h"
#include "carve/values/mask.h"

typedef struct CarveCarverInput {
    CarveDeviceImage image;
    const CarveOptions *options; /* its energy, and its denoising if that is set */
    const CarveTracks *tracks;   /* see carve_blocks_seams() */
    CarveFloatPlane importance;  /* a layer of a grid, which seams avoid; it may have no data */
} CarveCarverInput;

typedef struct CarveGeneralCarver {
    CarveAxis removal_axis; /* as carve_removal_axis() gives it */

    /* The rest is private. */
    CarveWorkspace workspace;
    CarveDevice *device;
    CarveSize largest;
    const CarveMasks *masks;
    bool has_mask_bias;
    unsigned mask_version; /* that the bias is of */

    CarveDevicePlane mask_bias, working_pair[2], sources_pair[2], columns;
    CarveDeviceArena images[2], dp_scratch;
    CarveMirror cue_bias, mesh;
    uint8_t *host_plane; /* four bytes for each pixel of the input */

    /* The frame in hand. */
    CarveDevicePlane working, sources; /* with the seams running down them */
    CarveAxis axis;                    /* if this is Y, they are transposed */
    CarveEnergy energy;
    CarveDeviceImage image;
    CarveMap *map;
} CarveGeneralCarver;

/* Readies a carver, which starts as zeros, for the device's input and for the masks as they are
 * now. No frame on the way may exceed `largest`. It allocates only the first time after a release.
 */
CarveStatus carve_general_carver_prepare(CarveGeneralCarver *general, CarveDevice *device,
                                         CarveSize largest, const CarveMasks *masks);
void carve_general_carver_release(CarveGeneralCarver *general);

/* Carves a frame to the device's output size, and removes what the mask says. It stops short where
 * every seam would cross what is protected. `map` is set as if the rest were then scaled away. The
 * result is valid until the next call. */
CarveDeviceImage carve_general_resize(CarveGeneralCarver *general, const CarveCarverInput *input,
                                      CarveMap *map);

/* Finds the seams that take the masked object out of a frame, and as many to double, so that its
 * size stays. Sets `map` to what they do. */
void carve_general_find_removal(CarveGeneralCarver *general, const CarveCarverInput *input,
                                CarveMap *map);

/* Applies those seams to any frame. The result is valid until the next call. */
CarveDeviceImage carve_general_remove(const CarveGeneralCarver *general,
                                      const CarveDeviceImage *frame);

typedef enum CarveCarverProbe {
    CARVE_PROBE_WORKING_IMAGE,
    CARVE_PROBE_PIXEL_COSTS,
    CARVE_PROBE_KEPT_COLUMNS, /* after the first pass */
} CarveCarverProbe;

/* For views: begins to carve a frame on an axis, and returns one of the planes on the way, on the
 * host. It is transposed for the Y axis, and empty if the device fails. */
CarvePlane carve_general_probe(CarveGeneralCarver *general, const CarveCarverInput *input,
                               CarveAxis axis, CarveCarverProbe probe);

#endif

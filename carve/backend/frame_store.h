/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Brings the caller's frames to a device, and results back. A frame that already lies in the
 * device's kind of memory is used where it is, unless it is interleaved. */

#ifndef CARVE_BACKEND_FRAME_STORE_H
#define CARVE_BACKEND_FRAME_STORE_H

#include "carve/backend/workspace.h"

enum {
    CARVE_MAX_SLOTS = CARVE_MAX_THREADS + 1,
};

/* It starts as zeros. */
typedef struct CarveFrameStore {
    CarveWorkspace workspace;
    CarveConfig config;
    bool has_transfers; /* the device does not work in the host's memory */
    int n_copies;       /* of inputs; 0 if every one can be used where it is */
    /* Each input has a buffer of its own, since the device has none that is large enough for all.
     */
    bool are_inputs_apart;
    CarveDeviceArena inputs[CARVE_MAX_SLOTS];
    CarveDeviceImage output;
    CarveDevicePlane uploaded, to_download; /* an interleaved input and result, on their way */
} CarveFrameStore;

/* Makes room for `n_slots` inputs and one result, of the device's configuration. Without
 * `takes_uploads`, every input must lie in the device's own kind of memory. */
CarveStatus carve_frame_store_configure(CarveFrameStore *store, CarveDevice *device, int n_slots,
                                        bool takes_uploads);
void carve_frame_store_release(CarveFrameStore *store);

/* Returns an input as the device reads it. That stays valid until the slot is used again. */
CarveDeviceImage carve_import_frame(const CarveFrameStore *store, int slot,
                                    const CarveImage *frame);

/* Returns the image to render into, so that carve_export_frame() can make `frame` of it. */
CarveDeviceImage carve_output_image(const CarveFrameStore *store, const CarveImage *frame);

/* Returns when `frame` is complete, or the device has failed. */
void carve_export_frame(const CarveFrameStore *store, const CarveImage *frame);

#endif

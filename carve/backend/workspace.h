/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The memory of one stage: a block on the host, and a buffer on a device. */

#ifndef CARVE_BACKEND_WORKSPACE_H
#define CARVE_BACKEND_WORKSPACE_H

#include "carve/backend/device.h"

typedef struct CarveWorkspace {
    CarveDevice *owner; /* NULL while nothing is allocated */
    CarveArena host;
    CarveDeviceArena device;
} CarveWorkspace;

/* Takes all that `self` needs from a workspace. It must not write to what it takes. */
typedef void CarveReserveFunction(void *self, CarveWorkspace *workspace);

/* Frees what the workspace had, and allocates anew. `reserve` runs twice: to measure, and then on
 * the new memory. A failure leaves nothing allocated. */
CarveStatus carve_workspace_allocate(CarveWorkspace *workspace, CarveDevice *device,
                                     CarveReserveFunction *reserve, void *self);

/* The workspace may be all zeros. Its device must still be open. */
void carve_workspace_free(CarveWorkspace *workspace);

/* Finishes the work of its device, and gives it to another, which can share that one's buffers. */
void carve_workspace_move(CarveWorkspace *workspace, CarveDevice *device);

static inline CarveMirror carve_take_mirror(CarveWorkspace *workspace, CarveSize size,
                                            int pixel_size)
{
    return (CarveMirror){carve_take_plane(&workspace->host, size, pixel_size),
                         carve_take_device_plane(&workspace->device, size, pixel_size)};
}

#endif

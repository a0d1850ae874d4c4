/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/backend/workspace.h"

CarveStatus carve_workspace_allocate(CarveWorkspace *workspace, CarveDevice *device,
                                     CarveReserveFunction *reserve, void *self)
{
    CarveStatus status = CARVE_OK;

    carve_workspace_free(workspace);
    reserve(self, workspace);
    workspace->owner = device;
    if (workspace->host.used && !carve_arena_allocate(&workspace->host))
        status = carve_fail_for_memory(device->log, "memory", device->config->in,
                                       workspace->host.used + workspace->device.used);
    else if (workspace->device.used)
        status = device->ops->alloc(device, workspace->device.used, &workspace->device.buffer);
    if (status != CARVE_OK) {
        carve_workspace_free(workspace);
        return status;
    }
    workspace->device.used = 0;
    reserve(self, workspace);
    return CARVE_OK;
}

void carve_workspace_free(CarveWorkspace *workspace)
{
    if (workspace->device.buffer)
        workspace->owner->ops->free(workspace->owner, workspace->device.buffer);
    carve_arena_free(&workspace->host);
    *workspace = (CarveWorkspace){0};
}

void carve_workspace_move(CarveWorkspace *workspace, CarveDevice *device)
{
    CarveDevice *old = workspace->owner;

    if (old->ops->begin(old) == CARVE_OK) {
        old->ops->wait(old);
        old->ops->end(old);
    }
    workspace->owner = device;
}

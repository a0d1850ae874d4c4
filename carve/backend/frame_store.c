/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/backend/frame_store.h"

static void reserve(void *self, CarveWorkspace *workspace)
{
    CarveFrameStore *store = self;
    const CarveConfig *config = &store->config;

    if (!store->n_copies)
        return;
    store->output = carve_take_device_image(&workspace->device, config->format, config->out);
    store->inputs = carve_take_device_bytes(
        &workspace->device, store->n_copies * carve_image_memory(config->format, config->in));
}

CarveStatus carve_frame_store_configure(CarveFrameStore *store, CarveDevice *device, int n_slots)
{
    store->config = *device->config;
    store->n_copies = device->memory == CARVE_MEMORY_HOST ? 0 : n_slots;
    return carve_workspace_allocate(&store->workspace, device, reserve, store);
}

void carve_frame_store_release(CarveFrameStore *store)
{
    carve_workspace_free(&store->workspace);
}

static bool is_native(const CarveDevice *device, const CarveImage *frame)
{
    return frame->planes[0].memory == device->memory;
}

static CarveDeviceImage wrap(CarveDevice *device, const CarveImage *frame)
{
    CarveDeviceImage image = {.n_planes = frame->n_planes};

    for (int i = 0; i < frame->n_planes; i++)
        image.planes[i] = device->ops->wrap(device, frame->planes[i]);
    return image;
}

CarveDeviceImage carve_import_frame(const CarveFrameStore *store, int slot, const CarveImage *frame)
{
    CarveDevice *device = store->workspace.owner;
    CarveDeviceArena room = store->inputs;

    if (is_native(device, frame))
        return wrap(device, frame);

    room.used += slot * carve_image_memory(store->config.format, store->config.in);
    const CarveDeviceImage image =
        carve_take_device_image(&room, store->config.format, store->config.in);
    for (int i = 0; i < frame->n_planes; i++)
        device->ops->upload(device, (CarveMirror){frame->planes[i], image.planes[i]});
    return image;
}

CarveDeviceImage carve_output_image(const CarveFrameStore *store, const CarveImage *frame)
{
    CarveDevice *device = store->workspace.owner;
    return is_native(device, frame) ? wrap(device, frame) : store->output;
}

void carve_export_frame(const CarveFrameStore *store, const CarveImage *frame)
{
    CarveDevice *device = store->workspace.owner;

    for (int i = 0; i < frame->n_planes && !is_native(device, frame); i++)
        device->ops->download(device, (CarveMirror){frame->planes[i], store->output.planes[i]});
    device->ops->wait(device);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/backend/frame_store.h"

#include "carve/backend/image_ops.h"

static bool is_interleaved(const CarveFrameStore *store)
{
    return carve_is_interleaved(carve_format_info(store->config.format));
}

static CarveDevicePlane take_interleaved(CarveDeviceArena *arena, CarveFormat format,
                                         CarveSize size)
{
    const CarvePlane shape = carve_frame_image(&(CarveFrame){0}, format, size).planes[0];
    return carve_take_device_plane(arena, carve_plane_size(shape), shape.pixel_size);
}

static size_t input_bytes(const CarveFrameStore *store)
{
    return carve_image_memory(store->config.format, store->config.in);
}

static void reserve(void *self, CarveWorkspace *workspace)
{
    CarveFrameStore *store = self;
    const CarveConfig *config = &store->config;

    if (!store->has_transfers && !is_interleaved(store))
        return;
    store->output = carve_take_device_image(&workspace->device, config->format, config->out);
    for (int i = 0; i < store->n_copies && !store->are_inputs_apart; i++)
        store->inputs[i] = carve_take_device_bytes(&workspace->device, input_bytes(store));
    if (store->has_transfers && is_interleaved(store)) {
        store->uploaded = take_interleaved(&workspace->device, config->format, config->in);
        store->to_download = take_interleaved(&workspace->device, config->format, config->out);
    }
}

CarveStatus carve_frame_store_configure(CarveFrameStore *store, CarveDevice *device, int n_slots,
                                        bool takes_uploads)
{
    CarveWorkspace whole = {0};

    carve_frame_store_release(store);
    store->config = *device->config;
    store->has_transfers = device->memory != CARVE_MEMORY_HOST;
    store->n_copies =
        (store->has_transfers && takes_uploads) || is_interleaved(store) ? n_slots : 0;
    reserve(store, &whole);
    store->are_inputs_apart = device->largest_buffer && whole.device.used > device->largest_buffer;

    CarveStatus status = carve_workspace_allocate(&store->workspace, device, reserve, store);
    for (int i = 0; i < store->n_copies && store->are_inputs_apart; i++) {
        store->inputs[i] = (CarveDeviceArena){0};
        if (status == CARVE_OK)
            status = device->ops->alloc(device, input_bytes(store), &store->inputs[i].buffer);
    }
    return status;
}

void carve_frame_store_release(CarveFrameStore *store)
{
    CarveDevice *device = store->workspace.owner;

    for (int i = 0; i < store->n_copies && store->are_inputs_apart; i++)
        if (store->inputs[i].buffer)
            device->ops->free(device, store->inputs[i].buffer);
    store->are_inputs_apart = false;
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
    CarveDeviceArena room = store->inputs[slot];

    if (is_native(device, frame) && !is_interleaved(store))
        return wrap(device, frame);

    const CarveDeviceImage image =
        carve_take_device_image(&room, store->config.format, store->config.in);
    if (!is_interleaved(store)) {
        for (int i = 0; i < frame->n_planes; i++)
            device->ops->upload(device, (CarveMirror){frame->planes[i], image.planes[i]});
    } else if (is_native(device, frame)) {
        carve_deinterleave(device, &image, wrap(device, frame).planes[0]);
    } else {
        device->ops->upload(device, (CarveMirror){frame->planes[0], store->uploaded});
        carve_deinterleave(device, &image, store->uploaded);
    }
    return image;
}

CarveDeviceImage carve_output_image(const CarveFrameStore *store, const CarveImage *frame)
{
    CarveDevice *device = store->workspace.owner;
    return is_native(device, frame) && !is_interleaved(store) ? wrap(device, frame) : store->output;
}

void carve_export_frame(const CarveFrameStore *store, const CarveImage *frame)
{
    CarveDevice *device = store->workspace.owner;

    if (!is_interleaved(store)) {
        for (int i = 0; i < frame->n_planes && !is_native(device, frame); i++)
            device->ops->download(device, (CarveMirror){frame->planes[i], store->output.planes[i]});
    } else if (is_native(device, frame)) {
        carve_interleave(device, wrap(device, frame).planes[0], &store->output);
    } else {
        carve_interleave(device, store->to_download, &store->output);
        device->ops->download(device, (CarveMirror){frame->planes[0], store->to_download});
    }
    device->ops->wait(device);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/backend/staging.h"

#include "carve/base/plane_copy.h"

enum {
    /* The block holds a frame and this many bytes more, so that thumbnails and meshes need no extra
     * wait. */
    SPARE_BYTES = 1 << 20,
};

_Static_assert(CARVE_MAX_SIDE * sizeof(uint16_t[4]) <= SPARE_BYTES, "any row can be staged");

size_t carve_staging_bytes(const CarveConfig *config)
{
    const size_t in = carve_image_memory(config->format, config->in),
                 out = carve_image_memory(config->format, config->out);
    return (in > out ? in : out) + SPARE_BYTES;
}

void carve_copy_on_host(CarveThreadPool *pool, CarvePlane dst, CarvePlane src)
{
    carve_copy_in_parts(carve_pool_parallel_for(pool, CARVE_DEVICE_LOOP), CARVE_MAX_COPIERS, dst,
                        src);
}

/* A plane that is larger than the block goes in several parts. */
void carve_staging_transfer(CarveStaging *s, CarveDevice *device, CarveMirror plane, bool is_upload)
{
    const size_t bytes = carve_staging_bytes(device->config),
                 row_bytes = (size_t)plane.device.width * plane.device.pixel_size;
    const int most_rows = (int)(bytes / row_bytes);

    for (int top = 0; top < plane.device.height; top += most_rows) {
        const CarveBox part = {0, top, plane.device.width,
                               carve_min(plane.device.height - top, most_rows)};
        const bool is_full = s->arena.used + part.height * row_bytes > bytes ||
                             s->n_downloads == CARVE_MAX_DOWNLOADS;
        CarvePlane host = plane.host;

        if (is_full && !device->ops->wait(device))
            return;
        host.data = carve_row(host, top);
        host.height = part.height;

        const CarvePlane staged =
            carve_take_plane(&s->arena, carve_plane_size(host), plane.device.pixel_size);
        if (is_upload) {
            carve_copy_on_host(device->pool, staged, host);
        } else {
            s->downloads[s->n_downloads].dst = host;
            s->downloads[s->n_downloads++].src = staged;
        }
        s->queue_copy(device, (CarveMirror){staged, carve_device_crop(plane.device, part)},
                      is_upload);
    }
}

bool carve_staging_finish(CarveStaging *s, const CarveDevice *device, bool is_done)
{
    for (int i = 0; i < s->n_downloads && is_done; i++)
        carve_copy_on_host(device->pool, s->downloads[i].dst, s->downloads[i].src);
    s->n_downloads = 0;
    s->arena.used = 0;
    return is_done;
}

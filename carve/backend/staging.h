/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A block on the host through which all of a GPU's transfers go. It lets the caller change a plane
 * as soon as its upload is queued, and gives the driver only rows without gaps. */

#ifndef CARVE_BACKEND_STAGING_H
#define CARVE_BACKEND_STAGING_H

#include "carve/backend/device.h"

enum {
    /* The most downloads between two waits. One more causes a wait. */
    CARVE_MAX_DOWNLOADS = 2 * CARVE_MAX_PLANES,
    CARVE_MAX_COPIERS = 8, /* threads that copy to and from the block */
};

/* Queues a copy between the block and the device, unless that has failed. */
typedef void CarveQueueCopy(CarveDevice *device, CarveMirror staged, bool is_upload);

/* The back end sets `queue_copy`, and gives `arena` a block of carve_staging_bytes(). */
typedef struct CarveStaging {
    CarveQueueCopy *queue_copy;
    CarveArena arena; /* each wait frees all that has been taken from it */
    /* The copies from the block to their destinations, which the next wait makes. */
    struct {
        CarvePlane dst, src;
    } downloads[CARVE_MAX_DOWNLOADS];
    int n_downloads;
} CarveStaging;

size_t carve_staging_bytes(const CarveConfig *config);

/* Does the work of a device's upload() or download(). It calls its wait() if the block is full. */
void carve_staging_transfer(CarveStaging *staging, CarveDevice *device, CarveMirror plane,
                            bool is_upload);

/* The device's wait() must end with this, which returns `is_done`. */
bool carve_staging_finish(CarveStaging *staging, const CarveDevice *device, bool is_done);

/* Copies a plane on several threads, since one is slower than the bus. */
void carve_copy_on_host(CarveThreadPool *pool, CarvePlane dst, CarvePlane src);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes a frame through a map: every plane and field, in one pass for each side that changes. */

#ifndef CARVE_RENDER_RENDER_H
#define CARVE_RENDER_RENDER_H

#include "carve/backend/device.h"

typedef struct CarveRender {
    CarveConfig config;
    bool carves_height;
    /* In the shared block: the map of the side that is carved, and an even one for the other. */
    CarveMesh *map, *even_map;
    int16_t *filters;
    bool has_constants; /* the last two have been set and pushed */
} CarveRender;

void carve_render_layout(CarveRender *render, CarveArena *shared, const CarveConfig *config,
                         bool carves_height);

/* For an input of another size. */
static inline void carve_render_resize(CarveRender *render, CarveSize in)
{
    render->has_constants &= carve_same_size(in, render->config.in);
    render->config.in = in;
}

/* Of the image between the two passes, or empty. */
CarveSize carve_render_between(const CarveRender *render);

/* In pixels of the source. */
static inline int carve_render_length(const CarveRender *render)
{
    return render->carves_height ? render->config.in.height : render->config.in.width;
}

/* The caller has set the map. `even` says that all its rows are the same. */
void carve_render(CarveRender *render, CarveDevice *device, const CarveImage *output,
                  const CarveImage *between, const CarveImage *held, bool interlaced, bool even);

#endif

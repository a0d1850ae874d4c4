/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvepanes.h"

#include <math.h>

void gst_seam_carve_panes_read(GstSeamCarvePanes *self, const CarveEngine *engine)
{
    self->count = MIN(carve_last_pane_count(engine), CARVE_MAX_PANES);
    for (gint i = 0; i < self->count; i++) {
        CarvePaneInfo info = {sizeof info};

        carve_last_pane(engine, i, &info);
        self->layout = info.layout;
        self->panes[i].from = info.from;
        self->panes[i].to = info.to;
        self->panes[i].map = *info.map;
    }
}

static CarveBox intersect(CarveBox a, CarveBox b)
{
    const gint x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    const gint width = MIN(a.x + a.width, b.x + b.width) - x,
               height = MIN(a.y + a.height, b.y + b.height) - y;

    return width > 0 && height > 0 ? (CarveBox){x, y, width, height} : (CarveBox){0};
}

static gdouble overlap(gdouble a, gdouble a_length, gdouble b, gdouble b_length)
{
    return fmax(fmin(a + a_length, b + b_length) - fmax(a, b), 0);
}

/* Returns how many of the input's pixels in `box` the pane shows. */
static gdouble area_shown(const GstSeamCarvePane *pane, CarveBox box)
{
    const CarveSize in = pane->map.in;

    return round(
        overlap(box.x, box.width, pane->from.x * in.width, pane->from.width * in.width) *
        overlap(box.y, box.height, pane->from.y * in.height, pane->from.height * in.height));
}

const GstSeamCarvePane *gst_seam_carve_panes_find(const GstSeamCarvePanes *self, CarveBox box,
                                                  CarveBox *place)
{
    const GstSeamCarvePane *found = NULL;
    CarveBox best = {0};
    gdouble most = 0;

    for (const GstSeamCarvePane *pane = self->panes; pane < self->panes + self->count; pane++) {
        const CarveBox moved = intersect(carve_map_box(&pane->map, box), pane->to);
        const gdouble shown = area_shown(pane, box);

        if (moved.width && (shown > most || (shown == most && moved.width * moved.height >
                                                                  best.width * best.height))) {
            found = pane;
            best = moved;
            most = shown;
        }
    }
    *place = best;
    return found;
}

void gst_seam_carve_panes_map_back(const GstSeamCarvePanes *self, gdouble *x, gdouble *y)
{
    const gdouble pointer_x = *x, pointer_y = *y;
    const GstSeamCarvePane *nearest = NULL;
    gdouble least = INFINITY;

    for (const GstSeamCarvePane *pane = self->panes; pane < self->panes + self->count; pane++) {
        const CarveBox to = pane->to;
        const gdouble inside_x = CLAMP(pointer_x, to.x, to.x + to.width),
                      inside_y = CLAMP(pointer_y, to.y, to.y + to.height);
        const gdouble distance = hypot(inside_x - pointer_x, inside_y - pointer_y);
        /* Where two panes meet, the point belongs to the one that starts there. */
        const gboolean is_past_end = inside_x == to.x + to.width || inside_y == to.y + to.height;

        if (distance < least || (distance == least && !is_past_end)) {
            nearest = pane;
            least = distance;
            *x = inside_x;
            *y = inside_y;
        }
    }
    if (nearest)
        carve_map_back(&nearest->map, x, y);
}

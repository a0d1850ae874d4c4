/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/render/gaps.h"

/* Returns the first row below `top` at which a pane begins or ends, or else the output's height. */
static int band_bottom(const CarvePlan *plan, CarveSize out, int top)
{
    int bottom = out.height;

    for (int i = 0; i < plan->n_panes; i++) {
        const CarveBox to = plan->panes[i].to;
        if (to.y + to.height > top)
            bottom = carve_min(bottom, to.y > top ? to.y : to.y + to.height);
    }
    return bottom;
}

/* Returns the columns of the first pane on row `y` from `left` on, or an empty span at the row's
 * end. */
static CarveSpan next_pane(const CarvePlan *plan, CarveSize out, int left, int y)
{
    CarveSpan next = {out.width, out.width};

    for (int i = 0; i < plan->n_panes; i++) {
        const CarveBox to = plan->panes[i].to;
        if (y >= to.y && y < to.y + to.height && to.x + to.width > left && to.x < next.begin)
            next = (CarveSpan){to.x, to.x + to.width};
    }
    return next;
}

CarveGaps carve_find_gaps(const CarvePlan *plan, CarveSize out)
{
    CarveGaps gaps = {0};

    for (int top = 0, bottom; top < out.height; top = bottom) {
        bottom = band_bottom(plan, out, top);
        for (int left = 0; left < out.width;) {
            const CarveSpan pane = next_pane(plan, out, left, top);
            if (pane.begin > left)
                gaps.boxes[gaps.count++] = (CarveBox){left, top, pane.begin - left, bottom - top};
            left = pane.end;
        }
    }
    return gaps;
}

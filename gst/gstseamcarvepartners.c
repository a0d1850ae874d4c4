/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvepartners.h"

void gst_seam_carve_share_analysis(GstSeamCarve *self, GstSeamCarve *other)
{
    g_return_if_fail(GST_IS_SEAM_CARVE(self));
    g_return_if_fail(GST_IS_SEAM_CARVE(other));

    GstSeamCarve *const after = self->next_partner;
    for (const GstSeamCarve *partner = after; partner != other; partner = partner->next_partner)
        if (partner == self) {
            self->next_partner = other->next_partner;
            other->next_partner = after;
            return;
        }
}

void gst_seam_carve_partners_start(GstSeamCarve *self)
{
    for (GstSeamCarve *other = self->next_partner; other != self; other = other->next_partner)
        if (other->queue.engine)
            carve_share_analysis(self->queue.engine, other->queue.engine);
}

void gst_seam_carve_partners_leave(GstSeamCarve *self)
{
    GstSeamCarve *before = self;

    while (before->next_partner != self)
        before = before->next_partner;
    before->next_partner = self->next_partner;
    self->next_partner = self;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows and saves plans, as the plan-location and save-plan-location properties ask. The sink
 * pad's stream lock guards all of it while the element is started. */

#ifndef GST_SEAM_CARVE_PLAN_H
#define GST_SEAM_CARVE_PLAN_H

#include "gstseamcarveplanreader.h"
#include "gstseamcarveplanwriter.h"
#include "gstseamcarveprops.h"

typedef struct GstSeamCarvePlan {
    GstElement *element;
    gboolean is_planning_only;      /* as gst_seam_carve_set_planning_only() has left it */
    gchar *save_location;           /* NULL unless the engine has a recorder */
    GstSeamCarvePlanWriter *writer; /* NULL unless a plan is still to be saved */
    GError *write_error;            /* not yet posted */
    gboolean has_frames;            /* the engine has recorded any */
    gdouble aspect;                 /* the last frame's displayed width over its height */

    gchar *followed_name;             /* for messages */
    GstSeamCarvePlanSummary followed; /* all zeros if no plan is followed */
    gboolean warned_of_aspect;
} GstSeamCarvePlan;

/* Gives the engine the plan to follow, and has it record the plan to save. Posts an error if it
 * fails. It takes the element's object lock to read `props`. */
gboolean gst_seam_carve_plan_start(GstSeamCarvePlan *self, const GstSeamCarveProps *props,
                                   CarveEngine *engine);

/* Whether the engine only records, so that frames are received without planes. */
static inline gboolean gst_seam_carve_plan_skips_rendering(const GstSeamCarvePlan *self)
{
    return self->is_planning_only && self->save_location;
}

/* Call this after a frame has been received. It warns once if the plan that is followed was made
 * for another shape than `out`. If the plan to save could not be written, it posts an error and
 * returns FALSE. */
gboolean gst_seam_carve_plan_note_frame(GstSeamCarvePlan *self, const GstVideoInfo *out);

/* Saves the plan at the end of the stream, or posts why not. Later frames are not recorded. */
void gst_seam_carve_plan_save(GstSeamCarvePlan *self, CarveEngine *engine);

/* Gives up saving, as the stream has failed. A file that was at the location stays as it was. */
void gst_seam_carve_plan_abandon(GstSeamCarvePlan *self);

/* Abandons the plan if it has not been saved, and frees everything. */
void gst_seam_carve_plan_stop(GstSeamCarvePlan *self);

#endif

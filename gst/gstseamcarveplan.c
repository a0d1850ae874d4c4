/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveplan.h"

#include <math.h>

#include "gstseamcarveerror.h"

static gboolean follow(GstSeamCarvePlan *self, const gchar *location, CarveEngine *engine)
{
    g_autoptr(GError) error = NULL;

    self->followed_name = g_filename_display_name(location);
    if (!gst_seam_carve_plan_read_file(engine, location, &self->followed, &error)) {
        GST_ELEMENT_ERROR(self->element, RESOURCE, READ,
                          ("Cannot read the plan \"%s\": %s", self->followed_name, error->message),
                          (NULL));
        return FALSE;
    }

    const GPtrArray *warnings = self->followed.warnings;
    for (guint i = 0; warnings && i < warnings->len; i++)
        GST_ELEMENT_WARNING(
            self->element, RESOURCE, READ,
            ("In the plan \"%s\": %s", self->followed_name, (const gchar *)warnings->pdata[i]),
            (NULL));
    return TRUE;
}

/* Posts the writer's error and returns FALSE, if it has one. */
static gboolean check_writer(GstSeamCarvePlan *self)
{
    g_autoptr(GError) error = g_steal_pointer(&self->write_error);

    if (!error)
        return TRUE;

    g_autofree gchar *name = g_filename_display_name(self->save_location);
    g_autofree gchar *text =
        g_strdup_printf("Cannot save the plan \"%s\": %s", name, error->message);
    if (error->code == GST_RESOURCE_ERROR_NO_SPACE_LEFT)
        GST_ELEMENT_ERROR(self->element, RESOURCE, NO_SPACE_LEFT, ("%s", text), (NULL));
    else
        GST_ELEMENT_ERROR(self->element, RESOURCE, WRITE, ("%s", text), (NULL));
    return FALSE;
}

static void write_shot(gpointer plan, const CarveShot *shot)
{
    GstSeamCarvePlan *self = plan;

    if (self->writer && !gst_seam_carve_plan_writer_add(self->writer, shot, &self->write_error))
        gst_seam_carve_plan_abandon(self);
}

static gboolean record(GstSeamCarvePlan *self, const gchar *location, CarveEngine *engine)
{
    const CarveRecorder recorder = {sizeof recorder, write_shot, self, self->is_planning_only};
    const CarveStatus status = carve_set_recorder(engine, &recorder);

    if (status != CARVE_OK) {
        gst_seam_carve_post_error(self->element, engine, status);
        return FALSE;
    }
    self->save_location = g_strdup(location);
    self->writer = gst_seam_carve_plan_writer_new(location, &self->write_error);
    return check_writer(self);
}

gboolean gst_seam_carve_plan_start(GstSeamCarvePlan *self, const GstSeamCarveProps *props,
                                   CarveEngine *engine)
{
    GST_OBJECT_LOCK(self->element);
    const CarveMode mode = props->params.mode;
    g_autofree gchar *to_follow = g_strdup(props->plan_location ? props->plan_location : "");
    g_autofree gchar *to_save =
        g_strdup(props->save_plan_location ? props->save_plan_location : "");
    GST_OBJECT_UNLOCK(self->element);

    if ((*to_follow || *to_save) && mode == CARVE_MODE_EXACT) {
        g_autofree gchar *name = g_filename_display_name(*to_follow ? to_follow : to_save);

        GST_ELEMENT_ERROR(self->element, LIBRARY, SETTINGS,
                          ("Cannot %s the plan \"%s\": Exact mode has no plans. Use steady, "
                           "reframe or auto mode.",
                           *to_follow ? "follow" : "save", name),
                          (NULL));
        return FALSE;
    }
    return (!*to_follow || follow(self, to_follow, engine)) &&
           (!*to_save || record(self, to_save, engine));
}

/* Returns the shape that the panes were made for. Those of a plan that is followed keep theirs,
 * also when they are saved again. */
static gdouble planned_aspect(const GstSeamCarvePlan *self)
{
    return self->followed.has_panes && self->followed.aspect > 0 ? self->followed.aspect
                                                                 : self->aspect;
}

static void warn_of_aspect(GstSeamCarvePlan *self)
{
    const gdouble planned = planned_aspect(self);

    if (self->warned_of_aspect || fabs(self->aspect / planned - 1) <= GST_SEAM_CARVE_PAR_TOLERANCE)
        return;
    self->warned_of_aspect = TRUE;
    GST_ELEMENT_WARNING(
        self->element, STREAM, FORMAT,
        ("The plan \"%s\" was made for a shape of %.4g:1, but the output is %.4g:1, so "
         "its panes may be distorted or cropped. Save a new plan for this shape.",
         self->followed_name, planned, self->aspect),
        (NULL));
}

gboolean gst_seam_carve_plan_note_frame(GstSeamCarvePlan *self, const GstVideoInfo *out)
{
    self->has_frames = TRUE;
    /* Caps may give 0/1 for a pixel aspect ratio that is not known. */
    self->aspect =
        (gdouble)out->width / out->height * (out->par_n > 0 ? (gdouble)out->par_n / out->par_d : 1);
    warn_of_aspect(self);
    return check_writer(self);
}

void gst_seam_carve_plan_save(GstSeamCarvePlan *self, CarveEngine *engine)
{
    if (self->writer && !self->has_frames) {
        /* Upstream has probably failed, and an empty plan must not replace a good one. */
        GST_ELEMENT_WARNING(self->element, RESOURCE, WRITE,
                            ("The stream had no frames, so no plan was saved."), (NULL));
        gst_seam_carve_plan_abandon(self);
    }
    if (self->writer)
        carve_finish_recording(engine);
    /* Writing the last shots may have failed. */
    if (self->writer &&
        gst_seam_carve_plan_writer_commit(self->writer, planned_aspect(self), &self->write_error))
        GST_INFO_OBJECT(self->element, "saved the plan as %s", self->save_location);
    g_clear_pointer(&self->writer, gst_seam_carve_plan_writer_free);
    check_writer(self);
}

void gst_seam_carve_plan_abandon(GstSeamCarvePlan *self)
{
    g_clear_pointer(&self->writer, gst_seam_carve_plan_writer_free);
}

void gst_seam_carve_plan_stop(GstSeamCarvePlan *self)
{
    gst_seam_carve_plan_abandon(self);
    g_clear_error(&self->write_error);
    g_free(self->save_location);
    g_free(self->followed_name);
    gst_seam_carve_plan_summary_clear(&self->followed);
    *self = (GstSeamCarvePlan){self->element, self->is_planning_only};
}

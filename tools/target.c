/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/target.h"

#include <errno.h>

#include "tools/alpha.h"

Target *target_new(const Options *options, const Shape *shape, const gchar *output)
{
    Target *t = g_new(Target, 1);

    *t = (Target){shape,
                  {shape_name(shape, output), .may_replace = options->force},
                  {shape_name(shape, options_text(options, "save-plan-location")), .is_plan = TRUE},
                  shape_name(shape, options_text(options, "plan-location"))};
    /* A plan that is there may hold edits. Those of the plan that is followed are saved again. */
    t->saved_plan.may_replace = options->force || (t->given_plan && t->saved_plan.name &&
                                                   is_same_file(t->given_plan, t->saved_plan.name));
    return t;
}

void target_free(Target *t)
{
    target_end_pass(t);
    g_free(t->output.name);
    g_free(t->saved_plan.name);
    g_free(t->given_plan);
    g_free(t->method);
    g_free(t);
}

gboolean target_open(Target *t, Job *job)
{
    if (t->saved_plan.name && t->output.name && is_same_place(t->saved_plan.name, t->output.name))
        return output_fail(&t->saved_plan, job, "It would replace the output");
    if (t->saved_plan.name && options_mode(job->options) == CARVE_MODE_EXACT)
        return output_fail(&t->saved_plan, job,
                           "Exact mode has no plans. Use steady, reframe or auto mode");
    return output_open(&t->saved_plan, job) && output_open(&t->output, job);
}

void target_choose_size(Target *t, Job *job, const Source *source, const Recipe *recipe)
{
    const GstVideoRectangle asked = shape_size(t->shape, source->shown.w, source->shown.h);

    t->size = asked;
    if (!recipe->container || !(recipe->container->holds & HOLDS_TRACKS) ||
        !((asked.w | asked.h) & 1))
        return;
    t->size = (GstVideoRectangle){.w = MAX(asked.w & ~1, 2), .h = MAX(asked.h & ~1, 2)};
    job_warn(job, "%dx%d becomes %dx%d, as video needs even sides.", asked.w, asked.h, t->size.w,
             t->size.h);
}

gboolean target_add_carver(Target *t, Job *job, const Source *source, gboolean is_planning,
                           Carver *partner)
{
    const gboolean saves = is_planning || (t->saved_plan.name && !t->is_planned);

    if (saves && !t->draft_plan &&
        !(t->draft_plan = job_make_partial_file(job, g_get_tmp_dir(), 0600)))
        return job_fail(job, "Cannot make a temporary file in %s: %s.", g_get_tmp_dir(),
                        g_strerror(errno));
    t->carver = carver_new(
        job, source,
        &(CarverSetup){t->size, t->shape->label, t->is_planned ? t->draft_plan : t->given_plan,
                       saves ? t->draft_plan : NULL, is_planning, t->is_planned, partner});
    return TRUE;
}

static gboolean take_result(Target *t, Job *job, const Source *source, const Recipe *recipe,
                            AVFrame *result)
{
    if (t->n_frames && !recipe_holds_motion(recipe))
        return TRUE;
    t->n_frames++;
    result->pts -= source->input->start;
    if (alpha_is_carved(result->format) && recipe->ground == KEEP_ALPHA &&
        !alpha_is_opaque(result)) {
        if (!job_check(job, av_frame_make_writable(result), "copy a frame"))
            return FALSE;
        alpha_divide(result);
    }
    return (!t->preview || preview_show(t->preview, result)) &&
           (!t->writer || writer_add(t->writer, result));
}

gboolean target_send(Target *t, Job *job, const Source *source, const Recipe *recipe,
                     const AVFrame *frame)
{
    gboolean is_well = carver_send(t->carver, frame);
    AVFrame *result;

    while (is_well && (result = carver_receive(t->carver))) {
        is_well = take_result(t, job, source, recipe, result);
        av_frame_free(&result);
    }
    if (is_well && !frame) {
        g_free(t->method);
        t->method = carver_describe(t->carver);
    }
    return is_well;
}

void target_end_pass(Target *t)
{
    g_clear_pointer(&t->preview, preview_free);
    g_clear_pointer(&t->writer, writer_free);
    g_clear_pointer(&t->carver, carver_free);
}

static gboolean save_plan(const Target *t, Job *job)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) draft = g_mapped_file_new(t->draft_plan, FALSE, &error);
    g_autoptr(GBytes) text = draft ? g_mapped_file_get_bytes(draft) : NULL;

    return text ? output_write(&t->saved_plan, job, text)
                : output_fail(&t->saved_plan, job, error->message);
}

gboolean target_sync(Target *t, Job *job)
{
    return (!t->saved_plan.name || save_plan(t, job)) && output_sync(&t->saved_plan, job) &&
           output_sync(&t->output, job);
}

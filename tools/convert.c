/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/convert.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gst/gstseamcarve.h"
#include "tools/output.h"
#include "tools/panes.h"
#include "tools/progress.h"
#include "tools/saved_plan.h"
#include "tools/source.h"
#include "tools/tracks.h"
#include "tools/video.h"

volatile sig_atomic_t caught_signal;

typedef struct Run {
    Job job;
    Output output;
    Progress progress;
    GstClockTime length;
    gboolean has_ended, is_stuck;
} Run;

static gboolean is_writer(const Job *job, const GstMessage *message)
{
    return message->src &&
           (message->src == GST_OBJECT(job->sink) || message->src == GST_OBJECT(job->muxer));
}

static void take_error(Run *run, GstMessage *message)
{
    Job *job = &run->job;
    const gchar *trouble = output_trouble(&run->output);
    g_autoptr(GError) error = NULL;

    gst_message_parse_error(message, &error, NULL);
    /* The carver knows the plan only by its temporary name. */
    if (job->partial_plan && strstr(error->message, job->partial_plan))
        saved_plan_fail(job, error->message);
    else if (trouble || is_writer(job, message))
        job_fail(job, "Cannot write %s: %s%s", job->output, trouble ? trouble : error->message,
                 trouble ? "." : "");
    else if (job->is_picture && !job->carver)
        job_fail(job, "It is truncated or damaged, or of a kind that GStreamer cannot decode.");
    else if (g_error_matches(error, GST_STREAM_ERROR, GST_STREAM_ERROR_TYPE_NOT_FOUND) ||
             g_error_matches(error, GST_STREAM_ERROR, GST_STREAM_ERROR_WRONG_TYPE))
        job_fail(job, "It is not a video or a picture.");
    else if (error->domain == GST_STREAM_ERROR &&
             (error->code == GST_STREAM_ERROR_DEMUX || error->code == GST_STREAM_ERROR_DECODE ||
              !job->carver))
        job_fail(job, "It is truncated or damaged: %s", error->message);
    else if (error->domain == GST_STREAM_ERROR)
        job_fail(job, "%s failed: %s", GST_MESSAGE_SRC_NAME(message), error->message);
    else
        job_fail(job, "%s", error->message);
}

static void take_message(Run *run, GstMessage *message)
{
    g_autoptr(GError) warning = NULL;

    if (message->type == GST_MESSAGE_ERROR)
        take_error(run, message);
    if (message->type == GST_MESSAGE_WARNING && message->src == GST_OBJECT(run->job.carver)) {
        gst_message_parse_warning(message, &warning, NULL);
        /* A batch names missing models once, for all its files. */
        if (!run->job.options->only ||
            !g_error_matches(warning, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND))
            job_warn(&run->job, "%s", warning->message);
    }
    if (message->type == GST_MESSAGE_ELEMENT && message->src == GST_OBJECT(run->job.carver))
        panes_print(run->job.input, message);
    run->has_ended |= message->type == GST_MESSAGE_EOS;
}

/* Until the source is ready, or else until the end. Returns FALSE if the job fails first. */
static gboolean wait_for(Run *run, gboolean readiness)
{
    Job *job = &run->job;

    while (!job_has_failed(job) && !(readiness ? source_is_ready(job) : run->has_ended)) {
        g_autoptr(GstMessage) message =
            gst_bus_timed_pop(GST_ELEMENT_BUS(job->pipeline), GST_SECOND / 10);
        if (message)
            take_message(run, message);
        if (caught_signal)
            job_fail(job, "Interrupted.");
        run->is_stuck = !progress_update(&run->progress, job, run->length);
        if (run->is_stuck)
            job_fail(job, "The conversion has stalled, after %" G_GUINT64_FORMAT " frames.",
                     run->progress.n_frames);
    }
    return !job_has_failed(job);
}

/* A failure to start leaves its cause on the bus. */
static gboolean go_to(Run *run, GstState state)
{
    Job *job = &run->job;

    if (gst_element_set_state(job->pipeline, state) != GST_STATE_CHANGE_FAILURE)
        return TRUE;
    g_autoptr(GstMessage) message =
        gst_bus_pop_filtered(GST_ELEMENT_BUS(job->pipeline), GST_MESSAGE_ERROR);
    if (message)
        take_error(run, message);
    return job_fail(job, "The conversion cannot start.");
}

static void run_job(Run *run)
{
    Job *job = &run->job;

    if (job->output && !job->container) {
        job_fail(job, "The name %s does not end in " CONTAINER_NAMES ".", job->output);
        return;
    }
    if (!source_build(job) || !saved_plan_open(job) ||
        (job->output && !output_open(&run->output, job)) || !go_to(run, GST_STATE_PAUSED) ||
        !wait_for(run, TRUE) || !source_seek(job) || !wait_for(run, TRUE))
        return;

    /* A change of state that is still under way would race with that of the new elements. */
    gst_element_get_state(job->pipeline, NULL, NULL, 5 * GST_SECOND);
    run->length = source_length(job);
    video_build(job);
    tracks_build(job);
    if (job_has_failed(job) || !go_to(run, GST_STATE_PAUSED))
        return;
    source_release(job);
    if (go_to(run, GST_STATE_PLAYING) && wait_for(run, FALSE) && job->muxer)
        source_check_length(job, run->length);
}

static const gchar *nick_of(GstElement *carver, const gchar *property, gint value)
{
    const GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(carver), property);

    return g_enum_get_value(G_PARAM_SPEC_ENUM(spec)->enum_class, value)->value_nick;
}

static gchar *summarise(const Job *job, gdouble seconds)
{
    const guint64 n_frames = job->output && !job->muxer ? 1 : job->n_frames;
    const CarveMode mode = gst_seam_carve_get_active_mode(GST_SEAM_CARVE(job->carver));
    gint backend;

    g_object_get(job->carver, "active-backend", &backend, NULL);
    return g_strdup_printf(
        "%s: %dx%d -> %dx%d, %s mode on %s, %" G_GUINT64_FORMAT " frame%s at %.1f fps",
        job->output ? job->output : job->input, job->shown.w, job->shown.h, job->size.w,
        job->size.h, nick_of(job->carver, "mode", mode), nick_of(job->carver, "backend", backend),
        n_frames, n_frames == 1 ? "" : "s", (gdouble)n_frames / seconds);
}

gboolean convert(const Options *options, const gchar *input, const gchar *output)
{
    Run run = {
        .job = {options, input, output, output ? container_for(output) : NULL,
                gst_object_ref_sink(gst_pipeline_new(NULL)),
                .tracks = g_ptr_array_new_with_free_func((GDestroyNotify)track_free),
                .video_ids = g_ptr_array_new_with_free_func(g_free)},
        .progress = progress_start(options),
        .length = GST_CLOCK_TIME_NONE,
    };
    Job *job = &run.job;

    g_mutex_init(&job->lock);
    run_job(&run);
    const gdouble seconds = progress_end(&run.progress);
    g_autofree gchar *summary = job_has_failed(job) ? NULL : summarise(job, seconds);

    /* What has stalled may never stop, so it is left to the end of the process. */
    if (!run.is_stuck)
        gst_element_set_state(job->pipeline, GST_STATE_NULL);
    output_close(&run.output, job);
    saved_plan_close(job);
    const gboolean succeeded = !job_has_failed(job);
    if (!succeeded)
        fprintf(stderr, "%s: %s\n", input, g_strdelimit(job->failure, "\n", ' '));
    else if (!options->quiet)
        puts(summary);
    if (run.is_stuck)
        _exit(EXIT_FAILURE);

    gst_object_unref(job->pipeline);
    g_ptr_array_unref(job->tracks);
    g_ptr_array_unref(job->video_ids);
    g_free(job->failure);
    g_mutex_clear(&job->lock);
    return succeeded;
}

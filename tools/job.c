/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/job.h"

#include <stdio.h>
#include <unistd.h>

void job_wake(Job *job)
{
    gst_element_post_message(job->pipeline,
                             gst_message_new_application(NULL, gst_structure_new_empty(JOB_WOKEN)));
}

gboolean job_fail(Job *job, const gchar *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_mutex_lock(&job->lock);
    if (!job->failure)
        job->failure = g_strdup_vprintf(format, arguments);
    g_mutex_unlock(&job->lock);
    va_end(arguments);
    job_wake(job);
    return FALSE;
}

gboolean job_has_failed(Job *job)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    (void)locker;
    return job->failure != NULL;
}

void job_warn(const Job *job, const gchar *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree gchar *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s%s: warning: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", job->input,
            text);
}

GstElement *job_make(Job *job, const gchar *factory, const gchar *settings)
{
    GstElement *element = gst_element_factory_make(factory, NULL);
    g_auto(GStrv) pairs = g_strsplit(settings ? settings : "", ",", 0);

    if (!element) {
        job_fail(job,
                 "GStreamer's %s is missing: install its base, good, bad, ugly and libav plugins.",
                 factory);
        return NULL;
    }
    for (gchar **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        gst_util_set_object_arg(G_OBJECT(element), parts[0], parts[1]);
    }
    gst_bin_add(GST_BIN(job->pipeline), element);
    return element;
}

typedef struct Editing {
    Job *job;
    CapsEditor *edit;
} Editing;

static GstPadProbeReturn edit_caps(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    const Editing *editing = data;
    GstCaps *given;

    if (GST_EVENT_TYPE(info->data) != GST_EVENT_CAPS)
        return GST_PAD_PROBE_OK;
    gst_event_parse_caps(info->data, &given);
    g_autoptr(GstCaps) caps = gst_caps_copy(given);
    editing->edit(caps, editing->job);
    gst_event_unref(info->data);
    info->data = gst_event_new_caps(caps);
    return GST_PAD_PROBE_OK;
}

void job_edit_caps(Job *job, GstPad *pad, CapsEditor *edit)
{
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, edit_caps,
                      g_memdup2(&(Editing){job, edit}, sizeof(Editing)), g_free);
}

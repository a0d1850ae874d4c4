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

static void link_to(Chain *chain, GstPad *pad, const GstElement *element)
{
    for (guint i = 0; pad && i < chain->job->tracks->len; i++) {
        Track *track = chain->job->tracks->pdata[i];
        if (track->pad == chain->end) {
            track->peer = pad;
            return;
        }
    }
    if (!pad ||
        gst_pad_link_full(chain->end, pad, GST_PAD_LINK_CHECK_TEMPLATE_CAPS) != GST_PAD_LINK_OK)
        job_fail(chain->job, "GStreamer's %s does not take this kind of track.",
                 GST_OBJECT_NAME(element));
}

GstElement *chain_link(Chain *chain, GstElement *element)
{
    if (job_has_failed(chain->job))
        return NULL;

    g_autoptr(GstPad) sink = gst_element_get_static_pad(element, "sink");
    g_autoptr(GstPad) source = gst_element_get_static_pad(element, "src");
    link_to(chain, sink, element);
    chain->end = source;
    return element;
}

GstElement *chain_add(Chain *chain, const gchar *factory, const gchar *settings)
{
    return chain_link(chain, job_make(chain->job, factory, settings));
}

void chain_filter(Chain *chain, GstCaps *caps)
{
    GstElement *filter = chain_add(chain, "capsfilter", NULL);

    if (filter)
        g_object_set(filter, "caps", caps, NULL);
    gst_caps_unref(caps);
}

GstElement *chain_encode(Chain *chain, const Codec *codec)
{
    GstElement *encoder = chain_add(chain, codec->encoder, codec->settings);

    if (encoder && codec->tune)
        codec->tune(encoder, chain->job->options->quality, chain->job->options->bitrate);
    if (codec->parser)
        chain_add(chain, codec->parser, NULL);
    if (codec->caps)
        chain_filter(chain, gst_caps_from_string(codec->caps));
    return job_has_failed(chain->job) ? NULL : encoder;
}

void chain_finish(Chain *chain, const gchar *pad_template)
{
    Job *job = chain->job;

    if (!job->muxer) {
        chain_link(chain, job->sink);
        return;
    }
    /* The muxer waits for its slowest track, which may be seconds behind. */
    if (!chain_add(chain, "queue", "max-size-buffers=0,max-size-time=0,max-size-bytes=500000000"))
        return;
    g_autoptr(GstPad) pad = gst_element_request_pad_simple(job->muxer, pad_template);
    link_to(chain, pad, job->muxer);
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

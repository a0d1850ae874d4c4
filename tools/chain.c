/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/chain.h"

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

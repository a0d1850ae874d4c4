/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What each kind of output file is made with. */

#ifndef TOOLS_CONTAINERS_H
#define TOOLS_CONTAINERS_H

#include <gst/gst.h>

typedef struct Codec {
    const gchar *encoder, *parser;
    const gchar *settings; /* as a GstStructure's fields */
    const gchar *caps;     /* for the muxer; may be NULL */
    /* Sets a quality from 0 to 100, or if it is not 0 a bitrate in kbit/s. May be NULL. */
    void (*tune)(GstElement *encoder, gint quality, gint bitrate);
    gint delay; /* samples by which sound comes out late, unannounced */
} Codec;

typedef struct Container {
    const gchar *extension;
    const gchar *muxer;  /* NULL for a still */
    const gchar *format; /* of the pixels, without HDR */
    const Codec *video, *hdr_video, *audio;
    const gchar *copied;       /* sound and subtitles that go in as they are */
    const gchar *alpha_format; /* NULL if it keeps no alpha */
} Container;

#define CONTAINER_NAMES "mp4, mov, mkv, webm, png or jpg"

/* NULL if there is none. Case does not matter. */
const Container *container_named(const gchar *extension);
const Container *container_for(const gchar *path);

gboolean container_takes(const Container *container, GstCaps *caps);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/containers.h"

#include <string.h>

/* Quality 70 is a constant rate factor of 18, at which few see a loss. */
static gint rate_factor(gint quality)
{
    return MIN(1 + (100 - quality) * 17 / 30, 50);
}

static void tune_x264(GstElement *encoder, gint quality, gint bitrate)
{
    gst_util_set_object_arg(G_OBJECT(encoder), "pass", bitrate ? "cbr" : "qual");
    if (bitrate)
        g_object_set(encoder, "bitrate", bitrate, "vbv-buf-capacity", 2000, NULL);
    else
        g_object_set(encoder, "quantizer", rate_factor(quality), "vbv-buf-capacity", 0, NULL);
}

static void tune_x265(GstElement *encoder, gint quality, gint bitrate)
{
    g_autofree gchar *rate = bitrate ? g_strdup_printf("bitrate=%d", bitrate)
                                     : g_strdup_printf("crf=%d", rate_factor(quality));
    g_autofree gchar *options = g_strconcat("bframes=0:log-level=none:", rate, NULL);
    g_object_set(encoder, "option-string", options, NULL);
}

static void tune_vp9(GstElement *encoder, gint quality, gint bitrate)
{
    const gint level = MIN(rate_factor(quality) * 4 / 3, 63);

    gst_util_set_object_arg(G_OBJECT(encoder), "end-usage", bitrate ? "vbr" : "cq");
    g_object_set(encoder, "target-bitrate", bitrate ? 1000 * bitrate : G_MAXINT, "cq-level", level,
                 "threads", MIN(g_get_num_processors(), 16), NULL);
}

static void tune_jpeg(GstElement *encoder, gint quality, gint bitrate)
{
    g_object_set(encoder, "quality", 100 - (100 - quality) * (100 - quality) / 110, NULL);
}

/* Without B-frames, muxers keep every frame of a variable rate at its time. */
static const Codec h264 = {"x264enc", NULL, "speed-preset=faster,bframes=0",
                           "video/x-h264,profile=high,stream-format=avc", tune_x264};
static const Codec h265 = {"x265enc", "h265parse", "speed-preset=faster",
                           "video/x-h265,stream-format=hvc1", tune_x265};
/* vp9enc loses the last frames of its look-ahead. */
static const Codec vp9 = {
    "vp9enc", NULL, "deadline=1000000,cpu-used=4,row-mt=true,lag-in-frames=0,timebase=1/90000",
    NULL, tune_vp9};
static const Codec png = {"pngenc", NULL, "snapshot=true"};
static const Codec jpeg = {"jpegenc", NULL, "snapshot=true", NULL, tune_jpeg};
static const Codec aac = {"avenc_aac", "aacparse", "bitrate=0", .delay = 1024};
static const Codec opus = {"opusenc", NULL, "bitrate=192000"};

#define AAC "audio/mpeg,mpegversion=4,framed=true,stream-format=raw;"
#define MP3_AC3 "audio/mpeg,mpegversion=1,layer=3,parsed=true;audio/x-ac3,framed=true;"
#define TEXT "text/x-raw;"
#define WEBM "audio/x-opus;audio/x-vorbis;"

static const Container containers[] = {
    {"mp4", "mp4mux", "I420", &h264, &h265, &aac, AAC MP3_AC3 TEXT "audio/x-alac;audio/x-opus"},
    {"mov", "qtmux", "I420", &h264, &h265, &aac,
     AAC MP3_AC3 TEXT
     "audio/x-alac;audio/x-raw,format={S16LE,S16BE,S24LE,S24BE},layout=interleaved"},
    {"mkv", "matroskamux", "I420", &h264, &h265, &opus,
     AAC MP3_AC3 TEXT WEBM "audio/mpeg,mpegversion=1,parsed=true;audio/x-eac3,framed=true;audio/"
                           "x-dts,framed=true;audio/x-flac,framed=true;audio/"
                           "x-raw,format={S16LE,S16BE,S24LE,S24BE},layout=interleaved;application/"
                           "x-ssa;application/x-ass;subpicture/x-dvd"},
    {"webm", "webmmux", "I420", &vp9, &vp9, &opus, WEBM},
    {"png", NULL, "RGB", &png, .alpha_format = "RGBA"},
    {"jpg", NULL, "RGB", &jpeg},
    {"jpeg", NULL, "RGB", &jpeg},
};

const Container *container_named(const gchar *extension)
{
    for (gsize i = 0; i < G_N_ELEMENTS(containers); i++)
        if (!g_ascii_strcasecmp(extension, containers[i].extension))
            return &containers[i];
    return NULL;
}

const Container *container_for(const gchar *path)
{
    const gchar *dot = strrchr(path, '.');
    return dot ? container_named(dot + 1) : NULL;
}

gboolean container_takes(const Container *container, GstCaps *caps)
{
    g_autoptr(GstCaps) taken =
        container && container->copied ? gst_caps_from_string(container->copied) : NULL;
    return taken && gst_caps_is_subset(caps, taken);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The codecs that pictures are written in, and the settings of their encoders. */

#ifndef TOOLS_CODECS_H
#define TOOLS_CODECS_H

#include "tools/ffmpeg.h"

typedef struct EncoderChoice {
    const gchar *name;     /* FFmpeg's */
    const gchar *settings; /* FFmpeg's options, with commas between them */
    /* Adds the options for a quality from 0 to 100. May be NULL. */
    void (*set_quality)(AVDictionary **options, gint quality);
    gboolean is_capped; /* with a bitrate, it is also held to that rate over two seconds */
} EncoderChoice;

typedef struct DeepFormats {
    enum AVPixelFormat format, alpha_format, grey_format;
} DeepFormats;

typedef struct Codec {
    const gchar *name; /* as --codec takes it */
    enum AVCodecID id;
    /* The pixels that its encoders take. All but the first may be AV_PIX_FMT_NONE. */
    enum AVPixelFormat format, alpha_format, hdr_format, grey_format;
    EncoderChoice encoders[2]; /* the first that opens is taken */
    EncoderChoice nvenc;
    const DeepFormats *deep; /* NULL if it holds no picture of 16 bits a channel */
} Codec;

#define CODEC_NAMES "h264, h265, vp9 or av1"

extern const Codec codec_h264, codec_h265, codec_vp9, codec_av1, codec_png, codec_jpeg, codec_gif,
    codec_webp, codec_tiff;

/* Reads one of CODEC_NAMES, with -nvenc after it if it has such an encoder. Returns NULL for any
 * other text. */
const Codec *codec_named(const gchar *name, gboolean *wants_nvenc);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/containers.h"

#include <libavutil/avstring.h>

#define VIDEO (HOLDS_MOTION | HOLDS_TRACKS)
#define PCM "pcm_u8,pcm_s16le,pcm_s16be,pcm_s24le,pcm_s24be,pcm_s32le,pcm_s32be,pcm_f32le,"
#define QUICKTIME "h264,hevc,aac,mp3,ac3,eac3,alac,mov_text,"
#define WEBM "vp9,av1,opus,vorbis,webvtt,"

/* The index goes first, so that a file plays while it downloads. A pipe gets fragments instead. */
#define INDEX_FIRST "movflags=+faststart"
#define FRAGMENTS "movflags=+frag_keyframe+delay_moov+default_base_moof"
#define SAME_FLAGS "default_mode=passthrough"

#define COMMON_TAGS                                                                                \
    "creation_time,timecode,title,artist,album,date,comment,description,genre,copyright,keywords," \
    "location"
#define ITUNES_TAGS                                                                                \
    COMMON_TAGS ",album_artist,composer,grouping,lyrics,synopsis,show,episode_id,network,episode_" \
                "sort,season_number,media_type,hd_video,gapless_playback,compilation,track,disc"

/* clang-format off */
static const Container containers[] = {
    {"mp4", NULL, "mp4", VIDEO | HOLDS_PROFILE | HOLDS_COVER | HOLDS_RUN_UP, &codec_h264, &codec_h265,
     QUICKTIME "vp9,av1,opus", "aac", "mov_text", INDEX_FIRST, FRAGMENTS, ITUNES_TAGS},
    {"mov", NULL, "mov", VIDEO | HOLDS_PROFILE | HOLDS_RUN_UP, &codec_h264, &codec_h265,
     QUICKTIME PCM, "aac", "mov_text", INDEX_FIRST, FRAGMENTS, COMMON_TAGS ",make,model"},
    {"mkv", NULL, "matroska", VIDEO | HOLDS_ALPHA | HOLDS_COVER | HOLDS_ATTACHMENTS, &codec_h264, &codec_h265,
     WEBM PCM "h264,hevc,aac,mp2,mp3,ac3,eac3,dts,truehd,flac,alac,"
     "subrip,ass,dvd_subtitle,dvb_subtitle,hdmv_pgs_subtitle", "libopus", "srt", SAME_FLAGS, SAME_FLAGS},
    {"webm", NULL, "webm", VIDEO | HOLDS_ALPHA, &codec_vp9, &codec_vp9,
     WEBM, "libopus", "webvtt", SAME_FLAGS, SAME_FLAGS},
    {"gif", NULL, "gif", HOLDS_MOTION | HOLDS_ALPHA, &codec_gif},
    {"webp", NULL, NULL, HOLDS_MOTION | HOLDS_ALPHA | HOLDS_PROFILE, &codec_webp},
    {"png", NULL, NULL, HOLDS_ALPHA | HOLDS_PROFILE, &codec_png},
    {"jpg", "jpeg", NULL, HOLDS_PROFILE, &codec_jpeg},
    {"tiff", "tif", NULL, HOLDS_ALPHA | HOLDS_PROFILE, &codec_tiff},
};
/* clang-format on */

const Container *container_named(const gchar *extension)
{
    for (const Container *c = containers; c < containers + G_N_ELEMENTS(containers); c++)
        if (!g_ascii_strcasecmp(extension, c->name) ||
            (c->other_name && !g_ascii_strcasecmp(extension, c->other_name)))
            return c;
    return NULL;
}

const Container *container_for(const gchar *path)
{
    const gchar *dot = strrchr(path, '.');
    return dot ? container_named(dot + 1) : NULL;
}

const Container *container_for_pipe(enum AVCodecID picture)
{
    for (const Container *c = containers; c < containers + G_N_ELEMENTS(containers); c++)
        if (c->codec->id == picture && !(c->holds & HOLDS_TRACKS))
            return c;
    return container_named(picture ? "png" : "mkv");
}

gboolean container_takes(const Container *container, enum AVCodecID codec)
{
    return av_match_name(avcodec_get_name(codec), container->copied);
}

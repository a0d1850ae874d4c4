/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* FFmpeg's libraries, from version 4.4 to 7.1. No other file asks which version it has. */

#ifndef TOOLS_FFMPEG_H
#define TOOLS_FFMPEG_H

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/channel_layout.h>
#include <libavutil/pixdesc.h>

/* The time base of every frame and packet between the demuxer and the muxer. */
#define NANOSECONDS ((AVRational){1, 1000000000})

static inline void free_frame(AVFrame *frame)
{
    av_frame_free(&frame);
}

static inline void free_packet(AVPacket *packet)
{
    av_packet_free(&packet);
}

static inline void free_codec_context(AVCodecContext *context)
{
    avcodec_free_context(&context);
}

static inline void free_dictionary(AVDictionary *dictionary)
{
    av_dict_free(&dictionary);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVFrame, free_frame)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVPacket, free_packet)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVCodecContext, free_codec_context)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVDictionary, free_dictionary)

/* Ends the program if FFmpeg could not allocate a small struct, as GLib does for its own. */
static inline gpointer must(gpointer allocated)
{
    if (!allocated)
        g_error("Out of memory.");
    return allocated;
}

/* The channels of a frame, a codec context or codec parameters. A mask is 0 if their places are
 * not known. */
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(57, 28, 100)
#define CHANNEL_COUNT(of) ((of)->ch_layout.nb_channels)
#define CHANNEL_MASK(of)                                                                           \
    ((of)->ch_layout.order == AV_CHANNEL_ORDER_NATIVE ? (of)->ch_layout.u.mask : 0)
#define SET_CHANNEL_MASK(of, mask) av_channel_layout_from_mask(&(of)->ch_layout, mask)
#else
#define CHANNEL_COUNT(of) ((of)->channels)
#define CHANNEL_MASK(of) ((of)->channel_layout)
#define SET_CHANNEL_MASK(of, mask) ((of)->channels = av_popcount64((of)->channel_layout = (mask)))
#endif

#if LIBAVUTIL_VERSION_MAJOR >= 58
#define FRAME_DURATION(frame) ((frame)->duration)
#else
#define FRAME_DURATION(frame) ((frame)->pkt_duration)
#endif

#ifdef AV_FRAME_FLAG_INTERLACED
#define IS_INTERLACED(frame) ((frame)->flags & AV_FRAME_FLAG_INTERLACED)
#else
#define IS_INTERLACED(frame) ((frame)->interlaced_frame)
#endif

/* Whether the Matroska muxer adds a codec's delay to its timestamps, as the format asks. */
#define MATROSKA_ADDS_DELAY (LIBAVFORMAT_VERSION_MAJOR >= 60)

#define READS_AVIF (LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(59, 27, 100))

/* Returns a copy of a stream's side data, or NULL if it has none of this type. */
static inline GBytes *stream_side_data(const AVStream *stream, enum AVPacketSideDataType type)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    const AVPacketSideData *list = stream->codecpar->coded_side_data;
    const gint count = stream->codecpar->nb_coded_side_data;
#else
    const AVPacketSideData *list = stream->side_data;
    const gint count = stream->nb_side_data;
#endif

    for (gint i = 0; i < count; i++)
        if (list[i].type == type)
            return g_bytes_new(list[i].data, list[i].size);
    return NULL;
}

/* Returns a copy of a frame's side data, or else of the same kind from its stream, or NULL. */
static inline GBytes *side_data(const AVStream *stream, enum AVPacketSideDataType stream_type,
                                const AVFrame *frame, enum AVFrameSideDataType frame_type)
{
    const AVFrameSideData *found = av_frame_get_side_data(frame, frame_type);
    return found ? g_bytes_new(found->data, found->size) : stream_side_data(stream, stream_type);
}

/* `bytes` may be NULL, and then nothing is added. */
static inline void add_stream_side_data(AVStream *stream, enum AVPacketSideDataType type,
                                        GBytes *bytes)
{
    if (!bytes)
        return;

    const gsize size = g_bytes_get_size(bytes);
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    const AVPacketSideData *added = must(av_packet_side_data_new(
        &stream->codecpar->coded_side_data, &stream->codecpar->nb_coded_side_data, type, size, 0));
    guint8 *data = added->data;
#else
    guint8 *data = must(av_stream_new_side_data(stream, type, size));
#endif
    memcpy(data, g_bytes_get_data(bytes, NULL), size);
}

/* Returns an entry of a stream's index, or NULL after the last. */
static inline const AVIndexEntry *index_entry(AVStream *stream, gint number)
{
#if LIBAVFORMAT_VERSION_MAJOR >= 59
    return avformat_index_get_entry(stream, number);
#else
    return number < stream->nb_index_entries ? &stream->index_entries[number] : NULL;
#endif
}

/* Whether the file's streams are tiles of one picture, which the libraries do not put together. */
static inline gboolean has_tiles(G_GNUC_UNUSED const AVFormatContext *demuxer)
{
#if LIBAVFORMAT_VERSION_MAJOR >= 61
    for (guint i = 0; i < demuxer->nb_stream_groups; i++)
        if (demuxer->stream_groups[i]->type == AV_STREAM_GROUP_PARAMS_TILE_GRID)
            return TRUE;
#endif
    return FALSE;
}

#endif

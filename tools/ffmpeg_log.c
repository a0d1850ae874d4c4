/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/ffmpeg_log.h"

static void take_message(gpointer source, gint level, const gchar *format, va_list arguments)
{
    const gboolean is_demuxer = source && *(const AVClass **)source == avformat_get_class();
    gchar **complaint = is_demuxer ? ((AVFormatContext *)source)->opaque : NULL;

    if (complaint && !*complaint && level <= AV_LOG_ERROR) {
        va_list copy;

        va_copy(copy, arguments);
        *complaint = g_strchomp(g_strdelimit(g_strdup_vprintf(format, copy), "\n", ' '));
        va_end(copy);
    }
    av_log_default_callback(source, level, format, arguments);
}

void ffmpeg_log_init(void)
{
    av_log_set_callback(take_message);
    if (g_getenv("GST_DEBUG"))
        return;
    av_log_set_level(AV_LOG_QUIET);
    g_setenv("SVT_LOG", "0", FALSE);
}

void ffmpeg_log_watch(AVFormatContext *demuxer, gchar **complaint)
{
    demuxer->opaque = complaint;
}

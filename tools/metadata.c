/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/metadata.h"

#include <libavutil/avstring.h>
#include <libavutil/timecode.h>

#include "tools/timeline.h"

/* These describe the old file, or what the conversion has changed. */
#define STALE_TAGS                                                                                 \
    "major_brand,minor_version,compatible_brands,encoder,vendor_id,rotate,alpha_mode,duration,"    \
    "bps,number_of_frames,number_of_bytes,variant_bitrate"

/* A tag's name may end in a language, as in BPS-eng. */
static gboolean is_among(const gchar *key, const gchar *names)
{
    g_autofree gchar *stem = g_strndup(key, strcspn(key, "-"));
    return av_match_name(stem, names);
}

static void shift_timecode(AVDictionary **tags, const Input *input)
{
    const AVDictionaryEntry *old = av_dict_get(*tags, "timecode", NULL, 0);
    const AVRational rate = input->video->avg_frame_rate;
    gchar text[AV_TIMECODE_STR_SIZE];
    AVTimecode timecode;

    if (!old || !input->start || rate.num <= 0 ||
        av_timecode_init_from_string(&timecode, rate, old->value, NULL) < 0)
        return;

    const gint64 n_frames = av_rescale_q_rnd(input->start + (gint64)GST_MSECOND, NANOSECONDS,
                                             av_inv_q(rate), AV_ROUND_DOWN);
    av_dict_set(tags, "timecode",
                av_timecode_make_string(&timecode, text, (gint)MIN(n_frames, G_MAXINT / 2)), 0);
}

/* Matroska gives its usual names in capitals, and restores them. Other formats have small letters.
 */
static void copy_tags(AVDictionary **to, const AVDictionary *from, const Input *input)
{
    for (const AVDictionaryEntry *tag = NULL;
         (tag = av_dict_get(from, "", tag, AV_DICT_IGNORE_SUFFIX));) {
        g_autofree gchar *capitals = g_ascii_strup(tag->key, -1),
                         *small = g_ascii_strdown(tag->key, -1);

        if (!is_among(tag->key, STALE_TAGS) && !g_str_has_prefix(capitals, "_STATISTICS_"))
            av_dict_set(to, g_str_equal(tag->key, capitals) ? small : tag->key, tag->value, 0);
    }
    shift_timecode(to, input);
}

static void copy_chapter(AVFormatContext *to, const AVChapter *from, const Input *input)
{
    const gint64 start = MAX(timeline_time(input->timeline, from->time_base, from->start),
                             input->start),
                 end = MIN(timeline_time(input->timeline, from->time_base, from->end), input->end);

    if (end < start || (end == start && from->end != from->start))
        return;

    AVChapter *chapter = must(av_malloc(sizeof *chapter));
    *chapter =
        (AVChapter){to->nb_chapters + 1, NANOSECONDS, start - input->start, end - input->start};
    av_dict_copy(&chapter->metadata, from->metadata, 0);
    to->chapters = must(av_realloc_array(to->chapters, to->nb_chapters + 1, sizeof(AVChapter *)));
    to->chapters[to->nb_chapters++] = chapter;
}

void metadata_copy_file(AVFormatContext *to, const Input *input)
{
    copy_tags(&to->metadata, input->demuxer->metadata, input);
    for (guint i = 0; i < input->demuxer->nb_chapters; i++)
        copy_chapter(to, input->demuxer->chapters[i], input);
}

void metadata_copy_track(AVStream *to, const AVStream *from, const Input *input)
{
    copy_tags(&to->metadata, from->metadata, input);
    to->disposition = from->disposition;
}

static gboolean has_cover(const AVFormatContext *output)
{
    for (guint i = 0; i < output->nb_streams; i++)
        if (output->streams[i]->disposition & AV_DISPOSITION_ATTACHED_PIC)
            return TRUE;
    return FALSE;
}

gboolean metadata_needs_free_tags(Job *job, const AVFormatContext *output,
                                  const Container *container)
{
    for (const AVDictionaryEntry *tag = NULL;
         container->usual_tags &&
         (tag = av_dict_get(output->metadata, "", tag, AV_DICT_IGNORE_SUFFIX));) {
        if (is_among(tag->key, container->usual_tags))
            continue;
        if (!has_cover(output))
            return TRUE;
        job_warn(job, "the tag \"%s\" is dropped, as it cannot be written with a cover.", tag->key);
    }
    return FALSE;
}

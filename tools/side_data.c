/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/side_data.h"

#include <libavutil/mastering_display_metadata.h>
#include <math.h>

enum {
    CHROMATICITY_UNITS = 50000, /* in 1, as H.265 counts them */
    LUMINANCE_UNITS = 10000,    /* in a nit */
    CAPTION_SIZE = 3,           /* bytes: flags and two characters, by ATSC A/53 */
    CAPTION_IS_VALID = 4,
};

static GBytes *mastering_display(const Source *source)
{
    return side_data(source->input->video, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, source->first,
                     AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
}

static GBytes *light_levels(const Source *source)
{
    return side_data(source->input->video, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, source->first,
                     AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
}

void side_data_copy_hdr(AVStream *to, const Source *source)
{
    g_autoptr(GBytes) display = mastering_display(source);
    g_autoptr(GBytes) levels = light_levels(source);

    add_stream_side_data(to, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, display);
    add_stream_side_data(to, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, levels);
}

static void append_pair(GString *text, const gchar *name, AVRational a, AVRational b, gint units)
{
    g_string_append_printf(text, "%s(%ld,%ld)", name, lrint(av_q2d(a) * units),
                           lrint(av_q2d(b) * units));
}

gchar *side_data_for_x265(const Source *source)
{
    g_autoptr(GBytes) display = mastering_display(source);
    g_autoptr(GBytes) levels = light_levels(source);
    const AVMasteringDisplayMetadata *d = display ? g_bytes_get_data(display, NULL) : NULL;
    const AVContentLightMetadata *l = levels ? g_bytes_get_data(levels, NULL) : NULL;
    GString *text = g_string_new(NULL);

    if (d && d->has_primaries && d->has_luminance) {
        append_pair(text, ":master-display=G", d->display_primaries[1][0],
                    d->display_primaries[1][1], CHROMATICITY_UNITS);
        append_pair(text, "B", d->display_primaries[2][0], d->display_primaries[2][1],
                    CHROMATICITY_UNITS);
        append_pair(text, "R", d->display_primaries[0][0], d->display_primaries[0][1],
                    CHROMATICITY_UNITS);
        append_pair(text, "WP", d->white_point[0], d->white_point[1], CHROMATICITY_UNITS);
        append_pair(text, "L", d->max_luminance, d->min_luminance, LUMINANCE_UNITS);
    }
    if (l)
        g_string_append_printf(text, ":max-cll=%u,%u", l->MaxCLL, l->MaxFALL);
    return g_string_free(text, FALSE);
}

void side_data_name_losses(Job *job, const Source *source)
{
    static const struct {
        enum AVPacketSideDataType type;
        const gchar *name;
    } kinds[] = {{AV_PKT_DATA_DOVI_CONF, "Dolby Vision"}, {AV_PKT_DATA_SPHERICAL, "360-degree"}};

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autoptr(GBytes) data = stream_side_data(source->input->video, kinds[i].type);
        if (data)
            job_warn(job, "its %s metadata is dropped.", kinds[i].name);
    }
}

/* Broadcasts fill the room for captions with blanks when they have none. */
static gboolean has_text(const AVFrameSideData *captions)
{
    for (const guint8 *c = captions->data; c + CAPTION_SIZE <= captions->data + captions->size;
         c += CAPTION_SIZE)
        if (c[0] & CAPTION_IS_VALID && (c[1] | c[2]) & 0x7f)
            return TRUE;
    return FALSE;
}

void side_data_strip(Job *job, AVFrame *frame, gboolean keeps_captions)
{
    for (gint i = 0; i < frame->nb_side_data;) {
        const AVFrameSideData *data = frame->side_data[i];

        if (data->type == AV_FRAME_DATA_A53_CC && keeps_captions) {
            i++;
            continue;
        }
        if (data->type == AV_FRAME_DATA_A53_CC && has_text(data))
            job_warn(job, "its closed captions are dropped: H.264 keeps them.");
        if (data->type == AV_FRAME_DATA_DYNAMIC_HDR_PLUS)
            job_warn(job, "its HDR10+ metadata is dropped.");
        av_frame_remove_side_data(frame, data->type);
    }
}

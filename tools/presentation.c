/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/presentation.h"

#include <math.h>

enum {
    FIRST_SIDEWAYS = 5, /* of EXIF's orientations */
};

/* A display matrix shows the point (x, y) at (m[0] x + m[3] y, m[1] x + m[4] y). An angle between
 * the right angles counts as the nearest one. */
static gint orientation_of(const gint32 m[9])
{
    /* By whether the picture is sideways, and then mirrored across and down. */
    static const gint numbers[2][2][2] = {{{1, 4}, {2, 3}}, {{5, 8}, {6, 7}}};
    const gboolean is_sideways = fabs((gdouble)m[1]) > fabs((gdouble)m[0]);

    return numbers[is_sideways][m[is_sideways ? 3 : 0] < 0][m[is_sideways ? 1 : 4] < 0];
}

gint presentation_orientation(const AVStream *stream, const AVFrame *frame)
{
    g_autoptr(GBytes) matrix =
        side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, frame, AV_FRAME_DATA_DISPLAYMATRIX);

    return matrix && g_bytes_get_size(matrix) >= 9 * sizeof(gint32)
               ? orientation_of(g_bytes_get_data(matrix, NULL))
               : 1;
}

/* The frame's width once its pixels are square. */
static gint square_width(const AVFrame *frame)
{
    const gdouble ratio =
        frame->sample_aspect_ratio.num > 0 ? av_q2d(frame->sample_aspect_ratio) : 1;

    if (fabs(ratio - 1) <= GST_SEAM_CARVE_PAR_TOLERANCE)
        return frame->width;
    return (gint)CLAMP(2 * round(frame->width * ratio / 2), 2, G_MAXINT / 2);
}

GstVideoRectangle presentation_area(Job *job, const AVFrame *frame, gint orientation)
{
    const gboolean is_sideways = orientation >= FIRST_SIDEWAYS;
    const gint width = is_sideways ? frame->height : square_width(frame),
               height = is_sideways ? square_width(frame) : frame->height;
    const GstVideoRectangle area = box_within(&job->options->crop, width, height);

    if (area.w > 0 && area.h > 0 && area.x + area.w <= width && area.y + area.h <= height)
        return area;
    job_fail(job, "The box of --crop does not lie within its picture of %dx%d.", width, height);
    return (GstVideoRectangle){0};
}

Filter *presentation_filter(Job *job, const AVFrame *frame, gint orientation, gboolean deinterlaces,
                            const Pixels *from, const Pixels *to)
{
    static const gchar *const turns[] = {"",
                                         ",hflip",
                                         ",hflip,vflip",
                                         ",vflip",
                                         ",transpose=cclock_flip",
                                         ",transpose=clock",
                                         ",transpose=clock_flip",
                                         ",transpose=cclock"};
    const GstVideoRectangle area = presentation_area(job, frame, orientation);
    const gint width = square_width(frame);
    g_autoptr(GString) filters = g_string_new("null");

    if (!area.w)
        return NULL;
    if (deinterlaces)
        g_string_append(filters, ",bwdif=mode=send_frame:deint=interlaced,settb=1/1000000000");
    pixels_append_conversion(filters, from, to, width == frame->width ? 0 : width);
    g_string_append(filters, turns[orientation - 1]);
    g_string_append_printf(filters, ",crop=%d:%d:%d:%d:exact=1,setsar=1", area.w, area.h, area.x,
                           area.y);
    return filter_new(job, frame, filters->str);
}

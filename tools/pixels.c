/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/pixels.h"

#include <libavfilter/avfilter.h>

enum {
    TALLEST_SD = 576,
    REFERENCE_WHITE = 203, /* nits, by ITU-R BT.2408 */
};

static gboolean is_rgb(enum AVPixelFormat format)
{
    return !!(av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL));
}

static gboolean is_grey(enum AVPixelFormat format)
{
    return !is_rgb(format) && av_pix_fmt_desc_get(format)->nb_components <= 2;
}

static void drop_implied_range(AVFrame *frame)
{
    static const enum AVPixelFormat twins[][2] = {
        {AV_PIX_FMT_YUVJ411P, AV_PIX_FMT_YUV411P}, {AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUV420P},
        {AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUV422P}, {AV_PIX_FMT_YUVJ440P, AV_PIX_FMT_YUV440P},
        {AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUV444P},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(twins); i++)
        if (frame->format == twins[i][0]) {
            frame->format = twins[i][1];
            frame->color_range = AVCOL_RANGE_JPEG;
        }
}

enum AVColorSpace pixels_usual_matrix(gint height)
{
    return height > TALLEST_SD ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

Pixels pixels_of(AVFrame *frame)
{
    drop_implied_range(frame);

    Pixels pixels = {frame->format,          frame->colorspace, frame->color_range,
                     frame->color_primaries, frame->color_trc,  frame->chroma_location};
    if (pixels.primaries == AVCOL_PRI_RESERVED0 || pixels.primaries == AVCOL_PRI_RESERVED)
        pixels.primaries = AVCOL_PRI_UNSPECIFIED;
    if (pixels.transfer == AVCOL_TRC_RESERVED0 || pixels.transfer == AVCOL_TRC_RESERVED)
        pixels.transfer = AVCOL_TRC_UNSPECIFIED;

    if (is_rgb(pixels.format)) {
        pixels.matrix = AVCOL_SPC_RGB;
        pixels.range = AVCOL_RANGE_JPEG;
    } else if (pixels.matrix == AVCOL_SPC_UNSPECIFIED || pixels.matrix == AVCOL_SPC_RESERVED ||
               pixels.matrix == AVCOL_SPC_RGB) {
        pixels.is_guessed = !pixels_are_hdr(&pixels);
        pixels.matrix =
            pixels.is_guessed ? pixels_usual_matrix(frame->height) : AVCOL_SPC_BT2020_NCL;
    }
    if (pixels.range == AVCOL_RANGE_UNSPECIFIED)
        pixels.range = is_grey(pixels.format) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    return pixels;
}

void pixels_label(const Pixels *pixels, AVFrame *frame)
{
    frame->colorspace = pixels->matrix;
    frame->color_range = pixels->range;
    frame->color_primaries = pixels->primaries;
    frame->color_trc = pixels->transfer;
    frame->chroma_location = pixels->chroma_location;
}

gboolean pixels_are_hdr(const Pixels *pixels)
{
    return pixels->transfer == AVCOL_TRC_SMPTE2084 || pixels->transfer == AVCOL_TRC_ARIB_STD_B67;
}

gboolean pixels_are_grey(const Pixels *pixels)
{
    return is_grey(pixels->format);
}

gint pixels_depth(const Pixels *pixels)
{
    return av_pix_fmt_desc_get(pixels->format)->comp[0].depth;
}

Pixels pixels_in_format(const Pixels *pixels, enum AVPixelFormat format, gint height)
{
    const AVPixFmtDescriptor *old = av_pix_fmt_desc_get(pixels->format);
    Pixels result = *pixels;

    result.format = format;
    if (old->log2_chroma_w != 1 || old->log2_chroma_h != 1)
        result.chroma_location = AVCHROMA_LOC_UNSPECIFIED;
    if (is_rgb(format) || is_grey(format) || format == AV_PIX_FMT_YUVJ420P) {
        result.matrix = is_rgb(format) ? AVCOL_SPC_RGB : AVCOL_SPC_BT470BG;
        result.range = AVCOL_RANGE_JPEG;
        result.chroma_location = AVCHROMA_LOC_UNSPECIFIED;
        result.is_guessed = FALSE;
    } else if (is_rgb(pixels->format)) {
        result.matrix = pixels_are_hdr(pixels) ? AVCOL_SPC_BT2020_NCL : pixels_usual_matrix(height);
        result.range = AVCOL_RANGE_MPEG;
    }
    return result;
}

Pixels pixels_without_hdr(const Pixels *pixels)
{
    Pixels result = *pixels;

    if (pixels_are_hdr(pixels)) {
        result.primaries = AVCOL_PRI_BT709;
        result.transfer = AVCOL_TRC_IEC61966_2_1;
    }
    return result;
}

gboolean pixels_can_map_tones(void)
{
    return avfilter_get_by_name("zscale") && avfilter_get_by_name("tonemap");
}

/* As the scale filter calls it. */
static const gchar *matrix_name(enum AVColorSpace matrix)
{
    switch (matrix) {
    case AVCOL_SPC_BT709:
        return "bt709";
    case AVCOL_SPC_FCC:
        return "fcc";
    case AVCOL_SPC_SMPTE240M:
        return "smpte240m";
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
        return "bt2020";
    default:
        return "bt601";
    }
}

static void append_scale(GString *filters, const Pixels *from, const Pixels *to, gint width)
{
    /* Where one side is RGB, swscale needs the other side's matrix on both. */
    const gchar *in_matrix = matrix_name(is_rgb(from->format) ? to->matrix : from->matrix),
                *out_matrix = is_rgb(to->format) ? in_matrix : matrix_name(to->matrix);

    if (!width && from->format == to->format && from->range == to->range &&
        g_str_equal(in_matrix, out_matrix))
        return;
    g_string_append_printf(
        filters,
        ",scale=w=%d:h=0:flags=bicubic%s:in_color_matrix=%s:out_color_matrix=%s:in_range=%s:out_"
        "range=%s,format=%s",
        width, is_rgb(from->format) || is_rgb(to->format) ? "+accurate_rnd+full_chroma_int" : "",
        in_matrix, out_matrix, av_color_range_name(from->range), av_color_range_name(to->range),
        av_get_pix_fmt_name(to->format));
}

void pixels_append_conversion(GString *filters, const Pixels *from, const Pixels *to, gint width)
{
    if (!pixels_are_hdr(from) || pixels_are_hdr(to) || !pixels_can_map_tones()) {
        append_scale(filters, from, to, width);
        return;
    }

    const Pixels deep = pixels_in_format(from, AV_PIX_FMT_GBRP16, 0),
                 mapped = pixels_in_format(to, AV_PIX_FMT_GBRP, 0);
    append_scale(filters, from, &deep, width);
    g_string_append_printf(
        filters,
        ",zscale=min=gbr:m=gbr:rin=pc:r=pc:pin=bt2020:p=bt709:tin=%s:t=linear:npl=%d,format=%s,"
        "tonemap=mobius:desat=0,zscale=tin=linear:t=iec61966-2-1,format=gbrp",
        av_color_transfer_name(from->transfer), REFERENCE_WHITE,
        av_get_pix_fmt_name(AV_PIX_FMT_GBRPF32));
    append_scale(filters, &mapped, to, 0);
}

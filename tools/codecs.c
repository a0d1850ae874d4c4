/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/codecs.h"

/* Quality 70 is a constant rate factor of 18, at which few see a loss. */
static gint rate_factor(gint quality)
{
    return MIN(1 + (100 - quality) * 17 / 30, 50);
}

/* On libjpeg's scale, where quality 70 becomes 92. */
static gint photo_quality(gint quality)
{
    return 100 - (100 - quality) * (100 - quality) / 110;
}

static void set_rate_factor(AVDictionary **options, gint quality)
{
    av_dict_set_int(options, "crf", rate_factor(quality), 0);
}

/* VP9's and AV1's scale goes up to 63. */
static void set_wide_rate_factor(AVDictionary **options, gint quality)
{
    av_dict_set_int(options, "crf", MIN(rate_factor(quality) * 4 / 3, 63), 0);
}

/* Before FFmpeg 5.1, SVT-AV1 takes only a quantiser. */
static void set_svt_quality(AVDictionary **options, gint quality)
{
    set_wide_rate_factor(options, quality);
    av_dict_set(options, "qp", av_dict_get(*options, "crf", NULL, 0)->value, 0);
}

static void set_nvenc_quality(AVDictionary **options, gint quality)
{
    av_dict_set_int(options, "cq", rate_factor(quality), 0);
}

/* libjpeg scales its tables by this percentage, and FFmpeg's step is about 8 % of them. */
static void set_jpeg_quality(AVDictionary **options, gint quality)
{
    const gint level = photo_quality(quality),
               percent = level < 50 ? 5000 / level : 200 - 2 * level;

    av_dict_set_int(options, "global_quality", CLAMP(percent / 8, 1, 31) * FF_QP2LAMBDA, 0);
}

static void set_webp_quality(AVDictionary **options, gint quality)
{
    av_dict_set_int(options, "quality", photo_quality(quality), 0);
}

#define NONE AV_PIX_FMT_NONE
#define NVENC(name)                                                                                \
    {                                                                                              \
        name, "preset=p4,rc=vbr", set_nvenc_quality, TRUE                                          \
    }

/* clang-format off */
static const DeepFormats deep_png = {AV_PIX_FMT_RGB48BE, AV_PIX_FMT_RGBA64BE, AV_PIX_FMT_GRAY16BE},
                         deep_tiff = {AV_PIX_FMT_RGB48LE, AV_PIX_FMT_RGBA64LE, AV_PIX_FMT_GRAY16LE};

const Codec codec_h264 = {"h264", AV_CODEC_ID_H264, AV_PIX_FMT_YUV420P, NONE, AV_PIX_FMT_YUV420P10, NONE,
    {{"libx264", "preset=faster", set_rate_factor, TRUE}}, NVENC("h264_nvenc")};
const Codec codec_h265 = {"h265", AV_CODEC_ID_HEVC, AV_PIX_FMT_YUV420P, NONE, AV_PIX_FMT_YUV420P10, NONE,
    {{"libx265", "preset=faster,x265-params=log-level=none", set_rate_factor}}, NVENC("hevc_nvenc")};
const Codec codec_vp9 = {"vp9", AV_CODEC_ID_VP9, AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUVA420P, AV_PIX_FMT_YUV420P10, NONE,
    {{"libvpx-vp9", "cpu-used=4,row-mt=1", set_wide_rate_factor}}};
const Codec codec_av1 = {"av1", AV_CODEC_ID_AV1, AV_PIX_FMT_YUV420P, NONE, AV_PIX_FMT_YUV420P10, NONE,
    {{"libsvtav1", "preset=8", set_svt_quality},
     {"libaom-av1", "cpu-used=6,row-mt=1", set_wide_rate_factor}}, NVENC("av1_nvenc")};
const Codec codec_png = {"png", AV_CODEC_ID_PNG, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA, NONE, AV_PIX_FMT_GRAY8,
    {{"png", "pred=mixed,threads=1"}}, .deep = &deep_png};
const Codec codec_jpeg = {"jpeg", AV_CODEC_ID_MJPEG, AV_PIX_FMT_YUVJ420P, NONE, NONE, NONE,
    {{"mjpeg", "flags=+qscale+bitexact,qmin=1,threads=1", set_jpeg_quality}}};
/* The encoder compares frames by their colours' numbers, which is wrong when each has a palette. */
const Codec codec_gif = {"gif", AV_CODEC_ID_GIF, AV_PIX_FMT_PAL8, AV_PIX_FMT_PAL8, NONE, NONE,
    {{"gif", "gifflags=0"}}};
const Codec codec_webp = {"webp", AV_CODEC_ID_WEBP, AV_PIX_FMT_RGB32, AV_PIX_FMT_RGB32, NONE, NONE,
    {{"libwebp_anim", "", set_webp_quality}}};
const Codec codec_tiff = {"tiff", AV_CODEC_ID_TIFF, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA, NONE, AV_PIX_FMT_GRAY8,
    {{"tiff", "compression_algo=lzw,flags=+bitexact,threads=1"}}, .deep = &deep_tiff};
/* clang-format on */

const Codec *codec_named(const gchar *name, gboolean *wants_nvenc)
{
    static const Codec *const codecs[] = {&codec_h264, &codec_h265, &codec_vp9, &codec_av1};
    g_autoptr(GString) word = g_string_ascii_down(g_string_new(name));

    /* As in H.264, and in FFmpeg's hevc_nvenc. */
    g_string_replace(word, "h.", "h", 1);
    g_string_replace(word, "hevc", "h265", 1);
    g_strdelimit(word->str, "_", '-');
    *wants_nvenc = g_str_has_suffix(word->str, "-nvenc");
    if (*wants_nvenc)
        g_string_truncate(word, word->len - strlen("-nvenc"));

    for (gsize i = 0; i < G_N_ELEMENTS(codecs); i++)
        if (g_str_equal(word->str, codecs[i]->name) && (!*wants_nvenc || codecs[i]->nvenc.name))
            return codecs[i];
    return NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/bench/scalers.h"

#include <libswscale/swscale.h>
#include <stdlib.h>
#include <zimg.h>

#include "tests/bench/bench.h"

enum {
    ALIGNMENT = 64, /* bytes, which zimg needs for AVX-512 */
};

static zimg_image_format zimg_format(const GstVideoFrame *frame)
{
    zimg_image_format format;

    zimg_image_format_default(&format, ZIMG_API_VERSION);
    format.width = GST_VIDEO_FRAME_WIDTH(frame);
    format.height = GST_VIDEO_FRAME_HEIGHT(frame);
    format.pixel_type = ZIMG_PIXEL_BYTE;
    format.subsample_w = format.subsample_h = 1;
    format.color_family = ZIMG_COLOR_YUV;
    return format;
}

static bool is_aligned(const GstVideoFrame *frame)
{
    for (guint i = 0; i < GST_VIDEO_FRAME_N_PLANES(frame); i++)
        if ((uintptr_t)frame->data[i] % ALIGNMENT || frame->info.stride[i] % ALIGNMENT)
            return false;
    return true;
}

double time_zimg(GstVideoFrame *out, const GstVideoFrame *frames, int n)
{
    if (GST_VIDEO_FRAME_FORMAT(out) != GST_VIDEO_FORMAT_I420)
        return NAN;

    const zimg_image_format from = zimg_format(frames), to = zimg_format(out);
    zimg_graph_builder_params params;
    size_t bytes = 0;

    zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
    params.resample_filter = params.resample_filter_uv = ZIMG_RESIZE_LANCZOS;
    params.cpu_type = ZIMG_CPU_AUTO_64B;
    zimg_filter_graph *graph = zimg_filter_graph_build(&from, &to, &params);
    if (!graph || zimg_filter_graph_get_tmp_size(graph, &bytes) || !is_aligned(frames) ||
        !is_aligned(out))
        bench_fail("zimg", "it cannot scale these frames");

    void *scratch = aligned_alloc(ALIGNMENT, (bytes / ALIGNMENT + 1) * ALIGNMENT);
    const double begin = bench_ms();
    for (const GstVideoFrame *in = frames; in < frames + n; in++) {
        zimg_image_buffer_const src = {ZIMG_API_VERSION};
        zimg_image_buffer dst = {ZIMG_API_VERSION};

        for (int i = 0; i < 3; i++) {
            src.plane[i].data = in->data[i];
            src.plane[i].stride = in->info.stride[i];
            dst.plane[i].data = out->data[i];
            dst.plane[i].stride = out->info.stride[i];
            src.plane[i].mask = dst.plane[i].mask = ZIMG_BUFFER_MAX;
        }
        if (zimg_filter_graph_process(graph, &src, &dst, scratch, NULL, NULL, NULL, NULL))
            bench_fail("zimg", "it failed");
    }
    const double ms = bench_ms() - begin;
    free(scratch);
    zimg_filter_graph_free(graph);
    return ms;
}

double time_swscale(GstVideoFrame *out, const GstVideoFrame *frames, int n)
{
    const GstVideoFormat own = GST_VIDEO_FRAME_FORMAT(out);
    const enum AVPixelFormat format = own == GST_VIDEO_FORMAT_I420   ? AV_PIX_FMT_YUV420P
                                      : own == GST_VIDEO_FORMAT_NV12 ? AV_PIX_FMT_NV12
                                      : own == GST_VIDEO_FORMAT_RGBx ? AV_PIX_FMT_RGB0
                                                                     : AV_PIX_FMT_NONE;
    if (format == AV_PIX_FMT_NONE)
        return NAN;

    struct SwsContext *context =
        sws_getContext(frames->info.width, frames->info.height, format, out->info.width,
                       out->info.height, format, SWS_LANCZOS, NULL, NULL, NULL);
    if (!context)
        bench_fail("swscale", "it cannot scale these frames");

    const double begin = bench_ms();
    for (const GstVideoFrame *in = frames; in < frames + n; in++)
        if (sws_scale(context, (const uint8_t *const *)in->data, in->info.stride, 0,
                      in->info.height, (uint8_t *const *)out->data, out->info.stride) <= 0)
            bench_fail("swscale", "it failed");
    const double ms = bench_ms() - begin;
    sws_freeContext(context);
    return ms;
}

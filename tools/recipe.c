/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/recipe.h"

#include "tools/alpha.h"

enum {
    BLACK = 0,
    WHITE = 255,
    ICC_SPACE_OFFSET = 16, /* of the four letters that name a profile's colour space */
};

/* Tone mapping ends in 8 bits. */
static gboolean keeps_depth(const Source *source, const Codec *codec)
{
    return codec->deep && source->input->is_picture && pixels_depth(&source->pixels) > 8 &&
           !pixels_are_hdr(&source->pixels);
}

static enum AVPixelFormat choose_format(const Job *job, const Source *source, const Codec *codec,
                                        gboolean keeps_alpha)
{
    const gboolean adds_colour =
        options_have(job->options, "view") || options_have(job->options, "fill-color");
    const gboolean is_deep = keeps_depth(source, codec);

    if (pixels_are_hdr(&source->pixels) && codec->hdr_format != AV_PIX_FMT_NONE)
        return codec->hdr_format;
    if (keeps_alpha)
        return is_deep ? codec->deep->alpha_format : codec->alpha_format;
    if (pixels_are_grey(&source->pixels) && codec->grey_format != AV_PIX_FMT_NONE && !adds_colour)
        return is_deep ? codec->deep->grey_format : codec->grey_format;
    return is_deep ? codec->deep->format : codec->format;
}

static GBytes *find_profile(const Source *source)
{
    GBytes *tagged = source->tags ? picture_tags_profile(source->tags) : NULL;

    return tagged ? g_bytes_ref(tagged)
                  : side_data(source->input->video, AV_PKT_DATA_ICC_PROFILE, source->first,
                              AV_FRAME_DATA_ICC_PROFILE);
}

static GBytes *choose_profile(Job *job, const Source *source, const Recipe *recipe)
{
    g_autoptr(GBytes) profile = find_profile(source);
    const gchar *space = pixels_are_grey(&recipe->encoded) ? "GRAY" : "RGB ";

    if (!profile)
        return NULL;
    if (!(recipe->container->holds & HOLDS_PROFILE))
        job_warn(job, "its ICC profile is dropped: %s cannot hold it.", recipe->container->name);
    else if (g_bytes_get_size(profile) < ICC_SPACE_OFFSET + strlen(space) ||
             memcmp((const gchar *)g_bytes_get_data(profile, NULL) + ICC_SPACE_OFFSET, space,
                    strlen(space)) != 0)
        job_warn(job,
                 "its ICC profile is dropped, as it describes other channels than the output has.");
    else
        return g_steal_pointer(&profile);
    return NULL;
}

static gboolean has_wide_gamut(const Pixels *pixels)
{
    return pixels->primaries == AVCOL_PRI_BT2020 || pixels->primaries == AVCOL_PRI_SMPTE431 ||
           pixels->primaries == AVCOL_PRI_SMPTE432;
}

static void name_losses(Job *job, const Source *source, const Recipe *recipe)
{
    const Container *container = recipe->container;
    const gint depth = pixels_depth(&source->pixels);
    g_autofree gchar *tags =
        source->tags && container->muxer ? picture_tags_describe(source->tags) : NULL;

    if (!(container->holds & HOLDS_MOTION) && !source->input->is_picture &&
        source->input->video->nb_frames != 1)
        job_warn(job, "only the first frame is kept, as %s holds one picture.", container->name);
    if (source->input->is_picture && source->input->demuxer->nb_streams > 1)
        job_warn(job, "its other layers, such as alpha, are dropped.");
    if (source->tags && picture_tags_has_pages(source->tags))
        job_warn(job, "only its first page is kept.");
    if (source->pixels.matrix == AVCOL_SPC_YCGCO && recipe->carved.matrix == AVCOL_SPC_RGB)
        job_warn(job, "its colours will be wrong, as FFmpeg cannot convert YCgCo to RGB.");
    if (tags)
        job_warn(job, "its %s data is dropped: %s cannot hold it.", tags, container->name);
    if (alpha_is_possible(source->first) && !alpha_is_carved(recipe->carved.format))
        job_warn(job, "alpha is dropped, as it does not go with HDR.");

    if (pixels_are_hdr(&source->pixels) && !pixels_are_hdr(&recipe->encoded))
        job_warn(job,
                 pixels_can_map_tones() ? "HDR is mapped to ordinary colours: %s cannot hold it."
                                        : "HDR is dropped: %s cannot hold it. Colours will be "
                                          "dull, as FFmpeg lacks zscale.",
                 container->name);
    else if (has_wide_gamut(&source->pixels) && !(container->holds & HOLDS_TRACKS) &&
             recipe->codec != &codec_png && !recipe->profile)
        job_warn(job, "its wide gamut is dropped, so colours will be paler: png can hold it.");
    else if (source->input->is_picture && depth > pixels_depth(&recipe->carved))
        job_warn(job, "its %d bits a channel become 8.", depth);
}

Recipe recipe_choose(Job *job, const Source *source, const Container *container)
{
    const Container *like =
        container ? container : container_named(source->input->is_picture ? "png" : "mkv");
    const gboolean is_video = !!(like->holds & HOLDS_TRACKS),
                   is_hdr = is_video && pixels_are_hdr(&source->pixels);
    const Codec *codec = job->options->codec ? job->options->codec
                         : is_hdr            ? like->hdr_codec
                                             : like->codec;
    const gboolean has_alpha = alpha_is_possible(source->first) && !is_hdr,
                   keeps_alpha = has_alpha && like->holds & HOLDS_ALPHA &&
                                 codec->alpha_format != AV_PIX_FMT_NONE;
    const Pixels colours = is_hdr ? source->pixels : pixels_without_hdr(&source->pixels);
    Recipe recipe = {container, codec,
                     .encoded = pixels_in_format(
                         &colours, choose_format(job, source, codec, keeps_alpha), source->shown.h),
                     .ground = keeps_alpha || !container ? KEEP_ALPHA
                               : is_video                ? BLACK
                                                         : WHITE};

    /* Video is carved as it is encoded, so that its frames need no conversion after that. */
    if (keeps_depth(source, codec))
        recipe.carved = pixels_in_format(&colours, AV_PIX_FMT_RGBA64, 0);
    else if (has_alpha || !is_video)
        recipe.carved =
            pixels_in_format(&colours, has_alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24, 0);
    else
        recipe.carved = recipe.encoded;
    if (!container)
        return recipe;

    recipe.profile = choose_profile(job, source, &recipe);
    name_losses(job, source, &recipe);
    /* Viewers show a picture without a description as players show ordinary video. */
    if (!is_video && (recipe.profile || !(source->input->is_picture || has_wide_gamut(&colours)))) {
        recipe.encoded.primaries = AVCOL_PRI_UNSPECIFIED;
        recipe.encoded.transfer = AVCOL_TRC_UNSPECIFIED;
    }
    return recipe;
}

void recipe_clear(Recipe *recipe)
{
    g_clear_pointer(&recipe->profile, g_bytes_unref);
}

gboolean recipe_holds_motion(const Recipe *recipe)
{
    return !recipe->container || recipe->container->holds & HOLDS_MOTION;
}

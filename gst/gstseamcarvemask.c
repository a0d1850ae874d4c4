/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvemask.h"

#include <errno.h>
#include <gst/video/video.h>
#include <stdio.h>
#include <string.h>

#include "gstseamcarveerror.h"

/* A file that takes longer than this to decode counts as damaged. */
#define DECODE_TIMEOUT (20 * GST_SECOND)

enum {
    READ_BLOCK_BYTES = 1 << 20,
    CLEAR_ALPHA = 32,   /* of 255: a pixel below this counts as transparent */
    OPAQUE_ALPHA = 224, /* of 255: a pixel from this up counts as opaque */
};

static gpointer G_GNUC_PRINTF(2, 3) fail(GError **error, const gchar *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, format, arguments));
    va_end(arguments);
    return NULL;
}

/* Returns the description of a pipeline that decodes the file. The file's first bytes decide
 * between PNG and JPEG; its name does not matter. */
static const gchar *choose_pipeline(const gchar *location, GError **error)
{
#define PIPELINE(decoder)                                                                          \
    "filesrc name=file ! " decoder " ! videoconvert ! video/x-raw,format=RGBA ! fakesink "         \
    "name=sink"
    guint8 start[4] = {0};

    if (g_file_test(location, G_FILE_TEST_EXISTS) && !g_file_test(location, G_FILE_TEST_IS_REGULAR))
        return fail(error, "It is not a file.");
    FILE *file = fopen(location, "rb");
    if (!file)
        return fail(error, "%s.", g_strerror(errno));
    const gboolean is_read = fread(start, sizeof start, 1, file) == 1;
    fclose(file);

    if (is_read && !memcmp(start, "\x89PNG", 4))
        return PIPELINE(" pngdec");
    if (is_read && !memcmp(start, "\xff\xd8\xff", 3))
        return PIPELINE(" jpegdec");
    return fail(error, "It is neither PNG nor JPEG.");
#undef PIPELINE
}

static GstSample *decode(const gchar *description, const gchar *location, GError **error)
{
    g_autoptr(GstElement) pipeline =
        gst_parse_launch_full(description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
    GstSample *sample = NULL;

    if (!pipeline)
        return fail(error, "That needs GStreamer's base and good plugins.");
    gst_object_ref_sink(pipeline);
    gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "file::location", location, "file::blocksize",
                        READ_BLOCK_BYTES, NULL);
    gst_element_set_state(pipeline, GST_STATE_PAUSED);
    g_autoptr(GstMessage) outcome = gst_bus_timed_pop_filtered(
        GST_ELEMENT_BUS(pipeline), DECODE_TIMEOUT, GST_MESSAGE_ASYNC_DONE | GST_MESSAGE_ERROR);
    if (outcome && GST_MESSAGE_TYPE(outcome) == GST_MESSAGE_ASYNC_DONE)
        gst_child_proxy_get(GST_CHILD_PROXY(pipeline), "sink::last-sample", &sample, NULL);
    gst_element_set_state(pipeline, GST_STATE_NULL);
    return sample ? sample
                  : fail(error, "It is damaged, or of a kind that GStreamer cannot decode.");
}

/* Returns one mask level for each pixel of an RGBA frame, with no padding between rows. The level
 * is normally the brightest channel times alpha. In a layer that was painted over transparency, it
 * is alpha alone, so that paint of any colour marks. A picture counts as such a layer if it has
 * transparent pixels, unless its opaque pixels include both dark and bright ones. The first pass
 * finds that out, and the second uses it. */
static guint8 *to_levels(const GstVideoFrame *frame, CarveSize size, GError **error)
{
    guint8 *levels = g_try_malloc_n(size.width, size.height);
    gboolean has_clear = FALSE, has_dark = FALSE, has_bright = FALSE;

    if (!levels)
        return fail(error, "Out of memory.");
    for (gint pass = 0; pass < 2; pass++) {
        const gboolean by_alpha = has_clear && !(has_dark && has_bright);
        guint8 *level = levels;

        for (gint y = 0; y < size.height; y++) {
            const guint8 *rgba =
                (guint8 *)frame->data[0] + (gssize)y * GST_VIDEO_FRAME_PLANE_STRIDE(frame, 0);
            for (gint x = 0; x < size.width; x++, rgba += 4) {
                const gint brightness = MAX(MAX(rgba[0], rgba[1]), rgba[2]);
                has_clear |= rgba[3] < CLEAR_ALPHA;
                has_dark |= rgba[3] >= OPAQUE_ALPHA && brightness < CARVE_MASK_LOW;
                has_bright |= rgba[3] >= OPAQUE_ALPHA && brightness >= CARVE_MASK_HIGH;
                *level++ = by_alpha ? rgba[3] : brightness * rgba[3] / 255;
            }
        }
    }
    return levels;
}

/* A segmentation model writes a label map: 0 for the background, and 1, 2, ... for objects. Those
 * levels are too dark to mark anything. If the picture is such a map, this marks every object in
 * full. */
static void binarise_labels(guint8 *levels, gsize n)
{
    if (!memchr(levels, 0, n))
        return;
    for (gsize i = 0; i < n; i++)
        if (levels[i] >= CARVE_MASK_LOW)
            return;
    for (gsize i = 0; i < n; i++)
        levels[i] = levels[i] ? G_MAXUINT8 : 0;
}

static guint8 *read_mask(const gchar *location, CarveSize *size, GError **error)
{
    const gchar *description = choose_pipeline(location, error);
    g_autoptr(GstSample) sample = description ? decode(description, location, error) : NULL;
    GstVideoFrame frame;
    GstVideoInfo info;

    if (!sample)
        return NULL;
    if (!gst_video_info_from_caps(&info, gst_sample_get_caps(sample)) ||
        !gst_video_frame_map(&frame, &info, gst_sample_get_buffer(sample), GST_MAP_READ))
        return fail(error, "Its pixels cannot be read.");
    *size = (CarveSize){info.width, info.height};
    guint8 *levels = to_levels(&frame, *size, error);
    gst_video_frame_unmap(&frame);
    if (levels)
        binarise_labels(levels, (gsize)size->width * size->height);
    return levels;
}

static gboolean is_set(const gchar *location)
{
    return location && *location;
}

static gboolean load_mask(GstElement *element, CarveEngine *engine, CarveMaskKind kind,
                          const gchar *location)
{
    g_autoptr(GError) error = NULL;
    CarveSize size = {0};
    g_autofree guint8 *levels = is_set(location) ? read_mask(location, &size, &error) : NULL;

    if (!error &&
        carve_set_mask(engine, kind, levels ? &(CarveMask){levels, size.width, size} : NULL) ==
            CARVE_OK)
        return TRUE;

    g_autofree gchar *name = g_filename_display_name(location);
    GST_ELEMENT_ERROR(
        element, RESOURCE, OPEN_READ,
        ("Cannot read the mask \"%s\": %s", name, error ? error->message : carve_error(engine)),
        (NULL));
    return FALSE;
}

gboolean gst_seam_carve_mask_load_changed(GstElement *element, GstSeamCarveProps *props,
                                          CarveEngine *engine)
{
    for (CarveMaskKind kind = 0; kind < CARVE_N_MASKS; kind++) {
        GST_OBJECT_LOCK(element);
        const gboolean changed = props->changed_masks >> kind & 1;
        g_autofree gchar *location = changed ? g_strdup(props->mask_locations[kind]) : NULL;
        props->changed_masks &= ~(1u << kind);
        GST_OBJECT_UNLOCK(element);

        if (changed && !load_mask(element, engine, kind, location))
            return FALSE;
    }
    return TRUE;
}

gboolean gst_seam_carve_mask_load_all(GstElement *element, GstSeamCarveProps *props,
                                      CarveEngine *engine)
{
    GST_OBJECT_LOCK(element);
    props->changed_masks = G_MAXUINT;
    GST_OBJECT_UNLOCK(element);
    return gst_seam_carve_mask_load_changed(element, props, engine);
}

gboolean gst_seam_carve_mask_removes(GstElement *element, const GstSeamCarveProps *props)
{
    GST_OBJECT_LOCK(element);
    const gboolean removes = is_set(props->mask_locations[CARVE_MASK_REMOVE]);
    GST_OBJECT_UNLOCK(element);
    return removes;
}

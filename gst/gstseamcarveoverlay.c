/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveoverlay.h"

#include <math.h>
#include <string.h>

enum {
    PIXEL_SIZE = 4, /* bytes, in both of the formats that an overlay can have */
};

/* Returns the nearest edge between `n` pixels that are drawn from `start` over `length`. */
static gint edge_at(gdouble place, gint start, gint length, guint n)
{
    return (gint)CLAMP(round((place - start) * n / length), 0, n);
}

/* Returns which of an overlay's pixels a pane shows, if they are drawn over `box` of the input. It
 * is at least one. */
static CarveBox part_shown(const GstSeamCarvePane *pane, CarveBox box, const GstVideoMeta *pixels)
{
    const CarveArea from = pane->from;
    const CarveSize in = pane->map.in;
    const gint left = edge_at(from.x * in.width, box.x, box.width, pixels->width),
               right = edge_at((from.x + from.width) * in.width, box.x, box.width, pixels->width),
               top = edge_at(from.y * in.height, box.y, box.height, pixels->height),
               bottom =
                   edge_at((from.y + from.height) * in.height, box.y, box.height, pixels->height);

    return (CarveBox){MIN(left, (gint)pixels->width - 1), MIN(top, (gint)pixels->height - 1),
                      MAX(right - left, 1), MAX(bottom - top, 1)};
}

/* Returns NULL if the pixels cannot be read. */
static GstBuffer *copy_part(GstVideoMeta *pixels, CarveBox part)
{
    const gsize row_size = (gsize)part.width * PIXEL_SIZE;
    GstMapInfo map;
    gpointer data;
    gint stride;

    if (!gst_video_meta_map(pixels, 0, &map, &data, &stride, GST_MAP_READ))
        return NULL;

    guint8 *rows = g_malloc(row_size * part.height);
    for (gint y = 0; y < part.height; y++)
        memcpy(rows + y * row_size,
               (guint8 *)data + (gssize)(part.y + y) * stride + (gssize)part.x * PIXEL_SIZE,
               row_size);
    gst_video_meta_unmap(pixels, 0, &map);

    GstBuffer *copy = gst_buffer_new_wrapped(rows, row_size * part.height);
    gst_buffer_add_video_meta(copy, GST_VIDEO_FRAME_FLAG_NONE, pixels->format, part.width,
                              part.height);
    return copy;
}

/* Returns NULL if no pane shows the rectangle. */
static GstVideoOverlayRectangle *move_rectangle(const GstSeamCarvePanes *panes,
                                                const GstSeamCarveCrop *crop,
                                                GstVideoOverlayRectangle *rectangle)
{
    const GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags(rectangle);
    guint width, height;
    CarveBox box, to;

    gst_video_overlay_rectangle_get_render_rectangle(rectangle, &box.x, &box.y, &width, &height);
    box =
        gst_seam_carve_crop_box(crop->in_caps, (CarveBox){box.x, box.y, (gint)MIN(width, G_MAXINT),
                                                          (gint)MIN(height, G_MAXINT)});
    const GstSeamCarvePane *pane = gst_seam_carve_panes_find(panes, box, &to);
    if (!pane)
        return NULL;

    GstBuffer *whole = gst_video_overlay_rectangle_get_pixels_unscaled_raw(rectangle, flags);
    GstVideoMeta *meta = gst_buffer_get_video_meta(whole);
    const CarveBox part = part_shown(pane, box, meta);
    g_autoptr(GstBuffer) pixels =
        (guint)part.width == meta->width && (guint)part.height == meta->height
            ? gst_buffer_ref(whole)
            : copy_part(meta, part);
    if (!pixels)
        return NULL;

    GstVideoOverlayRectangle *moved =
        gst_video_overlay_rectangle_new_raw(pixels, to.x, to.y, to.width, to.height, flags);
    gst_video_overlay_rectangle_set_global_alpha(
        moved, gst_video_overlay_rectangle_get_global_alpha(rectangle));
    return moved;
}

static void move_composition(const GstSeamCarvePanes *panes, const GstSeamCarveCrop *crop,
                             GstVideoOverlayComposition *composition, GstBuffer *output)
{
    g_autoptr(GstVideoOverlayComposition) moved = gst_video_overlay_composition_new(NULL);

    for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(composition); i++) {
        g_autoptr(GstVideoOverlayRectangle) rectangle = move_rectangle(
            panes, crop, gst_video_overlay_composition_get_rectangle(composition, i));
        if (rectangle)
            gst_video_overlay_composition_add_rectangle(moved, rectangle);
    }
    if (gst_video_overlay_composition_n_rectangles(moved))
        gst_buffer_add_video_overlay_composition_meta(output, moved);
}

void gst_seam_carve_overlay_move(const GstSeamCarvePanes *panes, const GstSeamCarveCrop *crop,
                                 GstBuffer *input, GstBuffer *output)
{
    gpointer state = NULL;

    for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered(
                             input, &state, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE));)
        move_composition(panes, crop, ((GstVideoOverlayCompositionMeta *)meta)->overlay, output);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* effect VIDEO [SINK]: the "content-aware scale" effect. It carves harder and harder, and scales
 * back. */

#include "play.h"

#define WIDTH 480
#define HEIGHT 270

static GstPadProbeReturn tighten(GstPad *pad, GstPadProbeInfo *info, gpointer carver)
{
    const gdouble seconds = (gdouble)GST_BUFFER_PTS(info->data) / GST_SECOND,
                  share = MAX(1 - seconds / 8, 0.3);

    g_object_set(carver, "width", (gint)(WIDTH * share), "height", (gint)(HEIGHT * share), NULL);
    return GST_PAD_PROBE_OK;
}

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    if (argc < 2) {
        g_printerr("usage: effect VIDEO [SINK]\n");
        return EXIT_FAILURE;
    }

#define SCALE                                                                                      \
    "videoscale add-borders=false ! capsfilter "                                                   \
    "caps=video/x-raw,pixel-aspect-ratio=1/1,width=" G_STRINGIFY(WIDTH) ",height=" G_STRINGIFY(    \
        HEIGHT)
    g_autoptr(GstElement) filter = gst_object_ref_sink(gst_parse_bin_from_description(
        "videoconvert ! " SCALE " ! seamcarve name=carver mode=exact max-frame-delay=0 ! " SCALE
        " ! videoconvert",
        TRUE, NULL));
    g_autoptr(GstElement) carver = gst_bin_get_by_name(GST_BIN(filter), "carver");
    if (!carver) {
        g_printerr("GStreamer does not find seamcarve.\n");
        return EXIT_FAILURE;
    }
    g_autoptr(GstPad) pad = gst_element_get_static_pad(carver, "sink");
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, tighten, carver, NULL);
    return play_file(argv[1], filter, argc > 2 ? argv[2] : "autovideosink");
}

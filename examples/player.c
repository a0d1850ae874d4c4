/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* player VIDEO [SINK]: the picture fills its window. Drag the window's edge, and it is carved to
 * fit. */

#include "play.h"

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    if (argc < 2) {
        g_printerr("usage: player VIDEO [SINK]\n");
        return EXIT_FAILURE;
    }

    /* With no size set, the element takes what downstream prefers, and ximagesink prefers the size
     * of its window. Without a look-ahead, a new size shows at once. */
    g_autoptr(GstElement) filter = gst_object_ref_sink(
        gst_parse_bin_from_description("videoconvert ! seamcarve lookahead=0", TRUE, NULL));
    return play_file(argv[1], filter, argc > 2 ? argv[2] : "ximagesink");
}

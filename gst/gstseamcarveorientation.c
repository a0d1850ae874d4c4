/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveorientation.h"

enum {
    EXIF_UPRIGHT = 1,
};

/* The tag's values, by their numbers in EXIF. */
static const gchar *const names[] = {
    [1] = "rotate-0",        [2] = "flip-rotate-0", [3] = "rotate-180",     [4] = "flip-rotate-180",
    [5] = "flip-rotate-270", [6] = "rotate-90",     [7] = "flip-rotate-90", [8] = "rotate-270",
};

/* Returns 0 if the tag is absent, or has none of its eight values. */
static gint exif_number(const GstTagList *tags)
{
    const gchar *name = NULL;

    gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &name);
    for (gint number = EXIF_UPRIGHT; number < (gint)G_N_ELEMENTS(names); number++)
        if (!g_strcmp0(name, names[number]))
            return number;
    return 0;
}

void gst_seam_carve_orientation_update(GstSeamCarveOrientation *self, GstEvent *event)
{
    if (GST_EVENT_TYPE(event) == GST_EVENT_TAG) {
        GstTagList *tags;

        gst_event_parse_tag(event, &tags);
        if (gst_tag_list_get_scope(tags) == GST_TAG_SCOPE_GLOBAL)
            self->global = exif_number(tags);
        else
            self->stream = exif_number(tags);
    } else if (GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START) {
        const gchar *id = NULL;

        /* A stream may be announced again, without its tags. */
        gst_event_parse_stream_start(event, &id);
        const guint hash = g_str_hash(id ? id : "");
        if (hash != self->stream_hash)
            *self = (GstSeamCarveOrientation){.stream_hash = hash};
    }
}

gint gst_seam_carve_orientation_get(const GstSeamCarveOrientation *self)
{
    return self->stream ? self->stream : self->global ? self->global : EXIF_UPRIGHT;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvesteering.h"

#include <math.h>

#include "gstseamcarveerror.h"
#include "gstseamcarvemask.h"

#define ROI_API GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE

static gboolean is_set(const gchar *location)
{
    return location && *location;
}

static gboolean load_mask(GstElement *element, CarveEngine *engine, CarveMaskKind kind,
                          const gchar *location)
{
    g_autoptr(GError) error = NULL;
    CarveSize size = {0};
    g_autofree guint8 *levels =
        is_set(location) ? gst_seam_carve_mask_read(location, &size, &error) : NULL;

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

static gboolean load_changed_masks(GstSeamCarveSteering *self, CarveEngine *engine)
{
    for (CarveMaskKind kind = 0; kind < CARVE_N_MASKS; kind++) {
        GST_OBJECT_LOCK(self->element);
        const gboolean changed = self->props->changed_masks >> kind & 1;
        g_autofree gchar *location = changed ? g_strdup(self->props->mask_locations[kind]) : NULL;
        self->props->changed_masks &= ~(1u << kind);
        GST_OBJECT_UNLOCK(self->element);

        if (changed && !load_mask(self->element, engine, kind, location))
            return FALSE;
    }
    return TRUE;
}

gboolean gst_seam_carve_steering_start(GstSeamCarveSteering *self, CarveEngine *engine)
{
    GST_OBJECT_LOCK(self->element);
    self->props->changed_masks = G_MAXUINT;
    self->map.in = (CarveSize){0, 0};
    GST_OBJECT_UNLOCK(self->element);
    self->warned_of_overflow = FALSE;
    return load_changed_masks(self, engine);
}

gboolean gst_seam_carve_steering_removes(const GstSeamCarveSteering *self)
{
    GST_OBJECT_LOCK(self->element);
    const gboolean removes = is_set(self->props->mask_locations[CARVE_MASK_REMOVE]);
    GST_OBJECT_UNLOCK(self->element);
    return removes;
}

static gboolean read_box(CarveBox *box, const GValue *numbers)
{
    gint *const members[] = {&box->x, &box->y, &box->width, &box->height};

    if (!GST_VALUE_HOLDS_ARRAY(numbers) ||
        gst_value_array_get_size(numbers) != G_N_ELEMENTS(members))
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(members); i++) {
        GValue real = G_VALUE_INIT;
        if (!g_value_transform(gst_value_array_get_value(numbers, i),
                               g_value_init(&real, G_TYPE_DOUBLE)))
            return FALSE;
        *members[i] = (gint)lrint(fmin(fmax(g_value_get_double(&real), G_MININT), G_MAXINT));
    }
    return box->width >= 0 && box->height >= 0;
}

/* Returns how many there are, or -1 if they are not boxes. A single one may stand alone. */
static gint read_regions(CarveRegion *regions, const GValue *array)
{
    const guint n = gst_value_array_get_size(array);

    regions[0].is_detected = FALSE;
    if (read_box(&regions[0].box, array))
        return 1;
    for (guint i = 0; i < n; i++) {
        if (i == CARVE_MAX_REGIONS ||
            !read_box(&regions[i].box, gst_value_array_get_value(array, i)))
            return -1;
        regions[i].is_detected = FALSE;
    }
    return (gint)n;
}

static gboolean type_counts(const gchar *types, GQuark type)
{
    g_auto(GStrv) names = g_strsplit(types ? types : "", ",", 0);

    for (gchar **name = names; *name; name++)
        if (g_str_equal(g_strstrip(*name), "*") || !g_strcmp0(*name, g_quark_to_string(type)))
            return TRUE;
    return FALSE;
}

/* Detectors give a box that starts outside the frame as a negative number, cast. */
static CarveBox box_of(const GstVideoRegionOfInterestMeta *roi)
{
    return (CarveBox){(gint)roi->x, (gint)roi->y, (gint)MIN(roi->w, G_MAXINT),
                      (gint)MIN(roi->h, G_MAXINT)};
}

gboolean gst_seam_carve_steering_prepare(GstSeamCarveSteering *self, CarveEngine *engine,
                                         GstBuffer *buffer, CarveFrame *frame)
{
    GstVideoRegionOfInterestMeta *roi;
    gpointer state = NULL;

    GST_OBJECT_LOCK(self->element);
    const CarveStatus status = carve_set_controls(engine, &self->props->controls);
    gint n = read_regions(self->regions, &self->props->regions);
    while (n >= 0 && n < CARVE_MAX_REGIONS &&
           (roi = (gpointer)gst_buffer_iterate_meta_filtered(buffer, &state, ROI_API)))
        if (type_counts(self->props->roi_types, roi->roi_type))
            self->regions[n++] = (CarveRegion){box_of(roi), TRUE};
    GST_OBJECT_UNLOCK(self->element);

    if (status != CARVE_OK)
        gst_seam_carve_post_error(self->element, engine, status);
    else if (n < 0)
        GST_ELEMENT_ERROR(self->element, LIBRARY, SETTINGS,
                          ("The regions must be up to %d boxes, as <<x, y, width, height>, ...>.",
                           CARVE_MAX_REGIONS),
                          (NULL));
    frame->regions = self->regions;
    frame->n_regions = n;
    return status == CARVE_OK && n >= 0 && load_changed_masks(self, engine);
}

void gst_seam_carve_steering_follow(GstSeamCarveSteering *self, const CarveMap *map,
                                    GstBuffer *input, GstBuffer *output)
{
    GstVideoRegionOfInterestMeta *roi;
    gpointer state = NULL;

    while ((roi = (gpointer)gst_buffer_iterate_meta_filtered(input, &state, ROI_API))) {
        const CarveBox box = carve_map_box(map, box_of(roi));
        if (!box.width)
            continue;

        GstVideoRegionOfInterestMeta *moved = gst_buffer_add_video_region_of_interest_meta_id(
            output, roi->roi_type, box.x, box.y, box.width, box.height);
        moved->id = roi->id;
        moved->parent_id = roi->parent_id;
        for (const GList *param = roi->params; param; param = param->next)
            gst_video_region_of_interest_meta_add_param(moved, gst_structure_copy(param->data));
    }

    GST_OBJECT_LOCK(self->element);
    self->map = *map;
    GST_OBJECT_UNLOCK(self->element);
    if (map->overflowed && !self->warned_of_overflow) {
        self->warned_of_overflow = TRUE;
        GST_ELEMENT_WARNING(
            self->element, STREAM, FAILED,
            ("What is protected does not fit %dx%d, so it is %s.", map->out.width, map->out.height,
             self->props->params.mode == CARVE_MODE_REFRAME ? "cropped" : "scaled evenly"),
            (NULL));
    }
}

GstEvent *gst_seam_carve_steering_navigate(GstSeamCarveSteering *self, GstEvent *event)
{
    const GstStructure *fields = gst_event_get_structure(event);
    gdouble x, y;

    if (!fields || !gst_structure_get_double(fields, "pointer_x", &x) ||
        !gst_structure_get_double(fields, "pointer_y", &y))
        return event;

    GST_OBJECT_LOCK(self->element);
    if (self->map.in.width)
        carve_map_back(&self->map, &x, &y);
    GST_OBJECT_UNLOCK(self->element);
    event = gst_event_make_writable(event);
    gst_structure_set(gst_event_writable_structure(event), "pointer_x", G_TYPE_DOUBLE, x,
                      "pointer_y", G_TYPE_DOUBLE, y, NULL);
    return event;
}

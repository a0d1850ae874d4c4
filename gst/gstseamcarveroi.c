/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveroi.h"

#include <math.h>

#include "gstseamcarve.h"
#include "gstseamcarveanalytics.h"
#include "gstseamcarveerror.h"
#include "gstseamcarveoverlay.h"

#define ROI_API GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE

void gst_seam_carve_roi_reset(GstSeamCarveRoi *self)
{
    GST_OBJECT_LOCK(self->element);
    self->panes->count = 0;
    self->crop = (GstSeamCarveCrop){0};
    GST_OBJECT_UNLOCK(self->element);
    self->warned_of_overflow = FALSE;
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

/* Reads a value of the regions property, which is an array of boxes or a single box. Returns the
 * number of boxes, or -1 if there are too many or one is malformed. */
static gint read_regions(CarveRegion regions[CARVE_MAX_REGIONS], const GValue *array)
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

gboolean gst_seam_carve_regions_are_valid(const GValue *array)
{
    CarveRegion regions[CARVE_MAX_REGIONS];
    return read_regions(regions, array) >= 0;
}

static gboolean is_listed(gchar **types, GQuark type)
{
    for (gchar **name = types; *name; name++)
        if (g_str_equal(g_strstrip(*name), "*") || !g_strcmp0(*name, g_quark_to_string(type)))
            return TRUE;
    return FALSE;
}

static CarveClass class_of(GQuark type)
{
    const gchar *name = g_quark_to_string(type);

    if (!g_strcmp0(name, "face"))
        return CARVE_CLASS_FACE;
    return !g_strcmp0(name, "text") || !g_strcmp0(name, "caption") ? CARVE_CLASS_TEXT
                                                                   : CARVE_CLASS_OBJECT;
}

/* The meta's fields are unsigned. For a box that starts left of the frame or above it, detectors
 * store a negative number in them, which the cast restores. */
static CarveBox box_of(const GstVideoRegionOfInterestMeta *roi)
{
    return (CarveBox){(gint)roi->x, (gint)roi->y, (gint)MIN(roi->w, G_MAXINT),
                      (gint)MIN(roi->h, G_MAXINT)};
}

/* Detectors give it in a param named "detection". Returns NaN if there is none. */
static gdouble confidence_of(GstVideoRegionOfInterestMeta *roi)
{
    const GstStructure *param = gst_video_region_of_interest_meta_get_param(roi, "detection");
    const GValue *given = param ? gst_structure_get_value(param, "confidence") : NULL;
    GValue real = G_VALUE_INIT;

    return given && g_value_transform(given, g_value_init(&real, G_TYPE_DOUBLE))
               ? g_value_get_double(&real)
               : NAN;
}

static void read_roi_metas(GstBuffer *buffer, GArray *objects)
{
    GstVideoRegionOfInterestMeta *roi;
    gpointer state = NULL;

    while ((roi = (gpointer)gst_buffer_iterate_meta_filtered(buffer, &state, ROI_API))) {
        const GstSeamCarveObject object = {roi->roi_type, box_of(roi), confidence_of(roi)};
        g_array_append_val(objects, object);
    }
}

CarveStatus gst_seam_carve_roi_add_detections(GstSeamCarveRoi *self, GstBuffer *buffer,
                                              const GstSeamCarveCrop *crop, CarveEngine *engine)
{
    g_autoptr(GArray) objects = g_array_new(FALSE, FALSE, sizeof(GstSeamCarveObject));
    CarveStatus status = CARVE_OK;

    read_roi_metas(buffer, objects);
    gst_seam_carve_analytics_read(buffer, objects);
    if (!objects->len)
        return CARVE_OK;

    GST_OBJECT_LOCK(self->element);
    g_auto(GStrv) types = g_strsplit(self->props->roi_types ? self->props->roi_types : "", ",", 0);
    GST_OBJECT_UNLOCK(self->element);

    for (guint i = 0; i < objects->len && status == CARVE_OK; i++) {
        const GstSeamCarveObject *object = &g_array_index(objects, GstSeamCarveObject, i);
        /* A confidence that is negative or NaN is unknown, and the box then counts in full. */
        const CarveDetection detection = {
            sizeof detection, gst_seam_carve_crop_box(crop->stored, object->box),
            class_of(object->type), object->confidence >= 0 ? MIN(object->confidence, 1) : 1};

        if (object->box.width > 0 && object->box.height > 0 && is_listed(types, object->type))
            status = carve_add_detection(engine, &detection);
    }
    return status;
}

gboolean gst_seam_carve_roi_set_regions(GstSeamCarveRoi *self, CarveFrame *frame)
{
    GST_OBJECT_LOCK(self->element);
    const gint n = read_regions(self->regions, &self->props->regions);
    GST_OBJECT_UNLOCK(self->element);

    if (n < 0)
        GST_ELEMENT_ERROR(self->element, LIBRARY, SETTINGS,
                          ("The regions must be up to %d boxes, as <<x, y, width, height>, ...>.",
                           CARVE_MAX_REGIONS),
                          (NULL));
    frame->regions = self->regions;
    frame->n_regions = n;
    return n >= 0;
}

static void warn_of_overflow(GstSeamCarveRoi *self, const CarveEngine *engine)
{
    const CarveMap *map = carve_last_map(engine);

    if (!map->overflowed || self->warned_of_overflow)
        return;
    self->warned_of_overflow = TRUE;
    GST_ELEMENT_WARNING(
        self->element, STREAM, FAILED,
        ("What is protected does not fit %dx%d, so it is %s.", map->out.width, map->out.height,
         carve_active_mode(engine) == CARVE_MODE_REFRAME ? "cropped" : "scaled evenly"),
        (NULL));
}

static void move_roi_metas(const GstSeamCarveRoi *self, GstBuffer *input, GstBuffer *output)
{
    GstVideoRegionOfInterestMeta *roi;
    gpointer state = NULL;

    while ((roi = (gpointer)gst_buffer_iterate_meta_filtered(input, &state, ROI_API))) {
        CarveBox box = gst_seam_carve_crop_box(self->crop.stored, box_of(roi));
        if (!gst_seam_carve_panes_find(self->panes, box, &box))
            continue;

        GstVideoRegionOfInterestMeta *moved = gst_buffer_add_video_region_of_interest_meta_id(
            output, roi->roi_type, box.x, box.y, box.width, box.height);
        moved->id = roi->id;
        moved->parent_id = roi->parent_id;
        for (const GList *param = roi->params; param; param = param->next)
            gst_video_region_of_interest_meta_add_param(moved, gst_structure_copy(param->data));
    }
}

gboolean gst_seam_carve_roi_maps_meta(GType api)
{
    return api == ROI_API || api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE ||
           gst_seam_carve_analytics_is_meta(api);
}

void gst_seam_carve_roi_map_metas(GstSeamCarveRoi *self, const CarveEngine *engine,
                                  const GstSeamCarveCrop *crop, GstBuffer *input, GstBuffer *output)
{
    GST_OBJECT_LOCK(self->element);
    gst_seam_carve_panes_read(self->panes, engine);
    self->crop = *crop;
    GST_OBJECT_UNLOCK(self->element);

    move_roi_metas(self, input, output);
    gst_seam_carve_overlay_move(self->panes, crop, input, output);
    gst_seam_carve_analytics_move(self->panes, crop, input, output);
    warn_of_overflow(self, engine);
}

GstEvent *gst_seam_carve_roi_map_navigation(GstSeamCarveRoi *self, GstEvent *event)
{
    const GstStructure *fields = gst_event_get_structure(event);
    gdouble x, y;

    if (!fields || !gst_structure_get_double(fields, "pointer_x", &x) ||
        !gst_structure_get_double(fields, "pointer_y", &y))
        return event;

    GST_OBJECT_LOCK(self->element);
    gst_seam_carve_panes_map_back(self->panes, &x, &y);
    x += self->crop.in_caps.x;
    y += self->crop.in_caps.y;
    GST_OBJECT_UNLOCK(self->element);
    event = gst_event_make_writable(event);
    gst_structure_set(gst_event_writable_structure(event), "pointer_x", G_TYPE_DOUBLE, x,
                      "pointer_y", G_TYPE_DOUBLE, y, NULL);
    return event;
}

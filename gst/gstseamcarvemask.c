/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvemask.h"

#include "gstseamcarveerror.h"
#include "gstseamcarvemaskfile.h"

typedef struct FlushWatch {
    GstPad *pad;
    const CarveEngine *engine;
    gboolean has_flushed;
} FlushWatch;

static gboolean is_set(const gchar *location)
{
    return location && *location;
}

static gboolean never(gpointer unused)
{
    return FALSE;
}

/* A flush or a change to READY sets two flags, and either may be cleared too soon: the pad's by a
 * flush-stop that then waits for the stream lock, and the engine's by new caps. */
static gboolean is_flushing(gpointer data)
{
    FlushWatch *watch = data;

    GST_OBJECT_LOCK(watch->pad);
    watch->has_flushed |= GST_PAD_IS_FLUSHING(watch->pad);
    GST_OBJECT_UNLOCK(watch->pad);
    watch->has_flushed |= carve_peek(watch->engine) == CARVE_INTERRUPTED;
    return watch->has_flushed;
}

static GstFlowReturn post_error(GstElement *element, const gchar *location, const gchar *cause)
{
    g_autofree gchar *name = g_filename_display_name(location);

    GST_ELEMENT_ERROR(element, RESOURCE, OPEN_READ,
                      ("Cannot read the mask \"%s\": %s", name, cause), (NULL));
    return GST_FLOW_ERROR;
}

/* A protect mask can mark in part, but a remove mask cannot. */
static void warn_if_empty(GstElement *element, CarveMaskKind kind, const gchar *location,
                          guint8 peak)
{
    if (kind == CARVE_MASK_REMOVE ? peak >= CARVE_MASK_HIGH : peak > CARVE_MASK_LOW)
        return;

    g_autofree gchar *name = g_filename_display_name(location);
    GST_ELEMENT_WARNING(
        element, RESOURCE, SETTINGS,
        ("The mask \"%s\" is empty: it marks nothing. Paint what is to be %s white, on black.",
         name, kind == CARVE_MASK_REMOVE ? "removed" : "protected"),
        ("Its highest level is %d of 255.", peak));
}

static GstFlowReturn load(GstBaseTransform *trans, CarveEngine *engine, CarveMaskKind kind,
                          const gchar *location)
{
    GstElement *element = GST_ELEMENT(trans);
    FlushWatch watch = {trans->sinkpad, engine};
    g_auto(GstSeamCarveMaskReader) reader = {is_flushing, &watch};

    if (!is_set(location)) {
        carve_set_mask(engine, kind, NULL);
        return GST_FLOW_OK;
    }

    const GstSeamCarveMaskLevels levels = gst_seam_carve_mask_file_read(&reader, location);
    if (!levels.data)
        return reader.error ? post_error(element, location, reader.error->message)
                            : GST_FLOW_FLUSHING;

    const CarveStatus status =
        carve_set_mask(engine, kind, &(CarveMask){levels.data, levels.size.width, levels.size});
    g_free(levels.data);
    if (status != CARVE_OK)
        return post_error(element, location, carve_error(engine));
    warn_if_empty(element, kind, location, levels.peak);
    return GST_FLOW_OK;
}

gboolean gst_seam_carve_mask_start(GstElement *element, GstSeamCarveProps *props,
                                   CarveEngine *engine)
{
    const CarveMask blank = {(const guint8[]){0}, 1, {1, 1}};

    for (CarveMaskKind kind = 0; kind < CARVE_N_MASKS; kind++) {
        g_auto(GstSeamCarveMaskReader) reader = {never};

        GST_OBJECT_LOCK(element);
        g_autofree gchar *location = g_strdup(props->mask_locations[kind]);
        props->changed_masks |= 1u << kind;
        GST_OBJECT_UNLOCK(element);

        if (!is_set(location))
            continue;
        if (!gst_seam_carve_mask_file_check(&reader, location)) {
            post_error(element, location, reader.error->message);
            return FALSE;
        }
        carve_set_mask(engine, kind, &blank);
    }
    return TRUE;
}

GstFlowReturn gst_seam_carve_mask_load_changed(GstBaseTransform *trans, GstSeamCarveProps *props,
                                               CarveEngine *engine)
{
    GstFlowReturn flow = GST_FLOW_OK;

    for (CarveMaskKind kind = 0; kind < CARVE_N_MASKS && flow == GST_FLOW_OK; kind++) {
        GST_OBJECT_LOCK(trans);
        const gboolean changed = props->changed_masks >> kind & 1;
        g_autofree gchar *location = changed ? g_strdup(props->mask_locations[kind]) : NULL;
        props->changed_masks &= ~(1u << kind);
        GST_OBJECT_UNLOCK(trans);

        if (changed)
            flow = load(trans, engine, kind, location);
        if (flow == GST_FLOW_FLUSHING) {
            GST_OBJECT_LOCK(trans);
            props->changed_masks |= 1u << kind;
            GST_OBJECT_UNLOCK(trans);
        }
    }
    return flow;
}

gboolean gst_seam_carve_mask_removes(GstElement *element, const GstSeamCarveProps *props)
{
    GST_OBJECT_LOCK(element);
    const gboolean removes = is_set(props->mask_locations[CARVE_MASK_REMOVE]);
    GST_OBJECT_UNLOCK(element);
    return removes;
}

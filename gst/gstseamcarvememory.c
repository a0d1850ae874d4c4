/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvememory.h"

#include "gstseamcarvecaps.h"
#include "gstseamcarveconfig.h"
#include "gstseamcarveprivate.h"

#define OVERLAY_FEATURE GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION

static const gchar *const feature_names[] = {
    [CARVE_MEMORY_HOST] = GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY,
    [CARVE_MEMORY_CUDA] = GST_SEAM_CARVE_CUDA_FEATURE,
};

/* Whether a structure of `caps` names a kind of memory, and besides that overlays at most. */
static gboolean is_in(const GstCaps *caps, guint index, CarveMemory memory)
{
    const GstCapsFeatures *features = gst_caps_get_features(caps, index);

    if (gst_caps_features_is_any(features))
        return FALSE;

    const gboolean names_it = gst_caps_features_contains(features, feature_names[memory]);
    const guint n_known = names_it + gst_caps_features_contains(features, OVERLAY_FEATURE);
    return (names_it || memory == CARVE_MEMORY_HOST) &&
           gst_caps_features_get_size(features) <= n_known;
}

/* Returns the structures of `caps` that are in a kind of memory. */
static GstCaps *only_in(const GstCaps *caps, CarveMemory memory)
{
    GstCaps *chosen = gst_caps_new_empty();

    for (guint i = 0; i < gst_caps_get_size(caps); i++)
        if (is_in(caps, i, memory))
            gst_caps_append(chosen, gst_caps_copy_nth(caps, i));
    return chosen;
}

/* Returns those of `caps` whose format can be carved in a kind of memory, whatever their features.
 */
static GstCaps *with_known_format(const GstCaps *caps, CarveMemory memory)
{
    g_autoptr(GstCaps) formats = gst_seam_carve_caps_all(memory);

    gst_caps_set_features_simple(formats, gst_caps_features_new_any());
    return gst_caps_intersect_full((GstCaps *)caps, formats, GST_CAPS_INTERSECT_FIRST);
}

/* Until the element has started, it takes a GPU for granted, so that a pipeline can be linked. */
static gboolean may_use_cuda(GstSeamCarve *self)
{
    GST_OBJECT_LOCK(self);
    const gboolean may =
        self->queue.engine ? self->can_use_cuda : gst_seam_carve_props_allow_cuda(&self->props);
    GST_OBJECT_UNLOCK(self);
    return may;
}

gboolean gst_seam_carve_memory_is_cuda(GstSeamCarve *self, const GstCaps *caps)
{
    g_autoptr(GstCaps) known = with_known_format(caps, CARVE_MEMORY_CUDA);
    return !gst_caps_is_empty(known) && is_in(known, 0, CARVE_MEMORY_CUDA) && may_use_cuda(self);
}

gboolean gst_seam_carve_memory_is_opaque(GstSeamCarve *self, const GstCaps *caps)
{
    return !is_in(caps, 0, CARVE_MEMORY_HOST) && !gst_seam_carve_memory_is_cuda(self, caps);
}

gboolean gst_seam_carve_memory_keeps_size(const GstSeamCarveSize *size, const GstCaps *caps)
{
    const GstStructure *fields = gst_caps_get_structure(caps, 0);
    gint width, height, par_n = 1, par_d = 1;

    if (!gst_structure_get_int(fields, "width", &width) ||
        !gst_structure_get_int(fields, "height", &height))
        return FALSE;
    gst_structure_get_fraction(fields, "pixel-aspect-ratio", &par_n, &par_d);

    const GstVideoRectangle sides =
        gst_seam_carve_size_requested(size, width, height, par_n > 0 ? (gdouble)par_n / par_d : 1);
    return (!sides.w || sides.w == width) && (!sides.h || sides.h == height);
}

GstCaps *gst_seam_carve_memory_template_caps(void)
{
    GstCaps *caps = gst_seam_carve_caps_all(CARVE_MEMORY_HOST);

    gst_caps_append(caps, gst_seam_carve_caps_all(CARVE_MEMORY_CUDA));
    return gst_caps_merge(caps, gst_caps_from_string("video/x-raw(ANY)"));
}

static void narrow(GstCaps **caps, GstCaps *filter)
{
    gst_caps_take(caps, gst_caps_intersect_full(filter, *caps, GST_CAPS_INTERSECT_FIRST));
}

/* Returns those of `caps` whose size the properties are sure to keep. A range is no use even if it
 * holds such a size, since hardware decoders choose their memory by the features alone. */
static GstCaps *with_kept_size(const GstCaps *caps, const GstSeamCarveSize *size)
{
    const gboolean keeps_any = !size->width && !size->height && !size->aspect_n;
    GstCaps *kept = gst_caps_new_empty();

    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        g_autoptr(GstCaps) one = gst_caps_copy_nth(caps, i);

        if (keeps_any || gst_seam_carve_memory_keeps_size(size, one))
            gst_caps_append(kept, g_steal_pointer(&one));
    }
    return kept;
}

/* Returns what one structure in the memory `from` can be carved to or from, in the memory `to`. */
static GstCaps *counterpart(const GstCaps *one, CarveMemory from, CarveMemory to)
{
    g_autoptr(GstCaps) caps = gst_seam_carve_caps_any_size(one);

    if (from != to) {
        const gboolean has_overlays =
            gst_caps_features_contains(gst_caps_get_features(one, 0), OVERLAY_FEATURE);

        gst_caps_set_features(
            caps, 0,
            gst_caps_features_new(feature_names[to], has_overlays ? OVERLAY_FEATURE : NULL, NULL));
    }
    return with_known_format(caps, from == to ? to : CARVE_MEMORY_CUDA);
}

static GstCaps *carved_caps(const GstCaps *caps, gboolean has_cuda)
{
    GstCaps *same = gst_caps_new_empty(), *moved = gst_caps_new_empty();

    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        g_autoptr(GstCaps) one = gst_caps_copy_nth(caps, i);
        const CarveMemory memory = has_cuda && is_in(one, 0, CARVE_MEMORY_CUDA) ? CARVE_MEMORY_CUDA
                                                                                : CARVE_MEMORY_HOST,
                          other =
                              memory == CARVE_MEMORY_HOST ? CARVE_MEMORY_CUDA : CARVE_MEMORY_HOST;

        if (!is_in(one, 0, memory))
            continue;
        gst_caps_append(same, counterpart(one, memory, memory));
        if (has_cuda)
            gst_caps_append(moved, counterpart(one, memory, other));
    }
    return gst_caps_merge(same, moved);
}

static GstCaps *opaque_caps(const GstCaps *caps)
{
    GstCaps *opaque = gst_caps_new_empty();

    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        g_autoptr(GstCaps) one = gst_caps_copy_nth(caps, i);

        /* Any features include system memory, in which other formats must still be converted. */
        if (gst_caps_features_is_any(gst_caps_get_features(one, 0)))
            gst_caps_append(opaque, with_known_format(one, CARVE_MEMORY_HOST));
        else if (!is_in(one, 0, CARVE_MEMORY_HOST))
            gst_caps_append(opaque, g_steal_pointer(&one));
    }
    return opaque;
}

static gboolean names_cuda(const GstCaps *caps)
{
    g_autoptr(GstCaps) named = only_in(caps, CARVE_MEMORY_CUDA);
    return !gst_caps_is_empty(named);
}

static void add_pad(const GValue *pad, gpointer queue)
{
    g_queue_push_tail(queue, g_value_dup_object(pad));
}

/* Adds the pads through which data goes on in the same element, and returns whether there are any.
 */
static gboolean follow_inside(GstPad *pad, GQueue *pads)
{
    g_autoptr(GstIterator) links = gst_pad_iterate_internal_links(pad);
    const guint n_before = pads->length;

    if (links)
        gst_iterator_foreach(links, add_pad, pads);
    return pads->length > n_before;
}

/* Returns whether the next elements that look at frames, beyond queues and on every branch of a
 * tee, are made for CUDA memory. The caps that they allow cannot tell: videocrop, textoverlay and
 * videoconvert pass on any features, but then fail or do nothing, and filesink would write the
 * driver's padding. */
static gboolean neighbour_knows_cuda(GstPad *own)
{
    GQueue pads = G_QUEUE_INIT;
    gboolean knows = TRUE;

    g_queue_push_tail(&pads, gst_object_ref(own));
    while (knows && pads.length) {
        g_autoptr(GstPad) pad = g_queue_pop_head(&pads), peer = gst_pad_get_peer(pad);
        g_autoptr(GstCaps) caps = peer ? gst_pad_get_pad_template_caps(peer) : gst_caps_new_empty();

        if (gst_caps_is_any(caps) && follow_inside(peer, &pads))
            continue;
        /* An application's own source or sink has only the caps that it was given. */
        if (gst_caps_is_any(caps))
            gst_caps_take(&caps, gst_pad_query_caps(peer, NULL));
        knows = names_cuda(caps);
    }
    g_queue_clear_full(&pads, gst_object_unref);
    return knows;
}

/* NVIDIA's decoders choose CUDA memory as soon as it is offered. So an upstream that can also give
 * system memory is offered it only if the frames can then stay on the GPU. */
static gboolean withholds_cuda(GstBaseTransform *trans, const GstCaps *offer)
{
    g_autoptr(GstCaps) in_system = only_in(offer, CARVE_MEMORY_HOST);
    return !gst_caps_is_empty(in_system) &&
           !(neighbour_knows_cuda(trans->sinkpad) && neighbour_knows_cuda(trans->srcpad));
}

static GstCaps *without_cuda(GstCaps *caps)
{
    caps = gst_caps_make_writable(caps);
    for (guint i = gst_caps_get_size(caps); i-- > 0;)
        if (is_in(caps, i, CARVE_MEMORY_CUDA))
            gst_caps_remove_structure(caps, i);
    return caps;
}

GstCaps *gst_seam_carve_memory_transform_caps(GstSeamCarve *self, GstPadDirection direction,
                                              const GstCaps *caps, GstCaps *filter)
{
    GstPad *pad = GST_BASE_TRANSFORM_SINK_PAD(self);
    const GstSeamCarveSize size = gst_seam_carve_current_props(self).size;
    const gboolean has_cuda = may_use_cuda(self);
    g_autoptr(GstCaps) carved = carved_caps(caps, has_cuda), opaque = opaque_caps(caps);

    if (filter) {
        narrow(&carved, filter);
        narrow(&opaque, filter);
    }
    /* Before the pad can stream, a query only tests whether a link may work. */
    if (direction == GST_PAD_SRC && gst_pad_is_linked(pad) && gst_pad_is_active(pad))
        gst_caps_take(&opaque, gst_seam_carve_must_carve(self) ? gst_caps_new_empty()
                                                               : with_kept_size(opaque, &size));

    GstCaps *all = gst_caps_merge(g_steal_pointer(&carved), g_steal_pointer(&opaque));
    return has_cuda && filter && direction == GST_PAD_SRC &&
                   withholds_cuda(GST_BASE_TRANSFORM(self), all)
               ? without_cuda(all)
               : all;
}

GstCaps *gst_seam_carve_memory_prefer(GstSeamCarve *self, const GstCaps *in, GstCaps *allowed)
{
    const GstSeamCarveSize size = gst_seam_carve_current_props(self).size;
    const gboolean passes =
        gst_seam_carve_memory_keeps_size(&size, in) && !gst_seam_carve_must_carve(self);
    const gboolean stays_on_gpu =
        gst_seam_carve_memory_is_cuda(self, in) &&
        (passes || neighbour_knows_cuda(GST_BASE_TRANSFORM_SRC_PAD(self)));
    g_autoptr(GstCaps) best =
        only_in(allowed, stays_on_gpu ? CARVE_MEMORY_CUDA : CARVE_MEMORY_HOST);

    return gst_caps_ref(gst_caps_is_empty(best) ? allowed : best);
}

gboolean gst_seam_carve_memory_awaits_upstream(GstSeamCarve *self)
{
    GstBaseTransform *trans = GST_BASE_TRANSFORM(self);

    if (!self->opaque_caps || !GST_VIDEO_FILTER(self)->negotiated)
        return FALSE;

    const GstSeamCarveSize size = gst_seam_carve_current_props(self).size;
    if (!gst_seam_carve_must_carve(self) &&
        gst_seam_carve_memory_keeps_size(&size, self->opaque_caps))
        self->memory_request = GST_SEAM_CARVE_MEMORY_UNASKED;
    else if (self->memory_request == GST_SEAM_CARVE_MEMORY_UNASKED) {
        self->memory_request = GST_SEAM_CARVE_MEMORY_ASKED;
        gst_base_transform_reconfigure_sink(trans);
    }
    if (self->memory_request != GST_SEAM_CARVE_MEMORY_ASKED)
        return FALSE;
    /* New input caps will renegotiate the output. With the present ones, that would fail. */
    gst_pad_check_reconfigure(trans->srcpad);
    return TRUE;
}

void gst_seam_carve_memory_note_allocation(GstSeamCarve *self)
{
    if (self->memory_request != GST_SEAM_CARVE_MEMORY_ASKED)
        return;
    self->memory_request = GST_SEAM_CARVE_MEMORY_KEPT;
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
}

static CarveMemory memory_of(GstSeamCarve *self, const GstCaps *caps)
{
    return caps && gst_seam_carve_memory_is_cuda(self, caps) ? CARVE_MEMORY_CUDA
                                                             : CARVE_MEMORY_HOST;
}

void gst_seam_carve_memory_set_caps(GstSeamCarve *self, GstCaps *in, const GstCaps *out)
{
    gst_caps_replace(&self->opaque_caps,
                     in && gst_seam_carve_memory_is_opaque(self, in) ? in : NULL);
    self->pools.in = memory_of(self, in);
    self->pools.out = memory_of(self, out);
    self->memory_request = GST_SEAM_CARVE_MEMORY_UNASKED;
}

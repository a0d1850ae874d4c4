/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveconfig.h"

#include <math.h>

#include "gstseamcarvebackend.h"
#include "gstseamcarvecaps.h"
#include "gstseamcarveerror.h"
#include "gstseamcarvemask.h"
#include "gstseamcarveoptions.h"

/* The most video that exact mode holds by default. A queue takes one second by default, so holding
 * more could fill the queue of another stream from the same demuxer, and stall both. */
#define MAX_AUTOMATIC_DELAY (500 * GST_MSECOND)
/* The duration assumed for a frame if the caps give no frame rate. */
#define NOMINAL_DURATION (GST_SECOND / CARVE_DEFAULT_FRAME_RATE)
/* While frames are held, the watchdog may start the system clock's thread. This leaves room for its
 * stack, which is usually 8 MiB, and for the small allocations that come with the first frame. */
#define WATCHDOG_BYTES (10 << 20)

/* Buffers that exist besides the held frames. */
enum {
    SPARE_INPUTS = 2,  /* the one being carved, and the one that upstream is filling */
    SPARE_OUTPUTS = 2, /* the one being written, and the one that downstream still has */
};

static gboolean upstream_is_live(GstSeamCarve *self)
{
    g_autoptr(GstQuery) query = gst_query_new_latency();
    gboolean live = TRUE;

    if (gst_pad_peer_query(GST_BASE_TRANSFORM_SINK_PAD(self), query))
        gst_query_parse_latency(query, &live, NULL, NULL);
    return live;
}

gboolean gst_seam_carve_holds_by_default(GstSeamCarve *self)
{
    const GstSeamCarveProps props = gst_seam_carve_current_props(self);
    return props.params.mode == CARVE_MODE_EXACT ? props.max_frame_delay < 0 : props.lookahead < 0;
}

gboolean gst_seam_carve_config_is_stale(GstSeamCarve *self)
{
    return gst_seam_carve_current_props(self).view != self->view ||
           gst_seam_carve_mask_removes(GST_ELEMENT(self), &self->props) != self->removes;
}

static CarveConfig make_config(GstSeamCarve *self, const GstVideoInfo *in, const GstVideoInfo *out)
{
    const GstSeamCarveProps props = gst_seam_carve_current_props(self);
    CarveConfig config = gst_seam_carve_caps_to_config(in, out);
    const gboolean may_hold =
        !gst_seam_carve_holds_by_default(self) || !(self->stalled || upstream_is_live(self));
    const gint64 duration = config.frame_duration ? config.frame_duration : NOMINAL_DURATION;

    config.view = props.view;
    if (self->cropped.width)
        config.in = self->cropped;
    if (may_hold) {
        config.lookahead = props.lookahead;
        config.max_frame_delay = props.max_frame_delay >= 0
                                     ? props.max_frame_delay
                                     : (gint)(MAX_AUTOMATIC_DELAY / duration);
    }
    return config;
}

/* The view and the mask can change at any time, so a configuration gives those that it has read. */
static gboolean must_carve_with(GstSeamCarve *self, CarveView view, gboolean removes)
{
    GST_OBJECT_LOCK(self);
    const GstSeamCarveProps *props = &self->props;
    const gboolean has_plan = (props->plan_location && *props->plan_location) ||
                              (props->save_plan_location && *props->save_plan_location);
    GST_OBJECT_UNLOCK(self);
    return has_plan || view != CARVE_VIEW_RESULT || removes;
}

gboolean gst_seam_carve_must_carve(GstSeamCarve *self)
{
    return must_carve_with(self, gst_seam_carve_current_props(self).view,
                           gst_seam_carve_mask_removes(GST_ELEMENT(self), &self->props));
}

/* Returns FALSE if buffers can pass through untouched, with their crop metas. A change of pixel
 * aspect ratio alone needs the engine, which compensates for it, except in exact mode, which
 * cannot. */
static gboolean needs_engine(GstSeamCarve *self, const GstVideoInfo *in, const CarveConfig *config)
{
    return in->width != config->out.width || in->height != config->out.height ||
           must_carve_with(self, config->view, self->removes) ||
           (gst_seam_carve_current_props(self).params.mode != CARVE_MODE_EXACT &&
            fabs(config->pixel_stretch - 1) > GST_SEAM_CARVE_PAR_TOLERANCE);
}

static void warn_of_par(GstSeamCarve *self, const GstVideoInfo *in, const GstVideoInfo *out,
                        gdouble stretch)
{
    if (self->warned_of_par || gst_seam_carve_current_props(self).params.mode != CARVE_MODE_EXACT ||
        fabs(stretch - 1) <= GST_SEAM_CARVE_PAR_TOLERANCE)
        return;
    self->warned_of_par = TRUE;
    GST_ELEMENT_WARNING(
        self, STREAM, FORMAT,
        ("Downstream needs a pixel aspect ratio of %d:%d, not %d:%d, so the picture "
         "will look %.0f%% too %s. A videoscale after seamcarve avoids that.",
         out->par_n, out->par_d, in->par_n, in->par_d, 100 * fabs(stretch - 1),
         stretch < 1 ? "narrow" : "wide"),
        (NULL));
}

static void warn_of_interlacing(GstSeamCarve *self, const GstVideoInfo *in, const GstVideoInfo *out)
{
    if (self->warned_of_interlacing ||
        gst_seam_carve_current_props(self).params.mode != CARVE_MODE_EXACT ||
        !GST_VIDEO_INFO_IS_INTERLACED(in) || in->height == out->height)
        return;
    self->warned_of_interlacing = TRUE;
    GST_ELEMENT_WARNING(self, STREAM, FORMAT,
                        ("Exact mode mixes the fields of interlaced video when it changes the "
                         "height. Deinterlace first, or use steady mode."),
                        (NULL));
}

static void warn_of_stereo(GstSeamCarve *self, const GstVideoInfo *in)
{
    const GstVideoMultiviewMode mode = GST_VIDEO_INFO_MULTIVIEW_MODE(in);

    if (self->warned_of_stereo || mode < GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE ||
        mode > GST_VIDEO_MULTIVIEW_MODE_CHECKERBOARD ||
        gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(self)))
        return;
    self->warned_of_stereo = TRUE;
    GST_ELEMENT_WARNING(self, STREAM, FORMAT,
                        ("The two views of %s stereo video are carved as one picture, so they will "
                         "no longer match. Take one view first.",
                         gst_video_multiview_mode_to_caps_string(mode)),
                        (NULL));
}

void gst_seam_carve_warn_of_ignored_layout(GstSeamCarve *self)
{
    const CarveMode mode = gst_seam_carve_get_active_mode(self);

    if (self->warned_of_layout || mode == CARVE_MODE_REFRAME ||
        gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(self)))
        return;

    const GstSeamCarveProps props = gst_seam_carve_current_props(self);
    const gboolean ignores_layout = props.layout != CARVE_LAYOUT_AUTO,
                   ignores_position = props.position >= 0 && !self->plan.followed.has_layouts;
    if (!ignores_layout && !ignores_position)
        return;
    self->warned_of_layout = TRUE;
    GST_ELEMENT_WARNING(self, LIBRARY, SETTINGS,
                        ("%s mode ignores the %s. Set the mode to reframe.",
                         mode == CARVE_MODE_EXACT ? "Exact" : "Steady",
                         !ignores_position ? "layout"
                         : ignores_layout  ? "layout and the position"
                                           : "position"),
                        (NULL));
}

/* Records the engine's delay and sets passthrough. Where they have changed, it asks upstream to
 * renegotiate its pool, and the pipeline to query the latency again. */
static void publish_delay(GstSeamCarve *self, gboolean passthrough)
{
    GstBaseTransform *trans = GST_BASE_TRANSFORM(self);
    const guint delay = passthrough ? 0 : carve_frame_delay(self->queue.engine);
    const GstClockTime latency = passthrough ? 0 : carve_latency(self->queue.engine);
    const gboolean allocation_changed =
        delay != self->frame_delay || passthrough != gst_base_transform_is_passthrough(trans);
    const gboolean latency_changed = latency != self->latency;

    /* A longer delay can stall a tee again, so the watchdog runs until the next output. */
    self->queue.has_output &= delay <= self->frame_delay;
    GST_OBJECT_LOCK(self);
    self->frame_delay = delay;
    self->latency = latency;
    GST_OBJECT_UNLOCK(self);
    gst_base_transform_set_passthrough(trans, passthrough);

    if (allocation_changed && gst_pad_has_current_caps(trans->srcpad))
        gst_base_transform_reconfigure_sink(trans);
    if (latency_changed)
        gst_element_post_message(GST_ELEMENT(self), gst_message_new_latency(GST_OBJECT(self)));
}

static void configure_qos(GstSeamCarve *self)
{
    const gboolean is_exact = gst_seam_carve_get_active_mode(self) == CARVE_MODE_EXACT;

    gst_seam_carve_qos_configure(
        &self->qos, (GstSeamCarveQosSetup){.lookahead = self->latency,
                                           .n_carved_at_once = is_exact ? self->frame_delay : 0,
                                           .is_live = upstream_is_live(self)});
}

static void publish_mode(GstSeamCarve *self, gboolean passthrough)
{
    GST_OBJECT_LOCK(self);
    if (self->props.params.mode != CARVE_MODE_AUTO)
        self->active_mode = self->props.params.mode;
    else
        self->active_mode = passthrough ? CARVE_MODE_STEADY : carve_active_mode(self->queue.engine);
    GST_OBJECT_UNLOCK(self);
}

CarveMode gst_seam_carve_get_active_mode(GstSeamCarve *self)
{
    GST_OBJECT_LOCK(self);
    const CarveMode mode = self->active_mode;
    GST_OBJECT_UNLOCK(self);
    return mode;
}

void gst_seam_carve_set_planning_only(GstSeamCarve *self, gboolean is_planning_only)
{
    g_return_if_fail(GST_IS_SEAM_CARVE(self));
    self->plan.is_planning_only = is_planning_only;
}

/* Allocates `bytes` and frees them again, without touching them. It does so in pieces, because the
 * system may refuse one large block where it would grant several frames. */
static gboolean can_allocate(guint64 bytes, gsize piece)
{
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);

    for (guint64 taken = 0; taken < bytes; taken += piece) {
        g_ptr_array_add(pieces, g_try_malloc(MIN(piece, bytes - taken)));
        if (!pieces->pdata[pieces->len - 1])
            return FALSE;
    }
    return TRUE;
}

/* GStreamer aborts the process if it cannot allocate system memory. This checks in advance that
 * there is memory for all the buffers that will exist at once, and posts an error if there is not.
 */
static gboolean check_buffer_memory(GstSeamCarve *self, const GstVideoInfo *in,
                                    const GstVideoInfo *out)
{
    const gint n_held = carve_frame_delay(self->queue.engine);
    const guint64 n_inputs = self->pools.in == CARVE_MEMORY_HOST ? n_held + SPARE_INPUTS : 0,
                  n_outputs = self->pools.out == CARVE_MEMORY_HOST ? SPARE_OUTPUTS : 0,
                  bytes = n_inputs * in->size + n_outputs * out->size;

    /* Any other size is checked in full, even a smaller one, because the new pools are filled while
     * the old ones still exist. */
    if (bytes == self->checked_bytes)
        return TRUE;
    if (!can_allocate(bytes + (n_held ? WATCHDOG_BYTES : 0), MAX(in->size, out->size))) {
        GST_SEAM_CARVE_REFUSE(
            self, RESOURCE, FAILED,
            ("Out of memory: the frames from %dx%d to %dx%d, with %d held back, take "
             "%" G_GUINT64_FORMAT " MiB.",
             in->width, in->height, out->width, out->height, n_held, (bytes >> 20) + 1),
            (NULL));
        return FALSE;
    }
    self->checked_bytes = bytes;
    return TRUE;
}

/* Frames that only pass, and stay in their kind of memory, need no context. */
static gboolean ensure_cuda_context(GstSeamCarve *self, gboolean passthrough)
{
    const GstSeamCarvePools *pools = &self->pools;

    if ((pools->in == pools->out && (passthrough || pools->in == CARVE_MEMORY_HOST)) ||
        gst_seam_carve_cuda_ensure_context(&self->cuda))
        return TRUE;
    GST_SEAM_CARVE_REFUSE(self, RESOURCE, FAILED, ("Cannot make a CUDA context."), (NULL));
    return FALSE;
}

static CarveStatus configure_engine(GstSeamCarve *self, const CarveConfig *config)
{
    CarveFrameMemory memory = {sizeof memory, self->pools.in, self->pools.out};

    /* A new context makes the engine forget the frames before, so it gets one only if it must. */
    if (memory.in == CARVE_MEMORY_CUDA || memory.out == CARVE_MEMORY_CUDA)
        memory.cuda_context = gst_seam_carve_cuda_get_handle(&self->cuda);

    /* The choice of back end depends on the options. A wrong one is reported with its frame. */
    gst_seam_carve_options_before_send(GST_BASE_TRANSFORM(self), &self->props, self->queue.engine);

    const CarveStatus status = carve_set_frame_memory(self->queue.engine, &memory);
    return status == CARVE_OK ? carve_configure(self->queue.engine, config) : status;
}

gboolean gst_seam_carve_configure(GstSeamCarve *self, const GstVideoInfo *in,
                                  const GstVideoInfo *out)
{
    const CarveConfig config = make_config(self, in, out);
    self->removes = gst_seam_carve_mask_removes(GST_ELEMENT(self), &self->props);
    const gboolean passthrough = !needs_engine(self, in, &config);

    if (!passthrough && self->opaque_caps) {
        gst_seam_carve_refuse_opaque(self, self->opaque_caps);
        return FALSE;
    }
    gst_seam_carve_pools_clear(&self->pools);
    if (!ensure_cuda_context(self, passthrough))
        return FALSE;
    if (passthrough) {
        /* The engine misses the frames that pass, so it cannot go on from those before them. */
        carve_release(self->queue.engine);
    } else {
        const CarveStatus status = configure_engine(self, &config);
        if (status != CARVE_OK) {
            if (gst_seam_carve_refusal_is_new(self, carve_error(self->queue.engine)))
                gst_seam_carve_post_error(GST_ELEMENT(self), self->queue.engine, status);
            return FALSE;
        }
        if (!check_buffer_memory(self, in, out)) {
            /* Gives the workspace back: upstream makes a frame before it hears of the error. */
            carve_release(self->queue.engine);
            return FALSE;
        }
        gst_seam_carve_options_set_colorimetry(self->queue.engine, in);
        gst_seam_carve_report_backend(self);
    }
    publish_mode(self, passthrough);
    self->view = config.view;
    publish_delay(self, passthrough);
    configure_qos(self);
    warn_of_par(self, in, out, config.pixel_stretch);
    warn_of_interlacing(self, in, out);
    warn_of_stereo(self, in);
    GST_INFO_OBJECT(self, "%dx%d to %dx%d, holding %u frames", in->width, in->height, out->width,
                    out->height, self->frame_delay);
    return TRUE;
}

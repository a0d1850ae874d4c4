/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveenums.h"
#include "gstseamcarveprivate.h"

/* A property's id says where in GstSeamCarveProps it is stored. The member has the C type of the
 * property's GType. Ids start at 1. */
#define MEMBER(name) ((guint)offsetof(GstSeamCarveProps, name) + 1)

#define WRITABLE (G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS)
#define READY (WRITABLE | GST_PARAM_MUTABLE_READY)
#define PLAYING (WRITABLE | GST_PARAM_MUTABLE_PLAYING)
#define CONTROLLABLE (PLAYING | GST_PARAM_CONTROLLABLE)

#define OPAQUE_BLACK 0xff000000
#define DEFAULT_STALL_TIMEOUT (3 * GST_SECOND)
#define MAX_STALL_TIMEOUT (3600 * GST_SECOND)
#define WEIGHT_VALUES " (0 = off, 1 = normal, below 0 = 1, but 0 in exact mode)"
#define SIDE_VALUES                                                                                \
    " in pixels, at most " G_STRINGIFY(                                                            \
        CARVE_MAX_SIDE) " unless frames pass through (0 = from aspect-ratio, else from "           \
                        "downstream, else unchanged)"

G_STATIC_ASSERT(MEMBER(size.aspect_d) == MEMBER(size.aspect_n) + sizeof(gint));
G_STATIC_ASSERT(sizeof(CarveMode) == sizeof(gint));

static gpointer member_of(GstSeamCarveProps *props, guint id)
{
    return G_STRUCT_MEMBER_P(props, id - 1);
}

static void store(gpointer member, const GValue *value)
{
    if (G_VALUE_HOLDS_BOOLEAN(value)) {
        *(gboolean *)member = g_value_get_boolean(value);
    } else if (G_VALUE_HOLDS_INT(value)) {
        *(gint *)member = g_value_get_int(value);
    } else if (G_VALUE_HOLDS_UINT(value)) {
        *(guint *)member = g_value_get_uint(value);
    } else if (G_VALUE_HOLDS_INT64(value)) {
        *(gint64 *)member = g_value_get_int64(value);
    } else if (G_VALUE_HOLDS_DOUBLE(value)) {
        *(gdouble *)member = g_value_get_double(value);
    } else if (G_VALUE_HOLDS_ENUM(value)) {
        *(gint *)member = g_value_get_enum(value);
    } else if (G_VALUE_HOLDS_FLAGS(value)) {
        *(guint *)member = g_value_get_flags(value);
    } else if (G_VALUE_HOLDS_STRING(value)) {
        g_free(*(gchar **)member);
        *(gchar **)member = g_value_dup_string(value);
    } else if (GST_VALUE_HOLDS_FRACTION(value)) {
        ((gint *)member)[0] = gst_value_get_fraction_numerator(value);
        ((gint *)member)[1] = gst_value_get_fraction_denominator(value);
    } else {
        g_value_unset(member);
        gst_value_init_and_copy(member, value);
    }
}

static void load(GValue *value, gconstpointer member)
{
    if (G_VALUE_HOLDS_BOOLEAN(value))
        g_value_set_boolean(value, *(const gboolean *)member);
    else if (G_VALUE_HOLDS_INT(value))
        g_value_set_int(value, *(const gint *)member);
    else if (G_VALUE_HOLDS_UINT(value))
        g_value_set_uint(value, *(const guint *)member);
    else if (G_VALUE_HOLDS_INT64(value))
        g_value_set_int64(value, *(const gint64 *)member);
    else if (G_VALUE_HOLDS_DOUBLE(value))
        g_value_set_double(value, *(const gdouble *)member);
    else if (G_VALUE_HOLDS_ENUM(value))
        g_value_set_enum(value, *(const gint *)member);
    else if (G_VALUE_HOLDS_FLAGS(value))
        g_value_set_flags(value, *(const guint *)member);
    else if (G_VALUE_HOLDS_STRING(value))
        g_value_set_string(value, *(gchar *const *)member);
    else if (GST_VALUE_HOLDS_FRACTION(value))
        gst_value_set_fraction(value, ((const gint *)member)[0], ((const gint *)member)[1]);
    else
        g_value_copy(member, value);
}

/* Leaves word for the streaming thread, if it must act on a property that has been set. */
static void note_change(GstSeamCarveProps *props, guint id)
{
    if (id == MEMBER(mask_locations[CARVE_MASK_PROTECT]))
        props->changed_masks |= 1u << CARVE_MASK_PROTECT;
    else if (id == MEMBER(mask_locations[CARVE_MASK_REMOVE]))
        props->changed_masks |= 1u << CARVE_MASK_REMOVE;
    else if (id == MEMBER(post_messages) && !props->post_messages)
        props->has_posted = FALSE;
}

static void gst_seam_carve_set_property(GObject *object, guint id, const GValue *value,
                                        GParamSpec *spec)
{
    GstSeamCarveProps *props = &GST_SEAM_CARVE(object)->props;

    GST_OBJECT_LOCK(object);
    const gboolean is_refused = props->is_started && spec->flags & GST_PARAM_MUTABLE_READY;
    if (!is_refused) {
        store(member_of(props, id), value);
        note_change(props, id);
    }
    GST_OBJECT_UNLOCK(object);

    if (is_refused)
        g_warning("Changing the \"%s\" property of seamcarve is not supported while it is paused "
                  "or playing.",
                  spec->name);
    else if (id == MEMBER(size.width) || id == MEMBER(size.height) || id == MEMBER(size.aspect_n))
        gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(object));
}

static void gst_seam_carve_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    GST_OBJECT_LOCK(object);
    load(value, member_of(&GST_SEAM_CARVE(object)->props, id));
    GST_OBJECT_UNLOCK(object);
}

void gst_seam_carve_set_active_backend(GObject *object, CarveBackend backend)
{
    GstSeamCarveProps *props = &GST_SEAM_CARVE(object)->props;

    GST_OBJECT_LOCK(object);
    const gboolean changed = props->active_backend != backend;
    props->active_backend = backend;
    GST_OBJECT_UNLOCK(object);
    if (changed)
        g_object_notify(object, "active-backend");
}

void gst_seam_carve_props_clear(GstSeamCarveProps *props)
{
    for (gint i = 0; i < CARVE_N_MASKS; i++)
        g_free(props->mask_locations[i]);
    g_free(props->roi_types);
    g_free(props->model_directory);
    g_free(props->plan_location);
    g_free(props->save_plan_location);
    g_value_unset(&props->regions);
}

static void install(GObjectClass *klass, guint id, GParamSpec *spec)
{
    if (G_IS_PARAM_SPEC_ENUM(spec) || G_IS_PARAM_SPEC_FLAGS(spec))
        gst_type_mark_as_plugin_api(spec->value_type, 0);
    g_object_class_install_property(klass, id, spec);
}

static GParamSpec *weight_spec(const gchar *name, const gchar *nick, const gchar *blurb,
                               GParamFlags flags)
{
    return g_param_spec_double(name, nick, blurb, -1, CARVE_MAX_WEIGHT, -1, flags);
}

static void install_size(GObjectClass *klass)
{
    install(
        klass, MEMBER(size.width),
        g_param_spec_int("width", "Width", "Output width" SIDE_VALUES, 0, G_MAXINT, 0, PLAYING));
    install(
        klass, MEMBER(size.height),
        g_param_spec_int("height", "Height", "Output height" SIDE_VALUES, 0, G_MAXINT, 0, PLAYING));
    install(klass, MEMBER(size.aspect_n),
            gst_param_spec_fraction("aspect-ratio", "Aspect ratio",
                                    "Display aspect ratio of the output; ignored if both width and "
                                    "height are set (0/1 = not set)",
                                    0, 1, G_MAXINT, 1, 0, 1, PLAYING));
}

static void install_method(GObjectClass *klass)
{
    install(klass, MEMBER(params.mode),
            g_param_spec_enum("mode", "Mode", "The method by which the video is resized",
                              gst_seam_carve_mode_get_type(), CARVE_MODE_STEADY, READY));
    install(klass, MEMBER(lookahead),
            g_param_spec_int64("lookahead", "Look-ahead",
                               "How far ahead the video is analysed, in nanoseconds; adds that "
                               "much latency, and is cut to 256 frames or 1 GiB (-1 = none if the "
                               "source is live, else 0.8 s)",
                               -1, G_MAXINT64, -1, READY));
    install(klass, MEMBER(controls.smoothing),
            g_param_spec_int64("smoothing", "Smoothing",
                               "Time that the picture takes to follow a change in the "
                               "scene, in nanoseconds (-1 = in steady mode 0.9 s, or 1.2 s without "
                               "the subject detector, or 1.55 s without look-ahead; in reframe "
                               "mode 1.3 s, or 0.9 s without look-ahead)",
                               -1, G_MAXINT64, -1, CONTROLLABLE));
    install(klass, MEMBER(controls.strength),
            g_param_spec_double("strength", "Strength",
                                "Share of the resizing that is done by carving; the rest is "
                                "uniform scaling, or cropping in reframe mode",
                                0, 1, 1, CONTROLLABLE));
    install(klass, MEMBER(view),
            g_param_spec_enum(
                "view", "View",
                "What to output: the resized video, or a step of the analysis for debugging",
                gst_seam_carve_view_get_type(), CARVE_VIEW_RESULT, PLAYING));
}

static void install_composition(GObjectClass *klass)
{
    install(klass, MEMBER(layout),
            g_param_spec_enum("layout", "Layout", "How reframe mode arranges the output",
                              gst_seam_carve_layout_get_type(), CARVE_LAYOUT_AUTO, PLAYING));
    install(klass, MEMBER(fill),
            g_param_spec_enum("fill", "Fill", "What is shown where there is no pane",
                              gst_seam_carve_fill_get_type(), CARVE_FILL_BLUR, PLAYING));
    install(klass, MEMBER(fill_color),
            g_param_spec_uint("fill-color", "Fill colour",
                              "The colour of fill=color, as 0xAARRGGBB; its alpha is ignored", 0,
                              G_MAXUINT32, OPAQUE_BLACK, PLAYING));
    install(klass, MEMBER(position),
            g_param_spec_double("position", "Position",
                                "Where reframe mode puts the window's middle, from 0 to 1 across "
                                "the picture (below 0 = where the subjects are)",
                                -1, 1, -1, CONTROLLABLE));
    install(klass, MEMBER(plan_location),
            g_param_spec_string("plan-location", "Plan", "JSON file with a plan to follow", NULL,
                                READY));
    install(klass, MEMBER(save_plan_location),
            g_param_spec_string(
                "save-plan-location", "Save plan",
                "JSON file to write at the end of the stream, with a plan made over whole shots",
                NULL, READY));
    install(klass, MEMBER(post_messages),
            g_param_spec_boolean("post-messages", "Post messages",
                                 "Report the time and the panes, whenever the panes change", FALSE,
                                 PLAYING));
}

static void install_analysis(GObjectClass *klass)
{
    install(klass, MEMBER(detect),
            g_param_spec_flags(
                "detect", "Detect",
                "What to look for in the picture; a detector that is named must have its model",
                gst_seam_carve_detect_get_type(), CARVE_DETECT_AUTO, READY));
    install(klass, MEMBER(model_directory),
            g_param_spec_string("model-directory", "Model directory",
                                "Folder of the detectors' models (unset = $SEAMCARVE_MODELS, else "
                                "seamcarve/models in the XDG data folders)",
                                NULL, READY));
    install(klass, MEMBER(controls.energy),
            g_param_spec_enum(
                "energy", "Energy", "The energy function, which measures the detail at each pixel",
                gst_seam_carve_energy_get_type(), CARVE_ENERGY_DUAL_GRADIENT, PLAYING));
    install(klass, MEMBER(controls.motion_weight),
            weight_spec(
                "motion-weight", "Motion weight",
                "How strongly to protect objects that move or have recently stopped" WEIGHT_VALUES,
                CONTROLLABLE));
    install(
        klass, MEMBER(controls.saliency_weight),
        weight_spec(
            "saliency-weight", "Saliency weight",
            "How strongly to protect areas that stand out from their surroundings" WEIGHT_VALUES,
            CONTROLLABLE));
    install(klass, MEMBER(controls.line_weight),
            weight_spec("line-weight", "Line weight",
                        "How strongly to keep straight lines from bending" WEIGHT_VALUES,
                        CONTROLLABLE));
    install(klass, MEMBER(controls.denoise),
            g_param_spec_int("denoise", "Denoise",
                             "Steps of Perona-Malik diffusion that remove noise before analysis; "
                             "the output is not filtered (-1 = 2, but 0 in exact mode)",
                             -1, CARVE_MAX_DENOISE, -1, CONTROLLABLE));
}

static void install_steering(GObjectClass *klass)
{
    install(
        klass, MEMBER(mask_locations[CARVE_MASK_PROTECT]),
        g_param_spec_string(
            "protect-mask-location", "Protect mask",
            "PNG or JPEG file whose bright areas mark the parts of the frame to keep undistorted",
            NULL, PLAYING));
    install(klass, MEMBER(mask_locations[CARVE_MASK_REMOVE]),
            g_param_spec_string(
                "remove-mask-location", "Remove mask",
                "PNG or JPEG file whose bright areas mark the parts of the frame to remove", NULL,
                PLAYING));
    install(klass, MEMBER(regions),
            gst_param_spec_array(
                "regions", "Regions",
                "Boxes to keep undistorted, in input pixels: <<x, y, width, height>, ...>", NULL,
                PLAYING));
    install(klass, MEMBER(roi_types),
            g_param_spec_string("roi-types", "Region types",
                                "Comma-separated types of region-of-interest meta whose boxes are "
                                "kept undistorted (* = all, empty = none)",
                                "*", PLAYING));
}

static void install_resources(GObjectClass *klass)
{
    install(klass, MEMBER(params.backend),
            g_param_spec_enum("backend", "Back end",
                              "The processor to run on; the output is the same on each",
                              gst_seam_carve_backend_get_type(), CARVE_BACKEND_AUTO, READY));
    install(klass, MEMBER(active_backend),
            g_param_spec_enum("active-backend", "Active back end",
                              "The back end in use (auto while the element is stopped)",
                              gst_seam_carve_backend_get_type(), CARVE_BACKEND_AUTO,
                              G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
    install(klass, MEMBER(cuda_device_id),
            g_param_spec_int("cuda-device-id", "CUDA device",
                             "CUDA device number of the GPU to use (-1 = the first usable one)", -1,
                             G_MAXINT - 1, -1, READY));
    install(klass, MEMBER(opencl_device_id),
            g_param_spec_int("opencl-device-id", "OpenCL device",
                             "Number of the OpenCL device to use, counted through all platforms "
                             "(-1 = the first usable GPU, else any device)",
                             -1, G_MAXINT - 1, -1, READY));
    install(
        klass, MEMBER(params.n_threads),
        g_param_spec_uint(
            "n-threads", "Threads",
            "Number of CPU threads (0 = $OMP_NUM_THREADS, else one for each CPU, within any quota)",
            0, CARVE_MAX_THREADS, 0, READY));
    install(
        klass, MEMBER(max_frame_delay),
        g_param_spec_int(
            "max-frame-delay", "Maximum frame delay",
            "Most frames that exact mode may hold back to carve them in parallel; the output is "
            "the same (-1 = none if the source is live, else one for each thread, up to 0.5 s and "
            "1 GiB)",
            -1, CARVE_MAX_THREADS, -1, READY | G_PARAM_LAX_VALIDATION));
    install(
        klass, MEMBER(stall_timeout),
        g_param_spec_int64(
            "stall-timeout", "Stall timeout",
            "If the input stops for this many nanoseconds before the first output, as behind a tee "
            "with a full queue, go on as with a live source, which changes the output (0 = never)",
            0, MAX_STALL_TIMEOUT, DEFAULT_STALL_TIMEOUT, READY));
}

void gst_seam_carve_install_props(GObjectClass *object_class)
{
    object_class->set_property = gst_seam_carve_set_property;
    object_class->get_property = gst_seam_carve_get_property;
    install_size(object_class);
    install_method(object_class);
    install_composition(object_class);
    install_analysis(object_class);
    install_steering(object_class);
    install_resources(object_class);
}

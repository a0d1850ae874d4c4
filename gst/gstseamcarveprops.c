/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarve.h"

typedef enum Prop {
    PROP_WIDTH = 1,
    PROP_HEIGHT,
    PROP_ASPECT_RATIO,
    PROP_MODE,
    PROP_BACKEND,
    PROP_ACTIVE_BACKEND,
    PROP_N_THREADS,
    PROP_CUDA_DEVICE_ID,
    PROP_MAX_FRAME_DELAY,
    PROP_LOOKAHEAD,
    PROP_SMOOTHING,
    PROP_STRENGTH,
    PROP_VIEW,
    N_PROPS,
} Prop;

#define FIELD(name) offsetof(GstSeamCarveProps, name)

/* Where each is kept. The field has the property's type; a fraction has two. */
static const gsize fields[N_PROPS] = {
    [PROP_WIDTH] = FIELD(size.width),
    [PROP_HEIGHT] = FIELD(size.height),
    [PROP_ASPECT_RATIO] = FIELD(size.aspect_n),
    [PROP_MODE] = FIELD(params.mode),
    [PROP_BACKEND] = FIELD(params.backend),
    [PROP_ACTIVE_BACKEND] = FIELD(active_backend),
    [PROP_N_THREADS] = FIELD(params.n_threads),
    [PROP_CUDA_DEVICE_ID] = FIELD(cuda_device_id),
    [PROP_MAX_FRAME_DELAY] = FIELD(max_frame_delay),
    [PROP_LOOKAHEAD] = FIELD(lookahead),
    [PROP_SMOOTHING] = FIELD(controls.smoothing),
    [PROP_STRENGTH] = FIELD(controls.strength),
    [PROP_VIEW] = FIELD(view),
};

static void store(gpointer field, const GValue *value)
{
    gint *ints = field;

    if (GST_VALUE_HOLDS_FRACTION(value)) {
        ints[0] = gst_value_get_fraction_numerator(value);
        ints[1] = gst_value_get_fraction_denominator(value);
    } else if (G_VALUE_HOLDS_ENUM(value)) {
        *ints = g_value_get_enum(value);
    } else if (G_VALUE_HOLDS_UINT(value)) {
        *ints = (gint)g_value_get_uint(value);
    } else if (G_VALUE_HOLDS_INT64(value)) {
        *(gint64 *)field = g_value_get_int64(value);
    } else if (G_VALUE_HOLDS_DOUBLE(value)) {
        *(gdouble *)field = g_value_get_double(value);
    } else {
        *ints = g_value_get_int(value);
    }
}

static void load(GValue *value, gconstpointer field)
{
    const gint *ints = field;

    if (GST_VALUE_HOLDS_FRACTION(value))
        gst_value_set_fraction(value, ints[0], ints[1]);
    else if (G_VALUE_HOLDS_ENUM(value))
        g_value_set_enum(value, *ints);
    else if (G_VALUE_HOLDS_UINT(value))
        g_value_set_uint(value, *ints);
    else if (G_VALUE_HOLDS_INT64(value))
        g_value_set_int64(value, *(const gint64 *)field);
    else if (G_VALUE_HOLDS_DOUBLE(value))
        g_value_set_double(value, *(const gdouble *)field);
    else
        g_value_set_int(value, *ints);
}

static void gst_seam_carve_set_property(GObject *object, guint id, const GValue *value,
                                        GParamSpec *spec)
{
    GST_OBJECT_LOCK(object);
    store(G_STRUCT_MEMBER_P(&GST_SEAM_CARVE(object)->props, fields[id]), value);
    GST_OBJECT_UNLOCK(object);

    if (id == PROP_WIDTH || id == PROP_HEIGHT || id == PROP_ASPECT_RATIO)
        gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(object));
}

static void gst_seam_carve_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    GST_OBJECT_LOCK(object);
    load(value, G_STRUCT_MEMBER_P(&GST_SEAM_CARVE(object)->props, fields[id]));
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

static GType register_enum(const gchar *name, const GEnumValue *values)
{
    const GType type = g_enum_register_static(name, values);
    gst_type_mark_as_plugin_api(type, 0);
    return type;
}

void gst_seam_carve_install_props(GObjectClass *object_class)
{
    static const GEnumValue modes[] = {
        {CARVE_MODE_STEADY, "Squeeze or stretch what matters least, smoothly in space and time",
         "steady"},
        {CARVE_MODE_EXACT, "Remove the cheapest seams from each frame on its own", "exact"},
        {0},
    };
    static const GEnumValue backends[] = {
        {CARVE_BACKEND_AUTO, "CUDA where it works, else the CPU", "auto"},
        {CARVE_BACKEND_CPU, "The CPU, with OpenMP and SIMD", "cpu"},
        {CARVE_BACKEND_CUDA, "An NVIDIA GPU", "cuda"},
        {0},
    };
    static const GEnumValue views[] = {
        {CARVE_VIEW_RESULT, "The carved picture", "result"},
        {CARVE_VIEW_ENERGY, "Its edges", "energy"},
        {CARVE_VIEW_COST, "The cost of the cheapest seam to each point", "cost"},
        {CARVE_VIEW_SEAMS, "The seams that are taken, in red", "seams"},
        {CARVE_VIEW_IMPORTANCE, "All cues together", "importance"},
        {CARVE_VIEW_MOTION, "What moves against the camera", "motion"},
        {0},
    };
    const GType backend_type = register_enum("GstSeamCarveBackend", backends);
    const GParamFlags common = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS;
    const GParamFlags playing = common | GST_PARAM_MUTABLE_PLAYING,
                      controllable = playing | GST_PARAM_CONTROLLABLE,
                      ready = common | GST_PARAM_MUTABLE_READY;
    GParamSpec *specs[] = {
        [PROP_WIDTH] = g_param_spec_int(
            "width", "Width",
            "Output width (0 = from aspect-ratio, else from downstream, else unchanged)", 0,
            G_MAXINT, 0, playing),
        [PROP_HEIGHT] = g_param_spec_int(
            "height", "Height",
            "Output height (0 = from aspect-ratio, else from downstream, else unchanged)", 0,
            G_MAXINT, 0, playing),
        [PROP_ASPECT_RATIO] = gst_param_spec_fraction(
            "aspect-ratio", "Aspect ratio",
            "Display aspect ratio of the output, unless both width and height are set (0/1 = off)",
            0, 1, G_MAXINT, 1, 0, 1, playing),
        [PROP_MODE] =
            g_param_spec_enum("mode", "Mode", "How to carve",
                              register_enum("GstSeamCarveMode", modes), CARVE_MODE_STEADY, ready),
        [PROP_BACKEND] =
            g_param_spec_enum("backend", "Back end", "What does the work; never changes the output",
                              backend_type, CARVE_BACKEND_AUTO, ready),
        [PROP_ACTIVE_BACKEND] = g_param_spec_enum(
            "active-backend", "Active back end", "The back end that runs (auto while stopped)",
            backend_type, CARVE_BACKEND_AUTO, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS),
        [PROP_CUDA_DEVICE_ID] = g_param_spec_int("cuda-device-id", "CUDA device",
                                                 "The GPU to use (-1 = the first that will do)", -1,
                                                 G_MAXINT - 1, -1, ready),
        [PROP_N_THREADS] =
            g_param_spec_uint("n-threads", "Threads", "Number of CPU threads (0 = automatic)", 0,
                              CARVE_MAX_THREADS, 0, ready),
        [PROP_MAX_FRAME_DELAY] =
            g_param_spec_int("max-frame-delay", "Maximum frame delay",
                             "Frames that may be held for speed; never changes the output (-1 = "
                             "none when live, else automatic)",
                             -1, G_MAXINT, -1, ready),
        [PROP_LOOKAHEAD] = g_param_spec_int64(
            "lookahead", "Look-ahead",
            "Nanoseconds of the future that smoothing sees (-1 = none when live, else 0.8 s)", -1,
            G_MAXINT64, -1, ready),
        [PROP_SMOOTHING] = g_param_spec_int64(
            "smoothing", "Smoothing",
            "Nanoseconds over which the picture settles after a change (-1 = automatic)", -1,
            G_MAXINT64, -1, controllable),
        [PROP_STRENGTH] = g_param_spec_double("strength", "Strength",
                                              "How much carving does; plain scaling does the rest",
                                              0, 1, 1, controllable),
        [PROP_VIEW] =
            g_param_spec_enum("view", "View", "What comes out: the result, or what the carver sees",
                              register_enum("GstSeamCarveView", views), CARVE_VIEW_RESULT, playing),
    };

    object_class->set_property = gst_seam_carve_set_property;
    object_class->get_property = gst_seam_carve_get_property;
    g_object_class_install_properties(object_class, G_N_ELEMENTS(specs), specs);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarve.h"

enum {
    PROP_WIDTH = 1,
    PROP_HEIGHT,
    PROP_ASPECT_RATIO,
    PROP_MODE,
    PROP_BACKEND,
    PROP_ACTIVE_BACKEND,
    PROP_N_THREADS,
    PROP_CUDA_DEVICE_ID,
    PROP_MAX_FRAME_DELAY,
};

static void gst_seam_carve_set_property(GObject *object, guint id, const GValue *value,
                                        GParamSpec *spec)
{
    GstSeamCarveProps *props = &GST_SEAM_CARVE(object)->props;

    GST_OBJECT_LOCK(object);
    switch (id) {
    case PROP_WIDTH:
        props->size.width = g_value_get_int(value);
        break;
    case PROP_HEIGHT:
        props->size.height = g_value_get_int(value);
        break;
    case PROP_ASPECT_RATIO:
        props->size.aspect_n = gst_value_get_fraction_numerator(value);
        props->size.aspect_d = gst_value_get_fraction_denominator(value);
        break;
    case PROP_MODE:
        props->params.mode = g_value_get_enum(value);
        break;
    case PROP_BACKEND:
        props->params.backend = g_value_get_enum(value);
        break;
    case PROP_CUDA_DEVICE_ID:
        props->params.cuda_device = g_value_get_int(value) + 1;
        break;
    case PROP_N_THREADS:
        props->params.n_threads = (gint)g_value_get_uint(value);
        break;
    case PROP_MAX_FRAME_DELAY:
        props->max_frame_delay = g_value_get_int(value);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
    GST_OBJECT_UNLOCK(object);

    if (id == PROP_WIDTH || id == PROP_HEIGHT || id == PROP_ASPECT_RATIO)
        gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(object));
}

static void gst_seam_carve_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    const GstSeamCarveProps *props = &GST_SEAM_CARVE(object)->props;

    GST_OBJECT_LOCK(object);
    switch (id) {
    case PROP_WIDTH:
        g_value_set_int(value, props->size.width);
        break;
    case PROP_HEIGHT:
        g_value_set_int(value, props->size.height);
        break;
    case PROP_ASPECT_RATIO:
        gst_value_set_fraction(value, props->size.aspect_n, props->size.aspect_d);
        break;
    case PROP_MODE:
        g_value_set_enum(value, props->params.mode);
        break;
    case PROP_BACKEND:
        g_value_set_enum(value, props->params.backend);
        break;
    case PROP_ACTIVE_BACKEND:
        g_value_set_enum(value, props->active_backend);
        break;
    case PROP_CUDA_DEVICE_ID:
        g_value_set_int(value, props->params.cuda_device - 1);
        break;
    case PROP_N_THREADS:
        g_value_set_uint(value, props->params.n_threads);
        break;
    case PROP_MAX_FRAME_DELAY:
        g_value_set_int(value, props->max_frame_delay);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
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
        {CARVE_MODE_EXACT, "Remove the cheapest seams from each frame on its own", "exact"},
        {0},
    };
    static const GEnumValue backends[] = {
        {CARVE_BACKEND_AUTO, "CUDA where it works, else the CPU", "auto"},
        {CARVE_BACKEND_CPU, "The CPU, with OpenMP and SIMD", "cpu"},
        {CARVE_BACKEND_CUDA, "An NVIDIA GPU", "cuda"},
        {0},
    };
    const GType backend_type = register_enum("GstSeamCarveBackend", backends);
    const GParamFlags common = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS;
    const GParamFlags playing = common | GST_PARAM_MUTABLE_PLAYING,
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
                              register_enum("GstSeamCarveMode", modes), CARVE_MODE_EXACT, ready),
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
    };

    object_class->set_property = gst_seam_carve_set_property;
    object_class->get_property = gst_seam_carve_get_property;
    g_object_class_install_properties(object_class, G_N_ELEMENTS(specs), specs);
}

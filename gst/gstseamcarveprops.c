/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveprivate.h"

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
    PROP_ENERGY,
    PROP_MOTION_WEIGHT,
    PROP_SALIENCY_WEIGHT,
    PROP_LINE_WEIGHT,
    PROP_DENOISE,
    PROP_PROTECT_MASK_LOCATION,
    PROP_REMOVE_MASK_LOCATION,
    PROP_REGIONS,
    PROP_ROI_TYPES,
    N_PROPS,
} Prop;

#define WEIGHT_VALUES " (0 = off, 1 = usual, -1 = usual but off in exact mode)"

static void set_mask_location(GstSeamCarveProps *props, CarveMaskKind kind, const GValue *value)
{
    g_free(props->mask_locations[kind]);
    props->mask_locations[kind] = g_value_dup_string(value);
    props->changed_masks |= 1u << kind;
}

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
    case PROP_N_THREADS:
        props->params.n_threads = (gint)g_value_get_uint(value);
        break;
    case PROP_CUDA_DEVICE_ID:
        props->cuda_device_id = g_value_get_int(value);
        break;
    case PROP_MAX_FRAME_DELAY:
        props->max_frame_delay = g_value_get_int(value);
        break;
    case PROP_LOOKAHEAD:
        props->lookahead = g_value_get_int64(value);
        break;
    case PROP_SMOOTHING:
        props->controls.smoothing = g_value_get_int64(value);
        break;
    case PROP_STRENGTH:
        props->controls.strength = g_value_get_double(value);
        break;
    case PROP_VIEW:
        props->view = g_value_get_enum(value);
        break;
    case PROP_ENERGY:
        props->controls.energy = g_value_get_enum(value);
        break;
    case PROP_MOTION_WEIGHT:
        props->controls.motion_weight = g_value_get_double(value);
        break;
    case PROP_SALIENCY_WEIGHT:
        props->controls.saliency_weight = g_value_get_double(value);
        break;
    case PROP_LINE_WEIGHT:
        props->controls.line_weight = g_value_get_double(value);
        break;
    case PROP_DENOISE:
        props->controls.denoise = g_value_get_int(value);
        break;
    case PROP_PROTECT_MASK_LOCATION:
        set_mask_location(props, CARVE_MASK_PROTECT, value);
        break;
    case PROP_REMOVE_MASK_LOCATION:
        set_mask_location(props, CARVE_MASK_REMOVE, value);
        break;
    case PROP_REGIONS:
        g_value_unset(&props->regions);
        gst_value_init_and_copy(&props->regions, value);
        break;
    case PROP_ROI_TYPES:
        g_free(props->roi_types);
        props->roi_types = g_value_dup_string(value);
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
    case PROP_N_THREADS:
        g_value_set_uint(value, props->params.n_threads);
        break;
    case PROP_CUDA_DEVICE_ID:
        g_value_set_int(value, props->cuda_device_id);
        break;
    case PROP_MAX_FRAME_DELAY:
        g_value_set_int(value, props->max_frame_delay);
        break;
    case PROP_LOOKAHEAD:
        g_value_set_int64(value, props->lookahead);
        break;
    case PROP_SMOOTHING:
        g_value_set_int64(value, props->controls.smoothing);
        break;
    case PROP_STRENGTH:
        g_value_set_double(value, props->controls.strength);
        break;
    case PROP_VIEW:
        g_value_set_enum(value, props->view);
        break;
    case PROP_ENERGY:
        g_value_set_enum(value, props->controls.energy);
        break;
    case PROP_MOTION_WEIGHT:
        g_value_set_double(value, props->controls.motion_weight);
        break;
    case PROP_SALIENCY_WEIGHT:
        g_value_set_double(value, props->controls.saliency_weight);
        break;
    case PROP_LINE_WEIGHT:
        g_value_set_double(value, props->controls.line_weight);
        break;
    case PROP_DENOISE:
        g_value_set_int(value, props->controls.denoise);
        break;
    case PROP_PROTECT_MASK_LOCATION:
        g_value_set_string(value, props->mask_locations[CARVE_MASK_PROTECT]);
        break;
    case PROP_REMOVE_MASK_LOCATION:
        g_value_set_string(value, props->mask_locations[CARVE_MASK_REMOVE]);
        break;
    case PROP_REGIONS:
        g_value_copy(&props->regions, value);
        break;
    case PROP_ROI_TYPES:
        g_value_set_string(value, props->roi_types);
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

void gst_seam_carve_props_clear(GstSeamCarveProps *props)
{
    for (gint i = 0; i < CARVE_N_MASKS; i++)
        g_free(props->mask_locations[i]);
    g_free(props->roi_types);
    g_value_unset(&props->regions);
}

static GParamSpec *weight_spec(const gchar *name, const gchar *nick, const gchar *blurb,
                               GParamFlags flags)
{
    return g_param_spec_double(name, nick, blurb, -1, CARVE_MAX_WEIGHT, -1, flags);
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
        {CARVE_MODE_REFRAME, "Follow what matters with a window, and carve inside it", "reframe"},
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
        {CARVE_VIEW_LINES, "Straight lines", "lines"},
        {CARVE_VIEW_DENOISED, "The picture from which the energy is taken", "denoised"},
        {0},
    };
    static const GEnumValue energies[] = {
        {CARVE_ENERGY_DUAL_GRADIENT, "The length of the colour gradient", "dual-gradient"},
        {CARVE_ENERGY_SIMPLE, "Differences to the right and below", "simple"},
        {CARVE_ENERGY_SOBEL, "The length of the Sobel gradient", "sobel"},
        {CARVE_ENERGY_FORWARD, "The edges that a removal would make", "forward"},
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
        [PROP_STRENGTH] = g_param_spec_double(
            "strength", "Strength",
            "How much carving does; plain scaling, or in reframe mode cropping, does the rest", 0,
            1, 1, controllable),
        [PROP_VIEW] =
            g_param_spec_enum("view", "View", "What comes out: the result, or what the carver sees",
                              register_enum("GstSeamCarveView", views), CARVE_VIEW_RESULT, playing),
        [PROP_ENERGY] = g_param_spec_enum("energy", "Energy", "How detail is measured",
                                          register_enum("GstSeamCarveEnergy", energies),
                                          CARVE_ENERGY_DUAL_GRADIENT, playing),
        [PROP_MOTION_WEIGHT] =
            weight_spec("motion-weight", "Motion weight",
                        "Weight of what moves or has moved in" WEIGHT_VALUES, controllable),
        [PROP_SALIENCY_WEIGHT] =
            weight_spec("saliency-weight", "Saliency weight",
                        "Weight of what stands out" WEIGHT_VALUES, controllable),
        [PROP_LINE_WEIGHT] = weight_spec("line-weight", "Line weight",
                                         "Weight of straight lines" WEIGHT_VALUES, controllable),
        [PROP_DENOISE] = g_param_spec_int("denoise", "Denoise",
                                          "Steps of diffusion before the energy; the output is not "
                                          "filtered (-1 = the mode's own)",
                                          -1, CARVE_MAX_DENOISE, -1, controllable),
        [PROP_PROTECT_MASK_LOCATION] =
            g_param_spec_string("protect-mask-location", "Protect mask",
                                "PNG or JPEG file that marks what keeps its shape", NULL, playing),
        [PROP_REMOVE_MASK_LOCATION] =
            g_param_spec_string("remove-mask-location", "Remove mask",
                                "PNG or JPEG file that marks what is taken out", NULL, playing),
        [PROP_REGIONS] = gst_param_spec_array(
            "regions", "Regions", "Boxes to protect, in input pixels: <<x, y, width, height>, ...>",
            NULL, playing),
        [PROP_ROI_TYPES] = g_param_spec_string(
            "roi-types", "Region types",
            "Types of upstream regions to protect, with commas between (* = all, empty = none)",
            "*", playing),
    };

    object_class->set_property = gst_seam_carve_set_property;
    object_class->get_property = gst_seam_carve_get_property;
    g_object_class_install_properties(object_class, G_N_ELEMENTS(specs), specs);
}

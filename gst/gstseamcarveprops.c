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
    PROP_DETECT,
    PROP_MODEL_DIRECTORY,
    N_PROPS,
} Prop;

#define WEIGHT_VALUES " (0 = off, 1 = normal, -1 = normal, but off in exact mode)"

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
    case PROP_DETECT:
        props->detect = g_value_get_flags(value);
        break;
    case PROP_MODEL_DIRECTORY:
        g_free(props->model_directory);
        props->model_directory = g_value_dup_string(value);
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
    case PROP_DETECT:
        g_value_set_flags(value, props->detect);
        break;
    case PROP_MODEL_DIRECTORY:
        g_value_set_string(value, props->model_directory);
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
    g_free(props->model_directory);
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

static GType register_flags(const gchar *name, const GFlagsValue *values)
{
    const GType type = g_flags_register_static(name, values);
    gst_type_mark_as_plugin_api(type, 0);
    return type;
}

void gst_seam_carve_install_props(GObjectClass *object_class)
{
    static const GEnumValue modes[] = {
        {CARVE_MODE_STEADY,
         "Squeeze or stretch the least important areas, smoothly in space and time", "steady"},
        {CARVE_MODE_EXACT, "Remove or insert the lowest-energy seams, in each frame separately",
         "exact"},
        {CARVE_MODE_REFRAME, "Crop to a window that follows the subjects, and carve inside it",
         "reframe"},
        {0},
    };
    static const GEnumValue backends[] = {
        {CARVE_BACKEND_AUTO, "CUDA if a usable GPU is present, otherwise the CPU", "auto"},
        {CARVE_BACKEND_CPU, "The CPU, with OpenMP and SIMD", "cpu"},
        {CARVE_BACKEND_CUDA, "An NVIDIA GPU, through CUDA", "cuda"},
        {0},
    };
    static const GEnumValue views[] = {
        {CARVE_VIEW_RESULT, "The resized video", "result"},
        {CARVE_VIEW_ENERGY, "The energy (edge strength) of each pixel", "energy"},
        {CARVE_VIEW_COST, "The cumulative cost of the cheapest seam to each point", "cost"},
        {CARVE_VIEW_SEAMS, "The chosen seams, drawn in red", "seams"},
        {CARVE_VIEW_IMPORTANCE, "The importance map, which combines all cues", "importance"},
        {CARVE_VIEW_MOTION, "Motion relative to the background", "motion"},
        {CARVE_VIEW_LINES, "The straight lines that were detected", "lines"},
        {CARVE_VIEW_DENOISED, "The denoised picture from which the energy is computed", "denoised"},
        {CARVE_VIEW_DETECTIONS, "What the detectors have found, drawn over the picture",
         "detections"},
        {0},
    };
    static const GFlagsValue detectors[] = {
        {CARVE_DETECT_AUTO, "All whose models are installed, but none in exact mode", "auto"},
        {CARVE_DETECT_NONE, "No detector", "none"},
        {CARVE_DETECT_FACES, "Faces, which needs a model", "faces"},
        {CARVE_DETECT_SUBJECT, "The main subject, which needs a model", "subject"},
        {CARVE_DETECT_TEXT, "Subtitles, headlines and slides", "text"},
        {CARVE_DETECT_BARS, "The black bars of a letterbox or pillarbox", "bars"},
        {0},
    };
    static const GEnumValue energies[] = {
        {CARVE_ENERGY_DUAL_GRADIENT,
         "The magnitude of the colour gradient, from central differences", "dual-gradient"},
        {CARVE_ENERGY_SIMPLE, "Absolute differences from the pixels to the right and below",
         "simple"},
        {CARVE_ENERGY_SOBEL, "The magnitude of the Sobel gradient", "sobel"},
        {CARVE_ENERGY_FORWARD, "Forward energy: the new edges that removing a seam would create",
         "forward"},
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
            "Output width in pixels (0 = from aspect-ratio, else from downstream, else unchanged)",
            0, G_MAXINT, 0, playing),
        [PROP_HEIGHT] = g_param_spec_int(
            "height", "Height",
            "Output height in pixels (0 = from aspect-ratio, else from downstream, else unchanged)",
            0, G_MAXINT, 0, playing),
        [PROP_ASPECT_RATIO] =
            gst_param_spec_fraction("aspect-ratio", "Aspect ratio",
                                    "Display aspect ratio of the output; ignored if both width and "
                                    "height are set (0/1 = not set)",
                                    0, 1, G_MAXINT, 1, 0, 1, playing),
        [PROP_MODE] =
            g_param_spec_enum("mode", "Mode", "The method by which the video is resized",
                              register_enum("GstSeamCarveMode", modes), CARVE_MODE_STEADY, ready),
        [PROP_BACKEND] = g_param_spec_enum(
            "backend", "Back end", "The processor to run on; the output is the same on each",
            backend_type, CARVE_BACKEND_AUTO, ready),
        [PROP_ACTIVE_BACKEND] = g_param_spec_enum(
            "active-backend", "Active back end",
            "The back end in use (auto while the element is stopped)", backend_type,
            CARVE_BACKEND_AUTO, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS),
        [PROP_CUDA_DEVICE_ID] =
            g_param_spec_int("cuda-device-id", "CUDA device",
                             "CUDA device number of the GPU to use (-1 = the first usable one)", -1,
                             G_MAXINT - 1, -1, ready),
        [PROP_N_THREADS] =
            g_param_spec_uint("n-threads", "Threads", "Number of CPU threads (0 = automatic)", 0,
                              CARVE_MAX_THREADS, 0, ready),
        [PROP_MAX_FRAME_DELAY] = g_param_spec_int(
            "max-frame-delay", "Maximum frame delay",
            "Most frames that exact mode may hold back to carve them in parallel; the output is "
            "the same (-1 = none if the source is live, else automatic)",
            -1, G_MAXINT, -1, ready),
        [PROP_LOOKAHEAD] =
            g_param_spec_int64("lookahead", "Look-ahead",
                               "How far ahead the video is analysed, in nanoseconds; adds that "
                               "much latency (-1 = none if the source is live, else 0.8 s)",
                               -1, G_MAXINT64, -1, ready),
        [PROP_SMOOTHING] =
            g_param_spec_int64("smoothing", "Smoothing",
                               "Time that the picture takes to follow a change in the "
                               "scene, in nanoseconds (-1 = automatic)",
                               -1, G_MAXINT64, -1, controllable),
        [PROP_STRENGTH] =
            g_param_spec_double("strength", "Strength",
                                "Share of the resizing that is done by carving; the rest is "
                                "uniform scaling, or cropping in reframe mode",
                                0, 1, 1, controllable),
        [PROP_VIEW] = g_param_spec_enum(
            "view", "View",
            "What to output: the resized video, or a step of the analysis for debugging",
            register_enum("GstSeamCarveView", views), CARVE_VIEW_RESULT, playing),
        [PROP_ENERGY] = g_param_spec_enum(
            "energy", "Energy", "The energy function, which measures the detail at each pixel",
            register_enum("GstSeamCarveEnergy", energies), CARVE_ENERGY_DUAL_GRADIENT, playing),
        [PROP_MOTION_WEIGHT] = weight_spec(
            "motion-weight", "Motion weight",
            "How strongly to protect objects that move or have recently stopped" WEIGHT_VALUES,
            controllable),
        [PROP_SALIENCY_WEIGHT] = weight_spec(
            "saliency-weight", "Saliency weight",
            "How strongly to protect areas that stand out from their surroundings" WEIGHT_VALUES,
            controllable),
        [PROP_LINE_WEIGHT] = weight_spec(
            "line-weight", "Line weight",
            "How strongly to keep straight lines from bending" WEIGHT_VALUES, controllable),
        [PROP_DENOISE] =
            g_param_spec_int("denoise", "Denoise",
                             "Steps of Perona-Malik diffusion that remove noise before analysis; "
                             "the output is not filtered (-1 = 2, but 0 in exact mode)",
                             -1, CARVE_MAX_DENOISE, -1, controllable),
        [PROP_PROTECT_MASK_LOCATION] = g_param_spec_string(
            "protect-mask-location", "Protect mask",
            "PNG or JPEG file whose bright areas mark the parts of the frame to keep undistorted",
            NULL, playing),
        [PROP_REMOVE_MASK_LOCATION] = g_param_spec_string(
            "remove-mask-location", "Remove mask",
            "PNG or JPEG file whose bright areas mark the parts of the frame to remove", NULL,
            playing),
        [PROP_REGIONS] = gst_param_spec_array(
            "regions", "Regions",
            "Boxes to keep undistorted, in input pixels: <<x, y, width, height>, ...>", NULL,
            playing),
        [PROP_ROI_TYPES] =
            g_param_spec_string("roi-types", "Region types",
                                "Comma-separated types of region-of-interest meta whose boxes are "
                                "kept undistorted (* = all, empty = none)",
                                "*", playing),
        [PROP_DETECT] = g_param_spec_flags(
            "detect", "Detect",
            "What to look for in the picture; a detector that is named must have its model",
            register_flags("GstSeamCarveDetect", detectors), CARVE_DETECT_AUTO, ready),
        [PROP_MODEL_DIRECTORY] =
            g_param_spec_string("model-directory", "Model directory",
                                "Folder of the detectors' models (unset = $SEAMCARVE_MODELS, else "
                                "seamcarve/models in the XDG data folders)",
                                NULL, ready),
    };

    object_class->set_property = gst_seam_carve_set_property;
    object_class->get_property = gst_seam_carve_get_property;
    g_object_class_install_properties(object_class, G_N_ELEMENTS(specs), specs);
}

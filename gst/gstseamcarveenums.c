/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveenums.h"

#include "carve/carve.h"

static GType enum_type(gsize *type, const gchar *name, const GEnumValue *values)
{
    if (g_once_init_enter(type))
        g_once_init_leave(type, g_enum_register_static(name, values));
    return *type;
}

static GType flags_type(gsize *type, const gchar *name, const GFlagsValue *values)
{
    if (g_once_init_enter(type))
        g_once_init_leave(type, g_flags_register_static(name, values));
    return *type;
}

GType gst_seam_carve_mode_get_type(void)
{
    static const GEnumValue values[] = {
        {CARVE_MODE_STEADY,
         "Squeeze or stretch the least important areas, smoothly in space and time", "steady"},
        {CARVE_MODE_EXACT, "Remove or insert the lowest-energy seams, in each frame separately",
         "exact"},
        {CARVE_MODE_REFRAME, "Show only what matters in each shot, in a layout", "reframe"},
        {CARVE_MODE_AUTO, "Steady for a mild change of shape, and otherwise reframe", "auto"},
        {0},
    };
    static gsize type;

    return enum_type(&type, "GstSeamCarveMode", values);
}

GType gst_seam_carve_backend_get_type(void)
{
    static const GEnumValue values[] = {
        {CARVE_BACKEND_AUTO, "CUDA where that should be faster, otherwise the CPU", "auto"},
        {CARVE_BACKEND_CPU, "The CPU, with OpenMP and SIMD", "cpu"},
        {CARVE_BACKEND_CUDA, "An NVIDIA GPU, through CUDA", "cuda"},
        {CARVE_BACKEND_OPENCL, "Any device with OpenCL 1.2", "opencl"},
        {0},
    };
    static gsize type;

    return enum_type(&type, "GstSeamCarveBackend", values);
}

GType gst_seam_carve_view_get_type(void)
{
    static const GEnumValue values[] = {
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
    static gsize type;

    return enum_type(&type, "GstSeamCarveView", values);
}

GType gst_seam_carve_energy_get_type(void)
{
    static const GEnumValue values[] = {
        {CARVE_ENERGY_DUAL_GRADIENT,
         "The magnitude of the colour gradient, from central differences", "dual-gradient"},
        {CARVE_ENERGY_SIMPLE, "Absolute differences from the pixels to the right and below",
         "simple"},
        {CARVE_ENERGY_SOBEL, "The magnitude of the Sobel gradient", "sobel"},
        {CARVE_ENERGY_FORWARD, "Forward energy: the new edges that removing a seam would create",
         "forward"},
        {0},
    };
    static gsize type;

    return enum_type(&type, "GstSeamCarveEnergy", values);
}

GType gst_seam_carve_layout_get_type(void)
{
    static const GEnumValue values[] = {
        {CARVE_LAYOUT_AUTO, "Whichever layout suits each shot", "auto"},
        {CARVE_LAYOUT_WINDOW, "A window that follows the leading face or subject", "window"},
        {CARVE_LAYOUT_STACK, "A pane each for two people, or for a face and a screen", "stack"},
        {CARVE_LAYOUT_FIT, "All that matters, over the fill", "fit"},
        {0},
    };
    static gsize type;

    return enum_type(&type, "GstSeamCarveLayout", values);
}

GType gst_seam_carve_fill_get_type(void)
{
    static const GEnumValue values[] = {
        {CARVE_FILL_BLUR, "A blurred copy of the picture", "blur"},
        {CARVE_FILL_COLOR, "The colour of fill-color", "color"},
        {0},
    };
    static gsize type;

    return enum_type(&type, "GstSeamCarveFill", values);
}

GType gst_seam_carve_detect_get_type(void)
{
    static const GFlagsValue values[] = {
        {CARVE_DETECT_AUTO, "All whose models are installed, but none in exact mode", "auto"},
        {CARVE_DETECT_NONE, "No detector", "none"},
        {CARVE_DETECT_FACES, "Faces, which needs a model", "faces"},
        {CARVE_DETECT_SUBJECT, "The main subject, which needs a model", "subject"},
        {CARVE_DETECT_TEXT, "Subtitles, headlines and slides", "text"},
        {CARVE_DETECT_BARS, "The black bars of a letterbox or pillarbox", "bars"},
        {0},
    };
    static gsize type;

    return flags_type(&type, "GstSeamCarveDetect", values);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/stills.h"

#define ALL_DETECTORS                                                                              \
    (CARVE_DETECT_FACES | CARVE_DETECT_SUBJECT | CARVE_DETECT_TEXT | CARVE_DETECT_BARS)

/* Seams do not scale a picture, and once they have taken half of it, a crop looks better. */
static gboolean suits_seams(GstVideoRectangle in, GstVideoRectangle out)
{
    const gdouble share = (gdouble)out.w / in.w * out.h / in.h;

    return (out.w == in.w || out.h == in.h) && share >= 0.5 && share < 1;
}

static gboolean asks_for_other_mode(const Options *options)
{
    static const gchar *const properties[] = {"mode", "strength", "view", "plan-location",
                                              "save-plan-location"};

    for (gsize i = 0; i < G_N_ELEMENTS(properties); i++)
        if (options_have(options, properties[i]))
            return TRUE;
    return options_mode(options) != CARVE_MODE_AUTO;
}

static gboolean has_models(const Options *options)
{
    CarveEngine *engine;
    const gboolean has_all =
        carve_open(&engine, &(CarveParams){.n_threads = 1, .backend = CARVE_BACKEND_CPU}) ==
            CARVE_OK &&
        carve_set_detectors(engine, ALL_DETECTORS, options_text(options, "model-directory")) ==
            CARVE_OK;

    carve_close(engine);
    return has_all;
}

void stills_choose_mode(GstElement *element, const Options *options, GstVideoRectangle in,
                        GstVideoRectangle out)
{
    guint detect;

    /* Blind seams cut through faces, so this needs every detector. */
    g_object_get(element, "detect", &detect, NULL);
    if (!suits_seams(in, out) || asks_for_other_mode(options) || !(detect & CARVE_DETECT_AUTO) ||
        !has_models(options))
        return;
    g_object_set(element, "mode", CARVE_MODE_EXACT, "detect", ALL_DETECTORS, NULL);
    if (!options_have(options, "energy"))
        g_object_set(element, "energy", CARVE_ENERGY_FORWARD, NULL);
    if (!options_have(options, "saliency-weight"))
        g_object_set(element, "saliency-weight", 1.0, NULL);
}

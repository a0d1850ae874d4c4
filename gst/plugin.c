/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarve.h"

static gboolean plugin_init(GstPlugin *plugin)
{
    return GST_ELEMENT_REGISTER(seamcarve, plugin);
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, seamcarve, "Content-aware video resizing",
                  plugin_init, VERSION, "LGPL", PACKAGE, ORIGIN)

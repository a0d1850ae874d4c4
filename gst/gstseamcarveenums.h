/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The GTypes by which the element's properties offer libcarve's enumerations. */

#ifndef GST_SEAM_CARVE_ENUMS_H
#define GST_SEAM_CARVE_ENUMS_H

#include <glib-object.h>

GType gst_seam_carve_mode_get_type(void);
GType gst_seam_carve_backend_get_type(void);
GType gst_seam_carve_view_get_type(void);
GType gst_seam_carve_energy_get_type(void);
GType gst_seam_carve_layout_get_type(void);
GType gst_seam_carve_fill_get_type(void);
GType gst_seam_carve_detect_get_type(void);

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element's GObject properties, and the struct that stores them. */

#ifndef GST_SEAM_CARVE_PROPS_H
#define GST_SEAM_CARVE_PROPS_H

#include "carve/carve.h"
#include "gstseamcarvesize.h"

typedef struct GstSeamCarveProps {
    GstSeamCarveSize size;
    CarveParams params;
    CarveControls controls;
    CarveView view;
    guint detect; /* flags of CarveDetect */
    CarveLayout layout;
    CarveFill fill;
    guint fill_color;
    gdouble position;
    gboolean post_messages;

    /* Setting a property frees the old value of these, so use them only under the object
     * lock. */
    gchar *mask_locations[CARVE_N_MASKS], *roi_types, *model_directory;
    gchar *plan_location, *save_plan_location;
    GValue regions;

    gint cuda_device_id, opencl_device_id, max_frame_delay;
    gint64 lookahead, stall_timeout;
    CarveBackend active_backend; /* CARVE_BACKEND_AUTO while the element is stopped */

    /* These are not properties. */
    guint changed_masks; /* bit 1 << CarveMaskKind is set if that mask must be loaded again */
    gboolean has_posted; /* the panes have been reported since post-messages was turned on */
    gboolean is_started; /* so the properties with GST_PARAM_MUTABLE_READY cannot be set */
} GstSeamCarveProps;

void gst_seam_carve_install_props(GObjectClass *object_class);
void gst_seam_carve_props_clear(GstSeamCarveProps *props);

/* Sets the read-only active-backend property, and emits a notification if it has changed. */
void gst_seam_carve_set_active_backend(GObject *object, CarveBackend backend);

static inline gboolean gst_seam_carve_props_allow_cuda(const GstSeamCarveProps *props)
{
    return props->params.backend == CARVE_BACKEND_AUTO ||
           props->params.backend == CARVE_BACKEND_CUDA;
}

#endif

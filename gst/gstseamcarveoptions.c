/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveoptions.h"

gint64 gst_seam_carve_frame_time(const GstSegment *segment, const GstBuffer *buffer)
{
    GstClockTime time;
    /* Unlike gst_segment_to_stream_time(), this serves frames outside the segment too. */
    const gint sign = segment->format == GST_FORMAT_TIME
                          ? gst_segment_to_stream_time_full(segment, GST_FORMAT_TIME,
                                                            GST_BUFFER_PTS(buffer), &time)
                          : 0;

    if (sign <= 0)
        time = sign < 0 ? 0 : GST_BUFFER_PTS(buffer);
    return time <= G_MAXINT64 ? (gint64)time : CARVE_NO_TIME;
}

static CarveColorMatrix nearest_matrix(GstVideoColorMatrix matrix)
{
    if (matrix == GST_VIDEO_COLOR_MATRIX_BT709 || matrix == GST_VIDEO_COLOR_MATRIX_SMPTE240M)
        return CARVE_MATRIX_BT709;
    return matrix == GST_VIDEO_COLOR_MATRIX_BT2020 ? CARVE_MATRIX_BT2020 : CARVE_MATRIX_BT601;
}

void gst_seam_carve_options_set_colorimetry(CarveEngine *engine, const GstVideoInfo *info)
{
    carve_set_option(engine, CARVE_OPTION_MATRIX, nearest_matrix(info->colorimetry.matrix));
    carve_set_option(engine, CARVE_OPTION_FULL_RANGE,
                     info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255);
}

CarveStatus gst_seam_carve_options_before_send(GstBaseTransform *trans,
                                               const GstSeamCarveProps *props, CarveEngine *engine)
{
    GST_OBJECT_LOCK(trans);
    const CarveControls controls = props->controls;
    const struct {
        CarveOption option;
        gdouble value;
    } options[] = {
        {CARVE_OPTION_LAYOUT, props->layout},
        {CARVE_OPTION_FILL, props->fill},
        {CARVE_OPTION_FILL_COLOR, props->fill_color},
        {CARVE_OPTION_POSITION, props->position},
    };
    GST_OBJECT_UNLOCK(trans);

    CarveStatus status = carve_set_controls(engine, &controls);
    for (gsize i = 0; i < G_N_ELEMENTS(options) && status == CARVE_OK; i++)
        status = carve_set_option(engine, options[i].option, options[i].value);
    return status;
}

static gdouble controlled_position(GstControlBinding *binding, gint64 time, gdouble fallback)
{
    g_autofree GValue *value =
        time == CARVE_NO_TIME ? NULL : gst_control_binding_get_value(binding, time);
    const gdouble position = value ? g_value_get_double(value) : fallback;

    /* An absolute binding may leave the property's range. */
    return position >= 0 ? MIN(position, 1) : -1;
}

CarveStatus gst_seam_carve_options_before_receive(GstBaseTransform *trans,
                                                  const GstSeamCarveProps *props,
                                                  CarveEngine *engine, const GstBuffer *buffer,
                                                  gdouble position_when_sent)
{
    g_autoptr(GstControlBinding) binding =
        gst_object_get_control_binding(GST_OBJECT(trans), "position");

    GST_OBJECT_LOCK(trans);
    gdouble position = props->position;
    if (binding && !gst_control_binding_is_disabled(binding))
        position = controlled_position(binding, gst_seam_carve_frame_time(&trans->segment, buffer),
                                       position_when_sent);
    GST_OBJECT_UNLOCK(trans);
    return carve_set_option(engine, CARVE_OPTION_POSITION, position);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvewatchdog.h"

/* Keeps the element, and so its watchdog, alive. */
typedef struct Alarm {
    GstBaseTransform *trans;
    GstSeamCarveWatchdog *watchdog;
} Alarm;

static void free_alarm(gpointer alarm)
{
    gst_object_unref(((Alarm *)alarm)->trans);
    g_free(alarm);
}

static void bark_if_due(GstElement *element, gpointer data)
{
    GstSeamCarveWatchdog *watchdog = data;
    g_autoptr(GstClock) clock = gst_system_clock_obtain();

    if (!GST_PAD_STREAM_TRYLOCK(watchdog->trans->sinkpad))
        return;
    if (watchdog->timer && watchdog->deadline <= gst_clock_get_time(clock)) {
        gst_seam_carve_watchdog_disarm(watchdog);
        watchdog->bark(watchdog->trans);
    }
    GST_PAD_STREAM_UNLOCK(watchdog->trans->sinkpad);
}

/* On the clock's one thread, which must not block. */
static gboolean ring(GstClock *clock, GstClockTime time, GstClockID timer, gpointer data)
{
    const Alarm *alarm = data;
    gst_element_call_async(GST_ELEMENT(alarm->trans), bark_if_due, alarm->watchdog, NULL);
    return TRUE;
}

void gst_seam_carve_watchdog_arm(GstSeamCarveWatchdog *watchdog, GstClockTime timeout)
{
    g_autoptr(GstClock) clock = gst_system_clock_obtain();
    const Alarm alarm = {gst_object_ref(watchdog->trans), watchdog};

    gst_seam_carve_watchdog_disarm(watchdog);
    watchdog->deadline = gst_clock_get_time(clock) + timeout;
    watchdog->timer = gst_clock_new_periodic_id(clock, watchdog->deadline, timeout);
    gst_clock_id_wait_async(watchdog->timer, ring, g_memdup2(&alarm, sizeof alarm), free_alarm);
}

void gst_seam_carve_watchdog_disarm(GstSeamCarveWatchdog *watchdog)
{
    if (watchdog->timer)
        gst_clock_id_unschedule(watchdog->timer);
    g_clear_pointer(&watchdog->timer, gst_clock_id_unref);
}

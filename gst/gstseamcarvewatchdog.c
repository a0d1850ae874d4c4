/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvewatchdog.h"

/* A timer holds a reference to the element, which contains the watchdog, so both outlive it. */
typedef struct TimerData {
    GstBaseTransform *trans;
    GstSeamCarveWatchdog *watchdog;
} TimerData;

static void free_timer_data(gpointer timer_data)
{
    gst_object_unref(((TimerData *)timer_data)->trans);
    g_free(timer_data);
}

static void check_deadline(GstElement *element, gpointer data)
{
    GstSeamCarveWatchdog *watchdog = data;
    g_autoptr(GstClock) clock = gst_system_clock_obtain();

    if (!GST_PAD_STREAM_TRYLOCK(watchdog->trans->sinkpad))
        return;
    if (watchdog->timer && watchdog->deadline <= gst_clock_get_time(clock)) {
        gst_seam_carve_watchdog_disarm(watchdog);
        watchdog->on_timeout(watchdog->trans);
    }
    GST_PAD_STREAM_UNLOCK(watchdog->trans->sinkpad);
}

/* Runs on the system clock's only thread, which must not block, so it hands the work on. */
static gboolean on_timer(GstClock *clock, GstClockTime time, GstClockID timer, gpointer data)
{
    const TimerData *timer_data = data;
    gst_element_call_async(GST_ELEMENT(timer_data->trans), check_deadline, timer_data->watchdog,
                           NULL);
    return TRUE;
}

void gst_seam_carve_watchdog_arm(GstSeamCarveWatchdog *watchdog, GstClockTime timeout)
{
    g_autoptr(GstClock) clock = gst_system_clock_obtain();
    const TimerData timer_data = {gst_object_ref(watchdog->trans), watchdog};

    gst_seam_carve_watchdog_disarm(watchdog);
    watchdog->deadline = gst_clock_get_time(clock) + timeout;
    watchdog->timer = gst_clock_new_periodic_id(clock, watchdog->deadline, timeout);
    gst_clock_id_wait_async(watchdog->timer, on_timer, g_memdup2(&timer_data, sizeof timer_data),
                            free_timer_data);
}

void gst_seam_carve_watchdog_disarm(GstSeamCarveWatchdog *watchdog)
{
    if (watchdog->timer)
        gst_clock_id_unschedule(watchdog->timer);
    g_clear_pointer(&watchdog->timer, gst_clock_id_unref);
}

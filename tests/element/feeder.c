/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/element/feeder.h"

#include <gst/base/gstpushsrc.h>

#include "tests/element/harness.h"

#define LENGTH (100 * HARNESS_FRAME)

G_DECLARE_FINAL_TYPE(Feeder, feeder, TEST, FEEDER, GstPushSrc)

struct _Feeder {
    GstPushSrc parent;
    GstCaps *caps; /* under the object lock */

    /* The streaming thread's. */
    Random random;
    gsize frame_size;
    guint64 serial;
    gint64 next, step, begin, end;
};

G_DEFINE_TYPE(Feeder, feeder, GST_TYPE_PUSH_SRC)

static gboolean feeder_negotiate(GstBaseSrc *source)
{
    Feeder *self = TEST_FEEDER(source);
    GstVideoInfo info;

    GST_OBJECT_LOCK(self);
    g_autoptr(GstCaps) caps = gst_caps_ref(self->caps);
    GST_OBJECT_UNLOCK(self);
    CHECK(gst_video_info_from_caps(&info, caps));
    self->frame_size = info.size;
    return gst_base_src_set_caps(source, caps);
}

static gboolean feeder_is_seekable(GstBaseSrc *source)
{
    return TRUE;
}

static gboolean feeder_do_seek(GstBaseSrc *source, GstSegment *segment)
{
    Feeder *self = TEST_FEEDER(source);

    self->begin = (gint64)(segment->time = segment->start);
    self->end = (gint64)MIN(segment->stop, LENGTH);
    self->step = segment->rate > 0 ? HARNESS_FRAME : -HARNESS_FRAME;
    self->next = segment->rate > 0 ? self->begin : self->end + self->step;
    return TRUE;
}

/* At times, before a frame. */
static void interject(Feeder *self, GstBuffer *frame)
{
    GstPad *pad = GST_BASE_SRC_PAD(self);
    g_autoptr(GstEvent) segment = gst_pad_get_sticky_event(pad, GST_EVENT_SEGMENT, 0);
    g_autoptr(GstQuery) drain = gst_query_new_drain();
    const int choice = segment ? random_between(&self->random, 0, 40) : -1;

    if (choice == 0)
        gst_pad_push_event(pad, gst_event_new_gap(self->next, 0));
    if (choice == 1)
        gst_pad_push_event(pad, gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, "x", NULL)));
    if (choice == 2)
        gst_pad_peer_query(pad, drain);
    if (choice == 3)
        GST_BUFFER_FLAG_SET(frame, GST_BUFFER_FLAG_DISCONT);
    if (choice > 30)
        gst_buffer_add_video_region_of_interest_meta(frame, "face", choice - 31, 5, 9, 9);
}

static GstFlowReturn feeder_create(GstPushSrc *source, GstBuffer **result)
{
    Feeder *self = TEST_FEEDER(source);

    if (self->next < self->begin || self->next >= self->end)
        return GST_FLOW_EOS;

    GstBuffer *frame = *result = gst_buffer_new_allocate(NULL, self->frame_size, NULL);
    gst_buffer_memset(frame, 0, feeder_byte(self->serial), self->frame_size);
    GST_BUFFER_OFFSET(frame) = self->serial++;
    GST_BUFFER_PTS(frame) = self->next;
    GST_BUFFER_DURATION(frame) = HARNESS_FRAME;
    interject(self, frame);
    self->next += self->step;
    return GST_FLOW_OK;
}

static void feeder_finalize(GObject *object)
{
    gst_clear_caps(&TEST_FEEDER(object)->caps);
    G_OBJECT_CLASS(feeder_parent_class)->finalize(object);
}

static void feeder_class_init(FeederClass *klass)
{
    g_autoptr(GstCaps) any = gst_caps_new_any();

    gst_element_class_add_pad_template(
        GST_ELEMENT_CLASS(klass), gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, any));
    G_OBJECT_CLASS(klass)->finalize = feeder_finalize;
    GST_BASE_SRC_CLASS(klass)->negotiate = feeder_negotiate;
    GST_BASE_SRC_CLASS(klass)->is_seekable = feeder_is_seekable;
    GST_BASE_SRC_CLASS(klass)->do_seek = feeder_do_seek;
    GST_PUSH_SRC_CLASS(klass)->create = feeder_create;
}

static void feeder_init(Feeder *self)
{
    gst_base_src_set_format(GST_BASE_SRC(self), GST_FORMAT_TIME);
    self->caps = gst_caps_from_string(HARNESS_CAPS ",format=RGBA");
}

GstElement *feeder_new(guint32 seed)
{
    Feeder *self = g_object_new(feeder_get_type(), NULL);

    self->random = (Random){seed};
    return GST_ELEMENT(self);
}

void feeder_set_caps(GstElement *feeder, GstCaps *caps)
{
    GST_OBJECT_LOCK(feeder);
    gst_caps_take(&TEST_FEEDER(feeder)->caps, caps);
    GST_OBJECT_UNLOCK(feeder);
    gst_pad_mark_reconfigure(GST_BASE_SRC_PAD(feeder));
}

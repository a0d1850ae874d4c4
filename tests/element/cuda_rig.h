/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the element on a GPU, between a mock decoder and a mock encoder, beside a twin that works on
 * the CPU in system memory. Like NVIDIA's, the mocks only queue their copies on a buffer's stream,
 * and do not wait for them. It works with any driver. */

#ifndef TESTS_CUDA_RIG_H
#define TESTS_CUDA_RIG_H

#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudautils.h>

#include "tests/element/harness.h"

#define RIG_CUDA "video/x-raw(memory:CUDAMemory)"
#define RIG_SYSTEM "video/x-raw"

typedef struct Rig {
    Harness gpu, cpu;
    GstCudaContext *context; /* the mocks' */
    GstBufferPool *pool;     /* the decoder's, or NULL until its next frame */
    const char *in;          /* RIG_CUDA or RIG_SYSTEM */
    int n_frames;            /* that have been made */
    GPtrArray *sources;      /* of the decoder's copies */
    GPtrArray *results;      /* copies of what has come out */
    GstBufferPool *for_sources, *for_results;
} Rig;

/* Starts the driver, and makes a context on the first GPU that the engine can use. */
GstCudaContext *rig_new_context(void);

/* Returns an active pool for caps in CUDA memory. It has a stream of its own if GStreamer can. */
GstBufferPool *rig_new_pool(GstCudaContext *context, GstCaps *caps, guint max_buffers);

/* `in` and `out` are RIG_CUDA or RIG_SYSTEM. If `is_announced`, the element is given the context as
 * a pipeline would give it. */
Rig *rig_new(const char *properties, const char *in, const char *out, bool is_announced);
void rig_free(Rig *rig);

void rig_set_caps(Rig *rig, const char *format, CarveSize size);
void rig_set_property(const Rig *rig, const char *name, const char *value);

/* Makes the decoder ignore the pool that it is offered. */
void rig_use_pool(Rig *rig, GstCudaContext *context, guint max_buffers);

/* Returns the next frame of a moving scene in system memory, with the input's size or another. */
GstBuffer *rig_paint(Rig *rig, CarveSize size);

/* Gives such a frame to the twin, and returns it as the decoder would give it to the element. */
GstBuffer *rig_decode(Rig *rig, GstBuffer *frame);

/* Takes what the element has put out, as the encoder would, and lets go of its buffers. */
void rig_encode(Rig *rig);

/* Does all of that for some frames. */
void rig_run(Rig *rig, int n_frames);

/* Ends the stream, and checks that both elements have made the same of every frame. */
void rig_check(Rig *rig);

/* Both buffers must have a GstVideoMeta. */
void rig_check_same_picture(GstBuffer *got, GstBuffer *expected);

#endif

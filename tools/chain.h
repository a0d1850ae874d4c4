/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Builds one branch of a job's pipeline, element by element. Once the job has failed, these
 * functions add nothing and return NULL, so a caller need not check each step. */

#ifndef TOOLS_CHAIN_H
#define TOOLS_CHAIN_H

#include "tools/job.h"

typedef struct Chain {
    Job *job;
    GstPad *end; /* the source pad to which the next element is linked; borrowed */
} Chain;

GstElement *chain_link(Chain *chain, GstElement *element);
GstElement *chain_add(Chain *chain, const gchar *factory, const gchar *settings);
/* Adds a capsfilter, and takes ownership of the caps. */
void chain_filter(Chain *chain, GstCaps *caps);
/* Adds the codec's encoder, parser and caps, and returns the encoder. */
GstElement *chain_encode(Chain *chain, const Codec *codec);
/* Links the chain to a new pad of the muxer, or to the sink if there is no muxer. */
void chain_finish(Chain *chain, const gchar *pad_template);

#endif

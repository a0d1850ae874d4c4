/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The file of --save-plan-location. The carver saves its plan at the end of its stream, when the
 * job may yet fail, as for a truncated input. So it is given a temporary name, and the plan gets
 * its own only if the job has succeeded. */

#ifndef TOOLS_SAVED_PLAN_H
#define TOOLS_SAVED_PLAN_H

#include "tools/job.h"

/* Sets job->partial_plan, if a plan is to be saved. Fails the job if it cannot be. */
gboolean saved_plan_open(Job *job);

/* Fails the job with an error of the carver, in which the plan's own name replaces the temporary
 * one. */
void saved_plan_fail(Job *job, const gchar *message);

/* Keeps the plan if the job has not failed, and else removes it. The pipeline must have stopped. */
void saved_plan_close(Job *job);

#endif

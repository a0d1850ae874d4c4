/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Turns CarveFeatures into a CarvePlan for each frame. It touches no pixel of a frame:
 *
 *     outlook -> seam order -> compressibility -> temporal filter -> meshes
 *     glimpses -> composer, or the caller's plan -> panes -----------^
 *
 * Only the finished compressibility is smoothed. No frame's costs depend on an earlier frame's
 * seams.
 */

#ifndef CARVE_PLAN_PLANNER_H
#define CARVE_PLAN_PLANNER_H

#include "carve/base/options.h"
#include "carve/plan/seam_order.h"
#include "carve/plan/shape.h"
#include "carve/shots/recording.h"
#include "carve/shots/shot_list.h"
#include "carve/values/features.h"
#include "carve/values/plan.h"

typedef struct CarvePlanner CarvePlanner;

/* `mode` is not exact. `log` may be NULL. Returns NULL if out of memory. */
CarvePlanner *carve_planner_new(CarveMode mode, const CarveDsp *dsp, const CarveLog *log);
void carve_planner_free(CarvePlanner *planner);

/* Sets the sizes, and how many nanoseconds it sees ahead. The shot goes on, if the new shape
 * allows. Any mask is dropped. */
void carve_planner_configure(CarvePlanner *planner, const CarveConfig *config, int64_t lookahead);

/* Plans the next frame as the first of a shot. */
void carve_planner_reset(CarvePlanner *planner);

/* Sets the plan that it follows, and where it records one. It keeps both pointers, which may be
 * NULL. */
void carve_planner_set_plans(CarvePlanner *planner, const CarveShotList *shots,
                             CarveRecording *recording);

/* Reads the protect mask, which may have no data. `removal` is NULL, or says where pixels go before
 * they are rendered, since an object is removed. The planner keeps that pointer. */
void carve_planner_set_mask(CarvePlanner *planner, CarvePlane mask, const CarveMap *removal);

/* Plans the frame of features[0]. The others are those that follow it, as far as they are known, of
 * which it uses what lies within its look-ahead and its shot. Frames must be planned in order. */
void carve_plan(CarvePlanner *planner, const CarveFeatures *const *features, int count,
                const CarveOptions *options, CarvePlan *plan);

/* Gives the recording what carve_plan() would, and does nothing else. Between two resets, only one
 * of the two may be called. */
void carve_planner_record(CarvePlanner *planner, const CarveFeatures *const *features, int count,
                          const CarveOptions *options);

CarveShape carve_planner_shape(const CarvePlanner *planner);

/* The seams behind the last plan, or NULL if nothing of its shot had been sampled. */
const CarveSeamOrder *carve_planner_seams(const CarvePlanner *planner);

#endif

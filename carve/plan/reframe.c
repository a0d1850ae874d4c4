/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reframe mode's layout: one pane, which shows a window of the source. The window follows the
 * subjects. If they need more room than a plain crop has, it widens, and is carved to fit. */

#include "carve/plan/crop_path.h"
#include "carve/plan/layout.h"

static const float min_share = 0.2f; /* as in CarveShape */

/* The frame is scaled to cover the output, and the window lies along the side that sticks out. */
static CarveShape reframe_shape(const CarveConfig *config)
{
    return carve_shape(config, carve_widening(config) > 1 ? CARVE_AXIS_Y : CARVE_AXIS_X, min_share);
}

static void log_target(const CarveCropPath *path, const CarveLayoutStep *step, const char *verb)
{
    const int length = carve_length(step->config->in, step->shape.axis);

    carve_log(step->log, CARVE_LOG_INFO, "At %.3f s, the window %s %s %d to %d.",
              (double)step->ahead.frames[0]->time.timestamp / CARVE_SECOND, verb,
              step->shape.axis == CARVE_AXIS_X ? "columns" : "rows",
              path->target.begin * length / CARVE_CELL_COLUMNS,
              path->target.end * length / CARVE_CELL_COLUMNS);
}

static void reframe_follow(void *self, const CarveLayoutStep *step, CarveCells *target)
{
    CarveCropPath *path = self;
    const CarveCropInput input = {step->outlook, step->shape, step->strength,
                                  .has_motion = step->ahead.count > 1};

    if (step->is_first) {
        carve_crop_path_start(path, &input);
        if (step->outlook)
            log_target(path, step, "starts on");
    } else if (step->outlook && carve_crop_path_retarget(path, &input)) {
        log_target(path, step, "pans towards");
    }
    if (step->outlook)
        carve_crop_path_spare_subjects(path, target);
    if (!step->is_first)
        carve_crop_path_advance(path, step->progress);
}

/* Moves a window off the black bars, and narrows it if it has to. */
static CarveWindow confine(CarveWindow window, CarveWindow visible)
{
    const double width = fmin(window.end - window.begin, visible.end - visible.begin),
                 begin = fmin(fmax(window.begin, visible.begin), visible.end - width);

    return carve_is_whole(visible) ? window : (CarveWindow){begin, begin + width};
}

/* Here the strength limits the window's width, so the mesh is always made in full. */
static void reframe_compose(const void *self, const CarveLayoutStep *step, CarveMeshInput mesh,
                            CarvePlan *plan)
{
    const CarveCropPath *path = self;

    plan->panes[0].from[step->shape.axis] =
        confine(carve_crop_path_window(path, step->shape.ratio, step->foresight), step->visible);
    mesh.strength = 1;
    plan->scales_protected = carve_fit_pane(plan->panes, &mesh);
    plan->crops_protected = path->crops_protected;
}

const CarveLayoutOps carve_reframe_layout = {
    .size = sizeof(CarveCropPath),
    .shape = reframe_shape,
    .crops = true,
    .restarts_with_ratio = true,
    .follow = reframe_follow,
    .compose = reframe_compose,
};

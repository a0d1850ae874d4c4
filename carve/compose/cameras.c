/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/cameras.h"

/* A move that has to keep a head or some text whole takes this share of a pan's time. */
static const float brisk_share = 0.6f;
/* A change of the window's width takes this many times as long as a pan. */
static const float widening_pans = 3;
/* A head or a group may grow to this many times its view, or beyond that for so many seconds. */
static const float max_overflow = 1.12f, overflow_time = 0.5f;

static CarveAim aim_of(const CarveCameras *c, const CarveCameraInput *in, int index, CarveAxis axis)
{
    const CarveFraming *framing = &in->arrangement->framings[index];

    return (CarveAim){
        .role = framing->role,
        .axis = axis,
        .limits =
            framing->role == CARVE_ROLE_FIXED ? framing->view.on[axis] : framing->limits.on[axis],
        .extent = carve_extent(framing->view.on[axis]),
        .person = framing->role == CARVE_ROLE_PERSON ? c->people[index] : carve_lead(in->cast),
        .kept = framing->kept.on[axis],
        .is_guarded = in->is_guarded && axis == in->brief->carved_axis,
    };
}

/* Returns whether the view is wider than a crop, or has just been, in which case it follows no
 * path. */
static bool spread(CarveSpread *s, CarvePath *path, const CarvePathInput *in, float strength,
                   bool starts)
{
    const bool was_wide = !starts && carve_extent(s->window) > 0;
    const int64_t duration = starts ? 0 : carve_nanoseconds(widening_pans * in->pan_time);

    carve_spread_renew(s, in->aim, in->sight, strength, starts);
    if (carve_extent(s->window) > 0) {
        carve_glide_to(&path->glide, s->window, in->clock, duration);
        return true;
    }
    if (was_wide) {
        /* Faces are detected late, so the window narrows in half the time that is left. */
        const float left =
            in->aim->is_guarded ? INFINITY : carve_time_until_face_or_text(in->sight) / 2;
        CarveGlide glide = {carve_glide_at(&path->glide, in->clock)};

        carve_path_start(path, in);
        carve_glide_to(&glide, path->glide.target, in->clock,
                       carve_nanoseconds(carve_minf(widening_pans * in->pan_time, left)));
        path->glide = glide;
    }
    return was_wide;
}

static void move_view(CarveCameras *c, const CarveCameraInput *in, int index, CarveAxis axis,
                      bool starts)
{
    const CarveAim aim = aim_of(c, in, index, axis);
    CarvePath *path = &c->paths[index][axis];
    const CarvePathInput input = {
        &aim,
        aim.role == CARVE_ROLE_LEAD ? carve_sight_until(in->sight, in->cast->lead.until)
                                    : in->sight,
        in->clock, in->brief->pan_time * (in->sight.glimpses->n_leading ? brisk_share : 1),
        &c->trellis};

    if (starts)
        carve_path_start(path, &input);

    const bool is_wide = index == 0 && axis == in->brief->carved_axis && in->may_spread &&
                         spread(&c->spread, path, &input, in->brief->strength, starts);
    const bool sets_off = !starts && !is_wide && carve_path_follow(path, &input);
    if (index == 0 && (sets_off || (starts && carve_can_travel(&aim))))
        carve_log(in->log, CARVE_LOG_INFO, "At %.3f s, the window %s %.0f%% to %.0f%% of the %s.",
                  (double)in->timestamp / CARVE_SECOND, starts ? "starts on" : "pans towards",
                  100 * path->glide.target.begin, 100 * path->glide.target.end,
                  axis == CARVE_AXIS_X ? "width" : "height");
}

static bool is_same_travel(const CarveFraming *a, const CarveFraming *b, CarveAxis axis)
{
    const double tolerance = 1e-9;

    return a->role == b->role && a->role != CARVE_ROLE_FIXED &&
           fabs(carve_extent(a->view.on[axis]) - carve_extent(b->view.on[axis])) < tolerance &&
           carve_excess(a->limits.on[axis], b->limits.on[axis]) < tolerance &&
           carve_excess(b->limits.on[axis], a->limits.on[axis]) < tolerance;
}

/* Two panes never follow one head. */
static void find_people(CarveCameras *c, const CarveCameraInput *in)
{
    for (int i = 0; i < 2; i++) {
        const CarveHead *head = carve_find_person(&c->people[i], in->sight.glimpses);

        if (head && head->id != c->people[!i].id)
            c->people[i] = *head;
    }
}

void carve_cameras_start(CarveCameras *c, const CarveCameraInput *in,
                         const CarveArrangement *before)
{
    const CarveArrangement *a = in->arrangement;

    for (int i = 0; i < CARVE_MAX_PANES; i++) {
        const CarveBounds person = a->framings[i].person;

        if (i >= before->n_framings ||
            carve_bounds_distance(person, before->framings[i].person) > 0)
            c->people[i] = (CarveHead){person, UINT32_MAX, !carve_is_empty(person)};
    }
    if (!before->n_framings)
        c->spread = (CarveSpread){0};
    find_people(c, in);
    for (int i = 0; i < a->n_framings; i++)
        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
            carve_path_rethink(&c->paths[i][axis]);
            move_view(c, in, i, axis,
                      i >= before->n_framings ||
                          !is_same_travel(&before->framings[i], &a->framings[i], axis));
        }
}

void carve_cameras_follow(CarveCameras *c, const CarveCameraInput *in, bool has_new_lead)
{
    find_people(c, in);
    for (int i = 0; i < in->arrangement->n_framings; i++)
        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
            if (has_new_lead)
                carve_path_rethink(&c->paths[i][axis]);
            move_view(c, in, i, axis, false);
        }
}

void carve_cameras_draw_back(CarveCameras *c, const CarveCameraInput *in)
{
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        carve_glide_to(&c->paths[0][axis].glide, in->arrangement->framings->view.on[axis],
                       in->clock, carve_nanoseconds(brisk_share * in->brief->pan_time));
}

CarveBounds carve_camera_view(const CarveCameras *c, int framing, int64_t clock)
{
    return (CarveBounds){{carve_glide_at(&c->paths[framing][CARVE_AXIS_X].glide, clock),
                          carve_glide_at(&c->paths[framing][CARVE_AXIS_Y].glide, clock)}};
}

static bool overflows(CarveBounds thing, const CarveFraming *framing)
{
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        if (fmin(carve_extent(thing.on[axis]), carve_extent(framing->limits.on[axis])) >
            max_overflow * carve_extent(framing->view.on[axis]))
            return true;
    return false;
}

bool carve_cameras_are_outgrown(const CarveCameras *c, const CarveCameraInput *in)
{
    const CarveSight next = carve_sight_within(in->sight, overflow_time);

    for (const CarveGlimpse *g = next.glimpses; g < next.glimpses + next.count; g++) {
        bool is_cut = false;

        for (int i = 0; i < in->arrangement->n_framings; i++) {
            const CarveFraming *framing = &in->arrangement->framings[i];
            const CarveHead *head = carve_find_person(&c->people[i], g);

            is_cut |= framing->role == CARVE_ROLE_GROUP
                          ? overflows(carve_leading_heads(g), framing)
                          : framing->role == CARVE_ROLE_PERSON && head &&
                                overflows(head->bounds, framing);
        }
        if (!is_cut)
            return false;
    }
    return true;
}

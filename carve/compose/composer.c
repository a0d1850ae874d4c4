/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/composer.h"

#include <string.h>

#include "carve/compose/amendments.h"

enum {
    MIN_SIDE = 48, /* pixels of an output that is divided into panes */
};

/* All in seconds. Text is detected this long after it appears. */
static const float text_lag = 0.4f;
/* The least time from one cut within a shot to the next: as a rule, and for text that is cut. */
static const float cut_interval = 2, text_cut_interval = 0.6f;
/* A shot's first choices have little to go by, so they may be put right this much sooner. */
static const float opening_grace = 1.2f;
/* Layouts come back only when nothing has been protected for this long, since detected boxes come
 * and go. */
static const float guard_time = 3;
/* Panes that people have outgrown are made anew for this long ahead. */
static const float regrouping_time = 4;
/* The time in which a band slides in. */
static const float slide_time = 0.3f;
/* A shot that is known to be shorter than this keeps the panes of the one before. */
static const float shortest_shot = 0.2f;

/* Shares of the source by which text may stick out of its view, and the picture may change. */
static const double text_tolerance = 0.012, picture_tolerance = 0.02;

/* Whether anything in sight is protected that the layout would not look after by itself. */
static bool is_guarded(const CarveBrief *b, CarveSight sight)
{
    const CarveGuard least = b->layout == CARVE_LAYOUT_STACK ? CARVE_GUARD_FIXED
                             : b->layout == CARVE_LAYOUT_AUTO && b->strength > 0
                                 ? CARVE_GUARD_DETECTED
                                 : CARVE_GUARD_HEADS;

    for (int i = 0; i < sight.count; i++)
        if (sight.glimpses[i].guard >= least)
            return true;
    return false;
}

/* What the caller protects needs the one window that can be carved around it. */
static CarveLayout layout_for(const CarveBrief *b, bool guarded)
{
    const bool is_window = b->layout == CARVE_LAYOUT_AUTO || b->layout == CARVE_LAYOUT_WINDOW;

    if (carve_min(b->out.width, b->out.height) < MIN_SIDE || (is_window && b->strength == 0) ||
        (guarded && b->layout != CARVE_LAYOUT_FIT))
        return CARVE_LAYOUT_SINGLE;
    return is_window && b->position >= 0 ? CARVE_LAYOUT_WINDOW : b->layout;
}

void carve_composer_reset(CarveComposer *c)
{
    c->arrangement.n_framings = 0;
    c->last_captions = (CarveBounds){0};
}

bool carve_composer_is_stale(const CarveComposer *c, const CarveBrief *b)
{
    const CarveBrief *was = &c->asked;

    return b->layout != was->layout || layout_for(b, c->is_guarded) != c->brief.layout ||
           b->widening != was->widening || !carve_same_size(b->out, was->out) ||
           (b->position < 0) != (was->position < 0) ||
           memcmp(&b->orientation, &was->orientation, sizeof b->orientation) != 0;
}

/* The part of the sight for which the panes are expected to stay. */
static CarveSight lasting(const CarveComposer *c, CarveSight sight)
{
    return carve_sight_until(sight, c->scheme.until);
}

static CarveCameraInput camera_input(const CarveComposer *c, const CarveComposerInput *in)
{
    return (CarveCameraInput){
        .arrangement = &c->arrangement,
        .brief = &c->brief,
        .cast = &c->cast,
        .sight = lasting(c, in->sight),
        .clock = in->clock,
        .timestamp = in->timestamp,
        .is_guarded = c->is_guarded,
        .may_spread = c->scheme.taken == CARVE_SCHEME_WINDOW && c->brief.position < 0,
        .log = c->log,
    };
}

static bool may_have_bands(const CarveComposer *c)
{
    return c->brief.layout != CARVE_LAYOUT_SINGLE && carve_scheme_has_bands(c->scheme.taken);
}

/* What is protected may lie in a black bar, which then stays. So do the bars across the axis that
 * is carved, and as much of the others as a crop needs. */
static CarveBounds picture_of(const CarveComposer *c, CarveSight sight)
{
    const CarveAxis axis = c->brief.carved_axis;
    const CarveBounds settled = carve_settled_picture(sight);
    CarveBounds picture = CARVE_ALL;
    CarveWindow shown = settled.on[axis];

    if (!c->is_guarded)
        return settled;
    for (int i = 0; i < sight.count; i++)
        shown = carve_hull(shown, sight.glimpses[i].guarded);
    picture.on[axis] = carve_confine(
        carve_around(carve_middle(shown),
                     fmax(carve_extent(shown), carve_true_extent(&c->brief, CARVE_ALL, axis, 1))),
        CARVE_WHOLE);
    return picture;
}

static CarveNeeds survey(const CarveComposer *c, CarveSight sight)
{
    const CarveHead lead = carve_lead(&c->cast);
    const int64_t until = may_have_bands(c) ? c->captions[CARVE_EDGE_BOTTOM].until : INT64_MAX;
    CarveNeeds needs = carve_survey_needs(carve_sight_until(sight, until), &lead);

    for (CarveEdge edge = 0; edge < CARVE_N_EDGES; edge++)
        if (c->brief.layout == CARVE_LAYOUT_SINGLE || !c->captions[edge].taken)
            needs.captions[edge] = (CarveBounds){0};
    needs.picture = picture_of(c, sight);
    needs.detail = c->is_guarded ? needs.picture : needs.detail;
    return needs;
}

/* Bars come and go by a cut, but they do not come back around what has once been protected. */
static bool has_new_picture(const CarveComposer *c, CarveSight sight)
{
    const CarveBounds picture = picture_of(c, sight);

    return (c->is_guarded ? carve_bounds_excess(picture, c->needs.picture)
                          : carve_bounds_distance(picture, c->needs.picture)) > picture_tolerance;
}

/* Subtitles get the band that they had before, so that they keep their size and place. */
static void recall_subtitles(CarveComposer *c)
{
    CarveBounds *captions = &c->needs.captions[CARVE_EDGE_BOTTOM];

    if (c->brief.layout == CARVE_LAYOUT_SINGLE || !c->captions[CARVE_EDGE_BOTTOM].taken)
        return;
    if (carve_excess(captions->on[CARVE_AXIS_Y], c->last_captions.on[CARVE_AXIS_Y]) <=
            text_tolerance &&
        (carve_is_empty(*captions) || carve_are_subtitles(*captions, c->needs.picture)))
        *captions = carve_unite(*captions, c->last_captions);
    c->last_captions = carve_scheme_has_bands(c->scheme.taken) ? *captions : (CarveBounds){0};
}

typedef enum Change {
    CHANGE_CAPTIONS, /* as little as makes room for the lower ones */
    CHANGE_PANES,    /* a view that is left its size goes on from where it was */
    CHANGE_ALL,
} Change;

/* Makes the panes for c->needs. */
static void rearrange(CarveComposer *c, const CarveComposerInput *in, Change change)
{
    static const char *const names[] = {[CARVE_LAYOUT_WINDOW] = "window",
                                        [CARVE_LAYOUT_STACK] = "stack",
                                        [CARVE_LAYOUT_FIT] = "fit"};
    const CarveArrangement before = change == CHANGE_ALL ? (CarveArrangement){0} : c->arrangement;
    const CarveCameraInput cameras = camera_input(c, in);
    CarveArrangement *a = &c->arrangement;

    recall_subtitles(c);
    carve_allow_for_subtitles(&c->needs);
    if (change != CHANGE_CAPTIONS || !carve_insert_band(a, &c->brief, c->scheme.taken, &c->needs))
        *a = carve_arrange(&c->brief, c->scheme.taken, &c->needs);
    if (change == CHANGE_ALL)
        c->jumped_at = in->clock;
    c->cut_at = in->clock;
    if (c->brief.layout != CARVE_LAYOUT_SINGLE)
        carve_log(c->log, CARVE_LOG_INFO, "At %.3f s, the layout is %s, with %d %s.",
                  (double)in->timestamp / CARVE_SECOND, names[carve_scheme_layout(c->scheme.taken)],
                  a->n_framings, a->n_framings > 1 ? "panes" : "pane");
    carve_cameras_start(&c->cameras, &cameras, &before);
}

static bool has_waited(const CarveComposer *c, const CarveComposerInput *in, float seconds)
{
    return in->clock - c->cut_at >= carve_nanoseconds(seconds);
}

/* Makes room for text that has outgrown its view, if there is any. Returns whether the panes jump.
 */
static bool keep_text_whole(CarveComposer *c, const CarveComposerInput *in)
{
    const CarveSight ahead = carve_sight_after(in->sight, text_lag);
    const CarveNeeds now = survey(c, carve_sight_within(ahead, 0));
    const CarveArrangement *a = &c->arrangement;
    const bool cuts_lower = carve_bounds_excess(now.captions[CARVE_EDGE_BOTTOM],
                                                a->captions[CARVE_EDGE_BOTTOM]) > text_tolerance,
               cuts_other = carve_bounds_excess(now.captions[CARVE_EDGE_TOP],
                                                a->captions[CARVE_EDGE_TOP]) > text_tolerance ||
                            carve_bounds_excess(carve_unite(now.text, now.detail), a->content) >
                                2 * text_tolerance;

    if (!(cuts_lower || cuts_other) || !has_waited(c, in, text_cut_interval))
        return false;

    const CarveNeeds coming = survey(c, lasting(c, ahead));
    c->needs.text = carve_unite(c->needs.text, coming.text);
    c->needs.detail = carve_unite(c->needs.detail, coming.detail);
    c->needs.lead = coming.lead;
    c->needs.lead_range = coming.lead_range;
    for (CarveEdge edge = 0; edge < CARVE_N_EDGES; edge++)
        c->needs.captions[edge] = carve_unite(c->needs.captions[edge], coming.captions[edge]);
    if (c->scheme.taken == CARVE_SCHEME_WHOLE &&
        carve_draw_back(&c->arrangement, &c->brief, &c->needs)) {
        const CarveCameraInput cameras = camera_input(c, in);

        carve_cameras_draw_back(&c->cameras, &cameras);
        return false;
    }
    rearrange(c, in, cuts_other ? CHANGE_PANES : CHANGE_CAPTIONS);
    return true;
}

static bool may_jump(const CarveComposer *c, const CarveComposerInput *in)
{
    return in->clock - c->jumped_at >= carve_nanoseconds(cut_interval);
}

/* A new lead who is out of view is cut to, if the old one is still there, or if there is no time to
 * pan ahead. */
static bool cuts_to_lead(const CarveComposer *c, const CarveComposerInput *in, const CarveHead *old)
{
    const CarveBounds head = carve_lead(&c->cast).bounds;
    bool is_out = false;

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const CarveWindow view = carve_camera_view(&c->cameras, 0, in->clock).on[axis];
        is_out |= carve_overlap(head.on[axis], view) <
                  fmin(carve_extent(head.on[axis]), carve_extent(view)) / 2;
    }
    const CarveHead *stayed = carve_find_person(old, in->sight.glimpses);
    return is_out && !c->is_guarded && c->arrangement.framings->role == CARVE_ROLE_LEAD &&
           may_jump(c, in) &&
           ((stayed && !stayed->is_lost && stayed->weight > carve_lead(&c->cast).weight / 2) ||
            in->sight.count == 1);
}

/* Returns a bit for each edge whose captions have come or gone. Subtitles outlast a cut. */
static unsigned choose_captions(CarveComposer *c, CarveSight sight, bool starts)
{
    unsigned changed = 0;

    for (CarveEdge edge = 0; edge < CARVE_N_EDGES; edge++) {
        const CarveAlternatives captions = carve_caption_alternatives(&c->brief, edge);
        CarveChoice *choice = &c->captions[edge];

        if (starts && !(edge == CARVE_EDGE_BOTTOM && choice->taken &&
                        carve_are_subtitles(c->last_captions, sight.glimpses->picture)))
            carve_choice_start(choice, &captions, sight);
        else if (carve_choice_renew(choice, &captions,
                                    carve_sight_after(sight, choice->taken ? 0 : text_lag)))
            changed |= 1u << edge;
    }
    return may_have_bands(c) ? changed : 0;
}

/* Whether a shot is as short as those that the frames of a whip pan are taken for. */
static bool is_fleeting(const CarveComposer *c, const CarveComposerInput *in)
{
    return c->arrangement.n_framings && in->next_cut - in->clock < carve_nanoseconds(shortest_shot);
}

/* Takes in the brief. Returns whether the frame has to be composed from scratch. */
static bool take_brief(CarveComposer *c, const CarveComposerInput *in)
{
    const bool guards = is_guarded(&in->brief, in->sight);

    c->guarded_at = guards ? in->clock : c->guarded_at;
    c->is_guarded =
        guards || (c->is_guarded && !in->starts_shot && in->brief.layout == c->asked.layout &&
                   in->clock - c->guarded_at < carve_nanoseconds(guard_time));

    const bool starts = in->starts_shot || carve_composer_is_stale(c, &in->brief);
    c->asked = c->brief = in->brief;
    c->brief.layout = layout_for(&in->brief, c->is_guarded);
    return starts;
}

/* Makes the panes anew if they no longer serve. Returns whether they have changed. */
static bool mend_panes(CarveComposer *c, const CarveComposerInput *in)
{
    const CarveCameraInput cameras = camera_input(c, in);

    if (has_waited(c, in, cut_interval) && carve_cameras_are_outgrown(&c->cameras, &cameras))
        c->needs = survey(c, carve_sight_within(cameras.sight, regrouping_time));
    else if (has_waited(c, in, text_cut_interval) && has_new_picture(c, in->sight))
        c->needs = survey(c, cameras.sight);
    else
        return keep_text_whole(c, in);
    rearrange(c, in, CHANGE_PANES);
    return true;
}

bool carve_compose(CarveComposer *c, const CarveComposerInput *in)
{
    c->is_passing = (in->starts_shot ? is_fleeting(c, in) : c->is_passing) &&
                    !carve_composer_is_stale(c, &in->brief);
    if (c->is_passing)
        return false;

    const bool starts = take_brief(c, in);
    const CarveAlternatives schemes = carve_schemes(&c->brief);
    if (in->starts_shot)
        c->cast = (CarveCast){0};
    if (starts)
        carve_choice_start(&c->scheme, &schemes, in->sight);

    const CarveHead old_lead = carve_lead(&c->cast);
    const bool has_new_lead = carve_cast_renew(&c->cast, in->sight, may_jump(c, in));
    const unsigned new_captions = choose_captions(c, in->sight, starts);
    const bool jumps = starts || carve_choice_renew(&c->scheme, &schemes, in->sight) ||
                       (has_new_lead && cuts_to_lead(c, in, &old_lead));

    if (jumps || new_captions) {
        const bool is_lower = new_captions == 1u << CARVE_EDGE_BOTTOM;

        c->needs = survey(c, lasting(c, in->sight));
        rearrange(c, in, jumps ? CHANGE_ALL : is_lower ? CHANGE_CAPTIONS : CHANGE_PANES);
        if (in->starts_shot)
            c->jumped_at = c->scheme.since = in->clock - carve_nanoseconds(opening_grace);
        return true;
    }
    if (mend_panes(c, in))
        return true;

    const CarveCameraInput cameras = camera_input(c, in);
    carve_cameras_follow(&c->cameras, &cameras, has_new_lead);
    return false;
}

CarveComposition carve_composer_show(const CarveComposer *c, int64_t clock, double position)
{
    const CarveArrangement *a = &c->arrangement;
    CarveComposition shown = {c->brief.layout == CARVE_LAYOUT_SINGLE
                                  ? CARVE_LAYOUT_SINGLE
                                  : carve_scheme_layout(c->scheme.taken),
                              a->n_framings};

    for (int i = 0; i < a->n_framings; i++) {
        const CarveFraming *framing = &a->framings[i];
        const CarveBounds view = carve_camera_view(&c->cameras, i, clock);
        const bool is_placed = i == 0 && position >= 0 && c->scheme.taken == CARVE_SCHEME_WINDOW;

        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
            shown.from[i].on[axis] = carve_confine(
                is_placed ? carve_around(position, carve_extent(framing->view.on[axis]))
                          : view.on[axis],
                framing->limits.on[axis]);
        shown.to[i] = framing->to;
    }

    const float progress = (float)(clock - c->cut_at) / CARVE_SECOND / slide_time;
    if (c->slides_bands && a->inserted_rows > 0 && progress < 1)
        carve_retract_band(&shown, a, &c->brief, 1 - carve_smoothstep(progress));
    for (int i = 0; i < shown.n_panes; i++) {
        shown.from[i] = carve_stored_bounds(shown.from[i], c->brief.orientation);
        shown.to[i] = carve_stored_bounds(shown.to[i], c->brief.orientation);
    }
    return shown;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/composer.h"

#include <string.h>

enum {
    MIN_SIDE = 48, /* pixels of an output that is divided into panes */
};

/* All in seconds. Text is detected this long after it appears. */
static const float text_lag = 0.4f;
/* The least time from one cut within a shot to the next: as a rule, and for text that is cut. */
static const float cut_interval = 2, text_cut_interval = 0.6f;
/* The time in which a band slides in. */
static const float slide_time = 0.3f;
/* A shot that is known to be shorter than this keeps the panes of the one before. */
static const float shortest_shot = 0.2f;
/* Panes are made anew if they have not served in any glimpse of this time. */
static const float misfit_time = 0.5f;
/* A move that has to keep a head or some text whole takes this share of a pan's time. */
static const float brisk_share = 0.6f;
/* A change of the window's width takes this many times as long as a pan. */
static const float widening_pans = 3;

/* Shares of the source by which text may stick out of its view, and the picture may change. */
static const double text_tolerance = 0.012, picture_tolerance = 0.02;
/* A head or a group may grow to this many times its view. */
static const double max_overflow = 1.12;

static bool is_guarded(CarveSight sight)
{
    for (int i = 0; i < sight.count; i++)
        if (sight.glimpses[i].guarded_length > 0)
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

bool carve_composer_is_stale(const CarveComposer *c, const CarveBrief *b)
{
    const CarveBrief *was = &c->asked;

    return layout_for(b, c->is_guarded) != c->brief.layout || b->widening != was->widening ||
           !carve_same_size(b->out, was->out) || (b->position < 0) != (was->position < 0) ||
           memcmp(&b->orientation, &was->orientation, sizeof b->orientation) != 0;
}

static CarveAim aim_of(const CarveComposer *c, int index, CarveAxis axis)
{
    const CarveSlot *slot = &c->arrangement.slots[index];

    return (CarveAim){
        .role = slot->role,
        .axis = axis,
        .limits = slot->role == CARVE_ROLE_FIXED ? slot->view.on[axis] : slot->limits.on[axis],
        .extent = carve_extent(slot->view.on[axis]),
        .person = slot->role == CARVE_ROLE_PERSON ? c->people[index] : carve_lead(&c->cast),
        .kept = slot->kept.on[axis],
        .is_guarded = c->is_guarded && axis == c->brief.carved_axis,
    };
}

/* The part of the sight for which the panes are expected to stay. */
static CarveSight lasting(const CarveComposer *c, CarveSight sight)
{
    return carve_sight_until(sight, c->scheme.until);
}

static void log_view(const CarveComposer *c, const CarveComposerInput *in, CarveAxis axis,
                     const char *verb)
{
    const CarveWindow target = c->paths[0][axis].glide.target;

    carve_log(c->log, CARVE_LOG_INFO, "At %.3f s, the window %s %.0f%% to %.0f%% of the %s.",
              (double)in->timestamp / CARVE_SECOND, verb, 100 * target.begin, 100 * target.end,
              axis == CARVE_AXIS_X ? "width" : "height");
}

static bool can_spread(const CarveComposer *c, int index, CarveAxis axis)
{
    return index == 0 && axis == c->brief.carved_axis && c->scheme.taken == CARVE_SCHEME_WINDOW &&
           c->brief.position < 0;
}

/* Returns whether the view is wider than a crop, or is drawing back from that, in which case it has
 * no path. */
static bool spread(CarveComposer *c, CarvePath *path, const CarvePathInput *in, bool starts)
{
    const bool was_wide = !starts && carve_extent(c->spread.window) > 0;
    const int64_t duration = starts ? 0 : carve_nanoseconds(widening_pans * in->pan_time);

    carve_spread_renew(&c->spread, in->aim, in->sight, c->brief.strength, starts);
    if (carve_extent(c->spread.window) > 0) {
        carve_glide_to(&path->glide, c->spread.window, in->clock, duration);
        return true;
    }
    if (was_wide) {
        CarveGlide glide = path->glide;

        carve_path_start(path, in);
        carve_glide_to(&glide, path->glide.target, in->clock, duration);
        path->glide = glide;
    }
    return was_wide;
}

static void move_view(CarveComposer *c, const CarveComposerInput *in, int index, CarveAxis axis,
                      bool starts)
{
    const CarveAim aim = aim_of(c, index, axis);
    CarvePath *path = &c->paths[index][axis];
    CarvePathInput input = {&aim, lasting(c, in->sight), in->clock, c->brief.pan_time, &c->trellis};

    if (in->sight.glimpses->n_leading)
        input.pan_time *= brisk_share;
    if (aim.role == CARVE_ROLE_LEAD)
        input.sight = carve_sight_until(input.sight, c->cast.lead.until);
    if (starts)
        carve_path_start(path, &input);

    const bool is_wide = can_spread(c, index, axis) && spread(c, path, &input, starts);
    const bool sets_off = !starts && !is_wide && carve_path_follow(path, &input);
    if (index == 0 && (sets_off || (starts && aim.extent < carve_extent(aim.limits))))
        log_view(c, in, axis, starts ? "starts on" : "pans towards");
}

static bool is_same_travel(const CarveSlot *a, const CarveSlot *b, CarveAxis axis)
{
    const double tolerance = 1e-9;

    return a->role == b->role && a->role != CARVE_ROLE_FIXED &&
           fabs(carve_extent(a->view.on[axis]) - carve_extent(b->view.on[axis])) < tolerance &&
           carve_excess(a->limits.on[axis], b->limits.on[axis]) < tolerance &&
           carve_excess(b->limits.on[axis], a->limits.on[axis]) < tolerance;
}

/* Goes on to the glimpse. If the panes have changed from those `before`, a view jumps only on an
 * axis on which it can no longer travel as it did. */
static void move_views(CarveComposer *c, const CarveComposerInput *in,
                       const CarveArrangement *before)
{
    for (int i = 0; i < c->arrangement.n_slots; i++) {
        const CarveHead *head = carve_find_person(&c->people[i], in->sight.glimpses);

        /* Two panes never follow one head. */
        if (head && head->id != c->people[!i].id)
            c->people[i] = *head;
        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
            if (before)
                carve_path_rethink(&c->paths[i][axis]);
            move_view(c, in, i, axis,
                      before &&
                          (i >= before->n_slots ||
                           !is_same_travel(&before->slots[i], &c->arrangement.slots[i], axis)));
        }
    }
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
    const int64_t until = c->captions[CARVE_EDGE_BOTTOM].until;
    CarveNeeds needs = carve_survey_needs(carve_scheme_has_bands(c->scheme.taken) &&
                                                  c->brief.layout != CARVE_LAYOUT_SINGLE
                                              ? carve_sight_until(sight, until)
                                              : sight,
                                          &lead);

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
    CarveArrangement *a = &c->arrangement;

    recall_subtitles(c);
    if (change != CHANGE_CAPTIONS || !carve_insert_band(a, &c->brief, c->scheme.taken, &c->needs)) {
        *a = carve_arrange(&c->brief, c->scheme.taken, &c->needs);
        for (int i = 0; i < a->n_slots; i++)
            c->people[i] =
                (CarveHead){a->slots[i].person, UINT32_MAX, !carve_is_empty(a->slots[i].person)};
    }
    if (change == CHANGE_ALL) {
        c->spread = (CarveSpread){0};
        c->jumped_at = in->clock;
    }
    c->cut_at = in->clock;
    if (c->brief.layout != CARVE_LAYOUT_SINGLE)
        carve_log(c->log, CARVE_LOG_INFO, "At %.3f s, the layout is %s, with %d %s.",
                  (double)in->timestamp / CARVE_SECOND, names[carve_scheme_layout(c->scheme.taken)],
                  a->n_slots, a->n_slots > 1 ? "panes" : "pane");
    move_views(c, in, &before);
}

static bool has_waited(const CarveComposer *c, const CarveComposerInput *in, float seconds)
{
    return in->clock - c->cut_at >= carve_nanoseconds(seconds);
}

static bool overflows(CarveBounds thing, const CarveSlot *slot)
{
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        if (carve_extent(thing.on[axis]) > max_overflow * carve_extent(slot->view.on[axis]) &&
            carve_extent(slot->view.on[axis]) < carve_extent(slot->limits.on[axis]))
            return true;
    return false;
}

/* Whether the people have outgrown their views, in all of the next glimpses. */
static bool are_people_cut(const CarveComposer *c, CarveSight sight)
{
    const CarveSight next = carve_sight_within(sight, misfit_time);

    for (const CarveGlimpse *g = next.glimpses; g < next.glimpses + next.count; g++) {
        bool is_cut = false;

        for (int i = 0; i < c->arrangement.n_slots; i++) {
            const CarveSlot *slot = &c->arrangement.slots[i];
            const CarveHead *head = carve_find_person(&c->people[i], g);

            is_cut |= slot->role == CARVE_ROLE_GROUP ? overflows(carve_leading_heads(g), slot)
                                                     : head && overflows(head->bounds, slot);
        }
        if (!is_cut)
            return false;
    }
    return true;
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
        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
            carve_glide_to(&c->paths[0][axis].glide, a->slots->view.on[axis], in->clock,
                           carve_nanoseconds(brisk_share * c->brief.pan_time));
        return false;
    }
    rearrange(c, in, cuts_other ? CHANGE_PANES : CHANGE_CAPTIONS);
    return true;
}

/* A new lead who is out of view is cut to, if the old one is still there, or if there is no time to
 * pan ahead. */
static bool cuts_to_lead(const CarveComposer *c, const CarveComposerInput *in, const CarveHead *old)
{
    const CarveBounds head = carve_lead(&c->cast).bounds;
    bool is_out = false;

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const CarveWindow view = carve_glide_at(&c->paths[0][axis].glide, in->clock);
        is_out |= carve_overlap(head.on[axis], view) <
                  fmin(carve_extent(head.on[axis]), carve_extent(view)) / 2;
    }
    const CarveHead *stayed = carve_find_person(old, in->sight.glimpses);
    return is_out && !c->is_guarded && c->arrangement.slots->role == CARVE_ROLE_LEAD &&
           in->clock - c->jumped_at >= carve_nanoseconds(cut_interval) &&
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
        else if (carve_choice_renew(choice, &captions, carve_sight_after(sight, text_lag)))
            changed |= 1u << edge;
    }
    return c->brief.layout != CARVE_LAYOUT_SINGLE && carve_scheme_has_bands(c->scheme.taken)
               ? changed
               : 0;
}

/* Whether a shot is as short as those that the frames of a whip pan are taken for. */
static bool is_fleeting(const CarveComposer *c, const CarveComposerInput *in)
{
    return c->arrangement.n_slots && in->ends_in_cut &&
           carve_last_glimpse(in->sight)->clock - in->clock < carve_nanoseconds(shortest_shot);
}

bool carve_compose(CarveComposer *c, const CarveComposerInput *in)
{
    const bool is_stale = carve_composer_is_stale(c, &in->brief);

    c->is_passing = in->starts_shot ? is_fleeting(c, in) && !is_stale : c->is_passing && !is_stale;
    if (c->is_passing)
        return false;

    /* A single window stays one for the rest of its shot, since detected boxes come and go. */
    c->is_guarded = is_guarded(in->sight) || (c->is_guarded && !in->starts_shot);

    const bool starts = in->starts_shot || carve_composer_is_stale(c, &in->brief);
    const CarveAlternatives schemes = carve_schemes(&c->brief);
    c->asked = c->brief = in->brief;
    c->brief.layout = layout_for(&in->brief, c->is_guarded);
    if (in->starts_shot)
        c->cast = (CarveCast){0};
    if (starts)
        carve_choice_start(&c->scheme, &schemes, in->sight);

    const CarveHead old_lead = carve_lead(&c->cast);
    const bool has_new_lead = carve_cast_renew(&c->cast, in->sight);
    const unsigned new_captions = choose_captions(c, in->sight, starts);
    const bool jumps = starts || carve_choice_renew(&c->scheme, &schemes, in->sight) ||
                       (has_new_lead && cuts_to_lead(c, in, &old_lead));

    if (jumps || new_captions ||
        (has_waited(c, in, cut_interval) && are_people_cut(c, in->sight)) ||
        (has_waited(c, in, text_cut_interval) && has_new_picture(c, in->sight))) {
        c->needs = survey(c, lasting(c, in->sight));
        rearrange(c, in,
                  jumps                                     ? CHANGE_ALL
                  : new_captions == 1u << CARVE_EDGE_BOTTOM ? CHANGE_CAPTIONS
                                                            : CHANGE_PANES);
        return true;
    }
    if (keep_text_whole(c, in))
        return true;
    for (CarveAxis axis = 0; axis < CARVE_N_AXES && has_new_lead; axis++)
        carve_path_rethink(&c->paths[0][axis]);
    move_views(c, in, NULL);
    return false;
}

CarveComposition carve_composer_show(const CarveComposer *c, int64_t clock, double position)
{
    const CarveArrangement *a = &c->arrangement;
    CarveComposition shown = {c->brief.layout == CARVE_LAYOUT_SINGLE
                                  ? CARVE_LAYOUT_SINGLE
                                  : carve_scheme_layout(c->scheme.taken),
                              a->n_slots};

    for (int i = 0; i < a->n_slots; i++) {
        const CarveSlot *slot = &a->slots[i];
        const bool is_placed = i == 0 && position >= 0 && c->scheme.taken == CARVE_SCHEME_WINDOW;

        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
            shown.from[i].on[axis] =
                carve_confine(is_placed ? carve_around(position, carve_extent(slot->view.on[axis]))
                                        : carve_glide_at(&c->paths[i][axis].glide, clock),
                              slot->limits.on[axis]);
        shown.to[i] = slot->to;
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

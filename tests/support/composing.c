/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/composing.h"

#include <stdlib.h>

#include "tests/support/picture.h"
#include "tests/support/test.h"

Take *take_new(int seconds, CarveSize in, CarveSize out)
{
    const double widening = (double)out.width / out.height * in.height / in.width;
    Take *t = must_allocate(1, sizeof *t);

    t->brief = (CarveBrief){.widening = widening,
                            .out = out,
                            .carved_axis = widening > 1 ? CARVE_AXIS_Y : CARVE_AXIS_X,
                            .layout = CARVE_LAYOUT_AUTO,
                            .strength = 1,
                            .pan_time = 1,
                            .position = -1};
    t->count = seconds * GLIMPSE_RATE;
    t->starts_shot[0] = true;
    for (int i = 0; i < t->count; i++)
        t->glimpses[i] =
            (CarveGlimpse){(int64_t)i * 1000000000 / GLIMPSE_RATE, CARVE_ALL, CARVE_ALL, true};
    return t;
}

CarveHead *put_head(Take *t, int index, unsigned id, double x, double y)
{
    CarveGlimpse *g = &t->glimpses[index];

    g->n_leading = ++g->n_heads;
    g->heads[g->n_heads - 1] = (CarveHead){{{carve_around(x, 0.12), carve_around(y, 0.28)}}, id, 1};
    return &g->heads[g->n_heads - 1];
}

void put_caption(Take *t, int index, CarveBounds caption)
{
    CarveGlimpse *g = &t->glimpses[index];

    g->captions[carve_middle(caption.on[CARVE_AXIS_Y]) > 0.5] = caption;
    g->text = carve_unite(g->text, caption);
}

void put_slide(Take *t, int index, CarveBounds text)
{
    CarveGlimpse *g = &t->glimpses[index];

    g->text = text;
    g->detail = carve_unite(text, carve_leading_heads(g));
    g->slide_text = 3 * (float)carve_extent(text.on[CARVE_AXIS_X]);
}

void put_interest(Take *t, int index, double x, double width)
{
    for (int i = 0; i < CARVE_PROFILE_CELLS; i++)
        if (fabs((i + 0.5) / CARVE_PROFILE_CELLS - x) < width / 2)
            t->glimpses[index].interest[CARVE_AXIS_X][i] = 1;
}

static void check_panes(const CarveComposition *c)
{
    const double rounding = 1e-9;

    CHECK_WITHIN(c->n_panes, 1, CARVE_MAX_PANES);
    for (int i = 0; i < c->n_panes; i++) {
        CHECK(!carve_is_empty(c->from[i]) && !carve_is_empty(c->to[i]));
        CHECK_WITHIN(carve_bounds_excess(c->from[i], CARVE_ALL), 0, rounding);
        CHECK_WITHIN(carve_bounds_excess(c->to[i], CARVE_ALL), 0, rounding);
        for (int k = 0; k < i; k++)
            CHECK_WITHIN(carve_overlap(c->to[i].on[0], c->to[k].on[0]) *
                             carve_overlap(c->to[i].on[1], c->to[k].on[1]),
                         0, rounding);
    }
}

void take_compose(Take *t, Foresight foresight)
{
    CarveComposer *composer = must_allocate(1, sizeof *composer);

    composer->slides_bands = foresight != WHOLE_SHOT;
    for (int i = 0; i < t->count; i++) {
        const int64_t clock = t->glimpses[i].clock;
        int n = 1;

        while (n < (int)foresight && i + n < t->count && !t->starts_shot[i + n])
            n++;

        const bool is_open = n == (int)foresight && foresight != WHOLE_SHOT;
        t->jumps[i] = carve_compose(composer, &(CarveComposerInput){t->brief,
                                                                    {&t->glimpses[i], n, is_open},
                                                                    clock,
                                                                    clock,
                                                                    t->starts_shot[i],
                                                                    !is_open && i + n < t->count
                                                                        ? t->glimpses[i + n].clock
                                                                        : INT64_MAX});
        t->shown[i] = carve_composer_show(composer, clock, t->brief.position);
        check_panes(&t->shown[i]);
    }
    free(composer);
}

int pane_showing(const Take *t, int index, CarveBounds thing)
{
    for (int i = 0; i < t->shown[index].n_panes; i++)
        if (carve_bounds_excess(thing, t->shown[index].from[i]) < 1e-9)
            return i;
    return -1;
}

int count_jumps(const Take *t)
{
    int n = 0;

    for (int i = 1; i < t->count; i++)
        n += t->jumps[i];
    return n;
}

int count_moves(const Take *t)
{
    int n = 0;

    for (int i = 1; i < t->count; i++) {
        bool moves = false;

        for (int k = 0; k < t->shown[i].n_panes && !t->jumps[i]; k++)
            moves |= carve_bounds_distance(t->shown[i].from[k], t->shown[i - 1].from[k]) > 0;
        n += moves;
    }
    return n;
}

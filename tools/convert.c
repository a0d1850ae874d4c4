/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/convert.h"

#include "tools/progress.h"
#include "tools/target.h"

typedef struct Conversion {
    Job job;
    Target **targets; /* the last is NULL */
    Source *source;   /* of the pass under way */
    Recipe recipe;
    Tracks *tracks;
} Conversion;

#define FOR_EACH_TARGET(t, c) for (Target **each = (c)->targets, *(t); ((t) = *each); each++)

/* Makes and starts a carver for each target, and returns the pass's first frame. */
static AVFrame *start_pass(Conversion *c, gboolean is_planning)
{
    Job *job = &c->job;
    Carver *partner = NULL;

    c->source->carved = c->recipe.carved;
    c->source->ground = c->recipe.ground;
    g_autoptr(AVFrame) frame = source_next(c->source);
    FOR_EACH_TARGET (t, c) {
        if (!frame || !target_add_carver(t, job, c->source, is_planning, partner))
            return NULL;
        partner = partner ? partner : t->carver;
    }
    FOR_EACH_TARGET (t, c)
        if (!carver_start(t->carver, frame))
            return NULL;
    return g_steal_pointer(&frame);
}

static gboolean send_to_all(Conversion *c, const AVFrame *frame)
{
    FOR_EACH_TARGET (t, c)
        if (t->carver && !target_send(t, &c->job, c->source, &c->recipe, frame))
            return FALSE;
    return TRUE;
}

/* A picture needs only the frames that its carver looks ahead to. */
static gboolean needs_more_frames(const Conversion *c)
{
    FOR_EACH_TARGET (t, c)
        if (recipe_holds_motion(&c->recipe) || !t->n_frames || t->saved_plan.name)
            return TRUE;
    return FALSE;
}

static gboolean run_pass(Conversion *c, const AVFrame *first)
{
    AVFrame *frame;

    source_hand_packets_to(c->source, c->tracks ? tracks_take : NULL, c->tracks);
    gboolean is_well = send_to_all(c, first);
    while (is_well && needs_more_frames(c) && (frame = source_next(c->source))) {
        is_well = send_to_all(c, frame);
        av_frame_free(&frame);
    }
    return !job_has_failed(&c->job) && send_to_all(c, NULL);
}

static void begin_counting(Job *job, gboolean is_planning)
{
    g_mutex_lock(&job->lock);
    job->is_planning = is_planning;
    job->n_frames = 0;
    g_mutex_unlock(&job->lock);
}

/* Runs the first pass for the shapes that are reframed, or with `is_all` for every shape. Only a
 * carver that has started knows its mode, so each shape gets one at first. */
static gboolean plan(Conversion *c, gboolean is_all)
{
    gboolean is_needed = FALSE;

    begin_counting(&c->job, TRUE);
    g_autoptr(AVFrame) first = start_pass(c, TRUE);
    if (!first)
        return FALSE;
    FOR_EACH_TARGET (t, c) {
        t->is_planned = is_all || carver_mode(t->carver) == CARVE_MODE_REFRAME;
        is_needed |= t->is_planned;
        if (!t->is_planned)
            target_end_pass(t);
    }
    if (is_needed && !run_pass(c, first))
        return FALSE;
    FOR_EACH_TARGET (t, c) {
        t->n_frames = is_all ? c->job.n_frames : 0;
        target_end_pass(t);
    }
    return TRUE;
}

static gboolean open_writers(Conversion *c)
{
    Job *job = &c->job;

    if (recipe_holds_motion(&c->recipe) &&
        !(c->tracks = tracks_new(c->source->input, c->recipe.container)))
        return FALSE;
    FOR_EACH_TARGET (t, c)
        if (!(t->writer = writer_new(job, c->source, &c->recipe, t->size, c->tracks, &t->output)))
            return FALSE;
    return !c->tracks || tracks_start(c->tracks);
}

static gboolean render(Conversion *c)
{
    Job *job = &c->job;

    begin_counting(job, FALSE);
    g_autoptr(AVFrame) first = start_pass(c, FALSE);
    if (!first || (c->recipe.container && !open_writers(c)))
        return FALSE;
    FOR_EACH_TARGET (t, c)
        if (job->options->preview && !(t->preview = preview_new(job, !t->writer)))
            return FALSE;

    if (!run_pass(c, first) || (c->tracks && !tracks_finish(c->tracks)))
        return FALSE;
    FOR_EACH_TARGET (t, c)
        if ((t->writer && !writer_finish(t->writer)) ||
            (t->preview && !preview_show(t->preview, NULL)))
            return FALSE;
    return TRUE;
}

static gboolean may_plan_first(const Conversion *c)
{
    const Options *options = c->job.options;
    const CarveMode mode = options_mode(options);

    return !options->one_pass && (mode == CARVE_MODE_AUTO || mode == CARVE_MODE_REFRAME) &&
           c->source->input->can_reopen && !c->source->input->is_picture &&
           recipe_holds_motion(&c->recipe);
}

static gboolean reopen(Conversion *c)
{
    g_clear_pointer(&c->source, source_free);
    return (c->source = source_open(&c->job)) != NULL;
}

static gboolean open_all(Conversion *c, const gchar *output)
{
    Job *job = &c->job;
    const Container *container = !output           ? NULL
                                 : is_pipe(output) ? job->options->format
                                                   : container_for(output);

    if (output && !is_pipe(output) && !container)
        return job_fail(job, "The name %s does not end in " CONTAINER_NAMES ".", output);
    if (!reopen(c))
        return FALSE;
    FOR_EACH_TARGET (t, c)
        if (!target_open(t, job))
            return FALSE;

    const Input *input = c->source->input;
    if (output && !container)
        container = container_for_pipe(input->is_picture && !job->options->codec
                                           ? input->video->codecpar->codec_id
                                           : AV_CODEC_ID_NONE);
    if (container && job->options->codec && !container_takes(container, job->options->codec->id))
        return job_fail(job, "%s cannot hold the %s of --codec.", container->name,
                        job->options->codec->name);
    c->recipe = recipe_choose(job, c->source, container);
    FOR_EACH_TARGET (t, c)
        target_choose_size(t, job, c->source, &c->recipe);
    return TRUE;
}

static gboolean run(Conversion *c, const gchar *output)
{
    if (!open_all(c, output))
        return FALSE;
    if (!output && !c->job.options->preview)
        return plan(c, TRUE);
    return (!may_plan_first(c) || (plan(c, FALSE) && reopen(c))) && render(c);
}

/* No file gets its name until all are whole. */
static gboolean keep_all(Conversion *c)
{
    FOR_EACH_TARGET (t, c)
        if (!target_sync(t, &c->job))
            return FALSE;
    FOR_EACH_TARGET (t, c)
        if (job_has_failed(&c->job) || !output_keep(&t->output, &c->job) ||
            !output_keep(&t->saved_plan, &c->job))
            return FALSE;
    return TRUE;
}

static void summarise(const Conversion *c, const Target *t, gdouble seconds)
{
    const gchar *name = t->output.name       ? t->output.name
                        : t->saved_plan.name ? t->saved_plan.name
                                             : c->job.input;

    fprintf(c->job.report, "%s: %dx%d -> %dx%d, %s, %" G_GUINT64_FORMAT " frame%s at %.1f fps\n",
            name, c->source->shown.w, c->source->shown.h, t->size.w, t->size.h, t->method,
            t->n_frames, t->n_frames == 1 ? "" : "s", (gdouble)t->n_frames / seconds);
}

/* A batch leaves out the outputs that an earlier run has made. */
static Target **make_targets(const Options *options, const gchar *output)
{
    Target **targets = g_new0(Target *, options->shapes->len + 1), **next = targets;

    for (guint i = 0; i < options->shapes->len; i++) {
        Target *t = target_new(options, &g_array_index(options->shapes, Shape, i), output);

        if (options->only && !options->force && g_file_test(t->output.name, G_FILE_TEST_IS_REGULAR))
            target_free(t);
        else
            *next++ = t;
    }
    return targets;
}

gboolean convert(const Options *options, const gchar *input, const gchar *output)
{
    Conversion c = {.targets = make_targets(options, output)};

    job_init(&c.job, options, input);
    Progress *progress = progress_start(&c.job);
    const gboolean has_run = run(&c, output);
    const gdouble seconds = progress_end(progress);
    const gboolean has_succeeded = has_run && keep_all(&c);

    job_end(&c.job);
    FOR_EACH_TARGET (t, &c)
        if (has_succeeded && !options->quiet)
            summarise(&c, t, seconds);

    FOR_EACH_TARGET (t, &c)
        target_free(t);
    g_free(c.targets);
    g_clear_pointer(&c.tracks, tracks_free);
    g_clear_pointer(&c.source, source_free);
    recipe_clear(&c.recipe);
    job_clear(&c.job);
    return has_succeeded;
}

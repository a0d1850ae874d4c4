/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/batch.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "carve/carve.h"
#include "gst/gstseamcarve.h"
#include "tools/convert.h"
#include "tools/output.h"

enum {
    CORES_PER_JOB = 4, /* that decoding, carving and encoding one file keep busy */
    MAX_GPUS = 16,     /* CUDA devices that are tried */
};

typedef struct Worker {
    GPid pid; /* 0 while it is free */
    const gchar *input;
} Worker;

typedef struct Batch {
    const Options *options;
    gchar **argv;
    GArray *gpus;
    Worker *workers;
    guint n_workers, n_busy;
    guint n_converted, n_skipped, n_failed;
} Batch;

static gboolean keeps_format(const Options *options, const Container *container)
{
    return container && (!options->codec || container_takes(container, options->codec->id));
}

gchar *batch_output_for(const Options *options, const gchar *input)
{
    g_autofree gchar *stem = g_path_get_basename(input);

    if (!options->format && keeps_format(options, container_for(stem)))
        return g_build_filename(options->output_dir, stem, NULL);

    gchar *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    g_autofree gchar *name =
        g_strconcat(stem, ".", options->format ? options->extension : "mp4", NULL);
    return g_build_filename(options->output_dir, name, NULL);
}

static CarveBackend named_backend(const Options *options)
{
    const GValue *backend = gst_structure_get_value(options->properties, "backend");
    return backend ? g_value_get_enum(backend) : CARVE_BACKEND_AUTO;
}

static GstElement *new_trial_element(const Options *options)
{
    GstElement *carver = gst_object_ref_sink(g_object_new(GST_TYPE_SEAM_CARVE, NULL));

    options_apply(options, carver);
    g_object_set(carver, "n-threads", 1, "protect-mask-location", NULL, "remove-mask-location",
                 NULL, "plan-location", NULL, "save-plan-location", NULL, NULL);
    return carver;
}

/* Starts an element only to print its warnings of one kind, and returns the back end that it took.
 * Errors are left to each file's process. */
static CarveBackend try_element(GstElement *carver, GstResourceError kind)
{
    g_autoptr(GstBus) bus = gst_bus_new();
    CarveBackend backend;
    GstMessage *message;

    gst_element_set_bus(carver, bus);
    gst_element_set_state(carver, GST_STATE_PAUSED);
    g_object_get(carver, "active-backend", &backend, NULL);
    while ((message = gst_bus_pop_filtered(bus, GST_MESSAGE_WARNING))) {
        g_autoptr(GError) warning = NULL;

        gst_message_parse_warning(message, &warning, NULL);
        if (g_error_matches(warning, GST_RESOURCE_ERROR, kind))
            fprintf(stderr, "gst-seamcarve: warning: %s\n", warning->message);
        gst_message_unref(message);
    }
    gst_element_set_state(carver, GST_STATE_NULL);
    gst_bus_set_flushing(bus, TRUE);
    return backend;
}

static void warn_of_missing_models(const Options *options)
{
    g_autoptr(GstElement) carver = new_trial_element(options);

    g_object_set(carver, "backend", CARVE_BACKEND_CPU, NULL);
    try_element(carver, GST_RESOURCE_ERROR_NOT_FOUND);
}

/* If the GPU is there but does not start, this says why, so that no file's process has to. */
static gboolean gpu_starts(const Options *options, gint id)
{
    g_autoptr(GstElement) carver = new_trial_element(options);

    g_object_set(carver, "cuda-device-id", id, "detect", CARVE_DETECT_NONE, NULL);
    return try_element(carver, GST_RESOURCE_ERROR_FAILED) == CARVE_BACKEND_CUDA;
}

/* Returns the CUDA device numbers of up to `max` GPUs that the jobs may use. */
static GArray *find_gpus(const Options *options, guint max)
{
    GArray *gpus = g_array_new(FALSE, FALSE, sizeof(gint));
    const CarveBackend backend = named_backend(options);
    gint ids[MAX_GPUS] = {-1}, n_ids = 1;

    if (backend != CARVE_BACKEND_AUTO && backend != CARVE_BACKEND_CUDA)
        return gpus;
    /* With none listed, trying -1 still tells whether there is one that cannot be used. */
    if (!gst_structure_get_int(options->properties, "cuda-device-id", ids))
        n_ids = carve_list_devices(CARVE_BACKEND_CUDA, ids, MAX_GPUS);
    for (gint i = 0; i < MAX(n_ids, 1) && gpus->len < max; i++)
        if (backend == CARVE_BACKEND_CUDA || gpu_starts(options, ids[i]))
            g_array_append_val(gpus, ids[i]);
    return gpus;
}

static void complain(Batch *batch, const gchar *input, const gchar *cause)
{
    fprintf(stderr, "%s: %s\n", input, cause);
    batch->n_failed++;
}

static void reap(Batch *batch)
{
    gint status = 0;

    for (guint i = 0; caught_signal && i < batch->n_workers; i++)
        if (batch->workers[i].pid)
            kill(batch->workers[i].pid, SIGTERM);
    const GPid pid = wait(&status);
    for (Worker *worker = batch->workers; pid > 0 && worker < batch->workers + batch->n_workers;
         worker++) {
        if (worker->pid != pid)
            continue;
        if (WIFSIGNALED(status) && !caught_signal)
            complain(batch, worker->input, g_strsignal(WTERMSIG(status)));
        else
            ++*(status ? &batch->n_failed : &batch->n_converted);
        worker->pid = 0;
        batch->n_busy--;
    }
}

/* The automatic back end reckons with a whole GPU, so then each GPU goes to one job only. */
static gboolean may_use_gpu(const Batch *batch, guint slot)
{
    return slot < batch->gpus->len || named_backend(batch->options) == CARVE_BACKEND_CUDA;
}

/* The same command line, with additions. Its own options overrule those that come before them. */
static void launch(Batch *batch, guint index)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    guint slot = 0;

    while (batch->workers[slot].pid)
        slot++;
    g_ptr_array_add(words, g_strdup("/proc/self/exe"));
    g_ptr_array_add(words, g_strdup(batch->argv[0]));
    g_ptr_array_add(words, g_strdup_printf("--only=%u", index + 1));
    if (batch->n_workers > 1)
        g_ptr_array_add(words, g_strdup_printf("--n-threads=%u",
                                               CLAMP((guint)carve_count_cpus() / batch->n_workers,
                                                     1, CARVE_MAX_THREADS)));
    if (may_use_gpu(batch, slot))
        g_ptr_array_add(words,
                        g_strdup_printf("--cuda-device-id=%d",
                                        g_array_index(batch->gpus, gint, slot % batch->gpus->len)));
    gchar **word = batch->argv + 1;
    for (; *word && strcmp(*word, "--") != 0; word++)
        g_ptr_array_add(words, g_strdup(*word));
    if (!may_use_gpu(batch, slot) && named_backend(batch->options) == CARVE_BACKEND_AUTO)
        g_ptr_array_add(words, g_strdup("--backend=cpu"));
    for (; *word; word++)
        g_ptr_array_add(words, g_strdup(*word));
    g_ptr_array_add(words, NULL);

    Worker *worker = &batch->workers[slot];
    worker->input = batch->options->files[index];
    if (g_spawn_async(NULL, (gchar **)words->pdata, NULL,
                      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO, NULL, NULL,
                      &worker->pid, &error))
        batch->n_busy++;
    else
        complain(batch, worker->input, error->message);
}

static gboolean is_an_input(const Options *options, const gchar *path)
{
    for (gchar **input = options->files; *input; input++)
        if (is_same_file(*input, path))
            return TRUE;
    return FALSE;
}

static void take_file(Batch *batch, guint index, GHashTable *taken)
{
    const Options *options = batch->options;
    const gchar *input = options->files[index];
    g_autofree gchar *stem = batch_output_for(options, input);
    gboolean is_done = !options->force;

    for (guint i = 0; i < options->shapes->len; i++) {
        gchar *output = shape_name(&g_array_index(options->shapes, Shape, i), stem);
        const gboolean exists = g_file_test(output, G_FILE_TEST_IS_REGULAR),
                       is_input = exists && is_an_input(options, output);

        if (!g_hash_table_add(taken, output)) {
            complain(batch, input, "Its output would have the name of an earlier input's.");
            return;
        }
        if (is_input) {
            complain(batch, input, "Its output would replace an input.");
            return;
        }
        is_done &= exists;
    }
    if (is_done)
        batch->n_skipped++;
    else
        launch(batch, index);
}

gboolean batch_run(const Options *options, gchar **argv)
{
    const guint n_files = g_strv_length(options->files);

    if (g_mkdir_with_parents(options->output_dir, 0777)) {
        fprintf(stderr, "%s: Cannot make this folder: %s.\n", options->output_dir,
                g_strerror(errno));
        return FALSE;
    }

    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) gpus =
        find_gpus(options, options->jobs ? MIN((guint)options->jobs, n_files) : n_files);
    const guint wanted = options->jobs ? (guint)options->jobs
                                       : MAX((guint)carve_count_cpus() / CORES_PER_JOB, gpus->len);
    Worker *workers = g_new0(Worker, n_files);
    Batch batch = {options, argv, gpus, workers, CLAMP(wanted, 1, n_files)};

    /* If the parent left this signal ignored, there would be no children to wait for. */
    signal(SIGCHLD, SIG_DFL);
    warn_of_missing_models(options);
    for (guint next = 0; batch.n_busy || (next < n_files && !caught_signal);) {
        if (next < n_files && !caught_signal && batch.n_busy < batch.n_workers)
            take_file(&batch, next++, taken);
        else
            reap(&batch);
    }
    g_free(workers);
    if (!options->quiet)
        printf("%u converted, %u skipped as done, %u failed\n", batch.n_converted, batch.n_skipped,
               batch.n_failed);
    return batch.n_converted + batch.n_skipped == n_files;
}

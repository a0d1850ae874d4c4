/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* gst-seamcarve: resizes recorded files. */

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "carve/carve.h"
#include "tools/batch.h"
#include "tools/convert.h"
#include "tools/ffmpeg_log.h"

enum {
    EXIT_USAGE = 2,
};

static void note_signal(int number)
{
    caught_signal = number;
}

/* A second SIGINT ends the program at once. */
static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};

    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (signal(numbers[i], SIG_IGN) != SIG_IGN)
            sigaction(numbers[i],
                      &(struct sigaction){.sa_handler = note_signal,
                                          .sa_flags = numbers[i] == SIGINT ? SA_RESETHAND : 0},
                      NULL);
}

static gboolean run(const Options *options, gchar **argv)
{
    if (options->version)
        return puts("gst-seamcarve " VERSION) >= 0;
    if (options_write_to_pipe(options))
        signal(SIGPIPE, SIG_IGN);
    if (!options->output_dir)
        return convert(options, options->files[0], options->files[1]);
    if (!options->only)
        return batch_run(options, argv);

    const gchar *input = options->files[options->only - 1];
    g_autofree gchar *output = batch_output_for(options, input);
    return convert(options, input, output);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    Options options;
    int status = EXIT_USAGE;

    carve_unbind_thread();
    setlocale(LC_CTYPE, "");
    g_set_prgname("gst-seamcarve");
    signal(SIGXFSZ, SIG_IGN); /* from here, since GStreamer may write its registry */
    ffmpeg_log_init();
    gst_init(NULL, NULL);
    catch_signals();

    if (options_parse(&options, argv, &error))
        status = run(&options, argv) ? EXIT_SUCCESS : EXIT_FAILURE;
    else
        fprintf(stderr, "gst-seamcarve: %s\n", error->message);
    options_clear(&options);

    /* So that a shell's loop ends too. */
    if (caught_signal) {
        fflush(stdout);
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
    return status;
}

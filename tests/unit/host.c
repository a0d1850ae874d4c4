/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * host LIBRARY N_THREADS
 *
 * A program for affinity.sh. It opens an engine, and then lists the CPUs of each of its threads,
 * its own first. It links libcarve, or with LOADS it loads LIBRARY. It may use OpenMP itself.
 */

#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "carve/carve.h"

#ifdef LOADS
#define FUNCTION(name) ((__typeof__(name) *)dlsym(dlopen(argv[1], RTLD_NOW), #name))
#else
#define FUNCTION(name) name
#endif

static void print_cpus(const char *thread)
{
    static const char key[] = "Cpus_allowed_list:\t";
    char text[4096];

    snprintf(text, sizeof text, "/proc/self/task/%s/status", thread);
    FILE *file = fopen(text, "r");
    if (!file)
        return;
    while (fgets(text, sizeof text, file))
        if (!strncmp(text, key, strlen(key)))
            fputs(text + strlen(key), stdout);
    fclose(file);
}

int main(int argc, char **argv)
{
    CarveEngine *engine;

    if (argc != 3)
        return EXIT_FAILURE;
#ifdef _OPENMP
#pragma omp parallel num_threads(1)
    fflush(stdout);
#endif

    const CarveParams params = {.backend = CARVE_BACKEND_CPU,
                                .n_threads = (int)strtol(argv[2], NULL, 10)};
    if (FUNCTION(carve_open)(&engine, &params) != CARVE_OK)
        return EXIT_FAILURE;

    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return EXIT_FAILURE;
    for (const struct dirent *entry; (entry = readdir(threads));)
        if (entry->d_name[0] != '.')
            print_cpus(entry->d_name);
    closedir(threads);
    /* The engine stays open. TSan would not see its threads join, since it finds libomp's
     * annotations only in a program that links libomp. */
    _Exit(fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS);
}

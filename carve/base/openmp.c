/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * With OMP_PROC_BIND or OMP_PLACES set, each runtime binds a thread of the host's to one place, and
 * every thread that it starts inherits that. GCC's libgomp binds the thread that loads it, which is
 * undone here. LLVM's libomp binds any thread that calls it, so only threads of ours do.
 */

#include "carve/base/openmp.h"

#include <ctype.h>
#include <link.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "carve/base/common.h"

enum {
    MIN_STACK = 128 << 10, /* bytes that a worker needs, with room to spare */
};

#ifdef KMP_VERSION_MAJOR
static const bool calls_bind = true;
#else
static const bool calls_bind = false;
#endif

static void *ask_max_threads(void *count)
{
    *(int *)count = omp_get_max_threads();
    return NULL;
}

int carve_openmp_max_threads(void)
{
    pthread_t thread;
    int count = 1;

    if (!calls_bind)
        ask_max_threads(&count);
    else if (!pthread_create(&thread, NULL, ask_max_threads, &count))
        pthread_join(thread, NULL);
    return count;
}

static CarveCpuSet cpus_of_place(int place)
{
    const int n_ids = omp_get_place_num_procs(place);
    int ids[CARVE_MAX_CPUS];
    CarveCpuSet cpus = {0};

    if (n_ids > CARVE_MAX_CPUS)
        return cpus;
    omp_get_place_proc_ids(place, ids);
    for (int i = 0; i < n_ids; i++)
        CPU_SET_S(ids[i], sizeof cpus, cpus.bits);
    return cpus;
}

CarveCpuSet carve_openmp_unbound_cpus(void)
{
    const CarveCpuSet own = carve_thread_cpus();
    CarveCpuSet all = {0};
    bool is_bound = false;

    for (int place = 0; place < omp_get_num_places(); place++) {
        const CarveCpuSet cpus = cpus_of_place(place);
        is_bound |= CPU_EQUAL_S(sizeof own, own.bits, cpus.bits);
        CPU_OR_S(sizeof all, all.bits, all.bits, cpus.bits);
    }
    return is_bound ? all : own;
}

void carve_unbind_thread(void)
{
    if (calls_bind || !omp_get_num_places())
        return;
    const CarveCpuSet cpus = carve_openmp_unbound_cpus();
    carve_move_thread(&cpus);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF holds addresses as integers */
static bool needs_libgomp(const struct dl_phdr_info *object)
{
    const ElfW(Dyn) *entries = NULL;
    ElfW(Addr) names = 0;

    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            entries = (const ElfW(Dyn) *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    for (const ElfW(Dyn) *e = entries; e && e->d_tag != DT_NULL; e++)
        if (e->d_tag == DT_STRTAB)
            names = e->d_un.d_ptr;
    if (!names)
        return false;
    /* Only some loaders relocate that entry. */
    if (names < object->dlpi_addr)
        names += object->dlpi_addr;
    for (const ElfW(Dyn) *e = entries; e->d_tag != DT_NULL; e++)
        if (e->d_tag == DT_NEEDED && strstr((const char *)names + e->d_un.d_val, "libgomp"))
            return true;
    return false;
}
/* NOLINTEND(performance-no-int-to-ptr) */

typedef struct Census {
    int n_objects, n_users;
} Census;

/* Returns whether libgomp has a user that may not be this library. The program comes first. */
static int find_other_user(struct dl_phdr_info *object, size_t size, void *context)
{
    Census *census = context;
    const bool is_program = !census->n_objects++;

    (void)size;
    return needs_libgomp(object) && (is_program || ++census->n_users > 1);
}

/* This runs after libgomp's constructor, on the same thread. A binding that would be there without
 * this library is left alone. */
__attribute__((constructor)) static void unbind_loading_thread(void)
{
    if (!calls_bind && omp_get_num_places() && !dl_iterate_phdr(find_other_user, &(Census){0}))
        carve_unbind_thread();
}

/* Returns the bytes that a variable asks for, as in "10 M", or 0. `unit` is for a bare number. */
static size_t read_size(const char *name, int unit)
{
    static const char units[] = "BKMGT", spaces[] = " \t\n\v\f\r";
    const char *text = getenv(name);
    char *rest;

    if (!text)
        return 0;

    const unsigned long long number = strtoull(text, &rest, 10);
    rest += strspn(rest, spaces);
    const char *found = strchr(units, *rest ? toupper((unsigned char)*rest) : unit);
    const int shift = found ? 10 * (int)(found - units) : 0;
    return found && number <= (unsigned long long)SIZE_MAX >> shift ? (size_t)(number << shift) : 0;
}

bool carve_openmp_thread_attributes(pthread_attr_t *attributes)
{
    /* Runtimes differ in which of these they prefer, so the largest counts. */
    const size_t sizes[] = {read_size("OMP_STACKSIZE", 'K'), read_size("OMP_STACKSIZE_ALL", 'K'),
                            read_size("GOMP_STACKSIZE", 'K'),
                            calls_bind ? read_size("KMP_STACKSIZE", 'B') : 0};
    size_t largest = 0;

    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (sizes[i] && sizes[i] < MIN_STACK)
            return false;
        largest = sizes[i] > largest ? sizes[i] : largest;
    }
    if (pthread_attr_init(attributes))
        return false;
    /* This refuses a size that is too small, such as 0, and so leaves the default. */
    pthread_attr_setstacksize(attributes, largest);
    return true;
}

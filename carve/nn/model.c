/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/nn/model.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "carve/base/arena.h"

typedef struct Header {
    char magic[8];
    uint32_t header_version, version;
    char name[32];
    uint64_t bytes, checksum;
} Header;

_Static_assert(sizeof(Header) == 64, "as model.h says");

struct CarveModelFile {
    CarveModelFile *next;
    const CarveModelSpec *spec;
    struct stat status;
    int n_users;
    CarveArena weights;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CarveModelFile *open_files;

/* Sets `path` from the first `length` bytes of `folder`. If no file is there, errno says why. */
static bool exists_in(char *path, const char *folder, int length, const char *below,
                      const char *name)
{
    if (snprintf(path, PATH_MAX, "%.*s%s/%s.model", length, folder, below, name) >= PATH_MAX) {
        errno = ENOENT;
        return false;
    }
    return !stat(path, &(struct stat){0});
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* A folder that was named but cannot be entered counts as found, so that opening it gives the
 * cause. The search passes over such folders: a service often keeps the $HOME of another user. */
static bool find(char *path, const char *directory, const char *name)
{
    const char *own = variable("XDG_DATA_HOME"), *home = variable("HOME"),
               *shared = variable("XDG_DATA_DIRS");

    if (!directory || !*directory)
        directory = variable("SEAMCARVE_MODELS");
    if (directory)
        return exists_in(path, directory, PATH_MAX, "", name) ||
               (errno != ENOENT && errno != ENOTDIR);
    if (own ? exists_in(path, own, PATH_MAX, "/seamcarve/models", name)
            : home && exists_in(path, home, PATH_MAX, "/.local/share/seamcarve/models", name))
        return true;
    for (const char *at = shared ? shared : "/usr/local/share:/usr/share"; *at; at += *at == ':') {
        const int length = (int)strcspn(at, ":");
        if (*at == '/' && exists_in(path, at, length, "/seamcarve/models", name))
            return true;
        at += length;
    }
    return false;
}

static bool read_all(int descriptor, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t n = read(descriptor, (uint8_t *)data + done, bytes - done);
        if (n == 0 || (n < 0 && errno != EINTR))
            return false;
        done += n > 0 ? n : 0;
    }
    return true;
}

static uint64_t checksum(const uint64_t *words, size_t n)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < n; i++)
        sum += words[i] * (2 * i + 1);
    return sum;
}

/* Returns what is wrong with the file, or NULL. */
static const char *read_weights(const CarveModelFile *file, int descriptor)
{
    const size_t bytes = file->spec->bytes();
    Header header;

    if (!read_all(descriptor, &header, sizeof header))
        return "is truncated";
    if (memcmp(header.magic, "SEAMCARV", sizeof header.magic) != 0)
        return "is not a seamcarve model";
    if (header.header_version == 1 &&
        strncmp(header.name, file->spec->name, sizeof header.name) != 0)
        return "holds another network";
    if (header.header_version != 1 || header.version != file->spec->version ||
        header.bytes != bytes)
        return "is for another version of seamcarve";
    if (!read_all(descriptor, file->weights.block, bytes))
        return "is truncated";
    if ((size_t)file->status.st_size != sizeof header + bytes ||
        checksum((const uint64_t *)file->weights.block, bytes / 8) != header.checksum)
        return "is damaged";
    return NULL;
}

/* Long paths lose their first characters, so that the message keeps its end. */
static CarveStatus refuse(CarveLog *log, const char *path, const char *problem, const char *detail)
{
    enum {
        UTF8_TYPE_BITS = 0xc0,
        UTF8_CONTINUATION = 0x80
    };
    const char *end = path + carve_max((int)strlen(path) - CARVE_TEXT_SIZE / 2, 0);

    while (end > path && (*end & UTF8_TYPE_BITS) == UTF8_CONTINUATION)
        end++;
    return carve_fail(log, CARVE_ERROR_MODEL,
                      "The model file \"%s%s\" %s%s. Run seamcarve-install-models to replace it.",
                      end > path ? "..." : "", end, problem, detail);
}

static bool is_same(const CarveModelFile *file, const CarveModelSpec *spec,
                    const struct stat *status)
{
    const struct stat *own = &file->status;

    return file->spec == spec && own->st_dev == status->st_dev && own->st_ino == status->st_ino &&
           own->st_size == status->st_size && own->st_mtim.tv_sec == status->st_mtim.tv_sec &&
           own->st_mtim.tv_nsec == status->st_mtim.tv_nsec;
}

static CarveStatus share_or_load(CarveModelFile **result, const CarveModelSpec *spec,
                                 int descriptor, const char *path, CarveLog *log)
{
    struct stat status;

    if (fstat(descriptor, &status) || !S_ISREG(status.st_mode))
        return refuse(log, path, "is not a file", "");
    for (CarveModelFile *file = open_files; file; file = file->next)
        if (is_same(file, spec, &status)) {
            file->n_users++;
            *result = file;
            return CARVE_OK;
        }

    CarveModelFile *file = malloc(sizeof *file);
    if (file)
        *file = (CarveModelFile){open_files, spec, status, 1, {.used = spec->bytes()}};
    if (!file || !carve_arena_allocate(&file->weights)) {
        free(file);
        return carve_fail(log, CARVE_ERROR_MEMORY, "Out of memory for the %s model.", spec->name);
    }

    const char *problem = read_weights(file, descriptor);
    if (problem) {
        carve_arena_free(&file->weights);
        free(file);
        return refuse(log, path, problem, "");
    }
    *result = open_files = file;
    return CARVE_OK;
}

CarveStatus carve_model_open(CarveModelFile **file, const CarveModelSpec *spec,
                             const char *directory, CarveLog *log)
{
    char path[PATH_MAX];

    *file = NULL;
    if (!find(path, directory, spec->name))
        return CARVE_OK;

    /* Without O_NONBLOCK, a FIFO of that name would hang. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return refuse(log, path, "cannot be read: ", strerror(errno));
    pthread_mutex_lock(&lock);
    const CarveStatus status = share_or_load(file, spec, descriptor, path, log);
    pthread_mutex_unlock(&lock);
    close(descriptor);
    return status;
}

void carve_model_close(CarveModelFile *file)
{
    if (!file)
        return;
    pthread_mutex_lock(&lock);
    if (--file->n_users == 0) {
        CarveModelFile **link = &open_files;
        while (*link != file)
            link = &(*link)->next;
        *link = file->next;
        carve_arena_free(&file->weights);
        free(file);
    }
    pthread_mutex_unlock(&lock);
}

const void *carve_model_weights(const CarveModelFile *file)
{
    return file->weights.block;
}

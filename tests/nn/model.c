/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finding, checking and sharing model files. The tests work in a temporary folder. */

#include "carve/nn/model.h"

#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/test.h"

enum {
    N_WORDS = 24,
    VERSION = 7,
    NOBODY = 65534, /* a user without rights */
    NOT_FOUND = -1,
};

/* As model.h lays it out, with a byte to spare. */
typedef struct File {
    char magic[8];
    uint32_t header_version, version;
    char name[32];
    uint64_t bytes, checksum, words[N_WORDS];
    uint8_t beyond;
} File;

static const size_t file_size = offsetof(File, beyond);
static char root[] = "/tmp/seamcarve-model-XXXXXX";

static size_t toy_bytes(void)
{
    return N_WORDS * sizeof(uint64_t);
}

static const CarveModelSpec toy = {"toy", VERSION, toy_bytes};

/* Its first word is `mark`. */
static File good_file(int mark)
{
    File file = {{'S', 'E', 'A', 'M', 'C', 'A', 'R', 'V'}, 1, VERSION, "toy", toy_bytes()};

    for (uint64_t i = 0; i < N_WORDS; i++) {
        file.words[i] = mark + i * (UINT64_MAX / N_WORDS);
        file.checksum += file.words[i] * (2 * i + 1);
    }
    return file;
}

/* Makes the folders that lead to `path`, and replaces the file as the installer does. */
static void write_file(const char *path, File file, size_t size)
{
    char folder[PATH_MAX];
    FILE *stream = fopen("new", "wb");

    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, ACCESSPERMS);
    }
    CHECK(stream && fwrite(&file, 1, size, stream) == size && !fclose(stream));
    CHECK(!rename("new", path));
}

static CarveModelFile *must_open(const char *directory)
{
    CarveModelFile *file;
    CarveLog log = {0};
    const CarveStatus status = carve_model_open(&file, &toy, directory, &log);

    test_case("%s", log.error);
    CHECK_EQUAL(status, CARVE_OK);
    return file;
}

static int mark_of(const CarveModelFile *file)
{
    return file ? (int)*(const uint64_t *)carve_model_weights(file) : NOT_FOUND;
}

static int mark_found(const char *directory)
{
    CarveModelFile *file = must_open(directory);
    const int mark = mark_of(file);

    carve_model_close(file);
    return mark;
}

static void check_refusal(const char *directory, const char *words)
{
    CarveModelFile *file;
    CarveLog log = {0};

    CHECK_EQUAL(carve_model_open(&file, &toy, directory, &log), CARVE_ERROR_MODEL);
    CHECK(!file);
    CHECK(strstr(log.error, words));
    CHECK(strstr(log.error, "/toy.model\""));
    CHECK(strstr(log.error, "seamcarve-install-models to replace it."));
}

static void a_good_file_is_read_whole_and_aligned(void)
{
    const File good = good_file(1);

    write_file("with spaces/toy.model", good, file_size);
    CarveModelFile *file = must_open("with spaces");
    CHECK(file && !memcmp(carve_model_weights(file), good.words, toy_bytes()));
    CHECK_EQUAL((uintptr_t)carve_model_weights(file) % 64, 0);
    carve_model_close(file);
}

static void a_missing_file_is_no_error(void)
{
    char endless[2 * PATH_MAX] = {0};

    write_file("plain", good_file(1), file_size);
    CHECK_EQUAL(mark_found("."), NOT_FOUND);
    CHECK_EQUAL(mark_found("missing"), NOT_FOUND);
    CHECK_EQUAL(mark_found("plain"), NOT_FOUND);
    CHECK_EQUAL(mark_found(memset(endless, 'x', sizeof endless - 1)), NOT_FOUND);
}

static void any_other_length_is_refused(void)
{
    for (size_t size = 0; size <= file_size + 1; size++) {
        test_case("%zu bytes", size);
        write_file("length/toy.model", good_file(1), size);
        if (size != file_size)
            check_refusal("length", size < file_size ? "is truncated" : "is damaged");
    }
}

static void a_changed_byte_is_refused_with_its_cause(void)
{
    static const struct {
        size_t end;
        const char *words;
    } parts[] = {
        {offsetof(File, header_version), "is not a seamcarve model"},
        {offsetof(File, name), "is for another version"},
        {offsetof(File, name) + sizeof "toy", "holds another network"},
        {offsetof(File, bytes), NULL}, /* the name's padding */
        {offsetof(File, checksum), "is for another version"},
        {offsetof(File, beyond), "is damaged"},
    };

    for (size_t at = 0, part = 0; at < file_size; at++, part += at == parts[part].end) {
        File file = good_file(1);

        test_case("byte %zu", at);
        ((uint8_t *)&file)[at] ^= 1 << test_between(0, CHAR_BIT - 1);
        write_file("changed/toy.model", file, file_size);
        if (parts[part].words)
            check_refusal("changed", parts[part].words);
    }
}

static void a_folder_a_fifo_or_a_loop_is_refused(void)
{
    CHECK(!mkdir("odd", ACCESSPERMS) && !mkdir("odd/toy.model", ACCESSPERMS));
    check_refusal("odd", "is not a file");
    CHECK(!remove("odd/toy.model") && !mkfifo("odd/toy.model", DEFFILEMODE));
    check_refusal("odd", "is not a file");
    CHECK(!remove("odd/toy.model") && !symlink("toy.model", "odd/toy.model"));
    check_refusal("odd", "cannot be read");
}

static void a_long_path_is_cut_between_characters(void)
{
    enum {
        N_LETTERS = 100
    };
    char folder[NAME_MAX] = "", path[PATH_MAX], *end = folder;

    for (int i = 0; i < N_LETTERS; i++)
        end = stpcpy(end, "é");
    for (int shift = 0; shift < 2; shift++) {
        end = stpcpy(end, "x");
        snprintf(path, sizeof path, "%s/toy.model", folder);
        write_file(path, good_file(1), 0);
        check_refusal(folder, "\"...é");
    }
}

static void the_search_takes_the_first_place_that_is_set(void)
{
    enum {
        NAMED,
        VARIABLE,
        DATA_HOME,
        HOME,
        FIRST,
        SECOND,
        RELATIVE
    };
    static const char *const paths[] = {
        [NAMED] = "named/toy.model",
        [VARIABLE] = "variable/toy.model",
        [DATA_HOME] = "data/seamcarve/models/toy.model",
        [HOME] = "home/.local/share/seamcarve/models/toy.model",
        [FIRST] = "first/seamcarve/models/toy.model",
        [SECOND] = "second/seamcarve/models/toy.model",
        [RELATIVE] = "relative/seamcarve/models/toy.model",
    };
    char shared[PATH_MAX];

    for (int i = 0; i < COUNT(paths); i++)
        write_file(paths[i], good_file(i), file_size);
    snprintf(shared, sizeof shared, "relative::%s/none:%s/first:%s/second/:", root, root, root);
    setenv("SEAMCARVE_MODELS", "variable", true);
    setenv("XDG_DATA_HOME", "data", true);
    setenv("HOME", "home", true);
    setenv("XDG_DATA_DIRS", shared, true);

    CHECK_EQUAL(mark_found("named"), NAMED);
    CHECK_EQUAL(mark_found("missing"), NOT_FOUND);
    CHECK_EQUAL(mark_found(NULL), VARIABLE);
    CHECK_EQUAL(mark_found(""), VARIABLE);
    setenv("SEAMCARVE_MODELS", "missing", true);
    CHECK_EQUAL(mark_found(NULL), NOT_FOUND);
    setenv("SEAMCARVE_MODELS", "", true);
    CHECK_EQUAL(mark_found(NULL), DATA_HOME);
    write_file(paths[DATA_HOME], good_file(DATA_HOME), 1);
    check_refusal(NULL, "is truncated");
    CHECK(!remove(paths[DATA_HOME]));
    CHECK_EQUAL(mark_found(NULL), FIRST);
    unsetenv("XDG_DATA_HOME");
    CHECK_EQUAL(mark_found(NULL), HOME);
    unsetenv("HOME");
    CHECK_EQUAL(mark_found(NULL), FIRST);
    CHECK(!remove(paths[FIRST]));
    CHECK_EQUAL(mark_found(NULL), SECOND);
    CHECK(!remove(paths[SECOND]));
    CHECK_EQUAL(mark_found(NULL), NOT_FOUND);
}

static void a_closed_folder_is_an_error_only_if_named(void)
{
    const uid_t user = geteuid();

    unsetenv("SEAMCARVE_MODELS");
    setenv("XDG_DATA_HOME", "closed", true);
    setenv("XDG_DATA_DIRS", root, true);
    CHECK(!mkdir("closed", 0));
    if (user == 0 && seteuid(NOBODY)) {
        test_skip("no folder is closed to root");
        return;
    }
    CHECK_EQUAL(mark_found(NULL), NOT_FOUND);
    check_refusal("closed", "cannot be read: Permission denied");
    CHECK(!seteuid(user) && !rmdir("closed"));
}

static void weights_are_shared_until_the_file_is_replaced(void)
{
    write_file("shared/toy.model", good_file(1), file_size);
    CHECK(!symlink("shared", "alias"));
    CarveModelFile *first = must_open("shared"), *second = must_open("alias");
    CHECK(carve_model_weights(first) == carve_model_weights(second));

    write_file("shared/toy.model", good_file(2), file_size);
    CarveModelFile *third = must_open("shared");
    carve_model_close(first);
    CHECK_EQUAL(mark_of(second), 1);
    carve_model_close(second);
    CHECK_EQUAL(mark_of(third), 2);
    carve_model_close(third);
}

static void *open_often(void *directory)
{
    for (int i = 0; i < test_scaled(500); i++)
        CHECK_EQUAL(mark_found(directory), 1);
    return NULL;
}

static void threads_open_and_close_at_once(void)
{
    pthread_t threads[4];

    write_file("busy/toy.model", good_file(1), file_size);
    for (int i = 0; i < COUNT(threads); i++)
        CHECK(!pthread_create(&threads[i], NULL, open_often, "busy"));
    for (int i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], NULL);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

int main(int argc, char **argv)
{
    enum {
        MAX_OPEN_FOLDERS = 8
    };
    static const Test tests[] = {
        TEST(a_good_file_is_read_whole_and_aligned),
        TEST(a_missing_file_is_no_error),
        TEST(any_other_length_is_refused),
        TEST(a_changed_byte_is_refused_with_its_cause),
        TEST(a_folder_a_fifo_or_a_loop_is_refused),
        TEST(a_long_path_is_cut_between_characters),
        TEST(the_search_takes_the_first_place_that_is_set),
        TEST(a_closed_folder_is_an_error_only_if_named),
        TEST(weights_are_shared_until_the_file_is_replaced),
        TEST(threads_open_and_close_at_once),
    };

    CHECK(mkdtemp(root) && !chdir(root));
    const int status = test_main(tests, COUNT(tests), argc, argv);
    CHECK(!nftw(root, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS));
    return status;
}

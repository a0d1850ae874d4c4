/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the CPU quota from mock cgroup files in a temporary folder. */

#include "carve/base/cpu_quota.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "carve/base/common.h"
#include "carve/base/cpu_set.h"
#include "carve/base/openmp.h"
#include "carve/base/thread_pool.h"
#include "tests/support/test.h"

#define V2_MOUNT "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static char root[PATH_MAX / 2];

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && !fclose(file));
}

static void begin(const char *mounts, const char *cgroups)
{
    const char *folder = getenv("TMPDIR");

    snprintf(root, sizeof root, "%s/quota-XXXXXX", folder ? folder : "/tmp");
    CHECK(mkdtemp(root));
    put("proc/self/mountinfo", mounts);
    put("proc/self/cgroup", cgroups);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void end(void)
{
    CHECK(!nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}

static void a_quota_is_rounded_up_to_whole_cpus(void)
{
    static const struct {
        const char *text;
        int n_cpus;
    } cases[] = {
        {"200000 100000\n", 2},    {"200001 100000\n", 3},  {"1000 100000\n", 1},
        {"max 100000\n", INT_MAX}, {"100000 0\n", INT_MAX}, {"100000\n", INT_MAX},
        {"-5 -1\n", INT_MAX},      {"", INT_MAX},           {"99999999999999999999 1\n", INT_MAX}};

    begin(V2_MOUNT, "0::/\n");
    for (int i = 0; i < COUNT(cases); i++) {
        test_case("cpu.max holds %s", cases[i].text);
        put("sys/fs/cgroup/cpu.max", cases[i].text);
        CHECK_EQUAL(carve_cpu_quota(root), cases[i].n_cpus);
    }
    end();
    CHECK_EQUAL(carve_cpu_quota(root), INT_MAX);
}

static void the_least_quota_up_the_hierarchy_counts(void)
{
    static const char *const files[] = {"sys/fs/cgroup/cpu.max", "sys/fs/cgroup/a/cpu.max",
                                        "sys/fs/cgroup/a/b:1/cpu.max",
                                        "sys/fs/cgroup/a/b:1/c d/cpu.max"};

    begin(V2_MOUNT, "0::/a/b:1/c d\n");
    put("sys/fs/cpu.max", "1 1\n");
    put("sys/fs/cgroup/a/other/cpu.max", "1 1\n");
    for (int round = 0; round < 100; round++) {
        int least = INT_MAX;
        for (int i = 0; i < COUNT(files); i++) {
            const int n_cpus = test_between(0, 1) ? test_between(2, 99) : INT_MAX;
            char text[32];
            snprintf(text, sizeof text, "%d000 1000\n", n_cpus);
            put(files[i], n_cpus < INT_MAX ? text : "max 1000\n");
            least = carve_min(least, n_cpus);
        }
        CHECK_EQUAL(carve_cpu_quota(root), least);
    }
    end();
}

static void version_1_is_read_where_a_container_mounts_its_own_cgroup(void)
{
    begin("40 36 0:35 /box\\040a /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
          "41 36 0:33 /box\\040a /cg/cpu\\040time rw master:3 - cgroup cgroup rw,cpu,cpuacct\n"
          "46 36 0:42 / /cg/unified rw - cgroup2 cgroup2 rw\n",
          "3:cpuset:/box a\n2:cpuacct,cpu:/box a/job\n0::/\n");
    put("cg/cpuset/cpu.cfs_quota_us", "1\n");
    put("cg/cpuset/cpu.cfs_period_us", "1\n");
    put("cg/cpu time/cpu.cfs_quota_us", "-1\n");
    put("cg/cpu time/cpu.cfs_period_us", "100000\n");
    CHECK_EQUAL(carve_cpu_quota(root), INT_MAX);
    put("cg/cpu time/cpu.cfs_quota_us", "500000\n");
    CHECK_EQUAL(carve_cpu_quota(root), 5);
    put("cg/cpu time/job/cpu.cfs_quota_us", "150000\n");
    put("cg/cpu time/job/cpu.cfs_period_us", "50000\n");
    CHECK_EQUAL(carve_cpu_quota(root), 3);
    put("proc/self/cgroup", "2:cpu:/box ab\n");
    CHECK_EQUAL(carve_cpu_quota(root), INT_MAX);
    end();
}

static void a_cgroup_outside_the_namespace_has_no_quota(void)
{
    begin(V2_MOUNT, "0::/../other\n");
    put("sys/fs/cgroup/cpu.max", "1 1\n");
    CHECK_EQUAL(carve_cpu_quota(root), INT_MAX);
    end();
}

static void damaged_lines_hide_no_mount(void)
{
    static const char letters[] = "  -/\\0134,\n";
    char mounts[9000 + sizeof V2_MOUNT];

    begin("", "nonsense\n1:\n0::/\n");
    put("sys/fs/cgroup/cpu.max", "7 1\n");
    for (int round = 0; round < 300; round++) {
        const int length = test_between(0, 8999), n_letters = COUNT(letters) - test_between(1, 2);
        for (int i = 0; i < length; i++)
            mounts[i] = letters[test_between(0, n_letters - 1)];
        memcpy(mounts + length, "\n" V2_MOUNT, sizeof V2_MOUNT + 1);
        put("proc/self/mountinfo", mounts);
        CHECK_EQUAL(carve_cpu_quota(root), 7);
    }
    end();
}

static void only_the_default_number_of_threads_heeds_the_quota(void)
{
    const CarveCpuSet cpus = carve_thread_cpus();
    const int suggested = carve_min(carve_openmp_max_threads(), CARVE_MAX_THREADS);

    if (suggested < 2) {
        test_skip("there is only one CPU");
        return;
    }
    begin(V2_MOUNT, "0::/\n");
    setenv("MOCK_ROOT", root, true);
    unsetenv("OMP_NUM_THREADS");
    CHECK_EQUAL(carve_count_threads(0), suggested);
    CHECK_EQUAL(carve_count_cpus(), CPU_COUNT_S(sizeof cpus, cpus.bits));
    put("sys/fs/cgroup/cpu.max", "50000 100000\n");
    CHECK_EQUAL(carve_count_threads(0), 1);
    CHECK_EQUAL(carve_count_cpus(), 1);
    CHECK_EQUAL(carve_count_threads(3), 3);
    /* The runtime has read its environment already, so the value does not matter. */
    setenv("OMP_NUM_THREADS", "2", true);
    CHECK_EQUAL(carve_count_threads(0), suggested);
    unsetenv("MOCK_ROOT");
    end();
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_quota_is_rounded_up_to_whole_cpus),
        TEST(the_least_quota_up_the_hierarchy_counts),
        TEST(version_1_is_read_where_a_container_mounts_its_own_cgroup),
        TEST(a_cgroup_outside_the_namespace_has_no_quota),
        TEST(damaged_lines_hide_no_mount),
        TEST(only_the_default_number_of_threads_heeds_the_quota),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}

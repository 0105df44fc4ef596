/* The limits of control groups, read from made-up trees. */
#include "../unit.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/cgroup.h"

#define VERSION_2 "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static char root[PATH_MAX / 2];

static int make_root(void **state)
{
    (void)state;
    const char *folder = getenv("TMPDIR");
    snprintf(root, sizeof root, "%s/tyndall-XXXXXX", folder ? folder : "/tmp");
    return mkdtemp(root) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_root(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", root, name);
    for (char *slash = path + strlen(root); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void assert_limits(double bytes, double processors)
{
    ty_cgroup_limits limits = ty_cgroup_read(root);
    if (limits.bytes != bytes || limits.processors != processors)
        fail_msg("%g bytes and %g processors are not %g and %g", limits.bytes, limits.processors,
                 bytes, processors);
}

static void version_2_takes_the_least_of_all_ancestors(void **state)
{
    (void)state;
    put("/proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" VERSION_2);
    put("/proc/self/cgroup", "0::/slurm/job:7/step\n");
    put("/sys/fs/cgroup/slurm/job:7/step/memory.max", "max\n");
    put("/sys/fs/cgroup/slurm/job:7/step/cpu.max", "max 100000\n");
    put("/sys/fs/cgroup/slurm/other/memory.max", "4096\n");
    put("/sys/fs/memory.max", "4096\n");
    assert_limits(INFINITY, INFINITY);
    put("/sys/fs/cgroup/slurm/job:7/memory.max", "8589934592\n");
    put("/sys/fs/cgroup/slurm/memory.max", "17179869184\n");
    put("/sys/fs/cgroup/slurm/cpu.max", "125000 50000\n");
    assert_limits(0x1p33, 2.5);
    put("/sys/fs/cgroup/slurm/job:7/step/cpu.max", "50000 100000\n");
    put("/sys/fs/cgroup/memory.max", "1048576\n");
    assert_limits(0x1p20, 0.5);
}

static void version_1_has_a_tree_for_each_controller(void **state)
{
    (void)state;
    put("/proc/self/mountinfo", "31 25 0:27 / /groups/unified rw - cgroup2 cgroup2 rw\n"
                                "32 25 0:28 / /groups/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
                                "33 25 0:29 / /groups/memory rw - cgroup cgroup rw,memory\n");
    put("/proc/self/cgroup", "5:cpuset:/b\n4:memory:/a/job\n3:cpu,cpuacct:/c/job\n0::/b\n");
    put("/groups/memory/a/job/memory.limit_in_bytes", "9223372036854771712\n");
    put("/groups/memory/a/memory.limit_in_bytes", "1073741824\n");
    put("/groups/memory/b/memory.limit_in_bytes", "4096\n");
    put("/groups/cpu/c/job/cpu.cfs_quota_us", "-1\n");
    put("/groups/cpu/c/job/cpu.cfs_period_us", "100000\n");
    put("/groups/cpu/b/cpu.cfs_quota_us", "1000\n");
    put("/groups/cpu/b/cpu.cfs_period_us", "100000\n");
    assert_limits(0x1p30, INFINITY);
    put("/groups/cpu/c/cpu.cfs_quota_us", "300000\n");
    put("/groups/cpu/c/cpu.cfs_period_us", "100000\n");
    assert_limits(0x1p30, 3);
}

static void a_container_mounts_a_part_of_the_tree(void **state)
{
    (void)state;
    put("/proc/self/mountinfo",
        "40 39 0:29 /pod\\134x2d1 /my\\040groups ro master:9 - cgroup cgroup rw,memory\n");
    put("/my groups/memory.limit_in_bytes", "2048\n");
    put("/my groups/inner/memory.limit_in_bytes", "1024\n");
    put("/proc/self/cgroup", "4:memory:/pod\\x2d1\n");
    assert_limits(2048, INFINITY);
    put("/proc/self/cgroup", "4:memory:/pod\\x2d1/inner\n");
    assert_limits(1024, INFINITY);
    put("/proc/self/cgroup", "4:memory:/pod\\x2d12\n");
    assert_limits(INFINITY, INFINITY);
}

static void a_namespace_makes_its_group_the_root(void **state)
{
    (void)state;
    put("/proc/self/mountinfo", VERSION_2);
    put("/sys/fs/cgroup/memory.max", "2048\n");
    put("/proc/self/cgroup", "0::/\n");
    assert_limits(2048, INFINITY);
    put("/proc/self/cgroup", "0::/../outside\n");
    assert_limits(INFINITY, INFINITY);
}

static void what_cannot_be_read_sets_no_limit(void **state)
{
    (void)state;
    assert_limits(INFINITY, INFINITY);
    put("/proc/self/mountinfo", "\n1 - cgroup2 a b\n1 2 3 / /a - cgroup\n" VERSION_2);
    assert_limits(INFINITY, INFINITY);
    put("/proc/self/cgroup", "\n0:\n0::/");
    put("/sys/fs/cgroup/memory.max", "");
    put("/sys/fs/cgroup/cpu.max", "1000\n");
    assert_limits(INFINITY, INFINITY);
}

#define TREE_TEST(function) cmocka_unit_test_setup_teardown(function, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(version_2_takes_the_least_of_all_ancestors),
        TREE_TEST(version_1_has_a_tree_for_each_controller),
        TREE_TEST(a_container_mounts_a_part_of_the_tree),
        TREE_TEST(a_namespace_makes_its_group_the_root),
        TREE_TEST(what_cannot_be_read_sets_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

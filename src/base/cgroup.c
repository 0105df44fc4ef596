#include "base/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A line of /proc/self/mountinfo: the folder `point` shows the group `top` and those under it. */
typedef struct mount {
    const char *top, *point, *type, *options;
} mount;

static FILE *open_under(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* A file's number at a position from 0. It is NaN, which fmin() passes over, if the file is missing
 * or says "max" or -1. */
static double read_number(const char *folder, const char *name, int position)
{
    char line[64] = "", *next = line;
    FILE *file = open_under(folder, name);
    bool found = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    long long number = 0;
    for (int i = 0; i <= position && found; i++)
        number = strtoll(next, &next, 10);
    return number > 0 ? (double)number : NAN;
}

static void apply_group(ty_cgroup_limits *limits, const char *folder, bool version_2)
{
    double bytes = read_number(folder, version_2 ? "memory.max" : "memory.limit_in_bytes", 0);
    double quota = read_number(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    double period =
        version_2 ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    limits->bytes = fmin(limits->bytes, bytes);
    limits->processors = fmin(limits->processors, quota / period);
}

/* A group outside the process's namespace starts with "/..", and no mount shows it. */
static void apply_ancestors(ty_cgroup_limits *limits, const char *root, const mount *m,
                            const char *group)
{
    size_t shared = strcmp(m->top, "/") == 0 ? 0 : strlen(m->top);
    if (strncmp(group, m->top, shared) != 0 || (group[shared] && group[shared] != '/') ||
        strncmp(group + shared, "/..", 3) == 0)
        return;
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%s", root, m->point, group + shared) >= PATH_MAX)
        return;
    char *below = folder + strlen(root) + strlen(m->point);
    for (char *end = strchr(below, '\0'); end; end = strrchr(below, '/')) {
        *end = '\0';
        apply_group(limits, folder, strcmp(m->type, "cgroup2") == 0);
    }
}

/* Whether a list with commas has the first word of another. */
static bool has_first_of(const char *list, const char *words)
{
    size_t length = strcspn(words, ",");
    for (const char *at = list; at; at = strchr(at, ',')) {
        at += *at == ',';
        if (strcspn(at, ",") == length && strncmp(at, words, length) == 0)
            return true;
    }
    return false;
}

/* Each line is "number:controllers:group", with no controllers for version 2. */
static void apply_mount(ty_cgroup_limits *limits, const char *root, const mount *m)
{
    FILE *file = open_under(root, "proc/self/cgroup");
    char *line = NULL;
    for (size_t size = 0; file && getline(&line, &size, file) > 0;) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (group &&
            (*controllers ? has_first_of(m->options, controllers) : !strcmp(m->type, "cgroup2")))
            apply_ancestors(limits, root, m, group);
    }
    free(line);
    if (file)
        fclose(file);
}

/* The kernel writes a space or a backslash in a path as three octal digits after a backslash. */
static char *unescaped(char *path)
{
    char *out = path;
    for (const char *at = path; *at; out++) {
        bool escape = *at == '\\' && strspn(at + 1, "01234567") >= 3;
        *out = (char)(escape ? strtol((char[]){at[1], at[2], at[3], '\0'}, NULL, 8) : *at);
        at += escape ? 4 : 1;
    }
    *out = '\0';
    return path;
}

/* The line is "number parent device top point ... - type source options". */
static bool read_mount(char *line, mount *m)
{
    char *tail = strstr(line, " - cgroup"), *before[5], *after[3];
    if (!tail)
        return false;
    *tail = '\0';
    tail += strlen(" - ");
    for (int i = 0; i < 5; i++)
        before[i] = strsep(&line, " ");
    for (int i = 0; i < 3; i++)
        after[i] = strsep(&tail, " \n");
    if (!before[4] || !after[2])
        return false;
    *m = (mount){unescaped(before[3]), unescaped(before[4]), after[0], after[2]};
    return true;
}

ty_cgroup_limits ty_cgroup_read(const char *root)
{
    ty_cgroup_limits limits = {INFINITY, INFINITY};
    FILE *file = open_under(root, "proc/self/mountinfo");
    char *line = NULL;
    mount m;
    for (size_t size = 0; file && getline(&line, &size, file) > 0;)
        if (read_mount(line, &m))
            apply_mount(&limits, root, &m);
    free(line);
    if (file)
        fclose(file);
    return limits;
}

#include "base/cache_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/monitor.h"

static const char *const prefixes[TY_CACHE_KINDS] = {
    [TY_CACHE_FLUID] = "fluid-", [TY_CACHE_PREPASS] = "prepass-"};

const char *ty_cache_path(ty_arena *scratch, const ty_cache_name *name)
{
    return ty_arena_format(scratch, "%s/%s%016" PRIx64 "%016" PRIx64 "-%d", name->folder,
                           prefixes[name->kind], name->key.halves[0], name->key.halves[1],
                           name->number);
}

FILE *ty_cache_open(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (file)
        futimens(fileno(file), NULL);
    return file;
}

void ty_cache_discard(const char *path, const ty_log *log, ty_place place)
{
    ty_warn(log, place, "the cache file '%s' is damaged, and is made again", path);
    unlink(path);
}

static void make_folders(ty_arena *scratch, const char *folder)
{
    char *path = ty_arena_format(scratch, "%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

int ty_cache_open_shared(ty_arena *scratch, const ty_cache_name *name)
{
    make_folders(scratch, name->folder);
    int file = open(ty_cache_path(scratch, name),
                    O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0)
        futimens(file, NULL);
    return file;
}

static bool is_ours(const char *name)
{
    for (int kind = 0; kind < TY_CACHE_KINDS; kind++) {
        size_t start = strlen(prefixes[kind]);
        int length = 0;
        if (strncmp(name, prefixes[kind], start) == 0)
            sscanf(name + start, "%*32[0-9a-f]-%*[0-9]%n", &length);
        if (length > 32 && name[start + 32] == '-')
            return true;
    }
    return false;
}

/* Removes the file that has gone unused the longest, if the folder is too full. */
static bool evict(DIR *folder)
{
    char oldest[sizeof((struct dirent *)NULL)->d_name] = "";
    int64_t bytes = 0, count = 0;
    double earliest = INFINITY;
    rewinddir(folder);
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        struct stat status;
        if (!is_ours(entry->d_name) ||
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        bytes += status.st_size, count++;
        double used = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9;
        if (used < earliest) {
            earliest = used;
            snprintf(oldest, sizeof oldest, "%s", entry->d_name);
        }
    }
    return bytes > TY_CACHE_MOST_BYTES && count > 1 && unlinkat(dirfd(folder), oldest, 0) == 0;
}

void ty_cache_trim(const char *path, const ty_error_context *errors)
{
    DIR *folder = opendir(path);
    while (folder && !ty_must_stop(errors) && evict(folder))
        continue;
    if (folder)
        closedir(folder);
}

bool ty_cache_keep(ty_arena *scratch, const ty_cache_name *name, ty_cache_writer *write,
                   const void *context)
{
    const char *path = ty_cache_path(scratch, name);
    char *temporary = ty_arena_format(scratch, "%s.XXXXXX", path);
    make_folders(scratch, name->folder);
    int descriptor = mkstemp(temporary);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    bool whole = file && write(context, file);
    if (file && fclose(file) == 0 && whole && rename(temporary, path) == 0) {
        ty_cache_trim(name->folder, scratch->errors);
        return true;
    }
    int fault = errno;
    if (descriptor >= 0)
        unlink(temporary);
    errno = fault;
    return false;
}

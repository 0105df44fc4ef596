#include "base/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

int ty_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

bool ty_path_resolve(const char *path, int length, char real[PATH_MAX])
{
    char named[PATH_MAX];
    errno = ENAMETOOLONG;
    return snprintf(named, sizeof named, "%.*s", length, path) < PATH_MAX &&
           realpath(length > 0 ? named : ".", real);
}

bool ty_path_resolve_new(const char *path, char real[PATH_MAX])
{
    if (realpath(path, real))
        return true;
    if (errno != ENOENT || !ty_path_resolve(path, ty_folder_length(path), real))
        return false;
    size_t length = real[1] ? strlen(real) : 0, room = PATH_MAX - length;
    errno = ENAMETOOLONG;
    return (size_t)snprintf(real + length, room, "/%s", path + ty_folder_length(path)) < room;
}

const char *ty_path_below(const char *real, const char *top)
{
    size_t size = top[1] ? strlen(top) : 0;
    return strncmp(real, top, size) == 0 && (!real[size] || real[size] == '/') ? real + size : NULL;
}

bool ty_path_is_directly_in(const char *real, const char *top)
{
    const char *rest = ty_path_below(real, top);
    return rest && *rest && !strchr(rest + 1, '/');
}

bool ty_path_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool ty_path_has_ending(const char *path, const char *endings)
{
    const char *ending = strrchr(path + ty_folder_length(path), '.');
    size_t length = ending ? strlen(ending) : 0;
    for (const char *at = strchr(endings, '.'); at && ending; at = strchr(at + 1, '.'))
        if (strncasecmp(at, ending, length) == 0 && (!at[length] || at[length] == '.'))
            return true;
    return false;
}

bool ty_folder_is_common(const char *real)
{
    char home[PATH_MAX];
    struct stat status;
    const char *named = getenv("HOME");
    return !real[1] || (named && realpath(named, home) && ty_path_below(home, real)) ||
           (stat(real, &status) == 0 && (status.st_mode & S_ISVTX));
}

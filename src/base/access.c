#include "base/access.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef enum standing { OUTSIDE, HIDDEN, WITHIN } standing;

int ty_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static bool resolve_folder(const char *folder, int length, char real[PATH_MAX])
{
    char named[PATH_MAX];
    errno = ENAMETOOLONG;
    return snprintf(named, sizeof named, "%.*s", length, folder) < PATH_MAX &&
           realpath(length > 0 ? named : ".", real);
}

/* The root, which is the current folder of many a container, does not stand for all that is under
 * it. */
static standing standing_in(const char *real, const char *folder, int length)
{
    char top[PATH_MAX];
    if (!resolve_folder(folder, length, top))
        return OUTSIDE;
    size_t size = top[1] ? strlen(top) : 0;
    if (strncmp(real, top, size) != 0 || real[size] != '/' || (size == 0 && strchr(real + 1, '/')))
        return OUTSIDE;
    return strstr(real + size, "/.") ? HIDDEN : WITHIN;
}

static standing best_standing(const ty_files *files, const char *real, const char *const *folders,
                              size_t count)
{
    const char *scene = files->scene_path;
    standing best = scene ? standing_in(real, scene, ty_folder_length(scene)) : OUTSIDE;
    for (size_t i = 0; i < count && best != WITHIN; i++) {
        standing next = standing_in(real, folders[i], (int)strlen(folders[i]));
        best = next > best ? next : best;
    }
    return best;
}

bool ty_access_may_read(const ty_files *files, const char *path)
{
    char real[PATH_MAX];
    return !files->sandbox ||
           (realpath(path, real) &&
            best_standing(files, real, files->folders, files->folder_count) == WITHIN);
}

static bool resolve_new(const char *name, char real[PATH_MAX])
{
    if (realpath(name, real))
        return true;
    if (errno != ENOENT || !resolve_folder(name, ty_folder_length(name), real))
        return false;
    size_t length = real[1] ? strlen(real) : 0, room = PATH_MAX - length;
    errno = ENAMETOOLONG;
    return (size_t)snprintf(real + length, room, "/%s", name + ty_folder_length(name)) < room;
}

static const char *deny_replacing(const ty_files *files, const char *real)
{
    struct stat target, scene;
    if (stat(real, &target) != 0)
        return NULL;
    if (!S_ISREG(target.st_mode))
        return "it is not a plain file";
    if (files->scene_path && stat(files->scene_path, &scene) == 0 &&
        scene.st_dev == target.st_dev && scene.st_ino == target.st_ino)
        return "a scene may not change itself";
    return target.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)
               ? "a scene may not change an executable file"
               : NULL;
}

const char *ty_access_deny_write(const ty_files *files, const char *name, char real[PATH_MAX])
{
    if (files->sandbox)
        return "under --sandbox a scene writes no files";
    if (!resolve_new(name, real))
        return strerror(errno);
    standing here = standing_in(real, "", 0),
             listed = best_standing(files, real, files->writable, files->writable_count);
    switch (here > listed ? here : listed) {
    case OUTSIDE:
        return "a scene may write only under its own folder, the current folder and the output "
               "folder; --allow-write DIR adds another";
    case HIDDEN:
        return "a scene may not write to a hidden path, unless --allow-write DIR names the hidden "
               "folder";
    case WITHIN: break;
    }
    return deny_replacing(files, real);
}

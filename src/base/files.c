#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/monitor.h"

/* The length of a path's folder, with its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Returns the path of `name` in the first `length` bytes of `folder`, if a file is there. */
static const char *look_in(ty_arena *arena, const char *folder, int length, const char *name)
{
    char path[PATH_MAX];
    const char *slash = length > 0 && folder[length - 1] != '/' ? "/" : "";
    struct stat status;
    if (snprintf(path, sizeof path, "%.*s%s%s", length, folder, slash, name) >= PATH_MAX)
        return NULL;
    ty_report_file(arena->trap, path, false);
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return NULL;
    return ty_arena_format(arena, "%s", path);
}

static const char *look_beside(ty_arena *arena, const char *file, const char *name)
{
    return file ? look_in(arena, file, folder_length(file), name) : NULL;
}

const char *ty_files_find(const ty_files *files, ty_arena *arena, const char *name,
                          const char *near)
{
    if (name[0] == '/')
        return look_in(arena, "", 0, name);
    const char *path = look_beside(arena, near, name);
    if (!path)
        path = look_in(arena, "", 0, name);
    if (!path)
        path = look_beside(arena, files->scene_path, name);
    for (size_t i = 0; !path && i < files->folder_count; i++)
        path = look_in(arena, files->folders[i], (int)strlen(files->folders[i]), name);
    return path;
}

static _Noreturn void cannot(ty_arena *arena, ty_place place, const char *verb, const char *path,
                             const char *reason)
{
    ty_fail(arena->trap, place, "cannot %s '%s': %s", verb, path, reason);
}

ty_source ty_files_read(ty_arena *arena, const char *path, ty_place place)
{
    struct stat status;
    ty_report_file(arena->trap, path, false);
    if (stat(path, &status) != 0)
        cannot(arena, place, "read", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        cannot(arena, place, "read", path, "it is not a plain file");

    char *text = ty_arena_alloc(arena, (size_t)status.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    if (!file)
        cannot(arena, place, "read", path, strerror(errno));
    size_t size = fread(text, 1, (size_t)status.st_size, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error)
        cannot(arena, place, "read", path, strerror(error));
    return (ty_source){path, text, size};
}

ty_digest ty_files_digest(ty_arena *arena, const char *path)
{
    char block[1 << 15];
    FILE *file = fopen(path, "rb");
    if (!file)
        cannot(arena, TY_NOWHERE, "read", path, strerror(errno));
    ty_digest digest = {0};
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        ty_digest_bulk(&digest, block, size);
    fclose(file);
    return digest;
}

/* Writes the folder of `path` with no links and no dots, and a slash at its end. */
static bool real_folder(const char *path, char real[PATH_MAX + 1])
{
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(path), path);
    if (!realpath(folder, real))
        return false;
    size_t length = strlen(real);
    if (length > 1)
        memcpy(real + length, "/", 2);
    return true;
}

static bool lies_beside(const char *real_path, const char *file)
{
    char folder[PATH_MAX + 1];
    return file && real_folder(file, folder) && strncmp(real_path, folder, strlen(folder)) == 0;
}

FILE *ty_files_create(const ty_files *files, ty_arena *arena, const char *name, bool append,
                      ty_place place)
{
    char real[2 * PATH_MAX];
    if (!realpath(name, real)) {
        if (errno != ENOENT || !real_folder(name, real))
            cannot(arena, place, "write", name, strerror(errno));
        snprintf(real + strlen(real), PATH_MAX, "%s", name + folder_length(name));
    }
    if (!lies_beside(real, "") && !lies_beside(real, files->scene_path) &&
        !lies_beside(real, files->output_path))
        cannot(arena, place, "write", name,
               "a scene may write only under its own folder, the current folder and the output "
               "folder");

    ty_report_file(arena->trap, real, true);

    /* What is still a link here leads to no file, and could make one anywhere. */
    int flags = O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC | (append ? O_APPEND : O_TRUNC);
    int descriptor = open(real, flags, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, append ? "a" : "w");
    if (!file)
        cannot(arena, place, "write", name, strerror(errno));
    return file;
}

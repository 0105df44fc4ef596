#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/monitor.h"

typedef struct search {
    const ty_files *files;
    ty_arena *arena;
    const char *near;
    bool any_case;
} search;

/* Respells the part of a path that starts at `part` as its folder has it. */
static void match_case(char *path, char *part)
{
    char first = *part;
    size_t length = strcspn(part, "/");
    *part = '\0';
    DIR *folder = opendir(*path ? path : ".");
    *part = first;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strlen(entry->d_name) == length && strncasecmp(entry->d_name, part, length) == 0)
            memcpy(part, entry->d_name, length);
    if (folder)
        closedir(folder);
}

/* Returns the path of `name` in the first `length` bytes of `folder`, if a file is there. */
static const char *look_in(const search *s, const char *folder, int length, const char *name)
{
    char path[PATH_MAX];
    const char *slash = length > 0 && folder[length - 1] != '/' ? "/" : "";
    struct stat status;
    if (snprintf(path, sizeof path, "%.*s%s%s", length, folder, slash, name) >= PATH_MAX)
        return NULL;
    for (char *part = path + strlen(path) - strlen(name); s->any_case && *part;
         part += strspn(part, "/")) {
        match_case(path, part);
        part += strcspn(part, "/");
    }
    ty_report_file(s->arena->trap, path, false);
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode) || !ty_access_may_read(s->files, path))
        return NULL;
    return ty_arena_format(s->arena, "%s", path);
}

static const char *look_beside(const search *s, const char *file, const char *name)
{
    return file ? look_in(s, file, ty_folder_length(file), name) : NULL;
}

static const char *look_everywhere(const search *s, const char *name)
{
    const ty_files *files = s->files;
    if (name[0] == '/')
        return look_in(s, "", 0, name);
    const char *path = look_beside(s, s->near, name);
    if (!path)
        path = look_in(s, "", 0, name);
    if (!path)
        path = look_beside(s, files->scene_path, name);
    for (size_t i = 0; !path && i < files->folder_count; i++)
        path = look_in(s, files->folders[i], (int)strlen(files->folders[i]), name);
    return path;
}

static bool follows_in_utf8(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Backslashes become slashes, and accents in Latin-1 those of UTF-8. False if nothing changes. */
static bool respell(const char *name, char spelt[PATH_MAX])
{
    size_t size = 0;
    for (const char *at = name; *at && size + 2 < PATH_MAX; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte >= 0xc0 && !follows_in_utf8(at[1])) {
            spelt[size++] = (char)0xc3;
            byte -= 0x40;
        }
        spelt[size++] = (char)(byte == '\\' ? '/' : byte);
    }
    spelt[size] = '\0';
    return size >= strlen(name) && strcmp(name, spelt) != 0;
}

static const char *find(const search *s, const char *name)
{
    char spelt[PATH_MAX];
    const char *path = look_everywhere(s, name);
    return !path && respell(name, spelt) ? look_everywhere(s, spelt) : path;
}

const char *ty_files_find(const ty_files *files, ty_arena *arena, const char *name,
                          const char *near)
{
    return find(&(search){files, arena, near, false}, name);
}

const char *ty_files_hint(const ty_files *files, ty_arena *arena, const char *name,
                          const char *near)
{
    const char *path = find(&(search){files, arena, near, true}, name);
    if (path)
        return ty_arena_format(arena, "; letter case matters here: did you mean '%s'?", path);
    return files->sandbox
               ? "; under --sandbox only the scene's folder and the include folders are read"
               : "";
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
    if (status.st_size > UINT32_MAX)
        cannot(arena, place, "read", path, "it is larger than the limit of 4 GiB");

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
    for (size_t size;
         !ty_must_stop(arena->trap) && (size = fread(block, 1, sizeof block, file)) > 0;)
        ty_digest_bulk(&digest, block, size);
    fclose(file);
    ty_heed(arena->trap);
    return digest;
}

FILE *ty_files_create(const ty_files *files, ty_arena *arena, const char *name, bool append,
                      ty_place place)
{
    char real[PATH_MAX], spelt[PATH_MAX];
    const char *denial = ty_access_deny_write(files, respell(name, spelt) ? spelt : name, real);
    if (denial)
        cannot(arena, place, "write", name, denial);
    ty_report_file(arena->trap, real, true);

    /* What is still a link here leads to no file, and could make one anywhere. */
    int flags = O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC | (append ? O_APPEND : O_TRUNC);
    int descriptor = open(real, flags, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, append ? "a" : "w");
    if (!file)
        cannot(arena, place, "write", name, strerror(errno));
    return file;
}

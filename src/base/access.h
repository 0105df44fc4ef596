/* Which files a scene may read and write. docs/safety.md gives the rules. */
#ifndef TY_BASE_ACCESS_H
#define TY_BASE_ACCESS_H

#include <limits.h>

#include "base/arena.h"

typedef struct ty_files {
    const char *scene_path;     /* May be NULL. */
    const char *const *folders; /* Searched in order, after the current folder. */
    size_t folder_count;
    const char *const *writable; /* Folders beside the scene's and the current one. */
    size_t writable_count;
    bool sandbox;
} ty_files;

/* The length of a path's folder, with its last slash. */
int ty_folder_length(const char *path);

/* For a file that exists. */
bool ty_access_may_read(const ty_files *files, const char *path);

/* Returns why the file may not be written; or NULL, with its path in `real`, free of links. */
const char *ty_access_deny_write(const ty_files *files, const char *name, char real[PATH_MAX]);

#endif

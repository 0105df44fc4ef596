/* The one door through which a scene reads and writes files. */
#ifndef TY_BASE_FILES_H
#define TY_BASE_FILES_H

#include "base/arena.h"
#include "base/digest.h"

typedef struct ty_files {
    const char *scene_path;     /* May be NULL. */
    const char *output_path;    /* The picture's file; may be NULL. */
    const char *const *folders; /* Searched in order, after the current folder. */
    size_t folder_count;
} ty_files;

/* Seeks a file beside the file `near` (which may be NULL), in the current folder, beside the scene
 * and in the listed folders. Returns its path, or NULL. */
const char *ty_files_find(const ty_files *files, ty_arena *arena, const char *name,
                          const char *near);

/* Reads a whole file, and puts a zero byte after it. Fails at `place` if it cannot. */
ty_source ty_files_read(ty_arena *arena, const char *path, ty_place place);

ty_digest ty_files_digest(ty_arena *arena, const char *path);

/* Opens a file under the scene's folder, the current folder or the output's folder, following
 * links. Fails at `place` for any other. */
FILE *ty_files_create(const ty_files *files, ty_arena *arena, const char *name, bool append,
                      ty_place place);

#endif

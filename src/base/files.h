/* The one door through which a scene reads and writes files. */
#ifndef TY_BASE_FILES_H
#define TY_BASE_FILES_H

#include "base/access.h"
#include "base/digest.h"

/* Seeks a file beside the file `near` (which may be NULL), in the current folder, beside the scene
 * and in the listed folders; as named, or else as Windows would mean it. Returns its path, or NULL.
 */
const char *ty_files_find(const ty_files *files, ty_arena *arena, const char *name,
                          const char *near);

/* What to add to a message that the file was not found; it may be empty. */
const char *ty_files_hint(const ty_files *files, ty_arena *arena, const char *name,
                          const char *near);

/* Reads a whole file, and puts a zero byte after it. Fails at `place` if it cannot. */
ty_source ty_files_read(ty_arena *arena, const char *path, ty_place place);

ty_digest ty_files_digest(ty_arena *arena, const char *path);

/* Opens a file to write, or fails at `place`. */
FILE *ty_files_create(const ty_files *files, ty_arena *arena, const char *name, bool append,
                      ty_place place);

#endif

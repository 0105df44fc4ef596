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

/* Both note a file that the scene has read: a source by its digest, or any file by its text. */
void ty_files_note_source(const ty_files *files, const char *path, ty_digest contents);
void ty_files_note_text(const ty_files *files, const ty_source *text, ty_input_kind kind);

/* Opens a log, an INI file or a scene's own file as a permit allows, and keeps any copy that it
 * asks for. Unless `receipt` is NULL, it also begins one. Returns NULL and sets errno on failure.
 */
FILE *ty_files_open_text(const ty_write_permit *permit, bool append, int *receipt,
                         const ty_log *log, ty_place place);

/* Opens a scene's scratch file or export, or fails at `place`. */
FILE *ty_files_create(const ty_files *files, ty_error_context *errors, const char *name,
                      ty_output_kind kind, bool append, const ty_log *log, ty_place place);

/* To be called when a parse is over, and has closed the files that it created. */
void ty_files_finish_parse(const ty_files *files);

#endif

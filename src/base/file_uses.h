/* What one run has read and is to write, so that no output lands on an input or on another. */
#ifndef TY_BASE_FILE_USES_H
#define TY_BASE_FILE_USES_H

#include <sys/stat.h>

#include "base/arena.h"
#include "base/digest.h"

/* A scene may write over data that it has read, as when it passes state from frame to frame. It
 * may not write over a source: itself, an INI file, an image, a grid or a font. */
typedef enum ty_input_kind { TY_NOT_READ, TY_READ_AS_DATA, TY_READ_AS_SOURCE } ty_input_kind;

/* The order counts: text comes last, and last of all what a scene writes. */
typedef enum ty_output_kind {
    TY_NOT_WRITTEN,
    TY_OUTPUT_PICTURE,  /* Or a shard. */
    TY_OUTPUT_PROGRESS, /* The list of an animation's finished frames. */
    TY_OUTPUT_LOG,
    TY_OUTPUT_OPTIONS, /* From Create_Ini. */
    TY_OUTPUT_SCRATCH, /* From #fopen. */
    TY_OUTPUT_EXPORT,
} ty_output_kind;

typedef struct ty_file_use {
    ty_digest key;
    ty_input_kind input;
    ty_output_kind output;
    unsigned parse; /* The number of the last parse that read it, or wrote it. */
} ty_file_use;

/* A file that a scene read, and what was in it. */
typedef struct ty_input {
    const char *path;
    const char *name; /* The same on any machine, wherever that keeps the scene and its includes. */
    ty_digest contents;
} ty_input;

/* A file that is being written. */
typedef struct ty_written {
    const char *real;
    int receipt; /* As ty_receipt_begin() gave it, or -1. */
} ty_written;

/* All zero but for the arena's error context is empty. */
typedef struct ty_file_uses {
    ty_arena arena;
    ty_file_use *slots; /* A hash table. */
    size_t count, capacity;

    /* The parse in progress, or the last: its number from 1, and each of its files once. */
    unsigned parse;
    TY_LIST(ty_input) read;
    TY_LIST(ty_written) written;
    ty_arena parse_arena;
} ty_file_uses;

/* An input is known by its inode and time, whatever it is called. An output may not exist yet, and
 * is known by its real path. Either entry is added if it is missing, and lasts until the next call.
 */
ty_file_use *ty_file_uses_input(ty_file_uses *uses, const struct stat *status);
ty_file_use *ty_file_uses_output(ty_file_uses *uses, const char *real);

/* Notes that the file at `path` is read. Returns NULL if there is none. */
ty_file_use *ty_file_uses_note_input(ty_file_uses *uses, const char *path, ty_input_kind kind);

/* Whether the last parse read a file by this path. */
bool ty_file_uses_has_read(const ty_file_uses *uses, const char *path);

/* Whether the run's scenes have written the file at `path`. */
bool ty_file_uses_is_generated(ty_file_uses *uses, const char *path);

/* Makes failures to allocate go to `errors`. */
void ty_file_uses_set_error_context(ty_file_uses *uses, ty_error_context *errors);

void ty_file_uses_begin_parse(ty_file_uses *uses);

/* Forgets everything, and leaves an empty record. */
void ty_file_uses_free(ty_file_uses *uses);

#endif

/* The folder in which work is kept between runs. Several runs may share it, and it is trimmed as it
 * grows. */
#ifndef TY_BASE_CACHE_FOLDER_H
#define TY_BASE_CACHE_FOLDER_H

#include "base/arena.h"
#include "base/digest.h"

#define TY_CACHE_MOST_BYTES (INT64_C(2) << 30)

typedef enum ty_cache_kind { TY_CACHE_FLUID, TY_CACHE_PREPASS, TY_CACHE_KINDS } ty_cache_kind;

/* Names one file in it. */
typedef struct ty_cache_name {
    const char *folder;
    ty_cache_kind kind;
    ty_digest key;
    int number;
} ty_cache_name;

const char *ty_cache_path(ty_arena *scratch, const ty_cache_name *name);

/* Opens a file to read, and marks it as just used. Returns NULL if there is none. */
FILE *ty_cache_open(const char *path);

/* Removes a file whose contents are wrong, with a warning. */
void ty_cache_discard(const char *path, const ty_log *log, ty_place place);

/* Opens a file that several runs write in place, makes it if need be, and marks it as just used.
 * Returns -1 and sets errno if it cannot. */
int ty_cache_open_shared(ty_arena *scratch, const ty_cache_name *name);

/* Removes the files that have gone unused the longest, until the folder is within its limit. */
void ty_cache_trim(const char *path, const ty_error_context *errors);

/* Returns whether it has written everything. It may not fail. */
typedef bool ty_cache_writer(const void *context, FILE *file);

/* The file appears only when it is whole. Returns false and sets errno if it could not be kept. */
bool ty_cache_keep(ty_arena *scratch, const ty_cache_name *name, ty_cache_writer *write,
                   const void *context);

#endif

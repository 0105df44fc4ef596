/* Bytes into which results are written, or from which they are read back. One function lists a
 * result's parts for both, so the two cannot disagree. */
#ifndef TY_BASE_ARCHIVE_H
#define TY_BASE_ARCHIVE_H

#include "base/arena.h"

/* `(ty_archive){.arena = arena}` is empty, and for writing. */
typedef struct ty_archive {
    ty_arena *arena;
    TY_LIST(char) bytes;
    bool is_reading;
    size_t next; /* The first byte that has not been read. */
} ty_archive;

/* Adds a copy of the memory, or else overwrites it with the next bytes. */
void ty_archive_exchange(ty_archive *archive, void *memory, size_t size);

/* Adds a flag and returns it, or else returns the next one. */
bool ty_archive_flag(ty_archive *archive, bool flag);

#endif

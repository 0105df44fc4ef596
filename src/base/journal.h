/* A file of numbered entries in the cache folder, which several processes fill at once.
 *
 * A process claims an entry, computes it and writes it, while the others may wait for it. A claim
 * is a lock, so it ends if its process does. Whatever goes wrong with the file, its entries only
 * seem to be missing. Threads may work on different entries at once. */
#ifndef TY_BASE_JOURNAL_H
#define TY_BASE_JOURNAL_H

#include "base/archive.h"
#include "base/cache_folder.h"

typedef struct ty_journal ty_journal;

/* Makes the file if there is none. */
ty_journal *ty_journal_open(ty_arena *arena, const ty_cache_name *name);

/* Returns true if the entry is missing, and no other process has claimed it. */
bool ty_journal_claim(ty_journal *journal, size_t entry);

/* Waits until no other process has a claim on the entry. Then it fills an empty archive for
 * reading, or returns false if the entry is missing. */
bool ty_journal_read(ty_journal *journal, size_t entry, ty_archive *archive);

/* Ends any claim on the entry. */
void ty_journal_write(ty_journal *journal, size_t entry, const ty_archive *archive);

/* What has happened to a journal since it was opened. */
typedef struct ty_journal_history {
    bool has_grown, was_damaged;
    int fault; /* Why it could not be opened or written, as in errno; or 0. */
} ty_journal_history;

ty_journal_history ty_journal_close(ty_journal *journal);

/* The same, but the file is removed unless another process has it open. */
ty_journal_history ty_journal_remove(ty_journal *journal);

#endif

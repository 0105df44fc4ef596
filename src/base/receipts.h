/* Tells the text that Tyndall wrote from a user's own. Nothing in a log or a scratch file says who
 * made it, so each gets a receipt, in the folder .tyndall-written beside it: a digest of what was
 * written. A receipt that is lost or cannot be written only makes the next run more careful.
 *
 * All paths are real ones. */
#ifndef TY_BASE_RECEIPTS_H
#define TY_BASE_RECEIPTS_H

#include <limits.h>
#include <stdbool.h>

/* Call it before the file is changed. Returns a descriptor, or -1; while that is open, runs side by
 * side know that the file is being written. */
int ty_receipt_begin(const char *real);

/* Call it once the file is whole. Closes the descriptor, which may be -1. */
void ty_receipt_finish(const char *real, int receipt);

typedef enum ty_provenance {
    TY_NOT_OURS,
    TY_OURS,        /* It is as Tyndall left it, or a run is writing it now. */
    TY_PERHAPS_OURS /* A run was killed while it wrote it, so a later edit would not show. */
} ty_provenance;

ty_provenance ty_receipt_check(const char *real);

/* Copies a file to NAME.orig, or NAME.orig2 and so on, unless one of those is the same already.
 * Returns false and sets errno on failure. */
bool ty_keep_copy(const char *real, char copy[PATH_MAX]);

#endif

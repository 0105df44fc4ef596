/* Tells the text that Tyndall wrote from a user's own. Nothing in a log or a scratch file says who
 * made it, so each gets a receipt, in the folder .tyndall-written beside it: a digest of what was
 * written. A receipt that is lost or cannot be written only makes the next run more careful.
 *
 * All paths are real ones. */
#ifndef TY_BASE_RECEIPTS_H
#define TY_BASE_RECEIPTS_H

#include <limits.h>
#include <stdbool.h>

/* As the file is opened, so that runs side by side, and the run after a kill, know it too. */
void ty_receipt_begin(const char *real);

/* Once it is whole. */
void ty_receipt_finish(const char *real);

/* Whether the file is as Tyndall left it. */
bool ty_receipt_matches(const char *real);

/* Copies a file to NAME.orig, or NAME.orig2 and so on, unless one of those is the same already.
 * Returns false and sets errno on failure. */
bool ty_keep_copy(const char *real, char copy[PATH_MAX]);

#endif

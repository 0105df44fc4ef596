/* Notes which frames of an animation are done, so that +C can skip them. */
#ifndef TY_CLI_LEDGER_H
#define TY_CLI_LEDGER_H

#include "tyndall.h"

/* All zero notes nothing. */
typedef struct cli_ledger {
    char *path;
    char *earlier; /* What earlier runs noted, if this one continues them. */
    const char *next;
} cli_ledger;

/* The ledger lies beside the first frame. */
void cli_ledger_open(cli_ledger *ledger, const char *first_frame, bool resume);

/* Whether the file was written for the job's present scene, and not touched since. */
bool cli_ledger_has(cli_ledger *ledger, tyndall_job *job, const char *path);

void cli_ledger_add(const cli_ledger *ledger, tyndall_job *job, const char *path);
void cli_ledger_close(cli_ledger *ledger, bool finished);

#endif
